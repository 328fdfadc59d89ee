import { Buffer } from "node:buffer";
import type { Size } from "./box.ts";
import { createImage, type Image, OPAQUE, packedPixels } from "./image.ts";

/** For each output sample along one axis: the input samples that it covers, and their shares of it. */
interface Footprints {
  first: Int32Array;
  count: Int32Array;
  /** `stride` weights for each output sample; they sum to 1. */
  weights: Float32Array;
  stride: number;
}

/** Footprints of `length` samples, each `step` input samples wide, cut off where the `available` input ends. */
function footprints(length: number, step: number, available: number): Footprints {
  const stride = Math.ceil(step) + 1;
  const first = new Int32Array(length);
  const count = new Int32Array(length);
  const weights = new Float32Array(length * stride);
  for (let i = 0; i < length; i++) {
    const start = Math.min(i * step, available - 1e-3);
    const end = Math.min(start + step, available);
    first[i] = Math.floor(start + 1e-6);
    count[i] = Math.max(1, Math.ceil(end - 1e-6) - first[i]);
    for (let k = 0; k < count[i]; k++) {
      weights[i * stride + k] = (Math.min(end, first[i] + k + 1) - Math.max(start, first[i] + k)) / (end - start);
    }
  }
  return { first, count, weights, stride };
}

/** The size of something after dividing it by `step`. */
export function reducedSize({ width, height }: Size, step: number): Size {
  return { width: Math.max(1, Math.round(width / step)), height: Math.max(1, Math.round(height / step)) };
}

/**
 * Area-averages an image, `step` input pixels to one output pixel a side. That is how a browser's coverage
 * anti-aliasing relates a page at two device scales. Colours are weighted by their alpha.
 */
export function resample(image: Image, step: number, size: Size = reducedSize(image, step)): Image {
  if (step === 1 && size.width === image.width && size.height === image.height) return image;
  return resampleBeside(image, step, size);
}

/** Resamples several images by one step. It is quicker where they have rows in common with the first. */
export function resampleAll([first, ...others]: Image[], step: number): Image[] {
  const reduced = resample(first, step);
  const rest = others.map((image) =>
    step !== 1 && image.width === first.width && image.height === first.height
      ? resampleBeside(image, step, reduced, { image: first, reduced })
      : resample(image, step)
  );
  return [reduced, ...rest];
}

function resampleBeside(image: Image, step: number, size: Size, twin?: { image: Image; reduced: Image }): Image {
  const { width } = image,
    out = createImage(size.width, size.height),
    [from, to] = [packedPixels(image), packedPixels(out)];
  const columns = footprints(size.width, step, width), rows = footprints(size.height, step, image.height);
  for (let y = 0; y < size.height; y++) {
    const top = rows.first[y], count = rows.count[y], row = to.subarray(y * size.width, (y + 1) * size.width);
    const covered = ({ data }: Image): Uint8Array => data.subarray(4 * top * width, 4 * (top + count) * width);
    if (twin && Buffer.compare(covered(image), covered(twin.image)) === 0) {
      row.set(packedPixels(twin.reduced).subarray(y * size.width, (y + 1) * size.width));
      continue;
    }
    const halved = step === 2 && count === 2 ? halveRow(from, top * width, width, row) : 0;
    averageRow(from, width, columns, rows, y, row, halved);
  }
  return out;
}

/** The usual step of 2, in whole numbers. It stops at a pixel that is not opaque, and returns how many it has done. */
function halveRow(packed: Int32Array, at: number, stride: number, row: Int32Array): number {
  const length = Math.min(row.length, stride >> 1);
  for (let x = 0; x < length; x++, at += 2) {
    const a = packed[at], b = packed[at + 1], c = packed[at + stride], d = packed[at + stride + 1];
    if ((a & b & c & d) >> 24 !== -1) return x;
    const redBlue = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff) + 0x020002;
    const green = (a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00) + 0x0200;
    row[x] = OPAQUE | (redBlue >> 2 & 0xff00ff) | (green >> 2 & 0xff00);
  }
  return length;
}

/** Fills output row `y` from column `x` on. Most of a screenshot is flat, and needs no arithmetic. */
function averageRow(
  packed: Int32Array,
  stride: number,
  columns: Footprints,
  rows: Footprints,
  y: number,
  row: Int32Array,
  x: number,
): void {
  const { first, count } = columns, start = rows.first[y] * stride, height = rows.count[y];
  while (x < row.length) {
    const corner = start + first[x], color = packed[corner];
    if (!isFlat(packed, corner, stride, count[x], height)) {
      row[x] = average(packed, corner, stride, columns, x, rows, y);
      x++;
      continue;
    }
    const flatEnd = first[x] + flatBlocks(packed, corner, stride, stride - first[x], height);
    do row[x++] = color; while (x < row.length && first[x] + count[x] <= flatEnd);
  }
}

function isFlat(packed: Int32Array, corner: number, stride: number, width: number, height: number): boolean {
  const first = packed[corner];
  for (let j = 0; j < height; j++) {
    for (let i = 0; i < width; i++) if (packed[corner + j * stride + i] !== first) return false;
  }
  return true;
}

/** How many columns of `height` pixels, in eights from a corner on and up to `most`, are all of that corner's colour. */
function flatBlocks(packed: Int32Array, corner: number, stride: number, most: number, height: number): number {
  const color = packed[corner];
  for (let width = 0;; width += 8) {
    if (width + 8 > most) return width;
    for (let at = corner + width, end = at + height * stride; at < end; at += stride) {
      const others = (packed[at] ^ color) | (packed[at + 1] ^ color) | (packed[at + 2] ^ color) |
        (packed[at + 3] ^ color) |
        (packed[at + 4] ^ color) | (packed[at + 5] ^ color) | (packed[at + 6] ^ color) | (packed[at + 7] ^ color);
      if (others !== 0) return width;
    }
  }
}

function average(
  packed: Int32Array,
  corner: number,
  stride: number,
  columns: Footprints,
  x: number,
  rows: Footprints,
  y: number,
): number {
  let red = 0, green = 0, blue = 0, alpha = 0;
  const { weights } = columns, across = columns.count[x], firstWeight = x * columns.stride;
  for (let j = 0, down = rows.count[y]; j < down; j++) {
    const rowWeight = rows.weights[y * rows.stride + j];
    for (let i = 0; i < across; i++) {
      const rgba = packed[corner + j * stride + i];
      const weight = rowWeight * weights[firstWeight + i] * (rgba >>> 24);
      red += weight * (rgba & 255);
      green += weight * ((rgba >> 8) & 255);
      blue += weight * ((rgba >> 16) & 255);
      alpha += weight;
    }
  }
  if (alpha < 0.5) return 0;
  return ((alpha + 0.5) << 24) | ((blue / alpha + 0.5) << 16) | ((green / alpha + 0.5) << 8) | (red / alpha + 0.5);
}
