/** Where each gap cuts its picture: through blank space, and round what did not move with the rest. */
import type { Gap, Side } from "../results/placing.ts";
import type { Stretch } from "./flow.ts";
import { agreement, CUT_PRICE, type Strips } from "./strips.ts";

/** Edges within this many rows both above and below a cut mean that it runs through something. */
const INK_ROWS = 4;
/** What that costs in one strip, at most: so a word is worth two steps. */
const INK_PRICE = 300;
/** For each grey level between what is left facing: only enough to choose among equal cuts. */
const UNLIKE_PRICE = 1 / 500;
/** Off the price of a step that follows an upright edge, such as a sidebar's. */
const EDGE_REBATE = 200;

/** One gap's problem, in the rows of the picture that gets it. */
interface Seam {
  own: Strips;
  other: Strips;
  /** How far below its partner in the other picture lies a row above the gap, and one below. */
  above: number;
  below: number;
  /** Where the flow has the gap. */
  row: number;
  /** The flow's partner for each row, or -1. */
  partners: Int32Array;
  /** For each strip, the row above which earlier gaps have settled everything. */
  floors: Int32Array;
}

function edgeAt({ edges, count, rows }: Strips, strip: number, row: number): number {
  return row >= 0 && row < rows ? edges[row * count + strip] : 0;
}

/** The share of the rows in which a strip is unlike the one to its left. */
function uprightShare({ greys, count, rows }: Strips, strip: number): number {
  let unlike = 0;
  for (let cell = strip; cell < greys.length; cell += count) if (Math.abs(greys[cell] - greys[cell - 1]) > 1) unlike++;
  return unlike / rows;
}

/** Fills in what each row is worth as the cut of one strip. */
function rateCuts(
  { own, other, above, below, row, partners, floors }: Seam,
  strip: number,
  worths: Float64Array,
): void {
  const pair = (y: number, partner: number): number => {
    if (y >= own.rows || partner < 0 || partner >= other.rows) return 0;
    const a = y * own.count + strip, b = partner * own.count + strip;
    return agreement(own.edges[a], other.edges[b]) - UNLIKE_PRICE * Math.abs(own.greys[a] - other.greys[b]);
  };
  let worth = 0, inkAbove = 0, inkBelow = 0;
  const ink = (y: number): number => Math.abs(edgeAt(own, strip, y));
  const floor = floors[strip];
  for (let near = 1; near <= INK_ROWS; near++) {
    inkAbove += ink(floor - near);
    inkBelow += ink(floor + near);
  }
  worths.fill(-Infinity, 0, floor);
  for (let y = floor; y < worths.length; y++) {
    worths[y] = worth - Math.min(INK_PRICE, 15 * Math.min(inkAbove, inkBelow));
    worth += pair(y, y + above) - pair(y, y < row ? y + below : partners[y]);
    inkAbove += ink(y) - ink(y - INK_ROWS);
    inkBelow += ink(y + 1 + INK_ROWS) - ink(y + 1);
  }
}

/** The best row for each strip. A step has a price, and pays too for what it parts from its neighbour. */
function cutSeam(seam: Seam): Int32Array {
  const { own } = seam, { count } = own, size = own.rows + 1;
  const cameFrom = new Int32Array(count * size), worths = new Float64Array(size), parted = new Float64Array(size);
  let totals = new Float64Array(size), next = new Float64Array(size);
  for (let strip = 0; strip < count; strip++) {
    const from = cameFrom.subarray(strip * size, (strip + 1) * size);
    const price = CUT_PRICE - EDGE_REBATE * uprightShare(own, strip);
    for (let y = 0; y < size; y++) {
      next[y] = totals[y];
      from[y] = y;
      if (y > 0) {
        parted[y] = parted[y - 1] +
          Math.min(Math.abs(edgeAt(own, strip, y - 1)), Math.abs(edgeAt(own, Math.max(0, strip - 1), y - 1)));
      }
    }
    for (const sign of [1, -1]) {
      for (let y = sign > 0 ? 0 : size - 1, best = y; y >= 0 && y < size; y += sign) {
        const stepped = totals[best] - sign * (parted[y] - parted[best]);
        if (totals[y] >= stepped) best = y;
        else if (stepped - price > next[y]) [next[y], from[y]] = [stepped - price, best];
      }
    }
    rateCuts(seam, strip, worths);
    for (let y = 0; y < size; y++) next[y] += worths[y];
    [totals, next] = [next, totals];
  }
  const cuts = new Int32Array(count);
  let y = totals.indexOf(totals.reduce((a, b) => Math.max(a, b)));
  for (let strip = count - 1; strip >= 0; y = cameFrom[strip-- * size + y]) cuts[strip] = y;
  return cuts;
}

function partnersIn(flow: Stretch[], strips: Record<Side, Strips>): Record<Side, Int32Array> {
  const [source, target] = [strips.source, strips.target].map(({ rows }) => new Int32Array(rows).fill(-1));
  flow.forEach(({ y: top, dy }, at) => {
    const next = flow.at(at + 1), end = next ? next.y - Math.max(0, next.dy - dy) : target.length;
    for (let y = top; y < end; y++) [source[y - dy], target[y]] = [y, y - dy];
  });
  return { source, target };
}

export function cutGaps(flow: Stretch[], strips: Record<Side, Strips>): Gap[] {
  const { count, step } = strips.target, partners = partnersIn(flow, strips);
  /** In the target's rows. */
  let floors: Int32Array = new Int32Array(count);
  return flow.slice(1).map(({ y, dy }, at): Gap => {
    const was = flow[at].dy, isAdded = dy > was, side = isAdded ? "source" : "target", own = strips[side];
    const cuts = cutSeam({
      own,
      other: strips[isAdded ? "target" : "source"],
      ...isAdded ? { above: was, below: dy, row: y - dy } : { above: -was, below: -dy, row: y },
      partners: partners[side],
      floors: floors.map((floor) => Math.min(own.rows, isAdded ? floor - was : floor)),
    });
    floors = cuts.map((cut) => isAdded ? cut + dy : cut);
    const steps = [...cuts].flatMap((cut, strip): Gap["steps"] => cut === cuts[strip - 1] ? [] : [[strip * step, cut]]);
    return { side, height: Math.abs(dy - was), steps };
  });
}
