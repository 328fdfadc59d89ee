/** Making reviewed captures the baselines. */
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { imageSize } from "../../codecs/decode.ts";
import { attempt, OnionskinError } from "../errors.ts";
import { seenDigest } from "../present/approve_command.ts";
import { describeUnapprovable } from "../present/run_notices.ts";
import { staleReportNotice } from "../present/store_notices.ts";
import { isPending, type SnapshotResult } from "../results/review.ts";
import { baselineFiles, baselinePlace, filesAt, pathIn } from "../store/baselines.ts";
import { entryAt, FORMAT_VERSION, jsonText, makeUntrackedFolder, remove, writing } from "../store/files.ts";
import type { Journal, JournalEntry } from "../store/journal.ts";
import { clashMessage, findClashes, listNames, snapshotFolder } from "../store/names.ts";
import { openProject, type Project, type RootOption } from "../store/project.ts";
import {
  contentDigest,
  parseMetadata,
  parsePageRecord,
  readSnapshot,
  sameBytes,
  sameContent,
  type SnapshotFiles,
} from "../store/snapshot_files.ts";
import { changedBaselines, isCompared, isReviewed, whyNoReport } from "../report/freshness.ts";
import { changeBaselines } from "../report/recovery.ts";
import { readResults, resultNamed } from "../report/results_file.ts";

/** Settings for an approval or an undo. */
export interface ApprovalOptions extends RootOption {
  /** Say what would happen, and change nothing. */
  dryRun?: boolean;
}

/** Settings for an approval. */
export interface ApproveOptions extends ApprovalOptions {
  /** The digests in a command from the report's page. A snapshot is refused unless that page showed it as it is now. */
  seen?: string[];
}

/** What an approval did. */
export interface Approval {
  /** The snapshots whose capture is now the baseline. */
  approved: string[];
  /** Those that were refused, each with the cause. Their baselines are untouched. */
  failed: { name: string; error: string }[];
  /** Present if there is more to know, such as a report that could not be brought up to date. */
  warnings?: string[];
}

const BASELINE_CHANGED = "Its baseline is not the one in the report. Run the report again, and review that.";
const NOT_SEEN = "The page that gave this command did not show it as it is now. Reload the report, and review that.";

/** One folder that cannot be written would fail the whole batch, so its snapshot is refused first. */
function checkWritable(folder: string): void {
  let existing = folder;
  while (!entryAt(existing)) existing = dirname(existing);
  if (entryAt(existing)!.isFile()) {
    throw new OnionskinError(`Cannot write ${folder}: the file ${existing} is in the way.`);
  }
  // Deno's access() needs a permission that the server does not have, so the folder is tried.
  const probe = join(existing, ".probe");
  writing(existing, () => mkdirSync(probe, { recursive: true }));
  remove(probe);
}

/** The baseline's files before and after; undefined if the capture is the baseline already. */
function plan(
  project: Project,
  result: SnapshotResult,
): [SnapshotFiles, SnapshotFiles] | undefined {
  const { name } = result;
  if (result.unreadable === "capture") throw new OnionskinError(result.reason);
  const captureFolder = snapshotFolder(project.capturesDir, name);
  if (!entryAt(captureFolder)) {
    throw new OnionskinError(`Its capture is gone from ${captureFolder}. Run the tests again.`);
  }
  const capture = readSnapshot(captureFolder);
  if (!isReviewed(project, result, capture.files)) {
    throw new OnionskinError("Its capture is not the one in the report. Run the report again, and review that.");
  }
  imageSize(capture.screenshot.bytes, capture.screenshot.name);
  parsePageRecord(capture);

  const { run: _run, timestamp: _timestamp, updatedAt: _updatedAt, ...kept } = capture.metadata;
  if (kept.baselineFile !== result.baselineFile) {
    baselinePlace(project, { name, baselineFile: kept.baselineFile });
    throw new OnionskinError(
      "Its baseline is a test runner's own file. Run `onionskin report` in a checkout, and approve it there.",
    );
  }

  const place = baselinePlace(project, result), old = baselineFiles(place), { runnerFile } = place;
  // A baseline that cannot be read is what an approval by name repairs.
  const before = attempt(() => parseMetadata(old, place.folder));
  const screenshot = capture.screenshot.bytes;
  if (runnerFile ? sameBytes(old["screenshot.png"], screenshot) : before && sameContent(old, capture.files)) {
    return undefined;
  }
  if (!isCompared(project, result, old)) throw new OnionskinError(BASELINE_CHANGED);
  if (runnerFile && !capture.files["dom.html"]) return [filesAt(place), { "screenshot.png": screenshot }];
  // It gets no time of its own, on which every two branches that approve this snapshot would conflict.
  const metadata = jsonText({ formatVersion: FORMAT_VERSION, ...kept, name, createdAt: before?.createdAt });
  return [filesAt(place), { ...capture.files, "metadata.json": new TextEncoder().encode(metadata) }];
}

