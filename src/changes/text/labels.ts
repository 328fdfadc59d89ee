// A badge, a tag or a piece of code has text on a fill that is too tight to be seen as a surface. It is found as one solid
// mark, which says little of its label. So the label is lifted off, and laid on the other image's by itself.
import { commonest, minBy } from "../../collections.ts";
import {
  area,
  type Box,
  boxBetween,
  contains,
  fullBox,
  grow,
  intersect,
  type Point,
  translate,
  union,
} from "../../image/box.ts";
import { lossyGap, luma, medianColor } from "../../image/color.ts";
import { createImage, packedPixels } from "../../image/image.ts";
import type { BoxPair } from "../edit.ts";
import { type Correspondence, STILL } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import type { Mark } from "../segment/marks.ts";
import type { SceneObject } from "../segment/object.ts";
import type { Raster } from "../segment/scene.ts";
import { fitLine } from "./glyphs.ts";
import { measureWords } from "./measure_words.ts";
import type { MeasuredWord } from "./style.ts";

/** How far from where its neighbours say a chip may lie. */
const PLAY = 2;
/** A label stands out by this many levels at least. It is this tall, or else its chip would be a surface. */
const FAINTEST = 64, SHORTEST = 6, TALLEST = 15;
/** Letters ink no more than this share of their box, as the knob of a switch does. */
const DENSEST = 0.72;
/** At least this share of a chip is its fill. */
const FILLED = 0.45;

export interface Label {
  place: BoxPair;
  /** Measured on the lifted copies. */
  words: MeasuredWord[];
}

function pixelsIn({ image, packed }: Raster, { x, y, width, height }: Box): number[] {
  return Array.from({ length: width * height }, (_, i) => packed[(y + (i / width | 0)) * image.width + x + i % width]);
}

/** The colour that much of a chip has, if there is one and it is not that of the ground. */
function fillOf(raster: Raster, { box, background }: Mark): number | undefined {
  const pixels = pixelsIn(raster, grow(box, -1)), shadeOf = (rgba: number): number => luma(rgba) >> 3;
  const usual = commonest(pixels.map(shadeOf)), fill = medianColor(pixels.filter((rgba) => shadeOf(rgba) === usual));
  const filled = pixels.filter((rgba) => lossyGap(rgba, fill) <= 8 + 4 * raster.loss).length;
  return filled >= FILLED * pixels.length && lossyGap(fill, background) > 3 + raster.loss ? fill : undefined;
}

/** A copy of a window in which all is `fill` but the inside of the chip there, which is taken to be convex. */
function lifted(raster: Raster, window: Box, fill: number, ground: number): Raster {
  const { width, height } = window, pixels = pixelsIn(raster, window), image = createImage(width, height);
  const isOfChip = (rgba: number): boolean => 2 * lossyGap(rgba, ground) > lossyGap(fill, ground);
  const rows = Array.from({ length: height }, (_, y) => pixels.slice(y * width, (y + 1) * width));
  const lefts = rows.map((row) => row.some(isOfChip) ? row.findIndex(isOfChip) : width);
  const rights = rows.map((row) => width - 1 - row.findLastIndex(isOfChip));
  // The rim is a blend with the ground, so the inside starts a pixel further in than any of three rows does.
  const insetAt = (insets: number[], y: number): number =>
    1 + Math.max(Math.min(width, ...insets.slice(0, y)), Math.min(width, ...insets.slice(y + 1)));
  const packed = packedPixels(image).fill(fill);
  rows.forEach((row, y) => {
    for (let x = insetAt(lefts, y), end = width - insetAt(rights, y); x < end; x++) packed[y * width + x] = row[x];
  });
  return { image, packed, loss: raster.loss, pairLoss: raster.pairLoss };
}

/** The box around what stands out most from a fill, if that may be letters. */
function inkBox({ image: { width }, packed }: Raster, fill: number): Box | undefined {
  const gaps = Array.from(packed, (rgba) => lossyGap(rgba, fill)), peak = gaps.reduce((a, b) => Math.max(a, b));
  const dotAt = (at: number): Box => boxBetween(at % width, at / width | 0, at % width + 1, (at / width | 0) + 1);
  if (peak < FAINTEST) return undefined;
  const dots = gaps.flatMap((gap, at) => gap > 0.4 * peak ? [dotAt(at)] : []), box = dots.reduce(union);
  const isSolid = 2 * box.width > box.height && dots.length > DENSEST * area(box);
  return box.height >= SHORTEST && box.height <= TALLEST && !isSolid ? box : undefined;
}

/** As the glyph went that it was taken for, or else as its neighbours did. */
function shiftOf(found: Correspondence, box: Box): Point {
  const pair = found.overlapping("source", box).find(({ source }) => contains(grow(source, 2), box));
  const glyph = minBy(pair?.fit?.glyphs ?? [], ({ from }) => Math.abs(from - box.x));
  return pair
    ? { x: Math.round(glyph?.dx ?? pair.target.x - pair.source.x), y: pair.target.y - pair.source.y }
    : found.likelyShifts(box, "source")[0];
}

function labelOf(found: Correspondence, chip: Mark, noise: NoiseModel): Label | undefined {
  const by = shiftOf(found, chip.box), window = grow(chip.box, PLAY), there = translate(window, by.x, by.y);
  const isInView = contains(fullBox(found.source.image), window) && contains(fullBox(found.target.image), there);
  const color = isInView ? fillOf(found.source, chip) : undefined;
  if (color === undefined) return undefined;
  const source = lifted(found.source, window, color, chip.background), ink = inkBox(source, color);
  // A letter that touches the rim is cut by it, at another place in each image.
  const box = ink && intersect(ink, grow(fullBox(window), -PLAY - 4, 0));
  if (!box || area(box) === 0 || !contains(grow(fullBox(window), -PLAY), box)) return undefined;
  const target = lifted(found.target, there, color, chip.background);
  const fit = fitLine(source, box, target, STILL, { isTextured: false, isHinted: true });
  const line: SceneObject = { kind: "text", box, color, spread: 0, regular: true, children: [] };
  return fit && {
    place: { source: translate(box, window.x, window.y), target: translate(box, there.x, there.y) },
    words: measureWords({ source, target }, { objects: [line], source: box, target: box, fit }, noise),
  };
}

/** The labels of some chips of the source, each fitted to the target's. */
export function findLabels(found: Correspondence, chips: Mark[], noise: NoiseModel): Label[] {
  return chips.flatMap((chip) => labelOf(found, chip, noise) ?? []);
}
