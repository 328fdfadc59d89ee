/**
 * Distances that are each nearly right can add up to places that are not. Least squares on the slopes of the lengths
 * that are edited already shares that drift out among them, so that it takes no further edit.
 */
import { minBy, sum } from "../../collections.ts";
import type { Draft } from "../css/draft.ts";
import { isWrong, type Term } from "../objective/term.ts";
import type { Candidate } from "./candidates.ts";
import type { Effect } from "./linear_model.ts";
import { Parameter } from "./parameter.ts";
import { LEAST_GAIN, type SearchState } from "./search_state.ts";

/** In pixels. What is further off than this beyond its slack has a cause of its own. */
const DRIFT = 6;
/** A distance may use up its slack for this share of its weight. */
const GIVE = 0.25;
const MOST_SWEEPS = 6;

/** What a term's squared error counts for. */
function stiffnessOf({ channel, relation, slack, weight, isHeld }: Term, error: number): number {
  const isLength = channel === "layout" && !isHeld && !/^(wrap|lines|order)$/.test(relation!);
  return isLength && Math.abs(error) <= slack + DRIFT ? weight * (relation === "place" ? 1 : GIVE) / slack ** 2 : 0;
}

/** Returns whether it changed a value. */
export async function polish(state: SearchState): Promise<boolean> {
  const { page, values, layout } = state.problem, { terms } = state.objective, errors = state.errors.slice();
  const stiffness = terms.map((term, i) => stiffnessOf(term, errors[i]));
  if (!state.wrong(["x", "y"], true).some((i) => stiffness[i] > 0)) return false;
  const lengths = [...page.draft.edits.keys()].filter((slot) => slot instanceof Parameter)
    .filter(({ channels }) => channels.join() === "layout");
  const effects = new Map<Candidate, Effect>();
  await state.probe(lengths, ["x", "y"], effects);

  let draft = page.draft;
  /** Gives one length its best round value beside the others. */
  const relax = (length: Parameter): boolean => {
    const { terms: touched, changes } = effects.get(length)!, now = length.quantity(draft)!.value;
    const curvature = sum(touched.keys(), (k) => stiffness[touched[k]] * changes[k] ** 2),
      slope = sum(touched.keys(), (k) => stiffness[touched[k]] * changes[k] * errors[touched[k]]);
    if (curvature === 0) return false;
    const stepOf = (each: Draft): number => length.quantity(each)!.value - now;
    const breaks = (step: number): boolean =>
      touched.some((i, k) =>
        terms[i].relation !== "place" && !isWrong(terms[i], errors[i]) &&
        isWrong(terms[i], errors[i] + step * changes[k])
      );
    const best = minBy(
      [draft, ...length.near(draft, now - slope / curvature, values, layout).filter((each) => !breaks(stepOf(each)))],
      (each) => stepOf(each) * (2 * slope + stepOf(each) * curvature) + each.price,
    )!;
    const step = stepOf(best);
    touched.forEach((i, k) => errors[i] += step * changes[k]);
    draft = best;
    return step !== 0;
  };
  const probed = lengths.filter((length) => effects.has(length));
  for (let sweep = 0; sweep < MOST_SWEEPS && probed.map(relax).includes(true); sweep++);

  const [real] = draft === page.draft ? [] : await state.try([{ draft, channels: ["layout"] }]);
  return real !== undefined && state.wrongCount(real) <= state.wrongCount(state.errors) &&
    state.total(draft, real) < state.total(page.draft, state.errors) - LEAST_GAIN && await state.adopt(draft);
}
