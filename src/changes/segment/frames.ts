// A box that has a border and no fill shows a photograph through it, and so is no surface. It is known by its outline.
import { median, minBy, sum } from "../../collections.ts";
import { bottomEdge, type Box, grow } from "../../image/box.ts";
import { lossyGap, medianColor } from "../../image/color.ts";
import { type Image, packedPixels } from "../../image/image.ts";
import type { Runs } from "../../pixels/runs.ts";
import { PARAMETERS } from "../parameters.ts";
import { colorsAround } from "./ground.ts";
import { stretchesIn } from "./paints.ts";

export interface Frame {
  box: Box;
  radius: number;
  /** Of its border. */
  thickness: number;
  paint: number;
  /** The usual colour just outside it. */
  ground: number;
}

/** The least width and height of one, and the widest border. */
const NARROWEST = 40, LOWEST = 22, THICKEST = 4;
/** A photograph can hide all but this share of a side. */
const SEEN = 0.8;
/** Where a side is sampled. */
const ALONG = [0.3, 0.4, 0.5, 0.6, 0.7];

/** Whether a row of a box is painted all along, but for what round corners leave out. */
function isRuled(runs: Runs, { x, width, height }: Box, y: number): boolean {
  const lengths = stretchesIn(runs, y, x, x + width).map(([from, to]) => to - from);
  // The feet of a bold "m" have as much.
  return sum(lengths, Number) >= SEEN * (width - 0.8 * height) && Math.max(...lengths) >= 0.3 * width;
}

/** The radius of the corners, if the painted pixels of each row of a box start and end where such an outline does. */
function radiusOf(runs: Runs, box: Box): number | undefined {
  const { x, y, width, height } = box;
  const insets = Array.from({ length: height }, (_, row) => {
    const parts = stretchesIn(runs, y + row, x, x + width), depth = Math.min(row + 0.5, height - row - 0.5);
    return [(parts[0]?.[0] ?? Infinity) - x, x + width - (parts.at(-1)?.[1] ?? -Infinity)].map((inset) => ({
      inset,
      depth,
    }));
  }).flat();
  const missesOf = (radius: number): number[] =>
    insets.map(({ inset, depth }) =>
      Math.abs(inset - radius + Math.sqrt(radius ** 2 - Math.max(0, radius - depth) ** 2))
    );
  const radii = Array.from({ length: Math.min(height, 120) + 1 }, (_, i) => i / 2);
  const radius = minBy(radii, (each) => sum(missesOf(each), (miss) => Math.min(2, miss)))!;
  return sum(missesOf(radius), (miss) => Number(miss <= 1.5)) >= (SEEN - 0.1) * insets.length ? radius : undefined;
}

/** The frame that a painted shape is, if any. `key` is the paint by which the runs were picked out, which may be only like the border's own. */
export function frameAt(image: Image, runs: Runs, key: number, box: Box): Frame | undefined {
  const { x, y, width, height } = box, packed = packedPixels(image), last = bottomEdge(box) - 1;
  if (width < Math.max(NARROWEST, 1.4 * height) || height < LOWEST) return undefined;
  const sides = [[y, 1], [last, -1]], depths = [...Array(THICKEST).keys()];
  const thickness = Math.min(
    ...sides.map(([first, way]) => sum(depths, (i) => Number(isRuled(runs, box, first + i * way)))),
  );
  if (thickness === 0) return undefined;
  const colorAt = (share: number, row: number): number => packed[row * image.width + x + (share * width | 0)];
  const paint = medianColor(
    ALONG.map((share) => minBy(depths.map((i) => colorAt(share, y + i)), (color) => lossyGap(color, key))!),
  );
  // The rim of a fill is picked out too, and so is the ground along a border.
  const ridges = sides.flatMap(([first, way]) =>
    ALONG.map((share) => {
      const [outside, inside] = [-2, THICKEST + 1].map((depth) => colorAt(share, first + depth * way));
      return Math.min(lossyGap(outside, paint), lossyGap(inside, paint)) - lossyGap(outside, inside);
    })
  );
  const radius = median(ridges) >= PARAMETERS.faintestPaint / 2 ? radiusOf(runs, box) : undefined;
  if (radius === undefined) return undefined;
  return { box, radius, thickness, paint, ground: medianColor(colorsAround({ image, packed }, grow(box, 0, 2))) };
}
