// Measures how often onionskin is right, on pages that this script edits, so that every answer is known.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { generateCauses } from "./accuracy/cause_cases.ts";
import { FLOORS, shortfalls, type Tally } from "./accuracy/floors.ts";
import { generate } from "./accuracy/generate.ts";
import { type Mark, markCauses, markCrops, markExplain, markLocate, printMarks } from "./accuracy/score.ts";

const USAGE = `Usage: deno task accuracy [PAGE.html ...] [options]

Renders each page in Chromium (by default, those in fixtures/pages), makes seeded edits and mocks, and scores them.
With neither pages nor --match, it fails if a score is under its floor in scripts/accuracy/floors.ts.

  --out FOLDER   keep the cases here
  --reuse        score the cases already in --out
  --suite NAME   may be repeated (default: all but none)
                   rules    a fault in the stylesheet is named among the causes
                   mocks    the same, against a design drawn by Cairo (needs pdftocairo)
                   explain  an edit of one element is named among the changes
                   locate   a mock of a part is found in its page
                   crops    so is a random box
                   none     only make the cases
  --match TEXT   score only the cases with this in their names, such as wallet/, /radius or /jpeg
  --crops N      how many random boxes to look for (default: 300)
  --seed TEXT    another set of edits (default: 1)`;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string" },
    reuse: { type: "boolean" },
    suite: { type: "string", multiple: true, default: ["rules", "mocks", "explain", "locate", "crops"] },
    match: { type: "string", default: "" },
    crops: { type: "string", default: "300" },
    seed: { type: "string", default: "1" },
    help: { type: "boolean" },
  },
});

const SUITES: Record<string, (folder: string) => AsyncIterable<Mark>> = {
  rules: (folder) => markCauses(folder, "rules", flags.match),
  mocks: (folder) => markCauses(folder, "mocks", flags.match),
  explain: (folder) => markExplain(folder, flags.match),
  locate: (folder) => markLocate(folder, flags.match),
  crops: (folder) => markCrops(folder, Number(flags.crops), flags.seed, flags.match),
};

const suites = flags.suite.filter((name) => name !== "none");
if (flags.help || flags.reuse && !flags.out || suites.some((name) => !Object.hasOwn(SUITES, name))) {
  console.log(USAGE);
  process.exit(flags.help ? 0 : 2);
}

/** The pages given, or else those in these folders of fixtures/. */
function listPages(...folders: string[]): string[] {
  if (positionals.length > 0) return positionals.map((path) => resolve(path));
  return folders.map((name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url))).flatMap((folder) =>
    readdirSync(folder).filter((name) => name.endsWith(".html")).sort().map((name) => join(folder, name))
  );
}

function fail(message: string): void {
  console.error(`FAILED: ${message}`);
  process.exitCode = 1;
}

const folder = flags.out ?? mkdtempSync(join(tmpdir(), "onionskin-accuracy-"));
const needs = (...names: string[]): boolean =>
  !flags.reuse && flags.suite.some((name) => name === "none" || names.includes(name));
try {
  if (needs("rules", "mocks")) await generateCauses(listPages("pages", "pages/designs"), folder, flags.seed);
  if (needs("explain", "locate", "crops")) await generate(listPages("pages"), folder, flags.seed);
  const tallies = new Map<string, Tally>();
  for (const suite of suites) {
    for (const [name, tally] of await printMarks(suite, SUITES[suite](folder))) tallies.set(name, tally);
  }
  if (suites.length > 0 && tallies.size === 0) fail("no case was scored");
  if (positionals.length === 0 && !flags.match) shortfalls(FLOORS, suites, tallies).forEach(fail);
} finally {
  if (!flags.out) rmSync(folder, { recursive: true });
}
