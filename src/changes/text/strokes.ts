// The measurements of a word that tell its size, weight and colour.
import { type Box, boxBetween, clipAll } from "../../image/box.ts";
import { channelGap, HUE_KEPT, rgb } from "../../image/color.ts";
import type { Raster } from "../segment/scene.ts";
import { type Moments, momentsOf } from "./ink.ts";
import type { Span } from "./strip.ts";

/** Red, green and blue, as numbers that may be negative or fractional. */
export type ColorVector = [number, number, number];

export interface Strokes extends Moments {
  box: Box;
  background: number;
  /** The sum of each pixel's difference from the background. The fringes of subpixel smoothing cancel in it. */
  total: ColorVector;
  /** The value at the cores of the strokes. */
  peak: number;
}

export function toVector(rgba: number): ColorVector {
  return [rgba & 255, rgba >> 8 & 255, rgba >> 16 & 255];
}

export function toColor(vector: number[]): number {
  const [red, green, blue] = vector.map((value) => Math.max(0, Math.min(255, Math.round(value))));
  return rgb(red, green, blue);
}

/** As `luma`, for a difference. */
export function brightness([red, green, blue]: number[]): number {
  return (77 * red + 150 * green + 29 * blue) / 256;
}

/** As `lossyGap`, for a difference. */
export function strength(vector: number[]): number {
  const [red, green, blue] = vector;
  return Math.max(Math.abs(brightness(vector)), HUE_KEPT * Math.max(Math.abs(red), Math.abs(green), Math.abs(blue)));
}

/** The share of the inked pixels that count as cores. Under JPEG the very strongest overshoot. */
const CORE_SHARE = 0.03, LOSSY_CORE_SHARE = 0.06;
/** A histogram, which each word uses anew. */
const COUNTS = new Int32Array(256);

export function measureStrokes({ ink, from: first, to: last }: Span): Strokes {
  const { box, colors, stride, values, backgrounds, scene: { loss } } = ink;
  const from = Math.max(0, first - 1), to = Math.min(box.width, last + 1), counts = COUNTS.fill(0);
  const rowPeaks: number[] = [], { width, height } = box;
  let red = 0, green = 0, blue = 0, inked = 0;
  for (let y = 0; y < height; y++) {
    let rowPeak = 0;
    for (let x = from, at = y * stride + from; x < to; x++, at++) {
      const rgba = colors[at], background = backgrounds[x];
      if (rgba === background) continue;
      const value = values[y * width + x];
      if (value === 0 && ink.object.spread > 2) continue;
      red += (rgba & 255) - (background & 255);
      green += (rgba >> 8 & 255) - (background >> 8 & 255);
      blue += (rgba >> 16 & 255) - (background >> 16 & 255);
      if (value > 0) counts[value]++, inked++;
      if (value > rowPeak) rowPeak = value;
    }
    rowPeaks.push(rowPeak);
  }
  let peak = 255;
  for (let left = inked * (loss > 0 ? LOSSY_CORE_SHARE : CORE_SHARE); peak > 1 && (left -= counts[peak]) >= 0;) peak--;
  const isInked = (value: number): boolean => value > 0.2 * peak;
  const top = Math.max(0, rowPeaks.findIndex(isInked)), bottom = Math.max(top, rowPeaks.findLastIndex(isInked)) + 1;
  const { mass, energy, x, y, sigmaX, sigmaY } = momentsOf(ink, from, to);
  return {
    mass,
    energy,
    x,
    y,
    sigmaX,
    sigmaY,
    box: boxBetween(box.x + first, box.y + top, box.x + last, box.y + bottom),
    background: backgrounds[first + last >> 1],
    total: [red, green, blue],
    peak,
  };
}

/** The colour of ink that has this total and stands out by `contrast`. */
export function inkColor({ background, total }: Pick<Strokes, "background" | "total">, contrast: number): number {
  const scale = contrast / (strength(total) || 1);
  return toColor(toVector(background).map((value, channel) => value + scale * total[channel]));
}

/** Whether a colour changed by a share of what its background did, as a translucent one does, give or take `limit`. */
export function followsBackground(
  from: number,
  to: number,
  behindFrom: number,
  behindTo: number,
  limit: number,
): boolean {
  const difference = (a: number, b: number): number[] =>
    toVector(b).map((value, channel) => value - toVector(a)[channel]);
  const own = difference(from, to), behind = difference(behindFrom, behindTo);
  const dot = (other: number[]): number => behind[0] * other[0] + behind[1] * other[1] + behind[2] * other[2];
  const share = Math.max(0, Math.min(0.92, dot(own) / (dot(behind) || 1)));
  return share > 0 && own.every((value, channel) => Math.abs(value - share * behind[channel]) <= limit);
}

/** The colour of a pixel in a box, if one is within a level or two of an estimate: that is the text's very colour. */
export function drawnColor({ image, packed }: Raster, box: Box, estimate: number): number {
  let best = estimate, least = 3;
  for (const { x, y, width, height } of clipAll([box], image)) {
    for (let row = y; row < y + height; row++) {
      for (const rgba of packed.subarray(row * image.width + x, row * image.width + x + width)) {
        const gap = channelGap(rgba, estimate);
        if (gap < least) [best, least] = [rgba, gap];
      }
    }
  }
  return best;
}
