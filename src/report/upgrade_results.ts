/** Brings a report that TestivAI or an earlier release wrote to today's form, so that no later step has to know. */
import { imageSize } from "../../codecs/decode.ts";
import type { CauseKind } from "../changes/cause.ts";
import type { Change } from "../changes/change.ts";
import { attempt } from "../errors.ts";
import { type Box, type Size, translate } from "../image/box.ts";
import { stateJudgement } from "../present/reasons.ts";
import {
  countDomEdits,
  describeDomEdit,
  describeDomEdits,
  describeStyleEdit,
  describeStyleEdits,
} from "../present/wording.ts";
import { type Finding, toReviewCause } from "../results/finding.ts";
import type { Sides } from "../results/placing.ts";
import {
  type AppliedMask,
  type DomEvidence,
  type Results,
  type ReviewCause,
  type SnapshotResult,
  styleCauses,
} from "../results/review.ts";
import { diffShape, verdictOfChange } from "../review/verdict.ts";
import type { Project } from "../store/project.ts";
import { readReportPicture } from "../store/report_pictures.ts";

/** Without the box of a side that lacks the thing, where something else may be. */
function ownSides(what: CauseKind, { source, target }: Sides): Sides {
  return what === "removed" && source ? { source } : what === "added" && target ? { target } : { source, target };
}

function findingAt(what: CauseKind, box: Box | undefined, description: string): Finding {
  return { what, count: 1, occurrences: box ? [ownSides(what, { source: box, target: box })] : [], description };
}

function findingOfChange({ kind, box, description, dx = 0, dy = 0, from, to, faint }: Change): Finding {
  const what = kind === "recolored" ? "color" : kind === "changed" ? "other" : kind;
  const occurrences = [ownSides(what, { source: translate(box, -dx, -dy), target: box })];
  return { what, from, to, count: 1, occurrences, description, faint };
}

function findingsOfEdits(dom: DomEvidence): Finding[] {
  return [
    ...(dom.edits ?? []).map((edit) => {
      const what = edit.kind === "attribute" || edit.kind === "reordered" ? "other" : edit.kind;
      return { ...findingAt(what, edit.box, describeDomEdit(edit)), domEdits: [edit] };
    }),
    ...styleCauses(dom).map((edit) => ({
      ...findingAt("other", edit.box, describeStyleEdit(edit)),
      styleEdits: [edit],
    })),
  ];
}

/** Format 1 lists the record's edits and the pixels' changes apart. The edits say more. */
function listedCauses({ dom, changes = [], changesOmitted }: SnapshotResult): Partial<SnapshotResult> {
  const edits = dom ? findingsOfEdits(dom) : [];
  if (!dom || edits.length === 0) {
    return { causes: changes.map(findingOfChange).map(toReviewCause), causesOmitted: changesOmitted };
  }
  const domOmitted = dom.summary ? countDomEdits(dom.summary) - (dom.edits?.length ?? 0) : 0;
  // Effects are listed last, so causes were left out only if they fill the list.
  const stylesOmitted = styleCauses(dom).length === dom.styleEdits?.length ? dom.styleEditsOmitted ?? 0 : 0;
  return { causes: edits.map(toReviewCause), causesOmitted: domOmitted + stylesOmitted || undefined };
}

/** TestivAI only counts edits, so they are one cause, which shows wherever pixels differ. */
function summaryCauses({ dom, regions = [] }: SnapshotResult): ReviewCause[] {
  const parts = [dom?.changed && describeDomEdits(dom), dom?.styleCheck === "mismatch" && describeStyleEdits(dom)];
  const description = parts.filter(Boolean).join("; ");
  const occurrences = regions.map(({ x, y, width, height }) => ({ x, y, width, height }))
    .map((box) => ({ source: box, target: box }));
  return description ? [toReviewCause({ what: "other", count: regions.length, occurrences, description })] : [];
}

function withBoxes(cause: ReviewCause): ReviewCause {
  const { what, places, outOfView, boxes = places.map((box) => ({ source: box, target: box })) } = cause;
  // What is out of view has the box of its pane, which both sides have.
  return { ...cause, boxes: outOfView ? boxes : boxes.map((sides) => ownSides(what, sides)) };
}

/** Empty if a picture cannot be read: the rest of the evidence stands without them. */
function readSizes(project: Project, { baselinePath = "", currentPath = "" }: SnapshotResult): Size[] {
  return attempt(() =>
    [baselinePath, currentPath].map((path) => readReportPicture(project, path))
      .map(({ bytes, name }) => imageSize(bytes, name))
  ) ?? [];
}

/** TestivAI gives no verdicts. They are drawn from its evidence, which never shows that a diff is noise. */
function withVerdict(snapshot: SnapshotResult, project: Project): SnapshotResult {
  const { status, diffPercent, regions = [], totalPixels, dom } = snapshot;
  if (status === "new") return { ...snapshot, ...stateJudgement({ verdict: "new" }, snapshot) };
  if (status === "passed") {
    const isDoubtful = dom?.styleCheck === "mismatch" && !snapshot.masks?.length;
    const warnings = isDoubtful ? ["Passed, though its styles differ. Run the report again to judge it."] : undefined;
    return { ...snapshot, verdict: "passed", reason: "passed by the tool that wrote the report", warnings };
  }
  const [baselineSize, currentSize] = readSizes(project, snapshot);
  const shape = diffShape(diffPercent, regions, totalPixels);
  const evidence = {
    ...snapshot,
    baselineSize,
    currentSize,
    shape,
    environment: undefined,
    causes: summaryCauses(snapshot),
  };
  return { ...evidence, ...stateJudgement({ verdict: verdictOfChange(evidence) }, evidence) };
}

/** Another tool may give a mask's source as plain text, or leave it out. */
function withSource(mask: AppliedMask): AppliedMask {
  const { source }: { source?: AppliedMask["source"] | string } = mask;
  if (typeof source === "object" && source?.spec !== undefined) return mask;
  const spec = typeof source === "string" ? source : source ? JSON.stringify(source) : "a mask";
  return { ...mask, source: { type: "region", spec, origin: "config" } };
}

export function upgradeResult(stored: SnapshotResult, project: Project): SnapshotResult {
  const judged = stored.verdict ? stored : withVerdict(stored, project);
  const result = judged.masks ? { ...judged, masks: judged.masks.map(withSource) } : judged;
  if (result.causes) return { ...result, causes: result.causes.map(withBoxes) };
  return result.changes ? { ...result, ...listedCauses(result) } : result;
}

export function upgradeResults(stored: Results, project: Project): Results {
  const snapshots = stored.snapshots.map((snapshot) => upgradeResult(snapshot, project));
  return { ...stored, ...stored.formatVersion === undefined && { verdictsInferred: true }, snapshots };
}
