/** Edits to content that a reader can reach and the screenshot does not show. */
import { append } from "../../collections.ts";
import { area, type Box, contains, grow, intersect, overlaps } from "../../image/box.ts";
import type { ContentEdit } from "../../results/judgement.ts";
import type { DomEdit, NamedElement, StyleEdit } from "../../results/review.ts";
import { cutPair } from "../../text.ts";
import { PLACES_BOXES } from "../../page/css_properties.ts";
import { type FoundDomEdit, listDomEdits } from "./dom_edits.ts";
import { identify } from "./geometry.ts";
import { closest, descend, lineage, type PageNode, SHADOW_ROOT } from "../../page/page_tree.ts";
import type { PairedPages } from "./paired_pages.ts";
import { EditVisibility, isDrawnEdit } from "./visibility.ts";
import type { PageEdits } from "./source_edits.ts";
import { type FoundStyleEdit, listStyleEdits } from "./style_edits.ts";
import type { Sides } from "../../results/placing.ts";

const MAX_HOLDERS = 5;
const MAX_TEXT = 60;

export interface WithheldEdits {
  /** A pane or a frame that does not show all its content, or an element that is transparent until it is in view. */
  holder: NamedElement;
  /** Where the holder is, in both screenshots. */
  place: Sides;
  first: DomEdit | StyleEdit | ContentEdit;
  count: number;
}

type WithheldEdit = FoundDomEdit | FoundStyleEdit | ContentEdit;

function isReplaced(old?: string, now?: string): boolean {
  return !!old && !!now && old !== now;
}

/** The first row that differs, where both captures looked. */
function passingEdit({ passing: olds }: PageNode, now: PageNode, { capture }: PairedPages): ContentEdit | undefined {
  const nows = now.passing;
  if (!olds || !nows) return undefined;
  for (let at = 0; at < Math.max(olds.length, nows.length); at++) {
    const [a, b] = [olds.at(at), nows.at(at)];
    const what = a?.text !== b?.text ? "text" : isReplaced(a!.picture, b!.picture) ? "picture" : "other";
    if (what === "other" && a!.look === b!.look) continue;
    const [from, to] = cutPair(a?.text ?? "", b?.text ?? "", MAX_TEXT);
    return { what, element: identify(now, capture), from: a && from, to: b && to };
  }
  return undefined;
}

/** `frame` is the screenshot, and `fold` the height of its first screen. */
export function findWithheldEdits(
  { dom, styles }: PageEdits,
  pages: PairedPages,
  { frame, fold }: { frame: Box; fold: number },
): WithheldEdits[] {
  const inCapture = new Set(pages.capture.nodes);
  const holderOf = (start: PageNode): PageNode | undefined => {
    const sides = [start, pages.partner.get(start)];
    if (sides.every((side) => !side || side.style?.display === "none" || side.style?.visibility === "hidden")) {
      return undefined;
    }
    const placed = closest(sides.find((side) => side?.box) ?? (start.style ? start : undefined), ({ box }) => box);
    if (!placed) return undefined;
    const { box, shown, isClipKnown } = placed, isWhole = isClipKnown && shown && area(shown) === area(box!);
    for (const node of lineage(placed)) {
      const now = inCapture.has(node) ? node : pages.partner.get(node);
      if (!node.box || !now?.box || !overlaps(now.box, frame)) continue;
      if (now.style?.opacity === "0" && now.box.y >= fold) return now;
      const isPane = now.shown && (now.isPane || node.isPane);
      if (isPane && (node === placed || !isWhole && !contains(grow(node.box, 1), box!))) return now;
      // What is slotted is laid out in its host's shadow tree.
      const shadow = isWhole ? undefined : now.children.find(({ tag }) => tag === SHADOW_ROOT);
      const slotted = shadow &&
        descend(shadow).find((inner) => inner.isPane && inner.shown && !contains(inner.shown, box!));
      if (slotted && node !== placed) return slotted;
    }
    return undefined;
  };

  const valuesOf = ({ property, from, to }: FoundStyleEdit): string => `${property} ${from} ${to}`;
  const shownElsewhere = new Set(styles.filter(({ isSeen }) => isSeen).map(valuesOf));
  const visibility = new EditVisibility(pages, () => true), byHolder = new Map<PageNode, WithheldEdit[]>();
  const mayShow = (edit: FoundStyleEdit): boolean =>
    !edit.effect && !shownElsewhere.has(valuesOf(edit)) &&
    (!PLACES_BOXES.test(edit.property) || !!edit.node.text || !!edit.pseudo || visibility.altersLayout(edit.node));
  // A picture's content says more than its address, which may differ with the host or the build.
  const isAddress = (node: PageNode, name: string = ""): boolean =>
    /^(src|srcset)$/.test(name) && !!node.picture && !!pages.partner.get(node)?.picture &&
    node.picture === pages.partner.get(node)!.picture;
  const enter = (node: PageNode, edit: WithheldEdit, holder: PageNode | undefined = holderOf(node)): void => {
    if (holder && !pages.isMasked(holder)) append(byHolder, holder, edit);
  };
  for (const edit of dom) {
    if (!edit.isSeen && isDrawnEdit(edit) && !isAddress(edit.node, edit.attribute)) enter(edit.node, edit);
  }
  for (const edit of styles) if (!edit.isSeen && mayShow(edit)) enter(edit.node, edit);
  for (const [old, now] of pages.pairs) {
    const passing = passingEdit(old, now, pages);
    if (passing) enter(now, passing, now);
    if (!isReplaced(old.picture, now.picture) || pages.isMasked(now)) continue;
    enter(now, { what: "picture", element: identify(now, pages.capture) });
  }
  const list = (edit: WithheldEdit): WithheldEdits["first"] =>
    "what" in edit
      ? edit
      : "property" in edit
      ? listStyleEdits([{ ...edit, isSeen: true }], pages).edits[0]
      : listDomEdits([{ ...edit, isSeen: true }], pages)[0];
  return [...byHolder].slice(0, MAX_HOLDERS).map(([holder, edits]) => {
    const around = closest(holder, ({ shown, style }) => shown || style?.opacity === "0");
    const target = intersect(around?.shown ?? around?.box ?? frame, frame), old = around && pages.partner.get(around);
    const place = { source: old?.shown ?? old?.box ?? target, target };
    return { holder: identify(holder, pages.capture), place, first: list(edits[0]), count: edits.length };
  });
}
