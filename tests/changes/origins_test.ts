// Edits whose consequences are plainer to see than they are: each is told where it starts.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { compare } from "../../mod.ts";
import { browserTest, shootHtml } from "../support/browser.ts";
import { fixture } from "../support/pictures.ts";

const BASE = "body { margin: 0; font: 16px/24px 'Liberation Sans'; color: #1f2937 } h2, p { margin: 8px 0 }";
const photograph = (name) =>
  `url(data:image/jpeg;base64,${readFileSync(fixture(`pages/designs/${name}.jpg`)).toString("base64")}) center / cover`;

const TAGS = ["Maps", "Ferries", "Huts", "Food", "Weather", "Gear", "Trains"].map((tag) => `<b>${tag}</b>`).join(" ");
const DRAWING = `<svg viewBox="0 0 300 200"><path d="M0 200 90 30 150 130 200 60 300 200z" fill="#0f766e"/>
  <circle cx="250" cy="30" r="30" fill="#f59e0b"/><rect x="110" y="140" width="80" height="40" fill="#fff"/>
  <text x="118" y="166" font-size="16">Hut 12</text><path d="M60 90h60M170 110h60" stroke="#fff" stroke-width="4"/></svg>`;

const SCREENSHOT = `<svg viewBox="0 0 480 300"><rect width="480" height="300" fill="#f1f5f9"/>
  <rect width="130" height="300" fill="#1c2434"/><g font-size="16" fill="#fff"><text x="14" y="30">Dashboard</text>
  <text x="14" y="200">Messages</text><text x="14" y="240">Invoices</text></g></svg>`;

