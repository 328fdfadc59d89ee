/** Whether a run of Playwright Test is of all its tests. It tells a reporter only of the tests that it has chosen. */
import process from "node:process";
import { parseArgs } from "node:util";

/** The part of a Playwright Test `TestCase` that the reporter uses. */
export interface TestCase {
  /** The project, the file, and the titles down to its own. */
  titlePath(): string[];
  /** What its last result should be. */
  expectedStatus: string;
  /** One for each attempt. */
  results: TestResult[];
  /** The suite that it is in. */
  parent?: object;
}

/** The part of a Playwright Test `TestResult` that the reporter uses. */
export interface TestResult {
  /** How the attempt ended. */
  status: string;
  /** A failed screenshot assertion attaches its pictures. */
  attachments: { name: string; contentType: string; path?: string }[];
  /** What it did. */
  steps: TestStep[];
}

/** The part of a Playwright Test `TestStep` that the reporter uses. */
export interface TestStep {
  /** `expect` for an assertion. */
  category: string;
  /** For an assertion, it holds the matcher's name. */
  title: string;
  /** Present if it failed. */
  error?: unknown;
  /** The steps within it. */
  steps: TestStep[];
}

const FILTERS = /^(g|G|grep.*|project|last-failed|only-changed|test-list.*|no-deps|ignore-snapshots|ui.*)$/;

/** The flags whose next word is their value. After any other, a word is taken for a filter, which errs on the safe side. */
const VALUED = [
  ...["add-reporter", "browser", "c", "config", "global-timeout", "j", "max-failures", "output", "repeat-each"],
  ...["reporter", "retries", "shard", "timeout", "trace", "tsconfig", "update-source-method", "workers"],
];

/** Whether a command line picks among the tests. Any command but `test`, such as an editor's, may do so. */
export function picksTests([command, ...args]: string[]): boolean {
  const options = Object.fromEntries(VALUED.map((name) => [name, { type: "string" as const }]));
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const isUpdateMode = (at: number): boolean =>
    /^(-u|--update-snapshots) (all|changed|missing|none)$/.test(`${args[at - 1]} ${args[at]}`);
  return command !== "test" ||
    tokens.some((token) =>
      token.kind === "option" ? FILTERS.test(token.name) : token.kind === "positional" && !isUpdateMode(token.index)
    );
}

/** `test.only` shows nowhere but in this private field. */
function isFocused(item: { _only?: boolean; parent?: object } | undefined): boolean {
  return item !== undefined && (item._only === true || isFocused(item.parent));
}

export function isFiltered(tests: TestCase[]): boolean {
  return picksTests(process.argv.slice(2)) || !!process.env.PWTEST_WATCH || tests.some(isFocused);
}

/** Whether a test ran to an end of its own, good or bad. */
export function hasRun({ results }: TestCase): boolean {
  return ["passed", "failed", "timedOut"].includes(results.at(-1)?.status ?? "");
}
