/**
 * Stepwise regression, with the browser's layout as the model. Straight lines predict the best edits, the browser tries
 * them, and the one that gains most over its price is kept.
 */
import { minBy, sum } from "../../collections.ts";
import type { Draft } from "../css/draft.ts";
import type { Layout } from "../page/in_page_layout.ts";
import type { Changes, LivePage } from "../page/live_page.ts";
import { Dial } from "./dial.ts";
import { isParameter, type Parameter } from "./parameters.ts";
import { probe } from "./probe.ts";
import type { Line, Readings } from "./readings.ts";
import type { RoundValues } from "./round_values.ts";
import type { Workshop } from "./workshop.ts";

interface Move {
  draft: Draft;
  changes: Changes;
  /** By how much the loss falls, less the prices. */
  gain: number;
  /** Absent for a move of several. */
  parameter?: Parameter;
}

/** A move as its line predicts it. */
interface Hope {
  dial: Dial;
  line: Line;
  value: number;
  gain: number;
}

/** How many of the predicted edits are tried at each step, and how many round values of each. */
const SHORTLIST = 7, VALUES_TRIED = 3;
/** The gains that are worth a step, an exchange, and a try at two steps in one. */
const LEAST_GAIN = 0.02, EXCHANGE_GAIN = 0.25, LEAP_GAIN = 4;
/** More than any one constraint is worth. */
const WELL_FOUNDED = 12;
/** For each value in a declaration but the first. */
const FURTHER_PRICE = 0.6;

function priceOf(draft: Draft): number {
  return sum(draft.declarations(), (declaration) => {
    const prices = draft.slotsOf(declaration).filter(isParameter).map(({ price }) => price);
    return prices.length === 0 ? 0 : Math.max(...prices) + FURTHER_PRICE * (prices.length - 1);
  });
}

export class LayoutFit {
  readonly #live: LivePage;
  readonly #values: RoundValues;
  readonly #layout: Layout;
  readonly #now: Readings;
  #lines = new Map<Parameter, Line>();
  readonly #leapt = new Set<Parameter>();
  /** Those that were tried in vain, until something that they move has moved. */
  readonly #failed = new Set<Parameter>();

  constructor({ live, values }: Workshop, layout: Layout, now: Readings) {
    this.#live = live;
    this.#values = values;
    this.#layout = layout;
    this.#now = now;
  }

  #edited(): Parameter[] {
    return [...this.#live.draft.edits.keys()].filter(isParameter);
  }

  #dials(parameters: Iterable<Parameter>): Dial[] {
    return [...parameters].flatMap((parameter) => Dial.of(parameter, this.#live.draft, this.#layout) ?? []);
  }

  #moveTo(draft: Draft, changes: Changes): Move {
    return { draft, changes, gain: this.#now.gain(changes) + priceOf(this.#live.draft) - priceOf(draft) };
  }

  /** Larger letters would fill a gap as well as a margin does, so only letters can speak for an edit of them. */
  #isOfType({ role, element }: Parameter): boolean {
    return /^(font|letter)/.test(role) && this.#layout.elements[element].draws !== "glyph";
  }

  /** A font with few faces draws several weights alike, and the usual number is then the one to write. */
  async #preferUsualWeights(): Promise<void> {
    for (const parameter of this.#edited().filter(({ role }) => role === "font-weight")) {
      const [dial] = this.#dials([parameter]), draft = dial.set(dial.value > 500 ? 700 : 400);
      const [changes, undone] = await this.#live.try([draft, draft.without(parameter)]);
      // In a font of fixed width, the layout cannot tell any two apart.
      if (this.#now.keepsLayout(changes) && !this.#now.keepsLayout(undone)) await this.#take({ draft, changes });
    }
  }

