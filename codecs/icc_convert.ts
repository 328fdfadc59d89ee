import { linearToSrgb } from "../src/image/color.ts";
import { type Image, OPAQUE, packedPixels } from "../src/image/image.ts";
import { IDENTITY, type Profile } from "./icc_profile.ts";

/** Steps of light in the encoding table: enough that the darkest sRGB values lie five steps apart. */
const STEPS = 16383;

/** Whether the profile is one of the many spellings of sRGB, so that converting would only add rounding. */
export function isSrgb({ curves, matrix }: Profile): boolean {
  return matrix.every((value, i) => Math.abs(value - IDENTITY[i]) < 0.003) &&
    curves.every((curve) => curve.every((light, value) => Math.abs(255 * linearToSrgb(light) - value) < 0.75));
}

/** Converts an image to sRGB in place, clipping the colours that sRGB lacks. */
export function convertToSrgb(image: Image, { curves: [reds, greens, blues], matrix: m }: Profile): void {
  const encoded = Uint8Array.from({ length: STEPS + 1 }, (_, step) => Math.round(255 * linearToSrgb(step / STEPS)));
  const encode = (light: number): number => encoded[(Math.min(1, Math.max(0, light)) * STEPS + 0.5) | 0];
  const packed = packedPixels(image);
  let last = ~packed[0], converted = 0;
  for (let i = 0; i < packed.length; i++) {
    if (packed[i] !== last) {
      last = packed[i];
      const r = reds[last & 255], g = greens[(last >> 8) & 255], b = blues[(last >> 16) & 255];
      converted = (last & OPAQUE) | encode(m[0] * r + m[1] * g + m[2] * b) |
        (encode(m[3] * r + m[4] * g + m[5] * b) << 8) | (encode(m[6] * r + m[7] * g + m[8] * b) << 16);
    }
    packed[i] = converted;
  }
}
