/** The review, spread over the pool's threads. */
import type { Results } from "../results/review.ts";
import type { ApprovalOptions } from "../approval/approve.ts";
import { type BatchReviewer, type ReportOptions, writeReport } from "../report/report.ts";
import { type Undo, undo } from "../approval/undo.ts";
import { runBatch } from "./pool.ts";

export const reviewAll: BatchReviewer = (jobs, options) => runBatch("reviewSnapshot", jobs, options);

/** The same, but it reads the project's source only within some folders, if there are any. */
export function reviewWithin(allowDirs: string[] | undefined): BatchReviewer {
  return (jobs, options) => reviewAll(jobs.map((job) => ({ ...job, allowDirs })), options);
}

/**
 * Compares the captures of the last run with the baselines, and writes the report. A snapshot that changed, or that
 * cannot be read, is a result.
 *
 * ```ts ignore
 * const { snapshots } = await report({ root: "." });
 * for (const { name, verdict, reason } of snapshots) console.log(name, verdict, reason);
 * ```
 *
 * @throws {OnionskinError} If the config is broken, a shard is absent, there is nothing to compare, or the report
 * cannot be written.
 */
export function report(options: ReportOptions = {}): Promise<Results> {
  return writeReport(reviewAll, options);
}

/**
 * Restores every byte that the last approval replaced, and removes the baselines that it added. A report that was made
 * since is made again, or if the captures have changed too, marked as out of date.
 *
 * @throws {OnionskinError} If there is nothing to undo, or one of those baselines has been replaced since.
 */
export function undoApproval(options: ApprovalOptions = {}): Promise<Undo> {
  return undo(reviewAll, options);
}
