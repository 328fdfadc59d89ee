/** One number in a declaration, which the search can nudge and set. */
import { extent } from "../../image/edges.ts";
import type { Layout } from "../../page/layout.ts";
import { componentsOf, Draft, sideCount, type Slot } from "../css/draft.ts";
import type { Declaration } from "../css/rules.ts";
import { type Dimension, quantitiesIn } from "../css/values.ts";
import type { Channel } from "../page/session.ts";
import type { RoundValues } from "./round_values.ts";

/** The root's font size scales the whole page, which can pass for any edit. Only a usual one is believed. */
const ROOT_SIZES = [10, 14, 16, 18];
/** In ems. A line height that no text is set in stands in for a margin. */
const TIGHTEST = 0.8, LOOSEST = 2.4;
/** In pixels. Nobody adds a smaller margin, and a wider one than this share of the page stands in for alignment. */
const LEAST_NEW_SPACE = 3, WIDEST_SPACE = 0.2;
/** For splitting a shorthand's equal sides, above all opposite ones; for leaving a variable; and for each doubling of a length. */
const SPLIT = 0.1, LOPSIDED = 0.45, LITERAL = 0.25, DOUBLING = 0.05;

/** In pixels. No margin that another collapses into is as wide. */
const UNCOLLAPSED = 400;

/** For each halving of a size after the first, since a box that is squashed only stands in for a margin. */
const HALVING = 0.6;

/** The sets of a shorthand's sides that a person changes together. */
function placeSets(declaration: Declaration): number[][] {
  const texts = componentsOf(declaration).map(({ text }) => text), count = sideCount(declaration);
  const together = count === 4 ? [[0, 1, 2, 3], [0, 2], [1, 3]] : count === 2 ? [[0, 1]] : [];
  const sets = [
    ...together.filter((places) => places.every((place) => texts[place] === texts[places[0]])),
    ...texts.map((_, place) => [place]),
  ];
  // Each side that a new rule could set has a property of its own.
  return declaration.rule.added && !declaration.overrides ? sets.slice(0, 1) : sets;
}

function sidesPrice(texts: string[], places: number[]): number {
  const own = texts[places[0]],
    left = [...texts.keys()].filter((place) => texts[place] === own && !places.includes(place));
  if (parseFloat(own) === 0) return 0.02 * (places.length - 1);
  return left.includes((places[0] + 2) % 4) ? places[0] % 2 ? LOPSIDED : LOPSIDED / 2 : left.length > 0 ? SPLIT : 0;
}

/** Which of a `font`'s longhands a component is. */
export function fontRole({ parts }: Declaration, place: number): string {
  return parts[place - 1]?.text === "/"
    ? "line-height"
    : /^(\d+|bold|normal)$/.test(parts[place].resolved)
    ? "font-weight"
    : "font-size";
}

export class Parameter implements Slot {
  private constructor(
    readonly declaration: Declaration,
    readonly places: number[],
    /** Which number of the component it is. */
    readonly nth: number,
    /** The property that takes the number, which for a custom property is one that uses it. */
    readonly role: string,
    /** An element that it applies to. */
    readonly element: number,
    readonly price: number,
    readonly channels: Channel[],
  ) {}

  static allIn(
    declaration: Declaration,
    property: string,
    element: number,
    price: number,
    channels: Channel[],
  ): Parameter[] {
    const components = componentsOf(declaration);
    return placeSets(declaration).flatMap((places) => {
      const { text, resolved } = components[places[0]], isVariable = text.startsWith("var(");
      const role = property === "font" ? fontRole(declaration, places[0]) : property;
      const own = price + (sideCount(declaration) ? sidesPrice(components.map(({ text }) => text), places) : 0) +
        (isVariable && !declaration.overrides?.rule.isGenerated ? LITERAL : 0);
      // Only the basis of a `flex` is a length.
      if (role === "font-weight" || (role === "flex" && /^[\d.]+$/.test(resolved))) return [];
      return quantitiesIn(isVariable ? resolved : text, role).map((_, nth) =>
        new Parameter(declaration, places, nth, role, element, own, channels)
      );
    });
  }

  /** Undefined if another edit has taken its number away. */
  quantity(draft: Draft): Dimension | undefined {
    if (draft.slotsOf(this.declaration).some(({ places }) => places.length === 0)) return undefined;
    const [place] = this.places, text = draft.components(this.declaration)[place];
    return quantitiesIn(
      text.startsWith("var(") ? componentsOf(this.declaration)[place].resolved : text,
      this.role,
    )[this.nth];
  }

