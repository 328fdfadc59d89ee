// What is measured of some words in two images to tell how they were restyled. Other words keep their strokes and
// heights, another size keeps its shapes, and another typeface keeps only the order of its tall and short letters.
import { median, quantile, sum } from "../../collections.ts";
import { area } from "../../image/box.ts";
import type { NoiseModel } from "../noise/model.ts";
import { createStrip, type Span } from "./strip.ts";
import { type Bias, lengthOf, type MeasuredWord, ratiosOf } from "./style.ts";
import { warp } from "./warp.ts";

/** So many of a text's longest words are measured closely. */
const TELLING_WORDS = 2;
/** The shares of a word's ink above the heights that are compared. */
const HEIGHTS = [0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97];
/** No restyling makes a word mismatch by this much, and no mismatch counts for more. */
export const HOPELESS = 3;

/** These are put on a logarithmic scale from this size on, since most differences are slight and a few are huge. */
const SLIGHT = 0.05;
const SIGNED = "width height cover spread taller heavier glyphCover step usualStep uprightness stem bar body reach"
  .split(" ");
const MISFITS = "bestMisfit usualMisfit highMisfit worstMisfit mismatch leastMismatch warpCost warpBend profile".split(
  " ",
);

type Measures<Name extends string> = Record<Name, number>;

function meanOf(values: number[]): number {
  return sum(values, (value) => value) / (values.length || 1);
}

function deviationOf(values: number[]): number {
  const mean = meanOf(values);
  return Math.sqrt(meanOf(values.map((value) => (value - mean) ** 2)));
}

/** From the structure tensor and the total variation of some ink: which way its edges run, and how thick its strokes are. */
function strokeShapes({ ink: { box, values }, from, to }: Span): Measures<"uprightness" | "lean" | "stem" | "bar"> {
  const { width, height } = box, first = Math.max(1, from - 1), last = Math.min(width, to + 1);
  let xx = 1, yy = 1, xy = 0, across = 1, down = 1, mass = 1;
  for (let y = 1; y < height; y++) {
    for (let at = y * width + first, end = y * width + last; at < end; at++) {
      const own = values[at], left = values[at - 1], above = values[at - width], corner = values[at - width - 1];
      const dx = own + above - left - corner, dy = own + left - above - corner;
      xx += dx * dx, yy += dy * dy, xy += dx * dy;
      across += Math.abs(own - left), down += Math.abs(own - above), mass += own;
    }
  }
  return { uprightness: Math.log(xx / yy), lean: xy / xx, stem: Math.log(mass / across), bar: Math.log(mass / down) };
}

/** How long the stretches of some ink are in the mean: across, and down. */
export function stretchesOf(span: Span): [across: number, down: number] {
  const { stem, bar } = strokeShapes(span);
  return [2 * Math.exp(stem), 2 * Math.exp(bar)];
}

function inkHeights({ ink: { box: { width, height }, values }, from, to }: Span): number[] {
  const above = [0];
  for (let y = 0; y < height; y++) {
    let total = above[y] + 1e-3;
    for (let at = y * width + from, end = y * width + to; at < end; at++) total += values[at];
    above.push(total);
  }
  return HEIGHTS.map((share) => {
    const ink = share * above[height], y = above.findLastIndex((total) => total <= ink);
    return y + (ink - above[y]) / (above[y + 1] - above[y]);
  });
}

/** Once a word is as wide and as tall in both: what time warping leaves, and how far it has to bend. */
function warping({ source, target, a, b }: MeasuredWord): Measures<"warpCost" | "warpBend"> {
  const stretch = Math.max(0.5, Math.min(2, b.sigmaX / a.sigmaX / (b.sigmaY / a.sigmaY)));
  const own = createStrip([source[0]], { isWord: true }), other = createStrip([target[0]], { isWord: true, stretch });
  if (own.length === 0 || other.length === 0) return { warpCost: HOPELESS, warpBend: HOPELESS };
  const { map, costs } = warp(own, other)!, { length } = own;
  const bend = sum(map.keys(), (i) => (map[i] + 0.5 - (i + 0.5) * other.length / length) ** 2);
  return { warpCost: Math.min(HOPELESS, sum(costs, (cost) => cost) / length), warpBend: Math.sqrt(bend / length) };
}

