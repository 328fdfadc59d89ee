/** An open page, as `match` measures it: its elements and texts, in CSS pixels from its corner. */
import type { Edges } from "../image/edges.ts";
import type { ElementBase } from "./element.ts";
import type { RoleAttributes } from "./roles.ts";

export type { Rgba } from "../css/colors.ts";

export interface PageElement extends ElementBase {
  /** -1 for the root. */
  parent: number;
  /** The number after its last descendant's. */
  end: number;
  /** Escaped for CSS, as its classes are. */
  id: string;
  attributes: RoleAttributes;
  /** The start of its text or label. */
  label: string;
  isShown: boolean;
  edges: Edges;
  margin: Edges;
  padding: Edges;
  border: Edges;
  /** From the top left corner, clockwise. */
  radii: Edges;
  fontSize: number;
  /** Computed values of the properties that were asked for. */
  style: Record<string, string>;
  /** What it draws besides text. A `backdrop` is a picture or a gradient behind its content. */
  draws?: "box" | "picture" | "backdrop";
  /** It is an image that did not load. */
  isBroken?: boolean;
}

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
  elements: PageElement[];
  texts: PageText[];
  /** All that scrolls. */
  width: number;
  height: number;
}

/** An element and all that hold it, from the inside out. */
export function lineage({ elements }: Layout, element: number): number[] {
  const line: number[] = [];
  for (let at = element; at >= 0; at = elements[at].parent) line.push(at);
  return line;
}

/** Whether an element is another, or inside it. */
export function isInside({ elements }: Layout, element: number, outer: number): boolean {
  return element >= outer && element < elements[outer].end;
}

export function childrenOf({ elements }: Layout, element: number): number[] {
  const children: number[] = [];
  for (let at = element + 1; at < elements[element].end; at = elements[at].end) children.push(at);
  return children;
}

export function commonAncestor(layout: Layout, members: number[]): number {
  return lineage(layout, members[0]).find((at) => members.every((member) => isInside(layout, member, at)))!;
}

/** The box in whose lines an element's text is set. */
export function blockOf(layout: Layout, element: number): number {
  return lineage(layout, element).find((at) => !/^(inline|contents)$/.test(layout.elements[at].style.display)) ?? 0;
}

/** A selector for an element and those like it, by its classes or id, or else by those of its parent. */
export function selectorOf(layout: Layout, element: number): string {
  const { id, classes, tag, parent } = layout.elements[element];
  if (classes.length > 0) return `.${classes.join(".")}`;
  if (id) return `#${id}`;
  return parent < 0 || tag === "body" ? tag : `${selectorOf(layout, parent)} > ${tag}`;
}

export function wordsOf({ words }: PageText): string {
  return words.map(({ text }) => text).join(" ");
}
