// One edit of a stylesheet shows in many places. Merges the edits that have the same kind and values.
import { minBy, sum } from "../collections.ts";
import { area, bottomEdge, type Box, gapBetween, overlaps, rightEdge, union } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { type BoxPair, type Edit, isLength, RESTYLING_KINDS } from "./edit.ts";
import type { NoiseModel } from "./noise/model.ts";

/** A change of font on this many lines counts as widespread. */
const WIDESPREAD = 3;
/** Beyond this many different edits of one kind, each is compared with only the first so many. */
const MOST_COMPARED = 60;

function weightOf({ weight = 1 }: Edit): number {
  return weight;
}

/** Whether an edit belongs in the group of `leader`, whose values were measured more reliably. */
function isSameEdit(leader: Edit, edit: Edit, noise: NoiseModel): boolean {
  if (leader.what !== edit.what) return false;
  const { from = 0, to = 0 } = edit, { from: leaderFrom = 0, to: leaderTo = 0 } = leader;
  const [own, other] = [edit.places[0].target, leader.places[0].target];
  switch (edit.what) {
    case "color": {
      // Thin strokes and translucent borders never show their colour quite, so one token reads a little differently.
      const exact = edit.of === "fill" && (edit.subject === "box" || leader.of !== "fill")
        ? noise.colorFloor + 1
        : (noise.isInexact ? 30 : 20) + 2 * noise.loss;
      const within = Math.min(
        exact + (edit.of === "text" ? 0.12 * channelGap(from, to) : 0),
        Math.max(noise.colorFloor, 0.6 * channelGap(leaderFrom, leaderTo)),
      );
      return channelGap(leaderFrom, from) <= within && channelGap(leaderTo, to) <= within;
    }
    case "text-size":
    case "line-height":
      return Math.abs(Math.log(to / from * leaderFrom / leaderTo)) <=
        (edit.what === "text-size" ? 0.025 + 0.2 * Math.abs(Math.log(leaderTo / leaderFrom)) : 0.11);
    case "text-weight":
    case "letter-spacing":
      return (to - from) * (leaderTo - leaderFrom) > 0;
    case "size":
      return leader.axis === edit.axis && leader.subject === edit.subject && leader.of === edit.of &&
        (edit.of === "border"
          ? from === leaderFrom && to === leaderTo
          : Math.abs(to - from - leaderTo + leaderFrom) <= 1 && Math.abs(from - leaderFrom) <= 2);
    case "radius":
      return Math.abs(to - from - leaderTo + leaderFrom) <= 3.5;
    case "alignment":
      return from === leaderFrom && to === leaderTo;
    case "opacity":
      return Math.abs(to / from - leaderTo / leaderFrom) <= 0.1;
    case "font":
    case "shadow":
    case "gradient":
    case "other":
      return true;
    case "text":
    case "picture":
      return gapBetween(own, other) <= Math.max(16, Math.min(own.height, other.height)) || isSameSize(own, other);
    case "moved":
      return Math.abs(leader.shift!.x) === Math.abs(edit.shift!.x) &&
        Math.abs(leader.shift!.y) === Math.abs(edit.shift!.y);
    case "added":
    case "removed":
      // One rule underlines words of any length.
      return leader.subject === edit.subject &&
        (isSameSize(own, other) || (edit.isUnderline === true && leader.isUnderline === true));
    default:
      return false;
  }
}

function isSameSize(a: Box, b: Box): boolean {
  return Math.abs(a.width - b.width) <= 3 && Math.abs(a.height - b.height) <= 3;
}

/** Lines of one paragraph, and places that overlap, are one place. */
function joinPlaces(edit: Edit): BoxPair[] {
  if (isLength(edit) || edit.places.length === 1) return edit.places;
  const areOne = (a: Box, b: Box): boolean =>
    edit.subject === "text" && edit.what !== "added" && edit.what !== "removed"
      ? a.x < rightEdge(b) + b.height && b.x < rightEdge(a) + b.height && b.y - bottomEdge(a) <= 0.9 * b.height &&
        bottomEdge(b) > a.y
      : overlaps(a, b);
  const joined: BoxPair[] = [];
  for (const place of edit.places.toSorted((a, b) => a.target.y - b.target.y || a.target.x - b.target.x)) {
    const into = joined.slice(-16).find(({ target }) => areOne(target, place.target));
    if (into) {
      into.source = union(into.source, place.source),
        into.target = union(into.target, place.target),
        into.core = undefined;
    } else joined.push({ ...place });
  }
  return joined;
}

