import type { Size } from "../src/image/box.ts";
import type { Image } from "../src/image/image.ts";

/** Why some bytes are no usable picture. The message completes "Cannot read FILE: …". */
export class FormatError extends Error {}

/** The inflated, still filtered rows of an 8-bit RGB or RGBA PNG: a filter byte, then the samples, for each row. */
export interface Scanlines {
  bytes: Uint8Array;
  channels: 3 | 4;
}

/** What a codec reads from a file, before orientation and colour profile are applied. */
export interface Decoded {
  image: Image;
  /** False if the file can hold transparency. */
  opaque: boolean;
  /** How coarsely compression has rounded the pixels, as a JPEG quantisation step; 0 if it has not. */
  loss: number;
  /** An EXIF block, from its TIFF header on. */
  exif?: Uint8Array;
  /** An ICC profile. */
  icc?: Uint8Array;
  /** A PNG's cICP chunk, which overrules the profile. */
  cicp?: Uint8Array;
  /** Whether the codec has already converted the pixels from a profile. */
  converted?: boolean;
  scanlines?: Scanlines;
  /** 1 for each row that is known to equal that of the image given as its reference. */
  equalRows?: Uint8Array;
  /** Each completes "The image …". */
  notes: string[];
}

export const MAX_FILE_BYTES: number = 256 * 1024 * 1024;
const MAX_PIXELS = 150_000_000;

/** Refuses a size from a header, before anything is allocated for it. */
export function checkSize({ width, height }: Size, limit: number = MAX_PIXELS): void {
  if (width < 1 || height < 1) throw damaged(`its header gives a size of ${width}×${height}`);
  if (width * height > limit) {
    throw new FormatError(
      `it is ${width}×${height}, past the limit of ${limit / 1e6} megapixels. Compare it in parts, or at a lower scale`,
    );
  }
}

export function damaged(detail: string): FormatError {
  return new FormatError(`the file is damaged (${detail}). Save or capture it again`);
}

export function cutShort(): FormatError {
  return new FormatError("the file is cut short. Wait until it is fully written, or save it again");
}

export function dataView(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** A short tag or signature, one character a byte. */
export function tagAt(bytes: Uint8Array, start: number, length: number): string {
  return String.fromCharCode(...bytes.subarray(start, start + length));
}
