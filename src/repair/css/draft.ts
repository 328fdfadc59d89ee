/** A set of edits to the page's declarations. */
import { sum } from "../../collections.ts";
import { replaceColor } from "../../css/colors.ts";
import { blockText } from "../../css/syntax.ts";
import { allSides, joinValue, sidesOf } from "../../css/values.ts";
import type { Declaration, Rule } from "./rules.ts";

/** What one edit can change: some components of a declaration, which are given one value. */
export interface Slot {
  declaration: Declaration;
  /** Their places in `componentsOf(declaration)`. With none, it is the whole value. */
  places: number[];
}

export interface ValueEdit {
  text: string;
  /** What it must gain, in the units of the objective. */
  price: number;
}

export function sideCount({ property, parts }: Pick<Declaration, "property" | "parts">): number | undefined {
  // A custom property may hold several of the values.
  return parts.some(({ text, resolved, color }) => text === "/" || (!color && /^[^(]*\s/.test(resolved)))
    ? undefined
    : sidesOf(property);
}

/** A declaration's components, with a shorthand's sides written out. */
export function componentsOf(declaration: Declaration): Declaration["parts"] {
  const { parts } = declaration, count = sideCount(declaration);
  return count ? allSides(parts, count) : parts;
}

function shortest(sides: string[]): string[] {
  const kept = [...sides];
  while (kept.length > 1 && kept.at(-1) === kept[Math.max(0, kept.length - 3)]) kept.pop();
  return kept;
}

export class Draft {
  /** In the order in which they were made. A later one overrides an earlier. */
  readonly edits: ReadonlyMap<Slot, ValueEdit>;

  constructor(edits: Iterable<readonly [Slot, ValueEdit]> = []) {
    this.edits = new Map(edits);
  }

  get price(): number {
    return sum(this.edits.values(), ({ price }) => price);
  }

  with(slot: Slot, text: string, price: number = 0): Draft {
    const isCovered = ({ declaration, places }: Slot): boolean =>
      declaration === slot.declaration &&
      (slot.places.length === 0 || places.every((place) => slot.places.includes(place)));
    return new Draft([...[...this.edits].filter(([other]) => other === slot || !isCovered(other)), [slot, {
      text,
      price,
    }]]);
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
    for (const slot of this.slotsOf(declaration)) {
      for (const place of slot.places) texts[place] = this.edits.get(slot)!.text;
    }
    return texts;
  }

  valueOf(declaration: Declaration): string {
    const slots = this.slotsOf(declaration), whole = slots.find(({ places }) => places.length === 0);
    if (slots.length === 0 || whole) return whole ? this.edits.get(whole)!.text : declaration.value;
    const texts = this.components(declaration);
    return joinValue(sideCount(declaration) && declaration.parts.length < texts.length ? shortest(texts) : texts);
  }

  /** A rule's declarations with their values in this draft. An added rule has only those that are edited. */
  declarationsOf(rule: Rule): Declaration[] {
    const present = rule.added ? this.declarations().filter((each) => each.rule === rule) : rule.declarations;
    return present.map((declaration) => {
      const { token } = declaration, value = this.valueOf(declaration);
      return {
        ...declaration,
        value: token && !rule.added ? replaceColor(value, token.value, this.valueOf(token)) : value,
      };
    });
  }

  #textOf(rule: Rule): string {
    const declarations = this.declarationsOf(rule);
    if (!rule.swap || declarations.length === 0) return blockText(declarations);
    const { settings = [] } = rule.swap.write(declarations), [{ important }] = declarations;
    return blockText(settings.map((setting) => ({ ...setting, important })));
  }

  /** The rules that differ from another draft's, with their declarations in this one. */
  changesFrom(from: Draft): [Rule, string][] {
    const differing = [...this.edits, ...from.edits].filter(([slot]) => this.edits.get(slot) !== from.edits.get(slot));
    const rules = new Set(differing.flatMap(([{ declaration: { rule } }]) => rule.users ?? rule));
    return [...rules].map((rule) => [rule, this.#textOf(rule)]);
  }
}
