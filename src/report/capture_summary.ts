/** What `capture` did, in words. */
import type { CaptureRun, PageNotice } from "../results/capture_run.ts";
import type { Results } from "../results/review.ts";
import type { Project } from "../store/project.ts";
import { listFirst, oneLine, plural } from "../text.ts";
import { summarize, type SummaryOptions } from "./summary.ts";

const LABELS: Record<PageNotice["kind"], string> = {
  failed: "Not captured",
  broken: "Broken link",
  skipped: "Skipped",
  captured: "Captured",
};

const list = (items: string[]): string => listFirst(items.map((item) => oneLine(item, 80)), 5);

/** One line for each thing that the report cannot show, the gravest first. */
export function captureWarnings(
  { notices, unvisited, postponed, resumed, otherOrigins, earlier }: CaptureRun,
): string[] {
  const lines = Object.entries(LABELS).flatMap(([kind, label]) =>
    notices.filter((notice) => notice.kind === kind).map(({ name, address, from, cause }) => {
      const where = [address !== name && oneLine(address, 120), from && `linked from ${from}`].filter(Boolean);
      const sentence = oneLine(cause, 300).replace(/\.$/, "");
      return `${label}: ${oneLine(name, 120)}${where.length > 0 ? ` (${where.join(", ")})` : ""}: ${sentence}.`;
    })
  );
  if (postponed.length > 0) {
    lines.unshift(`Not finished: the time ran out before ${list(postponed)}. Make the same call again to go on.`);
  }
  if (resumed > 0) {
    lines.push(`This went on from the last call, which took ${resumed} of them. After an edit, call again.`);
  }
  if (unvisited.length > 0) lines.push(`Left out by the limit on pages: ${list(unvisited)}.`);
  if (otherOrigins.length > 0) lines.push(`Links to other origins were not followed: ${list(otherOrigins)}.`);
  if (earlier.length > 0) lines.push(`Not taken now, but kept from earlier runs: ${list(earlier)}.`);
  return lines;
}

/** A model's text is held to this many notices. The report has them all. */
const MODEL_LINES = 15;

export function describeCaptureRun(run: CaptureRun, reader: SummaryOptions["reader"] = "person"): string {
  const lines = captureWarnings(run).map((line) => `- ${line}`), { length } = run.captured;
  const heading = length > 0 ? `Captured ${plural(length, "snapshot")}.` : "Nothing was captured.";
  return lines.length > 0
    ? `${heading}\n${listFirst(lines, reader === "model" ? MODEL_LINES : Infinity, "\n")}`
    : heading;
}

/** The run, then its report. What the run has told is not repeated among the report's warnings. */
export function summarizeCapture(
  run: CaptureRun,
  results: Results,
  project: Project,
  reader: SummaryOptions["reader"],
): string {
  const told = new Set(captureWarnings(run));
  const warnings = results.warnings?.filter((warning) => !told.has(warning));
  const parts = [describeCaptureRun(run, reader), summarize({ ...results, warnings }, project, { reader })];
  // What an edit did comes first, unless that is only known for some of the pages.
  const isComplete = run.postponed.length === 0 && !run.notices.some(({ kind }) => kind === "failed");
  return (results.against && isComplete ? parts.reverse() : parts).join("\n\n");
}
