import assert from "node:assert/strict";
import { preparePage } from "../../src/capture/in_page_state.ts";
import { measureView } from "../../src/capture/in_page_view.ts";
import { inTurn, step } from "../../src/capture/page.ts";
import { indexPage } from "../../src/page/in_page_layout.ts";
import { findProblems } from "../../src/page/in_page_problems.ts";
import { harmsFrame, newProblems } from "../../src/page/problems.ts";
import { browserTest } from "../support/browser.ts";

const PAGE =
  `<style>body { font: 16px/24px sans-serif } section { width: 300px; background: #c7d2fe } p { margin: 0 }</style>
<section><p id="long">Cover for all that you own, wherever you take it</p></section><p id="next">Get a quote</p><b></b><i></i>`;

const EDITS = {
  "#long { font-size: 20px }": [],
  "#long { visibility: hidden }": ["hidden"],
  "#long { height: 24px; overflow: hidden } section { height: 80px }": ["clipped"],
  "#next { margin-top: -24px }": ["overlapped"],
  "i { position: absolute; inset: 0 0 auto; height: 30px; background: #000 }": ["covered"],
  "#next { color: #eee }": ["faint"],
  "section { height: 24px; margin-bottom: 40px }": ["spilled"],
  "section { width: 80px }": ["squeezed"],
  "section { width: 900px }": ["overflow"],
};

browserTest("each kind of harm is told, and a narrow text is none at the design's own width", async (browser) => {
  const page = await browser.newPage({ viewport: { width: 400, height: 300 } });
  const problemsWith = async (css) => {
    await page.setContent(`<!doctype html>${PAGE}<style>${css}</style>`);
    const opening = [step(preparePage, { ignored: [], masks: [] }), step(measureView, { fullPage: true })];
    return (await inTurn(page, ...opening, step(indexPage), step(findProblems))).at(-1);
  };
  const before = await problemsWith("");
  for (const [css, wanted] of Object.entries(EDITS)) {
    const now = await problemsWith(css);
    assert.deepEqual(newProblems(before, now), wanted, css);
    assert.equal(harmsFrame(before, now), wanted.length > 0 && wanted[0] !== "squeezed", css);
  }
  const underlined = "b { display: block; position: relative; top: -12px; height: 6px; background: #fa06 }";
  const covered = "i { position: absolute; inset: 48px 0 auto; height: 40px; background: #000 }";
  assert.deepEqual(newProblems(await problemsWith(underlined), await problemsWith(underlined + covered)), ["covered"]);
});
