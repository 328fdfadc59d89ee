import { OPAQUE } from "./image.ts";

/** An opaque pixel word. */
export function rgb(red: number, green: number, blue: number): number {
  return OPAQUE | (blue << 16) | (green << 8) | red;
}

export const WHITE: number = rgb(255, 255, 255);
export const BLACK: number = rgb(0, 0, 0);

// Math.abs and Math.max compile to branches, which pixels mispredict; these two do not.
function magnitude(value: number): number {
  return (value ^ (value >> 31)) - (value >> 31);
}

function larger(a: number, b: number): number {
  return a - ((a - b) & ((a - b) >> 31));
}

/** The largest difference between two colours in any of red, green and blue. */
export function channelGap(a: number, b: number): number {
  const red = (a & 255) - (b & 255),
    green = ((a >> 8) & 255) - ((b >> 8) & 255),
    blue = ((a >> 16) & 255) - ((b >> 16) & 255);
  return larger(larger(magnitude(red), magnitude(green)), magnitude(blue));
}

/** A gap in each of red, green and blue, for {@linkcode isSurelyWithin}. */
export function inEachChannel(gap: number): number {
  return Math.imul(gap, 0x010101);
}

/**
 * A quick test, on whole words, that `channelGap` is no more than a gap. Too large a difference borrows, which sets its
 * byte's top bit. Colours on either side of 128 always fail, and are left to the full test.
 */
export function isSurelyWithin(a: number, b: number, gaps: number): boolean {
  return (((a ^ b) | (gaps + a - b) | (gaps - a + b)) & 0x808080) === 0;
}

/** Rec. 601 luma, from 0 to 255. */
export function luma(word: number): number {
  return (77 * (word & 255) + 150 * ((word >> 8) & 255) + 29 * ((word >> 16) & 255) + 128) >> 8;
}

/** A colour laid over an opaque one. */
export function over(top: number, backdrop: number): number {
  const alpha = top >>> 24;
  const rest = 255 - alpha;
  return rgb(
    ((top & 255) * alpha + (backdrop & 255) * rest + 127) / 255 | 0,
    (((top >> 8) & 255) * alpha + ((backdrop >> 8) & 255) * rest + 127) / 255 | 0,
    (((top >> 16) & 255) * alpha + ((backdrop >> 16) & 255) * rest + 127) / 255 | 0,
  );
}

/** As `#rrggbb`. */
export function toHex(word: number): string {
  return "#" + [0, 8, 16].map((shift) => ((word >> shift) & 255).toString(16).padStart(2, "0")).join("");
}

/** The light that an sRGB value stands for; both run from 0 to 1. */
export function srgbToLinear(value: number): number {
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

/** The inverse of {@linkcode srgbToLinear}. */
export function linearToSrgb(light: number): number {
  return light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055;
}
