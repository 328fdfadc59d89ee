// An edit disturbs what is around it: a shadow follows a corner, an icon grows with its label, and a photograph shows
// where a heading was. Such leftovers go when the edit is undone, and so are no causes of their own.
import { sum } from "../collections.ts";
import { area, type Box, contains, grow, intersect, joinOverlapping } from "../image/box.ts";
import { BoxGrid } from "../image/box_grid.ts";
import { channelGap } from "../image/color.ts";
import { sizeChange, toBox } from "../image/edges.ts";
import { type BoxPair, type Edit, RESTYLING_KINDS } from "./edit.ts";
import type { Match } from "./match.ts";
import { type Correspondence, type Pair, STILL } from "./motion/correspondence.ts";
import { distanceApart } from "./motion/search.ts";
import { PARAMETERS } from "./parameters.ts";
import { isTextured } from "./segment/scene.ts";

/** How far around an edit its side effects reach. */
const REACH = 16;
/** A leftover is a side effect if this share of it is within reach. */
const MOST = 0.75;

/** Two corners agree if their radii differ by no more than this in both images together. So many are compared. */
const LIKE_RADII = 5, MOST_CORNERS = 200;

/** A leftover of fewer pixels may be a piece of an icon that was cut off it. */
const SCRAP = 48;

/** A texture of no more contrast than this passes for a flat fill, and stays behind when what is on it moves. */
export const FAINT = 16;
/** Two shadows that run into each other, or an edge that is blended anew, differ by no more than this. */
export const SOFT = 48;

/** The four bands along a box's sides. */
function rimOf({ x, y, width, height }: Box): Box[] {
  return [
    { x, y, width, height: 0 },
    { x, y: y + height, width, height: 0 },
    { x, y, width: 0, height },
    { x: x + width, y, width: 0, height },
  ];
}

/** Whether a text has the same words in both images, but for a few. */
function isMostlySame({ words = [] }: Pair): boolean {
  return 3 * sum(words, ({ mismatch }) => Number(mismatch <= PARAMETERS.restyledWordLimit)) > 2 * words.length;
}

