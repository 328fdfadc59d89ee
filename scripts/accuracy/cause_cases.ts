import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { decodeImage } from "../../codecs/decode.ts";
import { boxBetween } from "../../src/image/box.ts";
import { launch } from "../../tests/support/browser.ts";
import { Random } from "../../tests/support/random.ts";
import { drawMock, MOCK_STYLES } from "./cairo.ts";
import { FAULT_KINDS, PROPERTIES } from "./faults.ts";
import { WHOLE_TILES, writeCases } from "./generate.ts";
import type { CauseCase, Expectation } from "./judge.ts";
import { differsVisibly } from "./pixels.ts";
import { save, type Shot } from "./studio.ts";
import { applyFaults, type Fault, listRules, survey, type Surveyed } from "./stylesheet.ts";

const SETS_PER_PAGE = 2;
/** How many faults of a kind, or sets, are tried before the page goes without. */
const TRIES = 30;

/** A fault whose effect the browser confirmed. */
interface Confirmed {
  kind: string;
  fault: Fault;
  expectation: Expectation;
}

/** A picture of the page with faults in it. */
interface Draft {
  label: string;
  group: string;
  faults: Confirmed[];
  shot: Shot;
}

/** Opens a page as wide as its viewport tag says, or at 1280 px. */
async function open(browser: Browser, path: string): Promise<Page> {
  const page = await browser.newPage();
  await page.route((url) => url.protocol !== "file:", (route) => route.abort());
  await page.goto(pathToFileURL(path).href);
  // A transition would be caught halfway, by the screenshot and by the measurements.
  await page.evaluate(() => {
    const still = new CSSStyleSheet();
    still.replaceSync("*, ::before, ::after { transition: none !important }");
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, still];
  });
  const tag = await page.evaluate(() => document.querySelector<HTMLMetaElement>("meta[name=viewport]")?.content);
  await page.setViewportSize({ width: Number(tag?.match(/\bwidth=(\d+)/)?.[1] ?? 1280), height: 800 });
  await page.evaluate(() => document.fonts.ready);
  return page;
}

async function withFaults<T>(page: Page, faults: Fault[], body: () => Promise<T>): Promise<T> {
  const undo = await page.evaluateHandle(applyFaults, faults);
  return body().finally(() => undo.evaluate((restore) => restore()));
}

function measure(page: Page, faults: Fault[]): Promise<Surveyed[]> {
  return withFaults(page, faults, () => page.evaluate(survey, PROPERTIES));
}

async function shoot(page: Page, faults: Fault[]): Promise<Shot> {
  const bytes = await withFaults(page, faults, () => page.screenshot({ fullPage: true }));
  const { width, height, data } = await decodeImage(bytes, "a screenshot");
  return { width, height, data, bytes };
}

function confirm(kind: string, fault: Fault, before: Surveyed[], after: Surveyed[]): Confirmed | undefined {
  const expectation = FAULT_KINDS[kind].confirm(fault, before.map((element, i) => [element, after[i]]));
  return expectation && { kind, fault, expectation };
}

/** One fault of each kind that the page has room for. */
async function* singles(page: Page, base: Shot, seed: string): AsyncGenerator<Draft> {
  const [rules, before] = [await page.evaluate(listRules), await measure(page, [])];
  for (const [kind, { propose }] of Object.entries(FAULT_KINDS)) {
    const random = new Random(`${seed}/${kind}`);
    for (const fault of random.shuffled(propose(rules, before, random)).slice(0, TRIES)) {
      const confirmed = confirm(kind, fault, before, await measure(page, [fault]));
      const shot = confirmed && await shoot(page, [fault]);
      if (!shot || shot.width !== base.width || !differsVisibly(base, shot)) continue;
      yield { label: kind, group: kind, faults: [confirmed], shot };
      break;
    }
  }
}

