import { statSync } from "node:fs";
import { decodeImage, type DecodeOptions, naming, type Picture } from "../../codecs/decode.ts";
import { checkSize, FormatError } from "../../codecs/format.ts";
import { readImageFile } from "../../codecs/image_file.ts";
import { localPath } from "../given_path.ts";
import { clearHiddenColor } from "../image/alpha.ts";
import type { Size } from "../image/box.ts";
import { inlineImage } from "./inline_image.ts";

/** Raw pixels, as in a canvas's `ImageData`: rows from the top, and red, green, blue and alpha for each pixel. */
export interface RawImage extends Size {
  /** `width × height × 4` bytes, in sRGB and not premultiplied. */
  data: Uint8Array | Uint8ClampedArray;
}

/** The bytes of a picture file, with the name to give it in errors. */
export interface NamedBytes {
  /** The whole file. */
  bytes: Uint8Array;
  /** What to call it. */
  name: string;
}

/** A picture: the path or URL of its file (`file:` or `data:`), the file's bytes, or raw pixels. */
export type ImageInput = string | Uint8Array | NamedBytes | RawImage;

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as a file says what is wrong.
    return false;
  }
}

function fromPixels(raw: RawImage | undefined, name: string): Picture {
  try {
    if (
      !raw?.data || !Number.isInteger(raw.width) || !Number.isInteger(raw.height) || raw.width < 1 || raw.height < 1
    ) {
      throw new FormatError("give a path, the bytes of a file, or {width, height, data} with a positive size");
    }
    const { width, height, data } = raw;
    checkSize(raw);
    if (data.length !== width * height * 4) {
      throw new FormatError(`${width}×${height} RGBA pixels take ${width * height * 4} bytes, not ${data.length}`);
    }
    const image = { width, height, data: new Uint8Array(data) };
    return { ...image, opaque: clearHiddenColor(image), loss: 0, converted: false, notes: [] };
  } catch (error) {
    throw naming(name, error);
  }
}

/** Turns any input into pixels. `name` stands for one that has none. */
export async function loadImage(input: ImageInput, name: string, options?: DecodeOptions): Promise<Picture> {
  if (typeof input === "string") {
    const inline = inlineImage(input);
    if (inline) return await decodeImage(inline, name, options);
    const path = localPath(input);
    return await decodeImage(readImageFile(path), path, options);
  }
  if (input instanceof Uint8Array) return await decodeImage(input, name, options);
  if (input && "bytes" in Object(input)) {
    return await decodeImage((input as NamedBytes).bytes, (input as NamedBytes).name, options);
  }
  return fromPixels(input as RawImage, name);
}
