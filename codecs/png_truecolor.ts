// The tuned path: 8-bit RGB and RGBA rows, which is what screenshots are, straight to packed pixels.
//
// About nine in ten filtered bytes of a screenshot are zero, and under the Up and Paeth filters a run of zeros mostly
// means "as in the row above". So each such row starts as a copy of that one, and only the rest is worked out.
import { Buffer } from "node:buffer";
import { allocateImage, type Allocator, HEAP } from "../src/image/allocator.ts";
import type { Size } from "../src/image/box.ts";
import { type Image, OPAQUE, packedPixels } from "../src/image/image.ts";
import { dataView, type Scanlines } from "./format.ts";
import { AVERAGE, NONE, PAETH, SUB, unknownFilter, UP } from "./png_filters.ts";

/** An image that has been decoded already, with its filtered rows. */
export interface ReferenceImage extends Image {
  scanlines?: Scanlines;
}

/** Adds four pairs of bytes at once, each wrapping on its own. */
function addBytes(a: number, b: number): number {
  return ((a & 0x7f7f7f7f) + (b & 0x7f7f7f7f)) ^ ((a ^ b) & 0x80808080);
}

/**
 * The Paeth predictor without branches, which text would mispredict. With the two neighbours in order, the corner
 * picks the higher if it is low enough, the lower if it is high enough, and else itself.
 */
function paethByte(left: number, up: number, corner: number): number {
  const apart = left - up, below = apart & (apart >> 31);
  const low = up + below, high = left - below, pull = 3 * corner - left - up;
  const lowOrCorner = low + ((corner - low) & ((pull - high) >> 31));
  return high + ((lowOrCorner - high) & ((low - pull) >> 31));
}

function paethBytes(left: number, up: number, corner: number): number {
  return paethByte(left & 255, up & 255, corner & 255) |
    (paethByte((left >> 8) & 255, (up >> 8) & 255, (corner >> 8) & 255) << 8) |
    (paethByte((left >> 16) & 255, (up >> 16) & 255, (corner >> 16) & 255) << 16) |
    (((left ^ up) | (left ^ corner)) >>> 24 === 0
      ? left & OPAQUE
      : paethByte(left >>> 24, up >>> 24, corner >>> 24) << 24);
}

/** The filtered bytes of the pixel at `at`. An RGB pixel is read with the byte before it, since one always exists. */
function residual(view: DataView, at: number, channels: number): number {
  return channels === 3 ? view.getInt32(at - 1, true) >>> 8 : view.getInt32(at, true);
}

/** How many pixels from `at` on have only zeros, counted in blocks of 24 bytes that end by `end`. */
function zeroPixels(view: DataView, at: number, end: number, channels: number): number {
  let blocks = 0;
  for (; at + 24 <= end; at += 24, blocks++) {
    const any = view.getInt32(at, true) | view.getInt32(at + 4, true) | view.getInt32(at + 8, true) |
      view.getInt32(at + 12, true) | view.getInt32(at + 16, true) | view.getInt32(at + 20, true);
    if (any !== 0) break;
  }
  return blocks * (channels === 3 ? 8 : 6);
}

/** Undoes one filter for a row, whose bytes start at `from`. `row` already holds the pixels above it. */
type Unfilter = (view: DataView, from: number, row: Int32Array, channels: number) => void;

const none: Unfilter = (view, from, row, channels) => {
  const alpha = channels === 3 ? OPAQUE : 0, width = row.length;
  let x = 0;
  // Three words hold four RGB pixels.
  for (; channels === 3 && x + 4 <= width; x += 4, from += 12) {
    const a = view.getInt32(from, true), b = view.getInt32(from + 4, true), c = view.getInt32(from + 8, true);
    row[x] = a | OPAQUE, row[x + 1] = a >>> 24 | b << 8 | OPAQUE;
    row[x + 2] = b >>> 16 | c << 16 | OPAQUE, row[x + 3] = c >>> 8 | OPAQUE;
  }
  for (; x < width; x++, from += channels) row[x] = residual(view, from, channels) | alpha;
};

