/**
 * A run's captures and results as one zip file. An artifact's own paths cannot hold `" : < > | * ?`, which a snapshot's
 * name can; and one file has one digest.
 */
import { createHash } from "node:crypto";
import { unzipSync, zipSync } from "fflate";
import { errorMessage, OnionskinError } from "../../src/errors.ts";

export const ARCHIVE_FILE = "captures.zip";

const MAX_UNPACKED_BYTES = 2 * 2 ** 30;

export function artifactName(review: string): string {
  return `onionskin-${review}-captures`;
}

export function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** Stored as they are: most is PNG, and the upload compresses the rest. */
export function pack(files: Map<string, Uint8Array>): Uint8Array {
  return zipSync(Object.fromEntries(files), { level: 0 });
}

/** Into memory, never to disk: an entry's path is only ever a key to look up. */
export function unpack(zip: Uint8Array): Map<string, Uint8Array> {
  let total = 0;
  const filter = ({ size, originalSize }: { size: number; originalSize: number }): boolean => {
    total += Math.max(size, originalSize);
    if (total > MAX_UNPACKED_BYTES) throw new Error("it holds over 2 GB");
    return true;
  };
  try {
    return new Map(Object.entries(unzipSync(zip, { filter })));
  } catch (error) {
    throw new OnionskinError(`Cannot unpack the captures: ${errorMessage(error)}. Run the workflow again.`);
  }
}
