// Marks that repeat, or say little by themselves, and go far or are gone.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { compare } from "../../mod.ts";
import { browserTest } from "../support/browser.ts";
import { fixture } from "../support/pictures.ts";
import { PHOTOGRAPH, testStories } from "../support/stories.ts";

const ITEMS = ["◔ DASHBOARD", "⚛ ICONS", "⚐ MAPS", "☖ NOTIFICATIONS", "☺ USER PROFILE", "✣ TABLE LIST", "☰ TYPOGRAPHY"]
  .map((item) => [item[0], item.slice(2)]);

testStories("a lost mark goes by its neighbours", {
  "a label that is gone, though its twin further on has stayed": [
    `<style>section { display: flex; gap: 40px; margin: 20px } div { width: 180px }</style>
      <section><div><h2>Starters</h2><p id="gone">Read the menu</p></div><div><h2>Desserts</h2><p>Read the menu</p></div></section>`,
    "#gone { visibility: hidden }",
    [{ what: "removed", count: 1 }],
  ],
  "a disc that is gone from above its heading": [
    `<style>html { background: #f5f5f5 } section { margin: 20px; padding: 30px; background: #fff; text-align: center }
      i { display: block; width: 80px; margin: 0 auto 30px; border-radius: 50%; background: #76ccd9; color: #fff;
        font: 30px/80px 'DejaVu Sans' }</style><section><p>What we offer</p><i>★</i><h2>Fast delivery</h2><p>To every door</p></section>`,
    "i { display: none }",
    [{ what: "removed" }],
  ],
  "the icon of a disc that has stayed": [
    `<style>i { display: block; width: 80px; margin: 30px; border-radius: 50%; background: #76ccd9; color: #fff;
      font: 30px/80px 'DejaVu Sans'; text-align: center }</style><p>What we offer</p><i><b>★</b></i><h2>Fast delivery</h2>`,
    "b { visibility: hidden }",
    [{ what: "removed", description: /^Text.*×2\d/i }],
    "jpeg",
  ],
  "a banner that has another picture, and is not gone": [
    `<style>header { height: 200px; background: ${PHOTOGRAPH} }</style><header></header><h2>Welcome aboard</h2>`,
    "header { scale: -1 }",
    [{ what: "picture" }],
  ],
  "a banner that is gone": [
    `<style>header { height: 200px; background: ${PHOTOGRAPH} }</style><header></header><h2>Welcome aboard</h2>`,
    "header { visibility: hidden }",
    [{ what: "removed" }],
  ],
  "a backdrop, and not the card that came up over it": [
    `<style>body { background: linear-gradient(45deg, #e37682 15%, #5f4d93 85%); padding: 1px 0 40px; text-align: center }
      h1, h1 + p { margin: 60px; color: #fff } nav { margin: 0 40px; padding: 14px; background: #f7f7f7 }
      section { height: 220px; margin: 0 40px; padding: 20px; background: #fff }</style>
      <h1>Nightfall</h1><p>A journal of the northern sky</p><nav>Introduction</nav><section><h2>First light</h2></section>`,
    "h1 { margin-top: 20px }",
    [{ what: "space", axis: "y" }],
  ],
  "the icons of a menu that went far down a gradient": [
    `<style>html { background: #1e1e2f } body { height: 760px }
      nav { width: 230px; height: 720px; margin: 20px; display: flow-root; background: linear-gradient(#e14eca, #ba54f5) }
      p { margin: 36px 30px; color: #fff; font: 12px/24px 'Liberation Sans' }
      i { float: left; width: 40px; font: 22px/24px 'DejaVu Sans' }</style>
      <nav>${ITEMS.map(([icon, name]) => `<p><i>${icon}</i>${name}</p>`).join("")}</nav>`,
    "p:first-child { margin-top: 222px }",
    [{ what: "space", axis: "y" }],
  ],
});

browserTest("a sparse page that grew is not a shrunken part of itself", async (browser) => {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(pathToFileURL(fixture("pages/invoices.html")).href);
  const [source, target] = await Array.fromAsync(
    ["* { text-rendering: geometricPrecision }", ".stack > * + * { margin-top: 210px !important }"],
    (style) => page.screenshot({ fullPage: true, style }),
  );
  const { causes } = await compare(source, target);
  assert.deepEqual([causes[0].what, causes[0].to - causes[0].from], ["space", 194]);
});
