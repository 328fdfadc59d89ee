/**
 * Greedy descent on the objective plus the draft's price. Each candidate is tried once in the browser, for its effect or
 * its slopes. Those predict the best few at each step, and the browser decides among them.
 */
import { minBy } from "../../collections.ts";
import type { Layout } from "../../page/layout.ts";
import { harmsFrame, type Problems } from "../../page/problems.ts";
import type { Draft } from "../css/draft.ts";
import { isWrong, Objective, type Quantity, type Term } from "../objective/term.ts";
import { ALL_CHANNELS, type Trial, type TrialPage } from "../page/live_page.ts";
import type { Readings } from "../page/session.ts";
import { type Candidate, withChoice } from "./candidates.ts";
import { type Column, jointSteps } from "./joint.ts";
import { type Effect, type Position, predict, rounded, TURN_CREDIT, valueOf } from "./linear_model.ts";
import { Parameter } from "./parameter.ts";
import type { RoundValues } from "./round_values.ts";
import { admits, sayOf, type Stage, STAGES } from "./stages.ts";

export interface SearchProblem {
  page: TrialPage;
  objective: Objective;
  readings: Readings;
  layout: Layout;
  candidatesFor(term: Term): Candidate[];
  values: RoundValues;
  /** What was wrong with the page before any edit. */
  problems: Problems;
  hasTime(): boolean;
}

/** The time is checked after this many trials, and this many predictions are tried at a time. */
const BATCH = 48, SHORTLIST = 6;
/** An edit must gain this much over its price. */
const LEAST_GAIN = 0.02;
/** A keyword may leave this share of an error. */
const MOST_LEFT = 0.15;

export function isSameDraft(a: Draft, b: Draft): boolean {
  return a.edits.size === b.edits.size && [...a.edits].every(([slot, { text }]) => b.edits.get(slot)?.text === text);
}

export class Descent {
  readonly #problem: SearchProblem;
  #readings: Readings;
  #errors: Float64Array;
  readonly #candidates = new Map<Term, Candidate[]>();

  /** The objective of the present stage. */
  #objective: Objective;

  constructor(problem: SearchProblem) {
    this.#objective = problem.objective;
    [this.#problem, this.#readings, this.#errors] = [
      problem,
      problem.readings,
      problem.objective.errors(problem.readings),
    ];
  }

  get #position(): Position {
    return { draft: this.#problem.page.draft, objective: this.#objective, errors: this.#errors };
  }

