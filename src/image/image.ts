import { bottomEdge, type Box, rightEdge, type Size } from "./box.ts";

/** Raw pixels: rows from the top, four bytes a pixel (red, green, blue, alpha), in sRGB and not premultiplied. */
export interface Image extends Size {
  /** `width × height × 4` bytes. */
  data: Uint8Array;
}

/** The alpha byte of a packed pixel. */
export const OPAQUE: number = 0xff000000 | 0;

/** A transparent image. */
export function createImage(width: number, height: number): Image {
  return { width, height, data: new Uint8Array(width * height * 4) };
}

/**
 * The pixels as one 32-bit integer each: red in the low byte, as on every machine that Deno and Node support. They are signed
 * because V8 keeps those in registers, where it would box unsigned ones above 2³¹.
 */
export function packedPixels({ data, width, height }: Image): Int32Array {
  return new Int32Array(data.buffer, data.byteOffset, width * height);
}

/** A copy of the part of an image in a box that lies inside it. */
export function crop(image: Image, box: Box): Image {
  const part = createImage(box.width, box.height);
  copyBox(image, box, part, 0, 0);
  return part;
}

/** The same pixels as `crop`, for a caller that only reads them: a box of whole rows shares the image's memory. */
export function readOnlyCrop(image: Image, box: Box): Image {
  const { y, width, height } = box;
  if (width !== image.width) return crop(image, box);
  return { width, height, data: image.data.subarray(y * width * 4, (y + height) * width * 4) };
}

/** Copies a box of one image to a place in another. Both places lie inside their images. */
export function copyBox(from: Image, box: Box, to: Image, x: number, y: number): void {
  for (let row = 0; row < box.height; row++) {
    const start = ((box.y + row) * from.width + box.x) * 4;
    to.data.set(from.data.subarray(start, start + box.width * 4), ((y + row) * to.width + x) * 4);
  }
}

export function cloneImage({ width, height, data }: Image): Image {
  return { width, height, data: new Uint8Array(data) };
}

/** Paints a box that lies inside the image. */
export function fillBox(image: Image, box: Box, rgba: number): void {
  const packed = packedPixels(image);
  for (let y = box.y; y < bottomEdge(box); y++) {
    packed.fill(rgba, y * image.width + box.x, y * image.width + rightEdge(box));
  }
}
