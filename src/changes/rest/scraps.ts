// One edit can leave many scraps, as a border does that becomes dashed. Each alone looks like a line, a letter or a shadow.
import { DisjointSets } from "../../collections.ts";
import { grow, type Size, union } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import type { Edit } from "../edit.ts";

/** A scrap is no thicker than this, and no further from the next. So many make a heap. */
const THICKEST = 20, NEAR = 12, HEAP = 4;

function isScrap({ what, leftover, shift, places: [{ target }] }: Edit): boolean {
  return leftover !== undefined && !shift && /added|removed|shadow|other/.test(what) &&
    Math.min(target.width, target.height) <= THICKEST;
}

/** Tells each heap of scraps that disagree on their kind as one place that differs. */
export function withoutScraps(edits: Edit[], size: Size): Edit[] {
  const scraps = edits.filter(isScrap), grid = new BoxGrid<number>(size), sets = new DisjointSets(scraps.length);
  scraps.forEach(({ places: [{ target }] }, i) => {
    for (const j of grid.overlapping(grow(target, NEAR))) sets.join(i, j);
    grid.add(i, target);
  });
  const heaps = sets.groups(scraps).filter((group) =>
    group.length >= HEAP && group.some(({ what }) => what !== group[0].what)
  );
  const heaped = new Set(heaps.flat());
  return [
    ...edits.filter((edit) => !heaped.has(edit)),
    ...heaps.map((group): Edit => {
      const [source, target] = (["source", "target"] as const).map((side) =>
        group.map(({ places }) => places[0][side]).reduce(union)
      );
      return { what: "other", subject: "area", places: [{ source, target }] };
    }),
  ];
}
