/** Reading a unified diff, as `git diff` and `gh pr diff` print it. */
import { OnionskinError } from "../errors.ts";
import type { SourceLine } from "../results/triage.ts";

/** A longer line is minified or data, and only its start is read. */
const MAX_LINE = 2000;
const MAX_SCOPE = 300;

export type DiffSide = SourceLine["side"];

export interface DiffLine extends Omit<SourceLine, "kind"> {
  /** What stands before each `{` that is open here, as far as the hunk shows: in a stylesheet, the selectors. */
  scope: string;
  block: ChangeBlock;
}

/** Changed lines with no unchanged one between them: the removed ones were replaced by the added ones. */
export interface ChangeBlock extends Record<DiffSide, DiffLine[]> {
  /** All the lines of its hunk, changed or not. */
  hunk: string[];
}

/** Follows the braces of one side of a hunk. */
class Scopes {
  #open: string[] = [];
  #prelude = "";

  /** Reads a line, and returns every scope that some of it lies in. */
  read(text: string): string {
    const scopes = this.#open.slice(-4);
    for (const part of text.split(/([{};])/)) {
      if (part === "{") scopes.push(this.#prelude), this.#open.push(this.#prelude);
      if (part === "}") this.#open.pop();
      this.#prelude = /^[{};]$/.test(part) ? "" : `${this.#prelude} ${part}`.slice(-MAX_SCOPE);
    }
    return scopes.join(" ").trim();
  }
}

/** Git quotes an unusual path, with C's escapes and its bytes in octal. */
function parsePath(header: string): string {
  const quoted = /^"(.*)"/.exec(header)?.[1];
  const path = quoted?.replace(
    /(?:\\[0-7]{3})+|\\(.)/g,
    (octal, escaped?: string) =>
      escaped ?? new TextDecoder().decode(Uint8Array.from(octal.split("\\").slice(1), (byte) => parseInt(byte, 8))),
  );
  return (path ?? header.split("\t")[0]).replace(/^[ab]\//, "");
}

/** The added and removed lines. `source` names the diff in an error. */
export function parseUnifiedDiff(diff: string, source: string): DiffLine[] {
  // deno-lint-ignore no-control-regex -- the colours of `git diff --color`
  const rows = diff.replace(/\x1b\[[\d;]*m/g, "").split(/\r?\n/), lines: DiffLine[] = [];
  const paths = { removed: "", added: "" };
  let isDiff = diff.trim() === "";
  for (let at = 0; at < rows.length; at++) {
    if (rows[at].startsWith("diff --git ")) isDiff = true;
    if (rows[at].startsWith("--- ")) paths.removed = parsePath(rows[at].slice(4));
    if (rows[at].startsWith("+++ ")) paths.added = parsePath(rows[at].slice(4));
    const range = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(rows[at]);
    if (!range) continue;
    isDiff = true;
    const cursor = (start: string, length: string = "1") => ({ line: +start, left: +length, scopes: new Scopes() });
    const cursors = { removed: cursor(range[1], range[2]), added: cursor(range[3], range[4]) };
    let block: ChangeBlock = { removed: [], added: [], hunk: [] };
    // The counts end a hunk, since a removed line that starts with "-- " looks like a header.
    while (cursors.removed.left + cursors.added.left > 0 && /^([-+ \\]|$)/.test(rows[at + 1] ?? "end")) {
      const sign = rows[++at][0], text = rows[at].slice(1, MAX_LINE);
      if (sign === "\\") continue;
      const changed = sign === "+" ? "added" : sign === "-" ? "removed" : undefined;
      block.hunk.push(text);
      if (!changed) block = { removed: [], added: [], hunk: block.hunk };
      for (const side of changed ? [changed] as const : ["removed", "added"] as const) {
        const line = cursors[side].line++, scope = cursors[side].scopes.read(text);
        cursors[side].left--;
        if (!changed) continue;
        lines.push({ path: paths[side], line, side, text, scope, block });
        block[side].push(lines.at(-1)!);
      }
    }
  }
  if (isDiff) return lines;
  throw new OnionskinError(`Cannot read ${source}: it is not a unified diff. Save what \`git diff\` prints.`);
}
