/** Comparing a pixel with the nine around its counterpart, which forgives what two programs do to an edge. */
import { channelGap, HUE_KEPT, luma } from "../image/color.ts";

function beyond(own: number, low: number, high: number, share: number): number {
  return Math.max(low - own, own - high) - share * (high - low);
}

/**
 * How far a colour lies outside the range of the pixels around a place, in its worst channel, once a share of that range
 * is allowed. The place is not on the rim. With `isLossy`, hue counts less than brightness, since JPEG keeps it worse.
 */
export function beyondRange(
  rgba: number,
  packed: Int32Array,
  at: number,
  width: number,
  share: number,
  isLossy: boolean = false,
): number {
  let lowRed = 255, lowGreen = 255, lowBlue = 255, lowLuma = 255, red = 0, green = 0, blue = 0, highLuma = 0;
  for (let row = at - width, last = ~packed[row - 1]; row <= at + width; row += width) {
    for (let i = row - 1; i <= row + 1; i++) {
      if (packed[i] === last) continue;
      last = packed[i];
      lowRed = Math.min(lowRed, last & 255), red = Math.max(red, last & 255);
      lowGreen = Math.min(lowGreen, last >> 8 & 255), green = Math.max(green, last >> 8 & 255);
      lowBlue = Math.min(lowBlue, last >> 16 & 255), blue = Math.max(blue, last >> 16 & 255);
      if (isLossy) lowLuma = Math.min(lowLuma, luma(last)), highLuma = Math.max(highLuma, luma(last));
    }
  }
  const worst = Math.max(
    0,
    beyond(rgba & 255, lowRed, red, share),
    beyond(rgba >> 8 & 255, lowGreen, green, share),
    beyond(rgba >> 16 & 255, lowBlue, blue, share),
  );
  return isLossy ? Math.max(HUE_KEPT * worst, beyond(luma(rgba), lowLuma, highLuma, share)) : worst;
}

/** The widest gap between the colours of two pixels on opposite sides of a place, or of one and the place itself. */
export function contrastAround(packed: Int32Array, at: number, width: number): number {
  let widest = 0;
  for (const step of [1, width - 1, width, width + 1]) {
    const before = packed[at - step], after = packed[at + step];
    widest = Math.max(widest, channelGap(before, after), channelGap(before, packed[at]), channelGap(after, packed[at]));
  }
  return widest;
}

/** Whether a pixel is a blend of those around it, as one on a smoothed edge is, and not one of their extremes. */
export function isBlend(packed: Int32Array, at: number, width: number): boolean {
  const level = (rgba: number): number => (rgba & 255) + 2 * (rgba >> 8 & 255) + (rgba >> 16 & 255),
    own = level(packed[at]);
  let isAbove = false, isBelow = false;
  for (let row = at - width; row <= at + width; row += width) {
    for (let i = row - 1; i <= row + 1; i++) {
      const other = level(packed[i]);
      isAbove ||= other > own + 3, isBelow ||= other < own - 3;
    }
  }
  return isAbove && isBelow;
}
