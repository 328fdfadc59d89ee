// Rows that are equal, in place or with the bottom edge, are cut out before the rest is explained. No answer may show it.
import assert from "node:assert/strict";
import { compare } from "../../mod.ts";
import { box, drawn } from "../support/pictures.ts";

const INK = "#334155", BLUE = "#4e73df";

/** Rows of bars that repeat every 139 rows, and give no text to pair by. */
const bars = (top, rows) =>
  Array.from({ length: 3 * rows }, (_, i) => {
    const row = Math.floor(i / 3), width = 20 + (row * row * 31 + row * 17 + (i % 3) ** 2 * 53) % 139;
    return [box(20 + 170 * (i % 3), top + 40 * row, width, 14), INK];
  });
const page = (height, ...boxes) => drawn(640, height, "#ffffff", [box(0, 0, 640, 60), "#1e293b"], ...boxes);
const told = ({ causes }) => causes.map(({ what, from, to }) => [what, from, to].filter(Boolean).join(" ")).sort();

Deno.test("an insertion in a long page that repeats itself is one cause, and hides no edit far below", async () => {
  const before = page(7000, ...bars(120, 170), [box(550, 6000, 60, 30), BLUE]);
  const after = (color) =>
    page(7400, [box(0, 60, 640, 400), "#fde68a"], ...bars(520, 170), [box(550, 6400, 60, 30), color]);
  const result = await compare(before, after("#dc2626"));
  assert.deepEqual(told(result), ["added", "color #4e73df #dc2626"]);
  assert.deepEqual(result.causes.find(({ what }) => what === "color").places, [box(550, 6400, 60, 30)]);
  const moves = result.changes.filter(({ kind }) => kind === "moved");
  assert.deepEqual(moves.map(({ dx, dy, box }) => [dx, dy, box.y, box.height]), [[0, 400, 520, 6774]]);
  assert.deepEqual(told(await compare(after("#4e73e1"), before)), ["color #4e73e1 #4e73df", "removed"]);
});

Deno.test("what stays in its place beside content that is pushed far is not said to move", async () => {
  const fixed = [box(550, 3000, 60, 30), BLUE];
  const result = await compare(
    page(7000, ...bars(120, 170), fixed),
    page(7900, [box(0, 60, 640, 900), "#fde68a"], ...bars(1020, 170), fixed),
  );
  assert.deepEqual(result.changes.filter(({ kind }) => kind === "moved").map(({ dy }) => dy), [900]);
  assert.ok(!result.causes.some(({ what }) => what === "removed"), result.summary.description);
});

Deno.test("a tall, blank gap is measured whole", async () => {
  const card = (y) => [box(20, y, 600, 40), BLUE];
  const withGap = (gap) => page(5000 + gap, ...bars(120, 20), card(940), card(980 + gap), ...bars(1060 + gap, 90));
  assert.deepEqual(told(await compare(withGap(600), withGap(650))), ["space 600 650"]);
});
