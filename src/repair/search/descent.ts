/** Greedy descent on the objective plus the draft's price, stage by stage. */
import { minBy } from "../../collections.ts";
import type { Draft } from "../css/draft.ts";
import type { Declaration } from "../css/rules.ts";
import { Objective } from "../objective/term.ts";
import { ALL_CHANNELS } from "../page/live_page.ts";
import type { Candidate } from "./candidates.ts";
import { centre } from "./centre.ts";
import { jointStep, loosen } from "./compound_steps.ts";
import { kickAll, simplify } from "./kicks.ts";
import type { Effect } from "./linear_model.ts";
import { Parameter } from "./parameter.ts";
import { polish } from "./polish.ts";
import { type SearchProblem, SearchState } from "./search_state.ts";
import { singleStep } from "./single_step.ts";
import { admits, ANY_LENGTH, sayOf, type Stage, STAGES } from "./stages.ts";

const MOST_UNSEEN = 10;
/** A gap is made by the margins and paddings on its two sides, and by no more lengths than this. */
const MOST_BEARING = 4;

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
    const channels = slot instanceof Parameter ? slot.channels : ALL_CHANNELS;
    const totals = (await state.try(distinct.map((draft) => ({ draft, channels })))).map((errors, i) =>
      state.wrongCount(errors) > state.wrongCount(state.errors) ? Infinity : state.total(distinct[i], errors)
    );
    const least = Math.min(...totals);
    if (least < state.total(page.draft, state.errors) - 1e-6) await state.adopt(distinct[totals.indexOf(least)]);
  }
}

function objectiveOf({ terms }: Objective, stage: Stage): Objective {
  return new Objective(terms.map((term) => ({ ...term, weight: term.weight * sayOf(term, stage) })));
}

/**
 * The objective without the distances that many lengths bear on, as all that is in one column bears on the gaps of a
 * column that is stretched beside it. Those may be right by chance, and mean little until the rest are right.
 */
async function directObjective(state: SearchState, stage: Stage, effects: Map<Candidate, Effect>): Promise<Objective> {
  const { terms } = state.objective, bearing = terms.map(() => new Set<Declaration>());
  const lengths = [...new Set(state.wrong(stage.quantities, false).flatMap((i) => state.candidatesOf(i)))]
    .filter((each) => each instanceof Parameter).filter((each) => admits(stage, each));
  await state.probe(lengths, stage.quantities, effects);
  for (const length of lengths.filter(({ channels }) => channels.join() === "layout")) {
    for (const term of effects.get(length)?.terms ?? []) bearing[term].add(length.declaration);
  }
  return new Objective(terms.map((term, i) => bearing[i].size > MOST_BEARING ? { ...term, weight: 0 } : term));
}

/** Goes through the stages until that changes nothing, or much. */
async function descendAll(state: SearchState, hasMadeMany: () => boolean): Promise<void> {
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
      if (stage.isDirect) state.objective = await directObjective(state, stage, effects);
      const spent = new Set<Candidate>();
      while (stage.centres && hasTime() && await centre(state));
      while (hasTime() && await singleStep(state, stage, effects, spent));
      while (stage.loosens && hasTime() && await loosen(state, stage, ventured)) effects.clear();
      while (stage.isJoint && hasTime() && await jointStep(state, stage, effects));
    }
    await prune(state);
    if (hasMadeMany()) return;
  }
}

/** Leaves the page with the best draft that it finds. */
export async function descend(problem: SearchProblem): Promise<void> {
  const { page, objective, hasTime } = problem, state = new SearchState(problem), start = page.draft;
  // After many edits a new screenshot tells more than another pass would, or kicks, which are slow.
  const hasMadeMany = (): boolean =>
    [...page.draft.edits].filter(([slot, { text }]) => start.edits.get(slot)?.text !== text).length > MOST_UNSEEN;
  await descendAll(state, hasMadeMany);
  while (!hasMadeMany() && hasTime() && await state.judgedBy(objective, () => kickAll(state, ANY_LENGTH))) {
    await descendAll(state, hasMadeMany);
  }
  if (isSameDraft(page.draft, start)) await state.judgedBy(objective, () => simplify(state, ANY_LENGTH));
  await polish(state);
}
