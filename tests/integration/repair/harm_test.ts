/** What `match` must not do: make up for one fault with another, pass a wrong page, or spoil another width. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "../../support/browser.ts";
import { drivingTest } from "../../support/site.ts";
import { assertMatches, draft, listed, match } from "./drafts.ts";

const HERO = {
  body: `<header class="hero"><h1 class="title">Plan the week together</h1>
<p class="lead">One calendar for the whole team.</p><a class="button">Start a trial</a></header>`,
  css:
    `.hero { display: flex; flex-direction: column; align-items: center; gap: 16px; padding: 64px 24px; background: #fff }
.title { font-size: 40px }
.button { padding: 12px 24px; border-radius: 6px; background: #2563eb; color: #fff }
`,
};

const CARDS = [["Starter", "For one person"], ["Business", "Shared with a team"], ["Enterprise", "Audit and support"]]
  .map(([name, note]) => `<section class="card"><h2>${name}</h2><p>${note}</p></section>`);

/** How far the page reaches past a window of each width. */
async function overflows(root, widths) {
  const browser = await launch();
  try {
    const tab = await browser.newPage(), found = [];
    await tab.goto(pathToFileURL(join(root, "index.html")).href);
    for (const width of widths) {
      await tab.setViewportSize({ width, height: 800 });
      found.push(await tab.evaluate(() => document.documentElement.scrollWidth - innerWidth));
    }
    return found;
  } finally {
    await browser.close();
  }
}

drivingTest("a lost align-items: center is mended by the keyword, and not by padding", async (root) => {
  await draft(root, HERO, ["align-items: center; ", ""]);
  const result = await match(root);
  assert.deepEqual(listed(result), [".hero align-items: center style.css:undefined"]);
  assert.ok(result.fixes[0].causes.some((number) => result.causes[number - 1].property === "align-items"));
  assertMatches(result);
});

for (const [layout, css] of [["share the row", "flex: 1"], ["are centred", "width: 280px"]]) {
  drivingTest(`a missing card gets no fix that makes up for it, where cards ${layout}`, async (root) => {
    await draft(root, {
      body: `<main class="cards">${CARDS.join("")}</main>`,
      css: `.cards { display: flex; justify-content: center; gap: 24px; padding: 48px }
.card { ${css}; padding: 24px; border-radius: 8px; background: #fff }\n`,
    }, [CARDS[2], ""]);
    const result = await match(root);
    assert.deepEqual([listed(result), result.patch], [[], ""]);
    assert.deepEqual(result.after.causes.map(({ what }) => what), ["removed"]);
  });
}

drivingTest("a changed digit against a 2x design is told as other words", async (root) => {
  const scene = {
    body: `<main><h2>Your order</h2><p>Delivery on Thursday</p><p class="total">Total due 1,358.00</p></main>`,
    css: "main { margin: 40px; padding: 24px; background: #fff }\n",
    scale: 2,
  };
  await draft(root, scene);
  assert.equal((await match(root)).verdict, "noise");
  await draft(root, scene, ["1,358.00", "1,368.00"]);
  const { verdict, scale, fixes, after } = await match(root);
  assert.deepEqual([verdict, scale, fixes], ["changed", 2, []]);
  assert.deepEqual(after.causes.map(({ what, elements }) => [what, elements[0].selector]), [["text", ".total"]]);
  assert.match(after.causes[0].description, /the design does not say "1,368\.00"/);
});

drivingTest("a fix that would overflow at 375 px is scoped to the page's own breakpoint", async (root) => {
  await draft(root, {
    body: CARDS[1],
    css: `.card { width: 400px; margin: 24px; padding: 24px; background: #fff }
@media (max-width: 600px) { h2 { font-size: 20px } }\n`,
  }, ["width: 400px", "width: 180px"]);
  const result = await match(root);
  assert.deepEqual(result.fixes.map(({ selector, property, to, media }) => [selector, property, to, media]), [
    [".card", "width", "400px", "(min-width: 601px)"],
  ]);
  assertMatches(result);
  execFileSync("git", ["apply"], { cwd: root, input: result.patch });
  assert.deepEqual(await overflows(root, [375, 768, 1440]), [0, 0, 0]);
  assert.equal((await match(root)).verdict, "noise");
});

