/** Edits that a person can scroll to and the screenshot does not show, as findings. */
import { findWithheldEdits, type WithheldEdits } from "./edits/withheld_edits.ts";
import { fullBox, type Size } from "../image/box.ts";
import { describeOutOfView } from "../present/out_of_view.ts";
import type { Finding } from "../results/finding.ts";
import type { Metadata } from "../store/metadata.ts";
import type { RecordDiff } from "./page_evidence.ts";

function factsOf(edit: WithheldEdits["first"]): Pick<Finding, "what" | "styleEdits" | "domEdits"> {
  if ("what" in edit) return { what: edit.what };
  if ("property" in edit) return { what: "other", styleEdits: [edit] };
  return { what: edit.kind === "attribute" || edit.kind === "reordered" ? "other" : edit.kind, domEdits: [edit] };
}

export function findOutOfView(diff: RecordDiff, size: Size, { environment = {} }: Metadata): Finding[] {
  const fold = (environment.viewport?.height ?? Infinity) * (environment.deviceScale ?? 1);
  return findWithheldEdits(diff, diff.pages, { frame: fullBox(size), fold }).map(({ holder, place, first, count }) => ({
    ...factsOf(first),
    description: describeOutOfView(holder, first, count),
    count: 1,
    occurrences: [place],
    elements: [holder],
    editsOmitted: count - 1 || undefined,
    outOfView: true,
  }));
}
