import { OnionskinError } from "../src/errors.ts";
import type { Allocator } from "../src/image/allocator.ts";
import { clearHiddenColor } from "../src/image/alpha.ts";
import type { Size } from "../src/image/box.ts";
import type { Image } from "../src/image/image.ts";
import { isHdr, readCicp } from "./cicp.ts";
import { isSideways, readOrientation, turnUpright } from "./exif.ts";
import { cutShort, type Decoded, FormatError, MAX_FILE_BYTES, type Scanlines, tagAt } from "./format.ts";
import { convertToSrgb, isSrgb } from "./icc_convert.ts";
import { readProfile } from "./icc_profile.ts";
import { readJpeg, readJpegHeader } from "./jpeg.ts";
import { JPEG_SIGNATURE, readSegments } from "./jpeg_segments.ts";
import { findChunk, PNG_SIGNATURE, readPngHeader } from "./png_chunks.ts";
import { readPng } from "./png_reader.ts";
import { readWithSharp } from "./sharp.ts";

/** An image, upright and in sRGB, with no colour under zero alpha, and what is known of where it came from. */
export interface Picture extends Image {
  opaque: boolean;
  /** How coarsely compression has rounded the pixels, as a JPEG quantisation step; 0 if it has not. */
  loss: number;
  /** Whether the pixels came through a colour profile, and so carry its rounding. */
  converted: boolean;
  /** Each completes "The image …". */
  notes: string[];
  /** The file's own filtered rows, where they still describe the pixels. */
  scanlines?: Scanlines;
  /** The picture that this one was decoded beside, and 1 for each row that is known to be equal in both. */
  reference?: { of: Image; rows: Uint8Array };
}

type Format = "PNG" | "JPEG" | "WebP" | "TIFF";

/** What people pass by mistake, told by how it starts. */
const IMPOSTORS: [RegExp, string][] = [
  [/^version https:\/\/git-lfs/, "it is a git-lfs pointer, not the picture. Run `git lfs pull`"],
  [/^<{7} /, "it holds merge-conflict markers. Resolve the conflict by taking one side whole"],
  [
    /^.{1,3}PNG/s,
    "its PNG signature was altered, as by a line-ending conversion. Mark *.png as binary in .gitattributes",
  ],
  [/<svg/, "it is an SVG drawing. Export it as a PNG"],
  [/^\s*<(!doctype|html)/i, "it is an HTML page, perhaps an error from a download. Give a PNG or JPEG file"],
  [/^(GIF8|BM|%PDF|....ftyp)/s, "it is a GIF, BMP, PDF, AVIF or HEIC file. Convert it to PNG"],
];

function detectFormat(bytes: Uint8Array): Format {
  if (bytes.length === 0) throw new FormatError("the file is empty. Wait until it is written, or save it again");
  checkFileSize(bytes.length);
  const start = tagAt(bytes, 0, 256);
  if (start.startsWith(PNG_SIGNATURE)) return "PNG";
  if (start.startsWith(JPEG_SIGNATURE)) return "JPEG";
  if (/^RIFF....WEBP/s.test(start)) return "WebP";
  if (["II*\0", "MM\0*", "II+\0", "MM\0+"].includes(start.slice(0, 4))) return "TIFF";
  if (PNG_SIGNATURE.startsWith(start) || JPEG_SIGNATURE.startsWith(start)) throw cutShort();
  const known = IMPOSTORS.find(([pattern]) => pattern.test(start));
  throw new FormatError(
    known?.[1] ?? "it is not a PNG, JPEG, WebP or TIFF picture. Give a file in one of these formats",
  );
}

/** Refuses a file by its length alone. */
export function checkFileSize(length: number): void {
  if (length <= MAX_FILE_BYTES) return;
  throw new FormatError(
    `it is past the limit of ${MAX_FILE_BYTES / 2 ** 20} MB. Compare it in parts, or at a lower scale`,
  );
}

/** Gives a codec's complaint the name of its file. Other errors pass through. */
export function naming(name: string, error: unknown): unknown {
  return error instanceof FormatError ? new OnionskinError(`Cannot read ${name}: ${error.message}.`) : error;
}

function toPicture(decoded: Decoded, reference?: Picture): Picture {
  let { image, scanlines, converted = false } = decoded;
  const notes = [...decoded.notes];
  const orientation = decoded.exif ? readOrientation(decoded.exif) : 1;
  if (orientation !== 1) {
    [image, scanlines] = [turnUpright(image, orientation), undefined];
    notes.push(`was turned upright, as its EXIF orientation (${orientation}) says`);
  }
  const { icc, cicp } = decoded;
  const profile = (cicp && readCicp(cicp)) ?? (icc && readProfile(icc));
  if (profile && !isSrgb(profile)) {
    convertToSrgb(image, profile);
    [converted, scanlines] = [true, undefined];
  } else if ((icc || cicp) && !profile) {
    notes.push("has a colour profile that is damaged or of a kind that is not read; its values were taken as sRGB");
  }
  if (converted) notes.push("was converted from its colour profile to sRGB");
  if (cicp && isHdr(cicp)) {
    notes.push("is HDR: what is brighter than white is cut off, and colours are approximate. Capture it with HDR off");
  }
  if (decoded.loss > 0) notes.push("is lossy: compression artefacts count as noise, and colours are approximate");
  const opaque = decoded.opaque || clearHiddenColor(image);
  const picture: Picture = { ...image, opaque, loss: decoded.loss, converted, notes };
  if (opaque && scanlines) {
    picture.scanlines = scanlines;
    if (reference && decoded.equalRows) picture.reference = { of: reference, rows: decoded.equalRows };
  }
  return picture;
}

export interface DecodeOptions {
  /** A picture that looks alike, which saves time. */
  reference?: Picture;
  /** Where the pixels may lie. By default they are the caller's own. */
  allocator?: Allocator;
}

/** Reads a picture, whatever its file is called. `name` is for errors. */
export async function decodeImage(
  bytes: Uint8Array,
  name: string,
  { reference, allocator }: DecodeOptions = {},
): Promise<Picture> {
  try {
    const format = detectFormat(bytes);
    if (format === "PNG") return toPicture(await readPng(bytes, reference, allocator), reference);
    return toPicture(await (format === "JPEG" ? readJpeg(bytes) : readWithSharp(bytes, format)));
  } catch (error) {
    throw naming(name, error);
  }
}

/** The size of a PNG or JPEG file, from its header alone. */
export function imageSize(bytes: Uint8Array, name: string): Size {
  try {
    const format = detectFormat(bytes);
    if (format !== "PNG" && format !== "JPEG") throw new FormatError(`it is a ${format} file. Save it as a PNG`);
    const header = format === "PNG"
      ? { ...readPngHeader(bytes), exif: findChunk(bytes, "eXIf") }
      : readJpegHeader(readSegments(bytes, true));
    const { width, height, exif } = header;
    return exif && isSideways(readOrientation(exif)) ? { width: height, height: width } : { width, height };
  } catch (error) {
    throw naming(name, error);
  }
}
