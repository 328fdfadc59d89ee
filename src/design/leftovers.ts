/** What one picture has that the other lacks, once the texts and the boxes' sides that both have are set aside. */
import { append, DisjointSets, minBy } from "../collections.ts";
import { channelGap, lossyGap } from "../image/color.ts";
import {
  areaOf,
  distanceBetween,
  type Edges,
  expand,
  extent,
  holdsPoint,
  hullOf,
  mapEdges,
  middle,
  outward,
  sharedArea,
  shift,
  SIDES,
} from "../image/edges.ts";
import { type Image, packedPixels } from "../image/image.ts";
import { colorGap } from "../image/canvas.ts";
import { beyondRange } from "../pixels/neighbourhood.ts";
import type { EdgesPair, Leftover, Survey, SurveySide } from "./survey.ts";

/** A picture at one pixel for each CSS pixel, and where its corner is. */
export interface Flat {
  image: Image;
  origin: [number, number];
}

const CELL = 8;
/** A cell differs if this many of its pixels do. */
const LEAST_PIXELS = 3;

/** How far a pixel may lie outside the range of those around its counterpart: levels, and a share of that range. */
const TOLERANCE = { lossless: [7, 0.25], lossy: [16, 0.35], picture: [28, 0.5] };

interface Cell {
  edges: Edges;
  picture?: number;
  isSmooth: boolean;
}

function opposite(view: SurveySide): SurveySide {
  return view === "design" ? "page" : "design";
}

/** A pixel is near a text or a side, which accounts for it. One that is taken by a text accounts for no other. */
const NEAR = 1, TAKEN = 2;
function accountedFor(
  survey: Omit<Survey, "leftovers">,
  view: SurveySide,
  { image: { width, height }, origin }: Flat,
  reach: number,
  ignored: EdgesPair[],
): Uint8Array {
  const mask = new Uint8Array(width * height);
  const cover = (edges: Edges, value: number = NEAR): void => {
    const [left, top, right, bottom] = shift(edges, -origin[0], -origin[1]).map((edge, side) =>
      Math.max(0, Math.min(side % 2 ? height : width, Math.round(edge)))
    );
    for (let y = top; y < bottom; y++) mask.fill(value, y * width + left, y * width + right);
  };
  for (const [number, text] of survey.texts) {
    const { words } = survey.layout.texts[number];
    for (const edges of view === "design" ? text.inks : words.map(({ edges }) => edges)) {
      cover(expand(edges, reach - 0.5, reach));
    }
  }
  for (const [element, box] of survey.boxes) {
    const { border, radii } = survey.layout.elements[element], edges = box[view];
    for (const side of box.isCutOut ? [] : SIDES.filter((side) => box.isSeen[side])) {
      const depth = Math.max(border[side], box.borders[side]?.design.width ?? 0) + reach, next = (side + 1) % 4;
      cover(
        mapEdges((each) =>
          each === (side ^ 2) ? edges[side] - outward(side) * depth : edges[each] + outward(each) * reach
        ),
      );
      const radius = box.radii[side] ? Math.max(radii[side], box.radii[side].design) : radii[side];
      if (!box.isSeen[next] || radius === 0) continue;
      for (let angle = 0; angle <= Math.PI / 2; angle += 1 / radius) {
        for (const own of [radii[side], box.radii[side]?.design ?? radius]) {
          const [x, y] = [side % 2 ? next : side, side % 2 ? side : next].map((each, axis) =>
            edges[each] - outward(each) * own * (1 - (axis ? Math.sin : Math.cos)(angle))
          );
          cover(expand([x, y, x, y], depth));
        }
      }
    }
  }
  for (const pair of ignored) cover(expand(pair[view], reach));
  for (const [number, text] of survey.texts) {
    const { words, ascent, font } = survey.layout.texts[number];
    const letters = words.map((
      { edges: [left, top, right] },
    ): Edges => [left, top + ascent - 0.7 * font.size, right, top + ascent]);
    for (const edges of view === "design" ? text.inks : letters) cover(edges, TAKEN);
  }
  return mask;
}

