/** Finds how two pictures line up. The comparison's moves say by how much; the pixels say what went along. */
import type { Change } from "../changes/change.ts";
import { sum } from "../collections.ts";
import {
  area,
  bottomEdge,
  type Box,
  fullBox,
  intersect,
  overlaps,
  rightEdge,
  subtract,
  translate,
} from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { type Image, packedPixels } from "../image/image.ts";
import type { Gap, LineUp, Move } from "../results/placing.ts";
import { findFlow, isNudge } from "./flow.ts";
import { cutGaps } from "./seams.ts";
import { Sheet } from "./sheet.ts";
import { toStrips } from "./strips.ts";

/** Pixels that differ by more in a channel are unlike, whatever a JPEG did to them. */
const UNLIKE = 24;
/** Fewer corners than this are no letter or icon. */
const MIN_CORNERS = 6;

export function origin({ box, dx, dy }: Move): Box {
  return translate(box, -dx, -dy);
}

/** The pixels of a box of `b` that are unlike the pixels of `a` at each of some distances before them. */
function countUnlike(a: Image, b: Image, box: Box, distances: [dx: number, dy: number][]): number {
  const [first, second] = [packedPixels(a), packedPixels(b)];
  const both = distances.reduce(
    (part, [dx, dy]) => intersect(part, translate(fullBox(a), dx, dy)),
    intersect(box, fullBox(b)),
  );
  const backs = distances.map(([dx, dy]) => dy * a.width + dx);
  let count = 0;
  for (let y = both.y; y < bottomEdge(both); y++) {
    for (let x = both.x; x < rightEdge(both); x++) {
      let unlike = 0;
      while (
        unlike < backs.length && channelGap(first[y * a.width + x - backs[unlike]], second[y * b.width + x]) > UNLIKE
      ) unlike++;
      if (unlike === backs.length) count++;
    }
  }
  return count;
}

/** The moves that the gaps leave out of line, that do fit, and that would be laid over nothing of the earlier picture. */
function movesToLay(source: Image, target: Image, moves: Move[], sheet: Sheet): Move[] {
  const laidSource = sheet.cut("source", fullBox(source));
  /** The parts of a box of the target, each with how far the gaps have it below what it faces. */
  const facing = (box: Box): Move[] =>
    sheet.cut("target", box).flatMap((own) =>
      laidSource.filter(({ laid }) => overlaps(laid, own.laid)).map(({ part, laid }) => {
        const drop = own.laid.y - own.part.y;
        return { box: translate(intersect(laid, own.laid), 0, -drop), dx: 0, dy: laid.y - part.y - drop };
      })
    );
  const unlike = ({ box, dx, dy }: Move): number => countUnlike(source, target, box, [[dx, dy]]);
  const fitting = moves.filter((move) => {
    const { box, dx } = move, rest = sheet.lay("target", box).y - sheet.lay("source", origin(move)).y;
    return !isNudge(Math.hypot(dx, rest), box.height, target.width) && 2 * unlike(move) < sum(facing(box), unlike);
  });
  const hidesNothing = (move: Move, _: number, all: Move[]): boolean => {
    const covered = facing(move.box).flatMap((part) => subtract(origin(part), all.map(origin)));
    return sum(covered, (box) => countUnlike(source, source, box, [[1, 0], [0, 1]])) < MIN_CORNERS;
  };
  // A move that is dropped may block another, so the filter is repeated until none is dropped.
  const settle = (some: Move[]): Move[] => some.every(hidesNothing) ? some : settle(some.filter(hidesNothing));
  return settle(fitting).sort((a, b) => area(b.box) - area(a.box));
}

function findGaps(source: Image, target: Image, shifts: number[]): Gap[] {
  if (shifts.length === 0 && source.height === target.height) return [];
  const width = Math.min(source.width, target.width);
  const strips = { source: toStrips(source, width), target: toStrips(target, width) };
  return cutGaps(findFlow(strips.source, strips.target, shifts), strips);
}

/** For two pictures at one scale, with their top left corners together. Undefined if they are in line as they are. */
export function findLineUp(source: Image, target: Image, changes: Change[]): LineUp | undefined {
  const all = changes.filter(({ kind }) => kind === "moved")
    .map(({ box, dx = 0, dy = 0 }) => ({ box, dx: Math.round(dx), dy: Math.round(dy) }));
  const gaps = findGaps(source, target, all.flatMap(({ dy }) => dy || []));
  const moves = movesToLay(source, target, all, new Sheet(gaps));
  return gaps.length + moves.length > 0 ? { gaps, moves } : undefined;
}
