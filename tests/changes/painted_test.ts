// Text and frames on a photograph, which are found by their paint and lifted off it.
import assert from "node:assert/strict";
import { loadImage } from "../../src/compare/inputs.ts";
import { compare } from "../../mod.ts";
import { segment } from "../../src/changes/segment/scene.ts";
import { browserTest } from "../support/browser.ts";
import { HEADING, hero } from "../support/grounds.ts";
import { PHOTOGRAPH, shootStory, testStories } from "../support/stories.ts";

const PAGE = hero("lichen");
const THIN = "main p { font: 300 14px/24px Lato } h2 { font-weight: 300 } a { border-width: 1px; border-radius: 24px }";
const DOTS = hero(
  "lichen",
  `${HEADING}<div><i></i><i id="on"></i><i></i><i></i></div>`,
  `div { text-align: center } #on { background: #fff }
  i { display: inline-block; width: 8px; height: 8px; margin: 5px; border: 1px solid; border-radius: 6px }`,
);
const fare = (ground, font) =>
  hero(
    ground,
    `${HEADING}<p>Single fare</p><p id="n"><s>-</s>2<u>.</u>5 kg</p>`,
    `s, u { text-decoration: none } #n { ${font} }`,
  );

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
  "one browser drew both, though the only line that is no copy has other shapes": [
    hero(
      "lichen",
      `${"<p>Boats leave on the hour from the north pier</p>".repeat(4)}<p id="n">Pier 12</p>`,
      "main + p { display: none } main p { font: 14px/24px Lato }",
    ),
    "#n { letter-spacing: 0.4px }",
    [{ count: 1 }],
  ],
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
    hero("lichen", undefined, "main, b { color: #fffa } a { border-width: 1px }"),
    "main h2 { letter-spacing: 1.5px }",
    [{ what: "letter-spacing" }],
  ],
  "all that is on it is faded": [PAGE, "main > * { opacity: 0.5 }", [{ what: "opacity" }]],
  "heavy letters have another colour, which is no highlight": [
    hero("lichen", "<h2>HEMMED</h2>", "h2 { font: 900 36px/48px Inter; color: #efb21d }"),
    "main h2 { color: #e95181 }",
    [{ of: "text" }],
  ],
  "lines move across its thin details": [hero("cables"), "main p { line-height: 36px }", [{ what: "line-height" }]],
  "thin text on a halftone is as it was, against a JPEG": [
    hero("halftone", undefined, THIN),
    "main a { padding-bottom: 22px }",
    [{ what: "space" }],
    "jpeg",
  ],
  "text is pushed far along a halftone, against an export": [hero("halftone"), "main h2 { margin-top: 130px }", [{
    what: "space",
  }], "2x"],
  "a frame is pushed along a gradient": [hero("dusk"), "main h2 { margin-top: 130px }", [{ what: "space" }]],
  "a number loses its point, against an export": [fare("dusk", "font-size: 13px"), "u { display: none }", [{
    what: "text",
  }], "2x"],
  "a heading passes over a detail of it that looks like a rule": [
    hero(
      "dusk",
      `${HEADING}<hr style="position: absolute; left: 60px; top: 150px; width: 80px; height: 2px; border: 0;
      background: #0009">`,
    ),
    "main h2 { margin-top: 200px }",
    [{ what: "space" }],
  ],
  "a number loses a sign that is faint, against an export": [
    hero(
      "lichen",
      `${HEADING}<p style="font-size: 13px"><s></s>48.15</p>`,
      "s { display: inline-block; width: 4px; height: 1px; margin: 0 1px 4px 0; background: #fff6 }",
    ),
    "s { display: none }",
    [{ what: "text" }],
    "2x",
  ],
  "a letter with more ink is no other typeface, against an export": [
    hero(
      "lichen",
      `${HEADING}<p>-48.15</p><p><u>P</u><em>R</em>aid</p>`,
      "u, em { text-decoration: none; font: inherit } em { display: none } main p { font: 12px Caladea }",
    ),
    "u { display: none } em { display: inline }",
    [{ what: "text" }],
    "2x",
  ],
  "a short label is tracked": [
    hero("lichen", "<a>Start Now</a>", "a { font: 18px 'Liberation Sans'; width: 110px }"),
    "a { letter-spacing: 1px }",
    [{ what: "letter-spacing" }],
  ],
  "a bar casts a shadow on it": [
    `<nav style="position: relative; padding: 8px; background: #fff"><p>Routes and fares</p></nav>
    <div style="height: 300px; background: ${PHOTOGRAPH}"></div><p>Dogs and prams travel free</p>`,
    "nav { box-shadow: 0 2px 8px #0005 }",
    [{ what: "shadow" }],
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
    const html = hero("lichen", `<div style="font: 13px Inter; letter-spacing: 4px">TAKE A BOAT TO THE ISLES</div>`);
    assert.equal((await painted(html, "text")).length, 1);
  });

  await t.step("neither a bold m nor a filled button is a frame", async () => {
    const html = hero(
      "lichen",
      `<div style="font: bold 44px 'DejaVu Sans'">Welcome home</div><a>Book</a>`,
      "a { background: #223; border: 1px solid #445 }",
    );
    assert.deepEqual(await painted(html, "box"), []);
  });

  await t.step("a row of keys is no line", async () => {
    const key =
      `<i style="float: left; width: 30px; height: 28px; margin: 3px; border-radius: 4px; background: #fff"></i>`;
    assert.deepEqual(await painted(hero("lichen", key.repeat(8)), "text"), []);
  });
});

browserTest("a dot that is gone from a row on a photograph shows against an export", async (browser) => {
  const target = await shootStory(browser, `${DOTS}<style>#on { display: none }</style>`);
  assert.equal((await compare(await shootStory(browser, DOTS, 480, "2x"), target)).verdict, "changed");
});

browserTest("a pale hue of small text on a photograph shows against a JPEG", async (browser) => {
  const page = (color) =>
    hero("lichen", `<nav style="font: 15px 'Liberation Serif'; color: ${color}">Timetable</nav>${HEADING}`);
  const source = await shootStory(browser, page("#fff"), 480, "jpeg");
  const { causes } = await compare(source, await shootStory(browser, page("#f0f8c0")));
  assert.deepEqual(causes.map(({ places: [{ y }] }) => y < 40), [true]);
});

browserTest("a line that is gone is told, though its photograph was scaled anew", async (browser) => {
  const css = "<style>main p { display: none } main { height: 240px; background-size: auto, 150% }</style>";
  const { causes } = await compare(await shootStory(browser, PAGE), await shootStory(browser, PAGE + css));
  assert.ok(causes.some(({ what }) => what === "removed"), JSON.stringify(causes));
});