function differingCells(
  survey: Omit<Survey, "leftovers">,
  view: SurveySide,
  flats: Record<SurveySide, Flat & { mask: Uint8Array }>,
  isLossy: boolean,
): Cell[] {
  const own = flats[view],
    other = flats[opposite(view)],
    { width, height } = own.image,
    packed = packedPixels(own.image),
    theirs = packedPixels(other.image);
  const gapOf = isLossy ? lossyGap : channelGap, mask = own.mask, [plain] = TOLERANCE[isLossy ? "lossy" : "lossless"];
  const boxes = [...survey.boxes],
    placed: EdgesPair[] = [
      ...survey.texts.values(),
      ...boxes.flatMap(([, box]) => box.isSeen.some(Boolean) ? box : []),
      survey.frame,
    ];
  const pictures = boxes.filter(([element]) => /picture|backdrop/.test(survey.layout.elements[element].draws ?? ""))
    .reverse()
    .sort(([, a], [, b]) => areaOf(a.page) - areaOf(b.page));
  const tinted = boxes.flatMap(([, box]) =>
    box.fill && colorGap(box.fill.design, box.fill.page) > box.fill.doubt ? box : []
  );

  /** Whether the pixels of a cell are what the other picture has at an offset, give or take a pixel. */
  const agrees = (pixels: number[], dx: number, dy: number, tolerance: number[], tint: number): boolean => {
    const [levels, share] = tolerance;
    const [wide, tall] = [other.image.width, other.image.height];
    let wrong = 0;
    for (const at of pixels) {
      const rgba = packed[at],
        x = Math.max(1, Math.min(wide - 2, at % width + dx)),
        y = Math.max(1, Math.min(tall - 2, (at / width | 0) + dy)),
        there = y * wide + x;
      if (
        other.mask[there] === TAKEN && pixels.length > 1 && tolerance !== TOLERANCE.picture && ++wrong >= LEAST_PIXELS
      ) return false;
      if (channelGap(rgba, theirs[there]) <= levels + tint) continue;
      const isWrong = beyondRange(rgba, theirs, there, wide, share, isLossy && pixels.length > 1) > levels + tint;
      if (isWrong && ++wrong >= Math.min(LEAST_PIXELS, pixels.length)) return false;
    }
    return true;
  };
  const offsetBy = (pair: EdgesPair, point: number[], isStretched: boolean): [number, number] =>
    [0, 1].map((axis) => {
      const [from, to] = [pair[view], pair[opposite(view)]], share = (point[axis] - from[axis]) / extent(from, axis);
      const side = share > 0.5 && pair !== survey.frame ? axis + 2 : axis;
      return Math.round(
        (isStretched ? to[axis] + share * extent(to, axis) - point[axis] : to[side] - from[side]) + own.origin[axis] -
          other.origin[axis],
      );
    }) as [number, number];

  const cells: Cell[] = [];
  let last: [number, number] = offsetBy(survey.frame, [0, 0], false);
  for (let top = 0; top < height; top += CELL) {
    for (let left = 0; left < width; left += CELL) {
      const right = Math.min(width, left + CELL), bottom = Math.min(height, top + CELL), pixels: number[] = [];
      let x0 = width, y0 = height, x1 = 0, y1 = 0;
      for (let y = Math.max(1, top); y < Math.min(height - 1, bottom); y++) {
        for (let x = Math.max(1, left), at = y * width + x; x < Math.min(width - 1, right); x++, at++) {
          const rgba = packed[at];
          if (
            (rgba === packed[at + 1] && rgba === packed[at + width] && rgba === packed[at - 1] &&
              rgba === packed[at - width]) || mask[at]
          ) continue;
          const step = Math.max(
            gapOf(rgba, packed[at + 1]),
            gapOf(rgba, packed[at - 1]),
            gapOf(rgba, packed[at + width]),
            gapOf(rgba, packed[at - width]),
          );
          if (step <= plain) continue;
          pixels.push(at);
          x0 = Math.min(x0, x), y0 = Math.min(y0, y), x1 = Math.max(x1, x + 1), y1 = Math.max(y1, y + 1);
        }
      }
      const centre = (top + bottom >> 1) * width + (left + right >> 1), isSmooth = pixels.length < LEAST_PIXELS;
      if (isSmooth && (mask[centre] || agrees([centre], ...last, [plain, 0], 0))) continue;
      const edges = shift(isSmooth ? [left, top, right, bottom] : [x0, y0, x1, y1], ...own.origin),
        point = [middle(edges, 0), middle(edges, 1)];
      const within = pictures.filter(([, box]) => holdsPoint(expand(box[view], 2), point[0], point[1]));
      const tolerance =
        TOLERANCE[within.length > 0 && !isSmooth ? "picture" : isLossy || within.length > 0 ? "lossy" : "lossless"];
      const tint = Math.max(
        0,
        ...tinted.map((box) =>
          holdsPoint(box[view], point[0], point[1]) ? colorGap(box.fill!.design, box.fill!.page) : 0
        ),
      );
      const fits = (offset: [number, number]): boolean =>
        agrees(isSmooth ? [centre] : pixels, ...offset, tolerance, tint) && (last = offset, true);
      if (
        fits(last) ||
        within.some(([, box]) => fits(offsetBy({ page: box.page, design: box.picture ?? box.design }, point, true)))
      ) continue;
      const distance = (pair: EdgesPair): number =>
        distanceBetween(pair[view], edges) ||
        Math.min(...SIDES.map((side) => Math.abs(pair[view][side] - point[side % 2])));
      const nearest = placed.map((pair) => ({ pair, apart: distance(pair) })).sort((a, b) => a.apart - b.apart).slice(
        0,
        isSmooth ? 2 : 5,
      );
      if (!nearest.some(({ pair }) => fits(offsetBy(pair, point, false)))) {
        cells.push({ edges, picture: within[0]?.[0], isSmooth });
      }
    }
  }
  return cells;
}

