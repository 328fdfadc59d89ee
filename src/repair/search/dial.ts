/** A parameter as one draft has it: its value and unit, and the other values that it may be given. */
import { Draft } from "../css/draft.ts";
import type { Quantity } from "../css/values.ts";
import type { Layout } from "../page/in_page_layout.ts";
import { extent } from "../page/tree.ts";
import { type Parameter, pixelsPerUnit, quantityOf } from "./parameters.ts";
import type { RoundValue, RoundValues } from "./round_values.ts";

/** The root's font size scales the whole page, which can pass for any edit. Only a usual one is believed. */
const ROOT_SIZES = [10, 14, 16, 18];
/** In ems. A line height that no text is set in stands in for a margin. */
const TIGHTEST = 0.8, LOOSEST = 2.4, LOOSEST_FOR_HEADINGS = 1.6, HEADING_SIZE = 24;
/** In pixels. Nobody adds a smaller margin, or means a smaller change of line height. */
const LEAST_NEW_SPACE = 3, LEAST_LEADING_CHANGE = 0.4;

export class Dial {
  readonly parameter: Parameter;
  readonly value: number;
  /** A small change: a pixel, where the unit has a length. */
  readonly step: number;
  readonly isEdited: boolean;
  readonly #draft: Draft;
  readonly #layout: Layout;
  readonly #quantity: Quantity;
  readonly #pixels: number | undefined;
  /** Its value in the stylesheet. */
  readonly #written: number;

  private constructor(parameter: Parameter, quantity: Quantity, draft: Draft, layout: Layout) {
    const pixels = this.#pixels = pixelsPerUnit(parameter, quantity.unit, layout);
    this.parameter = parameter;
    this.value = quantity.value;
    this.step = parameter.role === "font-weight" ? 100 : pixels ? 1 / pixels : quantity.unit === "fr" ? 0.02 : 0.25;
    this.isEdited = draft.edits.has(parameter);
    this.#draft = draft;
    this.#layout = layout;
    this.#quantity = quantity;
    this.#written = quantityOf(parameter, new Draft())?.value ?? 0;
  }

  /** Undefined if another edit has taken its number away. */
  static of(parameter: Parameter, draft: Draft, layout: Layout): Dial | undefined {
    const quantity = quantityOf(parameter, draft);
    return quantity && new Dial(parameter, quantity, draft, layout);
  }

  set(value: number): Draft {
    return this.#draft.with(this.parameter, this.#quantity.write(value));
  }

  /** Only what is negative already may be so, since a negative margin hides a fault and does not mend it. */
  allows(value: number): boolean {
    const { role, element } = this.parameter, written = this.#written;
    if (role === "font-weight") return value >= 100 && value <= 900;
    if (role === "line-height") {
      const { fontSize } = this.#layout.elements[element], em = fontSize / (this.#pixels ?? 1);
      const loosest = fontSize > HEADING_SIZE ? LOOSEST_FOR_HEADINGS : LOOSEST;
      return value >= Math.min(TIGHTEST * em, written) && value <= Math.max(loosest * em, 1.5 * written);
    }
    if (this.#quantity.unit === "%" && role.endsWith("width") && value > Math.max(100, written)) return false;
    return /^(font|(max-)?(width|height))/.test(role)
      ? value > 0
      : value >= 0 || written < 0 || role === "letter-spacing";
  }

  /** Where to nudge it from, and by how much. A limit is nudged from where it begins to bind. */
  nudge(): { from: number; by: number } {
    const { value, step, parameter: { role, element } } = this, limit = /^(min|max)-(width|height)/.exec(role);
    if (role === "font-weight") return { from: value, by: value > 500 ? -300 : 300 };
    if (!limit) return { from: value, by: step };
    const used = extent(this.#layout.elements[element].edges, Number(limit[2] === "height")) / (this.#pixels ?? NaN) ||
      value;
    return limit[1] === "max" ? { from: Math.min(value, used), by: -step } : { from: Math.max(value, used), by: step };
  }

  roundValues(values: RoundValues, estimate: number): RoundValue[] {
    const { role, element } = this.parameter, pixels = this.#pixels;
    const near = element === 0 && role === "font-size" && pixels
      ? ROOT_SIZES.map((size) => ({ value: size / pixels, price: 0 }))
      : values.near(estimate, role, this.#quantity.unit, pixels);
    const least = role === "line-height"
      ? LEAST_LEADING_CHANGE
      : this.#written === 0 && /^(margin|padding)/.test(role)
      ? LEAST_NEW_SPACE
      : 0;
    return near.filter(({ value }) => this.allows(value) && Math.abs(value - this.#written) * (pixels ?? 1) >= least);
  }
}
