// What differs where one of two programs' pictures is flat.
import assert from "node:assert/strict";
import { Correspondence } from "../../src/changes/motion/correspondence.ts";
import { estimateNoise } from "../../src/changes/noise/model.ts";
import { strayFlats } from "../../src/changes/rest/flats.ts";
import { lastWord } from "../../src/changes/rest/last_word.ts";
import { segment } from "../../src/changes/segment/scene.ts";
import { box, drawn } from "../support/pictures.ts";

const page = (...boxes) => drawn(120, 80, "#f0f0f0", ...boxes), BARE = page();
const DASH = box(40, 30, 16, 1), dashed = (color) => page([DASH, color]);

function pairOf(source, target, loss = 0) {
  const found = new Correspondence(segment(page(), loss), segment(target, 0));
  found.source.packed.set(segment(source, 0).packed);
  return [found, estimateNoise({ loss: { source: loss, target: 0 }, converted: false }, true)];
}

Deno.test("a pale corner or a short pale line counts, whichever image has it", () => {
  for (const marked of [dashed("#d8d8d8"), page([box(40, 30, 5, 5), "#e0e0e0"])]) {
    for (const [found, noise] of [pairOf(marked, BARE), pairOf(BARE, marked)]) {
      assert.equal(lastWord(found, [], noise).length, 1);
    }
  }
  assert.deepEqual(strayFlats(...pairOf(dashed("#d8d8d8"), BARE)), [box(39, 29, 18, 3)]);
});

Deno.test("an edge that lies a little off does not, and nor does a pattern that the other image averages", () => {
  const card = (x) => page([box(x, 20, 40, 40), "#888888"]);
  assert.deepEqual(strayFlats(...pairOf(card(30), card(32))), []);
  assert.deepEqual(strayFlats(...pairOf(page([DASH, "#e2e2e2"], [{ ...DASH, y: 31 }, "#fefefe"]), BARE)), []);
});

Deno.test("a JPEG may ring there, and carry a hue there", () => {
  const counts = ["#e0e0e0", "#fff0a0", "#a0a0a0"].map((color) => strayFlats(...pairOf(dashed(color), BARE, 6)).length);
  assert.deepEqual(counts, [0, 0, 1]);
});

Deno.test("text may drift there, and so may what hugs it", () => {
  const [inText, byText] = [0, 1].map(() => pairOf(dashed("#888888"), BARE)), line = box(20, 24, 60, 12);
  inText[0].source.grid.add({ kind: "text", box: line }, line);
  byText[0].neighbourShifts = () => [{ x: 3, y: 0 }];
  assert.deepEqual([strayFlats(...inText), strayFlats(...byText)], [[], []]);
});
