/** A captured DOM as a tree of the elements that can be seen. */
import { type Token, type TokenHandler, Tokenizer, TokenizerMode } from "parse5";
import type { Box } from "../image/box.ts";
import type { PassingRow, RecordedFlaw, Style, StyleRule } from "../store/element_map.ts";
import { keptValue } from "./kept_attributes.ts";
import type { ElementBase } from "./element.ts";

/** The tag of the node that stands for an open shadow root. */
export const SHADOW_ROOT = "#shadow-root";

/** Marks the empty element that a capture writes in place of an ignored one. */
export const IGNORED_ATTRIBUTE = "data-onionskin-ignored";

/** Marks an element that is not drawn, and whose text and values a capture has therefore left out. */
export const UNDRAWN_ATTRIBUTE = "data-onionskin-undrawn";

/** Marks an `<iframe>` that holds the DOM of its frame. */
export const FRAME_ATTRIBUTE = "data-onionskin-frame";

/** Starts a DOM that has only the attributes of `kept_attributes.ts`. */
export const LEAN_START = "<!DOCTYPE html>\n<!-- Only what is drawn, and what styles or names it. -->\n";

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

export interface PageNode extends ElementBase {
  attributes: Map<string, string>;
  /** Its own text, without its children's. */
  text: string;
  /** That text as it was written: the run before each child, and the one after the last. */
  runs: string[];
  /** The order of its text runs (t) and children (e). */
  flow: string;
  parent?: PageNode;
  children: PageNode[];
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
  style?: Style;
  before?: Style;
  after?: Style;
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

/** Whether a node is another, or inside it. */
export function isWithin(node: PageNode | undefined, outer: PageNode): boolean {
  while (node && node !== outer) node = node.parent;
  return node === outer;
}

const VOID = new Set(VOID_TAGS);
const UNSEEN = new Set(UNSEEN_TAGS);
const TEXT_MODES = new Map<string, Tokenizer["state"]>([
  ["script", TokenizerMode.SCRIPT_DATA],
  ...["title", "textarea"].map((tag) => [tag, TokenizerMode.RCDATA] as const),
  ...["style", "noscript", "iframe", "xmp", "noembed", "noframes"].map((tag) => [tag, TokenizerMode.RAWTEXT] as const),
]);

interface OpenElement {
  tag: string;
  node: PageNode;
  childrenByTag: Map<string, number>;
  text: string;
}

/**
 * Builds the tree just as the tags nest. A full HTML parse would rearrange what scripts often build, such as a `<div>`
 * in a `<p>` or a `<tr>` with no `<tbody>`, and the tree would no longer be the one that the element map describes.
 */
class TreeBuilder implements TokenHandler {
  readonly root: PageNode = newNode("#document", 1);
  readonly tokenizer: Tokenizer = new Tokenizer({}, this);
  readonly #open: OpenElement[] = [{ tag: "", node: this.root, childrenByTag: new Map(), text: "" }];
  readonly #openCounts = new Map<string, number>();
  readonly #volatile: Set<string>;
  readonly #isLean: boolean;

  constructor(volatileAttributes: string[], isLean: boolean) {
    this.#isLean = isLean;
    this.#volatile = new Set(["nonce", ...volatileAttributes.map((name) => name.toLowerCase())]);
  }

  get #top(): OpenElement {
    return this.#open[this.#open.length - 1];
  }

  #count(tag: string, step: number = 0): number {
    const count = (this.#openCounts.get(tag) ?? 0) + step;
    this.#openCounts.set(tag, count);
    return count;
  }

  onStartTag({ tagName: tag, attrs, selfClosing }: Token.TagToken): void {
    const parent = this.#top;
    const isShadowRoot = tag === "template" && attrs.some(({ name }) => name === "shadowrootmode");
    const node = newNode(isShadowRoot ? SHADOW_ROOT : tag, 1, parent.node);
    node.nth += parent.childrenByTag.get(node.tag) ?? 0;
    parent.childrenByTag.set(node.tag, node.nth);
    const isDrawing = /^(svg|math)$/.test(tag) ||
      this.#count("svg") + this.#count("math") > this.#count("foreignobject");
    const has = (mark: string): boolean => attrs.some(({ name }) => name === mark);
    node.isUndrawn = has(UNDRAWN_ATTRIBUTE);
    for (const { name, value: written } of attrs) {
      const value = this.#isLean ? keptValue(name, written, isDrawing && tag !== "a") : written;
      if (value === undefined || name === UNDRAWN_ATTRIBUTE || name === FRAME_ATTRIBUTE) continue;
      if (name === "class") node.classes = value.split(/\s+/).filter(Boolean);
      const kept = name === "class" ? node.classes.join(" ") : value;
      // Scripts leave these two empty where they set and cleared them.
      if (kept === "" && (name === "class" || name === "style")) continue;
      node.attributes.set(name, this.#volatile.has(name) ? "" : kept);
    }
    if (!UNSEEN.has(node.tag) && !has(IGNORED_ATTRIBUTE)) {
      parent.node.children.push(node);
      parent.node.flow += "e";
      parent.node.runs.push(parent.text);
      parent.text = "";
    }
    if (selfClosing || VOID.has(tag)) return;
    this.#open.push({ tag, node, childrenByTag: new Map(), text: "" });
    this.#count(tag, 1);
    this.tokenizer.state = has(FRAME_ATTRIBUTE) ? TokenizerMode.DATA : TEXT_MODES.get(tag) ?? TokenizerMode.DATA;
  }

  onEndTag({ tagName }: Token.TagToken): void {
    if (this.#count(tagName) > 0) { while (this.#close() !== tagName); }
  }

  #close(): string {
    const keepsSpaces = this.#count("pre") + this.#count("textarea") > 0;
    const { tag, node, text: lastRun } = this.#open.pop()!;
    node.runs.push(lastRun);
    const text = node.runs.join(" ");
    this.#count(tag, -1);
    node.text = keepsSpaces && text.trim() ? text : text.replace(/[ \t\n\f]+/g, " ").trim();
    node.flow = node.flow.replace(/t+/g, "t");
    return tag;
  }

  onCharacter({ chars }: Token.CharacterToken): void {
    this.#top.text += chars;
    this.#top.node.flow += "t";
  }

  onWhitespaceCharacter({ chars }: Token.CharacterToken): void {
    this.#top.text += chars;
  }

  onEof(): void {
    while (this.#open.length > 0) this.#close();
  }

  onNullCharacter(): void {}
  onComment(): void {}
  onDoctype(): void {}
}

/** The tree of a serialised DOM. The values of volatile attributes are left out, and with `isLean` all that a capture would. */
export function parsePage(html: string, volatileAttributes: string[] = [], isLean: boolean = false): PageNode {
  const builder = new TreeBuilder(volatileAttributes, isLean);
  builder.tokenizer.write(html, true);
  return builder.root;
}
