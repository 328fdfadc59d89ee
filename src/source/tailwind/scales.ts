/** The value that a key of a class stands for in a project, and the key for a value. */
import { formatHex, parseColor } from "../../css/colors.ts";
import { fillVariables, isSameValue } from "../../css/values.ts";
import type { Theme } from "./theme.ts";
import type { Family } from "./vocabulary.ts";

/** What follows the stem of a class, with its sign, and the value that the class then sets. */
export interface ScaleStep {
  key: string;
  isNegative?: boolean;
  value: string;
}

const PRODUCT = /^calc\(\s*(-?[\d.]+)([a-z]*)\s*([*/])\s*(-?[\d.]+)\s*\)$/;
/** Namespaces whose names start with another's. */
const OTHER_TOKEN = /^(font-weight|text-shadow)-/;
/** The keywords that the search tries for a grid, for which Tailwind has columns that can shrink. */
const EQUAL_COLUMNS = /^(?:repeat\((\d+), 1fr\)|1fr( 1fr)*)$/;

export class Scales {
  readonly theme: Theme;
  readonly #variables: Map<string, string>;
  readonly #version: 3 | 4 | undefined;
  readonly #served = new Map<Family, Map<string, string>>();
  readonly #steps = new Map<Family, (ScaleStep & { computed: string })[]>();

