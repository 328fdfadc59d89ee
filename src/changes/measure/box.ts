// What differs between two boxes: fill, border and radius, and where each side went.
import { median, minBy, sum } from "../../collections.ts";
import {
  area,
  bottomEdge,
  type Box,
  boxBetween,
  grow,
  intersect,
  rightEdge,
  translate,
  union,
} from "../../image/box.ts";
import { channelGap, medianColor } from "../../image/color.ts";
import { pixelWords } from "../../image/image.ts";
import type { Edit, Place } from "../edit.ts";
import type { NoiseModel } from "../noise/model.ts";
import { type PatchJudge, withinGamutRounding } from "../noise/patches.ts";
import type { Pairing } from "../pair/pairing.ts";
import type { Scene, SceneObject } from "../segment/scene.ts";
import { type Edges, type Match, toBox, toEdges } from "./match.ts";
import { integrate, readRadius, readRim, readSide, type Side, standsOut } from "./outline.ts";
import { followsBackground, strength, toColor, type Vector } from "./strokes.ts";

const SIDES = [0, 1, 2, 3];

/** A side that is sharp in both images, and the distance in each at which the two correspond. */
interface SidePair {
  a: Side;
  b: Side;
  at: [number, number];
}

export function differInColor(a: number, b: number, noise: NoiseModel, spread = 0): boolean {
  // Hue is the first thing that JPEG rounds away.
  const gap = noise.loss > 0
    ? 0.6 * channelGap(a, b) + 0.4 * strength([0, 8, 16].map((at) => (a >> at & 255) - (b >> at & 255)))
    : channelGap(a, b);
  return gap > noise.colorFloor + 0.5 * spread && !(noise.converted && withinGamutRounding(a, b));
}

function isAtRim({ image }: Scene, box: Box, side: number): boolean {
  return [box.x, box.y, image.width - rightEdge(box), image.height - bottomEdge(box)][side] <= 1;
}

/**
 * A border can take or lose the colour of the fill, which moves the edge of the surface though the box stays. So the
 * sides of an axis are matched by whichever of their centres, outsides and insides leaves the size as it was.
 */
function alignSides(read: ([Side, Side] | undefined)[], grown: number, noise: NoiseModel): (SidePair | undefined)[] {
  const growth = (key: "centre" | "outer" | "inner"): number =>
    grown + sum(read, (pair) => pair ? pair[1][key] - pair[0][key] : 0);
  const hasBorder = read.some((pair) =>
    pair &&
    (pair[noise.sharper === "target" ? 1 : 0].outer > pair[noise.sharper === "target" ? 1 : 0].inner ||
      pair.some((side) => standsOut(side, 6 + noise.loss)))
  );
  const keys = noise.foreign
    ? hasBorder ? ["centre", "outer", "inner"] as const : ["centre"] as const
    : ["outer", "inner"] as const;
  const key = keys.find((key) => Math.abs(growth(key)) <= (noise.foreign ? 0.8 : 0)) ??
    minBy(keys, (key) => Math.abs(growth(key)) > 1.6 ? 9 : Math.abs(growth(key)))!;
  return read.map((pair) => pair && { a: pair[0], b: pair[1], at: [pair[0][key], pair[1][key]] });
}

function minus(a: Vector, b: Vector, times = 1): Vector {
  return [a[0] - times * b[0], a[1] - times * b[1], a[2] - times * b[2]];
}

