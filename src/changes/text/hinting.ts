// Hinting moves each level stroke of a glyph to the pixel grid and rounds its thickness, and does nothing across. So
// what is left once each row may move and fade a little is no work of a rasteriser.
import { PARAMETERS } from "../parameters.ts";

/** A glyph's pixels in two images, column by column. */
export interface GlyphSamples {
  own: Float32Array;
  other: Float32Array;
  rows: number;
}

/** How far a row may move, in shares of the reach. */
const STEPS = [-1, -0.5, 0, 0.5, 1];
const STATES = STEPS.length;

/** For each row and step, the gain that suits it and the step of the row before. They are used anew for each glyph. */
const GAINS: number[] = [], ORIGINS: number[] = [];
const PATHS = new Float64Array(2 * STATES);

/** The most that is left at any pixel, with each row moved by up to `reach` pixels: dynamic time warping, downwards. */
export function leftAfterHinting({ own, other, rows }: GlyphSamples, reach: number): number {
  const fade = PARAMETERS.hintingFade * reach, paths = PATHS.fill(0);
  // Each row's costs are in one half of `paths`, and the row before has the other.
  let next = 0;
  for (let row = 0; row < rows; row++) {
    const before = next, above = row > 0 ? -1 : 0, below = row < rows - 1 ? 1 : 0;
    next = STATES - before;
    // A moved row is linear in its step, so the products of these four give the error of each.
    let aa = 0, ab = 0, bb = 1e-6, au = 0, bu = 0, uu = 0, ad = 0, bd = 0, dd = 0;
    for (let at = row; at < own.length; at += rows) {
      const a = own[at], b = other[at], u = other[at + above] - b, d = other[at + below] - b;
      aa += a * a,
        ab += a * b,
        bb += b * b,
        au += a * u,
        bu += b * u,
        uu += u * u,
        ad += a * d,
        bd += b * d,
        dd += d * d;
    }
    for (let state = 0; state < STATES; state++) {
      // Past one row, this carries the slope between the two on.
      const by = STEPS[state] * reach, dot = ab + (by < 0 ? -by * au : by * ad);
      const energy = bb + (by < 0 ? by * (by * uu - 2 * bu) : by * (by * dd + 2 * bd));
      const gain = Math.max(1 - fade, Math.min(1 + fade, dot / energy));
      let from = state;
      if (state > 0 && paths[before + state - 1] < paths[before + from]) from--;
      if (state < STATES - 1 && paths[before + state + 1] < paths[before + from]) from = state + 1;
      paths[next + state] = paths[before + from] + aa + gain * (gain * energy - 2 * dot);
      GAINS[row * STATES + state] = gain, ORIGINS[row * STATES + state] = from;
    }
  }
  let state = 0, worst = 0;
  for (let each = 1; each < STATES; each++) if (paths[next + each] < paths[next + state]) state = each;
  for (let row = rows - 1; row >= 0; state = ORIGINS[row-- * STATES + state]) {
    const by = STEPS[state] * reach, share = Math.abs(by), gain = GAINS[row * STATES + state];
    const toward = by < 0 ? row > 0 ? -1 : 0 : row < rows - 1 ? 1 : 0;
    for (let at = row; at < own.length; at += rows) {
      const left = Math.abs(own[at] - gain * (other[at] + share * (other[at + toward] - other[at])));
      if (left > worst) worst = left;
    }
  }
  return worst;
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
  const count = 2 * reach + 1, sums: number[] = Array(count).fill(0);
  for (let at = 0; at < columns * count; at++) sums.push(sums[at] + errorAt(at / count | 0, at % count - reach));
  const all = columns * count;
  let best = { error: sums[all + reach], cut: 0, left: 0, right: 0 };
  for (let cut = 1, at = count; cut < columns; cut++, at += count) {
    let left = 0, right = 0;
    for (let k = 1; k < count; k++) {
      if (sums[at + k] < sums[at + left]) left = k;
      if (sums[all + k] - sums[at + k] < sums[all + right] - sums[at + right]) right = k;
    }
    const error = sums[at + left] + sums[all + right] - sums[at + right];
    if (error < best.error && Math.abs(left - right) <= reach) {
      best = { error, cut, left: left - reach, right: right - reach };
    }
  }
  return Array.from({ length: columns }, (_, column) => column < best.cut ? best.left : best.right);
}
