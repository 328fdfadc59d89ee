import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { launch } from "../../tests/support/browser.ts";
import { launchWithLcdText } from "../../tests/support/lcd_browser.ts";
import type { ExplainCase, LocateCase } from "./cases.ts";
import { explainCases } from "./explain_cases.ts";
import { absentCases, locateCases } from "./locate_cases.ts";
import type { Listed, Plan } from "./pages.ts";
import { openPage, save, Stage, type Studio } from "./studio.ts";

/** Without this, pixels near an edit depend on what was drawn before it. */
export const WHOLE_TILES = "--disable-partial-raster";

export function writeCases(path: string, cases: object[]): void {
  writeFileSync(path, `[\n${cases.map((item) => ` ${JSON.stringify(item)}`).join(",\n")}\n]\n`);
}

/** Edits each page in every way, and writes the pictures, explain.json and locate.json to `folder`. */
export async function generate(pages: Listed[], { folder, seed, height }: Plan): Promise<void> {
  const browser = await launch([WHOLE_TILES, "--disable-lcd-text"]);
  const lcdBrowser = await launchWithLcdText([WHOLE_TILES]);
  const explain: ExplainCase[] = [], locate: LocateCase[] = [];
  try {
    for (const [index, { path, family }] of pages.entries()) {
      const name = `${index + 1}-${basename(path, ".html")}`;
      const stage = new Stage(await openPage(browser, path, height));
      const base = await stage.shoot();
      const elsewhere: Studio["elsewhere"] = async ({ scale, lcdText }, body) => {
        const other = new Stage(await openPage(lcdText ? lcdBrowser : browser, path, height, scale));
        return body(other).finally(() => other.close());
      };
      const baseFile = save({ name, folder }, "png", base.bytes);
      const studio = { name, seed, folder, stage, base, baseFile, elsewhere, parts: await stage.parts() };
      explain.push(...await Array.fromAsync(explainCases(studio), (item) => ({ ...item, family })));
      locate.push(...await Array.fromAsync(locateCases(studio), (item) => ({ ...item, family })));
      await stage.close();
      writeCases(join(folder, "explain.json"), explain);
      writeCases(join(folder, "locate.json"), [...locate, ...absentCases(locate)]);
      console.error(`${path}: ${explain.length + locate.length} cases so far`);
    }
  } finally {
    await Promise.all([browser.close(), lcdBrowser.close()]);
  }
}
