// The faults that an agent meets when it builds a component from a 2x export.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { compare } from "../../mod.ts";
import { browserTest, launch, shootHtml, withPage } from "../support/browser.ts";
import { fixture } from "../support/pictures.ts";

const PHOTOGRAPH = `url(data:image/jpeg;base64,${
  readFileSync(fixture("pages/designs/lichen.jpg")).toString("base64")
})`;

const PAGE = `<style>
  body { margin: 0; background: #f1f5f9; font: 15px/22px "Liberation Sans", sans-serif }
  #card { margin: 96px 120px; width: 420px; box-sizing: border-box; padding: 24px; background: #fff;
    border: 1px solid #e2e8f0; border-radius: 12px }
  h1 { margin: 0; font-size: 22px; line-height: 28px }
  p { margin: 8px 0 16px; color: #64748b }
  span { display: inline-block; padding: 10px 20px; border-radius: 8px; background: #2563eb; color: #fff }
</style>
<div id="card"><h1>Team plan</h1><p>All that a team needs to ship on time.</p>
<div>Unlimited projects</div><p>Priority support</p><span>Start trial</span></div>`;

browserTest("faults against a 2x export are each told", async (browser, t) => {
  const open = async (deviceScaleFactor, css = "") => {
    const page = await browser.newPage({ viewport: { width: 800, height: 500 }, deviceScaleFactor });
    await page.setContent(`${PAGE}<style>${css}</style>`);
    return page;
  };
  const mock = await (await open(2)).locator("#card").screenshot();
  const check = (css, test) =>
    t.step(css || "no fault", async () => {
      const result = await compare(mock, await (await open(1, css)).screenshot());
      assert.deepEqual([result.alignment.x, result.alignment.y, result.alignment.scale], [120, 96, 2]);
      test(result);
    });

  await check("", ({ verdict }) => assert.equal(verdict, "noise"));
  await check(
    "p { color: #94a3b8 }",
    ({ summary }) => assert.match(summary.description, /#64748b (to|became) #94a3b8/),
  );
  await check("#card { border-color: #cbd5e1 }", ({ causes, changes }) => {
    assert.deepEqual(
      [...new Set(changes.map(({ kind, from, to }) => `${kind} ${from} ${to}`))],
      ["recolored #e2e8f0 #cbd5e1"],
    );
    // The export ends at its border, so each side is a place of the one cause.
    assert.deepEqual(causes.map(({ of, from, to }) => [of, from, to]), [["border", "#e2e8f0", "#cbd5e1"]]);
  });
  for (const radius of [0, 2]) {
    await check(`span { border-radius: ${radius}px }`, ({ changes }) => {
      assert.equal(changes.length, 1, JSON.stringify(changes));
      assert.match(changes[0].description, /corners/);
    });
  }
  await check("#card { padding: 40px }", ({ changes }) => {
    assert.ok(changes.some(({ dx, dy }) => dx === 16 && Math.abs(dy - 16) <= 1), JSON.stringify(changes));
  });
  await check("p { text-decoration: line-through }", ({ verdict, changes }) => {
    assert.equal(verdict, "changed");
    assert.ok(changes.every(({ kind }) => kind !== "removed"), JSON.stringify(changes));
  });
});

browserTest("a flat part of a picture in a near colour is told against a 2x export", async (browser, t) => {
  const html = `<style>html { background: #0b0c2a } body { margin: 30px; color: #fff; font: 16px/24px sans-serif }
    i { position: absolute; left: 400px; top: 130px; width: 20px; border-radius: 0 4px 4px 0; background: #e53637;
      font: 26px/47px sans-serif; text-align: center }
    div { width: 200px; height: 150px; background: ${PHOTOGRAPH} 0 0 / 160px }
    </style><p>Watch the new episode tonight</p><p>Follow us for more</p><i>›</i>
    <div><svg width="120" height="90"><path fill="#e53637" d="M10 10L110 20L30 85z"/></svg></div>`;
  const shoot = async (deviceScaleFactor, css = "") => {
    const page = await browser.newPage({ viewport: { width: 480, height: 400 }, deviceScaleFactor });
    await page.setContent(`${html}<style>${css}</style>`);
    return await page.screenshot().finally(() => page.close());
  };
  const mock = await shoot(2);
  for (const css of ["path { fill: #e1544d }", "i { background: #e1544d }"]) {
    await t.step(css, async () => {
      const { causes } = await compare(mock, await shoot(1, css));
      assert.deepEqual(causes.map(({ what, to }) => [what, to]), [["color", "#e1544d"]]);
    });
  }
});

const caret = (background, gap) =>
  `<style>i { display: inline-block; margin: 0 ${gap}px; border: 4px solid #0000; border-top-color: #fff }
    p { padding: 20px; color: #fff; background: ${background} }</style><p>Account settings<i></i></p><h2>Orders of the week</h2>`;

const between = (style, content = "") =>
  `<style>body { margin: 30px } div { margin: 20px 0; width: 200px; ${style} }</style>
    <h2>Account overview</h2><div>${content}</div><p>Your plan renews next month</p>`;

const PILL = between(
  "width: 50px; padding: 0 8px; border-radius: 12px; font-size: 12px; background: #dcfce7; color: #166534",
  "Active",
);

/** How the design was saved, the page, its fault, and the kind of each cause. */
const EXPORTS = {
  "a margin above a pale rule": [
    "2x",
    `<style>body { margin: 30px } i { display: block; width: 200px; height: 60px; background: #0e7490 }
      hr { margin: 40px -30px; border: 0; border-top: 1px solid #eee }</style>
      <h2>About the school</h2><i></i><hr><h2>Why choose us</h2><p>Small classes and long days</p>`,
    "hr { margin-top: 34px }",
    ["space"],
  ],
  "the corners of a bar across the page": [
    "2x",
    `<style>nav { padding: 30px; background: #222 } html { background: #555 } body { color: #fff }</style>
      <nav>Home and services</nav><h2>Why choose us</h2>`,
    "nav { border-radius: 11px }",
    ["radius"],
  ],
  "the underline of a small label": ["jpeg", PILL, "div { text-decoration: underline }", ["added"]],
  "the typeface of a small label": ["jpeg", PILL, "div { font-family: serif }", ["font"]],
  "the shadow of a text on a gradient": [
    "jpeg",
    between("padding: 20px; color: #fff; background: linear-gradient(90deg, #6d28d9, #be185d)", "Upgrade now"),
    "div { text-shadow: 2px 2px 2px #888 }",
    ["other"],
  ],
  "the width of a pale card": [
    "jpeg",
    between("height: 56px; padding-left: 16px; background: #f3f4f6"),
    "div { width: 188px }",
    ["other"],
  ],
  "the tone of a photograph": [
    "jpeg",
    between(`height: 90px; background: ${PHOTOGRAPH} center / cover`),
    "div { filter: hue-rotate(90deg) brightness(.7) }",
    ["other"],
  ],
  "italics": [
    "2x",
    between(
      "width: 300px; font-size: 14px",
      "We send one message each week with the news of your team and nothing else",
    ),
    "div { font-style: italic }",
    ["font"],
  ],
  "the place of a large price": [
    "jpeg",
    between("font-size: 36px; line-height: 44px", "$29"),
    "div { padding-left: 16px }",
    ["space"],
  ],
  "the place of an underlined link": [
    "jpeg",
    between("color: #3b82f6", "<u>Read the terms</u>"),
    "div { padding-left: 16px }",
    ["space"],
  ],
  "the colour of a caret": ["2x", caret("#1e1e2f", 8), "i { border-top-color: #a1cfd3 }", ["other"]],
  "the colour of a caret on a faint gradient": [
    "2x",
    caret("linear-gradient(#1e1e2f, #1e1e24)", 28),
    "i { border-top-color: #a1cfd3 }",
    ["color"],
  ],
  "the fill of a badge beside its icon": [
    "2x",
    `<style>html { background: #15161d } body { color: #fff; margin: 40px }
      i { display: inline-block; width: 14px; height: 12px; border: 2px solid; border-radius: 5px }
      b { position: absolute; margin: -10px 1px; width: 20px; border-radius: 50%; background: #d10024;
        font: 10px/20px sans-serif; text-align: center }</style><i></i><b>2</b><p>Your wishlist and your cart</p>`,
    "b { background: #bd3f4f }",
    ["color"],
  ],
  "the size of a few characters in a badge": [
    "2x",
    `<style>html { background: #070720 } body { color: #fff } p { margin: 30px; font: bold 15px Inter }
      b { padding: 2px 12px; background: #e53637; font: 13px Inter }</style>
      <h2>Payments of the week</h2><p>Our Blog</p><p>Contacts</p><p><b>18 / ?</b></p>`,
    "p { font-size: 19px } b { font-size: 16px }",
    ["text-size"],
  ],
  "the tracking of a heading that is most of the text around it": [
    "2x",
    `<style>h1 { margin: 120px 0; font: bold 34px/44px "Liberation Sans"; letter-spacing: 3px; text-align: center }
      p { margin: 0 20px !important; font: 12px/16px "Liberation Sans" }</style>
      ${
      "<p>Notes from the road, and from the ridge</p>".repeat(3)
    }<h1>AND THIS IS A<br>MASSIVE HEADLINE<br>OF THE WEEK</h1>`,
    "h1 { letter-spacing: 3.6px }",
    ["letter-spacing"],
  ],
  "the fill of a card, and not the thin blue outline that JPEG dulls": [
    "jpeg",
    `<style>b { display: inline-block; margin: 31px; padding: 7px 20px; border: 1px solid #696cff; border-radius: 6px;
      color: #ffdf00; font: 13px sans-serif } p { padding: 20px; background: #e0e7ff }</style>
      <h2>Cards</h2><b>Border warning</b><b style="border-color: #ffdf00">5 9 15</b><p>Some text to build on</p>`,
    "p { background: #fde68a }",
    ["color"],
  ],
  "the margin of a thin bar": [
    "2x",
    `<style>div { margin: 20px; width: 200px; height: 4px; background: #f59e0b }</style><h2>Uploads</h2><div></div><p>Since May</p>`,
    "div { margin-left: 26px }",
    ["space"],
  ],
  "a corner at the corner of the page": [
    "2x",
    `<style>html { background: #22c1c3 } nav { padding: 20px; background: #4a4a4a; color: #fff }
      h2 { margin: 0 !important; padding: 20px; background: #e5e5e5 }</style><nav>Inbox</nav><h2>Dashboard</h2>`,
    "nav { border-top-right-radius: 10px }",
    ["radius"],
  ],
  "the opacity of a bar at the top of the page": [
    "jpeg",
    `<style>nav { display: flex; align-items: center; gap: 30px; padding: 0 30px; height: 60px; background: #0a2640; color: #fff }
      b { color: #65e4a3; font-size: 30px } u { padding: 8px 20px; border-radius: 20px; background: #0dcaf0 }</style>
      <nav><b>Ridge</b>Product and services<u>Log in</u></nav><h2>Thoughts and words</h2>`,
    "nav { opacity: .7 }",
    ["opacity"],
  ],
  "the opacity of a button on a gradient": [
    "jpeg",
    `<style>header { height: 300px; padding: 40px } section { padding: 30px; background: linear-gradient(90deg, #6d28d9, #be185d) }
      b { padding: 14px 30px; border-radius: 6px; background: #fff; color: #be185d }</style>
      <header><h2>Thoughts and words</h2><section><b>Book a room</b></section></header>`,
    "b { opacity: .4 }",
    ["opacity"],
  ],
};

browserTest("small and faint faults are told against an export", async (browser, t) => {
  const shoot = (way, html) =>
    shootHtml(
      browser,
      { width: 480, height: 400 },
      way,
      `<style>body { margin: 0; font: 16px/24px sans-serif; color: #1f2937 } h2, p { margin: 8px 0 }</style>${html}`,
    );
  for (const [name, [way, html, css, wanted]] of Object.entries(EXPORTS)) {
    await t.step(name, async () => {
      const design = await shoot(way, html),
        { causes } = await compare(design, await shoot("1x", `${html}<style>${css}</style>`));
      assert.deepEqual(causes.map(({ what }) => what), wanted);
      assert.deepEqual((await compare(design, await shoot("1x", html))).causes, []);
    });
  }
  for (const way of ["2x", "jpeg"]) {
    await t.step(`4 px of padding are measured from the side of a pale card, against a ${way}`, async () => {
      const card = (left) =>
        `<style>html { background: #f5f7fb }
          div { margin: 40px; padding: 24px 28px 24px ${left}px; background: #fff; border: 1px solid #eceff4 }</style>
          <div><h2>Sign in</h2><p>Remember me</p><p>Forgot your password</p></div>`;
      const { causes } = await compare(await shoot(way, card(28)), await shoot("1x", card(24)));
      assert.deepEqual(causes.map(({ what, from, to }) => [what, from < 32, to - from]), [["space", true, -4]]);
    });
  }
});

browserTest("small pale text is no false cause against an export", async (browser, t) => {
  const unhinted = await launch(["--font-render-hinting=none"]), viewport = { width: 480, height: 400 };
  const shoot = (own, deviceScaleFactor, html, options) =>
    withPage(
      own,
      { viewport, deviceScaleFactor },
      async (page) => (await page.setContent(html), page.screenshot(options)),
    );
  const sheet = (font) =>
    `<style>html { background: #191c24 } body { margin: 20px; font: ${font}; line-height: 22px; color: #6c7293 }
      h2, p { margin: 8px 0 } b { padding: 2px 8px; border-radius: 9px; background: #999; color: #fff }</style>
      <h2>Reports of the week</h2><p>4 Hours Ago<p>ON AIR<p><s>$990.00</s><p>Order has been <b>1 hour ago</b>
      <p style="color: #fc424a">Due today`;
  const offGrid = (html) =>
    shoot(unhinted, 1, `${html}<style>body { translate: .5px .5px }</style>`, { type: "jpeg", quality: 85 });
  const designs = {
    "11px Lato": (html) => shoot(browser, 2, html),
    "11px Inter": offGrid,
    "11px 'DejaVu Sans'": offGrid,
    "8px 'Liberation Sans'": offGrid,
  };
  for (const [font, draw] of Object.entries(designs)) {
    await t.step(font, async () => {
      assert.deepEqual((await compare(await draw(sheet(font)), await shoot(browser, 1, sheet(font)))).causes, []);
    });
  }
  await unhinted.close();
});

browserTest("a rotated card is no recolouring, and a pale banner with a little text is not faint", async (browser) => {
  const page = await browser.newPage({ viewport: { width: 1280, height: 500 } });
  const shoot = async (html) => {
    await page.setContent(html);
    return await page.screenshot();
  };
  const striped = `${PAGE}<style>#card { border-left: 4px solid #4e73df }</style>`;
  const rotated = await compare(await shoot(striped), await shoot(`${striped}<style>#card { rotate: 0.7deg }</style>`));
  assert.equal(rotated.verdict, "changed");
  assert.deepEqual(rotated.changes.filter(({ kind, box }) => kind === "recolored" && box.width > 100), []);

  const banner = '<div style="position: absolute; inset: 0 0 auto; padding: 20px; background: #f6efdc">i</div>';
  const { changes } = await compare(await shoot(PAGE), await shoot(PAGE + banner), { includeFaint: false });
  assert.deepEqual(changes.map(({ kind, faint, box }) => [kind, faint, box.width]), [["added", undefined, 1280]]);
});
