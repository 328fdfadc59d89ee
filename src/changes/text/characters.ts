// Which glyphs are other characters. A glyph that fits much worse than the pair's others of its size is one. Between two
// rasterisers a 5 for a 6 can fit no worse than a hinted 5 does, so there a small perceptron looks at what is left over.
import { median, quantile, sum } from "../../collections.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import { WEIGHTS } from "./character_weights.ts";
import type { GlyphFit } from "./glyphs.ts";
import { activations, standardized } from "../perceptron.ts";
import type { MeasuredWord } from "./style.ts";

/** Fewer glyphs of a size than this say nothing of how well they usually fit. */
export const LEAST_GLYPHS = 24;
/** The limits are for a page with the second of these many glyphs, and fall as far as for one with the first. */
const SPARSE = 280, CROWDED = 1500;

function sizeOf({ source: [{ ink }] }: MeasuredWord): number {
  return Math.round(3 * Math.log(ink.moments.sigmaY + 1));
}

export class Characters {
  /** How far a glyph usually is from where its neighbour says: about 0.4 px if one program puts each on a whole pixel. */
  readonly #jitter: number;
  /** With fewer glyphs, fewer fit badly by chance. From 0 to 1. */
  readonly #crowd: number;
  readonly #misfits = new Map<number, number[]>();
  readonly #limits = new Map<number, number>();
  readonly #others = new Map<MeasuredWord, GlyphFit[]>();

  /** `alike` are words that both images set in one style, and `count` is how many glyphs were fitted in all. */
  constructor(alike: MeasuredWord[], count: number, private readonly noise: NoiseModel) {
    const steps = alike.flatMap(({ glyphs }) => glyphs!.slice(1).map(({ dx }, i) => Math.abs(dx - glyphs![i].dx)));
    this.#jitter = noise.isInexact ? Math.min(0.5, sum(steps, (step) => step) / Math.max(1, steps.length)) : 0;
    this.#crowd = noise.isInexact ? Math.min(1, Math.max(SPARSE, count) / CROWDED) : 1;
    for (const word of alike) {
      for (const size of [-1, sizeOf(word)]) {
        const misfits = this.#misfits.get(size) ?? this.#misfits.set(size, []).get(size)!;
        for (const { misfit } of word.glyphs!) misfits.push(misfit);
      }
    }
  }

  /** The most that a glyph of this word leaves over by chance. */
  limitOf(word: MeasuredWord): number {
    const size = sizeOf(word), { isInexact, loss } = this.noise;
    if (!this.#limits.has(size)) {
      const misfits = [size, -1].map((each) => this.#misfits.get(each) ?? [])
        .find(({ length }) => length >= LEAST_GLYPHS) ?? [0];
      const rarest = isInexact && misfits.length >= 400 ? PARAMETERS.rareRatio * quantile(misfits, 0.99) : 0;
      const floor = isInexact
        ? PARAMETERS.inexactGlyphFloor + PARAMETERS.floorPerJitter * this.#jitter
        : PARAMETERS.glyphFloor;
      const limit = Math.max(floor, PARAMETERS.glyphRatio * quantile(misfits, 0.9), rarest);
      this.#limits.set(size, limit * this.#crowd ** PARAMETERS.crowdPower);
    }
    // JPEG's ringing is the same in levels whatever the contrast, and so is a photograph's grain.
    const grain = 2.5 * loss + (word.source[0].ink.object.spread > 2 ? 12 : 2);
    // Where one rasteriser drew a word at the same place among the pixels, its glyphs are the very same.
    const isOnOtherGround = word.source[0].ink.object.spread > 2 && Math.abs(word.b.y - word.a.y) > 0.5;
    const own = isInexact || isOnOtherGround || !word.glyphs || word.glyphs.length < 3 ||
        word.glyphs.some(({ dx }) => dx !== 0)
      ? Infinity
      : 0.05 + 5 * median(word.glyphs.map(({ misfit }) => misfit));
    return Math.hypot(Math.min(own, this.#limits.get(size)!), grain / Math.min(word.a.peak, word.b.peak));
  }

  /** What the perceptron is told of a glyph that has `evidence`. */
  featuresOf(word: MeasuredWord, { misfit, stray, isJoined, from, to, evidence }: GlyphFit): Record<string, number> {
    const { ink } = word.source[0], { spot, ...inLine } = evidence!;
    const features: Record<string, number> = {
      misfit: Math.log(misfit),
      stray: Math.min(1, stray),
      isJoined: Number(isJoined),
      width: Math.log(to - from),
      size: Math.log(ink.moments.sigmaY),
      loss: Math.log1p(this.noise.loss),
      isOnTexture: Number(ink.object.spread > 2),
      contrast: Math.log(Math.min(word.a.peak, word.b.peak)),
      jitter: this.#jitter,
      limit: this.limitOf(word),
      ...inLine,
    };
    spot.forEach((value, i) => features[i] = value);
    return features;
  }

  /** The logarithm of the odds that a glyph is another character. */
  weigh(word: MeasuredWord, glyph: GlyphFit): number {
    const [same, other] = activations(WEIGHTS, standardized(WEIGHTS, this.featuresOf(word, glyph))).logits;
    return other - same;
  }

  /** Whether a word has a dot in one image only. That makes another letter of Arabic, which the perceptron does not know. */
  hasStrayInk({ glyphs = [], letters, a, b }: MeasuredWord): boolean {
    // JPEG's ringing adds a little ink.
    const limit = PARAMETERS.strayInk + 4 * (1 + this.noise.loss) / Math.min(a.peak, b.peak);
    return this.noise.isInexact && letters >= 2 && glyphs.some(({ stray }) => stray > limit);
  }

  overLimit(word: MeasuredWord): GlyphFit[] {
    const limit = this.limitOf(word);
    return word.glyphs?.filter(({ misfit }) => misfit > limit) ?? [];
  }

  /** The glyphs of a word that do not fit. */
  misfitting(word: MeasuredWord): GlyphFit[] {
    if (!this.#others.has(word)) {
      const { glyphs = [] } = word, over = this.overLimit(word);
      const isOther = (glyph: GlyphFit): boolean =>
        glyph.evidence
          ? this.weigh(word, glyph) > PARAMETERS.characterOdds + 0.7 * Math.log(this.#crowd)
          : over.includes(glyph);
      // The perceptron knows nothing of a word in another style.
      this.#others.set(
        word,
        !this.noise.isInexact || over.length >= Math.max(4, 0.7 * glyphs.length) ? over : glyphs.filter(isOther),
      );
    }
    return this.#others.get(word)!;
  }
}
