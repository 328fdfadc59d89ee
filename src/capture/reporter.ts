import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import process from "node:process";
import { errorMessage } from "../errors.ts";
import { showingProgress } from "../present/progress.ts";
import { summarize } from "../report/summary.ts";
import { failsOnChange, hasUncompared } from "../report/gate.ts";
import { BROWSER_RUN_PREFIX, capturedAt, clearCaptures, dropCaptures } from "../store/captures.ts";
import { entryAt } from "../store/files.ts";
import { type LastRun, writeLastRun } from "../store/last_run.ts";
import { listNames } from "../store/names.ts";
import { openProject, type Project, resultsPath } from "../store/project.ts";
import { markShard, shardNotice } from "../store/shards.ts";
import { report } from "../workers/report.ts";
import { countPassed, hasAssertions, saveFailures, settleRecords } from "./assertions.ts";
import { hasRun, isFiltered, type TestCase } from "./run_scope.ts";
import {
  defaultRoot,
  isOldPlaywright,
  OLDEST_PLAYWRIGHT,
  ROOT_VARIABLE,
  RUN_VARIABLE,
  testName,
} from "./test_context.ts";

/** Settings of the reporter, given in `playwright.config.ts`. */
export interface ReporterOptions {
  /** The folder that holds `.onionskin/`. By default the config's folder, unless the working directory has a store. */
  root?: string;
  /** Leave the comparison to a later `onionskin report`. */
  captureOnly?: boolean;
}

/** The part of Playwright Test's `FullConfig` that the reporter uses. */
export interface RunConfig {
  /** The path of `playwright.config.ts`. */
  configFile?: string;
  /** Playwright's own. */
  version?: string;
  /** Which part of the suite this machine runs. */
  shard?: { current: number; total: number } | null;
}

/** Standard output may be another reporter's JSON. */
function say(message: string): void {
  console.error(`onionskin: ${message}`);
}

/**
 * A Playwright Test reporter. It makes a snapshot of each failed `toHaveScreenshot`, removes the captures that the run
 * has outdated, and writes the report. A snapshot that changed fails the run, unless the config has `failOnDiff: false`.
 */
export class OnionskinReporter {
  readonly #options: ReporterOptions;
  readonly #id = randomUUID();
  readonly #startedAt = new Date().toISOString();
  #root = ".";
  #shard?: { current: number; total: number };
  #tests: TestCase[] = [];
  #hasErrors = false;
  #version?: string;
  /** Playwright also calls reporters when it runs no test, and the captures must outlive that. */
  readonly #runsTests = !process.argv.some((argument) => argument === "--list" || argument === "merge-reports");

  /** Called by Playwright, with the options from its config. */
  constructor(options: ReporterOptions = {}) {
    this.#options = options;
  }

  /** Lets Playwright keep its own progress output. */
  printsToStdio(): boolean {
    return false;
  }

  /** Starts a run, before any worker does. */
  onBegin(config: RunConfig, suite?: { allTests(): TestCase[] }): void {
    if (!this.#runsTests) return;
    this.#root = process.env[ROOT_VARIABLE] = resolve(this.#options.root ?? defaultRoot(config.configFile));
    process.env[RUN_VARIABLE] = this.#id;
    this.#tests = suite?.allTests() ?? [];
    this.#shard = config.shard ?? undefined;
    this.#version = config.version;
    if (this.#tests.length === 0 && !this.#shard) return;
    const project = openProject({ root: this.#root });
    // A shard's folder is merged with the others, so it must hold nothing of theirs.
    const isWholeShard = this.#shard && !this.#hasErrors && !isFiltered(this.#tests);
    if (isWholeShard) clearCaptures({ root: this.#root });
    markShard(project, this.#shard && { ...this.#shard, finished: false });
    // This stands if the run is killed.
    writeLastRun(project.capturesDir, { startedAt: this.#startedAt, full: false, failed: 0, passedAssertions: 0 });
  }

  /** Called for an error outside any test, such as in `globalSetup` or in loading a file. */
  onError(): void {
    this.#hasErrors = true;
  }

  /** Removes the earlier captures of tests that have run again, and after a full run, of tests that are gone. */
  async #dropOutdated(project: Project, { full }: LastRun): Promise<void> {
    const hasRunAgain = new Map(this.#tests.map((test) => [testName(test.titlePath()), hasRun(test)]));
    await dropCaptures(project, (name, run) => {
      const test = run?.test ?? "";
      if (capturedAt(project.capturesDir, name) >= Date.parse(this.#startedAt)) return false;
      return hasRunAgain.get(test) ?? (full && !test.startsWith(BROWSER_RUN_PREFIX));
    });
  }

  /** Brings the store up to date with what ran. */
  async #settle(project: Project, isFinished: boolean): Promise<LastRun> {
    const tests = this.#tests;
    const run: LastRun = {
      startedAt: this.#startedAt,
      full: isFinished && !this.#hasErrors && !isFiltered(tests) &&
        tests.every((test) => hasRun(test) || test.expectedStatus === "skipped"),
      failed: tests.filter((test) => hasRun(test) && test.results.at(-1)!.status !== "passed").length,
      passedAssertions: countPassed(tests),
    };
    for (const problem of await saveFailures(project, this.#id, tests)) say(problem);
    if (isOldPlaywright(this.#version) && hasAssertions(tests)) {
      say(
        `toHaveScreenshot needs Playwright ${OLDEST_PLAYWRIGHT} or later, and this is ${this.#version}: ` +
          "its failures have no DOM or styles, and may be left out. Update Playwright.",
      );
    }
    await settleRecords(project);
    await this.#dropOutdated(project, run);
    writeLastRun(project.capturesDir, run);
    const hasBegun = tests.length > 0 || !this.#hasErrors;
    markShard(project, this.#shard && { ...this.#shard, finished: isFinished && hasBegun });
    return run;
  }

  /** Writes the report, unless this is one shard of several. The run fails on a change, or if that cannot be done. */
  async onEnd({ status }: { status: string }): Promise<{ status: "failed" } | undefined> {
    if (!this.#runsTests || this.#tests.length === 0 && !this.#shard && !this.#hasErrors) return undefined;
    try {
      const project = openProject({ root: this.#root });
      const run = await this.#settle(project, status !== "interrupted" && status !== "timedout");
      if (this.#options.captureOnly || status === "interrupted") return undefined;
      const notice = shardNotice(project);
      // An earlier report would go on showing failures that are gone.
      const hasNews = listNames(project.capturesDir).length + run.passedAssertions > 0 || entryAt(resultsPath(project));
      if (notice || !hasNews) say(notice ?? "no test took a snapshot.");
      else {
        const results = await showingProgress((onProgress) => report({ root: this.#root, onProgress }));
        console.error(`\n${summarize(results, project, { reader: "person" })}`);
        if (this.#root !== process.cwd()) {
          console.error(`Run onionskin's commands in ${this.#root}, or give it as --root.`);
        }
        if (failsOnChange(results, project.config) || hasUncompared(results)) {
          say("the run fails, since a snapshot changed or could not be compared.");
          return { status: "failed" };
        }
      }
      return undefined;
    } catch (error) {
      say(errorMessage(error));
      return { status: "failed" };
    }
  }
}