/** The colour of a border in each image. The blurrier one's is what its profile sums to, less its fill and surroundings. */
function borderColors(
  { a, b, at }: SidePair,
  noise: NoiseModel,
): { from: Vector; to: Vector; excess: number } | undefined {
  const hasBorder = (side: Side): boolean => side.outer > side.inner;
  const readsTarget = hasBorder(b) && (noise.sharper === "target" || !hasBorder(a));
  const [sharp, other, offset] = readsTarget ? [b, a, at[0] - at[1]] : [a, b, at[1] - at[0]];
  const isBlurred = noise.loss > 0 && readsTarget !== (noise.sharper === "target");
  if (!hasBorder(sharp) || (isBlurred && !standsOut(sharp, 6 + noise.loss))) return undefined;
  const width = sharp.outer - sharp.inner, margin = noise.foreign ? 1.5 : 0;
  const read = (side: Side, shift: number): { fill: Vector; outside: Vector; border: Vector } => {
    const [from, to] = [sharp.inner + shift - margin, sharp.outer + shift + margin];
    const fill = integrate(side, from - 1, from), outside = integrate(side, to, to + 1);
    return {
      fill,
      outside,
      border: minus(minus(integrate(side, from, to), fill, margin), outside, margin).map((value) =>
        value / width
      ) as Vector,
    };
  };
  const [own, rest] = [read(sharp, 0), read(other, offset)],
    size = (vector: Vector): number => noise.loss > 0 ? strength(vector) : Math.max(...vector.map(Math.abs));
  // A side that is measured half a pixel off swaps that much fill for surroundings.
  const slide = minus(own.fill, own.outside),
    difference = minus(own.border, rest.border),
    most = noise.foreign ? 0.6 / width : 0;
  const along = sum([0, 1, 2], (k) => difference[k] * slide[k]) / (sum(slide, (value) => value * value) || 1);
  const unexplained = size(minus(difference, slide, Math.max(-most, Math.min(most, along))));
  // A translucent border changes with what is under it.
  const limit = Math.max(size(minus(own.fill, rest.fill)), size(minus(own.outside, rest.outside))) +
    (noise.foreign ? 5 + 2 * noise.loss + 0.15 * Math.min(a.contrast, b.contrast) : 2);
  // If the blurrier image goes from fill to surroundings with nothing else between, its border has the colour of its fill.
  const span = minus(rest.fill, rest.outside), inward = minus(rest.border, rest.outside);
  const share = sum([0, 1, 2], (k) => inward[k] * span[k]) / (sum(span, (value) => value * value) || 1);
  const isPlain = noise.foreign && share > 0.3 && size(span) > 60 &&
    size(minus(inward, span, share)) <= 12 + 2 * noise.loss;
  const blurred = isPlain ? rest.fill : rest.border;
  const [from, to] = readsTarget ? [blurred, own.border] : [own.border, blurred];
  return { from, to, excess: unexplained / limit };
}

function sideStrip(box: Box, side: number): Box {
  const [left, top, right, bottom] = toEdges(box);
  return boxBetween(
    side === 2 ? right - 1 : left,
    side === 3 ? bottom - 1 : top,
    side === 0 ? left + 1 : right,
    side === 1 ? top + 1 : bottom,
  );
}

function borderEdit(sides: (SidePair | undefined)[], place: Place, judge: PatchJudge): Edit | undefined {
  const { noise } = judge, [dx, dy] = [place.target.x - place.source.x, place.target.y - place.source.y];
  const read = sides.map((side, i) => {
    const border = side && borderColors(side, noise);
    if (!border || border.excess <= 0.6) return undefined;
    // An icon set in a font can pass for a small box, and its edges are smoothed as letters are.
    const isSmall = Math.max(place.target.width, place.target.height) <= 48;
    if (isSmall && judge.disagreeing(judge.shared(sideStrip(place.target, i), dx, dy), dx, dy, 1).length === 0) {
      return undefined;
    }
    if (!noise.foreign) return border;
    // Under noise the edge of a pale border may have been found a pixel or two off.
    const isPale = Math.max(side.a.contrast, side.b.contrast) < 40;
    const excesses = (isPale && noise.loss > 0 ? [-2, -1, 1, 2] : []).map((off) =>
      borderColors({ ...side, at: [side.at[0], side.at[1] + off] }, noise)!.excess
    );
    return { ...border, excess: Math.min(border.excess, ...excesses.map((excess) => 1.5 * excess)) };
  });
  if (!read.some((border) => border && border.excess > 1)) return undefined;
  const changed = SIDES.filter((side) => read[side] && read[side].excess > 0.6);
  const mean = (key: "from" | "to"): number =>
    toColor(
      [0, 1, 2].map((k) => (noise.foreign
        ? sum(changed, (side) =>
          read[side]![key][k]) / changed.length
        : median(changed.map((side) => read[side]![key][k])))
      ),
    );
  const around = (box: Box): Box => changed.map((side) => sideStrip(box, side)).reduce(union);
  return {
    what: "color",
    of: "border",
    subject: "box",
    from: mean("from"),
    to: mean("to"),
    weight: changed.length ** 2,
    places: [{ source: around(place.source), target: around(place.target) }],
  };
}

