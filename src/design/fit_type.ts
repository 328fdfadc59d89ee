/** Which typeface, weight, size and letter spacing a design sets a text in. The page's own are kept unless others fit better. */
import { median, minBy, sum } from "../collections.ts";
import type { Typeface } from "../page/in_page_fonts.ts";
import type { Font, PageText } from "../page/layout.ts";
import type { TextMatch, WordReader } from "./follow_words.ts";
import type { Stencil } from "./lettering.ts";
import type { Freedom, PatternFit } from "../align/pattern.ts";

/** What a second hypothesis must add to the correlation of ten characters: in a sharp design, and in one of 12 px. */
const SHARP_MARGIN = 0.006, BLURRED_MARGIN = 0.02;
/** A text that fits better than this is in its own typeface. */
export const SAME_FACE = 0.97;
/** No rasteriser agrees with another better than this. */
const BEST_SCORE = 0.99;
const SAMPLE_WORDS = 3;

interface FontTrial {
  font: Font;
  fits: PatternFit[];
  score: number;
}

/** One font for each other way that a family draws its letters, the nearest in weight first. */
export function otherWeights(font: Font, typefaces: Typeface[]): Font[] {
  const weights = typefaces.find(({ family }) => family === font.family)?.weights ?? [];
  return [...new Set(weights)].filter((weight) => weight !== drawnWeight(font, typefaces))
    .sort((a, b) => Math.abs(a - font.weight) - Math.abs(b - font.weight)).map((weight) => ({ ...font, weight }));
}

/** The usual weight that draws the same letters as a font's. */
export function drawnWeight({ family, weight }: Pick<Font, "family" | "weight">, typefaces: Typeface[]): number {
  return typefaces.find((each) => each.family === family)
    ?.weights[Math.min(8, Math.max(0, Math.round(weight / 100) - 1))] ?? weight;
}

export function otherFamilies(font: Font, typefaces: Typeface[]): Font[] {
  const own = typefaces.find(({ family }) => family === font.family)?.signature;
  return typefaces.filter(({ signature }, i) =>
    signature !== own && typefaces.findIndex((other) => other.signature === signature) === i
  )
    .map(({ family }) => ({ ...font, family }));
}

export function wordsIn(text: PageText, font: Font): [string, Font][] {
  return [" ", ...text.words.map(({ text }) => text)].map((word) => [word, font]);
}

