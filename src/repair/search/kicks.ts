/**
 * Iterated local search (Lourenço, Martin and Stützle, 2003), for where no edit gains by itself. A kick mends one term
 * whatever that breaks, the descent then mends what it can around it, and the whole is kept only if it is better.
 */
import { minBy } from "../../collections.ts";
import { isInside } from "../../page/page_tree.ts";
import type { Draft } from "../css/draft.ts";
import { isWrong, Objective, type Quantity } from "../objective/term.ts";
import { type Candidate, withChoice } from "./candidates.ts";
import { centre } from "./centre.ts";
import { jointStep } from "./compound_steps.ts";
import { type Effect, valueOf } from "./linear_model.ts";
import { Parameter } from "./parameter.ts";
import { GROSS, type SearchState } from "./search_state.ts";
import { singleStep } from "./single_step.ts";
import type { Stage } from "./stages.ts";

const KICKED: Quantity[] = ["family", "weight", "size", "tracking", "leading", "x", "y"];
/** For each term: how many lengths are tried, how many kicks are followed up, and by how many edits each. */
const MOST_TRIED = 24, MOST_KICKS = 4, MOST_STEPS = 8;
/** A kick may leave this share of its term's error. */
const MOST_LEFT = 0.6;

interface Kick {
  candidate: Candidate;
  draft: Draft;
  total: number;
  /** The numbers of the terms that are wrong after it. */
  wrong: string;
}

/** The drafts in which one candidate would mend a term, by its slope or its measured effect. */
function draftsFor(state: SearchState, seed: number, candidate: Candidate, effect: Effect): Draft[] {
  const { page: { draft }, values, layout } = state.problem, error = state.errors[seed];
  const change = effect.changes[effect.terms.indexOf(seed)];
  if (change === undefined) return [];
  if (!(candidate instanceof Parameter)) {
    return Math.abs(error + change) < MOST_LEFT * Math.abs(error) ? [withChoice(draft, candidate)] : [];
  }
  return candidate.quantity(draft)
    ? candidate.near(draft, valueOf(draft, candidate, effect) - error / change, values, layout)
    : [];
}

/** The likeliest first. */
async function kicksFor(
  state: SearchState,
  seed: number,
  stage: Stage,
  effects: Map<Candidate, Effect>,
): Promise<Kick[]> {
  const { terms } = state.objective, term = terms[seed], candidates = [...new Set(state.candidatesOf(seed))];
  await state.probe(candidates, stage.quantities, effects);
  const reach = (candidate: Candidate): number => effects.get(candidate)?.terms.length ?? 0;
  const tried = candidates.filter((each) => effects.has(each))
    .map((candidate) => ({ candidate, drafts: draftsFor(state, seed, candidate, effects.get(candidate)!) }))
    .filter(({ drafts }) => drafts.length > 0).sort((a, b) => reach(a.candidate) - reach(b.candidate));
  const kicks: Kick[] = [];
  for (const { candidate, drafts } of tried.slice(0, MOST_TRIED)) {
    const results = await state.try(drafts.map((draft) => ({ draft, channels: candidate.channels })));
    const nearer = results.flatMap((errors, i) =>
      !isWrong(term, errors[seed]) || Math.abs(errors[seed]) < MOST_LEFT * Math.abs(state.errors[seed])
        ? {
          candidate,
          draft: drafts[i],
          total: state.total(drafts[i], errors) + Number(isWrong(term, errors[seed])),
          wrong: terms.flatMap((each, k) => isWrong(each, errors[k]) ? k : []).join(),
        }
        : []
    );
    if (nearer.length > 0) kicks.push(minBy(nearer, ({ total }) => total)!);
  }
  // A margin and a padding often do the very same.
  const distinct = new Map(kicks.sort((a, b) => b.total - a.total).map((kick) => [kick.wrong, kick]));
  return [...distinct.values()].sort((a, b) => a.total - b.total).slice(0, MOST_KICKS);
}

/** Mends the distances that are wrong and differ from what they were `before` a kick, without undoing that. */
async function settle(state: SearchState, stage: Stage, before: Float64Array, kicked?: Candidate): Promise<void> {
  const effects = new Map<Candidate, Effect>(), spent = new Set(kicked ? [kicked] : []);
  const disturbed = (): number[] =>
    state.wrong(stage.quantities, false).filter((i) => Math.abs(state.errors[i] - before[i]) > 0.25);
  for (let step = 0; step < MOST_STEPS && disturbed().length > 0 && state.problem.hasTime(); step++) {
    if (await centre(state, disturbed())) effects.clear();
    else if (!await singleStep(state, stage, effects, spent, disturbed())) {
      if (!await jointStep(state, stage, effects, disturbed())) return;
      effects.clear();
    }
  }
}

/** The objective after a kick. Places would hold everything where it is, and the term that was `mended` must stay so. */
function loosened({ terms }: Objective, mended?: number): Objective {
  return new Objective(
    terms.map((term, i) => ({
      ...term,
      weight: term.weight * (i === mended ? 10 : term.relation === "place" ? 0 : 1),
    })),
  );
}

/** Kicks each wrong term once, the grossest first, since time may run out. Returns whether any kick was kept. */
export async function kickAll(state: SearchState, stage: Stage): Promise<boolean> {
  const { page, hasTime } = state.problem, { terms } = state.objective, start = page.draft;
  const effects = new Map<Candidate, Effect>();
  const isType = (i: number): number => Number(terms[i].channel === "type");
  const isGross = (i: number): number => Number(Math.abs(state.errors[i]) > GROSS / 2);
  // Distances leave a column free to stand anywhere across. One place stands for all that are as far off.
  const places = new Map(state.wrong(["x"], true).reverse().map((i) => [Math.round(state.errors[i] / 4), i]));
  const distances = state.wrong(KICKED, false).sort((a, b) => isType(b) - isType(a) || isGross(b) - isGross(a));
  for (const seed of [...distances, ...places.values()]) {
    if (!hasTime() || !isWrong(terms[seed], state.errors[seed])) continue;
    const free = loosened(state.objective, seed);
    const kicks = await state.judgedBy(free, () => kicksFor(state, seed, stage, effects)), before = state.errors;
    for (const { candidate, draft } of kicks) {
      const follow = (): Promise<void> => state.judgedBy(free, () => settle(state, stage, before, candidate));
      if (!hasTime() || !await state.venture(draft, follow, Number(distances.includes(seed)) - isType(seed))) continue;
      effects.clear();
      break;
    }
  }
  return page.draft !== start;
}

/** Takes out each new length, alone and then with those beside it, and keeps what cheaper edits make of that. */
export async function simplify(state: SearchState, stage: Stage): Promise<void> {
  const { page, layout: { elements }, hasTime } = state.problem, free = loosened(state.objective);
  const lengths = (): Parameter[] =>
    [...page.draft.edits.keys()].filter((slot) => slot instanceof Parameter).filter(({ channels }) =>
      channels.join() === "layout"
    );
  for (const own of lengths().reverse()) {
    if (!hasTime() || !page.draft.edits.has(own) || !own.declaration.rule.added || own.declaration.overrides) continue;
    const before = state.errors, holder = elements[own.element].parent ?? elements[0];
    const without = (ruined: Parameter[], barred?: Parameter): Promise<boolean> =>
      state.venture(
        page.draft.without(...ruined),
        () => state.judgedBy(free, () => settle(state, stage, before, barred)),
        0,
      );
    const beside = lengths().filter(({ element }) => isInside(elements[element], holder));
    if (!await without([own], own) && beside.length > 1 && beside.length <= MOST_STEPS) await without(beside);
  }
}
