/** Colours as they are measured in a picture. */

import { type Image, packedPixels } from "./image.ts";

/** Red, green and blue, up to 255. */
export type Rgb = number[];

/** The largest difference in any of red, green and blue. */
export function colorGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));
}

export function mix(from: Rgb, to: Rgb, share: number): Rgb {
  return [
    from[0] + (to[0] - from[0]) * share,
    from[1] + (to[1] - from[1]) * share,
    from[2] + (to[2] - from[2]) * share,
  ];
}

export function dot(a: Rgb, b: Rgb): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function lumaOf(color: Rgb): number {
  return 0.3 * color[0] + 0.59 * color[1] + 0.11 * color[2];
}

export function unpack(rgba: number): Rgb {
  return [rgba & 255, rgba >> 8 & 255, rgba >> 16 & 255];
}

/** The step from a backdrop to a colour, both packed. */
export function contrast(color: number, backdrop: number): Rgb {
  const behind = unpack(backdrop);
  return unpack(color).map((value, c) => value - behind[c]);
}

/** The median of one channel, found a bit at a time, which for a few pixels is much quicker than sorting them. */
function middleLevel(packed: number[], shift: number): number {
  let level = 0;
  for (let bit = 128; bit > 0; bit >>= 1) {
    let below = 0;
    for (let i = 0; i < packed.length; i++) below += (packed[i] >> shift & 255) - (level | bit) >>> 31;
    if (below <= packed.length >> 1) level |= bit;
  }
  return level;
}

export function medianOf(packed: number[]): Rgb {
  if (packed.every((rgba) => rgba === packed[0])) return unpack(packed[0]);
  return [middleLevel(packed, 0), middleLevel(packed, 8), middleLevel(packed, 16)];
}

/** An opaque picture that is addressed in CSS pixels. */
export class Canvas {
  readonly image: Image;
  readonly scale: number;
  readonly width: number;
  readonly height: number;
  readonly #packed: Int32Array;

  constructor(image: Image, scale: number) {
    [this.image, this.scale, this.#packed] = [image, scale, packedPixels(image)];
    [this.width, this.height] = [image.width / scale, image.height / scale];
  }

  /** The pixel at a point, or the nearest. */
  at(x: number, y: number): number {
    const { scale, image: { width, height } } = this;
    return this
      .#packed[
        Math.max(0, Math.min(height - 1, y * scale | 0)) * width + Math.max(0, Math.min(width - 1, x * scale | 0))
      ];
  }

  /** The same, `along` an axis and `across` it. */
  on(axis: number, along: number, across: number): number {
    return axis === 0 ? this.at(along, across) : this.at(across, along);
  }

  size(axis: number): number {
    return axis === 0 ? this.width : this.height;
  }
}

/** How far a colour, or a difference of two, is from grey. */
export function hueOf(color: number[]): number {
  return Math.max(...color) - Math.min(...color);
}

/** How far a colour is from the nearest blend of two others. */
export function beyondBlends(own: Rgb, from: Rgb, to: Rgb): number {
  let along = 0, length = 1e-6;
  own.forEach((value, c) => (along += (value - from[c]) * (to[c] - from[c]), length += (to[c] - from[c]) ** 2));
  const share = Math.max(0, Math.min(1, along / length));
  return Math.max(...own.map((value, c) => Math.abs(value - from[c] - share * (to[c] - from[c]))));
}
