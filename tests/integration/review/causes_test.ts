import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { explainResult } from "../../../src/present/explanation.ts";
import { outlineResults } from "../../../src/report/outline.ts";
import { describeBoxed, numberedList } from "../../../src/present/causes.ts";
import { browserTest } from "../../support/browser.ts";
import { checkEdits, lines } from "../../support/edited_pages.ts";
import { png } from "../../support/project.ts";

const is = (verdict, reason) => (result) => {
  assert.equal(result.verdict, verdict, result.reason);
  (reason instanceof RegExp ? assert.match : assert.equal)(result.reason, reason);
};
const plot = (edited) =>
  `<canvas id="plot" width="200" height="60"></canvas><script>plot.getContext("2d").fillRect(9, 9, ${
    edited ? 30 : 20
  }, 20)</script>`;
const styled = (body, css) => ({
  html: (edited) => `<link rel="stylesheet" href="/app.css">${typeof body === "string" ? body : body(edited)}`,
  files: (edited) => ({ "/app.css": css(edited) }),
});
const theme = (edited) =>
  `@layer theme, utilities;
  @layer utilities { .px-4 { padding-inline: 16px } .bg-action { background: var(--action) } .text-action { color: var(--action) } }
  @layer theme { :root { --blue: ${edited ? "oklch(0.627955 0.257683 29.2339)" : "#0000ff"}; --action: var(--blue) } }`;

