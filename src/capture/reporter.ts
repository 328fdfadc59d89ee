import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import process from "node:process";
import { errorMessage } from "../errors.ts";
import { showingProgress } from "../present/progress.ts";
import { summarize } from "../present/summary.ts";
import { clearCaptures } from "../store/captures.ts";
import { listNames } from "../store/names.ts";
import { openProject, type RootOption } from "../store/project.ts";
import { markShard, shardNotice } from "../store/shards.ts";
import { report } from "../workers/report.ts";
import { ROOT_VARIABLE, RUN_VARIABLE } from "./test_context.ts";

/** Settings of the reporter, given in `playwright.config.ts`. */
export interface ReporterOptions extends RootOption {
  /** Leave the comparison to a later `onionskin report`. */
  captureOnly?: boolean;
}

/**
 * A Playwright Test reporter. It clears the last run's captures first, and writes the report at the end. A visual
 * change does not fail the tests: `onionskin report --fail-on-diff` is the gate.
 */
export class OnionskinReporter {
  readonly #root: string;
  readonly #captureOnly: boolean;
  #shard?: { current: number; total: number };
  /** Playwright also calls reporters when it runs no test, and the captures must outlive that. */
  readonly #runsTests = !process.argv.some((argument) => argument === "--list" || argument === "merge-reports");

  /** Called by Playwright, with the options from its config. */
  constructor({ root = ".", captureOnly = false }: ReporterOptions = {}) {
    this.#root = resolve(root);
    this.#captureOnly = captureOnly;
  }

  /** Lets Playwright keep its own progress output. */
  printsToStdio(): boolean {
    return false;
  }

  /** Starts a run, before any worker does. */
  onBegin(config: { shard?: { current: number; total: number } | null }): void {
    if (!this.#runsTests) return;
    process.env[ROOT_VARIABLE] = this.#root;
    process.env[RUN_VARIABLE] = randomUUID();
    clearCaptures({ root: this.#root });
    this.#shard = config.shard ?? undefined;
    if (this.#shard) markShard(openProject({ root: this.#root }), { ...this.#shard, finished: false });
  }

  /** Writes the report, unless this is one shard of several. The run fails only if that cannot be done. */
  async onEnd(result: { status: string }): Promise<{ status: "failed" } | undefined> {
    if (!this.#runsTests || result.status === "interrupted") return undefined;
    try {
      const project = openProject({ root: this.#root });
      if (this.#shard) markShard(project, { ...this.#shard, finished: result.status !== "timedout" });
      if (this.#captureOnly) return undefined;
      const notice = shardNotice(project);
      // Standard output may be another reporter's JSON.
      if (notice) console.error(`onionskin: ${notice}`);
      else if (listNames(project.capturesDir).length === 0) console.error("onionskin: no test took a snapshot.");
      else {
        const results = await showingProgress((onProgress) => report({ root: this.#root, onProgress }));
        console.error(`\n${summarize(results, project, { reader: "person" })}`);
      }
      return undefined;
    } catch (error) {
      console.error(`onionskin: ${errorMessage(error)}`);
      return { status: "failed" };
    }
  }
}
