import { append, DisjointSets } from "../../collections.ts";
import { type Box, grow, overlaps, union } from "../../image/box.ts";
import { CELL } from "./mask.ts";

/** Some pixels that differ, and lie together. */
export interface Patch {
  box: Box;
  /** How many pixels differ, and how many of those are at an edge. */
  pixels: number;
  edged: number;
  /** The largest difference. */
  strength: number;
}

/** Joins patches that are no further apart than this, across and down. They come row by row. */
export function joinPatches(patches: Patch[], across: number, down: number): Patch[] {
  const sets = new DisjointSets(patches.length),
    buckets = new Map<number, number[]>(),
    side = Math.max(across, down) + CELL;
  patches.forEach(({ box }, i) => {
    const [column, row] = [box.x / side | 0, box.y / side | 0];
    for (let k = 0; k < 9; k++) {
      for (const j of buckets.get(65_536 * (row + (k / 3 | 0) - 1) + column + k % 3 - 1) ?? []) {
        if (overlaps(grow(box, across + 1, down + 1), patches[j].box)) sets.join(i, j);
      }
    }
    append(buckets, 65_536 * row + column, i);
  });
  return sets.groups(patches).map((group) =>
    group.reduce((a, b) => ({
      box: union(a.box, b.box),
      pixels: a.pixels + b.pixels,
      edged: a.edged + b.edged,
      strength: Math.max(a.strength, b.strength),
    }))
  );
}
