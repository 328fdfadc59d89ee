/** Taking back the last change to the baselines. */
import { attempt, OnionskinError } from "../errors.ts";
import { Journal } from "../store/journal.ts";
import { listNames } from "../store/names.ts";
import { openProject, type Project } from "../store/project.ts";
import type { ApprovalOptions } from "./approve.ts";
import { newerCaptures } from "../report/freshness.ts";
import { changeBaselines } from "../report/recovery.ts";
import { type BatchReviewer, writeReport } from "../report/report.ts";
import { readResults } from "../report/results_file.ts";

/** What an undo did. */
export interface Undo {
  /** The snapshots whose baselines are as they were before. */
  restored: string[];
  /** Present if there is more to know, such as a report that could not be brought up to date. */
  warnings?: string[];
}

function begin(project: Project, renew: () => void, writable?: Journal): string[] {
  const journal = writable ?? new Journal(project);
  // Only a dry run finds a batch unfinished, and a real one would finish it first.
  const state = journal.has("applying") ? "applying" : "undo";
  if (!journal.has(state)) throw new OnionskinError(`There is no approval to undo in ${project.storeDir}.`);
  const manifest = journal.manifest(state);
  const names = manifest.entries.flatMap(({ name, overtaken }, at) => {
    renew();
    const replaced = overtaken ? undefined : journal.replacedFile(state, manifest, at);
    if (replaced && state === "undo") {
      throw new OnionskinError(
        `Cannot undo: ${replaced} was replaced after that approval, and would be lost. ` +
          "Restore the baselines with git instead.",
      );
    }
    return overtaken || replaced ? [] : [name];
  });
  writable?.move("undo", "reverting");
  return names;
}

/** Says whether it could. Captures that nobody has seen are not slipped into the report that an approval trusts. */
async function compareAgain(project: Project, stale: string[], reviewAll: BatchReviewer): Promise<boolean> {
  // Only a run of the tests can tell of a runner's own baseline that has no capture.
  const known = new Set([project.capturesDir, project.baselinesDir].flatMap(listNames));
  if (!stale.every((name) => known.has(name))) return false;
  if (attempt(() => newerCaptures(project, readResults(project)!).length) !== 0) return false;
  try {
    await writeReport(reviewAll, { root: project.root });
    return true;
  } catch (error) {
    if (error instanceof OnionskinError) return false;
    throw error;
  }
}

export async function undo(reviewAll: BatchReviewer, options: ApprovalOptions): Promise<Undo> {
  const project = openProject(options);
  const { planned, overtaken, warnings, stale } = await changeBaselines(
    project,
    !!options.dryRun,
    (renew, journal) => begin(project, renew, journal),
  );
  if (stale.length > 0 && !await compareAgain(project, stale, reviewAll)) {
    warnings.push("The report is now out of date, and says so. Run the tests, or `onionskin report`.");
  }
  const left = new Set(overtaken);
  return { restored: planned.filter((name) => !left.has(name)), ...warnings.length > 0 && { warnings } };
}
