/** The page with the present draft and its errors, and the trials that every kind of step is made of. */
import type { Layout } from "../../page/layout.ts";
import { harmsFrame, type Problems } from "../../page/problems.ts";
import type { Draft, Slot } from "../css/draft.ts";
import { addsUp, isWrong, type Objective, type Quantity, type Term } from "../objective/term.ts";
import { ALL_CHANNELS, type Trial, type TrialPage } from "../page/live_page.ts";
import type { Readings } from "../page/session.ts";
import { type Candidate, withChoice } from "./candidates.ts";
import type { Effect, Position } from "./linear_model.ts";
import { Parameter } from "./parameter.ts";
import type { RoundValues } from "./round_values.ts";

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

/** The time is checked after this many trials. */
export const BATCH = 48;
/** An edit must gain this much over its price. */
export const LEAST_GAIN = 0.02;

/** In pixels. The objective hardly tells such an error from a slight one, but a person does. */
export const GROSS = 64;

export class SearchState {
  readonly problem: SearchProblem;
  #readings: Readings;
  #isVenturing = false;
  /** The last effect on the layout that was measured for each candidate, and with what draft. */
  readonly #probed = new Map<Candidate, Position & { effect: Effect }>();
  errors: Float64Array;
  readonly #candidates = new Map<Term, Candidate[]>();

  /** The objective of the present stage. */
  objective: Objective;

  constructor(problem: SearchProblem) {
    this.objective = problem.objective;
    [this.problem, this.#readings, this.errors] = [
      problem,
      problem.readings,
      problem.objective.errors(problem.readings),
    ];
  }

  get position(): Position {
    return { draft: this.problem.page.draft, objective: this.objective, errors: this.errors };
  }

  total(draft: Draft, errors: Float64Array): number {
    return this.objective.loss(errors) + draft.price;
  }

