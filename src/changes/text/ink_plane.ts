// A line of text as how far each pixel stands out from its ground, blurred and with its rows aligned to another's.
import { quantile } from "../../collections.ts";
import { area, type Box, fullBox, grow, intersect, translate } from "../../image/box.ts";
import { lossyGap, luma } from "../../image/color.ts";
import { Scratch } from "../../image/scratch.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import { matteOf } from "./matte.ts";

/** How far each pixel of a window stands out, the way that its text does. */
export interface InkPlane {
  box: Box;
  values: Float32Array;
  /** At the cores of its strokes. */
  peak: number;
  /** For each column on a photograph: how much like ink the details above and below the line are. */
  clutter?: Float32Array;
  /** And the value of a pixel that is wholly covered there. */
  full?: number;
}

/** Both are seen through a Gaussian this wide, which leaves little of where a stroke lies among the pixels. */
const SIGMA = 0.65;
/** A glyph is placed to this fraction of a pixel. */
export const PHASES = 4;
/** Rows above and below a line that are compared too, where a comma's tail or an accent may have come. */
export const MARGIN = 2;
const KNOTS = 4;
/** Stands for luminance among the channels. */
const LUMA = 3;

const COUNTS = new Int32Array(256);
const COLUMNS = new Scratch();

function clamp(at: number, size: number): number {
  return at < 0 ? 0 : at < size ? at : size - 1;
}

function levelOf(rgba: number, channel: number): number {
  return channel === LUMA ? luma(rgba) : rgba >> 8 * channel & 255;
}

/** Luminance, unless the text differs from its ground in hue alone. */
function channelOf({ image: { width, height }, packed }: Raster, core: Box): number {
  const rows = [core.y + (core.height >> 1), core.y - 1].map((y) => clamp(y, height) * width);
  let best = 0, widest = 0;
  for (let channel = 0; channel <= LUMA; channel++) {
    let low = 255, high = 0;
    for (let i = 0; i < 2 * Math.min(core.width, 64); i++) {
      const level = levelOf(packed[rows[i & 1] + clamp(core.x + (i >> 1), width)], channel);
      low = Math.min(low, level), high = Math.max(high, level);
    }
    const range = (high - low) * (channel === LUMA ? 4 : 1);
    if (range >= widest) best = channel, widest = range;
  }
  return best;
}

/** Fills `into` with what `values` has for the level of each pixel of a box. */
function readLevels(raster: Raster, box: Box, channel: number, values: Float32Array, into: Float32Array): void {
  const { image: { width, height }, packed } = raster;
  for (let y = 0, at = 0, last = 0, value = 0; y < box.height; y++) {
    const row = clamp(box.y + y, height) * width;
    for (let x = box.x, end = box.x + box.width; x < end; x++) {
      const rgba = packed[row + clamp(x, width)];
      if (rgba !== last) last = rgba, value = values[levelOf(rgba, channel)];
      into[at++] = value;
    }
  }
}

/** Fills `COUNTS` from the pixels of a box. Most have the colour of the one before, and are counted together. */
function countLevels({ image: { width, height }, packed }: Raster, box: Box, channel: number): void {
  COUNTS.fill(0);
  let last = 0, count = 0;
  for (let y = 0; y < box.height; y++) {
    const row = clamp(box.y + y, height) * width;
    for (let x = box.x, end = box.x + box.width; x < end; x++, count++) {
      const rgba = packed[row + clamp(x, width)];
      if (rgba !== last) COUNTS[levelOf(last, channel)] += count, last = rgba, count = 0;
    }
  }
  COUNTS[levelOf(last, channel)] += count;
}

/** The level in `COUNTS` that so many pixels reach no further than. */
function levelAt(rank: number): number {
  let level = 0;
  while (level < 255 && (rank -= COUNTS[level]) > 0) level++;
  return level;
}

/** What runs right through, as the edge of a button or an underline does, is no part of any glyph. */
function takeOffRule(row: Float32Array, from: number, to: number): void {
  let bare = 0;
  for (let x = from; x < to; x++) if (row[x] === 0 && ++bare > 0.1 * (to - from) + 1) return;
  const least = quantile(row.subarray(from, to), 0.1);
  for (let x = 0; x < row.length; x++) row[x] = Math.max(0, row[x] - least);
}

/** For each level, how far it stands out. */
const INKS = new Float32Array(256);

