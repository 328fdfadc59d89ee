/** What edits would do to the objective if their measured effects added up. */
import { median, minBy } from "../../collections.ts";
import type { Layout } from "../../page/layout.ts";
import type { Draft } from "../css/draft.ts";
import { costOf, type Objective } from "../objective/term.ts";
import type { Candidate } from "./candidates.ts";
import { Parameter } from "./parameter.ts";
import type { RoundValues } from "./round_values.ts";

/** How each term's error changes: with a choice, or for each unit of a parameter from `from`. */
export interface Effect {
  terms: number[];
  changes: number[];
  from?: number;
}

/** Where the search stands. */
export interface Position {
  draft: Draft;
  objective: Objective;
  errors: Float64Array;
}

/** About what the edits that follow a change of direction win back. */
export const TURN_CREDIT = 3;

export function valueOf(draft: Draft, parameter: Parameter, { from }: Effect): number {
  return draft.edits.has(parameter) ? parameter.quantity(draft)!.value : from!;
}

/** What a candidate would gain if effects added up, and for a parameter at which value. */
export function predict(
  { draft, objective: { terms }, errors }: Position,
  candidate: Candidate,
  effect: Effect,
  wrong: Set<number>,
): { gain: number; value?: number } {
  const { terms: touched, changes } = effect;
  const gainAt = (step: number): number =>
    touched.reduce(
      (gain, term, k) =>
        gain + costOf(terms[term], errors[term]) - costOf(terms[term], errors[term] + step * changes[k]),
      0,
    );
  const mendable = [...touched.keys()].filter((k) => wrong.has(touched[k]));
  if (mendable.length === 0) return { gain: -Infinity };
  if (!(candidate instanceof Parameter)) {
    const credit = mendable.some((k) => terms[touched[k]].relation === "order") ? TURN_CREDIT : 0;
    return { gain: gainAt(1) + credit - candidate.price + (draft.edits.get(candidate.slot)?.price ?? 0) };
  }
  if (!candidate.quantity(draft)) return { gain: -Infinity };
  const exact = mendable.map((k) => -errors[touched[k]] / changes[k]),
    steps = [...new Map(exact.map((step) => [step.toPrecision(3), step])).values()].slice(0, 16);
  const gains = steps.map(gainAt), gain = Math.max(...gains), best = steps[gains.indexOf(gain)];
  const step = median(
    exact.filter((each, k) => Math.abs((each - best) * changes[mendable[k]]) <= 2 * terms[touched[mendable[k]]].slack),
  );
  const start = valueOf(draft, candidate, effect);
  return {
    gain: gain - (draft.edits.has(candidate) ? 0 : candidate.price),
    value: start + (Number.isNaN(step) ? best : step),
  };
}

/** The draft with some parameters changed by about these steps, each to the value that a person would write. */
export function rounded(
  position: Position,
  steps: [Parameter, number][],
  effects: Map<Candidate, Effect>,
  { values, layout }: { values: RoundValues; layout: Layout },
): Draft | undefined {
  const errors = position.errors.slice();
  const after = (base: Float64Array, { terms, changes }: Effect, step: number): Float64Array => {
    const next = base.slice();
    terms.forEach((term, k) => next[term] += step * changes[k]);
    return next;
  };
  for (const [parameter, step] of steps) errors.set(after(errors, effects.get(parameter)!, step));
  let draft = position.draft;
  for (const [parameter, step] of steps) {
    const effect = effects.get(parameter)!, wanted = valueOf(position.draft, parameter, effect) + step;
    const errorsOf = (each: Draft): Float64Array => after(errors, effect, parameter.quantity(each)!.value - wanted);
    const best = parameter.quantity(draft) &&
      minBy(
        parameter.near(draft, wanted, values, layout),
        (each) => position.objective.loss(errorsOf(each)) + each.price,
      );
    if (!best) return undefined;
    errors.set(errorsOf(draft = best));
  }
  return draft;
}
