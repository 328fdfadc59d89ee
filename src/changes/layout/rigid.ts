// Finds the edges that moved as one along an axis, and by how much once the noise of each is averaged out.
import { DisjointSets } from "../../collections.ts";
import type { LayoutGraph } from "./links.ts";

export interface RigidGroups {
  sets: DisjointSets;
  /** The mean shift of a node's group. */
  shift: (node: number) => number;
}

/** `across` is the graph of the other axis, whose neighbours stand side by side on this one. */
export function findRigidGroups(graph: LayoutGraph, across: LayoutGraph): RigidGroups {
  const { matches } = graph, count = 2 * matches.length, sets = new DisjointSets(count);
  const slacks = Float64Array.from({ length: count }, (_, node) => matches[node >> 1].slack);
  const weights = slacks.map((slack) => 1 / slack ** 3),
    sums = weights.map((weight, node) => weight * graph.shift(node));
  const candidates: { a: number; b: number; apart: number }[] = [];
  const consider = (a: number, b: number): void => {
    const apart = Math.abs(graph.shift(a) - graph.shift(b));
    if (apart <= slacks[a] + slacks[b] && graph.isSharp(a) && graph.isSharp(b)) candidates.push({ a, b, apart });
  };
  for (const { from, to } of graph.links) consider(from, to);
  for (const { from, to, isSize } of across.links) {
    if (!isSize && from > 1 && to > 1) consider(from & ~1, to & ~1), consider(from | 1, to | 1);
  }
  // The nearest first, and by their groups' means, so that small errors do not add up along a chain.
  for (const candidate of candidates.sort((p, q) => p.apart - q.apart)) {
    const a = sets.find(candidate.a), b = sets.find(candidate.b), kept = Math.min(a, b);
    if (a === b || Math.abs(sums[a] / weights[a] - sums[b] / weights[b]) > slacks[a] + slacks[b]) continue;
    sets.join(a, b);
    sums[kept] = sums[a] + sums[b],
      weights[kept] = weights[a] + weights[b],
      slacks[kept] = Math.min(slacks[a], slacks[b]);
  }
  return { sets, shift: (node) => sums[sets.find(node)] / weights[sets.find(node)] };
}
