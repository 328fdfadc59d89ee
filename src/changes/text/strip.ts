// Text as a sequence of columns, freed of its size, colour and line breaks, so that two settings of it can be aligned.
import { median } from "../../collections.ts";
import { type Ink, type Moments, momentsOf } from "./ink.ts";

/** Samples in a column, over this many standard deviations above and below the centre of the ink. */
export const ROWS = 10;
const REACH = 2.5;
/** Columns for each standard deviation: one for each pixel of 14 px text. */
export const COLUMNS_PER_SIGMA = 2.8;
/** Columns before and after each word, so that every gap between words is alike. */
const MARGIN = 2;
/** A column with less than this share of a stronger one near it does not join two letters. */
const FRINGE = 0.28;

/** A stretch of a line's columns, counted within its ink's box. */
export interface Span {
  ink: Ink;
  from: number;
  to: number;
}

export interface Strip {
  length: number;
  /** `ROWS` samples for each column. A typical stroke is 1. */
  samples: Float32Array;
  /** The letters, or clusters of letters that touch, each with its first column and the first past it. */
  glyphs: Glyph[];
}

export interface Glyph extends Span {
  start: number;
  end: number;
  startsWord: boolean;
}

/** Whether a column is more than a faint fringe of a stronger one near it. */
function isInked({ ink: { peaks, scene }, from, to }: Span, x: number, reach: number): boolean {
  const own = peaks[x];
  if (own <= 1 + scene.pairLoss) return false;
  if (own > FRINGE * 255) return true;
  for (let i = Math.max(from, x - reach), end = Math.min(to, x + reach + 1); i < end; i++) {
    if (own <= FRINGE * peaks[i]) return false;
  }
  return true;
}

/** The stretches of inked columns. */
function inkedSpans(span: Span): Span[] {
  const { ink, from, to } = span, spans: Span[] = [], reach = Math.ceil(2 * ink.moments.sigmaY);
  for (let x = from, start = -1; x <= to; x++) {
    const inked = x < to && isInked(span, x, reach);
    if (inked && start < 0) start = x;
    if (!inked && start >= 0) spans.push({ ink, from: start, to: x }), start = -1;
  }
  return spans;
}

/** The gap between the letters of a word. Of a few gaps, most may be spaces. */
export function usualGap(gaps: number[]): number {
  return gaps.length >= 4 ? median(gaps) : gaps.length >= 2 ? Math.min(...gaps) : 0;
}

/** Groups letters into words. A space is wider than the usual gap between letters, however far apart those are set. */
function groupWords(letters: Span[], sigma: number): Span[][] {
  const gaps = letters.slice(1).map((letter, i) => letter.from - letters[i].to);
  const usual = Math.min(usualGap(gaps), 1.2 * sigma);
  const space = Math.max(2.5, 1.05 * sigma, usual + 0.6 * sigma), words: Span[][] = [];
  letters.forEach((letter, i) => i > 0 && gaps[i - 1] < space ? words.at(-1)!.push(letter) : words.push([letter]));
  return words;
}

/** How a word is sampled: its rows about `centre`, and its columns `step` apart. */
type SamplingGrid = Record<"centre" | "sigma" | "step" | "phase", number>;

/** Samples the rows of each pixel column from `from` on, with a tent filter. The result is row by row. */
function sampleRows({ box, values }: Ink, from: number, count: number, { centre, sigma }: SamplingGrid): Float32Array {
  const out = new Float32Array(count * ROWS), { width, height } = box;
  const pitch = 2 * REACH * sigma / (ROWS - 1), radius = Math.max(1.4, 1.1 * pitch);
  for (let row = 0; row < ROWS; row++) {
    const middle = centre - box.y - 0.5 + (row - (ROWS - 1) / 2) * pitch;
    for (let y = Math.max(0, Math.ceil(middle - radius)); y < height && y < middle + radius; y++) {
      const weight = (1 - Math.abs(y - middle) / radius) / radius;
      for (let at = y * width + from, i = row * count, end = i + count; i < end; at++, i++) {
        out[i] += weight * values[at];
      }
    }
  }
  return out;
}

/**
 * The columns of a word, smoothed across and scaled to one strength. They are counted from its centre of mass, so that
 * they fall on the same parts of its letters wherever it stands among the pixels.
 */
