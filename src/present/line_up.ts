/** Lays out a snapshot's two pictures: as they are, and with what moved set against its earlier self. */
import type { Change } from "../changes/change.ts";
import {
  area,
  bottomEdge,
  type Box,
  boxBetween,
  contains,
  fullBox,
  intersect,
  overlaps,
  type Size,
  subtract,
  translate,
} from "../image/box.ts";
import type { Entry } from "./model.ts";
import { cutAtGaps, findRowGaps, type Gap, type Move, type RowGaps, rowOnSheet } from "./row_gaps.ts";
import type { Layout, Piece, Place, Rect } from "./viewer/scene.ts";

/** A box of the later picture, or with `inSource`, of the earlier. */
export type Located = Box & { inSource?: boolean };

export interface Scene {
  /** The raw layout, and the lined-up one if anything moved. */
  layouts: Layout[];
  /** Where a box is in each of them. */
  place(box: Located): Place[];
}

const NO_GAPS: RowGaps = { before: [], after: [], seams: [], spans: [] };

/** Something small that went no further than this stays out of line, as an overlay is the only way to see it. */
const MAX_NUDGE = 8;

function toMove({ box, dx = 0, dy = 0 }: Change): Move {
  return { box, dx: Math.round(dx), dy: Math.round(dy) };
}

function origin({ box, dx, dy }: Move): Box {
  return translate(box, -dx, -dy);
}

/** The first of the moves that takes in most of a box, with that box as it is in the later picture. */
function carry(located: Located, moves: Move[]): Move {
  const { dx = 0, dy = 0 } =
    moves.find((move) => area(intersect(located.inSource ? origin(move) : move.box, located)) > area(located) / 2) ??
      {};
  return { box: located.inSource ? translate(located, dx, dy) : located, dx, dy };
}

export function locate({ kind, box }: Change): Located {
  return { ...box, inSource: kind === "removed" };
}

function onSheet(box: Box, gaps: Gap[]): Rect {
  const top = rowOnSheet(box.y, gaps);
  return [box.x, top, box.width, rowOnSheet(bottomEdge(box) - 1, gaps) + 1 - top];
}

function pieces(box: Box, gaps: Gap[], dx: number = 0, dy: number = 0): Piece[] {
  return cutAtGaps(box, gaps).map((part) => [...onSheet(part, gaps), part.x - dx, part.y - dy]);
}

function placeIn(gaps: RowGaps, located: Located, move: Move): Place {
  const first = onSheet(origin(move), gaps.before), second = onSheet(move.box, gaps.after);
  const [own, facing] = located.inSource ? [first, gaps.after] : [second, gaps.before];
  const [, top, , rows] = own;
  const facesGap = facing.some(({ y, height }) => {
    const end = rowOnSheet(y, facing);
    return Math.min(top + rows, end) - Math.max(top, end - height) >= rows / 2;
  });
  return facesGap ? [own, own, own] : [first, second, gaps === NO_GAPS ? own : second];
}

/** The earlier picture, cut up and laid where its parts are in the later. `moves` go from the largest. */
function rearranged(before: Size, moves: Move[], gaps: RowGaps): Piece[] {
  const whole = fullBox(before);
  const isLevel = (move: Move): boolean =>
    move.dx === 0 && rowOnSheet(move.box.y - move.dy, gaps.before) === rowOnSheet(move.box.y, gaps.after);
  const level = subtract(whole, moves.filter((move) => !isLevel(move)).map(origin));
  // What no change names is where it was, such as a sidebar beside content that was pushed down.
  const still = subtract(whole, [...moves.map(origin), ...gaps.seams.map(({ box }) => box)]);
  return [
    ...level.flatMap((box) => pieces(box, gaps.before)),
    ...still.flatMap((box) => pieces(box, gaps.after)),
    ...moves.flatMap((move, at) => {
      const { dx, dy } = move, apart = moves.slice(at + 1).filter((other) => other.dx !== dx || other.dy !== dy);
      return subtract(intersect(origin(move), whole), apart.map(origin))
        .flatMap((box) => pieces(translate(box, dx, dy), gaps.after, dx, dy));
    }),
  ];
}

function layOut({ before, after, masks }: Entry, gaps: RowGaps, moves: Move[]): Layout {
  const first = before ? pieces(fullBox(before.size), gaps.before) : [];
  const second = after ? pieces(fullBox(after.size), gaps.after) : [];
  return {
    width: Math.max(0, ...[...first, ...second].map(([, , width]) => width)),
    height: Math.max(0, ...[...first, ...second].map(([, y, , height]) => y + height)),
    before: first,
    beneath: before && moves.length > 0 ? rearranged(before.size, moves, gaps) : first,
    after: second,
    masks: masks.map((mask) => onSheet(mask, gaps.after)),
  };
}

/** Rows that all look alike can hide a shift from the pixels. Where the page's elements show one, they are believed. */
function trustedChanges({ changes = [], pageShift, before, after }: Entry): Change[] {
  if (!pageShift || !before || !after || changes.some(({ dy }) => dy === pageShift.dy)) return changes;
  const { dy, belowY } = pageShift, below = boxBetween(0, belowY, before.size.width, before.size.height);
  return [{ kind: "moved", box: intersect(translate(below, 0, dy), fullBox(after.size)), dy, description: "" }];
}

export function composeScene(entry: Entry): Scene {
  const { before, after } = entry, changes = trustedChanges(entry);
  const edits = changes.filter(({ kind }) => kind !== "moved");
  const moves = changes.filter(({ kind }) => kind === "moved").map(toMove).sort((a, b) => area(a.box) - area(b.box));
  const isNudge = ({ box, dx, dy }: Move): boolean =>
    Math.hypot(dx, dy) <= MAX_NUDGE && Math.max(box.width, box.height) < after!.size.width / 4 &&
    !edits.some((edit) => overlaps(edit.box, box));
  const shifts = before && after ? moves.filter((move) => !isNudge(move)) : [];
  const gaps = before && after ? findRowGaps(shifts, changes, before.size, after.size) : NO_GAPS;
  const carriers = [...moves, ...gaps.spans];
  // An edit at the edge of what moved is outside the move's box, but went with it.
  const riders = edits.filter((edit) => !gaps.seams.includes(edit)).map((edit) => carry(locate(edit), carriers))
    .filter(({ box, dx, dy }) => (dx || dy) && !shifts.some((move) => contains(move.box, box)));
  const layouts = [layOut(entry, NO_GAPS, [])];
  if (shifts.length > 0) layouts.push(layOut(entry, gaps, [...shifts.toReversed(), ...riders]));
  return {
    layouts,
    place: (located) => layouts.map((_, at) => placeIn(at === 0 ? NO_GAPS : gaps, located, carry(located, carriers))),
  };
}
