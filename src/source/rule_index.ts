/** The written rules that a build could have made a served rule from. */
import { append } from "../collections.ts";
import { classesIn, nestSelector, replaceClasses, selectorKey, splitSelectors } from "../css/selectors.ts";
import type { WrittenBlock, WrittenDeclaration } from "../css/syntax.ts";
import { areSameParts, comparableParts } from "../css/values.ts";
import { OWN_CLASS, type Stylesheet } from "./stylesheets.ts";

export interface WrittenRule {
  sheet: Stylesheet;
  block: WrittenBlock;
}

/** What Vue, Astro, Angular and Svelte add to a selector, and what their users write to keep that off. */
const SCOPE =
  /\[(data-v|data-astro-cid|_ng\w+)-[^\]]*\]|:where\(\.(svelte|astro)-\w+\)|\.svelte-\w+|:where\(\[data-astro-cid-\w+\]\)/g;
const UNSCOPED = /:(?:global|deep)\(([^()]*)\)/g;

/** No class has more parts between underscores. */
const MOST_WORDS = 16;

function unscoped(selector: string): string {
  return selectorKey(selector.replace(SCOPE, "").replace(UNSCOPED, "$1"));
}

function keyOf(selector: string): string {
  return splitSelectors(unscoped(selector)).sort().join();
}

/** A selector without the names of its classes. */
function shapeOf(selector: string): string {
  return replaceClasses(unscoped(selector), () => ".");
}

/** The media and container queries around a block, in one spelling. */
export function conditionsOf({ atRules }: WrittenBlock): string {
  return atRules.filter((rule) => /^@(media|container)/.test(rule)).join().replace(/\s/g, "")
    .replace(/min-(\w+):/g, "$1>=").replace(/max-(\w+):/g, "$1<=");
}

/** Whether a preprocessor, a script or Tailwind works a value out. */
export function isComputed({ value }: WrittenDeclaration, { file }: Stylesheet): boolean {
  return /[$@]|\b(theme|v-bind)\(|--\w+\(/.test(value) || /\.(scss|less)$/.test(file.name) && /[(*+]/.test(value);
}

const known = new WeakMap<WrittenDeclaration, string[]>();

function partsOf(declaration: WrittenDeclaration): string[] {
  if (!known.has(declaration)) known.set(declaration, comparableParts(declaration.property, declaration.value));
  return known.get(declaration)!;
}

export function isSame(a: WrittenDeclaration, b: WrittenDeclaration): boolean {
  return a.property === b.property && (a.value === b.value || areSameParts(partsOf(a), partsOf(b)));
}

/** Those of a written rule's declarations that a served block has. */
export function keptIn(served: WrittenBlock, { sheet, block }: WrittenRule): WrittenDeclaration[] {
  return block.declarations.filter((written) =>
    served.declarations.some((each) =>
      each.property === written.property && (isSame(each, written) || isComputed(written, sheet))
    )
  );
}

/** What a module's class may have been called: `_title_1x2y3_7` and `card-module__8MrBpG__title` are from `title`. */
function localNames(served: string): Set<string> {
  const words = served.split("_", MOST_WORDS);
  return new Set(
    words.flatMap((_, start) => words.slice(start).map((_, count) => words.slice(start, start + count + 1).join("_"))),
  );
}

export class RuleIndex {
  readonly #byKey = new Map<string, WrittenRule[]>();
  /** Those of modules, by the shape of their selector and its first class. */
  readonly #renamed = new Map<string, WrittenRule[]>();
  /** Those that have no class of their own, by the shape of the selector that they will get. */
  readonly #unnamed = new Map<string, WrittenRule[]>();

  constructor(sheets: Stylesheet[]) {
    for (const sheet of sheets) {
      for (const block of sheet.blocks) {
        const rule = { sheet, block }, { selector } = block, { kind } = sheet, [first] = classesIn(selector);
        if (kind === "attribute") append(this.#unnamed, "", rule);
        else if (kind === "module" && first) append(this.#renamed, `${shapeOf(selector)} ${first}`, rule);
        else if (selector) append(this.#byKey, keyOf(selector), rule);
        if (kind === "script") {
          append(this.#unnamed, shapeOf(selector ? nestSelector(OWN_CLASS, selector) : OWN_CLASS), rule);
        }
      }
    }
  }

  /** Those with its selector. Failing that, those whose declarations together are its own. */
  candidates(served: WrittenBlock): WrittenRule[] {
    const names = classesIn(served.selector).map(localNames), shape = shapeOf(served.selector);
    const named = [
      ...this.#byKey.get(keyOf(served.selector)) ?? [],
      ...[...names[0] ?? []].flatMap((name) => this.#renamed.get(`${shape} ${name}`) ?? [])
        .filter(({ block }) => classesIn(block.selector).every((name, i) => names[i]?.has(name))),
    ];
    if (named.length > 0) return named;
    const held = (this.#unnamed.get(shape) ?? []).filter((rule) =>
      keptIn(served, rule).length === rule.block.declarations.length &&
      rule.block.declarations.some((each) => !isComputed(each, rule.sheet))
    );
    const properties = new Set(held.flatMap(({ block }) => block.declarations.map(({ property }) => property)));
    // A library adds prefixed properties for other browsers.
    return served.declarations.every(({ property }) => properties.has(property) || /^-\w/.test(property)) ? held : [];
  }
}
