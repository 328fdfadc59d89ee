/** Drafts that are far from their designs, as first ones are. */
import assert from "node:assert/strict";
import { drivingTest } from "../../support/site.ts";
import { assertMatches, draft, match } from "./drafts.ts";

const edits = ({ fixes }) => fixes.map(({ selector, property, to }) => `${selector} ${property}: ${to}`).sort();

const SCENE = `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 90 90'><path d='M0 0h90v90H0z' fill='teal'/>
<circle cx='60' cy='28' r='16' fill='gold'/><path d='M0 90 30 35 55 70 70 55 90 90z' fill='navy'/></svg>`;
const PICTURE = `data:image/svg+xml,${encodeURIComponent(SCENE)}`;

drivingTest("the first of two like paragraphs gets a rule of its own", async (root) => {
  await draft(root, {
    body: `<main class="card"><p class="line">New this season</p><h2>Cedar and lime</h2>
<p class="line">A light scent for long summer evenings.</p></main>`,
    css: ".card { padding: 32px } .line { font-size: 18px }\n.line:first-child { font-size: 13px }\n",
  }, [".line:first-child { font-size: 13px }", ""]);
  const result = await match(root);
  assert.deepEqual(edits(result), [".line:first-of-type font-size: 13px"]);
  assertMatches(result);
});

drivingTest("a picture of less than half its size is found", async (root) => {
  await draft(root, {
    body: `<main class="card"><img class="icon" src="${PICTURE}"><h2>Quick to set up</h2></main>`,
    css: ".card { padding: 32px } .icon { display: block; width: 88px }\n",
  }, ["88px", "40px"]);
  assert.deepEqual(edits(await match(root)), [".icon width: 88px"]);
});

drivingTest("an ornament that the page lacks does not excuse the gap that it lies across", async (root) => {
  await draft(
    root,
    {
      viewport: [1280, 640],
      body: `<header class="hero"><h1>Cover for all</h1></header><img class="wave" src="${PICTURE}">
<h2 class="next">What sets us apart from the rest</h2>`,
      css: `.hero { padding: 60px 100px; background: #312e81; color: #fff }
.wave { position: absolute; left: 0; top: 120px; width: 220px }
.next { margin: 240px 100px 0 }
`,
    },
    [/<img[^>]*>/, ""],
    ["240px", "80px"],
  );
  assert.deepEqual(edits(await match(root)), [".next margin: 240px 100px 0"]);
});

drivingTest("a header's links are not taken for the footer's", async (root) => {
  const links = ["Contact", "Careers", "Support"].map((name) => `<a>${name}</a>`).join("");
  await draft(
    root,
    {
      viewport: [1280, 1600],
      body: `<nav class="top">${links}</nav><h1>Banking made simple</h1><nav class="foot">${links}</nav>`,
      css: `nav { display: flex; gap: 32px; padding: 0 32px; line-height: 100px }
h1 { padding: 0 32px; line-height: 1400px }
.top { font-size: 14px }
.foot { font-size: 20px }
`,
    },
    [".foot { font-size: 20px", ".foot { font-size: 28px"],
    [".top { font-size: 14px", ".top { font-size: 20px"],
  );
  assert.deepEqual(edits(await match(root)), [".foot font-size: 20px", ".top font-size: 14px"]);
});

drivingTest("a taller window does not make up for what is too short below the first screen", async (root) => {
  const rows = Array.from({ length: 8 }, (_, i) => `<p>Story number ${i + 1} of the week</p>`).join("");
  await draft(
    root,
    {
      viewport: [1440, 1600],
      body: `<header class="hero"><h1>We make things</h1></header><main class="list">${rows}</main>`,
      css: `.hero { height: 800px; background: #0ea5e9 }
.list { padding: 328px 40px 280px }
`,
    },
    ["800px", "95vh"],
    ["328px", "102px"],
  );
  const result = await match(root);
  assert.deepEqual(result.viewport, { width: 1440, height: 800 });
  assertMatches(result);
});

