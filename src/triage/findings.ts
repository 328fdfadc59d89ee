/** The one place where triage reads what changed in a snapshot. */
import { changeKindOf, numberedList } from "../present/causes.ts";
import { type ReviewCause, seenEdits, type SnapshotResult } from "../results/review.ts";
import type { Finding } from "../results/triage.ts";

function findingsOfEdits({ styleEdits = [], domEdits = [] }: Pick<ReviewCause, "styleEdits" | "domEdits">): Finding[] {
  return [
    ...domEdits.map((edit): Finding => ({ type: "dom", edit })),
    ...styleEdits.map((edit): Finding => ({ type: "style", edit })),
  ];
}

function findingsOfCause(cause: ReviewCause): Finding[] {
  const { failedLoad, description, places: [box], styleEdits, editsOmitted } = cause;
  const edits = failedLoad ? [] : findingsOfEdits(cause);
  if (edits.length === 0) return [{ type: "pixels", change: { kind: changeKindOf(cause), box, description } }];
  // The style edits of one cause all come of one line.
  return editsOmitted && !styleEdits ? [...edits, { type: "unlisted", count: editsOmitted }] : edits;
}

export function listFindings(snapshot: SnapshotResult): Finding[] {
  // A report of the first release lists edits, but not which pixels they explain.
  const { styles, dom } = seenEdits(snapshot);
  if (!snapshot.causes && styles.length + dom.length > 0) return findingsOfEdits({ styleEdits: styles, domEdits: dom });
  const { causes, omitted } = numberedList(snapshot);
  return [...causes.flatMap(findingsOfCause), ...omitted > 0 ? [{ type: "unlisted" as const, count: omitted }] : []];
}
