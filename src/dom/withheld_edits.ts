/** Edits to content that a reader can reach and the screenshot does not show. */
import { append } from "../collections.ts";
import { area, type Box, contains, grow, overlaps } from "../image/box.ts";
import type { DomEdit, NamedElement, StyleEdit } from "../results/review.ts";
import { listDomEdits } from "./dom_edits.ts";
import { identify } from "./geometry.ts";
import { descend, type PageNode, SHADOW_ROOT } from "./page_tree.ts";
import type { PairedPages } from "./paired_pages.ts";
import { isDrawnEdit } from "./sight.ts";
import type { PageEdits } from "./source_edits.ts";
import { type FoundStyleEdit, listStyleEdits } from "./style_edits.ts";

const MAX_HOLDERS = 5;

export interface WithheldEdits {
  /** A pane that does not show all its content, or an element that is transparent until it is in view. */
  holder: NamedElement;
  isPane: boolean;
  first: DomEdit | StyleEdit;
  count: number;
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
    if (sides.every((side) => side?.style?.display === "none" || side?.style?.visibility === "hidden")) {
      return undefined;
    }
    let placed = sides.find((side) => side?.box) ?? (start.style ? start : undefined);
    while (placed && !placed.box) placed = placed.parent;
    if (!placed) return undefined;
    const { box, shown, rules } = placed, isWhole = rules && shown && area(shown) === area(box!);
    for (let node: PageNode | undefined = placed; node; node = node.parent) {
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
  const byHolder = new Map<PageNode, (PageEdits["dom" | "styles"][number])[]>();
  for (const edit of [...dom.filter(isDrawnEdit), ...styles]) {
    if (edit.isSeen || "property" in edit && (edit.effect || shownElsewhere.has(valuesOf(edit)))) continue;
    const holder = holderOf(edit.node);
    if (holder) append(byHolder, holder, edit);
  }
  return [...byHolder].slice(0, MAX_HOLDERS).map(([holder, [first, ...rest]]) => ({
    holder: identify(holder, pages.capture),
    isPane: holder.style?.opacity !== "0",
    first: "property" in first ? listStyleEdits([first], pages).edits[0] : listDomEdits([first], pages)[0],
    count: rest.length + 1,
  }));
}
