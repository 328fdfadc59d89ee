/** The declarations that a person could edit or add to restyle an element. */
import { append, minBy } from "../../collections.ts";
import { soleClass } from "../../css/selectors.ts";
import { sets } from "../../page/css_properties.ts";
import { type Layout, type Measured, numbersOf } from "../../page/layout.ts";
import { lineage } from "../../page/page_tree.ts";
import { Selectors } from "../../page/selectors.ts";
import { type Host, Hosts } from "./hosts.ts";
import { type Declaration, type Rule, type Styles, toParts } from "./rules.ts";
import { Swaps } from "./swaps.ts";

const VARIABLE = /var\(\s*(--[^\s,)]+)/g;

/** A class that sets one thing, as `.mb-0` does. */
export function isUtility(rule: Rule): boolean {
  const { isGenerated, selector, declarations } = rule;
  return isGenerated ||
    (soleClass(selector) !== undefined && declarations.length <= 2 && declarations.every(({ important }) => important));
}

/** Whether a declaration is the user's to change. A framework's resets and the defaults of its theme are not. */
function isOpen({ rule, givenBy, origin, property }: Declaration): boolean {
  if (property.startsWith("--")) return origin !== undefined || !rule.isFromFramework;
  return !rule.isGenerated || givenBy !== undefined;
}

export class Declarations {
  readonly #layout: Layout;
  readonly #ofElement = new Map<number, Rule[]>();
  readonly #variables = new Map<string, Declaration[]>();
  readonly #users = new Map<string, Set<string>>();
  readonly #added = new Map<string, Rule>();
  readonly #narrowHosts = new Map<number, Host | undefined>();
  readonly #swaps: Swaps;
  readonly #hosts: Hosts;

