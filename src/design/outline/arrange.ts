/** Rows and columns among some items, by cutting them apart along the gaps that run right through: a recursive XY cut. */
import { AXES, type Edges, hullOf, outward, SIDES, toEdges } from "../../image/edges.ts";
import type { OutlineItem } from "../../results/inspection.ts";
import { tidy } from "../layers.ts";
import { clockwise, createItem } from "./item.ts";

type Arrangement = Pick<OutlineItem, "direction" | "gaps" | "children">;

/** Rows are the usual first division, so a gap across must be this much wider to come before them. */
const ROWS_FIRST = 1.1;

const hull = (items: OutlineItem[]): Edges => hullOf(items.map(({ box }) => toEdges(box)));

/** Whether an item's side is that of a box in the design, and not only where some ink ends. */
function isFirm(item: OutlineItem, side: number): boolean {
  if (item.kind !== "group") return item.kind === "box" || item.kind === "picture" || item.kind === "rule";
  return hasFirmSide(item.children, side);
}

function hasFirmSide(items: OutlineItem[], side: number): boolean {
  const edge = hull(items)[side];
  return items.some((item) => Math.abs(toEdges(item.box)[side] - edge) <= 0.5 && isFirm(item, side));
}

/** The items in bands along an axis, and the gap before each band but the first. */
function bandsOf(items: OutlineItem[], axis: number): { bands: OutlineItem[][]; gaps: number[] } {
  const bands: OutlineItem[][] = [], gaps: number[] = [];
  let end = -Infinity;
  for (const item of items.toSorted((a, b) => toEdges(a.box)[axis] - toEdges(b.box)[axis])) {
    const edges = toEdges(item.box);
    if (edges[axis] >= end - 0.5 && bands.push([]) > 1) gaps.push(Math.max(0, edges[axis] - end));
    bands.at(-1)!.push(item);
    end = Math.max(end, edges[axis + 2]);
  }
  return { bands, gaps };
}

/** Cuts at the widest gaps. A part that is then cut the same way is no group of its own. */
function cut(items: OutlineItem[]): { axis: number; children: OutlineItem[] } | undefined {
  const ways = AXES.map((axis) => bandsOf(items, axis)),
    widest = ways.map(({ gaps }) => gaps.reduce((a, b) => Math.max(a, b), -1));
  const axis = widest[0] > Math.max(-1, ROWS_FIRST * widest[1]) ? 0 : 1, parts: OutlineItem[][] = [];
  if (widest[axis] < 0) return undefined;
  ways[axis].bands.forEach((band, i) =>
    i === 0 || ways[axis].gaps[i - 1] >= 0.7 * widest[axis] ? parts.push([...band]) : parts.at(-1)!.push(...band)
  );
  const children = parts.flatMap((part) => {
    const inner = part.length > 1 ? cut(part) : { axis, children: part };
    return inner?.axis === axis
      ? inner.children
      : createItem("group", hull(part), inner ? described(inner) : { children: part });
  });
  return { axis, children };
}

export function arrange(items: OutlineItem[]): Arrangement {
  const found = cut(items);
  return found ? described(found) : { children: items };
}

function described({ axis, children }: { axis: number; children: OutlineItem[] }): Arrangement {
  const gaps = children.slice(1).map((next, i) =>
    isFirm(children[i], axis + 2) && isFirm(next, axis)
      ? Math.max(0, tidy(toEdges(next.box)[axis] - toEdges(children[i].box)[axis + 2]))
      : null
  );
  const isEven = gaps.every((gap) => gap !== null && Math.abs(gap - gaps[0]!) <= 0.5);
  return {
    direction: axis ? "column" : "row",
    gaps: gaps.every((gap) => gap === null) ? undefined : isEven ? [Math.min(...gaps as number[])] : gaps,
    children,
  };
}

/** From a box's outline to the boxes in it. */
export function paddingOf(edges: Edges, items: OutlineItem[]): OutlineItem["padding"] {
  if (items.length === 0) return undefined;
  const content = hull(items),
    padding = SIDES.map((side) => {
      const length = tidy(outward(side) * (edges[side] - content[side]));
      return length >= 0 && hasFirmSide(items, side) ? length : null;
    });
  return padding.some(Boolean) ? clockwise(padding) : undefined;
}
