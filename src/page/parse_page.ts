/** From a captured DOM to the tree of the elements that can be seen. */
import { type Token, type TokenHandler, Tokenizer, TokenizerMode } from "parse5";
import { keptValue } from "./kept_attributes.ts";
import {
  DOCUMENT,
  FRAME_ATTRIBUTE,
  IGNORED_ATTRIBUTE,
  newNode,
  type PageNode,
  SHADOW_ROOT,
  UNDRAWN_ATTRIBUTE,
  UNSEEN_TAGS,
  VOID_TAGS,
} from "./page_tree.ts";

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
  readonly root: PageNode = newNode(DOCUMENT, 1);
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
