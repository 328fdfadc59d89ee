// One edit of a stylesheet is one cause, with the values that the stylesheet has.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { compare } from "../../mod.ts";
import { browserTest } from "../support/browser.ts";
import { assertClose, fixture, rgba } from "../support/pictures.ts";

const icon = (path) =>
  `h2::after { content: ""; float: right; width: 28px; height: 28px; background: #161b26; clip-path: polygon(${path}) }`;
const CENTRED = "html { height: 100%; display: grid; align-content: center }";

/** Shoots the page of three plans with more CSS, or after a script. */
async function camera(browser, deviceScaleFactor = 1) {
  const page = await browser.newPage({ viewport: { width: 1024, height: 640 }, deviceScaleFactor });
  return async (css = "", script = "") => {
    await page.goto(pathToFileURL(fixture("plans/index.html")).href);
    if (css) await page.addStyleTag({ content: css });
    await page.evaluate(`${script}; document.fonts.ready`);
    return await page.screenshot();
  };
}

/** The only cause has these fields. `values` are its `from` and `to`, and `by` their difference, within `slack`. */
function assertOneCause({ causes }, { values, by, ratio, slack = 0, ...fields }) {
  const told = JSON.stringify(causes.map(({ description }) => description)), [cause] = causes;
  assert.equal(causes.length, 1, told);
  for (const [name, value] of Object.entries(fields)) assert.equal(cause[name], value, `${name} of ${told}`);
  const numbers = (pair) => pair.flatMap((value) => typeof value === "string" ? rgba(value) : value);
  if (values) assertClose(numbers([cause.from, cause.to]), numbers(values), slack, told);
  if (by) assertClose([cause.to - cause.from], [by], slack, told);
  if (ratio) assertClose([cause.to / cause.from], [ratio], slack, told);
}

const EDITS = [
  [{ css: ".button { background: #be123c }" }, { what: "color", of: "fill", values: ["#2f7fd1", "#be123c"], count: 3 }],
  [{ css: "h2 { color: #b45309 }" }, { what: "color", of: "text", values: ["#161b26", "#b45309"], slack: 4, count: 3 }],
  [
    { base: ".plan { border: 2px solid #94a3b8 }", css: ".plan { border-color: #16a34a }" },
    { what: "color", of: "border", values: ["#94a3b8", "#16a34a"], count: 3 },
  ],
  [{ css: ":root { --brand: #be123c }" }, { what: "color", values: ["#2f7fd1", "#be123c"], count: 6 }],
  [{ css: "h1 { font-size: 35px }" }, { what: "text-size", ratio: 1.25, slack: 0.04, count: 1 }],
  [{ css: ".lead { font-weight: 700 }" }, { what: "text-weight", count: 1 }],
  [{ css: ".lead { letter-spacing: 1px }" }, { what: "letter-spacing", by: 1, slack: 0.2 }],
  [{ css: ".price + p { line-height: 30px }" }, { what: "line-height", values: [24, 30], slack: 0.5, count: 3 }],
  [{ css: ".lead { font-family: 'Liberation Serif', serif }" }, { what: "font", count: 1 }],
  [{ script: "document.querySelector('.lead').innerText = 'Start small, and cancel plans whenever you like.'" }, {
    what: "text",
    count: 1,
  }],
  [{ css: ".button { margin-top: 40px }" }, { what: "space", axis: "y", by: 16, count: 3 }],
  [
    { base: ".plans { grid-template-columns: repeat(3, 280px) }", css: ".plans { gap: 36px }" },
    { what: "space", axis: "x", values: [24, 36], count: 2 },
  ],
  [
    { base: ".button { width: 160px; text-align: left }", css: ".button { width: 190px }" },
    { what: "size", axis: "x", values: [184, 214], count: 3 },
  ],
  [{ css: ".button { border-radius: 20px }" }, { what: "radius", values: [8, 20], slack: 1, count: 3 }],
  [{ css: ".plan { box-shadow: 0 4px 10px #0004 }" }, { what: "shadow" }],
  [
    { base: icon("50% 0, 100% 100%, 0 100%"), css: icon("0 0, 100% 50%, 0 100%, 30% 50%") },
    { what: "picture", count: 3 },
  ],
  [{ base: ".plan:last-child { display: none }", css: ".plan:last-child { display: block }" }, {
    what: "added",
    count: 1,
  }],
  [{ css: ".lead { display: none }" }, { what: "removed", count: 1 }],
  [
    { base: ".plans { grid-template-columns: repeat(3, 280px) }", css: ".plan:nth-child(2) { order: -1 }" },
    { what: "moved" },
  ],
];

/** Edits with consequences, which are no causes of their own. */
const FAR_REACHING = {
  "a centred page whose halves move apart": [
    { base: CENTRED, css: ".plans { margin-top: 56px }" },
    { what: "space", axis: "y", by: 24 },
  ],
  "a centred page with a larger heading": [
    { base: CENTRED, css: "h1 { font-size: 42px }" },
    { what: "text-size", ratio: 1.5, slack: 0.05 },
  ],
  "larger text that wraps anew, in cards that grow": [
    { css: ".price + p { font-size: 20px }" },
    { what: "text-size", ratio: 1.25, slack: 0.04, count: 3 },
  ],
  "padding on four sides, with text that wraps anew": [{ css: ".plan { padding: 44px }" }, { what: "space", by: 24 }],
};

browserTest("one edit is one cause, with its values", async (browser, t) => {
  const shoot = await camera(browser), plain = await shoot();
  const named = EDITS.map((one) => [`${one[1].what}: ${one[0].css ?? "another word"}`, one]);
  for (const [name, [{ base = "", css = "", script }, wanted]] of [...named, ...Object.entries(FAR_REACHING)]) {
    await t.step(name, async () => {
      assertOneCause(await compare(base ? await shoot(base) : plain, await shoot(base + css, script)), wanted);
    });
  }
});

browserTest("`objects` rises with each fix towards a 2x design, and ends with all matching", async (browser) => {
  const design = await (await camera(browser, 2))(), shoot = await camera(browser);
  const faults = ["h1 { font-size: 36px }", ".button { background: #be123c }", "h2 { color: #b45309 }"];
  faults.push(".button { margin-top: 40px }");
  const results = [];
  for (let fixed = 0; fixed <= faults.length; fixed++) {
    results.push(await compare(design, await shoot(faults.slice(fixed).join("")), { brief: true }));
  }
  const counts = results.map(({ objects }) => objects.matching), { verdict, objects } = results.at(-1);
  assert.deepEqual(results.map(({ causes }) => causes.length), [4, 3, 2, 1, 0]);
  assert.ok(counts.every((count, i) => i === 0 || count >= counts[i - 1]) && new Set(counts).size >= 4, `${counts}`);
  assert.deepEqual([verdict, objects.matching], ["noise", objects.total]);
  assert.ok(results.every((result) => result.objects.total === objects.total));
});
