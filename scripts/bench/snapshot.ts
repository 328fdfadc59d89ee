/**
 * Times `snapshot()` on ordinary pages, and optionally against another checkout's, turn and turn about.
 *
 *     deno run -A scripts/bench/snapshot.ts [--against DIR] [--runs N]
 */
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { snapshot } from "../../src/capture/playwright.ts";
import { elapsedMs, median, printTable } from "./stats.ts";

const { values: flags } = parseArgs({
  options: { against: { type: "string" }, runs: { type: "string", default: "9" } },
});
const other: typeof snapshot | undefined = flags.against &&
  (await import(pathToFileURL(resolve(flags.against, "src/capture/playwright.ts")).href)).snapshot;

const DESKTOP = { width: 1280, height: 720 };
const PAGES = [
  { name: "dashboard", file: "dashboard", viewport: DESKTOP, copies: 1 },
  { name: "dashboard, after a click", file: "dashboard", viewport: DESKTOP, copies: 2, isHovered: true },
  { name: "pricing, too wide for a phone", file: "pricing", viewport: { width: 390, height: 664 }, copies: 1 },
  { name: "landing", file: "designs/landing", viewport: DESKTOP, copies: 1 },
  { name: "invoices, long", file: "invoices", viewport: DESKTOP, copies: 8 },
];

const root = mkdtempSync(join(tmpdir(), "onionskin-bench-"));
for (const side of ["0", "1"]) mkdirSync(join(root, side));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH ?? "/usr/bin/chromium" });
const rows = [["Page", "Height", "This (ms)", ...other ? ["Other (ms)", "Ratio"] : []]];
try {
  for (const { name, file, viewport, copies, isHovered } of PAGES) {
    const page = await browser.newPage({ viewport });
    await page.goto(new URL(`../../fixtures/pages/${file}.html`, import.meta.url).href);
    const height = await page.evaluate((copies) => {
      const { body, documentElement } = document;
      if (copies > 1) body.style.cssText = "display: block; height: auto";
      body.innerHTML = body.innerHTML.repeat(copies);
      // A page with no script is not scrolled through.
      body.append(document.createElement("script"));
      return documentElement.scrollHeight;
    }, copies);
    if (isHovered) await page.mouse.move(400, 200);
    const takers = other ? [snapshot, other] : [snapshot], times = takers.map((): number[] => []);
    // The first of each is not counted.
    for (let run = 0; run <= Number(flags.runs); run++) {
      for (const [at, take] of takers.entries()) {
        times[at].push(await elapsedMs(() => take(page, `${rows.length} ${run}`, { root: join(root, String(at)) })));
      }
    }
    const [own, others] = times.map((all) => median(all.slice(1)));
    rows.push([name, String(height), own.toFixed(0), ...other ? [others.toFixed(0), (own / others).toFixed(2)] : []]);
    await page.close();
  }
} finally {
  await browser.close();
  rmSync(root, { recursive: true });
}
printTable(rows);
