/** Questions about a layout that was read from the page. */
import { minBy } from "../../collections.ts";
import type { Edges } from "./bench.ts";
import type { Layout, Word } from "./in_page_layout.ts";

/** An element and all that hold it, from the inside out. */
export function lineage({ elements }: Layout, element: number): number[] {
  const line: number[] = [];
  for (let at = element; at >= 0; at = elements[at].parent) line.push(at);
  return line;
}

export function extent(edges: Edges, axis: number): number {
  return edges[axis + 2] - edges[axis];
}

/** How far two boxes run side by side along an axis; negative if there is a gap. */
export function overlap(a: Edges, b: Edges, axis: number): number {
  return Math.min(a[axis + 2], b[axis + 2]) - Math.max(a[axis], b[axis]);
}

export function areaOf(edges: Edges): number {
  return extent(edges, 0) * extent(edges, 1);
}

export function sharedArea(a: Edges, b: Edges): number {
  return Math.max(0, overlap(a, b, 0)) * Math.max(0, overlap(a, b, 1));
}

/** Intersection over union. */
export function likeness(a: Edges, b: Edges): number {
  return sharedArea(a, b) / (areaOf(a) + areaOf(b) - sharedArea(a, b) || 1);
}

export function holds(outer: Edges, inner: Edges, slack: number = 0): boolean {
  return [0, 1].every((axis) => inner[axis] >= outer[axis] - slack && inner[axis + 2] <= outer[axis + 2] + slack);
}

/** The words whose ink is in a box. A word's own box is its font's height, so it is taller than its ink. */
export function wordsIn({ words }: Layout, ink: Edges): Word[] {
  return words.filter(({ edges }) =>
    overlap(edges, ink, 0) >= 0.5 * extent(edges, 0) &&
    overlap(edges, ink, 1) >= 0.7 * Math.min(extent(edges, 1), extent(ink, 1))
  );
}

/** The smallest picture, icon or field that holds some ink. */
export function drawerOf({ elements }: Layout, ink: Edges): number | undefined {
  let best: number | undefined;
  elements.forEach(({ draws, edges }, i) => {
    if (!draws || draws === "box" || !holds(edges, ink, draws === "glyph" ? 4 : 2)) return;
    if (best === undefined || areaOf(edges) <= areaOf(elements[best].edges)) best = i;
  });
  return best;
}

/** For ink that no one element holds, as that of an icon and its badge: the icon or picture that is most of it. */
export function mainDrawerOf({ elements }: Layout, ink: Edges): number | undefined {
  const fit = (i: number): number =>
    /glyph|picture/.test(elements[i].draws ?? "") ? likeness(elements[i].edges, ink) : 0;
  const best = minBy(elements.keys(), (i) => -fit(i))!;
  return fit(best) > 0.2 ? best : undefined;
}

/** The box in whose lines an element's text is set. */
export function blockOf(layout: Layout, element: number): number {
  return lineage(layout, element).find((at) => !/^(inline|contents)$/.test(layout.elements[at].display)) ?? 0;
}
