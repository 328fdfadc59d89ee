import assert from "node:assert/strict";
import { CopiedRows } from "../../src/changes/motion/rows.ts";

const WIDTH = 8;

/** Each row is one shade. */
const striped = (shades) => ({
  width: WIDTH,
  height: shades.length,
  data: Uint8Array.from(shades.flatMap((shade) => Array(4 * WIDTH).fill(shade))),
});

function rowsOf(before, after) {
  const end = Int32Array.from(
    { length: Math.min(before.length, after.length) },
    (_, y) => before[y] === after[y] ? 0 : WIDTH,
  );
  return new CopiedRows(striped(before), striped(after), { top: { start: new Int32Array(end.length), end } });
}

const shades = Array.from({ length: 60 }, (_, y) => y + 1), line = (y) => ({ x: 0, y, width: 4, height: 5 });

Deno.test("rows above an insertion stay, rows below it drop, and those beside it are left to judge", () => {
  const rows = rowsOf(shades, shades.toSpliced(30, 0, ...Array(12).fill(200)));
  assert.deepEqual([5, 24, 31, 40].map((y) => rows.shiftOf(line(y))?.y), [0, undefined, undefined, 12]);
});

Deno.test("a changed row below an insertion is not part of the foot", () => {
  const rows = rowsOf(shades, shades.with(42, 250).toSpliced(20, 0, 200, 200));
  assert.deepEqual([30, 40, 50].map((y) => rows.shiftOf(line(y))?.y), [undefined, undefined, 2]);
  assert.deepEqual([30, 40].map((y) => rows.hasCopy(line(y))), [true, false]);
});

Deno.test("a box between an insertion and a changed row drops with the foot", () => {
  const rows = rowsOf(shades, shades.with(50, 250).toSpliced(10, 0, 200, 200));
  assert.deepEqual([25, 48].map((y) => rows.dropOf(line(y))?.y), [2, undefined]);
});
