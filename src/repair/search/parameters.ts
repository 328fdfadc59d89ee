/** The numbers in the stylesheets that could put a wrong distance right. */
import { append } from "../../collections.ts";
import { componentsOf, type Draft, sideCount, type Slot } from "../css/draft.ts";
import type { Overrides } from "../css/overrides.ts";
import type { Declaration, Rule } from "../css/rules.ts";
import { quantitiesIn, type Quantity } from "../css/values.ts";
import type { Layout } from "../page/in_page_layout.ts";
import { blockOf, extent, lineage } from "../page/tree.ts";
import type { Constraint } from "./constraints.ts";

export interface Parameter extends Slot {
  /** Which number of the component it is. */
  nth: number;
  /** The property that takes the number, which for a custom property is one that uses it. */
  role: string;
  /** An element that it applies to. */
  element: number;
  /** What an edit of it must gain, in the units of `loss`. */
  price: number;
}

const ACROSS =
  /^((margin|padding)-(left|right|inline.*)|(min-|max-)?(width|inline-size)|left|right|(grid-)?column-gap|grid-template-columns|letter-spacing)$/;
const DOWN =
  /^((margin|padding)-(top|bottom|block.*)|(min-|max-)?(height|block-size)|top|bottom|(grid-)?row-gap|grid-(template|auto)-rows|line-height)$/;
const EITHER = /^(margin|padding|(grid-)?gap|flex(-basis)?|font(-size|-weight)?)$/;

/** One wrong distance of 3 px pays for an edit. Splitting a shorthand, leaving a variable and adding a rule cost more. */
const PRICE = 1.2, SPLIT_PRICE = 0.3, LOPSIDED_PRICE = 1.5, LITERAL_PRICE = 0.8, NEW_PRICE = 2.2, SETTLED_PRICE = 2.6;
/** Offsets and fixed heights can imitate a margin, and are seldom what was meant. */
const UNLIKELY = /^(top|right|bottom|left|(min-|max-)?height)$/, UNLIKELY_PRICE = 0.5;

const SIDES = ["left", "top", "right", "bottom"];

export function isParameter(slot: Slot): slot is Parameter {
  return "role" in slot;
}

export function isLengthProperty(property: string): boolean {
  return ACROSS.test(property) || DOWN.test(property) || EITHER.test(property);
}

/** A parameter's number as a draft has it. */
export function quantityOf({ declaration, places: [place], nth, role }: Parameter, draft: Draft): Quantity | undefined {
  const text = draft.components(declaration)[place];
  return quantitiesIn(text.startsWith("var(") ? componentsOf(declaration)[place].resolved : text, role)[nth];
}

/** About how many pixels one of its units is; undefined for a share of something. */
export function pixelsPerUnit(parameter: Parameter, unit: string, { elements }: Layout): number | undefined {
  const { declaration, places: [place], role, element } = parameter, { fontSize, parent } = elements[element];
  const em = role.startsWith("font") ? elements[parent]?.fontSize ?? 16 : fontSize;
  const units: Record<string, number> = { px: 1, pt: 4 / 3, rem: elements[0].fontSize, em };
  if (unit === "%") return /^(font|line)/.test(role) ? em / 100 : undefined;
  if (unit !== "") return units[unit];
  if (role === "line-height") return em;
  // A factor, as in `calc(var(--spacing) * 4)`.
  const step = quantitiesIn(componentsOf(declaration)[place].resolved, role).find(({ unit }) => unit in units);
  return step && step.value * units[step.unit];
}

/** The sets of a shorthand's sides that a person changes together. */
function placeSets(declaration: Declaration): number[][] {
  const texts = componentsOf(declaration).map(({ text }) => text), count = sideCount(declaration);
  const together = count === 4 ? [[0, 1, 2, 3], [0, 2], [1, 3]] : count === 2 ? [[0, 1]] : [];
  return [
    ...together.filter((places) => places.every((place) => texts[place] === texts[places[0]])),
    ...texts.map((_, place) => [place]),
  ];
}

