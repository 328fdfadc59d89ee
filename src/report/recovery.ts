/** Carries a change to the baselines to its end, whether this process began it or one that was killed. */
import { join } from "node:path";
import { attempt, errorMessage, OnionskinError } from "../errors.ts";
import { findGroups } from "../review/groups.ts";
import { CUT_OFF, describeRecovery, staleReportNotice, unwritableReportNotice } from "../present/store_notices.ts";
import { entryAt } from "../store/files.ts";
import { type Direction, Journal, type JournalEntry } from "../store/journal.ts";
import { withLock } from "../store/lock.ts";
import type { Project } from "../store/project.ts";
import { removePictures } from "../store/report_pictures.ts";
import { isCurrent } from "./freshness.ts";
import { saveResults } from "./report_folder.ts";
import { readResults } from "./results_file.ts";

/** What came of a batch. */
export interface BatchOutcome {
  /** The baselines that it left alone, because something else had replaced them. */
  overtaken: string[];
  /** What kept the report from showing it. */
  warnings: string[];
  /** The baselines that are back, though the report was made with others. */
  stale: string[];
}

/** Shows a batch in the report as approved at a time, or with no time, as taken back. Returns what that leaves stale. */
function markReport(project: Project, entries: JournalEntry[], approvedAt: string | undefined): string[] {
  // The next report replaces a damaged one, and the baselines must not wait for that.
  const results = attempt(() => readResults(project));
  if (!results || results.against) return [];
  const byName = new Map(results.snapshots.map((result) => [result.name, result]));
  const stale: string[] = [];
  const missing = new Set(results.missingBaselines), notRun = new Set(results.notRun);
  for (const { name, digest, pruned, baselineFile } of entries) {
    const result = byName.get(name);
    if (!result) {
      const isGone = !entryAt(join(project.baselinesDir, name, "screenshot.png"));
      if (isGone && [missing.delete(name), notRun.delete(name)].includes(true)) removePictures(project.reportDir, name);
      if (pruned && !isGone && !missing.has(name) && !notRun.has(name)) stale.push(name);
      // Its assertion has passed since, against the picture that is now taken back.
      if (baselineFile && !approvedAt) stale.push(name);
      continue;
    }
    if (digest === (result.captureDigest ?? digest)) result.approvedAt = approvedAt;
    if (approvedAt || isCurrent(project, result)) continue;
    stale.push(name);
    result.reason = "out of date: the baseline that it was compared with has been taken back";
  }
  if (stale.length > 0) results.warnings = [...new Set([staleReportNotice(stale), ...results.warnings ?? []])];
  results.missingBaselines = [...missing];
  results.summary.missing = missing.size;
  results.notRun &&= [...notRun];
  results.notCaptured &&= results.notCaptured.filter((name) => notRun.has(name));
  results.summary.approved = results.snapshots.filter(({ approvedAt }) => approvedAt).length || undefined;
  saveResults({ reportDir: project.reportDir, kind: "review" }, { ...results, ...findGroups(results.snapshots) });
  return stale;
}

function finish(project: Project, direction: Direction, renew: () => void): BatchOutcome & { done: string[] } {
  const journal = new Journal(project);
  const { entries, approvedAt } = journal.play(direction, renew);
  const played = entries.filter(({ overtaken }) => !overtaken), warnings: string[] = [];
  let stale: string[] = [];
  try {
    stale = markReport(project, played, direction === "applying" ? approvedAt : undefined);
  } catch (error) {
    // The report can be made again, so it does not decide whether the baselines change.
    if (!(error instanceof OnionskinError)) throw error;
    warnings.push(unwritableReportNotice(error.message));
  }
  // A batch that changed nothing must not displace the one that an undo would take back.
  journal.move(direction, direction === "applying" && played.length > 0 ? "undo" : "discarded");
  const overtaken = entries.filter(({ overtaken }) => overtaken).map(({ name }) => name);
  return { done: played.map(({ name }) => name), overtaken, warnings, stale };
}

/** Finishes what a killed process left, and returns what to say of that. The caller holds the lock. */
function recover(project: Project, renew: () => void): string[] {
  const direction = new Journal(project).unfinished();
  if (!direction) return [];
  const { done, overtaken, warnings } = finish(project, direction, renew);
  return [describeRecovery(direction, done, overtaken), ...warnings];
}

/** Finishes the batch that this process began, or if that fails, puts back what it had replaced. */
function finishOrTurnBack(project: Project, direction: Direction, renew: () => void): BatchOutcome {
  try {
    return finish(project, direction, renew);
  } catch (error) {
    // If another process has taken over, the batch is now its to finish.
    renew();
    const back = direction === "applying" ? "reverting" : "applying";
    const isTurnedBack = attempt(() => {
      new Journal(project).move(direction, back);
      return finish(project, back, renew);
    });
    if (!(error instanceof OnionskinError)) throw error;
    const state = isTurnedBack ? "No baseline was changed." : CUT_OFF;
    throw new OnionskinError(`${errorMessage(error)} ${state}`, { cause: error });
  }
}

function tidy(journal: Journal): void {
  // What cannot be cleared now is in nobody's way, and the next batch tries again.
  for (const state of ["discarded", "staging"] as const) attempt(() => journal.drop(state));
}

/** Call before reading baselines. It writes nothing unless a batch is under way, so a read-only store can be read. */
export async function recoverStore(project: Project): Promise<string[]> {
  const journal = new Journal(project);
  if (!journal.unfinished()) return [];
  return await withLock(project, (renew) => {
    const notices = recover(project, renew);
    tidy(journal);
    return notices;
  });
}

/** What those that only read must say, since they leave a batch that was cut off as it is. */
export function cutOffNotices(project: Project): string[] {
  return new Journal(project).unfinished() ? [CUT_OFF] : [];
}

/**
 * Runs `change` under the lock, and carries out the batch that it begins: wholly, or with an error, not at all. A dry
 * run gets no journal, and writes nothing.
 */
export async function changeBaselines<T>(
  project: Project,
  dryRun: boolean,
  change: (renew: () => void, journal?: Journal) => T,
): Promise<BatchOutcome & { planned: T }> {
  const nothing: BatchOutcome = { overtaken: [], warnings: [], stale: [] };
  if (dryRun || !entryAt(project.storeDir)) {
    return { ...nothing, warnings: cutOffNotices(project), planned: change(() => {}) };
  }
  return await withLock(project, (renew) => {
    const journal = new Journal(project), notices = recover(project, renew);
    journal.drop("staging");
    try {
      const planned = change(renew, journal), direction = journal.unfinished();
      const outcome = direction ? finishOrTurnBack(project, direction, renew) : nothing;
      return { ...outcome, warnings: [...notices, ...outcome.warnings], planned };
    } catch (error) {
      if (notices.length === 0 || !(error instanceof OnionskinError)) throw error;
      throw new OnionskinError([...notices, error.message].join("\n"), { cause: error });
    } finally {
      // Another process that has taken over may be staging a batch of its own.
      attempt(() => [renew(), tidy(journal)]);
    }
  });
}
