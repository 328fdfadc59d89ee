// Edits that show in many places, or disturb what is around them, and are still told as what they are.
import assert from "node:assert/strict";
import { compare } from "../../mod.ts";
import { mergeEdits } from "../../src/changes/merge.ts";
import { estimateNoise } from "../../src/changes/noise/model.ts";
import { browserTest } from "../support/browser.ts";
import { PHOTOGRAPH, shootStory, testStories } from "../support/stories.ts";

const CARD = `<style>div { width: 300px; margin: 30px; padding: 20px; background: #e0e7ff }
  span { display: inline-block; padding: 8px 16px; background: #4338ca; color: #fff }</style>
  <div><h2>Winter rates</h2><p>Two nights for the price of one</p><p>Until March</p><span>Book a room</span></div>`;
const LIKE_ROWS = `<style>p { border-bottom: 1px solid #ddd; margin: 0 10px }</style>${
  "<p>Invoice paid</p>".repeat(12)
}`;
const SKY = "radial-gradient(circle at 20% 30%, #0e7490, transparent 60%), linear-gradient(#312e81, #9d174d)";

const STRIPES = `repeating-linear-gradient(63deg, #0000 0 5px, #fff5 6px 7px, #0000 8px 13px),
  repeating-linear-gradient(-20deg, #111 0 17px, #555 29px)`;
const hero = (background, font) =>
  `<style>header { width: 1000px; height: 500px; display: flow-root; background: ${background} }
    p { margin: 36px 40px; color: #fff; font: ${font} 'Liberation Sans' }</style>
    <header><p>WALK the ridge</p></header><h2>Routes</h2>`;

const TILE = `<style>header { width: 360px; height: 240px; margin: 30px; display: flow-root; background: ${STRIPES} }
  b { position: absolute; width: 70px; margin: 24px; padding: 4px 8px; background: #e53637; color: #fff; font-size: 13px }
  i { display: block; width: 70px; height: 70px; margin: 120px auto 0; border-radius: 8px; background: #f36100 }</style>
  <h2>Episodes</h2><header><b>18 of 24</b><i></i></header>`;

const badged = (badge, label = "") =>
  `<style>html { background: #15161d } body { color: #fff; margin: 40px }
    i { display: inline-block; width: 14px; height: 12px; border: 2px solid; border-radius: 5px }
    b { position: absolute; border-radius: 50%; ${badge} }</style><i></i><b>${label}</b><p>Your wishlist and your cart</p>`;

