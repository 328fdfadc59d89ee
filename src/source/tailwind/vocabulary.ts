/** Tailwind's utilities for the properties that a fix may set, and those properties one side at a time. */
import { parseColor } from "../../css/colors.ts";
import { allSides, splitValue } from "../../css/values.ts";

export interface Setting {
  property: string;
  value: string;
}

/** The classes that start with one stem and give the same longhands one value. */
export interface Family {
  stem: string;
  longhands: string[];
  /** The namespaces of the theme that its keys come from. */
  scales: string[];
  /** The keys that every theme has. */
  fixed: Record<string, string>;
  /** What to put before an arbitrary value whose type Tailwind could mistake. */
  hint?: string;
  /** It styles the children of its element. */
  isForChildren?: boolean;
}

const SIDES = ["top", "right", "bottom", "left"];
const CORNERS = ["top-left", "top-right", "bottom-right", "bottom-left"].map((corner) => `border-${corner}-radius`);
const SIDE_SETS: Record<string, number[]> = { "": [0, 1, 2, 3], x: [1, 3], y: [0, 2], t: [0], r: [1], b: [2], l: [3] };
const CORNER_SETS: Record<string, number[]> = {
  ...{ "": [0, 1, 2, 3], t: [0, 1], r: [1, 2], b: [2, 3], l: [0, 3] },
  ...{ tl: [0], tr: [1], br: [2], bl: [3] },
};
/** As they lie in a page that runs from left to right. */
const LOGICAL: Record<string, string[]> = {
  ...{ inline: ["left", "right"], "inline-start": ["left"], "inline-end": ["right"] },
  ...{ block: ["top", "bottom"], "block-start": ["top"], "block-end": ["bottom"] },
};

const SPACE = { 0: "0px", px: "1px" }, AUTO = { ...SPACE, auto: "auto" }, SIZE = { ...AUTO, full: "100%" };
const ALIGNMENTS = { start: "flex-start", end: "flex-end", center: "center", stretch: "stretch", baseline: "baseline" };
const COLORS = { transparent: "transparent" };

function family(
  stem: string,
  longhands: string[],
  scales: string[],
  fixed: Family["fixed"] = {},
  hint?: string,
): Family {
  return { stem, longhands, scales, fixed, hint };
}

function keywords(stem: string, property: string, fixed: Family["fixed"] | string[]): Family {
  return family(
    stem,
    [property],
    [],
    Array.isArray(fixed) ? Object.fromEntries(fixed.map((word) => [word, word])) : fixed,
  );
}

/** The widest come first. */
export const FAMILIES: Family[] = [
  ...Object.entries(SIDE_SETS).flatMap(([key, places]) => {
    const of = (pattern: string): string[] => places.map((place) => pattern.replace("*", SIDES[place]));
    const border = key ? `border-${key}` : "border";
    return [
      family(`p${key}`, of("padding-*"), ["spacing"], SPACE),
      family(`m${key}`, of("margin-*"), ["spacing"], AUTO),
      family(
        border,
        of("border-*-width"),
        ["border-width"],
        { "": "1px", 0: "0px", 2: "2px", 4: "4px", 8: "8px" },
        "length",
      ),
      family(border, of("border-*-color"), ["color"], COLORS, "color"),
      family(places.length === 1 ? SIDES[places[0]] : key ? `inset-${key}` : "inset", of("*"), ["spacing"], SIZE),
    ];
  }),
  ...Object.entries(CORNER_SETS).map(([key, places]) =>
    family(key ? `rounded-${key}` : "rounded", places.map((place) => CORNERS[place]), ["radius"], { none: "0px" })
  ),
  family("gap", ["row-gap", "column-gap"], ["spacing"], SPACE),
  family("gap-x", ["column-gap"], ["spacing"], SPACE),
  family("gap-y", ["row-gap"], ["spacing"], SPACE),
  ...SIDES.map((side, i) => ({
    ...family(`space-${"yx"[i % 2]}`, [`margin-${side}`], ["spacing"], SPACE),
    isForChildren: true,
  })),
  family("size", ["width", "height"], ["spacing"], SIZE),
  family("w", ["width"], ["spacing"], SIZE),
  family("h", ["height"], ["spacing"], SIZE),
  family("max-w", ["max-width"], ["container", "spacing"], { full: "100%" }),
  ...["min-width", "min-height", "max-height"].map((name) =>
    family(name.slice(0, 5), [name], ["spacing"], { full: "100%" })
  ),
  family("basis", ["flex-basis"], ["spacing"], SIZE),
  family("text", ["font-size"], ["text"], {}, "length"),
  family("text", ["color"], ["color"], COLORS, "color"),
  family("bg", ["background-color"], ["color"], COLORS, "color"),
  family("font", ["font-weight"], ["font-weight"], {}, "number"),
  family("font", ["font-family"], ["font"], {}, "family-name"),
  family("leading", ["line-height"], ["leading"], { none: "1" }),
  family("tracking", ["letter-spacing"], ["tracking"]),
  family("shadow", ["box-shadow"], ["shadow"], { none: "none" }),
  keywords("opacity", "opacity", { 100: "1" }),
  keywords("text", "text-align", ["left", "center", "right"]),
  keywords("", "text-transform", { uppercase: "uppercase", "normal-case": "none" }),
  keywords("", "display", ["block", "inline-block", "inline", "flex", "inline-flex", "grid", "contents"]),
  keywords("flex", "flex-direction", { row: "row", col: "column" }),
  keywords("flex", "flex-wrap", ["wrap", "nowrap"]),
  keywords("items", "align-items", ALIGNMENTS),
  keywords("self", "align-self", ALIGNMENTS),
  keywords("justify-items", "justify-items", ["start", "center"]),
  keywords("justify", "justify-content", {
    ...{ start: "flex-start", end: "flex-end", center: "center" },
    ...{ between: "space-between", around: "space-around", evenly: "space-evenly" },
  }),
  keywords(
    "grid-cols",
    "grid-template-columns",
    Object.fromEntries(Array.from({ length: 12 }, (_, i) => [i + 1, `repeat(${i + 1}, minmax(0, 1fr))`])),
  ),
];

