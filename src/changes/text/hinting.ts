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

/** The most that is left at any pixel, with each row moved by up to `reach` pixels: dynamic time warping, downwards. */
export function leftAfterHinting({ own, other, rows }: GlyphSamples, reach: number): number {
  const states = STEPS.length, moved = new Float32Array(own.length / rows), fade = PARAMETERS.hintingFade * reach;
  let costs = new Float64Array(states), worsts = new Float64Array(states);
  for (let row = 0; row < rows; row++) {
    const [nextCosts, nextWorsts] = [new Float64Array(states), new Float64Array(states)];
    for (let state = 0; state < states; state++) {
      const by = STEPS[state] * reach, toward = Math.max(0, Math.min(rows - 1, row + Math.sign(by))) - row;
      let dot = 0, energy = 1e-6, cost = 0, worst = 0;
      for (let x = 0, at = row; at < own.length; x++, at += rows) {
        moved[x] = other[at] + Math.abs(by) * (other[at + toward] - other[at]);
        dot += moved[x] * own[at], energy += moved[x] * moved[x];
      }
      const gain = Math.max(1 - fade, Math.min(1 + fade, dot / energy));
      for (let x = 0, at = row; at < own.length; x++, at += rows) {
        const left = Math.abs(own[at] - gain * moved[x]);
        cost += left * left, worst = Math.max(worst, left);
      }
      let from = state;
      if (state > 0 && costs[state - 1] < costs[from]) from = state - 1;
      if (state < states - 1 && costs[state + 1] < costs[from]) from = state + 1;
      nextCosts[state] = costs[from] + cost, nextWorsts[state] = Math.max(worsts[from], worst);
    }
    [costs, worsts] = [nextCosts, nextWorsts];
  }
  return worsts[costs.indexOf(Math.min(...costs))];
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
