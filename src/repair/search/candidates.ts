/** The edits that could mend a term: which elements to suspect, which of their declarations, and with what values. */
import type { Rgb } from "../../image/canvas.ts";
import type { Border } from "../../align/rims.ts";
import type { Spec } from "../../design/survey.ts";
import { blockOf, type Layout, numbersOf } from "../../page/layout.ts";
import { isInside, lineage } from "../../page/page_tree.ts";
import type { Declarations } from "../css/declarations.ts";
import { componentsOf, type Draft, sideCount, type Slot } from "../css/draft.ts";
import type { Declaration, Rule } from "../css/rules.ts";
import type { Term } from "../objective/term.ts";
import type { Channel } from "../page/session.ts";
import { PaintValues, type PricedValue } from "./paint_values.ts";
import { fontRole, Parameter } from "./parameter.ts";
import { ADDING, ADDING_LENGTH, PROPERTIES, type Property } from "./properties.ts";
import { SPECIFIED } from "./round_values.ts";

/** One value for one slot. */
export interface Choice {
  slot: Slot;
  text: string;
  price: number;
  channels: Channel[];
  /** The design's layers give this value. */
  isSpecified?: boolean;
}

export type Candidate = Parameter | Choice;

/** For an edit of what is meant to stay. */
const SETTLED = 1.2;
/** For overriding a utility class, whose colour is better changed in the theme. */
const UTILITY = 0.05;
/** For each element that a rule styles, so that of two edits that do the same the narrower is made. */
const BREADTH = 0.0005;
/** For setting one of several like elements apart. */
const NARROW = 0.3;

const PAINT_PROPERTIES: Partial<Record<Term["quantity"], string>> = {
  ink: "color",
  fill: "background-color",
  border: "border-color",
  shadow: "box-shadow",
};

export function withChoice(draft: Draft, { slot, text, price }: Choice): Draft {
  return draft.with(slot, text, price);
}

