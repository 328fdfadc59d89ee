import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { decodeImage } from "../../../codecs/decode.ts";
import { snapshot } from "../../../src/capture/playwright.ts";
import { browserTest } from "../../support/browser.ts";
import { checkEdits, lines } from "../../support/edited_pages.ts";
import { BLINKING_GIF } from "../../support/media.ts";
import { filesUnder, png, TestProject } from "../../support/project.ts";
import { serveSite } from "../../support/site.ts";

const stock = (edited) => edited ? "Sold out" : "In stock";
const says = (pattern) => ({ status, reason }) => assert.match(`${status}: ${reason}`, pattern);
const passes = ({ status, reason, warnings }) => assert.deepEqual([status, warnings], ["passed", undefined], reason);
const pane = (inner) => `<main style="height:100px;overflow:auto">${lines(12)}${inner}</main>`;
const dot = (edited) => ({ "/a.png": png([[0, 0, 9, 9, edited ? 0xff0000 : 0x0000ff]], 9, 9) });
const frame = (inner, more = "") =>
  `<iframe ${more} srcdoc='<body style="font:16px/24px sans-serif">${inner}'></iframe>`;

/** `row` is the source of a function of a row's number. */
const virtual = (row, scroller = "list") =>
  `<div id="list" style="${
    scroller === "list" ? "height:120px;overflow:auto" : ""
  }"><div id="rows" style="height:1200px;position:relative"></div></div>
  <script>const draw = () => { const first = Math.floor((${scroller}.scrollTop ?? scrollY) / 30);
    rows.innerHTML = Array.from({ length: 11 }, (_, at) => first + at).filter((at) => at < 40)
      .map((at) => "<div style=position:absolute;top:" + at * 30 + "px>" + (${row})(at) + "</div>").join("") };
  ${scroller}.onscroll = () => requestAnimationFrame(draw); draw()</script>`;
const stockRow = (edited) => `(at) => at === 33 ? "${stock(edited)}" : "Row " + at`;

