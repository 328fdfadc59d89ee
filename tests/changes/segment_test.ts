// What is hard to cut into objects: very bold letters, underlines and photographs.
import assert from "node:assert/strict";
import { compare } from "../../mod.ts";
import { browserTest } from "../support/browser.ts";

async function shoot(browser, html, deviceScaleFactor = 1, options = {}) {
  const page = await browser.newPage({ viewport: { width: 800, height: 480 }, deviceScaleFactor });
  await page.setContent(`<style>body { margin: 0; font: 15px/24px "DejaVu Sans" }</style>${html}`);
  await page.evaluate(() => Promise.all([...document.images].map((image) => image.decode())));
  return await page.screenshot(options).finally(() => page.close());
}

const kinds = ({ causes }) => causes.map(({ what, of }) => of ? `${what} of ${of}` : what);

browserTest("large, bold letters are text, though some have the outline of a button", async (browser) => {
  const heading = (color) => `<h1 style="margin: 80px; font-size: 48px; color: ${color}">Some welcome items!</h1>`;
  const result = await compare(await shoot(browser, heading("#212529")), await shoot(browser, heading("#327b38")));
  assert.deepEqual(kinds(result), ["color of text"]);
  assert.deepEqual(result.objects, { total: 2, matching: 1 });
});

browserTest("a pale disc that touches others is a box, and its figure is text", async (browser) => {
  const disc = (inner, fill) =>
    `<div style="width: 56px; height: 56px; margin-right: -6px; border-radius: 50%; outline: 3px solid #e5e5e5;
      border: 2px solid #fff; background: ${fill}; font-size: 24px; line-height: 56px; text-align: center">${inner}</div>`;
  const row = (count) =>
    `<div style="display: flex; margin: 40px">${disc("", "conic-gradient(red, blue, gold)")}${disc(count, "#f2f2f2")}`;
  assert.deepEqual(kinds(await compare(await shoot(browser, row("+2")), await shoot(browser, row("+3")))), ["text"]);
});

browserTest("underlined words read the same, whether or not the line touches them", async (browser) => {
  const links = (last) =>
    `<body style="background: #212529; color: #fff; font-size: 14px; margin: 40.5px">` +
    ["Privacy", "Terms", "Pricing", last].map((word) => `<p><u>${word}</u></p>`).join("");
  const mock = await shoot(browser, links("Contact"), 2, { type: "jpeg", quality: 85 });
  assert.deepEqual(kinds(await compare(mock, await shoot(browser, links("Contact")))), []);
  assert.deepEqual(kinds(await compare(mock, await shoot(browser, links("Careers")))).slice(0, 1), ["text"]);
});

/** Soft blotches at all sizes, as a photograph has. `gain` is their contrast. */
function photograph(width, height, frequency, gain) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <filter id="f" x="0" y="0" width="1" height="1" color-interpolation-filters="sRGB">
    <feTurbulence type="fractalNoise" baseFrequency="${frequency}" numOctaves="3" seed="4"/>
    <feColorMatrix values="${gain} 0 0 0 0 ${gain / 2} 0 0 0 0 0 ${gain / 3} 0 0 0 0 0 0 0 1"/></filter>
    <rect width="100%" height="100%" filter="url(#f)"/></svg>`;
  return `<img style="position: absolute" src="data:image/svg+xml,${encodeURIComponent(svg)}">`;
}

for (const [name, frequency, gain] of [["dim", 0.025, 0.45], ["vivid", 0.04, 1.4]]) {
  browserTest(`a ${name} photograph is the same at 2x, and a card on it keeps its words`, async (browser) => {
    const page = (size) =>
      `${photograph(800, 400, frequency, gain)}
      <div style="position: absolute; left: 120px; top: 280px; width: 440px; height: 140px; padding: 24px;
        background: #f6e1c5"><div style="height: 48px; font-size: ${size}px">Coffees and teas</div>
        Every cup is brewed to order, with care.</div>`;
    const mock = await shoot(browser, page(30), 2);
    assert.deepEqual(kinds(await compare(mock, await shoot(browser, page(30)))), []);
    assert.deepEqual(kinds(await compare(mock, await shoot(browser, page(25)))), ["text-size"]);
  });
}

browserTest("an icon that grew and went far off is not searched for a part that changed", async (browser) => {
  const page = (left, top, size, fill) =>
    `<div style="position: absolute; inset: 10px 70px; background: ${fill}; border-left: 190px solid #222"></div>
    <div style="position: absolute; left: ${left}px; top: ${top}px; width: ${size}px; height: ${size}px;
      background: conic-gradient(red, blue, gold)"></div>`;
  const before = await shoot(browser, page(10, 10, 40, "#cfe2ff"));
  const { causes } = await compare(before, await shoot(browser, page(740, 420, 48, "#ffe2cf")));
  assert.ok(causes.some(({ from, to }) => from === "#cfe2ff" && to === "#ffe2cf"), JSON.stringify(causes));
});

browserTest("the bar beside a quotation does not join its lines", async (browser) => {
  const page = (word) =>
    `<blockquote style="margin: 40px; padding: 10px 14px; border-left: 5px solid #eee; color: #999;
      font: italic 17px/25px 'Liberation Serif'">A harbour is quiet at dawn, and the gulls keep to the piers<br>
      I hear the ${word} before I see it round the point</blockquote>`;
  const { causes } = await compare(await shoot(browser, page("ferry")), await shoot(browser, page("sloop")));
  assert.deepEqual(causes.map(({ what, places: [{ height }] }) => [what, height <= 18]), [["text", true]]);
});

browserTest("two-digit counts that lost their bold are no icons", async (browser) => {
  const page = (weight) =>
    `<p>Each order is packed on the day that it is placed.</p>${
      [40, 88, 64, 48, 86, 44].map((count) =>
        `<p style="margin: 12px 40px; font: ${weight} 14px 'Liberation Sans'; letter-spacing: -0.5px; color: #999">${count}</p>`
      ).join("")
    }`;
  const { causes } = await compare(await shoot(browser, page(700), 2), await shoot(browser, page(400)));
  assert.deepEqual(causes.map(({ what }) => what), ["text-weight"]);
});
