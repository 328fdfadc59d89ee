// The pixels that no object accounts for. Each patch that differs has to be noise, lie in the place of an edit, or be
// found in the other image where its surroundings went. What is none of these is an edit too, so nothing is dropped.
import {
  area,
  bottomEdge,
  type Box,
  boxBetween,
  contains,
  grow,
  type Point,
  rightEdge,
  subtract,
  translate,
} from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { channelGap } from "../../image/color.ts";
import type { RowSpans } from "../../pixels/row_spans.ts";
import { type Match, toBox } from "../measure/match.ts";
import { PATCH, type PatchJudge } from "../noise/patches.ts";
import { lossyGap } from "../noise/ringing.ts";
import { distinctShifts, OTHER, type Pairing, type Side } from "../pair/pairing.ts";

/** A patch that differs, and how far its content most likely came from the other image. */
export interface Leftover {
  box: Box;
  shift: Point;
}

/** A box's shadow goes where the box does, out to about here. */
const SHADOW_REACH = 48;
/** Where things moved, shadows overlap anew and gradients stretch, by up to this many levels. */
const MOVED_FLOOR = 12;
const STILL: Point = { x: 0, y: 0 };

export interface Accounted {
  pairing: Pairing;
  matches: Match[];
  /** In each image, the places of edits and of what has been judged as an object. */
  covers: Record<Side, BoxGrid<Box>>;
  /** Whether anything has another place or size. */
  hasMoved: boolean;
  /** Whether some edit moved it, so that it is more than the drift between two rasterisers. */
  isReflowed: boolean;
  spans: RowSpans;
  checkpoint: () => void;
}

class Search {
  readonly #near: BoxGrid<Match>;
  #last: Point = STILL;

  constructor(readonly side: Side, readonly judge: PatchJudge, readonly accounted: Accounted) {
    this.#near = new BoxGrid(judge.own);
    // Where nothing moved, text that is a pixel off says nothing of what is around it.
    for (const match of accounted.matches.filter(({ kind }) => accounted.isReflowed || kind !== "text")) {
      this.#near.add(match, grow(toBox(match[side]), SHADOW_REACH));
    }
  }

