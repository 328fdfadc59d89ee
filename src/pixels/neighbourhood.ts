/** Comparing a pixel with the nine around its counterpart, which forgives what two programs do to an edge. */
import { HUE_KEPT, luma } from "../image/color.ts";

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
  let worst = 0;
  for (let bits = 0; bits < (isLossy ? 32 : 24); bits += 8) {
    let low = 255, high = 0;
    for (let row = at - width; row <= at + width; row += width) {
      for (let i = row - 1; i <= row + 1; i++) {
        const value = bits < 24 ? packed[i] >> bits & 255 : luma(packed[i]);
        if (value < low) low = value;
        if (value > high) high = value;
      }
    }
    const own = bits < 24 ? rgba >> bits & 255 : luma(rgba), weight = isLossy && bits < 24 ? HUE_KEPT : 1;
    worst = Math.max(worst, weight * (Math.max(low - own, own - high) - share * (high - low)));
  }
  return worst;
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
