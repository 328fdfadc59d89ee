import { median } from "../collections.ts";
import { OPAQUE } from "./image.ts";

/** An opaque packed pixel. */
export function rgb(red: number, green: number, blue: number): number {
  return OPAQUE | (blue << 16) | (green << 8) | red;
}

export const WHITE: number = rgb(255, 255, 255);
export const BLACK: number = rgb(0, 0, 0);

/** The largest difference between two colours in any of red, green and blue. */
export function channelGap(a: number, b: number): number {
  // Math.abs and Math.max compile to branches, which pixels mispredict, and helpers are slow until V8 inlines them.
  let red = (a & 255) - (b & 255), green = (a >> 8 & 255) - (b >> 8 & 255), blue = (a >> 16 & 255) - (b >> 16 & 255);
  red = (red ^ red >> 31) - (red >> 31);
  green = (green ^ green >> 31) - (green >> 31);
  blue = (blue ^ blue >> 31) - (blue >> 31);
  const most = red - (red - green & red - green >> 31);
  return most - (most - blue & most - blue >> 31);
}

/** A gap in each of red, green and blue, for {@linkcode isSurelyWithin}. */
export function inEachChannel(gap: number): number {
  return Math.imul(gap, 0x010101);
}

/** Too large a difference borrows, which sets its byte's top bit. So do colours on either side of 128. */
function doubts(a: number, b: number, gaps: number): number {
  return (a ^ b) | (gaps + a - b) | (gaps - a + b);
}

/** A quick test, on whole pixels, that `channelGap` is no more than a gap. A few pairs fail it needlessly. */
export function isSurelyWithin(a: number, b: number, gaps: number): boolean {
  return (doubts(a, b, gaps) & 0x808080) === 0;
}

/** The same for the eight pixels from two places on, with one branch for all. */
export function areEightSurelyWithin(a: Int32Array, i: number, b: Int32Array, j: number, gaps: number): boolean {
  const any = doubts(a[i], b[j], gaps) | doubts(a[i + 1], b[j + 1], gaps) | doubts(a[i + 2], b[j + 2], gaps) |
    doubts(a[i + 3], b[j + 3], gaps) | doubts(a[i + 4], b[j + 4], gaps) | doubts(a[i + 5], b[j + 5], gaps) |
    doubts(a[i + 6], b[j + 6], gaps) | doubts(a[i + 7], b[j + 7], gaps);
  return (any & 0x808080) === 0;
}

/** Rec. 601 luma, from 0 to 255. */
export function luma(rgba: number): number {
  return (77 * (rgba & 255) + 150 * ((rgba >> 8) & 255) + 29 * ((rgba >> 16) & 255) + 128) >> 8;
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

/** How much a difference of hue counts under JPEG, which keeps it far worse than brightness. */
export const HUE_KEPT = 3 / 8;

/** The difference between two colours, less what JPEG does to hue. */
export function lossyGap(a: number, b: number): number {
  return Math.max(Math.abs(luma(a) - luma(b)), HUE_KEPT * channelGap(a, b) | 0);
}

/** The median of each channel. */
export function medianColor(packed: number[]): number {
  const [red, green, blue] = [0, 8, 16].map((shift) => median(packed.map((rgba) => (rgba >> shift) & 255)) | 0);
  return rgb(red, green, blue);
}

/** As `#rrggbb`. */
export function toHex(rgba: number): string {
  return "#" + [0, 8, 16].map((shift) => ((rgba >> shift) & 255).toString(16).padStart(2, "0")).join("");
}

/** The light that an sRGB value stands for; both run from 0 to 1. */
export function srgbToLinear(value: number): number {
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

/** The inverse of {@linkcode srgbToLinear}. */
export function linearToSrgb(light: number): number {
  return light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055;
}
