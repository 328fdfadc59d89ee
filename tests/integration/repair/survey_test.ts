/** What `match` must see in a design, and what it must not. */
import assert from "node:assert/strict";
import { drivingTest } from "../../support/site.ts";
import { assertMatches, draft, listed, match } from "./drafts.ts";

const OFFER = {
  body: `<section class="card"><h2>Family plan</h2><p>Up to five people</p><a class="button">Choose plan</a></section>`,
  css: `body { background: #047857 }
.card { width: 300px; margin: 40px; padding: 24px; border: 1px solid #d9d9d9; background: #fff }
.button { display: block; margin-top: 16px; padding: 8px; border: 1px solid #5eba00; border-radius: 3px; background: #5eba00 }
`,
};

const edited = ({ fixes }) => fixes.map(({ selector, property }) => `${selector} ${property}`);

drivingTest("a border that is between its fill and its surroundings in lightness is seen", async (root) => {
  await draft(root, { ...OFFER, scale: 2 }, ["#d9d9d9", "#fff"]);
  assert.deepEqual(listed(await match(root)), [".card border: 1px solid #d9d9d9 style.css:4"]);
});

drivingTest("a border as light as its fill, and in another hue, is seen", async (root) => {
  await draft(root, OFFER, ["solid #5eba00", "solid #968238"]);
  assert.deepEqual(listed(await match(root)), [".button border: 1px solid #5eba00 style.css:5"]);
});

drivingTest("a JPEG of the page itself is noise, and its smeared border is one colour all round", async (root) => {
  const scene = { ...OFFER, shot: { type: "jpeg", quality: 85 } };
  await draft(root, scene);
  assert.equal((await match(root)).verdict, "noise");
  await draft(root, scene, ["solid #5eba00", "solid #1d4ed8"]);
  assert.deepEqual(edited(await match(root)), [".button border"]);
});

drivingTest("a pale edge is not passed over for a strong one that the page has against it", async (root) => {
  await draft(root, {
    body: `<form><p class="field">you@example.com</p><p class="send">Subscribe</p></form>`,
    css: `body { background: #f5f5f5 }
form { display: flex; gap: 12px; width: 340px; margin: 40px }
.field { width: 100%; padding: 8px 16px; border: 1px solid #d9d9d9; background: #fff }
.send { padding: 8px 16px; background: #2c2c2c; color: #fff }
`,
    scale: 2,
  }, ["gap: 12px; ", ""]);
  const result = await match(root);
  assert.match(listed(result).join(), /^body > form (column-)?gap: 12px style.css:undefined$/);
  assertMatches(result);
});

drivingTest("one of several like elements gets a rule of its own", async (root) => {
  await draft(root, {
    body: `<main><div class="news"><h2>News</h2><p class="note">Two posts this week</p></div>
<div class="help"><h2>Help</h2><p class="note">Ask us anything</p></div></main>`,
    css: `main { display: flex; gap: 40px; margin: 40px }
.note { margin-top: 8px }
.help .note { margin-top: 48px }
`,
  }, [".help .note { margin-top: 48px }\n", ""]);
  const result = await match(root);
  assert.equal(result.fixes.length, 1);
  assert.match(listed(result)[0], /^\.help .* (margin|padding)-(top|bottom): 4[08]px/);
  assertMatches(result);
});

drivingTest("a label that the design sets in capitals is the same words", async (root) => {
  await draft(root, {
    body: `<main><h2>Life cover</h2><p>For you and those you love</p><a class="more">View plans</a></main>`,
    css: "main { margin: 40px }\n.more { display: block; margin-top: 16px; text-transform: uppercase }\n",
  }, ["; text-transform: uppercase", ""]);
  const result = await match(root);
  assert.deepEqual(result.causes.map(({ description }) => description), [
    `a.more "View plans": text-transform is none, the design's is uppercase.`,
  ]);
  assert.deepEqual(listed(result), [".more text-transform: uppercase style.css:undefined"]);
  assertMatches(result);
});

drivingTest("a size a fifth of a pixel over the design's whole one is mended", async (root) => {
  await draft(root, {
    body: "<p>Private funding of small firms is down by half this year, and we look at what that means for them.</p>",
    css: "p { margin: 24px; font-size: 0.9375rem }\n",
  }, ["0.9375rem", "0.95rem"]);
  assert.deepEqual((await match(root)).fixes.map(({ property, to }) => [property, to]), [["font-size", "0.9375rem"]]);
});

drivingTest("a short link that fits either typeface is not set apart from its siblings", async (root) => {
  const links = ["On", "Us", "Go", "Our", "Shop", "Blog", "Careers and openings", "Products and support"];
  await draft(
    root,
    {
      body: `<h1>Welcome back</h1><nav>${links.map((link) => `<a>${link}</a>`).join("")}</nav>`,
      css:
        "nav { display: flex; flex-wrap: wrap; gap: 32px; margin: 24px; font-family: Inter }\nh1 { font-family: Inter }\n",
    },
    ["24px; font-family: Inter", `24px; font-family: "Liberation Sans"`],
  );
  assert.deepEqual(listed(await match(root)), ["nav font-family: Inter style.css:3"]);
});

drivingTest("a bar that holds only another icon is still measured", async (root) => {
  await draft(
    root,
    {
      body: `<h2>Stay in touch</h2><div class="bar"><svg width="28" height="28" style="background: none">
        <path d="M4 4L24 24M24 4L4 24" stroke="#111" stroke-width="4"/></svg></div><p>Use cases and resources</p>`,
      css: "body { margin: 32px } .bar { width: 320px; height: 48px; margin: 16px 0; background: #9be3a5 }\n",
    },
    ["height: 48px", "height: 32px"],
    ["M4 4L24 24M24 4L4 24", "M4 4H24V24H4Z"],
  );
  const result = await match(root);
  assert.deepEqual(listed(result), [".bar height: 48px style.css:3"]);
  assert.ok(result.causes.some(({ description }) => /height is 32 px, the design's is 48 px/.test(description)));
});
