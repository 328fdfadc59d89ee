import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { inflateSync } from "node:zlib";
import { deflatePart, joinParts } from "../../codecs/deflate_parts.ts";
import { Random } from "../support/random.ts";

Deno.test("parts that were compressed apart inflate as one stream, with its checksum", async () => {
  const random = new Random("parts");
  for (let round = 0; round < 60; round++) {
    const pieces = Array.from({ length: random.int(1, 5) }, () => {
      const [density, fill] = [random.pick([0, 0.05, 1]), random.pick([0, 255])];
      // Lengths on both sides of the checksum's modulus.
      const length = random.pick([1, 7, 5000, 65_521, 140_000]);
      return new Uint8Array(length).map(() => random.next() < density ? random.int(0, 255) : fill);
    });
    const stream = joinParts(await Promise.all(pieces.map(deflatePart)));
    assert.ok(inflateSync(stream).equals(Buffer.concat(pieces)), `round ${round}`);
  }
});
