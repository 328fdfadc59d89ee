/** A picture as narrow upright strips, of which only the changes from row to row count. Blank space matches anything. */
import type { Image } from "../image/image.ts";

/** On a page of 1280 px, a gap can step every 4 px. */
const MAX_STRIPS = 320;
/** A stronger edge counts no more, so that pale lines weigh against black text. */
const MAX_EDGE = 32;

export interface Strips {
  /** Each strip's width in pixels. */
  step: number;
  count: number;
  rows: number;
  /** The mean grey of each strip, row by row. */
  greys: Uint8Array;
  /** How much each differs from the one above. */
  edges: Int8Array;
}

/** Only the first `width` columns are read. */
export function toStrips({ width: stride, height: rows, data }: Image, width: number): Strips {
  const step = Math.ceil(width / MAX_STRIPS), count = Math.floor(width / step);
  const greys = new Uint8Array(count * rows), edges = new Int8Array(count * rows);
  for (let y = 0, cell = 0; y < rows; y++) {
    for (let strip = 0, at = y * stride * 4; strip < count; strip++, cell++) {
      let sum = 0;
      for (const end = at + step * 4; at < end; at += 4) sum += data[at] + 2 * data[at + 1] + data[at + 2];
      greys[cell] = sum / (4 * step);
      if (y > 0) edges[cell] = Math.max(-MAX_EDGE, Math.min(MAX_EDGE, greys[cell] - greys[cell - count]));
    }
  }
  return { step, count, rows, greys, edges };
}

/** What it is worth to set one edge against another: its strength if they are alike, and nothing by chance. */
export function agreement(a: number, b: number): number {
  return Math.max(0, Math.abs(a) - 4 * Math.abs(a - b));
}

/** The price of a gap or of a step in one: about what a short word is worth. */
export const CUT_PRICE = 1500;
