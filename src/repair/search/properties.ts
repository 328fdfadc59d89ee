/** The properties that a fix may set: what each can mend, the values to try, and what it must gain. */
import { extent, SIDE_NAMES } from "../../image/edges.ts";
import type { Measured } from "../../page/layout.ts";
import type { Quantity, Term } from "../objective/term.ts";
import type { Channel } from "../page/session.ts";

export interface Property {
  /** The declarations that it covers as they are written. */
  written: RegExp;
  mends: Quantity[];
  /** What must be read to judge it. */
  channels: Channel[];
  /** Of an edit in place. Adding the declaration costs `ADDING` more. */
  price: number;
  /** Whether its numbers are tuned by their slopes. */
  isTuned?: boolean;
  /** Whole values to try, the likeliest first. */
  keywords?: string[];
  /** The sides of a shorthand that take a keyword, if not all. */
  places?: number[];
  /** The declarations that an element may be given, each with its value now. */
  added?(element: Measured, parent: Measured | undefined, term: Term): [name: string, value: string][];
}

/**
 * Mending one distance gains at least 1. A keyword costs less than any length, so that it wins wherever it explains an
 * offset as well, and a length that could imitate a margin costs more than the margin.
 */
const KEYWORD = 0.3, STYLE = 0.5, LENGTH = 0.55, SIZE = 0.7, OFFSET = 0.9;
export const ADDING = 0.2, ADDING_LENGTH = 0.32;

const LAYOUT: Channel[] = ["layout"], TYPE: Channel[] = ["layout", "type"], PAINT: Channel[] = ["paint"];

const px = (length: number): string => `${Number(length.toFixed(2))}px`;
const isFlex = (element?: Measured): boolean => /flex/.test(element?.style.display ?? "");
const isGrid = (element?: Measured): boolean => /grid/.test(element?.style.display ?? "");
const isBlock = ({ style, draws }: Measured): boolean => style.display !== "inline" || draws === "picture";
const computed =
  (name: string, when: (element: Measured, parent?: Measured) => boolean = () => true): Property["added"] =>
  (element, parent) => when(element, parent) ? [[name, element.style[name]]] : [];

function sidesOf(name: "margin" | "padding", axis: number): Property["added"] {
  return (element) => {
    const lengths = element[name], [near, far] = [lengths[axis], lengths[axis + 2]];
    // A picture's padding is part of its box, and would be taken for a part of the picture.
    return (axis === 1 && !isBlock(element)) || (name === "padding" && element.draws === "picture") ? [] : [
      ...[axis, axis + 2].map((side): [string, string] => [`${name}-${SIDE_NAMES[side]}`, px(lengths[side])]),
      ...near === far ? [[`${name}-${axis ? "block" : "inline"}`, px(near)] as [string, string]] : [],
      ...name === "padding" && lengths.every((each) => each === near) ? [[name, px(near)] as [string, string]] : [],
    ];
  };
}

function lengthOf(name: string, axis: number, when: (element: Measured) => boolean): Property["added"] {
  return (element) => {
    const rim = element.style["box-sizing"] === "border-box"
      ? 0
      : [axis, axis + 2].reduce((total, side) => total + element.padding[side] + element.border[side], 0);
    return when(element) ? [[name, px(extent(element.edges, axis) - rim)]] : [];
  };
}

