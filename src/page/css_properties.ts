/** The CSS properties that a capture records, and how they depend on each other. */

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

const SIDES = words("top right bottom left");

/** Longhands that read as one property when they change alike. */
export const SHORTHANDS: Record<string, string[]> = {
  "inset": SIDES,
  "margin": SIDES.map((side) => `margin-${side}`),
  "padding": SIDES.map((side) => `padding-${side}`),
  "border-width": SIDES.map((side) => `border-${side}-width`),
  "border-style": SIDES.map((side) => `border-${side}-style`),
  "border-color": SIDES.map((side) => `border-${side}-color`),
  "border-radius": words("top-left top-right bottom-right bottom-left").map((corner) => `border-${corner}-radius`),
  "overflow": words("overflow-x overflow-y"),
  "gap": words("row-gap column-gap"),
};

export const INHERITED: ReadonlySet<string> = new Set(words(`
  color visibility font-family font-size font-weight font-style font-stretch font-variant font-feature-settings
  font-variation-settings line-height letter-spacing word-spacing text-align text-indent text-transform text-shadow
  text-underline-offset text-wrap-style white-space word-break overflow-wrap hyphens tab-size direction writing-mode
  list-style-type list-style-position list-style-image border-collapse border-spacing fill fill-opacity stroke
  stroke-width stroke-opacity stroke-dasharray accent-color color-scheme image-rendering -webkit-text-fill-color
  -webkit-text-stroke-width -webkit-font-smoothing
`));

/** For these, `getComputedStyle` gives the length that layout arrived at, not the one that the stylesheet set. */
export const SET_BY_LAYOUT: ReadonlySet<string> = new Set([
  ...words("width height grid-template-columns grid-template-rows transform-origin"),
  ...SHORTHANDS.inset,
  ...SHORTHANDS.margin,
]);

/** Read through the Typed OM where there is one, which keeps `auto`, `50%` and `rotate(2deg)` as they were written. */
export const READ_AS_WRITTEN: ReadonlySet<string> = new Set([
  ...SET_BY_LAYOUT,
  ...SHORTHANDS.padding,
  "transform",
  "line-height",
]);

/** Properties that have no effect while another is `none`. */
export const SWITCHES: ReadonlyMap<string, string> = new Map([
  ...SIDES.map((side) => [`border-${side}-color`, `border-${side}-style`] as const),
  ...words("color width offset").map((part) => [`outline-${part}`, "outline-style"] as const),
  ...words("color style thickness").map((part) => [`text-decoration-${part}`, "text-decoration-line"] as const),
]);

export const RECORDED: string[] = [
  ...new Set([
    ...words(`
      display content position float clear z-index box-sizing width height min-width min-height max-width max-height
      aspect-ratio flex-direction flex-wrap flex-grow flex-shrink flex-basis order justify-content justify-items
      justify-self align-content align-items align-self grid-auto-flow grid-column-start grid-column-end grid-row-start
      grid-row-end column-count table-layout vertical-align background-color background-image background-size
      background-position background-repeat background-clip border-image-source outline-style box-shadow opacity filter
      backdrop-filter mix-blend-mode clip clip-path mask-image transform translate rotate scale zoom text-overflow
      -webkit-line-clamp text-decoration-line object-fit object-position appearance stop-color
    `),
    ...INHERITED,
    ...Object.values(SHORTHANDS).flat(),
    ...READ_AS_WRITTEN,
    ...SWITCHES.keys(),
  ]),
];

/** Shorthands that set properties with other first words, by their own first word. */
const ALSO_SETS: ReadonlyMap<string, RegExp> = new Map([
  ["font", /^line-height$/],
  ["gap", /-gap$/],
  ["inset", /^(top|right|bottom|left)$/],
  ["size", /^(width|height)$/],
  ["place", /^(align|justify)-/],
]);

/** The words by which a logical property names an axis, a side or a corner. */
const LOGICAL = /^(inline|block)-|-(inline|block)(-start|-end)?|-(start|end)-(start|end)(?=-radius)/;

/** The parts of recorded properties that `SHORTHANDS` does not split. */
const UNRECORDED_PART = /^(background-(position|repeat)-[xy]|font-variant-[a-z-]+|white-space-collapse)$/;

/** Properties whose names start with that of another, which does not set them. */
const STANDS_ALONE =
  /^(flex-(direction|wrap)|border-(collapse|spacing)|(color|clip|fill|stroke|transform)-.+|outline-offset|overflow-wrap)$/;

/**
 * Whether a declaration may set a property, or a part of it. Either may be a shorthand, and the declaration may be a
 * logical one. A name that only starts like the property, such as the design token `font-size-lg`, does not set it.
 */
export function sets(declared: string, property: string): boolean {
  if (declared === property) return true;
  if (declared.startsWith("--") || declared === "size" || STANDS_ALONE.test(property)) return false;
  if (Object.hasOwn(SHORTHANDS, property) && SHORTHANDS[property].includes(declared)) return true;
  if (UNRECORDED_PART.test(declared)) return declared.startsWith(`${property}-`);
  const written = declared.replace(LOGICAL, "").split("-");
  const computed = property.split("-");
  if ((written.length === 1 || written[0] === "place") && ALSO_SETS.get(written[0])?.test(property)) return true;
  return written[0] === computed[0] && written.includes("radius") === computed.includes("radius") &&
    written.every((word) => computed.includes(word));
}

/** Properties that draw nothing themselves, and show only by where boxes end up. */
export const PLACES_BOXES =
  /^(margin|padding|inset$|top|right|bottom|left|(min-|max-)?(width|height)|(row-|column-)?gap|flex|grid|align|justify|order|position|float|clear|box-sizing|aspect|translate)/;

/** Properties that never move or resize a box. */
export const ONLY_PAINTS =
  /color|^(background|outline|fill|stroke|opacity|clip|mask|mix-blend|text-decoration|z-index|visibility|object)|radius|shadow|filter/;
