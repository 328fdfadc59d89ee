/**
 * Reads CSS as it was written, with the place of each declaration. The CSSOM keeps neither spelling nor place.
 *
 * Of postcss this takes the tokenizer alone. Its parser gives up on mistakes that a browser passes over, and reads
 * environment variables that the sandbox hides.
 */
import tokenizer from "postcss/lib/tokenize";
import { nestSelector } from "./selectors.ts";

export type TextSpan = [start: number, end: number];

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

/** Declarations that follow each other in one rule. */
export interface WrittenBlock {
  /** That of the nearest rule around them, and the same joined with those of the rules around that. */
  ownSelector: string;
  selector: string;
  /** The preludes of the at-rules around them, the outermost first. */
  atRules: string[];
  /** The offset of the prelude before the nearest `{`. */
  start: number;
  declarations: WrittenDeclaration[];
  /** The class lists of Tailwind's `@apply`. */
  applied: TextSpan[];
}

type BlockScope = Omit<WrittenBlock, "declarations" | "applied">;

/** A text without its comments, and what ended it: `{`, `}`, `;` or nothing. */
interface Statement {
  text: string;
  start: number;
  end: string;
}

const IMPORTANT = /!\s*important$/i;

function* statementsOf(css: string): Generator<Statement> {
  const tokens = tokenizer({ css }, { ignoreErrors: true });
  let text = "", start = 0, depth = 0;
  while (!tokens.endOfFile()) {
    const [kind, token]: [string, string] = tokens.nextToken();
    if (kind === "(") depth++;
    else if (kind === ")") depth = Math.max(0, depth - 1);
    if (kind === "{" || kind === "}" || (kind === ";" && depth === 0)) {
      yield { text, start, end: kind };
      [text, start, depth] = ["", tokens.position(), 0];
    } else text += kind === "comment" ? " ".repeat(token.length) : token;
  }
  yield { text, start, end: "" };
}

function readDeclaration({ text, start }: Statement): WrittenDeclaration | undefined {
  const [head, space, property] = /^(\s*)([\w\u0080-\ufefe-]+\*?)\s*:\s*/.exec(text) ?? [];
  if (!head) return undefined;
  const whole = text.slice(head.length).trimEnd(), valueStart = start + head.length;
  return {
    property,
    value: whole.replace(IMPORTANT, "").trimEnd(),
    important: IMPORTANT.test(whole),
    start: start + space.length,
    valueStart,
    valueEnd: valueStart + whole.length,
  };
}

function enter(outer: BlockScope, { text, start: offset }: Statement): BlockScope {
  const prelude = text.trim().replace(/\s+/g, " "), start = offset + text.length - text.trimStart().length;
  return prelude.startsWith("@")
    ? { ...outer, start, atRules: [...outer.atRules, prelude] }
    : { ...outer, start, ownSelector: prelude, selector: nestSelector(outer.selector, prelude) };
}

/**
 * The blocks of a stylesheet, in order. The text of a `style` attribute is one block with no selector.
 *
 * @param offset Where the text starts in its file. It is added to each place.
 */
export function readBlocks(css: string, offset: number = 0): WrittenBlock[] {
  const blocks: WrittenBlock[] = [],
    scopes: BlockScope[] = [{ ownSelector: "", selector: "", atRules: [], start: offset }];
  let open: WrittenBlock | undefined;
  const block = (): WrittenBlock =>
    open ??= blocks[blocks.push({ ...scopes.at(-1)!, declarations: [], applied: [] }) - 1];
  for (const statement of statementsOf(css)) {
    const { text, end } = statement, start = statement.start += offset;
    if (end === "{") scopes.push(enter(scopes.at(-1)!, statement));
    else {
      const declaration = readDeclaration(statement), apply = /^\s*@apply\s+/.exec(text);
      if (declaration) block().declarations.push(declaration);
      if (apply) block().applied.push([start + apply[0].length, start + text.trimEnd().length]);
      if (end === "}" && scopes.length > 1) scopes.pop();
    }
    if (end !== ";") open = undefined;
  }
  return blocks;
}

/** Those of a `style` attribute, or of a rule's `cssText`. */
export function readDeclarations(css: string): WrittenDeclaration[] {
  return readBlocks(css).flatMap(({ declarations }) => declarations);
}

export function blockText(declarations: Pick<WrittenDeclaration, "property" | "value" | "important">[]): string {
  return declarations.map(({ property, value, important }) => `${property}: ${value}${important ? " !important" : ""};`)
    .join(" ");
}
