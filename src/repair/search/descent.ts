/** Greedy descent on the objective plus the draft's price, stage by stage. */
import { minBy } from "../../collections.ts";
import type { Draft } from "../css/draft.ts";
import { Objective } from "../objective/term.ts";
import { ALL_CHANNELS } from "../page/live_page.ts";
import type { Candidate } from "./candidates.ts";
import { centre } from "./centre.ts";
import { jointStep, loosen } from "./compound_steps.ts";
import { kickAll, simplify } from "./kicks.ts";
import type { Effect } from "./linear_model.ts";
import { Parameter } from "./parameter.ts";
import { type SearchProblem, SearchState } from "./search_state.ts";
import { singleStep } from "./single_step.ts";
import { ANY_LENGTH, sayOf, type Stage, STAGES } from "./stages.ts";

const MOST_BEFORE_KICKS = 10;

export function isSameDraft(a: Draft, b: Draft): boolean {
  return a.edits.size === b.edits.size && [...a.edits].every(([slot, { text }]) => b.edits.get(slot)?.text === text);
}

/** Takes out each edit that no longer pays for itself, and gives each length the value that is best beside the others. */
async function prune(state: SearchState): Promise<void> {
  const { page, values, layout } = state.problem;
  for (const slot of [...page.draft.edits.keys()].reverse()) {
    const now = slot instanceof Parameter ? slot.quantity(page.draft)?.value : undefined;
    const drafts = [
      page.draft.without(slot),
      ...now === undefined
        ? []
        : [0.98, 1.02].flatMap((times) =>
          (slot as Parameter).near(page.draft, now + (times - 1) * Math.min(50, Math.abs(now)), values, layout)
        ),
    ];
    // Another value must be a rounder one.
    const distinct = [
      ...new Map(
        drafts.filter(({ price }) => price < page.draft.price).map((draft) => [draft.edits.get(slot)?.text, draft]),
      ).values(),
    ];
    const totals = (await state.try(distinct.map((draft) => ({ draft, channels: ALL_CHANNELS })))).map((errors, i) =>
      state.wrongCount(errors) > state.wrongCount(state.errors) ? Infinity : state.total(distinct[i], errors)
    );
    const least = Math.min(...totals);
    if (least < state.total(page.draft, state.errors) - 1e-6) await state.adopt(distinct[totals.indexOf(least)]);
  }
}

function objectiveOf({ terms }: Objective, stage: Stage): Objective {
  return new Objective(terms.map((term) => ({ ...term, weight: term.weight * sayOf(term, stage) })));
}

/** Goes through the stages until that changes nothing. */
async function descendAll(state: SearchState): Promise<void> {
  const { page, objective, hasTime } = state.problem, ventured = new Set<Candidate>();
  const passes: { draft: Draft; total: number }[] = [];
  while (hasTime()) {
    // Stages weigh the terms differently, so one may undo another's edit in every pass.
    const repeated = passes.findIndex(({ draft }) => isSameDraft(draft, page.draft));
    if (repeated >= 0) return await state.take(minBy(passes.slice(repeated), ({ total }) => total)!.draft);
    passes.push({ draft: page.draft, total: objective.loss(state.errors) + page.draft.price });
    let effects = new Map<Candidate, Effect>();
    for (const stage of STAGES) {
      state.objective = objectiveOf(objective, stage);
      effects = new Map([...effects].filter(([candidate]) => stage.keepsSlopes && candidate instanceof Parameter));
      const spent = new Set<Candidate>();
      while (stage.centres && hasTime() && await centre(state));
      while (hasTime() && await singleStep(state, stage, effects, spent));
      while (stage.loosens && hasTime() && await loosen(state, stage, ventured)) effects.clear();
      while (stage.isJoint && hasTime() && await jointStep(state, stage, effects));
    }
    await prune(state);
  }
}

/** Leaves the page with the best draft that it finds. */
export async function descend(problem: SearchProblem): Promise<void> {
  const { page, objective, hasTime } = problem, state = new SearchState(problem), start = page.draft;
  await descendAll(state);
  // Kicks are slow. While plain edits are many, a new screenshot tells more.
  const edited = [...page.draft.edits].filter(([slot, { text }]) => start.edits.get(slot)?.text !== text);
  if (edited.length > MOST_BEFORE_KICKS) return;
  while (hasTime() && await state.judgedBy(objective, () => kickAll(state, ANY_LENGTH))) await descendAll(state);
  if (isSameDraft(page.draft, start)) await state.judgedBy(objective, () => simplify(state, ANY_LENGTH));
}
