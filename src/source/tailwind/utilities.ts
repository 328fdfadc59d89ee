/** From a change of some declarations to the classes that make it, and to all that those classes then set. */
import { minBy } from "../../collections.ts";
import { parseColor } from "../../css/colors.ts";
import { classesIn, splitSelectors } from "../../css/selectors.ts";
import type { WrittenBlock } from "../../css/syntax.ts";
import type { ProjectFiles } from "../files.ts";
import { isTailwindEntry } from "../generated.ts";
import type { SheetSource } from "../origins.ts";
import { Scales, type ScaleStep } from "./scales.ts";
import { readTheme, type Token } from "./theme.ts";
import { FAMILIES, type Family, keyIn, parseClassName, type Setting, shorthandOf, toLonghands } from "./vocabulary.ts";

/** A class whose effect is understood. */
export interface Utility {
  name: string;
  family: Family;
  /** What it sets, as one shorthand if there is one, and the served declarations that this stands for. */
  settings: Setting[];
  served: Setting[];
  /** The line height that comes with a size. */
  lineHeight?: string;
}

export interface ClassChange {
  /** The class to change. Without one, classes are added. */
  from?: Utility;
  settings: Setting[];
  /** The other classes of the element. */
  siblings: string[];
  /** A query of widths, outside which the element is to stay as it is. */
  media?: string;
}

export interface ClassEdit {
  /** What takes the place of the class, which may include it. */
  classes: string[];
  /** What those set that the class did not. */
  settings: Setting[];
}

/** The gap that `space-y-4` puts between children that are in their usual order. */
const FORWARD_GAP = /^calc\((.*?)\s*\*\s*(?:calc)?\(1 - var\(--tw-space-[xy]-reverse\)\)\)$/;
/** What a utility sets besides its value, and another of its family would too. */
const INCIDENTAL = /^-|-style$/;
const RINGS = "var(--tw-ring-offset-shadow, 0 0 #0000), var(--tw-ring-shadow, 0 0 #0000)";
const OPACITY = /var\(--tw-\w+-opacity[^)]*\)/;

/** The classes that a generated rule is for. A minifier joins rules, and beside a class there may be a `.group`. */
export function utilityNames(selectors: string): string[] {
  return [
    ...new Set(splitSelectors(selectors).flatMap((each) => minBy(classesIn(each), ({ length }) => -length) ?? [])),
  ];
}

/** A class as one of a family, if some of the declarations set all its longhands and no others. */
function toUtility(name: string, family: Family, declarations: Setting[]): Utility | undefined {
  const { longhands, isForChildren } = family;
  const valueOf = ({ value }: Setting): string | undefined => isForChildren ? FORWARD_GAP.exec(value)?.[1] : value;
  const served = declarations.filter((each) =>
    valueOf(each) && toLonghands(each).every(({ property }) => longhands.includes(property))
  );
  if (new Set(served.flatMap(toLonghands).map(({ property }) => property)).size < longhands.length) return undefined;
  const shorthand = served.length > 1 && shorthandOf(family), value = valueOf(served.at(-1)!)!;
  const properties = shorthand ? [shorthand] : [...new Set(served.map(({ property }) => property))];
  const lineHeight = longhands[0] === "font-size"
    ? declarations.find(({ property }) => property === "line-height")?.value
    : undefined;
  return { name, family, settings: properties.map((property) => ({ property, value })), served, lineHeight };
}

export class Utilities {
  readonly #scales: Scales;
  /** That of the Tailwind that will build the sheet anew. Without one, only the classes in the sheet can be used. */
  readonly #version?: 3 | 4;
  readonly #served = new Set<string>();
  readonly #lineHeights = new Map<string, string>();

