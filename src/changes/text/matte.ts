// Lifts a line of text off a photograph. Each pixel is a blend of the text's paint and of what is behind it (Porter and
// Duff, 1984), so its distance from the paint is the ground's, times the share that is not covered. The ground's distance
// under a stroke is what a morphological closing leaves there (Serra, 1982).
import { minBy, quantile, sum } from "../../collections.ts";
import { type Box, grow, translate } from "../../image/box.ts";
import { contrast, dot } from "../../image/canvas.ts";
import { lossyGap, medianColor } from "../../image/color.ts";
import { dilate, erode } from "../../pixels/morphology.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";

/** For each pixel of a box, the share that is covered. For each column, by which paint, and the usual colour behind it. */
export interface Matte {
  cover: Float32Array;
  paints: Int32Array;
  grounds: Int32Array;
  /** And how far the photograph seems covered just above and below the line, where nothing is. */
  clutter: Float32Array;
}

/** The pixels around a line, whose `core` is counted from their corner. */
interface Surround {
  pixels: Int32Array;
  width: number;
  core: Box;
  /** No stroke is wider. */
  stroke: number;
}

/** A pixel that may be paint, by how far it stands out from both sides of it and from its ground. */
interface Vote {
  color: number;
  weight: number;
}

/** The ground is read in the rows this far outside a line. An underline takes one of them at most. */
const GROUND_ROWS = [2, 4];
/** About how many pixels vote on a paint, and how many of them are tried as that. */
const VOTERS = 1200, CANDIDATES = 16;
/** A stretch with no paint that is this many heights long is no space, and may be a word in another. */
const WIDEST_SPACE = 0.7;
/** In 255ths of cover: what is cleared on a calm ground, how many times the grain more on another, and over how much that ends. */
const GRAIN = { least: 45, times: 3, fade: 40 };
/** And what every stroke reaches, if all are thin and if all are broad. */
const STROKE = { thin: 65, broad: 205 };

function surroundOf({ image, packed }: Raster, { x: left, y: top, width, height }: Box, core: Box): Surround {
  const pixels = new Int32Array(width * height);
  for (let y = 0, at = 0; y < height; y++) {
    const row = Math.max(0, Math.min(image.height - 1, top + y)) * image.width;
    for (let x = left; x < left + width; x++) pixels[at++] = packed[row + Math.max(0, Math.min(image.width - 1, x))];
  }
  return { pixels, width, core: translate(core, -left, -top), stroke: 3 + Math.ceil(0.28 * core.height) };
}

function groundRows({ y, height }: Box): number[] {
  return GROUND_ROWS.flatMap((by) => [y - by, y + height - 1 + by]);
}

/** The median colour above and below some columns. */
function groundOf({ pixels, width, core }: Surround, from: number, to: number): number {
  const samples: number[] = [];
  for (const y of groundRows(core)) {
    for (let x = from + (y & 1); x < to; x += 1 + (to - from >> 3)) samples.push(pixels[y * width + x]);
  }
  return medianColor(samples);
}

function votesIn(around: Surround, from: number, to: number): Vote[] {
  const { pixels, width, core, stroke } = around, votes: Vote[] = [], reach = stroke >> 1;
  const step = Math.ceil((to - from) * core.height / VOTERS), piece = 2 * Math.max(8, core.height);
  for (let left = from; left < to; left += piece) {
    const right = Math.min(to, left + piece), ground = groundOf(around, Math.max(from, right - piece), right);
    for (let y = core.y; y < core.y + core.height; y++) {
      for (let at = y * width + left + 3 * y % step; at < y * width + right; at += step) {
        const color = pixels[at], apart = lossyGap(color, ground);
        if (apart < PARAMETERS.faintestPaint / 2) continue;
        const ridge = Math.min(apart, lossyGap(color, pixels[at - reach]), lossyGap(color, pixels[at + reach]));
        if (ridge >= PARAMETERS.faintestPaint / 2) votes.push({ color, weight: ridge * ridge });
      }
    }
  }
  return votes;
}

/** The colour that most strokes in some columns have. Thin ones only come near it, so it is that of the strongest. */
function paintIn(around: Surround, from: number, to: number, ground: number): number | undefined {
  const votes = votesIn(around, from, to).sort((a, b) => b.weight - a.weight), { paintSpread } = PARAMETERS;
  const near = (color: number, within: number): Vote[] => votes.filter((vote) => lossyGap(vote.color, color) <= within);
  const candidates = votes.filter((_, i) => i % Math.ceil(votes.length / (2 * CANDIDATES)) === 0).slice(0, CANDIDATES);
  const best = minBy(candidates, ({ color }) => -sum(near(color, paintSpread), ({ weight }) => weight));
  if (!best) return undefined;
  const way = contrast(best.color, ground), alike = near(best.color, 3 * paintSpread).map(({ color }) => color);
  const reaches = alike.map((color) => dot(contrast(color, ground), way)), least = quantile(reaches, 0.92);
  return medianColor(alike.filter((_, i) => reaches[i] >= least));
}

