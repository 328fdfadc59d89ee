// An edit disturbs what is around it: a shadow follows a corner, an icon grows with its label, and a photograph shows
// where a heading was. Such leftovers go when the edit is undone, and so are no causes of their own.
import { sum } from "../collections.ts";
import { area, type Box, contains, grow, intersect, joinOverlapping } from "../image/box.ts";
import { BoxGrid } from "../image/box_grid.ts";
import { channelGap } from "../image/color.ts";
import { sizeChange, toBox } from "../image/edges.ts";
import type { Edit, Place } from "./edit.ts";
import type { Match } from "./match.ts";
import type { Correspondence } from "./motion/correspondence.ts";
import { isTextured } from "./segment/scene.ts";

/** How far around an edit its side effects reach. */
const REACH = 16;
/** A leftover is a side effect if this share of it is within reach. */
const MOST = 0.75;

/** A texture of no more contrast than this passes for a flat fill, and stays behind when what is on it moves. */
export const FAINT = 16;

/** Where pixels differ, and by how much at most. */
export type Leftover = Place & { strength: number };

/** The four bands along a box's sides. */
function rimOf({ x, y, width, height }: Box): Box[] {
  return [
    { x, y, width, height: 0 },
    { x, y: y + height, width, height: 0 },
    { x, y, width: 0, height },
    { x: x + width, y, width: 0, height },
  ];
}

/** `leftovers` has the edits that only tell of pixels which differ, each with where those are. */
export function withoutSideEffects(
  edits: Edit[],
  leftovers: Map<Edit, Leftover>,
  matches: Match[],
  found: Correspondence,
): Edit[] {
  const reshaping = edits.filter((edit) =>
    !leftovers.has(edit) && edit.what !== "shadow" && (edit.what !== "color" || edit.of === "text")
  );
  if (reshaping.length === 0) return edits;
  const pushing = reshaping.filter(({ what, shift }) =>
    shift || !["text", "color", "radius", "opacity", "gradient", "added", "removed"].includes(what)
  );
  // A backdrop is scaled to its box, and so is drawn anew when that grows with what it holds.
  const backdrops = joinOverlapping(found.source.objects.filter(isTextured).map(({ box }) => box), 8).filter((box) =>
    pushing.some(({ places }) => places.some(({ source }) => contains(grow(box, REACH), source)))
  );
  const reaches = (["source", "target"] as const).map((side) => {
    const grid = new BoxGrid<Box>(found[side].image);
    const disturbed = [
      ...backdrops,
      ...reshaping.flatMap(({ what, places }) =>
        places.flatMap((place) => what === "radius" || what === "size" ? rimOf(place[side]) : place[side])
      ),
      ...matches.filter((match) =>
        pushing.length > 0 && match.kind === "box" && sizeChange(match.source, match.target) >= 2
      ).flatMap((match) => rimOf(toBox(match[side]))),
    ];
    for (const box of disturbed.map((each) => grow(each, REACH))) grid.add(box, box);
    return (place: Place): boolean =>
      sum(grid.overlapping(place[side]), (box) => area(intersect(box, place[side]))) >= MOST * area(place[side]);
  });
  return edits.filter((edit) => {
    const leftover = leftovers.get(edit), [{ source, target }] = edit.places;
    if (edit.what === "color" && pushing.length > 0) {
      // What is see-through takes on the gradient that it moved over, and a moved edge is blended anew.
      const gap = channelGap(edit.from!, edit.to!);
      if (gap <= FAINT / 2 && found.source.grid.overlapping(source).some(({ spread }) => spread > 0)) return false;
      const isMoved = source.x !== target.x || source.y !== target.y;
      if (leftover && isMoved && edit.of === "border" && gap <= 3 * FAINT) return false;
    }
    if (!leftover) return true;
    const isTexture = pushing.length > 0 && leftover.strength <= FAINT && edit.what !== "shadow" &&
      edit.what !== "color";
    const isRecoloring = edit.what === "color" && Math.min(leftover.source.width, leftover.source.height) > REACH + 8;
    return isRecoloring || (!isTexture && !reaches.some((isWithin) => isWithin(leftover)));
  });
}
