import { constants, createInflate, createInflateRaw, inflateSync } from "node:zlib";
import { errorMessage } from "../src/errors.ts";
import { type Allocator, HEAP } from "../src/image/allocator.ts";
import { damaged, type Decoded, type Scanlines } from "./format.ts";
import { GREY_ALPHA, type PngChunks, readPngChunks, RGB, RGBA } from "./png_chunks.ts";
import { expandSamples, inflatedSize } from "./png_samples.ts";
import { decodeTruecolor, type ReferenceImage } from "./png_truecolor.ts";

/** Deflate cannot shrink data by more than this. */
const BEST_RATIO = 1032;
/** Chunks this small stay in the cache and in memory that is mapped already: twice as quick as inflating in one piece. */
const CHUNK_BYTES = 256 * 1024;
const MAX_PROFILE_BYTES = 16 * 1024 * 1024;

/** Inflates to the size that the header implies, and stops at the first byte beyond it. */
function inflateExactly({ compressed, header }: PngChunks, allocator: Allocator): Promise<Uint8Array> {
  const size = inflatedSize(header);
  const tooLittle = "it holds fewer pixels than its header says";
  if (compressed.length * BEST_RATIO < size) throw damaged(tooLittle);
  const inflated = allocator.bytes(size);
  let filled = 0;
  return new Promise((resolve, reject) => {
    const chunkSize = Math.max(constants.Z_MIN_CHUNK, Math.min(size + 1, CHUNK_BYTES));
    const stream = (header.cgbi ? createInflateRaw : createInflate)({ chunkSize });
    stream.on("data", (chunk: Uint8Array) => {
      if (filled + chunk.length <= size) inflated.set(chunk, filled);
      else {
        reject(damaged("it holds more pixels than its header says"));
        stream.destroy();
      }
      filled += chunk.length;
      // Left to the collector, spent chunks pile up and every new one is fresh memory. Node 20 cannot free them early.
      if (chunk.length === CHUNK_BYTES) (chunk.buffer as ArrayBuffer).transfer?.(0);
    });
    stream.on("error", (error) => reject(damaged(`zlib says: ${errorMessage(error)}`)));
    stream.on("end", () => filled === size ? resolve(inflated) : reject(damaged(tooLittle)));
    stream.end(compressed);
  });
}

/** The profile in an iCCP chunk. A broken one comes back empty, to be reported like any profile that is unusable. */
function inflateProfile(chunk: Uint8Array): Uint8Array {
  try {
    return inflateSync(chunk.subarray(chunk.indexOf(0) + 2), { maxOutputLength: MAX_PROFILE_BYTES });
  } catch {
    return new Uint8Array();
  }
}

/** Reads a PNG file of any colour type, depth and interlace. Rows that a `reference` has too are not decoded again. */
export async function readPng(
  file: Uint8Array,
  reference?: ReferenceImage,
  allocator: Allocator = HEAP,
): Promise<Decoded> {
  const chunks = readPngChunks(file);
  const { header, others, dropped } = chunks;
  const { colorType } = header;
  const bytes = await inflateExactly(chunks, allocator);
  const truecolor = header.depth === 8 && !header.interlaced && !header.cgbi &&
    (colorType === RGBA || (colorType === RGB && !others.has("tRNS")));
  const scanlines: Scanlines | undefined = truecolor ? { bytes, channels: colorType === RGB ? 3 : 4 } : undefined;
  const profile = others.get("iCCP");
  const equalRows = reference && scanlines && new Uint8Array(header.height);
  const notes = others.has("acTL") ? ["is animated; only its first frame is compared"] : [];
  if (dropped.size > 0) notes.push(`has a damaged ${[...dropped].slice(0, 3).join(" and ")} chunk, which was ignored`);
  return {
    image: scanlines
      ? decodeTruecolor(scanlines, header, reference, equalRows, allocator)
      : expandSamples(chunks, bytes),
    opaque: colorType !== RGBA && colorType !== GREY_ALPHA && !others.has("tRNS"),
    loss: 0,
    exif: others.get("eXIf"),
    icc: profile && inflateProfile(profile),
    cicp: others.get("cICP"),
    scanlines,
    equalRows,
    notes,
  };
}
