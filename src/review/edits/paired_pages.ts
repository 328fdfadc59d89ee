/** The two pages of a snapshot, paired, as each kind of evidence needs them. */
import { type Box, contains, grow, union } from "../../image/box.ts";
import type { PageRecord } from "../../store/snapshot_files.ts";
import { attachElements } from "../../page/attach_elements.ts";
import { findCommonGround, isFrame, isUnread } from "./common_ground.ts";
import { descend, type PageNode } from "../../page/page_tree.ts";
import { parsePage } from "../../page/parse_page.ts";
import { type Pairing, pairPages } from "./pairing.ts";
import { Selectors } from "../../page/selectors.ts";

export interface RecordedPage {
  root: PageNode;
  /** In document order. */
  nodes: PageNode[];
  selectors: Selectors;
  /** What its record of elements has. */
  styles: "values" | "some values" | "hashes" | "none";
  /** Whether its styles hold lengths as laid out, where others hold `auto` or a percentage. */
  usedValues: boolean;
  /** Whether its text was checked for flaws. */
  isChecked: boolean;
}

export interface PairedPages extends Pairing {
  baseline: RecordedPage;
  capture: RecordedPage;
  hasDom: boolean;
  /** The capture's nodes whose content is not in both records. */
  unread: PageNode[];
  /** Whether a node lies under a mask, so that what happened to it is no evidence. */
  isMasked(node: PageNode): boolean;
}

function buildPage(
  { html = "", elements }: PageRecord,
  volatileAttributes: string[],
  isLean: boolean,
): Omit<RecordedPage, "selectors"> {
  const root = parsePage(html, volatileAttributes, isLean);
  if (elements) attachElements(root, elements);
  const styles = !elements ? "none" : elements.hasOnlyHashes ? "hashes" : elements.truncated ? "some values" : "values";
  const nodes = descend(root);
  for (const node of nodes) {
    node.isInMask ||= node.parent?.isInMask;
    node.children.forEach((child, at) => child.next = node.children[at + 1]);
  }
  return { root, nodes, styles, usedValues: elements?.usedValues === true, isChecked: elements?.checked === true };
}

function measureReach({ nodes }: RecordedPage): void {
  for (const node of nodes.toReversed()) {
    const boxes = [node.shown, ...node.children.map(({ reach }) => reach)].filter((box) => box !== undefined);
    node.reach = boxes.length > 0 ? boxes.reduce(union) : undefined;
  }
}

export function pairRecords(
  records: [baseline: PageRecord, capture: PageRecord],
  { volatileAttributes = [], masks = [] }: { volatileAttributes?: string[]; masks?: Box[] } = {},
): PairedPages {
  // A DOM on one side only would make every element differ from its counterpart.
  const hasDom = records.every(({ html }) => html !== undefined);
  // Beside a lean DOM, a full one is read as lean too.
  const isLean = !records[0].isLean !== !records[1].isLean;
  const trees = records.map(({ html, elements }) =>
    buildPage({ html: hasDom ? html : undefined, elements }, volatileAttributes, isLean)
  );
  const pairing = pairPages(trees[0].root, trees[1].root);
  // A frame's document is on one side only if the other did not record it.
  const isInPage = ({ parent }: PageNode): boolean => !parent || !isFrame(parent);
  [pairing.added, pairing.removed] = [pairing.added.filter(isInPage), pairing.removed.filter(isInPage)];
  for (const [old, now] of pairing.pairs) {
    findCommonGround(old, now);
    const [from, to] = [old.attributes.get("id"), now.attributes.get("id")];
    if (from && to && from !== to) old.hasUnstableId = now.hasUnstableId = true;
  }
  const [baseline, capture] = trees.map((tree) => ({ ...tree, selectors: new Selectors(tree.root) }));
  [baseline, capture].forEach(measureReach);
  // A mask and a box of one element may be rounded differently.
  const covers = masks.map((mask) => grow(mask, 1));
  const isMasked = (node: PageNode): boolean => {
    const both = [node, pairing.partner.get(node) ?? node];
    if (both.some(({ isInMask }) => isInMask)) return true;
    const box = node.box ?? node.parent?.box;
    return box !== undefined && covers.some((cover) => contains(cover, box)) &&
      !both.some((one) => descend(one).some(({ isAboveMask }) => isAboveMask));
  };
  const unread = pairing.pairs.filter((pair) => pair.some(isUnread) && !isMasked(pair[1])).map(([, now]) => now);
  return { ...pairing, baseline, capture, hasDom, unread, isMasked };
}
