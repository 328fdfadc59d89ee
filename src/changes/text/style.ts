// Tells a change of size, weight, spacing and colour from the measurements of the same words in both images.
import { median, minBy, quantile, sum } from "../../collections.ts";
import { hueOf } from "../../image/canvas.ts";
import { channelGap, lossyGap } from "../../image/color.ts";
import type { Edit } from "../edit.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import type { GlyphFit } from "./glyphs.ts";
import { SIGMAS_PER_EM } from "./ink.ts";

import {
  brightness,
  type ColorVector,
  followsBackground,
  inkColor,
  strength,
  type Strokes,
  toColor,
  toVector,
} from "./strokes.ts";
import type { WordPair } from "./words.ts";

export interface MeasuredWord extends WordPair {
  a: Strokes;
  b: Strokes;
  /** Its glyphs, if it is about the same size in both. */
  glyphs?: GlyphFit[];
}

/** The logarithms of the target's measurements over the source's. */
export interface Ratios {
  width: number;
  height: number;
  /** The area that the ink would cover at its full colour. */
  cover: number;
  /** The area that it covers at its typical value, which needs no estimate of that colour. */
  spread: number;
}

export type TypeProperty = "font" | "text-size" | "text-weight" | "letter-spacing";

export type Style = Omit<Edit, "places" | "subject">;

function coverOf({ total, peak }: Strokes): number {
  return strength(total) / peak;
}

/** How much of the contrast with the background is one of hue: 0 for grey on white. */
function hueShare({ total }: Pick<Strokes, "total">): number {
  return Math.min(2, hueOf(total) / (strength(total) || 1));
}

export function lengthOf(words: MeasuredWord[]): number {
  return sum(words, ({ a }) => a.box.width);
}

/** How thick the strokes seem, in pixels. A line of Latin text holds about 2.8 lengths of stroke for each of its own. */
function strokeOf(words: MeasuredWord[], side: "a" | "b"): number {
  return sum(words, (word) => coverOf(word[side])) / (2.8 * sum(words, (word) => word[side].box.width));
}

/** A stroke under a pixel wide shows only as a paler one, and rasterisers give it up to this share more or less ink. */
const HAIRLINE_DOUBT = 0.2;

/** 1 for hairlines, and 0 for strokes that reach their colour. */
function thinness(words: MeasuredWord[]): number {
  const em = SIGMAS_PER_EM * words[0].a.sigmaY, stroke = Math.max(strokeOf(words, "a"), strokeOf(words, "b"));
  return Math.max(0, Math.min(1, (1.3 - stroke) / 0.3, (0.085 - stroke / em) / 0.02));
}

/** The words as one: their total ink, and the peak that the better part of them reach. */
function pooled(strokes: Strokes[]): Pick<Strokes, "background" | "total" | "peak"> {
  const total = [0, 1, 2].map((channel) => sum(strokes, (own) => own.total[channel])) as ColorVector;
  const peak = sum(strokes, (own) => own.peak * own.box.width) / sum(strokes, (own) => own.box.width);
  return { background: strokes[strokes.length >> 1].background, total, peak };
}

export function ratiosOf(words: MeasuredWord[]): Ratios {
  const ratio = (value: (strokes: Strokes) => number, weight: (word: MeasuredWord) => number = () => 1): number =>
    Math.log(
      (sum(words, (word) => value(word.b) * weight(word)) + 1e-6) /
        (sum(words, (word) => value(word.a) * weight(word)) + 1e-6),
    );
  return {
    width: ratio(({ sigmaX }) => sigmaX),
    height: ratio(({ sigmaY }) => sigmaY, ({ a }) => a.box.width),
    cover: ratio(coverOf),
    spread: ratio(({ mass, energy }) => mass * mass / energy),
  };
}

/** What two rasterisers do to all text. */
export interface Bias extends Ratios {
  /** The standard deviation of a line's width ratio, times the root of its length: hinting rounds each letter's advance. */
  scatter: number;
}

/** The middle of the lines that are set alike. */
export function rasteriserBias(lines: { words: MeasuredWord[]; ratios: Ratios }[]): Bias {
  const middle = (key: keyof Ratios): number => median([0, ...lines.map(({ ratios }) => ratios[key])]),
    width = middle("width");
  const scatter = quantile([
    0,
    ...lines.map(({ words, ratios }) => Math.abs(ratios.width - width) * Math.sqrt(lengthOf(words))),
  ], 0.8);
  return { width, height: middle("height"), cover: middle("cover"), spread: middle("spread"), scatter };
}

