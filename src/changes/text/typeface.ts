// Tells another size or weight from another typeface: brought to one size, the glyphs of one typeface fit each other.
import { median, sum } from "../../collections.ts";
import type { Edit } from "../edit.ts";
import { PARAMETERS } from "../parameters.ts";
import { mismatchAlone } from "./words.ts";
import { bottomEdge, type Box, fullBox, grow, intersect, rightEdge, type Size } from "../../image/box.ts";
import { luma } from "../../image/color.ts";
import { createImage, packedPixels } from "../../image/image.ts";
import type { Raster } from "../segment/scene.ts";
import { fitLine } from "./glyphs.ts";
import { lengthOf, type MeasuredWord, type Ratios, ratiosOf } from "./style.ts";

const MARGIN = 10;

/** Larger text is reduced to this standard deviation of its height, at which a bolder stroke still covers a lighter. */
const LARGEST_SIGMA = 3.4;

/** `size` pixels of a raster about a centre, each of which stands for `scale` of its own. */
function redrawn(raster: Raster, size: Size, centre: number[], scale: number[]): Raster {
  const image = createImage(size.width, size.height), { width, height, data } = raster.image;
  const taps = Math.max(1, Math.round(scale[1])), sums = new Float64Array(image.data.length);
  const placeOf = (axis: number, tap: number, count: number, limit: number): number =>
    Math.max(0, Math.min(limit - 1.001, centre[axis] + ((tap + 0.5) / taps - count / 2) * scale[axis]));
  const columns = Float64Array.from({ length: taps * size.width }, (_, x) => placeOf(0, x, size.width, width));
  for (let y = 0; y < taps * size.height; y++) {
    const v = placeOf(1, y, size.height, height), down = v - (v | 0), row = 4 * (y / taps | 0) * size.width;
    for (let x = 0; x < columns.length; x++) {
      const u = columns[x], across = u - (u | 0), at = row + 4 * (x / taps | 0);
      for (let channel = 0, i = 4 * ((v | 0) * width + (u | 0)), k = i + 4 * width; channel < 3; channel++, i++, k++) {
        const upper = data[i] + across * (data[i + 4] - data[i]);
        sums[at + channel] += upper + down * (data[k] + across * (data[k + 4] - data[k]) - upper);
      }
    }
  }
  for (let at = 0; at < sums.length; at++) image.data[at] = (at & 3) === 3 ? 255 : sums[at] / (taps * taps) + 0.5;
  return { ...raster, image, packed: packedPixels(image) };
}

/** What a word's glyphs typically leave over, once the target's is as wide and as tall as the source's. */
function misfitAtOneSize(source: Raster, target: Raster, { a, b, source: [{ ink }] }: MeasuredWord): number {
  const step = Math.max(1, a.sigmaY / LARGEST_SIGMA), taller = b.sigmaY / a.sigmaY;
  const box = { x: MARGIN, y: MARGIN, width: Math.ceil(a.box.width / step), height: Math.ceil(a.box.height / step) };
  const middle = ({ x, width }: Box): number => x + (width - 1) / 2,
    size = grow(box, MARGIN),
    y = a.box.y + (a.box.height - 1) / 2;
  const own = redrawn(source, size, [middle(a.box), y], [step, step]);
  const other = redrawn(target, size, [middle(b.box), b.y - 0.5 + (y + 0.5 - a.y) * taller], [
    step * b.box.width / a.box.width,
    step * taller,
  ]);
  const fit = fitLine(own, box, other, { x: 0, y: 0 }, { isTextured: ink.object.spread > 2, isHinted: true });
  return fit ? median(fit.glyphs.map(({ misfit }) => misfit)) : 1;
}

/** A run of words that seems to be in another size or weight. */
export interface Restyling extends Pick<Ratios, "width" | "cover"> {
  edits: Edit[];
  length: number;
  /** How much of its difference no size or weight accounts for. */
  unlikeness(): number;
}

/** How much more ink a run has than its width accounts for. */
function boldness({ width, cover }: Pick<Ratios, "width" | "cover">): number {
  return cover - 2 * width;
}

/** Two typefaces at one weight differ by less than this, and a light and a black of one typeface fit badly too. */
const BOLDEST_FACE = 0.5;

export function restylingOf(
  { source, target }: Record<"source" | "target", Raster>,
  run: MeasuredWord[],
  edits: Edit[],
  bias: Ratios,
): Restyling {
  const longest = run.filter(({ letters }) => letters >= 3).sort((a, b) => b.letters - a.letters).slice(0, 3);
  const ratios = ratiosOf(run),
    [width, height, cover] = (["width", "height", "cover"] as const).map((key) => ratios[key] - bias[key]);
  const bolder = boldness({ width, cover }),
    scaled = width * height > 0 ? Math.min(Math.abs(width), Math.abs(height)) : 0;
  // The weights began as a logistic regression on 976 runs from 159 pages. Hinting redraws small letters at each size, so
  // a run that grew in both directions is allowed more.
  let known: number | undefined;
  const unlikeness = (): number =>
    known ??= Math.abs(bolder) > BOLDEST_FACE
      ? 0
      : median(longest.map((word) => misfitAtOneSize(source, target, word))) +
        0.25 * Math.min(3, median(longest.map((word) => mismatchAlone(word.source, word.target)))) +
        0.6 *
          (Math.abs(width - height - 0.14 * bolder) - Math.abs(bolder) - scaled);
  return { edits, width, cover, length: lengthOf(run), unlikeness };
}

