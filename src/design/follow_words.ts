/** From one word of a text that was found in a design to all the others, however the design wraps them. */
import { minBy, sum } from "../collections.ts";
import { type Edges, expand, hullOf } from "../image/edges.ts";
import type { Font, PageText } from "../page/layout.ts";
import { FILTER_REACH, type FilteredPatch } from "../align/band_pass.ts";
import type { Lettering, Stencil } from "./lettering.ts";
import { climb, type Freedom, type Pattern, type PatternFit, placed, type Pose } from "../align/pattern.ts";
import { Scanner } from "../align/scan.ts";

/** A text of the page at one place in the design. Lengths are in the design's pixels. */
export interface TextMatch {
  /** What it was drawn in. The design's size and added tracking are in the words' poses. */
  font: Font;
  /** Undefined for a word that is not there. */
  words: (PatternFit | undefined)[];
  /** The mean correlation of its characters, with 0 for those that are not there. */
  score: number;
  /** Around the ink of each word that is there. */
  inks: Edges[];
  edges: Edges;
}

/** Points to the em, to find a word and to judge it. */
const COARSE = 9.5, FINE = 20;
/** A longer word is found by its start, which a slight error of size does not spoil. */
const PROBE_LENGTH = 8;
/** Under this a word is not there. One that fits nearly as well as the first is looked for no further. */
const LEAST_WORD = 0.55, NEARLY = 0.07;
/** The distance between two lines, in ems. */
const TIGHTEST = 0.8, LOOSEST = 2.7;

/** Takes out what runs right through a patch, as an underline or a box's edge does. */
function withoutLines(patch: FilteredPatch): FilteredPatch {
  const { values, width } = patch;
  for (let row = 0; row < values.length; row += width) {
    const first = values[row + FILTER_REACH],
      isLike = (at: number): boolean => Math.abs(values[at] - first) < 0.1 * Math.abs(first);
    if (![0, 1, 2, 3].every((i) => isLike(row + FILTER_REACH + i) && isLike(row + width - 1 - FILTER_REACH - i))) {
      continue;
    }
    for (let at = row; at < row + width; at++) values[at] -= first;
  }
  return patch;
}

export class WordReader {
  readonly scanner: Scanner;
  readonly lettering: Lettering;

  constructor(scanner: Scanner, lettering: Lettering) {
    [this.scanner, this.lettering] = [scanner, lettering];
  }

  /** The design around a word, and the word at the same resolution. */
  closeUp(stencil: Stencil, pose: Pose): [FilteredPatch, Pattern] {
    const step = Math.max(1, pose.size / FINE), pattern = stencil.pattern(pose.size / step);
    const around = expand(placed(pattern.edges, pose, pattern.lastGlyph), 0.3 * pose.size, 0.15 * pose.size);
    return [withoutLines(this.scanner.picture.bandPass(around, step)), pattern];
  }

  refine(stencil: Stencil, pose: Pose, free?: Freedom): PatternFit {
    return climb(...this.closeUp(stencil, pose), pose, free);
  }

  /** Rough places for the start of a word's baseline in a window. */
  scan(
    stencil: Stencil,
    shape: Pick<Pose, "size" | "tracking">,
    window: Edges,
    most: number,
    free?: Freedom,
  ): PatternFit[] {
    const pattern = stencil.pattern(
      shape.size / Scanner.stepNear(shape.size / COARSE),
      Math.min(PROBE_LENGTH, stencil.count),
    );
    return this.scanner.scan(pattern, shape, window, most, free);
  }

