import type { Box } from "../image/box.ts";
import type { InlinePicture } from "../render/model_pictures.ts";

/** How a text is set, as a node tree gives it. */
export interface OutlineFont {
  /** The typeface's name. */
  family: string;
  /** In CSS pixels. */
  size: number;
  /** From 100 to 900. */
  weight: number;
  /** In CSS pixels. */
  lineHeight?: number;
  /** In CSS pixels; absent for none. */
  letterSpacing?: number;
  /** Any of `italic`, `uppercase`, `underline` and `line-through`. */
  styles?: string[];
}

/** A stretch of a text in one style. */
export interface OutlineRun {
  /** As it is drawn. */
  text: string;
  /** Its type. */
  font: OutlineFont;
  /** Absent if it is no one colour. */
  color?: string;
}

/**
 * One thing in a design, in CSS pixels. A value that is not sure is absent. Lists of four go clockwise as CSS's do, from
 * the top or the top left.
 */
export interface OutlineItem {
  /** Its number in the picture. Narrowing the outline keeps it. */
  number: number;
  /**
   * A `group` draws nothing itself. An `area` is a colour, and a `drawing` a picture, that has no box's outline and lies
   * somewhere in its `box`.
   */
  kind: "box" | "group" | "area" | "text" | "picture" | "drawing" | "icon" | "rule";
  /** With a node tree: its layer's name. */
  name?: string;
  /** With any border. Without a node tree, that of a text or an icon is around its ink. */
  box: Box;
  /** The colour behind its content. */
  fill?: string;
  /** With a node tree: as `background-image` spells it. */
  gradient?: string;
  /** `align` is present if a node tree puts the border on or outside the box's outline. */
  border?: { widths: number[]; color?: string; align?: "center" | "outside"; dashed?: true };
  /** Of its four corners; absent if they are square. */
  radii?: number[];
  /** With a node tree: as `box-shadow` spells it. */
  shadow?: string;
  /** With a node tree; absent for 1. */
  opacity?: number;
  /** With a node tree: it is rotated, blurred or blended, so it does not look as its box and colours say. */
  filtered?: true;
  /** How its children follow each other. */
  direction?: "row" | "column" | "grid";
  /** With a node tree: the gap between rows, if its children wrap or are a grid. */
  rowGap?: number;
  /** Between each two children, or one for all. `null` stands where either is a text or an icon with no box of its own. */
  gaps?: (number | null)[];
  /** From its outline, border included, to its content. Without a node tree, only to boxes and pictures. */
  padding?: (number | null)[];
  /** With a node tree: `justify-content`, `align-items` or `text-align`, `grid-template-columns` and the like, unless they are the usual. */
  css?: Record<string, string>;
  /** With a node tree: across and down, whether it has a size of its own, hugs its content or fills its parent. */
  sizing?: ("fixed" | "hug" | "fill" | null)[];
  /** With a node tree: what a text says, and how. */
  runs?: OutlineRun[];
  /** That of an icon, or without a node tree that of a text. */
  color?: string;
  /** Without a node tree: from a text's baseline to the top of its capitals or tall letters. */
  letterHeight?: number;
  /** Without a node tree: the y of a text's first baseline. */
  baseline?: number;
  /** Without a node tree: how many lines a text has, if it has several. */
  lines?: number;
  /** The distance between their baselines. */
  linePitch?: number;
  /** In reading order, or in the order of the layers. */
  children: OutlineItem[];
}

/** What a design holds. */
export interface InspectResult {
  /** Where the values come from: a node tree's are exact, and those of pixels are measured. */
  source: "nodes" | "pixels";
  /** Pixels of the design for each CSS pixel. */
  scale: number;
  /** The whole frame, with all that is in it or that touches the `box` option. */
  outline: OutlineItem;
  /** The colours in the outline, the most used first. */
  palette: { color: string; count: number }[];
  /** The gaps and paddings in it, from the smallest. Without a node tree, those that occur more than once. */
  spacing: number[];
  /** What the reader should know; absent when there is nothing. */
  notes?: string[];
  /** All of that as a text of under 8,000 characters, which says where it leaves things out. */
  description: string;
  /** With the `images` option: the design, with the items that the description lists boxed and numbered. */
  pictures?: InlinePicture[];
}
