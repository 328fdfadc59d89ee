import assert from "node:assert/strict";
import { area, overlaps, subtract } from "../../src/image/box.ts";
import { box } from "../support/pictures.ts";
import { Random } from "../support/random.ts";

Deno.test("what is left of a box is each pixel that none of hundreds of others has, once", () => {
  const random = new Random(7), whole = box(0, 0, 60, 40);
  for (const count of [0, 1, 5, 300]) {
    const others = Array.from(
      { length: count },
      () => box(random.int(-5, 50), random.int(-5, 30), random.int(1, 25), random.int(1, 9)),
    );
    const pieces = subtract(whole, others);
    assert.ok(pieces.every((piece) => area(piece) > 0));
    for (let at = 0; at < area(whole); at++) {
      const pixel = box(at % 60, at / 60 | 0, 1, 1), has = (part) => overlaps(part, pixel);
      assert.equal(pieces.filter(has).length, Number(!others.some(has)));
    }
  }
});

Deno.test("a box less the same band many times over leaves no empty pieces to multiply", () => {
  const bands = Array.from({ length: 200 }, (_, i) => box(-10, 10 - i % 2, 80, 5 + 2 * (i % 2)));
  assert.deepEqual(subtract(box(0, 0, 60, 40), bands).map(area), [60 * 9, 60 * 24]);
});
