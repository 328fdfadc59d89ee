/** Finding the line that changed a text, a class or an element. */
import { append } from "../collections.ts";
import type { DomEdit } from "../results/review.ts";
import { subjectNames } from "./style_sources.ts";
import type { ChangeBlock, DiffLine, DiffSide } from "./unified_diff.ts";

type LineMatch = { kind: "class" | "text" | "markup"; line: DiffLine };

const OPPOSITE = { added: "removed", removed: "added" } as const;

/** Words, whole numbers such as `1.2.3`, and single marks. */
function splitWords(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+(?:[.,]\d+)*|\S/gu) ?? [];
}

/** The words of a text from the report, less any that cutting it short may have broken. */
function wholeWords(text: string = ""): string[] {
  return splitWords(text.replace(/^…[\p{L}\p{N}]*|[\p{L}\p{N}]*…$/gu, ""));
}

/** Equal for the class `promo-banner` and the component `PromoBanner`. */
function identifiers(text: string): string[] {
  return (text.match(/[\w-]+/g) ?? []).map((name) => name.replace(/[-_]/g, "").toLowerCase());
}

function without(words: string[], others: string[]): string[] {
  const known = new Set(others);
  return words.filter((word) => !known.has(word));
}

/** Whether words are unlikely to be in a diff by chance, as a number or a short word is. */
function isDistinctive(words: string[]): boolean {
  return (words.join("").match(/\p{L}/gu) ?? []).length >= 4;
}

/** A line's words, or a block's on one side, with a space on each side of each. */
function spaced(words: string[]): string {
  return ` ${words.join(" ")} `;
}

/** Whether one side of a block has a run of words more often than the other side. */
function hasMore(block: Record<DiffSide, string>, side: DiffSide, words: string[]): boolean {
  const count = (text: string): number => text.split(spaced(words)).length;
  return count(block[side]) > count(block[OPPOSITE[side]]);
}

