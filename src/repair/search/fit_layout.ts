/**
 * Stepwise regression, with the browser's layout as the model. Each parameter is nudged once to learn how it moves the
 * constraints. That predicts the best edits, the browser tries them, and the one that gains most over its price is kept.
 */
import { minBy, sum } from "../../collections.ts";
import type { Draft } from "../css/draft.ts";
import type { Layout } from "../page/in_page_layout.ts";
import type { Changes, LivePage } from "../page/live_page.ts";
import { extent } from "../page/tree.ts";
import { coarseLoss, type Constraint, loss } from "./constraints.ts";
import { isParameter, type Parameter, pixelsPerUnit, quantityOf } from "./parameters.ts";
import type { RoundValues } from "./round_values.ts";

/** The readings along one parameter, as a straight line. */
interface Line {
  /** The parameter's value at which they are `readings`, or else what they are now. */
  at: number;
  readings: Changes;
  slopes: Changes;
}

interface Move {
  draft: Draft;
  changes: Changes;
  /** By how much the loss falls, less the prices. */
  gain: number;
}

/** An error of more tolerances than this is no noise. */
const WRONG = 1.15;
/** How many of the predicted edits are tried at each step, and how many round values of each. */
const SHORTLIST = 7, VALUES_TRIED = 3;
/** A nudge of a pixel that moves something further than this may have made a line wrap. */
const STEEP = 4;
const ROOT_SIZES = [10, 14, 16, 18];
const LEAST_GAIN = 0.02, LEAP_GAIN = 4;
/** More than any one constraint is worth. */
const WELL_FOUNDED = 12;

export function isWrong({ wanted, tolerance }: Constraint, reading: number): boolean {
  return Math.abs(reading - wanted) > WRONG * tolerance;
}

export class LayoutFit {
  readonly #live: LivePage;
  readonly #layout: Layout;
  readonly #constraints: Constraint[];
  readonly #readings: number[];
  readonly #values: RoundValues;
  readonly #lines = new Map<Parameter, Line>();
  readonly #leapt = new Set<Parameter>();
  /** For a parameter that was tried in vain: the constraints that must change before it is worth trying again. */
  readonly #failed = new Map<Parameter, Changes>();

  constructor(live: LivePage, layout: Layout, constraints: Constraint[], readings: number[], values: RoundValues) {
    [this.#live, this.#layout, this.#constraints, this.#readings, this.#values] = [
      live,
      layout,
      constraints,
      readings,
      values,
    ];
  }

