import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Browser, Page } from "playwright-core";
import { imageSize } from "../../codecs/decode.ts";
import type { Size } from "../../mod.ts";
import { launch } from "../../tests/support/browser.ts";
import { drawMock, MOCK_STYLES } from "../accuracy/cairo.ts";

export interface Pair {
  name: string;
  source: string;
  target: string;
  /** The source was drawn by another rasteriser, so every line of text differs. */
  mock?: boolean;
}

/** Reads a list of pairs, whose paths are relative to the list's file. */
export function readPairs(path: string): Pair[] {
  const pairs: Pair[] = JSON.parse(readFileSync(path, "utf8"));
  const near = (file: string): string => resolve(dirname(path), file);
  return pairs.map((pair) => ({ ...pair, source: near(pair.source), target: near(pair.target) }));
}

export function sizesOf({ source, target }: Pair): Size[] {
  return [source, target].map((path) => imageSize(readFileSync(path), path));
}

/** The dashboard fixture, its panels repeated with other figures until they fill the window. */
export async function openDashboard(browser: Browser, width: number, height: number, scale: number = 1): Promise<Page> {
  const page = await browser.newPage({ viewport: { width, height }, deviceScaleFactor: scale });
  await page.goto(new URL("../../fixtures/pages/dashboard.html", import.meta.url).href);
  await page.evaluate(() => {
    const main = document.querySelector("main")!;
    const panels = main.innerHTML;
    for (let copy = 1; main.lastElementChild!.getBoundingClientRect().bottom < innerHeight; copy++) {
      const renumbered = panels.replace(/(?<=>[^<]*)\d+/g, (figure) => String(Number(figure) + 7 * copy));
      main.insertAdjacentHTML("beforeend", renumbered);
    }
  });
  return page;
}

export const SMALL_EDIT =
  "main > :first-child .button { background: #15803d } main > :nth-child(2) .tag { opacity: 0 }";

const RECIPES: { name: string; size: [width: number, height: number, scale?: number]; css?: string }[] = [
  { name: "small-edit", size: [800, 600], css: SMALL_EDIT },
  { name: "hd-edit", size: [1920, 1080], css: SMALL_EDIT },
  { name: "retina-font", size: [1440, 900, 2], css: "body { font-family: serif }" },
  { name: "tall-edit", size: [1280, 9000], css: SMALL_EDIT },
  { name: "tall-insert", size: [1280, 9000], css: "main > :first-child { border-bottom: 48px solid #fef3c7 }" },
  { name: "locate", size: [1024, 768] },
];

/** Renders pairs of the usual sizes and edits into a folder. */
export async function makePairs(folder: string): Promise<Pair[]> {
  const browser = await launch(["--disable-partial-raster"]);
  try {
    const pairs: Pair[] = [];
    for (const { name, size, css } of RECIPES) {
      const pair = { name, source: join(folder, `${name}.a.png`), target: join(folder, `${name}.b.png`) };
      const page = await openDashboard(browser, ...size);
      writeFileSync(pair.source, await page.screenshot());
      if (css) await page.addStyleTag({ content: css });
      writeFileSync(pair.target, await (css ? page : page.locator(".card.stack").nth(1)).screenshot());
      await page.close();
      pairs.push(pair);
    }
    return pairs;
  } finally {
    await browser.close();
  }
}

/** The dashboard as Chromium shows it, against each kind of mock that Cairo draws of it. */
export async function makeMocks(folder: string): Promise<Pair[]> {
  // The last flag lets a page read the rules of its linked stylesheets.
  const browser = await launch(["--disable-partial-raster", "--disable-lcd-text", "--allow-file-access-from-files"]);
  try {
    const size = { width: 1280, height: 1200 }, target = join(folder, "page.png"), pairs: Pair[] = [];
    const page = await openDashboard(browser, size.width, size.height);
    await page.screenshot({ path: target });
    for (const style of MOCK_STYLES) {
      const name = `mock-${style.name}`, source = join(folder, `${name}.${style.extension}`);
      writeFileSync(source, await drawMock(page, size, style));
      pairs.push({ name, source, target, mock: true });
    }
    return pairs;
  } finally {
    await browser.close();
  }
}
