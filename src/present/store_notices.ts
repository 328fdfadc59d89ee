/** What is said of the store's state: of work that was cut off, and of a report that no longer fits. */
import { listFirst, plural, quote } from "../text.ts";

const LISTED = 5;

export function quoteNames(all: string[]): string {
  return listFirst(all.slice(0, LISTED).map((name) => quote(name, 120)), LISTED, ", ", all.length);
}

export const CUT_OFF = "A change to the baselines is under way or was cut off, so some may be old and some new. " +
  "The next `onionskin report` or `approve` settles them.";

export function describeRecovery(direction: "applying" | "reverting", done: string[], overtaken: string[]): string {
  const verb = direction === "applying" ? "finished" : "taken back";
  return [
    "A change to the baselines had been cut off.",
    done.length > 0 && `It is now ${verb} for ${quoteNames(done)}.`,
    overtaken.length > 0 && `Left alone, because something else has replaced them since: ${quoteNames(overtaken)}.`,
  ].filter(Boolean).join(" ");
}

export function staleReportNotice(stale: string[]): string {
  return `Out of date: ${plural(stale.length, "baseline has", "baselines have")} changed since this report ` +
    `(${quoteNames(stale)}). Run the report again.`;
}

export function unwritableReportNotice(cause: string): string {
  return `The baselines are changed, but the report does not show it. ${cause}`;
}
