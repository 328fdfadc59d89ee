/** Faults that no one edit mends, and edits that must keep their meaning when they are scoped. */
import assert from "node:assert/strict";
import { drivingTest } from "../../support/site.ts";
import { assertMatches, draft, match } from "./drafts.ts";

drivingTest("panels that set heights hold too short are freed together", async (root) => {
  await draft(
    root,
    {
      viewport: [1280, 640],
      body:
        `<main class="pair"><section class="left"><div class="text"><h2>Graphic work</h2><p>Marks that people remember.</p></div></section>
<section class="right"><div class="text"><h2>Photography</h2><p>Pictures of what you make.</p></div></section></main>
<p class="next">What our clients say about us</p>`,
      css: `.pair { display: flex; max-height: 400px }
.left { flex: 1; height: 400px; background: #99f6e4 }
.right { flex: 1; height: 400px; background: #bae6fd }
.text { padding: 300px 40px 40px }
.next { padding: 40px }
`,
    },
    [/400px/g, "280px"],
    ["300px", "180px"],
  );
  assertMatches(await match(root));
});

drivingTest("a footer is not cut short to make what is in it shorter", async (root) => {
  await draft(
    root,
    {
      body:
        `<div class="page"><h1>Opening hours</h1><footer class="foot"><div class="links"><p>Find a shop</p><p>Write to us</p></div></footer></div>`,
      css: `.page { height: 480px } h1 { height: 180px }
.foot { display: flex; height: 300px; box-sizing: border-box; padding: 32px 32px 100px; background: #57534e }
.links { width: 400px; background: #ecfdf5 }
`,
    },
    ["32px 32px 100px", "32px"],
  );
  const result = await match(root);
  assert.deepEqual(result.fixes.filter(({ property }) => property === "height"), []);
  assertMatches(result);
});

drivingTest("a padding that is scoped sets only the side that changed", async (root) => {
  await draft(root, {
    body: `<main class="story"><h1>Stand out</h1><p>A few words on how we work together.</p></main>`,
    css: ".story { padding: 40px 24px 40px 360px; background: #fff }\n",
  }, ["360px", "240px"]);
  const result = await match(root);
  assert.deepEqual(result.fixes.map(({ property, to, media }) => [property, to, media !== undefined]), [
    ["padding-left", "360px", true],
  ]);
  assertMatches(result);
});

drivingTest("an inset is mended in the shorter of two columns, together with the taller", async (root) => {
  await draft(
    root,
    {
      body:
        `<main class="row"><section class="lead"><h1>The bright future</h1><p class="note">We look at what comes next.</p><a class="more">Read more</a></section>
<aside class="side"><h2>New today</h2><p class="last">Funding dries up</p></aside></main><p class="after">Older stories are below</p>`,
      css: `.row { display: flex; gap: 32px; padding: 40px } .lead { flex: 1 }
.note { margin: 8px 0 24px } .more { display: block; width: 120px; padding: 12px; background: #f87171 }
.side { width: 300px; padding: 20px 24px 24px; background: #0f172a; color: #fff }
.last { margin-top: 48px } .after { padding: 0 40px }
`,
    },
    ["8px 0 24px", "8px 0 32px"],
    ["20px 24px 24px", "28px 24px 24px"],
  );
  assertMatches(await match(root));
});

drivingTest("a heading that outgrows a box of a set height is still made larger", async (root) => {
  await draft(
    root,
    {
      body:
        `<header class="hero"><h1 class="title">Humanizing your<br>insurance</h1></header><p class="next">We are different</p>`,
      css: `.hero { margin: 24px; padding: 16px; background: #312e81; color: #fff }
.title { font-size: 56px }
.next { padding: 24px }
`,
    },
    ["56px", "28px"],
    ["color: #fff", "color: #fff; height: 84px"],
  );
  assertMatches(await match(root));
});

drivingTest("a design of one screen is not matched in a shorter window", async (root) => {
  await draft(root, {
    viewport: [1440, 800],
    body: `<main class="stage"><h1 class="title">Coming soon</h1><p>Leave your address, and we will write.</p></main>`,
    css:
      ".stage { display: grid; place-content: center; height: 100vh; box-sizing: border-box; padding-bottom: 80px }\n",
  }, ["; padding-bottom: 80px", ""]);
  assert.deepEqual((await match(root)).viewport, { width: 1440, height: 800 });
});

drivingTest("a lost margin is found where a smaller one would collapse into its neighbour's", async (root) => {
  await draft(root, {
    viewport: [1280, 640],
    body: `<header class="top"><h1>Immersive work</h1></header>
<section class="band"><p>The leader in its field</p></section><section class="band"><p>Our creations</p></section>`,
    css: `.top { padding: 24px; margin-bottom: 160px; background: #111; color: #fff }
.band { margin: 80px 24px; padding: 16px; background: #fff }
`,
  }, ["margin-bottom: 160px; ", ""]);
  const result = await match(root);
  assert.deepEqual(result.fixes.map(({ property, to }) => [property, to]), [["margin-bottom", "160px"]]);
});

