/** The two pages of a snapshot, paired, as each kind of evidence needs them. */
import { type Box, contains, grow } from "../image/box.ts";
import type { PageRecord } from "../store/snapshot_files.ts";
import { attachElements } from "./attach_elements.ts";
import { type PageNode, parsePage } from "./page_tree.ts";
import { type Pairing, pairPages } from "./pairing.ts";
import { Selectors } from "./selectors.ts";

export interface Page {
  root: PageNode;
  selectors: Selectors;
  /** Whether its styles hold lengths as laid out, where others hold `auto` or a percentage. */
  usedValues: boolean;
}

export interface PairedPages extends Pairing {
  baseline: Page;
  capture: Page;
  /** Whether a node lies under a mask, so that what happened to it is no evidence. */
  isMasked(node: PageNode): boolean;
}

function buildPage({ html = "", elements }: PageRecord, volatileAttributes: string[]): Page {
  const root = parsePage(html, volatileAttributes);
  if (elements) attachElements(root, elements);
  const usedValues = !Array.isArray(elements) && elements?.usedValues === true;
  return { root, selectors: new Selectors(root), usedValues };
}

export function pairRecords(
  records: [baseline: PageRecord, capture: PageRecord],
  { volatileAttributes = [], masks = [] }: { volatileAttributes?: string[]; masks?: Box[] } = {},
): PairedPages {
  // A DOM on one side only would make every element differ from its counterpart.
  const bothHaveDom = records.every(({ html }) => html !== undefined);
  const [baseline, capture] = records.map(({ html, elements }) =>
    buildPage({ html: bothHaveDom ? html : undefined, elements }, volatileAttributes)
  );
  // A mask and a box of one element may be rounded differently.
  const covers = masks.map((mask) => grow(mask, 1));
  const isMasked = (node: PageNode): boolean => {
    const box = node.box ?? node.parent?.box;
    return box !== undefined && covers.some((cover) => contains(cover, box));
  };
  return { ...pairPages(baseline.root, capture.root), baseline, capture, isMasked };
}
