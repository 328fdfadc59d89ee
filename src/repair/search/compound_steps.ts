/** Edits of several lengths, for distances that no one length mends. */
import { numbersOf } from "../../page/layout.ts";
import { isInside } from "../../page/page_tree.ts";
import { ALL_CHANNELS } from "../page/live_page.ts";
import { type Candidate, withChoice } from "./candidates.ts";
import { heightLimits } from "./height_limits.ts";
import { type Column, jointSteps } from "./joint.ts";
import { type Effect, rounded, valueOf } from "./linear_model.ts";
import { Parameter } from "./parameter.ts";
import { BATCH, LEAST_GAIN, type SearchState } from "./search_state.ts";
import { singleStep } from "./single_step.ts";
import type { Stage } from "./stages.ts";

const MOST_LOOSENED = 4;

/** Makes the best edit of several lengths at once. Returns whether there was one. */
export async function jointStep(
  state: SearchState,
  stage: Stage,
  effects: Map<Candidate, Effect>,
  wrong: number[] = state.wrong(stage.quantities, false),
): Promise<boolean> {
  const { page } = state.problem, { terms } = state.objective;
  const edited = [...page.draft.edits.keys()].filter((slot) =>
    slot instanceof Parameter && slot.channels.join() === "layout"
  );
  await state.probe(edited as Parameter[], stage.quantities, effects);
  const parameters = [...effects.keys()].filter((each): each is Parameter =>
    each instanceof Parameter && effects.get(each)!.terms.length > 0 && each.quantity(page.draft) !== undefined
  );
  const columns = parameters.map((each): Column => ({
    ...effects.get(each)!,
    price: page.draft.edits.has(each) ? 0 : each.price,
    allows: (step) => valueOf(page.draft, each, effects.get(each)!) + step >= 0,
  }));
  const drafts = wrong.filter((i) => terms[i].relation !== "order").slice(0, BATCH).flatMap((seed) => {
    const slopeOf = ({ terms, changes }: Column): number => changes[terms.indexOf(seed)] ?? 0;
    // Of two equal margins that collapse, either makes a gap wider, but only both make it narrower.
    const margins = columns.flatMap((column, i): [number, number][] =>
      parameters[i].role.startsWith("margin") && terms[seed].relation === "gap" && slopeOf(column) > 0 &&
        state.errors[seed] > 0 &&
        valueOf(page.draft, parameters[i], effects.get(parameters[i])!) > 0 &&
        !parameters[i].role.endsWith("block")
        ? [[i, -state.errors[seed] / slopeOf(column)]]
        : []
    );
    return [jointSteps(terms, state.errors, columns, seed), margins.length <= 3 ? margins : []].flatMap((steps) =>
      steps.length > 1 &&
        rounded(state.position, steps.map(([column, step]) => [parameters[column], step]), effects, state.problem) ||
      []
    );
  });
  const results = await state.try(drafts.map((draft) => ({ draft, channels: ALL_CHANNELS }))),
    total = state.total(page.draft, state.errors);
  const good = results.map((errors, i) => ({
    errors,
    draft: drafts[i],
    gain: total - state.total(drafts[i], errors),
  }))
    .filter(({ errors, gain }) =>
      gain > LEAST_GAIN && state.wrongCount(errors) < state.wrongCount(state.errors) &&
      !state.isWrecked(state.errors, errors)
    );
  for (const { draft } of good.sort((a, b) => b.gain - a.gain)) if (await state.adopt(draft)) return true;
  return false;
}

/** Frees all the set heights around a wrong inset at once, since each alone holds the box, and then mends what is in them. */
export async function loosen(state: SearchState, stage: Stage, tried: Set<Candidate>): Promise<boolean> {
  const { page, layout, hasTime, objective: { terms } } = state.problem;
  const wrongDown = (): number[] => state.wrong(["y"], false);
  const insets = wrongDown().filter((i) => terms[i].relation === "inset");
  const holderOf = (inset: number): number => layout.elements[terms[inset].container].parent?.number ?? 0;
  for (const around of new Set(insets.map(holderOf))) {
    const seed = terms[insets.find((i) => holderOf(i) === around)!];
    const limits = heightLimits(state, seed, [around, ...numbersOf(layout.elements[around].children)]);
    if (limits.length < 2 || limits.length > MOST_LOOSENED || limits.every((each) => tried.has(each))) continue;
    for (const limit of limits) tried.add(limit);
    const effects = new Map<Candidate, Effect>();
    const isAround = (i: number): boolean => isInside(layout.elements[terms[i].container], layout.elements[around]);
    const follow = async (): Promise<void> => {
      const spent = new Set<Candidate>();
      while (hasTime() && await singleStep(state, stage, effects, spent, wrongDown().filter(isAround)));
    };
    if (await state.venture(limits.reduce(withChoice, page.draft), follow)) return true;
  }
  return false;
}
