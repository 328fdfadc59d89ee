// An edit disturbs what is around it: a shadow follows a corner, an icon grows with its label, and a photograph shows
// where a heading was. Such leftovers go when the edit is undone, and so are no causes of their own.
import { sum } from "../collections.ts";
import { area, grow, overlaps } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { Disturbance, REACH } from "./disturbance.ts";
import type { BoxPair, Edit } from "./edit.ts";
import type { Match } from "./match.ts";
import type { Correspondence, Pair } from "./motion/correspondence.ts";
import { PARAMETERS } from "./parameters.ts";
import { isTextured } from "./segment/object.ts";

/** Two corners agree if their radii differ by no more than this in both images together. So many are compared. */
const LIKE_RADII = 5, MOST_CORNERS = 200;
/** A leftover of fewer pixels may be a piece of an icon that was cut off it. */
const SCRAP = 48;

/** A texture of no more contrast than this passes for a flat fill, and stays behind when what is on it moves. */
export const FAINT = 16;
/** Two shadows that run into each other, or an edge that is blended anew, differ by no more than this. */
export const SOFT = 48;

/** Whether a text has the same words in both images, but for a few. */
function isMostlySame({ words = [] }: Pair): boolean {
  const others = sum(words, ({ mismatch }) => Number(mismatch > PARAMETERS.restyledWordLimit));
  return others > 0 && 3 * others < words.length;
}

/** Whether lines that were paired for lying on each other are two settings of one text, on a ground that says nothing. */
function isOtherWords(found: Correspondence, { source, target }: BoxPair): boolean {
  return Math.max(source.height, target.height) <= 2 * Math.min(source.height, target.height) + 2 &&
    (source.y === target.y && source.x === target.x || found.overlapping("source", source).some(isMostlySame) ||
      Math.abs(target.width - source.width) > 2 + 0.05 * source.width ||
      !found.source.grid.overlapping(source).some((object) =>
        isTextured(object) && (object.kind === "picture" || !object.regular)
      ));
}

function unnamed(places: BoxPair[]): Edit[] {
  return [{ what: "other", subject: "area", places }];
}

/** A leftover as it is, as `other`, or not at all. */
function siftLeftover(edit: Edit, disturbance: Disturbance, isLossy: boolean): Edit[] {
  const { what, of, subject, places } = edit, leftover = edit.leftover!, { strength } = leftover;
  const { width, height } = places[0].source, [short, long] = [Math.min(width, height), Math.max(width, height)];
  const isRecoloring = of === "fill" && short > REACH + 8 && strength > FAINT;
  if (isRecoloring || (strength > SOFT && disturbance.isCarried(leftover))) return [edit];
  const isTexture = disturbance.hasPushed && strength <= FAINT && what !== "shadow" && what !== "color";
  if (isTexture || disturbance.reaches(leftover)) return [];
  // What was pushed along a backdrop lies on other grain, which is not this far off.
  if (disturbance.isOnBackdrop(leftover)) {
    return strength <= 2 * SOFT || area(leftover.source) < SCRAP ? [] : unnamed([leftover]);
  }
  if (disturbance.isOnSeam(leftover)) return strength <= SOFT ? [] : unnamed(places);
  // What was pushed along lies against other things, and is blended with them anew. That makes no patch or plain line.
  const isPatchOfColor = what === "color" && short >= 6 && of !== "border";
  const isLine = subject === "rule" && !isLossy && strength > 2 * FAINT && long >= SCRAP;
  const isUnsure = !isPatchOfColor && !isLine && (subject === "text" || /color|added|removed/.test(what));
  return isUnsure && disturbance.hasMoved(leftover) ? unnamed(places) : [edit];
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
  const disturbance = new Disturbance(found, reshaping, edits, matches), { hasPushed } = disturbance;
  const overlays = reshaping.filter(({ what, subject, shift }) =>
    /added|removed/.test(what) && subject === "box" && !shift
  );
  return edits.flatMap((edit): Edit[] => {
    const { leftover, what, places } = edit;
    // What lies over some words hides them.
    const isHiddenBy = (overlay: Edit): boolean => overlaps(grow(overlay.places[0].target, 2), places[0].target);
    if (what === "text" && overlays.some(isHiddenBy)) return [];
    // What is see-through takes on the gradient that it moved over.
    const isTinged = what === "color" && hasPushed && channelGap(edit.from!, edit.to!) <= FAINT / 2 &&
      found.source.grid.overlapping(places[0].source).some(({ spread }) => spread > 0);
    if (isTinged) return [];
    const isUnread = what === "text" && !leftover && !edit.isOfOneGlyph;
    if (isUnread && hasPushed && !places.some((place) => isOtherWords(found, place))) return unnamed(places);
    if (leftover && edit.shift && edit.subject === "area") return unnamed(places);
    return isSure(edit) ? [edit] : siftLeftover(edit, disturbance, found.source.pairLoss > 0);
  });
}