/** `scale` is the design's pixels for each CSS pixel. */
export async function fitType(
  reader: WordReader,
  text: PageText,
  match: TextMatch,
  typefaces: Typeface[],
  scale: number,
): Promise<TextMatch> {
  if (match.font.isUppercase && !text.font.isUppercase) {
    return await fitType(reader, { ...text, font: { ...text.font, isUppercase: true } }, match, typefaces, scale);
  }
  const { lettering } = reader,
    stencil = (word: number, font: Font): Stencil => lettering.get(text.words[word].text, font);
  const worth = (word: number): number => Math.min(8, stencil(word, match.font).count) * match.words[word]!.score ** 8;
  const sample = [...match.words.keys()].filter((word) => match.words[word]).sort((a, b) => worth(b) - worth(a)).slice(
    0,
    SAMPLE_WORDS,
  );
  const counts = sample.map((word) => stencil(word, match.font).count), characters = sum(counts, (count) => count);
  const blur = Math.min(1, Math.max(0, (24 - match.words[sample[0]]!.size) / 12));
  const margin = (SHARP_MARGIN + blur * (BLURRED_MARGIN - SHARP_MARGIN)) * Math.sqrt(10 / Math.min(20, characters));
  const isAsPage = match.font === text.font &&
    Math.abs(Math.log(match.words[sample[0]]!.size / text.font.size / scale)) < 0.02;
  if (isAsPage && match.score + margin >= BEST_SCORE) return match;
  const start: FontTrial = { font: match.font, fits: sample.map((word) => match.words[word]!), score: 0 };

  /** Fits the sample in a font, from where another trial has it. `shape` fixes the size or the tracking. */
  const attempt = async (
    from: FontTrial,
    font: Font,
    free: Freedom,
    shape: { size?: number; tracking?: number } = {},
  ): Promise<FontTrial> => {
    await lettering.prepare(sample.map((word) => [text.words[word].text, font]));
    const fits = from.fits.map((fit, i) => {
      const [old, now] = [stencil(sample[i], from.font), stencil(sample[i], font)], gaps = now.count - 1;
      const length = fit.size * (old.ink[2] - old.ink[0] + gaps * fit.tracking), own = now.ink[2] - now.ink[0];
      const size = shape.size ??
        (shape.tracking === undefined || gaps === 0 ? fit.size : length / (own + gaps * shape.tracking));
      const tracking = shape.tracking ?? (gaps > 0 ? (length / size - own) / gaps : 0);
      const x = fit.x + fit.size * old.ink[0] + (length - size * (own + gaps * tracking)) / 2 - size * now.ink[0];
      return reader.refine(now, { x, y: fit.y, size, tracking }, free);
    });
    return { font, fits, score: sum(fits.keys(), (i) => counts[i] * Math.abs(fits[i].score)) / characters };
  };
  const ANY = { size: true, tracking: true };
  const bestWeight = async (first: FontTrial): Promise<FontTrial> => {
    let best = first;
    const others = otherWeights(first.font, typefaces), own = drawnWeight(first.font, typefaces);
    for (const way of [1, -1]) {
      for (const font of others.filter(({ weight }) => way * (weight - own) > 0)) {
        const next = await attempt(best, font, ANY);
        if (next.score <= best.score) break;
        best = next;
      }
    }
    return best;
  };

  // Most often the weight alone is another, and then the lengths of the words bear that out.
  const asSet = { size: text.font.size * scale, tracking: 0 }, reweighted: FontTrial[] = [];
  if (match.font.family === text.font.family && Math.abs(Math.log(start.fits[0].size / asSet.size)) < 0.12) {
    for (const font of [text.font, ...otherWeights(text.font, typefaces).slice(0, 4)]) {
      reweighted.push(await attempt(start, font, {}, asSet));
    }
  }
  const typical = ({ fits }: FontTrial, key: "size" | "tracking"): number =>
    median(fits.flatMap((fit, i) => Array(counts[i]).fill(fit[key])));
  let own = await attempt(start, text.font, ANY);
  // Letters that are pushed together blur into each other, so they are drawn anew as they are spaced.
  const spacing = Math.round(50 * (text.font.tracking + typical(own, "tracking"))) / 50;
  if (Math.abs(spacing - text.font.tracking) > 0.03) own = await attempt(own, { ...text.font, tracking: spacing }, ANY);
  const trials = [
    await bestWeight(own),
    ...match.font.family === text.font.family ? [] : [await bestWeight(await attempt(start, match.font, ANY))],
  ];
  if (match.font.weight !== text.font.weight) trials.push(await attempt(start, match.font, ANY));
  if (trials.every(({ score }) => score < SAME_FACE)) {
    for (const font of otherFamilies(text.font, typefaces)) {
      // A size measured in the wrong typeface is unreliable, so it is fitted again from the words' lengths.
      const sized = await attempt(start, font, { size: true }, { tracking: 0 });
      trials.push(await bestWeight(await attempt(sized, font, ANY)));
    }
  }
  // One or two characters fit some typeface or other by chance.
  const isTelling = text.words.map((word) => word.text).join("").length >= 3;
  const surprise = ({ family, weight }: Font): number =>
    family !== text.font.family ? isTelling ? 0.015 + margin : Infinity : weight !== text.font.weight ? margin : 0;
  const free = minBy([own, ...trials], ({ font, score }) => surprise(font) - score)!, { font } = free;

  // Size and letter spacing both widen a text. Either is changed from the page's only if that fits clearly better.
  const hypotheses: [FontTrial, price: number][] = [];
  for (const loose of new Set([free, ...font.family === text.font.family ? [own] : []])) {
    const font = { ...loose.font, tracking: text.font.tracking },
      sized = await attempt(loose, font, { size: true }, { tracking: 0 });
    const isOwnSize = Math.abs(Math.log(typical(sized, "size") / asSet.size)) < 0.025, price = surprise(font);
    hypotheses.push(
      [sized, price - (isOwnSize ? 2 * margin : 0)],
      [await attempt(loose, loose.font, { tracking: true }, { size: asSet.size }), price],
      [
        font.tracking === 0 ? sized : await attempt(loose, { ...font, tracking: 0 }, { size: true }, { tracking: 0 }),
        price + margin / 2,
      ],
      [loose, price + 2 * margin],
    );
  }
  hypotheses.push(
    ...reweighted.map((
      trial,
    ): [FontTrial, number] => [trial, surprise(trial.font) - (trial.font === text.font ? 2 : 1.5) * margin]),
  );
  const [chosen] = minBy(hypotheses, ([{ score }, price]) => price - score)!;
  const shape = { size: typical(chosen, "size"), tracking: typical(chosen, "tracking") };
  await lettering.prepare(wordsIn(text, chosen.font));
  return reader.follow(text, chosen.font, sample[0], (await attempt(chosen, chosen.font, {}, shape)).fits[0]);
}
