// What has another width is laid out anew: words wrap, columns share out their room, pictures are scaled and neighbours
// are centred again. Pixels in its rows cannot tell that from an edit, so those get no kind until the width is mended.
import { minBy } from "../../collections.ts";
import { bottomEdge, type Box, contains, grow, joinOverlapping } from "../../image/box.ts";
import { extent, toBox } from "../../image/edges.ts";
import { type Edit, isLength, RESTYLING_KINDS } from "../edit.ts";
import type { Match } from "../match.ts";
import { PARAMETERS } from "../parameters.ts";

/** A button that is set in em keeps its shape too, but is smaller than this. */
const SMALLEST_ZOOMED = 96;
/** A grid has no more columns, and its gutters take no more of its width. */
const COLUMNS = 12, GUTTERS = 0.15;

function isRestyling({ what, leftover }: Edit): boolean {
  return !leftover && RESTYLING_KINDS.has(what);
}

function isResized({ text, source, target, sharp }: Match): boolean {
  return !text && sharp[0] && sharp[2] && Math.abs(extent(target, 0) - extent(source, 0)) > 3;
}

/** Whether a thing has another size and the same shape, as a screenshot on a page and each panel in it has. */
function isZoomed({ text, source, target, sharp }: Match): boolean {
  const [across, down] = [0, 1].map((axis) => Math.log(extent(target, axis) / extent(source, axis)));
  return !text && sharp.every(Boolean) && Math.min(extent(source, 0), extent(source, 1)) >= SMALLEST_ZOOMED &&
    Math.abs(across) > 0.03 && Math.abs(across - down) < 0.25 * Math.abs(across);
}

/** A test of whether most places of an edit are in pictures that were drawn anew at another size. */
function inRedrawn(matches: Match[]): (edit: Edit) => boolean {
  const redrawn = matches.filter((match) => isZoomed(match) || (match.kind === "picture" && isResized(match)));
  const areas = joinOverlapping(redrawn.map(({ target }) => grow(toBox(target), PARAMETERS.reflowReach)), 0);
  return ({ places }) =>
    2 * places.filter(({ target }) => areas.some((area) => contains(area, target))).length > places.length;
}

/** A test of whether all the places of an edit are in, or next to, the rows of some boxes of the target. */
function inRowsOf(boxes: Box[], height: number): (edit: Edit) => boolean {
  const rows = new Uint8Array(height), reach = PARAMETERS.reflowReach;
  for (const box of boxes) rows.fill(1, Math.max(0, box.y - reach), Math.max(0, bottomEdge(box) + reach));
  return ({ places }) =>
    places.every(({ target }) => rows.subarray(Math.max(0, target.y), bottomEdge(target)).includes(1));
}

/** Why paragraphs wrap anew. Other room is no edit of its own where something else may have taken or given it. */
export function wrappingEdits(edits: Edit[], matches: Match[], height: number): Edit[] {
  const hasWidth = edits.some((edit) => isLength(edit) && edit.axis !== 1);
  const others = edits.filter((edit) => !isLength(edit) && !/^(color|radius|shadow|opacity|gradient)$/.test(edit.what));
  const isBesideOthers = inRowsOf(others.flatMap(({ places }) => places.map(({ target }) => target)), height);
  return matches.flatMap(({ wrapping }) => wrapping ?? []).filter((edit) => !hasWidth && !isBesideOthers(edit));
}

/** Whether a length across changed as one in a column of a container does: by a like share, or by a part of its change. */
function givesWay(edit: Edit, container: Edit): boolean {
  const [own, outer] = [edit, container].map(({ from, to }) => to! - from!);
  const isInside = edit.places.every(({ target }) =>
    container.places.some((place) => contains(grow(place.target, PARAMETERS.reflowReach, place.target.height), target))
  );
  if (edit === container || edit.axis !== 0 || !isInside || own * outer <= 0 || Math.abs(own) >= Math.abs(outer)) {
    return false;
  }
  return edit.what === "size"
    ? Math.abs(own / outer - edit.from! / container.from!) <= GUTTERS
    : Math.abs(own - outer / Math.min(COLUMNS, Math.round(outer / own))) <= 1;
}

/** Leaves out the lengths across that only give way to the widest container that has another width. */
export function withoutGivenWay(edits: Edit[]): Edit[] {
  const widest = minBy(edits.filter(({ what, axis }) => what === "size" && axis === 0), ({ from }) => -from!);
  return edits.filter((edit) => !widest || !isLength(edit) || !givesWay(edit, widest));
}

/**
 * The edits that a change of width may account for. Those of the layout come in the order in which they were found, the
 * likeliest first. `height` is the target's.
 */
export function findReflowed(edits: Edit[], matches: Match[], height: number): Edit[] {
  const across = edits.filter((edit) => isLength(edit) && edit.axis !== 1), restylings = edits.filter(isRestyling);
  const widths = across.filter(({ what }) => what === "size");
  if (across.length + restylings.length === 0) return [];
  const boxesOf = (some: Edit[]): Box[] => some.flatMap(({ places }) => places.map(({ target }) => target));
  const boxesWhere = (test: (match: Match) => unknown): Box[] =>
    matches.filter(test).map(({ target }) => toBox(target));
  const rewrapped = boxesWhere(({ wrapsAnew }) => wrapsAnew),
    scaled = boxesWhere((match) => match.kind === "picture" && isResized(match));
  const isInWider = inRowsOf([...rewrapped, ...boxesOf(widths)], height),
    isInTaller = inRowsOf([...rewrapped, ...scaled], height),
    isInResized = inRowsOf([...rewrapped, ...boxesWhere(isResized), ...boxesOf([...widths, ...restylings])], height);
  const isInRedrawn = inRedrawn(across.length > 0 ? matches : []);
  const mayFollow = (edit: Edit): boolean => {
    const { what, places, leftover } = edit;
    // Other words that lie among well-fitting ones, or take the place of as many, are no work of a reflow.
    const isRewording = what === "text" && !leftover &&
      places.some(({ core, source, target }) =>
        core || (edit.isOfGlyphs && Math.abs(target.width - source.width) <= 3)
      );
    if (edit === (widths[0] ?? across[0]) || isRewording) return false;
    if (isInRedrawn(edit) && (leftover || !widths.includes(edit) || places.length < 3)) return true;
    if (widths.includes(edit)) return false;
    // One rule sets many gaps alike, and a reflow does not.
    if (isLength(edit) || what === "line-height") {
      return places.length < 3 && (edit.axis === 0 ? isInWider : isInTaller)(edit);
    }
    const isUnmeasured = leftover !== undefined && what !== "color" ||
      ["added", "removed", "moved", "text", "picture", "alignment"].includes(what);
    return isUnmeasured && isInResized(edit);
  };
  const unsure = edits.filter((edit) => edit.what === "other" || mayFollow(edit));
  // A reflow that misleads does so more than once.
  return unsure.length < 2 ? [] : unsure;
}