function radiusEdit(
  pairing: Pairing,
  a: Box,
  b: Box,
  sides: (SidePair | undefined)[],
  place: Place,
  noise: NoiseModel,
): Edit | undefined {
  const changed = [[0, 1], [2, 1], [0, 3], [2, 3]].flatMap(([upright, level]) => {
    if (!sides[upright] || !sides[level]) return [];
    const from = readRadius(pairing.source, a, upright, level, sides.map((side) => side?.a!));
    const to = readRadius(pairing.target, b, upright, level, sides.map((side) => side?.b!));
    if (from === undefined || to === undefined) return [];
    const isPill = from > 0.42 * Math.min(a.width, a.height) && to > 0.42 * Math.min(b.width, b.height);
    const contrast = Math.min(
      ...[upright, level].flatMap((side) => [sides[side]!.a.contrast, sides[side]!.b.contrast]),
    );
    const limit = (noise.foreign ? 2.4 + 12 * noise.loss / contrast : 1.7) + 0.1 * Math.min(from, to);
    const isSpeck = noise.foreign && (Math.max(a.width, a.height) < 36 || Math.min(a.width, a.height) < 14);
    return isPill || isSpeck || Math.abs(to - from) <= limit ? [] : [{ from, to }];
  });
  const rounder = changed.filter(({ from, to }) => to > from),
    same = 2 * rounder.length >= changed.length ? rounder : changed.filter(({ from, to }) => to < from);
  if (same.length < (noise.loss > 0 ? Math.max(2, sides.filter(Boolean).length === 4 ? 3 : 2) : 2)) return undefined;
  return {
    what: "radius",
    subject: "box",
    from: median(same.map(({ from }) => from)),
    to: median(same.map(({ to }) => to)),
    weight: same.length,
    places: [place],
  };
}

/** Under shadows a surface has several colours, and which is commonest depends on how much of it they cover. */
function sharesColors(a: SceneObject, b: SceneObject): boolean {
  const has = ({ samples = [], spread }: SceneObject, color: number): boolean =>
    samples.filter((sample) => channelGap(sample, color) <= 1 + Math.max(0, spread - 3)).length >=
      0.08 * samples.length && samples.length > 0;
  return has(a, b.color) || has(b, a.color);
}

/** A gradient's typical colour depends on how much of it a surface takes in, so its pixels are asked too. */
function hasSameFill(judge: PatchJudge, a: Box, b: Box): boolean {
  const [dx, dy] = [b.x - a.x, b.y - a.y], [own, other] = [pixelWords(judge.own), pixelWords(judge.other)];
  const shared = intersect(b, translate(a, dx, dy)), { noise } = judge;
  const alike = Array.from({ length: 61 }, (_, i) => {
    const x = shared.x + Math.floor(shared.width * (i * 23 % 61 + 0.5) / 61),
      y = shared.y + Math.floor(shared.height * (i + 0.5) / 61);
    return !differInColor(other[(y - dy) * judge.other.width + x - dx], own[y * judge.own.width + x], noise);
  }).filter(Boolean);
  return alike.length >= 0.8 * 61;
}

/** The border of a component that was cut out of its page is the outermost pixel of the image. */
function rimEdit(pairing: Pairing, a: SceneObject, b: SceneObject, noise: NoiseModel): Edit | undefined {
  const [own, other] = [[pairing.source, a] as const, [pairing.target, b] as const].map(([{ image }, { box }]) =>
    SIDES.filter((side) => [box.x, box.y, image.width - rightEdge(box), image.height - bottomEdge(box)][side] === 1)
  );
  if (own.length < 4 || other.length < 4) return undefined;
  const [from, to] = [
    medianColor(SIDES.map((side) => readRim(pairing.source, a.box, side))),
    medianColor(SIDES.map((side) => readRim(pairing.target, b.box, side))),
  ];
  const limit = channelGap(a.color, b.color) + (noise.foreign ? 8 + 3 * noise.loss : 2);
  return channelGap(from, to) > limit
    ? {
      what: "color",
      of: "border",
      subject: "box",
      from,
      to,
      places: [{ source: grow(a.box, 1), target: grow(b.box, 1) }],
    }
    : undefined;
}

/** Whether the rim of a box has the very same pixels in both images. */
function hasSameRim(judge: PatchJudge, a: Box, b: Box): boolean {
  if (a.width !== b.width || a.height !== b.height) return false;
  const { x, y, width, height } = judge.shared(grow(b, 4), b.x - a.x, b.y - a.y), depth = Math.min(8, width, height);
  return [[x, y, width, depth], [x, y + height - depth, width, depth], [x, y, depth, height], [
    x + width - depth,
    y,
    depth,
    height,
  ]]
    .every(([x, y, width, height]) =>
      judge.isCopy(x, y, width, height, b.x - a.x, b.y - a.y) ||
      judge.isCompressedCopy({ x, y, width, height }, b.x - a.x, b.y - a.y)
    );
}

/**
 * Whether a side only seems to have moved, because a surface was cut in two in one image or ran into its neighbour. Then
 * both images look the same at both of its places.
 */
