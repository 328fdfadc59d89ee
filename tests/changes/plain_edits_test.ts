// Edits that a stylesheet sees every day, on a small page with other text that stays.
import { PHOTOGRAPH, testStories } from "../support/stories.ts";

const PAGE =
  `<style>body { margin: 0 24px; font-family: Inter } nav { margin: 0 -24px; padding: 12px 24px; background: #f3f4f6 }
  nav a { margin-right: 20px } .card { width: 200px; padding: 16px; border: 1px solid #dadde2; background: #f3f4f6 }
  button { padding: 6px 16px; border: 0; border-radius: 6px; background: #2563eb; color: #fff; font: inherit }</style>
  <nav><a>Routes</a><a>Fares</a><a>Contact</a></nav><h2>Island ferries</h2>
  <p id="lead">Each order is packed on the day that it is placed, and leaves the depot before six in the evening, unless the
  <span id="link">morning ferry</span> is late or the wind is high.</p>
  <div class="card"><p>Any route until dusk</p><button>Buy now</button></div><ul><li>Dogs travel free<li>Prams fold flat</ul>`;

const RING = `<body style="background: #eee"><h2>Island ferries</h2><p>Boats leave on the hour from the north pier</p>
  <div id="ring" style="position: fixed; left: 200px; top: 200px; width: 86px; border: 2px solid #df0031; border-radius: 50%;
  font: 40px/86px Inter; text-align: center">A</div>`;

const story = (css, ...causes) => [PAGE, css, causes], against2x = (css, ...causes) => [...story(css, ...causes), "2x"];