/** The pixels that say how strong a line is, and what its ground is. */
function measuredAround(core: Box): Box {
  return grow(core, 1, 2);
}

function plainPlane(raster: Raster, box: Box, core: Box, values: Float32Array): InkPlane {
  const channel = channelOf(raster, core), total = area(measuredAround(core));
  countLevels(raster, measuredAround(core), channel);
  const middle = levelAt(0.5 * total), low = levelAt(0.015 * total), high = levelAt(0.985 * total);
  const sign = high - middle >= middle - low ? 1 : -1, ground = levelAt((sign > 0 ? 0.3 : 0.7) * total);
  for (let level = 0; level < INKS.length; level++) INKS[level] = Math.max(0, sign * (level - ground));
  readLevels(raster, box, channel, INKS, values);
  return { box, values, peak: Math.max(1, sign > 0 ? high - middle : middle - low) };
}

function liftedPlane(raster: Raster, box: Box, core: Box, values: Float32Array): InkPlane {
  const { cover, paints, grounds, clutter } = matteOf(raster, box, core);
  const full = Math.max(PARAMETERS.faintestPaint, lossyGap(paints[0], grounds[0]));
  const { x, y, width, height } = translate(measuredAround(core), -box.x, -box.y);
  for (let at = 0; at < values.length; at++) values[at] = cover[at] * full;
  COUNTS.fill(0);
  for (let row = y; row < y + height; row++) {
    for (let at = row * box.width + x, end = at + width; at < end; at++) COUNTS[values[at] | 0]++;
  }
  return { box, values, clutter, full, peak: Math.max(1, levelAt(0.985 * width * height)) };
}

/** The plane of a `box` around a line's `core`. */
export function planeOf(raster: Raster, box: Box, core: Box, isTextured: boolean, memory: Scratch): InkPlane {
  const plane = (isTextured ? liftedPlane : plainPlane)(raster, box, core, memory.floats(area(box)));
  const left = core.x - box.x;
  for (let y = 0; y < box.height && core.width >= 2 * core.height; y++) {
    if (box.y + y > core.y && box.y + y < core.y + core.height - 1) continue;
    takeOffRule(plane.values.subarray(y * box.width, (y + 1) * box.width), left, left + core.width);
  }
  return plane;
}

/**
 * For a line that stayed on its photograph. Each matte is made alone, and may take a detail for paint that the other does
 * not. But two pixels can differ in their cover only as far as they do in colour, so the greater is lowered to that.
 */
export function reconcile([own, other]: InkPlane[], [source, target]: Raster[]): void {
  const shared = [own.box, other.box, fullBox(source.image), fullBox(target.image)].reduce(intersect);
  const [a, b] = [own.values, other.values], gain = own.full! / other.full!;
  const perLevel = own.full! / PARAMETERS.faintestPaint;
  for (let y = shared.y; y < shared.y + shared.height; y++) {
    const [here, there] = [source, target].map(({ image }) => y * image.width);
    const [i, j] = [own, other].map(({ box }) => (y - box.y) * box.width - box.x);
    for (let x = shared.x; x < shared.x + shared.width; x++) {
      const lead = a[i + x] - gain * b[j + x];
      if (lead === 0) continue;
      const excess = Math.max(
        0,
        Math.abs(lead) - perLevel * lossyGap(source.packed[here + x], target.packed[there + x]),
      );
      if (lead > 0) a[i + x] -= excess;
      else b[j + x] -= excess / gain;
    }
  }
}

/** The share of a stroke that a photograph's details may leave in some columns of a plane. */
export function clutterAt({ clutter }: InkPlane, from: number, to: number): number {
  return PARAMETERS.clutterShare * Math.max(0, ...clutter?.subarray(Math.max(0, from), to) ?? []);
}

/** The weights of the four pixels around a place that is `phase` past the second of them. */
function gaussian(phase: number): number[] {
  const weights = [-1, 0, 1, 2].map((at) => Math.exp(-((at - phase) ** 2) / (2 * SIGMA ** 2)));
  const total = weights[0] + weights[1] + weights[2] + weights[3];
  return weights.map((weight) => weight / total);
}

const PHASE_WEIGHTS = Array.from({ length: PHASES }, (_, phase) => gaussian(phase / PHASES));
const ACROSS = Float64Array.from(PHASE_WEIGHTS.flat());

