import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { decodeImage } from "../../../codecs/decode.ts";
import { clearCaptures, snapshot, type SnapshotOptions } from "../../../src/capture/playwright.ts";
import { summarize } from "../../../src/report/summary.ts";
import { describeStyleEdit } from "../../../src/present/wording.ts";
import { approve } from "../../../src/approval/approve.ts";
import { openProject } from "../../../src/store/project.ts";
import { report } from "../../../src/workers/report.ts";
import { browserTest, launch } from "../../support/browser.ts";
import { filesUnder, png, TestProject } from "../../support/project.ts";

const viewport = { width: 640, height: 480 };

function shop({ css = "", first = "", price = "$40", shadow = "green", clock = "09:00" } = {}) {
  return `<!doctype html><style>
    :root { --brand: #4e73df }
    body { margin: 0; padding: 16px; font: 16px/24px sans-serif; color: #333 }
    .btn { border: 0; padding: 8px 16px; color: white; background: gray; font: inherit }
    .btn-primary { background: var(--brand) }
    .card { margin: 16px 0; padding: 12px; width: 240px; border: 1px solid #999 }
    .note { width: 120px; white-space: nowrap }
    .tag::before { content: "★ " }
    ul { margin: 0; padding: 0 } li { display: block; height: 40px }
    ${css}
  </style>
  <nav>${'<button class="btn btn-primary">Buy</button> '.repeat(3)}<button class="btn">Cancel</button></nav>
  <div class="card"><b class="price">${price}</b> <span class="tag">Popular</span>
    <div class="note">A note that is too long for its box</div></div>
  <x-badge><template shadowrootmode="open"><i style="display:block">New</i><style>i { color: ${shadow} }</style></template></x-badge>
  <p class="clock">${clock}</p><input id="email">
  <ul id="menu">${first}${
    ["Invoices", "Customers", "Reports", "Settings", "Help"].map((item) => `<li>${item}</li>`).join("")
  }</ul>
  <footer>Thanks for shopping with us</footer>`;
}

/** Captures each page, approves them, captures each again in its second state, and reports. */
async function beforeAndAfter(
  project: TestProject,
  pages: [before: Page, after: Page],
  cases: Record<string, { html?: string; act?: (page: Page) => Promise<unknown>; options?: SnapshotOptions }>,
) {
  const { root } = project;
  await pages[0].setContent(shop());
  const [first, ...copies] = Object.keys(cases).filter((name) => !cases[name].options);
  for (const [name, { options }] of Object.entries(cases)) {
    if (!copies.includes(name)) await snapshot(pages[0], name, { root, ...options });
  }
  project.copyCapture(first, copies);
  await report({ root });
  await approve("all", { root });
  for (const [name, { html = shop(), act, options }] of Object.entries(cases)) {
    await pages[1].setContent(html);
    await act?.(pages[1]);
    await snapshot(pages[1], name, { root, ...options });
  }
  const results = await report({ root });
  return { results, named: Object.fromEntries(results.snapshots.map((one) => [one.name, one])) };
}

