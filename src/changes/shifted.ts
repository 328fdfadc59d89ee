// Explains a pair in which something moved or the size changed: the moves, their gaps, and what differs besides.
import type { Allocator } from "../image/allocator.ts";
import {
  area,
  bottomEdge,
  type Box,
  clipAll,
  contains,
  fullBox,
  grow,
  intersect,
  overlaps,
  rightEdge,
  subtract,
  translate,
  union,
} from "../image/box.ts";
import { copyBox, type Image } from "../image/image.ts";
import { boxAround, CELL, Cells, cellsMarked } from "./cells.ts";
import { classifyAll, residueOf } from "./classify.ts";
import type { Edit, Moved } from "./edit.ts";
import { EDIT, Evidence, SAME } from "./evidence.ts";
import { contentOfGap, moveAcrossBottom, overhangs } from "./gaps.ts";
import { AMPLE_SUPPORT, type Move } from "./moves.ts";
import { originOf, settleSeams } from "./seams.ts";
import type { Residue } from "./survey.ts";
import { ACROSS, DOWN, edgeBounds, edgeFloor, edgesIn } from "./texture.ts";
import { warp } from "./warp.ts";

/** Up to this size, something in a gap is a corner or the end of a line that the move cut through. */
const SLIVER = 10;

/** Makes some boxes of an image equal to the target's, in place, so that nothing is found there. */
export function coverWith(target: Image, image: Image, boxes: Box[]): Image {
  for (const box of clipAll(boxes, image)) {
    copyBox(target, box, image, box.x, box.y);
  }
  return image;
}

/** An edit found in the warped source, told in terms of the real one. */
function unwarp(edit: Edit, moves: Move[]): Edit {
  const carrier = moves.findLast(({ box }) => 2 * area(intersect(box, edit.box)) > area(edit.box));
  if (!carrier) return edit;
  if (edit.kind === "removed") return { ...edit, box: translate(edit.box, -carrier.dx, -carrier.dy) };
  return edit.kind === "moved" ? { ...edit, dx: edit.dx + carrier.dx, dy: edit.dy + carrier.dy } : edit;
}

/** Judges the warped source, passing over the cells that are known to be the same, in place or under their move. */
function judgeAgain(evidence: Evidence, unmoved: Cells, moves: Move[], opened: Box[]): Residue {
  const cells = new Cells(unmoved.size), { marks, columns } = cells;
  // Until it is judged, any other mark than SAME only says that the cell has to be.
  marks.set(unmoved.marks);
  for (const { box, settled } of [...moves, ...opened.map((box) => ({ box, settled: undefined }))]) {
    for (let y = box.y - box.y % CELL; y < bottomEdge(box); y += CELL) {
      for (let x = box.x - box.x % CELL, cell = y / CELL * columns + x / CELL; x < rightEdge(box); x += CELL, cell++) {
        const inside = x >= box.x && y >= box.y && x + CELL <= rightEdge(box) && y + CELL <= bottomEdge(box);
        marks[cell] = inside && settled?.[cell] === 1 ? SAME : EDIT;
      }
    }
  }
  for (let cell = 0; cell < marks.length; cell++) {
    if (marks[cell] !== SAME) marks[cell] = evidence.judge(cells.boxOf(cell), 0, 0);
  }
  return residueOf(evidence, cells);
}

/** Unmarks what stayed put inside a moved box, such as a fixed header, and the ghost of it that the warp makes. */
function spareStill({ evidence, cells }: Residue, unmoved: Cells, moves: Move[], source: Image): void {
  for (const cell of cellsMarked(cells, EDIT)) {
    const box = cells.boxOf(cell), carrier = moves.findLast((move) => overlaps(move.box, box));
    if (!carrier || unmoved.marks[cell] === EDIT || !contains(fullBox(source), box)) continue;
    const origin = translate(box, -carrier.dx, -carrier.dy);
    const isGhost = contains(fullBox(cells.size), origin) &&
      unmoved.within(origin).every((other) => unmoved.marks[other] !== EDIT);
    if (isGhost || edgesIn(evidence, box) === (ACROSS | DOWN)) cells.marks[cell] = SAME;
  }
}

