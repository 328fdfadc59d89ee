/** Results, put in the order in which a person should go through them. */
import { area, fullBox, intersect } from "../image/box.ts";
import {
  isPending,
  type Results,
  seenEdits,
  type SignalGroup,
  type SnapshotResult,
  URGENCY,
} from "../results/review.ts";
import { listFirst, plural, quote } from "../text.ts";
import { approveAllCommand, approveCommand, seenDigest, type SeenSnapshot } from "../present/approve_command.ts";
import { findGroups, groupsOfRun } from "../review/groups.ts";
import type { ReportEntry, ReportPage, ReportSection } from "../present/model.ts";
import { nameReference } from "../present/run_notices.ts";
import { adviseOnMissing, describeMask, describeSharedEnvironment } from "../present/wording.ts";

/** `review`: captures against baselines, which can be approved. `folders`: two folders of screenshots. */
export type ReportKind = "review" | "folders";

const TITLES: Record<string, string> = { missing: "Missing baselines" };

const MAX_WARNINGS = 3;

const GROUP_TITLES: Record<SignalGroup["kind"], string> = {
  "style-edit": "Restyled in one place",
  "failed-load": "Same failed load",
  "page-shift": "Same page shift",
  "rendering-drift": "Same rendering drift",
  "styles-not-compared": "Styles not compared",
  "large": "Large",
  "likely-noise": "Likely noise",
};

/** As a person sorts names: `page-2` before `page-10`. */
const compareNames = new Intl.Collator("en", { numeric: true }).compare;

/** Of the pixels that both screenshots have, as for one pair. A result's own figure also counts what only one has. */
function percentOfShared(
  { diffCount, totalPixels, baselineSize: old, currentSize: now }: SnapshotResult,
): number | undefined {
  const shared = old && now ? area(intersect(fullBox(old), fullBox(now))) : totalPixels;
  const differing = diffCount - (totalPixels - shared);
  return diffCount > 0 && differing > 0 ? differing / shared * 100 : undefined;
}

function approvable(entries: ReportEntry[]): SeenSnapshot[] {
  return entries.flatMap(({ name, digest }) => digest ? { name, digest } : []);
}

function toEntry(result: SnapshotResult, kind: ReportKind, { timestamp, against }: Results): ReportEntry {
  const { name, verdict, reason, changes, regions, regionsOmitted, dom, environment, approvedAt } = result;
  const canApprove = kind === "review" && !against && isPending(result) && result.unreadable !== "capture";
  const digest = canApprove ? seenDigest(result, timestamp) : undefined;
  return {
    ...{ name, verdict, changes, regions, regionsOmitted, dom, environment },
    problems: result.problems,
    problemsOmitted: result.problemsOmitted,
    causes: result.causes,
    causesOmitted: result.causesOmitted,
    reason: approvedAt && verdict === "new" ? "this is its first baseline" : reason,
    status: approvedAt ? "approved" : result.status,
    diffPercent: percentOfShared(result),
    masks: (result.masks ?? []).map((mask) => ({ ...mask, label: describeMask(mask) })),
    notes: [
      ...approvedAt ? ["Approved since this report was made: the current capture is now the baseline."] : [],
      ...result.maskWarnings ?? [],
      ...result.warnings ?? [],
    ],
    command: digest && approveCommand([{ name, digest }]),
    digest,
  };
}

function missingEntry(name: string, kind: ReportKind, results: Results): ReportEntry {
  const reason = kind === "review"
    ? `This run has no capture of it. ${adviseOnMissing(name, results)}`
    : "only the source folder has it";
  return { name, status: "missing", verdict: "missing", reason, masks: [], notes: [] };
}

/** Pages with one style edit share its values but not its selectors, which each page's own evidence gives. */
function groupSection({ kind, signal }: SignalGroup, entries: ReportEntry[]): ReportSection {
  const edits = kind === "style-edit" ? seenEdits(entries[0]).styles : [];
  const values = [
    ...new Set(edits.map(({ origin, ...edit }) => {
      const { property, from, to } = origin?.property.startsWith("--") && origin.from && origin.to ? origin : edit;
      return `${property}: ${from} → ${to}`;
    })),
  ];
  return {
    // Style hashes show where something changed, but not that it changed alike.
    title: values.length > 0 ? "Same style edit" : GROUP_TITLES[kind],
    signal: values.length > 0 ? listFirst(values, 3, "; ") : signal,
    command: entries[0].command && approveCommand(approvable(entries)),
    entries,
  };
}

/** No one opens a snapshot that passed, so its warnings stand with those of the run. */
function warningsOfPasses({ snapshots }: Results): string[] {
  const lines = snapshots.filter(({ status, capturedAt }) => status === "passed" && !capturedAt)
    .flatMap(({ name, warnings = [] }) =>
      warnings.map((warning) => `${quote(name, 120)} passed, with a warning. ${warning}`)
    );
  const rest = lines.length - MAX_WARNINGS;
  return rest > 0 ? [...lines.slice(0, MAX_WARNINGS), `Passed snapshots have ${plural(rest, "more warning")}.`] : lines;
}

function entryHeading({ status, verdict, problems }: ReportEntry): string {
  return status === "approved" ? status : problems ? "problems" : verdict;
}

/** The page without its pictures: what is broken first, then groups, the rest by verdict, and last what needs no decision. */
export function outlineResults(results: Results, kind: ReportKind): ReportPage {
  const { against } = results, snapshots = results.snapshots.toSorted((a, b) => compareNames(a.name, b.name));
  const groups = groupsOfRun(snapshots), { sharedEnvironment: shared } = findGroups(snapshots);
  const entries = [
    ...snapshots.map((result) => toEntry(result, kind, results)),
    ...results.missingBaselines.toSorted(compareNames).map((name) => missingEntry(name, kind, results)),
  ];
  const byName = new Map(entries.map((entry) => [entry.name, entry]));
  const grouped = new Set(groups.flatMap(({ names }) => names));
  const others = entries.filter(({ name }) => !grouped.has(name));
  const headings = [...URGENCY.filter((verdict) => verdict !== "passed"), "missing", "approved", "passed"];
  const sectionOf = (heading: string): ReportSection => ({
    title: kind === "review" && !against && TITLES[heading] ||
      heading[0].toUpperCase() + heading.slice(1).replaceAll("-", " "),
    entries: others.filter((entry) => entryHeading(entry) === heading),
  });
  const sections: ReportSection[] = [
    sectionOf("problems"),
    ...groups.map((group) => groupSection(group, group.names.map((name) => byName.get(name)!))),
    ...headings.map(sectionOf),
  ];
  return {
    title: against
      ? `Compared with ${nameReference(against)}`
      : kind === "review"
      ? "Visual review"
      : "Folder comparison",
    timestamp: results.timestamp,
    labels: kind === "review" ? [against ? "Reference" : "Baseline", "Current"] : ["Source", "Target"],
    notes: [
      ...shared ? [describeSharedEnvironment(shared)] : [],
      ...results.warnings ?? [],
      ...warningsOfPasses(results),
    ],
    sections: sections.filter(({ entries }) => entries.length > 0),
    command: entries.some(({ command }) => command) ? approveAllCommand(approvable(entries)) : undefined,
  };
}
