// An edit disturbs what is around it: a shadow follows a corner, an icon grows with its label, and a photograph shows
// where a heading was. Such leftovers go when the edit is undone, and so are no causes of their own.
import { sum } from "../collections.ts";
import { area, type Box, grow, intersect, type Size } from "../image/box.ts";
import { BoxGrid } from "../image/box_grid.ts";
import { extent, toBox } from "../image/edges.ts";
import type { Edit, Place, Side } from "./edit.ts";
import type { Match } from "./match.ts";

/** How far around an edit its side effects reach. */
const REACH = 16;
/** A leftover is a side effect if this share of it is within reach. */
const MOST = 0.75;

/** The four bands along a box's sides. */
function rimOf({ x, y, width, height }: Box): Box[] {
  return [
    { x, y, width, height: 0 },
    { x, y: y + height, width, height: 0 },
    { x, y, width: 0, height },
    { x: x + width, y, width: 0, height },
  ];
}

function isResized({ source, target }: Match): boolean {
  return [0, 1].some((axis) => Math.abs(extent(target, axis) - extent(source, axis)) >= 2);
}

/** `leftovers` has the edits that only tell of pixels which differ, each with where those are. */
export function withoutSideEffects(
  edits: Edit[],
  leftovers: Map<Edit, Place>,
  matches: Match[],
  sizes: Record<Side, Size>,
): Edit[] {
  const reshaping = edits.filter((edit) => !leftovers.has(edit) && edit.what !== "color" && edit.what !== "shadow");
  if (reshaping.length === 0) return edits;
  const isLaidOutAnew = reshaping.some(({ what }) => !["text", "radius", "opacity", "gradient"].includes(what));
  const reaches = (["source", "target"] as const).map((side) => {
    const grid = new BoxGrid<Box>(sizes[side]);
    const disturbed = [
      ...reshaping.flatMap(({ what, places }) =>
        places.flatMap((place) => what === "radius" || what === "size" ? rimOf(place[side]) : place[side])
      ),
      ...matches.filter((match) => isLaidOutAnew && match.kind === "box" && isResized(match)).flatMap((match) =>
        rimOf(toBox(match[side]))
      ),
    ];
    for (const box of disturbed.map((each) => grow(each, REACH))) grid.add(box, box);
    return (place: Place): boolean =>
      sum(grid.overlapping(place[side]), (box) => area(intersect(box, place[side]))) >= MOST * area(place[side]);
  });
  return edits.filter((edit) => !leftovers.has(edit) || !reaches.some((isWithin) => isWithin(leftovers.get(edit)!)));
}
