// The least that any PNG comparison on this runtime does: it starts, reads its files and inflates their rows.
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import process from "node:process";
import { inflateSync } from "node:zlib";

for (const path of process.argv.slice(2)) {
  const file = readFileSync(path), parts: Uint8Array[] = [];
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
    if (file.toString("latin1", at + 4, at + 8) === "IDAT") {
      parts.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
    }
  }
  inflateSync(Buffer.concat(parts), { chunkSize: (4 * file.readUInt32BE(16) + 1) * file.readUInt32BE(20) });
}
