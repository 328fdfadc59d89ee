import { Buffer } from "node:buffer";
import { type Image, packedPixels } from "../image/image.ts";

/** For each row, the columns from the first unequal pixel to just past the last. In an equal row both are 0. */
export interface RowSpans {
  start: Int32Array;
  end: Int32Array;
}

/** Where two images differ with their first rows together, and if that is known, with their last rows together. */
export interface PairSpans {
  top: RowSpans;
  bottom?: RowSpans;
}

/** So few pixels are compared faster by a loop here than by the runtime. */
const NEAR = 32;

/** Whether the eight pixels from these two places on are equal, with one branch for all. */
export function equalEight(a: Int32Array, i: number, b: Int32Array, j: number): boolean {
  return ((a[i] ^ b[j]) | (a[i + 1] ^ b[j + 1]) | (a[i + 2] ^ b[j + 2]) | (a[i + 3] ^ b[j + 3]) |
    (a[i + 4] ^ b[j + 4]) | (a[i + 5] ^ b[j + 5]) | (a[i + 6] ^ b[j + 6]) | (a[i + 7] ^ b[j + 7])) === 0;
}

/** How many pixels are equal from these two places on, up to `length`. */
export function equalRun(a: Int32Array, atA: number, b: Int32Array, atB: number, length: number): number {
  let n = 0;
  while (n + 8 <= length && equalEight(a, atA + n, b, atB + n)) n += 8;
  while (n < length && a[atA + n] === b[atB + n]) n++;
  return n;
}

/** The same going left, from just before these two places. */
function equalRunBefore(a: Int32Array, endA: number, b: Int32Array, endB: number, length: number): number {
  let n = 0;
  while (n + 8 <= length && equalEight(a, endA - n - 8, b, endB - n - 8)) n += 8;
  while (n < length && a[endA - n - 1] === b[endB - n - 1]) n++;
  return n;
}

/** Whether a row has the very pixels of the one below it. */
export function isLikeNextRow({ data, width, height }: Image, y: number): boolean {
  const stride = 4 * width, next = (y + 1) * stride;
  return y + 1 < height && Buffer.compare(data.subarray(next - stride, next), data.subarray(next, next + stride)) === 0;
}

/**
 * Finds where two images differ at all, within what they share from the top left. Later stages look only there.
 * Rows marked in `equalRows` are known to be equal.
 */
export function differingSpans(source: Image, target: Image, equalRows?: Uint8Array): RowSpans {
  const [a, b] = [packedPixels(source), packedPixels(target)];
  // Deno's method of the same name, which takes bounds, refuses a longer second buffer.
  const isEqual = (atA: number, atB: number, length: number): boolean =>
    Buffer.compare(
      source.data.subarray(4 * atA, 4 * (atA + length)),
      target.data.subarray(4 * atB, 4 * (atB + length)),
    ) === 0;
  const width = Math.min(source.width, target.width), height = Math.min(source.height, target.height);
  const spans = { start: new Int32Array(height), end: new Int32Array(height) };
  for (let y = 0; y < height; y++) {
    const rowA = y * source.width, rowB = y * target.width;
    if (equalRows?.[y] === 1 || isEqual(rowA, rowB, width)) continue;
    let start = 0, end = width;
    // Most rows differ about where the one above does, so what is outside that is tried in one piece.
    const before = (spans.start[y - 1] ?? 0) - NEAR,
      after = y > 0 && spans.end[y - 1] > 0 ? spans.end[y - 1] + NEAR : end;
    if (before > 0 && isEqual(rowA, rowB, before)) start = before;
    if (after < end && isEqual(rowA + after, rowB + after, end - after)) end = after;
    spans.start[y] = start + equalRun(a, rowA + start, b, rowB + start, end - start);
    spans.end[y] = end - equalRunBefore(a, rowA + end, b, rowB + end, end - start);
  }
  return spans;
}
