import UPNG from "upng-js";
import { encodePng } from "../../codecs/png_writer.ts";
import { sum } from "../collections.ts";
import type { Image } from "../image/image.ts";
import { resample } from "../image/resample.ts";

export interface Fitted {
  png: Uint8Array;
  /** How many times smaller than the image the picture had to be made. */
  shrunk: number;
  quantized: boolean;
}

/** Base64 makes this 920,000 characters, which leaves room for the text in a reply of 1 MB. */
const BUDGET = 690_000;
/** zlib's levels. The quick one takes a third of the time, and a tenth more bytes. */
const QUICK_LEVEL = 2, TIGHT_LEVEL = 6;

function quantize({ data, width, height }: Image): Uint8Array {
  return new Uint8Array(UPNG.encode([new Uint8Array(data).buffer], width, height, 256));
}

function weight(fitted: Fitted[]): number {
  return sum(fitted, ({ png }) => png.length);
}

/** Encodes images within one reply's budget. The heaviest gives way first: to 256 colours, then in size. */
export function fitBudget(images: Image[]): Fitted[] {
  const encodeAll = (level: number): Fitted[] =>
    images.map((image) => ({ png: encodePng(image, level), shrunk: 1, quantized: false }));
  const quick = encodeAll(QUICK_LEVEL), fitted = weight(quick) <= BUDGET ? quick : encodeAll(TIGHT_LEVEL);
  while (weight(fitted) > BUDGET) {
    const sizes = fitted.map(({ png }) => png.length);
    const i = sizes.indexOf(Math.max(...sizes));
    // A picture far over the budget would not fit in 256 colours either, and quantising it is slow.
    const shrunk = fitted[i].shrunk * (fitted[i].quantized || sizes[i] > 4 * BUDGET ? 1.5 : 1);
    fitted[i] = { png: quantize(resample(images[i], shrunk)), shrunk, quantized: true };
  }
  return fitted;
}
