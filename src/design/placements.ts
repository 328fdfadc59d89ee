/** What has been found of a page in a design, and where that says the rest should be. */
import { minBy } from "../collections.ts";
import { distanceBetween, type Edges, extent, hullOf, mapEdges, middle, outward, shift } from "../image/edges.ts";
import type { Layout, Measured } from "../page/layout.ts";
import { closest, isInside } from "../page/page_tree.ts";
import type { EdgesPair } from "./survey.ts";

/** A box with the insets that it has in the page. Where its content overflows only there, that side is like its opposite. */
function aroundContent(edges: Edges, { page, design }: EdgesPair): Edges {
  const insets = mapEdges((side) => outward(side) * (edges[side] - page[side]));
  return mapEdges((side) => {
    const overflows = insets[side] < -2 && extent(page, side % 2) - extent(design, side % 2) > -insets[side] / 2;
    return design[side] + outward(side) * (overflows ? Math.max(0, insets[side ^ 2]) : insets[side]);
  });
}

export class Placements {
  readonly all: (EdgesPair & { element: number })[] = [];
  readonly #layout: Layout;
  readonly #frame: EdgesPair;

  constructor(layout: Layout, frame: EdgesPair) {
    [this.#layout, this.#frame] = [layout, frame];
  }

  add(element: number, { page, design }: EdgesPair): void {
    this.all.push({ element, page, design });
  }

  remove(element: number): void {
    const at = this.all.findIndex((each) => each.element === element);
    if (at >= 0) this.all.splice(at, 1);
  }

  #within(outer: Measured): typeof this.all {
    return this.all.filter(({ element }) => isInside(this.#layout.elements[element], outer));
  }

  /** Around all that was found in an element. */
  contentOf(element: number): EdgesPair | undefined {
    const inside = this.#within(this.#layout.elements[element]);
    return inside.length > 0
      ? { page: hullOf(inside.map(({ page }) => page)), design: hullOf(inside.map(({ design }) => design)) }
      : undefined;
  }

  /** Where an element would be if it kept its distances: from its content, or else from its nearest relatives. */
  guesses(element: number): Edges[] {
    const { edges } = this.#layout.elements[element], content = this.contentOf(element);
    if (content) return [aroundContent(edges, content)];
    const family = closest(this.#layout.elements[element], ({ number }) => this.contentOf(number));
    const near = family ? this.#within(family) : [];
    const nearest = (pairs: EdgesPair[]): EdgesPair[] =>
      pairs.length > 0 ? [minBy(pairs, ({ page }) => distanceBetween(page, edges))!] : [];
    const relatives = [
      ...nearest(near.filter((each) => each.element < element)),
      ...nearest(near.filter((each) => each.element > element)),
    ]
      .sort((a, b) => distanceBetween(a.page, edges) - distanceBetween(b.page, edges));
    return (relatives.length > 0 ? relatives : [this.#frame]).map((pair) => carry(pair, edges));
  }
}

/** A rectangle of the page, moved as the nearer sides of a pair are. */
export function carry({ page, design }: EdgesPair, edges: Edges): Edges {
  const [x, y] = [0, 1].map((axis) => {
    const side = middle(edges, axis) > middle(page, axis) + 1 && edges[axis + 2] > page[axis + 2] ? axis + 2 : axis;
    return design[side] - page[side];
  });
  return shift(edges, x, y);
}