function mergeGroup(group: Edit[]): Edit {
  const [leader] = group, { what, from, to } = leader;
  const mean = (value: (edit: Edit) => number): number =>
    sum(group, (edit) => weightOf(edit) * value(edit)) / sum(group, weightOf);
  const values = what === "text-size" || what === "text-weight" || what === "line-height"
    ? { to: from! * mean((edit) => edit.to! / edit.from!) }
    : what === "letter-spacing"
    ? { to: from! + mean((edit) => edit.to! - edit.from!) }
    : { to };
  const merged = { ...leader, ...values, weight: sum(group, weightOf), places: group.flatMap(({ places }) => places) };
  return { ...merged, places: joinPlaces(merged) };
}

/**
 * When the font changed widely, differences in size, weight and letter shape follow from that, and become `font` too.
 * When size or weight changed widely, marks too small to measure, such as a digit or a comma, are given that edit.
 */
function withWidespread(edits: Edit[]): Edit[] {
  const all = (what: string): Edit[] => edits.filter((edit) => edit.what === what);
  const isOfText = ({ what, subject }: Edit): boolean =>
    what === "text" || RESTYLING_KINDS.has(what) ||
    (what === "other" && subject === "area");
  const fonts = all("font").length, styled = minBy([all("text-size"), all("text-weight")], ({ length }) => -length)!;
  if (
    fonts >= WIDESPREAD && 6 * fonts >= all("text").length &&
    3 * fonts >= all("text-size").length + (all("text-weight").length + all("letter-spacing").length) / 2
  ) {
    return edits.map((edit) =>
      isOfText(edit) && edit.what !== "other" ? { what: "font", subject: "text", places: edit.places } : edit
    );
  }
  const leader = styled.length >= 3 * WIDESPREAD && minBy(styled, (edit) => -weightOf(edit));
  if (!leader) return edits;
  const isSmall = ({ places: [{ target }] }: Edit): boolean => target.width <= 24 && target.height <= 24;
  return edits.map((edit) =>
    isOfText(edit) && (isSmall(edit) || edit.what === "font") ? { ...leader, weight: 1e-6, places: edit.places } : edit
  );
}

/** A bare box that came or went in the colour that fills were given, or lost, had the colour of its surroundings before. */
function withHiddenFills(edits: Edit[], noise: NoiseModel): Edit[] {
  const fills = edits.filter(({ of }) => of === "fill").slice(0, MOST_COMPARED);
  return edits.map((edit) => {
    const { what, color, backdrops, shift, places } = edit;
    const isAlike = ({ from, to }: Edit): boolean =>
      (what === "added" ? [to, from] : [from, to])
        .every((own, i) => channelGap(own!, i === 0 ? color! : backdrops![0]) <= noise.colorFloor);
    const fill = color !== undefined && backdrops && !shift && fills.find(isAlike);
    return fill ? { ...fill, weight: 1, places } : edit;
  });
}

export function mergeEdits(edits: Edit[], noise: NoiseModel): Edit[] {
  const groups = new Map<string, Edit[][]>();
  for (const edit of withWidespread(withHiddenFills(edits, noise)).toSorted((a, b) => weightOf(b) - weightOf(a))) {
    const ofKind = groups.get(edit.what) ?? groups.set(edit.what, []).get(edit.what)!;
    const isNear = edit.what === "text" || edit.what === "picture";
    const candidates = ofKind.slice(isNear ? -MOST_COMPARED : 0, isNear ? undefined : MOST_COMPARED)
      .filter((group) => isSameEdit(group[0], edit, noise) || (isNear && isSameEdit(group.at(-1)!, edit, noise)));
    const group = minBy(
      candidates,
      ([leader]) => edit.what === "color" ? channelGap(leader.from!, edit.from!) + channelGap(leader.to!, edit.to!) : 0,
    );
    if (group) group.push(edit);
    else ofKind.push([edit]);
  }
  return [...groups.values()].flat().map(mergeGroup);
}

/** How much of an edit meets the eye. Length rather than area, so that one large place does not dwarf all else. */
export function visibility(edit: Edit): number {
  const { what, from = 0, to = 0, shift } = edit, extent = Math.sqrt(sum(edit.places, ({ target }) => area(target)));
  const pushed = isLength(edit) ? Math.abs(to - from) : Math.hypot(shift?.x ?? 0, shift?.y ?? 0);
  const strength = what === "color"
    ? Math.min(1.5, channelGap(from, to) / 48)
    : what === "shadow" || what === "radius" || what === "other"
    ? 0.2
    : what === "size"
    ? 0.3
    : 1;
  return (extent * strength + 30 * Math.sqrt(pushed * edit.places.length)) * (edit.faint ? 0.25 : 1);
}