testStories("each edit has its own story", {
  "the width of a badge on a photograph": [TILE, "b { padding-right: 24px }", [{ from: 86, to: 102 }]],
  "the corners of a bare button on a photograph": [TILE, "i { border-radius: 20px }", [{ what: "radius" }]],
  "the corners of an outlined button on a photograph": [
    `<style>header { width: 360px; height: 240px; margin: 30px; background: linear-gradient(#0008, #0008), ${PHOTOGRAPH} }
      i { position: absolute; margin: 90px; padding: 19px 50px; border: 2px solid #fff; border-radius: 8px }</style>
      <header><i></i></header>`,
    "i { border-radius: 20px }",
    [{ what: "radius", from: 8, to: 20 }],
  ],
  "the corners of a thin ring": [
    `<style>i { float: left; margin: 0 30px; padding: 12px; border: 1px solid #f5365c; border-radius: 50% }</style>
      <h2>Transactions</h2><i></i>Paid on Monday`,
    "i { border-radius: 3px }",
    [{ what: "radius", from: 13, to: 3 }],
  ],
  "a button that is gone from a photograph": [
    `<style>header { width: 360px; height: 240px; margin: 30px; background: ${PHOTOGRAPH} }
      i { position: absolute; margin: 80px 140px; padding: 35px; border-radius: 50%;
        background: repeating-linear-gradient(#f36100 0 3px, #f9b000 3px 6px) }</style><header><i></i></header>`,
    "i { display: none }",
    [{ what: "removed" }],
  ],
  "the last stop of a gradient that paints a heading": [
    `<style>h1 { display: inline-block; margin: 30px; font-size: 44px; color: #0000; --to: #e21e80;
      background: linear-gradient(90deg, #1e30f3, var(--to)) text }</style><h1>Grow your business</h1><p>Since May</p>`,
    "h1 { --to: #7a4030 }",
    [{ what: "gradient" }],
  ],
  "the opacity of a bar that lies on a gradient": [
    `<style>header { height: 300px; background: linear-gradient(#bbb, #222 90px) }
      nav { padding: 24px; background: #2d4b3e; color: #fff; font-weight: bold }</style>
      <header><nav>HOME AND PRODUCTS</nav></header>`,
    "nav { opacity: .7 }",
    [{ what: "opacity", from: 1 }],
  ],
  "a pale checkbox that moved with a label in another colour": [
    `<style>p { margin: 30px; font: 15px/16px Inter; color: #495057 } h2 { margin: 30px }
      i { float: left; margin: 1px 9px 0 0; padding: 7px; border: 1px solid #dee2e6; border-radius: 3px }</style>
      <h2>Sign in</h2><p><i></i>Remember me</p>`,
    "p { margin-left: 26px; color: #8188c7 }",
    [{ what: "space", from: 30, to: 26 }, { what: "color" }],
  ],
  "a margin before a box that keeps its end": [
    `<style>div { margin: 30px 40px 30px 140px; padding: 40px 20px; background: #e0e7ff; text-align: center }</style>
      <h2>Get in touch</h2><div>We would like to hear from you</div>`,
    "div { margin-left: 154px }",
    [{ what: "space", from: 140, to: 154 }],
  ],
  "a shadow that is as crisp as a border": [
    `<style>html { background: #f0f0f0 } div { width: 200px; margin: 30px; padding: 20px; background: #fcfcfc;
      box-shadow: 0 1px 1px #0005 }</style><h2>Account overview</h2><div>Our services</div>`,
    "div { box-shadow: none }",
    [{ what: "shadow" }],
  ],
  "one corner at the corner of the page": [
    `<style>html { background: #22c1c3 } nav { padding: 20px; background: #4a4a4a; color: #fff }
      h2 { margin: 0; padding: 20px; background: #e5e5e5 }</style><nav>Inbox</nav><h2>Dashboard</h2>`,
    "nav { border-top-right-radius: 12px }",
    [{ what: "radius", from: 0, to: 12 }],
  ],
  "a long pale line from medium to regular": [
    `<style>h2 + p { font: 500 13px Lato; color: #aaa }</style><h2>Services</h2>
      <p>Lorem Ipsum is simply dummy text of the printing and typesetting.</p><p>More to come</p>`,
    "h2 + p { font-weight: 400 }",
    [{ what: "text-weight" }],
  ],
  "text that moved over a photograph which is dimmed until it is smooth": [
    `<style>header { width: 900px; height: 420px; display: flow-root; padding-top: 20px; color: #fff;
        background: linear-gradient(#3a4048c8, #3a4048c8), ${PHOTOGRAPH.replace("cover", "300px")} }
      h1 { margin: 40px; font: 44px/56px sans-serif } p { margin: 8px 40px; font-size: 14px }</style>
      <header><h1>Internet Plans For You</h1><p>Lorem ipsum, dolor sit amet consectetur adipisicing elit. Natus
      <p>tempore accusamus quis magnam doloremque itaque ad modi</header><h2>Plans</h2>`,
    "h1 { margin-top: 49px }",
    [{ what: "space", from: 71, to: 80 }],
  ],
  "a width, and none of the gaps that its reflow changed": [
    `<style>section { display: flex; align-items: center; gap: 16px; width: 440px; margin: 20px; font-size: 14px }
      section > * { flex: 1 } i { aspect-ratio: 3 / 2; background: ${PHOTOGRAPH} }
      b { display: inline-block; padding: 4px 8px; background: #0e7490; color: #fff }</style>
      <section><i></i><div><h2>Grow your own business</h2><p>We connect our customers with the best and help them keep
      up</p><b>Start now</b> <b>See the plans</b></div></section>
      <section><div><h2>Work with us today</h2><p>Everything that a team needs to ship on time</p></div><i></i></section>`,
    "section { width: 360px }",
    [{ what: "size", from: 212, to: 172 }, { what: "other" }],
  ],
  "a heading that is gone, though a dot has come to lie in its place": [
    `<style>h1 { margin: 40px; font: bold 70px/80px serif }
      i { position: absolute; left: 120px; top: 80px; padding: 3px; background: #000; visibility: hidden }</style>
      <h1>Rooms</h1><i></i><p>Home and rooms</p>`,
    "h1 { visibility: hidden } i { visibility: visible }",
    [{ what: "removed" }],
  ],
  "the pale end of a progress bar": [
    `<style>html { background: #000 } body { color: #fff } div { width: 300px; margin: 30px }
      p { display: flex; justify-content: space-between; margin-bottom: 14px; font-size: 14px }
      u { display: block; height: 5px; background: linear-gradient(90deg, #fff 240px, #282828 0) }</style>
      ${"<div><p><b>Strength</b>80%</p><u></u></div>".repeat(2)}`,
    "div { width: 335px }",
    [{ what: "size", from: 300, to: 335 }],
  ],
  "a border at the very rim of the page": [
    `<style>nav { width: 200px; height: 400px; background: #222e3c; color: #e9ecef }
      nav p { margin: 0; padding: 10px 24px; border-left: 3px solid #0000 }
      nav p + p { border-color: #3b7ddd; background: linear-gradient(90deg, #3b7ddd1a, #0000) }
      </style><nav><p>Dashboard</p><p>Cards</p></nav>`,
    "nav p + p { border-color: #e1d18e }",
    [{ what: "color", of: "border", from: "#3b7ddd", to: "#e1d18e" }],
  ],
  "the opacity of a tab that is as tall as its bar": [
    `<style>nav { display: flex; padding-left: 40px; background: #070720; color: #fff; font-weight: bold }
      nav p { margin: 0; padding: 20px 30px } nav p + p { background: #e53637 }
      </style><nav><p>Home</p><p>Blog</p></nav><h2>Latest</h2>`,
    "nav p + p { opacity: .7 }",
    [{ what: "opacity", to: 0.7 }],
  ],
  "a fill under a faint shape, and not the text on it": [
    `<style>footer { position: relative; padding: 30px; height: 300px; color: #ced4da; background: #090e34; overflow: hidden }
      i { position: absolute; left: -150px; top: -120px; padding: 150px; border-radius: 50%;
        background: linear-gradient(135deg, #13c29699 30%, #13c29600 85%) }
      p { position: relative; margin-left: 110px }</style>
      <footer><i></i><p>We create digital experiences</p><p>How it works</p><p>Privacy policy</p><p>Terms of service</p>
      <p>Refund policy</p></footer>`,
    "footer { background-color: #263062 }",
    [{ what: "color", of: "fill", from: "#090e34", to: "#263062" }],
  ],
  "the size of small hinted text, and no typeface": [
    `<style>p { margin: 30px; font: 11px Lato }</style><h2>Payments</h2><p>Category of product</p><p>Delivery address</p>`,
    "p { font-size: 13px }",
    [{ what: "text-size" }],
  ],
  "the fill of a badge, and no blend with its icon": [
    badged("margin: -10px 1px; width: 20px; background: #d10024; font: 10px/20px sans-serif; text-align: center", 2),
    "b { background: #bd3f4f }",
    [{ what: "color", of: "fill", from: "#d10024", to: "#bd3f4f" }],
  ],
  "the ring of a dot, and no colour for its icon": [
    badged("margin: 0 2px; width: 4px; height: 4px; border: 1px solid #fd5d93; background: #fd5d93"),
    "b { border-color: #ad732c }",
    [{ what: "picture" }],
  ],
  "a card's opacity": [CARD, "div { opacity: .5 }", [{ what: "opacity" }]],
  "the opacity of a picture": [
    `<style>i { display: block; width: 160px; height: 110px; margin: 30px;
      background: repeating-conic-gradient(at 30% 40%, #0e7490, #f59e0b 9%, #312e81 14%) }</style><i></i>`,
    "i { opacity: .6 }",
    [{ what: "opacity" }],
  ],
  "a label that went to the far side": [
    `${CARD}<style>span { background: none; color: inherit }</style>`,
    "span { margin-left: 170px }",
    [{ what: "space" }],
  ],
  "the typeface of a whole page": [CARD, "body { font-family: monospace }", [{ what: "font" }]],
  "another gradient": [
    `${CARD}<style>div { background: linear-gradient(90deg, #bae6fd, #fecdd3) }</style>`,
    "div { background: linear-gradient(90deg, #bbf7d0, #fde68a) }",
    [{ what: "gradient" }],
  ],
  "centred content": [CARD, "div { text-align: center }", [{ what: "alignment", from: "left", to: "center" }]],
  "another typeface, and no size": [CARD, "h2 { font-family: serif }", [{ what: "font" }]],
  "a banner above like rows": [
    LIKE_ROWS,
    "body::before { content: ''; display: block; height: 40px; margin: 0 10px; background: #fef3c7 }",
    [{ what: "added" }],
  ],
  "the border of a white checkbox on black": [
    `<style>html { background: #1a1c23; color: #fff } body { color: #fff } p { margin: 30px }
     i { display: inline-block; width: 12px; height: 12px; border: 1px solid #e2e8f0; border-radius: 4px; background: #fff }
     </style><p><i></i>&nbsp; Remember this device</p><p>Sign in to go on</p>`,
    "i { border-color: #7a7593 }",
    [{ what: "color", of: "border", from: "#e2e8f0", to: "#7a7593" }],
  ],
  "the border of a white radio button on black": [
    `<style>html { background: #1a1c23 } body { color: #fff } p { margin: 30px }
     i { display: inline-block; width: 12px; height: 12px; border: 1px solid #e2e8f0; border-radius: 50%; background: #fff }
     </style><p><i></i>&nbsp; Personal</p><p>Choose the type of your account</p>`,
    "i { border-color: #83cc97 }",
    [{ count: 1 }],
  ],
  "the corners of a button, and not its shadow": [
    `${CARD}<style>span { border-radius: 4px; box-shadow: 0 2px 4px #4338ca66 }</style>`,
    "span { border-radius: 14px }",
    [{ what: "radius" }],
  ],
  "one corner of a picture": [
    `<style>i { display: block; width: 300px; height: 200px; margin: 30px; border-radius: 6px;
      background: radial-gradient(at 50% 60%, #0000 40%, #e7d5d0 62%), repeating-conic-gradient(at 30% 40%, #0e7490, #f59e0b 9%, #312e81 14%) }
      </style><i></i>`,
    "i { border-top-left-radius: 22px }",
    [{ what: "radius" }],
  ],
  "a margin under a tab, beside a field that is centred": [
    `<style>nav { display: flex; align-items: center; justify-content: space-between; padding: 0 20px; border: solid #ccc; border-width: 1px 0; margin-top: 30px }
      b { padding: 14px 0 } i { width: 160px; height: 34px; background: #dbeafe }</style><nav><b>Overview</b><i></i></nav><p>Latest orders</p>`,
    "b { margin-bottom: 8px }",
    [{ what: "space", count: 1 }],
  ],
  "an arrow that went along its row": [
    `<style>p { display: flex; justify-content: space-between; align-items: center; width: 260px; margin: 20px }
      i { border: 6px solid #0000; border-top: 9px solid #334155 }</style><h2>Account</h2><p>Components<i></i></p><p>Nothing else</p>`,
    "p { width: 120px }",
    [{ what: "space", axis: "x" }],
  ],
  "a list that is pushed past the end of its panel": [
    `<style>nav { height: 300px; width: 200px; overflow: hidden; background: #f1f5f9; margin: 20px } nav p { margin: 18px }</style><nav>${
      ["Inbox", "Drafts and notes", "Sent", "Archive of the year", "Junk mail", "Settings", "Help centre"].map((name) =>
        `<p>${name}</p>`
      ).join("")
    }</nav>`,
    "nav p:nth-child(2) { margin-top: 130px }",
    [{ what: "space", axis: "y" }],
  ],
  "a badge that is gone from its icon": [
    `<style>i { position: relative; display: block; margin: 40px; width: 18px; height: 13px; background: #cbd5e1 }
      b { position: absolute; left: 13px; top: -8px; width: 12px; height: 13px; border-radius: 4px; background: #e11d48 }</style><i><b></b></i><p>Messages</p>`,
    "b { display: none }",
    [{ what: "removed" }],
  ],
  "a colour in the rows of an avatar and its two lines": [
    `<style>section { display: flex; align-items: center; gap: 4px; margin: 12px; font-size: 13px; line-height: 17px }
      i { width: 48px; height: 48px; border-radius: 50%; background: radial-gradient(#fff 30%, #0000 32%), repeating-conic-gradient(#0e7490, #f59e0b 9%, #fff 14%) }
      u { margin-left: auto; width: 60px; height: 40px; background: #dbeafe }</style>
      <section><i></i><span><b>satnav</b><br>navigation@example.com</span><u></u></section>`,
    "u { background: #fde68a }",
    [{ what: "color", of: "fill" }],
  ],
  "a near typeface": [
    `<style>p { margin: 30px; font: 12px Inter }</style><h2>Payments</h2><p>Oct 25, 2021 in London</p>`,
    "p { font-family: 'Liberation Sans'; font-size: 13px }",
    [{ what: "font" }],
  ],
  "a bar's colour in a card, on a backdrop that grew": [
    `<style>html { background: linear-gradient(#c7d2fe, #fbcfe8) } body { min-height: 400px }
      section { margin: 20px; padding: 20px; background: #fff } h2 { color: #111 }
      i { display: block; height: 8px; width: 90px; background: linear-gradient(90deg, #36b9cc 50%, #e5e7eb 50%) }</style>
      <h2>Tasks</h2><section><p>Half of them are done</p><p>See the rest</p><i></i></section><p>Updated today</p>`,
    "h2 { margin-bottom: 60px } i { background-image: linear-gradient(90deg, #44abb0 50%, #e5e7eb 50%) }",
    [{ what: "space" }, { what: "color", from: "#36b9cc", to: "#44abb0" }],
  ],
  "the size of a heading on a backdrop": [
    `<style>html { height: 100%; background: ${SKY} } h2 { margin: 60px; color: #fff }</style><h2>Under the northern sky</h2>`,
    "h2 { font-size: 30px; margin-top: 57px; line-height: 30px }",
    [{ what: "text-size" }],
  ],
  "tight shadows on two grounds, and no borders": [
    `<style>section { padding: 20px 30px; background: #f1f5f9 } section + section { background: #db2777 }
      p { margin: 16px 0; padding: 10px; width: 210px; border-radius: 4px; background: #fff;
        box-shadow: 0 1px 3px #0000001a, 0 1px 2px #0000000f }</style>
      <section><p>First name</p><p>Family name</p></section><section><p>Search here</p></section>`,
    "p { box-shadow: none }",
    [{ what: "shadow" }],
  ],
  "the spacing of a short word whose letters touched": [
    `<style>h2 { margin: 30px; font: bold 24px 'DejaVu Sans' }</style><h2>Tables</h2><p>Sorted by name</p>`,
    "h2 { letter-spacing: 1.5px }",
    [{ what: "letter-spacing" }],
  ],
  "a narrower typeface on a short line": [
    `<style>p { margin: 30px; font: 14px Inter }</style><h2>Orders</h2><p>support 24/7 time</p>`,
    "p { font-family: Lato }",
    [{ what: "font" }],
  ],
  "a wider picture, beside a paragraph that wraps anew and has another word": [
    `<style>section { display: flex; gap: 20px; margin: 20px; align-items: start }
      section p { flex: 1; margin: 0; font-size: 13px } i { width: 160px; height: 160px; background: #4338ca }
      b::before { content: "short"; font-weight: 400 }</style>
      <section><p>Our rooms look out on the lake, and the station is a <b></b> walk from the door. Breakfast is served
      until ten on the terrace.</p><i></i></section>`,
    `i { width: 194px } b::before { content: "brisk" }`,
    [{ what: "size", from: 160, to: 194 }, { what: "text" }],
  ],
  "a line that moved over a busy photograph": [
    hero(PHOTOGRAPH.replace("center / cover", "0 0 / 160px"), "22px"),
    "p { margin-left: 51px }",
    [{ what: "space" }],
  ],
  "the spacing of a heading on a pattern": [
    hero(STRIPES, "bold 40px"),
    "p { letter-spacing: 1.5px }",
    [{ what: "letter-spacing" }],
  ],
  "a logo that was pushed between two rows of pixels": [
    `${"<p>Our partners in the north</p>".repeat(6)}<h2>With thanks to</h2><svg width="300" height="50">
      <path d="M5 5h3v24h14v3H5zM30 5h18v3H33v8h12v3H33v10h15v3H30zM55 5h20v3h-8v24h-3V8h-9zM82 5h3v12h13V5h3v27h-3V20H85v12h-3z
        M110 5h18v3h-15v21h15v3h-18zM136 5h18v3h-15v9h12v3h-12v12h-3z" fill="#64748b"/></svg>`,
    "h2 { margin-bottom: 40px } path { translate: 0 .5px }",
    [{ what: "space" }],
  ],
});

