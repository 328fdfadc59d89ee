/** The fill, corners and shadow of each box that was found, in the design and in the page. */
import { fitRadius } from "../align/corners.ts";
import type { Border } from "../align/rims.ts";
import { median, minBy, sum } from "../collections.ts";
import { channelGap, luma } from "../image/color.ts";
import { type Edges, expand, extent, holdsPoint, outward, sharedArea, shift, SIDES, sidesAt } from "../image/edges.ts";
import { closest, isInside } from "../page/page_tree.ts";
import { type Canvas, colorGap, lumaOf, medianOf, type Rgb, unpack } from "../image/canvas.ts";
import type { Source } from "./measure_texts.ts";
import type { DesignBox, EdgesPair, Survey, SurveySide } from "./survey.ts";

/** How far outside a box its shadow is read, in CSS pixels. */
export const SHADOW_REACHES = [1.5, 3.5, 7, 13];
const GRID = 11;

/** The colour of most of a rectangle, apart from what lies on it. Undefined if it has no one colour. */
function flatColor(canvas: Canvas, edges: Edges, inset: number, covers: Edges[], noise: number): Rgb | undefined {
  const [left, top, right, bottom] = expand(
      edges,
      -Math.min(inset, extent(edges, 0) / 2),
      -Math.min(inset, extent(edges, 1) / 2),
    ),
    samples: number[] = [];
  for (let row = 0; row < GRID; row++) {
    for (let column = 0; column < GRID; column++) {
      const x = left + (right - left) * column / (GRID - 1), y = top + (bottom - top) * row / (GRID - 1);
      if (holdsPoint([0, 0, canvas.width, canvas.height], x, y) && !covers.some((cover) => holdsPoint(cover, x, y))) {
        samples.push(canvas.at(x, y));
      }
    }
  }
  const color = medianOf(samples), alike = samples.filter((rgba) => colorGap(unpack(rgba), color) <= noise).length;
  return samples.length >= 4 && alike >= 0.55 * samples.length ? color : undefined;
}

function darknessAround(canvas: Canvas, edges: Edges, within: Edges, covers: Edges[], backdrop: Rgb): number[] {
  return SIDES.flatMap((side) =>
    SHADOW_REACHES.map((reach) => {
      const other = 1 - side % 2, at = edges[side] + outward(side) * reach;
      const points = [0.3, 0.4, 0.5, 0.6, 0.7].map((share) => edges[other] + share * extent(edges, other)).map((
        along,
      ) => other ? [at, along] : [along, at])
        .filter(([x, y]) => holdsPoint(within, x, y) && !covers.some((cover) => holdsPoint(cover, x, y)));
      return points.length >= 3
        ? 1 - median(points.map(([x, y]) => luma(canvas.at(x, y)))) / Math.max(1, lumaOf(backdrop))
        : NaN;
    })
  );
}

/**
 * JPEG smears each side of a border in its own way, and smoothing does a little. Where the page's sides are all alike, the
 * most typical reading stands for the others.
 */
function withTypicalBorder(borders: DesignBox["borders"], isLossy: boolean): DesignBox["borders"] {
  const read = borders.filter((each) => each !== undefined);
  const apart = (a: Border, b: Border): number => colorGap(a.color, b.color) + 64 * Math.abs(a.width - b.width);
  if (read.length < 3 || read.some(({ page }) => page.width === 0 || apart(page, read[0].page) > 16)) return borders;
  const typical = minBy(read, (own) => sum(read, (other) => apart(own.design, other.design)));
  return borders.map((each) => each && (isLossy || apart(each.design, typical!.design) <= each.doubt) ? typical : each);
}

/** Whether a box stands out strongly at a corner, whose roundness is then measured better. */
function isStark(canvas: Canvas, edges: Edges, corner: number, inset: number): boolean {
  const [x, y] = sidesAt(corner);
  const [outside, inside] = [2, -inset].map((by) => canvas.at(edges[x] + by * outward(x), edges[y] + by * outward(y)));
  return channelGap(outside, inside) >= 64;
}