browserTest("edits to a real page are told as what they are", async (browser, t) => {
  using project = new TestProject();
  const page = await browser.newPage({ viewport });
  const styles = {
    token: [
      ":root { --brand: #3b82f6 }",
      "--brand in :root changed .btn-primary background-color: #4e73df → #3b82f6 (3 elements)",
    ],
    rotation: [".card { transform: rotate(2deg) }", ".card transform: none → rotate(2deg)"],
    clipped: [".note { overflow: hidden }", ".note overflow: visible → hidden"],
    struck: [".price { text-decoration: line-through }", ".price text-decoration-line: none → line-through"],
    pseudo: [".tag::before { content: none }", '.tag::before content: "★ " → none'],
    hidden: [".tag { display: none }", ".tag display: inline → none"],
    inherited: [".card { color: #c00 }", ".card color: #333333 → #cc0000"],
  };
  const { named } = await beforeAndAfter(project, [page, page], {
    ...Object.fromEntries(Object.entries(styles).map(([name, [css]]) => [name, { html: shop({ css }) }])),
    shadow: { html: shop({ shadow: "red" }) },
    padding: { html: shop({ css: ".card { padding: 20px }" }) },
    inserted: { html: shop({ first: "<li>New item</li>" }) },
    both: { html: shop({ first: "<li>New item</li>", css: styles.token[0] }) },
    typed: { act: (page) => page.fill("#email", "a@b.c").then(() => page.locator("#email").blur()) },
    masked: { html: shop({ clock: "17:45" }), options: { mask: [".clock"] } },
    ignored: { html: shop({ clock: "17:45", price: "$41" }), options: { ignoreSelectors: [".clock"] } },
  });

  for (const [name, [, reason]] of Object.entries(styles)) {
    await t.step(name, () => assert.deepEqual([named[name].verdict, named[name].reason], ["style-only", reason]));
  }
  await t.step("effects come after their cause", () => {
    const [cause, effect] = named.inherited.dom!.styleEdits!.map(describeStyleEdit);
    assert.equal(cause, styles.inherited[1]);
    assert.match(effect, /color: #333333 → #cc0000 \(3 elements, inherited\)/);
    assert.match(
      named.padding.reason,
      /16 px taller, with the same DOM.*; \.card padding: 12px → 20px; .*moved down 16 px/,
    );
  });
  await t.step(
    "open shadow roots are looked into",
    () => assert.equal(named.shadow.reason, 'i "New" color: #008000 → #ff0000'),
  );
  await t.step("an item inserted at the top is one addition and a shift", () => {
    const { dom, pageShift, reason } = named.inserted;
    assert.deepEqual(dom!.summary, { added: 1, removed: 0, attributeChanges: 0, textChanges: 0, reordered: 0 });
    assert.deepEqual([dom!.styleCheck, pageShift!.dy, pageShift!.count], ["match", 40, 6]);
    assert.match(reason, /added #menu > li:nth-of-type\(1\) "New item"; content below y=\d+ moved down 40 px/);
    assert.ok(named.inserted.regions!.some((region) => region.shift?.dy === 40));
  });
  await t.step("a style edit is told beside an insertion", () => {
    const told = named.both.causes!.map(({ description }) => description);
    assert.deepEqual(told.toSorted(), [styles.token[1], named.inserted.causes![0].description]);
    assert.ok(named.both.reason.includes(`1. ${told[0]}; 2. ${told[1]}; content below`));
  });
  await t.step("what was typed, masked or ignored", () => {
    assert.equal(named.typed.reason, '#email value: none → "a@b.c"');
    assert.equal(named.masked.verdict, "passed");
    assert.equal(named.ignored.reason, '.price text: "$40" → "$41"');
    assert.deepEqual(named.ignored.regions![0].elements, [{ selector: ".price", role: "changed" }]);
  });
});

browserTest("another browser configuration is rendering drift, under one heading", async (browser) => {
  using project = new TestProject();
  const other = await launch(["--disable-font-subpixel-positioning", "--force-color-profile=generic-rgb"]);
  try {
    const pages = await Promise.all([browser.newPage({ viewport }), other.newPage({ viewport })]);
    const { results, named } = await beforeAndAfter(project, pages, {
      a: {},
      b: {},
      c: { html: shop({ price: "$99" }) },
    });
    assert.deepEqual(Object.values(named).map((one) => one.verdict), [
      "rendering-drift",
      "rendering-drift",
      "structural",
    ]);
    assert.match(
      summarize(results, openProject(project), { reader: "model" }).split("\n")[0],
      /^Environment changed for 3 snapshots, 2 of them rendering drift: browser now with --disable-font-subpixel-positioning/,
    );
  } finally {
    await other.close();
  }
});

const RESTLESS = shop({
  css: `@keyframes spin { to { rotate: 360deg } } @keyframes appear { from { opacity: 0 } }
    .price { display: inline-block; animation: spin 1s linear infinite } .card { animation: appear 60s }
    footer { height: 60vh }`,
}) +
  `<svg width="40" height="20"><rect width="9" height="9"><animate attributeName="x" to="30" dur="1s" repeatCount="indefinite"/></rect></svg>
  <script>globalThis.resizes = 0; addEventListener("resize", () => resizes++); onresize = visualViewport.onresize = () => resizes++; email.focus()</script>`;

for (const deviceScaleFactor of [1, 2]) {
  browserTest(
    `eight captures at scale ${deviceScaleFactor} are identical, and leave the page as it was`,
    async (browser) => {
      using project = new TestProject();
      const page = await browser.newPage({ viewport, deviceScaleFactor });
      await page.setContent(RESTLESS);
      await page.evaluate("new Promise(requestAnimationFrame).then(() => resizes = 0)");
      const state = () =>
        page.evaluate(`JSON.stringify([document.documentElement.outerHTML, document.adoptedStyleSheets.length, resizes,
        document.getAnimations().map((a) => [a.playState, a.playbackRate]), document.querySelector("svg").animationsPaused(),
        document.activeElement.id, scrollY, Object.getOwnPropertySymbols(globalThis).map(String)])`);
      const before = await state();
      const captures = [];
      for (let i = 0; i < 8; i++) {
        const { folder } = await snapshot(page, `try ${i}`, { root: project.root, ignoreSelectors: [".clock"] });
        const { "metadata.json": metadata, ...content } = filesUnder(folder);
        assert.equal(JSON.parse(metadata).warnings, undefined);
        assert.equal(JSON.parse(metadata).environment.deviceScale, deviceScaleFactor);
        captures.push(JSON.stringify(content));
      }
      assert.equal(new Set(captures).size, 1);
      assert.equal(await state(), before);
      assert.equal(await page.evaluate("resizes"), 0);
      await page.setViewportSize({ width: 600, height: 480 });
      await page.waitForFunction("resizes >= 3");
      const { elements } = JSON.parse(readFileSync(project.path(".onionskin/temp/try 0/elements.json"), "utf8"));
      assert.deepEqual(
        elements.find(({ tag }: { tag: string }) => tag === "nav").box.slice(0, 3),
        [16, 16, 608].map((n) => n * deviceScaleFactor),
      );
    },
  );
}

browserTest("a slow lazy image is waited for, under a strict content security policy", async (browser) => {
  using project = new TestProject();
  const server = createServer((request, response) => {
    if (request.url === "/late.png") return void setTimeout(() => response.end(png([[0, 0, 200, 150, 0xff0000]])), 400);
    response.writeHead(200, { "content-type": "text/html", "content-security-policy": "default-src 'self'" });
    response.end(`<!doctype html>${"<br>".repeat(500)}<img loading="lazy" src="late.png" width="200" height="150">
      <input type="password" value="hunter2"><script type="application/json">"secret"</script>`);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    const page = await browser.newPage({ viewport });
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    const { folder } = await snapshot(page, "lazy", { root: project.root });
    const { data, width, height } = await decodeImage(readFileSync(join(folder, "screenshot.png")), "lazy");
    assert.deepEqual([...data.slice(((height - 60) * width + 50) * 4).slice(0, 3)], [255, 0, 0]);
    const html = readFileSync(join(folder, "dom.html"), "utf8");
    assert.equal(await page.getAttribute("img", "loading"), "lazy");
    assert.doesNotMatch(html, /hunter2|secret/);
  } finally {
    server.close();
    server.closeAllConnections();
  }
});

browserTest("bad names and options are refused, and a restless page is flagged", async (browser) => {
  using project = new TestProject();
  const { root } = project;
  const page = await browser.newPage({ viewport });
  await page.setContent("<p>Hello</p>");
  await snapshot(page, "home", { root });
  await assert.rejects(snapshot(page, "home", { root }), /this run has captured "home"/);
  await assert.rejects(snapshot(page, "Home", { root }), /differ only in case/);
  await assert.rejects(snapshot(page, "../../x", { root }), /cannot name a snapshot/);
  await assert.rejects(snapshot(page, "a", { root, mask: ["p["] }), /"p\[" .* not a valid CSS selector/);
  await assert.rejects(snapshot(page, "a", { root, masks: [] } as SnapshotOptions), /Bad options.*masks/);
  clearCaptures({ root });
  await page.evaluate("setInterval(() => document.body.textContent = performance.now(), 5)");
  await snapshot(page, "home", { root });
  assert.match((await report({ root })).snapshots[0].warnings![0], /never held still/);
});
