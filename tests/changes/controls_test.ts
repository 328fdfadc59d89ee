// Everyday parts of an interface, whose edits are no words, gaps or shadows.
import { testStories } from "../support/stories.ts";

const page = (html, style = "") =>
  `<style>main { margin: 20px } ${style}</style><main><h2>Island ferries</h2>
  <p>Boats leave on the hour from the north pier</p>${html}<p>Dogs and prams travel free</p></main>`;
const NOTE = page(
  '<div id="e">Delays are likely today</div>',
  "#e { padding: 12px; width: 240px; border: 1px solid #64748b }",
);
const BAR = page(
  '<div id="track"><div id="e"></div></div>',
  "#track { width: 320px; background: #e5e7eb } #e { height: 4px; width: 70%; background: #16a34a }",
);
const WORD = page('<p>Boats to <span id="e">Colonsay</span> leave at noon</p>');
const curve = (dip) => `path("M4 40 L52 16 L100 ${dip} L148 8 L196 24")`;

const DARK = `<style>body { display: flex; font: 14px/20px Lato; color: #e2e8f0; background: #0f172a }
  aside { width: 120px; min-height: 400px; background: #1e293b } main { flex: 1; padding: 16px }
  a, div { display: flex; gap: 8px; align-items: center } a { margin: 6px; padding: 6px 8px; border-radius: 6px; color: #94a3b8 }
  #on { color: #fff; background: #334155 } svg { width: 16px; fill: none; stroke: currentColor; stroke-width: 2 }
  b { width: 32px; margin: 8px 0; border-radius: 50%; font-weight: 400; line-height: 32px; text-align: center; background: #6366f1 }
  small { margin-left: auto; font-size: 12px; color: #64748b }</style>
  <aside><a id="on"><svg viewBox="0 0 16 16"><path d="M2 8l6-6 6 6v6H2z"/></svg>Home</a><a>Routes</a></aside>
  <main><h2>Today</h2>${
  ["Oban", "Mallaig"].map((name) => `<div><b>${name[0]}</b>${name} pier<small>5 min ago</small></div>`).join("")
}</main>`;

