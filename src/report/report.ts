/** Comparing every capture with its baseline. */
import { attempt, OnionskinError } from "../errors.ts";
import { findGroups } from "../review/groups.ts";
import { type Results, SCHEMA_VERSION, type SnapshotResult } from "../results/review.ts";
import { defaultConfig } from "../store/config.ts";
import { entryAt, FORMAT_VERSION } from "../store/files.ts";
import { findClashes } from "../store/names.ts";
import { openProject, type Project, type RootOption } from "../store/project.ts";
import { savePicture } from "../store/report_pictures.ts";
import { mergeCaptures } from "../store/merge.ts";
import { shardNotice } from "../store/shards.ts";
import { readNamed } from "../store/snapshot_files.ts";
import { recoverStore } from "./recovery.ts";
import { replaceReport } from "./report_folder.ts";
import type { SnapshotJob } from "../review/review_snapshot.ts";
import { describeRun, readTestRun, type TestRun } from "./test_run.ts";

/** How far a report has got. */
export interface ReportProgress {
  /** Snapshots compared so far. */
  done: number;
  /** Snapshots in all. */
  total: number;
  /** The one just compared. */
  name: string;
}

/** Settings for a report. */
export interface ReportOptions extends RootOption {
  /** The capture folders of every shard of a run. They are merged, and replace the project's own captures. */
  captures?: string[];
  /** Stops the work between two snapshots. */
  signal?: AbortSignal;
  /** Called after each snapshot. */
  onProgress?: (progress: ReportProgress) => void;
}

/** Runs `reviewSnapshot` on each job, wherever it sees fit, and returns the results in the jobs' order. */
export type BatchReviewer = (
  jobs: SnapshotJob[],
  options: { signal?: AbortSignal; onResult: (result: SnapshotResult, done: number) => void },
) => Promise<SnapshotResult[]>;

export function assembleResults(
  snapshots: SnapshotResult[],
  { timestamp, missingBaselines, warnings }: Pick<Results, "timestamp" | "missingBaselines" | "warnings">,
): Results {
  const count = (status: SnapshotResult["status"]): number => snapshots.filter((one) => one.status === status).length;
  return {
    version: SCHEMA_VERSION,
    formatVersion: FORMAT_VERSION,
    timestamp,
    summary: {
      total: snapshots.length,
      passed: count("passed"),
      changed: count("changed"),
      newSnapshots: count("new"),
      missing: missingBaselines.length,
    },
    ...findGroups(snapshots),
    missingBaselines,
    warnings: warnings?.length ? warnings : undefined,
    snapshots,
  };
}

/** The two sets of snapshots that a report is about. */
interface SnapshotSets extends Pick<Project, "capturesDir" | "baselinesDir" | "config" | "warnings"> {
  root?: string;
  captures: string[];
  baselines: string[];
  /** For folders of plain screenshots: each name's path. */
  files?: Map<string, string>;
  /** For the names that are not compared as the rest are: how they are. */
  exceptions?: Map<string, Partial<SnapshotJob>>;
}

/** So that the report can show what is missing. A baseline that cannot be read is listed without its picture. */
function saveMissingPicture({ baselinesDir, files }: SnapshotSets, name: string, outDir: string): void {
  const baseline = attempt(() => readNamed(baselinesDir, name, files?.get(name)));
  if (baseline) savePicture(outDir, name, "baseline", baseline.screenshot.bytes);
}

/** Compares every capture, with the pictures written under `outDir` and `touch` called after each. */
export async function compareAll(
  sets: SnapshotSets,
  { outDir, touch, reviewAll }: { outDir: string; touch: () => void; reviewAll: BatchReviewer },
  { signal, onProgress }: ReportOptions,
): Promise<Results> {
  const { capturesDir, baselinesDir, config, warnings, files } = sets;
  const timestamp = new Date().toISOString();
  const [captures, baselines] = [new Set(sets.captures), new Set(sets.baselines)];
  const clashes = findClashes([...captures, ...baselines]);
  const jobs = [...captures].map((name): SnapshotJob => ({
    name,
    capturesDir,
    baselinesDir: baselines.has(name) ? baselinesDir : undefined,
    file: files?.get(name),
    outDir,
    config,
    root: sets.root,
    clashesWith: clashes.get(name),
    ...sets.exceptions?.get(name),
  }));
  const snapshots = await reviewAll(jobs, {
    signal,
    onResult: ({ name }, done) => {
      touch();
      onProgress?.({ done, total: jobs.length, name });
    },
  });
  const missingBaselines = [...baselines].filter((name) => !captures.has(name));
  for (const name of missingBaselines) saveMissingPicture(sets, name, outDir);
  return assembleResults(snapshots, { timestamp, missingBaselines, warnings });
}

/** The runner has judged these by its own masks and tolerances, so the config's do not apply. */
function runnerJobs({ config, recordsDir }: Project, { runnerBaselines }: TestRun): SnapshotSets["exceptions"] {
  const { threshold, diffRegions, volatileAttributes } = config;
  const strict = { ...defaultConfig(), threshold, diffRegions, volatileAttributes };
  return new Map([...runnerBaselines].map(([name, { runnerFile }]) => [
    name,
    { runnerFile, baselinesDir: entryAt(runnerFile!) && recordsDir, config: strict },
  ]));
}

function listSnapshots(project: Project, run: TestRun): SnapshotSets {
  const { captures, baselines, lastRun } = run;
  const sets = { ...project, captures, baselines, exceptions: runnerJobs(project, run) };
  if (captures.length > 0 || lastRun?.passedAssertions) return sets;
  const message =
    `Nothing to compare: there is no capture in ${project.capturesDir}. Run the tests that take snapshots first.`;
  if (baselines.length === 0 && !lastRun) throw new OnionskinError(message);
  return { ...sets, warnings: [...project.warnings, message] };
}

/** Compares the captures of the last run with the baselines, and writes the report, with the run's own `warnings`. */
export async function writeReport(
  reviewAll: BatchReviewer,
  options: ReportOptions,
  warnings: string[] = [],
): Promise<Results> {
  const project = openProject(options);
  project.warnings.unshift(...await recoverStore(project));
  if (options.captures !== undefined) await mergeCaptures(project, options.captures);
  const shard = shardNotice(project);
  if (shard) throw new OnionskinError(shard);
  const run = readTestRun(project),
    sets = listSnapshots({ ...project, warnings: [...warnings, ...project.warnings] }, run);
  const source = { reportDir: project.reportDir, kind: "review" } as const;
  return await replaceReport(source, async (outDir, touch) => {
    const compared = await compareAll(sets, { outDir, touch, reviewAll }, options);
    const { snapshots, warnings, ...rest } = describeRun(project, run, compared);
    return { ...assembleResults(snapshots, { ...compared, warnings }), ...rest };
  }, project);
}