/** The faults as they are together, if they style different boxes and each still has the effect that it had alone. */
async function combine(page: Page, set: Confirmed[]): Promise<Confirmed[] | undefined> {
  const faults = set.map(({ fault }) => fault), after = await measure(page, faults);
  const values = (expectation: Expectation): string => JSON.stringify({ ...expectation, boxes: [] });
  const together: Confirmed[] = [];
  for (const { kind, fault, expectation } of set) {
    const again = confirm(kind, fault, await measure(page, faults.filter((other) => other !== fault)), after);
    if (!again || values(again.expectation) !== values(expectation)) return;
    together.push(again);
  }
  // Two lengths could add up in one gap.
  if (together.filter(({ expectation }) => expectation.what === "space").length > 1) return;
  const boxes = together.flatMap((
    { expectation },
  ) => [...new Set(expectation.boxes.map((box) => JSON.stringify(box)))]);
  return new Set(boxes).size === boxes.length ? together : undefined;
}

/** Sets of three, no fault being in two of them. */
async function* sets(page: Page, faults: Confirmed[], seed: string): AsyncGenerator<Draft> {
  const random = new Random(`${seed}/sets`);
  for (let made = 0, tries = 0; made < SETS_PER_PAGE && tries < TRIES && faults.length >= 3; tries++) {
    const set = random.shuffled(faults).slice(0, 3), together = await combine(page, set);
    if (!together) continue;
    const shot = await shoot(page, set.map(({ fault }) => fault));
    yield { label: set.map(({ kind }) => kind).join("+"), group: "three", faults: together, shot };
    faults = faults.filter((fault) => !set.includes(fault));
    made++;
  }
}

function expected({ fault, expectation }: Confirmed): CauseCase["expect"][number] {
  const edit = "rule" in fault
    ? `${fault.selector} { ${fault.property}: ${fault.value} }`
    : `"${fault.word}" to "${fault.replacement}"`;
  const boxes = expectation.boxes.map(({ x, y, width, height }) =>
    boxBetween(Math.round(x), Math.round(y), Math.round(x + width), Math.round(y + height))
  );
  return { edit, ...expectation, boxes };
}

type Suites = Record<"rules" | "mocks", CauseCase[]>;

async function casesOf(browser: Browser, path: string, index: number, folder: string, seed: string): Promise<Suites> {
  const title = basename(path, ".html"), files = { name: `${index + 1}-${title}.css`, folder };
  const page = await open(browser, path), base = await shoot(page, []);
  const drafts = await Array.fromAsync(singles(page, base, `${seed}/${title}`));
  drafts.push(...await Array.fromAsync(sets(page, drafts.flatMap(({ faults }) => faults), `${seed}/${title}`)));

  const rules: CauseCase[] = [], mocks: CauseCase[] = [];
  const finished = save(files, "finished.png", base.bytes), designs: { name: string; source: string }[] = [];
  for (const style of MOCK_STYLES) {
    const { name, extension } = style;
    const source = save(files, `mock-${name}.${extension}`, await drawMock(page, base, style));
    designs.push({ name, source });
    mocks.push({ name: `${title}/finished/${name}`, group: "finished", source, target: finished, expect: [] });
  }
  for (const [i, { label, group, faults, shot }] of drafts.entries()) {
    const item = { group, target: save(files, `${label}.png`, shot.bytes), expect: faults.map(expected) };
    // The styles take turns, so that each kind meets each of them on some page.
    const { name, source } = designs[(index + i) % designs.length];
    rules.push({ name: `${title}/${label}`, source: finished, ...item });
    mocks.push({ name: `${title}/${label}/${name}`, source, ...item });
  }
  await page.close();
  console.error(`${path}: ${rules.length + mocks.length} cases`);
  return { rules, mocks };
}

/** Puts faults in each page's stylesheet, and writes the pictures, rules.json and mocks.json to `folder`. */
export async function generateCauses(paths: string[], folder: string, seed: string): Promise<void> {
  mkdirSync(join(folder, "pages"), { recursive: true });
  // The last flag lets a page read the rules of its linked stylesheets.
  const browser = await launch([WHOLE_TILES, "--disable-lcd-text", "--allow-file-access-from-files"]);
  const made: Suites[] = [], queue = paths.entries();
  const work = async (): Promise<void> => {
    for (const [index, path] of queue) made[index] = await casesOf(browser, path, index, folder, seed);
  };
  await Promise.all([work(), work()]).finally(() => browser.close());
  writeCases(join(folder, "rules.json"), made.flatMap(({ rules }) => rules));
  writeCases(join(folder, "mocks.json"), made.flatMap(({ mocks }) => mocks));
}