/** A plane at these rows, and at `phases` places for each of its columns, column by column. */
export function blurred(
  { box: { width, height }, values }: InkPlane,
  rows: number[],
  phases: number,
  memory: Scratch,
): Float32Array {
  const count = rows.length, out = memory.floats(count * width * phases);
  // Blurred down, with one bare column before and two after.
  const columns = COLUMNS.floats(count * (width + 3)).fill(0, 0, count).fill(0, count * (width + 1));
  for (let r = 0; r < count; r++) {
    const y = Math.floor(rows[r]), down = y === rows[r] ? PHASE_WEIGHTS[0] : gaussian(rows[r] - y);
    const i = clamp(y - 1, height) * width, j = clamp(y, height) * width;
    const k = clamp(y + 1, height) * width, l = clamp(y + 2, height) * width;
    const p = down[0], q = down[1], s = down[2], t = down[3];
    for (let x = 0, at = count + r; x < width; x++, at += count) {
      columns[at] = p * values[i + x] + q * values[j + x] + s * values[k + x] + t * values[l + x];
    }
  }
  out.fill(0);
  for (let x = 0, at = 0; x < width; x++) {
    for (let into = x * phases * count, end = at + count; at < end; at++, into++) {
      const a = columns[at], b = columns[at + count], c = columns[at + 2 * count], d = columns[at + 3 * count];
      if (a + b + c + d === 0) continue;
      for (let k = 0, place = into; k < 4 * phases; k += 4, place += count) {
        out[place] = ACROSS[k] * a + ACROSS[k + 1] * b + ACROSS[k + 2] * c + ACROSS[k + 3] * d;
      }
    }
  }
  return out;
}

/** The sum of each row of a plane over some columns, smoothed. */
export class RowProfile {
  readonly #fine: Float64Array;

  constructor({ box: { width, height }, values }: InkPlane, from: number, to: number) {
    const sums = new Float64Array(height + 3), fine = this.#fine = new Float64Array(PHASES * height);
    for (let y = 0; y < height; y++) {
      let total = 0;
      for (let at = y * width + from, end = y * width + to; at < end; at++) total += values[at];
      sums[y + 1] = total;
    }
    for (let i = 0; i < fine.length; i++) {
      for (let k = 0; k < 4; k++) fine[i] += PHASE_WEIGHTS[i % PHASES][k] * sums[(i / PHASES | 0) + k];
    }
  }

  at(y: number): number {
    return between(this.#fine, PHASES * y);
  }
}

/** Linear interpolation, within the ends. */
function between(values: Float64Array, place: number): number {
  const at = Math.max(0, Math.min(values.length - 1.001, place)), below = at | 0;
  return values[below] + (at - below) * (values[below + 1] - values[below]);
}

/** For each of the source's rows, how far below its place the target has it. `other` has the first of them at `top`. */
export function alignRows(own: number[], other: RowProfile, top: number, isHinted: boolean): number[] {
  const count = own.length, knots = new Float64Array(KNOTS), next = new Float64Array(KNOTS);
  const span = Math.max(1, count - 2 * MARGIN - 1);
  let least = Infinity;
  const offer = (): void => {
    let dot = 0, a = 1e-9, b = 1e-9, bend = 0, low = next[0], high = next[0];
    for (let row = 0; row < count; row++) {
      const value = other.at(row + between(next, (row - MARGIN) / span * (KNOTS - 1)) + top);
      dot += value * own[row], a += own[row] * own[row], b += value * value;
    }
    for (let k = 1; k < KNOTS; k++) {
      bend += (next[k] - next[k - 1]) ** 2, low = Math.min(low, next[k]), high = Math.max(high, next[k]);
    }
    const cost = 1 - dot * dot / (a * b) + 0.002 * bend + 0.0002 * Math.abs(next[0] + next[KNOTS - 1]);
    if (cost < least && high - low <= 1.5) knots.set(next), least = cost;
  };
  offer();
  // One rasteriser puts every baseline on a whole pixel.
  for (let by = isHinted ? -2.5 : -2; by <= 2.5; by += isHinted ? 0.25 : 1) next.fill(by), offer();
  for (const step of isHinted ? [0.5, 0.25, 0.25, 0.12] : []) {
    for (let i = 0; i < 2 * KNOTS; i++) next.set(knots), next[i >> 1] += i & 1 ? -step : step, offer();
  }
  return own.map((_, row) => between(knots, (row - MARGIN) / span * (KNOTS - 1)));
}
