/** An open page, as `match` measures it: its elements and texts, in CSS pixels from its corner. */
import type { Edges } from "../image/edges.ts";
import { closest, type Measures, newNode, type PageNode } from "./page_tree.ts";

/** In an open page, every node has its measures. */
export type Measured = PageNode & Measures;

export interface Font {
  family: string;
  size: number;
  weight: number;
  style: string;
  /** Letter spacing, in ems. */
  tracking: number;
  /** It is set in capitals, however it is written. */
  isUppercase: boolean;
  /** Declarations that choose among the font's glyphs. */
  features: string;
}

export interface Word {
  /** As it is drawn. */
  text: string;
  /** Its offsets in its text node. */
  start: number;
  end: number;
  edges: Edges;
}

/** A text node, or else what a field or a pseudo-element shows. */
export interface PageText {
  element: number;
  isNode: boolean;
  pseudo?: string;
  /** None if it is hidden. */
  words: Word[];
  /** With the size at which it is drawn, which is `zoom` times its `font-size`. */
  font: Font;
  zoom: number;
  /** From the top of a word's box to its baseline. */
  ascent: number;
  isRightToLeft: boolean;
  /** Of its colour: from -1 for black to 1 for white. */
  lightness: number;
}

/** Elements and texts keep their numbers for as long as the page is open. Each element comes after its parent. */
export interface Layout {
  elements: Measured[];
  texts: PageText[];
  /** All that scrolls. */
  width: number;
  height: number;
}

/** An element as the browser sends it: with its parent's number, or -1, in place of links. */
export interface SentElement extends Measures, Pick<PageNode, "tag" | "nth" | "classes"> {
  parent: number;
  attributes: [string, string][];
}

export interface SentLayout extends Omit<Layout, "elements"> {
  elements: SentElement[];
}

export function linkLayout(sent: SentLayout): Layout {
  const elements: Measured[] = [];
  for (const { parent: above, attributes, ...own } of sent.elements) {
    const parent = elements[above];
    elements.push({ ...newNode(own.tag, own.nth), ...own, attributes: new Map(attributes), parent, children: [] });
    parent?.children.push(elements[own.number]);
  }
  return { ...sent, elements };
}

export function numbersOf(elements: Measured[]): number[] {
  return elements.map(({ number }) => number);
}

/** The box in whose lines an element's text is set. */
export function blockOf({ elements }: Layout, element: number): number {
  return closest(elements[element], ({ style }) => !/^(inline|contents)$/.test(style.display))?.number ?? 0;
}

export function wordsOf({ words }: PageText): string {
  return words.map(({ text }) => text).join(" ");
}