function sampleWord(word: Span, grid: SamplingGrid): Float32Array {
  const { step, phase } = grid, radius = Math.max(1.7, 1.7 * step), { x: offset, width } = word.ink.box;
  const from = Math.max(0, word.from - 1), count = Math.min(width, word.to + 1) - from;
  const rows = sampleRows(word.ink, from, count, grid);
  const anchor = momentsOf(word.ink, from, from + count).x - offset + phase * step;
  const lowest = Math.min(0, Math.ceil((word.from - anchor) / step)) - MARGIN,
    highest = Math.max(0, Math.floor((word.to - anchor) / step)) + MARGIN;
  const out = new Float32Array((highest - lowest + 1) * ROWS);
  let mass = 1e-6, energy = 1e-6;
  for (let column = lowest, at = 0; column <= highest; column++, at += ROWS) {
    const middle = anchor - 0.5 + column * step - from, right = Math.min(count, Math.ceil(middle + radius)) | 0;
    // The ten rows are summed side by side, so that each weight is worked out once.
    let a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, i = 0, j = 0;
    for (let x = Math.max(0, Math.ceil(middle - radius)) | 0; x < right; x++) {
      const weight = 1 - Math.abs(x - middle) / radius;
      a += weight * rows[x], b += weight * rows[x + count], c += weight * rows[x + 2 * count];
      d += weight * rows[x + 3 * count], e += weight * rows[x + 4 * count], f += weight * rows[x + 5 * count];
      g += weight * rows[x + 6 * count], h += weight * rows[x + 7 * count], i += weight * rows[x + 8 * count];
      j += weight * rows[x + 9 * count];
    }
    out[at] = a, out[at + 1] = b, out[at + 2] = c, out[at + 3] = d, out[at + 4] = e;
    out[at + 5] = f, out[at + 6] = g, out[at + 7] = h, out[at + 8] = i, out[at + 9] = j;
    mass += a + b + c + d + e + f + g + h + i + j;
    energy += a * a + b * b + c * c + d * d + e * e + f * f + g * g + h * h + i * i + j * j;
  }
  for (let at = 0, scale = mass / energy; at < out.length; at++) out[at] *= scale;
  return out;
}

function concatenate(words: Float32Array[], length: number): Float32Array {
  if (words.length === 1) return words[0];
  const all = new Float32Array(length * ROWS);
  words.reduce((at, word) => (all.set(word, at), at + word.length), 0);
  return all;
}

export function wholeSpan(ink: Ink): Span {
  return { ink, from: 0, to: ink.box.width };
}

export function spanMoments({ ink, from, to }: Span): Moments {
  return to - from === ink.box.width ? ink.moments : momentsOf(ink, from, to);
}

export interface Sampling {
  /** Widens the columns, for text whose length tells its size better than its height does. */
  stretch?: number;
  /** Take it as one word, whatever its gaps. */
  isWord?: boolean;
  /** Moves the columns by this share of one. */
  phase?: number;
  /** The centre and size to sample at, if not its own. */
  like?: Pick<Moments, "y" | "sigmaY">;
}

/** Lays spans end to end. The lines of a paragraph share one size, which a short line would tell badly. */
export function createStrip(spans: Span[], { stretch = 1, isWord = false, phase = 0, like }: Sampling = {}): Strip {
  const moments = spans.map(spanMoments),
    longest = moments.reduce((best, own) => own.sigmaX > best.sigmaX ? own : best);
  const words: Float32Array[] = [], glyphs: Glyph[] = [];
  let length = 0;
  spans.forEach((span, i) => {
    const own = moments[i].sigmaY, isAlike = Math.abs(Math.log(own / longest.sigmaY)) < 0.2;
    const sigma = Math.max(1.5, like?.sigmaY ?? (isAlike ? longest.sigmaY : own));
    const inked = inkedSpans(span);
    for (const letters of isWord && inked.length > 0 ? [inked] : groupWords(inked, sigma)) {
      const word = { ink: span.ink, from: letters[0].from, to: letters.at(-1)!.to },
        start = length + MARGIN;
      const samples = sampleWord(word, {
        centre: like?.y ?? moments[i].y,
        sigma,
        step: stretch * sigma / COLUMNS_PER_SIGMA,
        phase,
      });
      words.push(samples), length += samples.length / ROWS;
      const scale = (length - MARGIN - start) / (word.to - word.from);
      for (const { ink, from, to } of letters) {
        const first = start + (from - word.from) * scale, last = start + (to - word.from) * scale;
        glyphs.push({ ink, from, to, start: first, end: last, startsWord: from === word.from });
      }
    }
  });
  return { length, samples: concatenate(words, length), glyphs };
}
