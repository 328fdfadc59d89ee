/**
 * What the design asks of the layout, as distances between neighbours. A wrong margin moves all that follows it, but
 * it changes one such distance.
 */
import { append, minBy } from "../../collections.ts";
import type { Edges } from "../page/bench.ts";
import type { Gauge, Layout } from "../page/in_page_layout.ts";
import { areaOf, holds, lineage, overlap } from "../page/tree.ts";
import type { Anchor, Item } from "./anchors.ts";

export interface Constraint extends Omit<Anchor, "element"> {
  /** `gap`: between neighbours. `inset`: from the edge of the box around. `place`: from the page's corner. */
  of: "gap" | "inset" | "extent" | "place" | Item["setting"][number]["of"];
  /** For an inset, the item's side that it is on. Else the axis. */
  side: number;
  weight: number;
  /** The one before and the one after, or the outer and the inner. */
  elements: number[];
  item: Item;
}

export interface Frame {
  /** Whether the design starts at the page's corner. */
  isPinned: boolean;
  /** What only the design has, in its own place, and what only the page has. */
  missing: Edges[];
  extra: Edges[];
}

/** Lines from another rasteriser may be this much longer. */
const LINE_LENGTH_NOISE = 0.012;
/** All places together count as this many distances. They keep small errors from adding up along a page. */
const PLACES_WEIGHT = 2;
/** For a distance from the page's edge that stands in for one from a box's, and for what is told from the look of letters. */
const DISTANT_WEIGHT = 0.3, LETTERS_WEIGHT = 0.6;
/** A line of text ends where its words do, so only this near to an edge is it held by it. */
const HUGGING = 56;
/** The room that something takes beyond its own ink. */
const WIDEST_MARGIN = 72;

function difference(
  before: Anchor | undefined,
  after: Anchor,
): Pick<Constraint, "gauge" | "wanted" | "tolerance" | "elements"> {
  return {
    gauge: [...after.gauge, ...before?.gauge.map(([measure, factor]): Gauge[number] => [measure, -factor]) ?? []],
    wanted: after.wanted - (before?.wanted ?? 0),
    tolerance: Math.max(after.tolerance, before?.tolerance ?? 0),
    elements: [before?.element ?? 0, after.element],
  };
}

/** The items in each box, and under `undefined` those in none. */
function nest(layout: Layout, items: Item[]): Map<Item | undefined, Item[]> {
  const boxes = new Map<number, Item[]>(), children = new Map<Item | undefined, Item[]>();
  for (const item of items) if (!item.isText) append(boxes, item.element, item);
  for (const item of items) {
    const around = lineage(layout, item.element).flatMap((element) => boxes.get(element) ?? []);
    append(
      children,
      around.find(({ edges }) => areaOf(edges) > areaOf(item.edges) && holds(edges, item.edges, 3)),
      item,
    );
  }
  return children;
}

/** From an edge of one item, or the page's, to an edge of another. */
interface Link extends Pick<Constraint, "of" | "side" | "item"> {
  from: [Item | undefined, number];
  to: [Item, number];
  weight?: number;
}

function spanOf({ from: [a, own], to: [b, other] }: Link, picture: "edges" | "design"): [number, number] {
  return [a?.[picture][own] ?? 0, b[picture][other]];
}

/** How much longer it is in the design. */
function growthOf(link: Link): number {
  const [page, design] = [spanOf(link, "edges"), spanOf(link, "design")];
  return design[1] - design[0] - (page[1] - page[0]);
}

/** Whether it differs by the room for something that only one picture has there. */
function spansOddThing({ missing, extra }: Frame, link: Link): boolean {
  const growth = growthOf(link),
    axis = link.side % 2,
    picture = growth > 0 ? "design" : "edges",
    [from, to] = spanOf(link, picture);
  const inGap = (growth > 0 ? missing : extra).filter((thing) =>
    thing[axis] >= from - 2 && thing[axis + 2] <= to + 2 && overlap(thing, link.item[picture], 1 - axis) > 0
  );
  const room = Math.max(...inGap.map((thing) => thing[axis + 2])) - Math.min(...inGap.map((thing) => thing[axis]));
  return inGap.length > 0 && Math.abs(growth) >= 0.4 * room && Math.abs(growth) <= room + WIDEST_MARGIN;
}