  /** The errors with each trial, as far as there is time. */
  async try(trials: Trial[]): Promise<Float64Array[]> {
    const { page, objective, hasTime } = this.problem, results: Float64Array[] = [];
    for (let at = 0; at < trials.length && hasTime(); at += BATCH) {
      for (const changed of await page.try(trials.slice(at, at + BATCH))) {
        results.push(objective.errors(this.#readings, changed, this.errors));
      }
    }
    return results;
  }

  /** Makes a draft the page's, whatever it does. */
  async take(draft: Draft): Promise<void> {
    const { page, objective } = this.problem;
    await page.apply(draft);
    this.#readings = (await page.try([{ draft, channels: ALL_CHANNELS }]))[0] as Readings;
    this.errors = objective.errors(this.#readings);
  }

  /** A function that puts the page and the search back as they are now. */
  #checkpoint(): () => Promise<void> {
    const { page } = this.problem, [draft, readings, errors] = [page.draft, this.#readings, this.errors];
    return () => ([this.#readings, this.errors] = [readings, errors], page.apply(draft));
  }

  /** Whether right type has become wrong for the sake of distances. */
  #hasLostType(before: Float64Array): boolean {
    const breaksType = (from: Float64Array, to: Float64Array): boolean =>
      this.objective.terms.some((term, i) =>
        term.channel === "type" && !isWrong(term, from[i]) && isWrong(term, to[i])
      );
    return breaksType(before, this.errors) && !breaksType(this.errors, before);
  }

  async #isHarmed(): Promise<boolean> {
    return !this.#isVenturing && harmsFrame(this.problem.problems, await this.problem.page.problems());
  }

  /** Makes a draft the page's, unless it harms the page or its type. */
  async adopt(draft: Draft): Promise<boolean> {
    const before = this.errors, undo = this.#checkpoint();
    await this.take(draft);
    return !this.#hasLostType(before) && !await this.#isHarmed() || (await undo(), false);
  }

  /**
   * Makes a draft the page's, and lets `follow` edit it. What comes of that is kept only if it is better than what was,
   * and has at least `fewer` terms less wrong. The steps on the way may be worse, and may do harm.
   */
  async venture(draft: Draft, follow: () => Promise<void>, fewer: number = 1): Promise<boolean> {
    const { page } = this.problem,
      before = this.errors,
      total = this.total(page.draft, before),
      undo = this.#checkpoint();
    this.#isVenturing = true;
    await this.take(draft);
    await follow();
    this.#isVenturing = false;
    const isBetter = !this.isWrecked(before, this.errors) &&
      this.wrongCount(this.errors) + fewer <= this.wrongCount(before) &&
      this.total(page.draft, this.errors) < total - LEAST_GAIN;
    return isBetter && !this.#hasLostType(before) && !await this.#isHarmed() || (await undo(), false);
  }

  /** What some work gives with another objective in force. */
  async judgedBy<Result>(objective: Objective, work: () => Promise<Result>): Promise<Result> {
    const own = this.objective;
    this.objective = objective;
    return await work().finally(() => this.objective = own);
  }

  /** A place only sums up the distances before it, so it has a say of its own only when no more of them can be mended. */
  wrong(stage: Quantity[], ofPlaces: boolean): number[] {
    const { terms } = this.problem.objective;
    const wrong = [...terms.keys()].filter((i) =>
      stage.includes(terms[i].quantity) && !terms[i].isHeld && isWrong(terms[i], this.errors[i])
    );
    const turns = new Set(wrong.map((i) => terms[i])), distances = wrong.filter((i) => terms[i].relation !== "place");
    const own = ofPlaces ? wrong.filter((i) => terms[i].relation === "place") : distances;
    return own.filter((i) => !terms[i].waitsFor?.some((turn) => turns.has(turn)));
  }

  /** An effect that was measured before, if the edits since then have left the distances that it changes as they were. */
  #knownEffect(candidate: Candidate): Effect | undefined {
    const known = this.#probed.get(candidate), { page: { draft }, objective: { terms } } = this.problem;
    if (!known || known.draft === draft) return known?.effect;
    const slot = candidate instanceof Parameter ? candidate : candidate.slot;
    const isAsThen = (each: Slot): boolean => known.draft.edits.get(each)?.text === draft.edits.get(each)?.text;
    const distances = known.effect.terms.filter((i) => terms[i].relation !== "place");
    // A length that did nothing may since have come to bind. A keyword that did nothing waits for another keyword.
    const isSound = distances.length > 0
      ? isAsThen(slot) && distances.every((i) => Math.abs(known.errors[i] - this.errors[i]) < 0.1)
      : slot !== candidate && [...draft.edits.keys()].every((each) => each instanceof Parameter || isAsThen(each));
    return isSound ? known.effect : undefined;
  }

  async probe(candidates: Candidate[], stage: Quantity[], effects: Map<Candidate, Effect>): Promise<void> {
    const { page: { draft }, layout, objective: { terms } } = this.problem;
    const ofLayout = stage.includes("x");
    for (const each of ofLayout ? candidates : []) {
      const known = !effects.has(each) && this.#knownEffect(each);
      if (known) effects.set(each, known);
    }
    const usable = candidates.filter((each) =>
      !effects.has(each) && (!(each instanceof Parameter) || each.quantity(draft))
    );
    const nudges = usable.map((each) => each instanceof Parameter ? each.nudge(draft, layout) : undefined);
    const results = await this.try(usable.map((each, i) => ({
      draft: each instanceof Parameter ? each.set(draft, nudges[i]!.from + nudges[i]!.by) : withChoice(draft, each),
      channels: each instanceof Parameter && !stage.includes("x") ? each.channels.slice(-1) : each.channels,
    })));
    results.forEach((errors, i) => {
      const changed = [...terms.keys()].filter((term) => Math.abs(errors[term] - this.errors[term]) > 1e-3);
      effects.set(usable[i], {
        terms: changed,
        changes: changed.map((term) => (errors[term] - this.errors[term]) / (nudges[i]?.by ?? 1)),
        from: nudges[i]?.from,
      });
    });
    await this.#probeCollapsed(usable.filter((each) => each instanceof Parameter), effects);
    for (const each of ofLayout ? usable : []) {
      if (effects.has(each)) this.#probed.set(each, { ...this.position, effect: effects.get(each)! });
    }
  }

  /** The smaller of two margins that collapse has no slope until it is the larger. Finds where that is, and the slope there. */
  async #probeCollapsed(parameters: Parameter[], effects: Map<Candidate, Effect>): Promise<void> {
    const { page: { draft }, layout } = this.problem;
    const flat = parameters.flatMap((parameter) => {
      const far = effects.get(parameter)?.terms.length === 0 && parameter.uncollapsed(draft, layout);
      return far ? { parameter, ...far } : [];
    });
    const results = await this.try(
      flat.map(({ parameter, value }) => ({ draft: parameter.set(draft, value), channels: parameter.channels })),
    );
    results.forEach((errors, i) => {
      const { parameter, value, pixels } = flat[i];
      const terms = [...errors.keys()].filter((term) => Math.abs(errors[term] - this.errors[term]) > 1e-3);
      const changes = terms.map((term) => errors[term] - this.errors[term]);
      const by = Math.max(...changes.map(Math.abs)) / pixels;
      if (by > 0 && by < value) {
        effects.set(parameter, {
          terms,
          changes: changes.map((each) => each / by),
          from: value - by,
        });
      }
    });
  }

  candidatesOf(number: number): Candidate[] {
    const term = this.problem.objective.terms[number];
    if (!this.#candidates.has(term)) this.#candidates.set(term, this.problem.candidatesFor(term));
    return this.#candidates.get(term)!;
  }

  /** Whether some distance has got much further off. */
  isWrecked(before: Float64Array, after: Float64Array): boolean {
    return this.objective.terms.some((term, i) =>
      term.channel === "layout" && term.relation !== "wrap" && (term.relation !== "place" || term.quantity === "y") &&
      !addsUp(term) &&
      Math.abs(after[i]) > Math.abs(before[i]) + GROSS
    );
  }

  wrongCount(errors: Float64Array): number {
    return this.objective.terms.filter((term, i) => term.relation !== "place" && isWrong(term, errors[i])).length;
  }
}
