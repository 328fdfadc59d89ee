/** Which rows of the later picture came from which of the earlier, keeping their order, as a text diff finds of lines. */
import { agreement, CUT_PRICE, type Strips } from "./strips.ts";

/** From row `y` of the later picture on, content lies `dy` below its earlier self. */
export interface Stretch {
  y: number;
  dy: number;
}

/** Something small that went no further than this stays out of line, as an overlay is the only way to see it. */
const MAX_NUDGE = 8;

export function isNudge(distance: number, height: number, pageWidth: number): boolean {
  return distance <= MAX_NUDGE && height < pageWidth / 4;
}

/** What each row of the target is worth if it moved by `dy`. */
function rowWorths(source: Strips, target: Strips, dy: number): Float32Array {
  const { count, rows, edges } = target, worths = new Float32Array(rows);
  for (let y = Math.max(0, dy); y < Math.min(rows, source.rows + dy); y++) {
    let sum = 0;
    for (let cell = y * count, end = cell + count; cell < end; cell++) {
      if (edges[cell] !== 0) sum += agreement(edges[cell], source.edges[cell - dy * count]);
    }
    worths[y] = sum;
  }
  return worths;
}

/** The stretches that are worth most, less the price of the gaps between them. The first of `shifts` is 0. */
function bestStretches(shifts: number[], worths: Float32Array[], sourceRows: number): Stretch[] {
  type Path = { worth: number; stretches: Stretch[] };
  const rows = worths[0].length;
  // The best path that comes to each row with each shift. A path that skips added rows comes to a later one.
  const arriving = Array.from({ length: rows + 1 }, (): (Path | undefined)[] => []);
  const offer = (y: number, at: number, worth: number, stretches: () => Stretch[]): void => {
    if (worth > (arriving[y][at]?.worth ?? -Infinity)) arriving[y][at] = { worth, stretches: stretches() };
  };
  offer(0, 0, 0, () => [{ y: 0, dy: 0 }]);
  for (let y = 0; y < rows; y++) {
    [...arriving[y]].forEach((path, from) =>
      shifts.forEach((dy, to) => {
        const next = y + Math.max(0, dy - shifts[from]);
        if (!path || to === from || next >= rows || next - dy >= sourceRows) return;
        offer(next, to, path.worth - CUT_PRICE, () => [...path.stretches, { y: next, dy }]);
      })
    );
    arriving[y].forEach((path, at) => offer(y + 1, at, path!.worth + worths[at][y], () => path!.stretches));
  }
  return arriving[rows].reduce((best, path) => path!.worth > best!.worth ? path : best)!.stretches;
}

/** `shifts` are the distances by which something may have moved down. The first stretch starts at the top, unmoved. */
export function findFlow(source: Strips, target: Strips, shifts: number[]): Stretch[] {
  const growth = target.rows - source.rows, all = [...new Set([0, growth, ...shifts])];
  const worths = all.map((dy) => rowWorths(source, target, dy)), found = bestStretches(all, worths, source.rows);
  const flow = [found[0]];
  for (const [at, { y, dy }] of found.entries()) {
    const next = found.at(at + 1), above = flow.at(-1)!.dy, own = worths[all.indexOf(dy)].subarray(y, next?.y);
    const height = own.findLastIndex(Boolean) - own.findIndex(Boolean);
    const isAlone = (next?.dy ?? growth) === above;
    if (dy !== above && !(isAlone && isNudge(Math.abs(dy - above), height, target.count * target.step))) {
      flow.push({ y, dy });
    }
  }
  return flow;
}
