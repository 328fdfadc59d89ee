/** What the elements' boxes say: which elements lie under a region, and whether the page shifted. */
import { append, minBy } from "../../collections.ts";
import { area, type Box, overlapRatio, overlaps, rightEdge } from "../../image/box.ts";
import type { NamedElement, PageShift, Region, RegionElement } from "../../results/review.ts";
import { nameOf } from "../../page/names.ts";
import type { PageNode } from "../../page/page_tree.ts";
import type { PairedPages, RecordedPage } from "./paired_pages.ts";

const MAX_ELEMENTS = 3;

type Offset = { dx: number; dy: number };

/** How far a box went, if it kept its size. Rounding can add or take a pixel. */
function displacement(old: Box | undefined, now: Box | undefined): Offset | undefined {
  if (!old || !now || Math.abs(old.width - now.width) > 1 || Math.abs(old.height - now.height) > 1) return undefined;
  return { dx: now.x - old.x, dy: now.y - old.y };
}

/** The commonest vertical move, if most of what lies below its top, in the same columns, took part. */
export function findPageShift(pages: PairedPages, growth: number): PageShift | undefined {
  const placed = pages.pairs.flatMap(([old, now]) => old.box && now.box && now.shown ? [[old.box, now.box]] : []);
  const movers = new Map<number, Box[]>();
  for (const [old, now] of placed) {
    const offset = displacement(old, now);
    if (offset?.dx === 0 && offset.dy !== 0) append(movers, offset.dy, old);
  }
  const largest = minBy(movers, ([, boxes]) => -boxes.length);
  if (!largest) return undefined;
  const [dy, boxes] = largest;
  const top = boxes.reduce((best, box) => box.y < best.y ? box : best);
  const below = placed.filter(([old]) => old.y >= top.y && old.x < rightEdge(top) && top.x < rightEdge(old));
  // A fractional shift rounds either way, and a footer that had room to spare moves less than the rest.
  const followers = below.filter(([old, now]) => Math.sign(now.y - old.y) === Math.sign(dy));
  const isShift = dy === growth || boxes.length >= 2 && followers.length * 2 > below.length;
  return isShift ? { dy, belowY: top.y, count: boxes.length } : undefined;
}

export function identify(node: PageNode, { selectors }: RecordedPage): NamedElement {
  const selector = selectors.of(node), name = nameOf(node, selector);
  return { selector, ...name && { name } };
}

interface PlacedNode {
  node: PageNode;
  box: Box;
  page: RecordedPage;
}

function placedIn(page: RecordedPage): PlacedNode[] {
  return page.nodes.flatMap((node) => node.shown && area(node.shown) > 0 ? [{ node, box: node.shown, page }] : []);
}

function addWithAncestors(nodes: Set<PageNode>, node: PageNode | undefined): void {
  for (; node && !nodes.has(node); node = node.parent) nodes.add(node);
}

/** Names the elements under each region, and says which regions are only a shift. */
export function attributeRegions(regions: Region[], pages: PairedPages, restyled: Set<PageNode>): Region[] {
  // Where an element was counts as well as where it is. Later nodes go first, so that a child beats an equal parent.
  const placed = [...placedIn(pages.baseline), ...placedIn(pages.capture)].reverse();
  const holdsRestyled = new Set<PageNode>();
  for (const node of restyled) addWithAncestors(holdsRestyled, node);
  const pureShift = (now: PageNode): Offset | undefined => {
    const old = pages.partner.get(now);
    const offset = old && pages.sameContent(old, now) && !holdsRestyled.has(now)
      ? displacement(old.box, now.box)
      : undefined;
    return offset && (offset.dx || offset.dy) ? offset : undefined;
  };

  return regions.map((region) => {
    // The ratio is highest for the smallest element that covers the region.
    const under = placed.filter(({ box }) => overlaps(box, region))
      .map((item) => ({ ...item, fit: overlapRatio(item.box, region) }));
    const chosen = new Map<PageNode, RecordedPage>();
    // What holds a chosen element lies under the region too, but says nothing more.
    const holders = new Set<PageNode>();
    for (const { node, page } of under.sort((a, b) => b.fit - a.fit)) {
      if (holders.has(node)) continue;
      addWithAncestors(holders, node);
      addWithAncestors(holders, pages.partner.get(node));
      const counterpart = page === pages.baseline ? pages.partner.get(node) : node;
      chosen.set(counterpart ?? node, counterpart ? pages.capture : page);
      if (chosen.size === MAX_ELEMENTS) break;
    }
    if (chosen.size === 0) return region;
    const elements = [...chosen].map(([node, page]): RegionElement => ({
      ...identify(node, page),
      role: pureShift(node) ? "shifted" : "changed",
    }));
    // Something new or edited that lies where shifted content was makes the region a change.
    const [best] = chosen.keys();
    const hasNews = under.some(({ node, page }) => {
      const partner = pages.partner.get(node);
      return !partner || partner.text !== node.text || page === pages.capture && restyled.has(node);
    });
    const shift = hasNews ? undefined : pureShift(best);
    return { ...region, elements, classification: shift ? "shift" : "change", shift };
  });
}

/** The boxes of the capture's pictures, whose pixels no font or text setting alters. */
export function pictureBoxes({ capture }: PairedPages): Box[] {
  return placedIn(capture).filter(({ node }) => /^(img|video|canvas|svg)$/.test(node.tag)).map(({ box }) => box);
}

/** The outermost element that reaches furthest past the side of the viewport. */
export function findOverflow({ nodes }: RecordedPage): PageNode | undefined {
  return minBy(nodes.filter(({ overflow }) => overflow), ({ overflow }) => -overflow!);
}
