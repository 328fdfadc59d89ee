/** Comparing every capture with its baseline. */
import { attempt, OnionskinError } from "../errors.ts";
import { findGroups } from "../present/groups.ts";
import { type Results, SCHEMA_VERSION, type SnapshotResult } from "../results/review.ts";
import { FORMAT_VERSION } from "../store/files.ts";
import { findClashes, listNames } from "../store/names.ts";
import { openProject, type Project, type RootOption } from "../store/project.ts";
import { savePicture } from "../store/report_pictures.ts";
import { mergeCaptures, shardNotice } from "../store/shards.ts";
import { readNamed } from "../store/snapshot_files.ts";
import { recoverStore } from "./recovery.ts";
import { replaceReport } from "./report_folder.ts";
import type { SnapshotJob } from "./review_snapshot.ts";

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
interface Sides extends Pick<Project, "capturesDir" | "baselinesDir" | "config" | "warnings"> {
  captures: string[];
  baselines: string[];
  /** For folders of plain screenshots: each name's path. */
  files?: Map<string, string>;
}

/** So that the report can show what is missing. A baseline that cannot be read is listed without its picture. */
function saveMissingPicture({ baselinesDir, files }: Sides, name: string, outDir: string): void {
  const baseline = attempt(() => readNamed(baselinesDir, name, files?.get(name)));
  if (baseline) savePicture(outDir, name, "baseline", baseline.screenshot.bytes);
}

/** Compares every capture, with the pictures written under `outDir` and `touch` called after each. */
export async function compareAll(
  sides: Sides,
  { outDir, touch, reviewAll }: { outDir: string; touch: () => void; reviewAll: BatchReviewer },
  { signal, onProgress }: ReportOptions,
): Promise<Results> {
  const { capturesDir, baselinesDir, config, warnings, files } = sides;
  const timestamp = new Date().toISOString();
  const [captures, baselines] = [new Set(sides.captures), new Set(sides.baselines)];
  const clashes = findClashes([...captures, ...baselines]);
  const jobs = [...captures].map((name): SnapshotJob => ({
    name,
    capturesDir,
    baselinesDir: baselines.has(name) ? baselinesDir : undefined,
    file: files?.get(name),
    outDir,
    config,
    clashesWith: clashes.get(name),
  }));
  const snapshots = await reviewAll(jobs, {
    signal,
    onResult: ({ name }, done) => {
      touch();
      onProgress?.({ done, total: jobs.length, name });
    },
  });
  const missingBaselines = [...baselines].filter((name) => !captures.has(name));
  for (const name of missingBaselines) saveMissingPicture(sides, name, outDir);
  return assembleResults(snapshots, { timestamp, missingBaselines, warnings });
}

function listSides(project: Project): Sides {
  const { capturesDir, baselinesDir } = project;
  const shard = shardNotice(project);
  if (shard) throw new OnionskinError(shard);
  const sides = { ...project, captures: listNames(capturesDir), baselines: listNames(baselinesDir) };
  if (sides.captures.length > 0) return sides;
  const message = `Nothing to compare: there is no capture in ${capturesDir}. Run the tests that take snapshots first.`;
  if (sides.baselines.length === 0) throw new OnionskinError(message);
  return { ...sides, warnings: [...project.warnings, message] };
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
  const sides = listSides({ ...project, warnings: [...warnings, ...project.warnings] });
  const source = { reportDir: project.reportDir, kind: "review" } as const;
  return await replaceReport(
    source,
    (outDir, touch) => compareAll(sides, { outDir, touch, reviewAll }, options),
    project,
  );
}