  /** The words of the text must have been prepared in this font. */
  follow(text: PageText, font: Font, seed: number, first: PatternFit): TextMatch {
    const stencils = text.words.map((word) => this.lettering.get(word.text, font)), { size, tracking } = first;
    const words: TextMatch["words"] = text.words.map((_, i) => i === seed ? first : undefined);
    const space = this.lettering.get(" ", font).advance(tracking) * size, sign = Math.sign(first.score);
    const strength = (fit: PatternFit | undefined): number => sign * (fit?.score ?? 0);
    const beside = (from: number, pose: Pose, to: number): Pose => {
      const [a, b] = [from, to].sort((a, b) => a - b), gap = text.words[b].start > text.words[a].end ? space : 0;
      const isRightward = to > from !== text.isRightToLeft;
      return {
        ...pose,
        x: pose.x + (isRightward ? 1 : -1) * (gap + stencils[isRightward ? from : to].advance(tracking) * size),
      };
    };
    const within = (word: number, window: Edges, most: number): PatternFit[] =>
      this.scan(stencils[word], first, window, most).map((fit) => this.refine(stencils[word], fit)).filter((fit) =>
        strength(fit) >= LEAST_WORD
      );

    const tops = text.words.map(({ edges }) => edges[1]), pitches: number[] = [];
    const pagePitch = tops.map((top) => (top - tops[0]) / text.font.size).find((pitch) => pitch > 0.5);
    for (const way of [-1, 1]) {
      let last: Pose = first, reach = 0.5 * size, misses = 0;
      let line = [
        Math.min(...words.map((fit) => fit && Math.abs(fit.y - first.y) < size / 2 ? fit.x : Infinity)),
        first.x,
      ];
      for (let word = seed + way; word >= 0 && word < words.length && misses < 4; word += way) {
        const expected = beside(word - way, last, word),
          { x, y } = expected,
          found = [this.refine(stencils[word], expected)];
        // A short word fits in many places, so the one after it has a say.
        const support = (fit: PatternFit): number => {
          const next = stencils[word + way], own = stencils[word].count, more = next ? Math.max(0, 5 - own) : 0;
          const backing = more && Math.max(strength(this.refine(next, beside(word, fit, word + way))), LEAST_WORD);
          return (own * strength(fit) + more * backing) / (own + more) - 0.03 * Math.abs(fit.y - y) / size;
        };
        const isGood = (fit: PatternFit): boolean => strength(fit) >= Math.min(0.95, strength(first)) - NEARLY;
        if (!isGood(found[0]) && way > 0) {
          const pitch = pitches.at(-1) ?? (pagePitch ?? 1.5) * size;
          found.push(this.refine(stencils[word], { ...expected, x: line[0], y: y + pitch }));
        }
        if (!found.some(isGood)) {
          const wide = Math.max(line[1] - line[0], (way > 0 ? 12 : 40) * size),
            [near, far] = [y + way * TIGHTEST * size, y + way * LOOSEST * size];
          found.push(
            ...within(word, expand([x, y, x, y], reach, 0.1 * size), 2),
            ...within(word, [line[0] - wide, Math.min(near, far), line[1] + wide, Math.max(near, far)], 10)
              .filter((fit) => strength(fit) >= LEAST_WORD + 0.1),
          );
        }
        const good = found.filter((fit) => strength(fit) >= LEAST_WORD);
        const best = words[word] = good.length > 1
          ? minBy(good, (fit) => -support(fit) + 0.002 * Math.abs(fit.x - line[0]) / size)
          : good[0];
        last = best ?? expected;
        [reach, misses] = best ? [0.5 * size, 0] : [reach + 3 * size, misses + 1];
        const isNewLine = Math.abs(last.y - y) > size / 2;
        if (isNewLine) pitches.push(Math.abs(last.y - y));
        line = isNewLine ? [last.x, last.x] : [Math.min(line[0], last.x), Math.max(line[1], last.x)];
      }
    }
    const inks = words.flatMap((fit, i) => fit ? [placed(stencils[i].ink, fit, stencils[i].count - 1)] : []);
    const score = sum(words.keys(), (i) => stencils[i].count * strength(words[i])) /
      sum(stencils, ({ count }) => count);
    return { font, words, score, inks, edges: hullOf(inks) };
  }
}