  /** How the content of a patch may have moved: as each corner of the things near it did, the nearest first. */
  #shifts(patch: Box): Point[] {
    const { side } = this, x = patch.x + PATCH / 2, y = patch.y + PATCH / 2;
    const corners = this.#near.overlapping(patch).flatMap((match) => {
      const own = match[side], other = match[OTHER[side]];
      const [across, down] = [x, y].map((at, axis) => {
        const share = (at - own[axis]) / (own[axis + 2] - own[axis]),
          [start, end] = [own[axis] - other[axis], own[axis + 2] - other[axis + 2]];
        const outside = Math.max(0, own[axis] - at, at - own[axis + 2]),
          [nearer, further] = share < 0.5 ? [start, end] : [end, start];
        const shifts = Math.abs(end - start) < 1 || outside > 0
          ? [nearer]
          : [nearer, further, start + share * (end - start)];
        return { outside, inside: Math.min(Math.abs(at - own[axis]), Math.abs(at - own[axis + 2])), shifts };
      });
      const distance = Math.hypot(across.outside, down.outside) ||
        (match.kind === "box" ? Math.min(across.inside, down.inside) : 0);
      return across.shifts.flatMap((x) =>
        down.shifts.map((y) => ({ x: Math.round(x) + 0, y: Math.round(y) + 0, distance }))
      );
    });
    return distinctShifts([...corners.sort((a, b) => a.distance - b.distance).slice(0, 40), STILL]);
  }

  /** Whether a patch shows only a surface that the other image has too. What the other has there, its own search finds. */
  #isBackground(patch: Box): boolean {
    const { pairing } = this.accounted, { words, image, grid, loss } = pairing[this.side];
    const first = words[patch.y * image.width + patch.x], gap = loss > 0 ? lossyGap : channelGap;
    for (let y = patch.y; y < bottomEdge(patch); y++) {
      for (let at = y * image.width + patch.x, end = at + patch.width; at < end; at++) {
        if (words[at] !== first && gap(words[at], first) > 3 + loss) return false;
      }
    }
    return grid.overlapping(patch).some((surface) =>
      surface.kind === "box" && (pairing.of(surface) || surface.children.some((child) => pairing.of(child))) &&
      gap(surface.color, first) <= 3 + loss + 3 * surface.spread
    );
  }

  #agrees(pieces: Box[], { x, y }: Point, floor: number): boolean {
    const { judge } = this, others = this.accounted.covers[OTHER[this.side]];
    return pieces.every((whole) =>
      subtract(whole, others.overlapping(translate(whole, -x, -y)).map((box) => translate(box, x, y))).every(
        (piece) => {
          const shared = judge.shared(piece, x, y);
          return 2 * area(shared) >= area(piece) && judge.agrees(shared, x, y, floor);
        },
      )
    );
  }

  /** Most patches are where the last one was found, or in their own place. */
  isCopy(x: number, y: number, width: number, height: number): boolean {
    const { judge } = this, last = this.#last;
    return judge.isCopy(x, y, width, height, last.x, last.y) ||
      (last !== STILL && judge.isCopy(x, y, width, height, 0, 0));
  }

  leftover(patch: Box): Leftover | undefined {
    const { judge, accounted } = this;
    const covers = accounted.covers[this.side].overlapping(patch);
    if (covers.some((cover) => contains(cover, patch))) return undefined;
    const pieces = subtract(patch, covers);
    if (accounted.hasMoved && pieces.every((piece) => this.#isBackground(piece))) return undefined;
    if (this.#agrees(pieces, this.#last, 0)) return undefined;
    const shifts = this.#shifts(patch), far = judge.noise.foreign ? 1 : 0;
    const floor = accounted.isReflowed && shifts.some(({ x, y }) => Math.abs(x) > far || Math.abs(y) > far)
      ? MOVED_FLOOR
      : 0;
    const found = shifts.find((shift) => this.#agrees(pieces, shift, 0)) ??
      (floor > 0 ? shifts.find((shift) => this.#agrees(pieces, shift, floor)) : undefined);
    // What moved by a fraction of a pixel is drawn anew, or snaps the other way.
    if (
      !found && floor > 0 &&
      [[1, 0], [-1, 0], [0, 1], [0, -1]].some(([x, y]) =>
        this.#agrees(pieces, { x: shifts[0].x + x, y: shifts[0].y + y }, floor)
      )
    ) return undefined;
    if (found) return void (this.#last = found);
    const [left, top] = [Math.min(...pieces.map(({ x }) => x)), Math.min(...pieces.map(({ y }) => y))];
    return {
      box: boxBetween(left, top, Math.max(...pieces.map(rightEdge)), Math.max(...pieces.map(bottomEdge))),
      shift: shifts[0],
    };
  }
}

/** The patches of `side` that nothing accounts for. `judge` takes patches of that side. */
export function findLeftovers(side: Side, judge: PatchJudge, accounted: Accounted): Leftover[] {
  const { own, other } = judge, { spans } = accounted, found: Leftover[] = [];
  let search: Search | undefined;
  for (let top = 0; top < own.height; top += PATCH) {
    accounted.checkpoint();
    let start = Math.min(own.width, other.width), end = own.width > other.width ? own.width : 0;
    for (let y = top; y < Math.min(own.height, top + PATCH); y++) {
      if (y >= other.height) start = 0, end = own.width;
      else if (spans.end[y] > spans.start[y]) {
        start = Math.min(start, spans.start[y]), end = Math.max(end, spans.end[y]);
      }
    }
    for (let x = start - start % PATCH; x < end; x += PATCH) {
      search ??= new Search(side, judge, accounted);
      const width = Math.min(PATCH, own.width - x), height = Math.min(PATCH, own.height - top);
      const leftover = search.isCopy(x, top, width, height) ? undefined : search.leftover({ x, y: top, width, height });
      if (leftover) found.push(leftover);
    }
  }
  return found;
}
