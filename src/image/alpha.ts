import { type Box, boxBetween } from "./box.ts";
import { over } from "./color.ts";
import { cloneImage, type Image, packedPixels } from "./image.ts";

/** Zeroes the colour under zero alpha, so that equal looks mean equal numbers. Returns whether all is opaque. */
export function clearHiddenColor(image: Image): boolean {
  const packed = packedPixels(image);
  if (areOpaque(packed)) return true;
  for (let i = 0; i < packed.length; i++) if (packed[i] >>> 24 === 0) packed[i] = 0;
  return false;
}

/** Whether all of some packed pixels are opaque. */
export function areOpaque(packed: Int32Array): boolean {
  let common = -1, i = 0;
  for (; i + 8 <= packed.length; i += 8) {
    common &= packed[i] & packed[i + 1] & packed[i + 2] & packed[i + 3] & packed[i + 4] & packed[i + 5] &
      packed[i + 6] &
      packed[i + 7];
  }
  for (; i < packed.length; i++) common &= packed[i];
  return common >>> 24 === 255;
}

/** A copy of the image laid over one colour. */
export function flatten(image: Image, backdrop: number): Image {
  const flat = cloneImage(image);
  const packed = packedPixels(flat);
  if (areOpaque(packed)) return flat;
  for (let i = 0; i < packed.length; i++) if (packed[i] >>> 24 !== 255) packed[i] = over(packed[i], backdrop);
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
