// Measures how often onionskin is right, on pages that this script edits, so that every answer is known.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { PARAMETERS } from "../src/changes/parameters.ts";
import { generateCauses } from "./accuracy/cause_cases.ts";
import { FLOORS, shortfalls, type Tally } from "./accuracy/floors.ts";
import { generate } from "./accuracy/generate.ts";
import { type Listed, listPages, type Plan } from "./accuracy/pages.ts";
import { generateParts } from "./accuracy/part_cases.ts";
import {
  type Mark,
  markCauses,
  markCrops,
  markExplain,
  markLocate,
  markParts,
  markText,
  printTallies,
} from "./accuracy/score.ts";
import { generateGlyphs } from "./accuracy/glyph_cases.ts";
import { generateStyles } from "./accuracy/style_cases.ts";
import { generateText } from "./accuracy/text_cases.ts";
import { ROOT } from "./run.ts";

const USAGE = `Usage: deno task accuracy [PAGE.html | FOLDER ...] [options]

Renders each page in Chromium (by default, those in fixtures/pages), makes seeded edits and mocks, and scores them.
Each folder directly in FOLDER is a family of pages, with scores of its own. A miss is printed with its two pictures.
On all the cases of fixtures/pages, it fails if a score is under its floor in scripts/accuracy/floors.ts.

  --out FOLDER   keep the cases here
  --reuse        score the cases already in --out
  --suite NAME   may be repeated (default: all, but text, styles and parts only with no pages given)
                   rules    a fault in the stylesheet is named among the causes
                   mocks    the same, against a design drawn by Cairo (needs pdftocairo)
                   text     a changed character is found and named, on sheets of its own
                   styles   another typeface, size, weight, spacing or word on one label, on sheets of its own
                   glyphs   with --suite none: crowded sheets with changed characters, for deno task fit
                   parts    no plain edit of a plain part passes as noise, on sheets of its own
                   explain  an edit of one element is named among the changes
                   locate   a mock of a part is found in its page
                   crops    so is a random box
                   none     make the suites' cases, and score nothing
  --match TEXT   score only the cases with this in their names, such as wallet/, /radius or /jpeg
  --set NAME=N   score with another value for a threshold of src/changes/parameters.ts; may be repeated
  --faults N     the most kinds of fault on one page; the pages take turns (default: every kind)
  --height N     drop what starts below this many pixels (default: 3200)
  --crops N      how many random boxes to look for (default: 300)
  --sheets N     how many sheets the styles or glyphs suite has (default: 21)
  --dense        give each case of styles, rules and mocks many edits at once
  --font FILE    a typeface for the glyphs suite, in place of the installed ones; may be repeated
  --seed TEXT    another set of edits (default: 1)`;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string" },
    reuse: { type: "boolean" },
    suite: { type: "string", multiple: true, default: [] },
    match: { type: "string", default: "" },
    set: { type: "string", multiple: true, default: [] },
    faults: { type: "string" },
    height: { type: "string", default: "3200" },
    crops: { type: "string", default: "300" },
    sheets: { type: "string", default: "21" },
    dense: { type: "boolean", default: false },
    font: { type: "string", multiple: true, default: [] },
    seed: { type: "string", default: "1" },
    help: { type: "boolean" },
  },
});

for (const [name, value] of flags.set.map((setting) => setting.split("="))) {
  if (!Object.hasOwn(PARAMETERS, name) || !Number.isFinite(parseFloat(value))) {
    console.error(`--set needs NAME=NUMBER, where NAME is one of ${Object.keys(PARAMETERS).join(", ")}.`);
    process.exit(2);
  }
  Object.assign(PARAMETERS, { [name]: parseFloat(value) });
}

/** The file of each suite's cases, and how they are marked. */
const SUITES: Record<string, [file: string, mark: (folder: string) => AsyncIterable<Mark>]> = {
  rules: ["rules.json", (folder) => markCauses(folder, "rules", flags.match)],
  mocks: ["mocks.json", (folder) => markCauses(folder, "mocks", flags.match)],
  text: ["text.json", (folder) => markText(folder, flags.match)],
  styles: ["styles.json", (folder) => markCauses(folder, "styles", flags.match)],
  parts: ["parts.json", (folder) => markParts(folder, flags.match)],
  explain: ["explain.json", (folder) => markExplain(folder, flags.match)],
  locate: ["locate.json", (folder) => markLocate(folder, flags.match)],
  crops: ["explain.json", (folder) => markCrops(folder, Number(flags.crops), flags.seed, flags.match)],
};

