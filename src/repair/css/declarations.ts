/** The declarations that a person could edit or add to restyle an element. */
import { append, minBy } from "../../collections.ts";
import { type Layout, lineage, selectorOf } from "../../page/layout.ts";
import { type Declaration, type Rule, soleClass } from "./rules.ts";
import { splitValue } from "./syntax.ts";

type Host = Pick<Rule, "selector" | "sheet" | "file" | "added" | "media" | "elements" | "isNarrow">;

const VARIABLE = /var\(\s*(--[^\s,)]+)/g;

/** A class that sets one thing, as `.mb-0` does. */
export function isUtility(rule: Rule): boolean {
  const { isGenerated, selector, declarations } = rule;
  return isGenerated ||
    (soleClass(selector) !== undefined && declarations.length <= 2 && declarations.every(({ important }) => important));
}

/** Whether a property sets all that another does. */
function sets(written: string, wanted: string): boolean {
  return written === wanted ||
    (/^(margin|padding|background|border|font)$/.test(written) && wanted.startsWith(`${written}-`) &&
      !/radius|^font-(family|weight)/.test(wanted));
}

export class Declarations {
  readonly #layout: Layout;
  readonly #ofElement = new Map<number, Rule[]>();
  readonly #variables = new Map<string, Declaration[]>();
  readonly #users = new Map<string, Set<string>>();
  readonly #added = new Map<string, Rule>();
  readonly #narrowHosts = new Map<number, Host | undefined>();
  /** The user's last stylesheet. */
  readonly #home: Pick<Rule, "sheet" | "file">;

  constructor(layout: Layout, rules: Rule[]) {
    const own = rules.filter(({ file, sheet }) => file && sheet !== undefined && !file.name.includes(".module."));
    const { sheet, file } = own.findLast(({ file }) => /css$/.test(file!.name)) ?? own.at(-1) ?? {};
    [this.#layout, this.#home] = [layout, { sheet, file }];
    for (const { property, value } of rules.flatMap(({ declarations }) => declarations)) {
      for (const [, name] of value.matchAll(VARIABLE)) {
        this.#users.set(name, (this.#users.get(name) ?? new Set()).add(property));
      }
    }
    for (const rule of rules) {
      for (const element of rule.elements) append(this.#ofElement, element, rule);
      for (const each of rule.declarations) {
        if (each.property.startsWith("--")) append(this.#variables, each.property, each);
      }
    }
  }

  /** Those that are written for an element, whether or not they win. */
  writtenFor(element: number): Declaration[] {
    return (this.#ofElement.get(element) ?? []).flatMap(({ declarations }) => declarations);
  }

  /** The declarations of the custom properties that a declaration uses, at any remove. */
  variablesOf(declaration: Declaration): Declaration[] {
    const found = new Set([declaration]);
    for (const { value } of found) {
      for (const [, name] of value.matchAll(VARIABLE)) {
        for (const each of this.#variables.get(name) ?? []) {
          found.add(each);
        }
      }
    }
    return [...found].slice(1);
  }

  /** How many different properties take their value from a custom property. */
  usersOf({ property }: Declaration): number {
    return this.#users.get(property)?.size ?? 0;
  }

  #declare(host: Host, declaration: Omit<Declaration, "rule" | "origin">): Declaration {
    const { selector, sheet, media, added = selector } = host, key = `${sheet} ${media} ${selector}`;
    if (!this.#added.has(key)) this.#added.set(key, { ...host, added, declarations: [] });
    const rule = this.#added.get(key)!,
      known = rule.declarations.find(({ property, value }) =>
        property === declaration.property && (value === declaration.value || !declaration.overrides)
      );
    if (!known) rule.declarations.push({ ...declaration, rule, origin: () => undefined });
    return known ?? rule.declarations.at(-1)!;
  }

  #beside(rule: Rule): Host {
    const { selector, elements, media } = rule, added = rule.added ?? rule.declarations[0]?.origin()?.selector;
    return { ...rule.file ? { sheet: rule.sheet, file: rule.file } : this.#home, selector, added, elements, media };
  }

  #own(element: number): Host {
    const layout = this.#layout, selector = selectorOf(layout, element);
    return {
      ...this.#home,
      selector,
      elements: [
        element,
        ...[...layout.elements.keys()].filter((at) => at !== element && selectorOf(layout, at) === selector),
      ],
    };
  }

  /** What to edit so as to change a declaration for an element: itself, if a person can. */
  editable(declaration: Declaration, element: number): Declaration {
    const { rule } = declaration, standIn = { ...declaration, overrides: declaration };
    if (rule.isGenerated) return this.#declare(this.#own(element), standIn);
    return declaration.origin() || !rule.selector ? declaration : this.#declare(this.#beside(rule), standIn);
  }

  /** A declaration that an element lacks, under the selector of its narrowest rule or else under one of its own. */
  lacking(element: number, property: string, value: string): Declaration | undefined {
    const rules = this.#ofElement.get(element) ?? [];
    const fitting = rules.filter((rule) =>
      /[.#]|^(body|main|header|footer|nav|h1)\b/.test(rule.selector) && !/[,*]|::/.test(rule.selector) &&
      !isUtility(rule)
    );
    const narrowest = minBy(fitting.toReversed(), ({ elements }) => elements.length);
    const isWritten = rules.some((rule) =>
      (!rule.selector || rule.selector === narrowest?.selector) &&
      rule.declarations.some((each) => sets(each.property, property))
    );
    const parts = splitValue(value).map((text) => ({ text, resolved: text }));
    return isWritten ? undefined : this.#declare(narrowest ? this.#beside(narrowest) : this.#own(element), {
      property,
      value,
      important: false,
      parts,
    });
  }

  /** The same for one of several like elements alone, if what holds it sets it apart. */
  narrowed(element: number, property: string, value: string): Declaration | undefined {
    if (!this.#narrowHosts.has(element)) {
      const layout = this.#layout, { selector, elements: like } = this.#own(element);
      const depth = selector.split(" > ").length;
      const isOnlyAround = (holder: number): boolean =>
        layout.elements[holder].classes.length > 0 &&
        like.every((other) =>
          other === element ||
          lineage(layout, other).slice(depth).every((at) => selectorOf(layout, at) !== selectorOf(layout, holder))
        );
      const holder = like.length > 1 ? lineage(layout, element).slice(depth, depth + 3).find(isOnlyAround) : undefined;
      this.#narrowHosts.set(
        element,
        holder === undefined ? undefined : {
          ...this.#home,
          selector: `${selectorOf(layout, holder)} ${selector}`,
          elements: [element],
          isNarrow: true,
        },
      );
    }
    const host = this.#narrowHosts.get(element), parts = splitValue(value).map((text) => ({ text, resolved: text }));
    return host && this.#declare(host, { property, value, important: false, parts });
  }

  /** The same declaration in a new rule that holds only under a media query. Undefined for a `style` attribute. */
  scoped(declaration: Declaration, media: string): Declaration | undefined {
    const { rule } = declaration;
    return rule.selector
      ? this.#declare({ ...this.#beside(rule), media }, {
        ...declaration,
        overrides: declaration.overrides ?? (rule.added ? undefined : declaration),
      })
      : undefined;
  }
}