drivingTest("a row that would squeeze its text at 375 px is a row only in wide windows", async (root) => {
  const notes = [
    "Pay in at any post office",
    "Send money to a friend",
    "See what you have spent",
    "Save for a rainy day",
  ];
  await draft(root, {
    body: `<main>${notes.map((note) => `<p>${note}, and it is done at once</p>`).join("")}</main>`,
    css: "main { display: flex; flex-direction: row; gap: 16px; padding: 24px }\nmain p { flex: 1 }\n",
  }, ["flex-direction: row", "flex-direction: column"]);
  const { fixes } = await match(root);
  assert.deepEqual(fixes.map(({ property, to, media }) => [property, to, media]), [
    ["flex-direction", "row", "(min-width: 1280px)"],
  ]);
});

drivingTest("a new layout of many declarations is kept to the frame's width", async (root) => {
  const words = ["Savings", "Pensions", "Mortgages", "Insurance", "Investments"];
  const indents = words.map((word, i) => `.${word.toLowerCase()} { margin-left: ${[24, 80, 48, 128, 96][i]}px }\n`)
    .join("");
  await draft(root, {
    body: `<h2>What we offer</h2>${
      words.map((word) => `<p class="${word.toLowerCase()}">${word} for all</p>`).join("")
    }`,
    css: indents,
  }, [indents, ""]);
  const result = await match(root);
  assert.deepEqual(result.fixes.map(({ media }) => media), Array(5).fill("(min-width: 1280px)"));
  assertMatches(result);
});

drivingTest("a fix that would overflow at 375 px is left out where it cannot be scoped", async (root) => {
  await draft(root, {
    body: CARDS[1].replace('class="card"', 'class="card" style="width: 400px"'),
    css: ".card { margin: 24px; padding: 24px; background: #fff }\n",
  }, ["width: 400px", "width: 280px"]);
  const { fixes, after } = await match(root);
  assert.deepEqual(fixes, []);
  const [{ what, from, to }] = after.causes;
  assert.deepEqual([what, from, to], ["size", 448, 328]);
});

drivingTest("a 1440 px frame at 1x is not taken for 2x, even where the draft's type is too small", async (root) => {
  await draft(root, { ...HERO, viewport: [1440, 900] }, ["font-size: 40px", "font-size: 20px"]);
  const result = await match(root), { property, from, to, description } = result.causes[0];
  assert.deepEqual([result.viewport, result.scale], [{ width: 1440, height: 900 }, 1]);
  assert.deepEqual(listed(result), [".title font-size: 40px style.css:4"]);
  assert.deepEqual([property, from, to], ["font-size", 40, 20]);
  assert.equal(description, `h1.title "Plan the week together": font-size is 20px, the design's is 40px.`);
  assertMatches(result);
});

for (const shadow of ["0 4px 12px rgba(0, 0, 0, 0.1)", "0 8px 24px rgba(0, 0, 0, 0.2)"]) {
  drivingTest(`a lost shadow, ${shadow}, neither passes nor becomes a border`, async (root) => {
    const declaration = `box-shadow: ${shadow}`;
    await draft(root, {
      body: CARDS[1],
      css:
        `body { background: #eef1f6 } .card { width: 400px; margin: 40px; padding: 24px; background: #fff; ${declaration} }`,
    }, [declaration, ""]);
    const result = await match(root);
    assert.deepEqual(result.fixes.map(({ property, to }) => `${property}: ${to}`), [declaration]);
    assertMatches(result);
  });
}

drivingTest("a page whose script draws less in a narrow window is still fixed", async (root) => {
  const body = `<main class="card"><h2>Weekly digest</h2><p>Three reviews are waiting.</p></main><aside></aside>
<script>const draw = () => document.querySelector("aside").innerHTML = innerWidth < 600 ? "" : "<p>Recent files</p><p>Shared with me</p>";
draw(); onresize = draw</script>`;
  await draft(root, { body, css: ".card { padding: 24px; background: #fff }\n" }, ["padding: 24px", "padding: 8px"]);
  assertMatches(await match(root));
});
