/** The report of a capture that is compared with a reference, and not with the baselines. */
import { describeLackingReference } from "../present/run_notices.ts";
import type { Results } from "../results/review.ts";
import { listNames } from "../store/names.ts";
import type { Project } from "../store/project.ts";
import { referenceDir } from "../store/references.ts";
import { type BatchReviewer, compareAll, type ReportOptions } from "./report.ts";
import { replaceReport } from "./report_folder.ts";

export interface ReferenceRun {
  /** `last`, or the other build's address. */
  against: string;
  captures: string[];
  /** Whether every page had its turn, so that one which only the reference has is missing. */
  isFull: boolean;
  warnings: string[];
}

export function writeReferenceReport(
  reviewAll: BatchReviewer,
  project: Project,
  { against, captures, isFull, warnings }: ReferenceRun,
  options: ReportOptions,
): Promise<Results> {
  const baselinesDir = referenceDir(project), captured = new Set(captures);
  const baselines = listNames(baselinesDir).filter((name) => isFull || captured.has(name));
  const sets = { ...project, baselinesDir, captures, baselines, warnings: [...warnings, ...project.warnings] };
  return replaceReport({ reportDir: project.reportDir, kind: "review" }, async (outDir, touch) => {
    const { snapshots, ...rest } = await compareAll(sets, { outDir, touch, reviewAll }, options);
    return {
      ...rest,
      against,
      // When the reference was written is no time of approval.
      snapshots: snapshots.map(({ baselineApprovedAt: _, ...result }) =>
        result.status === "new" ? { ...result, reason: describeLackingReference(against) } : result
      ),
    };
  }, project);
}
