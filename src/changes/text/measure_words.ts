// The words of a paired text, each with its strokes and with how its glyphs fit.
import { median, sum } from "../../collections.ts";
import { bottomEdge, type Box, boxBetween, grow, union } from "../../image/box.ts";
import type { BoxPair, Side } from "../edit.ts";
import type { Raster } from "../segment/scene.ts";
import { isCopy, type Pair } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import { fitLine, type GlyphFit, type LineFit } from "./glyphs.ts";
import { type Ink, inkOf, virtualObject } from "./ink.ts";
import { isBeside } from "./pair_lines.ts";
import type { Span } from "./strip.ts";
import { measureStrokes } from "./strokes.ts";
import type { MeasuredWord } from "./style.ts";
import type { WordPair } from "./words.ts";

/** No two characters mismatch as little as this. */
const SAME_FIGURE = 0.1;

function spanBox({ ink: { box, object }, from, to }: Span): Box {
  return boxBetween(box.x + from, object.box.y, box.x + to, bottomEdge(object.box));
}

/** Some columns of the image, as far as a line's ink has them. */
function spanIn(ink: Ink, from: number, to: number): Span {
  const column = (x: number): number => Math.max(0, Math.min(ink.box.width, Math.round(x) - ink.box.x));
  return { ink, from: column(from), to: column(to) };
}

export function placeOf(words: MeasuredWord[]): BoxPair {
  const around = (side: "source" | "target", strokes: "a" | "b"): Box =>
    words.map((word) => word[side].length === 1 ? word[strokes].box : word[side].map(spanBox).reduce(union)).reduce(
      union,
    );
  return { source: around("source", "a"), target: around("target", "b") };
}

/** Cuts a list wherever `isBreak` says so of two neighbours. */
export function splitWhere<Item>(items: Item[], isBreak: (before: Item, after: Item) => boolean): Item[][] {
  const parts: Item[][] = [];
  items.forEach((item, i) => i > 0 && !isBreak(items[i - 1], item) ? parts.at(-1)!.push(item) : parts.push([item]));
  return parts;
}

export function startsLine(before: MeasuredWord, after: MeasuredWord, side: "source" | "target"): boolean {
  return !isBeside(before[side].at(-1)!.ink.object.box, after[side][0].ink.object.box);
}

/** The words of a pair, each with its glyphs. Those of a line that was fitted whole are cut where its spaces are. */
export function measureWords(
  { source, target }: Record<Side, Raster>,
  { objects: [object], target: there, fit, words }: Pair,
  noise: NoiseModel,
): MeasuredWord[] {
  const measured = (word: WordPair): MeasuredWord => ({
    ...word,
    a: measureStrokes(word.source[0]),
    b: measureStrokes(word.target[0]),
  });
  if (!fit) {
    return words!.map(measured).map((word) => {
      const { a, b, source: [{ ink }] } = word,
        isLikeSized = word.source.length + word.target.length === 2 && Math.abs(Math.log(b.sigmaY / a.sigmaY)) < 0.25;
      const shift = { x: b.box.x - a.box.x, y: Math.round(b.y - a.y) },
        box = { ...a.box, y: ink.object.box.y, height: ink.object.box.height };
      if (!isLikeSized) return word;
      const fitWith = (isHinted: boolean): LineFit | undefined =>
        fitLine(source, box, target, shift, { isTextured: ink.object.spread > 2, isHinted });
      const plain = fitWith(noise.isInexact);
      // One rasteriser puts text on whole rows, but not a logo.
      const isBetweenRows = !noise.isInexact && word.mismatch < SAME_FIGURE && shift.y !== 0 &&
        (!plain || median(plain.glyphs.map(({ misfit }) => misfit)) > PARAMETERS.glyphFloor);
      const own = isBetweenRows ? fitWith(true) : plain;
      if (!own) return word;
      // A solid figure has no strokes to measure a misfit by.
      if (noise.isInexact && word.letters === 1 && own.glyphs.length <= 3 && word.mismatch < SAME_FIGURE) {
        return { ...word, glyphs: own.glyphs.map((glyph) => ({ ...glyph, misfit: 0, evidence: undefined })) };
      }
      // What the target's word has beyond the source's glyphs is another character too.
      const [first, last] = [own.glyphs[0], own.glyphs.at(-1)!], least = Math.max(2.5, 0.2 * box.height);
      if (first.from + first.dx - b.box.x >= least) first.misfit = 1, first.evidence = undefined;
      if (b.box.x + b.box.width - last.to - last.dx >= least) last.misfit = 1, last.evidence = undefined;
      return { ...word, glyphs: own.glyphs };
    });
  }
  const [a, b] = [inkOf(source, object), inkOf(target, virtualObject(target, there, object, source))];
  // It was found before it was known whether one rasteriser drew both.
  const shift = { x: there.x - object.box.x, y: there.y - object.box.y };
  const refit = (isHinted: boolean): LineFit | undefined =>
    fitLine(source, object.box, target, shift, { isTextured: object.spread > 2, isHinted });
  const strict = noise.isInexact ? undefined : refit(false);
  const isSnapped = strict && median(strict.glyphs.map(({ misfit }) => misfit)) < PARAMETERS.glyphFloor;
  const worst = (glyphs: GlyphFit[]): number => Math.max(...glyphs.map(({ misfit }) => misfit));
  /** A word may have a colour of its own, or have been nudged, which one fit of the whole line cannot follow. */
  const alone = (glyphs: GlyphFit[], _: number, all: GlyphFit[][]): GlyphFit[] => {
    if (all.length === 1 || worst(glyphs) < PARAMETERS.glyphFloor || worst(glyphs) >= 1) return glyphs;
    const box = boxBetween(glyphs[0].from, object.box.y, glyphs.at(-1)!.to, bottomEdge(object.box));
    // A pale control is measured badly beside a label in another colour, though it may have its very pixels.
    const around = grow(box, Math.ceil(0.4 * box.height), 1);
    const copied = all.flat().find(({ dx }) => dx % 1 === 0 && isCopy(source, target, around, { ...shift, x: dx }));
    if (copied) return glyphs.map((glyph) => ({ ...glyph, dx: copied.dx, misfit: 0, stray: 0, evidence: undefined }));
    const own = fitLine(
      source,
      box,
      target,
      { x: Math.round(glyphs[0].dx), y: shift.y },
      { isTextured: object.spread > 2, isHinted: !isSnapped },
    );
    return own && worst(own.glyphs) < 0.5 * worst(glyphs) ? own.glyphs : glyphs;
  };
  const line = isSnapped ? strict : (strict && shift.y !== 0 && refit(true)) || fit;
  return splitWhere(line.glyphs, (_, { startsWord }) => startsWord).map(alone).map((glyphs) => {
    const [first, last] = [glyphs[0], glyphs.at(-1)!];
    const spans = {
      source: [spanIn(a, first.from, last.to)],
      target: [spanIn(b, first.from + first.dx, last.to + last.dx)],
    };
    const gaps = last.to - first.from - sum(glyphs, ({ from, to }) => to - from);
    return {
      ...measured({ ...spans, letters: glyphs.length, gaps, columns: last.to - first.from, mismatch: 0 }),
      glyphs,
    };
  });
}
