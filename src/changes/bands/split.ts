// Two versions of a page that differ in height are mostly alike from the top down to some row, and from there on alike
// with their bottoms together.
import { Buffer } from "node:buffer";
import { bottomEdge, type Box } from "../../image/box.ts";
import { areEightSurelyWithin, channelGap, inEachChannel } from "../../image/color.ts";
import { type Image, pixelWords } from "../../image/image.ts";
import type { RowSpans } from "../../pixels/row_spans.ts";

/** Rows are counted in the shorter image. */
export interface Split {
  /** The first row that goes with the bottom. The taller image has its extra rows here. */
  row: number;
  /** 1 for each row that is unlike the one that it goes with, and for that at the split. */
  differs: Uint8Array;
}

/** Dithering is fixed to the image, so it differs in content that moved. */
const DITHER = 1, DITHERS = inEachChannel(DITHER);
/** Pixels that are compared at once. Most such stretches are equal outright. */
const STRETCH = 320;

function isDitheredAlike(a: Int32Array, p: number, b: Int32Array, q: number, length: number): boolean {
  for (let x = 0; x < length; x += 8) {
    if (x + 8 <= length && areEightSurelyWithin(a, p + x, b, q + x, DITHERS)) continue;
    for (let i = x; i < Math.min(length, x + 8); i++) if (channelGap(a[p + i], b[q + i]) > DITHER) return false;
  }
  return true;
}

/** 1 for each row of the shorter image that is unlike the taller one's, with their bottoms together. */
function differFromBottom(shorter: Image, taller: Image): Uint8Array {
  const { width, height } = shorter, a = pixelWords(shorter), b = pixelWords(taller), extra = b.length - a.length;
  const isEqual = (at: number, length: number): boolean =>
    Buffer.compare(
      shorter.data.subarray(4 * at, 4 * (at + length)),
      taller.data.subarray(4 * (at + extra), 4 * (at + extra + length)),
    ) === 0;
  const differs = new Uint8Array(height);
  for (let y = 0; y < height; y++) {
    for (let at = y * width, end = at + width; at < end && differs[y] === 0 && !isEqual(at, end - at); at += STRETCH) {
      if (!isDitheredAlike(a, at, b, at + extra, Math.min(STRETCH, end - at))) differs[y] = 1;
    }
  }
  return differs;
}

/** The split that leaves the fewest rows unlike, and the lowest of those. `ignore` holds boxes that do not move. */
export function findSplit(source: Image, target: Image, spans: RowSpans, ignore: Box[]): Split {
  const rows = spans.end.length, extra = Math.abs(target.height - source.height);
  const differs = new Uint8Array(rows).map((_, y) => Number(spans.end[y] > spans.start[y]));
  if (extra === 0) return { row: rows, differs };
  const below = source.height < target.height ? differFromBottom(source, target) : differFromBottom(target, source);
  for (const box of ignore) below.fill(1, Math.max(0, box.y - extra), Math.max(0, bottomEdge(box)));
  let row = rows;
  for (let y = rows - 1, saved = 0, most = 0; y >= 0; y--) {
    saved += differs[y] - below[y];
    if (saved > most) most = saved, row = y;
  }
  differs.set(below.subarray(row), row);
  differs[Math.min(row, rows - 1)] = 1;
  return { row, differs };
}
