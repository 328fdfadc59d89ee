// Sums up many changes in a few sentences.
import { area, formatBox, union } from "../image/box.ts";
import type { Change } from "./change.ts";
import { directionOf } from "./wording.ts";

const MAX_SENTENCES = 4;
/** From this many places on, changes of no particular kind more likely have one cause. */
const WIDESPREAD = 12;

/** A change, and whether it recolours a fill, whose colours are exact where those of thin strokes are not. */
export interface Told extends Change {
  isFill: boolean;
}

function isNear(a = "", b = ""): boolean {
  return [1, 3, 5].every((at) => Math.abs(parseInt(a.slice(at, at + 2), 16) - parseInt(b.slice(at, at + 2), 16)) <= 24);
}

/** Thin text never reaches its full colour, so one token can read a little differently from place to place. */
function haveOneCause(a: Told, b: Told): boolean {
  if (a.kind !== b.kind) return false;
  if (a.kind === "recolored") {
    const exact = a.from === b.from && a.to === b.to;
    return exact || (!b.isFill && isNear(a.from, b.from) && isNear(a.to, b.to));
  }
  return a.dx === b.dx && a.dy === b.dy;
}

function tellGroup(group: Change[]): string[] {
  const [{ kind, from, to, dx = 0, dy = 0 }] = group;
  if (group.length < (kind === "recolored" || kind === "moved" ? 2 : 3)) {
    return group.map((change) => change.description);
  }
  const places = `${group.length} places within ${formatBox(group.map((change) => change.box).reduce(union))}`;
  if (kind === "recolored") return [`${from} became ${to} in ${places}.`];
  if (kind === "moved") return [`Content moved ${directionOf(dx, dy)} in ${places}.`];
  if (kind !== "changed") return [`Content was ${kind} in ${places}.`];
  return [`Text or shapes changed in ${places}${group.length >= WIDESPREAD ? ", as with another font" : ""}.`];
}

/** The changes in a few sentences. One edit that is repeated across the page reads as one. */
export function headline(changes: Told[]): string {
  const groups: Told[][] = [];
  for (const change of changes) {
    const group = groups.find(([first]) => haveOneCause(first, change));
    if (!group) groups.push([change]);
    else if (change.isFill && !group[0].isFill) group.unshift(change);
    else group.push(change);
  }
  const told = groups.flatMap((group) =>
    tellGroup(group).map((text, i, all) => {
      const covered = all.length === 1 ? group : [group[i]];
      // Length rather than area, so that a page-wide move does not dwarf everything else.
      return { text, count: covered.length, weight: covered.reduce((sum, { box }) => sum + Math.sqrt(area(box)), 0) };
    })
  );
  const leading = new Set(told.toSorted((a, b) => b.weight - a.weight).slice(0, MAX_SENTENCES));
  const rest = told.reduce((sum, sentence) => sum + (leading.has(sentence) ? 0 : sentence.count), 0);
  const more = rest === 0 ? [] : [rest === 1 ? "There is 1 smaller change." : `There are ${rest} smaller changes.`];
  return [...told.filter((sentence) => leading.has(sentence)).map(({ text }) => text), ...more].join(" ");
}
