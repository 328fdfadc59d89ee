import assert from "node:assert/strict";
import { Arena } from "../../src/workers/arena.ts";
import { Random } from "../support/random.ts";

Deno.test("an arena lends no memory twice at once, and makes little however sizes vary", () => {
  const arena = new Arena(), random = new Random("arena"), made = new Set();
  for (let call = 0; call < 500; call++) {
    arena.reset();
    const lent = [0, 1, 2].map(() => arena.bytes(random.int(1, 2 ** 24)));
    assert.equal(new Set(lent.map(({ buffer }) => buffer)).size, 3);
    for (const { buffer } of lent) made.add(buffer);
  }
  assert.ok([...made].every(({ byteLength }) => byteLength <= 2 ** 24), "none is larger than the largest request");
  assert.ok([...made].reduce((sum, { byteLength }) => sum + byteLength, 0) <= 3 * 2 * 2 ** 24);
});

Deno.test("zeros are zeros in used memory too", () => {
  const arena = new Arena(), used = arena.bytes(2000).fill(7);
  arena.reset();
  const zeros = arena.zeros(1001);
  assert.equal(zeros.buffer, used.buffer);
  assert.deepEqual([...zeros], Array(1001).fill(0));
});