  #lossAt(i: number, reading: number, of: typeof loss = loss): number {
    const { wanted, tolerance, weight } = this.#constraints[i];
    return weight * of((reading - wanted) / tolerance);
  }

  #gainOf(changes: Changes, of: typeof loss = loss): number {
    return sum(changes, ([i, reading]) => this.#lossAt(i, this.#readings[i], of) - this.#lossAt(i, reading, of));
  }

  #scale(parameter: Parameter): { value: number; unit: string; pixels?: number; step: number } {
    const { value, unit } = quantityOf(parameter, this.#live.draft)!,
      pixels = pixelsPerUnit(parameter, unit, this.#layout);
    return {
      value,
      unit,
      pixels,
      step: parameter.role === "font-weight" ? 100 : pixels ? 1 / pixels : unit === "fr" ? 0.02 : 0.25,
    };
  }

  #set(parameter: Parameter, value: number): Draft {
    const { draft } = this.#live;
    return draft.with(parameter, quantityOf(parameter, draft)!.write(value));
  }

  /** Only what is negative already may be so, since a negative margin hides a fault and does not mend it. */
  #allows(parameter: Parameter, value: number): boolean {
    const { role } = parameter,
      written = quantityOf(parameter, this.#live.draft.without(...this.#live.draft.edits.keys()))?.value ?? 0;
    const { unit, pixels = 0 } = this.#scale(parameter), { fontSize } = this.#layout.elements[parameter.element];
    // A line height that no text is set in stands in for a margin.
    if (role === "line-height") {
      return value * pixels >= Math.min(0.8 * fontSize, written * pixels) &&
        value * pixels <= Math.max(2.4 * fontSize, 1.5 * written * pixels);
    }
    if (unit === "%" && role.endsWith("width") && value > Math.max(100, written)) return false;
    if (role === "font-weight") return value >= 100 && value <= 900;
    if (/^(font|(max-)?(width|height))/.test(role)) return value > 0;
    return value >= 0 || written < 0 || role === "letter-spacing";
  }

  /** What the edits cost: each declaration by its dearest, and a little for each further value in it. */
  #priceOf(draft: Draft): number {
    return sum(draft.declarations(), (declaration) => {
      const prices = draft.slotsOf(declaration).filter(isParameter).map(({ price }) => price);
      return prices.length === 0 ? 0 : Math.max(...prices) + 0.6 * (prices.length - 1);
    });
  }

  /** Nudges each parameter. A limit is nudged from where it begins to bind, and a new declaration from its own start. */
  async probe(parameters: Parameter[]): Promise<void> {
    const { draft } = this.#live;
    const plans = parameters.filter((parameter) => quantityOf(parameter, draft)).map((parameter) => {
      const { value, pixels, step } = this.#scale(parameter), { role, element, declaration } = parameter;
      const limit = /^(min|max)-(width|height)/.exec(role),
        used = limit && pixels && extent(this.#layout.elements[element].edges, Number(limit[2] === "height")) / pixels;
      const at = used ? Math[limit[1] === "max" ? "min" : "max"](value, used) : value;
      const nudge = role === "font-weight" ? (value > 500 ? -300 : 300) : limit?.[1] === "max" ? -step : step;
      const isAsNow = at === value && (!declaration.rule.added || draft.slotsOf(declaration).length > 0);
      return {
        parameter,
        at,
        nudge,
        drafts: (isAsNow ? [at + nudge] : [at + nudge, at]).map((to) => this.#set(parameter, to)),
      };
    });
    const results = await this.#live.try(plans.flatMap(({ drafts }) => drafts));
    const lines = plans.map(({ parameter, at, nudge, drafts }) => {
      const [nudged, readings = new Map()] = results.splice(0, drafts.length);
      return { parameter, nudge, at, readings, slopes: this.#slopes(readings, nudged, nudge) };
    }).filter(({ slopes }) => slopes.size > 0);

    // A line that wraps makes a jump, which passes for a steep slope. A true slope is the same on the other side.
    const isSteep = (i: number, change: number): boolean =>
      this.#constraints[i].side % 2 === 1 && Math.abs(change) > STEEP;
    const doubtful = lines.filter(({ parameter, slopes, nudge }) =>
      parameter.role !== "font-weight" && [...slopes].some(([i, slope]) => isSteep(i, slope * nudge))
    );
    const opposites = await this.#live.try(
      doubtful.map(({ parameter, at, nudge }) => this.#set(parameter, at - nudge)),
    );
    doubtful.forEach(({ readings, slopes, nudge }, k) => {
      const others = this.#slopes(readings, opposites[k], -nudge);
      for (const [i, slope] of slopes) {
        const other = others.get(i) ?? 0;
        if (Math.abs(slope * nudge) > STEEP && Math.abs(other) < Math.abs(slope)) slopes.set(i, other);
      }
    });
    for (const { parameter, ...line } of lines) this.#lines.set(parameter, line);
  }

  #slopes(from: Changes, to: Changes, distance: number): Changes {
    const slopeAt = (
      i: number,
    ): [number, number] => [i, ((to.get(i) ?? this.#readings[i]) - (from.get(i) ?? this.#readings[i])) / distance];
    return new Map([...new Set([...from.keys(), ...to.keys()])].map(slopeAt).filter(([, slope]) => slope !== 0));
  }

  #predict({ at, readings, slopes }: Line, value: number): number {
    let gain = 0;
    for (const [i, slope] of slopes) {
      gain += this.#lossAt(i, this.#readings[i]) -
        this.#lossAt(i, (readings.get(i) ?? this.#readings[i]) + slope * (value - at));
    }
    for (const [i, reading] of readings) {
      if (!slopes.has(i)) gain += this.#lossAt(i, this.#readings[i]) - this.#lossAt(i, reading);
    }
    return gain;
  }

  /** The best value along a line: of those that meet some constraint exactly, and then the mean of all that are near it. */
  #solve(parameter: Parameter, line: Line): { value: number; gain: number } | undefined {
    const { step } = this.#scale(parameter),
      isEdited = this.#live.draft.edits.has(parameter),
      votes = new Map<number, number>();
    const roots = [...line.slopes].filter(([, slope]) => Math.abs(slope * step) >= 0.1).map(([i, slope]) => {
      const constraint = this.#constraints[i],
        root = line.at + (constraint.wanted - (line.readings.get(i) ?? this.#readings[i])) / slope;
      const key = Math.round(2 * root / step);
      if (isEdited || isWrong(constraint, this.#readings[i])) votes.set(key, (votes.get(key) ?? 0) + constraint.weight);
      return { root, spread: constraint.tolerance / Math.abs(slope), weight: constraint.weight };
    });
    const starts = [...votes].sort((a, b) => b[1] - a[1]).slice(0, 8).map(([key]) => key * step / 2)
      .map((value) => this.#allows(parameter, value) ? value : 0).filter((value) => this.#allows(parameter, value));
    const start = minBy(starts, (value) => -this.#predict(line, value));
    if (start === undefined) return undefined;
    const near = roots.filter(({ root, spread }) => Math.abs(root - start) <= 1.5 * spread + step / 2);
    const mean = sum(near, ({ root, spread, weight }) => root * weight / spread ** 2) /
      sum(near, ({ spread, weight }) => weight / spread ** 2);
    const value = minBy(
      [start, mean].filter((each) => this.#allows(parameter, each)),
      (each) => -this.#predict(line, each),
    )!;
    return { value, gain: this.#predict(line, value) };
  }

  #lineNow(parameter: Parameter): Line {
    const line = this.#lines.get(parameter)!;
    return this.#live.draft.edits.has(parameter)
      ? { ...line, at: this.#scale(parameter).value, readings: new Map() }
      : line;
  }

  #roundValues(parameter: Parameter, estimate: number): { value: number; price: number }[] {
    const { unit, pixels } = this.#scale(parameter);
    // The root's font size scales the whole page, which can pass for any edit. Only a usual one is believed.
    const isRoot = parameter.element === 0 && parameter.role === "font-size" && pixels;
    const values = isRoot
      ? ROOT_SIZES.map((size) => ({ value: size / pixels, price: 0 }))
      : this.#values.near(estimate, parameter.role, unit, pixels);
    return values.filter(({ value }) => this.#allows(parameter, value));
  }

  /** Tries the predicted value of each, corrects the line by what happened, and tries the round values near its best. */
  async #tryParameters(shortlist: { parameter: Parameter; value: number }[]): Promise<Move[]> {
    const { draft: now } = this.#live;
    const firsts = await this.#live.try(shortlist.map(({ parameter, value }) => this.#set(parameter, value)));
    const trials = shortlist.flatMap(({ parameter, value }, k) => {
      const old = this.#lineNow(parameter),
        { step, value: present } = this.#scale(parameter),
        isFar = Math.abs(value - old.at) > 2 * step;
      const secant = isFar ? this.#slopes(old.readings, firsts[k], value - old.at) : old.slopes;
      // What the nudge did not move has jumped, as when a line wraps, and has no slope.
      const line = { at: value, readings: firsts[k], slopes: new Map([...secant].filter(([i]) => old.slopes.get(i))) };
      const estimate = this.#solve(parameter, line)?.value ?? value;
      const presentPrice = now.edits.has(parameter)
        ? this.#roundValues(parameter, present).find((each) => each.value === present)?.price ?? 0
        : 0;
      return this.#roundValues(parameter, estimate).filter(({ value }) => value !== present)
        .map(({ value, price }) => ({
          parameter,
          draft: this.#set(parameter, value),
          price: price - presentPrice,
          hope: this.#predict(line, value) - price,
        }))
        .sort((a, b) => b.hope - a.hope).slice(0, VALUES_TRIED);
    });
    const results = await this.#live.try(trials.map(({ draft }) => draft));
    const moves = trials.map(({ parameter, draft, price }, k) => {
      const changes = results[k], added = this.#priceOf(draft) - this.#priceOf(now);
      // Fitting the noise a little better in many places is no reason for an edit.
      const isEarned = now.edits.has(parameter) || this.#gainOf(changes, coarseLoss) > added &&
          [...changes].some(([i, reading]) =>
            isWrong(this.#constraints[i], this.#readings[i]) &&
            this.#lossAt(i, reading) < this.#lossAt(i, this.#readings[i]) / 2
          );
      return { parameter, draft, changes, gain: isEarned ? this.#gainOf(changes) - added - price : -Infinity };
    });
    for (const { parameter } of shortlist) {
      if (!moves.some((move) => move.parameter === parameter && move.gain > LEAST_GAIN)) {
        this.#failed.set(parameter, this.#lines.get(parameter)!.slopes);
      }
    }
    return moves;
  }

  async #bestMove(barred?: Parameter): Promise<Move | undefined> {
    const { draft } = this.#live, price = this.#priceOf(draft);
    const hopes = [...this.#lines.keys()].flatMap((parameter) => {
      if (this.#failed.has(parameter) || parameter === barred || !quantityOf(parameter, draft)) return [];
      const best = this.#solve(parameter, this.#lineNow(parameter));
      const gain = best ? best.gain - this.#priceOf(draft.with(parameter, "")) + price : 0;
      return gain > LEAST_GAIN ? [{ parameter, value: best!.value, gain }] : [];
    }).sort((a, b) => b.gain - a.gain);
    for (let at = 0; at < hopes.length && this.#live.hasTime(); at += SHORTLIST) {
      const shortlist = hopes.slice(at, at + SHORTLIST).filter(({ gain }) => gain > 0.3 * hopes[at].gain);
      const moves = await this.#tryParameters(shortlist), plain = minBy(moves, ({ gain }) => -gain), [top] = shortlist;
      const isBlocked = top.gain > 2 * Math.max(0, plain?.gain ?? 0) + LEAP_GAIN && !barred &&
        !this.#leapt.has(top.parameter);
      const leap = isBlocked ? await this.#leap(top) : undefined,
        best = leap && leap.gain > (plain?.gain ?? 0) ? leap : plain;
      if (best && best.gain > LEAST_GAIN) return best;
      at -= SHORTLIST - shortlist.length;
    }
    return undefined;
  }

  /** An edit that promised much and made lines wrap may need a second, which gives them their room back. */
  async #leap({ parameter, value }: { parameter: Parameter; value: number }): Promise<Move | undefined> {
    this.#leapt.add(parameter);
    const round = minBy(
      this.#roundValues(parameter, value),
      (each) => each.price - this.#predict(this.#lineNow(parameter), each.value),
    );
    return round && await this.#explore(this.#set(parameter, round.value), parameter, 2);
  }

  /** Where some steps from another draft lead, as one move. The page is left as it was. */
  async #explore(start: Draft, barred: Parameter, steps: number): Promise<Move> {
    const { draft: home } = this.#live, before = [...this.#readings], [changes] = await this.#live.try([start]);
    let gain = this.#gainOf(changes) + this.#priceOf(home) - this.#priceOf(start);
    await this.#take({ draft: start, changes });
    gain += await this.#descend(barred, steps) + await this.prune();
    const moved = [...before.keys()].filter((i) => before[i] !== this.#readings[i]);
    const move = { draft: this.#live.draft, gain, changes: new Map(moved.map((i) => [i, this.#readings[i]])) };
    await this.#take({ draft: home, changes: new Map(moved.map((i) => [i, before[i]])) });
    return move;
  }

  async #take({ draft, changes }: Pick<Move, "draft" | "changes">): Promise<void> {
    const moved = [...changes].filter(([i, reading]) =>
      this.#constraints[i].of !== "place" && Math.abs(reading - this.#readings[i]) > 0.5
    );
    for (const [parameter, slopes] of this.#failed) {
      if (moved.some(([i]) => slopes.has(i))) this.#failed.delete(parameter);
    }
    for (const [i, reading] of changes) {
      // A line that starts from other readings than the page's moves with the page.
      for (const { readings } of this.#lines.values()) {
        if (readings.has(i)) readings.set(i, readings.get(i)! + reading - this.#readings[i]);
      }
      this.#readings[i] = reading;
    }
    await this.#live.apply(draft);
  }

  /** The effect of leaving out each edit. */
  async #omissions(): Promise<(Move & { parameter: Parameter })[]> {
    const { draft: now } = this.#live, edited = [...now.edits.keys()].filter(isParameter);
    const results = await this.#live.try(edited.map((parameter) => now.without(parameter)));
    return edited.map((parameter, k) => {
      const draft = now.without(parameter);
      return {
        parameter,
        draft,
        changes: results[k],
        gain: this.#gainOf(results[k]) + this.#priceOf(now) - this.#priceOf(draft),
      };
    });
  }

  /** The edits that move little or that few constraints ask for, the weakest first. A wrong measurement can cause one. */
  async doubtful(): Promise<Parameter[]> {
    const isSlight = (changes: Changes): boolean =>
      [...changes].every(([i, reading]) =>
        this.#constraints[i].of === "place" ||
        Math.abs(reading - this.#readings[i]) < 2.5 * this.#constraints[i].tolerance
      );
    return (await this.#omissions()).filter(({ gain, changes }) => gain > -WELL_FOUNDED || isSlight(changes)).sort((
      a,
      b,
    ) => b.gain - a.gain).map(({ parameter }) => parameter);
  }

  /** Drops the edits that do not earn their price. Returns the gain. */
  async prune(): Promise<number> {
    const best = minBy(await this.#omissions(), ({ gain }) => -gain);
    if (!best || best.gain <= 0) return 0;
    await this.#take(best);
    return best.gain + await this.prune();
  }

  /** Takes the best edit for as long as there is one. Returns the gain. */
  async #descend(barred?: Parameter, most: number = Infinity): Promise<number> {
    let gain = 0;
    for (let move, steps = 0; steps < most && (move = await this.#bestMove(barred)); steps++) {
      await this.#take(move);
      gain += move.gain;
    }
    return gain;
  }

  /** An early edit may have stood in for the right one, and later ones then made up for it. So each is tried without. */
  async #exchange(): Promise<void> {
    for (const parameter of [...this.#live.draft.edits.keys()].filter(isParameter)) {
      const { draft } = this.#live;
      if (!draft.edits.has(parameter) || !this.#live.hasTime()) continue;
      const move = await this.#explore(draft.without(parameter), parameter, 3);
      if (move.gain > 0.25) await this.#take(move);
    }
  }

  async run(): Promise<void> {
    const start = this.#live.draft;
    await this.#descend();
    await this.prune();
    const isSettled = !this.#constraints.some((constraint, i) => isWrong(constraint, this.#readings[i]));
    if (this.#live.draft === start || (isSettled && this.#live.draft.edits.size <= 1)) return;
    await this.#exchange();
    await this.#descend();
  }
}
