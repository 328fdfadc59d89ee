import { Buffer } from "node:buffer";
import { crc32 } from "node:zlib";
import type { Size } from "../src/image/box.ts";
import { checkSize, cutShort, damaged, dataView, FormatError, tagAt } from "./format.ts";

export const PNG_SIGNATURE = "\x89PNG\r\n\x1a\n";

export const GREY = 0, RGB = 2, PALETTE = 3, GREY_ALPHA = 4, RGBA = 6;

const COLOR_TYPES: Record<number, { channels: number; depths: number[] } | undefined> = {
  [GREY]: { channels: 1, depths: [1, 2, 4, 8, 16] },
  [RGB]: { channels: 3, depths: [8, 16] },
  [PALETTE]: { channels: 1, depths: [1, 2, 4, 8] },
  [GREY_ALPHA]: { channels: 2, depths: [8, 16] },
  [RGBA]: { channels: 4, depths: [8, 16] },
};

export interface PngHeader extends Size {
  depth: number;
  colorType: number;
  channels: number;
  interlaced: boolean;
  /** Apple's variant, found in iOS apps: blue comes first, alpha is premultiplied, and the data is bare deflate. */
  cgbi: boolean;
}

export interface PngChunks {
  header: PngHeader;
  /** The zlib stream of all IDAT chunks. */
  compressed: Uint8Array;
  /** The first chunk of each other type. */
  others: Map<string, Uint8Array>;
  /** The types of the ancillary chunks that fail their CRC. They are left out, as browsers leave them out. */
  dropped: Set<string>;
}

const HEADER_BYTES = 25, CGBI_BYTES = 16;
const CRITICAL = ["IDAT", "IHDR", "PLTE", "IEND", "CgBI"];

export function readPngHeader(file: Uint8Array): PngHeader {
  const cgbi = tagAt(file, PNG_SIGNATURE.length + 4, 4) === "CgBI";
  const chunk = file.subarray(PNG_SIGNATURE.length + (cgbi ? CGBI_BYTES : 0));
  if (chunk.length < HEADER_BYTES) throw cutShort();
  const view = dataView(chunk);
  if (view.getUint32(0) !== 13 || tagAt(chunk, 4, 4) !== "IHDR") throw damaged("it does not start with an IHDR chunk");
  const size = { width: view.getUint32(8), height: view.getUint32(12) };
  checkSize(size);
  const [depth, colorType, compression, filtering, interlace] = chunk.subarray(16, 21);
  const type = COLOR_TYPES[colorType];
  if (!type?.depths.includes(depth)) throw damaged(`PNG has no colour type ${colorType} at depth ${depth}`);
  if (compression !== 0 || filtering !== 0 || interlace > 1) throw damaged("its header names an unknown method");
  return { ...size, depth, colorType, channels: type.channels, interlaced: interlace === 1, cgbi };
}

/** Whether the chunk that starts at `at` is whole, and passes its CRC. */
function isIntact(file: Uint8Array, at: number): boolean {
  const view = dataView(file), end = at + 8 + view.getUint32(at);
  return end + 4 <= file.length && crc32(file.subarray(at + 4, end)) === view.getUint32(end);
}

/** The first intact chunk of a type, found without reading or checking the others. */
export function findChunk(file: Uint8Array, type: string): Uint8Array | undefined {
  const view = dataView(file);
  for (
    let at = PNG_SIGNATURE.length;
    at + 12 <= file.length && tagAt(file, at + 4, 4) !== "IEND";
    at += 12 + view.getUint32(at)
  ) {
    if (tagAt(file, at + 4, 4) === type && isIntact(file, at)) {
      return file.subarray(at + 8, at + 8 + view.getUint32(at));
    }
  }
  return undefined;
}

/** Splits a PNG file into its chunks, checking each one's CRC. What follows IEND is left alone. */
export function readPngChunks(file: Uint8Array): PngChunks {
  const header = readPngHeader(file);
  const view = dataView(file);
  const parts: Uint8Array[] = [];
  const others = new Map<string, Uint8Array>(), dropped = new Set<string>();
  for (let at = PNG_SIGNATURE.length; !others.has("IEND");) {
    if (at + 12 > file.length) throw cutShort();
    const type = tagAt(file, at + 4, 4);
    if (!/^[A-Za-z]{4}$/.test(type)) throw damaged(`there is no chunk at byte ${at}`);
    const end = at + 8 + view.getUint32(at);
    if (end + 4 > file.length) throw cutShort();
    const critical = type < "a", intact = isIntact(file, at);
    if (critical && !intact) throw damaged(`its ${type} chunk fails its CRC`);
    if (critical && !CRITICAL.includes(type)) {
      throw new FormatError(`it needs a ${type} chunk, which is not standard PNG. Save it again as a plain PNG`);
    }
    if (!intact) dropped.add(type);
    else if (type === "IDAT") parts.push(file.subarray(at + 8, end));
    else if (!others.has(type)) others.set(type, file.subarray(at + 8, end));
    at = end + 4;
  }
  if (parts.length === 0) throw damaged("it has no pixel data");
  return { header, compressed: Buffer.concat(parts), others, dropped };
}

/** Joins chunks into a PNG file. */
export function writePngChunks(chunks: [type: string, data: Uint8Array][]): Uint8Array {
  const file = Buffer.alloc(chunks.reduce((sum, [, data]) => sum + data.length + 12, PNG_SIGNATURE.length));
  let at = file.write(PNG_SIGNATURE, "latin1");
  for (const [type, data] of chunks) {
    const end = at + 8 + data.length;
    file.writeUInt32BE(data.length, at);
    file.write(type, at + 4, "latin1");
    file.set(data, at + 8);
    at = file.writeUInt32BE(crc32(file.subarray(at + 4, end)), end);
  }
  return new Uint8Array(file.buffer, file.byteOffset, file.length);
}
