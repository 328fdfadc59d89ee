/** What a design has for each of a page's objects. Lengths are in CSS pixels from the design's corner. */
import type { Border } from "../align/rims.ts";
import type { Edges } from "../image/edges.ts";
import type { Font, Layout } from "../page/layout.ts";
import type { Rgb } from "../image/canvas.ts";

/** One measurement, made in the same way in the design and in the page's screenshot. */
export interface Seen<Value> {
  design: Value;
  page: Value;
  /** They are alike if they differ by no more than this. */
  doubt: number;
  /** The design's value is a layer's, which the measurement bore out. */
  isExact?: boolean;
}

/** One of the two pictures that a survey compares. */
export type SurveySide = "design" | "page";

/** Where one object is in the page, and where in the design. */
export interface EdgesPair {
  page: Edges;
  design: Edges;
}

/** Its edges are its words' advances, its first line's capitals and its last baseline. */
export interface DesignText extends EdgesPair {
  font: Font;
  /** Whether `font` is measured, and not only the page's own. */
  hasType: boolean;
  /** Which of its type's values are a layer's, which the measurement bore out. */
  isExact?: Record<"size" | "weight" | "tracking" | "leading", boolean>;
  /** The mean correlation of the words that it has, and whether they are all a little unlike the page's. */
  score: number;
  isOtherFace: boolean;
  /** The first and last word that the design has. */
  words: [number, number];
  lines: { left: number; width: number }[];
  /** The distance between its lines. */
  pitch?: number;
  /** The widths of its block at which it would wrap as it does. */
  room: [least: number, most: number];
  ink?: Seen<Rgb>;
  /** How far the page's ink is from what lies behind it in the screenshot, in levels. */
  contrast?: number;
  /** The words that the design lacks or spells otherwise. */
  otherWords: number[];
  inks: Edges[];
}

/** An element's box or picture. */
export interface DesignBox extends EdgesPair {
  /** Which of its sides were seen. The others are where its content says that they would be. */
  isSeen: boolean[];
  /** How far off those may be. */
  slack: number;
  /** For a picture or a backdrop that was found: where the page's whole rectangle of it lies. */
  picture?: Edges;
  /** It is a picture with no outline, as an icon is, and its sides are only where its size says. */
  isCutOut?: boolean;
  fill?: Seen<Rgb>;
  borders: (Seen<Border> | undefined)[];
  radii: (Seen<number> | undefined)[];
  /** How much darker its surroundings are at each of `SHADOW_REACHES`, side by side; NaN where that cannot be seen. */
  shadow?: Seen<number[]>;
}

/** Pixels that one picture has, and that nothing in the other accounts for. */
export interface Leftover extends EdgesPair {
  in: "design" | "page" | "both";
  /** The picture or backdrop that it is in. */
  picture?: number;
  /** It has no edges, only another tone. */
  isSmooth?: boolean;
}

/** What a design's layers say of an element's style. */
export interface Spec {
  /** Whole values, by property. */
  values: Map<string, string>;
  /** In pixels, by the kind of property: `padding`, `gap`, `width`, `height`, `radius` or one of type. */
  lengths: Map<string, number[]>;
}

export interface Survey {
  layout: Layout;
  /** The element that the design shows. */
  root: number;
  /** All of the design, and the same in the page. */
  frame: EdgesPair;
  /** By the numbers of the texts, and of the elements. */
  texts: Map<number, DesignText>;
  boxes: Map<number, DesignBox>;
  leftovers: Leftover[];
  /** Texts that there was no time to look for. */
  unsearched: number[];
  /** By element. Empty without a node tree. */
  specs: Map<number, Spec>;
}
