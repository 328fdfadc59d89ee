/** The pull-request comment that approves snapshots: how it is written, and how it is read. */

/** A name as one word of the comment: bare if it is plain, and otherwise in double quotes with `\"` and `\\` inside. */
export function quoteCommentName(name: string): string {
  return /^[\p{L}\p{N}_][\p{L}\p{N}_./-]*$/u.test(name) ? name : `"${name.replace(/["\\]/g, "\\$&")}"`;
}

export function approveComment(names: string[] | "all"): string {
  return `/onionskin approve ${names === "all" ? "--all" : names.map(quoteCommentName).join(" ")}`;
}

const COMMAND = /^\/(?:onionskin|testivai)[ \t]+approve(?!\S)([^\r\n]*)/;

/** In double, single or a phone's curly quotes, or bare. A quote counts only at the start of a word. */
const WORD = /\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|“([^”]*)”|([^\s"'“]\S*))(?!\S)/gsy;

/** What a comment's first line asks to approve. Undefined if it is no such command. */
export function parseApproveComment(body: string): { names: string[] | "all" } | { malformed: true } | undefined {
  const line = COMMAND.exec(body.trimStart())?.[1].trim();
  if (line === undefined) return undefined;
  if (line === "--all") return { names: "all" };
  const words = [...line.matchAll(WORD)];
  const isWhole = words.length > 0 && words.map(([text]) => text).join("") === line;
  if (!isWhole || words.some(([, , , , bare]) => bare?.startsWith("-"))) return { malformed: true };
  return {
    names: words.map(([, double, single, curly, bare]) => double?.replace(/\\(.)/gs, "$1") ?? single ?? curly ?? bare),
  };
}
