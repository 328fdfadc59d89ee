import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { contains, grow, overlaps } from "../../src/image/box.ts";
import { withPage } from "./browser.ts";
import { fixture } from "./pictures.ts";

/**
 * Takes screenshots of one fixture page, each from a fresh load. `edits` are `css`, `text` (by selector) and `before`
 * (HTML by selector). With `only` the picture is of one element; `boxes` has the box of each selector in `measure`.
 */
export function camera(browser, name, size = {}) {
  const path = fixture(`pages/${name}.html`), url = pathToFileURL(path).href;
  return ({ css = "", text = {}, before = {}, measure = [], only, scale = 1, viewport, ...options } = {}) =>
    withPage(
      browser,
      { deviceScaleFactor: scale, viewport: { width: 1200, height: 820, ...size, ...viewport } },
      async (page) => {
        // Writing the document again costs less than visiting it.
        await (page.url() === url ? page.setContent(readFileSync(path, "utf8")) : page.goto(url));
        const boxes = await page.evaluate(([css, text, before, selectors]) => {
          document.head.insertAdjacentHTML("beforeend", `<style>${css}</style>`);
          for (const key in text) document.querySelector(key).textContent = text[key];
          for (const key in before) document.querySelector(key).insertAdjacentHTML("beforebegin", before[key]);
          return selectors.map((selector) => {
            const { left, top, right, bottom } = document.querySelector(selector).getBoundingClientRect();
            const [x, y] = [Math.round(left), Math.round(top)];
            return { x, y, width: Math.round(right) - x, height: Math.round(bottom) - y };
          });
        }, [css, text, before, only ? [only] : measure]);
        const bytes = await page.screenshot({ ...only && { clip: boxes[0] }, ...options });
        return { name, bytes, boxes, box: boxes[0] };
      },
    );
}

/** The changes are these and no others. Each has the given fields, and lies `within` a box. */
export function assertChanges({ changes }, expected) {
  const told = changes.map((change) => `\n${change.kind}: ${change.description}`).join("");
  assert.deepEqual(changes.map(({ kind }) => kind), expected.map(({ kind }) => kind), `The changes are:${told}`);
  expected.forEach(({ within, ...fields }, i) => {
    assert.deepEqual(changes[i], { ...changes[i], ...fields });
    if (!within) return;
    const { box } = changes[i];
    assert.ok(overlaps(within, box) && contains(grow(within, 8), box), `Not within ${JSON.stringify(within)}:${told}`);
  });
}
