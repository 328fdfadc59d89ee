// How time and memory grow with the pixels.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import type { Browser } from "playwright-core";
import { compare } from "../../mod.ts";
import { loadImage } from "../../src/compare/inputs.ts";
import { DEFAULTS } from "../../src/compare/settings.ts";
import { comparePictures } from "../../src/compare/pipeline.ts";
import { launch } from "../../tests/support/browser.ts";
import { openDashboard, type Pair, SMALL_EDIT } from "./pairs.ts";
import { elapsedMs, median, printTable } from "./stats.ts";
import { denoArguments, type Setup } from "./tools.ts";

const RUNS = 3;
const SHORT = 2000, TALL = 20_000;

async function medianRun(measure: () => number | Promise<number>): Promise<number> {
  await measure();
  const values: number[] = [];
  while (values.length < RUNS) values.push(await measure());
  return median(values);
}

/** The peak resident memory of one `onionskin diff`, in MB. */
function peakMemory(setup: Setup, { source, target }: Pair): number {
  const preload = new URL("./report_peak.ts", import.meta.url).href;
  const args = denoArguments(setup, ["diff", source, target, "--out-dir", setup.folder], [
    "--allow-sys",
    "--preload",
    preload,
  ]);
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

async function printGrowth(setup: Setup, pairs: Pair[]): Promise<void> {
  const [times, peaks]: number[][] = [[], []];
  for (const pair of pairs) {
    times.push(await medianRun(() => elapsedMs(() => compare(pair.source, pair.target, { outDir: setup.folder }))));
    peaks.push(await medianRun(() => peakMemory(setup, pair)));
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
        const { verdict, alignment } = (await comparePictures(mock, page, DEFAULTS)).result;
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

export async function printPeakMemory(setup: Setup, pair: Pair): Promise<void> {
  const peak = await medianRun(() => peakMemory(setup, pair));
  console.log(`Peak memory of \`onionskin diff\` on ${pair.name}: ${peak.toFixed(0)} MB (target: under 300).\n`);
}

/** Measures pages that it renders itself, since they must be alike in all but their height. */
export async function printScaling(setup: Setup): Promise<void> {
  const { folder } = setup;
  const browser = await launch(["--disable-partial-raster"]);
  let pairs: Pair[], mocks: Mock[];
  try {
    pairs = [await renderPair(browser, folder, SHORT), await renderPair(browser, folder, TALL)];
    mocks = await renderMocks(browser);
  } finally {
    await browser.close();
  }
  console.log(`Ten times the pixels (target: at most twelve times the time), medians of ${RUNS} runs:\n`);
  await printGrowth(setup, pairs);
  await printSearch(pairs[1].source, mocks);
}
