// No changed character passes, however the reference was drawn, and none is told as a change of style.
import assert from "node:assert/strict";
import { compare } from "../../mod.ts";
import { browserTest, shootHtml } from "../support/browser.ts";

const ROWS = [["$418.60", "$418.80"], ["-72.15", "72.15"], ["2.5 mg", "25 mg"], ["€340", "£340"], ["Paid", "Raid"], [
  "سهر",
  "شهر",
]];
const PROSE = "Each order is packed on the day that it is placed, and leaves the depot before six in the evening.";
const THEMES = {
  light: "background: #fff; color: #1f2937",
  gradient: "background: linear-gradient(100deg, #1d4ed8, #a21caf); color: #fff",
};
const WAYS = {
  same: {},
  shifted: { shift: 7 },
  "2x": { scale: 2 },
  jpeg: { shot: { type: "jpeg", quality: 90 } },
};

function sheet(theme, values, shift = 0) {
  const rows = values.map((value, i) => `<p>Line ${i + 1} of the statement<b id="v${i}">${value}</b></p>`).join("");
  return `<style>html { ${theme}; min-height: 100% } body { margin: ${20 + shift}px 24px 0; font: 15px/26px sans-serif }
    p { margin: 0 } b { position: absolute; left: 280px; font-weight: 400 }</style><p>${PROSE}</p>${rows}`;
}

async function opener(browser) {
  const tabs = await Promise.all(
    [1, 2].map((deviceScaleFactor) => browser.newPage({ viewport: { width: 420, height: 260 }, deviceScaleFactor })),
  );
  return async (html, { scale = 1, shot } = {}) => {
    await tabs[scale - 1].setContent(html);
    return await tabs[scale - 1].screenshot(shot);
  };
}

browserTest("a changed digit, sign or letter is other words", async (browser, t) => {
  const shoot = await opener(browser), before = ROWS.map(([value]) => value);
  for (const [name, theme] of Object.entries(THEMES)) {
    for (const [way, { shift, ...drawn }] of Object.entries(WAYS)) {
      await t.step(`${name}, ${way}`, async () => {
        const reference = await shoot(sheet(theme, before), drawn);
        const kinds = async (values) =>
          (await compare(reference, await shoot(sheet(theme, values, shift)))).causes
            .map(({ what }) => what).filter((what) => !shift || what !== "space");
        assert.deepEqual(await kinds(before), []);
        for (const [i, [, after]] of ROWS.entries()) {
          assert.match((await kinds(before.with(i, after))).join(), /^(text|removed)$/, after);
        }
      });
    }
  }
});

browserTest(
  "within one rasteriser, a comma is no full stop, and a slightly heavier label is heavier",
  async (browser) => {
    const shoot = await opener(browser), page = (value) => shoot(sheet(THEMES.light, [value]));
    const { causes } = await compare(await page("1,250"), await page("1.250"));
    assert.deepEqual(causes.map(({ what }) => what), ["text"]);
    const tracked = (value) => shoot(`<p style="font: 11px 'Liberation Sans'; letter-spacing: 4px">ROOM ${value} FREE`);
    assert.equal((await compare(await tracked("4.5"), await tracked("4,5"))).verdict, "changed");
    const labels = (weight) =>
      shoot(
        `${
          sheet(THEMES.light, ["1,250", "980", "14"])
        }<style>p, b { font: ${weight} 15px/26px Inter, sans-serif }</style>`,
      );
    const heavier = await compare(await labels(400), await labels(500));
    // Without a face of that weight, the two are the same picture.
    if (heavier.verdict !== "identical") assert.equal(heavier.causes[0]?.what, "text-weight");
  },
);

/** Where a number may stand, and then that before and after. */
const SETTINGS = {
  "a badge": [
    `Inbox <b style="padding: 1px 7px; border-radius: 9px; background: #e11d48; color: #fff; font-size: 11px">#</b>`,
    "3",
    "8",
  ],
  "a piece of code": [`Run <code style="background: #f1f1f1; color: #c7254e; font-size: 13px">set=#</code> first`],
  "a very pale word": [`<b>Posted by the warden</b> <span style="color: #ccc"># views</span>`],
  "a pale word after a large price": [
    `<b style="font-size: 36px">$49</b> <span style="font-size: 13px; color: #888">or # a month</span>`,
  ],
  "a tight outline": [
    `<span style="padding: 1px 3px; border: 1px solid; border-radius: 4px; color: #2563eb; font-size: 13px">#</span>`,
  ],
  "a tight table": [
    `<table style="border-collapse: collapse; font-size: 13px"><tr><td>Rent<td>#<td>Paid</table><style>td { border: 1px solid #333 }</style>`,
  ],
  "tracked capitals": [`<span style="letter-spacing: 4px; font-size: 11px">ROOM # FREE</span>`],
};

