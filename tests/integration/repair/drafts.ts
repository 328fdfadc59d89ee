/** Small pages with faults in them, and the designs that they should match. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { matchDesign } from "../../../mod.ts";
import { figmaReply } from "../../../scripts/figma_reply.ts";
import { chromiumPath, launch } from "../../support/browser.ts";
import { writeTree } from "../../support/site.ts";

export const SECONDS = 600;

const BASE = `body { margin: 0; background: #eef1f6; color: #1c2430; font: 16px/1.5 "Liberation Sans", sans-serif }
h1, h2, p { margin: 0 }
`;

const page = (body) => `<!doctype html>\n<meta charset="utf-8">\n<link rel="stylesheet" href="style.css">\n${body}\n`;

/** Draws the design and its node tree from the right sources, and leaves the sources with each of `faults` made in them. */
export async function draft(
  root,
  { body, css, viewport = [1280, 480], scale = 1, selector, shot, name = "design" },
  ...faults
) {
  const browser = await launch(["--disable-lcd-text"]), [width, height] = viewport;
  try {
    const tab = await browser.newPage({ viewport: { width, height }, deviceScaleFactor: scale });
    await tab.setContent(`<!doctype html><style>${BASE}${css} * { text-rendering: geometricPrecision }</style>${body}`);
    await (selector ? tab.locator(selector) : tab).screenshot({ path: join(root, `${name}.png`), ...shot });
    writeTree(root, { [`${name}.json`]: await figmaReply(tab, name) });
  } finally {
    await browser.close();
  }
  const spoil = (text) => faults.reduce((text, [right, wrong]) => text.replace(right, wrong), text);
  writeTree(root, { "index.html": spoil(page(body)), "style.css": spoil(BASE + css) });
}

export const match = (root, options = {}, url = join(root, "index.html")) =>
  matchDesign(join(root, "design.png"), url, { root, browserPath: chromiumPath, seconds: SECONDS, ...options });

export const listed = ({ fixes }) =>
  fixes.map(({ selector, property, to, file, line }) => `${selector} ${property}: ${to} ${file}:${line}`).sort();

export function assertMatches({ after }) {
  assert.deepEqual(after.causes.map(({ description }) => description), []);
}