drivingTest("a phone's layout leaves a page that was written for a laptop as it is there", async (root) => {
  const row = (name, first, second) =>
    `<section class="${name}"><p class="box">${first}</p><p class="box">${second}</p></section>`;
  await draft(
    root,
    {
      viewport: [375, 812],
      body: `<h1 class="title">Your files</h1>${row("one", "Stored", "Shared")}${row("two", "Synced", "Locked")}
${row("three", "Phone", "Email")}${row("four", "About", "Terms")}${row("five", "Press", "Privacy")}`,
      css: `.title { font-size: 24px } .box { padding: 8px; background: #fff }
${
        ["one", "two", "three", "four", "five"].map((name) =>
          `.${name} { display: flex; flex-direction: column; gap: 8px; margin: 16px }`
        ).join("\n")
      }
`,
    },
    [/flex-direction: column; /g, ""],
    ["24px", "40px"],
  );
  const result = await match(root);
  assert.ok(result.fixes.some(({ property }) => property === "font-size"));
  assert.deepEqual(result.fixes.filter(({ media }) => !/max-width/.test(media ?? "")), []);
  assertMatches(result);
});

drivingTest("so do a phone's sizes, on a page that is too wide for a phone", async (root) => {
  const names = [..."abcdefghijklm"];
  await draft(
    root,
    {
      viewport: [375, 812],
      body: names.map((name, i) => `<p class="${name}">Chapter ${i + 1} of the guide</p>`).join("\n"),
      css: `p { padding: 0 16px; line-height: 48px; width: 300px }
${names.map((name) => `.${name} { font-size: 14px }`).join("\n")}
`,
    },
    [/14px/g, "20px"],
    ["300px", "900px"],
  );
  const sizes = (await match(root)).fixes.filter(({ property }) => property === "font-size");
  assert.equal(sizes.length, names.length);
  assert.deepEqual(sizes.filter(({ media }) => !/max-width/.test(media ?? "")), []);
});

drivingTest("the lines of a list with no margins are set closer", async (root) => {
  await draft(
    root,
    {
      body:
        `<h1 class="title">Our company</h1><ul class="links"><li>How we work</li><li>Why insure</li><li>View plans</li></ul>
<p class="note">Each plan is written for one household, and is looked at again every year.</p>`,
      css: `body { line-height: 2.25 } .title { font-size: 48px } .links { list-style: none } .note { width: 160px }
.links li { line-height: 1.5; color: #334155 }
`,
    },
    ["line-height: 1.5; color", "color"],
  );
  assertMatches(await match(root));
});

drivingTest("a soft shadow is seen in a JPEG", async (root) => {
  await draft(root, {
    shot: { type: "jpeg", quality: 90 },
    body: `<main class="card"><h2>Shift the look of a room</h2><p>A few touches are enough.</p></main>`,
    css:
      ".card { width: 500px; margin: 100px; padding: 40px; background: #fff; box-shadow: 0 40px 40px -10px #dbe3ec }\n",
  }, [/; box-shadow: [^}]*/, ""]);
  assert.deepEqual((await match(root)).causes.map(({ what }) => what), ["shadow"]);
});

drivingTest("a section that is shown only once it is scrolled to is matched", async (root) => {
  await draft(
    root,
    {
      viewport: [1280, 1500],
      body:
        `<h1 class="hero">All your files</h1><section class="late"><h2 class="name">Work from anywhere</h2></section>`,
      css: ".hero { line-height: 1200px } .late { line-height: 300px } .name { font-size: 32px }\n",
    },
    [".name { font-size: 32px }", ".name { font-size: 24px } .late:not(.seen) { opacity: 0 }"],
    [
      "</section>",
      `</section><script>new IntersectionObserver(([{ target, isIntersecting }]) =>
      isIntersecting && target.classList.add("seen")).observe(document.querySelector(".late"))</script>`,
    ],
  );
  const result = await match(root);
  assert.deepEqual(edits(result), [".name font-size: 32px"]);
  assertMatches(result);
});

drivingTest("what fades in under a media query is in the screenshot of a page that scrolls", async (root) => {
  await draft(root, {
    viewport: [1280, 1500],
    body: `<h1 class="hero">Loved by thousands</h1><p class="rest">Read on below</p>`,
    css: ".hero { line-height: 200px } .rest { line-height: 1300px }\n",
  }, [
    ".rest {",
    "@keyframes in { from { opacity: 0 } } @media (min-width: 900px) { .hero { animation: in 60s both } } .rest {",
  ]);
  assert.equal((await match(root)).verdict, "noise");
});

