import { Buffer } from "node:buffer";
import { errorMessage, isOutOfMemory } from "../src/errors.ts";
import type { Size } from "../src/image/box.ts";
import type { Image } from "../src/image/image.ts";
import { checkSize, damaged, dataView, type Decoded, FormatError, tagAt } from "./format.ts";
import { convertInks, readCmykProfile } from "./icc_cmyk.ts";
import { readSegments, type Segment, writeSegments } from "./jpeg_segments.ts";

/** Lower than for PNG, since jpeg-js holds about 20 bytes for each pixel. */
const MAX_JPEG_PIXELS = 100_000_000;
const BASELINE = 0xc0, PROGRESSIVE = 0xc2, LAST_FRAME = 0xcf;
const QUANTIZATION = 0xdb, FIRST_METADATA = 0xe0, EXIF = 0xe1, ICC = 0xe2, ADOBE = 0xee;
/** Markers in the range of frame headers that are something else. */
const TABLES = [0xc4, 0xc8, 0xcc];
/** Where a frame header counts its components. Three bytes follow for each: its name, sampling and table. */
const COMPONENTS = 5;

/** What jpeg-js ignores or gets wrong. */
export interface JpegHeader extends Size {
  exif?: Uint8Array;
  icc?: Uint8Array;
  frame: Segment;
  /** The first three components are luma and chroma, not red, green and blue or three inks. */
  lumaCoded: boolean;
  /** The mean quantisation step of the lowest frequencies, which are the ones that move a local mean. */
  loss: number;
}

/** Steps are stored from the lowest frequency up, in one byte each or two. */
function meanStep(table: Uint8Array): number {
  const wide = table[0] >> 4 === 1;
  const bytes = table.subarray(1, wide ? 21 : 11);
  return bytes.reduce((sum, byte, i) => sum + (wide && i % 2 === 0 ? 256 * byte : byte), 0) / 10;
}

export function readJpegHeader(segments: Segment[]): JpegHeader {
  const profileParts: Uint8Array[] = [];
  let frame: Segment | undefined, exif: Uint8Array | undefined, transform: number | undefined, loss = 0;
  for (const segment of segments) {
    const { marker, body } = segment;
    if (marker === EXIF && tagAt(body, 0, 5) === "Exif\0") exif ??= body.subarray(6);
    else if (marker === ICC && tagAt(body, 0, 12) === "ICC_PROFILE\0") profileParts[body[12]] = body.subarray(14);
    else if (marker === QUANTIZATION) loss ||= meanStep(body);
    else if (marker === ADOBE && tagAt(body, 0, 5) === "Adobe") transform = body[11];
    else if (marker >= BASELINE && marker <= LAST_FRAME && !TABLES.includes(marker)) {
      if (marker > PROGRESSIVE || body[0] !== 8) {
        throw new FormatError("it is a lossless, arithmetic-coded or 12-bit JPEG. Save it as a PNG or a plain JPEG");
      }
      if (frame) throw damaged("it has two frame headers");
      frame = segment;
    }
  }
  if (!frame || frame.body.length < 9) throw damaged("it has no frame header");
  const { body } = frame;
  const size = { width: dataView(body).getUint16(3), height: dataView(body).getUint16(1) };
  checkSize(size, MAX_JPEG_PIXELS);
  const lumaCoded = transform === undefined
    ? body[COMPONENTS] === 3 && String.fromCharCode(body[6], body[9], body[12]) !== "RGB"
    : transform !== 0;
  const icc = profileParts.length > 0 ? Buffer.concat(profileParts.filter(Boolean)) : undefined;
  return { ...size, exif, icc, frame, lumaCoded, loss: Math.max(1, loss) };
}

/** jpeg-js gets no metadata but one Adobe segment, which says how the components are coded. */
async function decodeSegments(segments: Segment[], lumaCoded: boolean): Promise<Image> {
  const adobe = { marker: ADOBE, body: Buffer.from(`Adobe\0\x64\0\0\0\0${lumaCoded ? "\x01" : "\0"}`, "latin1") };
  const file = writeSegments([adobe, ...segments.filter(({ marker }) => marker < FIRST_METADATA)]);
  const { default: jpeg } = await import("jpeg-js");
  try {
    const { width, height, data } = jpeg.decode(file, {
      useTArray: true,
      tolerantDecoding: false,
      colorTransform: lumaCoded,
      maxResolutionInMP: MAX_JPEG_PIXELS / 1e6,
      maxMemoryUsageInMB: 4096,
    });
    return { width, height, data };
  } catch (error) {
    throw isOutOfMemory(error) ? error : damaged(`the JPEG decoder says: ${errorMessage(error)}`);
  }
}

/** JPEG numbers its quantisation tables up to 3, so this one is free. */
const BLANK_TABLE = 4;

/**
 * The four inks of each pixel. jpeg-js gives only the first three components, each multiplied by the last. So the file
 * is read twice, with its components in two orders, and each time the last is held at 128 by a table of zeros.
 */
async function decodeInks(segments: Segment[], { frame, lumaCoded }: JpegHeader): Promise<Image> {
  const blank = { marker: QUANTIZATION, body: Uint8Array.of(BLANK_TABLE, ...new Uint8Array(64)) };
  const reordered = (order: number[]): Segment[] => {
    const components = order.flatMap((i) => [...frame.body.subarray(COMPONENTS + 1 + 3 * i).subarray(0, 3)]);
    const body = Uint8Array.of(...frame.body.subarray(0, COMPONENTS + 1), ...components.slice(0, -1), BLANK_TABLE);
    return [blank, ...segments.map((segment) => segment === frame ? { ...frame, body } : segment)];
  };
  const inks = await decodeSegments(reordered([0, 1, 2, 3]), lumaCoded);
  const black = await decodeSegments(reordered([3, 0, 1, 2]), false);
  // Files hold the inks inverted, as Photoshop writes them. The product was rounded down, by half a step on average.
  const ink = Uint8ClampedArray.from({ length: 129 }, (_, value) => 255 - (value + 0.5) * 255 / 128);
  for (let i = 0; i < inks.data.length; i++) inks.data[i] = ink[i % 4 === 3 ? black.data[i - 3] : inks.data[i]];
  return inks;
}

/** Reads a baseline or progressive JPEG file. */
export async function readJpeg(file: Uint8Array): Promise<Decoded> {
  const segments = readSegments(file), header = readJpegHeader(segments);
  const { exif, icc, frame, lumaCoded, loss } = header;
  const cmyk = frame.body[COMPONENTS] === 4;
  const notes = cmyk ? ["is CMYK, which cannot hold a screen's colours; export it in sRGB to compare colours"] : [];
  const profile = cmyk && icc && readCmykProfile(icc);
  if (!profile) return { image: await decodeSegments(segments, lumaCoded), opaque: true, loss, exif, icc, notes };
  const image = await decodeInks(segments, header);
  convertInks(image, profile);
  return { image, opaque: true, loss, exif, converted: true, notes };
}
