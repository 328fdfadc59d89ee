// The composite in bands of rows, so that two threads can draw it: each takes the next band until none is left.
import { type DeflatedPart, deflatePart, joinParts } from "../../codecs/deflate_parts.ts";
import type { Scanlines } from "../../codecs/format.ts";
import { truecolorFile } from "../../codecs/png_writer.ts";
import type { Image } from "../image/image.ts";
import type { Heat } from "../pixels/heat.ts";
import { drawRows } from "./heatmap.ts";

/** A band costs about a tenth of a millisecond by itself, and one of this size takes ten times that. */
const BAND_BYTES = 2 ** 20;
const MOST_BANDS = 24;

/** A composite to draw. All of its arrays are in shared memory. */
export interface Banded {
  base: Image;
  heat: Heat;
  /** The filtered rows of the base's own file, which are drawn over. */
  scanlines: Scanlines;
  count: number;
  /** How many bands have been taken. */
  taken: Int32Array;
}

export interface Band extends DeflatedPart {
  index: number;
}

export function inBands(base: Image, heat: Heat, scanlines: Scanlines): Banded {
  const count = Math.min(heat.height, MOST_BANDS, 1 + Math.ceil(scanlines.bytes.length / BAND_BYTES));
  return { base, heat, scanlines, count, taken: new Int32Array(new SharedArrayBuffer(4)) };
}

/** Draws and compresses the bands that no other thread has taken. */
export async function drawBands({ base, heat, scanlines, count, taken }: Banded): Promise<Band[]> {
  const bands: Band[] = [];
  for (let index; (index = Atomics.add(taken, 0, 1)) < count;) {
    const [top, bottom] = [index, index + 1].map((edge) => Math.floor(edge * heat.height / count));
    bands.push({ index, ...await deflatePart(drawRows(base, heat, scanlines, true, top, bottom)) });
  }
  return bands;
}

/** The PNG file, from all of its bands in any order. */
export function joinBands({ heat, scanlines }: Banded, bands: Band[]): Uint8Array {
  return truecolorFile(heat, scanlines.channels, joinParts(bands.toSorted((a, b) => a.index - b.index)));
}
