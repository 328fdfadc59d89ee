/** The one place where triage reads what changed in a snapshot. */
import { numberedList } from "../present/causes.ts";
import type { ReviewCause, SnapshotResult } from "../results/review.ts";
import type { TriageItem } from "../results/triage.ts";

function findingsOfEdits(
  { styleEdits = [], domEdits = [] }: Pick<ReviewCause, "styleEdits" | "domEdits">,
): TriageItem[] {
  return [
    ...domEdits.map((edit): TriageItem => ({ type: "dom", edit })),
    ...styleEdits.map((edit): TriageItem => ({ type: "style", edit })),
  ];
}

function findingsOfCause(cause: ReviewCause): TriageItem[] {
  const { failedLoad, description, styleEdits, editsOmitted } = cause;
  const edits = failedLoad ? [] : findingsOfEdits(cause);
  if (edits.length === 0) return [{ type: "pixels", description }];
  // The style edits of one cause all come of one line.
  return editsOmitted && !styleEdits ? [...edits, { type: "unlisted", count: editsOmitted }] : edits;
}

/** An item, with the line that the report traced its cause to. */
export interface PlacedItem extends Pick<ReviewCause, "file" | "line"> {
  finding: TriageItem;
}

export function listFindings(snapshot: SnapshotResult): PlacedItem[] {
  const { causes, omitted } = numberedList(snapshot);
  return [
    ...causes.flatMap((cause) =>
      findingsOfCause(cause).map((finding) => ({ finding, file: cause.file, line: cause.line }))
    ),
    ...omitted > 0 ? [{ finding: { type: "unlisted" as const, count: omitted } }] : [],
  ];
}
