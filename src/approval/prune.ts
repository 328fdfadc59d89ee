/** Removing the baselines that no test captures any more. */
import { OnionskinError } from "../errors.ts";
import { describeUnapprovable } from "../present/run_notices.ts";
import { baselinePlace, filesAt } from "../store/baselines.ts";
import type { Journal, JournalEntry } from "../store/journal.ts";
import { readLastRun } from "../store/last_run.ts";
import { listNames } from "../store/names.ts";
import { openProject, type Project } from "../store/project.ts";
import { shardNotice } from "../store/shards.ts";
import { contentDigest } from "../store/snapshot_files.ts";
import { nearest, plural, quote } from "../text.ts";
import type { ApprovalOptions } from "./approve.ts";
import { whyNoReport } from "../report/freshness.ts";
import { changeBaselines } from "../report/recovery.ts";
import { readResults } from "../report/results_file.ts";
import { readTestRun } from "../report/test_run.ts";

/** What a pruning did. */
export interface Pruning {
  /** The baselines that are removed. */
  pruned: string[];
  /** Present if there is more to know, such as a report that could not be brought up to date. */
  warnings?: string[];
}

/** Why the lack of a capture does not show that a baseline's test is gone. */
function findDoubt(project: Project, captures: number): string | undefined {
  const run = readLastRun(project.capturesDir);
  if (run?.full === false) return "only part of the tests ran";
  if (run?.failed) return `${plural(run.failed, "test")} failed, perhaps before taking these snapshots`;
  return captures === 0 && !run?.passedAssertions ? "the last run captured nothing" : undefined;
}

function choose(project: Project, names: string[] | "missing"): string[] {
  const shard = shardNotice(project), results = readResults(project);
  if (shard || !results) {
    throw new OnionskinError(`Only a report can show what is missing. ${shard ?? whyNoReport(project)}`);
  }
  if (results.against) throw new OnionskinError(describeUnapprovable(results.against));
  const captured = new Set(listNames(project.capturesDir)), stored = new Set(listNames(project.baselinesDir));
  const isMissing = (name: string): boolean => stored.has(name) && !captured.has(name);
  if (names === "missing") {
    const doubt = findDoubt(project, captured.size);
    // A capture that fails on every page leaves the report as it was.
    const notRun = new Set(readTestRun(project).notRun);
    const missing = results.missingBaselines.filter((name) => isMissing(name) && !notRun.has(name));
    if (!doubt || ![...stored].some(isMissing)) return missing;
    throw new OnionskinError(`Nothing was pruned: ${doubt}. Run all the tests, or name the baselines to remove.`);
  }
  const missing = [...results.missingBaselines, ...results.notRun ?? []].filter(isMissing), known = new Set(missing);
  const wrong = names.find((name) => !known.has(name));
  if (wrong === undefined) return [...new Set(names)];
  const near = nearest(wrong, missing);
  const cause = captured.has(wrong) ? "has a capture" : "is not a baseline that the report has no capture of";
  const hint = near === undefined || captured.has(wrong) ? "" : ` The nearest is ${quote(near, 120)}.`;
  throw new OnionskinError(`Nothing was pruned: ${quote(wrong, 120)} ${cause}.${hint}`);
}

function stage(project: Project, names: string[], renew: () => void, journal: Journal): void {
  const entries = names.map((name, at): JournalEntry => {
    renew();
    journal.stage(at, filesAt(baselinePlace(project, { name })), {});
    return { name, digest: contentDigest({}), pruned: true };
  });
  renew();
  if (entries.length > 0) journal.commit(entries, new Date().toISOString());
}

/**
 * Removes baselines that have no capture: those named, or with `"missing"`, all that the report calls missing.
 * `undoApproval` brings them back.
 *
 * @throws {OnionskinError} If there is no report, a name has a capture, or for `"missing"`, not every test ran and passed.
 */
export async function prune(names: string[] | "missing", options: ApprovalOptions = {}): Promise<Pruning> {
  if (names !== "missing" && !Array.isArray(names)) {
    throw new OnionskinError('prune() takes a list of names, or "missing".');
  }
  const project = openProject(options);
  const { planned, overtaken, warnings } = await changeBaselines(project, !!options.dryRun, (renew, journal) => {
    const chosen = choose(project, names);
    if (journal) stage(project, chosen, renew, journal);
    return chosen;
  });
  return { pruned: planned.filter((name) => !overtaken.includes(name)), ...warnings.length > 0 && { warnings } };
}
