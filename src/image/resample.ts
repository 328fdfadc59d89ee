import type { Size } from "./box.ts";
import { createImage, type Image, pixelWords } from "./image.ts";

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
  const out = createImage(size.width, size.height);
  const [from, to] = [pixelWords(image), pixelWords(out)];
  const columns = footprints(size.width, step, image.width);
  const rows = footprints(size.height, step, image.height);
  for (let y = 0; y < size.height; y++) {
    for (let x = 0; x < size.width; x++) {
      const corner = rows.first[y] * image.width + columns.first[x];
      to[y * size.width + x] = isFlat(from, corner, image.width, columns.count[x], rows.count[y])
        ? from[corner]
        : average(from, corner, image.width, columns, x, rows, y);
    }
  }
  return out;
}

function isFlat(words: Int32Array, corner: number, stride: number, width: number, height: number): boolean {
  const first = words[corner];
  for (let j = 0; j < height; j++) {
    for (let i = 0; i < width; i++) if (words[corner + j * stride + i] !== first) return false;
  }
  return true;
}

function average(
  words: Int32Array,
  corner: number,
  stride: number,
  columns: Footprints,
  x: number,
  rows: Footprints,
  y: number,
): number {
  let red = 0, green = 0, blue = 0, alpha = 0;
  for (let j = 0; j < rows.count[y]; j++) {
    const rowWeight = rows.weights[y * rows.stride + j];
    for (let i = 0; i < columns.count[x]; i++) {
      const word = words[corner + j * stride + i];
      const weight = rowWeight * columns.weights[x * columns.stride + i] * (word >>> 24);
      red += weight * (word & 255);
      green += weight * ((word >> 8) & 255);
      blue += weight * ((word >> 16) & 255);
      alpha += weight;
    }
  }
  if (alpha < 0.5) return 0;
  return ((alpha + 0.5) << 24) | ((blue / alpha + 0.5) << 16) | ((green / alpha + 0.5) << 8) | (red / alpha + 0.5);
}
