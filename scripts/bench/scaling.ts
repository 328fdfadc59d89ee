// How time and memory grow with the pixels. With two files, it gives the peak memory of `onionskin diff` on them.
//
//     deno task bench:scaling [SOURCE TARGET]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import type { Browser } from "playwright-core";
import { compare } from "../../mod.ts";
import { loadImage } from "../../src/compare/inputs.ts";
import { parseOptions } from "../../src/compare/options.ts";
import { comparePictures } from "../../src/compare/pipeline.ts";
import { launch } from "../../tests/support/browser.ts";
import { MAIN, PERMISSIONS } from "../../tests/support/server.ts";
import { openDashboard, type Pair, SMALL_EDIT } from "./pairs.ts";
import { elapsedMs, median, printTable } from "./stats.ts";

const RUNS = 5;
const SHORT = 2000, TALL = 20_000;

async function medianRun(measure: () => number | Promise<number>): Promise<number> {
  await measure();
  const values: number[] = [];
  while (values.length < RUNS) values.push(await measure());
  return median(values);
}

/** The peak resident memory of one `onionskin diff`, in MB. */
function peakMemory(source: string, target: string): number {
  const preload = new URL("./report_peak.ts", import.meta.url).href;
  const args = ["run", ...PERMISSIONS, "--allow-sys", "--preload", preload, MAIN, "diff", source, target];
  // A child's peak starts from its parent's size, so a small shell stands between them.
  const { stderr, status } = spawnSync("sh", ["-c", '"$@"; exit $?', "sh", process.execPath, ...args], {
    encoding: "utf8",
  });
  const peak = stderr.match(/^peak (\d+)$/m);
  if (!peak || status === null || status > 1) throw new Error(`onionskin diff failed: ${stderr}`);
  return Number(peak[1]) / 1024;
}

async function renderPair(browser: Browser, folder: string, height: number): Promise<Pair> {
  const [source, target] = ["a", "b"].map((side) => join(folder, `${height}.${side}.png`));
  const page = await openDashboard(browser, 1280, height);
  await page.screenshot({ path: source });
  await page.addStyleTag({ content: SMALL_EDIT });
  await page.screenshot({ path: target });
  await page.close();
  return { name: `1280×${height}`, source, target };
}

interface Mock {
  name: string;
  bytes: Uint8Array;
  y: number;
}

/** One of the tall page's many like cards, near its end, as it is and with its bars in another colour. */
async function renderMocks(browser: Browser): Promise<Mock[]> {
  const page = await openDashboard(browser, 1280, TALL);
  const card = page.locator(".card:has(.meter)").nth(-3);
  const { y } = (await card.boundingBox())!;
  const exact = await card.screenshot();
  await page.addStyleTag({ content: ".meter div { background: #15803d }" });
  return [{ name: "exact", bytes: exact, y }, { name: "recoloured", bytes: await card.screenshot(), y }];
}

async function printGrowth(pairs: Pair[]): Promise<void> {
  const [times, peaks]: number[][] = [[], []];
  for (const { source, target } of pairs) {
    times.push(await medianRun(() => elapsedMs(() => compare(source, target))));
    peaks.push(await medianRun(() => peakMemory(source, target)));
  }
  printTable([
    ["Pair", "Warm compare, ms", "Peak of `diff`, MB"],
    ...pairs.map(({ name }, i) => [name, times[i].toFixed(0), peaks[i].toFixed(0)]),
    ["Ratio", (times[1] / times[0]).toFixed(1), (peaks[1] / peaks[0]).toFixed(1)],
  ]);
}

async function printSearch(path: string, mocks: Mock[]): Promise<void> {
  const decoding = await medianRun(() => elapsedMs(() => loadImage(path, path)));
  const rows = [["Mock", "Decode the page, ms", "Find and compare, ms", "Ratio", "Place"]];
  for (const { name, bytes, y } of mocks) {
    let place = "";
    const finding = await medianRun(async () => {
      // Fresh pictures, so that nothing worked out in one run helps the next.
      const [mock, page] = [await loadImage(bytes, name), await loadImage(path, path)];
      return await elapsedMs(async () => {
        const { verdict, alignment } = (await comparePictures(mock, page, parseOptions({}))).findings;
        place = verdict === "not-found"
          ? "not found"
          : alignment?.y === y
          ? "right"
          : `wrong: y is ${alignment?.y}, not ${y}`;
      });
    });
    rows.push([name, decoding.toFixed(0), finding.toFixed(0), (finding / decoding).toFixed(2), place]);
  }
  printTable(rows);
}

async function measureOwnPages(folder: string): Promise<void> {
  const browser = await launch(["--disable-partial-raster"]);
  let pairs: Pair[], mocks: Mock[];
  try {
    pairs = [await renderPair(browser, folder, SHORT), await renderPair(browser, folder, TALL)];
    mocks = await renderMocks(browser);
  } finally {
    await browser.close();
  }
  console.log(`Medians of ${RUNS} runs.\n`);
  await printGrowth(pairs);
  await printSearch(pairs[1].source, mocks);
}

const files = process.argv.slice(2);
if (files.length === 2) {
  console.log(
    `Peak memory of onionskin diff: ${(await medianRun(() => peakMemory(files[0], files[1]))).toFixed(0)} MB`,
  );
} else if (files.length === 0) {
  const folder = mkdtempSync(join(tmpdir(), "onionskin-bench-"));
  await measureOwnPages(folder).finally(() => rmSync(folder, { recursive: true }));
} else {
  console.error("Usage: deno task bench:scaling [SOURCE TARGET]");
  process.exit(2);
}
