/** One edit. Measured effects and slopes predict the best few, and the browser decides among them. */
import { numbersOf } from "../../page/layout.ts";
import { lineage } from "../../page/page_tree.ts";
import type { Draft } from "../css/draft.ts";
import { isWrong, type Term } from "../objective/term.ts";
import { ALL_CHANNELS } from "../page/live_page.ts";
import { type Candidate, withChoice } from "./candidates.ts";
import { heightLimits } from "./height_limits.ts";
import { type Effect, predict, TURN_CREDIT } from "./linear_model.ts";
import { Parameter } from "./parameter.ts";
import { LEAST_GAIN, type SearchState } from "./search_state.ts";
import { admits, type Stage } from "./stages.ts";

/** This many predictions are tried at a time. */
const SHORTLIST = 6;
/** A keyword may leave this share of an error. */
const MOST_LEFT = 0.15;
/** In pixels. An error this slight may be a design tool's, and is not mended while some distances go unheeded. */
const SLIGHT = 2;

/** An edit that ran a text out of its box may be right once that box may grow. */
async function adoptWithRoom(state: SearchState, draft: Draft, term: Term): Promise<boolean> {
  const { page, layout } = state.problem,
    limits = heightLimits(state, term, numbersOf(lineage(layout.elements[term.elements[0]])));
  const sets = [...limits.map((limit) => [limit]), ...limits.length > 1 ? [limits] : []];
  const drafts = sets.map((set) => set.reduce(withChoice, draft)), total = state.total(page.draft, state.errors);
  const results = await state.try(drafts.map((draft) => ({ draft, channels: ALL_CHANNELS })));
  for (const [i, errors] of results.entries()) {
    if (state.total(drafts[i], errors) < total - LEAST_GAIN && await state.adopt(drafts[i])) return true;
  }
  return false;
}

/** Makes the best edit of a stage. Returns whether there was one. */
export async function singleStep(
  state: SearchState,
  current: Stage,
  effects: Map<Candidate, Effect>,
  spent: Set<Candidate>,
  wrong: number[] = state.wrong(current.quantities, current.ofPlaces ?? false),
): Promise<boolean> {
  const { quantities: stage, ofPlaces = false } = current;
  const { page, objective: { terms }, layout, values, hasTime } = state.problem;
  const isHeeded = (term: number): boolean => !current.isDirect || state.objective.terms[term].weight > 0;
  if (current.isDirect) {
    wrong = wrong.filter((i) => isHeeded(i) && Math.abs(state.errors[i]) > terms[i].slack + SLIGHT);
  }
  const isWanted = new Set(wrong);
  const candidates = [...new Set(wrong.flatMap((i) => state.candidatesOf(i)))].filter((each) =>
    !spent.has(each) && admits(current, each)
  );
  await state.probe(candidates, stage, effects);
  const ranked = candidates.flatMap((candidate) =>
    effects.has(candidate)
      ? { candidate, ...predict(state.position, candidate, effects.get(candidate)!, isWanted) }
      : []
  )
    .filter(({ gain }) => gain > 0).sort((a, b) => b.gain - a.gain);
  const total = state.total(page.draft, state.errors),
    good: { candidate: Candidate; draft: Draft; gain: number; mended: number[] }[] = [];
  // A prediction is taken for a bound: the search goes down the list until none is better than what it has seen.
  for (let at = 0; at < ranked.length && hasTime(); at += SHORTLIST) {
    const trials = ranked.slice(at, at + SHORTLIST).flatMap(({ candidate, value }) =>
      (candidate instanceof Parameter
        ? candidate.near(page.draft, value!, values, layout)
        : [withChoice(page.draft, candidate)]).map((draft) => ({ candidate, draft, channels: candidate.channels }))
    );
    (await state.try(trials)).forEach((errors, i) => {
      // Once two things stand the other way round, the distances between them are still to be mended.
      const isTurn = wrong.some((term) => terms[term].relation === "order" && !isWrong(terms[term], errors[term]));
      const gain = total - state.total(trials[i].draft, errors) + (isTurn ? TURN_CREDIT : 0);
      // A keyword has no value to tune, so it is no chance if it takes away most of an error.
      const share = trials[i].candidate instanceof Parameter || !stage.includes("x") ? 0 : MOST_LEFT;
      const mended = wrong.filter((term) =>
        !isWrong(terms[term], errors[term]) || Math.abs(errors[term]) < share * Math.abs(state.errors[term])
      );
      // What is only lightly held, such as the fill behind an icon, has its say in the gain.
      const broken = terms.filter((term, k) =>
        !(term.isHeld && term.weight <= 1) && (isHeeded(k) || !(trials[i].candidate instanceof Parameter)) &&
        stage.includes(term.quantity) && term.relation !== "place" && isWrong(term, errors[k]) &&
        !isWrong(term, state.errors[k])
      );
      const isWrecking = trials[i].candidate instanceof Parameter && !current.isOfLengths &&
        state.isWrecked(state.errors, errors);
      // An edit that only brings things nearer, or that moves an error elsewhere, makes up for some other fault.
      if (
        gain > LEAST_GAIN && !isWrecking && (mended.length > broken.length || (isTurn && broken.every(({ relation }) =>
          relation !== "order"
        ))) && !(ofPlaces && broken.length > 0)
      ) {
        good.push({ ...trials[i], gain, mended });
      }
    });
    for (const { candidate } of ranked.slice(at, at + SHORTLIST)) {
      if (!good.some((each) => each.candidate === candidate)) spent.add(candidate);
    }
    good.sort((a, b) => b.gain - a.gain);
    while (good.length > 0 && good[0].gain >= (ranked[at + SHORTLIST]?.gain ?? 0) - 0.15) {
      const { candidate, draft, mended } = good.shift()!;
      if (spent.has(candidate)) continue;
      if (await state.adopt(draft)) return effects.delete(candidate), true;
      if (mended.length > 0 && await adoptWithRoom(state, draft, terms[mended[0]])) return effects.clear(), true;
      spent.add(candidate);
    }
  }
  return false;
}