/** CSS is not to hide a missing element. Its room also shows in the boxes around it, and by half where those are centred. */
function withoutOddRoom(links: Link[], frame: Frame): Link[] {
  const odd = links.filter((link) => (link.of === "gap" || link.of === "inset") && spansOddThing(frame, link));
  const follows = (link: Link, cause: Link): boolean => {
    const [own, room] = [growthOf(link), growthOf(cause)];
    return link.side % 2 === cause.side % 2 &&
      Math.min(
          Math.abs(own - room),
          link.of === "inset" || link.of === "place" ? Math.abs(own + room / 2) : Infinity,
        ) <= 2;
  };
  return links.filter((link) => !odd.some((cause) => follows(link, cause)));
}

function linkSiblings(parent: Item | undefined, siblings: Item[], axis: number): Link[] {
  const followed = new Set<Item>(), end = axis + 2;
  const starts = siblings.map((item): Link => {
    const earlier = siblings.filter((other) =>
      other.edges[axis] < item.edges[axis] && overlap(other.edges, item.edges, axis) <= 4
    );
    const facing = earlier.filter((other) => overlap(other.edges, item.edges, 1 - axis) > 0);
    // Down a page, what is above need not be straight above.
    const before = minBy(facing.length > 0 || axis === 0 ? facing : earlier, ({ edges }) => -edges[end]);
    for (const other of axis === 0 ? facing : earlier) followed.add(other);
    const base = { side: axis, item, to: [item, axis] as Link["to"] };
    if (before) return { ...base, of: "gap", from: [before, before.anchors[end] || axis === 1 ? end : axis] };
    const isHeld = !parent || parent.anchors[axis];
    return { ...base, of: "inset", from: [isHeld ? parent : undefined, axis], weight: isHeld ? 1 : DISTANT_WEIGHT };
  });
  if (!parent) return starts;
  const isRagged = ({ isText, edges }: Item): boolean => axis === 0 && isText && parent.edges[2] - edges[2] > HUGGING;
  const last = siblings.filter((item) => !followed.has(item) && !isRagged(item));
  return [
    ...starts,
    ...last.map((item): Link => ({ of: "inset", side: end, item, from: [item, end], to: [parent, end] })),
  ];
}

function toConstraints(
  { isPinned }: Frame,
  { of, side, item, from: [a, own], to: [b, other], weight = 1 }: Link,
): Constraint[] {
  const [before, after] = [a?.anchors[own], b.anchors[other]];
  if (!after || (a ? !before : !isPinned)) return [];
  const { gauge, wanted, tolerance, elements } = difference(before, after);
  const slack = of === "extent" && item.isText && side === 0 ? LINE_LENGTH_NOISE * wanted : 0;
  return [{
    of,
    side,
    item,
    weight,
    gauge,
    wanted,
    tolerance: Math.hypot(tolerance, slack),
    elements: side < 2 ? elements : elements.toReversed(),
  }];
}

/** `page` is the page as a whole, if it is meant to be as large as the design. */
export function findConstraints(layout: Layout, items: Item[], page: Item[], frame: Frame): Constraint[] {
  const odd = [...frame.missing, ...frame.extra], firstOdd = Math.min(...odd.map((edges) => edges[1]));
  const links = [0, 1].flatMap((axis): Link[] => [
    ...[...nest(layout, items)].flatMap(([parent, siblings]) => linkSiblings(parent, siblings, axis)),
    ...[...items, ...odd.length > 0 ? [] : page].map((item): Link => ({
      of: "extent",
      side: axis,
      item,
      from: [item, axis],
      to: [item, axis + 2],
    })),
    ...items.filter(({ design }) => axis === 0 || design[1] <= firstOdd)
      .map((item): Link => ({
        of: "place",
        side: axis,
        item,
        from: [undefined, axis],
        to: [item, axis],
        weight: PLACES_WEIGHT / items.length,
      })),
  ]);
  const settings = items.flatMap((item) =>
    item.setting.map((anchor) => ({
      ...anchor,
      side: 0,
      item,
      weight: anchor.of === "room" || anchor.of === "leading" ? 1 : LETTERS_WEIGHT,
      elements: [anchor.element],
    }))
  );
  return [...withoutOddRoom(links, frame).flatMap((link) => toConstraints(frame, link)), ...settings];
}
