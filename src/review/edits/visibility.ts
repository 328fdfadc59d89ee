/** Whether an edit to the record shows in the screenshots. */
import { type Box, grow } from "../../image/box.ts";
import type { ComputedStyle } from "../../store/element_map.ts";
import { ONLY_PAINTS, PLACES_BOXES } from "../../page/css_properties.ts";
import type { FoundDomEdit } from "./dom_edits.ts";
import { closest, isInside, type PageNode } from "../../page/page_tree.ts";
import type { PairedPages } from "./paired_pages.ts";

/** Whether the baseline's pixels in one box differ from the capture's in another, outside `except`. Two sizes do. */
export type PixelTest = (old: Box, now: Box, except?: Box[]) => boolean;

/** How far a shadow or an outline is commonly drawn outside its box. */
export const SPILL = 24;
export const SPILLS = /shadow|outline|filter|overflow|transform|rotate|scale/;

/** Attributes that the browser draws, or draws from. Others show only by way of a style. */
const DRAWN_ATTRIBUTE =
  /^(src|srcset|poster|data|value|checked|selected|placeholder|alt|type|disabled|open|start|m(in|ax)|(col|row)span|dir|width|height|size|rows|cols)$/;
const UNDRAWN_IN_SVG = /^(id|class|style|role|tabindex|name|data-.*|aria-.*)$/;
const SVG_TAG = /^(svg|g|path|rect|circle|ellipse|line|polyline|polygon|text|tspan|use|image|stop)$/;

export function isDrawnEdit({ kind, attribute = "", node, to }: FoundDomEdit): boolean {
  if (kind !== "attribute") return true;
  // A reference to a clip path or a gradient changes with its generated id.
  return SVG_TAG.test(node.tag)
    ? !UNDRAWN_IN_SVG.test(attribute) && !to?.startsWith("url(#")
    : DRAWN_ATTRIBUTE.test(attribute);
}

function paintsOrSpaces(style: ComputedStyle): boolean {
  return Object.entries(style).some(([property, value]) =>
    /^(padding|margin|border-\w+-width)/.test(property)
      ? parseFloat(value) !== 0
      : /^(background-(color|image)|box-shadow|outline-style|filter|transform|opacity)$/.test(property) &&
        !/^(none|1|rgba\(0, 0, 0, 0\))$/.test(value)
  );
}

export class EditVisibility {
  readonly #pages: PairedPages;
  readonly #differs: PixelTest;

  constructor(pages: PairedPages, differs: PixelTest) {
    this.#pages = pages;
    this.#differs = differs;
  }

  /** Where a node's own edits would show. Null if the record does not say. */
  placeOf(node: PageNode): Box | undefined | null {
    const kinds = [this.#pages.baseline.styles, this.#pages.capture.styles];
    // The boxes that come with hashes are in CSS pixels, and not always of the state that the screenshot shows.
    if (kinds.includes("none") || kinds.includes("hashes")) return null;
    if (node.reach) return node.reach;
    if (node.box || node.style?.display === "none" || node.style?.visibility === "hidden") return undefined;
    // A whole record lists all that is drawn. Options, and what has `display: contents`, draw in their parent.
    if (!node.style && !kinds.includes("some values")) return undefined;
    const above = closest(node.parent, ({ box }) => box);
    const drawsAbove = !node.style || node.style.display === "contents" || /^(option|stop|br)$/.test(node.tag);
    return !above ? null : drawsAbove ? above.shown : undefined;
  }

  /** Whether a node of the capture looks otherwise than it did, wherever it has gone. */
  looksDifferent(now: PageNode, spill: number = 0, except?: Box[]): boolean {
    const [from, to] = [this.#pages.partner.get(now)!, now].map((node) => this.placeOf(node));
    if (from === null || to === null) return true;
    return from && to ? this.#differs(grow(from, spill), grow(to, spill), except) : !!from !== !!to;
  }

  /** Whether every pixel of a box is as it was. */
  isUntouched(box: Box): boolean {
    return !this.#differs(box, box);
  }

  /** Whether a node has another size, or another place within the nearest box that both sides have around it. */
  isDisplaced(now: PageNode | undefined): boolean {
    const { partner } = this.#pages, old = now && partner.get(now);
    if (!now || !old) return false;
    const holder = closest(now.parent, (node) => node.box && partner.get(node)?.box);
    const placeIn = (box: Box | undefined, { x, y } = { x: 0, y: 0 }): string =>
      box ? `${box.x - x} ${box.y - y} ${box.width} ${box.height}` : "";
    return placeIn(old.box, holder && partner.get(holder)!.box) !== placeIn(now.box, holder?.box);
  }

  /** Whether a node, what it holds, or what stands around it is laid out otherwise. */
  altersLayout(now: PageNode): boolean {
    const { parent } = now;
    return [now, parent, now.next].some((node) => this.isDisplaced(node)) ||
      now.children.some((child) => this.isDisplaced(child));
  }

  showsStyle(now: PageNode, property: string, pseudo: string = "", except?: Box[]): boolean {
    const places = [this.#pages.partner.get(now)!, now].map((node) => this.placeOf(node));
    if (places.every((place) => place === undefined)) return false;
    if (!ONLY_PAINTS.test(property) && this.altersLayout(now)) return true;
    // Text and pseudo-elements have no boxes in the record, so only pixels tell whether they moved.
    if (PLACES_BOXES.test(property) && !now.text && !pseudo && !places.includes(null) && now.children.length > 0) {
      return false;
    }
    return this.looksDifferent(now, pseudo || SPILLS.test(property) ? SPILL : 0, except);
  }

  /** For a wrapper that draws nothing and has no spacing: what it holds, in the capture. */
  heldByPlainWrapper(node: PageNode): PageNode[] | undefined {
    const { wrappers, partner } = this.#pages;
    if (!wrappers.has(node) || !node.style || paintsOrSpaces(node.style)) return undefined;
    const isNew = this.#isInCapture(node);
    return node.children.flatMap((child) =>
      this.heldByPlainWrapper(child) ?? (isNew ? child : partner.get(child) ?? [])
    );
  }

  #isInCapture(node: PageNode): boolean {
    return isInside(node, this.#pages.capture.root);
  }

  /** For an edit that the browser draws. */
  showsDomEdit({ kind, node }: FoundDomEdit): boolean {
    if (kind !== "added" && kind !== "removed") return this.looksDifferent(node);
    const place = this.placeOf(node);
    if (!place) return place === null;
    if (this.heldByPlainWrapper(node)?.every((child) => !this.isDisplaced(child))) return false;
    return this.#differs(place, place);
  }
}
