// Icons that overlap, as a bell and its badge do, are one object. When one rasteriser drew both images, the pixels that
// stayed show which part of it came, went or moved.
import { minBy } from "../../collections.ts";
import {
  area,
  bottomEdge,
  type Box,
  boxBetween,
  grow,
  type Point,
  rightEdge,
  translate,
  union,
} from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import type { Edit } from "../edit.ts";
import type { PatchJudge } from "../noise/patches.ts";
import { boxAround, type Pair, type Pairing } from "../pair/pairing.ts";
import { type Match, shiftEdges } from "./match.ts";

/** The longest side of an icon, and the furthest that a part of one is looked for. */
const ICON_SIDE = 96, REACH = 5;
const SAME_COLOR = 4;

function around(points: Point[]): Box {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  return boxBetween(Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1);
}

export function findChangedPart(pairing: Pairing, pair: Pair, match: Match, judge: PatchJudge): Match | undefined {
  const [a, b] = [boxAround(pair.source), boxAround(pair.target)], background = pair.target[0].color;
  const differs = match.edits.some(({ what }) => what !== "color") ||
    (match.edits.length === 0 && (a.width !== b.width || a.height !== b.height));
  if (
    judge.noise.foreign || !differs || Math.max(a.width, a.height, b.width, b.height) > ICON_SIDE ||
    a.width > 2.5 * a.height
  ) return undefined;
  const along = [{ x: 0, y: 0 }, ...pairing.likelyShifts(pair.source[0], "source")].findLast(({ x, y }) =>
    Math.abs(b.x - a.x - x) <= a.width / 2 && Math.abs(b.y - a.y - y) <= a.height / 2
  );
  if (!along) return undefined;
  const { x: dx, y: dy } = along;
  const window = judge.shared(grow(union(b, translate(a, dx, dy)), REACH), dx, dy), inner = grow(window, -REACH);
  const now = ({ x, y }: Point): number => pairing.target.words[y * judge.own.width + x];
  const before = ({ x, y }: Point): number => pairing.source.words[(y - dy) * judge.other.width + x - dx];
  const isInk = (color: number): boolean => channelGap(color, background) > SAME_COLOR, changed: Point[] = [];
  let stayed = 0;
  for (let y = inner.y; y < bottomEdge(inner); y++) {
    for (let x = inner.x; x < rightEdge(inner); x++) {
      if (channelGap(now({ x, y }), before({ x, y })) > SAME_COLOR) changed.push({ x, y });
      else if (isInk(now({ x, y }))) stayed++;
    }
  }
  if (changed.length === 0 || stayed < 0.3 * changed.length) return undefined;
  const box = around(changed),
    share = (test: (point: Point) => boolean): number => changed.filter(test).length / changed.length;
  const places = [{ source: translate(box, -dx, -dy), target: box }];
  const shifts = Array.from(
    { length: (2 * REACH + 1) ** 2 },
    (_, i) => ({ x: i % (2 * REACH + 1) - REACH, y: (i / (2 * REACH + 1) | 0) - REACH }),
  );
  /** How many of the changed pixels, in both images, a shift does not account for. Counting stops past `most`. */
  const misses = ({ x, y }: Point, most: number): number => {
    let count = 0;
    for (const point of changed) {
      count += Number(channelGap(now(point), before({ x: point.x - x, y: point.y - y })) > SAME_COLOR) +
        Number(channelGap(before(point), now({ x: point.x + x, y: point.y + y })) > SAME_COLOR);
      if (count > most) return Infinity;
    }
    return count;
  };
  const [gone, come] = [share((point) => !isInk(now(point))), share((point) => !isInk(before(point)))],
    shift = minBy(shifts, (shift) => misses(shift, changed.length / 2));
  const edit: Edit | undefined = area(box) > 0.8 * area(inner) && Math.max(gone, come) < 0.9 && !shift
    ? undefined
    : gone >= 0.5 && come <= 0.02
    ? { what: "removed", subject: "picture", places }
    : come >= 0.5 && gone <= 0.02
    ? { what: "added", subject: "picture", places }
    : shift
    ? { what: "moved", subject: "picture", places, shift }
    : undefined;
  const isCentred = Math.abs(2 * (box.x - inner.x) + box.width - inner.width) <= 4 &&
    Math.abs(2 * (box.y - inner.y) + box.height - inner.height) <= 4;
  // What is filled in or hollowed out about its middle is another icon.
  return edit && (edit.what === "moved" || !isCentred)
    ? { ...match, target: shiftEdges(match.source, dx, dy), edits: [edit], isJudged: edit.what === "moved" }
    : undefined;
}
