import { basename, join } from "node:path";
import process from "node:process";
import { isDeepStrictEqual } from "node:util";
import type { Browser } from "playwright-core";
import { boxBetween, formatBox } from "../../src/image/box.ts";
import { launch } from "../../tests/support/browser.ts";
import { Random } from "../../tests/support/random.ts";
import { drawMock, findMisdrawn, MOCK_STYLES } from "./cairo.ts";
import { DRAFT_KINDS, FAULT_KINDS } from "./faults.ts";
import { FaultyPage } from "./faulty_page.ts";
import { WHOLE_TILES, writeCases } from "./generate.ts";
import type { CauseCase, Expectation } from "./judge.ts";
import type { Listed, Plan } from "./pages.ts";
import { differsVisibly } from "./pixels.ts";
import { save, type Shot } from "./studio.ts";
import type { Fault, Surveyed } from "./stylesheet.ts";

const KINDS = Object.keys(FAULT_KINDS), ALL_KINDS = { ...FAULT_KINDS, ...DRAFT_KINDS };
/** How many sets of three go with one fault of each kind. */
const SETS_PER_ROUND = 2;
/** How many faults of a kind, or sets, are tried before the page goes without. */
const TRIES = 30;
/** How many dense drafts a page gets, and the most faults in one. */
const DENSE = { drafts: 12, faults: 6 };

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

function confirm(kind: string, fault: Fault, before: Surveyed[], after: Surveyed[]): Confirmed | undefined {
  const expectation = ALL_KINDS[kind].confirm(fault, before.map((element, i) => [element, after[i]]));
  return expectation && { kind, fault, expectation };
}

/** One fault of each of these kinds that the page has room for. */
async function* singles(page: FaultyPage, base: Shot, kinds: string[], seed: string): AsyncGenerator<Draft> {
  const [rules, before] = [await page.rules(), await page.measure([])];
  for (const kind of kinds) {
    const { propose, levels } = ALL_KINDS[kind];
    const random = new Random(`${seed}/${kind}`);
    for (const fault of random.shuffled(propose(rules, before, random)).slice(0, TRIES)) {
      const confirmed = confirm(kind, fault, before, await page.measure([fault]));
      const shot = confirmed && await page.shoot([fault]);
      if (!shot || shot.width !== base.width || !differsVisibly(base, shot, levels)) continue;
      yield { label: kind, group: kind, faults: [confirmed], shot };
      break;
    }
  }
}

