// The composite in bands of rows, so that two threads can draw it: each takes the next band until none is left.
import { type DeflatedPart, deflatePart, joinParts } from "../../codecs/deflate_parts.ts";
import type { Scanlines } from "../../codecs/format.ts";
import { truecolorFile } from "../../codecs/png_writer.ts";
import type { Image } from "../image/image.ts";
import type { Heat } from "../pixels/heat.ts";
import type { RowSpans } from "../pixels/row_spans.ts";
import { drawRows } from "./heatmap.ts";

/** A band costs a tenth of a millisecond by itself, which is what the least takes to compress. */
const LEAST_BYTES = 2 ** 17, USUAL_BYTES = 2 ** 20;
/** A tall page has larger bands, so that there are about this many. */
const MOST_BANDS = 24;

/** An opaque image and the filtered rows of its own file, which are drawn over. Both are in shared memory. */
export interface SharedCanvas {
  base: Image;
  scanlines: Scanlines;
}

/** Bands that wait for a thread. */
export interface BandQueue {
  bands: { top: number; bottom: number }[];
  /** How many have been taken. */
  taken: Int32Array;
}

export interface DrawnBand extends DeflatedPart {
  top: number;
}

function createQueue(): BandQueue {
  return { bands: [], taken: new Int32Array(new SharedArrayBuffer(4)) };
}

/** Cuts a canvas into bands: `blank` ones, where `spans` show that there will be no heat, and the `heated` rest. */
export function cutIntoBands(
  { base, scanlines }: SharedCanvas,
  spans: RowSpans,
): Record<"blank" | "heated", BandQueue> {
  const { width, height } = base, stride = width * scanlines.channels + 1;
  const least = Math.ceil(LEAST_BYTES / stride), most = Math.ceil(Math.max(USUAL_BYTES / stride, height / MOST_BANDS));
  // A row is filtered against the one above, so that one must be equal too.
  const isBlank = (y: number): boolean => spans.end[y] === 0 && (y === 0 || spans.end[y - 1] === 0);
  const queues = { blank: createQueue(), heated: createQueue() };
  for (let top = 0, bottom = 0; top < height; top = bottom) {
    const limit = Math.min(height, top + most);
    while (bottom < limit && isBlank(bottom)) bottom++;
    const blank = bottom - top >= least || bottom === limit;
    for (let run = 0; !blank && bottom < limit && run < least;) {
      run = isBlank(bottom++) ? run + 1 : 0;
      if (run === least) bottom -= least;
    }
    queues[blank ? "blank" : "heated"].bands.push({ top, bottom });
  }
  return queues;
}

/** Draws and compresses the bands that no other thread has taken. Blank ones need no `heat`. */
export async function drawBands(canvas: SharedCanvas, { bands, taken }: BandQueue, heat?: Heat): Promise<DrawnBand[]> {
  const { base, scanlines } = canvas, stride = base.width * scanlines.channels + 1;
  const drawn: DrawnBand[] = [];
  for (let next; (next = bands[Atomics.add(taken, 0, 1)]);) {
    const { top, bottom } = next;
    if (heat) drawRows(base, heat, scanlines, true, top, bottom);
    drawn.push({ top, ...await deflatePart(scanlines.bytes.subarray(top * stride, bottom * stride)) });
  }
  return drawn;
}

/** The PNG file, from all of its bands in any order. */
export function joinBands({ base, scanlines }: SharedCanvas, bands: DrawnBand[]): Uint8Array {
  return truecolorFile(base, scanlines.channels, joinParts(bands.toSorted((a, b) => a.top - b.top)));
}