/** How a unit of size, and one of weight, shows in width, height, cover and spread. Measured on common fonts. */
const SIZE = [1, 1, 2, 1.75], WEIGHT = [0.1, -0.04, 1, 0.72];

/** The standard deviations of the four ratios when nothing was edited. */
function deviations(words: MeasuredWord[], { scatter }: Bias, noise: NoiseModel): number[] {
  const length = lengthOf(words),
    few = 1 + 1.2 * words[0].a.box.height / length,
    [{ a, b }] = words;
  // JPEG keeps hue worse than brightness, and pale strokes worse than strong ones.
  const lossy = 1 + noise.loss * (0.03 + 0.02 * hueShare(a) + 6 / Math.min(a.peak, b.peak));
  // One rasteriser gives a word other ink only by where it falls among the pixels, which evens out along a line.
  const ofPhase = 0.028 * few * Math.min(1, Math.max(0.5, Math.sqrt(120 / length)));
  if (!noise.isInexact) return [0.003 + 0.15 / length, 0.04, ofPhase, ofPhase];
  const ofInk = 0.052 * few * lossy + HAIRLINE_DOUBT / 4 * thinness(words);
  return [
    Math.hypot(0.008 + 0.35 / length, scatter / Math.sqrt(length)),
    0.045,
    ofInk,
    ofInk,
  ];
}

/** Least squares for a few effects, by coordinate descent. */
function fit(observed: number[], sigmas: number[], effects: number[][]): number[] {
  const amounts = effects.map(() => 0), rest = [...observed];
  for (let round = 0; round < (effects.length > 1 ? 60 : 1); round++) {
    effects.forEach((effect, k) => {
      let along = 0, norm = 0;
      for (let i = 0; i < 4; i++) along += effect[i] * rest[i] / sigmas[i] ** 2, norm += (effect[i] / sigmas[i]) ** 2;
      amounts[k] += along / norm;
      for (let i = 0; i < 4; i++) rest[i] -= effect[i] * along / norm;
    });
  }
  return amounts;
}

/** How much each of the properties that differ must have changed to give the ratios, as a logarithm. */
function amountsOf(
  properties: TypeProperty[],
  observed: number[],
  sigmas: number[],
): Record<"size" | "weight" | "spacing", number> {
  const [isResized, isWeighted, isSpaced] = (["text-size", "text-weight", "letter-spacing"] as const)
    .map((property) => properties.includes(property));
  // Fonts differ in how much wider their bold is, hinting rounds each size its own way, and spacing can make up any width.
  const loose = [
    isSpaced ? Infinity : isWeighted ? 0.06 * Math.abs(observed[2]) : 0,
    isResized ? 0.02 : 0,
    isResized ? 0.04 : 0,
    0.04,
  ];
  const effects = [...isResized ? [SIZE] : [], ...isWeighted ? [WEIGHT] : []];
  const amounts = fit(observed, sigmas.map((sigma, i) => Math.hypot(sigma, loose[i])), effects);
  const [size, weight] = [SIZE, WEIGHT].map((effect) => amounts[effects.indexOf(effect)] ?? 0);
  return { size, weight, spacing: isSpaced ? observed[0] - size - WEIGHT[0] * weight : 0 };
}

/** At any quality JPEG halves the resolution of hue, so a thin stroke keeps only a share of its own. */
const HUES_KEPT = [0.75, 0.5];

/** No fading takes a hue this far, in levels. */
const TINTED = 34;

function hueGap(a: number, b: number): number {
  const [own, other] = [toVector(a), toVector(b)], brighter = brightness(own) - brightness(other);
  return Math.max(...own.map((value, channel) => Math.abs(value - other[channel] - brighter)));
}

/** The colour of ink whose brightness is its own, and whose hue has faded into that of its background. */
function fadedColor({ background, total, peak }: ReturnType<typeof pooled>, kept: number): number {
  const grey = brightness(total), scale = peak / (strength(total) || 1);
  return toColor(toVector(background).map((own, i) => own + scale * (grey + kept * (total[i] - grey))));
}

/** A channel within this many levels of an end of its range has no room to swing past it, and loses this share of the ink. */
const RAIL = 12, CLIPPED = 0.43;

/**
 * The colour that a JPEG gives ink when a channel is full in both it and its background, as blue is for white on a pure
 * blue. The smeared hue swings both ways there, and one way is cut off.
 */
