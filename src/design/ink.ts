/** The colour that a text was set in, from pixels that it may cover only in part. */
import { channelGap, rgb } from "../image/color.ts";
import { expand } from "../image/edges.ts";
import { type Canvas, colorGap, lumaOf, medianOf, type Rgb } from "../image/canvas.ts";
import type { Stencil } from "./lettering.ts";
import type { Pose } from "../align/pattern.ts";

export interface InkColors {
  backdrop: Rgb;
  color: Rgb;
  /** How far off it may be, in levels. */
  doubt: number;
}

/** No more words are read once there are this many pixels, at this many to the em. */
const ENOUGH_PIXELS = 2500, FINEST = 24;
/** A backdrop that varies more than this is a picture. */
const FLAT = 12;

/** The pixels around some words, and how much of each the letters should cover. */
function gather(canvas: Canvas, words: [Stencil, Pose][]): { pixels: number[]; coverages: number[] } {
  const pixels: number[] = [], coverages: number[] = [];
  for (const [{ coverage, origin, advances }, pose] of words) {
    const zoom = origin.size / pose.size, stride = Math.ceil(pose.size / FINEST);
    const { x, y, step, width, height, values } = coverage.sample(expand(coverage.edges, 2 * zoom), zoom);
    for (let column = 0, glyph = 0; column < width; column++) {
      const across = (x + (column + 0.5) * step - origin.x) / origin.size;
      while (glyph < advances.length - 1 && advances[glyph] < across) glyph++;
      const left = (pose.x + (across + glyph * pose.tracking) * pose.size) / canvas.scale;
      for (let row = column % stride; row < height; row += stride) {
        pixels.push(canvas.at(left, (pose.y + (y + (row + 0.5) * step - origin.y) / zoom) / canvas.scale));
        coverages.push(values[row * width + column] / 255);
      }
    }
    if (pixels.length >= ENOUGH_PIXELS) break;
  }
  return { pixels, coverages };
}

/** The value that has `rank` above it. */
function nthLargest(values: number[], rank: number): number {
  return new Float32Array(values).sort()[Math.max(0, values.length - 1 - rank)] ?? 0;
}

/** Poses are in the picture's own pixels. */
export function measureInk(canvas: Canvas, words: [Stencil, Pose][], isLossy: boolean): InkColors {
  const { pixels, coverages } = gather(canvas, words),
    bare = pixels.filter((_, i) => i % 5 === 0 && coverages[i] < 0.02);
  const backdrop = medianOf(bare), [red, green, blue] = backdrop, ground = rgb(red, green, blue);
  const unevenness = nthLargest(bare.map((rgba) => channelGap(rgba, ground)), 0.4 * bare.length | 0),
    isFlat = unevenness <= FLAT;
  const hue = [0, 0, 0];
  let mass = 0;
  for (let i = 0; i < pixels.length; i++) {
    // JPEG smears colour beyond the strokes but keeps its sum, so on a flat ground every pixel has a say in the hue.
    const rgba = pixels[i], say = isFlat && isLossy ? 1 : coverages[i] ** 2;
    hue[0] += say * ((rgba & 255) - red),
      hue[1] += say * ((rgba >> 8 & 255) - green),
      hue[2] += say * ((rgba >> 16 & 255) - blue);
    mass += coverages[i];
  }
  const unit = hue.map((value) => value / (Math.hypot(...hue) || 1)), strengths: number[] = [];
  const [r, g, b] = Math.abs(lumaOf(unit)) > 0.25
    ? [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map((axis) => lumaOf(axis) / lumaOf(unit))
    : unit;
  for (let i = 0; i < pixels.length; i++) {
    const rgba = pixels[i],
      strength = r * ((rgba & 255) - red) + g * ((rgba >> 8 & 255) - green) + b * ((rgba >> 16 & 255) - blue);
    if (strength > 0 && (isFlat || coverages[i] >= 0.5)) strengths.push(strength);
  }
  // The strongest pixels of each are compared, which a fraction of a pixel between the two does not upset.
  const rank = 0.15 * mass | 0,
    covered = Math.min(1, nthLargest(coverages.filter((each) => each > 0.1), rank) / 0.96) || 1;
  const contrast = nthLargest(strengths, rank) / covered;
  const color = backdrop.map((value, channel) => Math.max(0, Math.min(255, value + unit[channel] * contrast)));
  const thinness = Math.min(1, 4 * (1 - covered)), tint = color.map((value, channel) => value - backdrop[channel]);
  const smear = isLossy ? 12 + 0.2 * (Math.max(...tint) - Math.min(...tint)) : 5;
  return {
    color,
    backdrop,
    doubt: smear + colorGap(color, backdrop) * (0.04 + 0.13 * thinness) + (isFlat ? 0 : unevenness),
  };
}

/**
 * Whether the design's ink would be as legible on the page's backdrop as either text is now. If not, the backdrop has to
 * be mended first, or they are two different texts with the same words.
 */
export function isTransferable(design: InkColors, page: InkColors): boolean {
  const contrast = (color: Rgb, backdrop: Rgb): number => Math.abs(lumaOf(color) - lumaOf(backdrop));
  const least = Math.min(contrast(design.color, design.backdrop), contrast(page.color, page.backdrop));
  return contrast(design.color, page.backdrop) >= 0.75 * least - 8;
}
