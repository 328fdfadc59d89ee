// Hinting moves each level stroke of a glyph to the pixel grid and rounds its thickness, and does nothing across. So
// what is left once each row may move and fade a little is no work of a rasteriser.
import { minBy } from "../../collections.ts";
import { PARAMETERS } from "../parameters.ts";

/** A glyph's pixels in two images, column by column. */
export interface GlyphSamples {
  own: Float32Array;
  other: Float32Array;
  rows: number;
}

/** How far a row may move, in shares of the reach. */
const STEPS = [-1, -0.5, 0, 0.5, 1];
const PATHS = new Float64Array(4 * STEPS.length);

/** The most that is left at any pixel, with each row moved by up to `reach` pixels: dynamic time warping, downwards. */
export function leftAfterHinting({ own, other, rows }: GlyphSamples, reach: number): number {
  const states = STEPS.length, fade = PARAMETERS.hintingFade * reach, paths = PATHS.fill(0);
  // Each row's costs, and then its worsts, are in one half of `paths`, and the row before has the other.
  let next = 0;
  for (let row = 0; row < rows; row++) {
    const before = next;
    next = 2 * states - before;
    for (let state = 0; state < states; state++) {
      // Past one row, this carries the slope between the two on.
      const by = STEPS[state] * reach, share = Math.abs(by);
      const toward = by < 0 ? row > 0 ? -1 : 0 : row < rows - 1 ? 1 : 0;
      let dot = 0, energy = 1e-6, cost = 0, worst = 0;
      for (let at = row; at < own.length; at += rows) {
        const moved = other[at] + share * (other[at + toward] - other[at]);
        dot += moved * own[at], energy += moved * moved;
      }
      const gain = Math.max(1 - fade, Math.min(1 + fade, dot / energy));
      for (let at = row; at < own.length; at += rows) {
        const left = Math.abs(own[at] - gain * (other[at] + share * (other[at + toward] - other[at])));
        cost += left * left;
        if (left > worst) worst = left;
      }
      let from = before + state;
      if (state > 0 && paths[from - 1] < paths[from]) from--;
      if (state < states - 1 && paths[before + state + 1] < paths[from]) from = before + state + 1;
      paths[next + state] = paths[from] + cost, paths[next + states + state] = Math.max(paths[from + states], worst);
    }
  }
  let best = next;
  for (let at = next + 1; at < next + states; at++) if (paths[at] < paths[best]) best = at;
  return paths[best + states];
}

/**
 * Letters that touch are cut as one glyph, yet each was put on a pixel by itself. Returns a shift for each of `columns`,
 * within `reach` of 0, that changes at one column at most. `errorAt` is a column's squared error under a shift.
 */
export function shiftsOfHalves(
  columns: number,
  reach: number,
  errorAt: (column: number, by: number) => number,
): number[] {
  const shifts = Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach),
    sums = shifts.map((by) => {
      const running = [0];
      for (let column = 0; column < columns; column++) running.push(running[column] + errorAt(column, by));
      return running;
    });
  let best = { error: sums[reach][columns], cut: 0, left: 0, right: 0 };
  for (let cut = 1; cut < columns; cut++) {
    const left = minBy(shifts, (by) => sums[by + reach][cut])!;
    const right = minBy(shifts, (by) => sums[by + reach][columns] - sums[by + reach][cut])!;
    const error = sums[left + reach][cut] + sums[right + reach][columns] - sums[right + reach][cut];
    if (error < best.error && Math.abs(left - right) <= reach) best = { error, cut, left, right };
  }
  return Array.from({ length: columns }, (_, column) => column < best.cut ? best.left : best.right);
}
