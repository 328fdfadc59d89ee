// A zlib stream made in parts, which need not wait for each other: each ends on a byte, and refers to no other.
// Adler's pigz does the same.
import { Buffer } from "node:buffer";
import { constants, createDeflate } from "node:zlib";
import { dataView } from "./format.ts";

/** Pictures are written on every call and looked at once, so the default is the quickest level of deflate. */
export const QUICK = 1;

export interface DeflatedPart {
  /** Deflate blocks, none of them marked as the last. */
  blocks: Uint8Array;
  /** The Adler-32 checksum of the bytes that they stand for, and how many those are. */
  checksum: number;
  length: number;
}

const HEADER = Uint8Array.of(0x78, 0x01);
const EMPTY_LAST_BLOCK = [0x03, 0x00];
const ADLER_MODULUS = 65_521;

/** zlib's settings for filtered rows, whose output mostly fits one chunk of this size. */
export function deflateOptions(rows: Uint8Array, level: number): { level: number; chunkSize: number } {
  return { level, chunkSize: 1024 + (rows.length >> 4) };
}

export async function deflatePart(bytes: Uint8Array): Promise<DeflatedPart> {
  const stream = createDeflate({ ...deflateOptions(bytes, QUICK), flush: constants.Z_SYNC_FLUSH });
  const chunks: Uint8Array[] = [];
  await new Promise((resolve, reject) => {
    stream.on("data", (chunk: Uint8Array) => chunks.push(chunk)).on("error", reject).on("end", resolve);
    // Ending the stream is the one way to have zlib tell its checksum. Ending it sooner would skip the flush.
    stream.write(bytes, () => stream.end());
  });
  const whole = new Uint8Array(Buffer.concat(chunks));
  const blocks = whole.subarray(HEADER.length, -EMPTY_LAST_BLOCK.length - 4);
  return { blocks, checksum: dataView(whole).getUint32(whole.length - 4), length: bytes.length };
}

/** The zlib stream of all the parts' bytes, in this order. */
export function joinParts(parts: DeflatedPart[]): Uint8Array {
  // Adler-32 is the sum of the bytes plus one, and the sum of those sums. Each part began its own at one.
  let sum = 1, sumOfSums = 0;
  for (const { checksum, length } of parts) {
    sumOfSums = (sumOfSums + (checksum >>> 16) + length * (sum + ADLER_MODULUS - 1)) % ADLER_MODULUS;
    sum = (sum + (checksum & 0xffff) + ADLER_MODULUS - 1) % ADLER_MODULUS;
  }
  const end = Uint8Array.of(...EMPTY_LAST_BLOCK, sumOfSums >> 8, sumOfSums, sum >> 8, sum);
  return Buffer.concat([HEADER, ...parts.map(({ blocks }) => blocks), end]);
}
