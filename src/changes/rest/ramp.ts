// A gradient with another stop differs by more and more along its length, whatever shape it paints.
import { quantile, sum } from "../../collections.ts";
import type { Difference } from "./difference.ts";

const SLICES = 8;
/** The least difference at the strong end, in levels, and the most of it that is left at the weak one. */
const FAINTEST = 16, WEAK = 0.45;
/** A backdrop is this tall and wide at least. */
const BACKDROP = 64;

/** Whether the strongest difference in each slice of a place rises evenly from one end, or from both. */
function risesEvenly(difference: Difference): boolean {
  const { points, box } = difference;
  return ([["x", box.width], ["y", box.height]] as const).some(([axis, length]) => {
    if (length < 2 * SLICES) return false;
    const slices = Array.from({ length: SLICES }, (): number[] => []);
    for (const point of points) {
      slices[Math.floor(SLICES * (point[axis] - box[axis]) / length)].push(difference.gapAt(point.x, point.y));
    }
    const gaps = slices.map((some) => quantile(some, 0.9)), peak = Math.max(...gaps), top = gaps.indexOf(peak);
    const rises = gaps.slice(1).map((gap, i) => (gap - gaps[i]) * (i < top ? 1 : -1) / peak);
    return peak >= FAINTEST && Math.min(...gaps) <= WEAK * peak && rises.every((rise) => rise > -0.02 && rise < 0.36) &&
      rises.filter((rise) => rise > 0.04).length >= 5;
  });
}

/** Whether a backdrop differs by much here and little there, and all but alike at neighbouring pixels. No photograph does. */
function variesSlowly(difference: Difference): boolean {
  const { points, box: { width, height }, stride, noise } = difference;
  if (Math.min(width, height) < BACKDROP || points.length * stride ** 2 < 0.3 * width * height) return false;
  const gaps = points.map(({ x, y }) => difference.gapAt(x, y)), peak = quantile(gaps, 0.95);
  const isSlow = ({ x, y }: (typeof points)[number], i: number): boolean =>
    Math.abs(difference.gapAt(x + 3, y + 3) - gaps[i]) <= 2 + noise.colorFloor;
  return peak >= 2 * FAINTEST && quantile(gaps, 0.1) <= WEAK * peak &&
    quantile(gaps, 0.3) < 0.9 * quantile(gaps, 0.7) &&
    sum(points.keys(), (i) => Number(isSlow(points[i], i))) >= 0.85 * points.length;
}

export function isRamp(difference: Difference): boolean {
  return risesEvenly(difference) || variesSlowly(difference);
}