browserTest("a cause names the line that was edited", async (browser, t) => {
  const { results } = await checkEdits(browser, t, {
    "a custom property behind another": {
      ...styled('<button class="px-4 bg-action">Pay</button><p>Total</p><button>Back</button>', theme),
      check: is("style-only", /^--blue in :root of app.css changed button "Pay" background-color: #0000ff → #ff0000/),
    },
    "the same on another page, beside a random id": {
      ...styled((edited) => `<a data-testid="help" class="text-action">Help</a><input id="q${+edited}">`, theme),
      check: is(
        "style-only",
        /^--blue .*\[data-testid="help"\] color: .*; 1 other edit changes no pixel .*"id".*volatileAttributes/,
      ),
    },
    "a rule in a media query, among weaker ones": {
      ...styled(
        '<div class="box tall">Hi</div>',
        (edited) =>
          `@media (min-width: 1px) { div.box { padding-top: ${
            edited ? 20 : 10
          }px } } .tall { padding: 2px; background: tan }`,
      ),
      check: is("style-only", ".box padding-top: 10px → 20px, in div.box of app.css"),
    },
    "a class": {
      ...styled(
        (edited) => `<h2 class="px-4 text-${edited ? "red" : "blue"}">Plans</h2>`,
        () => ".text-red { color: red } .text-blue { color: blue }",
      ),
      check: is("structural", 'heading "Plans" color: #0000ff → #ff0000, by class text-blue → text-red'),
    },
    "a class that is hashed anew with its rule": {
      ...styled(
        (edited) => `<button class="css-${edited ? "k4j2x9" : "p0q7w1"}">Go</button>`,
        (edited) => edited ? ".css-k4j2x9 { color: red }" : ".css-p0q7w1 { color: blue }",
      ),
      check: is("style-only", /^button "Go" color: #0000ff → #ff0000/),
    },
    "an attribute further up": {
      ...styled(
        (edited) => `<main data-tone="${edited ? "loud" : "calm"}"><p class="note">Hi</p></main>`,
        () => "[data-tone=loud] .note { color: red }",
      ),
      check: is("structural", /^\.note color: #000000 → #ff0000, by .*data-tone: "calm" → "loud"$/),
    },
    "inside two new wrappers of its own tag": {
      ...styled(
        (edited) => `${edited ? "<div><div>" : ""}<div class="tag">New</div>`,
        (edited) => `.tag { color: ${edited ? "red" : "blue"} }`,
      ),
      check: is("style-only", /^\.tag color: #0000ff → #ff0000, in app.css; 2 other edits change no pixel$/),
    },
    "resized inside a new wrapper": {
      ...styled(
        (edited) => `${edited ? "<div>" : ""}<p class="tag">New</p>`,
        (edited) => `.tag { padding: ${edited ? 9 : 2}px; background: tan }`,
      ),
      check: is("style-only", /^\.tag padding: 2px → 9px, in app.css; 1 other edit/),
    },
    "an element with no words and only utility classes": {
      ...styled(
        '<div class="flex h-8"></div><div></div>',
        (edited) => `.h-8 { height: 32px; background: ${edited ? "red" : "blue"} }`,
      ),
      check: is("style-only", "div at (0, 0) background-color: #0000ff → #ff0000, in .h-8 of app.css"),
    },
    "out of a wrapper that drew a frame": {
      html: (edited) => `<nav>${edited ? "" : '<div class="frame" style="background:tan">'}<a>One</a> <a>Two</a></nav>`,
      check: is("structural", 'removed the wrapper .frame around "One Two"'),
    },
    "an element in another parent is not compared": {
      html: (edited) =>
        `<header>Top ${edited ? "" : "<b>Go</b>"}</header><footer>End ${edited ? "<b>Go</b>" : ""}</footer>`,
      check: ({ dom }) => assert.equal(dom.styleCheck, "unavailable"),
    },
  });
  const { names } = results.groups.find(({ signal }) => signal.includes("--blue"));
  assert.deepEqual(names, ["a custom property behind another", "the same on another page, beside a random id"]);
});

browserTest("pixels lead, and what no edit explains says so", async (browser, t) => {
  const font = (edited) =>
    `<style>@font-face { font-family: House; src: ${
      edited ? "url(/gone.woff2)" : 'local("DejaVu Serif"), local("Liberation Serif")'
    } }</style>`;
  const { named, results } = await checkEdits(browser, t, {
    "a canvas among edits that do not show": {
      html: (edited) =>
        `<section style="position:relative;z-index:${+edited}" data-at="${+edited}">${
          plot(edited)
        }</section><p hidden>${edited}</p>`,
      check: is("concentrated", /^#plot \(canvas\) changed in .*no edit explains it; 1 other edit changes no pixel/),
    },
    "a canvas that an insertion pushed": {
      html: (edited) => `${edited ? "<h1>Sale</h1>" : ""}${lines(2)}${plot(edited)}${lines(2)}`,
      check: ({ causes }) =>
        assert.deepEqual(causes.map(({ elements, unexplained }) => [elements[0].selector, unexplained]).sort(), [[
          "#plot",
          true,
        ], ["h1", undefined]]),
    },
    "a canvas among more edits than the pixels list": {
      html: (edited) =>
        Array.from(
          { length: 16 },
          (_, at) => `<hr style="height:30px;border:0;background:hsl(${at * 20} 90% var(--light))">`,
        ).join("") +
        `<style>:root { --light: ${edited ? 30 : 70}% }</style>${plot(edited)}`,
      check: is("style-only", /^1\. --light: 70% → 30% [^;]*; 2\. #plot \(canvas\) changed[^;]*$/),
    },
    "an unrecorded change behind more findings than a result lists": {
      html: (edited) =>
        Array.from(
          { length: 16 },
          (_, at) => `<hr style="height:30px;border:0;background:hsl(${at * 20} 90% var(--light))">`,
        ).join("") +
        `<style>:root { --light: ${edited ? 30 : 70}% } li::marker { color: ${edited ? "red" : "blue"} }</style>` +
        '<ul><li id="point">One</li></ul>',
      check({ causes, causesOmitted }) {
        assert.deepEqual([causes.map(({ unexplained }) => unexplained), causesOmitted], [[undefined, true], undefined]);
      },
    },
    "a card that went, with no DOM to say so": {
      html: (edited) =>
        [["div", "tan", 90], ["aside", "teal", 50], ["nav", "plum", 70]].slice(+edited).map(([tag, fill, height]) =>
          `<${tag} style="margin:20px;height:${height}px;background:${fill}">The ${tag}</${tag}>`
        ).join(""),
      check({ causes: [{ what, elements, boxes }] }) {
        assert.deepEqual([what, elements.map(({ selector }) => selector)], ["removed", ["div"]]);
        assert.deepEqual(boxes, [{ source: { x: 20, y: 20, width: 360, height: 90 } }]);
      },
    },
    "a stylesheet that fails": {
      ...styled(
        "<h1>Title</h1><p>Words</p>",
        (edited) => edited ? undefined : "h1 { color: teal } p { margin-left: 40px }",
      ),
      check: is("style-only", /^the stylesheet "\/app.css" failed to load[^;]*$/),
    },
    "a background that fails": {
      html: () => '<div class="hero" style="height:40px;background:url(/back.png)"></div>',
      files: (edited) => ({ "/back.png": edited ? undefined : png([[0, 0, 9, 9, 0]], 9, 9) }),
      check: is("large", 'the image "/back.png" failed to load, which shows in .hero'),
    },
    "a font that fails, in another environment": {
      html: (edited) => `${font(edited)}<p style="font-family:House,monospace">Quarterly figures</p>`,
      check({ verdict, reason, environment }) {
        assert.match(reason, /^the font "House" failed to load/);
        assert.deepEqual([verdict === "rendering-drift", environment.drift], [false, false]);
      },
    },
    "a long word on a phone": {
      html: (edited) => `<p class="address">${"w".repeat(edited ? 60 : 9)}</p>`,
      context: { viewport: { width: 360, height: 640 }, isMobile: true },
      check(result) {
        is("size-changed", /^overflow: \.address overflows the viewport by \d+ px\. Changed: \.address text/)(result);
        assert.equal(result.environment, undefined);
      },
    },
  }, {
    tamper(project) {
      rmSync(join(project.root, ".onionskin/baselines/a card that went, with no DOM to say so/dom.html"));
      const metadata = { scrolling: {}, failedLoads: [], environment: { os: "plan 9" } };
      project.write(".onionskin/baselines/a font that fails, in another environment/metadata.json", metadata);
    },
  });

  await t.step("every face numbers the causes alike", () => {
    const result = named["a canvas that an insertion pushed"],
      told = result.causes.map(({ description }) => description);
    const entry = outlineResults(results, "review").sections.flatMap(({ entries }) => entries).find(({ name }) =>
      name === result.name
    );
    assert.ok(result.reason.includes(`1. ${told[0]}; 2. ${told[1]}`), result.reason);
    assert.deepEqual(
      explainResult(result).causes.map(({ cause, description }) => [cause, description]),
      told.map((text, at) => [at + 1, text]),
    );
    assert.deepEqual(numberedList(entry).causes.map(describeBoxed), told);
  });
});
