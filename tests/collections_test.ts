import assert from "node:assert/strict";
import { quantile } from "../src/collections.ts";
import { Random } from "./support/random.ts";

Deno.test("a quantile lies between its two neighbours in the sorted list", () => {
  const random = new Random(3);
  for (let round = 0; round < 300; round++) {
    const length = round % 50 === 0 ? 5000 : random.int(1, 40), most = random.pick([1, 5, 1000]);
    const values = Array.from({ length }, () => random.int(-most, most)),
      share = random.pick([0, 0.5, 1, random.next()]);
    const sorted = values.toSorted((a, b) => a - b),
      at = share * (length - 1),
      below = Math.floor(at),
      before = [...values];
    assert.equal(quantile(values, share), sorted[below] + (at - below) * (sorted[Math.ceil(at)] - sorted[below]));
    assert.deepEqual(values, before);
  }
  assert.ok(Number.isNaN(quantile([], 0.5)));
});