  /** `variables` are those of the page's root. With no `version`, nothing builds classes that the sheet lacks. */
  constructor(theme: Theme, variables: Map<string, string>, version: 3 | 4 | undefined) {
    [this.theme, this.#variables, this.#version] = [theme, variables, version];
  }

  /** Takes note of a class that the stylesheet has, whatever the theme is thought to be. */
  learn(family: Family, key: string, value: string): void {
    if (!/[[(/]/.test(key)) this.#served.set(family, (this.#served.get(family) ?? new Map()).set(key, value));
  }

  /** A value without variables or arithmetic. */
  fill(value: string): string {
    const filled = fillVariables(
      value,
      (name) => /^--tw-.*opacity$/.test(name) ? "1" : this.#variables.get(name) ?? this.theme.get(name.slice(2))?.value,
    ).replace("<alpha-value>", "1");
    const [, first, unit, sign, second] = PRODUCT.exec(filled) ?? [];
    return sign ? Number((Number(first) * Number(second) ** (sign === "*" ? 1 : -1)).toFixed(4)) + unit : filled;
  }

  /** The same, with a length in pixels at the usual root size, and a colour in hexadecimal. */
  #computed(value: string): string {
    const filled = this.fill(value), color = parseColor(filled);
    return color ? formatHex(color) : filled.replace(/^-?[\d.]+rem$/, (length) => `${16 * parseFloat(length)}px`);
  }

  /** The project's own come first. */
  steps(family: Family): (ScaleStep & { computed: string })[] {
    if (this.#steps.has(family)) return this.#steps.get(family)!;
    const tokens = [...this.#version ? this.theme : []].sort(([, a], [, b]) => Number(b.isOwn) - Number(a.isOwn));
    // A size that also sets a weight or a letter spacing would do more than was asked.
    const compound = new Set(tokens.flatMap(([name]) => /^(text-.*)--(?!line-height)/.exec(name)?.[1] ?? []));
    const themed = family.scales.flatMap((scale) =>
      tokens.flatMap(([name, { value }]): [string, string][] => {
        const key = name === scale ? "" : name.startsWith(`${scale}-`) ? name.slice(scale.length + 1) : undefined;
        const isOther = key === undefined || name === "spacing" ||
          OTHER_TOKEN.test(name) && !OTHER_TOKEN.test(`${scale}-`) ||
          name.includes("--") || compound.has(name);
        return isOther
          ? []
          : [[key, this.#version === 4 ? `var(--${name}, ${value})` : value.replace("<alpha-value>", "1")]];
      })
    );
    const fixed = this.#version ? Object.entries(family.fixed) : [];
    const steps = [...new Map([...fixed, ...themed, ...this.#served.get(family) ?? []])]
      .map(([key, value]) => ({ key, value, computed: this.#computed(value) }));
    return this.#steps.set(family, steps).get(family)!;
  }

  /** Tailwind 4 takes any quarter of its unit of spacing. */
  #unitOf({ scales, stem }: Family): string | undefined {
    const isSpaced = this.#version === 4 && (scales.includes("spacing") || stem === "leading");
    return isSpaced ? this.#variables.get("--spacing") ?? this.theme.get("spacing")?.value : undefined;
  }

  /** Undefined if the key is not one of this family's. */
  valueOf(family: Family, key: string): string | undefined {
    const [, arbitrary] = /^\[(?:[a-z-]+:)?(.*?)\](\/.*)?$/.exec(key) ?? [];
    if (arbitrary) {
      const value = arbitrary.replaceAll("_", " "), isColor = parseColor(value) !== undefined;
      return family.scales.length > 0 && family.scales.includes("color") === isColor ? value : undefined;
    }
    const unit = /^[\d.]+$/.test(key) && this.#unitOf(family), own = key.replace(/\/.*/, "");
    return this.steps(family).find((step) => step.key === own)?.value ?? (unit ? `calc(${unit} * ${key})` : undefined);
  }

  isSame(property: string, a: string, b: string): boolean {
    return isSameValue(property, this.#computed(a), this.#computed(b));
  }

  #onScale(family: Family, value: string): ScaleStep | undefined {
    const computed = this.#computed(value), steps = this.steps(family), [property] = family.longhands;
    const named = value.startsWith("var(") &&
      steps.find((step) => step.value.includes(value.slice(0, -1) + ",") || step.value.includes(value));
    const found = named ||
      (steps.find((step) => step.computed === computed) ??
        steps.find((step) => isSameValue(property, step.computed, computed)));
    const unit = this.#unitOf(family);
    if (found || !unit || !/^[\d.]+px$/.test(computed)) return found;
    const count = parseFloat(computed) / parseFloat(this.#computed(unit));
    return Number.isInteger(4 * count)
      ? { key: String(count), value: `calc(var(--spacing, ${unit}) * ${count})` }
      : undefined;
  }

  /** The step of the project's scale with a value, and failing that an arbitrary one. */
  stepFor(family: Family, value: string): ScaleStep | undefined {
    const filled = this.fill(value), columns = family.stem === "grid-cols" && EQUAL_COLUMNS.exec(value);
    const found = this.#onScale(family, columns ? family.fixed[columns[1] ?? value.split(" ").length] ?? value : value);
    if (found || !this.#version) return found;
    const opposite = filled.startsWith("-") && family.scales.includes("spacing") &&
      this.#onScale(family, filled.slice(1));
    if (opposite) return { key: opposite.key, isNegative: true, value: `calc(${opposite.value} * -1)` };
    const color = parseColor(filled), percent = color ? Math.round(100 * color[3]) : 100;
    const opaque = color && percent < 100 && percent % 5 === 0 &&
      this.#onScale(family, formatHex([color[0], color[1], color[2], 1]));
    if (opaque) return { key: `${opaque.key}/${percent}`, value: filled };
    if (
      family.scales.length === 0 && family.stem !== "grid-cols" ||
      value.includes("--tw-") && !/^[\d.]+\w*$/.test(filled) && !color
    ) return undefined;
    // A custom property of the page's is kept, and one of the theme's may not be in the next build.
    const kept = /^var\(--[\w-]+\)$/.test(value) && !this.theme.has(value.slice(6, -1))
      ? value
      : color
      ? formatHex(color)
      : filled;
    const text = kept.replace(/["']/g, ""), needsHint = family.hint && !/^(#|-?[\d.]+[a-z]*$)/.test(text);
    return {
      key: `[${needsHint ? `${family.hint}:` : ""}${text.replace(/\s*,\s*/g, ",").replace(/\s+/g, "_")}]`,
      value: text,
    };
  }
}