function clippedColor({ background, total, peak }: ReturnType<typeof pooled>): number {
  const ground = toVector(background), ink = toVector(inkColor({ background, total }, peak));
  const inward = (c: number): number =>
    Number(Math.max(ground[c], ink[c]) <= RAIL) - Number(Math.min(ground[c], ink[c]) >= 255 - RAIL);
  const biased = total.map((value, c) => value + inward(c) * CLIPPED * Math.abs(brightness(total))) as ColorVector;
  return inkColor({ background, total: biased }, peak);
}

export function colorChange(words: MeasuredWord[], isReshaped: boolean, noise: NoiseModel): Style | undefined {
  const a = pooled(words.map(({ a }) => a)), b = pooled(words.map(({ b }) => b));
  const from = inkColor(a, a.peak), to = inkColor(b, b.peak), gap = noise.loss > 0 ? lossyGap : channelGap;
  const contrasts = [gap(from, a.background), gap(to, b.background)];
  const contrast = isReshaped ? Math.max(...contrasts) : (contrasts[0] + contrasts[1]) / 2;
  // A thin stroke falls short of its colour, by more in one setting than in another, and shows its background instead.
  const few = 1 + words[0].a.box.height / lengthOf(words);
  // A hairline that is made bold, or the other way round, falls far shorter than its partner.
  const [thin, thick] = [a, b].sort((p, q) => strength(p.total) - strength(q.total));
  const paleness = strength(thick.total) / thick.peak > 1.8 * strength(thin.total) / thin.peak && thin.peak < thick.peak
    ? 0.3
    : 0;
  const share = (noise.isInexact ? 0.09 * few + HAIRLINE_DOUBT * thinness(words) : 0.02) +
    (isReshaped ? 0.13 + paleness : 0) +
    0.003 * noise.loss * hueShare(a);
  const limit = noise.colorFloor + 2 + share * contrast + 0.1 * gap(a.background, b.background);
  const [sharp, blurred] = noise.sharper === "source" ? [a, to] : [b, from];
  // JPEG fades the hue of a stroke. It does not take it away, or give it another.
  const isTinted = noise.loss > 0 && few < 1.3 && hueGap(a.background, 0) < TINTED / 2 &&
    [1, ...HUES_KEPT].every((kept) => hueGap(fadedColor(sharp, kept), blurred) > TINTED);
  if (followsBackground(from, to, a.background, b.background, isTinted ? 0 : limit)) return undefined;
  if (!isTinted && gap(from, to) <= limit) return undefined;
  const afterJpeg = noise.loss > 0 ? [...HUES_KEPT.map((kept) => fadedColor(sharp, kept)), clippedColor(sharp)] : [];
  if (!isTinted && afterJpeg.some((color) => gap(color, blurred) <= limit)) return undefined;
  // The amount of ink does not depend on how it is smoothed, so it has to agree.
  if (!isTinted && !isReshaped && gap(from, inkColor(b, a.peak * strength(b.total) / strength(a.total))) <= limit) {
    return undefined;
  }
  const [longA, longB] = [words.map(({ a }) => a), words.map(({ b }) => b)].map((all) =>
    all.filter(({ box }) => box.width >= box.height)
  );
  const core = (long: Strokes[], all: { peak: number }): number =>
    long.length >= 3 ? Math.max(all.peak, median(long.map(({ peak }) => peak))) : all.peak;
  return {
    what: "color",
    of: "text",
    from: inkColor(a, core(longA, a)),
    to: inkColor(b, core(longB, b)),
    backdrops: [a.background, b.background],
    // No stroke shows its colour as surely as a fill does.
    weight: Math.min(999, strokeOf(words, "a") ** 3 * Math.sqrt(lengthOf(words))),
  };
}

/** In em: the width of a usual letter and of a wide capital, and a mean gap that leaves no two touching. */
const LETTER = 0.62, WIDEST_LETTER = 0.9, APART = 0.14;

/** Letters that touch count as one, so they are counted only in a setting that has them apart. */
function lettersIn({ letters, gaps, a, b }: MeasuredWord, em: number): number {
  const widest = gaps + Math.max(0, b.box.width - a.box.width);
  return letters > 1 && widest >= APART * em * (letters - 1)
    ? letters
    : Math.max(letters, Math.round(a.box.width / (LETTER * em)));
}

