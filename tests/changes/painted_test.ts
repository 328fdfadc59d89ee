// Text and frames on a photograph, which are found by their paint and lifted off it.
import assert from "node:assert/strict";
import { loadImage } from "../../src/compare/inputs.ts";
import { compare } from "../../mod.ts";
import { segment } from "../../src/changes/segment/scene.ts";
import { browserTest } from "../support/browser.ts";
import { PHOTOGRAPH, shootStory, testStories } from "../support/stories.ts";

const HEADING = "<h2>Island <b>ferries</b> daily</h2>";
const PROSE = "<p>Boats leave on the hour from the north pier, and call at every island on the way.</p>";
const hero = (content = `${HEADING}${PROSE}<a>Book a seat</a>`, style = "") =>
  `<style>main { height: 300px; padding: 20px; color: #fff; background: linear-gradient(#0005, #0005), ${PHOTOGRAPH} }
  h2 { font: bold 36px/48px Inter } b { color: #ffd23c } p { font: 18px/28px Lato }
  a { display: inline-block; margin-top: 16px; padding: 12px 28px; border: 2px solid; border-radius: 4px } ${style}
  </style><main>${content}</main><p>Dogs and prams travel free</p>`;
const PAGE = hero();

const STORIES = {
  "a heading is pushed far along it": ["h2 { margin-top: 90px }", [{ what: "space", axis: "y" }]],
  "a heading in two colours is tracked": ["h2 { letter-spacing: 1.5px }", [{ what: "letter-spacing" }]],
  "a paragraph has another line height": ["p { line-height: 36px }", [{ what: "line-height" }]],
  "a frame has more padding": ["a { padding-bottom: 22px }", [{ what: "space", axis: "y" }]],
  "a frame has other corners": ["a { border-radius: 16px }", [{ what: "radius" }]],
  "a frame has another colour": ["a { border-color: #e793c0 }", [{ what: "color", of: "border" }]],
  "a frame's label is bold": ["a { font-weight: bold }", [{ what: "text-weight" }]],
};

testStories("on a photograph", {
  ...Object.fromEntries(
    Object.entries(STORIES).flatMap(([name, [css, wanted]]) => [
      [name, [PAGE, `main ${css}`, wanted]],
      [`${name}, against an export`, [PAGE, `main ${css}`, wanted, "2x"]],
    ]),
  ),
  "nothing differs from an export": [PAGE, "", [], "2x"],
  "nothing differs from a JPEG": [PAGE, "", [], "jpeg"],
  "a frame's colour is its very own": [
    PAGE,
    "a { border-color: #e793c0; border-width: 2px }",
    [{ from: "#ffffff", to: "#e793c0" }],
  ],
  "a paragraph is gone, and a frame has taken its place": [PAGE, "main p { display: none }", [{ what: "removed" }]],
  "a heading that is see-through is tracked": [
    hero(
      "<h2>Island ferries daily</h2>",
      "main { color: #fffb; background-color: #456; background-blend-mode: multiply }",
    ),
    "h2 { letter-spacing: 1.5px }",
    [{ what: "letter-spacing" }],
  ],
  "a short label is tracked": [
    hero("<a>Start Now</a>", "a { font: 18px 'Liberation Sans'; width: 110px }"),
    "a { letter-spacing: 1px }",
    [{ what: "letter-spacing" }],
  ],
  "a bar casts a shadow on it": [
    `<nav style="position: relative; padding: 8px; background: #fff"><p>Routes and fares</p></nav>
    <div style="height: 300px; background: ${PHOTOGRAPH}"></div><p>Dogs and prams travel free</p>`,
    "nav { box-shadow: 0 2px 8px #0005 }",
    [{ what: "shadow" }],
  ],
  "a small label loses its thin sign, against an export": [
    hero(`${HEADING}<div style="font: 300 12px Lato"><i id="sign" style="font: inherit">-</i>48.15</div>`),
    "#sign { display: none }",
    [{ what: "text" }],
    "2x",
  ],
  "a bar grows over it": [
    `<nav style="position: absolute; inset: 0 0 auto; padding: 8px; background: #fff"><p>Routes and fares</p></nav>
    <div style="height: 360px; background: ${PHOTOGRAPH}"></div><p>Dogs and prams travel free</p>`,
    "nav p { margin-top: 120px }",
    [{ what: "space", axis: "y" }],
  ],
});

browserTest("what a photograph is cut into", async (browser, t) => {
  const objectsOf = async (html) => segment(await loadImage(await shootStory(browser, html), "the page"), 0).objects;
  const painted = async (html, kind) =>
    (await objectsOf(html)).filter((object) => object.paint !== undefined && object.kind === kind);

  await t.step("a line in two colours is one, and a frame holds its label", async () => {
    const lines = await painted(PAGE, "text"), [frame, ...others] = await painted(PAGE, "box");
    assert.equal(lines.length, 4);
    assert.deepEqual([frame.box.height, frame.frame.thickness, frame.children.length, others], [52, 2, 1, []]);
    assert.ok(Math.abs(frame.frame.radius - 4) <= 1.5, `${frame.frame.radius}`);
  });

  await t.step("tracked capitals are one line", async () => {
    const html = hero(`<div style="font: 13px Inter; letter-spacing: 4px">TAKE A BOAT TO THE ISLES</div>`);
    assert.equal((await painted(html, "text")).length, 1);
  });

  await t.step("neither a bold m nor a filled button is a frame", async () => {
    const html = hero(
      `<div style="font: bold 44px 'DejaVu Sans'">Welcome home</div><a>Book</a>`,
      "a { background: #223; border: 1px solid #445 }",
    );
    assert.deepEqual(await painted(html, "box"), []);
  });

  await t.step("a row of keys is no line", async () => {
    const key =
      `<i style="float: left; width: 30px; height: 28px; margin: 3px; border-radius: 4px; background: #fff"></i>`;
    assert.deepEqual(await painted(hero(key.repeat(8)), "text"), []);
  });
});

browserTest("a pale hue of small text on a photograph shows against a JPEG", async (browser) => {
  const page = (color) => hero(`<nav style="font: 15px 'Liberation Serif'; color: ${color}">Timetable</nav>${HEADING}`);
  const source = await shootStory(browser, page("#fff"), 480, "jpeg");
  const { causes } = await compare(source, await shootStory(browser, page("#f0f8c0")));
  assert.deepEqual(causes.map(({ places: [{ y }] }) => y < 40), [true]);
});