  /** About how many pixels one of its units is; undefined for a share of something. */
  #pixels(unit: string, { elements }: Layout): number | undefined {
    const { role } = this,
      { fontSize, parent } = elements[this.element],
      em = role.startsWith("font") ? parent?.fontSize ?? 16 : fontSize;
    const units: Record<string, number> = { px: 1, pt: 4 / 3, rem: elements[0].fontSize, em };
    if (unit === "%") return /^(font|line)/.test(role) ? em / 100 : undefined;
    if (unit !== "") return units[unit];
    if (role === "line-height") return em;
    // A factor, as in `calc(var(--spacing) * 4)`.
    const step = quantitiesIn(componentsOf(this.declaration)[this.places[0]].resolved, role).find(({ unit }) =>
      unit in units
    );
    return step && step.value * units[step.unit];
  }

  pixelsIn(draft: Draft, layout: Layout): number | undefined {
    return this.#pixels(this.quantity(draft)!.unit, layout);
  }

  /** A small change, and the value that it starts from. A limit is nudged from where it begins to bind. */
  nudge(draft: Draft, layout: Layout): { from: number; by: number } {
    const { value, unit } = this.quantity(draft)!,
      pixels = this.#pixels(unit, layout),
      limit = /^(min|max)-(width|height)/.exec(this.role);
    // A `normal` line height is rounded to whole pixels, which would swamp a small step.
    const by = pixels ? (this.role === "line-height" ? 4 : 0.5) / pixels : unit === "fr" ? 0.01 : 0.1;
    if (!limit) return { from: value, by: this.role.endsWith("radius") && value > 0 ? -by : by };
    const used = extent(layout.elements[this.element].edges, Number(limit[2] === "height")) / (pixels ?? NaN) || value;
    const from = draft.edits.has(this) ? value : (limit[1] === "max" ? Math.min : Math.max)(value, used);
    return { from, by: limit[1] === "max" ? -by : by };
  }

  /** For a margin above or below: a value at which it no longer collapses into its neighbour's, and its unit in pixels. */
  uncollapsed(draft: Draft, layout: Layout): { value: number; pixels: number } | undefined {
    const isDown = /^margin-(top|bottom)$/.test(this.role) ||
      (this.role === "margin" && this.places.length === 1 && this.places[0] % 2 === 0);
    const pixels = isDown && !draft.edits.has(this) && this.pixelsIn(draft, layout);
    return pixels ? { value: UNCOLLAPSED / pixels, pixels } : undefined;
  }

  set(draft: Draft, value: number, price: number = 0): Draft {
    const isAsWritten = !this.declaration.rule.added && value === this.quantity(new Draft())!.value &&
      draft.slotsOf(this.declaration).length === 1;
    return isAsWritten ? draft.without(this) : draft.with(this, this.quantity(draft)!.write(value), this.price + price);
  }

  /** The drafts with the values near an estimate that a person would write. */
  near(draft: Draft, estimate: number, values: RoundValues, layout: Layout): Draft[] {
    const { role, element } = this,
      { unit } = this.quantity(draft)!,
      pixels = this.#pixels(unit, layout),
      written = this.quantity(new Draft())!.value;
    const near = element === 0 && role === "font-size" && pixels
      ? ROOT_SIZES.map((size) => ({ value: size / pixels, price: 0 }))
      : values.near(estimate, role, unit, pixels);
    const isSpace = /^(margin|padding)|gap$/.test(role),
      length = (value: number): number => Math.abs(value) * (pixels ?? layout.width / 100);
    const allows = (value: number): boolean => {
      if (role === "line-height") {
        const em = layout.elements[element].fontSize / (pixels ?? 1);
        return value >= Math.min(TIGHTEST * em, written) && value <= Math.max(LOOSEST * em, 1.5 * written);
      }
      if (unit === "%" && role.endsWith("width") && value > Math.max(100, written)) return false;
      const isAcross = /left|right|inline|column/.test(role) ||
        (sideCount(this.declaration) === 4 && this.places.some((place) => place % 2 === 1));
      if (isSpace && isAcross && length(value) > Math.max(WIDEST_SPACE * layout.width, 1.5 * length(written))) {
        return false;
      }
      if (isSpace && written === 0 && value !== 0 && length(value) < LEAST_NEW_SPACE) return false;
      // Only what is negative already may be so, since a negative margin hides a fault and does not mend it.
      return /^(font|(max-)?(width|height))/.test(role)
        ? value > 0
        : value >= 0 || written < 0 || role === "letter-spacing";
    };
    const nearest = near.filter(({ value }) => allows(value)).sort((a, b) =>
      Math.abs(a.value - estimate) - Math.abs(b.value - estimate)
    ).slice(0, 5);
    const specified = pixels && element > 0 ? values.specified(element, estimate, role, pixels) : [];
    return [...specified.filter(({ value }) => allows(value)), ...nearest]
      .map(({ value, price }) =>
        this.set(
          draft,
          value,
          price + (isSpace ? DOUBLING * Math.log2(1 + Math.max(0, length(value) - length(written)) / 32) : 0) +
            (/(width|height)$/.test(role) && !role.startsWith("line") && written > value && value > 0
              ? HALVING * Math.max(0, Math.log2(written / value) - 1)
              : 0),
        )
      );
  }
}