drivingTest("the stars of a rating keep their order", async (root) => {
  const rating = (name) =>
    `<div class="rating">${`<img src="${PICTURE}">`.repeat(5)}<p>Five stars in ${name}</p></div>`;
  await draft(
    root,
    {
      body: ["Reviews", "Weekly", "Gadgets"].map(rating).join(""),
      css: ".rating { display: flex; align-items: center; gap: 16px; margin: 32px } .rating img { width: 24px }\n",
    },
    ["gap: 16px", "gap: 4px"],
    ["width: 24px", "width: 18px"],
    ["margin: 32px", "margin: 12px 32px"],
  );
  const result = await match(root);
  assert.deepEqual(result.causes.filter(({ what }) => /added|removed|picture|moved/.test(what)), []);
  assertMatches(result);
});

drivingTest("another version of a typeface is not told as other words", async (root) => {
  await draft(root, {
    body:
      `<p>Teams plan their day</p><p>Keep large goals in view</p><p>Track each milestone</p><p>Send reports that read well</p>`,
    css: "p { margin: 24px; font: 28px Inter; font-feature-settings: 'cv11' }\n",
  }, ["; font-feature-settings: 'cv11'", ""]);
  assert.deepEqual((await match(root)).causes.map(({ what }) => what), ["font"]);
});

drivingTest("a paragraph with one other word still gets its indent", async (root) => {
  await draft(
    root,
    {
      body: `<h1 class="title">Stand out</h1><p class="lead">We build brands for places large and small.</p>`,
      css: ".title { margin: 32px } .lead { margin-left: 96px }\n",
    },
    ["small", "shiny"],
    ["96px", "48px"],
  );
  assert.deepEqual(edits(await match(root)), [".lead margin-left: 96px"]);
});

drivingTest("a placeholder gets a colour under its own selector", async (root) => {
  await draft(root, {
    body: `<h1>Stay in touch</h1><input class="email" placeholder="Your email address">`,
    css:
      ".email { margin: 24px; padding: 12px; font: 24px 'Liberation Sans'; border: 0 }\n.email::placeholder { color: #be123c }\n",
  }, [/\.email::placeholder.*/, ""]);
  const result = await match(root);
  assert.deepEqual(result.fixes.map(({ selector, property }) => [selector, property]), [[
    ".email::placeholder",
    "color",
  ]]);
  assertMatches(result);
});

drivingTest("a picture's padding is not taken for a part of it", async (root) => {
  await draft(root, {
    body: `<h1>Stay in touch</h1><img class="art" src="${PICTURE}"><p>Write to us at any time</p>`,
    css: ".art { display: block; width: 120px; padding: 24px }\n",
  }, ["padding: 24px", "padding: 64px"]);
  const result = await match(root);
  assert.deepEqual(edits(result), [".art padding: 24px"]);
  assertMatches(result);
});

const isSpacing = (edit) => /^\.card (padding|width|margin)/.test(edit);

drivingTest("a card of its ground's colour does not reach the rim where the design shows no side", async (root) => {
  await draft(root, {
    viewport: [1280, 300],
    body: `<main class="card"><h2>Grow together</h2><p>Start talks with your readers</p></main>`,
    css: "body { background: #fff } .card { width: 900px; margin: 80px auto; padding: 32px; box-shadow: none }\n",
  }, ["box-shadow: none", "background: #fff; box-shadow: 0 0 2px #0003"]);
  assert.deepEqual((await match(root)).causes.filter(({ description }) => description.includes("distance")), []);
});

drivingTest("a card whose top the design does not show does not take in the heading above", async (root) => {
  await draft(
    root,
    {
      body: `<div class="band"></div><h1>Get the extension</h1>
<main class="card"><h2>Add to your browser</h2><p>Version 62 or later</p></main>`,
      css: `body { background: #fff } .band { height: 40px; background: #e4e4e4 } h1 { margin: 20px 100px }
.card { width: 400px; margin: 0 64px; padding: 32px; border: solid #e4e4e4; border-width: 0 4px 4px }
`,
    },
    ["0 4px 4px", "4px"],
    ["; background: #e4e4e4", ""],
  );
  assert.deepEqual(edits(await match(root)).filter(isSpacing), []);
});