browserTest("what can be scrolled to is part of the page", async (browser, t) => {
  const TOLD = says(/^changed: out of view in .*"In stock" → "Sold out"$/),
    PICTURE = says(/^changed: out of view.*another picture$/);
  await checkEdits(browser, t, {
    "an image": { html: () => pane('<img src="/a.png">'), files: dot, check: PICTURE },
    "a background": {
      html: () => pane('<div style="height:9px;background:url(/a.png)"></div>'),
      files: dot,
      check: PICTURE,
    },
    "a canvas": {
      html: (edited) =>
        pane(`<canvas id="c"></canvas><script>c.getContext("2d").fillRect(0, 0, 9, ${edited ? 9 : 30})</script>`),
      check: PICTURE,
    },
    "the same image at another address": {
      html: (edited) => pane(`<img src="/${edited ? "b" : "a"}.png">`),
      files: () => ({ ...dot(false), "/b.png": dot(false)["/a.png"] }),
      check: passes,
    },
    "a style that moves nothing": {
      html: (edited) => pane(`<div style="min-height:${edited ? 1 : 2}px"><b>Hi</b></div>`),
      check: passes,
    },
    "what is still being drawn": {
      html: (edited) =>
        pane(`<p id="n"></p><script>let at = 0; const count = setInterval(() => { n.textContent = ++at;
        if (at === ${edited ? 60 : 1}) { n.textContent = "Done"; clearInterval(count) } }, 10)</script>`),
      check: passes,
    },
    "a virtual list": {
      html: (edited) => virtual(stockRow(edited)),
      after: async (page) => assert.equal(await page.evaluate("list.scrollTop"), 0),
      check: TOLD,
    },
    "a virtual list's colour": {
      html: (edited) =>
        virtual(`(at) => "<b style=color:" + (at === 33 && ${edited} ? "red" : "blue") + ">Row " + at + "</b>"`),
      check: says(/^changed: out of view in #list: the row "Row 33" looks different$/),
    },
    "a virtual list's image": {
      html: () => virtual(`(at) => at === 33 ? "<img src=/a.png>" : at`),
      files: dot,
      check: PICTURE,
    },
    "a virtual list that the page scrolls": { html: (edited) => virtual(stockRow(edited), "window"), check: TOLD },
    "an unedited virtual list": { html: () => virtual(stockRow(false)), check: passes },
    "a masked virtual list": {
      html: (edited) => virtual(stockRow(edited)),
      options: { mask: ["#list"] },
      check: passes,
    },
    "a pane under a box that is masked": {
      html: (edited) => pane(stock(edited)),
      options: { mask: [{ top: 110 }] },
      check: passes,
    },
    "a pane around the part that is taken": {
      html: (edited) => pane(`<p>${stock(edited)}</p>`),
      options: { clip: { x: 0, y: 0, width: 90, height: 40 } },
      check: passes,
    },
    "the viewport alone": {
      html: (edited) => pane(`<p>${stock(edited)}</p>`),
      options: { fullPage: false },
      check: passes,
    },
    "in a frame": {
      html: (edited) => `<h1>Terms</h1>${frame(`<p class="stock">${stock(edited)}</p>`)}`,
      check: says(/^changed: \.stock text: "In stock" → "Sold out"$/),
    },
    "low in a frame that may run no script": {
      html: (edited) => frame(`${lines(20)}<p>${stock(edited)}</p>`, "sandbox"),
      check: (result) => (TOLD(result), assert.equal(result.warnings, undefined)),
    },
    "a virtual list in a frame in a frame": {
      html: () => frame('<iframe src="/list.html"></iframe>'),
      files: (edited) => ({ "/list.html": `<!doctype html>${virtual(stockRow(edited))}` }),
      check: TOLD,
    },
    "a masked frame": {
      html: (edited) => frame(`${lines(20)}<p>${stock(edited)}</p>`),
      options: { mask: ["iframe"] },
      check: passes,
    },
  });
});

browserTest("an older baseline passes, and what it lacks is not said to match", async (browser, t) => {
  // As the first release wrote them: every attribute and text, and nothing of a frame.
  const page = (words) =>
    `<main style="height:100px;overflow:auto"><p style="height:200px" data-user="ada"><a href="/a?t=1">Link</a></p><p hidden>Hidden</p>` +
    `<img src="/dot.png?v=1"><input style="-webkit-text-security:disc" value="1234"></main><iframe srcdoc="${words}"></iframe>`;
  const tamper = (project) => {
    for (const name of ["same", "drifted"]) {
      const read = (file) => readFileSync(project.path(`.onionskin/baselines/${name}/${file}`), "utf8");
      const map = JSON.parse(read("elements.json")), end = map.elements.findIndex(({ tag }) => tag === "iframe");
      project.baseline(name, {
        png: readFileSync(project.path(`.onionskin/baselines/${name}/screenshot.png`)),
        dom: `<html><body>${page("30 days")}</body></html>`,
        elements: {
          ...map,
          swept: undefined,
          elements: map.elements.slice(0, end + 1).map(({ picture: _, ...rest }) => rest),
        },
        metadata: { ...JSON.parse(read("metadata.json")), environment: { textRendering: "other" } },
      });
    }
  };
  await checkEdits(browser, t, {
    same: { html: () => page("30 days"), check: passes },
    drifted: {
      html: (edited) => page(edited ? "14 days" : "30 days"),
      check({ verdict, reason, warnings }) {
        assert.equal(verdict, "styles-not-compared", reason);
        assert.match(warnings[0], /inside iframe is not in both records/);
      },
    },
  }, { tamper });
});

browserTest("a record holds what is drawn, and what styles or names it", async (browser) => {
  using project = new TestProject();
  const body =
    `<title>SECRET</title><meta name="csrf" content="SECRET"><style>[data-state=open] { color: red } [data-page] { margin: 0 }
      .tip::after { content: attr(data-tip) } .hero { height: 9px; background: url(/a.png?SECRET) }</style>
    <h1 id="top" class="big" data-testid="title" data-state="open" data-user="SECRET" onclick="'SECRET'">Hello</h1>
    <div data-page='{"ssn":"SECRET"}' class="hero"></div><b class="tip" data-tip="Drawn 1!"></b>
    <a href="/reset/SECRET">Link</a><form action="/SECRET"><input type="hidden" value="SECRET"><input hidden value="SECRET">
    <input style="-webkit-text-security:disc" value="SECRET"><input value="Typed"><input type="radio" value="SECRET">
    <select><option value="SECRET">Choice</option></select><textarea hidden>SECRET</textarea></form>
    <p hidden title="SECRET"><b>SECRET</b></p><p style="visibility:hidden">SECRET<i style="visibility:visible">Shown</i></p>
    <p style="opacity:0">SECRET</p><p style="-webkit-text-security:disc">SECRET</p><template>SECRET</template>
    <details><summary>More</summary>SECRET<p>SECRET</p></details><img alt="Logo" src="/a.png?SECRET" style="width:9px">
    <div><template shadowrootmode="open">Shadow</template>SECRET<b>SECRET</b></div><!-- SECRET --><canvas height="9">SECRET</canvas>
    <svg height="9" data-x="SECRET"><desc>SECRET</desc><path d="M0 0"/></svg><iframe src="/frame?SECRET">SECRET</iframe>`;
  await using site = serveSite({ "/": body, "/frame": "<p data-key=SECRET>Framed</p>" });
  const page = await browser.newPage();
  await page.goto(site.url);
  const files = filesUnder((await snapshot(page, "home", { root: project.root })).folder);
  for (const text of Object.values(files)) assert.doesNotMatch(text, /SECRET/);
  const kept = [
    'id="top" class="big" data-testid="title" data-state="open">Hello',
    "Drawn 1!",
    "Typed",
    "Choice",
    "Shown",
    "More",
    "Logo",
    "Shadow",
    'd="M0 0"',
    "Framed",
  ];
  for (const text of kept) assert.ok(files["dom.html"].includes(text), text);
});

browserTest("a far frame of another origin is drawn, and a GIF is at its first frame", async (browser) => {
  using project = new TestProject();
  await using other = serveSite({ "/": '<body style="margin:0;background:#0369a1">Play' });
  await using site = serveSite({
    "/":
      `<body style="margin:0"><img src="/a.gif" style="display:block;width:20px"><nav style="position:fixed;inset:0 0 auto 50px;height:40px;background:red"></nav>
      <iframe src="${
        other.url.replace("127.0.0.1", "localhost")
      }" style="margin:2000px 0;border:0;height:700px"></iframe>`,
    "/a.gif": () => new Response(BLINKING_GIF),
  });
  const page = await browser.newPage({ viewport: { width: 400, height: 300 }, deviceScaleFactor: 2 });
  await page.goto(site.url);
  const { folder } = await snapshot(page, "home", { root: project.root });
  const { data, width } = await decodeImage(readFileSync(`${folder}/screenshot.png`), "home");
  const at = (x, y) => [...data.slice((y * 2 * width + x * 2) * 4).slice(0, 3)].join();
  assert.deepEqual([2019, 2020, 2400, 2719, 2720].map((y) => at(200, y)), [
    "255,255,255",
    ...Array(3).fill("3,105,161"),
    "255,255,255",
  ]);
  assert.deepEqual([at(9, 9), at(200, 9)], ["0,0,255", "255,0,0"]);
  assert.equal(await page.evaluate("getComputedStyle(document.querySelector('nav')).opacity + scrollY"), "10");
});