/** A move as it is told: its box hugs all that it carried, which its seams may have added to. */
function toEdit({ box: whole, content, dx, dy }: Move, evidence: Evidence, unmoved: Cells, cropped: boolean): Moved {
  const rows = intersect(whole, { ...content, x: 0, width: evidence.target.width });
  const carried = content.height > 16 * CELL ? [] : unmoved.within(rows).filter((cell) => unmoved.marks[cell] === EDIT);
  const reach = carried.length > 0 ? union(content, boxAround(carried, unmoved)) : content;
  const box = edgeBounds(evidence.target, intersect(grow(reach, CELL), whole), edgeFloor(evidence));
  return {
    kind: "moved",
    box,
    dx,
    dy,
    cropped,
    edge: (dy === 0 ? box.width : dx === 0 ? box.height : Infinity) <= CELL,
  };
}

export interface Shifted {
  edits: Edit[];
  /** The source with the moves applied. */
  expected: Image;
}

/** `unmoved` has the marks of the pair as it is; `evidence` may hold a source with the ignored boxes covered. */
export function explainShifted(
  source: Image,
  evidence: Evidence,
  unmoved: Cells,
  moves: Move[],
  limit: number,
  ignore: Box[],
  allocator: Allocator,
): Shifted {
  const { target, tolerance } = evidence;
  settleSeams(evidence, moves);
  const { expected, opened, closed } = warp(source, target, moves, allocator);
  const strips = overhangs(source, target, moves, ignore), stripBoxes = strips.map(({ box }) => box);
  const crossing = (gap: Box): Move | undefined => moveAcrossBottom(gap, source, target, moves);
  const cropping = [
    ...opened.filter((gap) => crossing(gap) && contentOfGap(target, gap, source, tolerance, limit).length > 0),
    ...closed.filter((gap) => crossing(gap) && contentOfGap(source, gap, target, tolerance, limit).length > 0),
  ].map(crossing);

  const gone = closed.filter((gap) => !crossing(gap)).flatMap((gap) => subtract(gap, [...ignore, ...stripBoxes]))
    .flatMap((gap) => contentOfGap(source, gap, target, tolerance, limit))
    .map((edit): Edit => ({ ...edit, kind: "removed" }));

  coverWith(target, expected, [...ignore, ...stripBoxes, ...opened.filter(crossing)]);
  const residue = judgeAgain(new Evidence(expected, target, tolerance), unmoved, moves, opened);
  spareStill(residue, unmoved, moves, source);
  // An insertion pushes things straight. The gap beside a slanting move is only padding.
  const slanting = moves.filter(({ dx, dy }) => dx !== 0 && dy !== 0).map(originOf);
  const inserted = opened.filter((gap) => !slanting.some((origin) => contains(origin, gap)));
  const rest = classifyAll(residue, limit, inserted).map((edit) => unwarp(edit, moves));

  // Gradients and shadows stretch when the layout does.
  const reflowed = strips.length > 0 || moves.some(({ support }) => support >= AMPLE_SUPPORT);
  const besides = [...gone, ...rest];
  const isSliver = ({ box }: Edit): boolean => Math.max(box.width, box.height) <= SLIVER;
  const isInRow = (edit: Edit): boolean =>
    besides.some((other) =>
      other.kind === edit.kind && "displacing" in other && !isSliver(other) &&
      overlaps(grow(other.box, target.width, 0), edit.box)
    );
  const isSideEffect = (edit: Edit): boolean => {
    if (edit.kind === "changed") return reflowed && edit.looksLike === "shading";
    return isSliver(edit) && ("displacing" in edit ? !isInRow(edit) : edit.faint === true && !residue.clean);
  };
  const shown = moves.map((move) => toEdit(move, evidence, unmoved, cropping.includes(move)));
  return { edits: [...shown, ...strips, ...besides.filter((edit) => !isSideEffect(edit))], expected };
}
