/** What triage finds, and what it answers. */
import type { DomEdit, SnapshotResult, StyleEdit } from "./review.ts";

/** Most urgent first. */
export const TRIAGE_VERDICTS = ["bug", "possible-bug", "intended", "glitch"] as const;

export type TriageVerdict = typeof TRIAGE_VERDICTS[number];

/** One thing about a snapshot that a line of code may have caused. */
export type TriageItem =
  | { type: "style"; edit: StyleEdit }
  | { type: "dom"; edit: DomEdit }
  /** Pixels that no edit accounts for. */
  | { type: "pixels"; description: string }
  /** Edits that the report counts and does not list. */
  | { type: "unlisted"; count: number };

/** The line of a diff that made a finding. */
export interface SourceLine {
  /** What on the line made it. */
  kind: "token" | "rule" | "class" | "text" | "markup" | "test";
  path: string;
  /** In the new file; for a removed line, in the old one. */
  line: number;
  side: "added" | "removed";
  text: string;
}

export interface SourcedItem {
  finding: TriageItem;
  source?: SourceLine;
}

/** The rule that decided a verdict. */
export type TriageRule =
  | "noise"
  | "drift"
  | "problem"
  | "overflow"
  | "broken-text"
  | "explained"
  | "unexplained"
  | "no-diff"
  | "no-edits"
  | "unreadable"
  | "test-removed"
  | "not-captured";

export interface SnapshotTriage {
  name: string;
  verdict: TriageVerdict;
  rule: TriageRule;
  /** Absent for a missing baseline. */
  snapshot?: SnapshotResult;
  attributions: SourcedItem[];
  /** For `broken-text`: the edit that shows it. */
  culprit?: TriageItem;
  /** For `test-removed`: the line that took the snapshot. */
  source?: SourceLine;
}

/** An assessment in words: one entry of `triage --json`. */
export interface TriagedSnapshot {
  name: string;
  verdict: TriageVerdict;
  evidence: string;
  nextStep: string;
  /** Each cause, with the line that made it if the diff has one. */
  causes: { description: string; source?: SourceLine }[];
}

export interface Triage {
  snapshots: TriagedSnapshot[];
}
