// Edits that their ground, or another edit on it, could hide or falsify.
import { Buffer } from "node:buffer";
import { encodePng } from "../../codecs/png_writer.ts";
import { Random } from "../support/random.ts";
import { createImage } from "../../src/image/image.ts";
import { PHOTOGRAPH, testStories } from "../support/stories.ts";

const random = new Random(7), tile = createImage(96, 96);
for (let at = 0; at < tile.data.length; at += 4) {
  const level = 40 + Math.floor(24 * random.next());
  tile.data.set([level, level + 8, level + 20, 255], at);
}
const GRAIN = `<style>body { padding: 16px; color: #fff; font-family: Inter;
  background: url(data:image/png;base64,${Buffer.from(encodePng(tile)).toString("base64")}) }</style>`;
const TEXT =
  "<h2>Island ferries</h2><p>Boats leave on the hour from the north pier</p><p>Dogs and prams travel free</p>";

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
  "a tab's marker has another colour, against a JPEG": [
    `<div id="tab" style="width: 72px; height: 4px; margin-left: 156px; background: #6083d1"></div>${TEXT}`,
    "#tab { background: #684581 !important }",
    [{ what: "color" }],
    "jpeg",
  ],
});
