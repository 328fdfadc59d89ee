// Which properties of type differ between two settings of some words. No rule of thumb holds across typefaces, sizes and
// rasterisers, so a small perceptron weighs the measurements. `deno task fit` makes its weights from rendered pages.
import { minBy, sum } from "../../collections.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import { styleFeatures } from "./features.ts";
import { activations, softmax, standardized } from "../perceptron.ts";
import { WEIGHTS } from "./restyling_weights.ts";
import type { Bias, MeasuredWord, TypeProperty } from "./style.ts";

/** The perceptron's outputs. The first is for the same words, and the second for others or for unlike styles in one text. */
export const RESTYLINGS: TypeProperty[][] = [
  [],
  [],
  ["font"],
  ["text-size"],
  ["text-weight"],
  ["letter-spacing"],
  ["text-size", "text-weight"],
  ["text-size", "letter-spacing"],
  ["text-weight", "letter-spacing"],
];

const MOST_VOTES = 12;

export class Restylings {
  /** For each restyling, how many texts of the page are expected to show it. One rule restyles many. */
  readonly #votes = RESTYLINGS.map(() => 0);

  constructor(readonly noise: NoiseModel) {}

  /** The logits of `RESTYLINGS`, by these words alone. */
  weigh(words: MeasuredWord[], bias: Bias, misfitLimit: number): number[] {
    return activations(WEIGHTS, standardized(WEIGHTS, styleFeatures(words, bias, misfitLimit, this.noise))).logits;
  }

  vote(logits: number[]): void {
    softmax(logits).forEach((chance, i) => this.#votes[i] += chance > PARAMETERS.leastVote ? chance : 0);
  }

  /** The properties that differ, given the page's other texts. `hasMisfit` says that some glyph may be another. */
  choose(logits: number[], hasMisfit: boolean): TypeProperty[] {
    const chances = softmax(logits.map((logit, i) => {
      const others = Math.min(MOST_VOTES, Math.max(0, this.#votes[i] - 1));
      return logit + (RESTYLINGS[i].length > 0 ? PARAMETERS.votingPower * Math.log1p(others) : 0);
    }));
    const restyled = [...RESTYLINGS.keys()].filter((i) => RESTYLINGS[i].length > 0);
    const likeliest = minBy(restyled, (i) => -chances[i] * (RESTYLINGS[i][0] === "font" ? PARAMETERS.fontPrior : 1))!;
    // A page has hundreds of texts that could seem restyled by chance, and other words are the graver edit.
    const overSame = this.noise.isInexact ? PARAMETERS.inexactOddsOverSame : PARAMETERS.oddsOverSame;
    const overWords = RESTYLINGS[likeliest][0] === "font" ? PARAMETERS.fontOddsOverWords : PARAMETERS.oddsOverWords;
    const against = overSame * chances[0] + (hasMisfit ? overWords : 1) * chances[1];
    return sum(restyled, (i) => chances[i]) > against ? RESTYLINGS[likeliest] : [];
  }
}