  #total(draft: Draft, errors: Float64Array): number {
    return this.#objective.loss(errors) + draft.price;
  }

  /** The errors with each trial, as far as there is time. */
  async #try(trials: Trial[]): Promise<Float64Array[]> {
    const { page, objective, hasTime } = this.#problem, results: Float64Array[] = [];
    for (let at = 0; at < trials.length && hasTime(); at += BATCH) {
      for (const changed of await page.try(trials.slice(at, at + BATCH))) {
        results.push(objective.errors(this.#readings, changed, this.#errors));
      }
    }
    return results;
  }

  /** Makes a draft the page's, unless it harms the page. */
  async #adopt(draft: Draft): Promise<boolean> {
    const { page, objective, problems } = this.#problem, before = page.draft;
    await page.apply(draft);
    if (harmsFrame(problems, await page.problems())) return await page.apply(before), false;
    this.#readings = (await page.try([{ draft, channels: ALL_CHANNELS }]))[0] as Readings;
    this.#errors = objective.errors(this.#readings);
    return true;
  }

  /** A place only sums up the distances before it, so it has a say of its own only when no more of them can be mended. */
  #wrong(stage: Quantity[], ofPlaces: boolean): number[] {
    const { terms } = this.#problem.objective;
    const wrong = [...terms.keys()].filter((i) =>
      stage.includes(terms[i].quantity) && !terms[i].isHeld && isWrong(terms[i], this.#errors[i])
    );
    const turns = new Set(wrong.map((i) => terms[i])), distances = wrong.filter((i) => terms[i].relation !== "place");
    const own = ofPlaces ? wrong.filter((i) => terms[i].relation === "place") : distances;
    return own.filter((i) => !terms[i].waitsFor?.some((turn) => turns.has(turn)));
  }

  async #probe(candidates: Candidate[], stage: Quantity[], effects: Map<Candidate, Effect>): Promise<void> {
    const { page: { draft }, layout, objective: { terms } } = this.#problem;
    const usable = candidates.filter((each) =>
      !effects.has(each) && (!(each instanceof Parameter) || each.quantity(draft))
    );
    const nudges = usable.map((each) => each instanceof Parameter ? each.nudge(draft, layout) : undefined);
    const results = await this.#try(usable.map((each, i) => ({
      draft: each instanceof Parameter ? each.set(draft, nudges[i]!.from + nudges[i]!.by) : withChoice(draft, each),
      channels: each instanceof Parameter && !stage.includes("x") ? each.channels.slice(-1) : each.channels,
    })));
    results.forEach((errors, i) => {
      const changed = [...terms.keys()].filter((term) => Math.abs(errors[term] - this.#errors[term]) > 1e-3);
      effects.set(usable[i], {
        terms: changed,
        changes: changed.map((term) => (errors[term] - this.#errors[term]) / (nudges[i]?.by ?? 1)),
        from: nudges[i]?.from,
      });
    });
  }

  /** Makes the best edit of a stage. Returns whether there was one. */
  async #step(
    current: Stage,
    effects: Map<Candidate, Effect>,
    spent: Set<Candidate>,
  ): Promise<boolean> {
    const { quantities: stage, ofPlaces = false } = current;
    const { page, objective: { terms }, layout, values, candidatesFor, hasTime } = this.#problem,
      wrong = this.#wrong(stage, ofPlaces),
      isWanted = new Set(wrong);
    for (const i of wrong) if (!this.#candidates.has(terms[i])) this.#candidates.set(terms[i], candidatesFor(terms[i]));
    const candidates = [...new Set(wrong.flatMap((i) => this.#candidates.get(terms[i])!))].filter((each) =>
      !spent.has(each) && admits(current, each)
    );
    await this.#probe(candidates, stage, effects);
    const ranked = candidates.flatMap((candidate) =>
      effects.has(candidate)
        ? { candidate, ...predict(this.#position, candidate, effects.get(candidate)!, isWanted) }
        : []
    )
      .filter(({ gain }) => gain > 0).sort((a, b) => b.gain - a.gain);
    const total = this.#total(page.draft, this.#errors),
      good: { candidate: Candidate; draft: Draft; gain: number }[] = [];
    // A prediction is taken for a bound: the search goes down the list until none is better than what it has seen.
    for (let at = 0; at < ranked.length && hasTime(); at += SHORTLIST) {
      const trials = ranked.slice(at, at + SHORTLIST).flatMap(({ candidate, value }) =>
        (candidate instanceof Parameter
          ? candidate.near(page.draft, value!, values, layout)
          : [withChoice(page.draft, candidate)]).map((draft) => ({ candidate, draft, channels: candidate.channels }))
      );
      (await this.#try(trials)).forEach((errors, i) => {
        // Once two things stand the other way round, the distances between them are still to be mended.
        const isTurn = wrong.some((term) => terms[term].relation === "order" && !isWrong(terms[term], errors[term]));
        const gain = total - this.#total(trials[i].draft, errors) + (isTurn ? TURN_CREDIT : 0);
        // A keyword has no value to tune, so it is no chance if it takes away most of an error.
        const share = trials[i].candidate instanceof Parameter || !stage.includes("x") ? 0 : MOST_LEFT;
        const mended = wrong.filter((term) =>
          !isWrong(terms[term], errors[term]) || Math.abs(errors[term]) < share * Math.abs(this.#errors[term])
        );
        const broken = terms.filter((term, k) =>
          stage.includes(term.quantity) && term.relation !== "place" && isWrong(term, errors[k]) &&
          !isWrong(term, this.#errors[k])
        );
        // A line height that is right is no way to mend a distance.
        const isRetyped = stage.includes("x") &&
          terms.some((term, k) =>
            term.channel === "type" && isWrong(term, errors[k]) && !isWrong(term, this.#errors[k])
          );
        // An edit that only brings things nearer, or that moves an error elsewhere, makes up for some other fault.
        if (
          gain > LEAST_GAIN && !isRetyped && (mended.length > broken.length || (isTurn && broken.every(({ relation }) =>
            relation !== "order"
          ))) && !(ofPlaces && broken.length > 0)
        ) {
          good.push({ ...trials[i], gain });
        }
      });
      for (const { candidate } of ranked.slice(at, at + SHORTLIST)) {
        if (!good.some((each) => each.candidate === candidate)) spent.add(candidate);
      }
      good.sort((a, b) => b.gain - a.gain);
      while (good.length > 0 && good[0].gain >= (ranked[at + SHORTLIST]?.gain ?? 0) - 0.15) {
        const { candidate, draft } = good.shift()!;
        if (!spent.has(candidate) && await this.#adopt(draft)) return effects.delete(candidate), true;
        spent.add(candidate);
      }
    }
    return false;
  }

  /** Makes the best edit of several lengths at once. Returns whether there was one. */
  async #jointStep(stage: Stage, effects: Map<Candidate, Effect>): Promise<boolean> {
    const { page } = this.#problem, { terms } = this.#objective, wrong = this.#wrong(stage.quantities, false);
    const edited = [...page.draft.edits.keys()].filter((slot) =>
      slot instanceof Parameter && slot.channels.join() === "layout"
    );
    await this.#probe(edited as Parameter[], stage.quantities, effects);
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
          this.#errors[seed] > 0 &&
          valueOf(page.draft, parameters[i], effects.get(parameters[i])!) > 0 &&
          !parameters[i].role.endsWith("block")
          ? [[i, -this.#errors[seed] / slopeOf(column)]]
          : []
      );
      return [jointSteps(terms, this.#errors, columns, seed), margins.length <= 3 ? margins : []].flatMap((steps) =>
        steps.length > 1 &&
          rounded(this.#position, steps.map(([column, step]) => [parameters[column], step]), effects, this.#problem) ||
        []
      );
    });
    const results = await this.#try(drafts.map((draft) => ({ draft, channels: ALL_CHANNELS }))),
      total = this.#total(page.draft, this.#errors);
    const good = results.map((errors, i) => ({
      errors,
      draft: drafts[i],
      gain: total - this.#total(drafts[i], errors),
    }))
      .filter(({ errors, gain }) => gain > LEAST_GAIN && this.#wrongCount(errors) < this.#wrongCount(this.#errors));
    for (const { draft } of good.sort((a, b) => b.gain - a.gain)) if (await this.#adopt(draft)) return true;
    return false;
  }

  #wrongCount(errors: Float64Array): number {
    return this.#objective.terms.filter((term, i) => term.relation !== "place" && isWrong(term, errors[i])).length;
  }

  /** Takes out each edit that no longer pays for itself, and gives each length the value that is best beside the others. */
  async #prune(): Promise<void> {
    const { page, values, layout } = this.#problem;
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
      const totals = (await this.#try(distinct.map((draft) => ({ draft, channels: ALL_CHANNELS })))).map((errors, i) =>
        this.#wrongCount(errors) > this.#wrongCount(this.#errors) ? Infinity : this.#total(distinct[i], errors)
      );
      const least = Math.min(...totals);
      if (least < this.#total(page.draft, this.#errors) - 1e-6) await this.#adopt(distinct[totals.indexOf(least)]);
    }
  }

  /** Leaves the page with the best draft that it finds. */
  async run(): Promise<void> {
    const { page, objective, hasTime } = this.#problem;
    const passes: { draft: Draft; total: number }[] = [];
    for (let before: Draft | undefined; before !== page.draft && hasTime();) {
      before = page.draft;
      // Stages weigh the terms differently, so one may undo another's edit in every pass.
      const repeated = passes.findIndex(({ draft }) => isSameDraft(draft, page.draft));
      if (repeated >= 0) return await page.apply(minBy(passes.slice(repeated), ({ total }) => total)!.draft);
      passes.push({ draft: before, total: objective.loss(this.#errors) + before.price });

      let effects = new Map<Candidate, Effect>();
      for (const stage of STAGES) {
        this.#objective = new Objective(
          objective.terms.map((term) => ({ ...term, weight: term.weight * sayOf(term, stage) })),
        );
        effects = new Map([...effects].filter(([candidate]) => stage.keepsSlopes && candidate instanceof Parameter));
        const spent = new Set<Candidate>();
        while (hasTime() && await this.#step(stage, effects, spent));
        while (stage.isJoint && hasTime() && await this.#jointStep(stage, effects));
      }
      await this.#prune();
    }
  }
}