/** Checks each snapshot and, given a journal, stages and commits those that pass. */
function select(
  project: Project,
  names: string[] | "all",
  seen: Set<string> | undefined,
  renew: () => void,
  journal?: Journal,
): Approval {
  const results = readResults(project);
  if (!results) throw new OnionskinError(`Only what was reviewed can be approved. ${whyNoReport(project)}`);
  if (results.against) throw new OnionskinError(describeUnapprovable(results.against));
  const byName = new Map(results.snapshots.map((result) => [result.name, result]));
  const wanted = names === "all" ? results.snapshots.filter(isPending).map(({ name }) => name) : [...new Set(names)];
  const clashes = findClashes([...listNames(project.baselinesDir), ...wanted.filter((name) => byName.has(name))]);
  const approval: Approval = { approved: [], failed: [] };
  if (names === "all") {
    const chosen = new Set(wanted), stale = changedBaselines(project, results).filter((name) => !chosen.has(name));
    if (stale.length > 0) approval.warnings = [staleReportNotice(stale)];
  }
  // Other tools' adapters make this folder without keeping it out of git.
  if (journal) makeUntrackedFolder(project.capturesDir);
  const entries: JournalEntry[] = [];

  for (const name of wanted) {
    renew();
    let swap: ReturnType<typeof plan>;
    try {
      const result = byName.get(name) ?? resultNamed(results, name);
      if (clashes.has(name)) throw new OnionskinError(clashMessage(name, clashes.get(name)!));
      if (names === "all" && result.unreadable === "baseline") {
        throw new OnionskinError(`It was not compared, so it can be approved only by name. ${result.reason}`);
      }
      swap = plan(project, result);
      if (swap && seen && !seen.has(seenDigest(result, results.timestamp))) throw new OnionskinError(NOT_SEEN);
      if (swap && journal) checkWritable(dirname(pathIn(baselinePlace(project, result), "screenshot.png")));
    } catch (error) {
      if (!(error instanceof OnionskinError)) throw error;
      approval.failed.push({ name, error: error.message });
      continue;
    }
    approval.approved.push(name);
    if (!swap) continue;
    journal?.stage(entries.length, ...swap);
    entries.push({ name, digest: contentDigest(swap[1]), baselineFile: byName.get(name)!.baselineFile });
  }
  renew();
  // An approval that changes nothing must not displace the one that an undo would take back.
  if (entries.length > 0) journal?.commit(entries, new Date().toISOString());
  return approval;
}

/**
 * Makes captures the baselines: those named, or with `"all"`, each one that is changed or new. This rewrites what
 * "correct" means, so it is a person's decision. A capture or a baseline that is not the one in the report is
 * refused.
 *
 * @throws {OnionskinError} If there is no report, or the store cannot be written. Nothing is approved then.
 */
export async function approve(names: string[] | "all", options: ApproveOptions = {}): Promise<Approval> {
  if (names !== "all" && !Array.isArray(names)) throw new OnionskinError('approve() takes a list of names, or "all".');
  const project = openProject(options);
  const { planned, overtaken, warnings } = await changeBaselines(
    project,
    !!options.dryRun,
    (renew, journal) => select(project, names, options.seen && new Set(options.seen), renew, journal),
  );
  const left = new Set(overtaken);
  warnings.push(...planned.warnings ?? []);
  return {
    approved: planned.approved.filter((name) => !left.has(name)),
    failed: [...planned.failed, ...overtaken.map((name) => ({ name, error: BASELINE_CHANGED }))],
    ...warnings.length > 0 && { warnings },
  };
}
