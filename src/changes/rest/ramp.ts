// A gradient with another stop differs by more and more along its length, whatever shape it paints.
import { quantile } from "../../collections.ts";
import type { Difference } from "./difference.ts";

const SLICES = 8;
/** The least difference at the strong end, in levels, and the most of it that is left at the weak one. */
const FAINTEST = 16, WEAK = 0.45;

/** Whether the strongest difference in each slice of a place rises evenly from one end, or from both. */
export function isRamp(difference: Difference): boolean {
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
