import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { compare } from "../../mod.ts";
import { browserTest, shootHtml } from "./browser.ts";
import { fixture } from "./pictures.ts";

const BASE = "body { margin: 0; font: 16px/24px sans-serif; color: #1f2937 } h2, p { margin: 8px 0 }";

export const PHOTOGRAPH = `url(data:image/jpeg;base64,${
  readFileSync(fixture("pages/designs/lichen.jpg")).toString("base64")
}) center / cover`;

export function shootStory(browser, html, width = 480, way = "same") {
  return shootHtml(browser, { width, height: 400 }, way, `<style>${BASE}</style>${html}`);
}

/** Each story is a page, the style that is added to it, the fields of each cause, and perhaps how the source is shot. */
export function testStories(title, stories) {
  browserTest(title, async (browser, t) => {
    for (const [name, [html, css, wanted, way]] of Object.entries(stories)) {
      await t.step(name, async () => {
        const source = await shootStory(browser, html, 480, way);
        const { causes } = await compare(source, await shootStory(browser, `${html}<style>${css}</style>`));
        const told = JSON.stringify(causes.map(({ description }) => description));
        assert.equal(causes.length, wanted.length, told);
        for (const [i, fields] of wanted.entries()) {
          for (const [field, value] of Object.entries(fields)) {
            if (value instanceof RegExp) assert.match(causes[i][field], value, told);
            else assert.equal(causes[i][field], value, told);
          }
        }
      });
    }
  });
}
