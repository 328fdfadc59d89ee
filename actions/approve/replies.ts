/** What the approve action answers. Names, and messages that may hold them, are set as code. */
import { code } from "../../src/present/markdown.ts";
import { listFirst, plural } from "../../src/text.ts";
import type { Status } from "../shared/status.ts";
import type { Landing } from "./branch.ts";

const MAX_LISTED = 30;

function list(lines: string[]): string {
  return `- ${listFirst(lines, MAX_LISTED, "\n- ")}`;
}

function section(heading: string, names: string[]): string | false {
  return names.length > 0 && `${heading}\n\n${list(names.map((name) => code(name, 200)))}`;
}

export function describeRefusal(message: string, commands?: string): string {
  const advice = commands ? `\n\nTo approve on your own machine:\n\n${commands}` : "";
  return `nothing was approved.\n\n> ${code(message, 1000)}${advice}`;
}

export interface Aftermath {
  /** The status's name, and what it says. */
  context: string;
  status: Status;
  /** Why it could not be set. */
  statusError?: string;
  /** Whether the push starts workflows, as one with the default token does only once a person approves them. */
  startsWorkflows: boolean;
}

function describeAftermath({ context, status, statusError, startsWorkflows }: Aftermath): string {
  const set = statusError
    ? `The status \`${context}\` could not be set: ${code(statusError, 400)}`
    : `The status \`${context}\` is set to ${status.state}: ${status.description.toLowerCase()}.`;
  return startsWorkflows
    ? set
    : `${set} After a push with the default token, the commit's other checks wait for approval. ` +
      "To start them, approve the workflows on this pull request.";
}

export function describeLanding({ approved, failed, committed, settled, head }: Landing, after?: Aftermath): string {
  const unchanged = approved.filter((name) => !committed.includes(name));
  const refusals = failed.map(({ name, error }) => `${code(name, 200)}: ${code(error, 400)}`);
  return [
    section(`approved ${plural(committed.length, "snapshot")} in ${head}:`, committed) || "no baseline was changed.",
    section("Already approved:", unchanged.filter((name) => settled.has(name))),
    section(
      "Already the baseline on this branch. If the report differs, merge the base branch:",
      unchanged.filter((name) => !settled.has(name)),
    ),
    failed.length > 0 && `Refused:\n\n${list(refusals)}`,
    approved.length + failed.length === 0 && "Nothing in the report is waiting for approval.",
    after && describeAftermath(after),
  ].filter(Boolean).join("\n\n");
}
