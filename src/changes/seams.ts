// Takes the boxes of moves from whole cells to the exact pixel, so that what lies between them is just what was
// inserted or taken out.
import { area, bottomEdge, type Box, boxBetween, overlaps, rightEdge, translate } from "../image/box.ts";
import { CELL } from "./cells.ts";
import { EDIT, type Evidence } from "./evidence.ts";
import { AMPLE_SUPPORT, type Move } from "./moves.ts";

type Side = "top" | "left" | "right" | "bottom";

/** Shadows and gradients that stay put differ by less than this under content that slides over them. */
const SHADE = 10;
/** A small move needs no more blank surroundings than this. */
const SMALL_MARGIN = 3 * CELL;

/** The box with one side pushed out by `by` pixels. */
function pushed(box: Box, side: Side, by: number): Box {
  const out = (which: Side): number => which === side ? by : 0;
  return boxBetween(
    box.x - out("left"),
    box.y - out("top"),
    rightEdge(box) + out("right"),
    bottomEdge(box) + out("bottom"),
  );
}

/** The outermost line of pixels on one side of a box. */
function lineOf(box: Box, side: Side): Box {
  if (side === "top" || side === "bottom") {
    return { ...box, y: side === "top" ? box.y : bottomEdge(box) - 1, height: 1 };
  }
  return { ...box, x: side === "left" ? box.x : rightEdge(box) - 1, width: 1 };
}

/** The share of a line that the move does not explain. With `forgiving`, edits count only if the move causes them. */
function misfit(evidence: Evidence, line: Box, { dx, dy }: Move, forgiving: boolean): number {
  const floor = evidence.tolerance.pixelFloor + SHADE;
  const across = line.height === 1, length = Math.max(line.width, line.height);
  let wrong = 0;
  for (let at = 0; at < length; at += CELL) {
    const size = Math.min(CELL, length - at);
    const part = across ? { ...line, x: line.x + at, width: size } : { ...line, y: line.y + at, height: size };
    if (evidence.judge(part, dx, dy, floor) !== EDIT) continue;
    if (!forgiving || evidence.judge(evidence.sourced(part, 0, 0), 0, 0, floor) !== EDIT) wrong += size;
  }
  return wrong / length;
}

export function originOf({ box, dx, dy }: Move): Box {
  return translate(box, -dx, -dy);
}

function settleSide(evidence: Evidence, move: Move, side: Side, moves: Move[]): void {
  const large = move.support >= AMPLE_SUPPORT;
  // Pages flow from the top left, so what caused a move lies above or before it, and the seam there is exact.
  // Content that moves on a slant does so inside a box, whose sides stay put.
  const forgiving = large && (move.dx === 0 ? side !== "top" : move.dy === 0 && side !== "left");
  for (let i = 0; (i < 2 * CELL || side === "top") && Math.min(move.box.width, move.box.height) > CELL; i++) {
    if (misfit(evidence, lineOf(move.box, side), move, forgiving) <= 0.25) break;
    move.box = pushed(move.box, side, -1);
  }
  // The first row of cells can straddle the seam, with only a little of what was inserted in it.
  for (let i = 0; side === "top" && large && i < 2 * CELL && move.box.height > CELL; i++) {
    if (misfit(evidence, lineOf(move.box, side), move, false) === 0) break;
    move.box = pushed(move.box, side, -1);
  }
  const others = moves.filter((other) => !overlaps(other.box, move.box));
  const limit = large ? Infinity : SMALL_MARGIN + Math.max(Math.abs(move.dx), Math.abs(move.dy));
  for (let i = 0; i < limit; i++) {
    const box = pushed(move.box, side, 1), line = lineOf(box, side);
    if (area(evidence.sourced(line, move.dx, move.dy)) < area(line)) break;
    const origin = translate(line, -move.dx, -move.dy);
    if (others.some((other) => overlaps(other.box, line) || overlaps(originOf(other), origin))) break;
    if (misfit(evidence, line, move, forgiving) > 0) break;
    move.box = box;
  }
}

/** Stretches each move over the blank space that moved with it, up to the first line that did not. */
export function settleSeams(evidence: Evidence, moves: Move[]): void {
  for (const move of moves) move.box = evidence.sourced(move.box, move.dx, move.dy);
  for (const side of ["top", "left", "right", "bottom"] as const) {
    for (const move of moves) settleSide(evidence, move, side, moves);
  }
}
