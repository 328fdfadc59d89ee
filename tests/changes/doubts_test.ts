// How what is doubtful is decided.
import assert from "node:assert/strict";
import { Correspondence } from "../../src/changes/motion/correspondence.ts";
import { keepBorneOut } from "../../src/changes/noise/blurred.ts";
import { findAccidents } from "../../src/changes/noise/cross_check.ts";
import { estimateNoise } from "../../src/changes/noise/model.ts";
import { isRedrawn } from "../../src/changes/noise/rasterisers.ts";
import { segment } from "../../src/changes/segment/scene.ts";
import { lastWord } from "../../src/changes/rest/last_word.ts";
import { measureWords } from "../../src/changes/text/measure_words.ts";
import { RESTYLINGS, Restylings } from "../../src/changes/text/restyling.ts";
import { rgb } from "../../src/image/color.ts";
import { explainMovement } from "../../src/changes/layout/movement.ts";
import { ALL_SHARP } from "../../src/changes/match.ts";
import { withOpacity } from "../../src/changes/opacity.ts";
import { packedPixels } from "../../src/image/image.ts";
import { box, noise } from "../support/pictures.ts";
import { Random } from "../support/random.ts";

const noiseOf = (loss, isOther) => estimateNoise({ loss: { source: loss, target: 0 }, converted: false }, isOther);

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

Deno.test("a slight change of a wide gap does not account for a plain one of a narrow gap", () => {
  const match = (kind, top, height, by) => ({
    ...{ kind, source: [20, top, 200, top + height], target: [20, top + by, 200, top + height + by] },
    ...{ sharp: ALL_SHARP, slack: 1.05, objects: [], edits: [] },
  });
  const matches = [
    match("rule", 20, 2, 0),
    match("picture", 81, 9, -2.6),
    match("picture", 99, 9, 1.9),
    match("rule", 160, 2, 0),
  ];
  const size = { width: 300, height: 200 };
  const { edits } = explainMovement({ source: size, target: size }, matches, [], noiseOf(0, true));
  assert.deepEqual(edits.map(({ what, from }) => [what, from]), [["space", 9]]);
});

Deno.test("a word ends with its line, though its glyphs were fitted beyond that", () => {
  const image = noise(60, 20, new Random("line")),
    raster = { image, packed: packedPixels(image), loss: 0, pairLoss: 0 };
  const place = box(10, 5, 22, 7), line = { kind: "text", box: place, color: 0, spread: 0, children: [] };
  const fit = { glyphs: [{ from: 10, to: 35, dx: 0, misfit: 0, startsWord: true }] };
  const pair = { objects: [line], source: place, target: place, fit };
  const [{ source: [{ ink, to }] }] = measureWords({ source: raster, target: raster }, pair, noiseOf(0, true));
  assert.equal(to, ink.box.width);
});

Deno.test("a faded photograph that is cut into other pieces has no other size", () => {
  const photograph = noise(120, 120, new Random("faded"));
  const faded = { ...photograph, data: photograph.data.map((value) => value + 255 >> 1) };
  const [source, target] = [photograph, faded].map((image) => ({ image, packed: packedPixels(image) }));
  const places = [{ source: box(10, 10, 100, 100), target: box(10, 10, 100, 100) }];
  const edits = [{ what: "picture", subject: "picture", places }, {
    what: "size",
    subject: "picture",
    from: 80,
    to: 100,
    places,
  }];
  assert.deepEqual(withOpacity(edits, { source, target }, noiseOf(0, false)).map(({ what }) => what), ["opacity"]);
});

Deno.test("many short texts that are each unsure of a weight are sure of it together", () => {
  const restylings = new Restylings(noiseOf(0, true)), logits = logitsOf(0.5, 0.01, { "text-weight": 0.49 });
  for (let label = 0; label < 8; label++) restylings.vote(logits);
  assert.deepEqual(restylings.choose(logits, false), ["text-weight"]);
});

Deno.test("a restyling is not asked to show again in a band, and another colour is", () => {
  const image = noise(200, 200, new Random("band")),
    place = { source: box(20, 90, 80, 12), target: box(20, 90, 80, 12) };
  const edits = ["text-weight", "letter-spacing", "text-size", "font", "color"].map((what) => ({
    what,
    subject: "text",
    places: [place],
  }));
  const provenance = { loss: { source: 0, target: 0 }, converted: false };
  assert.deepEqual(findAccidents(edits, { source: image, target: image }, provenance, () => []), [edits.at(-1)]);
});

Deno.test("a detail of a photograph that passes for a line has no other typeface while it has its pixels", () => {
  const scene = segment(noise(200, 100, new Random(1)), 0), line = { x: 40, y: 40, width: 100, height: 12 };
  scene.grid.add({ kind: "text", box: line, spread: 8 }, line);
  const edit = { what: "font", subject: "text", places: [{ source: line, target: line }] };
  assert.equal(keepBorneOut(edit, new Correspondence(scene, scene), noiseOf(0, true)), false);
});

Deno.test("a copied line speaks for one rasteriser on a fill, and not in a picture", () => {
  const scene = segment(noise(200, 100, new Random(1)), 0), place = { x: 10, y: 10, width: 150, height: 12 };
  const line = (spread, how) => ({
    objects: [{ kind: "text", box: place, spread }],
    source: place,
    target: place,
    ...how,
  });
  const drawnAnew = line(0, { fit: { glyphs: [{ from: 10, to: 18, dx: 0, misfit: 0.15 }] } });
  const beside = (spread) =>
    isRedrawn({ source: scene, target: scene, pairs: [drawnAnew, drawnAnew, line(spread, { isCopy: true })] });
  assert.deepEqual([beside(0), beside(8)], [false, true]);
});