/** The cover of each pixel by a paint, in 255ths. */
function coverBy({ pixels, width, stroke }: Surround, paint: number): Uint8Array {
  const distances = new Uint8Array(pixels.length), least = PARAMETERS.faintestPaint;
  for (let at = 0; at < pixels.length; at++) {
    distances[at] = at > 0 && pixels[at] === pixels[at - 1] ? distances[at - 1] : lossyGap(pixels[at], paint);
  }
  const cover = distances.slice();
  for (const pass of [dilate, erode]) for (const step of [1, width]) pass(cover, step, stroke);
  // Where the ground changes between two strokes, that takes the further for both. A fringe has its own beside it.
  const beside = distances.slice(), offset = 2 * width + 2;
  for (const step of [1, width]) dilate(beside, step, 5);
  for (let at = 0; at < cover.length; at++) {
    const own = distances[at], isFringe = 4 * own > cover[at] && at >= offset;
    const ground = isFringe ? Math.min(cover[at], beside[at - offset]) : cover[at];
    cover[at] = ground === own ? 0 : 255 * (ground - own) / Math.max(least, ground);
  }
  return cover;
}

/** Thin details of a photograph come a little near a paint too. Clears what is beside nothing stronger than they are. */
function clearGrain({ width, core }: Surround, cover: Uint8Array): void {
  const rowAt = (y: number): number[] => [...cover.subarray(y * width + core.x, y * width + core.x + core.width)];
  let inked = 1, solid = 0;
  for (let at = core.y * width; at < (core.y + core.height) * width; at++) {
    inked += Number(cover[at] > 100), solid += Number(cover[at] > 215);
  }
  const grain = quantile([...rowAt(core.y - 3), ...rowAt(core.y + core.height + 2)], 0.97);
  const limit = Math.min(GRAIN.least + GRAIN.times * grain, STROKE.thin + (STROKE.broad - STROKE.thin) * solid / inked),
    strongest = cover.slice();
  for (const step of [1, width]) dilate(strongest, step, 3);
  for (let at = width + 1; at < cover.length; at++) {
    if (cover[at] > 0) cover[at] *= Math.max(0, Math.min(1, 0.5 + (strongest[at - width - 1] - limit) / GRAIN.fade));
  }
}

/** The stretches of a line's columns that are too long for spaces, and in which nothing is covered. */
function bareStretches({ width, core }: Surround, cover: Uint8Array): [number, number][] {
  const stretches: [number, number][] = [], end = core.x + core.width;
  for (let x = core.x, from = x; x <= end; x++) {
    let covered = x === end ? Infinity : 0;
    for (let y = core.y; y < core.y + core.height; y++) covered += Number(cover[y * width + x] > 170);
    if (covered < Math.max(1, core.height / 8)) continue;
    if (x - from >= WIDEST_SPACE * core.height + 4) stretches.push([from + Number(from > core.x), x - Number(x < end)]);
    from = x + 1;
  }
  return stretches;
}

/** The matte of a `box` around a line's `core`. */
export function matteOf(raster: Raster, box: Box, core: Box): Matte {
  const [across, down] = [4 + Math.ceil(0.14 * core.height), GROUND_ROWS.at(-1)! + 1];
  const around = surroundOf(raster, grow(box, across, down), core), { width } = around;
  const cover = new Float32Array(box.width * box.height), clutter = new Float32Array(box.width);
  const paints = new Int32Array(box.width), grounds = new Int32Array(box.width);
  const lift = (from: number, to: number, isFirst: boolean): Uint8Array | undefined => {
    const ground = groundOf(around, from, to), paint = paintIn(around, from, to, ground);
    if (isFirst) grounds.fill(ground), paints.fill(ground);
    if (paint === undefined || (!isFirst && lossyGap(paint, ground) < PARAMETERS.faintestPaint)) return;
    const own = coverBy(around, paint), [left, right] = isFirst ? [0, box.width] : [from - across, to - across];
    const [above, below] = [around.core.y - 3, around.core.y + core.height + 2].map((y) =>
      own.slice(y * width, (y + 1) * width)
    );
    for (const row of [above, below]) dilate(row, 1, 2 * across + 1);
    // An accent or a dot may lie on one side.
    for (let x = left; x < right; x++) clutter[x] = Math.min(above[x], below[x]) / 255;
    clearGrain(around, own);
    paints.fill(paint, left, right), grounds.fill(ground, left, right);
    for (let y = 0; y < box.height; y++) {
      for (let x = left; x < right; x++) cover[y * box.width + x] = own[(y + down) * width + x + across] / 255;
    }
    return own;
  };
  const main = lift(around.core.x, around.core.x + core.width, true);
  for (const [from, to] of main ? bareStretches(around, main) : []) lift(from, to, false);
  return { cover, paints, grounds, clutter };
}