/** As `h1, p { margin: 0 }` is. */
function isReset({ rule: { selector }, value }: Declaration): boolean {
  return /^0\w*$/.test(value) && /[*,]/.test(selector) && !/[.#]/.test(selector);
}

/** For a new rule, and for what is meant to stay: a reset, or a step of a framework's scale. */
function placePrice(declaration: Declaration): number {
  if (declaration.overrides) return declaration.property.startsWith("--") ? SETTLED_PRICE : 0;
  return declaration.rule.added ? NEW_PRICE : isReset(declaration) ? SETTLED_PRICE : 0;
}

/** Sides that are equal were meant to be, above all opposite ones. Of sides that are 0, the fewer that change the better. */
function sidesPrice(texts: string[], places: number[]): number {
  const own = texts[places[0]],
    left = [...texts.keys()].filter((place) => texts[place] === own && !places.includes(place));
  if (parseFloat(own) === 0) return 0.05 * (places.length - 1);
  return left.includes((places[0] + 2) % 4) ? LOPSIDED_PRICE : left.length > 0 ? SPLIT_PRICE : 0;
}

/** The elements whose lengths may lie between those of a constraint: all around them, and what is beside those. */
function suspectsOf(layout: Layout, wrong: Constraint[]): Set<number> {
  const around = new Set(wrong.flatMap(({ elements }) => elements.flatMap((element) => lineage(layout, element))));
  const suspects = new Set(around);
  layout.elements.forEach(({ parent }, element) => around.has(parent) && suspects.add(element));
  // What sets the height of a row may be deep in a neighbour that draws nothing.
  layout.elements.forEach(({ parent }, element) =>
    !around.has(parent) && suspects.has(parent) && layout.elements[parent].nth <= 3 && suspects.add(element)
  );
  return suspects;
}

/** The declarations that a person would add to put a constraint right, each with its element and its value now. */
function additionsFor(
  layout: Layout,
  { of, side, elements: [first, second = first], item }: Constraint,
): [number, string, number][] {
  const { elements } = layout, axis = side % 2, { element } = item, own = elements[element];
  const has = (what: string): boolean => item.edits.some((edit) => edit.what === what);
  const limit = (at: number): [number, string, number] => [at, "max-width", extent(elements[at].edges, 0)];
  if (of === "size") return has("text-size") ? [[element, "font-size", own.fontSize]] : [];
  if (of === "weight") return has("text-weight") ? [[element, "font-weight", own.fontWeight]] : [];
  if (of === "leading") return [[blockOf(layout, element), "line-height", own.lineHeight]];
  if (of === "room") return [limit(first)];
  if (element === 0) return [];
  const block = blockOf(layout, element),
    leading: [number, string, number] = [block, "line-height", elements[block].lineHeight];
  if (of === "extent" && item.isText) {
    return axis === 1 ? [leading] : has("letter-spacing") ? [[element, "letter-spacing", own.letterSpacing]] : [];
  }
  if (of === "extent") {
    return axis === 1 ? [] : [own.draws === "picture" ? [element, "width", extent(own.edges, 0)] : limit(element)];
  }
  if (of === "place") return [];
  const [before, after] = [lineage(layout, first), lineage(layout, second)],
    common = before.find((at) => after.includes(at))!;
  const [a, b] = [before, after].map((line): number | undefined => line[line.indexOf(common) - 1]);
  const margin = (at: number | undefined, side: number): [number, string, number][] =>
    at === undefined ? [] : [[at, `margin-${SIDES[side]}`, elements[at].margin[side]]];
  if (of === "inset") {
    return [
      ...common === 0
        ? []
        : [[common, `padding-${SIDES[side]}`, elements[common].padding[side]] as [number, string, number]],
      ...margin(b, side),
    ];
  }
  if (a === undefined && b === undefined) return axis === 1 ? [leading] : [];
  const gap: [number, string, number][] = /flex|grid/.test(elements[common].display)
    ? [[common, axis === 0 ? "column-gap" : "row-gap", elements[common].gap[axis]]]
    : [];
  return [...gap, ...margin(a, axis + 2), ...margin(b, axis)];
}

export class Parameters {
  readonly #rules: Rule[];
  readonly #overrides: Overrides;
  readonly #variables = new Map<string, Declaration[]>();
  /** A draft knows a parameter by its identity. */
  readonly #known = new Map<Declaration, Parameter[]>();

  constructor(rules: Rule[], overrides: Overrides) {
    [this.#rules, this.#overrides] = [rules, overrides];
    for (const declaration of rules.flatMap(({ declarations }) => declarations)) {
      if (declaration.property.startsWith("--")) append(this.#variables, declaration.property, declaration);
    }
  }

  /** The declarations of the custom properties that a declaration uses, at any remove. */
  variablesOf(declaration: Declaration): Declaration[] {
    const found = new Set([declaration]);
    for (const { value } of found) {
      for (const [, name] of value.matchAll(/var\(\s*(--[^\s,)]+)/g)) {
        for (const each of this.#variables.get(name) ?? []) {
          found.add(each);
        }
      }
    }
    return [...found].slice(1);
  }

  #of(declaration: Declaration, role: string, element: number): Parameter[] {
    const { overrides, parts } = declaration, components = componentsOf(declaration);
    const base = PRICE + placePrice(declaration) + (UNLIKELY.test(role) ? UNLIKELY_PRICE : 0);
    const parameters = this.#known.get(declaration) ?? placeSets(declaration).flatMap((places) => {
      const part = components[places[0]], isVariable = part.text.startsWith("var(");
      const price = base + (sideCount(declaration) ? sidesPrice(components.map(({ text }) => text), places) : 0) +
        (isVariable && !overrides?.rule.isGenerated ? LITERAL_PRICE : 0);
      // Only the size and the line height of a `font` are lengths, and only the basis of a `flex`.
      const own = role !== "font"
        ? role
        : parts[places[0] - 1]?.text === "/"
        ? "line-height"
        : /^\d+$/.test(part.resolved)
        ? "font-weight"
        : "font-size";
      return quantitiesIn(isVariable ? part.resolved : part.text, own).flatMap((_, nth) =>
        role === "flex" && /^[\d.]+$/.test(part.resolved)
          ? []
          : [{ declaration, places, nth, role: own, element, price }]
      );
    });
    this.#known.set(declaration, parameters);
    return parameters;
  }

  async find(layout: Layout, wrong: Constraint[]): Promise<Parameter[]> {
    const suspects = suspectsOf(layout, wrong), axes = new Set(wrong.map(({ side }) => side % 2));
    const isRelevant = ({ property }: Declaration): boolean =>
      EITHER.test(property) || (axes.has(0) && ACROSS.test(property)) ||
      (axes.has(1) && (DOWN.test(property) || /width$/.test(property)));
    const written = this.#rules.toReversed().flatMap(({ elements, declarations }) => {
      const own = elements.filter((element) => suspects.has(element));
      return own.length === 0
        ? []
        : declarations.filter((each) => isRelevant(each) && !(isReset(each) && each.rule.selector.startsWith("*")))
          .flatMap((user) =>
            [user, ...this.variablesOf(user)].map(async (declaration) =>
              (await this.#overrides.editable(declaration, layout, own)).flatMap((each) =>
                this.#of(each, user.property, declaration.rule.isGenerated ? each.rule.elements[0] ?? own[0] : own[0])
              )
            )
          );
    });
    const additions = new Map(
      wrong.flatMap((constraint) => additionsFor(layout, constraint)).map((each) => [each.slice(0, 2).join(), each]),
    );
    const added = [...additions.values()].map(async ([element, property, value]) => {
      const number = property === "line-height" ? value / layout.elements[element].fontSize : value;
      const text = Number(number.toFixed(3)) + (/^(line-height|font-weight)$/.test(property) ? "" : "px");
      const declaration = await this.#overrides.missing(layout, element, property, { text, resolved: text });
      return declaration ? this.#of(declaration, property, element) : [];
    });
    return [...new Set((await Promise.all([...written, ...added])).flat())];
  }
}