/** Joins cells that touch, or that are a word's space apart. */
function cluster(cells: Cell[]): Cell[] {
  const sets = new DisjointSets(cells.length),
    rows = new Map<number, number[]>(),
    rowOf = ({ edges }: Cell): number => Math.floor(edges[1] / CELL);
  cells.forEach((cell, i) => {
    for (const j of [-1, 0, 1].flatMap((by) => rows.get(rowOf(cell) + by) ?? [])) {
      if (
        cells[j].picture === cell.picture && cells[j].isSmooth === cell.isSmooth &&
        sharedArea(expand(cell.edges, 10, 3), cells[j].edges) > 0
      ) sets.join(i, j);
    }
    append(rows, rowOf(cell), i);
  });
  return sets.groups(cells).map((group) => ({ ...group[0], edges: hullOf(group.map(({ edges }) => edges)) }))
    .filter(({ edges, isSmooth }) =>
      isSmooth ? Math.min(extent(edges, 0), extent(edges, 1)) >= 3 * CELL : areaOf(edges) >= 6
    );
}

export function findLeftovers(
  survey: Omit<Survey, "leftovers">,
  flats: Record<SurveySide, Flat>,
  isLossy: boolean,
  ignored: EdgesPair[],
): Leftover[] {
  const placed: EdgesPair[] = [
    ...survey.texts.values(),
    ...[...survey.boxes.values()].filter(({ isSeen }) => isSeen.every(Boolean)),
  ];
  const [design, page] = (["design", "page"] as const).map((view) => ({
    ...flats[view],
    mask: accountedFor(survey, view, flats[view], isLossy ? 3 : 2, ignored),
  }));
  const [lacking, extra] = (["design", "page"] as const).map((view) =>
    cluster(differingCells(survey, view, { design, page }, isLossy)).map(({ edges, picture, isSmooth }): Leftover => {
      // Its place in the other picture is guessed from the nearest found object, preferably one that is not below it.
      const pair = minBy(placed, (each) => distanceBetween(each[view], edges) + (each[view][1] > edges[3] ? 24 : 0)) ??
        survey.frame;
      const there = shift(edges, pair[opposite(view)][0] - pair[view][0], pair[opposite(view)][1] - pair[view][1]);
      return {
        in: view,
        design: view === "design" ? edges : there,
        page: view === "page" ? edges : there,
        picture,
        isSmooth,
      };
    })
  );
  // Something missing and something extra at the same place are one thing that changed.
  const alone = extra.filter((own) => {
    const twin = lacking.find((other) =>
      other.isSmooth === own.isSmooth &&
      sharedArea(expand(other.page, 3), own.page) > 0.3 * Math.min(areaOf(own.page), areaOf(other.page))
    );
    if (twin) {
      Object.assign(twin, {
        page: twin.in === "both" ? hullOf([twin.page, own.page]) : own.page,
        in: "both",
        picture: twin.picture ?? own.picture,
      });
    }
    return !twin;
  });
  return [...lacking, ...alone];
}