  /** `isLive` says that a script in the page made the sheet, and so will make any class that it meets. */
  constructor(files: ProjectFiles, css: string, { blocks, sheets }: SheetSource, isLive: boolean) {
    const written = [...new Set(sheets.map(({ file }) => file))].sort((a, b) =>
      Number(isTailwindEntry(a.text)) - Number(isTailwindEntry(b.text))
    );
    const isBuilt = written.some(({ text }) => isTailwindEntry(text)) || isLive && css.includes("--tw-");
    this.#version = !isBuilt ? undefined : /@property --tw-|@layer utilities/.test(css) ? 4 : 3;
    const isRoot = ({ selector, atRules }: WrittenBlock): boolean =>
      /^:root\b/.test(selector) && !atRules.some((rule) => rule.startsWith("@media"));
    const variables = new Map(
      blocks.filter(isRoot).flatMap(({ declarations }) => declarations.map(({ property, value }) => [property, value])),
    );
    this.#scales = new Scales(
      this.#version ? readTheme(files, written, this.#version) : new Map(),
      variables,
      this.#version,
    );
    const served = blocks.flatMap(({ selector, declarations }) =>
      utilityNames(selector).flatMap((name) => this.read(name, declarations) ?? [])
    );
    for (const utility of served) {
      const { base, isNegative } = parseClassName(utility.name), key = keyIn(utility.family, base)!;
      this.#served.add(utility.name);
      if (!isNegative && utility.family.stem !== "shadow") {
        this.#scales.learn(utility.family, key, utility.settings.at(-1)!.value);
      }
      if (utility.lineHeight) this.#lineHeights.set(key, utility.lineHeight);
    }
  }

  /** Whether a class that the sheet lacks would be in the next build, and under the name that it is given here. */
  get canAdd(): boolean {
    return this.#version !== undefined && [...this.#served].some((name) => !name.includes(":"));
  }

  /** A class, from the declarations of its own rule. */
  read(name: string, declarations: Setting[]): Utility | undefined {
    const { base } = parseClassName(name);
    for (const family of FAMILIES) {
      const utility = keyIn(family, base) === undefined ? undefined : toUtility(name, family, declarations);
      const isExplained = (each: Setting): boolean =>
        utility!.served.includes(each) || INCIDENTAL.test(each.property) || each.value === utility!.lineHeight;
      if (utility && (family.isForChildren || declarations.every(isExplained))) return utility;
    }
    return undefined;
  }

  /** The families that a class may be of, by its name alone. */
  #familiesOf(name: string): Family[] {
    const { base } = parseClassName(name), named = FAMILIES.filter((family) => keyIn(family, base) !== undefined);
    const known = named.filter((family) => this.#scales.valueOf(family, keyIn(family, base)!) !== undefined);
    return known.length > 0
      ? known
      : named.filter(({ stem }) => !named.some((other) => other.stem.length > stem.length));
  }

  /** A class of an `@apply`, from the declarations of the whole rule. */
  readApplied(name: string, declarations: Setting[]): Utility | undefined {
    const { base } = parseClassName(name);
    for (const family of this.#familiesOf(name)) {
      const utility = toUtility(name, family, declarations), value = this.#scales.valueOf(family, keyIn(family, base)!);
      const longhands = declarations.flatMap(toLonghands).filter(({ property }) => family.longhands.includes(property));
      const isAlone = longhands.length === family.longhands.length;
      if (value && isAlone && longhands.every((each) => this.#scales.isSame(each.property, each.value, value))) {
        return utility;
      }
    }
    return undefined;
  }

  /** The longhands that some classes may set on their element. */
  longhandsOf(names: string[]): Set<string> {
    return new Set(
      names.flatMap((name) => this.#familiesOf(name)).flatMap(({ longhands, isForChildren }) =>
        isForChildren ? [] : longhands
      ),
    );
  }

  /** The project's own colour in `tailwind.config.js` that a class is named for, as `ring-brand/50` is. */
  configColor(name: string): Token | undefined {
    const words = parseClassName(name).base.replace(/\/.*/, "").split("-");
    const token = words.map((_, i) => this.#scales.theme.get(["color", ...words.slice(i + 1)].join("-"))).find(Boolean);
    return token?.place && parseColor(token.value) ? token : undefined;
  }

  /** Every step of the scales, for a search to prefer. */
  scale(): Setting[] {
    const families = FAMILIES.filter(({ stem, scales }) =>
      /^(pt|w|max-w|text|leading|tracking|rounded|shadow)$/.test(stem) && scales.length > 0
    );
    return families.flatMap((family) =>
      this.#scales.steps(family).map(({ value }) => ({
        property: family.stem === "rounded" ? "border-radius" : family.longhands[0],
        value: this.#scales.fill(value),
      }))
    );
  }

  #variantsFor(media: string): string[] {
    const breakpoints = [...this.#scales.theme].filter(([name]) => name.startsWith("breakpoint-"));
    return [...media.matchAll(/(min|max)-width: (\d+)px/g)].map(([, limit, number]) => {
      const start = Number(number) + Number(limit === "max");
      const name = breakpoints.find(([, { value }]) => this.#scales.isSame("width", value, `${start}px`))?.[0].slice(
        "breakpoint-".length,
      );
      return name ? limit === "min" ? name : `max-${name}` : `${limit}-[${this.#version === 4 ? start : number}px]`;
    });
  }

  /** Whether a class wins over one for a query as it does over one with no variant: by a state, or a wider breakpoint. */
  #outranks(name: string, media: string): boolean {
    const least = Number(/min-width: (\d+)/.exec(media)?.[1] ?? 0);
    return parseClassName(name).variants.some((variant) => {
      const start = this.#scales.theme.get(`breakpoint-${variant}`)?.value;
      return start
        ? parseFloat(start) * (start.endsWith("em") ? 16 : 1) > least
        : !/^(min-|max-|@|\d?[a-z]{2}$)/.test(variant);
    });
  }

  /** A size brings its own line height. One that has none keeps the present one, as a modifier. */
  #withLineHeight(
    step: ScaleStep,
    { from, siblings }: ClassChange,
    variants: string[],
  ): [key: string, settings: Setting[]] {
    const token = this.#scales.theme.get(`text-${step.key}--line-height`)?.value;
    const own = this.#lineHeights.get(step.key) ??
      (token && this.#version === 4 ? `var(--tw-leading, ${token})` : token);
    const [, modifier] = /\/(.*)$/.exec(from ? parseClassName(from.name).base : "") ?? [];
    if (variants.length === 0 && siblings.some((name) => name.startsWith("leading-"))) return [step.key, []];
    if (own && !modifier) return [step.key, [{ property: "line-height", value: own }]];
    if (!from?.lineHeight) return [step.key, []];
    const kept = this.#scales.stepFor(FAMILIES.find(({ stem }) => stem === "leading")!, from.lineHeight);
    return kept
      ? [`${step.key}/${modifier ?? kept.key}`, [{ property: "line-height", value: kept.value }]]
      : [step.key, []];
  }

  /** A value with what Tailwind lets other classes add to it: a ring to a shadow, and in version 3 opacity to a colour. */
  #asBuilt(value: string, { stem }: Family, from: Utility | undefined): string {
    if (stem === "shadow") return `${RINGS}, ${value === "none" ? "0 0 #0000" : value}`;
    const opacity = OPACITY.exec(from?.settings[0].value ?? "")?.[0],
      color = opacity && parseColor(this.#scales.fill(value));
    return color && color[3] === 1 ? `rgb(${color.slice(0, 3).join(" ")} / ${opacity})` : value;
  }

  /** The fewest classes that set some longhands, and no others. */
  #cover(wanted: Map<string, string>, change: ClassChange, variants: string[]): ClassEdit | undefined {
    const { from } = change,
      { mark } = parseClassName(from?.name ?? ""),
      edit: ClassEdit = { classes: [], settings: [] };
    // `size-4` is younger than Tailwind 3.
    const families = FAMILIES.filter((family) =>
      family.isForChildren || family.stem === "size" ? family === from?.family : !from?.family.isForChildren
    );
    for (const family of families) {
      const { stem, longhands } = family, value = wanted.get(longhands[0]);
      if (
        !value || !longhands.every((each) => wanted.has(each) && this.#scales.isSame(each, wanted.get(each)!, value))
      ) continue;
      const step = this.#scales.stepFor(family, value);
      if (!step) continue;
      const [key, more] = longhands[0] === "font-size" ? this.#withLineHeight(step, change, variants) : [step.key, []];
      const set = this.#asBuilt(step.value, family, from);
      edit.classes.push(
        [...variants, mark((step.isNegative ? "-" : "") + [stem, key].filter(Boolean).join("-"))].join(":"),
      );
      // A gap between children is on their logical side.
      const properties = family.isForChildren ? [from!.settings[0].property] : longhands;
      edit.settings.push(...properties.map((property) => ({ property, value: set })), ...more);
      if (stem === "leading" && this.#version === 4) edit.settings.push({ property: "--tw-leading", value: set });
      for (const each of longhands) wanted.delete(each);
    }
    return wanted.size === 0 ? edit : undefined;
  }

  /** The value that one of some classes gives a longhand at every width. */
  #givenBy(names: string[], longhand: string): string | undefined {
    return names.flatMap((name) =>
      this.#familiesOf(name).flatMap((family) =>
        family.longhands.includes(longhand) && !name.includes(":") &&
          this.#scales.valueOf(family, keyIn(family, name) ?? "") || []
      )
    )[0];
  }

  /** Undefined if no classes are sure to do just that. */
  write(change: ClassChange): ClassEdit | undefined {
    const { from, settings, siblings, media } = change, same = this.#scales.isSame.bind(this.#scales);
    const toMap = (all: Setting[]): Map<string, string> =>
      new Map(all.flatMap(toLonghands).map(({ property, value }) => [property, value]));
    const old = toMap(from?.settings ?? []), own = parseClassName(from?.name ?? "").variants;
    const changed = new Map([...toMap(settings)].filter(([longhand, value]) => {
      const present = from ? old.get(longhand) : this.#givenBy(siblings, longhand);
      return present === undefined || !same(longhand, present, value);
    }));
    if (changed.size === 0) return { classes: from ? [from.name] : [], settings: [] };
    const variants = [...media ? this.#variantsFor(media) : [], ...own];
    const isRival = (name: string): boolean =>
      media ? !this.#outranks(name, media) : parseClassName(name).variants.join() === own.join();
    const taken = this.longhandsOf(siblings.filter(isRival));
    const cover = (wanted: Map<string, string>, kept: string[]): ClassEdit[] => {
      const isInPlace = from && kept.length === 0 && new Set(wanted.values()).size === 1;
      const isFree = isInPlace || from?.family.isForChildren ||
        ![...wanted.keys()].some((longhand) => taken.has(longhand));
      const edit = isFree && this.#cover(wanted, change, variants);
      return edit && (this.#version || edit.classes.every((name) => this.#served.has(name)))
        ? [{ ...edit, classes: [...kept, ...edit.classes] }]
        : [];
    };
    // The old class may stay, since a narrower one wins over it, and so does one for some widths.
    const ways = [
      ...from && media ? [] : cover(new Map([...old, ...changed]), []),
      ...from && (media || changed.size < old.size) ? cover(changed, [from.name]) : [],
    ];
    return minBy(ways, ({ classes }) => classes.length);
  }
}
