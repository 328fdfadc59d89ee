/** The constant parts of an object in a script, which is read and never run. */
import type { TextSpan } from "../css/syntax.ts";

export interface LiteralEntry {
  /** The keys that lead to it. In an array, a key is an index. */
  path: string[];
  /** The offset of its own key. */
  start: number;
  /** A string without its quotes, or a number. Undefined for any other expression. */
  value?: string;
  /** Around the expression. */
  span: TextSpan;
}

const STRING = ['"', "'", "`"].map((quote) => {
  const plain = String.raw`[^${quote}\\${quote === "`" ? "" : "\n"}]*`;
  return String.raw`${quote}${plain}(?:\\[^]${plain})*${quote}`;
}).join("|");
const TOKEN = new RegExp(String.raw`\s+|//.*|/\*[^]*?\*/|(${STRING}|=>|-?[\w$.]+|[^])`, "y");
const MAX_DEPTH = 16;

function constantOf(token: string): string | undefined {
  if (/^-?[\d.]+$/.test(token)) return token;
  return /^["'`]/.test(token) && !/\\|\$\{/.test(token) ? token.slice(1, -1) : undefined;
}

/** The entries of the object whose `{` is at an offset, with those of objects and arrays in it, or returned in it. */
export function readObject(script: string, offset: number): LiteralEntry[] {
  const entries: LiteralEntry[] = [];
  let token = "", at = offset, end = offset + 1;
  const next = (): string => {
    do {
      TOKEN.lastIndex = at = end;
      const found = TOKEN.exec(script);
      [token, end] = found ? [found[1], TOKEN.lastIndex] : ["", end];
    } while (token === undefined);
    return token;
  };
  const readValue = (path: string[], start: number): void => {
    const from = at, first = token;
    let depth = 0, count = 0, last = end, isNested = false, before = "";
    for (; token && (depth > 0 || !/^[,}\])]$/.test(token)); next(), count++) {
      const opens = count === 0 ? token === "{" || token === "[" : token === "{" && before.endsWith("=>(");
      before = before.slice(-2) + token;
      if (opens && path.length < MAX_DEPTH) {
        isNested = true;
        readMembers(path, token === "[");
      } else depth += Number(/^[{[(]$/.test(token)) - Number(/^[}\])]$/.test(token));
      last = end;
    }
    if (!isNested) {
      entries.push({ path, start, value: count === 1 ? constantOf(first) : undefined, span: [from, last] });
    }
  };
  const readMembers = (path: string[], isArray: boolean): void => {
    for (let index = 0; next() && !/^[}\])]$/.test(token); index++) {
      const start = at, key = isArray ? String(index) : constantOf(token) ?? token;
      if (!isArray && /^\s*:/.test(script.slice(end, end + 20))) next(), next();
      readValue([...path, key], start);
      if (token !== ",") return;
    }
  };
  readMembers([], false);
  return entries;
}
