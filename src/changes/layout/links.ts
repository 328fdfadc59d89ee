// The layout along one axis as a graph. Its nodes are the edges of what both images have, each with the distance that
// it moved. Its links are the sizes of those things and the gaps between edges that face each other.
import { append } from "../../collections.ts";
import { type Box, boxBetween } from "../../image/box.ts";
import type { Axis, Bound } from "../edit.ts";
import type { Match } from "../match.ts";
import type { Side } from "../edit.ts";

/** Edges are seen past each other through gaps this wide. */
const LANE = 4;
/** Boxes that share a border, or a blurred edge, overlap by about twice this. */
const OVERLAP = 1.4;

/** Node `2i` is the start of match `i` and node `2i + 1` its end. The page is match 0. */
export interface Link {
  from: number;
  to: number;
  isSize: boolean;
  /** In the source, and what the target adds to that. */
  length: number;
  change: number;
}

export function isStart(node: number): boolean {
  return node % 2 === 0;
}

export function isEnd(node: number): boolean {
  return node % 2 === 1;
}

export function matchOf(node: number): number {
  return node >> 1;
}

export class LayoutGraph {
  readonly links: Link[] = [];
  /** Neighbours that the target has in the opposite order. */
  readonly swapped: Link[] = [];
  readonly #atNode = new Map<number, Link[]>();

  constructor(readonly matches: Match[], readonly axis: Axis) {
    const nodes = Array.from({ length: 2 * matches.length }, (_, node) => node).filter((node) => this.isSharp(node));
    // Where edges meet, things end before others start, and a box starts before and ends after what it holds.
    const order = (node: number): number => {
      const extent = this.position(node | 1, "source") - this.position(node & ~1, "source");
      return this.position(node, "source") +
        (node & 1 ? -1 : 1) * (Math.min(OVERLAP, extent / 3) + 0.01 / (1 + extent));
    };
    const keys = new Map(nodes.map((node) => [node, node === 0 ? -Infinity : node === 1 ? Infinity : order(node)]));
    nodes.sort((a, b) => keys.get(a)! - keys.get(b)!);
    const lanes = new Int32Array(Math.ceil(matches[0].source[3 - axis] / LANE) + 1).fill(-1);
    for (const node of nodes) {
      const { source } = matches[matchOf(node)], seen = new Set<number>();
      const first = Math.max(0, Math.floor((source[1 - axis] + 1) / LANE)),
        last = Math.min(lanes.length - 1, Math.floor((source[3 - axis] - 2) / LANE));
      for (let lane = first, end = Math.max(first, last), before = -1; lane <= end; lane++) {
        if (lanes[lane] === before) continue;
        before = lanes[lane];
        if (before >= 0 && matchOf(before) !== matchOf(node)) seen.add(before);
      }
      lanes.fill(node, first, Math.max(first, last) + 1);
      for (const before of seen) this.#addGap(before, node);
      if (isEnd(node) && this.isSharp(node - 1)) this.links.push(this.#link(node - 1, node));
    }
  }

  linksAt(node: number): Link[] {
    if (this.#atNode.size === 0) {
      for (const link of this.links) append(this.#atNode, link.from, link), append(this.#atNode, link.to, link);
    }
    return this.#atNode.get(node) ?? [];
  }

  isSharp(node: number): boolean {
    return this.matches[matchOf(node)].sharp[this.axis + 2 * (node & 1)];
  }

  position(node: number, side: Side): number {
    return this.matches[matchOf(node)][side][this.axis + 2 * (node & 1)];
  }

  shift(node: number): number {
    return this.position(node, "target") - this.position(node, "source");
  }

  /** What the two ends of a link share of the other axis. */
  breadth({ from, to }: Pick<Link, "from" | "to">, side: Side): [number, number] {
    const [a, b] = [this.matches[matchOf(from)][side], this.matches[matchOf(to)][side]];
    return [Math.max(a[1 - this.axis], b[1 - this.axis]), Math.min(a[3 - this.axis], b[3 - this.axis])];
  }

  /** The space that a link spans, at least a pixel each way. */
  box(link: Pick<Link, "from" | "to">, side: Side): Box {
    const span = (
      ends: number[],
    ): number[] => [
      Math.round(Math.min(...ends)),
      Math.max(Math.round(Math.min(...ends)) + 1, Math.round(Math.max(...ends))),
    ];
    const along = span([this.position(link.from, side), this.position(link.to, side)]),
      across = span(this.breadth(link, side));
    const [[left, right], [top, bottom]] = this.axis === 0 ? [along, across] : [across, along];
    return boxBetween(left, top, right, bottom);
  }

  /** What is at each end of a gap. */
  bounds({ from, to }: Link): [Bound, Bound] {
    const bound = (node: number, isInside: boolean): Bound =>
      node < 2 ? "page" : isInside ? "edge" : this.matches[matchOf(node)].kind;
    return [bound(from, isStart(from)), bound(to, isEnd(to))];
  }

  #link(from: number, to: number): Link {
    const length = this.position(to, "source") - this.position(from, "source");
    return { from, to, isSize: matchOf(from) === matchOf(to), length, change: this.shift(to) - this.shift(from) };
  }

  #addGap(from: number, to: number): void {
    const link = this.#link(from, to), [start, end] = this.breadth(link, "target");
    // A box's start and the end of another that overlaps it have no gap between them.
    if (end < start - LANE || (from > 1 && to > 1 && isStart(from) && isEnd(to))) return;
    if (link.length + link.change >= -2 * LANE) this.links.push(link);
    else if (isEnd(from) && isStart(to) && this.position(to + 1, "target") <= this.position(from - 1, "target") + 2) {
      this.swapped.push(link);
    }
  }
}
