// Marks that repeat, or say little by themselves, and go far or are gone.
import assert from "node:assert/strict";
import { compare } from "../../mod.ts";
import { browserTest } from "../support/browser.ts";
import { PHOTOGRAPH, shootStory, testStories } from "../support/stories.ts";

const ICONS = ["✉", "★", "☎", "✎"];

testStories("a lost mark goes by its neighbours", {
  "a label that is gone, though its twin further on has stayed": [
    `<style>section { display: flex; gap: 40px; margin: 20px } div { width: 180px }</style>
      <section><div><h2>Starters</h2><p id="gone">Read the menu</p></div><div><h2>Desserts</h2><p>Read the menu</p></div></section>`,
    "#gone { visibility: hidden }",
    [{ what: "removed", count: 1 }],
  ],
  "the icons of a menu whose items went far apart": [
    `<style>body { height: 900px } nav { width: 240px; height: 880px; display: flow-root; background: #222629; color: #ddd }
      p { display: flex; justify-content: space-between; margin: 12px 20px } i { font: 16px/24px 'DejaVu Sans' }</style>
      <nav>${
      ["Intro", "Portfolio", "About me", "Contact"].map((name, i) => `<p><i>${ICONS[i]}</i>${name}</p>`).join("")
    }</nav>`,
    "p { margin-top: 170px }",
    [{ what: "space" }],
  ],
  "a row of icons at the foot of a page that grew": [
    `<style>footer { margin-top: 300px; text-align: center } i { margin: 30px; font: 18px 'DejaVu Sans' }</style>
      <h2>Say hello</h2><p>We answer within a day</p><footer>${
      ICONS.map((icon) => `<i>${icon}</i>`).join("")
    }</footer>`,
    "footer { margin-top: 520px }",
    [{ what: "space", axis: "y" }],
  ],
  "small text that went down a dimmed photograph": [
    `<style>header { height: 380px; display: flow-root; color: #cdd0d3; background: linear-gradient(#3a4048b0, #3a4048b0), ${PHOTOGRAPH} }
      p { margin: 30px 40px; font-size: 14px }</style><header><p>Lorem ipsum dolor sit amet</p><p>Fast and steady</p></header>`,
    "p:first-child { margin-top: 39px }",
    [{ what: "space" }],
  ],
});

browserTest("a sparse page that grew is not a shrunken part of itself", async (browser) => {
  const html = `<style>body { width: 1280px; height: 800px; display: flow-root } h1 { margin: 100px 60px }
    </style><h1>Sign in to your account</h1>`;
  const grown = `${html}<style>body { height: 1500px } h1 { margin-top: 260px; font-size: 60px }</style>`;
  const { placement } = await compare(await shootStory(browser, html, 1280), await shootStory(browser, grown, 1280));
  assert.equal(placement?.scale ?? 1, 1, JSON.stringify(placement));
});