function sidesNamed(side: string | undefined): string[] {
  return side === undefined ? SIDES : LOGICAL[side] ?? [side];
}

function spread(longhands: string[], value: string): Setting[] {
  const values = allSides(splitValue(value), longhands.length);
  return longhands.map((property, i) => ({ property, value: longhands.length > 1 ? values[i] : value }));
}

/** A declaration as longhands for physical sides. */
export function toLonghands({ property, value }: Setting): Setting[] {
  const [, name, side, part] =
    /^(margin|padding|border|inset)(?:-(top|right|bottom|left|(?:inline|block)(?:-start|-end)?))?(-width|-color)?$/
      .exec(property) ?? [];
  if (property === "border-radius") return spread(CORNERS, value);
  if (property === "gap") return spread(["row-gap", "column-gap"], value);
  if (!name) return [{ property, value }];
  if (name !== "border" || part) {
    return spread(sidesNamed(side).map((each) => name === "inset" ? each : `${name}-${each}${part ?? ""}`), value);
  }
  const components = splitValue(value), color = components.find((each) => parseColor(each) || each.startsWith("var("));
  return sidesNamed(side).flatMap((each) => [
    { property: `border-${each}-width`, value: components.find((each) => /^[\d.]/.test(each)) ?? "0px" },
    ...color ? [{ property: `border-${each}-color`, value: color }] : [],
  ]);
}

const SHORTHANDS = ["margin", "padding"].flatMap((name) => [name, `${name}-inline`, `${name}-block`]).concat("gap");

/** The one property that sets just the longhands of a family. */
export function shorthandOf({ longhands }: Family): string | undefined {
  return SHORTHANDS.find((property) => {
    const set = toLonghands({ property, value: "0" });
    return set.length === longhands.length && set.every((each) => longhands.includes(each.property));
  });
}

/** The parts of a class such as `md:hover:!-mt-4`. */
export interface ClassName {
  variants: string[];
  /** Without its variants and its marks. */
  base: string;
  isNegative: boolean;
  /** Gives another base the same mark of importance. */
  mark(base: string): string;
}

export function parseClassName(name: string): ClassName {
  const variants = name.split(/:(?![^[(]*[\])])/),
    [, before, minus, base, after] = /^(!?)(-?)(.*?)(!?)$/s.exec(variants.pop()!)!;
  return { variants, base, isNegative: minus !== "", mark: (other) => before + other + after };
}

/** What follows a family's stem in a class, if the class could be of that family. */
export function keyIn({ stem, fixed }: Family, base: string): string | undefined {
  if (!stem) return Object.hasOwn(fixed, base) ? base : undefined;
  return base === stem ? "" : base.startsWith(`${stem}-`) ? base.slice(stem.length + 1) : undefined;
}
