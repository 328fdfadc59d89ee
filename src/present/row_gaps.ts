/** Blank rows that keep two pictures level, as the blank lines of a side-by-side text diff keep two files. */
import type { Change } from "../changes/change.ts";
import { area, bottomEdge, type Box, boxBetween, rightEdge, type Size } from "../image/box.ts";

/** Content that is in `box` of the later picture, having come by `dx` and `dy`. */
export interface Move {
  box: Box;
  dx: number;
  dy: number;
}

/** Blank rows put in above row `y` of a picture. */
export interface Gap {
  y: number;
  height: number;
}

export interface RowGaps {
  before: Gap[];
  after: Gap[];
  /** The additions and removals that face a gap. */
  seams: Change[];
  /** The moves that the gaps take out, each stretched over the rows that it governs. */
  spans: Move[];
}

/** Whether one move lies above another in both pictures. */
function isAbove(a: Move, b: Move): boolean {
  return bottomEdge(a.box) <= b.box.y && bottomEdge(a.box) - a.dy <= b.box.y - b.dy;
}

/** The moves of the page's flow, from the top. Where two cross, the larger is kept. */
function flowMoves(moves: Move[], width: number, growth: number): Move[] {
  const kept: Move[] = [];
  for (const move of moves.toSorted((a, b) => area(b.box) - area(a.box))) {
    // Something narrow moves past its neighbours, unless the whole page grew by as much.
    const isFlow = move.dy !== 0 && (move.box.width >= width / 4 || move.dy === growth);
    const fits = kept.every((other) => other.dy === move.dy || isAbove(other, move) || isAbove(move, other));
    if (isFlow && fits) kept.push(move);
  }
  return kept.sort((a, b) => a.box.y - b.box.y);
}

/** No move tells of rows that are back in their old place, but a band that takes up the whole distance does. */
function withReturns(flow: Move[], changes: Change[]): Move[] {
  return flow.flatMap((move, at) => {
    const kind = move.dy > 0 ? "removed" : "added", next = flow.at(at + 1);
    const back = changes.filter((change) => change.kind === kind && change.box.height === Math.abs(move.dy))
      .map(({ box }) => ({ box: { ...box, y: bottomEdge(box), height: 0 }, dx: 0, dy: 0 }))
      .find((rest) => isAbove(move, rest) && (!next || isAbove(rest, next)));
    return back ? [move, back] : [move];
  });
}

export function findRowGaps(moves: Move[], changes: Change[], before: Size, after: Size): RowGaps {
  const growth = after.height - before.height, flow = withReturns(flowMoves(moves, after.width, growth), changes);
  const found: RowGaps = { before: [], after: [], seams: [], spans: [] };
  // Rows are the later picture's. Those above `floor` are settled, and lie `offset` below their earlier selves.
  let offset = 0, floor = 0;
  for (const [at, move] of flow.entries()) {
    const { box, dy } = move, step = dy - offset, height = Math.abs(step), inserted = Math.max(0, step);
    let start = box.y;
    if (step !== 0) {
      const topOf = (change: Change): number => change.box.y + (step > 0 ? 0 : offset);
      const seam = changes.filter((change) =>
        change.kind === (step > 0 ? "added" : "removed") && change.box.height >= height / 2 &&
        topOf(change) + change.box.height > floor && topOf(change) < box.y + height - inserted
      ).sort((a, b) => a.box.y - b.box.y).at(-1);
      const y = Math.max(floor, Math.min(seam ? topOf(seam) : Infinity, box.y - inserted));
      if (step > 0) found.before.push({ y: y - offset, height });
      else found.after.push({ y, height });
      if (seam) found.seams.push(seam);
      start = y + inserted;
    }
    [offset, floor] = [dy, Math.max(floor, bottomEdge(box))];
    const next = flow.at(at + 1);
    const end = next ? next.box.y - Math.max(0, next.dy - dy) : dy === growth ? after.height : floor;
    found.spans.push({ ...move, box: boxBetween(box.x, start, rightEdge(box), Math.max(floor, end)) });
  }
  return found;
}

/** Where a row of a picture is once its gaps are in. */
export function rowOnSheet(y: number, gaps: Gap[]): number {
  return gaps.reduce((row, gap) => gap.y <= y ? row + gap.height : row, y);
}

/** A box cut at each gap that runs through it. */
export function cutAtGaps(box: Box, gaps: Gap[]): Box[] {
  const edges = [box.y, ...gaps.map(({ y }) => y).filter((y) => y > box.y && y < bottomEdge(box)), bottomEdge(box)];
  return edges.slice(1).map((bottom, at) => boxBetween(box.x, edges[at], rightEdge(box), bottom)).filter(area);
}