export function measureBoxes(
  { layout, boxes, texts, root }: Pick<Survey, "layout" | "boxes" | "texts" | "root">,
  design: Source,
  page: Source,
): void {
  const sources = { design, page }, noise = design.isLossy ? 5 : 2;
  const inView = (view: SurveySide, edges: Edges): Edges =>
    shift(edges, -sources[view].origin[0], -sources[view].origin[1]);
  const words = {
    design: [...texts.values()].flatMap(({ inks }) => inks),
    page: layout.texts.flatMap(({ words }) => words.map(({ edges }) => edges)),
  };
  /** What is drawn on or beside a box, other than the boxes that hold it. */
  const coversOf = (view: SurveySide, element: number, box: EdgesPair, margin: number): Edges[] =>
    [
      ...words[view],
      ...[...boxes].flatMap(([other, each]) =>
        isInside(layout.elements[element], layout.elements[other]) || (other < element && margin === 0)
          ? []
          : [each[view]]
      ),
    ]
      .filter((edges) => sharedArea(edges, expand(box[view], margin)) > 0).map((edges) =>
        inView(view, expand(edges, 1.5))
      );
  const both = <Value>(
    measure: (view: SurveySide) => Value | undefined,
  ): { design: Value; page: Value } | undefined => {
    const [design, page] = [measure("design"), measure("page")];
    return design === undefined || page === undefined ? undefined : { design, page };
  };

  for (const [element, box] of boxes) {
    const { draws, border, radii } = layout.elements[element],
      isPlaced = element === root || box.isSeen.some(Boolean) ||
        layout.texts.some((text, i) =>
          texts.has(i) && isInside(layout.elements[text.element], layout.elements[element])
        );
    const inset = Math.max(...border) + 2 + 0.3 * Math.max(...radii),
      thin = Math.min(extent(box.page, 0), extent(box.page, 1));
    const fill = draws !== "picture" && isPlaced && thin >= 3 &&
      both((view) =>
        flatColor(sources[view].canvas, inView(view, box[view]), inset, coversOf(view, element, box, 0), noise + 2)
      );
    box.borders = withTypicalBorder(box.borders, design.isLossy);
    if (fill) box.fill = { ...fill, doubt: design.isLossy && thin < 24 ? 12 : design.isLossy ? 3 : 1.5 };
    box.radii = SIDES.map((corner) => {
      // A small picture's corners are as likely to be its own as its element's.
      if (
        thin < (draws === "picture" && radii[corner] === 0 ? 40 : 8) || box.isCutOut || !box.isSeen[corner] ||
        !box.isSeen[(corner + 1) % 4]
      ) return undefined;
      const fitted = fitRadius(design.canvas, box.design, corner, noise),
        doubt = (radii[corner] === 0
          ? 3.5
          : design.canvas.scale >= 2
          ? 1.2
          : design.isLossy
          ? 3
          : isStark(design.canvas, box.design, corner, inset)
          ? 1.4
          : 2) +
          0.1 * radii[corner];
      if (fitted === undefined || Math.abs(fitted - Math.min(80, radii[corner])) <= doubt) {
        return undefined;
      }
      // The same measure must give the page's own radius, unless the page draws no corner here.
      const own = fitRadius(page.canvas, inView("page", box.page), corner, noise) ??
        (box.borders[corner]?.page.width === 0 ? radii[corner] : undefined);
      return own === undefined || Math.abs(own - radii[corner]) > doubt ||
          Math.abs(fitted - own) <= doubt * (draws === "picture" ? 2 : 1)
        ? undefined
        : { design: fitted, page: own, doubt };
    });
    // What lies against one corner can pass for another radius. A rule sets the like corners together.
    const claims = box.radii;
    box.radii = claims.map((claim, corner) => {
      const alike = SIDES.filter((other) =>
        radii[other] === radii[corner] && box.isSeen[other] && box.isSeen[(other + 1) % 4]
      );
      const agreeing = alike.filter((other) =>
        claims[other] && Math.abs(claims[other].design - (claim?.design ?? NaN)) <= 2 * claims[other].doubt
      );
      return agreeing.length >= Math.min(2, alike.length) ? claim : undefined;
    });
  }
  for (const [element, box] of boxes) {
    // The body's background fills the whole window, wherever its own box ends.
    const holder = closest(layout.elements[element].parent, ({ number }) => boxes.get(number)?.fill)?.number ?? 0;
    const around: DesignBox | undefined = boxes.get(holder <= 1 && boxes.get(0)?.fill ? 0 : holder);
    const isCast = layout.elements[element].style["box-shadow"] !== "none";
    if (!around?.fill || box.isCutOut || (!isCast && box.isSeen.filter(Boolean).length < 3)) continue;
    const { fill } = around,
      shadow = both((view) =>
        darknessAround(
          sources[view].canvas,
          inView(view, box[view]),
          expand(inView(view, around[view]), -2),
          coversOf(view, element, box, 16),
          fill[view],
        )
      )!;
    box.shadow = { ...shadow, doubt: (design.isLossy ? 6.5 : 5) / Math.max(1, lumaOf(fill.design)) };
  }
}