/** Leaves out the leftovers that other edits account for. Those that they may account for are told as `other`. */
export function withoutSideEffects(edits: Edit[], matches: Match[], found: Correspondence): Edit[] {
  const corners = edits.filter(({ what }) => what === "radius").slice(0, MOST_CORNERS);
  // A leftover that pushed something is a thing in its own right, and corners that agree were measured.
  const isSure = ({ what, leftover, shift, from, to }: Edit): boolean =>
    !leftover || shift !== undefined || what === "radius" &&
      corners.filter((other) => Math.abs(other.from! - from!) + Math.abs(other.to! - to!) <= LIKE_RADII).length >= 3;
  const reshaping = edits.filter((edit) =>
    isSure(edit) && edit.what !== "shadow" && (edit.what !== "color" || edit.of === "text")
  );
  if (reshaping.length === 0) return edits;
  const pushing = reshaping.filter(({ what, shift }) =>
    shift || !["text", "color", "radius", "opacity", "gradient", "added", "removed"].includes(what)
  );
  // A backdrop is scaled to its box, and so is drawn anew when that grows with what it holds.
  const backdrops = joinOverlapping(found.source.objects.filter(isTextured).map(({ box }) => box), 8).filter((box) =>
    pushing.some(({ places }) => places.some(({ source }) => contains(grow(box, REACH), source)))
  );
  const redrawn = backdrops.filter((box) =>
    10 * sum(edits, ({ leftover }) => leftover ? area(intersect(box, leftover.source)) : 0) > area(box)
  );
  const isOnBackdrop = ({ source }: BoxPair, some: Box[]): boolean =>
    some.some((backdrop) =>
      area(intersect(grow(backdrop, REACH), source)) >= MOST * area(source) &&
      !found.source.grid.overlapping(source).some(({ kind, regular, spread, box }) =>
        kind === "box" && regular && spread === 0 && area(box) < area(backdrop) && contains(grow(box, -2), source)
      )
    );
  const reaches = (["source", "target"] as const).map((side) => {
    const grid = new BoxGrid<Box>(found[side].image);
    const disturbed = [
      ...reshaping.flatMap(({ what, places }) =>
        // A busy ground can hide the last letter of a line.
        places.map((place) => place[side]).flatMap((box) =>
          what === "radius" || what === "size"
            ? rimOf(box)
            : RESTYLING_KINDS.has(what)
            ? grow(box, box.height >> 1, 0)
            : box
        )
      ),
      ...matches.filter((match) =>
        pushing.length > 0 && match.kind === "box" && sizeChange(match.source, match.target) >= 2
      ).flatMap((match) => rimOf(toBox(match[side]))),
    ];
    for (const box of disturbed.map((each) => grow(each, REACH))) grid.add(box, box);
    return (place: BoxPair): boolean =>
      sum(grid.overlapping(place[side]), (box) => area(intersect(box, place[side]))) >= MOST * area(place[side]);
  });
  /** Whether the things around a place went different ways, so that nothing says what belongs there. */
  const isOnSeam = ({ source }: BoxPair): boolean => {
    const [first, ...others] = found.neighbourShifts(source, "source");
    return pushing.length > 0 && others.some((shift) => distanceApart(shift, first) > 2);
  };
  const hasMoved = ({ source }: BoxPair): boolean =>
    pushing.length > 0 && found.neighbourShifts(source, "source").some((shift) => distanceApart(shift, STILL) > 2);
  /** Whether lines that were paired for lying on each other are two settings of one text, on a ground that says nothing. */
  const isOtherWords = ({ source, target }: BoxPair): boolean =>
    Math.max(source.height, target.height) <= 2 * Math.min(source.height, target.height) + 2 &&
    (source.y === target.y && source.x === target.x || found.overlapping("source", source).some(isMostlySame) ||
      Math.abs(target.width - source.width) > 2 + 0.05 * source.width ||
      !found.source.grid.overlapping(source).some((object) =>
        isTextured(object) && (object.kind === "picture" || !object.regular)
      ));
  const unnamed = ({ places }: Edit): Edit[] => [{ what: "other", subject: "area", places }];
  return edits.flatMap((edit): Edit[] => {
    const { leftover, what, places } = edit, [{ source }] = places;
    // What is see-through takes on the gradient that it moved over.
    const isTinged = what === "color" && pushing.length > 0 && channelGap(edit.from!, edit.to!) <= FAINT / 2 &&
      found.source.grid.overlapping(source).some(({ spread }) => spread > 0);
    if (isTinged) return [];
    const isRecoloring = what === "color" && edit.of === "fill" && Math.min(source.width, source.height) > REACH + 8;
    const isUnread = what === "text" && !leftover && !edit.isOfGlyphs;
    if (isUnread && pushing.length > 0 && !places.some(isOtherWords)) return unnamed(edit);
    if (leftover && edit.shift && edit.subject === "area") return unnamed(edit);
    if (!leftover || isSure(edit) || (isRecoloring && leftover.strength > FAINT)) return [edit];
    const isTexture = pushing.length > 0 && leftover.strength <= FAINT && what !== "shadow" && what !== "color";
    if (isTexture || isOnBackdrop(leftover, redrawn) || reaches.some((isWithin) => isWithin(leftover))) return [];
    // What was pushed along a backdrop lies on other grain, which is not this far off.
    if (isOnBackdrop(leftover, backdrops)) {
      return leftover.strength <= 2 * SOFT || area(leftover.source) < SCRAP
        ? []
        : unnamed({ ...edit, places: [leftover] });
    }
    if (isOnSeam(leftover)) return leftover.strength <= SOFT ? [] : unnamed(edit);
    // What was pushed along lies against other things, and is blended with them anew.
    const isPatchOfColor = what === "color" && Math.min(source.width, source.height) >= 6 && edit.of !== "border";
    const isUnsure = edit.subject === "text" || /color|added|removed/.test(what);
    return isUnsure && !isPatchOfColor && hasMoved(leftover) ? unnamed(edit) : [edit];
  });
}
