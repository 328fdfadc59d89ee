import { type Box, boxBetween } from "./box.ts";
import { over } from "./color.ts";
import { cloneImage, type Image, pixelWords } from "./image.ts";

/** Zeroes the colour under zero alpha, so that equal looks mean equal words. Returns whether all is opaque. */
export function clearHiddenColor(image: Image): boolean {
  const words = pixelWords(image);
  if (areOpaque(words)) return true;
  for (let i = 0; i < words.length; i++) if (words[i] >>> 24 === 0) words[i] = 0;
  return false;
}

/** Whether all of some pixel words are opaque. */
export function areOpaque(words: Int32Array): boolean {
  let common = -1, i = 0;
  for (; i + 8 <= words.length; i += 8) {
    common &= words[i] & words[i + 1] & words[i + 2] & words[i + 3] & words[i + 4] & words[i + 5] & words[i + 6] &
      words[i + 7];
  }
  for (; i < words.length; i++) common &= words[i];
  return common >>> 24 === 255;
}

/** A copy of the image laid over one colour. */
export function flatten(image: Image, backdrop: number): Image {
  const flat = cloneImage(image);
  const words = pixelWords(flat);
  if (areOpaque(words)) return flat;
  for (let i = 0; i < words.length; i++) if (words[i] >>> 24 !== 255) words[i] = over(words[i], backdrop);
  return flat;
}

/** The box around the body of an image, without its transparent margin and soft shadow. */
export function solidBounds(image: Image): Box {
  const { width, height, data } = image;
  let strongest = 0;
  for (let i = 3; i < data.length; i += 4) if (data[i] > strongest) strongest = data[i];
  const solid = strongest * 0.6;
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (data[(y * width + x) * 4 + 3] < solid) continue;
      left = Math.min(left, x);
      right = Math.max(right, x + 1);
      top = Math.min(top, y);
      bottom = y + 1;
    }
  }
  return boxBetween(left, top, right, bottom);
}
