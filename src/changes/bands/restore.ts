// Puts what was found in the bands back into the rows of the whole images.
import { type Box, gapBetween, type Point, translate, union } from "../../image/box.ts";
import type { Edit, Place } from "../edit.ts";
import type { Move } from "../explain/movement.ts";
import type { Edges, Match } from "../measure/match.ts";
import { type Bands, CONTEXT_ROWS } from "./bands.ts";
import type { KeptRows } from "./kept_rows.ts";

function restorePlace({ source, target, core }: Place, bands: Bands): Place {
  return {
    source: bands.source.restoreBox(source),
    target: bands.target.restoreBox(target),
    core: core && bands.target.restoreBox(core),
  };
}

/** What went from one band to another went past the rows between them too. */
function restoreShift({ x, y }: Point, { source, target }: Place, bands: Bands): Point {
  return { x, y: y + (bands.target.restore(target.y) - target.y) - (bands.source.restore(source.y) - source.y) };
}

type ShownMove = Move & { faint: boolean };

/** `objects` are those of the whole source. The ones that were cut out below the split moved with the bottom edge. */
export function restoreMoves(found: ShownMove[], objects: Box[], bands: Bands): ShownMove[] {
  const moves = found.map(({ place, shift, faint }) => ({
    place: restorePlace(place, bands),
    shift: restoreShift(shift, place, bands),
    faint,
  }));
  const y = bands.target.height - bands.source.height,
    pushed = objects.filter((box) => box.y > bands.split && !bands.source.has(box.y));
  if (y === 0 || pushed.length === 0) return moves;
  const rest = pushed.reduce(union),
    isPart = ({ place, shift }: Move): boolean =>
      shift.x === 0 && shift.y === y && gapBetween(place.source, rest) <= CONTEXT_ROWS;
  const source = moves.filter(isPart).map(({ place }) => place.source).reduce(union, rest);
  return [
    ...moves.filter((move) => !isPart(move)),
    { place: { source, target: translate(source, 0, y) }, shift: { x: 0, y }, faint: false },
  ];
}

export function restoreEdit(edit: Edit, bands: Bands): Edit {
  const { what, subject, axis, from, to, shift } = edit, places = edit.places.map((own) => restorePlace(own, bands));
  if (what === "moved" && shift) return { ...edit, places, shift: restoreShift(shift, edit.places[0], bands) };
  if (axis !== 1 || from === undefined) return { ...edit, places };
  // A length that spans a cut has the rows that were cut too.
  const whole = (length: number, side: "source" | "target"): number =>
    subject === "page"
      ? bands[side].restore(length, true)
      : length + places[0][side].height - edit.places[0][side].height;
  return { ...edit, places, from: whole(from, "source"), to: whole(to!, "target") };
}

function restoreEdges([left, top, right, bottom]: Edges, kept: KeptRows): Edges {
  return [left, kept.restore(top), right, kept.restore(bottom, true)];
}

export function restoreMatch(match: Match, { source, target }: Bands): Match {
  return { ...match, source: restoreEdges(match.source, source), target: restoreEdges(match.target, target) };
}
