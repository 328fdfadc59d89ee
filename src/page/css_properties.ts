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

/** Declarations that set properties with other first words. */
const ALSO_SETS: Record<string, RegExp> = {
  "font": /^line-height$/,
  "gap": /-gap$/,
  "inset": /^(top|right|bottom|left)$/,
  "size": /^(width|height)$/,
  "place": /^(align|justify)-/,
};

/** Whether a declaration may set a property. Either may be a shorthand, and the declaration may be a logical one. */
export function sets(declared: string, property: string): boolean {
  if (declared.startsWith("--") || property.startsWith("--")) return declared === property;
  const written = declared.split("-").filter((word) => !/^(inline|block|start|end)$/.test(word));
  const computed = property.split("-");
  const other = written.length === 1 || written[0] === "place" ? written[0] : "";
  if (Object.hasOwn(ALSO_SETS, other) && ALSO_SETS[other].test(property)) return true;
  if (written[0] !== computed[0] || written.includes("radius") !== computed.includes("radius")) return false;
  const [fewer, more] = written.length < computed.length ? [written, computed] : [computed, written];
  return fewer.every((word) => more.includes(word));
}

/** Properties that draw nothing themselves, and show only by where boxes end up. */
export const PLACES_BOXES =
  /^(margin|padding|inset$|top|right|bottom|left|(min-|max-)?(width|height)|(row-|column-)?gap|flex|grid|align|justify|order|position|float|clear|box-sizing|aspect|translate)/;

/** Properties that never move or resize a box. */
export const ONLY_PAINTS =
  /color|^(background|outline|fill|stroke|opacity|clip|mask|mix-blend|text-decoration|z-index|visibility|object)|radius|shadow|filter/;