browserTest("a story's place and amount", async (browser, t) => {
  const shoot = (html, width) => shootStory(browser, html, width);

  await t.step("the spacing of capitals that stand apart is measured to a fifth of a pixel", async () => {
    const html = (px) => `<p style="margin: 30px; font-weight: bold; letter-spacing: ${px}px">MOUNTAIN ROAD HOUSE</p>`;
    const { causes: [{ what, from, to }] } = await compare(await shoot(html(4)), await shoot(html(5.5)));
    assert.ok(what === "letter-spacing" && Math.abs(to - from - 1.5) < 0.2, `${what} ${from} ${to}`);
  });

  await t.step("a small thing on a large photograph", async () => {
    const html = `<style>body { width: 1000px; height: 600px; background: ${PHOTOGRAPH} }
      i { position: absolute; left: 300px; top: 200px; padding: 30px }</style><i></i>`;
    const { causes } = await compare(
      await shoot(html),
      await shoot(`${html}<style>i { backdrop-filter: blur(2px) }</style>`),
    );
    assert.equal(causes.length, 1);
    assert.ok(causes[0].places.every(({ width, height }) => Math.max(width, height) <= 80), causes[0].description);
  });

  await t.step("a window that a scrollbar made narrower", async () => {
    const html = `<style>body { text-align: center } section { display: flex; gap: 16px; margin: 24px }
      section p { flex: 1; padding: 20px; background: #e5e7eb }</style><h2>Send funds</h2>
      <section><p>Savings</p><p>Current</p></section>`;
    const { causes } = await compare(await shoot(html), await shoot(html, 465));
    assert.deepEqual(causes.map(({ what, from, to }) => [what, from, to]), [["size", 480, 465]]);
  });
});

Deno.test("a few odd words do not make another typeface of a page's letter spacing", () => {
  const edits = Array.from({ length: 36 }, (_, i) => {
    const box = { x: 20, y: 40 * i, width: 80, height: 12 };
    const style = i % 9 === 0 ? { what: "font" } : { what: "letter-spacing", from: 1, to: 2 };
    return { ...style, subject: "text", places: [{ source: box, target: box }] };
  });
  const merged = mergeEdits(edits, estimateNoise({ loss: { source: 0, target: 0 }, converted: false }, false));
  assert.equal(merged.find(({ what }) => what === "letter-spacing")?.places.length, 32);
});
