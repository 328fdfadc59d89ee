/** A set of edits to the page's declarations. */
import type { Restyling } from "../page/bench.ts";
import { blockText, type Declaration, type Rule } from "./rules.ts";
import { joinValue } from "./syntax.ts";

/** What one edit can change: some components of a declaration, which are given one value. */
export interface Slot {
  declaration: Declaration;
  /** Their places in `componentsOf(declaration)`. */
  places: number[];
}

/** Shorthands for four sides or corners, and for two, in which the later values may be left out. */
const OF_FOUR = /^(margin|padding|inset|border-(width|color|radius))$/;
const OF_TWO = /^((margin|padding)-(inline|block)|(grid-)?gap)$/;

export function sideCount({ property, parts }: Pick<Declaration, "property" | "parts">): number | undefined {
  const count = OF_FOUR.test(property) ? 4 : OF_TWO.test(property) ? 2 : undefined;
  // A custom property may hold several of the values.
  return parts.some(({ text, resolved, color }) => text === "/" || (!color && /^[^(]*\s/.test(resolved)))
    ? undefined
    : count;
}

/** A declaration's components, with a shorthand's sides written out. */
export function componentsOf(declaration: Declaration): Declaration["parts"] {
  const { parts } = declaration, [top, right = top, bottom = top, left = right] = parts, count = sideCount(declaration);
  return count ? [top, right, bottom, left].slice(0, count) : parts;
}

function shortest(sides: string[]): string[] {
  const kept = [...sides];
  while (kept.length > 1 && kept.at(-1) === kept[Math.max(0, kept.length - 3)]) kept.pop();
  return kept;
}

export class Draft {
  /** In the order in which they were made. A later one overrides an earlier. */
  readonly edits: ReadonlyMap<Slot, string>;

  constructor(edits: Iterable<readonly [Slot, string]> = []) {
    this.edits = new Map(edits);
  }

  with(slot: Slot, text: string): Draft {
    const isCovered = ({ declaration, places }: Slot): boolean =>
      declaration === slot.declaration && places.every((place) => slot.places.includes(place));
    return new Draft([...[...this.edits].filter(([other]) => other === slot || !isCovered(other)), [slot, text]]);
  }

  without(...slots: Slot[]): Draft {
    return new Draft([...this.edits].filter(([slot]) => !slots.includes(slot)));
  }

  slotsOf(declaration: Declaration): Slot[] {
    return [...this.edits.keys()].filter((slot) => slot.declaration === declaration);
  }

  /** Those that are edited. */
  declarations(): Declaration[] {
    return [...new Set([...this.edits.keys()].map(({ declaration }) => declaration))];
  }

  components(declaration: Declaration): string[] {
    const texts = componentsOf(declaration).map(({ text }) => text);
    for (const slot of this.slotsOf(declaration)) for (const place of slot.places) texts[place] = this.edits.get(slot)!;
    return texts;
  }

  valueOf(declaration: Declaration): string {
    if (this.slotsOf(declaration).length === 0) return declaration.value;
    const texts = this.components(declaration);
    return joinValue(sideCount(declaration) && declaration.parts.length < texts.length ? shortest(texts) : texts);
  }

  #textOf(rule: Rule): string {
    const present = rule.declarations.filter((declaration) => !rule.added || this.slotsOf(declaration).length > 0);
    return blockText(present.map((declaration) => ({ ...declaration, value: this.valueOf(declaration) })));
  }

  /** What turns a page with another draft into one with this. */
  restyling(from: Draft): Restyling {
    const rules = new Set([...this.declarations(), ...from.declarations()].map(({ rule }) => rule));
    return [...rules].filter((rule) => this.#textOf(rule) !== from.#textOf(rule)).map((
      rule,
    ) => [rule.id, this.#textOf(rule)]);
  }
}
