/** The written rules that a build could have made a served rule from. */
import { append } from "../collections.ts";
import { classesIn, nestSelector, replaceClasses, selectorKey, splitSelectors } from "../css/selectors.ts";
import type { WrittenBlock, WrittenDeclaration } from "../css/syntax.ts";
import { isSameValue } from "../css/values.ts";
import { OWN_CLASS, type Stylesheet } from "./stylesheets.ts";

export interface WrittenRule {
  sheet: Stylesheet;
  block: WrittenBlock;
}

/** What Vue, Astro, Angular and Svelte add to a selector, and what their users write to keep that off. */
const SCOPE =
  /\[(data-v|data-astro-cid|_ng\w+)-[^\]]*\]|:where\(\.(svelte|astro)-\w+\)|\.svelte-\w+|:where\(\[data-astro-cid-\w+\]\)/g;
const UNSCOPED = /:(?:global|deep)\(([^()]*)\)/g;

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

export function isSame(a: WrittenDeclaration, b: WrittenDeclaration): boolean {
  return a.property === b.property && isSameValue(a.property, a.value, b.value);
}

/** Those of a written rule's declarations that a served block has. */
export function keptIn(served: WrittenBlock, { sheet, block }: WrittenRule): WrittenDeclaration[] {
  return block.declarations.filter((written) =>
    served.declarations.some((each) =>
      each.property === written.property && (isSame(each, written) || isComputed(written, sheet))
    )
  );
}

/** `_title_1x2y3_7`, `card-module__8MrBpG__title` and `card_title__x7Kq2` are each made from `title`. */
function isRenamed(served: string, written: string): boolean {
  return served === written || `_${served}_`.includes(`_${written}_`);
}

export class RuleIndex {
  readonly #byKey = new Map<string, WrittenRule[]>();
  /** Those whose classes get other names. */
  readonly #byShape = new Map<string, WrittenRule[]>();

  constructor(sheets: Stylesheet[]) {
    for (const sheet of sheets) {
      for (const block of sheet.blocks) {
        const rule = { sheet, block }, { selector } = block;
        if (sheet.kind === "module") append(this.#byShape, shapeOf(selector), rule);
        else if (sheet.kind === "attribute") append(this.#byShape, "", rule);
        else if (selector) append(this.#byKey, keyOf(selector), rule);
        if (sheet.kind === "script") {
          append(this.#byShape, shapeOf(selector ? nestSelector(OWN_CLASS, selector) : OWN_CLASS), rule);
        }
      }
    }
  }

  /** Those with its selector. Failing that, those whose declarations together are its own. */
  candidates(served: WrittenBlock): WrittenRule[] {
    const names = classesIn(served.selector), alike = this.#byShape.get(shapeOf(served.selector)) ?? [];
    const named = [
      ...this.#byKey.get(keyOf(served.selector)) ?? [],
      ...alike.filter(({ sheet, block }) =>
        sheet.kind === "module" && classesIn(block.selector).every((name, i) => isRenamed(names[i], name))
      ),
    ];
    if (named.length > 0) return named;
    const held = alike.filter((rule) =>
      rule.sheet.kind !== "module" && keptIn(served, rule).length === rule.block.declarations.length &&
      rule.block.declarations.some((each) => !isComputed(each, rule.sheet))
    );
    const properties = new Set(held.flatMap(({ block }) => block.declarations.map(({ property }) => property)));
    // A library adds prefixed properties for other browsers.
    return served.declarations.every(({ property }) => properties.has(property) || /^-\w/.test(property)) ? held : [];
  }
}
