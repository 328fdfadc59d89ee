/** The rules of the `triage-visual-diff` prompt, with the diff standing for the intent. The first that fits wins. */
import { hasSeenDomEdit, hasSeenStyleEdit, type SnapshotResult } from "../results/review.ts";
import type { SnapshotTriage, SourcedItem, TriageRule, TriageVerdict } from "../results/triage.ts";
import type { Blame } from "./blame.ts";
import { listFindings } from "./findings.ts";

const VERDICTS: Record<TriageRule, TriageVerdict> = {
  "noise": "glitch",
  "drift": "glitch",
  "problem": "bug",
  "overflow": "bug",
  "broken-text": "bug",
  "explained": "intended",
  "test-removed": "intended",
  "unexplained": "possible-bug",
  "no-diff": "possible-bug",
  "no-edits": "possible-bug",
  "unreadable": "possible-bug",
  "not-captured": "possible-bug",
};

/** What a script prints for a value that it does not have, and a template that was never filled in. */
const BROKEN_TEXT = /\bundefined\b|\bNaN\b|\[object Object\]|\bInvalid Date\b|\{\{[^{}]*\}\}/;

/** A problem, an edit that shows, a failed load or a missing baseline is never a glitch, whoever looks at the pictures. */
export function canBeGlitch(snapshot: SnapshotResult | undefined): boolean {
  if (!snapshot?.dom || snapshot.problems || snapshot.causes?.some(({ failedLoad }) => failedLoad)) return false;
  return !hasSeenDomEdit(snapshot) && !hasSeenStyleEdit(snapshot);
}

/** Text that a line of the diff spells out, as in an article about `undefined`, is meant. */
function showsBrokenText({ finding, source }: SourcedItem): boolean {
  if (finding.type !== "dom" || !["text", "added"].includes(finding.edit.kind)) return false;
  const broken = BROKEN_TEXT.exec(finding.edit.to ?? "")?.[0];
  return !!broken && !finding.edit.from?.includes(broken) &&
    !(source?.side === "added" && source.text.includes(broken));
}

function chooseRule(snapshot: SnapshotResult, attributions: SourcedItem[], hasDiff: boolean): TriageRule {
  const { verdict, environment, baselineSize, currentSize } = snapshot;
  if (verdict === "unreadable") return "unreadable";
  if (snapshot.problems) return "problem";
  if (canBeGlitch(snapshot)) {
    if (verdict === "likely-noise") return "noise";
    if (verdict === "rendering-drift" && !environment?.unexplained?.length) return "drift";
  }
  if (!attributions.some(({ finding }) => finding.type === "style" || finding.type === "dom")) return "no-edits";
  // A full-page screenshot is wider than before only in another viewport, or if the page no longer fits it.
  if (!environment && baselineSize && currentSize && currentSize.width > baselineSize.width) return "overflow";
  if (attributions.some(showsBrokenText)) return "broken-text";
  if (!hasDiff) return "no-diff";
  return attributions.every(({ source }) => source) ? "explained" : "unexplained";
}

export function assessChange(snapshot: SnapshotResult, blame?: Blame): SnapshotTriage {
  const findings = listFindings(snapshot);
  const attributions = blame?.attribute(findings) ?? findings.map(({ finding }) => ({ finding }));
  const rule = chooseRule(snapshot, attributions, blame !== undefined), verdict = VERDICTS[rule];
  const culprit = attributions.find(showsBrokenText)?.finding;
  return {
    name: snapshot.name,
    verdict,
    rule,
    snapshot,
    attributions: verdict === "glitch" ? [] : attributions,
    culprit,
  };
}

export function assessMissing(name: string, blame?: Blame): SnapshotTriage {
  const source = blame?.removedTest(name), rule = source ? "test-removed" : "not-captured";
  return { name, verdict: VERDICTS[rule], rule, attributions: [], source };
}
