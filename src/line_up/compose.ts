/** Lays out a snapshot's two pictures: as they are, and with what moved set against its earlier self. */
import {
  area,
  type Box,
  fullBox,
  holdsMost,
  intersect,
  overlaps,
  type Size,
  subtract,
  translate,
  union,
} from "../image/box.ts";
import type { LineUp, Move, Side, Sides } from "../results/placing.ts";
import type { Change } from "../changes/change.ts";
import type { Piece, Rect, SheetLayout, SheetPlace } from "./layout.ts";
import { origin } from "./find.ts";
import { Sheet } from "./sheet.ts";

/** A thing's boxes. A picture with no box lacks the thing, unless `isInBoth` says that its box is merely not known. */
export type Located = Sides & { isInBoth?: boolean };

/** The two pictures of a snapshot, either of which may be lacking. */
interface PicturePair {
  before?: { size: Size };
  after?: { size: Size };
  lineUp?: LineUp;
  changes?: Change[];
  masks: (Box & { former?: true })[];
}

export interface Composition {
  /** The raw layout, and the lined-up one if anything moved. */
  layouts: SheetLayout[];
  /** Where a thing is in each of them. */
  place(located: Located): SheetPlace[];
}

const RAW: LineUp = { gaps: [], moves: [] };

function toRect({ x, y, width, height }: Box): Rect {
  return [x, y, width, height];
}

/** The smallest of the moves that took a box of one picture along. */
function carrier(moves: Move[], side: Side, box: Box): Move | undefined {
  return moves.findLast((move) => holdsMost(side === "source" ? origin(move) : move.box, box));
}

/** Where a box of one picture is in the other. */
function across({ gaps, moves }: LineUp, side: Side, box: Box): Box {
  const move = carrier(moves, side, box), sign = side === "source" ? 1 : -1, sheet = new Sheet(gaps);
  return move
    ? translate(box, sign * move.dx, sign * move.dy)
    : sheet.under(side === "source" ? "target" : "source", sheet.lay(side, box));
}

/** Where something that only one picture has would be in the other: a mere line, if a neighbour has its place. */
function wouldBe({ lineUp = RAW, changes = [] }: PicturePair, side: Side, box: Box): Box {
  const there = across(lineUp, side, box);
  const neighbour = changes.find(({ kind, box: to, dx = 0, dy = 0 }) => {
    const from = origin({ box: to, dx, dy }), [here, other] = side === "source" ? [from, to] : [to, from];
    return kind === "moved" && holdsMost(other, there) && !holdsMost(here, box);
  });
  return !neighbour ? there : { ...there, ...neighbour.dx ? { width: 0 } : { height: 0 } };
}

function placeIn({ gaps, moves }: LineUp, source: Box, target: Box, only?: Side): SheetPlace {
  const sheet = new Sheet(gaps), move = carrier(moves, "source", source);
  const first = sheet.lay("source", source), second = sheet.lay("target", target);
  const beneath = move ? sheet.lay("target", translate(source, move.dx, move.dy)) : first;
  if (!only) {
    return [toRect(first), toRect(second), toRect(overlaps(beneath, second) ? union(beneath, second) : second)];
  }
  const [own, lacking] = only === "source" ? [first, "target" as const] : [second, "source" as const];
  const facesGap = 2 * sheet.under(lacking, own).height < own.height;
  const [here, there] = [toRect(own), toRect(facesGap ? own : only === "source" ? second : first)];
  return only === "source" ? [here, there, toRect(beneath), "second"] : [there, here, here, "first"];
}

function layOut({ before, after, masks }: PicturePair, { gaps, moves }: LineUp): SheetLayout {
  const sheet = new Sheet(gaps);
  const pieces = (side: Side, box: Box, dx: number = 0, dy: number = 0): Piece[] =>
    sheet.cut(side, box).map(({ part, laid }) => [...toRect(laid), part.x - dx, part.y - dy]);
  const whole = fullBox(before?.size ?? { width: 0, height: 0 });
  const first = pieces("source", whole), second = after ? pieces("target", fullBox(after.size)) : [];
  const moved = moves.flatMap((move, at) => {
    const { dx, dy } = move, apart = moves.slice(at + 1).filter((other) => other.dx !== dx || other.dy !== dy);
    return subtract(intersect(origin(move), whole), apart.map(origin))
      .flatMap((box) => pieces("target", translate(box, dx, dy), dx, dy));
  });
  // A masked element's old box is masked too. Once the pictures are lined up, it may lie on the new box.
  const laid = masks.map((mask) => sheet.lay(mask.former ? "source" : "target", mask));
  const isTwin = (box: Box, at: number): boolean =>
    !!masks[at].former && laid.some((other, i) => !masks[i].former && area(intersect(other, box)) === area(box));
  return {
    width: Math.max(0, ...[...first, ...second].map(([x, , width]) => x + width)),
    height: Math.max(0, ...[...first, ...second].map(([, y, , height]) => y + height)),
    before: first,
    beneath: [...subtract(whole, moves.map(origin)).flatMap((box) => pieces("source", box)), ...moved],
    after: second,
    masks: laid.filter((box, at) => !isTwin(box, at)).map(toRect),
  };
}

export function compose(pair: PicturePair): Composition {
  const lineUps = pair.lineUp && pair.before && pair.after ? [RAW, pair.lineUp] : [RAW];
  return {
    layouts: lineUps.map((lineUp) => layOut(pair, lineUp)),
    place({ source, target, isInBoth }): SheetPlace[] {
      const side = source ? "source" : "target", box = (source ?? target)!, isAlone = !isInBoth && !(source && target);
      const other = source && target || (isAlone ? wouldBe(pair, side, box) : across(lineUps.at(-1)!, side, box));
      return lineUps.map((lineUp) => placeIn(lineUp, source ?? other, target ?? other, isAlone ? side : undefined));
    },
  };
}