export const PROPERTIES: Property[] = [
  {
    written: /^font(-size)?$/,
    mends: ["size"],
    channels: TYPE,
    price: STYLE,
    isTuned: true,
    added: ({ fontSize }) => [["font-size", px(fontSize)]],
  },
  { written: /^font(-weight)?$/, mends: ["weight"], channels: TYPE, price: STYLE, added: computed("font-weight") },
  { written: /^font-family$/, mends: ["family"], channels: TYPE, price: STYLE, added: computed("font-family") },
  {
    written: /^text-transform$/,
    mends: ["case"],
    channels: TYPE,
    price: STYLE,
    keywords: ["uppercase"],
    added: () => [["text-transform", "none"]],
  },
  {
    written: /^letter-spacing$/,
    mends: ["tracking"],
    channels: TYPE,
    price: STYLE,
    isTuned: true,
    added: ({ style }) => [["letter-spacing", px(parseFloat(style["letter-spacing"]) || 0)]],
  },
  {
    written: /^(font|line-height)$/,
    mends: ["leading", "y"],
    channels: TYPE,
    price: SIZE,
    isTuned: true,
    // The lines of a list may have nothing else between them.
    added: ({ style, fontSize }, _, { quantity, relation, texts, wanted }) =>
      quantity === "leading" ||
        (relation === "gap" && texts.length === 2 && style.display !== "inline" && Number(wanted) < 1.7 * fontSize)
        ? [[
          "line-height",
          String(Number(((parseFloat(style["line-height"]) || 1.2 * fontSize) / fontSize).toFixed(3))),
        ]]
        : [],
  },

  { written: /^color$/, mends: ["ink"], channels: PAINT, price: STYLE, added: computed("color") },
  {
    written: /^background(-color)?$/,
    mends: ["fill"],
    channels: PAINT,
    price: STYLE,
    added: computed("background-color"),
  },
  { written: /^opacity$/, mends: ["ink", "fill"], channels: PAINT, price: STYLE - 0.1, keywords: ["1"] },
  {
    written: /^border(-(left|top|right|bottom))?(-color|-width)?$/,
    mends: ["border"],
    channels: ["layout", "paint"],
    price: STYLE,
    added: (_, __, { side }) => [["border", "none"], [`border-${SIDE_NAMES[side!]}`, "none"]],
  },
  {
    written: /^border(-.*)?-radius$/,
    mends: ["radius"],
    channels: PAINT,
    price: STYLE,
    isTuned: true,
    added: ({ radii }) => [["border-radius", px(radii[0])]],
  },
  {
    written: /^box-shadow$/,
    mends: ["shadow"],
    channels: PAINT,
    price: STYLE,
    keywords: ["none"],
    added: computed("box-shadow"),
  },

  {
    written: /^flex-direction$/,
    mends: ["x", "y"],
    channels: LAYOUT,
    price: KEYWORD + 0.02,
    keywords: ["column", "row", "column-reverse", "row-reverse"],
    added: computed("flex-direction", isFlex),
  },
  {
    written: /^align-items$/,
    mends: ["x", "y"],
    channels: LAYOUT,
    price: KEYWORD,
    keywords: ["center", "flex-start", "flex-end", "stretch", "baseline"],
    added: computed("align-items", (element) => isFlex(element) || isGrid(element)),
  },
  {
    written: /^justify-content$/,
    mends: ["x", "y"],
    channels: LAYOUT,
    price: KEYWORD,
    keywords: ["center", "space-between", "flex-start", "flex-end", "space-around", "space-evenly"],
    added: computed("justify-content", (element) => isFlex(element) || isGrid(element)),
  },
  {
    written: /^text-align$/,
    mends: ["x"],
    channels: LAYOUT,
    price: KEYWORD - 0.01,
    keywords: ["center", "left", "right"],
    added: computed("text-align", isBlock),
  },
  {
    written: /^flex-wrap$/,
    mends: ["x"],
    channels: LAYOUT,
    price: KEYWORD + 0.05,
    keywords: ["wrap", "nowrap"],
    added: computed("flex-wrap", isFlex),
  },
  {
    written: /^justify-items$/,
    mends: ["x"],
    channels: LAYOUT,
    price: KEYWORD + 0.05,
    keywords: ["center", "start"],
    added: computed("justify-items", isGrid),
  },
  {
    written: /^align-self$/,
    mends: ["x", "y"],
    channels: LAYOUT,
    price: KEYWORD + 0.04,
    keywords: ["center", "flex-start", "flex-end"],
    added: computed("align-self", (_, parent) => isFlex(parent) || isGrid(parent)),
  },
  {
    written: /^margin-(inline|left|right)$/,
    mends: ["x"],
    channels: LAYOUT,
    price: KEYWORD + 0.03,
    keywords: ["auto"],
    added: (element) =>
      isBlock(element) ? [["margin-inline", px(element.margin[0])], ["margin-left", px(element.margin[0])]] : [],
  },
  {
    written: /^margin$/,
    mends: ["x"],
    channels: LAYOUT,
    price: KEYWORD + ADDING + 0.03,
    keywords: ["auto"],
    places: [1, 3],
  },
  {
    written: /^display$/,
    mends: ["x", "y"],
    channels: LAYOUT,
    price: LENGTH,
    keywords: ["flex", "block"],
    added: (element, _, { relation }) => relation === "order" ? [["display", element.style.display]] : [],
  },
  {
    // It also drops margins and paddings, and must not stand in for an edit of those.
    written: /^display$/,
    mends: ["x", "y"],
    channels: LAYOUT,
    price: 2.5,
    keywords: ["contents"],
    added: (element, _, { relation }) => relation === "order" ? [["display", element.style.display]] : [],
  },
  {
    written: /^grid-template-columns$/,
    mends: ["x", "y"],
    channels: LAYOUT,
    price: LENGTH,
    keywords: ["1fr", "1fr 1fr", "repeat(3, 1fr)", "repeat(4, 1fr)"],
  },
  { written: /^(min-)?height$/, mends: ["y"], channels: LAYOUT, price: SIZE, keywords: ["auto"] },
  { written: /^max-height$/, mends: ["y"], channels: LAYOUT, price: SIZE, keywords: ["none"] },
  { written: /^max-width$/, mends: ["x"], channels: LAYOUT, price: SIZE, keywords: ["none"] },
  { written: /^width$/, mends: ["x"], channels: LAYOUT, price: LENGTH, keywords: ["100%", "auto"] },

  {
    written: /^(grid-)?(row-|column-)?gap$/,
    mends: ["x", "y"],
    channels: LAYOUT,
    price: LENGTH - 0.03,
    isTuned: true,
    added: (element, _, { quantity }) => {
      const [row, column] = ["row-gap", "column-gap"].map((name) => parseFloat(element.style[name]) || 0);
      return !isFlex(element) && !isGrid(element) ? [] : [
        ...row === column ? [["gap", px(row)] as [string, string]] : [],
        quantity === "x" ? ["column-gap", px(column)] : ["row-gap", px(row)],
      ];
    },
  },
  {
    written: /^padding(-left|-right|-inline.*)?$/,
    mends: ["x"],
    channels: LAYOUT,
    price: LENGTH,
    isTuned: true,
    added: sidesOf("padding", 0),
  },
  {
    written: /^padding(-top|-bottom|-block.*)?$/,
    mends: ["y"],
    channels: LAYOUT,
    price: LENGTH,
    isTuned: true,
    added: sidesOf("padding", 1),
  },
  {
    written: /^margin(-left|-right|-inline.*)?$/,
    mends: ["x"],
    channels: LAYOUT,
    price: LENGTH,
    isTuned: true,
    added: sidesOf("margin", 0),
  },
  {
    written: /^margin(-top|-bottom|-block.*)?$/,
    mends: ["y"],
    channels: LAYOUT,
    price: LENGTH - 0.01,
    isTuned: true,
    added: sidesOf("margin", 1),
  },
  {
    written: /^((min-|max-)?(width|inline-size)|flex(-basis)?|grid-template-columns)$/,
    mends: ["x"],
    channels: LAYOUT,
    price: LENGTH + 0.05,
    isTuned: true,
    added: (element, parent, term) =>
      lengthOf(element.draws === "picture" ? "width" : "max-width", 0, isBlock)!(element, parent, term),
  },
  {
    // An item of a row shrinks below any width that it is given.
    written: /^min-width$/,
    mends: ["x"],
    channels: LAYOUT,
    price: OFFSET,
    isTuned: true,
    added: (element, parent, term) =>
      lengthOf("min-width", 0, () => isFlex(parent) && term.relation === "extent")!(element, parent, term),
  },
  {
    written: /^((min-|max-)?(height|block-size)|grid-(template|auto)-rows)$/,
    mends: ["y"],
    channels: LAYOUT,
    price: SIZE,
    isTuned: true,
  },
  { written: /^(left|right)$/, mends: ["x"], channels: LAYOUT, price: OFFSET, isTuned: true },
  { written: /^(top|bottom)$/, mends: ["y"], channels: LAYOUT, price: OFFSET, isTuned: true },
];
