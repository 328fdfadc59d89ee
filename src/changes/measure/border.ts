// Lines up the sides of two boxes, and tells whether their borders differ in colour.
import { median, minBy, sum } from "../../collections.ts";
import { bottomEdge, type Box, boxBetween, grow, rightEdge, union } from "../../image/box.ts";
import { channelGap, medianColor } from "../../image/color.ts";
import type { Edit, Place } from "../edit.ts";
import type { NoiseModel } from "../noise/model.ts";
import type { PatchJudge } from "../noise/patches.ts";
import type { Pairing } from "../pair/pairing.ts";
import type { SceneObject } from "../segment/scene.ts";
import { toEdges } from "./match.ts";
import { integrate, readRim, type Side, standsOut } from "./outline.ts";
import { strength, toColor, type Vector } from "./strokes.ts";

export const SIDES = [0, 1, 2, 3];

/** A side that is sharp in both images, and the distance in each at which the two correspond. */
export interface SidePair {
  a: Side;
  b: Side;
  at: [number, number];
}

/**
 * A border can take or lose the colour of the fill, which moves the edge of the surface though the box stays. So the
 * sides of an axis are matched by whichever of their centres, outsides and insides leaves the size as it was.
 */
export function alignSides(
  read: ([Side, Side] | undefined)[],
  grown: number,
  noise: NoiseModel,
): (SidePair | undefined)[] {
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

export function sideStrip(box: Box, side: number): Box {
  const [left, top, right, bottom] = toEdges(box);
  return boxBetween(
    side === 2 ? right - 1 : left,
    side === 3 ? bottom - 1 : top,
    side === 0 ? left + 1 : right,
    side === 1 ? top + 1 : bottom,
  );
}

export function borderEdit(sides: (SidePair | undefined)[], place: Place, judge: PatchJudge): Edit | undefined {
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

/** The border of a component that was cut out of its page is the outermost pixel of the image. */
export function rimEdit(pairing: Pairing, a: SceneObject, b: SceneObject, noise: NoiseModel): Edit | undefined {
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
