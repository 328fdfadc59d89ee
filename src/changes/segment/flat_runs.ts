// The first step of segmenting: the stretches of each row along which the colour hardly changes.
import { channelGap, inEachChannel, isSurelyWithin, lossyGap } from "../../image/color.ts";
import { type Image, packedPixels } from "../../image/image.ts";
import { isLikeNextRow } from "../../pixels/row_spans.ts";
import { Runs } from "../../pixels/runs.ts";
import { type Ringing, SMOOTH_STEP } from "../noise/ringing.ts";

/** Shorter stretches are the strokes of letters, and the gaps between them. */
const LEAST_RUN = 4;
const SMOOTH_STEPS = inEachChannel(SMOOTH_STEP), ONE_LEVEL = inEachChannel(1);

/** In place of a run's colour, if it may have several. */
export const UNEVEN = 0;

/** Each with its colour, since a tall page has left the cache by the time that a run is looked at again. */
export class FlatRuns extends Runs {
  readonly colors: number[] = [];

  addColored(start: number, end: number, color: number): void {
    this.add(start, end), this.colors.push(color);
  }

  /** Adds the runs of an earlier row again. */
  repeatRow(y: number): void {
    for (let run = this.rows[y]; run < this.rows[y + 1]; run++) {
      this.addColored(this.start[run], this.end[run], this.colors[run]);
    }
  }
}

/**
 * Whether a change of colour along a row makes or unmakes an edge with the row above or below. The outermost row of a
 * pale, round box fades in too slowly to end a run in any other way.
 */
function crossesEdge(packed: Int32Array, at: number, width: number, from: number, step: number): boolean {
  const rgba = packed[at],
    above = at >= width ? packed[at - width] : rgba,
    below = at + width < packed.length ? packed[at + width] : rgba;
  if (isSurelyWithin(rgba, above, SMOOTH_STEPS) && isSurelyWithin(rgba, below, SMOOTH_STEPS)) return false;
  return lossyGap(rgba, above) > step !== lossyGap(from, above) > step ||
    lossyGap(rgba, below) > step !== lossyGap(from, below) > step;
}

/** The first place from `at` on that has not this very colour, or else `end`. */
function skipEqual(packed: Int32Array, at: number, end: number, color: number): number {
  while (
    at + 8 <= end &&
    ((packed[at] ^ color) | (packed[at + 1] ^ color) | (packed[at + 2] ^ color) | (packed[at + 3] ^ color) |
        (packed[at + 4] ^ color) | (packed[at + 5] ^ color) | (packed[at + 6] ^ color) | (packed[at + 7] ^ color)) === 0
  ) at += 8;
  while (at < end && packed[at] === color) at++;
  return at;
}

/** The first place from `at` on whose colour may be more than dithering away from `color`, or else `end`. */
function skipAlike(packed: Int32Array, at: number, end: number, color: number): number {
  // As `isSurelyWithin`, with the bounds worked out once.
  const low = color - ONE_LEVEL | 0, high = color + ONE_LEVEL | 0;
  for (; at < end; at++) {
    const rgba = packed[at];
    if (((rgba ^ color | rgba - low | high - rgba) & 0x808080) !== 0) break;
  }
  return at;
}

function addRow(runs: FlatRuns, packed: Int32Array, y: number, width: number): void {
  const row = y * width, end = row + width;
  // Dithering keeps within a level of the colour that was last looked at.
  let start = row, seen = packed[row], isEven = true;
  for (let at = row + 1; at < end; at++) {
    if (packed[at] === seen && (at = skipEqual(packed, at + 1, end, seen)) === end) break;
    if (isSurelyWithin(packed[at], seen, ONE_LEVEL)) {
      isEven = false;
      if ((at = skipAlike(packed, at + 1, end, seen)) === end) break;
    }
    const rgba = packed[at];
    if (channelGap(rgba, packed[at - 1]) > SMOOTH_STEP || crossesEdge(packed, at, width, seen, 2 * SMOOTH_STEP)) {
      if (at - start >= LEAST_RUN) runs.addColored(start - row, at - row, isEven ? seen : UNEVEN);
      start = at, isEven = true;
    } else isEven = false;
    seen = rgba;
  }
  if (end - start >= Math.min(width, LEAST_RUN)) runs.addColored(start - row, width, isEven ? seen : UNEVEN);
}

/**
 * The same under JPEG, whose ringing can be as strong as the edge between two pale surfaces. So a run is also cut where
 * the colour comes to rest at another level than it last did.
 */
function addLossyRow(runs: FlatRuns, packed: Int32Array, y: number, width: number, ringing: Ringing): void {
  const row = y * width;
  let start = 0, calmSince = 0, level = 0, levelEnd = -1;
  for (let x = 1; x < width; x++) {
    const at = row + x, rgba = packed[at], previous = packed[at - 1];
    if (rgba !== previous) {
      const gap = lossyGap(rgba, previous), step = ringing.step(x, y);
      if (gap > SMOOTH_STEP) calmSince = x;
      if (gap > step || crossesEdge(packed, at, width, previous, step + 2)) {
        if (x - start >= LEAST_RUN) runs.addColored(start, x, UNEVEN);
        start = calmSince = x, levelEnd = -1;
      }
    }
    if (x - calmSince < LEAST_RUN) continue;
    if (levelEnd >= 0 && rgba !== level && lossyGap(rgba, level) > 2 * SMOOTH_STEP + (x - levelEnd >> 3)) {
      const cut = Math.max(levelEnd, levelEnd + calmSince + 1 >> 1);
      if (cut - start >= LEAST_RUN) runs.addColored(start, cut, UNEVEN);
      start = cut;
    }
    level = rgba, levelEnd = x;
  }
  if (width - start >= Math.min(width, LEAST_RUN)) runs.addColored(start, width, UNEVEN);
}

export function findFlatRuns(image: Image, ringing: Ringing): FlatRuns {
  const { width, height } = image, packed = packedPixels(image), runs = new FlatRuns(height);
  // A row's runs depend on it and its two neighbours, so after four equal rows they are those of the row before.
  for (let y = 0, equalRows = 0; y < height; y++) {
    equalRows = isLikeNextRow(image, y) ? equalRows + 1 : 0;
    if (equalRows >= 3 && (ringing.loss === 0 || y % 8 !== 0)) runs.repeatRow(y - 1);
    else if (ringing.loss > 0) addLossyRow(runs, packed, y, width, ringing);
    else addRow(runs, packed, y, width);
    runs.endRow(y);
  }
  return runs;
}