/** These are told alike against an export. */
const STORIES = {
  "a border is thicker": [NOTE, "#e { border-width: 2px }", [{ what: "size", of: "border", from: 1, to: 2 }]],
  "a border is thicker, and its box as large as it was": [
    `${NOTE}<style>#e { box-sizing: border-box; height: 60px }</style>`,
    "#e { border-width: 3px }",
    [{ description: /^A border is 3 px thick, not 1,/ }],
  ],
  "a rule is thicker": [
    page("<hr>", "hr { border: 0; border-top: 1px solid #94a3b8 }"),
    "hr { border-width: 3px }",
    [{ what: "size", of: "border", axis: "y", from: 1, to: 3 }],
  ],
  "a progress bar is shorter": [BAR, "#e { width: 25% }", [{ what: "size", from: 224, to: 80 }]],
  "one step of a row is done": [
    page(
      "<div><i></i><i></i><i id='e'></i><i></i></div>",
      "i { display: inline-block; width: 70px; height: 6px; margin-right: 6px; background: #e5e7eb } i:nth-child(-n + 2) { background: #2563eb }",
    ),
    "#e { background: #2563eb }",
    [{ what: "color", from: "#e5e7eb", to: "#2563eb" }],
  ],
  "a column of a chart is taller": [
    page(
      "<div><i></i><i id='e'></i><i></i></div>",
      "div { display: flex; gap: 12px; align-items: end; height: 110px } i { width: 36px; height: 90px; background: #6366f1 } #e { height: 60px }",
    ),
    "#e { height: 85px }",
    [{ what: "size", axis: "y", from: 60, to: 85 }],
  ],
  "a switch is on": [
    page(
      '<div style="display: flex; gap: 12px">Alerts <div id="e"><i></i></div></div>',
      `#e { width: 44px; height: 24px; border-radius: 12px; background: #cbd5e1 }
      i { float: left; margin: 2px; width: 20px; height: 20px; border-radius: 50%; background: #fff }`,
    ),
    "#e { background: #2563eb } i { float: right }",
    [{ what: "picture" }],
  ],
  "a curve has another dip": [
    page(
      '<svg width="200" height="60"><path fill="none" stroke="#2563eb" stroke-width="2"/></svg>',
      `path { d: ${curve(28)} }`,
    ),
    `path { d: ${curve(44)} }`,
    [{ what: "picture" }],
  ],
  "a word is highlighted": [WORD, "#e { background: #fde68a }", [{ of: "fill", from: "#ffffff", to: "#fde68a" }]],
  "a button and its label both have another colour": [
    page('<div id="e">Book a crossing</div>', "#e { width: 130px; padding: 12px; color: #fff; background: #0f766e }"),
    "#e { color: #fde8d0; background: #7e22ce }",
    [{ of: "fill", to: "#7e22ce" }, { description: /^Text went from #ffffff to #fde/ }],
  ],
  "a word is struck out": [WORD, "#e { text-decoration: line-through }", [{ what: "added" }]],
  "a tooltip lies over some words": [
    page(
      '<div id="e">Every sixty minutes</div>',
      `#e { display: none; position: absolute; left: 120px; top: 40px; padding: 6px 10px;
    border-radius: 6px; font-size: 13px; color: #fff; background: #111 }`,
    ),
    "#e { display: block }",
    [{ what: "added" }],
  ],
  "a square is a disc, and as large as it was": [
    page('<div id="e"></div>', "#e { width: 56px; height: 56px; border-radius: 6px; background: #94a3b8 }"),
    "#e { border-radius: 50% }",
    [{ what: "radius" }],
  ],
};

testStories("controls", {
  ...STORIES,
  ...Object.fromEntries(
    Object.entries(STORIES).map(([name, story]) => [`${name}, against an export`, [...story, "2x"]]),
  ),
  "a pale field has round ends, against an export": [
    page(
      '<input placeholder="Search routes">',
      "body { background: #f8fafc } input { padding: 6px; width: 200px; border: 1px solid #cbd5e1; border-radius: 6px; font: 14px Inter }",
    ),
    "input { border-radius: 20px }",
    [{ what: "radius" }],
    "2x",
  ],
  "a bar and its label swap their colours": [
    page("<p id='e'>Timetables</p>", "#e { padding: 8px; color: #fff; background: #4f46e5 }"),
    "#e { color: #4f46e5; background: #eef }",
    [{ of: "fill" }, { of: "text" }],
  ],
  "a card has gained a border on one side": [
    `${NOTE}<style>#e { border: 0; border-left: 1px solid #e2e8f0; background: #f8fafc }</style>`,
    "#e { border-left: 4px solid #4f46e5 }",
    [{ of: "border", to: "#4f46e5" }],
  ],
  "a button has gone to the other end of its row": [
    page(
      "<div><button id='e'>Save</button><button>Cancel</button></div>",
      "button { margin-right: 8px; padding: 7px 14px; border: 1px solid #475569; background: none; font: 14px Lato } #e { color: #fff; background: #6366f1 }",
    ),
    "#e { float: right }",
    [{ what: "moved" }],
  ],
  "an avatar has a ring, against an export": [
    page(
      "<div id='e'>O</div>",
      "body { color: #e2e8f0; background: #0f172a } #e { width: 32px; border-radius: 50%; font: 14px/32px Lato; text-align: center; background: #6366f1 }",
    ),
    "#e { box-shadow: 0 0 0 2px #fff }",
    [{ of: "border" }],
    "2x",
  ],
  "small grey text on a dark page is lighter, against an export": [
    DARK,
    "small { color: #94a3b8 }",
    [{ of: "text" }],
    "2x",
  ],
  "a row has lost its fill, and has no side at its icon": [
    DARK,
    "#on { color: #94a3b8; background: none }",
    [{ what: "color" }, { what: "color" }],
  ],
  "discs have become squares, and have no border, against an export": [DARK, "b { border-radius: 2px }", [{
    what: "radius",
  }], "2x"],
  "a thick border is darker, and no thicker": [
    `${NOTE}<style>#e { border: 2px solid #808080 }</style>`,
    "#e { border-color: #000 }",
    [{ what: "color" }],
  ],
  "a card has a shadow for its border, against an export": [
    `${NOTE}<style>body { background: #f8fafc } #e { height: 100px; border-color: #e2e8f0; border-radius: 8px; background: #fff }</style>`,
    "#e { border-color: transparent; box-shadow: 0 2px 8px #0002 }",
    [{ what: "shadow" }],
    "2x",
  ],
  "a border is dashed, with its gaps in line": [
    `${NOTE}<style>#e { padding: 16px; border: 2px solid #94a3b8 }</style>`,
    "#e { border-style: dashed }",
    [{ what: "other" }],
  ],
  "a border is gone": [NOTE, "#e { border-color: transparent }", [{ of: "border", from: "#64748b", to: "#ffffff" }]],
  "a pale border is gone, and its box is no taller, against an export": [
    `${NOTE}<style>#e { border-color: #cbd5e1 }</style>`,
    "#e { border-color: transparent }",
    [{ what: /color|shadow/ }],
    "2x",
  ],
  "a border is dashed": [`${NOTE}<style>#e { border: 2px solid #94a3b8 }</style>`, "#e { border-style: dashed }", [{
    what: "other",
  }]],
  "a piece of code has a fill, and the words beside it are as they were": [
    page("<p>Run <code>npm install</code> first</p>", "code { padding: 2px 4px; border-radius: 4px }"),
    "code { background: #f1f5f9 }",
    [{ of: "fill" }],
  ],
  "one more star is lit": [
    page(
      "<p id='stars'><b>★★★</b><span id='e'>★</span>★ <small>128 reviews</small></p>",
      "#stars { font-size: 22px; color: #d1d5db } b { font-weight: 400; color: #f59e0b } small { color: #222 }",
    ),
    "#e { color: #f59e0b }",
    [{ what: "color", to: "#f59e0b" }],
  ],
  "bars are pushed by gaps that no text shares": [
    page(
      ["Minutes", "Storage"].map((name) => `<p class="name">${name}</p><div class="track"><i></i></div>`).join(""),
      ".track { width: 400px; background: #e8ebf3 } i { display: block; width: 60%; height: 10px; background: #4e73df } p { margin: 6px 0 }",
    ),
    ".name { margin-bottom: 21px } .track { margin-bottom: 21px }",
    [{ what: "space" }],
  ],
});
