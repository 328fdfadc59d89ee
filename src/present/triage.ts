/** Triage in words: its evidence and next steps, for a terminal and for a pull request. */
import { Buffer } from "node:buffer";
import { append } from "../collections.ts";
import {
  type SnapshotTriage,
  type SourcedItem,
  type SourceLine,
  type Triage,
  TRIAGE_VERDICTS,
  type TriagedSnapshot,
  type TriageItem,
  type TriageRule,
  type TriageVerdict,
} from "../results/triage.ts";
import { listFirst, oneLine, plural } from "../text.ts";
import { code, MAX_COMMENT_BYTES } from "./markdown.ts";
import { describeProblems } from "./problems.ts";
import { describeDomEdit, describeStyleEdit } from "./wording.ts";

const MAX_CAUSES = 6;
const MAX_NAMES = 20;

const TITLES: Record<TriageVerdict, string> = {
  "bug": "Bug",
  "possible-bug": "Possible bug",
  "intended": "Intended",
  "glitch": "Glitch",
};

const NEXT_STEPS: Record<TriageRule, string> = {
  "noise": "Capture again. If it comes back, mask what moves.",
  "drift": "Capture the baselines and the run in one environment.",
  "problem": "Fix it, even if the edit was meant.",
  "overflow": "Fix the rule or markup that is wider than the viewport.",
  "broken-text": "Fix the code that leaves this value unset.",
  "explained": "Ask a person to look at the pictures, and to approve it.",
  "unexplained": "Find where the unexplained change comes from: data, a dependency, or a side effect of this diff.",
  "no-diff": "Set the edits against what the change was meant to do, or give its diff with --diff.",
  "no-edits": "Look at the pictures, and capture again: a glitch does not come back the same.",
  "unreadable": "Restore the file or capture it again, then run the report.",
  "test-removed": "Delete the baseline's folder.",
  "not-captured": "Check that its test ran and passed. If the test was meant to go, delete the baseline's folder.",
};

function describeFinding(finding: TriageItem): string {
  if (finding.type === "style") return describeStyleEdit(finding.edit);
  if (finding.type === "dom") return describeDomEdit(finding.edit);
  if (finding.type === "pixels") return finding.description.replace(/\.$/, "");
  return `${plural(finding.count, "edit")} that the report does not list`;
}

/** A component's one edit is found in each place that shows the component, and is told once. */
function describeCauses(attributions: SourcedItem[]): TriagedSnapshot["causes"] {
  const repeats = new Map<string, SourcedItem[]>();
  for (const [at, attribution] of attributions.entries()) {
    const { finding, source } = attribution;
    const edit = finding.type === "dom" ? { ...finding.edit, selector: undefined, box: undefined } : at;
    append(repeats, JSON.stringify([edit, source]), attribution);
  }
  return [...repeats.values()].map(([{ finding, source }, ...rest]) => ({
    description: describeFinding(finding) + (rest.length > 0 ? ` (${rest.length + 1} elements)` : ""),
    source,
  }));
}

function describePlace({ path, line, side }: SourceLine): string {
  return `${path}:${line}${side === "removed" ? " (removed)" : ""}`;
}

function describeEvidence({ rule, snapshot, attributions, culprit, source }: SnapshotTriage): string {
  const tell = (some: SourcedItem[]): string =>
    listFirst(
      describeCauses(some).map(({ description, source }) =>
        description + (source ? `, from the ${source.kind} at ${describePlace(source)}` : "")
      ),
      3,
      "; ",
    );
  const linked = attributions.filter(({ source }) => source), unlinked = attributions.filter(({ source }) => !source);
  switch (rule) {
    case "problem":
      return `${describeProblems(snapshot!.problems!, snapshot!.problemsOmitted)}. Changed: ${tell(attributions)}`;
    case "overflow": {
      const widths = `${snapshot!.baselineSize!.width} to ${snapshot!.currentSize!.width} px`;
      return `The page overflows sideways: it grew from ${widths} wide. ${tell(attributions)}`;
    }
    case "broken-text":
      return `The page shows a value that was never set: ${describeFinding(culprit!)}`;
    case "explained":
      return `The diff accounts for every edit: ${tell(linked)}`;
    case "unexplained":
      return `No line of the diff explains ${tell(unlinked)}${
        linked.length > 0 ? `. It explains ${tell(linked)}` : ""
      }`;
    case "no-diff":
      return `A real change, with no diff to set it against: ${tell(unlinked)}`;
    case "test-removed":
      return `The diff removes its snapshot, at ${source!.path}:${source!.line}`;
    case "not-captured":
      return "The baseline has no capture, and nothing shows that its test was meant to go";
    default:
      return [snapshot!.reason, ...snapshot!.warnings ?? []].join("; ");
  }
}

