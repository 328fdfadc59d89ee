// How often `matchDesign` undoes seeded faults in a page's CSS, and how long it takes. Usage: [SEED] [PAGE.html…]
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { matchDesign } from "../../mod.ts";
import { readBlocks } from "../../src/css/syntax.ts";
import { chromiumPath, launch } from "../../tests/support/browser.ts";
import { Random } from "../../tests/support/random.ts";
import { drawMock, MOCK_STYLES } from "../accuracy/cairo.ts";
import { survey } from "../accuracy/stylesheet.ts";
import { ROOT } from "../run.ts";
import { median, printTable } from "./stats.ts";

const FAULT_COUNTS = [0, 1, 1, 3];
const DESIGNS = join(ROOT, "fixtures/pages/designs");

/** A reading of the page, and how far from the original's it may be. Thin strokes hide their true colour. */
type Reading = [value: number, slack: number];

async function read(page: Page, path: string): Promise<Reading[]> {
  await page.goto(pathToFileURL(path).href);
  await page.addStyleTag({ content: "* { text-rendering: geometricPrecision }" });
  const elements = await page.evaluate(survey, ["color", "background-color", "font-weight", "border-top-left-radius"]);
  return elements.flatMap(({ box, lines, isPicture, style }) => {
    const channels = (color: string, slack: number): Reading[] =>
      color.match(/[\d.]+/g)!.slice(0, 3).map((value) => [Number(value), slack]);
    const isPainted = isPicture || style["background-color"] !== "rgba(0, 0, 0, 0)";
    const radius = Math.min(parseFloat(style["border-top-left-radius"]), box.width / 2, box.height / 2);
    return [
      ...[...lines, ...isPainted ? [box] : []].flatMap(({ x, y, width, height }) =>
        [x, y, x + width, y + height].map((edge): Reading => [edge, 1.01])
      ),
      ...lines.length > 0
        ? [...channels(style.color, 20), [Number(Number(style["font-weight"]) > 500), 0] as Reading]
        : [],
      ...isPainted ? [...channels(style["background-color"], 5), [radius, 2.01] as Reading] : [],
    ];
  });
}

function differ(a: Reading[], b: Reading[], times: number = 1): boolean {
  return a.length !== b.length || a.some(([value, slack], i) => Math.abs(value - b[i][0]) > times * slack);
}

function spoil(property: string, value: string, random: Random): string {
  if (/^(color|background(-color)?|--.*)$/.test(property) && /^#[\da-f]{6}$/.test(value)) {
    return value.replace(
      /[\da-f]{2}/g,
      (pair) => (parseInt(pair, 16) + (pair > "7f" ? -1 : 1) * random.int(30, 100)).toString(16).padStart(2, "0"),
    );
  }
  if (property === "font-weight") return Number(value) > 500 ? "400" : "700";
  const isType = /^(font-size|line-height)$/.test(property);
  if (!isType && !/^(margin|padding|gap|(max-)?width|border-radius)/.test(property)) return value;
  return value.replace(
    /\b\d+(?=px)/,
    (old) => String(isType ? Math.round(1.2 * Number(old)) : Number(old) + random.int(8, 24)),
  );
}

/** The page with faults that each show, in different declarations of its `<style>`. */
async function withFaults(page: Page, path: string, html: string, count: number, random: Random): Promise<string> {
  const start = html.indexOf("<style>"),
    declarations = readBlocks(html.slice(start, html.indexOf("</style>"))).flatMap((block) => block.declarations);
  const edits: [number, number, string][] = [];
  const apply = (edits: [number, number, string][]): string =>
    edits.toSorted((a, b) => b[0] - a[0]).reduce(
      (text, [from, to, value]) => text.slice(0, start + from) + value + text.slice(start + to),
      html,
    );
  writeFileSync(path, html);
  const original = await read(page, path);
  for (const { property, value, valueStart, valueEnd } of random.shuffled(declarations)) {
    const edit: [number, number, string] = [valueStart, valueEnd, spoil(property, value, random)];
    if (edits.length === count || edit[2] === value) continue;
    writeFileSync(path, apply([edit]));
    if (differ(original, await read(page, path), 3)) edits.push(edit);
  }
  return apply(edits);
}

const [seed = "1", ...given] = Deno.args;
const pages = given.length > 0
  ? given
  : readdirSync(DESIGNS).filter((name) => name.endsWith(".html")).map((name) => join(DESIGNS, name));
const browser = await launch(["--disable-lcd-text"]), root = mkdtempSync(join(tmpdir(), "onionskin-match-"));
const rows: string[][] = [], seconds: number[] = [];
try {
  for (const [n, source] of pages.entries()) {
    cpSync(dirname(source), root, { recursive: true });
    const path = join(root, basename(source)),
      html = readFileSync(path, "utf8"),
      random = new Random(`${seed}/${basename(source)}`);
    const width = Number(/\bwidth=(\d+)"/.exec(html)?.[1] ?? 1280),
      page = await browser.newPage({ viewport: { width, height: 800 } });
    await read(page, path);
    const size = { width, height: await page.evaluate(() => document.documentElement.scrollHeight) };
    for (const [i, count] of FAULT_COUNTS.entries()) {
      writeFileSync(path, html);
      const wanted = await read(page, path),
        style = MOCK_STYLES[(n + i) % MOCK_STYLES.length],
        design = await drawMock(page, size, style);
      writeFileSync(path, await withFaults(page, path, html, count, random));
      const started = performance.now(),
        { fixes, patch } = await matchDesign(design, path, { root, browserPath: chromiumPath });
      seconds.push((performance.now() - started) / 1000);
      if (patch) execFileSync("git", ["apply"], { cwd: root, input: patch });
      const isRight = fixes.length <= 2 * count && !differ(wanted, await read(page, path));
      rows.push(
        [basename(source), style.name, count, fixes.length, isRight ? "yes" : "NO", seconds.at(-1)!.toFixed(1)].map(
          String,
        ),
      );
    }
    await page.close();
  }
} finally {
  await browser.close();
  rmSync(root, { recursive: true });
}
printTable([["page", "design", "faults", "fixes", "restored", "seconds"], ...rows]);
console.log(
  `${rows.filter((row) => row.includes("yes")).length} of ${rows.length} restored; median ${
    median(seconds).toFixed(1)
  } s`,
);
