// Things on a photograph or a gradient that are gone, went far or have another colour.
import assert from "node:assert/strict";
import { compare } from "../../mod.ts";
import { Correspondence } from "../../src/changes/motion/correspondence.ts";
import { estimateNoise } from "../../src/changes/noise/model.ts";
import { Accountant } from "../../src/changes/rest/account.ts";
import { barEdit } from "../../src/changes/rest/bars.ts";
import { findDecoration } from "../../src/changes/rest/decoration.ts";
import { Difference } from "../../src/changes/rest/difference.ts";
import { adoptLine, segment } from "../../src/changes/segment/scene.ts";
import { box, drawn } from "../support/pictures.ts";
import { PHOTOGRAPH, testStories } from "../support/stories.ts";

const EXACT = estimateNoise({ loss: { source: 0, target: 0 }, converted: false }, false);

const GRAIN = `url("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='480' height='400'>\
<filter id='f'><feTurbulence baseFrequency='1.5'/><feColorMatrix values='0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 .5 0 0 0 0'/></filter>\
<rect width='480' height='400' filter='url(%23f)'/></svg>")`;

testStories("things on a backdrop", {
  "a word that left a coarse grain, which would fit it too": [
    `<style>html { background: ${GRAIN} #222 } body { color: #fff; font: 11px/12px sans-serif }
      div { margin: 40px; width: 250px } h2 { font-size: 10px; margin-bottom: 14px }</style><div><h2>Usage</h2>
      <p>This design is good for anyone who wishes to display images or photos on the homepage of their site.</div>`,
    "div { margin-top: 52px }",
    [{ what: "space" }],
  ],
  "words on a card that holds a photograph, and lies on another": [
    `<style>body { background: ${PHOTOGRAPH}; padding: 40px; height: 320px } main { background: #f0f3f2; padding: 20px; height: 240px }
      i { display: block; width: 120px; height: 90px; background: ${PHOTOGRAPH} }</style>
      <main><i></i><p>Free for your own <b>personal</b> use</p></main>`,
    "b { font-weight: 400 }",
    [{ what: "text-weight" }],
  ],
  "a short word that went far down a gradient": [
    `<style>body { height: 400px; background: linear-gradient(#1b2024, #a08850); color: #fff }
      h1 { position: absolute; margin: 20px 60px; font: 30px serif } p { position: absolute; top: 330px; left: 40px }</style>
      <h1>Me..</h1><p>Designer and developer</p><p style="top: 360px">Based in the north</p>`,
    "h1 { margin-top: 200px }",
    [{ what: "space", from: 28, to: 208 }],
  ],
  "a badge that is gone from a banner, which is scaled anew": [
    `<style>header { padding: 30px; background: ${PHOTOGRAPH.replace("cover", "100% 100%")}; text-align: center }
      i { display: block; width: 80px; margin: 30px auto; border-radius: 50%; background: #4eb980; color: #fff;
        font: 30px/80px 'DejaVu Sans' } p { background: #fff }</style>
      <header><p>Our new site</p><i>★</i><p>Just another free template</p></header><h2>More to come</h2>`,
    "i { display: none }",
    [{ what: "removed" }],
  ],
  "a soft shadow under a dark bar, on a pattern": [
    `<style>body { background: repeating-linear-gradient(90deg, #e7e7e7 0 1px, #f4f4f4 1px 7px) }
      nav { margin: 30px; padding: 10px; background: #232323; color: #fff; box-shadow: 0 1px 2px #0006 }</style>
      <nav>Home and away</nav><h2>Account overview</h2>`,
    "nav { box-shadow: none }",
    [{ count: 1 }],
    "2x",
  ],
  "a wider sidebar with a centred line in it": [
    `<style>nav { position: fixed; inset: 0 auto 0 0; width: 160px; background: #222629; color: #eee; text-align: right }
      nav p { margin: 20px } footer { position: absolute; bottom: 10px; width: 100%; text-align: center }</style>
      <nav><p>Portfolio</p><p>About us</p><footer>Follow along here</footer></nav>`,
    "nav { width: 178px }",
    [{ what: "size", from: 160, to: 178 }],
  ],
});

/** Upright strokes, as a word has. */
const strokes = (left, top, count, color) =>
  Array.from({ length: count }, (_, i) => [box(left + 7 * i, top, 3, 12), color]);

const pairOf = (...images) => new Correspondence(...images.map((image) => segment(image, 0)));

Deno.test("letters in another colour are no bar, though the ground between them is as thin", () => {
  const word = (color) => drawn(120, 60, "#ffffff", [box(0, 20, 120, 12), "#dddddd"], ...strokes(20, 20, 8, color));
  const place = { source: box(20, 20, 52, 12), target: box(20, 20, 52, 12) };
  assert.equal(barEdit(new Difference(pairOf(word("#222222"), word("#cc2222")), place, EXACT)), undefined);
});

Deno.test("letters in a darker colour have no shadow, though the ground above them is busy", () => {
  const word = (color) => drawn(120, 60, "#ffffff", [box(16, 17, 60, 2), "#555555"], ...strokes(20, 20, 8, color));
  const places = [{ source: box(20, 20, 52, 12), target: box(20, 20, 52, 12) }];
  assert.equal(findDecoration(pairOf(word("#888888"), word("#222222")), { places }, EXACT), undefined);
});

Deno.test("what a line has beyond the part that the other image showed is kept", () => {
  const scene = segment(drawn(300, 60, "#ffffff", ...strokes(20, 20, 30, "#222222")), 0);
  adoptLine(scene, { kind: "text", box: box(20, 20, 80, 12), children: [] });
  const lines = scene.objects.filter(({ kind }) => kind === "text").map(({ box }) => box);
  assert.deepEqual(lines, [box(102, 20, 124, 12), box(20, 20, 80, 12)]);
});

Deno.test("a button that has lost its label and its fill is gone, though the next has taken its outline", async () => {
  const page = (...parts) => drawn(300, 200, "#4a98e5", ...strokes(40, 30, 20, "#ffffff"), ...parts);
  const filled = page([box(40, 90, 146, 45), "#ffffff"], ...strokes(70, 106, 12, "#224466"));
  const outlined = page([box(39, 89, 148, 47), "#ffffff"], [box(40, 90, 146, 45), "#4a98e5"]);
  const { causes } = await compare(filled, outlined);
  assert.deepEqual(causes.filter(({ what }) => what === "color"), []);
  assert.ok(causes.some(({ what, places }) => what === "removed" && places[0].width >= 146));
});

Deno.test("a short heading is gone from a photograph that hides what differs, and a low line of details is not", () => {
  const toldOf = (line) => {
    const found = pairOf(drawn(300, 100, "#555555"), drawn(300, 100, "#555555"));
    const accountant = new Accountant(found, [], { source: [], target: [] }, EXACT);
    accountant.tellPresence("source", [{ kind: "text", box: line, paint: -1, color: 0xff555555, children: [] }]);
    return accountant.edits.map(({ what }) => what);
  };
  assert.deepEqual([toldOf(box(40, 20, 137, 39)), toldOf(box(40, 20, 42, 12))], [["removed"], []]);
});