  constructor(layout: Layout, styles: Styles) {
    const rules = styles.rules.filter(({ elements }) => elements.length > 0), swaps = new Swaps(layout, styles);
    [this.#layout, this.#swaps, this.#hosts] = [layout, swaps, new Hosts(styles, (name) => swaps.isUtility(name))];
    for (const { property, value } of rules.flatMap(({ declarations }) => declarations)) {
      for (const [, name] of value.matchAll(VARIABLE)) {
        this.#users.set(name, (this.#users.get(name) ?? new Set()).add(property));
      }
    }
    for (const rule of rules) {
      for (const element of rule.elements) append(this.#ofElement, element, rule);
      for (const each of rule.declarations) {
        if (each.property.startsWith("--") && isOpen(each)) append(this.#variables, each.property, each);
      }
    }
  }

  /** Those that are written for an element, whether or not they win. */
  writtenFor(element: number): Declaration[] {
    const isFor = ({ givenBy }: Declaration): boolean =>
      !givenBy || givenBy.list !== undefined || this.#swaps.ownerOf(givenBy, element) !== undefined;
    return (this.#ofElement.get(element) ?? []).flatMap(({ declarations }) =>
      declarations.filter((each) => isOpen(each) && isFor(each))
    );
  }

  /** The declarations of the tokens and custom properties that a declaration uses, at any remove. */
  variablesOf(declaration: Declaration): Declaration[] {
    const found = new Set([declaration, declaration.token ?? declaration]);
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

  #declare(host: Host, declaration: Omit<Declaration, "rule">): Declaration {
    const { selector, sheet, media, home, added = selector } = host;
    const key = `${sheet} ${home?.file.name} ${home?.start} ${media} ${selector}`;
    if (!this.#added.has(key)) this.#added.set(key, { ...host, added, declarations: [] });
    const rule = this.#added.get(key)!,
      known = rule.declarations.find(({ property, value }) =>
        property === declaration.property && (value === declaration.value || !declaration.overrides)
      );
    if (!known) rule.declarations.push({ ...declaration, rule, origin: undefined });
    return known ?? rule.declarations.at(-1)!;
  }

  #own(element: number): Host {
    const { elements } = this.#layout, selector = Selectors.like(elements[element]);
    const like = numbersOf(elements.filter((other) => other.number !== element && Selectors.like(other) === selector));
    return this.#hosts.own(selector, [element, ...like]);
  }

  /**
   * What to edit so as to change a declaration for an element. One that nobody wrote is overridden, if the user has a
   * sheet that can. Otherwise it is tried where it is, so that the value is right even if no patch can be made.
   */
  editable(declaration: Declaration, element: number): Declaration {
    const { rule, origin, givenBy } = declaration;
    if (givenBy) return this.#swaps.of(declaration, element);
    const host = origin || !rule.selector || rule.written?.[1] ? undefined : this.#hosts.beside(rule);
    return host?.home ? this.#declare(host, { ...declaration, overrides: declaration }) : declaration;
  }

  /** A declaration that an element lacks, under the selector of its narrowest rule or else under one of its own. */
  lacking(element: number, property: string, value: string): Declaration | undefined {
    const rules = this.#ofElement.get(element) ?? [];
    const fitting = rules.filter((rule) =>
      /[.#]|^(body|main|header|footer|nav|h1)\b/.test(rule.selector) && !/[,*]|::/.test(rule.selector) &&
      !isUtility(rule)
    );
    const narrowest = minBy(fitting.toReversed(), ({ elements }) => elements.length);
    // It is edited within a shorthand that is named for it, but for a font's family and weight.
    const holds = ({ property: written }: Declaration): boolean =>
      sets(written, property) && property.startsWith(written) &&
      !(written === "font" && /^font-(family|weight)/.test(property));
    const isWritten = rules.some((rule) =>
      (!rule.selector || rule.selector === narrowest?.selector) &&
      rule.declarations.some(holds)
    );
    if (isWritten) return undefined;
    if (!narrowest && this.#swaps.takesClasses(element)) {
      return this.#swaps.added(element, property, value, this.writtenFor(element));
    }
    const host = narrowest ? this.#hosts.beside(narrowest) : this.#own(element);
    return this.#declare(host, { property, value, important: false, parts: toParts(value) });
  }

  /** A field's placeholder takes no colour from the field, and needs a rule of its own. */
  forPlaceholder(element: number, property: string, value: string): Declaration | undefined {
    if (this.#ofElement.get(element)?.some(({ selector }) => selector.includes("::placeholder"))) return undefined;
    const { selector, elements } = this.#own(element);
    const host = this.#hosts.own(`${selector}::placeholder`, elements);
    return this.#declare(host, { property, value, important: false, parts: toParts(value) });
  }

  /** A selector that sets an element apart from those like it: by what holds it, or as the first or last among them. */
  #narrowHost(element: number): Host | undefined {
    const { elements } = this.#layout, { selector, elements: like } = this.#own(element);
    if (like.length === 1) return undefined;
    const depth = selector.split(" > ").length;
    const isOnlyAround = (holder: Measured): boolean =>
      (holder.classes.length > 0 || holder.attributes.has("id")) &&
      like.every((other) =>
        other === element ||
        lineage(elements[other]).slice(depth).every((above) => Selectors.like(above) !== Selectors.like(holder))
      );
    const holder = lineage(elements[element]).slice(depth, depth + 3).find(isOnlyAround);
    if (holder) return { ...this.#hosts.own(`${Selectors.like(holder)} ${selector}`, [element]), isNarrow: true };
    for (const [end, at] of [["first", 0], ["last", -1]] as const) {
      const members = like.filter((each) => {
        const { tag, parent } = elements[each];
        return parent?.children.filter((other) => other.tag === tag).at(at) === elements[each];
      });
      if (members.includes(element) && members.length < like.length) {
        return { ...this.#hosts.own(`${selector}:${end}-of-type`, members), isNarrow: true };
      }
    }
  }

  /** The same as `lacking` for one of several like elements alone, if a selector can set it apart. */
  narrowed(element: number, property: string, value: string): Declaration | undefined {
    if (!this.#narrowHosts.has(element)) this.#narrowHosts.set(element, this.#narrowHost(element));
    const host = this.#narrowHosts.get(element), parts = toParts(value);
    return host && this.#declare(host, { property, value, important: false, parts });
  }

  /** The same declaration in a new rule that holds only under a media query. Undefined for a `style` attribute or a token of a config. */
  scoped(declaration: Declaration, media: string): Declaration | undefined {
    const { rule } = declaration;
    if (rule.swap) return this.#swaps.scoped(declaration, media);
    return rule.selector && !rule.users
      ? this.#declare({ ...this.#hosts.beside(rule), media, extends: undefined }, {
        ...declaration,
        overrides: declaration.overrides ?? (rule.added ? undefined : declaration),
      })
      : undefined;
  }
}
