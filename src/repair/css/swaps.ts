/**
 * Stand-ins for changes of class. Each is a rule for just the elements that have their classes from one list in the
 * source, at the place in the cascade that the new class will have.
 */
import { append, minBy, sum } from "../../collections.ts";
import { escapeName } from "../../css/selectors.ts";
import { type Layout, numbersOf } from "../../page/layout.ts";
import { closest, lineage } from "../../page/page_tree.ts";
import { classSelector } from "../../page/selectors.ts";
import type { ClassedElement, ClassList } from "../../source/class_lists.ts";
import { toLonghands } from "../../source/tailwind/vocabulary.ts";
import { type Declaration, type Rule, type Styles, type Swap, toParts } from "./rules.ts";

/** Elements with one tag and the same classes, which the page cannot tell apart. */
interface Kind extends ClassedElement {
  elements: number[];
}

interface ListGroup {
  lists: ClassList[];
  kinds: Kind[];
}

function selectorFor(kinds: Kind[], all: Kind[]): string {
  return kinds.map(({ tag, classes }) => {
    const wider = all.filter((other) => other.tag === tag && classes.every((name) => other.classes.includes(name)));
    const more = new Set(wider.flatMap((other) => other.classes.filter((name) => !classes.includes(name))));
    const others = [...more].map((name) => classSelector([name])).join();
    return escapeName(tag) + classSelector(classes) + (others && `:not(${others})`);
  }).join(", ");
}

export class Swaps {
  readonly #layout: Layout;
  readonly #styles: Styles;
  readonly #kindOf: Kind[];
  readonly #withClass = new Map<string, Kind[]>();
  /** The classes that a framework generated for the page. */
  readonly #generated: Set<string>;
  readonly #lists = new Map<Kind, Map<string, ClassList[]>>();
  readonly #rules = new Map<string, Rule>();
  /** Makes the same stand-in for some widths only. */
  readonly #scopers = new Map<Rule, (media: string) => Rule>();

