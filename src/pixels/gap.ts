import type { Size } from "../image/box.ts";
import { BoxTree } from "./box_tree.ts";
import type { Clustering } from "./cluster.ts";
import { absorb, append, type Components, createComponents } from "./components.ts";

const NO_DISTANCE = 2 ** 28;

/** The distance below the largest step among nearest-neighbour distances: what lies under it belongs together. */
function automaticGap(tree: BoxTree, count: number, { width, height }: Size): number {
  const nearest = new Int32Array(count);
  for (let i = 0; i < count; i++) nearest[i] = tree.nearestAbove(i, -1, NO_DISTANCE);
  nearest.sort();
  if (nearest[count - 1] === 0) return 0;
  let step = 0, below = 0;
  for (let i = 1; i < count; i++) {
    if (nearest[i] - nearest[i - 1] > step) [step, below] = [nearest[i] - nearest[i - 1], nearest[i - 1]];
  }
  return step >= 2 ? below : Math.min(50, Math.max(5, Math.round(0.03 * Math.min(width, height))));
}

/** Chooses the gap, and finds the nearest distances on either side of it among all pairs of components. */
export function chooseGap(components: Components, size: Size, wanted?: number): Clustering {
  const { count } = components;
  const autoGap = wanted === undefined;
  let gapUsed = wanted ?? 0, below = -1, above = NO_DISTANCE;
  if (count >= 2) {
    const tree = new BoxTree(components);
    gapUsed = wanted ?? automaticGap(tree, count, size);
    for (let i = 0; i < count; i++) {
      below = tree.furthestBelow(i, gapUsed, below);
      above = tree.nearestAbove(i, gapUsed, above);
    }
  }
  return {
    gapUsed,
    autoGap,
    suggestedSmallerGap: gapUsed > 0 && count >= 2 ? Math.max(0, below) : null,
    suggestedLargerGap: above === NO_DISTANCE ? null : above,
  };
}

/**
 * Lets each component in turn swallow all that comes within the gap as it grows. One that swallows nothing stays in
 * the tree for others to find, so only boxes that both grew can be left for another round.
 */
function mergeOnce(components: Components, gap: number): Components {
  const tree = new BoxTree(components);
  const merged = createComponents(components.count + 1);
  for (let i = 0; i < components.count; i++) {
    if (!tree.has(i) || tree.findWithin(components.edges, i, gap, i) < 0) continue;
    const growing = merged.count;
    append(merged, components, i);
    tree.remove(i);
    for (let near; (near = tree.findWithin(merged.edges, growing, gap, i)) >= 0;) {
      absorb(merged, growing, components, near);
      tree.remove(near);
    }
  }
  for (let i = 0; i < components.count; i++) if (tree.has(i)) append(merged, components, i);
  return merged;
}

/** Merges boxes at most `gap` apart until none are. A gap of 0 merges nothing. */
export function mergeWithin(components: Components, gap: number): Components {
  while (gap > 0 && components.count > 1) {
    const merged = mergeOnce(components, gap);
    if (merged.count === components.count) break;
    components = merged;
  }
  return components;
}