drivingTest("a card that the design centres gets auto margins and a width", async (root) => {
  await draft(root, {
    body: `<main class="card"><h2>Weekly digest</h2><p>Three reviews are waiting.</p></main>`,
    css: ".card { margin: 120px auto; max-width: 400px; padding: 24px; background: #fff }\n",
  }, ["120px auto; max-width: 400px", "120px"]);
  const result = await match(root);
  assert.deepEqual(result.fixes.map(({ property, to }) => `${property}: ${to}`), [
    "margin: 120px auto",
    "max-width: 400px",
  ]);
});

drivingTest("lines that a <br> parts get a line height", async (root) => {
  await draft(root, {
    body: `<h1 class="name">Gabrielle<br>Essence Eau<br>De Parfum</h1>`,
    css: "body { line-height: 30px } .name { padding: 24px; font-size: 32px; line-height: 1.5 }\n",
  }, ["32px; line-height: 1.5", "32px"]);
  assert.deepEqual((await match(root)).fixes.map(({ property, to }) => [property, to]), [["line-height", "1.5"]]);
});

drivingTest("capitals are not given to a label that the design has in small letters", async (root) => {
  await draft(root, {
    body: `<p class="figure">monthly visits</p><p class="figure">WEEKLY ORDERS</p><p class="figure">YEARLY RETURNS</p>`,
    css: ".figure { margin: 24px; font-size: 24px }\n",
  }, [/WEEKLY ORDERS|YEARLY RETURNS/g, (words) => words.toLowerCase()]);
  const { after } = await match(root);
  assert.ok(after.causes.every(({ description }) => !/monthly/i.test(description)), JSON.stringify(after.causes));
});

drivingTest("a card whose large picture is not there gets its type mended, and not its layout", async (root) => {
  await draft(
    root,
    {
      viewport: [1280, 640],
      body:
        `<main class="card"><div class="art"></div><h2 class="name">Equilibrium</h2><p>Balance and calm.</p></main>`,
      css: `.card { width: 300px; margin: 100px auto; padding: 24px; background: #fff }
.art { height: 300px; background: url("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'><path d='M0 0h9v9H0z' fill='navy'/><circle cx='4' cy='4' r='3' fill='gold'/></svg>") }
.name { font-size: 28px }
`,
    },
    [/url\(".*"\)/, "url(gone.png)"],
    ["height: 300px", "height: 200px"],
    ["28px", "20px"],
  );
  const { fixes, notes } = await match(root);
  assert.deepEqual(fixes.map(({ property }) => property), ["font-size"]);
  assert.match(notes.join(), /The layout of \.card gets no fixes/);
});

drivingTest("a page that names a host which no URL can have is still matched", async (root) => {
  await draft(root, { body: "<h1>Opening hours</h1>", css: "" }, [
    "<h1>",
    '<link rel="stylesheet" href="https:// //fonts/a.css"><h1>',
  ]);
  assert.equal((await match(root)).verdict, "noise");
});

drivingTest("the gaps in a column are mended before those of a column that it stretches", async (root) => {
  const faults = [
    [".side { padding: 24px", ".side { padding: 40px"],
    ["h2 { margin-bottom: 16px", "h2 { margin-bottom: 32px"],
    ["h3 { margin: 0 0 16px", "h3 { margin: 0 0 8px"],
    [".side p { margin-bottom: 32px", ".side p { margin-bottom: 48px"],
    ["padding-bottom: 8px", "padding-bottom: 32px"],
  ];
  await draft(root, {
    viewport: [1280, 640],
    body:
      `<main><div class="lead"><h1>The bright future</h1><p>We dive into the next evolution</p><p>Power goes back to people</p>
      <p>But is it keeping its promise</p></div><div class="side"><h2>Latest</h2><h3>Hydrogen or electric</h3><p>Will they catch up</p>
      <h3>Downsides of artistry</h3><p>What could go wrong</p><h4>Funding dries up</h4></div></main>
      <footer><p>Reviving old computers</p><p>Growth of gaming</p></footer>`,
    css: `main { display: grid; grid-template-columns: 2fr 1fr; gap: 32px; margin: 32px }
.lead { display: grid; gap: 32px; padding-bottom: 8px }
.side { padding: 24px; background: #fff }
h2 { margin-bottom: 16px }
h3 { margin: 0 0 16px }
h4 { margin: 0 }
.side p { margin-bottom: 32px }
footer { margin: 32px }\n`,
  }, ...faults);
  const result = await match(root);
  assertMatches(result);
  assert.deepEqual(result.fixes.map(({ selector }) => selector).sort(), [".lead", ".side", ".side p", "h2", "h3"]);
});
