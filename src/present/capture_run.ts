/** What `capture` did, in words. */
import type { CaptureRun, PageNotice } from "../results/capture_run.ts";
import { listFirst, oneLine, plural } from "../text.ts";

const LABELS: Record<PageNotice["kind"], string> = {
  failed: "Not captured",
  broken: "Broken link",
  skipped: "Skipped",
  captured: "Captured",
};

const list = (items: string[]): string => listFirst(items.map((item) => oneLine(item, 80)), 5);

/** One line for each thing that the report cannot show, the gravest first. */
export function captureWarnings({ notices, unvisited, otherOrigins, earlier }: CaptureRun): string[] {
  const lines = Object.entries(LABELS).flatMap(([kind, label]) =>
    notices.filter((notice) => notice.kind === kind).map(({ name, address, from, cause }) => {
      const where = [address !== name && oneLine(address, 120), from && `linked from ${from}`].filter(Boolean);
      const sentence = oneLine(cause, 300).replace(/\.$/, "");
      return `${label}: ${oneLine(name, 120)}${where.length > 0 ? ` (${where.join(", ")})` : ""}: ${sentence}.`;
    })
  );
  if (unvisited.length > 0) lines.push(`Left out by the limit on pages: ${list(unvisited)}.`);
  if (otherOrigins.length > 0) lines.push(`Links to other origins were not followed: ${list(otherOrigins)}.`);
  if (earlier.length > 0) lines.push(`Not taken now, but kept from earlier runs: ${list(earlier)}.`);
  return lines;
}

/** With at most `limit` lines under its heading. */
export function describeCaptureRun(run: CaptureRun, limit: number = Infinity): string {
  const lines = captureWarnings(run).map((line) => `- ${line}`);
  const heading = run.captured.length > 0
    ? `Captured ${plural(run.captured.length, "snapshot")}.`
    : "Nothing was captured.";
  return lines.length > 0 ? `${heading}\n${listFirst(lines, limit, "\n")}` : heading;
}
