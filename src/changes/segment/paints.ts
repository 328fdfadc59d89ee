// What a page draws on a photograph has one colour, its paint, which the photograph has hardly anywhere. So the pixels of
// each paint can be picked out, however busy the ground is.
import { append } from "../../collections.ts";
import {
  areEightSurelyWithin,
  BLACK,
  channelGap,
  inEachChannel,
  isSurelyWithin,
  lossyGap,
  medianColor,
  WHITE,
} from "../../image/color.ts";
import { type Image, packedPixels } from "../../image/image.ts";
import { Runs } from "../../pixels/runs.ts";
import { PARAMETERS } from "../parameters.ts";

/** No pixel is looked at that is nearer to the rim. */
const RIM = 2;
/** A stem is no wider, and a paint has at least so many rows of stems. */
const WIDEST_STEM = 32, FEWEST_STEMS = 16;
const MOST_PAINTS = 4;
/** A pixel that is this near to a paint is wholly covered. */
const SOLID = 6;
/** No text is more see-through. */
const SHEEREST = 0.28;

/** Whether the eight pixels from a place on are all like their four neighbours. */
function areCalm(packed: Int32Array, at: number, width: number, gaps: number): boolean {
  return areEightSurelyWithin(packed, at, packed, at + 1, gaps) && isSurelyWithin(packed[at], packed[at - 1], gaps) &&
    areEightSurelyWithin(packed, at, packed, at - width, gaps) &&
    areEightSurelyWithin(packed, at, packed, at + width, gaps);
}

/** The pixels that are a step away from one of their four neighbours. All others are ground, or inside a stroke. */
export function findSteps(image: Image): Runs {
  const { width, height } = image, packed = packedPixels(image), runs = new Runs(height);
  const least = PARAMETERS.faintestPaint >> 1, calm = inEachChannel(least - 1);
  for (let y = 0; y < height; y++) {
    for (let x = RIM, at = y * width + x, start = -1; x <= width - RIM && y >= RIM && y < height - RIM; x++, at++) {
      while (start < 0 && (x & 7) === 0 && x + 8 < width - RIM && areCalm(packed, at, width, calm)) x += 8, at += 8;
      const own = packed[at], a = packed[at - 1], b = packed[at + 1], c = packed[at - width], d = packed[at + width];
      const isStep = x < width - RIM &&
        !(isSurelyWithin(own, a, calm) && isSurelyWithin(own, b, calm) && isSurelyWithin(own, c, calm) &&
          isSurelyWithin(own, d, calm)) &&
        Math.max(channelGap(own, a), channelGap(own, b), channelGap(own, c), channelGap(own, d)) >= least;
      if (isStep && start < 0) start = x;
      else if (!isStep && start >= 0) runs.add(start, x), start = -1;
    }
    runs.endRow(y);
  }
  return runs;
}

/** How far apart two colours are, and how far from a paint a pixel may be that it covers. */
function measureFor(loss: number): { gap: typeof channelGap; even: number } {
  return loss > 0 ? { gap: lossyGap, even: 4 + 2 * loss } : { gap: channelGap, even: 0 };
}

/** The colour of each stretch of a row that is even, and has a sharp edge at both ends. */
function stemColors(image: Image, steps: Runs, loss: number): number[] {
  const { width, height } = image,
    packed = packedPixels(image),
    colors: number[] = [],
    { gap, even } = measureFor(loss);
  const isEdge = (color: number, beyond: number): boolean => gap(color, beyond) >= PARAMETERS.faintestPaint;
  for (let y = RIM; y < height - RIM; y++) {
    for (let run = steps.rows[y], row = y * width; run < steps.rows[y + 1]; run++) {
      for (let at = row + steps.start[run], end = row + steps.end[run]; at < end; at++) {
        const color = packed[at];
        if (gap(color, packed[at + width]) > even || !isEdge(color, packed[at - 2])) continue;
        let last = at;
        while (last - at < WIDEST_STEM && gap(color, packed[last + 1]) <= even) last++;
        // The fringe of a stem is one pixel wide too, but is shorter than the side of a frame.
        const isStem = last > at || gap(color, packed[at + FEWEST_STEMS * width] ?? ~color) <= even;
        if (isStem && isEdge(color, packed[last + 2])) colors.push(color), at = last;
      }
    }
  }
  return colors;
}

/** The paints of an image, the commonest first. Strokes too thin to show theirs come near to white or to black. */
export function findPaints(image: Image, steps: Runs, loss: number): number[] {
  const { gap, even } = measureFor(loss), shades = new Map<number, number[]>(), paints: number[] = [];
  for (const color of stemColors(image, steps, loss)) append(shades, loss > 0 ? color & 0xe0e0e0 : color, color);
  const isNew = (color: number): boolean => paints.every((paint) => gap(paint, color) > even + 2 * SOLID);
  for (const shade of [...shades.values()].sort((a, b) => b.length - a.length)) {
    if (shade.length < FEWEST_STEMS || paints.length === MOST_PAINTS) break;
    const color = medianColor(shade);
    if (isNew(color)) paints.push(color);
  }
  return [...paints, ...[WHITE, BLACK].filter(isNew)];
}

