/** The results as a pull-request comment or a job summary. */
import { Buffer } from "node:buffer";
import { oneLine } from "../text.ts";
import type { ReportEntry, ReportPage, ReportSection } from "./model.ts";
import { countsHeadline } from "./page.ts";

/** GitHub refuses a comment of over 65,536 characters. This leaves a workflow room to add links. */
export const MAX_COMMENT_BYTES = 60_000;
const MAX_NOTES = 10;
/** A longer list is folded away. */
const MAX_OPEN_LINES = 12;

/** Backslashes would not stop GitHub from linking an address, an `@name` or a colour such as `#123456`. Code does. */
export function code(text: string, limit: number): string {
  const line = oneLine(text, limit);
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return /^[` ]|[` ]$|^$/.test(line) ? `${fence} ${line} ${fence}` : fence + line + fence;
}

function entryLine({ name, status, reason }: ReportEntry, { signal }: ReportSection): string {
  return `- ${code(name, 200)}${status === "changed" && !signal ? `: ${code(reason, 400)}` : ""}`;
}

function sectionText(section: ReportSection, limit: number): string {
  const { title, signal, entries } = section;
  const lines = entries.slice(0, limit).map((entry) => entryLine(entry, section));
  if (entries.length > limit) lines.push(`- and ${entries.length - limit} more`);
  const list = lines.join("\n");
  return [
    `### ${title} (${entries.length})`,
    ...signal ? [code(signal, 400)] : [],
    lines.length > MAX_OPEN_LINES ? `<details><summary>Show them</summary>\n\n${list}\n\n</details>` : list,
  ].join("\n\n");
}

function isBroken({ entries: [{ status, problems }] }: ReportSection): boolean {
  return status === "changed" && !!problems;
}

/** With at most `limit` groups, and as many lines in any list. */
function pageText(page: ReportPage, limit: number): string {
  const { title, notes, command } = page;
  const sections = page.sections.filter(({ entries }) => entries[0].status !== "passed");
  const groups = sections.filter(({ signal }) => signal);
  const unlisted = groups.slice(limit).flatMap(({ entries }) => entries).length;
  return [
    `## ${title}: ${countsHeadline(page)}`,
    ...notes.slice(0, MAX_NOTES).map((note) => `> ${code(note, 400)}`),
    notes.length > MAX_NOTES && `> and ${notes.length - MAX_NOTES} more warnings`,
    ...sections.filter(isBroken).map((section) => sectionText(section, limit)),
    ...groups.slice(0, limit).map((group) => sectionText(group, limit)),
    unlisted > 0 && `${groups.length - limit} more groups, of ${unlisted} snapshots, are in the report.`,
    ...sections.filter((section) => !section.signal && !isBroken(section)).map((section) =>
      sectionText(section, limit)
    ),
    sections.length === 0 && "Nothing to review.",
    command &&
    "Look at the pictures in the report, then accept them with `onionskin approve NAME…` or `onionskin approve --all`.",
  ].filter(Boolean).join("\n\n");
}

/** Every list is cut to one length, so that a long one cannot crowd another out. */
export function renderMarkdown(page: ReportPage): string {
  for (let limit = page.sections.flatMap(({ entries }) => entries).length;; limit = Math.floor(limit * 0.9)) {
    const text = pageText(page, limit);
    if (Buffer.byteLength(text) <= MAX_COMMENT_BYTES) return text;
  }
}