const sub: Unfilter = (view, from, row, channels) => {
  let left = channels === 3 ? OPAQUE : 0;
  for (let x = 0; x < row.length; x++) row[x] = left = addBytes(left, residual(view, from + x * channels, channels));
};

const average: Unfilter = (view, from, row, channels) => {
  const alpha = channels === 3 ? OPAQUE : 0;
  for (let x = 0, left = 0; x < row.length; x++) {
    const mean = ((left & row[x]) + (((left ^ row[x]) >>> 1) & 0x7f7f7f7f)) | 0;
    row[x] = left = addBytes(mean, residual(view, from + x * channels, channels)) | alpha;
  }
};

const up: Unfilter = (view, from, row, channels) => {
  const width = row.length, end = from + width * channels;
  for (let x = 0; x < width;) {
    x += zeroPixels(view, from + x * channels, end, channels);
    for (const stop = Math.min(width, x + 8); x < stop; x++) {
      const bytes = residual(view, from + x * channels, channels);
      if (bytes !== 0) row[x] = addBytes(row[x], bytes);
    }
  }
};

const paeth: Unfilter = (view, from, row, channels) => {
  const width = row.length, end = from + width * channels;
  let left = channels === 3 ? OPAQUE : 0, corner = left;
  for (let x = 0; x < width;) {
    const zeros = zeroPixels(view, from + x * channels, end, channels);
    // While the pixel to the left equals the one above it, the prediction is the pixel above: already in place.
    if (zeros > 0 && left === corner) left = corner = row[(x += zeros) - 1];
    else {
      // And while the row above is flat, it is the pixel to the left.
      const first = x;
      for (const stop = x + zeros; x < stop && row[x] === corner;) row[x++] = left;
      if (x - first === zeros && zeros > 0) continue;
    }
    for (const stop = Math.min(width, x + 8); x < stop; x++) {
      const above = row[x];
      const predicted = above === corner ? left : left === corner ? above : paethBytes(left, above, corner);
      row[x] = left = addBytes(predicted, residual(view, from + x * channels, channels));
      corner = above;
    }
  }
};

const UNFILTERS: Record<number, Unfilter | undefined> = {
  [NONE]: none,
  [SUB]: sub,
  [UP]: up,
  [AVERAGE]: average,
  [PAETH]: paeth,
};

function sameBytes(a: Uint8Array, b: Uint8Array, start: number, end: number): boolean {
  return end <= b.length && Buffer.compare(a.subarray(start, end), b.subarray(start, end)) === 0;
}

/**
 * Turns filtered rows into pixels, leaving the rows as they are. Two screenshots of a page share most rows: one whose
 * bytes equal the reference's, under an equal row, is copied from the reference and marked in `equalRows`.
 */
export function decodeTruecolor(
  scanlines: Scanlines,
  size: Size,
  reference?: ReferenceImage,
  equalRows?: Uint8Array,
  allocator: Allocator = HEAP,
): Image {
  const { width, height } = size, { bytes, channels } = scanlines;
  const image = allocateImage(allocator, width, height),
    packed = packedPixels(image),
    view = dataView(bytes),
    stride = width * channels + 1;
  const known = reference?.width === width && reference.scanlines?.channels === channels
    ? reference.scanlines.bytes
    : undefined;
  packed.fill(channels === 3 ? OPAQUE : 0, 0, width);
  for (let y = 0, inStep = true; y < height; y++) {
    const start = y * stride, row = packed.subarray(y * width, (y + 1) * width);
    const same = known !== undefined && sameBytes(bytes, known, start, start + stride);
    const referenceRow = same ? reference!.data.subarray(y * width * 4, (y + 1) * width * 4) : undefined;
    if (referenceRow && inStep) image.data.set(referenceRow, y * width * 4);
    else {
      const unfilter = UNFILTERS[bytes[start]];
      if (!unfilter) throw unknownFilter(bytes[start]);
      if (y > 0) packed.copyWithin(y * width, (y - 1) * width, y * width);
      unfilter(view, start + 1, row, channels);
      inStep = referenceRow !== undefined && sameBytes(image.data, reference!.data, y * width * 4, (y + 1) * width * 4);
    }
    if (inStep && equalRows) equalRows[y] = 1;
  }
  return image;
}