/** The faults as they are together, if they style different boxes and each still has the effect that it had alone. */
async function combine(page: FaultyPage, set: Confirmed[]): Promise<Confirmed[] | undefined> {
  const faults = set.map(({ fault }) => fault), after = await page.measure(faults);
  const values = (expectation: Expectation): string => JSON.stringify({ ...expectation, boxes: [] });
  const together: Confirmed[] = [];
  for (const { kind, fault, expectation } of set) {
    const again = confirm(kind, fault, await page.measure(faults.filter((other) => other !== fault)), after);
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
async function* sets(page: FaultyPage, faults: Confirmed[], most: number, seed: string): AsyncGenerator<Draft> {
  const random = new Random(`${seed}/sets`);
  for (let made = 0, tries = 0; made < most && tries < TRIES && faults.length >= 3; tries++) {
    const set = random.shuffled(faults).slice(0, 3), together = await combine(page, set);
    if (!together) continue;
    const shot = await page.shoot(set.map(({ fault }) => fault));
    yield { label: set.map(({ kind }) => kind).join("+"), group: "three", faults: together, shot };
    faults = faults.filter((fault) => !set.includes(fault));
    made++;
  }
}

/** Drafts with as many faults as go together, as a first attempt at a design has. */
async function denseDraftsOf(page: FaultyPage, base: Shot, seed: string): Promise<Draft[]> {
  const random = new Random(`${seed}/dense`), drafts: Draft[] = [];
  const all = (await Array.fromAsync(singles(page, base, Object.keys(ALL_KINDS), seed))).flatMap(({ faults }) =>
    faults
  );
  for (let i = 0; i < DENSE.drafts && all.length > 0; i++) {
    let faults: Confirmed[] = [];
    const chosen: Confirmed[] = [];
    for (const next of random.shuffled(all).slice(0, 1 + i % DENSE.faults)) {
      const together = await combine(page, [...chosen, next]);
      if (together) chosen.push(next), faults = together;
    }
    const shot = await page.shoot(chosen.map(({ fault }) => fault));
    drafts.push({ label: `dense-${i + 1}`, group: "dense", faults, shot });
  }
  return drafts;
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

/** The page's share of the faults. When it takes only some kinds, the next page goes on where this one's share ends. */
async function draftsOf(page: FaultyPage, base: Shot, index: number, share: number, seed: string): Promise<Draft[]> {
  const drafts: Draft[] = [], kinds = KINDS.map((_, i) => KINDS[(index * share + i) % KINDS.length]);
  for await (const draft of singles(page, base, kinds, seed)) if (drafts.push(draft) === share) break;
  const setsBefore = (pages: number): number => Math.floor(pages * share * SETS_PER_ROUND / KINDS.length);
  const faults = drafts.flatMap(({ faults }) => faults);
  return [...drafts, ...await Array.fromAsync(sets(page, faults, setsBefore(index + 1) - setsBefore(index), seed))];
}

async function casesOf(
  browser: Browser,
  { path, name: title, family }: Listed,
  index: number,
  plan: Plan,
): Promise<Suites> {
  const stem = basename(path, ".html"), files = { name: `${index + 1}-${stem}.css`, folder: plan.folder };
  const page = await FaultyPage.open(browser, path, plan.height), base = await page.shoot([]);
  const seed = `${plan.seed}/${stem}`;
  const drafts = plan.isDense
    ? await denseDraftsOf(page, base, seed)
    : await draftsOf(page, base, index, Math.min(plan.faults, KINDS.length), seed);
  if (!isDeepStrictEqual((await page.shoot([])).bytes, base.bytes)) {
    console.error(`${path}: no cases, since it does not hold still`);
    await page.tab.close();
    return { rules: [], mocks: [] };
  }

  const rules: CauseCase[] = [], mocks: CauseCase[] = [];
  const finished = save(files, "finished.png", base.bytes), designs: { name: string; source: string }[] = [];
  const misdrawn = await findMisdrawn(page.tab, base);
  if (misdrawn) console.error(`${path}: no mocks, since Cairo draws ${formatBox(misdrawn)} otherwise`);
  for (const style of misdrawn ? [] : MOCK_STYLES) {
    const { name, extension } = style;
    const source = save(files, `mock-${name}.${extension}`, await drawMock(page.tab, base, style));
    designs.push({ name, source });
    mocks.push({ name: `${title}/finished/${name}`, family, group: "finished", source, target: finished, expect: [] });
  }
  for (const [i, { label, group, faults, shot }] of drafts.entries()) {
    const item = { family, group, target: save(files, `${label}.png`, shot.bytes), expect: faults.map(expected) };
    // The styles take turns, so that each kind meets each of them on some page.
    const design = designs.at((index + i) % MOCK_STYLES.length);
    rules.push({ name: `${title}/${label}`, source: finished, ...item });
    if (design) mocks.push({ name: `${title}/${label}/${design.name}`, source: design.source, ...item });
  }
  await page.tab.close();
  console.error(`${path}: ${rules.length + mocks.length} cases`);
  return { rules, mocks };
}

/** Puts faults in each page's stylesheet, and writes the pictures, rules.json and mocks.json. */
export async function generateCauses(pages: Listed[], plan: Plan): Promise<void> {
  // The last flag lets a page read the rules of its linked stylesheets.
  const browser = await launch([WHOLE_TILES, "--disable-lcd-text", "--allow-file-access-from-files"]);
  const made: Suites[] = [], queue = pages.entries();
  const work = async (): Promise<void> => {
    for (const [index, page] of queue) {
      made[index] = await casesOf(browser, page, index, plan).catch((error: Error) => {
        console.error(`${page.path}: no cases, since ${error.message}`);
        process.exitCode = 1;
        return { rules: [], mocks: [] };
      });
    }
  };
  await Promise.all([work(), work()]).finally(() => browser.close());
  writeCases(join(plan.folder, "rules.json"), made.flatMap(({ rules }) => rules));
  writeCases(join(plan.folder, "mocks.json"), made.flatMap(({ mocks }) => mocks));
}
