// What differs between two settings of a text: its characters, its style or its typeface. A glyph that fits much worse
// than the pair's others of its size is another character, and a change of style needs most glyphs to agree.
import { median, sum } from "../../collections.ts";
import { area, boxBetween, intersect } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import type { Edit } from "../edit.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import { Characters, LEAST_GLYPHS } from "./characters.ts";
import { HOPELESS, stretchesOf } from "./features.ts";
import { countParts, type GlyphFit } from "./glyphs.ts";
import { placeOf, splitWhere, startsLine } from "./measure_words.ts";
import type { Restylings } from "./restyling.ts";
import { drawnColor, type Strokes } from "./strokes.ts";
import type { Span } from "./strip.ts";
import {
  type Bias,
  colorChange,
  findRuns,
  lengthOf,
  type MeasuredWord,
  measureStyle,
  rasteriserBias,
  ratiosOf,
  type Style,
  type TypeProperty,
} from "./style.ts";
import type { WordPair } from "./words.ts";

/** No restyling makes a word wider or taller by this logarithm. */
const MOST_STRETCH = 0.55;

function isSame({ mismatch, source, target }: WordPair): boolean {
  return mismatch <= PARAMETERS.restyledWordLimit && source.length === 1 && target.length === 1;
}

/** How many of a word's letters have a gap before them. */
function partsOf({ letters, glyphs }: MeasuredWord): number {
  return glyphs ? countParts(glyphs) : letters;
}

/** A lone mark that is about square is an icon. */
function isIcon(word: MeasuredWord): boolean {
  const { letters, a, b } = word;
  return (letters === 1 || partsOf(word) === 1) &&
    [a, b].every(({ box }) => box.height >= 9 && box.width >= 0.85 * box.height && box.width <= 1.5 * box.height);
}

/** Whether some ink is too thick for letters, as a switch is, or has too few strokes for its length, as a slider or a curve has. */
function isDrawn(span: Span, { box: { width, height }, mass, peak }: Strokes): boolean {
  const [across, down] = stretchesOf(span);
  return height >= 9 && (Math.min(across, down) > PARAMETERS.thickestStroke * height ||
    (width >= 2.5 * height && mass / peak / across < PARAMETERS.fewestCrossings * width));
}

/** In how many of the two images a word is a drawing. */
function countDrawn({ a, b, source, target }: MeasuredWord): number {
  return Number(isDrawn(source[0], a)) + Number(isDrawn(target[0], b));
}

/**
 * A rasteriser blends the colours that are there, and invents no hue. So a thin rim in another colour shows in the sum of
 * a figure's ink, though each of its pixels could pass for a blend.
 */
function isTinted({ a, b, source: [{ ink }] }: MeasuredWord, { loss }: NoiseModel): boolean {
  const isWhole = a.box.width <= 2 * a.box.height && a.box.height <= 2 * a.box.width;
  if (ink.object.spread > 2 || !isWhole || channelGap(a.background, b.background) > Number(ink.object.spread > 0)) {
    return false;
  }
  const [own, other] = [a, b].map(({ total }) => total.map((value) => value / Math.hypot(...total)));
  // Each level by which the ground varies is summed with the ink.
  const doubt = ink.object.spread * area(a.box) / Math.hypot(...a.total);
  return a.mass > 12 * a.peak && a.peak > 48 &&
    Math.hypot(...own.map((value, c) => value - other[c])) >
      (loss > 0 ? PARAMETERS.lossyTint : PARAMETERS.tint) + doubt;
}

export class TextJudge {
  readonly #bias: Bias;
  readonly #characters: Characters;

  /** `inPlace` has the words of each line that is in the target as it is. */
  constructor(
    private readonly found: Correspondence,
    inPlace: MeasuredWord[][],
    private readonly restylings: Restylings,
    private readonly noise: NoiseModel,
  ) {
    // Glyphs slide to fit, so some of these lines are in another size or weight, and say nothing of the rasterisers.
    const fitted = inPlace.filter((words) => {
      const { width, cover } = ratiosOf(words);
      return Math.abs(width) < 0.04 + 1 / lengthOf(words) && Math.abs(cover) < 0.3;
    });
    const lines = fitted.filter((words) => sum(words, ({ letters }) => letters) >= 4).map((words) => ({
        words,
        ratios: ratiosOf(words),
      })
      ),
      bias = rasteriserBias(lines);
    // Text that is all both wider and heavier is in another weight: no rasteriser does both.
    const isOwn = noise.isInexact && !noise.isCheck && lines.length >= 3 &&
      !(Math.abs(bias.cover) > 0.07 && bias.width * Math.sign(bias.cover) > 0.008 && noise.loss === 0);
    this.#bias = isOwn ? bias : rasteriserBias([]);
    this.#characters = new Characters(fitted.flat(), sum(found.pairs, ({ fit }) => fit?.glyphs.length ?? 0), noise);
  }

