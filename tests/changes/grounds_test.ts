// Edits that their ground, or another edit on it, could hide or falsify.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { encodePng } from "../../codecs/png_writer.ts";
import { compare } from "../../mod.ts";
import { browserTest } from "../support/browser.ts";
import { Random } from "../support/random.ts";
import { createImage } from "../../src/image/image.ts";
import { PHOTOGRAPH, shootStory, testStories } from "../support/stories.ts";

const random = new Random(7), tile = createImage(96, 96);
for (let at = 0; at < tile.data.length; at += 4) {
  const level = 40 + Math.floor(24 * random.next());
  tile.data.set([level, level + 8, level + 20, 255], at);
}
const GRAIN = `<style>body { padding: 16px; color: #fff; font-family: Inter;
  background: url(data:image/png;base64,${Buffer.from(encodePng(tile)).toString("base64")}) }</style>`;
const TEXT =
  "<h2>Island ferries</h2><p>Boats leave on the hour from the north pier</p><p>Dogs and prams travel free</p>";

const CARD = `<div style="margin-top: 30px; padding: 40px; background: linear-gradient(#24a9, #24a9), ${PHOTOGRAPH}">
  <div id="card" style="padding: 20px; background: #fff">${TEXT}<hr style="border: 0; height: 1px; background: #bbb"></div></div>`;
const DUSK = "linear-gradient(100deg, #222, #567)";
const CHEVRON = `<svg id="mark" width="12" height="8" style="margin-left: 6px" fill="none" stroke="currentColor"
  stroke-width="1.6"><path d="M1 1l5 5 5-5" /></svg>`;
const DOT =
  `<i id="mark" style="display: inline-block; margin-left: 6px; vertical-align: middle; width: 6px; height: 6px;
  border-radius: 3px; background: currentColor"></i>`;
const menu = (ground, color, mark) =>
  `<div style="height: 360px; padding: 20px; font: 14px/24px Inter; background: ${ground}; color: ${color}">
  <p>Routes &emsp; Fares &emsp; PAGES${mark} &emsp; Contact</p>${TEXT}</div>`;

testStories("grounds", {
  "a bar along the top has another hue, against an export": [
    `<div id="bar" style="height: 4px; background: #0294fd"></div>${TEXT}`,
    "#bar { background: #5042dd !important } h2 { color: #c00 }",
    [{ what: "color", of: "text" }, { what: "color", from: "#0294fd", to: "#5042dd" }],
    "2x",
  ],
  "a rule keeps its colour on another fill, against an export": [
    `<main style="margin: 20px; padding: 20px; background: #fff; outline: 20px solid #789">${TEXT}
    <div style="height: 1px; background: #e2e6e8"></div>${TEXT}</main>`,
    "main { background: #d4c1dd !important }",
    [{ what: "color", of: "fill", to: "#d4c1dd" }],
    "2x",
  ],
  "a photograph is scaled anew behind what pushed its box": [
    `<div style="padding: 100px 20px; color: #fff; background: linear-gradient(90deg, #0008 60%, #0000), ${PHOTOGRAPH}">
    <h2>Island ferries</h2><p>Boats leave on the hour from the north pier</p></div><p>Dogs travel free</p>`,
    "h2 { margin-bottom: 70px }",
    [{ what: "space" }],
  ],
  "a mark on grain differs, beside an edit that pushes": [
    `${GRAIN}<div id="dot" style="width: 8px; height: 8px; margin-bottom: 60px; background: #fff"></div>${TEXT}`,
    "#dot { background: #c33 !important } h2 { margin-bottom: 24px }",
    [{ what: "space" }, {}],
  ],
  "another word in a centred line on grain, beside an edit that pushes": [
    `${GRAIN}<h2>Island ferries</h2><p style="text-align: center">Boats leave from the <i id="a">sodales</i><i id="b"
    >gravida</i> pier each morning</p><style>i { font-style: normal } #b { display: none }</style>`,
    "#a { display: none } #b { display: inline } h2 { font-weight: 300 }",
    [{ what: "text-weight" }, { what: "text" }],
  ],
  "a chevron after a label turns red, against a JPEG": [
    menu("#fff", "#222", CHEVRON),
    "#mark { color: #d33 }",
    [{}],
    "jpeg",
  ],
  "the same on a dark gradient, against an export": [
    menu(DUSK, "#fff", CHEVRON),
    "#mark { color: #d33 }",
    [{ what: "color" }],
    "2x",
  ],
  "a dot after a label turns grey there": [menu(DUSK, "#fff", DOT), "#mark { color: #89a }", [{ what: "color" }], "2x"],
  "a card on grain has another fill, and the page above it its old one": [
    `${GRAIN}<div style="height: 30px; margin: -16px -16px 60px; background: #fff"></div>
    <div id="card" style="margin: 40px; padding: 20px; color: #222; background: #fff">${TEXT}</div>`,
    "#card { background: #d4c1dd !important } h2 { letter-spacing: 2px }",
    [{ what: "color", of: "fill", description: /in 368×\d+/ }, { what: "letter-spacing" }],
  ],
  "a rule in a card on a photograph has another colour, beside an edit that pushes": [
    CARD,
    "hr { background: #833 !important } h2 { margin-bottom: 20px }",
    [{ what: "space" }, { what: "color", from: "#bbbbbb", to: "#883333" }],
  ],
  "the corners of a see-through button on grain, beside an edit that pushes": [
    `${GRAIN}<div id="go" style="width: 120px; padding: 18px; border-radius: 4px; background: #e87c; margin-bottom: 60px">
    Book now</div>${TEXT}`,
    "#go { border-radius: 18px !important } h2 { margin-bottom: 24px }",
    [{ what: "space" }, { what: "radius" }],
  ],
  "a tab's marker has another colour, against a JPEG": [
    `<div id="tab" style="width: 72px; height: 4px; margin-left: 156px; background: #6083d1"></div>${TEXT}`,
    "#tab { background: #684581 !important }",
    [{ what: "color" }],
    "jpeg",
  ],
});

browserTest("a line that went over other details of a photograph has no other words", async (browser) => {
  const page = (top) =>
    `<div style="height: 400px; background: ${PHOTOGRAPH}; filter: contrast(1.5) brightness(0.8)"></div>
    <p style="position: absolute; top: ${top}px; left: 20px; font: 20px sans-serif; color: #fff">Boats leave on the hour from the north pier</p>`;
  const source = await shootStory(browser, page(60));
  for (const top of [66, 80, 110]) {
    const { causes } = await compare(source, await shootStory(browser, page(top)));
    assert.ok(causes.length > 0 && causes.every(({ what }) => what !== "text"), JSON.stringify(causes));
  }
});
