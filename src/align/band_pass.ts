/** Luminance with only the detail of one scale left, in which a stroke looks alike on any background. */
import type { Edges } from "../image/edges.ts";
import { type Image, packedPixels } from "../image/image.ts";

/** One byte for each pixel. */
export interface Gray {
  width: number;
  height: number;
  values: Uint8Array;
}

/** A filtered part of a picture. Sample (0, 0) covers the square of `step` pixels whose corner is at (`x`, `y`). */
export interface FilteredPatch {
  x: number;
  y: number;
  step: number;
  width: number;
  height: number;
  values: Float32Array;
}

function halve({ width, height, values }: Gray): Gray {
  const half = {
    width: width + 1 >> 1,
    height: height + 1 >> 1,
    values: new Uint8Array((width + 1 >> 1) * (height + 1 >> 1)),
  };
  for (let y = 0, out = 0; y < height; y += 2) {
    const row = y * width, below = y + 1 < height ? width : 0;
    for (let x = 0; x < width; x += 2) {
      const at = row + x, next = x + 1 < width ? at + 1 : at;
      half.values[out++] = values[at] + values[next] + values[at + below] + values[next + below] + 2 >> 2;
    }
  }
  return half;
}

/** A [1 2 1] blur along rows (`stride` 1) or columns. The first and last samples are left as they are. */
function blur(from: Float32Array, to: Float32Array, stride: number, spread: number): void {
  const apart = stride * spread, last = from.length - apart;
  to.set(from.subarray(0, apart));
  to.set(from.subarray(Math.max(0, last)), Math.max(0, last));
  for (let at = apart; at < last; at++) to[at] = (from[at - apart] + 2 * from[at] + from[at + apart]) * 0.25;
}

/** The samples this near a patch's rim are spoiled by the filter. */
export const FILTER_REACH = 4;

/** A picture's luminance at every octave, each worked out when it is first wanted. */
export class Luminance {
  readonly #levels: Gray[];
  /** Whether all is black outside the picture, and not more of its rim. */
  readonly #isOnBlack: boolean;

  constructor(gray: Gray, isOnBlack: boolean = false) {
    [this.#levels, this.#isOnBlack] = [[gray], isOnBlack];
  }

  static of(image: Image): Luminance {
    const packed = packedPixels(image), values = new Uint8Array(packed.length);
    for (let at = 0; at < packed.length; at++) {
      const rgba = packed[at];
      values[at] = 77 * (rgba & 255) + 150 * (rgba >> 8 & 255) + 29 * (rgba >> 16 & 255) + 128 >> 8;
    }
    return new Luminance({ width: image.width, height: image.height, values });
  }

  get edges(): Edges {
    return [0, 0, this.#levels[0].width, this.#levels[0].height];
  }

  #level(level: number): Gray {
    return this.#levels[level] ??= halve(this.#level(level - 1));
  }

  /** A part of the picture at one sample for every `step` pixels, unfiltered. */
  sample([left, top, right, bottom]: Edges, step: number): FilteredPatch {
    const level = Math.max(0, Math.floor(Math.log2(step) + 0.2)), source = this.#level(level), unit = 2 ** level;
    const x = Math.floor(left / unit) * unit, y = Math.floor(top / unit) * unit, isOnBlack = this.#isOnBlack;
    const width = Math.ceil((right - x) / step),
      height = Math.ceil((bottom - y) / step),
      values = new Float32Array(width * height);
    const taps = (
      start: number,
      count: number,
      length: number,
    ): [Int32Array, Int32Array, Float32Array, Float32Array] => {
      const [near, far, a, b] = [
        new Int32Array(count),
        new Int32Array(count),
        new Float32Array(count),
        new Float32Array(count),
      ];
      for (let i = 0; i < count; i++) {
        const at = (start + (i + 0.5) * step) / unit - 0.5, whole = Math.floor(at);
        near[i] = Math.max(0, Math.min(length - 1, whole));
        far[i] = Math.max(0, Math.min(length - 1, whole + 1));
        a[i] = !isOnBlack || near[i] === whole ? 1 - at + whole : 0;
        b[i] = !isOnBlack || far[i] === whole + 1 ? at - whole : 0;
      }
      return [near, far, a, b];
    };
    const [x0, x1, xa, xb] = taps(x, width, source.width),
      [y0, y1, ya, yb] = taps(y, height, source.height),
      from = source.values;
    for (let row = 0, out = 0; row < height; row++) {
      const upper = y0[row] * source.width, lower = y1[row] * source.width, a = ya[row], b = yb[row];
      for (let i = 0; i < width; i++) {
        values[out++] = a * (xa[i] * from[upper + x0[i]] + xb[i] * from[upper + x1[i]]) +
          b * (xa[i] * from[lower + x0[i]] + xb[i] * from[lower + x1[i]]);
      }
    }
    return { x, y, step, width, height, values };
  }

  /** The same as a difference of two Gaussians, of about 0.7 and 1.6 samples. */
  bandPass([left, top, right, bottom]: Edges, step: number): FilteredPatch {
    const reach = FILTER_REACH * step,
      patch = this.sample([left - reach, top - reach, right + reach, bottom + reach], step);
    const { values, width } = patch, spare = new Float32Array(values.length), wide = new Float32Array(values.length);
    blur(values, spare, 1, 1);
    blur(spare, values, width, 1);
    blur(values, spare, 1, 2);
    blur(spare, wide, width, 2);
    for (let at = 0; at < values.length; at++) values[at] -= wide[at];
    return patch;
  }
}