testStories("plain edits", {
  "a border that is dashed": story(".card { border-style: dashed }", { what: /^(other|color)$/ }),
  "one that is dashed, beside another edit": story(
    ".card { border-style: dashed } h2 { color: #c00 }",
    { of: "text" },
    {},
  ),
  "a line under a bar, which pushes the page": story("nav { border-bottom: 1px solid #888 }", { to: "#888888" }),
  "a button that is scaled has no new border": story("button { transform: scale(1.1) }", { what: "text-size" }),
  "a label on a fill that became a gradient keeps its colour": story(
    "button { background: linear-gradient(90deg, #2563eb, #9333ea) }",
    { what: "gradient" },
  ),
  "a heading that is centred": story("h2 { text-align: center }", {
    what: "alignment",
    from: "left",
    to: "center",
    description: /aligned center, not left/,
  }),
  "the same, against an export": against2x("h2 { text-align: center }", { what: "alignment" }),
  "a card that is pushed a little, to the other margin": [
    `${PAGE}<style>.card { width: 390px }</style>`,
    ".card { margin-left: 8px }",
    [{ what: "space" }],
  ],
  "a centred card that is wider has not realigned what it holds": [
    `<div class="card" style="width: 260px; margin: 20px auto; padding: 30px; background: #e5e7eb; font-family: Inter">
    <h3>Book a crossing</h3><p>Departure<span style="float: right">Change date</span></p><div style="height: 30px; background: #fff"></div>
    <p id="last">Return too</p></div>`,
    ".card { width: 300px !important } #last { margin-left: -4px }",
    [{ what: "size" }, { what: "space" }],
  ],
  "a paragraph with less room": story("#lead { max-width: 300px }", { what: "size", axis: "x" }),
  "a paragraph with an indent": story("#lead { text-indent: 40px }", { what: "space", axis: "x" }),
  "the same indent, against an export": against2x("#lead { text-indent: 40px }", { what: "space", axis: "x" }),
  "a paragraph with wider spaces": story("#lead { word-spacing: 4px }", { what: "space", axis: "x" }),
  "links that are underlined, against an export": against2x("nav a { text-decoration: underline }", { what: "added" }),
  "an underline in a line is no other word": against2x("#link { text-decoration: underline }", { what: "added" }),
  "bold letters have no underline": against2x("#lead { font-weight: 900 }", { what: "text-weight" }),
  "nor have bold serifs": [
    `<p>Boats leave on the hour.<p style="font: 13px 'Liberation Serif'" id="note">Lanterns illuminate the harbour mouth</p>`,
    "#note { font-weight: 700 !important }",
    [{ what: "text-weight" }],
    "2x",
  ],
  "a highlight that takes the colour around it keeps its place": [
    `<nav style="width: 184px; padding: 12px; background: #f3f4f6; font: 14px/20px Inter"><b>Depot</b>
    <div id="on" style="padding: 8px; border-radius: 6px; background: #d7e0f4">Home</div><p>Orders</p></nav>`,
    "#on { background: none !important }",
    [{ what: "color", of: "fill" }],
  ],
  "a row that is gone takes its tag along, though every row has that tag": [
    `<style>td { width: 100px; padding: 6px; font: 14px/20px Inter } i { padding: 2px 8px; background: #dcfce7 }</style>
    <table>${
      ["North pier", "Mill lane", "Hill station"].map((name, i) =>
        `<tr><td>#10${i}4<td>${name}<td><i>Paid</i><td>$${i}8.60`
      ).join("")
    }</table>`,
    "tr:nth-child(2) { display: none }",
    [{ what: "removed" }],
  ],
  "words that are gone from a heading are no shadow": [
    `${PAGE}<h1 style="position: fixed; top: 300px; font: 46px sans-serif; letter-spacing: -1px">Hi. I'm <b>Jade Dock</b>.</h1>`,
    "h1 b { display: none }",
    [{ what: /^(text|removed)$/ }],
  ],
  "the last button is gone, and not pushed out of view": [
    `<main style="height: 300px; padding: 20px; background: #3ba0f5; color: #fff"><h2>Island ferries</h2>
    <p>Boats leave on the hour</p><div id="buy" style="width: 90px; padding: 8px; background: #125">Buy now</div></main>`,
    "h2 { margin-bottom: 24px } #buy { display: none }",
    [{ what: "space" }, { what: "removed", description: /at \(20, \d+\)\.$/ }],
  ],
  "a title is gone from amid a rule": [
    `${PAGE}<div style="background: linear-gradient(#aaa, #aaa) center / 100% 4px no-repeat; text-align: center">
    <b id="title" style="padding: 0 16px; background: #fff">A MAJOR TITLE</b>&nbsp;</div>`,
    "#title { display: none }",
    [{ what: "size" }, { what: "removed", description: /^Text, 1\d\d×1\d, was removed at \(17\d, / }],
  ],
  "a letter that grew a stem is no shadow": [
    `${PAGE}<p style="font: 13px Lato">It is <span id="a">n</span><span id="b" hidden>h</span>ot today</p>`,
    "#a { display: none } #b { display: inline }",
    [{ what: "text" }],
  ],
  "a dotted underline has another colour, and its link has not": [
    `${PAGE}<style>#link { color: #aaa; border-bottom: 1px dotted #aaa; display: inline-block; line-height: 16px }</style>`,
    "#link { border-color: #587357 }",
    [{ what: "color", of: "border", from: "#aaaaaa", to: "#587357" }],
  ],
  "a paragraph with wide leading wraps anew after a lighter word": [
    `<p style="font: 15px/33px sans-serif; letter-spacing: 1px"><b>Morning boats and trams</b> leave from the north pier on the
    hour, unless the wind is high or the tide is too low for a crossing to the outer isles.</p>`,
    "b { font-weight: 400 }",
    [{ what: "text-weight" }],
  ],
  "a ring that is the colour of the page inside keeps its colour, against an export": [RING, "", [], "2x"],
  "that ring has another colour": [RING, "#ring { border-color: #36c !important }", [{ what: "color" }], "2x"],
  "the same, against a JPEG": [RING, "#ring { border-color: #36c !important }", [{ to: "#3366cc" }], "jpeg"],
  "a line is gone from a box that was given a gradient": [
    `<h2>Island ferries</h2><div id="box" style="padding: 30px; color: #fff; background: #245">
    <p id="line">Fares for the winter</p><p>Routes</p></div>`,
    "#box { background: linear-gradient(90deg, #245, #846) !important } #line { visibility: hidden }",
    [{ what: "gradient" }, { what: "removed" }],
  ],
  "a page that loses its only words is still there": [
    `<body style="background: #222"><div style="height: 400px; background: linear-gradient(#765, #222) 0 0 / 40% 100% no-repeat"></div>
    <nav style="position: fixed; inset: 100px 0 auto; padding: 20px; color: #fff; background: #222">Island ferries</nav>`,
    "nav { display: none }",
    [{}, { what: "removed", description: /^Text/ }],
  ],
  "a portrait is mirrored right under a gap that grew": [
    `<h2>Island ferries</h2><div id="face" style="width: 40px; height: 40px; background: ${PHOTOGRAPH}; filter: contrast(2)"></div>
    <p>Boats leave on the hour</p>`,
    "#face { scale: -1 1 } h2 { margin-bottom: 20px }",
    [{ what: "space" }, { what: "picture" }],
  ],
  "a rule is gone from among things that were pushed": [
    `<h2>Island ferries</h2><p>Boats leave on the hour</p><p>Dogs travel free</p><hr style="border: 0; height: 1px; background: #bbb"><p>Fares</p>`,
    "hr { visibility: hidden } h2 { margin-top: 30px }",
    [{ what: "space" }, { what: "removed" }],
  ],
  "a thing that is gone does not account for the text above it sinking much further": [
    `<h2>Island ferries</h2><p id="lead">Boats leave on the hour</p><p style="position: absolute; top: 260px">Dogs travel free</p>
    <div style="position: absolute; top: 90px; width: 140px; height: 44px; background: #f2b544"></div>`,
    "div { display: none } #lead { margin-top: 138px }",
    [{ what: "space", axis: "y" }, { what: "removed" }],
  ],
  "a line through a heading is no typeface": story("h2 { text-decoration: line-through }", { what: "added" }),
  "square bullets": [
    `${PAGE}<style>body { background: #0f172a; color: #e2e8f0; font-family: Lato }</style>`,
    "ul { list-style: square }",
    [{}],
  ],
});
