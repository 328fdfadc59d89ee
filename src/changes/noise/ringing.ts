// How far JPEG has disturbed each part of an image. It rings in the blocks that hold an edge, by that edge's contrast.
import { channelGap, lossyGap } from "../../image/color.ts";
import { type Image, packedPixels } from "../../image/image.ts";

/** Gradients and their dithering move by this much from one pixel to the next. */
export const SMOOTH_STEP = 2;

export class Ringing {
  readonly #columns: number;
  /** For each block of 8×8, the contrast in it. Empty for a lossless image. */
  readonly #contrast: Uint8Array;

  /** `loss` is the image's quantisation step, or 0. */
  constructor(image: Image, readonly loss: number) {
    const { width, height } = image, packed = packedPixels(image), columns = this.#columns = width + 7 >> 3;
    const own = new Uint8Array(loss > 0 ? columns * (height + 7 >> 3) : 0);
    for (let block = 0; block < own.length; block++) {
      const left = block % columns << 3, top = (block / columns | 0) << 3, first = packed[top * width + left];
      const right = Math.min(width, left + 8), bottom = Math.min(height, top + 8);
      let contrast = 0;
      for (let y = top; y < bottom; y++) {
        for (let at = y * width + left, end = y * width + right; at < end; at++) {
          if (packed[at] !== first) contrast = Math.max(contrast, channelGap(packed[at], first));
        }
      }
      own[block] = contrast;
    }
    // Hue is commonly stored for four blocks together, so a little of it rings in the other three.
    this.#contrast = own.map((contrast, block) => {
      const column = block % columns, row = block / columns | 0;
      const beside = Math.min(columns - 1, column ^ 1), other = (row ^ 1) * columns;
      const around = Math.max(own[row * columns + beside], own[other + column] ?? 0, own[other + beside] ?? 0);
      return Math.max(contrast, around >> 2);
    });
  }

  gap(a: number, b: number): number {
    return this.loss > 0 ? lossyGap(a, b) : channelGap(a, b);
  }

  /** How far neighbouring pixels of one surface may differ here. */
  step(x: number, y: number): number {
    if (this.loss === 0) return SMOOTH_STEP;
    return SMOOTH_STEP + 1 + Math.min(3 * this.loss, 0.15 * this.#contrast[(y >> 3) * this.#columns + (x >> 3)]);
  }

  /** How far a pixel of a surface may lie from the surface's colour here. */
  reach(x: number, y: number): number {
    if (this.loss === 0) return SMOOTH_STEP + 1;
    return SMOOTH_STEP + 3 + Math.min(6 * this.loss, 0.2 * this.#contrast[(y >> 3) * this.#columns + (x >> 3)]);
  }
}
