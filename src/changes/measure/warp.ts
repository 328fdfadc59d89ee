// Dynamic time warping (Sakoe and Chiba, 1978) of two strips of text.
import { ROWS, type Strip } from "./strip.ts";

/** What a step along only one strip costs besides, so that one letter cannot stretch into another for nothing. */
const STRETCH = 0.25;
/** No column costs more, so that a word which only one strip has is passed over and not smeared along its neighbours. */
const DEAREST = 2.5;
const BEAM = 10;

export interface Warp {
  /** For each column of the first strip, the column of the second that it met last. */
  map: Int32Array;
  /** For each column of the first strip, the squared difference of all that it met. */
  costs: Float32Array;
}

export function warp(a: Strip, b: Strip): Warp {
  const n = a.length, m = b.length, first = a.samples, second = b.samples;
  const reach = Math.min(m, Math.ceil(4 + 0.03 * n + 0.8 * Math.abs(n - m) + m / n)), band = 2 * reach + 1;
  const lowest = (i: number): number => Math.round((i + 0.5) * m / n - 0.5) - reach;
  const steps = new Uint8Array(n * band), distances = new Float32Array(n * band);
  // One place on from the column that each stands for, so that the one before the first exists.
  let above = new Float32Array(m + 1).fill(Infinity), row = new Float32Array(m + 1).fill(Infinity);
  above[0] = 0;
  const beam = BEAM + (DEAREST + STRETCH) * Math.abs(n - m);
  let least = 0;
  for (let i = 0; i < n; i++) {
    const low = lowest(i), from = Math.max(0, low), to = Math.min(m, low + band);
    const behind = least + beam;
    row[from] = least = Infinity;
    for (let j = from, at = i * band + from - low; j < to; j++, at++) {
      let best = above[j], step = 0;
      if (above[j + 1] + STRETCH < best) best = above[j + 1] + STRETCH, step = 1;
      if (row[j] + STRETCH < best) best = row[j] + STRETCH, step = 2;
      steps[at] = step;
      // A path this far behind cannot catch up, and is not worth measuring.
      let distance = best > behind ? DEAREST : 0;
      for (let k = 0, p = i * ROWS, q = j * ROWS; k < ROWS && best <= behind; k++) {
        const difference = first[p + k] - second[q + k];
        distance += difference * difference;
      }
      distances[at] = distance;
      row[j + 1] = best + (distance < DEAREST ? distance : DEAREST);
      if (row[j + 1] < least) least = row[j + 1];
    }
    [above, row] = [row, above];
  }
  const map = new Int32Array(n).fill(-1), costs = new Float32Array(n);
  for (let i = n - 1, j = m - 1; i >= 0 && j >= 0;) {
    const at = i * band + j - lowest(i), step = steps[at];
    if (map[i] < 0) map[i] = j;
    costs[i] += distances[at];
    if (step !== 2) i--;
    if (step !== 1) j--;
  }
  return { map, costs };
}
