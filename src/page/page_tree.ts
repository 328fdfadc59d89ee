/** A page as a tree of elements, whether it is read from a record or from a browser. */
import type { Box } from "../image/box.ts";
import type { Edges } from "../image/edges.ts";
import type { ComputedStyle, PassingRow, RecordedFlaw, StyleRule } from "../store/element_map.ts";

/** The tag of a record's root, which holds `<html>`. */
export const DOCUMENT = "#document";

/** The tag of the node that stands for an open shadow root. */
export const SHADOW_ROOT = "#shadow-root";

/** Marks the empty element that a capture writes in place of an ignored one. */
export const IGNORED_ATTRIBUTE = "data-onionskin-ignored";

/** Marks an element that is not drawn, and whose text and values a capture has therefore left out. */
export const UNDRAWN_ATTRIBUTE = "data-onionskin-undrawn";

/** Marks an `<iframe>` that holds the DOM of its frame. */
export const FRAME_ATTRIBUTE = "data-onionskin-frame";

export const VOID_TAGS = "area base br col embed hr img input link meta param source track wbr".split(" ");

/** Never drawn. An edit to a `<style>` is a style change, not a change of structure. */
export const UNSEEN_TAGS = "head title base meta link style script noscript template".split(" ");

/** What makes a node's own text hard to read. */
export interface NodeFlaw extends Pick<RecordedFlaw, "what" | "contrast"> {
  box: Box;
  /** What overlaps, covers, clips or holds the text. */
  other?: PageNode;
  /** It may be meant, unless both nodes were drawn before. */
  isDoubtful?: boolean;
}

/** What is measured of an element while its page is open, in CSS pixels from the page's corner. */
export interface Measures {
  /** Its place in document order, by which code in the page knows it. */
  number: number;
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
  style: ComputedStyle;
  /** What it draws besides text. A `backdrop` is a picture or a gradient behind its content. */
  draws?: "box" | "picture" | "backdrop";
  /** For an `<img>` or an `<svg>`: the part of it that the elements around it do not clip away. */
  unclipped?: Edges;
  /** It is an image that did not load. */
  isBroken?: boolean;
  /** For an `<svg>`: the width and height of its `viewBox` as drawn. Its box may have room to spare on one axis. */
  drawnSize?: [width: number, height: number];
}

/** An element, with as much as is known of it. Its boxes are in the pixels of its record's screenshot. */
export interface PageNode extends Partial<Measures> {
  tag: string;
  /** Its place among its parent's children of the same tag, from 1. */
  nth: number;
  classes: string[];
  attributes: Map<string, string>;
  /** Its own text, without its children's. */
  text: string;
  /** That text as it was written: the run before each child, and the one after the last. */
  runs: string[];
  /** The order of its text runs (t) and children (e). */
  flow: string;
  parent?: this;
  children: this[];
  /** Known from the element map alone, so it says nothing about the DOM. */
  unlisted?: true;
  /** The same element has another id in the other record, so the id is generated and makes no selector. */
  hasUnstableId?: boolean;
  /** The element after it in its parent. */
  next?: PageNode;
  box?: Box;
  /** The part of its box that is not clipped away; absent if none of it can be seen. */
  shown?: Box;
  /** Whether the record says what is clipped. If not, `shown` is only a guess. */
  isClipKnown?: boolean;
  /** The box around all that can be seen of it and its descendants. */
  reach?: Box;
  /** Whether it has more content than it shows. */
  isPane?: boolean;
  /** Whether its text and values were left out of the record, since it was not drawn. */
  isUndrawn?: boolean;
  /** A digest of its pictures, where the screenshot does not show all of it. */
  picture?: string;
  /** What it draws only while that is scrolled to. Absent if the capture did not look. */
  passing?: PassingRow[];
  /** CSS pixels by which it reaches past the side of the viewport. */
  overflow?: number;
  /** Whether a mask's selector matches it or an ancestor. */
  isInMask?: boolean;
  isAboveMask?: boolean;
  /** Whether it has the focus, in a way that calls for a ring. */
  isFocused?: boolean;
  flaws?: NodeFlaw[];
  /** The rules that match it, the weakest first. */
  rules?: StyleRule[];
  styleHash?: string;
  before?: ComputedStyle;
  after?: ComputedStyle;
}

export function newNode(tag: string, nth: number, parent?: PageNode): PageNode {
  return { tag, nth, attributes: new Map(), classes: [], text: "", runs: [], flow: "", parent, children: [] };
}

/** The first `limit` nodes of a subtree in document order. It keeps its own stack, as a page can nest without limit. */
export function descend(root: PageNode, limit: number = Infinity): PageNode[] {
  const nodes = [root];
  const stack = [root.children.values()];
  while (stack.length > 0 && nodes.length < limit) {
    const node = stack[stack.length - 1].next().value;
    if (!node) stack.pop();
    else {
      nodes.push(node);
      stack.push(node.children.values());
    }
  }
  return nodes;
}

/** A node and all that hold it, from the inside out. */
export function lineage<Node extends PageNode>(node: Node | undefined): Node[] {
  const line: Node[] = [];
  for (; node; node = node.parent) line.push(node);
  return line;
}

/** The first of a node's lineage that fits. */
export function closest<Node extends PageNode>(
  node: Node | undefined,
  fits: (node: Node) => unknown,
): Node | undefined {
  while (node && !fits(node)) node = node.parent;
  return node;
}

/** Whether a node is another, or inside it. */
export function isInside(node: PageNode | undefined, outer: PageNode): boolean {
  while (node && node !== outer) node = node.parent;
  return node === outer;
}

/** The innermost node that all of some nodes of one page are inside. No node is visited twice. */
export function commonAncestor<Node extends PageNode>(nodes: Node[]): Node {
  const line = lineage(nodes[0]), levels = new Map(line.map((node, level) => [node, level]));
  let top = 0;
  for (let node of nodes) {
    for (; !levels.has(node); node = node.parent!) levels.set(node, 0);
    top = Math.max(top, levels.get(node)!);
  }
  return line[top];
}
