/** What a report knows of the test run that its captures come from, beyond the pairs of pictures. */
import { attempt } from "../errors.ts";
import {
  describeFailedTests,
  describeKeptCapture,
  describePartialRun,
  describeRename,
  describeUnportableName,
  FAILED_BY_RUNNER,
} from "../present/run_notices.ts";
import type { Results, SnapshotResult } from "../results/review.ts";
import { type BaselinePlace, baselinePlace } from "../store/baselines.ts";
import { capturedAt, captureMetadata } from "../store/captures.ts";
import { type LastRun, readLastRun } from "../store/last_run.ts";
import { listNames, portableName } from "../store/names.ts";
import type { Project } from "../store/project.ts";
import { findRenames, type Rename } from "./renames.ts";

export interface TestRun {
  lastRun?: LastRun;
  captures: string[];
  /** The baselines that this run should have captured, and did or did not. */
  baselines: string[];
  /** The baselines that a partial run has no capture of. */
  notRun: string[];
  /** When each capture that an earlier run left was taken. */
  kept: Map<string, string>;
  /** For captures of failed assertions: the runner's own baseline. */
  runnerBaselines: Map<string, BaselinePlace & { baselineFile: string }>;
}

export function readTestRun(project: Project): TestRun {
  const captures = listNames(project.capturesDir), stored = listNames(project.baselinesDir);
  const lastRun = readLastRun(project.capturesDir), captured = new Set(captures);
  const isExpected = (name: string): boolean => lastRun?.full !== false || captured.has(name);
  const run: TestRun = {
    ...{ lastRun, captures, kept: new Map(), runnerBaselines: new Map() },
    baselines: stored.filter(isExpected),
    notRun: stored.filter((name) => !isExpected(name)),
  };
  for (const name of captures) {
    const metadata = captureMetadata(project.capturesDir, name), { baselineFile } = metadata;
    const takenAt = lastRun && capturedAt(project.capturesDir, name, metadata);
    if (takenAt && takenAt < Date.parse(lastRun.startedAt)) run.kept.set(name, new Date(takenAt).toISOString());
    // A capture that names a file which it may not is shown as new, and its approval says why that is refused.
    const place = baselineFile && attempt(() => baselinePlace(project, { name, baselineFile }));
    if (place) run.runnerBaselines.set(name, { ...place, baselineFile });
  }
  return run;
}

function inRun(result: SnapshotResult, run: TestRun, rename: Rename | undefined, now: string): SnapshotResult {
  const { name, status, diffPath, dom } = result;
  const capturedAt = run.kept.get(name), baselineFile = run.runnerBaselines.get(name)?.baselineFile;
  const portable = status === "new" && !baselineFile ? portableName(name) : name;
  const warnings = [
    ...capturedAt ? [describeKeptCapture(Date.parse(now) - Date.parse(capturedAt))] : [],
    ...portable !== name ? [describeUnportableName(portable)] : [],
    ...result.warnings ?? [],
  ];
  // The test stays red until this is approved, however slight the difference is.
  const isOverruled = baselineFile && status === "passed" && diffPath;
  return {
    ...result,
    ...isOverruled && { status: "changed", verdict: dom ? "likely-noise" : "pixels-only", reason: FAILED_BY_RUNNER },
    ...rename && { renamedFrom: rename.from, reason: describeRename(rename.from, rename.samePicture) },
    ...capturedAt && { capturedAt },
    ...baselineFile && { baselineFile },
    ...warnings.length > 0 && { warnings },
  };
}

/** The parts of the results that the run has a say in. */
export function describeRun(
  project: Project,
  run: TestRun,
  { snapshots, missingBaselines, timestamp, warnings = [] }: Results,
): Pick<Results, "snapshots" | "warnings" | "notRun" | "passedAssertions"> {
  const newNames = snapshots.filter(({ name, status }) => status === "new" && !run.runnerBaselines.has(name));
  const renames = findRenames(project, newNames.map(({ name }) => name), missingBaselines);
  const isPartial = run.lastRun?.full === false && run.kept.size + run.notRun.length > 0;
  const failed = missingBaselines.length > 0 ? run.lastRun?.failed : 0;
  return {
    snapshots: snapshots.map((result) => inRun(result, run, renames.get(result.name), timestamp)),
    warnings: [
      ...isPartial ? [describePartialRun(run.kept.size, run.notRun)] : [],
      ...failed ? [describeFailedTests(failed)] : [],
      ...warnings,
    ],
    ...run.notRun.length > 0 && { notRun: run.notRun },
    ...!!run.lastRun?.passedAssertions && { passedAssertions: run.lastRun.passedAssertions },
  };
}
