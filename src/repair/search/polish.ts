/**
 * Gaps that are each nearly right can add up to places that are not. Coordinate descent on the squared errors shares
 * that drift out among the lengths that are edited already, so that it takes no further edit. Drift across is left
 * alone: it comes from the widths of words, which two versions of a font set otherwise.
 */
import { minBy, sum } from "../../collections.ts";
import { isWrong, type Term } from "../objective/term.ts";
import type { Candidate } from "./candidates.ts";
import type { Effect } from "./linear_model.ts";
import { Parameter } from "./parameter.ts";
import { LEAST_GAIN, type SearchState } from "./search_state.ts";

/** In pixels. What is further off than this beyond its slack has a cause of its own. */
const DRIFT = 6;
/** A distance may use up its slack for this share of its weight. */
const GIVE = 0.25;
const MOST_SWEEPS = 4;

/** What a term's squared error counts for. */
function stiffnessOf({ quantity, relation, slack, weight, isHeld }: Term, error: number): number {
  const isDrift = quantity === "y" && relation !== "order" && !isHeld && Math.abs(error) <= slack + DRIFT;
  return isDrift ? weight * (relation === "place" ? 1 : GIVE) / slack ** 2 : 0;
}

/** Gives one length its best round value beside the others. */
async function relax(
  state: SearchState,
  length: Parameter,
  { terms: touched, changes }: Effect,
  stiffness: number[],
): Promise<void> {
  const { page: { draft }, objective: { terms }, values, layout } = state.problem, { errors } = state;
  const curvature = sum(touched.keys(), (k) => stiffness[touched[k]] * changes[k] ** 2),
    slope = sum(touched.keys(), (k) => stiffness[touched[k]] * changes[k] * errors[touched[k]]);
  if (!(slope ** 2 / curvature > LEAST_GAIN)) return;
  // It goes no further than leaves each right gap right.
  const step = touched.reduce((step, i, k) => {
    const term = terms[i], after = errors[i] + step * changes[k];
    const isBroken = term.relation !== "place" && !isWrong(term, errors[i]) && isWrong(term, after);
    return isBroken ? (Math.sign(after) * term.slack - errors[i]) / changes[k] : step;
  }, -slope / curvature);
  const drafts = length.near(draft, length.quantity(draft)!.value + step, values, layout);
  const squares = (of: Float64Array): number => sum(of.keys(), (i) => stiffness[i] * of[i] ** 2);
  // A slope holds on one side only where the tallest of several columns sets a height, so each value is tried.
  const totals = (await state.try(drafts.map((draft) => ({ draft, channels: length.channels })))).map((real, i) =>
    state.wrongCount(real) > state.wrongCount(errors) ? Infinity : squares(real) + drafts[i].price
  );
  const best = minBy([...totals.keys()], (i) => totals[i]);
  if (best !== undefined && totals[best] < squares(errors) + draft.price - LEAST_GAIN) await state.adopt(drafts[best]);
}

export async function polish(state: SearchState): Promise<void> {
  const { page, objective: { terms } } = state.problem;
  const stiffness = terms.map((term, i) => stiffnessOf(term, state.errors[i]));
  const hasDrift = (): boolean =>
    terms.some((term, i) => term.relation === "place" && stiffness[i] > 0 && isWrong(term, state.errors[i]));
  if (!hasDrift()) return;
  const lengths = [...page.draft.edits.keys()].filter((slot) => slot instanceof Parameter)
    .filter(({ channels }) => channels.join() === "layout");
  const effects = new Map<Candidate, Effect>();
  await state.probe(lengths, ["x", "y"], effects);
  for (let sweep = 0, before; sweep < MOST_SWEEPS && before !== page.draft && hasDrift(); sweep++) {
    before = page.draft;
    for (const length of lengths) if (effects.has(length)) await relax(state, length, effects.get(length)!, stiffness);
  }
}
