/** Sorting a report's changes into glitches, intended changes and bugs. It reads, and never approves. */
import { OnionskinError } from "../errors.ts";
import { isPending } from "../results/review.ts";
import type { SnapshotTriage } from "../results/triage.ts";
import { openProject, type RootOption } from "../store/project.ts";
import { listFirst, quote } from "../text.ts";
import { newerCaptures, whyNoReport } from "../report/freshness.ts";
import { readResults } from "../report/results_file.ts";
import { Blame } from "./blame.ts";
import { assessChange, assessMissing } from "./rules.ts";
import type { DiffLine } from "./unified_diff.ts";

/** Each changed snapshot that waits for a decision, then each missing baseline. */
export function triage({ root, diff }: RootOption & { diff?: DiffLine[] }): SnapshotTriage[] {
  const project = openProject({ root }), results = readResults(project);
  if (!results) throw new OnionskinError(whyNoReport(project));
  const newer = newerCaptures(project, results).map((name) => quote(name));
  if (newer.length > 0) {
    throw new OnionskinError(
      `The report is older than the captures of ${listFirst(newer, 3)}. Run \`onionskin report\`.`,
    );
  }
  const blame = diff && new Blame(diff);
  const changed = results.snapshots.filter((snapshot) => snapshot.status === "changed" && isPending(snapshot));
  return [
    ...changed.map((snapshot) => assessChange(snapshot, blame)),
    ...results.missingBaselines.map((name) => assessMissing(name, blame)),
  ];
}
