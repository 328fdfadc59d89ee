// A corner with another radius has an arc in each image that the other lacks, whatever is on either side of it. The arcs
// are found by the step across them, as the rim of an iris is (Daugman, 1993).
import { median, minBy, quantile, sum } from "../../collections.ts";
import { bottomEdge, type Box, type Point, rightEdge } from "../../image/box.ts";
import { colorGap } from "../../image/canvas.ts";
import { boxAroundPoints, type Difference } from "./difference.ts";

/** Where an arc is crossed, in radians. Near its ends all arcs are alike. */
const ANGLES = [24, 31, 38, 45, 52, 59, 66].map((degrees) => degrees * Math.PI / 180);
/** A step is taken from this far outside an arc to this far inside. */
const REACH = 0.65;
/** The share of the differing pixels that must lie between the arcs, or in a border of this width inside them. */
const MOST = 0.85, BORDER = 4;
/** The least change of radius, and the fewest pixels that can show one. */
const SLIGHTEST = 3, FEWEST = 10;

/** What differs by less than this share of the most is left out. */
const SHADOW = 0.2;

export interface Radii {
  from: number;
  to: number;
}

/** A corner of a box: its vertex, and the way into the box along each axis. */
interface Corner {
  vertex: Point;
  inward: Point;
}

function cornersOf(box: Box): Corner[] {
  return [1, -1].flatMap((y) =>
    [1, -1].map((x) => ({
      vertex: { x: x > 0 ? box.x : rightEdge(box), y: y > 0 ? box.y : bottomEdge(box) },
      inward: { x, y },
    }))
  );
}

/** The radius of the arc that runs through a pixel. */
function radiusThrough({ vertex, inward }: Corner, { x, y }: Point): number {
  const u = (x + 0.5 - vertex.x) * inward.x, v = (y + 0.5 - vertex.y) * inward.y;
  return u + v + Math.sqrt(2 * u * v);
}

/** The usual step across an arc in the source and in the target, as far as the two differ there. */
function stepsAcross(difference: Difference, { vertex, inward }: Corner, radius: number): number[] {
  const steps = ANGLES.map((angle) => {
    const [outer, inner] = [radius + REACH, radius - REACH].map((reach) => {
      const x = vertex.x + inward.x * (radius - reach * Math.cos(angle));
      const y = vertex.y + inward.y * (radius - reach * Math.sin(angle));
      return [difference.blend("source", x, y), difference.blend("target", x, y)];
    });
    const apart = Math.max(colorGap(outer[0], outer[1]), colorGap(inner[0], inner[1]));
    return [0, 1].map((i) => Math.min(apart, colorGap(outer[i], inner[i])));
  });
  return [0, 1].map((i) => median(steps.map((both) => both[i])));
}

/** The outermost of the strong peaks, since a border has an inner edge too. */
function firstPeak(steps: number[]): { radius: number; step: number } {
  const strongest = Math.max(...steps);
  let at = steps.findIndex((step) => step >= 0.6 * strongest);
  while (steps[at + 1] > steps[at]) at++;
  // A radius of one pixel is drawn all but square.
  return { radius: at > 1 ? at : 0, step: steps[at] };
}

function fitCorner(difference: Difference, corner: Corner, largest: number): Radii & { step: number } {
  const steps = Array.from({ length: largest + 1 }, (_, radius) => stepsAcross(difference, corner, radius));
  const [from, to] = [0, 1].map((i) => firstPeak(steps.map((both) => both[i])));
  const [weak, strong] = [from, to].sort((a, b) => a.step - b.step);
  // A square corner has no edge to show where it is the corner of the image.
  if (difference.isCornerOfImage(corner.vertex)) weak.radius = 0, weak.step = strong.step;
  return { from: from.radius, to: to.radius, step: weak.step };
}

/** Whether both sides are as they were where the larger arc meets them. A border in another colour differs there too. */
function keepsSides(difference: Difference, { vertex, inward }: Corner, radius: number, step: number): boolean {
  return [[radius, 0.5], [0.5, radius]].every(([u, v]) =>
    difference.gapAt(vertex.x + inward.x * u, vertex.y + inward.y * v) <= Math.max(step, difference.noise.levels)
  );
}

/** The radius in the source and in the target, if all that differs in a place is one or more corners of a box. */
export function radiusChange(difference: Difference): Radii | undefined {
  const { stride, noise } = difference, gaps = difference.points.map(({ x, y }) => difference.gapAt(x, y));
  // A shadow follows the corner, and lies outside the box.
  const faint = SHADOW * quantile(gaps, 0.9), points = difference.points.filter((_, i) => gaps[i] >= faint);
  const box = stride > 1 ? difference.box : boxAroundPoints(points), side = Math.min(box.width, box.height);
  if (side < 5 || points.length < FEWEST || points.length * stride ** 2 > 0.75 * box.width * box.height) return;
  // The thin ends of a crescent are too faint to differ, so its box can be smaller than its radius.
  const largest = Math.min(200, Math.ceil(1.6 * side));
  const least = noise.isInexact ? SLIGHTEST + 2 : SLIGHTEST;
  const fits = cornersOf(box).flatMap((corner) => {
    const fit = { corner, ...fitCorner(difference, corner, largest) };
    const isPlain = fit.step > noise.colorFloor + 1 + noise.loss && Math.abs(fit.to - fit.from) >= least;
    return isPlain && keepsSides(difference, fit.corner, Math.max(fit.from, fit.to), fit.step) ? fit : [];
  });
  const best = minBy(fits, ({ step }) => -step);
  if (!best) return;
  const alike = fits.filter(({ from, to }) => Math.abs(from - best.from) + Math.abs(to - best.to) <= 6);
  const [from, to] = [median(alike.map(({ from }) => from)), median(alike.map(({ to }) => to))];
  // Two corners of one box cannot run into each other.
  if (alike.length > 1 && Math.max(from, to) > Math.max(box.width, box.height) / 2 + 1.5) return;
  const isBetween = (radius: number): boolean =>
    radius >= Math.min(from, to) - 4 && radius <= Math.max(from, to) + 2.4 * BORDER;
  const covered = sum(points, (point) => Number(alike.some(({ corner }) => isBetween(radiusThrough(corner, point)))));
  return covered >= MOST * points.length ? { from, to } : undefined;
}
