// Dynamic time warping (Sakoe and Chiba, 1978) of two strips of text.
import { ROWS, type Strip } from "./strip.ts";

/** What a step along only one strip costs besides, so that one letter cannot stretch into another for nothing. */
const STRETCH = 0.25;
/** No column costs more, so that a word which only one strip has is passed over and not smeared along its neighbours. */
const DEAREST = 2.5;
const BEAM = 10;
/** So many columns, or about a dozen letters, tell whether two strips can be the same text. */
const TELLING = 80;
/** A step is 0 along both strips, 1 along the first and 2 along the second. This bit marks one beyond the beam. */
const UNMEASURED = 4;

export interface Warp {
  /** For each column of the first strip, the column of the second that it met last. */
  map: Int32Array;
  /** For each column of the first strip, the squared difference of all that it met. */
  costs: Float32Array;
}

/** The squared difference between the columns that start at `p` and `q`, whose ten rows are written out. */
function columnDistance(first: Float32Array, p: number, second: Float32Array, q: number): number {
  const a = first[p] - second[q], b = first[p + 1] - second[q + 1], c = first[p + 2] - second[q + 2];
  const d = first[p + 3] - second[q + 3], e = first[p + 4] - second[q + 4], f = first[p + 5] - second[q + 5];
  const g = first[p + 6] - second[q + 6], h = first[p + 7] - second[q + 7], i = first[p + 8] - second[q + 8];
  const j = first[p + 9] - second[q + 9];
  return (a * a + b * b + c * c) + (d * d + e * e + f * f) + (g * g + h * h) + (i * i + j * j);
}

/** Undefined as soon as the columns so far cost more than `most` each. */
export function warp(a: Strip, b: Strip, most: number = Infinity): Warp | undefined {
  const n = a.length, m = b.length, first = a.samples, second = b.samples;
  const reach = Math.min(m, Math.ceil(4 + 0.03 * n + 0.8 * Math.abs(n - m) + m / n)) | 0, band = 2 * reach + 1;
  const lowest = (i: number): number => Math.round((i + 0.5) * m / n - 0.5) - reach | 0;
  const steps = new Uint8Array(n * band);
  // The cost of the best path to each column of the row above, and then of this one. It is one place on from the column
  // that it stands for, so that the one before the first exists.
  const paths = new Float64Array(m + 1).fill(Infinity), beam = BEAM + (DEAREST + STRETCH) * Math.abs(n - m);
  let least = paths[0] = 0;
  for (let i = 0; i < n; i++) {
    const low = lowest(i), from = Math.max(0, low), to = Math.min(m, low + band), behind = least + beam;
    let diagonal = paths[from], left = paths[from] = least = Infinity;
    for (let j = from, at = i * band + from - low; j < to; j++, at++) {
      const above = paths[j + 1];
      let best = diagonal, step = 0;
      if (above + STRETCH < best) best = above + STRETCH, step = 1;
      if (left + STRETCH < best) best = left + STRETCH, step = 2;
      // A path this far behind cannot catch up, and is not worth measuring.
      const distance = best > behind ? DEAREST : columnDistance(first, i * ROWS, second, j * ROWS);
      steps[at] = best > behind ? step | UNMEASURED : step;
      diagonal = above, left = paths[j + 1] = best + (distance < DEAREST ? distance : DEAREST);
      if (left < least) least = left;
    }
    if (i >= TELLING && least > most * i) return undefined;
  }
  const map = new Int32Array(n).fill(-1), costs = new Float32Array(n);
  for (let i = n - 1, j = m - 1; i >= 0 && j >= 0;) {
    const step = steps[i * band + j - lowest(i)];
    if (map[i] < 0) map[i] = j;
    costs[i] += step & UNMEASURED ? DEAREST : columnDistance(first, i * ROWS, second, j * ROWS);
    if ((step & 2) === 0) i--;
    if ((step & 1) === 0) j--;
  }
  return { map, costs };
}
