import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { browserTest } from "../../support/browser.ts";
import { checkEdits, lines } from "../../support/edited_pages.ts";

const stock = (edited) => edited ? "Sold out" : "In stock";
const says = (pattern) => ({ status, reason }) => assert.match(`${status}: ${reason}`, pattern);
const TOLD = says(/^changed: .*"In stock" → "Sold out"/);
const passes = ({ status, reason, warnings }) => assert.deepEqual([status, warnings], ["passed", undefined], reason);
const inView = (code) =>
  `<script>new IntersectionObserver(([{ isIntersecting: seen }]) => { ${code} }, { threshold: 1 }).observe(late)</script>`;
const revealed = (edited) =>
  `${lines(40)}<div id="late" style="opacity:0;transition:opacity 9s">${stock(edited)}</div>${lines(20)}` +
  inView("if (seen) late.style.opacity = 1");

browserTest("what a page draws only in view is captured", async (browser, t) => {
  await checkEdits(browser, t, {
    "an observer": { html: revealed, check: TOLD },
    "a stopped clock": {
      html: revealed,
      act: async (page) => await page.clock.install({ time: 0 }).then(() => page.clock.pauseAt(1e6)),
      check: TOLD,
    },
    "a debounced scroll listener": {
      html: (edited) =>
        `${lines(40)}<div id="late" style="opacity:0">${stock(edited)}</div><script>let timer;
        onscroll = () => { clearTimeout(timer); timer = setTimeout(() => scrollY > 600 && (late.style.opacity = 1), 30) }</script>`,
      check: TOLD,
    },
    "a request on the way": {
      html: () =>
        `${lines(40)}<div id="late" style="height:24px"></div>` +
        inView('if (seen) fetch("/slow").then((reply) => reply.text()).then((text) => late.textContent = text)'),
      files: (edited) => ({ "/slow": stock(edited) }),
      check: TOLD,
    },
    "content-visibility": {
      html: (edited) =>
        `${lines(90)}<div style="content-visibility:auto;contain-intrinsic-size:0 900px"><b>${stock(edited)}</b></div>`,
      after: async (page) => assert.doesNotMatch(await page.content(), /onionskin/),
      check: TOLD,
    },
    "a view timeline": {
      html: (edited) =>
        `<style>@keyframes enter { from { opacity: 0 } } b { display: block; animation: enter both; animation-timeline: view() }</style>
        ${lines(40)}<b>${stock(edited)}</b>${lines(20)}`,
      check: TOLD,
    },
    "what hides again": {
      html: (edited) =>
        `${lines(40)}<div id="late" style="opacity:0">${stock(edited)}</div>${lines(5)}` +
        inView("late.style.opacity = +seen"),
      check: says(/^changed: out of view in #late: .*"Sold out"/),
    },
    "the scroll position counts for nothing, and is put back": {
      html: () =>
        `<style>html { scroll-behavior: smooth }</style><nav style="position:sticky;top:0;background:gold">Menu</nav>${
          lines(60)
        }`,
      act: (page, edited) => page.evaluate(`scrollTo({ top: ${edited ? 500 : 0}, behavior: "instant" })`),
      after: async (page, edited) => assert.equal(await page.evaluate("scrollY"), edited ? 500 : 0),
      check: passes,
    },
    "a hover far down is kept": {
      html: (edited) =>
        `<style>.far:hover { color: ${edited ? "red" : "blue"} } .line:hover { background: gold }</style>${
          lines(40)
        }<div class="far">Far</div>`,
      act: (page) => page.hover(".far"),
      after: async (page) => await page.waitForFunction("document.querySelector('.far:hover')"),
      check: says(/^changed: \.far color: #0000ff → #ff0000, in \.far:hover$/),
    },
    "a menu that scrolling would close stays open": {
      html: (edited) =>
        `<div id="menu" role="menu" style="position:absolute;background:white">${stock(edited)}</div>${lines(40)}
        <script>addEventListener("scroll", () => menu.remove(), true)</script>`,
      check: TOLD,
    },
  });
});

browserTest("an edit that a pane hides is a change, which expand also shows", async (browser, t) => {
  const list = (edited) => lines(40, (at) => at === 35 ? stock(edited) : `Line ${at}`);
  const shell = (edited) =>
    `<div style="position:fixed;inset:0;display:grid;grid-template-rows:40px minmax(0,1fr) 30px;overflow:hidden">
    <header>Top</header><main style="overflow:auto">${list(edited)}</main><footer>End</footer></div>`;
  await checkEdits(browser, t, {
    text: { html: shell, check: says(/^changed: out of view in main: .*"In stock" → "Sold out"$/) },
    "a style, beside a change that shows": {
      html: (edited) =>
        `<h1>${stock(edited)}</h1><div id="log" style="height:60px;overflow:auto">${lines(9)}<b style="color:${
          edited ? "red" : "blue"
        }">!</b></div>`,
      check: says(/^changed: 1\. h1 text.*; 2\. out of view in #log: .*color: #0000ff → #ff0000$/),
    },
    "a removal, sideways": {
      html: (edited) =>
        `<div id="strip" style="overflow-x:auto;white-space:nowrap"><i style="margin-right:900px">a</i>${
          edited ? "" : "<b>Gone</b>"
        }<u>z</u></div>`,
      check: says(/^changed: out of view in #strip: removed/),
    },
    "the pane's own text": {
      html: (edited) => `<pre style="height:48px;overflow:auto">${"line\n".repeat(9)}${stock(edited)}</pre>`,
      check: says(/^changed: out of view in pre: .*Sold out/),
    },
    "slotted into a shadow tree": {
      html: (edited) =>
        `<div><template shadowrootmode="open"><div class="feed" style="height:48px;overflow:auto"><slot></slot></div></template>${
          list(edited)
        }</div>`,
      check: says(/^changed: out of view in \.feed: .*Sold out/),
    },
    "an id is no such edit": {
      html: (edited) => `<div style="height:48px;overflow:auto">${lines(9)}<input id="n${+edited}"></div>`,
      check: passes,
    },
    expanded: {
      html: shell,
      options: { expand: ["main"] },
      act: (page) => page.evaluate("document.querySelector('main').scrollTop = 50"),
      after: async (page) => assert.equal(await page.evaluate("document.querySelector('main').scrollTop"), 50),
      check(result) {
        TOLD(result);
        assert.deepEqual([result.currentSize.height, result.dom.styleCheck], [40 + 40 * 24 + 30, "match"]);
      },
    },
  });
});

browserTest("a mask covers only what its element paints", async (browser, t) => {
  const map = (edited, style = "") =>
    `<div id="map" style="height:300px;background:${edited ? "tan" : "teal"};${style}"></div>`;
  const over = (text, style = "") =>
    `<div style="position:absolute;top:90px;left:90px;padding:20px;${style}">${text}</div>`;
  const options = { mask: ["#map"] }, CARD = "background:white;border-radius:16px";
  const beneath = (style, inner = "") => ({
    html: (edited) => `<div id="map" style="position:absolute;inset:0;${style}">${inner}</div><p>${stock(edited)}</p>`,
    options,
    check: TOLD,
  });
  await checkEdits(browser, t, {
    transparent: beneath("background:teal;opacity:0"),
    "an empty layer with one toast": beneath("", '<b style="position:absolute;bottom:0;background:gold">Saved</b>'),
    "behind the text": beneath("background:tan;z-index:-1"),
    "cut by its pane": {
      html: (edited) => `<div style="height:50px;overflow:hidden">${map(edited)}</div><p>${stock(edited)}</p>`,
      options,
      check: TOLD,
    },
    "a card above it": { html: (edited) => map(edited) + over(stock(edited), CARD), options, check: TOLD },
    "a new card above it": {
      html: (edited) => map(edited) + (edited ? over("Oops", CARD) : ""),
      options,
      check: says(/^changed: added .*Oops/),
    },
    "a caption above it": { html: (edited) => map(edited) + over(stock(edited)), options, check: TOLD },
    "the same card above it": { html: (edited) => map(edited) + over("Hello", CARD), options, check: passes },
    "a card beneath it": {
      html: (edited) => map(edited, "position:relative;z-index:1") + over("Hello", CARD),
      options,
      check: passes,
    },
    "at a fractional scale": {
      html: (edited) => `<div style="margin:33.4px 50.6px;width:70.7px">${map(edited, "height:20.3px")}</div>`,
      context: { deviceScaleFactor: 1.75 },
      options,
      check: passes,
    },
    "on a page that overflows to the left": {
      html: (edited) => `<body dir="rtl"><div style="width:900px"></div>${map(edited, "width:80px")}`,
      options,
      check: passes,
    },
  });
});

browserTest("against a baseline that was not scrolled through, the reason says so", async (browser, t) => {
  // As the first release would have: nothing is revealed, and neither scrolling nor loads are recorded.
  const tamper = (project) => {
    const path = ".onionskin/baselines/old/metadata.json";
    const { scrolling: _, failedLoads: __, ...rest } = JSON.parse(readFileSync(project.path(path), "utf8"));
    project.write(path, rest);
  };
  const html = (edited) => edited ? revealed(false) : revealed(false).replace("if (seen)", "if (false)");
  await checkEdits(browser, t, {
    old: { html, check: says(/^changed: the baseline was captured without scrolling.* shows more/) },
  }, { tamper });
});