/** As `h1, p { margin: 0 }` is. */
function isReset({ rule: { selector }, value }: Declaration): boolean {
  return /^0\w*$/.test(value) && /[*,]/.test(selector) && !/[.#]/.test(selector);
}

/** Whether a length is written to stay as it is: a reset, a full width, or a step of a framework's scale. */
export function isSettled(declaration: Declaration): boolean {
  const { overrides, property, value, rule } = declaration;
  return overrides
    ? property.startsWith("--") || isReset(overrides)
    : !rule.added && (isReset(declaration) || value === "100%");
}

function priceOf(declaration: Declaration, { price, isTuned, channels }: Property): number {
  const isLength = isTuned && channels.length === 1 && channels[0] === "layout";
  const { overrides, property, rule } = declaration;
  const place = isSettled(declaration) && (isLength || declaration.value !== "100%")
    ? SETTLED
    : overrides
    ? overrides.rule.isGenerated && !isTuned ? UTILITY : 0
    : rule.added
    ? (isLength ? ADDING_LENGTH : ADDING) + (/-gap$/.test(property) ? 0.01 : 0)
    : 0;
  return price + place + (rule.isNarrow ? NARROW : 0) + BREADTH * Math.min(20, rule.elements.length);
}

/** The elements whose written declarations may matter to a term, and those of them that may be given new ones. */
function suspectsOf(
  layout: Layout,
  { quantity, elements, container, relation, channel }: Term,
): { written: number[]; given: number[] } {
  const all = layout.elements, [own] = elements;
  const around = numbersOf([...new Set(elements.flatMap((element) => lineage(all[element])))]);
  if (channel === "type" || quantity === "ink") {
    return { written: around, given: [...new Set([own, blockOf(layout, own)])] };
  }
  if (channel === "paint") return { written: quantity === "fill" ? around : [own], given: [own] };
  const between = around.filter((at) => at > 0 && isInside(all[at], all[container])),
    wider = quantity === "x" || relation === "place" || relation === "inset" ? around : between;
  // What sets the height or the width of a row may be a neighbour, or inside one.
  const beside = between.flatMap((at) => all[at].children.slice(0, 12))
    .flatMap((child) => numbersOf([child, ...child.children.slice(0, 2)]));
  const holders = numbersOf(lineage(all[container])).slice(1, quantity === "x" ? 4 : 2).filter((at) => at > 0);
  return {
    written: [...new Set([...wider, ...holders, ...beside])],
    given: relation === "place" ? [] : [...between, ...holders],
  };
}

export class Candidates {
  readonly #declarations: Declarations;
  readonly #paints: PaintValues;
  /** A draft knows a slot by its identity, and the search a candidate. */
  readonly #slots = new Map<Declaration, Map<string, Slot>>();
  readonly #choices = new Map<Slot, Map<string, Choice>>();
  readonly #parameters = new Map<Declaration, Parameter[]>();

  readonly #specs: Map<number, Spec>;

  constructor(declarations: Declarations, rules: Rule[], specs: Map<number, Spec>) {
    [this.#declarations, this.#paints, this.#specs] = [declarations, new PaintValues(rules), specs];
  }

  #choice(declaration: Declaration, places: number[], [text, more]: PricedValue, property: Property): Choice {
    const remembered = <Key, Value>(map: Map<Key, Value>, key: Key, value: Value): Value =>
      map.get(key) ?? map.set(key, value).get(key)!;
    const slot = remembered(remembered(this.#slots, declaration, new Map()), places.join(), { declaration, places });
    return remembered(remembered(this.#choices, slot, new Map()), `${more === SPECIFIED} ${text}`, {
      slot,
      text,
      price: priceOf(declaration, property) + more,
      channels: property.channels,
      isSpecified: more === SPECIFIED,
    });
  }

  /** The values that the design's measurement suggests, each with the components that take it. */
  #measured(declaration: Declaration, user: string, term: Term, backdrop: Rgb): [number[], PricedValue][] {
    const { quantity, wanted, slack } = term,
      components = componentsOf(declaration),
      isNew = declaration.rule.added && !declaration.overrides;
    const given = this.#specs.get(term.elements[0])?.values.get(PAINT_PROPERTIES[quantity] ?? "");
    const specified: PricedValue[] = given ? [[given, SPECIFIED]] : [];
    const whole = (values: PricedValue[]): [number[], PricedValue][] => values.map((value) => [[], value]);
    const colors = (color: Rgb, like = components.find((part) => part.color)): PricedValue[] => [
      ...specified,
      ...this.#paints.colors(color, slack, isNew ? undefined : like, declaration.property.startsWith("--"), backdrop),
    ];
    const recolored = (color: Rgb): [number[], PricedValue][] => {
      const places = [...components.keys()].filter((place) => components[place].color);
      return isNew ||
          (components.length === 1 && places.length === 0 && /^(none|inherit|currentcolor)$/i.test(declaration.value))
        ? whole(colors(color))
        : places.length === 0 || (places.length > 1 && !sideCount(declaration))
        ? []
        : colors(color).map((value) => [places, value]);
    };
    if (user === "opacity") return [];
    if (quantity === "family") return whole([[String(wanted), 0]]);
    if (quantity === "weight") {
      return [...components.keys()].filter((place) => user !== "font" || fontRole(declaration, place) === "font-weight")
        .map((place) => [[place], [String(wanted), 0]]);
    }
    if (quantity === "ink" || quantity === "fill") return recolored(wanted as Rgb);
    if (quantity === "shadow") return whole([...specified, ...this.#paints.shadows(wanted as number[])]);
    if (quantity !== "border") return [];
    const { width, color } = wanted as Border, isShorthand = !/color|width/.test(user) && declaration.property === user;
    if (/width/.test(user)) return whole([[width ? `${width}px` : "0", 0]]);
    if (width === 0) return isShorthand && !isNew ? whole([["none", 0]]) : [];
    return [
      ...isNew ? [] : recolored(color),
      ...isShorthand ? whole(colors(color).map(([text, price]) => [`${width}px solid ${text}`, price + 0.01])) : [],
    ];
  }

  #of(
    declaration: Declaration,
    user: string,
    element: number,
    property: Property,
    term: Term,
    backdrop: Rgb,
  ): Candidate[] {
    if (property.isTuned) {
      if (!this.#parameters.has(declaration)) {
        this.#parameters.set(
          declaration,
          Parameter.allIn(declaration, user, element, priceOf(declaration, property), property.channels),
        );
      }
      return this.#parameters.get(declaration)!.filter(({ role }) =>
        user !== "font" || (role === "font-size") === (term.quantity === "size")
      );
    }
    const given = term.channel === "layout" ? this.#specs.get(element)?.values.get(user) : undefined;
    const { places = [] } = property;
    const keywords = declaration.property === user && (places.length === 0 || sideCount(declaration) === 4)
      ? [...new Set([...given ? [given] : [], ...property.keywords ?? []])].filter((each) => each !== declaration.value)
      : [];
    return [
      ...keywords.map((keyword, rank) =>
        this.#choice(declaration, places, [keyword, keyword === given ? SPECIFIED : 0.002 * rank], property)
      ),
      ...this.#measured(declaration, user, term, backdrop).map(([places, value]) =>
        this.#choice(declaration, places, value, property)
      ),
    ];
  }

  /** `backdrop` is the colour behind the term's element. */
  for(term: Term, layout: Layout, backdrop: Rgb): Candidate[] {
    const declarations = this.#declarations, { written, given } = suspectsOf(layout, term), { elements } = layout;
    const isPlaceholder = term.quantity === "ink" && layout.texts[term.texts[0]].pseudo === "::placeholder";
    return PROPERTIES.filter(({ mends }) => mends.includes(term.quantity)).flatMap((property) => [
      ...written.flatMap((element) =>
        declarations.writtenFor(element).filter((each) =>
          property.written.test(each.property) && !(each.rule.selector.startsWith("*") && property.isTuned)
        ).flatMap((user) =>
          // A length that several declarations share is a step of a scale, which they leave and do not change.
          [
            user,
            ...declarations.variablesOf(user).filter((each) => !property.isTuned || declarations.usersOf(each) <= 1),
          ].flatMap((each) =>
            this.#of(declarations.editable(each, element), user.property, element, property, term, backdrop)
          )
        )
      ),
      ...given.flatMap((element) =>
        (property.added?.(elements[element], elements[element].parent, term) ?? []).flatMap(
          ([name, value]) => {
            const hosts = [
              isPlaceholder
                ? declarations.forPlaceholder(element, name, value)
                : declarations.lacking(element, name, value),
              term.channel !== "paint" && declarations.narrowed(element, name, value),
            ];
            return hosts.flatMap((declaration) =>
              declaration ? this.#of(declaration, name, element, property, term, backdrop) : []
            );
          },
        )
      ),
    ]);
  }
}
