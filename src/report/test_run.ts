/** What a report knows of the test run that its captures come from, beyond the pairs of pictures. */
import { attempt } from "../errors.ts";
import {
  describeFailedTests,
  describeKeptCapture,
  describeNotCaptured,
  describeOtherSources,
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
import { readSources, sourcesOf } from "../store/sources.ts";
import { findRenames, type Rename } from "./renames.ts";

export interface TestRun {
  lastRun?: LastRun;
  captures: string[];
  /** The baselines that this run should have captured, and did or did not. */
  baselines: string[];
  /** The baselines that have no capture, and whose source did not run in full. */
  notRun: string[];
  /** Those of them whose source failed to capture a page. */
  notCaptured: string[];
  /** When each capture that an earlier run left was taken. */
  kept: Map<string, string>;
  /** For captures of failed assertions: the runner's own baseline. */
  runnerBaselines: Map<string, BaselinePlace & { baselineFile: string }>;
}

/** Says of a baseline with no capture why it has none. */
function absenceExplainer(
  { capturesDir, baselinesDir }: Project,
  captures: string[],
  lastRun: LastRun | undefined,
): (name: string) => "missing" | "not run" | "failed" {
  const sources = readSources(capturesDir), failed = new Set([...sources.values()].flatMap(({ failed }) => failed));
  // Tests that have no reporter leave nothing but their captures.
  const hasFullSuite = lastRun?.full ??
    (sources.size === 0 || captures.some((name) => sourcesOf(captureMetadata(capturesDir, name)).length === 0));
  return (name) => {
    const own = sourcesOf(captureMetadata(baselinesDir, name));
    const run = own.map((source) => sources.get(source)).find(Boolean);
    if (failed.has(name) || run?.failed.length) return "failed";
    return (own.length > 0 ? run?.full : hasFullSuite) ? "missing" : "not run";
  };
}

export function readTestRun(project: Project): TestRun {
  const captures = listNames(project.capturesDir), stored = listNames(project.baselinesDir);
  const lastRun = readLastRun(project.capturesDir), captured = new Set(captures);
  const explain = absenceExplainer(project, captures, lastRun);
  const absences = new Map(stored.filter((name) => !captured.has(name)).map((name) => [name, explain(name)]));
  const isExpected = (name: string): boolean => captured.has(name) || absences.get(name) === "missing";
  const run: TestRun = {
    ...{ lastRun, captures, kept: new Map(), runnerBaselines: new Map() },
    baselines: stored.filter(isExpected),
    notRun: stored.filter((name) => !isExpected(name)),
    notCaptured: stored.filter((name) => absences.get(name) === "failed"),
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
): Pick<Results, "snapshots" | "warnings" | "notRun" | "notCaptured" | "passedAssertions"> {
  const newNames = snapshots.filter(({ name, status }) => status === "new" && !run.runnerBaselines.has(name));
  const renames = findRenames(project, newNames.map(({ name }) => name), missingBaselines);
  const notCaptured = new Set(run.notCaptured), unchecked = run.notRun.filter((name) => !notCaptured.has(name));
  const isPartial = run.lastRun?.full === false && run.kept.size + unchecked.length > 0;
  const failed = missingBaselines.length > 0 ? run.lastRun?.failed : 0;
  return {
    snapshots: snapshots.map((result) => inRun(result, run, renames.get(result.name), timestamp)),
    warnings: [
      ...run.notCaptured.length > 0 ? [describeNotCaptured(run.notCaptured)] : [],
      ...isPartial ? [describePartialRun(run.kept.size, unchecked)] : [],
      ...!isPartial && unchecked.length > 0 ? [describeOtherSources(unchecked)] : [],
      ...failed ? [describeFailedTests(failed)] : [],
      ...warnings,
    ],
    ...run.notRun.length > 0 && { notRun: run.notRun },
    ...run.notCaptured.length > 0 && { notCaptured: run.notCaptured },
    ...!!run.lastRun?.passedAssertions && { passedAssertions: run.lastRun.passedAssertions },
  };
}