  constructor(layout: Layout, styles: Styles) {
    [this.#layout, this.#styles] = [layout, styles];
    const kinds = new Map<string, Kind>();
    this.#kindOf = layout.elements.map(({ tag, classes }, element) => {
      const key = [tag, ...classes.toSorted()].join(" ");
      if (!kinds.has(key)) kinds.set(key, { tag, classes, elements: [] });
      kinds.get(key)!.elements.push(element);
      return kinds.get(key)!;
    });
    for (const kind of kinds.values()) for (const name of kind.classes) append(this.#withClass, name, kind);
    this.#generated = new Set(
      styles.rules.flatMap(({ declarations }) =>
        declarations.flatMap(({ givenBy }) => givenBy && !givenBy.list ? givenBy.name : [])
      ),
    );
  }

  isUtility(name: string): boolean {
    return this.#generated.has(name);
  }

  #listsOf(kind: Kind, name: string): ClassList[] {
    const known = this.#lists.get(kind) ?? this.#lists.set(kind, new Map()).get(kind)!;
    if (!known.has(name)) known.set(name, this.#styles.classLists.find(kind, name, (each) => this.isUtility(each)));
    return known.get(name)!;
  }

  /** The elements that an edit reaches if it is made where one of them has a class from. */
  #groupOf(element: number, name: string): ListGroup {
    const own = this.#kindOf[element], lists = this.#listsOf(own, name);
    const [list] = lists;
    // If no list has this class for an element, it counts as using this list when it has all of the list's classes.
    const isReached = (kind: Kind): boolean => {
      const found = this.#listsOf(kind, name);
      return found.length > 0
        ? found.includes(list)
        : list.names.every((each) => kind.classes.includes(each)) && !list.isWhole;
    };
    const kinds = lists.length === 1 ? this.#withClass.get(name)!.filter(isReached) : [own];
    return { lists, kinds };
  }

  /** `make` is called once for each key and query. */
  #standIn(key: string, media: string | undefined, make: (media: string | undefined) => Rule): Rule {
    if (!this.#rules.has(`${key} ${media}`)) {
      const rule = make(media);
      this.#rules.set(`${key} ${media}`, rule);
      this.#scopers.set(rule, (media) => this.#standIn(key, media, make));
    }
    return this.#rules.get(`${key} ${media}`)!;
  }

  #declare(rule: Rule, declaration: Omit<Declaration, "rule">): Declaration {
    return rule.declarations.find(({ property }) => property === declaration.property) ??
      rule.declarations[rule.declarations.push({ ...declaration, rule }) - 1];
  }

  /** The element by whose class one is styled: itself, or for `space-y-4` or `*:p-4` the nearest around it. */
  ownerOf({ name, utility }: NonNullable<Declaration["givenBy"]>, element: number): number | undefined {
    const isOwn = utility && !utility.family.isForChildren && !name.includes(":");
    const around = numbersOf(lineage(this.#layout.elements[element])).slice(
      Number(utility?.family.isForChildren ?? 0),
      isOwn ? 1 : undefined,
    );
    return around.find((at) => this.#kindOf[at].classes.includes(name));
  }

  /** What to edit for a declaration that a class gives to an element. */
  of(declaration: Declaration, element: number): Declaration {
    const { rule } = declaration, { name, utility, list } = declaration.givenBy!, { utilities } = this.#styles;
    const owner = this.ownerOf(declaration.givenBy!, element);
    const { lists, kinds }: ListGroup = list || owner === undefined
      ? { lists: list ? [list] : [], kinds: [] }
      : this.#groupOf(owner, name);
    const standIn = this.#standIn(`${rule.id} ${name} ${kinds[0]?.elements[0]}`, undefined, (media) => {
      const owners = new Set(kinds.flatMap(({ elements }) => elements));
      const own = selectorFor(kinds, this.#withClass.get(name) ?? []),
        reach = owner === element ? own : `:is(${own}) ${utility?.family.isForChildren ? "> " : ""}*`;
      const siblings = (list?.names ?? kinds.flatMap(({ classes }) => classes)).filter((each) => each !== name);
      const write: Swap["write"] = (settings) =>
        utility && utilities!.write({ from: utility, settings, siblings, media }) ||
        (utility && utilities!.canAdd ? {} : { settings });
      const elements = kinds.length === 0
        ? rule.elements
        : rule.elements.filter((at) =>
          owner === element
            ? owners.has(at)
            : closest(this.#layout.elements[at].parent, ({ number }) => owners.has(number))
        );
      const selector = kinds.length === 0 ? "&" : `&:where(${reach})`;
      return {
        selector,
        added: selector,
        media,
        sheet: rule.sheet,
        placement: { inside: rule.position! },
        elements,
        declarations: [],
        swap: { lists, from: name, owner: kinds[0]?.elements[0] ?? element, write },
      };
    });
    return this.#declare(standIn, { ...declaration, origin: undefined, overrides: declaration });
  }

  /** Whether an element is styled by its classes, so that what it lacks belongs among them. */
  takesClasses(element: number): boolean {
    return Boolean(this.#styles.utilities?.canAdd) &&
      this.#kindOf[element].classes.some((name) => this.isUtility(name));
  }

  /** A declaration that a new class would give. Undefined if one of the element's classes has that job, by its name or its `present` declarations. */
  added(element: number, property: string, value: string, present: Declaration[]): Declaration | undefined {
    const { rules, utilities } = this.#styles, { classes } = this.#kindOf[element];
    const taken = utilities!.longhandsOf(classes.filter((name) => !name.includes(":")));
    const unread = present.filter(({ givenBy }) => givenBy && !givenBy.utility).flatMap(toLonghands);
    for (const { property } of unread) taken.add(property);
    if (!property.startsWith("border") && toLonghands({ property, value }).some((each) => taken.has(each.property))) {
      return undefined;
    }
    // Of the lists that make up its classes, the one that the fewest elements share.
    const groups = classes.filter((name) => this.isUtility(name)).map((name) => ({
      name,
      ...this.#groupOf(element, name),
    }));
    const { name, lists, kinds } = minBy(groups, ({ kinds }) => sum(kinds, ({ elements }) => elements.length))!;
    const standIn = this.#standIn(`${kinds.map(({ elements }) => elements[0])}`, undefined, (media) => {
      // Those with a variant come after all those without.
      const last = rules.findLast(({ declarations }) =>
        declarations.some(({ givenBy }) => givenBy?.utility && !givenBy.list && !givenBy.name.includes(":"))
      );
      const selector = `.${escapeName(name)}:where(${selectorFor(kinds, this.#withClass.get(name)!)})`;
      const siblings = kinds.flatMap(({ classes }) => classes);
      return {
        ...{ selector, added: selector, media, sheet: last?.sheet, placement: last && { after: last.position! } },
        ...{ elements: kinds.flatMap(({ elements }) => elements), declarations: [] },
        swap: {
          lists,
          owner: kinds[0].elements[0],
          write: (settings) => utilities!.write({ settings, siblings, media }) ?? {},
        },
      };
    });
    return this.#declare(standIn, { property, value, important: false, parts: toParts(value) });
  }

  /** The same stand-in under a media query. */
  scoped(declaration: Declaration, media: string): Declaration {
    return this.#declare(this.#scopers.get(declaration.rule)!(media), declaration);
  }
}