/** Whether a line names a class alone, or in a quoted list with another of the element's. Other lists are others'. */
function givesClass(text: string, name: string, classes: string[]): boolean {
  const list = text.split(/["'`]/).map((part) => part.split(/\s+/)).find((words) => words.includes(name));
  const others = list?.filter((word) => word !== name && /^[\w:/.-]+$/.test(word)) ?? [];
  return text.includes(name) && (others.length === 0 || others.some((other) => classes.includes(other)));
}

export class MarkupSources {
  readonly #byWord = new Map<string, DiffLine[]>();
  readonly #byIdentifier = new Map<string, DiffLine[]>();
  readonly #byText = new Map<string, DiffLine[]>();
  readonly #blockWords = new Map<ChangeBlock, Record<DiffSide, string>>();

  constructor(lines: DiffLine[]) {
    for (const line of lines) {
      const { side, text, path, block } = line, words = splitWords(text);
      for (const word of new Set(words)) append(this.#byWord, `${side} ${word}`, line);
      for (const name of new Set(identifiers(text))) append(this.#byIdentifier, `${side} ${name}`, line);
      if (isDistinctive(words)) append(this.#byText, `${path}\n${text.trim()}`, line);
      if (!this.#blockWords.has(block)) this.#blockWords.set(block, { added: " ", removed: " " });
      if (words.length > 0) this.#blockWords.get(block)![side] += spaced(words).slice(1);
    }
  }

  /** The first line with a word, in a block that `test` accepts. Each block is tried once. */
  #search(side: DiffSide, word: string, test: (words: Record<DiffSide, string>) => boolean): DiffLine | undefined {
    let tried: ChangeBlock | undefined;
    return this.#byWord.get(`${side} ${word}`)?.find(({ block }) =>
      block !== tried && test(this.#blockWords.get(tried = block)!)
    );
  }

  /** Where a run of words was written, or deleted. It may be wrapped over lines. `key` is the word to point at. */
  #findPhrase(side: DiffSide, words: string[], key: string = words[0]): DiffLine | undefined {
    return this.#search(side, key, (block) => hasMore(block, side, words));
  }

  /** Where one value became another: whole, or in a template or as data, by the words that differ. */
  #findValue({ from, to }: DomEdit): DiffLine | undefined {
    const [old, now] = [wholeWords(from), wholeWords(to)];
    const [lost, gained] = [without(old, now), without(now, old)];
    const isReplacement = (block: Record<DiffSide, string>): boolean => {
      const has = (side: DiffSide, words: string[]): boolean => words.every((word) => hasMore(block, side, [word]));
      if (!has("added", gained) || !has("removed", lost)) return false;
      const [added, removed] = [block.added.split(" "), block.removed.split(" ")];
      return isDistinctive([...lost, ...gained]) || without(without(added, removed), gained).length === 0;
    };
    return (lost.length > 0 ? this.#search("added", gained[0], isReplacement) : undefined) ??
      (isDistinctive(now) ? this.#findPhrase("added", now, gained[0]) : undefined) ??
      (isDistinctive(old) ? this.#findPhrase("removed", old, lost[0]) : undefined);
  }

  /** Every class that came must be on an added line; if none came, every one that went, on a removed line. */
  #findClasses({ from = "", to = "" }: DomEdit): DiffLine | undefined {
    const [old, now] = [from, to].map((value) => value.split(/\s+/).filter((name) => name && !name.includes("…")));
    const [lost, gained] = [without(old, now), without(now, old)];
    const [side, names] = gained.length > 0 ? ["added", gained] as const : ["removed", lost] as const;
    const classes = side === "added" ? now : old;
    const lines = names.map((name) => {
      const words = splitWords(name);
      return this.#byWord.get(`${side} ${words[0]}`)?.find(({ text, block }) =>
        givesClass(text, name, classes) && hasMore(this.#blockWords.get(block)!, side, words)
      );
    });
    return lines.every(Boolean) ? lines[0] : undefined;
  }

  /** An element is known by its first words, or else by its id, class or test id. */
  #findElement(side: DiffSide, { selector, from, to }: DomEdit): DiffLine | undefined {
    const words = wholeWords(from ?? to);
    // The excerpt may run on into the next element, so shorter starts of it are tried.
    for (let length = words.length; isDistinctive(words.slice(0, length)); length--) {
      const line = this.#findPhrase(side, words.slice(0, length));
      const isWhole = ["><", '""', "''"].some(([open, close]) => line?.text.includes(open + words[0] + close));
      if (line && (length > 1 || words.length === 1 || isWhole)) return line;
    }
    const names = subjectNames(selector.replace(/(^|[\s>])[a-z][\w-]*(?=[.#:[]|$)/g, "$1*")).flatMap(identifiers);
    return names.map((name) => {
      const others = new Set(this.#byIdentifier.get(`${OPPOSITE[side]} ${name}`)?.map(({ block }) => block));
      return this.#byIdentifier.get(`${side} ${name}`)?.find(({ block }) => !others.has(block));
    }).find(Boolean);
  }

  /** A line that moved, in a hunk that names the parent. */
  #findMove({ selector }: DomEdit): DiffLine | undefined {
    const names = subjectNames(selector).flatMap(identifiers), tried = new Set<string[]>();
    for (const lines of this.#byText.values()) {
      const moved = lines.some(({ side }) => side === "removed") && lines.find(({ side }) => side === "added");
      if (!moved || tried.has(moved.block.hunk)) continue;
      tried.add(moved.block.hunk);
      if (identifiers(moved.block.hunk.join(" ")).some((name) => names.includes(name))) return moved;
    }
    return undefined;
  }

  find(edit: DomEdit): LineMatch | undefined {
    const match = (kind: LineMatch["kind"], line?: DiffLine): LineMatch | undefined => line && { kind, line };
    if (edit.kind === "text") return match("text", this.#findValue(edit));
    if (edit.kind === "reordered") return match("markup", this.#findMove(edit));
    if (edit.kind !== "attribute") return match("markup", this.#findElement(edit.kind, edit));
    if (edit.attribute === "class") return match("class", this.#findClasses(edit));
    // An attribute with no value, such as `disabled`, has only its name to go by.
    const named = edit.from || edit.to ? edit : { ...edit, [edit.to === undefined ? "from" : "to"]: edit.attribute };
    return match("markup", this.#findValue(named));
  }
}
