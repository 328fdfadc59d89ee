/** Rounds of descent, each of which a screenshot confirms before its draft counts. */
import { sum } from "../../collections.ts";
import { colorGap } from "../../image/canvas.ts";
import type { Survey } from "../../design/survey.ts";
import { Draft } from "../css/draft.ts";
import { countObjects } from "../findings.ts";
import type { Assessment } from "../objective/assess.ts";

/** A draft, and what the screenshot of the page with it showed. */
export interface Confirmed {
  draft: Draft;
  assessment: Assessment;
}

export interface SearchSteps {
  /** A draft that is nearer the design than this one by an assessment of it, or else the same. */
  improve(draft: Draft, assessment: Assessment): Promise<Draft>;
  /** Makes a draft harmless and takes a screenshot. Undefined if the time for that is up. */
  confirm(draft: Draft): Promise<Confirmed | undefined>;
  /** The loss of any draft, by the last assessment that `confirm` made. */
  lossOf(draft: Draft, assessment: Assessment): Promise<number>;
  hasTime(): boolean;
  /** Hears of each new best. */
  onBest(best: Confirmed): void;
}

/** Each round looks for the page's boxes anew, which is surer the nearer the page is. */
const MOST_ROUNDS = 4;
/** A draft with no more edits than this is also sought anew. */
const MOST_REDONE = 16;
/** A text is in its place if it is no further off than this, in pixels. */
const IN_PLACE = 2.5;

/** Whether a text or a box has the right colour in one screenshot, and a wrong one in the next. */
function isSpoiled(before: Survey, after: Survey): boolean {
  const gaps = ({ texts, boxes }: Survey): Map<string, number> =>
    new Map(
      [
        ...[...texts].map(([i, { ink }]) => [`text ${i}`, ink] as const),
        ...[...boxes].map(([i, { fill }]) => [`box ${i}`, fill] as const),
      ].flatMap(([key, seen]) => seen ? [[key, colorGap(seen.design, seen.page) / (2 * seen.doubt + 8)]] : []),
    );
  const was = gaps(before);
  // Only a screenshot shows that a picture has gone from behind a text.
  const isFaded = [...after.texts].some(([i, { contrast }]) =>
    contrast! < 16 && (before.texts.get(i)?.contrast ?? 0) > 48
  );
  return isFaded || [...gaps(after)].some(([key, now]) => now > 1.5 && (was.get(key) ?? now) < 0.75);
}

/** The share of the page's words that are where the design has them. */
function inPlace({ texts }: Survey): number {
  const counts = [...texts.values()].map(({ words: [first, last], design, page }) => ({
    words: last - first + 1,
    isPlaced: Math.max(Math.abs(design[0] - page[0]), Math.abs(design[3] - page[3])) <= IN_PLACE,
  }));
  return sum(counts, ({ words, isPlaced }) => isPlaced ? words : 0) / Math.max(1, sum(counts, ({ words }) => words));
}

/** Whether a screenshot shows less right than the first did, whatever the objective makes of it. */
function isSetBack(first: Assessment, now: Assessment): boolean {
  return inPlace(now.survey) < inPlace(first.survey) - 0.02 ||
    countObjects(now).matching < countObjects(first).matching;
}

/** Returns the best draft that a screenshot confirmed, which at worst is the empty one. */
export async function search(first: Assessment, steps: SearchSteps): Promise<Confirmed> {
  let best: Confirmed = { draft: new Draft(), assessment: first }, unscoped = best.draft;
  for (let round = 0; round < MOST_ROUNDS && steps.hasTime(); round++) {
    const { assessment } = best,
      totalOf = async (draft: Draft): Promise<number> => await steps.lossOf(draft, assessment) + draft.price;
    let draft = await steps.improve(unscoped, assessment);
    // The first edits were made for a rougher survey, and later ones may only make up for them.
    if (
      round > 0 && draft.edits.size > 1 && draft.edits.size <= MOST_REDONE && (round === 1 || draft !== unscoped) &&
      steps.hasTime()
    ) {
      const anew = await steps.improve(new Draft(), assessment);
      if (await totalOf(anew) < await totalOf(draft) - 0.1) draft = anew;
    }
    const fresh = [...draft.edits.keys()].filter((slot) => draft.edits.get(slot) !== unscoped.edits.get(slot));
    if (fresh.length === 0 && draft.edits.size === unscoped.edits.size) break;
    // If the screenshot does not bear the round out, its earlier edits, which gained most, are tried alone.
    for (let count = fresh.length;; count >>= 1) {
      const next = await steps.confirm(draft);
      if (!next) return best;
      const isBetter = await steps.lossOf(next.draft, next.assessment) + next.draft.price <
        await steps.lossOf(best.draft, next.assessment) + best.draft.price;
      if (
        isBetter && !isSpoiled(best.assessment.survey, next.assessment.survey) && !isSetBack(first, next.assessment) &&
        inPlace(next.assessment.survey) > inPlace(best.assessment.survey) - 0.1
      ) {
        steps.onBest(best = next);
        unscoped = draft;
        if (count < fresh.length) return best;
        break;
      }
      if (count <= 1 || !steps.hasTime()) return best;
      draft = new Draft([
        ...unscoped.edits,
        ...fresh.slice(0, count >> 1).map((slot) => [slot, draft.edits.get(slot)!] as const),
      ]);
    }
  }
  return best;
}
