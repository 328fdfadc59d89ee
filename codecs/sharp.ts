import { errorMessage, isOutOfMemory } from "../src/errors.ts";
import { tiffValue } from "./exif.ts";
import { checkSize, damaged, dataView, type Decoded, FormatError, tagAt } from "./format.ts";
import { isSrgb } from "./icc_convert.ts";
import { readProfile } from "./icc_profile.ts";

/** The part of sharp's interface that is used here. */
interface Pipeline {
  metadata(): Promise<{ width: number; height: number; orientation?: number; pages?: number; icc?: Uint8Array }>;
  rotate(): Pipeline;
  toColourspace(space: string): Pipeline;
  ensureAlpha(): Pipeline;
  raw(options: { depth: string }): Pipeline;
  toBuffer(
    options: { resolveWithObject: true },
  ): Promise<{ data: Uint8Array; info: { width: number; height: number } }>;
}
type Sharp = (bytes: Uint8Array, options: { limitInputPixels: boolean }) => Pipeline;

/** Held in a variable so that neither Deno nor a bundler fetches the optional package ahead of need. */
const PACKAGE = "sharp";

async function loadSharp(format: string): Promise<Sharp> {
  try {
    return (await import(PACKAGE)).default;
  } catch (cause) {
    throw new FormatError(
      `it is a ${format} file, which needs the optional sharp package. Convert it to PNG (\`magick IN OUT.png\`), ` +
        "or run onionskin under Node with `npm install sharp` beside it",
      { cause },
    );
  }
}

/** sharp does not tell a file's quality. This is the step of a JPEG at 75, the default of most encoders. */
const TYPICAL_LOSS = 7;
const TIFF_COMPRESSION = 0x0103;
const TIFF_JPEG = [6, 7];
const FRAME_HEADER_BYTES = 16;

/** A TIFF file is lossy if it holds JPEG data, and a WebP file unless its first picture is in a VP8L chunk. */
function isLossy(file: Uint8Array, format: "WebP" | "TIFF"): boolean {
  if (format === "TIFF") return TIFF_JPEG.includes(tiffValue(file, TIFF_COMPRESSION) ?? 0);
  for (let at = 12; at + 8 <= file.length;) {
    const tag = tagAt(file, at, 4);
    if (tag === "VP8L" || tag === "VP8 ") return tag === "VP8 ";
    // An animation's frame holds its own chunks, after a header.
    at += 8 + (tag === "ANMF" ? FRAME_HEADER_BYTES : 2 * Math.ceil(dataView(file).getUint32(at + 4, true) / 2));
  }
  return true;
}

function changesColors(icc: Uint8Array): boolean {
  const profile = readProfile(icc);
  return !profile || !isSrgb(profile);
}

/** Reads WebP or TIFF. sharp gets bytes, never a path, because native code is outside Deno's permissions. */
export async function readWithSharp(file: Uint8Array, format: "WebP" | "TIFF"): Promise<Decoded> {
  const pipeline = (await loadSharp(format))(file, { limitInputPixels: false });
  try {
    const header = await pipeline.metadata();
    checkSize(header);
    const { data, info } = await pipeline.rotate().toColourspace("srgb").ensureAlpha().raw({ depth: "uchar" })
      .toBuffer({ resolveWithObject: true });
    const notes: string[] = [];
    if ((header.orientation ?? 1) > 1) notes.push("was turned upright, as its orientation tag says");
    if ((header.pages ?? 1) > 1) notes.push("has several pages or frames; only the first is compared");
    return {
      image: { width: info.width, height: info.height, data: new Uint8Array(data) },
      opaque: false,
      loss: isLossy(file, format) ? TYPICAL_LOSS : 0,
      converted: header.icc !== undefined && changesColors(header.icc),
      notes,
    };
  } catch (error) {
    if (error instanceof FormatError || isOutOfMemory(error)) throw error;
    throw damaged(`sharp says: ${errorMessage(error).split("\n")[0]}`);
  }
}
