/** What a test runner says of its last run, in a file beside the captures. Without one, a run counts as full. */
import { join } from "node:path";
import * as z from "zod";
import { FORMAT_VERSION, jsonText, makeUntrackedFolder, readJson, writeWhole } from "./files.ts";

/** No snapshot can have this name, since none may start with a dot. */
export const RUN_FILE = ".run.json";

const lastRunSchema = z.object({
  /** A capture from before this was kept from an earlier run. */
  startedAt: z.iso.datetime({ offset: true }),
  /** Whether every test had its turn. Only then is a baseline with no capture missing. */
  full: z.boolean(),
  /** Tests that failed, and so may have baselines that they did not reach. */
  failed: z.int().nonnegative().default(0),
  /** Screenshot assertions of the runner's own that passed. They leave no capture. */
  passedAssertions: z.int().nonnegative().default(0),
});

export type LastRun = z.infer<typeof lastRunSchema>;

export function readLastRun(capturesDir: string): LastRun | undefined {
  return readJson(lastRunSchema, join(capturesDir, RUN_FILE));
}

export function writeLastRun(capturesDir: string, run: LastRun): void {
  makeUntrackedFolder(capturesDir);
  writeWhole(join(capturesDir, RUN_FILE), jsonText({ formatVersion: FORMAT_VERSION, ...run }));
}

/** The one run that these are the shards of. */
export function joinRuns(runs: LastRun[]): LastRun {
  return runs.reduce((all, run) => ({
    startedAt: Date.parse(run.startedAt) < Date.parse(all.startedAt) ? run.startedAt : all.startedAt,
    full: all.full && run.full,
    failed: all.failed + run.failed,
    passedAssertions: all.passedAssertions + run.passedAssertions,
  }));
}
