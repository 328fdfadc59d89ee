/** The values near a measurement that a person would write. */
import { append } from "../../collections.ts";
import type { Spec } from "../../design/survey.ts";
import type { Rule } from "../css/rules.ts";
import { quantitiesIn } from "../css/values.ts";

export interface RoundValue {
  value: number;
  /** How much less likely it is than the roundest, in the units of the objective. */
  price: number;
}

/** Steps and their prices: in pixels, and in a unit that is a share of something. */
const PIXEL_STEPS = [[8, 0.04], [4, 0.06], [2, 0.12], [1, 0.16]];
const SHARE_STEPS = [[0.5, 0.04], [0.25, 0.08], [0.1, 0.12], [0.05, 0.18], [0.01, 0.4]];
const PERCENT_STEPS = [[10, 0.04], [5, 0.1], [1, 0.2], [0.1, 0.5]];
const SPACING_STEPS = [[1, 0.08], [0.5, 0.12], [0.1, 0.25]];

/** What a value gains by being the one that the design's layers give. */
export const SPECIFIED = -0.1;

function familyOf(property: string): string {
  return /^(margin|padding)|gap$/.test(property) ? "space" : property.replace(/^(min|max)-/, "");
}

export class RoundValues {
  /** The numbers that the page uses, by their kind of property and their unit. */
  readonly #used = new Map<string, number[]>();

  readonly #specs: Map<number, Spec>;

  constructor(rules: Rule[], specs: Map<number, Spec> = new Map()) {
    this.#specs = specs;
    for (const { property, parts } of rules.flatMap(({ declarations }) => declarations)) {
      for (const { value, unit } of parts.flatMap(({ resolved }) => quantitiesIn(resolved, property))) {
        append(this.#used, `${familyOf(property)} ${unit}`, value);
      }
    }
  }

  /** The lengths near an estimate that the design's layers give an element, in units of `pixels`. */
  specified(element: number, estimate: number, property: string, pixels: number): RoundValue[] {
    const kind = /^padding|gap$|radius$|^line-height|width$|height$/.exec(property)?.[0] ?? property;
    return (this.#specs.get(element)?.lengths.get(kind) ?? [])
      .filter((length) => Math.abs(length - estimate * pixels) <= (kind === "letter-spacing" ? 0.3 : 1.5))
      .map((length) => ({ value: Number((length / pixels).toFixed(4)), price: SPECIFIED }));
  }

  /** `pixels` is the length of one unit, if it has one. The two nearest values of each kind are given. */
  near(estimate: number, property: string, unit: string, pixels: number | undefined): RoundValue[] {
    const prices = new Map<number, number>();
    const offer = (value: number, price: number): void => {
      const rounded = Number(value.toFixed(4));
      prices.set(rounded, Math.min(rounded === 0 ? 0 : price, prices.get(rounded) ?? Infinity));
    };
    const offerSteps = (steps: number[][], scale: number = 1, extra: number = 0): void => {
      for (const [step, price] of steps) {
        for (const round of [Math.floor, Math.ceil]) {
          offer(round(estimate * scale / step) * step / scale, price + extra);
        }
      }
    };
    const used = this.#used.get(`${familyOf(property)} ${unit}`) ?? [];
    offer(Math.max(...used.filter((value) => value <= estimate)), 0);
    offer(Math.min(...used.filter((value) => value >= estimate)), 0);
    if (property === "letter-spacing" && pixels) {
      offerSteps(unit === "em" ? [[0.025, 0.1], [0.01, 0.2]] : SPACING_STEPS, unit === "em" ? 1 : pixels);
    } else if (/^(%|v[wh]|[sdl]v[wh]|ch)$/.test(unit)) offerSteps(PERCENT_STEPS);
    else if (unit === "em" || property === "line-height" && unit === "" || !pixels) offerSteps(SHARE_STEPS);
    else if (unit === "rem" && 80 % pixels !== 0) offerSteps(SHARE_STEPS);
    else offerSteps(PIXEL_STEPS, pixels);
    if (unit === "rem" && /^font-size|radius$/.test(property)) offerSteps(SHARE_STEPS.slice(2, 4), 1, 0.04);
    return [...prices].filter(([value]) => Number.isFinite(value)).map(([value, price]) => ({ value, price }));
  }
}
