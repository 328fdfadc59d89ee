// How what is doubtful is decided.
import assert from "node:assert/strict";
import { keepBorneOut } from "../../src/changes/noise/blurred.ts";
import { estimateNoise } from "../../src/changes/noise/model.ts";
import { lastWord } from "../../src/changes/rest/last_word.ts";
import { RESTYLINGS, Restylings } from "../../src/changes/text/restyling.ts";
import { rgb } from "../../src/image/color.ts";

const noiseOf = (loss, isRedrawn) => estimateNoise({ loss: { source: loss, target: 0 }, converted: false }, isRedrawn);

/** Logits from the chances of the same words, of others, and of restylings by their properties. */
const logitsOf = (same, other, restyled) =>
  RESTYLINGS.map((properties, i) => Math.log([same, other][i] ?? restyled[properties.join()] ?? 1e-9));

Deno.test("a doubtful text is restyled within one rasteriser, and not between two", () => {
  const logits = logitsOf(0.5, 0.01, { "text-weight": 0.49 });
  assert.deepEqual(new Restylings(noiseOf(0, false)).choose(logits, false), ["text-weight"]);
  assert.deepEqual(new Restylings(noiseOf(0, true)).choose(logits, false), []);
});

Deno.test("a glyph that does not fit is other words, unless a restyling is much likelier", () => {
  const restylings = new Restylings(noiseOf(0, true)), logits = logitsOf(0.01, 0.3, { font: 0.69 });
  assert.deepEqual(restylings.choose(logits, true), []);
  assert.deepEqual(restylings.choose(logits, false), ["font"]);
  assert.deepEqual(restylings.choose(logitsOf(0.01, 0.12, { font: 0.87 }), true), []);
  assert.deepEqual(restylings.choose(logitsOf(0.01, 0.12, { "text-size": 0.87 }), true), ["text-size"]);
  assert.deepEqual(restylings.choose(logitsOf(0.01, 0.04, { font: 0.95 }), true), ["font"]);
});

Deno.test("the page's other texts vote on a doubtful one, but one text does not vote for itself", () => {
  const restylings = new Restylings(noiseOf(0, true));
  const doubtful = logitsOf(0.01, 0.01, { font: 0.83, "letter-spacing": 0.15 });
  const vote = () => restylings.vote(logitsOf(0.01, 0.01, { "letter-spacing": 0.98 }));
  vote();
  assert.deepEqual(restylings.choose(doubtful, false), ["font"]);
  vote(), vote();
  assert.deepEqual(restylings.choose(doubtful, false), ["letter-spacing"]);
});

Deno.test("JPEG darkens a strongly coloured border, and leaves a grey one as it is", () => {
  const isKept = (from, to, loss) =>
    keepBorneOut({ what: "color", of: "border", from, to, isSummed: true, places: [] }, undefined, noiseOf(loss, true));
  assert.equal(isKept(rgb(180, 0, 39), rgb(209, 0, 36), 3), false);
  assert.equal(isKept(rgb(180, 0, 39), rgb(209, 0, 36), 0), true);
  assert.equal(isKept(rgb(180, 180, 180), rgb(209, 209, 209), 3), true);
});

Deno.test("a plain move is told when no edit is left to account for it", () => {
  const box = { x: 40, y: 20, width: 120, height: 13 }, shift = { x: -10, y: 0 };
  const move = { place: { source: box, target: { ...box, x: 30 } }, shift };
  assert.deepEqual(lastWord(undefined, [move], noiseOf(0, true)), [
    { what: "moved", subject: "content", places: [move.place], shift },
  ]);
});
