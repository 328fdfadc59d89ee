import assert from "node:assert/strict";
import { compare } from "../../mod.ts";
import { browserTest } from "../support/browser.ts";
import { launchWithLcdText } from "../support/lcd_browser.ts";
import { assertChanges, camera } from "../support/pages.ts";
import { imageOf } from "../support/pictures.ts";
import { Random } from "../support/random.ts";

const CELL = "tr:nth-child(3) td:last-child";

/** The page through `shoot` is noise, and small edits under that noise are still found. */
async function checkUnder(t, label, base, shoot) {
  const [cell, button] = base.boxes;
  await t.step(`${label} alone is noise`, async () => {
    const result = await compare(base, await shoot({}));
    assertChanges(result, []);
    // Where the system has no setting for text smoothing, the two pictures are the same.
    assert.ok(result.verdict === "noise" || Deno.build.os !== "linux" && result.verdict === "identical");
  });
  await t.step(`one digit under ${label}`, async () => {
    assertChanges(await compare(base, await shoot({ text: { [CELL]: "36 s" } })), [{ kind: "changed", within: cell }]);
  });
  await t.step(`a near colour under ${label}`, async () => {
    const result = await compare(base, await shoot({ css: ".button { background: #3b82f6 }" }));
    assertChanges(result, [{ kind: "recolored", within: button }]);
  });
}

browserTest("noise is set aside, and hides no edit", async (browser, t) => {
  const shoot = camera(browser, "dashboard");
  const base = await shoot({ measure: [CELL, ".button"] });
  for (const quality of [90, 75]) {
    await checkUnder(t, `JPEG at ${quality}`, base, (edits) => shoot({ ...edits, type: "jpeg", quality }));
  }
  const lcd = await launchWithLcdText();
  try {
    const grey = await shoot({ measure: [CELL, ".button"], css: "body { will-change: transform }" });
    await checkUnder(t, "other text smoothing", grey, camera(lcd, "dashboard"));
  } finally {
    await lcd.close();
  }
});

browserTest("a JPEG of white on a pure blue, and of that blue on white, is noise", async (browser) => {
  const page = await browser.newPage({ viewport: { width: 600, height: 240 } });
  const html = (ink, rim) =>
    `<style>p { float: left; width: 216px; margin: 31px; border: 1px solid ${rim}; border-radius: 6px; color: #0d6efd;
      font: 14px/36px 'DejaVu Sans'; text-align: center } p:nth-of-type(even) { background: #0d6efd; color: ${ink} }</style>
      ${"<p>Choose plan</p>".repeat(4)}`;
  await page.setContent(html("#fff", "#0d6efd"));
  const design = await page.screenshot({ type: "jpeg", quality: 88 });
  assert.deepEqual((await compare(design, await page.screenshot())).causes, []);
  await page.setContent(html("#ffd43b", "#198754"));
  const { causes } = await compare(design, await page.screenshot());
  assert.deepEqual(causes.map(({ of }) => of).sort(), ["border", "text"]);
});

browserTest("a whole column that moved is no drift of its longest gap's text", async (browser) => {
  const page = await browser.newPage({ viewport: { width: 1280, height: 400 } });
  const html = (left) =>
    `<body style="margin: 20px 0 0 ${left}px; width: 1000px; font: 16px/32px 'Liberation Sans'">
      <h2 style="text-align: center">Pay monthly</h2><div style="padding: 20px; background: #e0e7ff">
      Five seats<br>Ten projects<br>Help by mail<br>A domain of your own</div>`;
  await page.setContent(html(140));
  const design = await page.screenshot({ type: "jpeg", quality: 90 });
  await page.setContent(html(148));
  const { causes } = await compare(design, await page.screenshot());
  assert.deepEqual(causes.map(({ what, from, to }) => [what, to - from]), [["space", 8]]);
});

Deno.test("a gradient dithered another way is noise", async () => {
  const random = new Random("dither");
  const gradient = () =>
    imageOf(
      300,
      200,
      (x, y) => [40 + x / 3, 60 + y / 2, 200].map((value) => Math.floor(value + random.next())).concat(255),
    );
  assert.equal((await compare(gradient(), gradient())).verdict, "noise");
});

browserTest(
  "the last digit of a price is other words under other smoothing, and no other typeface",
  async (browser) => {
    const lcd = await launchWithLcdText();
    const shoot = async (own, font, price) => {
      const page = await own.newPage({ viewport: { width: 320, height: 200 } });
      await page.setContent(
        `<body style="margin: 20px; font: ${font}; color: #1f2937"><p>Invoice for the month of March<p>Harbour design studio<p>${price}`,
      );
      return await page.screenshot();
    };
    try {
      for (const font of ["13px 'Liberation Sans'", "14px Inter", "14px Lato"]) {
        const { causes } = await compare(await shoot(browser, font, "$4,800"), await shoot(lcd, font, "$4,808"));
        assert.deepEqual(causes.map(({ what }) => what), ["text"], font);
      }
    } finally {
      await lcd.close();
    }
  },
);
