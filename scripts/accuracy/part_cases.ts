// Each plain part of a page with each plain edit, in a light theme and a dark one, against each way of saving a reference.
// Real pages leave it to chance which part meets which edit, and so hide the pairs that pass as noise.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { launch } from "../../tests/support/browser.ts";
import { WHOLE_TILES, writeCases } from "./generate.ts";
import type { Plan } from "./pages.ts";
import { differsVisibly } from "./pixels.ts";
import { save, toShot } from "./studio.ts";

/** A reference, and a page that has an edit or none. */
export interface PartCase {
  name: string;
  way: string;
  source: string;
  target: string;
  isEdited: boolean;
}

const PHOTOGRAPH = readFileSync(new URL("../../fixtures/pages/designs/lichen.jpg", import.meta.url)).toString("base64");

const THEMES: Record<string, string> = {
  light: "background: #fff; color: #1f2937; --card: #f3f4f6; --line: #e5e7eb",
  dark: "background: #111827; color: #e5e7eb; --card: #1f2937; --line: #374151",
};

const STYLES = `body { margin: 20px; font: 16px/24px sans-serif }
  h2 + * { display: block; width: 200px; margin: 20px 0 }
  hr { border: 0; border-top: 1px solid var(--line) }
  .card { min-height: 40px; padding: 8px; border-radius: 4px; background: var(--card) }
  .outline, td { min-height: 24px; padding: 8px; border: 1px solid var(--line) }
  .photograph { height: 90px; background: url(data:image/jpeg;base64,${PHOTOGRAPH}) center / cover }`;

const part = (style: string, content: string = ""): string => `<div style="${style}">${content}</div>`;

const SHAPES: Record<string, string> = {
  rule: "<hr>",
  card: "<div class=card></div>",
  outline: "<div class=outline></div>",
  photograph: "<div class=photograph></div>",
  button: part("padding: 8px; background: #2563eb; color: #fff; text-align: center", "Sign up"),
  dot: part("width: 10px; height: 10px; border-radius: 50%; background: #16a34a"),
  checkbox: `<input type=checkbox checked style="width: 13px">`,
  bar: part("height: 4px; background: #f59e0b"),
};

const TEXTS: Record<string, string> = {
  list: "<ul><li>Apples<li>Pears and plums<li>Figs</ul>",
  table: `<table style="border-collapse: collapse"><tr><td>Rent<td>1,200<tr><td>Food<td>340</table>`,
  paragraph: part("font-size: 14px", "We send one message each week with the news of your team"),
  pill: part(
    "width: 50px; padding: 0 8px; border-radius: 12px; font-size: 12px; background: #dcfce7; color: #166534",
    "Active",
  ),
  hero: `<div class=photograph style="padding: 10px; color: #fff; font-size: 24px">Walk the ridge</div>`,
  banner: part("padding: 20px; color: #fff; background: linear-gradient(90deg, #6d28d9, #be185d)", "Upgrade now"),
  field: `<input placeholder="Your email" style="padding: 8px">`,
  price: part("font-size: 36px; line-height: 44px", "$29"),
};

const SHAPE_EDITS = [
  ...["margin-top: 26px", "margin-left: 6px", "translate: 0 5px", "visibility: hidden", "opacity: .5", "width: 188px"],
  ...["padding-bottom: 14px", "scale: 1.15", "rotate: 4deg", "filter: hue-rotate(90deg) brightness(.7)"],
  ...["border-radius: 18px", "box-shadow: 0 6px 12px #0006", "outline: 2px solid #888"],
];

const TEXT_EDITS = [
  ...["margin-left: 5px", "padding-left: 16px", "opacity: .6", "color: #dc2626", "font-weight: 700"],
  ...["font-style: italic", "text-decoration: underline", "text-decoration: line-through", "font-family: serif"],
  ...["font-size: 1.15em", "letter-spacing: 1px", "word-spacing: 5px", "background-color: #8882", "filter: blur(1px)"],
  ...["border-bottom: 1px solid #888", "border-left: 3px solid #f59e0b", "text-shadow: 2px 2px 2px #888"],
];

async function casesOf(browser: Browser, theme: string, folder: string): Promise<PartCase[]> {
  const [tab, retina] = await Promise.all(
    [1, 2].map((deviceScaleFactor) => browser.newPage({ viewport: { width: 320, height: 260 }, deviceScaleFactor })),
  );
  const cases: PartCase[] = [];
  for (const [name, element] of Object.entries({ ...SHAPES, ...TEXTS })) {
    const html = `<style>html { ${THEMES[theme]} } ${STYLES}</style>
      <h2>Account overview</h2>${element}<p>Your plan renews next month</p>`;
    await Promise.all([tab.setContent(html), retina.setContent(html)]);
    const files = { name: `part-${theme}-${name}`, folder }, plain = await toShot(await tab.screenshot());
    const sources = {
      same: save(files, "png", plain.bytes),
      "2x": save(files, "2x.png", await retina.screenshot()),
      jpeg: save(files, "jpg", await tab.screenshot({ type: "jpeg", quality: 85 })),
    };
    const pages = [{ edit: "unedited", target: sources.same, isEdited: false }];
    for (const [i, edit] of (name in SHAPES ? SHAPE_EDITS : TEXT_EDITS).entries()) {
      const shot = await toShot(await tab.screenshot({ style: `h2 + * { ${edit} !important }` }));
      if (differsVisibly(plain, shot)) {
        pages.push({ edit, target: save(files, `${i}.png`, shot.bytes), isEdited: true });
      }
    }
    for (const [way, source] of Object.entries(sources)) {
      cases.push(
        ...pages.map(({ edit, ...page }) => ({ name: `${theme}/${name}/${edit}/${way}`, way, source, ...page })),
      );
    }
  }
  return cases;
}

/** Writes the pictures and parts.json. */
export async function generateParts({ folder }: Plan): Promise<void> {
  const browser = await launch([WHOLE_TILES, "--disable-lcd-text"]);
  const made = await Promise.all(Object.keys(THEMES).map((theme) => casesOf(browser, theme, folder)))
    .finally(() => browser.close());
  writeCases(join(folder, "parts.json"), made.flat());
}
