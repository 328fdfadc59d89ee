import { type Box, boxBetween, grow } from "../../src/image/box.ts";
import { channelGap } from "../../src/image/color.ts";
import { copyBox, createImage, type Image, packedPixels } from "../../src/image/image.ts";

/** The bounds of the pixels that differ between two images of one size. */
export function differingBounds(a: Image, b: Image): Box | undefined {
  if (a.width !== b.width || a.height !== b.height) return;
  const [first, second] = [packedPixels(a), packedPixels(b)];
  let [left, top, right, bottom] = [a.width, a.height, 0, 0];
  for (let i = 0; i < first.length; i++) {
    if (first[i] === second[i]) continue;
    const x = i % a.width, y = (i - x) / a.width;
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + 1);
    bottom = y + 1;
  }
  return right > 0 ? boxBetween(left, top, right, bottom) : undefined;
}

/** Whether a person could tell them apart: the sizes differ, or 20 pixels do by so many levels. */
export function differsVisibly(a: Image, b: Image, levels: number = 16): boolean {
  if (a.width !== b.width || a.height !== b.height) return true;
  const [first, second] = [packedPixels(a), packedPixels(b)];
  let count = 0;
  for (let i = 0; i < first.length && count < 20; i++) if (channelGap(first[i], second[i]) >= levels) count++;
  return count === 20;
}

/**
 * The first tile of `a` that is not in `b`, however its edges are smoothed or its pictures sampled: enough of its
 * pixels for a line across it are well outside the range of what `b` has within a pixel of them.
 */
export function findUnlike(a: Image, b: Image): Box | undefined {
  const TILE = 16, across = Math.ceil(a.width / TILE), counts = new Uint16Array(across * Math.ceil(a.height / TILE));
  const isOutside = (x: number, y: number, channel: number): boolean => {
    let least = 255, most = 0;
    for (let v = Math.max(0, y - 1); v <= Math.min(b.height - 1, y + 1); v++) {
      for (let u = Math.max(0, x - 1); u <= Math.min(b.width - 1, x + 1); u++) {
        const value = b.data[(v * b.width + u) * 4 + channel];
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
    }
    const value = a.data[(y * a.width + x) * 4 + channel];
    const slack = 16 + (most - least) / 2;
    return value < least - slack || value > most + slack;
  };
  for (let y = 0; y < a.height; y++) {
    for (let x = 0; x < a.width; x++) {
      if (!isOutside(x, y, 0) && !isOutside(x, y, 1) && !isOutside(x, y, 2)) continue;
      const column = Math.floor(x / TILE), row = Math.floor(y / TILE);
      if (++counts[row * across + column] === TILE) {
        return { x: column * TILE, y: row * TILE, width: TILE, height: TILE };
      }
    }
  }
}

export function isFlat(image: Image): boolean {
  return packedPixels(image).every((rgba, _, packed) => rgba === packed[0]);
}

/** How many places in the page have exactly the part's pixels. */
export function occurrences(part: Image, page: Image): number {
  const [wanted, packed] = [packedPixels(part), packedPixels(page)];
  const matches = (origin: number, i: number): boolean =>
    wanted[i] === packed[origin + Math.floor(i / part.width) * page.width + i % part.width];
  // Trying first the pixel that ruled out the last place rules out most places at once.
  let telling = 0, count = 0;
  for (let y = 0; y + part.height <= page.height; y++) {
    for (let x = 0; x + part.width <= page.width; x++) {
      const origin = y * page.width + x;
      if (!matches(origin, telling)) continue;
      const miss = wanted.findIndex((_, i) => !matches(origin, i));
      if (miss < 0) count++;
      else telling = miss;
    }
  }
  return count;
}

/** A box of the page as a design tool exports it: in a transparent margin, with a soft shadow of this opacity. */
export function withMargin(page: Image, box: Box, margin: number, shadow: number): Image {
  const { width, height } = grow(box, margin);
  const mock = createImage(width, height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const nearness = Math.min(x, y, width - 1 - x, height - 1 - y, margin) / margin;
      mock.data[(y * width + x) * 4 + 3] = 255 * shadow * nearness ** 2;
    }
  }
  copyBox(page, box, mock, margin, margin);
  return mock;
}
