// What has another width is laid out anew: words wrap, columns share out their room, pictures are scaled and neighbours
// are centred again. Pixels in its rows cannot tell that from an edit, so those get no kind until the width is mended.
import { bottomEdge, type Box } from "../../image/box.ts";
import { extent, toBox } from "../../image/edges.ts";
import type { Edit } from "../edit.ts";
import type { Match } from "../match.ts";
import { PARAMETERS } from "../parameters.ts";

function isRestyling({ what, leftover }: Edit): boolean {
  return !leftover && (what === "text-size" || what === "text-weight" || what === "letter-spacing" || what === "font");
}

function isLength({ what }: Edit): boolean {
  return what === "space" || what === "size";
}

function isResized({ text, source, target, sharp }: Match): boolean {
  return !text && sharp[0] && sharp[2] && Math.abs(extent(target, 0) - extent(source, 0)) > 3;
}

/** A test of whether all the places of an edit are in, or next to, the rows of some boxes of the target. */
function inRowsOf(boxes: Box[], height: number): (edit: Edit) => boolean {
  const rows = new Uint8Array(height), reach = PARAMETERS.reflowReach;
  for (const box of boxes) rows.fill(1, Math.max(0, box.y - reach), Math.max(0, bottomEdge(box) + reach));
  return ({ places }) =>
    places.every(({ target }) => rows.subarray(Math.max(0, target.y), bottomEdge(target)).includes(1));
}

/**
 * Tells as one `other` the edits that a change of width may account for. `edits` are merged, and those of the layout come
 * in the order in which they were found, the likeliest first. `height` is the target's.
 */
export function withReflow(edits: Edit[], matches: Match[], height: number): Edit[] {
  const across = edits.filter((edit) => isLength(edit) && edit.axis !== 1), restylings = edits.filter(isRestyling);
  const widths = across.filter(({ what }) => what === "size");
  if (across.length + restylings.length === 0) return edits;
  const boxesOf = (some: Edit[]): Box[] => some.flatMap(({ places }) => places.map(({ target }) => target));
  const boxesWhere = (test: (match: Match) => unknown): Box[] =>
    matches.filter(test).map(({ target }) => toBox(target));
  const rewrapped = boxesWhere(({ wrapsAnew }) => wrapsAnew),
    scaled = boxesWhere((match) => match.kind === "picture" && isResized(match));
  const isInWider = inRowsOf([...rewrapped, ...boxesOf(widths)], height),
    isInTaller = inRowsOf([...rewrapped, ...scaled], height),
    isInResized = inRowsOf([...rewrapped, ...boxesWhere(isResized), ...boxesOf([...widths, ...restylings])], height);
  const mayFollow = (edit: Edit): boolean => {
    const { what, places, leftover } = edit;
    // Other words that lie among well-fitting ones, or take the place of as many, are no work of a reflow.
    const isRewording = what === "text" && !leftover &&
      places.some(({ core, source, target }) =>
        core || (edit.isOfGlyphs && Math.abs(target.width - source.width) <= 3)
      );
    if ((widths.length > 0 ? widths.includes(edit) : edit === across[0]) || isRewording) {
      return false;
    }
    // One rule sets many gaps alike, and a reflow does not.
    if (isLength(edit) || what === "line-height") {
      return places.length < 3 && (edit.axis === 0 ? isInWider : isInTaller)(edit);
    }
    const isUnmeasured = leftover !== undefined && what !== "color" ||
      ["added", "removed", "moved", "text", "picture", "alignment"].includes(what);
    return isUnmeasured && isInResized(edit);
  };
  const unsure = new Set(edits.filter((edit) => edit.what === "other" || mayFollow(edit)));
  // A reflow that misleads does so more than once.
  if (unsure.size < 2) return edits;
  const places = [...unsure].flatMap(({ places }) => places);
  return [...edits.filter((edit) => !unsure.has(edit)), { what: "other", subject: "area", places }];
}