  /** Tries the predicted value of each, corrects its line by what happened, and tries the round values near its best. */
  async #tryHopes(hopes: Hope[]): Promise<Move[]> {
    const now = this.#now, firsts = await this.#live.try(hopes.map(({ dial, value }) => dial.set(value)));
    const trials = hopes.flatMap(({ dial, line: old, value }, k) => {
      const secant = Math.abs(value - old.at) > 2 * dial.step
        ? now.slopes(old.readings, firsts[k], value - old.at)
        : old.slopes;
      // What the nudge did not move has jumped, as when a line wraps, and has no slope.
      const line = { at: value, readings: firsts[k], slopes: new Map([...secant].filter(([i]) => old.slopes.get(i))) };
      const paid = dial.isEdited && dial.roundValues(this.#values, dial.value).find(({ value }) =>
            value === dial.value
          )?.price || 0;
      return dial.roundValues(this.#values, now.solve(dial, line) ?? value).filter(({ value }) => value !== dial.value)
        .map(({ value, price }) => ({
          dial,
          draft: dial.set(value),
          price: price - paid,
          hope: now.predict(line, value) - price,
        }))
        .sort((a, b) => b.hope - a.hope).slice(0, VALUES_TRIED);
    });
    const results = await this.#live.try(trials.map(({ draft }) => draft));
    const moves = trials.flatMap(({ dial: { parameter, isEdited }, draft, price }, k): Move[] => {
      const changes = results[k], gain = this.#moveTo(draft, changes).gain - price;
      const isEarned = isEdited || now.earn(changes, priceOf(draft) - priceOf(this.#live.draft));
      const isBorneOut = !this.#isOfType(parameter) || now.gainInType(changes) > (isEdited ? -0.3 : 0.3);
      return gain > LEAST_GAIN && isEarned && isBorneOut ? [{ parameter, draft, changes, gain }] : [];
    });
    for (const { dial: { parameter } } of hopes) {
      if (!moves.some((move) => move.parameter === parameter)) this.#failed.add(parameter);
    }
    return moves;
  }

  /** The best first. */
  #hopes(barred?: Parameter): Hope[] {
    const price = priceOf(this.#live.draft),
      open = [...this.#lines.keys()].filter((each) => !this.#failed.has(each) && each !== barred);
    return this.#dials(open).flatMap((dial) => {
      const probed = this.#lines.get(dial.parameter)!,
        line = dial.isEdited ? { ...probed, at: dial.value, readings: new Map() } : probed;
      const value = this.#now.solve(dial, line);
      return value === undefined
        ? []
        : [{ dial, line, value, gain: this.#now.predict(line, value) + price - priceOf(dial.set(value)) }];
    }).filter(({ gain }) => gain > LEAST_GAIN).sort((a, b) => b.gain - a.gain);
  }

  async #bestMove(barred?: Parameter): Promise<Move | undefined> {
    for (const hopes = this.#hopes(barred); hopes.length > 0 && this.#live.hasTime();) {
      const [top] = hopes, rivals = hopes.filter(({ gain }) => gain > 0.3 * top.gain).length;
      const moves = await this.#tryHopes(hopes.splice(0, Math.min(SHORTLIST, rivals)));
      const isBlocked = top.gain > 2 * Math.max(0, ...moves.map(({ gain }) => gain)) + LEAP_GAIN;
      const best = minBy([...moves, ...isBlocked && !barred ? await this.#leap(top) : []], ({ gain }) => -gain);
      if (best && best.gain > LEAST_GAIN) return best;
    }
    return undefined;
  }

  /** An edit that promised much and made lines wrap may need a second, which gives them their room back. */
  async #leap({ dial, line, value }: Hope): Promise<Move[]> {
    const round = minBy(
      dial.roundValues(this.#values, value),
      ({ value, price }) => price - this.#now.predict(line, value),
    );
    if (!round || this.#leapt.has(dial.parameter)) return [];
    this.#leapt.add(dial.parameter);
    return [await this.#explore(dial.set(round.value), dial.parameter, 2)];
  }

  /** Where some steps from another draft lead, as one move. The page is left as it was. */
  async #explore(start: Draft, barred: Parameter, steps: number): Promise<Move> {
    const { draft: home } = this.#live,
      { values } = this.#now,
      before = [...values],
      [changes] = await this.#live.try([start]);
    await this.#take({ draft: start, changes });
    await this.#descend(barred, steps);
    await this.#prune();
    const { draft } = this.#live, reached = [...values.entries()].filter(([i, value]) => value !== before[i]);
    await this.#take({ draft: home, changes: new Map(reached.map(([i]) => [i, before[i]])) });
    return this.#moveTo(draft, new Map(reached));
  }

  async #take({ draft, changes }: Omit<Move, "gain">): Promise<void> {
    const { values } = this.#now, moved = this.#now.movedBy(changes, 0.4);
    for (const parameter of this.#failed) {
      if (moved.some((i) => this.#lines.get(parameter)!.slopes.has(i))) this.#failed.delete(parameter);
    }
    // A line that starts from other readings than the page's moves with the page.
    for (const { readings } of this.#lines.values()) {
      for (const [i, reading] of readings) readings.set(i, reading + (changes.get(i) ?? values[i]) - values[i]);
    }
    for (const [i, reading] of changes) values[i] = reading;
    await this.#live.apply(draft);
  }

  /** The effect of leaving out each edit. */
  async #omissions(): Promise<Required<Move>[]> {
    const edited = this.#edited(), drafts = edited.map((parameter) => this.#live.draft.without(parameter));
    const results = await this.#live.try(drafts, { whateverTheTime: true });
    return edited.map((parameter, k) => ({ ...this.#moveTo(drafts[k], results[k]), parameter }));
  }

  /** Drops the edits that do not earn their price, and those of letters that made the letters worse. */
  async #prune(): Promise<void> {
    const isNeedless = ({ parameter, gain, changes }: Required<Move>): boolean =>
      gain > 0 || (this.#isOfType(parameter) && this.#now.gainInType(changes) > 1);
    for (let worst; (worst = minBy((await this.#omissions()).filter(isNeedless), ({ gain }) => -gain));) {
      await this.#take(worst);
    }
  }

  /** Takes the best edit for as long as there is one. */
  async #descend(barred?: Parameter, most: number = Infinity): Promise<void> {
    for (let move, steps = 0; steps < most && (move = await this.#bestMove(barred)); steps++) await this.#take(move);
  }

  /** An early edit may have stood in for the right one, and later ones then made up for it. So each is tried without. */
  async #exchange(): Promise<void> {
    for (const parameter of this.#edited()) {
      const { draft } = this.#live;
      if (!draft.edits.has(parameter) || !this.#live.hasTime()) continue;
      const move = await this.#explore(draft.without(parameter), parameter, 3);
      if (move.gain > EXCHANGE_GAIN) await this.#take(move);
    }
  }

  async run(parameters: Parameter[]): Promise<void> {
    const start = this.#live.draft, now = this.#now;
    this.#lines = await probe(this.#live, now, this.#dials(new Set([...this.#edited(), ...parameters])));
    await this.#descend();
    await this.#prune();
    const isSettled = this.#edited().length <= 1 && !now.values.some((_, i) => now.isWrong(i));
    if (this.#live.draft !== start && !isSettled) {
      await this.#exchange();
      await this.#descend();
      await this.#prune();
    }
    await this.#preferUsualWeights();
  }

  /** The edits that move little or that few constraints ask for, the weakest first. A wrong measurement can cause one. */
  async doubtful(): Promise<Parameter[]> {
    const weak = (await this.#omissions()).filter(({ gain, changes }) =>
      gain > -WELL_FOUNDED || this.#now.movedBy(changes, 2.5).length === 0
    );
    return weak.sort((a, b) => b.gain - a.gain).map(({ parameter }) => parameter);
  }
}
