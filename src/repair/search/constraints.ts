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

/** Whether the room for something that only one picture has accounts for a distance being wrong. */
function isExcused(
  { missing, extra }: Frame,
  item: Item,
  axis: number,
  page: [number, number],
  design: [number, number],
): boolean {
  const growth = design[1] - design[0] - (page[1] - page[0]);
  const [things, [from, to], own] = growth > 0 ? [missing, design, item.design] : [extra, page, item.edges];
  const inGap = things.filter((thing) =>
    thing[axis] >= from - 2 && thing[axis + 2] <= to + 2 && overlap(thing, own, 1 - axis) > 0
  );
  const room = Math.max(...inGap.map((thing) => thing[axis + 2])) - Math.min(...inGap.map((thing) => thing[axis]));
  return inGap.length > 0 && Math.abs(growth) >= 0.4 * room && Math.abs(growth) <= room + WIDEST_MARGIN;
}

function linkSiblings(parent: Item | undefined, siblings: Item[], axis: number, frame: Frame): Constraint[] {
  const links: Constraint[] = [], followed = new Set<Item>();
  const link = (
    of: Constraint["of"],
    side: number,
    item: Item,
    [a, own]: [Item | undefined, number],
    [b, other]: [Item, number],
    weight = 1,
  ): void => {
    const [before, after] = [a?.anchors[own], b.anchors[other]];
    if (!after || (a ? !before : !frame.isPinned)) return;
    if (isExcused(frame, item, axis, [a?.edges[own] ?? 0, b.edges[other]], [a?.design[own] ?? 0, b.design[other]])) {
      return;
    }
    const measured = difference(before, after);
    links.push({
      ...measured,
      of,
      side,
      weight,
      item,
      elements: side < 2 ? measured.elements : measured.elements.toReversed(),
    });
  };
  for (const item of siblings) {
    const earlier = siblings.filter((other) =>
      other !== item && other.edges[axis] < item.edges[axis] && overlap(other.edges, item.edges, axis) <= 4
    );
    const facing = earlier.filter((other) => overlap(other.edges, item.edges, 1 - axis) > 0);
    // Down a page, what is above need not be straight above.
    const before = minBy(facing.length > 0 || axis === 0 ? facing : earlier, ({ edges }) => -edges[axis + 2]);
    for (const other of axis === 0 ? facing : earlier) followed.add(other);
    if (before) {
      link("gap", axis, item, [before, before.anchors[axis + 2] || axis === 1 ? axis + 2 : axis], [item, axis]);
    } else {link(
        "inset",
        axis,
        item,
        [parent?.anchors[axis] && parent, axis],
        [item, axis],
        !parent || parent.anchors[axis] ? 1 : 0.3,
      );}
  }
  for (const item of parent ? siblings : []) {
    const isRagged = axis === 0 && item.isText && parent!.edges[2] - item.edges[2] > HUGGING;
    if (!followed.has(item) && !isRagged) link("inset", axis + 2, item, [item, axis + 2], [parent!, axis + 2]);
  }
  return links;
}

export function ownConstraints(item: Item): Constraint[] {
  const extents = [0, 1].flatMap((axis): Constraint[] => {
    const [start, end] = [item.anchors[axis], item.anchors[axis + 2]];
    if (!start || !end) return [];
    const measured = difference(start, end),
      slack = item.isText && axis === 0 ? LINE_LENGTH_NOISE * measured.wanted : 0;
    return [{
      ...measured,
      tolerance: Math.hypot(measured.tolerance, slack),
      of: "extent",
      side: axis,
      weight: 1,
      item,
    }];
  });
  return [
    ...extents,
    ...item.setting.map((anchor) => ({
      ...anchor,
      side: 0,
      weight: anchor.of === "room" ? 1 : 0.6,
      elements: [anchor.element],
      item,
    })),
  ];
}

export function findConstraints(layout: Layout, items: Item[], frame: Frame): Constraint[] {
  const links = [...nest(layout, items)].flatMap(([parent, siblings]) =>
    [0, 1].flatMap((axis) => linkSiblings(parent, siblings, axis, frame))
  );
  const firstOdd = Math.min(...frame.missing.map((edges) => edges[1]), ...frame.extra.map((edges) => edges[1]));
  const places = (frame.isPinned ? items : []).flatMap((item) =>
    [0, 1].flatMap((axis): Constraint[] => {
      const anchor = item.anchors[axis];
      if (!anchor || (axis === 1 && item.design[1] > firstOdd)) return [];
      return [{
        ...difference(undefined, anchor),
        of: "place",
        side: axis,
        weight: PLACES_WEIGHT / items.length,
        item,
      }];
    })
  );
  return [...links, ...items.flatMap(ownConstraints), ...places];
}

/**
 * The cost of an error, in tolerances. It is flat where noise is, and grows ever more slowly beyond, so that putting
 * one distance right is worth more than making several less wrong.
 */
export function coarseLoss(error: number): number {
  const square = error * error;
  return Math.log1p(square * square) / 2;
}

/** With a little added to tell apart values that are all within the noise. */
export function loss(error: number): number {
  return coarseLoss(error) + 0.06 * Math.log1p(6 * error * error);
}
