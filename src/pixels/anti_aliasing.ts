// Vyšniauskas, "Anti-aliased pixel and intensity slope detector" (2009): a smoothed pixel lies on a slope between a
// darker and a brighter neighbour, one of which belongs to a flat area.
import { over, WHITE } from "../image/color.ts";
import { brightness } from "./distance.ts";

/** How much brighter one pixel is than another, over white. */
function brighterBy(a: number, b: number): number {
  if ((a & b) >>> 24 !== 255) {
    a = over(a, WHITE);
    b = over(b, WHITE);
  }
  return brightness((a & 255) - (b & 255), ((a >> 8) & 255) - ((b >> 8) & 255), ((a >> 16) & 255) - ((b >> 16) & 255));
}

/** Whether three neighbours of a pixel that is not on the border have exactly its colour. */
function hasThreeAlike(packed: Int32Array, at: number, width: number): boolean {
  const own = packed[at], up = at - width, down = at + width;
  const cross = +(packed[at - 1] === own) + +(packed[at + 1] === own) + +(packed[up] === own) + +(packed[down] === own);
  return cross >= 3 ||
    cross + +(packed[up - 1] === own) + +(packed[up + 1] === own) + +(packed[down - 1] === own) +
          +(packed[down + 1] === own) >= 3;
}

/** The same for any pixel. The image's border counts as one. */
function isInFlatArea(packed: Int32Array, x: number, y: number, width: number, height: number): boolean {
  if (x > 0 && y > 0 && x < width - 1 && y < height - 1) return hasThreeAlike(packed, y * width + x, width);
  const own = packed[y * width + x];
  // The pixel itself is counted too, and stands for the border.
  let alike = 0;
  for (let j = Math.max(0, y - 1); j <= Math.min(height - 1, y + 1); j++) {
    for (let i = Math.max(0, x - 1); i <= Math.min(width - 1, x + 1); i++) alike += +(packed[j * width + i] === own);
  }
  return alike >= 3;
}

/** Whether the pixel looks like smoothing in either image. Both are `width` by `height`. */
export function isAntiAliased(
  a: Int32Array,
  b: Int32Array,
  x: number,
  y: number,
  width: number,
  height: number,
): boolean {
  if (x < 2 || y < 2 || x >= width - 2 || y >= height - 2) {
    return isOnSlope(a, b, x, y, width, height) || isOnSlope(b, a, x, y, width, height);
  }
  // Three neighbours of the same colour decide it for most pixels, before any brightness is worked out.
  const at = y * width + x;
  return (!hasThreeAlike(a, at, width) && isOnInnerSlope(a, b, at, width)) ||
    (!hasThreeAlike(b, at, width) && isOnInnerSlope(b, a, at, width));
}

/** The test for a pixel with two more on every side, which needs no bounds. */
function isOnInnerSlope(own: Int32Array, other: Int32Array, at: number, width: number): boolean {
  const centre = own[at];
  let level = -1, lowest = 0, low = 0, highest = 0, high = 0;
  for (let column = at - 1 - width; column <= at + 1 - width; column++) {
    for (let next = column, j = 0; j < 3; j++, next += width) {
      const step = own[next] === centre ? 0 : brighterBy(own[next], centre);
      if (step === 0) level++;
      else if (step < lowest) lowest = step, low = next;
      else if (step > highest) highest = step, high = next;
    }
  }
  if (level > 2 || lowest === 0 || highest === 0) return false;
  return (hasThreeAlike(own, high, width) && hasThreeAlike(other, high, width)) ||
    (hasThreeAlike(own, low, width) && hasThreeAlike(other, low, width));
}

/** The same for any pixel. */
function isOnSlope(own: Int32Array, other: Int32Array, x: number, y: number, width: number, height: number): boolean {
  const left = Math.max(0, x - 1), right = Math.min(width - 1, x + 1);
  const top = Math.max(0, y - 1), bottom = Math.min(height - 1, y + 1);
  const centre = own[y * width + x];
  // The loop meets the pixel itself, so the count starts one lower.
  let level = right - left < 2 || bottom - top < 2 ? 0 : -1;
  let lowest = 0, lowX = 0, lowY = 0, highest = 0, highX = 0, highY = 0;
  for (let i = left; i <= right; i++) {
    for (let j = top; j <= bottom; j++) {
      const rgba = own[j * width + i];
      const step = rgba === centre ? 0 : brighterBy(rgba, centre);
      if (step === 0) {
        if (++level > 2) return false;
      } else if (step < lowest) {
        lowest = step;
        lowX = i;
        lowY = j;
      } else if (step > highest) {
        highest = step;
        highX = i;
        highY = j;
      }
    }
  }
  if (lowest === 0 || highest === 0) return false;
  return (isInFlatArea(own, lowX, lowY, width, height) && isInFlatArea(other, lowX, lowY, width, height)) ||
    (isInFlatArea(own, highX, highY, width, height) && isInFlatArea(other, highX, highY, width, height));
}
