/** Rounds of descent, each of which a screenshot confirms before its draft counts. */
import { sum } from "../../collections.ts";
import { colorGap, type Rgb } from "../../image/canvas.ts";
import type { Seen, Survey } from "../../design/survey.ts";
import { Draft } from "../css/draft.ts";
import { countObjects } from "../findings.ts";
import type { Assessment } from "../objective/assess.ts";
import { isSameDraft } from "./descent.ts";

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
const MOST_ROUNDS = 6;
/** A draft with no more edits than this is also sought anew. */
const MOST_REDONE = 16;
/** A text is in its place if it is no further off than the first of these, in pixels, and out of it beyond the second. */
const IN_PLACE = 2.5, OUT_OF_PLACE = 3.5;

/**
 * Whether a text or a box had the right colour in one screenshot, and has another in the next. The design is not read
 * anew for this, since an element that an edit displaced may then be taken for its neighbour.
 */
function isSpoiled(before: Survey, after: Survey): boolean {
  const isRepainted = (was?: Seen<Rgb>, now?: Seen<Rgb>): boolean => {
    if (!was || !now) return false;
    const unit = 2 * Math.max(was.doubt, now.doubt) + 8;
    return colorGap(was.design, was.page) < 0.75 * (2 * was.doubt + 8) && colorGap(was.design, now.page) > 1.5 * unit;
  };
  // Only a screenshot shows that a picture has gone from behind a text.
  const isFaded = [...after.texts].some(([i, { contrast }]) =>
    contrast! < 16 && (before.texts.get(i)?.contrast ?? 0) > 48
  );
  return isFaded || [...before.texts].some(([i, { ink }]) => isRepainted(ink, after.texts.get(i)?.ink)) ||
    [...before.boxes].some(([i, { fill }]) => isRepainted(fill, after.boxes.get(i)?.fill));
}

/** The share of the page's words that are where the design has them. */
function inPlace({ texts }: Survey, within: number = IN_PLACE): number {
  const counts = [...texts.values()].map(({ words: [first, last], design, page }) => ({
    words: last - first + 1,
    isPlaced: Math.max(Math.abs(design[0] - page[0]), Math.abs(design[3] - page[3])) <= within,
  }));
  return sum(counts, ({ words, isPlaced }) => isPlaced ? words : 0) / Math.max(1, sum(counts, ({ words }) => words));
}

/** Whether a screenshot shows less right than the first did, whatever the objective makes of it. */
export function isSetBack(first: Assessment, now: Assessment): boolean {
  return inPlace(now.survey) < inPlace(first.survey) - 0.02 ||
    countObjects(now).matching < countObjects(first).matching;
}

/** The next draft, from one that is not scoped. */
async function nextDraft(from: Draft, assessment: Assessment, mayRedo: boolean, steps: SearchSteps): Promise<Draft> {
  const draft = await steps.improve(from, assessment);
  if (!mayRedo || draft.edits.size <= 1 || draft.edits.size > MOST_REDONE || !steps.hasTime()) return draft;
  // The first edits were made for a rougher survey, and later ones may only make up for them.
  const anew = await steps.improve(new Draft(), assessment);
  const totalOf = async (each: Draft): Promise<number> => await steps.lossOf(each, assessment) + each.price;
  return await totalOf(anew) < await totalOf(draft) - 0.1 ? anew : draft;
}

/** Returns the best draft that a screenshot confirmed, which at worst is the empty one. */
export async function search(first: Assessment, steps: SearchSteps): Promise<Confirmed> {
  let best: Confirmed = { draft: new Draft(), assessment: first }, bestUnscoped = best.draft;
  /** `basis` is the assessment that the draft was sought for. Undefined if the time for a screenshot is up. */
  const offer = async (draft: Draft, basis: Assessment): Promise<Assessment | undefined> => {
    const next = await steps.confirm(draft);
    if (!next) return undefined;
    const { assessment } = next,
      totalOf = async (each: Confirmed): Promise<number> =>
        await steps.lossOf(each.draft, assessment) + each.draft.price;
    const isBetter = await totalOf(next) < await totalOf(best) &&
      !isSpoiled(best.assessment.survey, assessment.survey) &&
      assessment.unsettled.every((section) => basis.unsettled.includes(section)) &&
      !isSetBack(first, assessment) && inPlace(assessment.survey, OUT_OF_PLACE) > inPlace(best.assessment.survey) - 0.1;
    if (isBetter) steps.onBest(best = next), bestUnscoped = draft;
    return assessment;
  };
  // A draft that its screenshot does not bear out gets one more round, since that screenshot says what is wrong with it.
  let draft = best.draft, assessment: Assessment | undefined = first;
  for (let round = 0, refusals = 0; round < MOST_ROUNDS && refusals < 2 && steps.hasTime(); round++) {
    const next = await nextDraft(draft, assessment, round === 1, steps);
    if (isSameDraft(next, draft)) break;
    if (!(assessment = await offer(draft = next, assessment))) return best;
    refusals = draft === bestUnscoped ? 0 : refusals + 1;
  }
  // Failing that, its earlier edits, which gained most, are tried alone.
  const kept = bestUnscoped,
    fresh = [...draft.edits].filter(([slot, edit]) => kept.edits.get(slot)?.text !== edit.text);
  for (let count = fresh.length >> 1; count > 0 && kept === bestUnscoped && steps.hasTime(); count >>= 1) {
    if (!await offer(new Draft([...kept.edits, ...fresh.slice(0, count)]), best.assessment)) break;
  }
  return best;
}
