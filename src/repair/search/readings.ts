/** What the constraints read now, what other readings would gain, and a straight-line guess at a parameter's best value. */
import { minBy, sum } from "../../collections.ts";
import type { Changes } from "../page/live_page.ts";
import type { Constraint } from "./constraints.ts";
import type { Dial } from "./dial.ts";

/** The readings along one parameter, as a straight line. */
export interface Line {
  /** The parameter's value at which they are `readings`, or else what they are now. */
  at: number;
  readings: Changes;
  slopes: Changes;
}

/** An error of more tolerances than this is no noise. */
const WRONG = 1.15;
/** How many of the values that meet some constraint exactly are weighed. */
const MOST_ROOTS = 8;

/**
 * The cost of an error, in tolerances. It is flat where noise is, and grows ever more slowly beyond, so that putting
 * one distance right is worth more than making several less wrong.
 */
function coarseLoss(error: number): number {
  const square = error * error;
  return Math.log1p(square * square) / 2;
}

/** With a little added to tell apart values that are all within the noise. */
function loss(error: number): number {
  return coarseLoss(error) + 0.06 * Math.log1p(6 * error * error);
}

export class Readings {
  readonly constraints: Constraint[];
  readonly values: number[];

  constructor(constraints: Constraint[], values: number[]) {
    this.constraints = constraints;
    this.values = values;
  }

  isWrong(i: number): boolean {
    const { wanted, tolerance } = this.constraints[i];
    return Math.abs(this.values[i] - wanted) > WRONG * tolerance;
  }

  #lossAt(i: number, reading: number, of: typeof loss = loss): number {
    const { wanted, tolerance, weight } = this.constraints[i];
    return weight * of((reading - wanted) / tolerance);
  }

  gain(changes: Iterable<[number, number]>, of: typeof loss = loss): number {
    return sum(changes, ([i, reading]) => this.#lossAt(i, this.values[i], of) - this.#lossAt(i, reading, of));
  }

  /** Whether changes are worth a price, without counting a slightly better fit to the noise in many places. */
  earn(changes: Changes, price: number): boolean {
    const mends = ([i, reading]: [number, number]): boolean =>
      this.isWrong(i) && this.#lossAt(i, reading) < this.#lossAt(i, this.values[i]) / 2;
    return this.gain(changes, coarseLoss) > price && [...changes].some(mends);
  }

  /** The gain in the size and weight of letters and the length of words alone. */
  gainInType(changes: Changes): number {
    return this.gain([...changes].filter(([i]) => {
      const { item, of, side } = this.constraints[i];
      return item.isText && (of === "size" || of === "weight" || (of === "extent" && side === 0));
    }));
  }

  /** Whether changes are in nothing but the number of a font's weight. */
  keepsLayout(changes: Changes): boolean {
    return [...changes.keys()].every((i) => this.constraints[i].of === "weight");
  }

  /** The distances that changes alter by more than so many tolerances. */
  movedBy(changes: Changes, tolerances: number): number[] {
    return [...changes].flatMap(([i, reading]) => {
      const { of, tolerance } = this.constraints[i];
      return of !== "place" && Math.abs(reading - this.values[i]) > tolerances * tolerance ? i : [];
    });
  }

  slopes(from: Changes, to: Changes, distance: number): Changes {
    const slopeAt = (i: number): number => ((to.get(i) ?? this.values[i]) - (from.get(i) ?? this.values[i])) / distance;
    return new Map([...new Set([...from.keys(), ...to.keys()])].filter(slopeAt).map((i) => [i, slopeAt(i)]));
  }

  /** The gain at a value along a line. */
  predict({ at, readings, slopes }: Line, value: number): number {
    let gain = 0;
    for (const [i, slope] of slopes) {
      const now = this.values[i];
      gain += this.#lossAt(i, now) - this.#lossAt(i, (readings.get(i) ?? now) + slope * (value - at));
    }
    return gain + this.gain([...readings].filter(([i]) => !slopes.has(i)));
  }

  /** The best value along a line: of those that meet some constraint exactly, and then the mean of all that are near it. */
  solve(dial: Dial, line: Line): number | undefined {
    const { step, isEdited } = dial, votes = new Map<number, number>();
    const roots = [...line.slopes].filter(([, slope]) => Math.abs(slope * step) >= 0.1).map(([i, slope]) => {
      const { wanted, tolerance, weight } = this.constraints[i],
        root = line.at + (wanted - (line.readings.get(i) ?? this.values[i])) / slope;
      const rounded = Math.round(2 * root / step) * step / 2;
      if (isEdited || this.isWrong(i)) votes.set(rounded, (votes.get(rounded) ?? 0) + weight);
      return { root, spread: tolerance / Math.abs(slope), weight: weight * (slope / tolerance) ** 2 };
    });
    const bestOf = (values: number[]): number | undefined =>
      minBy(values.filter((value) => dial.allows(value)), (value) => -this.predict(line, value));
    const start = bestOf(
      [...votes].sort((a, b) => b[1] - a[1]).slice(0, MOST_ROOTS).map(([value]) => dial.allows(value) ? value : 0),
    );
    if (start === undefined) return undefined;
    const near = roots.filter(({ root, spread }) => Math.abs(root - start) <= 1.5 * spread + step / 2);
    return bestOf([start, sum(near, ({ root, weight }) => root * weight) / sum(near, ({ weight }) => weight)]);
  }
}