function fail(message: string): void {
  console.error(`FAILED: ${message}`);
  process.exitCode = 1;
}

async function make(suites: string[], plan: Plan): Promise<void> {
  const isOwn = positionals.length === 0,
    needs = (...names: string[]): boolean => names.some((name) => suites.includes(name));
  const pages: Listed[] = (isOwn ? [join(ROOT, "fixtures/pages")] : positionals).flatMap(listPages);
  mkdirSync(join(plan.folder, "pages"), { recursive: true });
  writeFileSync(join(plan.folder, "made.json"), JSON.stringify({ hasFloors: isOwn && !flags.faults && !flags.dense }));
  if (needs("rules", "mocks")) await generateCauses(pages, plan);
  if (needs("text")) await generateText(plan);
  if (needs("styles")) await generateStyles({ ...plan, sheets: Number(flags.sheets) });
  if (needs("glyphs")) {
    await generateGlyphs({ ...plan, sheets: Number(flags.sheets), isDense: true, fonts: flags.font });
  }
  if (needs("parts")) await generateParts(plan);
  if (needs("explain", "locate", "crops")) {
    await generate(pages.filter(({ family }) => !isOwn || family === "pages"), plan);
  }
}

/** Returns the pictures of the misses. */
async function score(suites: string[], folder: string): Promise<string[]> {
  const tallies = new Map<string, Tally>(), missed: string[] = [];
  for (const suite of suites) {
    const marks: Mark[] = [];
    for await (const mark of SUITES[suite][1](folder)) {
      marks.push(mark);
      if (!mark.fault) continue;
      console.log(`  miss: ${mark.name}: ${mark.fault}\n    ${mark.files.join(" ")}`);
      missed.push(...mark.files);
    }
    for (const [name, tally] of printTallies(suite, marks)) tallies.set(name, tally);
  }
  if (tallies.size === 0) fail(`no case in ${folder} was scored`);
  else if (!flags.match && JSON.parse(readFileSync(join(folder, "made.json"), "utf8")).hasFloors) {
    shortfalls(FLOORS, suites, tallies).forEach(fail);
  }
  return missed;
}

const named = flags.suite.filter((name) => name !== "none"), onlyMakes = flags.suite.includes("none");
const isWrong = (flags.reuse || onlyMakes) && !flags.out ||
  named.some((name) => !Object.hasOwn(SUITES, name) && !(name === "glyphs" && onlyMakes)) ||
  [flags.faults ?? "1", flags.height, flags.crops, flags.sheets].some((count) => !/^[1-9]\d*$/.test(count));
if (flags.help || isWrong) {
  console.log(USAGE);
  process.exit(flags.help ? 0 : 2);
}

const folder = flags.out ?? mkdtempSync(join(tmpdir(), "onionskin-accuracy-"));
const suites = named.length > 0
  ? named
  : Object.keys(SUITES).filter((name) =>
    flags.reuse
      ? existsSync(join(folder, SUITES[name][0]))
      : !["text", "styles", "parts"].includes(name) || positionals.length === 0
  );
let missed: string[] = [];
try {
  const plan = {
    folder,
    seed: flags.seed,
    height: Number(flags.height),
    faults: Number(flags.faults ?? Infinity),
    isDense: flags.dense,
  };
  if (!flags.reuse) await make(suites, plan);
  if (!onlyMakes) missed = await score(suites, folder);
} finally {
  // Of a folder that nobody asked for, only the pictures that were printed stay.
  const spare = flags.out ? [] : missed.length === 0 ? [folder] : readdirSync(join(folder, "pages"))
    .map((name) => join(folder, "pages", name)).filter((path) => !missed.includes(path));
  for (const path of spare) rmSync(path, { recursive: true });
}
