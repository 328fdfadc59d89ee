import { deflateSync } from "node:zlib";
import { areOpaque } from "../src/image/alpha.ts";
import type { Size } from "../src/image/box.ts";
import { type Image, packedPixels } from "../src/image/image.ts";
import { deflateOptions, QUICK } from "./deflate_parts.ts";
import { dataView, type Scanlines } from "./format.ts";
import { PALETTE, RGB, RGBA, writePngChunks } from "./png_chunks.ts";
import { SUB } from "./png_filters.ts";

function deflated(rows: Uint8Array, level: number): Uint8Array {
  return deflateSync(rows, deflateOptions(rows, level));
}

function pngFile(size: Size, colorType: number, compressed: Uint8Array, ...more: [string, Uint8Array][]): Uint8Array {
  const header = Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 8, colorType, 0, 0, 0);
  dataView(header).setUint32(0, size.width);
  dataView(header).setUint32(4, size.height);
  return writePngChunks([["IHDR", header], ...more, ["IDAT", compressed], ["IEND", new Uint8Array()]]);
}

/** A PNG file of 8-bit rows that are filtered and compressed already. */
export function truecolorFile(size: Size, channels: 3 | 4, compressed: Uint8Array): Uint8Array {
  return pngFile(size, channels === 3 ? RGB : RGBA, compressed);
}

/** Stores pixels as row `y`, under the Sub filter: it turns flat runs into zeros and depends on no other row. */
export function filterRow(pixels: Int32Array, { bytes, channels }: Scanlines, y: number): void {
  const start = y * (pixels.length * channels + 1) + 1;
  bytes.fill(0, start, start + pixels.length * channels);
  bytes[start - 1] = SUB;
  let left = 0;
  for (let x = 0; x < pixels.length; x++) {
    const rgba = pixels[x];
    if (rgba === left) {
      while (
        x + 4 < pixels.length &&
        ((pixels[x + 1] ^ rgba) | (pixels[x + 2] ^ rgba) | (pixels[x + 3] ^ rgba) | (pixels[x + 4] ^ rgba)) === 0
      ) x += 4;
      continue;
    }
    const at = start + x * channels;
    bytes[at] = rgba - left;
    bytes[at + 1] = (rgba >> 8) - (left >> 8);
    bytes[at + 2] = (rgba >> 16) - (left >> 16);
    if (channels === 4) bytes[at + 3] = (rgba >> 24) - (left >> 24);
    left = rgba;
  }
}

/** Room for the filtered rows of an image. */
export function createScanlines({ width, height }: Size, channels: 3 | 4): Scanlines {
  return { bytes: new Uint8Array((width * channels + 1) * height), channels };
}

/** A PNG file of rows that are filtered already. */
export function encodeScanlines(scanlines: Scanlines, size: Size, level: number = QUICK): Uint8Array {
  return truecolorFile(size, scanlines.channels, deflated(scanlines.bytes, level));
}

/** An 8-bit PNG file of the image, with an alpha channel only if it needs one. `level` is zlib's, from 1 to 9. */
export function encodePng(image: Image, level: number = QUICK): Uint8Array {
  const { width, height } = image;
  const packed = packedPixels(image);
  const scanlines = createScanlines(image, areOpaque(packed) ? 3 : 4);
  for (let y = 0; y < height; y++) filterRow(packed.subarray(y * width, (y + 1) * width), scanlines, y);
  return encodeScanlines(scanlines, image, level);
}

/** A palette PNG file. Each of `rows` is a zero, then one index into `palette` (packed pixels) for each pixel. */
export function encodeIndexed(rows: Uint8Array, size: Size, palette: Int32Array): Uint8Array {
  const entries = new Uint8Array(palette.buffer, palette.byteOffset, palette.byteLength);
  const [colors, alphas] = [entries.filter((_, i) => i % 4 !== 3), entries.filter((_, i) => i % 4 === 3)];
  return pngFile(size, PALETTE, deflated(rows, QUICK), ["PLTE", colors], ["tRNS", alphas]);
}
