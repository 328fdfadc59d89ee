/** Declarations that the stylesheets lack, or hold where nobody can edit them. Each goes in a new rule. */
import type { Page } from "../../browser/page.ts";
import { minBy } from "../../collections.ts";
import { onBench } from "../page/bench.ts";
import type { Layout } from "../page/in_page_layout.ts";
import { addRules } from "../page/in_page_styles.ts";
import { type Declaration, type Part, type Rule, soleClass } from "./rules.ts";

type Host = Pick<Rule, "selector" | "sheet" | "file" | "added">;

const SHORTHAND = /^margin|^padding|gap$/;

/** A class that sets one thing, as `.mb-0` does. */
export function isUtility(rule: Rule): boolean {
  const { isGenerated, selector, declarations } = rule;
  return isGenerated ||
    (soleClass(selector) !== undefined && declarations.length <= 2 && declarations.every(({ important }) => important));
}

/** A selector for an element and those like it, by its id or classes, or else by those of its parent. */
export function selectorOf(layout: Layout, element: number): string {
  const { id, classes, tag, parent } = layout.elements[element];
  if (classes.length > 0) return `.${classes.join(".")}`;
  if (id) return `#${id}`;
  return parent < 0 || tag === "body" ? tag : `${selectorOf(layout, parent)} > ${tag}`;
}

export class Overrides {
  readonly #page: Page;
  readonly #rules: Rule[];
  readonly #added = new Map<string, Promise<Rule>>();
  /** The user's last stylesheet. */
  readonly #home: Pick<Rule, "sheet" | "file">;

  constructor(page: Page, rules: Rule[]) {
    const { sheet, file } =
      rules.findLast(({ file, sheet }) => file && sheet !== undefined && !file.name.includes(".module.")) ?? {};
    [this.#page, this.#rules, this.#home] = [page, rules, { sheet, file }];
  }

  async #declare(host: Host, declaration: Omit<Declaration, "rule" | "origin">): Promise<Declaration> {
    const { selector, sheet, file, added = selector } = host, key = `${sheet} ${selector}`;
    if (!this.#added.has(key)) {
      const adding = onBench(this.#page, addRules, [{ sheet, selector }]);
      this.#added.set(key, adding.then(([made]) => ({ ...made, selector, sheet, file, added, declarations: [] })));
    }
    const rule = await this.#added.get(key)!;
    const known = rule.declarations.find(({ property }) => property === declaration.property);
    if (!known) rule.declarations.push({ ...declaration, rule, origin: () => undefined });
    return known ?? rule.declarations.at(-1)!;
  }

  #beside(rule: Rule): Host {
    const added = rule.declarations[0]?.origin()?.selector;
    return { ...rule.file ? { sheet: rule.sheet, file: rule.file } : this.#home, selector: rule.selector, added };
  }

  /**
   * What to edit so as to change a declaration for some elements: itself, if a person can. Of several that set one
   * property, the first to be asked about is the one that is overridden.
   */
  async editable(declaration: Declaration, layout: Layout, elements: number[]): Promise<Declaration[]> {
    const { rule } = declaration, standIn = { ...declaration, overrides: declaration };
    if (!rule.isGenerated) {
      return [declaration.origin() || !rule.selector ? declaration : await this.#declare(this.#beside(rule), standIn)];
    }
    const selectors = new Set(elements.map((element) => selectorOf(layout, element)));
    return await Promise.all([...selectors].map((selector) => this.#declare({ ...this.#home, selector }, standIn)));
  }

  /** A declaration that an element lacks, under the selector of its narrowest rule or else under one of its own. */
  async missing(layout: Layout, element: number, property: string, part: Part): Promise<Declaration | undefined> {
    const own = this.#rules.filter((rule) => rule.elements.includes(element));
    const fitting = own.filter((rule) =>
      /[.#]/.test(rule.selector) && !/[,*]|::/.test(rule.selector) && !isUtility(rule)
    );
    const narrowest = minBy(fitting.toReversed(), ({ elements }) => elements.length);
    if (
      narrowest?.declarations.some((declaration) =>
        [property, SHORTHAND.exec(property)?.[0]].includes(declaration.property)
      )
    ) return undefined;
    const host = narrowest ? this.#beside(narrowest) : { ...this.#home, selector: selectorOf(layout, element) };
    return await this.#declare(host, { property, value: part.text, important: false, parts: [part] });
  }
}