drivingTest("a page whose font did not load gets no fixes to its layout", async (root) => {
  await draft(
    root,
    {
      body: `<h1 class="title">Posts that write themselves</h1><p>Keep a steady plan for every week of the year</p>`,
      css: "body { font-family: Inter } .title { margin: 32px 32px 64px }\n",
    },
    ["Inter", "'Nowhere Grotesk', 'Liberation Sans'"],
    ["64px", "24px"],
  );
  const result = await match(root);
  assert.ok(result.causes.some(({ description }) => description.includes("Nowhere Grotesk")));
  assert.deepEqual(edits(result), []);
});

drivingTest("the room that an icon's box has to spare is not taken to grow with the icon", async (root) => {
  await draft(root, {
    body: `<main class="card"><h2>Quick to set up</h2>${
      SCENE.replace("<svg", "<svg class='icon'")
    }<p>No card needed</p></main>`,
    css:
      ".card { padding: 32px } .icon { display: block; width: 48px; height: 60px; overflow: visible; clip-path: circle() }\n",
  }, ["48px", "36px"]);
  const result = await match(root);
  assert.deepEqual(edits(result), [".icon width: 48px"]);
  assert.deepEqual(result.causes.filter(({ description }) => description.includes("its height")), []);
});

drivingTest("a banner that runs to the window's sides is not narrowed to move what is on it", async (root) => {
  await draft(
    root,
    {
      viewport: [1280, 360],
      body: `<header class="banner"><h1>Back our desk</h1><p>Made of bamboo</p></header>
<main class="story"><h2>About this project</h2><p>A stand for your screen</p></main>`,
      css: `body { padding: 0 }
.banner { height: 120px; color: #fff; background: linear-gradient(#312e81, #eef1f6 90%) }
.banner, .story { box-sizing: border-box } .banner > *, .story > * { margin-left: 120px }
`,
    },
    [/ \.banner > \*.*/, ""],
  );
  const result = await match(root);
  assert.deepEqual(edits(result).filter((edit) => /^body |^\.banner (margin|width|max-width)/.test(edit)), []);
  assertMatches(result);
});

drivingTest("an icon of another size is not taken for its twin in the next card", async (root) => {
  const card = (name) => `<div class="card ${name}"><h2>${name}</h2><img src="${PICTURE}"></div>`;
  await draft(root, {
    body: `<main>${card("Work")}${card("Leisure")}</main>`,
    css: `main { display: flex; gap: 32px; padding: 32px } img { width: 32px; height: auto }
.card { display: flex; justify-content: space-between; align-items: start; width: 320px; height: 80px }
.Work img { width: 20px }
`,
  }, [".Work img { width: 20px }", ".Work img { width: 32px }"]);
  assert.deepEqual(edits(await match(root)), [".Work img width: 20px"]);
});

drivingTest("what is clipped away of a picture is not looked for", async (root) => {
  await draft(root, {
    body: `<main class="card"><div class="band"><img src="${PICTURE}"></div><h2>Hours of sport</h2></main>`,
    css: `body { background: #000 } .card { width: 400px; margin: 60px; color: #fff }
.band { position: relative; height: 40px; overflow: hidden; background: #5eead4 }
img { position: absolute; top: -20px; right: 120px; width: 90px; opacity: 0.15 }
`,
  }, ["right: 120px", "right: 40px"]);
  assert.deepEqual(edits(await match(root)), ["img right: 120px"]);
});

drivingTest("a round picture that is made larger stays round", async (root) => {
  await draft(root, {
    body: `<main class="card"><img class="face" src="${PICTURE}"><h2>Report for the week</h2></main>`,
    css: ".card { padding: 32px } .face { display: block; width: 88px; border-radius: 50% }\n",
  }, ["88px", "80px"]);
  assert.deepEqual(edits(await match(root)), [".face width: 88px"]);
});
