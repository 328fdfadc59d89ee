// How likely each edit is to be one that somebody made. Every stage measures something wherever pixels differ, also where
// another edit only disturbed them, so a small perceptron weighs each beside the others. One that is unlikely keeps its
// places and loses its kind.
import { minBy } from "../../collections.ts";
import { fullBox, overlapCoefficient, overlaps } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import { type Edit, isOfLayout } from "../edit.ts";
import type { Match } from "../match.ts";
import { visibility } from "../merge.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import { activations, softmax, standardized } from "../perceptron.ts";
import { SOFT } from "../side_effects.ts";
import { WEIGHTS } from "./credence_weights.ts";
import { type Evidence, gatherEvidence } from "./evidence.ts";

/** Only so many of the most visible are weighed, since each is weighed against all. No result lists more. */
const MOST_WEIGHED = 40;

/** The size of an image is no measurement, and nor is what lies past its end. */
function isOfImageSize({ subject, places }: Edit, found: Correspondence): boolean {
  return subject === "page" ||
    (["source", "target"] as const).some((side) =>
      !places.some((place) => overlaps(place[side], fullBox(found[side].image)))
    );
}

/** The weights have met no true edit of these sorts. */
function isUnmet({ what, of, isOfOneGlyph }: Edit, { isInexact }: NoiseModel): boolean {
  return what === "size" && of === "border" || isOfOneGlyph === true && !isInexact;
}

/** A thing that kept its place and is far from its colour has another, however many others do, as in a new theme. */
function isPlainColor({ what, from, to, leftover, places }: Edit): boolean {
  return what === "color" && !leftover && channelGap(from!, to!) > SOFT &&
    places.every(({ source, target }) => overlapCoefficient(source, target) > 0.9);
}

export class Credence {
  readonly #chances = new Map<Edit, number>();

  constructor(edits: Edit[], found: Correspondence, matches: Match[], noise: NoiseModel) {
    const plainest = new Set(edits.toSorted((a, b) => visibility(b) - visibility(a)).slice(0, MOST_WEIGHED));
    const weighed = edits.filter((edit) => plainest.has(edit));
    gatherEvidence(weighed, found, matches, noise).forEach((evidence, i) => {
      const edit = weighed[i],
        chance = Math.max(this.weigh(evidence, edit), isPlainColor(edit) ? PARAMETERS.leastCredence : 0);
      if (!isOfImageSize(edit, found) && !isUnmet(edit, noise)) this.#chances.set(edit, chance);
    });
  }

  /** The chance that an edit is true. `deno task fit` listens here. */
  weigh(evidence: Evidence, _edit: Edit): number {
    return softmax(activations(WEIGHTS, standardized(WEIGHTS, evidence)).logits)[1];
  }

  isLikely(edit: Edit): boolean {
    return (this.#chances.get(edit) ?? 0) > PARAMETERS.likelyCredence;
  }

  /**
   * Tells as one `other` the edits that are unlikely, and some `suspects`. Something made the pixels differ, so the
   * likeliest stays.
   */
  withoutUnlikely(edits: Edit[], suspects: Edit[]): Edit[] {
    const chanceOf = (edit: Edit): number => this.#chances.get(edit) ?? 1;
    const named = edits.filter((edit) => edit.what !== "other" && !suspects.includes(edit));
    const likeliest = minBy(named.filter(({ subject }) => subject !== "page"), (edit) => -chanceOf(edit));
    const unsure = edits.filter((edit) =>
      !named.includes(edit) || edit !== likeliest && chanceOf(edit) < PARAMETERS.leastCredence
    );
    if (unsure.every(({ what }) => what === "other") && unsure.length < 2) return edits;
    const places = unsure.flatMap((edit) => edit.places.map((place) => ({ isOfLayout: isOfLayout(edit), ...place })));
    return [...edits.filter((edit) => !unsure.includes(edit)), { what: "other", subject: "area", places }];
  }
}
