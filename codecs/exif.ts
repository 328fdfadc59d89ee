import { createImage, type Image, packedPixels } from "../src/image/image.ts";
import { dataView, tagAt } from "./format.ts";

const ORIENTATION_TAG = 0x0112;
const ENTRY_BYTES = 12;

/** A 16-bit value in the first directory of a TIFF file, which is also what an EXIF block is. */
export function tiffValue(tiff: Uint8Array, tag: number): number | undefined {
  const order = tagAt(tiff, 0, 2);
  if (tiff.length < 8 || (order !== "II" && order !== "MM")) return undefined;
  const [view, little] = [dataView(tiff), order === "II"];
  const directory = view.getUint32(4, little);
  if (directory + 2 > tiff.length) return undefined;
  const end = Math.min(tiff.length, directory + 2 + view.getUint16(directory, little) * ENTRY_BYTES);
  for (let at = directory + 2; at + ENTRY_BYTES <= end; at += ENTRY_BYTES) {
    if (view.getUint16(at, little) === tag) return view.getUint16(at + 8, little);
  }
  return undefined;
}

/** The orientation in an EXIF block, from 1 (upright) to 8. Like a browser, takes a damaged block for upright. */
export function readOrientation(exif: Uint8Array): number {
  const value = tiffValue(exif, ORIENTATION_TAG) ?? 1;
  return value >= 1 && value <= 8 ? value : 1;
}

/** Whether the orientation trades width for height. */
export function isSideways(orientation: number): boolean {
  return orientation >= 5;
}

/** The image as it is meant to be seen. */
export function turnUpright(image: Image, orientation: number): Image {
  const { width, height } = image;
  const sideways = isSideways(orientation);
  const upright = sideways ? createImage(height, width) : createImage(width, height);
  const [from, to] = [packedPixels(image), packedPixels(upright)];
  const column = [2, 3, 7, 8].includes(orientation) ? -1 : 1;
  const row = [3, 4, 6, 7].includes(orientation) ? -width : width;
  const start = (column < 0 ? width - 1 : 0) + (row < 0 ? (height - 1) * width : 0);
  const [stepX, stepY] = sideways ? [row, column] : [column, row];
  for (let y = 0; y < upright.height; y++) {
    for (let x = 0; x < upright.width; x++) to[y * upright.width + x] = from[start + x * stepX + y * stepY];
  }
  return upright;
}