export function describeTriage(assessments: SnapshotTriage[]): Triage {
  return {
    snapshots: assessments.map((assessment) => ({
      name: assessment.name,
      verdict: assessment.verdict,
      evidence: oneLine(describeEvidence(assessment)),
      nextStep: NEXT_STEPS[assessment.rule],
      causes: assessment.source
        ? [{ description: "the snapshot is no longer taken", source: assessment.source }]
        : describeCauses(assessment.attributions),
    })),
  };
}

function byUrgency<T extends TriagedSnapshot>(snapshots: T[]): T[] {
  return TRIAGE_VERDICTS.flatMap((verdict) => snapshots.filter((snapshot) => snapshot.verdict === verdict));
}

function headline({ snapshots }: Triage): string {
  const count = (verdict: TriageVerdict): number => snapshots.filter((one) => one.verdict === verdict).length;
  const [bugs, possible, intended, glitches] = TRIAGE_VERDICTS.map(count);
  return [
    bugs && plural(bugs, "bug"),
    possible && plural(possible, "possible bug"),
    intended && `${intended} intended`,
    glitches && plural(glitches, "glitch", "glitches"),
  ].filter(Boolean).join(", ") || "no changed snapshot and no missing baseline";
}

/** The most urgent snapshots, up to `limit`. */
export function triageText(triage: Triage, limit: number = Infinity): string {
  const entries = byUrgency(triage.snapshots).map(({ name, verdict, evidence, nextStep }) =>
    `${oneLine(name, 200)} [${verdict}]\n  ${evidence}\n  Next: ${nextStep}`
  );
  return listFirst([`Triage: ${headline(triage)}.`, ...entries], limit + 1, "\n\n");
}

/** A snapshot whose words are an agent's, if it has the verdict that the rules alone gave. */
export interface AdvisedSnapshot extends TriagedSnapshot {
  byRules?: TriageVerdict;
}

function markdownDetails(snapshot: AdvisedSnapshot, link: (source: SourceLine) => string): string {
  const { verdict, evidence, nextStep, causes, byRules } = snapshot;
  const lines = causes.toSorted((a, b) => Number(!!a.source) - Number(!!b.source)).map(({ description, source }) =>
    source
      ? `${code(description, 200)}, from the ${source.kind} at [${code(describePlace(source), 200)}](${link(source)})`
      : `**No line explains** ${code(description, 200)}`
  );
  const isToldByCauses = !byRules && lines.length > 0 && verdict !== "bug";
  const doubt = byRules && byRules !== verdict ? `; by the rules alone, ${TITLES[byRules].toLowerCase()}` : "";
  return [
    byRules ? ` (by the agent${doubt})\n` : "\n",
    ...isToldByCauses ? [] : [`- ${code(evidence, 600)}`],
    ...lines.length > 0 ? [`- ${listFirst(lines, MAX_CAUSES, "\n- ")}`] : [],
    `- Next: ${byRules ? code(nextStep, 400) : nextStep}`,
  ].join("\n");
}

/** The most urgent snapshots that fit in a comment, with one entry for those alike. `link` gives a line's address. */
export function triageMarkdown(snapshots: AdvisedSnapshot[], link: (source: SourceLine) => string): string {
  const alike = new Map<string, AdvisedSnapshot[]>();
  for (const one of byUrgency(snapshots)) append(alike, one.verdict + markdownDetails(one, link), one);
  const entries: string[] = [];
  let room = MAX_COMMENT_BYTES, left = snapshots.length;
  for (const group of alike.values()) {
    const names = listFirst(group.map(({ name }) => code(name, 200)), MAX_NAMES);
    const entry = `**${TITLES[group[0].verdict]}:** ${names}${markdownDetails(group[0], link)}`;
    room -= Buffer.byteLength(entry) + 2;
    if (room < 0) break;
    entries.push(entry);
    left -= group.length;
  }
  return [
    `## Visual triage: ${headline({ snapshots })}`,
    ...entries,
    left > 0 && `And ${left} more, none more urgent than these.`,
    entries.length > 0 && "This is advice. Only a person approves.",
  ].filter(Boolean).join("\n\n");
}
