/** What the outlines from layers and from pixels share. */
import type { Box } from "../../image/box.ts";
import { type Edges, extent } from "../../image/edges.ts";
import type { OutlineItem } from "../../results/inspection.ts";
import { tidy } from "../layers.ts";

/** It gets its number once the outline is whole. Fields that are undefined are left out, as JSON leaves them. */
export function createItem(kind: OutlineItem["kind"], edges: Edges, more: Partial<OutlineItem> = {}): OutlineItem {
  const box: Box = {
    x: tidy(edges[0]),
    y: tidy(edges[1]),
    width: tidy(extent(edges, 0)),
    height: tidy(extent(edges, 1)),
  };
  const { children = [], ...values } = more;
  const known = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));
  return { number: 0, kind, box, ...known, children };
}

/** From left, top, right and bottom to the order of CSS. */
export function clockwise<Value>([left, top, right, bottom]: Value[]): Value[] {
  return [top, right, bottom, left];
}

/** An item and all within it, each after its parent. */
export function itemsIn(item: OutlineItem): OutlineItem[] {
  const all: OutlineItem[] = [];
  const visit = (each: OutlineItem): void => (all.push(each), each.children.forEach(visit));
  return visit(item), all;
}