function isMisread(pairing: Pairing, a: SceneObject, b: SceneObject, side: number, judge: PatchJudge): boolean {
  const axis = side % 2, moved = toEdges(b.box)[side] - toEdges(a.box)[side];
  if (Math.abs(moved - toEdges(b.box)[side ^ 2] + toEdges(a.box)[side ^ 2]) <= 2) return false;
  return pairing.likelyShifts({ box: a.box, parent: a }, "source").slice(0, 3).some(({ x, y }) =>
    Math.abs(moved - (axis === 0 ? x : y)) > 2 && [translate(a.box, x, y), b.box].every((box) => {
      const strip = grow(
        sideStrip(box, side),
        axis === 0 ? 3 : -Math.min(8, box.width >> 2),
        axis === 0 ? -Math.min(8, box.height >> 2) : 3,
      );
      const shared = judge.shared(strip, x, y);
      return area(shared) > 0 && judge.disagreeing(shared, x, y, 1).length === 0;
    })
  );
}

export function measureBox(pairing: Pairing, a: SceneObject, b: SceneObject, judge: PatchJudge): Match {
  const { noise } = judge,
    source: Edges = toEdges(a.box),
    target: Edges = toEdges(b.box),
    regular = a.regular && b.regular;
  const edits: Edit[] = [],
    sharp = SIDES.map((side) =>
      regular && !isAtRim(pairing.source, a.box, side) && !isAtRim(pairing.target, b.box, side)
    );
  let slack = noise.edgeSlack;
  if (regular && !hasSameRim(judge, a.box, b.box)) {
    const read = SIDES.map((side): [Side, Side] | undefined => {
      const own = sharp[side] && !isMisread(pairing, a, b, side, judge) && readSide(pairing.source, a, side),
        other = own && readSide(pairing.target, b, side);
      return own && other ? [own, other] : undefined;
    });
    const [left, right] = alignSides([read[0], read[2]], b.box.width - a.box.width, noise);
    const [top, bottom] = alignSides([read[1], read[3]], b.box.height - a.box.height, noise);
    const sides = [left, top, right, bottom];
    sides.forEach((pair, side) => {
      const outward = side < 2 ? -1 : 1;
      // JPEG leaves too little of the round ends of a small, pale pill to tell where they are.
      const isLost = pair && noise.loss > 0 && side % 2 === 0 && a.box.height < 32 &&
        Math.min(pair.a.contrast, pair.b.contrast) < 32;
      sharp[side] = pair !== undefined && !isLost;
      if (!pair) return;
      // JPEG blurs a pale edge over more pixels.
      slack = Math.max(
        slack,
        noise.edgeSlack + Math.min(1.4, 4 * noise.loss / Math.min(pair.a.contrast, pair.b.contrast)),
      );
      // Both are told from the outside of the source's border.
      const outside = noise.foreign && !standsOut(pair.a, 3) ? pair.a.centre : pair.a.outer;
      source[side] += outward * outside;
      target[side] += outward * (outside + pair.at[1] - pair.at[0]);
    });
    const place = { source: toBox(source), target: toBox(target) };
    for (const edit of [borderEdit(sides, place, judge), radiusEdit(pairing, a.box, b.box, sides, place, noise)]) {
      if (edit) edits.push(edit);
    }
  }
  const rim = rimEdit(pairing, a, b, noise);
  if (rim) edits.push(rim);
  // A translucent fill changes with the one behind it.
  const [behindA, behindB] = [a.parent!, b.parent!], spread = Math.max(a.spread, b.spread, 0.4 * behindA.spread);
  const follows = behindA.parent && behindB.parent &&
    followsBackground(a.color, b.color, behindA.color, behindB.color, noise.colorFloor + 1);
  if (
    differInColor(a.color, b.color, noise, spread) && !follows && !sharesColors(a, b) &&
    !hasSameFill(judge, a.box, b.box)
  ) {
    // A strip of a shadow can pass for a surface, but has no sides.
    const isShade = !sharp.includes(true) && Math.min(a.box.width, a.box.height) < 24 &&
      SIDES.every((side) => !isAtRim(pairing.source, a.box, side));
    if (isShade || (Math.min(a.box.width, a.box.height) < 16 && a.spread + b.spread > 2 && a.children.length === 0)) {
      edits.push({ what: "shadow", subject: "box", places: [{ source: a.box, target: b.box }] });
    } else {edits.unshift({
        what: "color",
        of: "fill",
        subject: "box",
        from: a.color,
        to: b.color,
        weight: 1e6,
        places: [{ source: toBox(source), target: toBox(target) }],
      });}
  }
  return {
    kind: "box",
    source,
    target,
    sharp: sharp as Match["sharp"],
    slack,
    objects: [a],
    edits,
    isJudged: false,
  };
}