function wordFeatures(word: MeasuredWord): Measures<string> {
  const [a, b] = [word.source[0], word.target[0]].map(strokeShapes);
  const [own, other] = [word.source[0], word.target[0]].map(inkHeights);
  const [ownBody, otherBody] = [own[5] - own[1], other[5] - other[1]];
  return {
    ...warping(word),
    uprightness: b.uprightness - a.uprightness,
    lean: Math.abs(b.lean - a.lean),
    stem: b.stem - a.stem,
    bar: b.bar - a.bar,
    body: Math.log(otherBody / ownBody),
    reach: Math.log((other[6] - other[0]) / (own[6] - own[0])),
    profile: Math.hypot(...own.map((y, i) => (y - own[3]) / ownBody - (other[i] - other[3]) / otherBody)),
  };
}

/** How the glyphs fit, of the words that are about the same size in both images. */
function glyphFeatures(words: MeasuredWord[]): Measures<string> {
  const misfits = words.flatMap(({ glyphs = [] }) => glyphs.map(({ misfit }) => Math.min(1, misfit)));
  const steps = words.flatMap(({ glyphs = [] }) => glyphs.slice(1).map(({ dx }, i) => dx - glyphs[i].dx));
  const covers = words.flatMap(({ glyphs = [] }) => glyphs.map(({ cover }) => cover));
  const [bestMisfit, usualMisfit, highMisfit, worstMisfit] = [0.15, 0.5, 0.85, 1].map((share) =>
    misfits.length > 0 ? quantile(misfits, share) : 1
  );
  return {
    bestMisfit,
    usualMisfit,
    highMisfit,
    worstMisfit,
    strayInk: Math.min(
      1,
      words.reduce((most, { glyphs = [] }) => Math.max(most, ...glyphs.map(({ stray }) => stray)), 0),
    ),
    glyphCover: median([0, ...covers]),
    coverScatter: Math.min(0.5, deviationOf(covers)),
    step: 0.3 * meanOf(steps),
    usualStep: 0.3 * median([0, ...steps]),
    stepScatter: Math.min(2, deviationOf(steps)),
  };
}

/** `bias` is what the two rasterisers do to all text, and `misfitLimit` the most that they make a glyph leave over. */
export function styleFeatures(
  words: MeasuredWord[],
  bias: Bias,
  misfitLimit: number,
  noise: NoiseModel,
): Measures<string> {
  const length = lengthOf(words), ratios = ratiosOf(words);
  const mean = (value: (word: MeasuredWord) => number): number =>
    sum(words, (word) => word.a.box.width * value(word)) / length;
  const longest = words.toSorted((p, q) => q.a.box.width - p.a.box.width).slice(0, TELLING_WORDS);
  const close = longest.map(wordFeatures), sigma = mean(({ a }) => a.sigmaY);
  const features: Measures<string> = {
    ...glyphFeatures(words),
    fitted: mean(({ glyphs }) => Number(glyphs !== undefined)),
    mismatch: mean(({ mismatch }) => Math.min(HOPELESS, mismatch)),
    leastMismatch: words.reduce((least, { mismatch }) => Math.min(least, mismatch), HOPELESS),
    unevenWidth: Math.sqrt(mean(({ a, b }) => Math.min(0.25, (Math.log(b.sigmaX / a.sigmaX) - ratios.width) ** 2))),
    // The rest says how much noise to expect.
    misfitLimit: Math.min(1, misfitLimit),
    widthScatter: bias.scatter / Math.sqrt(length),
    size: Math.log(Math.min(12, sigma)),
    length: Math.log(Math.min(200, length / sigma)),
    letters: Math.log(Math.min(40, sum(words, ({ letters }) => letters))),
    density: mean(({ a }) => Math.min(1, a.mass / a.peak / area(a.box))),
    contrast: Math.log(mean(({ a, b }) => Math.min(a.peak, b.peak))),
    isInexact: Number(noise.isInexact),
    loss: Math.log1p(Math.min(12, noise.loss)),
    isOnTexture: Number(words[0].source[0].ink.object.spread > 2),
  };
  for (const name of ["width", "height", "cover", "spread"] as const) features[name] = ratios[name] - bias[name];
  // What another size would not account for.
  features.taller = features.height - features.width, features.heavier = features.cover - 2 * features.width;
  for (const name of Object.keys(close[0])) {
    features[name] = sum(close.keys(), (i) => longest[i].a.box.width * close[i][name]) / lengthOf(longest);
  }
  // An edit and its undoing are of one kind, so each is seen from the side of the smaller text.
  const way = features.width + 0.2 * features.cover < 0 ? -1 : 1;
  for (const name of SIGNED) features[name] = Math.asinh(way * features[name] / SLIGHT);
  features.lean = Math.asinh(features.lean / SLIGHT);
  for (const name of MISFITS) features[name] = Math.log(features[name] + SLIGHT);
  return features;
}
