// What lies where one image has no counterpart in the other: in the gaps that moves open and close, and past the edge.
import { bottomEdge, type Box, fullBox, grow, overlaps, subtract, translate } from "../image/box.ts";
import { cloneImage, crop, type Image } from "../image/image.ts";
import { classifyAll, residueBetween } from "./classify.ts";
import type { Presence } from "./edit.ts";
import { AMPLE_SUPPORT, type Move } from "./moves.ts";
import { originOf } from "./seams.ts";
import type { Tolerance } from "./tolerance.ts";
import { paintBackground } from "./warp.ts";

/** What stands out from the background in a gap of `image`, as if added there. */
export function contentOfGap(image: Image, gap: Box, other: Image, tolerance: Tolerance, limit: number): Presence[] {
  const actual = crop(image, gap), bare = cloneImage(actual);
  paintBackground(image, gap, other, bare, gap);
  return classifyAll(residueBetween(bare, actual, tolerance), limit, [fullBox(actual)])
    .flatMap((edit) => edit.kind === "added" ? [{ ...edit, box: translate(edit.box, gap.x, gap.y) }] : []);
}

/** The rows and columns that only one image has, unless a move accounts for them or they are ignored. */
export function overhangs(source: Image, target: Image, moves: Move[], ignore: Box[]): Presence[] {
  const taller = target.height - source.height, wider = target.width - source.width;
  const height = Math.min(source.height, target.height);
  const found: Presence[] = [];
  if (taller !== 0 && !moves.some(({ dy }) => dy / taller >= 0.5)) {
    const box = { x: 0, y: height, width: (taller > 0 ? target : source).width, height: Math.abs(taller) };
    found.push({ kind: taller > 0 ? "added" : "removed", box, beyond: "bottom" });
  }
  if (wider !== 0) {
    const box = { x: Math.min(source.width, target.width), y: 0, width: Math.abs(wider), height };
    found.push({ kind: wider > 0 ? "added" : "removed", box, beyond: "right" });
  }
  return found.filter(({ box }) => subtract(box, ignore).length > 0);
}

/**
 * In a window of fixed height, a shift pushes content out at the bottom or draws more in, which is no further edit.
 * Returns the move that does so for a gap, if one does.
 */
export function moveAcrossBottom(gap: Box, source: Image, target: Image, moves: Move[]): Move | undefined {
  const { height } = target;
  if (source.height !== height || bottomEdge(gap) !== height) return undefined;
  return moves.find((move) =>
    move.support >= AMPLE_SUPPORT && Math.max(bottomEdge(move.box), bottomEdge(originOf(move))) === height &&
    gap.height <= Math.abs(move.dy) && overlaps(grow(move.box, Math.abs(move.dx), Math.abs(move.dy)), gap)
  );
}