browserTest("a changed digit does not pass, wherever it stands", async (browser, t) => {
  const shoot = await opener(browser);
  for (const [name, [html, before = "18.90", after = "16.90"]] of Object.entries(SETTINGS)) {
    await t.step(name, async () => {
      const page = (value) =>
        `<body style="margin: 20px; font: 15px/24px 'Liberation Sans'; color: #111"><h3>Rooms and rates</h3>
        <p>${PROSE}</p><div>${html.replace(/#(?![\da-f]{3})/, () => value)}</div>`;
      const [same, edited, retina] = [
        await shoot(page(before)),
        await shoot(page(after)),
        await shoot(page(before), WAYS["2x"]),
      ];
      assert.deepEqual((await compare(retina, same)).causes, []);
      for (const reference of [same, retina]) {
        assert.match(
          (await compare(reference, edited)).causes.map(({ what }) => what).join(),
          /^(text|picture|other)$/,
        );
      }
    });
  }
});

const CONTROLS = `<style>html { background: #1a1c23 } body { margin: 24px; font: 15px/32px sans-serif; color: #e5e7eb }
  i { display: inline-block; width: 12px; height: 12px; border: 1px solid #fff; border-radius: 50%; background: #fff }
  u { display: inline-block; width: 44px; height: 20px; border-radius: 10px; vertical-align: middle; background: #2b2f3a }
  b { font-size: 20px } p { margin: 0 } hr { border: 0; border-top: 1px solid #3f4452 }</style>
  <p>${PROSE}</p><p><i></i>&nbsp; Remember me</p><p><u></u> Send me news</p><hr><p><b>22</b></p>`;

browserTest("small things beside text do not pass against another program's picture", async (browser, t) => {
  const shoot = await opener(browser);
  for (
    const [css, way, what] of [
      ["i { background: #ffccf3 }", "2x", "color"],
      ["u { background: #14483a }", "2x", "color"],
      ["i { border-color: #83cc97 }", "2x", "other"],
      ["b { font-size: 23px }", "2x", "text-size"],
      ["hr { border-color: #3f44b0 }", "jpeg", "color"],
    ]
  ) {
    await t.step(css, async () => {
      const reference = await shoot(CONTROLS, WAYS[way]);
      assert.equal((await compare(reference, await shoot(CONTROLS))).verdict, "noise");
      const { causes } = await compare(reference, await shoot(`${CONTROLS}<style>${css}</style>`));
      assert.equal(causes[0]?.what, what, JSON.stringify(causes.map(({ description }) => description)));
    });
  }
});

browserTest("text that moved over a photograph keeps its commas, its colour and its place", async (browser) => {
  const shoot = await opener(browser);
  for (const seed of [1, 2, 3, 4]) {
    const grain = `<svg style="position: fixed; inset: 0; z-index: -1" width="420" height="260"><filter id="grain">
      <feTurbulence type="fractalNoise" baseFrequency="0.02" numOctaves="5" seed="${seed}" />
      <feColorMatrix values="0.5 0 0 0 -0.15  0.2 0.3 0 0 -0.15  0.2 0 0.3 0 -0.17  0 0 0 0 1" /></filter>
      <rect width="420" height="260" filter="url(#grain)" /></svg><style>body { font: 12px/24px Lato }</style>`;
    const page = (value, shift) => shoot(sheet("color: #fff", ["$418.60", value, "2.5 mg", "€340"], shift) + grain);
    const reference = await page("7,551", 0);
    const kinds = async (value) => (await compare(reference, await page(value, 7))).causes.map(({ what }) => what);
    assert.deepEqual(await kinds("7,551"), ["space"], `seed ${seed}`);
    assert.deepEqual((await kinds("7.551")).sort(), ["space", "text"], `seed ${seed}`);
  }
});

browserTest("the tracking of large, wide capitals is told by how many letters there are", async (browser) => {
  const page = (spacing) =>
    shootHtml(
      browser,
      { width: 900, height: 160 },
      "same",
      `<h1 style="font: 700 40px 'Liberation Serif'; letter-spacing: ${spacing}px">HARBOUR WORKSHOP</h1>`,
    );
  const { causes: [{ what, from, to }] } = await compare(await page(4), await page(5));
  assert.ok(what === "letter-spacing" && Math.abs(to - from - 1) <= 0.25, `${what} from ${from} to ${to}`);
});