/** How far the pixels around the steps of an image are from one paint after another. */
export class PaintDistances {
  readonly #distances: Uint8Array;
  /** The first of every eight pixels that has a step near it. */
  readonly #blocks: number[] = [];

  constructor(readonly image: Image, readonly steps: Runs, readonly loss: number) {
    const { width, height } = image, isNear = new Uint8Array((width * height >> 3) + 1);
    for (let y = 0; y < height; y++) {
      for (let run = steps.rows[y]; run < steps.rows[y + 1]; run++) {
        for (let row = (y - RIM) * width; row <= (y + RIM) * width; row += width) {
          for (let block = row + steps.start[run] - RIM >> 3; block <= row + steps.end[run] + RIM >> 3; block++) {
            isNear[block] = 1;
          }
        }
      }
    }
    for (let block = isNear.indexOf(1); block >= 0; block = isNear.indexOf(1, block + 1)) this.#blocks.push(8 * block);
    this.#distances = new Uint8Array(width * height);
  }

  /** They last until the next paint is asked for. */
  from(paint: number): Uint8Array {
    const packed = packedPixels(this.image), distances = this.#distances, isLossy = this.loss > 0;
    for (const first of this.#blocks) {
      for (let at = first, end = Math.min(packed.length, first + 8); at < end; at++) {
        distances[at] = isLossy ? lossyGap(packed[at], paint) : channelGap(packed[at], paint);
      }
    }
    return distances;
  }
}

/**
 * The pixels that a paint covers, picked out in three ways that each take in the one before: those that have its very
 * colour or come near it in a thin stroke, those that come half way, and those on its side of any steep edge. The last is
 * for white and black, which are often see-through.
 */
export function paintedRuns(distances: PaintDistances, paint: number): Runs[] {
  const { image: { width, height }, steps, loss } = distances, { gap, even } = measureFor(loss);
  const { faintestPaint, sureCover, likelyCover } = PARAMETERS;
  const mayBeSheer = [WHITE, BLACK].some((color) => gap(paint, color) <= even + 2 * SOLID);
  const levels = Array.from({ length: mayBeSheer ? 3 : 2 }, () => new Runs(height)), starts = [0, 0, 0];
  const apart = distances.from(paint), solid = even + SOLID;
  /** The first way that picks out a pixel. */
  const levelAt = (at: number): number => {
    const own = apart[at];
    if (own > 255 * (1 - SHEEREST)) return 3;
    const a = apart[at - 1], b = apart[at + 1], c = apart[at - width], d = apart[at + width];
    const furthest = Math.max(a, b, c, d);
    if (furthest <= own) return 3;
    const nearest = Math.min(own, a, b, c, d), isInner = 2 * own <= nearest + furthest;
    if (isInner && nearest <= solid && 2 * furthest >= faintestPaint) return 0;
    const ground = Math.max(
      Math.min(Math.max(a, apart[at - 2]), Math.max(b, apart[at + 2])),
      Math.min(Math.max(c, apart[at - 2 * width]), Math.max(d, apart[at + 2 * width])),
    );
    const covered = ground - own, full = Math.max(ground, faintestPaint);
    if (covered >= likelyCover * full) return covered < sureCover * full ? 1 : 0;
    return isInner && furthest - nearest >= Math.max(faintestPaint, SHEEREST * furthest) ? 2 : 3;
  };
  for (let y = 0; y < height; y++) {
    for (let run = steps.rows[y]; run < steps.rows[y + 1]; run++) {
      for (let x = steps.start[run], end = steps.end[run], before = 3; x <= end; x++) {
        const level = x < end ? levelAt(y * width + x) : 3;
        if (level === before) continue;
        for (let k = level; k < before; k++) starts[k] = x;
        for (let k = before; k < Math.min(level, levels.length); k++) levels[k].add(starts[k], x);
        before = level;
      }
    }
    for (const runs of levels) runs.endRow(y);
  }
  return levels;
}

/** Where each run of a row starts and ends, as far as it lies between two columns. */
export function stretchesIn(runs: Runs, y: number, left: number, right: number): [number, number][] {
  const parts: [number, number][] = [];
  for (let run = runs.rows[y]; run < runs.rows[y + 1] && runs.start[run] < right; run++) {
    if (runs.end[run] > left) parts.push([Math.max(left, runs.start[run]), Math.min(right, runs.end[run])]);
  }
  return parts;
}
