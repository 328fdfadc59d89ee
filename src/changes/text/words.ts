// Pairs the words of two settings of a text, wherever their lines break.
import { sum } from "../../collections.ts";
import type { Ink } from "./ink.ts";
import { createStrip, type Glyph, type Sampling, type Span, spanMoments, type Strip, wholeSpan } from "./strip.ts";
import { warp } from "./warp.ts";

export interface WordPair {
  /** One span each, unless words that differ run over a line break. */
  source: Span[];
  target: Span[];
  /** The number of letters, or of clusters of them, in the setting that has more. */
  letters: number;
  /** The blank pixels between the source's letters. */
  gaps: number;
  /** Its length in the source's strip. */
  columns: number;
  /** How unlike they are at the worst place, over about the width of a letter. */
  mismatch: number;
}

/** Columns in the width of a letter. */
const LETTER = 6;
const DOUBT = 0.4, HOPELESS = 2.5;
/** The same words cost up to 0.5 for each column however they are set, and other words about 1.1. */
const OTHER_WORDS = 0.8;

function worstWindow(costs: Float32Array, from: number, to: number): number {
  let window = 0, worst = 0;
  for (let i = from; i < to; i++) {
    window += costs[i] - (i - LETTER >= from ? costs[i - LETTER] : 0);
    if (window > worst) worst = window;
  }
  return worst / LETTER;
}

function spansOf(glyphs: Glyph[]): Span[] {
  const spans: Span[] = [];
  for (const { ink, from, to } of glyphs) {
    if (spans.at(-1)?.ink === ink) spans.at(-1)!.to = to;
    else spans.push({ ink, from, to });
  }
  return spans;
}

/** The places at which both strips have a gap, and at least one has a space: as the glyphs that come next. */
function sharedBreaks(a: Strip, b: Strip, map: Int32Array): [number, number][] {
  const breaks: [number, number][] = [[0, 0]];
  const gapAt = ({ glyphs }: Strip, i: number): number => (glyphs[i - 1].end + glyphs[i].start) / 2;
  for (let i = 1, j = 1; i < a.glyphs.length && j < b.glyphs.length; i++) {
    const column = map[Math.min(a.length - 1, Math.floor(gapAt(a, i)))] + 0.5;
    while (j + 1 < b.glyphs.length && Math.abs(gapAt(b, j + 1) - column) <= Math.abs(gapAt(b, j) - column)) j++;
    const meets = column >= b.glyphs[j - 1].end - 1 && column <= b.glyphs[j].start + 1;
    if (meets && (a.glyphs[i].startsWord || b.glyphs[j].startsWord)) breaks.push([i, j++]);
  }
  return [...breaks, [a.glyphs.length, b.glyphs.length]];
}

/** How much wider the target is than its height would have it, if that is little enough to be the same text. */
function stretchOf(source: Span[], target: Span[]): number {
  const [a, b] = [source[0], target[0]].map(spanMoments), stretch = b.sigmaX / a.sigmaX / (b.sigmaY / a.sigmaY);
  return source.length === 1 && target.length === 1 && Math.abs(Math.log(stretch)) < 0.25 ? stretch : 1;
}

/** How unlike two words are on their own, at the best of a few ways to sample them. */
export function mismatchAlone(source: Span[], target: Span[]): number {
  const a = createStrip(source, { isWord: true }),
    stretch = stretchOf(source, target),
    samplings: Sampling[] = [{ stretch }, { stretch, phase: 0.5 }];
  const [own, other] = [source[0], target[0]].map(spanMoments), scale = other.sigmaX / own.sigmaX;
  // One comma, hinted away, changes the spread of a short word; its length does not.
  if (source.length === 1 && target.length === 1 && Math.abs(Math.log(scale)) < 0.05) {
    for (const lift of [0, -0.5, 0.5]) samplings.push({ like: { y: other.y + lift, sigmaY: own.sigmaY * scale } });
  }
  let least = Infinity;
  for (const sampling of a.length > 0 ? samplings : []) {
    const b = createStrip(target, { ...sampling, isWord: true });
    if (b.length > 0) least = Math.min(least, worstWindow(warp(a, b)!.costs, 0, a.length));
    if (least <= DOUBT || least > HOPELESS) break;
  }
  return least;
}

/**
 * Words that seem more unlike than `DOUBT` get a second look, since the rest of a line sways how they are sampled. With
 * `mustBeSame`, texts that start with other words have no pairs.
 */
export function pairWords(source: Ink[], target: Ink[], mustBeSame: boolean): WordPair[] {
  const [own, other] = [source.map(wholeSpan), target.map(wholeSpan)];
  const a = createStrip(own), b = createStrip(other, { stretch: stretchOf(own, other) });
  const warped = a.length > 0 && b.length > 0 && warp(a, b, mustBeSame ? OTHER_WORDS : Infinity);
  if (!warped) return [];
  const { map, costs } = warped, breaks = sharedBreaks(a, b, map);
  return breaks.slice(1).map(([endA, endB], k) => {
    const [startA, startB] = breaks[k], own = a.glyphs.slice(startA, endA), other = b.glyphs.slice(startB, endB);
    const from = Math.max(0, Math.floor(own[0].start) - 2), to = Math.min(a.length, Math.ceil(own.at(-1)!.end) + 2);
    const gaps = sum(own.slice(1).keys(), (i) => own[i + 1].startsWord ? 0 : own[i + 1].from - own[i].to);
    const pair = {
      gaps,
      source: spansOf(own),
      target: spansOf(other),
      letters: Math.max(own.length, other.length),
      columns: to - from,
    };
    const mismatch = worstWindow(costs, from, to);
    const isDoubtful = mismatch > DOUBT;
    return { ...pair, mismatch: isDoubtful ? Math.min(mismatch, mismatchAlone(pair.source, pair.target)) : mismatch };
  });
}
