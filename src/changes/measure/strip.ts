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

/** The stretches of inked columns. Faint fringes between two letters do not join them. */
function inkedSpans({ ink, from, to }: Span): Span[] {
  const { peaks } = ink, spans: Span[] = [], reach = Math.ceil(2 * ink.moments.sigmaY);
  for (let x = from, start = -1; x <= to; x++) {
    let around = 0;
    if (x < to && peaks[x] > 0) {
      for (let i = Math.max(from, x - reach); i < Math.min(to, x + reach + 1); i++) {
        if (peaks[i] > around) around = peaks[i];
      }
    }
    const inked = x < to && peaks[x] > Math.max(0.28 * around, 1 + ink.scene.pairLoss);
    if (inked && start < 0) start = x;
    if (!inked && start >= 0) spans.push({ ink, from: start, to: x }), start = -1;
  }
  return spans;
}

/** Groups letters into words. A space is wider than the usual gap between letters, however far apart those are set. */
function groupWords(letters: Span[], sigma: number): Span[][] {
  const gaps = letters.slice(1).map((letter, i) => letter.from - letters[i].to);
  const usual = gaps.length >= 4 ? Math.min(median(gaps), 1.2 * sigma) : 0;
  const space = Math.max(2.5, 1.05 * sigma, usual + 0.6 * sigma), words: Span[][] = [];
  letters.forEach((letter, i) => i > 0 && gaps[i - 1] < space ? words.at(-1)!.push(letter) : words.push([letter]));
  return words;
}

/** Samples the rows of each pixel column of a span, with a tent filter. */
function sampleRows({ ink: { box, values }, from, to }: Span, centre: number, sigma: number): Float32Array {
  const out = new Float32Array((to - from) * ROWS),
    pitch = 2 * REACH * sigma / (ROWS - 1),
    radius = Math.max(1.4, 1.1 * pitch);
  for (let row = 0; row < ROWS; row++) {
    const middle = centre - box.y - 0.5 + (row - (ROWS - 1) / 2) * pitch;
    for (let y = Math.max(0, Math.ceil(middle - radius)); y < box.height && y < middle + radius; y++) {
      const weight = (1 - Math.abs(y - middle) / radius) / radius;
      for (let x = from, at = y * box.width + from, i = row; x < to; x++, at++, i += ROWS) {
        out[i] += weight * values[at];
      }
    }
  }
  return out;
}

/**
 * Appends the columns of a word, smoothed across and scaled to one strength. They are counted from its centre of mass,
 * so that they fall on the same parts of its letters wherever it stands among the pixels.
 */
function appendWord(
  columns: number[],
  word: Span,
  { centre, sigma, step, phase }: Record<"centre" | "sigma" | "step" | "phase", number>,
): void {
  const radius = Math.max(1.7, 1.7 * step), { x: offset, width } = word.ink.box;
  const from = Math.max(0, word.from - 1),
    to = Math.min(width, word.to + 1),
    rows = sampleRows({ ...word, from, to }, centre, sigma);
  const anchor = momentsOf(word.ink, from, to).x - offset + phase * step, first = columns.length;
  const sums = new Float64Array(ROWS);
  let mass = 1e-6, energy = 1e-6;
  const [lowest, highest] = [
    Math.min(0, Math.ceil((word.from - anchor) / step)),
    Math.max(0, Math.floor((word.to - anchor) / step)),
  ];
  for (let column = lowest - MARGIN; column <= highest + MARGIN; column++) {
    const middle = anchor - 0.5 + column * step;
    const left = Math.max(from, Math.ceil(middle - radius)), right = Math.min(to, middle + radius);
    sums.fill(0);
    for (let x = left; x < right; x++) {
      const weight = 1 - Math.abs(x - middle) / radius;
      for (let row = 0, at = (x - from) * ROWS; row < ROWS; row++) sums[row] += weight * rows[at + row];
    }
    for (let row = 0; row < ROWS; row++) {
      const value = sums[row];
      columns.push(value);
      mass += value, energy += value * value;
    }
  }
  for (let i = first; i < columns.length; i++) columns[i] *= mass / energy;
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
  const columns: number[] = [], glyphs: Glyph[] = [];
  spans.forEach((span, i) => {
    const own = moments[i].sigmaY, isAlike = Math.abs(Math.log(own / longest.sigmaY)) < 0.2;
    const sigma = Math.max(1.5, like?.sigmaY ?? (isAlike ? longest.sigmaY : own));
    const inked = inkedSpans(span);
    for (const letters of isWord && inked.length > 0 ? [inked] : groupWords(inked, sigma)) {
      const word = { ink: span.ink, from: letters[0].from, to: letters.at(-1)!.to },
        start = columns.length / ROWS + MARGIN;
      appendWord(columns, word, {
        centre: like?.y ?? moments[i].y,
        sigma,
        step: stretch * sigma / COLUMNS_PER_SIGMA,
        phase,
      });
      const scale = (columns.length / ROWS - MARGIN - start) / (word.to - word.from);
      for (const { ink, from, to } of letters) {
        const [first, last] = [start + (from - word.from) * scale, start + (to - word.from) * scale];
        glyphs.push({ ink, from, to, start: first, end: last, startsWord: from === word.from });
      }
    }
  });
  return { length: columns.length / ROWS, samples: new Float32Array(columns), glyphs };
}
