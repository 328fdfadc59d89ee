// What becomes of an edit that is unlikely to be true.
import assert from "node:assert/strict";
import { compare } from "../../mod.ts";
import { decodeImage } from "../../codecs/decode.ts";
import { crop } from "../../src/image/image.ts";
import { Credence } from "../../src/changes/credence/credence.ts";
import { browserTest } from "../support/browser.ts";
import { PHOTOGRAPH, shootStory } from "../support/stories.ts";

const PAGE = `<h2>Island ferries</h2><p>A day ticket costs $1,250 for each of the crew</p><p>Boats leave on the hour</p>
  <div style="position: absolute; top: 200px; width: 200px; height: 60px; background: #e0e7ff"></div>
  <hr style="position: absolute; top: 300px; width: 300px; border: 0; border-top: 1px solid #333">`;

/** Compares two pictures when each edit has the chance that `weigh` gives it. */
function compareWith(weigh, shots) {
  const own = Credence.prototype.weigh;
  Credence.prototype.weigh = weigh;
  return compare(...shots).finally(() => Credence.prototype.weigh = own);
}

async function resultWith(browser, weigh, edited, page = PAGE) {
  return compareWith(weigh, [await shootStory(browser, page), await shootStory(browser, edited)]);
}

const causesWith = async (...args) => (await resultWith(...args)).causes;

const kindsOf = (causes) => causes.map(({ what, of }) => of ? `${what} ${of}` : what).sort();
const styled = (css) => `${PAGE}<style>${css}</style>`;
const RECOLORED = styled("h2 { color: #4b2937 } div { background: #e0e7d8 !important }");

browserTest("credence", async (browser, t) => {
  await t.step("an unlikely edit keeps its place and loses its kind", async () => {
    const [sure, unsure] = [
      await causesWith(browser, () => 0.9, RECOLORED),
      await causesWith(browser, (_, { of }) => of === "text" ? 0.01 : 0.9, RECOLORED),
    ];
    assert.deepEqual([kindsOf(sure), kindsOf(unsure)], [["color fill", "color text"], ["color fill", "other"]]);
    assert.deepEqual(unsure.find(({ what }) => what === "other").places, sure.find(({ of }) => of === "text").places);
  });

  await t.step("among the changes, an unlikely gap is still told by what it moved", async () => {
    const edited = styled("div { background: #e0e7d8 !important } p + p { margin-top: 20px }");
    const { causes, changes } = await resultWith(browser, (_, { what }) => what === "space" ? 0.01 : 0.9, edited);
    assert.deepEqual(kindsOf(causes), ["color fill", "other"]);
    assert.deepEqual(changes.map(({ kind }) => kind), ["recolored", "moved"]);
  });

  await t.step("the likeliest keeps its kind, however unlikely", async () => {
    const causes = await causesWith(browser, (_, { of }) => of === "text" ? 0.02 : 0.01, RECOLORED);
    assert.deepEqual(kindsOf(causes), ["color text", "other"]);
  });

  await t.step("so do a changed character within one rasteriser, and a border's thickness", async () => {
    const edited = styled("hr { border-top-width: 3px !important } h2 { color: #c00 }").replace("1,250", "1,280");
    const causes = await causesWith(browser, (_, { what }) => what === "color" ? 0.9 : 0.01, edited);
    assert.deepEqual(kindsOf(causes), ["color text", "size border", "text"]);
  });

  await t.step("and what lies past the end of the other image", async () => {
    const shot = await decodeImage(await shootStory(browser, RECOLORED), "a page");
    const shots = [await shootStory(browser, PAGE), crop(shot, { x: 0, y: 0, width: 480, height: 280 })];
    const { causes } = await compareWith((_, { what }) => what === "color" ? 0.9 : 0.01, shots);
    assert.ok(kindsOf(causes).includes("removed"), kindsOf(causes).join());
  });

  await t.step("the evidence is all numbers", async () => {
    const page = `<header style="height: 200px; background: ${PHOTOGRAPH}"></header>${PAGE}`, seen = [];
    const edited = `${page}<style>body { background: #cbd5e1 } h2 { margin-top: 30px }</style>`;
    await causesWith(browser, (evidence) => (seen.push(...Object.entries(evidence)), 1), edited, page);
    assert.ok(seen.length > 0);
    assert.deepEqual(seen.filter(([, value]) => !Number.isFinite(value)), []);
  });
});