/** How much further each letter went than the one before it, if enough of them stand apart in both to say. */
function stepOfLetters(words: MeasuredWord[], em: number): number | undefined {
  const steps = words.flatMap(({ glyphs = [] }) => {
    const letters: GlyphFit[][] = [];
    for (const glyph of glyphs) {
      if (letters.at(-1)?.at(-1)?.to === glyph.from) letters.at(-1)!.push(glyph);
      else letters.push([glyph]);
    }
    const shifts = letters.map((parts) =>
      parts.at(-1)!.to - parts[0].from <= WIDEST_LETTER * em ? median(parts.map(({ dx }) => dx)) : NaN
    );
    return shifts.slice(1).map((shift, i) => shift - shifts[i]);
  });
  const known = steps.filter((step) => !Number.isNaN(step));
  if (known.length < 4 || 3 * known.length < 2 * steps.length) return undefined;
  // Where letters are put on whole pixels, the steps take turns.
  const usual = median(known), near = known.filter((step) => Math.abs(step - usual) <= 1);
  return sum(near, Number) / near.length;
}

/** The values of the properties that differ. */
export function measureStyle(
  words: MeasuredWord[],
  properties: TypeProperty[],
  bias: Bias,
  noise: NoiseModel,
): Style[] {
  if (properties.includes("font")) return [{ what: "font" }];
  const ratios = ratiosOf(words), length = lengthOf(words), styles: Style[] = [];
  const observed = (["width", "height", "cover", "spread"] as const).map((key) => ratios[key] - bias[key]);
  const { size, weight, spacing } = amountsOf(properties, observed, deviations(words, bias, noise));
  const em = SIGMAS_PER_EM * sum(words, ({ a }) => a.sigmaY * a.box.width) / length;
  // Another text engine's lines are a little longer or shorter.
  const least = noise.isInexact ? PARAMETERS.lineDrift + 0.5 / length : PARAMETERS.lineDrift / 4;
  if (Math.abs(size) > least) {
    const height = Math.max(...words.map(({ a }) => a.box.height));
    styles.push({ what: "text-size", from: height, to: height * Math.exp(size), weight: length });
  }
  if (weight !== 0) {
    const stroke = strokeOf(words, "a");
    styles.push({ what: "text-weight", from: stroke, to: stroke * Math.exp(weight + size), weight: length });
  }
  if (Math.abs(spacing) > least) {
    const gaps = sum(words, (word) => lettersIn(word, em) - 1);
    const from = sum(words, ({ gaps }) => gaps) / Math.max(1, gaps);
    const step = properties.length === 1 ? stepOfLetters(words, em) : undefined;
    if (gaps > 0) {
      styles.push({
        what: "letter-spacing",
        from,
        // The spread of a word's ink grows as the pitch of its letters does, and the last has a gap after it too.
        to: from + (step ?? (length + words.length * from) * Math.expm1(spacing) / (gaps + words.length)),
        weight: length,
      });
    }
  }
  return styles;
}

/** Splits words into runs that changed alike, by merging the most alike neighbours for as long as they are near (Ward). */
export function findRuns(words: MeasuredWord[], noise: NoiseModel): MeasuredWord[][] {
  const runs = words.map((word) => {
    const { width, cover, spread } = ratiosOf([word]), { a, b } = word, scale = noise.isInexact ? 1 : 0.6;
    const colors = [inkColor(a, a.peak), inkColor(b, b.peak)],
      tone = scale * (3 + 0.06 * Math.max(a.peak, b.peak) + noise.loss);
    const features = [width / (0.025 * scale), cover / (0.07 * scale), spread / (0.07 * scale)];
    for (const shift of [0, 8, 16]) {
      features.push(((colors[1] >> shift & 255) - (colors[0] >> shift & 255)) / (1.7 * tone));
    }
    return {
      words: [word],
      weight: Math.min(1.5, Math.max(a.box.width, 10) / (3 * Math.max(a.box.height, 8))),
      features,
    };
  });
  const distance = (i: number): number => {
    const [p, q] = [runs[i], runs[i + 1]];
    return p.weight * q.weight / (p.weight + q.weight) *
      sum(p.features.keys(), (k) => (p.features[k] - q.features[k]) ** 2);
  };
  const distances = runs.slice(1).map((_, i) => distance(i));
  while (distances.length > 0) {
    const i = minBy(distances.keys(), (k) => distances[k]);
    if (i === undefined || distances[i] > PARAMETERS.runDistance) break;
    const [p, q] = [runs[i], runs[i + 1]], weight = p.weight + q.weight;
    const features = p.features.map((value, k) => (value * p.weight + q.features[k] * q.weight) / weight);
    runs.splice(i, 2, { words: [...p.words, ...q.words], weight, features });
    distances.splice(i, 1);
    for (const k of [i - 1, i]) if (k >= 0 && k < distances.length) distances[k] = distance(k);
  }
  return runs.map(({ words }) => words);
}
