/** Reads CSS as it was written, with the place of each declaration. The CSSOM keeps neither spelling nor place. */

export interface WrittenDeclaration {
  property: string;
  /** Without `!important`. */
  value: string;
  important: boolean;
  /** Offsets in the text: of the property, and around the value with its `!important`. */
  start: number;
  valueStart: number;
  valueEnd: number;
}

/** Declarations that follow each other, and the selector of the nearest rule around them. */
export interface WrittenBlock {
  selector: string;
  declarations: WrittenDeclaration[];
}

const COMMENT = /\/\*[^]*?(?:\*\/|$)/g;
const TOKEN = /\\[^]|\/\*[^]*?(?:\*\/|$)|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|url\([^"')]*\)|[{};()]|$/g;
const IMPORTANT = /\s*!\s*important$/i;

function blankComments(text: string): string {
  return text.replace(TOKEN, (token) => token.startsWith("/*") ? " ".repeat(token.length) : token);
}

function readDeclaration(text: string, offset: number): WrittenDeclaration | undefined {
  const [head, space, property] = /^(\s*)([\w\u0080-\uffff-]+)\s*:\s*/.exec(text) ?? [];
  if (!head) return undefined;
  const whole = text.slice(head.length).trimEnd(), valueStart = offset + head.length;
  return {
    property,
    value: whole.replace(IMPORTANT, ""),
    important: IMPORTANT.test(whole),
    start: offset + space.length,
    valueStart,
    valueEnd: valueStart + whole.length,
  };
}

/** The blocks of a stylesheet, in order. The text of a `style` attribute is one block with no selector. */
export function readBlocks(css: string): WrittenBlock[] {
  const text = blankComments(css), blocks: WrittenBlock[] = [], selectors = [""];
  let open: WrittenBlock | undefined, start = 0, depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "(") depth++;
    else if (token === ")") depth = Math.max(0, depth - 1);
    if (!/^[{};]?$/.test(token) || (token === ";" && depth > 0)) continue;
    const before = text.slice(start, index);
    if (token === "{") {
      const prelude = before.trim().replace(/\s+/g, " ");
      selectors.push(prelude.startsWith("@") ? selectors.at(-1)! : prelude);
    } else {
      const declaration = readDeclaration(before, start);
      if (declaration && !open) blocks.push(open = { selector: selectors.at(-1)!, declarations: [] });
      if (declaration) open!.declarations.push(declaration);
      if (token === "}" && selectors.length > 1) selectors.pop();
    }
    if (token !== ";") open = undefined;
    [start, depth] = [index + 1, 0];
  }
  return blocks;
}

/** A value's components. A function is one, and so is each `/` and `,` between them. */
export function splitValue(value: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const [token] of value.replace(COMMENT, " ").matchAll(/"[^"]*"|'[^']*'|[^]/g)) {
    depth += Number(token === "(") - Number(token === ")");
    if (depth === 0 && /^[\s,/]$/.test(token)) parts.push(token.trim(), "");
    else parts[parts.length - 1] += token;
  }
  return parts.filter(Boolean);
}

export function joinValue(parts: string[]): string {
  return parts.join(" ").replace(/ ,/g, ",").replace(/ \/ /g, "/");
}

/** The number, from 1, of the line that holds an offset. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