/** Another size is the commoner edit, so a typeface must win by this much: a hundred pixels of text that are 0.06 over. */
const PRIOR = 4;
const VOTERS = 5;

/** Makes `font` of the edits of runs that are unlike their old selves. One run says little, so those that changed alike vote. */
export function tellTypefaces(all: Restyling[]): void {
  const longest = all.toSorted((a, b) => b.length - a.length).slice(0, 200);
  for (const own of all) {
    const alike = [...new Set([...longest, own])].filter(({ width, cover }) =>
      Math.abs(width - own.width) < 0.1 && Math.abs(cover - own.cover) < 0.3
    );
    if (
      sum(alike.slice(0, VOTERS), ({ length, unlikeness }) => length * (unlikeness() - PARAMETERS.unlikeLimit)) <= PRIOR
    ) continue;
    for (const edit of own.edits) Object.assign(edit, { what: "font", from: undefined, to: undefined });
  }
}

/** Whether words that do not fit are in another typeface. That keeps their lengths in proportion, which other words do not. */
export function isOtherTypeface(words: MeasuredWord[], isWellFitted: (word: MeasuredWord) => boolean): boolean {
  const length = sum(words, ({ columns }) => columns), mismatch = median(words.map(({ mismatch }) => mismatch));
  const unlike = sum(
    words,
    (word) => word.mismatch > PARAMETERS.typefaceLimit && !isWellFitted(word) ? word.columns : 0,
  );
  const isSame = (word: MeasuredWord): boolean =>
    word.letters >= 3 && (word.mismatch < 0.2 || word.glyphs?.every(({ misfit }) => misfit < 0.1) === true) &&
    isWellFitted(word);
  if (length < 24 || unlike < 0.6 * length || words.some(isSame)) return false;
  // Words that still pair up are measured as a style, and then put to the vote.
  if (words.every(({ mismatch }) => mismatch <= PARAMETERS.restyledWordLimit)) return false;
  const stretches = words.map(({ a, b }) => Math.log(b.box.width / a.box.width)), usual = median(stretches);
  return words.length >= 3
    ? mismatch < 2.2 && stretches.filter((stretch) => Math.abs(stretch - usual) < 0.15).length >= 0.7 * words.length
    : words.length > 1 && mismatch < 1.6 && Math.abs(usual) >= 0.035 && Math.abs(usual) < 0.3 && words[0].letters >= 3;
}

/**
 * Whether the words that do not fit are most of a text, keep their letters, and all have more ink or all less. Other
 * digits have more here and less there. `usual` is what the two rasterisers do to all ink.
 */
export function isHeavierFace(words: MeasuredWord[], unfit: Set<MeasuredWord>, usual: number): boolean {
  const lettersOf = (some: Iterable<MeasuredWord>): number => sum(some, ({ letters }) => letters);
  if (lettersOf(unfit) < Math.max(6, 0.7 * lettersOf(words))) return false;
  const covers = [...unfit].map((word) => ratiosOf([word]).cover - usual);
  return [...unfit].every(({ mismatch }) => mismatch > 0 && mismatch <= PARAMETERS.restyledWordLimit) &&
    Math.abs(median(covers)) > 0.12 && covers.every((cover) => cover * covers[0] > 0);
}

/** How far the strokes in some boxes lean, by their structure tensor. */
function leanOf({ image, packed }: Raster, boxes: Box[]): number {
  let across = 0, mixed = 0;
  for (const box of boxes.map((box) => intersect(box, grow(fullBox(image), -1)))) {
    for (let y = box.y; y < bottomEdge(box); y++) {
      for (let at = y * image.width + box.x, end = y * image.width + rightEdge(box); at < end; at++) {
        const dx = luma(packed[at + 1]) - luma(packed[at - 1]);
        across += dx * dx, mixed += dx * (luma(packed[at + image.width]) - luma(packed[at - image.width]));
      }
    }
  }
  return mixed / (across || 1);
}

/** Whether a text is in italics in one image only. An oblique keeps each letter's width and ink, and so all but fits. */
export function isSlanted({ source, target }: Record<"source" | "target", Raster>, words: MeasuredWord[]): boolean {
  if (
    sum(words, ({ letters }) => letters) < 4 ||
    words.some(({ glyphs }) => glyphs && median(glyphs.map(({ misfit }) => misfit)) < 0.12)
  ) {
    return false;
  }
  if (median(words.map(({ mismatch }) => mismatch)) > PARAMETERS.restyledWordLimit) return false;
  const [from, to] = [leanOf(source, words.map(({ a }) => a.box)), leanOf(target, words.map(({ b }) => b.box))];
  return Math.abs(to - from) > PARAMETERS.lean && Math.max(from, to) > PARAMETERS.lean;
}
