// What the words that both images have say about the two as a whole.
import { median, quantile, sum } from "../../collections.ts";
import { bottomEdge, fullBox, intersect, rightEdge } from "../../image/box.ts";
import { RESTYLED_WORD_LIMIT, type TextEvidence } from "../noise/model.ts";
import { widestGap } from "../noise/patches.ts";
import type { Pair } from "../pair/pairing.ts";
import { measureStrokes } from "./strokes.ts";
import { type Bias, lengthOf, type MeasuredWord, rasteriserBias, ratiosOf } from "./text_style.ts";

/** Text whose words typically mismatch by more than this has other letter shapes than a bolder or larger setting has. */
export const OTHER_TYPEFACE = 0.6;

export function measureWords({ words }: Pair): MeasuredWord[] {
  return words!.map((word) => ({ ...word, a: measureStrokes(word.source[0]), b: measureStrokes(word.target[0]) }));
}

/** Hinting and blur are a matter of pixels, so they distort large letters less than those of body text. */
export function coarseness({ a }: MeasuredWord): number {
  return Math.min(1, (3.6 / a.sigmaY) ** 1.5);
}

export function isSame({ mismatch, source, target }: MeasuredWord): boolean {
  return mismatch <= RESTYLED_WORD_LIMIT && source.length === 1 && target.length === 1;
}

/** Whether most of a word's pixels are the very same in both images, as they never are from two rasterisers. */
export function sharesPixels({ a, b, source: [{ ink: own }], target: [{ ink: other }] }: MeasuredWord): boolean {
  const [dx, dy] = [b.box.x - a.box.x, Math.round(b.y - a.y)], { words, image } = other.scene;
  let inked = 0, equal = 0;
  for (let y = a.box.y; y < bottomEdge(a.box); y++) {
    for (let x = a.box.x; x < rightEdge(a.box); x++) {
      if (own.values[(y - own.box.y) * own.box.width + x - own.box.x] === 0) continue;
      inked++,
        equal += Number(own.scene.words[y * own.scene.image.width + x] === words[(y + dy) * image.width + x + dx]);
    }
  }
  return equal >= 0.8 * inked;
}

/** What holds for the text of a page as a whole. */
export interface PageText {
  bias: Bias;
  /** Most of its words have other letter shapes. */
  isOtherTypeface: boolean;
  /** Most of its lines have the same pixels in both images, but for compression. */
  isDrawnAlike: boolean;
  /**
   * If its words have the very same places and sizes, and are only smoothed otherwise: how far that takes the pixels
   * of nine words in ten, as a share of their contrast.
   */
  smoothing?: number;
}

function measureSmoothing(words: MeasuredWord[]): number | undefined {
  const offset = ({ a, b }: MeasuredWord): number =>
    Math.max(Math.abs(b.x - a.x) / 8, Math.abs(b.y - a.y), Math.abs(b.sigmaY - a.sigmaY));
  if (words.length < 12 || quantile(words.map(offset), 0.95) >= 0.08) return undefined;
  const [{ source: [own], target: [other] }] = words, source = own.ink.scene.image, target = other.ink.scene.image;
  const shares = words.map(({ a, b }) => widestGap(target, source, intersect(b.box, fullBox(source)), 0, 0) / a.peak);
  return quantile(shares, 0.9);
}

/** What the lines that are set alike in both images say about their rasterisers. `copied` has the lengths of those that are equal outright. */
export function weighText(texts: MeasuredWord[][], copied: number[]): TextEvidence & PageText {
  const alike = texts.map((words) => words.filter(isSame))
    .filter((words) => sum(words, ({ letters }) => letters) >= 3)
    .map((words) => ({ words, ratios: ratiosOf(words) }))
    .filter(({ ratios }) => Math.abs(ratios.width) < 0.025 && Math.abs(ratios.spread) < 0.16);
  const redrawn = alike.filter(({ words, ratios }) =>
    (Math.abs(ratios.height) > 0.004 || median(words.map(({ mismatch }) => mismatch)) > 0.02) && !sharesPixels(words[0])
  );
  const mismatches = alike.flatMap(({ words }) => words.map((word) => word.mismatch / coarseness(word)));
  const all = texts.flat().filter(({ letters }) => letters >= 3).map(({ mismatch }) => mismatch);
  // By length, since the details of a photograph are many, short, and drawn alike by any program.
  const copies = copied.length, copiedLength = sum(copied, (width) => width);
  const redrawnLength = sum(redrawn, ({ words }) => lengthOf(words));
  const isMostlyCopied = copiedLength > redrawnLength;
  return {
    isOtherTypeface: all.length >= 12 && all.length > copies && median(all) > OTHER_TYPEFACE &&
      redrawn.length < 0.3 * texts.length &&
      median(all) < 2 * OTHER_TYPEFACE,
    isDrawnAlike: isMostlyCopied || (copies >= 3 && 4 * copiedLength > redrawnLength),
    smoothing: measureSmoothing(alike.flatMap(({ words }) => words)),
    exactLines: copies + alike.length - redrawn.length,
    redrawnLines: redrawn.length,
    // A few words say too little about the worst that another rasteriser can do.
    usualMismatch: isMostlyCopied ? 0.1 : mismatches.length < 12 ? 0.25 : quantile(mismatches, 0.9),
    bias: rasteriserBias(isMostlyCopied ? [] : alike),
  };
}