  #misfitting(word: MeasuredWord): GlyphFit[] {
    return this.#characters.misfitting(word);
  }

  /** Whether at least half of a run's glyphs are the same shapes in both. */
  #isWellFitted(run: MeasuredWord[]): boolean {
    return 2 * sum(run, (word) => word.glyphs ? word.glyphs.length - this.#misfitting(word).length : 0) >=
      sum(run, ({ glyphs, letters }) => glyphs?.length ?? letters);
  }

  /** Whether some words are alike enough to be weighed. The perceptron has seen none that are not. */
  #mayBeRestyled(run: MeasuredWord[]): boolean {
    const alike = run.filter(({ source, target, mismatch, a, b }) =>
      source.length + target.length === 2 && mismatch < HOPELESS && a.box.height > 5 &&
      Math.abs(Math.log(b.sigmaX / a.sigmaX)) < MOST_STRETCH && Math.abs(Math.log(b.sigmaY / a.sigmaY)) < MOST_STRETCH
    );
    return 2 * lengthOf(alike) > lengthOf(run) && Math.abs(ratiosOf(run).width) < MOST_STRETCH;
  }

  /** Within one rasteriser, a long text keeps its ink wherever it falls among the pixels, and so shows the least weight. */
  #isSlightlyHeavier(run: MeasuredWord[]): boolean {
    if (this.noise.isInexact) return false;
    const covers = run.flatMap(({ glyphs = [] }) => glyphs.map(({ cover }) => cover)), { cover } = ratiosOf(run);
    return covers.length >= LEAST_GLYPHS &&
      Math.min(Math.sign(cover) * median(covers), Math.abs(cover)) > PARAMETERS.slightestWeight;
  }

  /** The logits of the restylings of some words. */
  weigh(run: MeasuredWord[]): number[] | undefined {
    return this.#mayBeRestyled(run)
      ? this.restylings.weigh(run, this.#bias, this.#characters.limitOf(run[0]))
      : undefined;
  }

  /** Whether some glyph may be another. */
  hasMisfit(run: MeasuredWord[]): boolean {
    return run.some((word) => !word.glyphs || this.#characters.hasStrayInk(word) || this.#misfitting(word).length > 0);
  }

  /**
   * A change of style needs most glyphs to agree. A few that do not fit are others: in a text with its old measures, and
   * where another typeface would have left the rest less like themselves.
   */
  #hasFewOtherGlyphs(run: MeasuredWord[], properties: TypeProperty[]): boolean {
    const others = run.flatMap((word) => this.#misfitting(word));
    if (others.length === 0 || run.some(({ glyphs }) => !glyphs)) return false;
    const misfitting = new Set([...others, ...run.flatMap((word) => this.#characters.overLimit(word))]);
    if (misfitting.size > 2) return false;
    const { width, cover } = ratiosOf(run),
      rest = run.flatMap(({ glyphs }) => glyphs!).filter((glyph) => !misfitting.has(glyph));
    const isLikeItself = properties[0] === "font" &&
      median(rest.map(({ misfit }) => misfit)) < PARAMETERS.likeItself * this.#characters.limitOf(run[0]);
    // A point that is gone shortens its word, but the other glyphs keep their distances.
    const steps = run.flatMap(({ glyphs }) =>
      glyphs!.slice(1).flatMap((glyph, i) =>
        misfitting.has(glyph) || misfitting.has(glyphs![i]) ? [] : glyph.dx - glyphs![i].dx
      )
    );
    const isUnspaced = properties.includes("letter-spacing") && !(Math.abs(sum(steps, Number) / steps.length) >= 0.3);
    // On a photograph, one letter with more ink is enough to sway the perceptron.
    const isOneLetter = isLikeItself && misfitting.size === 1 && run[0].source[0].ink.object.spread > 2 &&
      Math.abs(median(rest.map((glyph) => glyph.cover)) - this.#bias.cover) < 0.1;
    return isUnspaced || isOneLetter ||
      Math.abs(cover - this.#bias.cover) < 0.1 && (Math.abs(width - this.#bias.width) < 0.03 || isLikeItself);
  }

  #restyle(run: MeasuredWord[], logits: number[] | undefined): Style[] {
    const hasMisfit = this.hasMisfit(run);
    // On another ground, the parts of a figure weigh otherwise. But one rasteriser gives them the very same box.
    const isKept = !this.noise.isInexact && !hasMisfit &&
      run.every(({ a, b }) => a.box.width === b.box.width && a.background !== b.background);
    const likeliest = logits && !isKept ? this.restylings.choose(logits, hasMisfit) : [];
    const chosen = likeliest.length > 0 && this.#hasFewOtherGlyphs(run, likeliest) ? [] : likeliest;
    const properties: TypeProperty[] = chosen.length === 0 && this.#isSlightlyHeavier(run) ? ["text-weight"] : chosen;
    // A letter or two in another typeface, or further apart, may as well be others, and an icon has only a size.
    const isTellable = run.length <= 2 && run.every((word) => word.letters === 1 || isIcon(word))
      ? properties.every((property) => property === "text-size" || (property === "text-weight" && run[0].letters > 1))
      : (sum(run, ({ letters }) => letters) >= 3 && sum(run, partsOf) >= 2) ||
        !properties.some((property) => /font|spacing/.test(property));
    return isTellable && properties.length > 0 ? measureStyle(run, properties, this.#bias, this.noise) : [];
  }

  /** The edits of a text, and for each word those that touch it. `logits` are what `weigh` gives for all of it. */
  judge(words: MeasuredWord[], logits: number[] | undefined): Map<MeasuredWord, Edit[]> {
    const edits = new Map(words.map((word): [MeasuredWord, Edit[]] => [word, []])), { noise } = this;
    /** Set once a run is restyled, which may as well be why a word beside it fits badly. */
    let isUnsteady = false;
    const isOfOneGlyph = sum(words, (word) => this.#misfitting(word).length) <= 2;
    const record = (run: MeasuredWord[], edit: Omit<Edit, "places">): void => {
      isUnsteady ||= /size|weight|spacing/.test(edit.what);
      for (const line of splitWhere(run, (before, after) => startsLine(before, after, "target"))) {
        const place = placeOf(line),
          glyphs = line.flatMap((word) => edit.what === "text" && word.glyphs || []);
        // Pixels differ at the glyphs that do not fit, and at those that they pushed along.
        const wrong = new Set(line.flatMap((word) => this.#misfitting(word)));
        const touched = glyphs.filter((glyph) =>
          wrong.has(glyph) || Math.abs(glyph.dx) >= (noise.isInexact ? 0.5 : 0.25)
        );
        const core = touched.length > 0 && line.every((word) => this.#isWellFitted([word])) &&
          intersect(place.target, boxBetween(touched[0].from - 1, 0, touched.at(-1)!.to + 1, Infinity));
        // A shape with no gaps in it may be no text, and then its measurements mean little.
        const isSure = edit.what === "text"
          ? !isUnsteady && place.source.height > 3
          : edit.subject === "text" && (sum(line, partsOf) >= 3 || place.source.width >= 3 * place.source.height);
        const placed = {
          ...edit,
          ...(glyphs.length > 0 || (edit.what !== "color" && wrong.size > 0)) && { isOfGlyphs: true },
          ...isOfOneGlyph && wrong.size > 0 && { isOfOneGlyph },
          ...!isSure && { leftover: { ...place, strength: 255 } },
          places: [core && core.width > 0 && 2 * core.width <= place.target.width ? { ...place, core } : place],
        };
        for (const word of line) edits.get(word)!.push(placed);
      }
    };
    const ofAll = this.#restyle(words, logits);

    const others = new Set(
      words.filter((word) => !isSame(word) && !(word.glyphs && this.#misfitting(word).length === 0)),
    );
    const unlike = splitWhere(words, (before, after) => others.has(before) !== others.has(after))
      .filter(([first]) => others.has(first));
    const runs = [...findRuns(words.filter((word) => !others.has(word)), noise), ...unlike]
      .map((run) => ({ run, shapes: run.length === words.length ? ofAll : this.#restyle(run, this.weigh(run)) }));
    // As a whole, a line with one word in another weight is as uneven as one in another typeface.
    const isPartly = runs.some(({ shapes }) => shapes.length > 0) &&
      runs.every(({ run, shapes }) => shapes.length > 0 ? shapes[0].what !== "font" : !this.hasMisfit(run)) &&
      runs.some(({ run, shapes }) => shapes.length === 0 && sum(run, ({ letters }) => letters) >= 4);
    if (ofAll[0]?.what === "font" && !isPartly) return record(words, { what: "font", subject: "text" }), edits;
    for (const { run, shapes } of runs) {
      const isLone = run.length === 1 && isIcon(run[0]), isRestyled = shapes.length > 0;
      for (const word of isRestyled ? run : []) others.delete(word);
      // An icon's thin parts come out otherwise in each program, as no letter's do.
      const isOther = (word: MeasuredWord): boolean =>
        !word.glyphs || this.#characters.hasStrayInk(word) ||
        this.#misfitting(word).some(({ misfit }) =>
          !noise.isInexact || !(isIcon(word) || word.a.box.height <= 5) || misfit > 1.6 * this.#characters.limitOf(word)
        );
      for (const word of isRestyled ? [] : run.filter(isOther)) others.add(word);
      const kept = run.filter((word) => !others.has(word));
      // Among other words, a short one can pass for the same by chance, and its measurements mean nothing.
      if (!isRestyled && sum(kept, ({ letters }) => letters) < (others.size > 0 ? 4 : 1)) continue;
      const isSolid = isLone && kept[0].a.mass > 0.75 * kept[0].a.peak * kept[0].a.box.width * kept[0].a.box.height;
      const isSure = ({ from, to }: Style): boolean =>
        !noise.isInexact || sum(kept, ({ a }) => a.box.width) >= 2.5 * Math.max(8, kept[0].a.box.height) ||
        channelGap(from!, to!) > 48;
      for (const style of shapes) record(kept, { ...style, subject: "text" });
      const style = shapes[0]?.what !== "font" &&
        colorChange(kept, shapes.some(({ what }) => what !== "letter-spacing"), noise);
      if (style && isSure(style)) {
        const { source, target } = placeOf(kept),
          [from, to] = noise.isInexact
            ? [style.from, style.to]
            : [drawnColor(this.found.source, source, style.from!), drawnColor(this.found.target, target, style.to!)];
        record(kept, { ...style, from, to, ...isSolid ? { of: "fill", subject: "picture" } : { subject: "text" } });
      }
    }
    for (const word of noise.isInexact ? words : []) {
      if (!isTinted(word, noise)) continue;
      if (edits.get(word)!.length === 0) others.delete(word), record([word], { what: "other", subject: "area" });
      for (const edit of edits.get(word)!) edit.isSummed = true;
    }

    const isShortMatch = (word: MeasuredWord, i: number): boolean =>
      word.letters <= 3 && others.has(words[i - 1]) && others.has(words[i + 1]);
    const differing = new Set(words.filter((word, i) => others.has(word) || isShortMatch(word, i)));
    for (const run of splitWhere(words, (before, after) => differing.has(before) !== differing.has(after))) {
      // A pair of digits can be as square, but stands on the baseline of the words beside it and is no taller.
      const isTaller = ({ a, b }: MeasuredWord): boolean =>
        words.every((word) => word.a === a || Math.max(a.box.height, b.box.height) > word.a.box.height + 1);
      const isFigure = (word: MeasuredWord): boolean =>
        (isIcon(word) && isTaller(word)) || countDrawn(word) >= (isIcon(word) ? 1 : 2) ||
        word.a.box.height > 4 * word.a.box.width + 4;
      const what = run.every(isFigure) && (run.length === 1 || !run.some(isIcon)) ? "picture" : "text";
      if (differing.has(run[0])) record(run, { what, subject: what });
    }
    return edits;
  }
}