/** How the reference is saved, a page, what is added to it, and the fields of each cause. */
const STORIES = {
  "the width of cards whose tags wrap anew": [
    "1x",
    `<style>html { background: #e5e7eb } main { display: flex; gap: 24px; margin: 30px } h2 { text-align: center }
      div { width: 173px; height: 200px; padding: 20px; background: #fff } p { text-align: center }
      b { display: inline-block; margin: 3px 0; padding: 0 8px; background: #2563eb; color: #fff; font-size: 12px }</style>
      <main><div><h2>Main topics</h2><p>Chosen for your trip</p>${TAGS}</div></main>`,
    "div { width: 149px }",
    { what: "size", from: 213, to: 189 },
  ],
  "the width of a field beside a button, in the middle of a page": [
    "1x",
    `<style>div { display: flex; justify-content: center; margin: 40px 0 } div * { padding: 8px 16px }
      span { width: 240px; background: #e5e7eb } b { background: #be123c; color: #fff }</style>
      <h2>Newsletter</h2><div><span>Your address</span><b>Subscribe</b></div>`,
    "span { width: 214px }",
    { what: "size", from: 272, to: 246 },
  ],
  "the width of a container that holds only text": [
    "1x",
    `<style>main { width: 520px; margin: auto } p { display: flex; justify-content: space-between }</style><main>
      <p><span>Harbour</span><span>Hall</span><p><span>Hill station</span><span>Mill</span>
      <p><span>Hot springs</span><span>Well</span></main>`,
    "main { width: 600px }",
    { what: "size", axis: "x" },
  ],

  "the width of a drawing": [
    "1x",
    `<style>html { background: #f8fafc } svg { display: block; width: 300px; margin: 30px }</style><h2>The ridge</h2>${DRAWING}`,
    "svg { width: 264px }",
    [{ what: "size", from: 300, to: 264 }],
  ],
  "a margin that makes a fixed bar cover a photograph": [
    "1x",
    `<style>nav { position: absolute; width: 100%; display: flex; background: #38a5db; color: #fff } nav * { margin: 24px }
      header { height: 460px; background: ${photograph("lichen")} }</style>
      <nav><b>Ridge guides</b><span>Routes and prices</span></nav><header></header>`,
    "span { margin-top: 160px }",
    { what: "space", axis: "y" },
  ],
  "a padding that pushes a title towards the line below it": [
    "1x",
    `<style>header { box-sizing: border-box; height: 75px; padding: 34px 20px 0 } hr { margin: 0 20px 20px }</style>
      <header>Mountain guides</header><hr><p>Routes for the winter</p>`,
    "header { padding-top: 49px }",
    [{ what: "space", from: 39, to: 54 }],
  ],
  "a bar that is gone, with another text near where its own was": [
    "1x",
    `<style>nav { height: 40px; padding: 30px; background: #ff822f; color: #fff; font: 32px/40px 'Liberation Sans' }
      header { height: 130px; padding: 18px 30px; background: #181015; color: #fff; font: 32px/40px 'Liberation Sans' }
      nav + header { color: #181015 }</style><nav>Aerial views</nav><header>Services</header>
      <h2>What we do</h2><p>Flights over the coast`,
    "nav { display: none } nav + header { color: #fff }",
    // What comes in the very place of something that went is seldom an edit of its own.
    [{ what: "removed" }, { what: "other", places: [{ x: 31, y: 26, width: 121, height: 23 }] }],
  ],
  "the end of a line that is gone, against an export": [
    "2x",
    `<style>h2 { margin: 30px; font-size: 30px } small { color: #777 }</style><h2>Dashboard <small>of your own team</small></h2>
      <p>Your plan renews next month`,
    "small { display: none }",
    [{ what: "removed" }],
  ],
  "a fill that had the colour of what is above it": [
    "1x",
    `<style>html { background: #eee } div { margin: 20px; padding-bottom: 30px; background: #fff }
      h2 { margin: 0; padding: 8px; background: #fff }</style><div><h2>Line chart</h2></div><div><p>Visitors</p></div>`,
    "div { background: #6bae73 }",
    [{ what: "color", of: "fill", to: "#6bae73", count: 2 }],
  ],
  "the opacity of a portrait on a flat ground": [
    "1x",
    `<style>div { width: 120px; height: 120px; margin: 30px; background: #8385ff; display: flow-root }
      i { display: block; height: 120px; background: ${photograph("lichen")};
        clip-path: polygon(30% 8%, 70% 8%, 72% 55%, 62% 80%, 100% 96%, 100% 100%, 0 100%, 0 96%, 38% 80%, 28% 55%) }</style>
      <h2>Account</h2><div><i></i></div>`,
    "div { opacity: .4 }",
    [{ what: "opacity" }],
  ],
  "the line height of a heading whose first line has no descender": [
    "1x",
    `<style>body { margin: 40px } h1 { margin: 24px 0; font-size: 36px; line-height: 40px }</style>
      <p>Contact us</p><h1>Let us talk about<br>your big plans</h1><p>We answer within a day</p>`,
    "h1 { line-height: 46px }",
    [{ what: "line-height", from: 40, to: 46 }],
  ],
  "the border of a pill": [
    "1x",
    `<style>b { display: inline-block; margin: 30px; padding: 10px 40px; border: 1px solid #f59e0b; border-radius: 30px }</style>
      <b>Check the dates</b>`,
    "b { border-color: #8c4678 }",
    [{ of: "border", from: "#f59e0b", to: "#8c4678" }],
  ],
  "the spacing of a few tracked capitals": [
    "1x",
    `<style>b { display: block; margin: 30px; font-weight: 400; font-size: 13px; letter-spacing: 2px }</style><h2>Prices</h2><b>USD</b>`,
    "b { letter-spacing: 3px }",
    [{ what: "letter-spacing" }],
  ],
  "a digit in a line that starts at the rim, against an export": [
    "2x",
    `<style>i::after { content: "3" } i { font-style: normal }</style><h2>Account overview</h2>
      <p>Your plan renews on day 1<i></i> of each month, unless you cancel it before<p>Thank you for staying with us`,
    `i::after { content: "8" }`,
    [{ what: "text" }],
  ],
  "a word that makes one line like another far below it": [
    "1x",
    `<style>body { margin: 30px } i::after { content: "pocket" } i { font-style: normal } h2 { margin-top: 900px }
      #far::after { content: "collar" }</style><h3>New this week</h3>
      <p>Cotton shirt with a <i></i></p><h2>Also in stock</h2><p>Cotton shirt with a <i id="far"></i></p><p>Sizes and care`,
    `i::after { content: "return" } #far::after { content: "pocket" }`,
    [{ what: "text" }, { what: "text" }],
  ],
  "a slightly other weight, in pale italics": [
    "1x",
    `<style>p { margin: 30px; color: #aaa; font: italic 400 14px Lato; letter-spacing: 1px }</style><h2>What they say</h2>
      <p>Lorem ipsum is simply dummy text of the printing and typesetting trade</p>`,
    "p { font-weight: 500 }",
    [{ what: "text-weight" }],
  ],
  "a margin that pushes rows by a fraction of a pixel": [
    "1x",
    `<style>h2 { margin: 20px } div { height: 30.4px; margin: 7.3px 20px; background: #e0e7ff }</style><h2>Rooms</h2>
      <div>Single</div><div>Double</div><div>Family</div><div>Dormitory</div><div>Tent pitch</div>`,
    "h2 { margin-top: 60.5px }",
    [{ what: "space", axis: "y" }],
  ],
  "the weight of the first word of a logo, against an export": [
    "2x",
    `<style>h1 { margin: 30px; font: 32px 'Liberation Sans' }</style>
      <h1><b>Arcadia</b> by the sea</h1><p style="margin: 30px">Rooms, meals and guided walks<br>Open all the year`,
    "b { font-weight: 400 }",
    [{ what: "text-weight" }],
  ],
  "a point that is dropped from a number on a photograph, behind a shift": [
    "1x",
    `<style>html { width: 480px; height: 400px; background: ${
      photograph("lichen")
    } #777; background-blend-mode: multiply;
      background-size: 480px } body { margin: 30px; color: #fff; font-size: 13px } i { font-style: normal }
      i::after { content: "1.1 kg" }</style><p>Take one parcel each morning<p>To the post office<p><i></i>`,
    `body { margin-top: 37px } i::after { content: "11 kg" }`,
    [{ what: "space" }, { what: "text" }],
  ],
  "a page colour behind icons with badges": [
    "1x",
    `<style>body { margin: 40px } i { font-style: normal; font-size: 20px } b { margin-right: 12px; padding: 0 4px;
      border-radius: 7px; background: #7fad39; color: #fff; font-size: 10px }</style><i>♥</i><b>1</b><i>■</i><b>3</b>`,
    "html { background: #ebe3c5 }",
    [{ of: "fill" }],
  ],
  "a border that a button on a photograph is given": [
    "1x",
    `<style>header { height: 300px; display: flow-root; background: ${photograph("lichen")} }
      b { display: block; width: 160px; margin: 90px; padding: 20px; border: 1px solid #fed136; background: #fed136 }</style>
      <h2>Walks</h2><header><b>Tell me more</b></header>`,
    "b { border-color: #5b8d2a }",
    [{ of: "border", from: "#fed136", to: "#5b8d2a" }],
  ],
  "the corners of a white list whose last line is a rule": [
    "1x",
    `<style>div { width: 400px; height: 50px; margin: 30px; border-bottom: 1px solid #c5cad0 }</style><h2>Questions</h2>
      <div>When do the huts open?</div>`,
    "div { border-radius: 8px }",
    { what: "size", isAbsent: true },
  ],
  "the width of a screenshot that has something lying across it": [
    "1x",
    `<style>html { background: #3758f9 } svg { display: block; width: 480px; margin: 20px auto }
      p { position: absolute; top: 130px; padding: 9px; width: 130px; background: #fff }</style>${SCREENSHOT}<p>Made with care`,
    "svg { width: 520px }",
    { what: "text-size", isAbsent: true },
  ],
  "the gap between a pale checkbox and its label": [
    "1x",
    `<style>i { display: inline-block; width: 12px; height: 12px; border: 1px solid #dde3ea; border-radius: 4px }
      span { margin-left: 8px; color: #000 }</style><h2>Sign up</h2><p><i></i><span>I agree to the house rules</span>`,
    "span { margin-left: 28px }",
    [{ what: "space", axis: "x" }],
  ],
  "a pale digit beside a dark price, against an export": [
    "2x",
    `<style>p { margin: 30px; color: #000 } s { color: #aaa; text-decoration: none } s::after { content: "18.90" }</style>
      <h2>Rooms and rates</h2><p>A double room is now just 14.90 <s>was </s></p><p>Breakfast is served until ten`,
    `s::after { content: "16.90" }`,
    [{ what: "text" }],
  ],
};

browserTest("an edit is told where it starts", async (browser, t) => {
  const shoot = (way, html) => shootHtml(browser, { width: 640, height: 480 }, way, `<style>${BASE}</style>${html}`);
  for (const [name, [way, html, css, wanted]] of Object.entries(STORIES)) {
    await t.step(name, async () => {
      const { causes } = await compare(await shoot(way, html), await shoot("1x", `${html}<style>${css}</style>`));
      const told = JSON.stringify(causes.map(({ description }) => description));
      // What is laid out anew may be told as well, after a width.
      const kept = Array.isArray(wanted) ? causes : causes.filter(({ what }) => what === wanted.what);
      assert.ok(causes.length > 0);
      assert.deepEqual(
        kept,
        [wanted.isAbsent ? [] : wanted].flat().map((fields, i) => ({ ...kept[i], ...fields })),
        told,
      );
    });
  }
});
