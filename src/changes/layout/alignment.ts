// Things in a column that shared one edge, or their middle, and now share another: one `text-align` or `align-items`.
import { append } from "../../collections.ts";
import { type Edges, extent, hullOf, middle, outward, toBox } from "../../image/edges.ts";
import type { Edit, Side } from "../edit.ts";
import type { Match } from "../match.ts";
import { WIDEST_PADDING_CHANGE } from "./link_rules.ts";

/** The share of its width at which each is lined up: left, centre and right. */
const ALIGNMENTS = [0, 0.5, 1];
const SIDES: Side[] = ["source", "target"];
/** Side bearings and rounding leave lined-up text this far apart. */
const SLACK = 2.5;
/** And large letters this share of their size more. */
const BEARING = 0.08;
/** So many things that start or end together are a column. */
const COLUMN = 2;
/** What is no further from the side of its box is lined up with that. */
const PADDING = 32;

function slackOf(members: Match[]): number {
  return SLACK + BEARING * members.reduce((most, { text }) => Math.max(most, text?.em ?? 0), 0);
}

function placeAt([left, , right]: Edges, share: number): number {
  return left + share * (right - left);
}

/** Some things, in groups whose values are alike. */
function groupsOf(members: Match[], valueOf: (match: Match) => number): Match[][] {
  const sorted = members.toSorted((a, b) => valueOf(a) - valueOf(b)), groups: Match[][] = [];
  for (const match of sorted) {
    const last = groups.at(-1);
    if (last && valueOf(match) - valueOf(last[0]) <= slackOf([match, last[0]])) last.push(match);
    else groups.push([match]);
  }
  return groups;
}

/** How things of several widths are lined up with each other. */
function alignmentOf(members: Match[], side: Side): number | undefined {
  const [share, another] = ALIGNMENTS.filter((each) =>
    groupsOf(members, (match) => placeAt(match[side], each)).length === 1
  );
  return another === undefined ? share : undefined;
}

/** What stayed, and so says where a thing would be lined up. */
interface Guides {
  /** The box that it is in, and the others in that. */
  holder: Edges;
  siblings: Edges[];
  all: Edges[];
}

/** In the middle of its box, or at a margin: one that the others in the box keep, or a column of the page. */
function alignmentIn(own: Edges, { holder, siblings, all }: Guides, slack: number): number | undefined {
  const isAt = (at: number, other: number): boolean => Math.abs(at - other) <= slack;
  const isAtMargin = (side: number): boolean => {
    const marginOf = (edges: Edges): number => outward(side) * (holder[side] - edges[side]);
    const margins = siblings.flatMap((edges) => [edges[0] - holder[0], marginOf(edges)]);
    return marginOf(own) <= PADDING || isAt(marginOf(own), Math.min(...margins)) ||
      (4 * marginOf(own) < extent(holder, 0) && all.filter((edges) => isAt(edges[side], own[side])).length >= COLUMN);
  };
  return isAt(middle(own, 0), middle(holder, 0)) ? 0.5 : isAtMargin(0) ? 0 : isAtMargin(2) ? 1 : undefined;
}

function shiftOf({ source, target }: Match): number {
  return target[0] - source[0];
}

/** Some things that went as one keep their places among each other. What stayed tells how they are lined up. */
function alignmentsAsOne(members: Match[], matches: Match[]): (number | undefined)[] {
  const { parent } = members[0].objects[0], holder = matches.find(({ objects }) => objects[0] === parent) ?? matches[0];
  // A box that has another width may hug them.
  if (Math.abs(extent(holder.target, 0) - extent(holder.source, 0)) > SLACK) return [];
  const stayed = matches.filter((match) => match.objects[0] && match.sharp[0] && Math.abs(shiftOf(match)) <= SLACK);
  const siblings = stayed.filter(({ objects }) => objects[0].parent === parent);
  return SIDES.map((side) => {
    const edgesOf = (some: Match[]): Edges[] => some.map((match) => match[side]);
    const guides = { holder: holder[side], siblings: edgesOf(siblings), all: edgesOf(stayed) };
    return alignmentIn(hullOf(edgesOf(members)), guides, slackOf(members));
  });
}

export interface Realigned {
  edit: Edit;
  members: Match[];
}

function realigned(members: Match[], [from, to]: (number | undefined)[]): Realigned[] {
  if (from === undefined || to === undefined || from === to) return [];
  const [source, target] = SIDES.map((side) => toBox(hullOf(members.map((match) => match[side]))));
  return [{ edit: { what: "alignment", subject: "content", from, to, places: [{ source, target }] }, members }];
}

export function findRealigned(matches: Match[]): Realigned[] {
  const siblings = new Map<unknown, Match[]>();
  for (const match of matches) {
    const { objects: [object], source, target, sharp } = match;
    const isSameWidth = Math.abs(extent(target, 0) - extent(source, 0)) <= SLACK + 0.02 * extent(source, 0);
    if (object && sharp[0] && isSameWidth && Math.abs(shiftOf(match)) > SLACK) append(siblings, object.parent, match);
  }
  return [...siblings.values()].flatMap((members) => {
    const columns = ALIGNMENTS.flatMap((share) => groupsOf(members, ({ source }) => placeAt(source, share)))
      .flatMap((column) => realigned(column, SIDES.map((side) => alignmentOf(column, side))));
    const told = new Set(columns.flatMap(({ members }) => members));
    const groups = groupsOf(
      members.filter((match) => !told.has(match) && Math.abs(shiftOf(match)) > WIDEST_PADDING_CHANGE),
      shiftOf,
    );
    return [...columns, ...groups.flatMap((group) => realigned(group, alignmentsAsOne(group, matches)))];
  });
}
