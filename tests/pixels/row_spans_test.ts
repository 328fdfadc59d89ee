import assert from "node:assert/strict";
import { differingSpans } from "../../src/pixels/row_spans.ts";
import { drawn } from "../support/pictures.ts";
import { Random } from "../support/random.ts";

Deno.test("a row's span runs from its first unequal pixel to its last, in narrow rows and wide ones", () => {
  const random = new Random("spans");
  for (let round = 0; round < 300; round++) {
    const width = random.pick([1, 9, 255, 256, 257, 513, 1100]);
    const a = drawn(width, 4, "#102030"), b = drawn(width + random.int(0, 3), 5, "#102030");
    const start = [0, 0, 0, 0], end = [0, 0, 0, 0];
    for (let y = 0; y < 4; y++) {
      const columns = Array.from(
        { length: random.int(0, 3) },
        () => random.pick([0, 255, 256, random.int(0, 1100)]) % width,
      );
      for (const x of new Set(columns)) b.data[4 * (y * b.width + x) + random.int(0, 3)] ^= 1;
      if (columns.length > 0) [start[y], end[y]] = [Math.min(...columns), Math.max(...columns) + 1];
    }
    assert.deepEqual(differingSpans(a, b), { start: Int32Array.from(start), end: Int32Array.from(end) }, `${round}`);
  }
});
