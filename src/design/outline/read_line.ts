/** A line of text's baseline, the height of its letters and their colour, with no font to go by. */
import { commonest, median } from "../../collections.ts";
import { colorGap, medianOf, type Rgb, unpack } from "../../image/canvas.ts";
import { channelGap } from "../../image/color.ts";
import { type Edges, scaled } from "../../image/edges.ts";
import { packedPixels } from "../../image/image.ts";
import type { DesignPixels } from "./read_box.ts";

export interface TextLine {
  edges: Edges;
  /** How many stretches of ink it has across. Letters that touch are one. */
  glyphs: number;
  baseline?: number;
  letterHeight?: number;
  color?: Rgb;
}

/** Fewer glyphs than this do not say where their baseline is. */
const LEAST_GLYPHS = 3;

/** The ink's own colour shows only where it covers a pixel wholly. That must be so all along the line. */
function solidColor(
  { isLossy, noise }: DesignPixels,
  packed: Int32Array,
  width: number,
  inked: number[],
  ground: number,
  contrast: number,
): Rgb | undefined {
  const isInside = (at: number): boolean =>
    [1, -1, width, -width].every((by) => channelGap(packed[at + by] ?? ground, ground) >= 0.75 * contrast);
  const solid = inked.filter((at) => isLossy ? isInside(at) : channelGap(packed[at], ground) >= contrast - 1);
  if (solid.length < Math.max(6, (isLossy ? 0.4 : 0.12) * inked.length)) return undefined;
  const color = medianOf(solid.map((at) => packed[at])),
    alike = solid.filter((at) => colorGap(unpack(packed[at]), color) <= 2 * noise);
  // The pixels are in the order of their columns.
  const span = (pixels: number[]): number => pixels.at(-1)! % width - pixels[0] % width;
  return alike.length >= 0.7 * solid.length && span(alike) >= 0.7 * span(inked) ? color : undefined;
}

/** `ground` is the colour behind it. */
export function readLine(sample: DesignPixels, edges: Edges, ground: number): TextLine {
  const { image, scale } = sample.canvas, packed = packedPixels(image), { width } = image;
  const [left, top, right, bottom] = scaled(edges, scale).map(Math.round);
  let contrast = 0;
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) contrast = Math.max(contrast, channelGap(packed[y * width + x], ground));
  }
  const inked: number[] = [], glyphs: [top: number, bottom: number][] = [];
  for (let x = left, isOpen = false; x < right; x++) {
    const before = inked.length;
    for (let y = top; y < bottom; y++) {
      if (2 * channelGap(packed[y * width + x], ground) >= contrast) inked.push(y * width + x);
    }
    if (inked.length > before) {
      const [first, last] = [inked[before], inked.at(-1)!].map((at) => Math.floor(at / width)), glyph = glyphs.at(-1)!;
      if (isOpen) [glyph[0], glyph[1]] = [Math.min(glyph[0], first), Math.max(glyph[1], last + 1)];
      else glyphs.push([first, last + 1]);
    }
    isOpen = inked.length > before;
  }
  const line = { edges, glyphs: glyphs.length, color: solidColor(sample, packed, width, inked, ground, contrast) };
  // Round letters dip a little below the baseline, and descenders far.
  const foot = commonest(glyphs.map(([, end]) => end))!,
    standing = glyphs.filter(([, end]) => Math.abs(end - foot) <= 1 + 0.03 * (bottom - top));
  if (glyphs.length < LEAST_GLYPHS || 2 * standing.length < glyphs.length) return line;
  const heights = glyphs.filter(([, end]) => end >= foot - 2).map(([start]) => foot - start),
    tallest = Math.max(...heights);
  return {
    ...line,
    baseline: foot / scale,
    letterHeight: median(heights.filter((height) => height >= 0.87 * tallest)) / scale,
  };
}
