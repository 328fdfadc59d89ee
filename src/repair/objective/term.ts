/** The one objective: a sum of terms, each of which says how far one thing in the page is from the design. */
import type { Rgb } from "../../image/canvas.ts";
import type { Edges } from "../../image/edges.ts";
import type { Channel, Readings } from "../page/session.ts";

/** `x` and `y` are distances. The others are named after what they measure. */
export type Quantity =
  | "x"
  | "y"
  | "size"
  | "weight"
  | "tracking"
  | "leading"
  | "family"
  | "case"
  | "ink"
  | "fill"
  | "border"
  | "radius"
  | "shadow";

/** What a distance is. A `place` is measured from the design's corner, and so adds up the errors before it. */
export type Relation = "gap" | "alignment" | "inset" | "extent" | "wrap" | "lines" | "order" | "place";

export interface Term {
  quantity: Quantity;
  relation?: Relation;
  channel: Channel;
  /** What the page has, less what the design has. For a colour, how far apart they are. */
  error(readings: Readings): number;
  /** An error up to this is none. */
  slack: number;
  /** An error of about this much costs a quarter more than the least. */
  unit: number;
  weight: number;
  /** The elements that it is measured on, and the one that holds them. */
  elements: number[];
  container: number;
  /** The texts among them. */
  texts: number[];
  /** Those of them whose ends it depends on, and not only their starts. */
  lineEnds?: number[];
  /** The design's value. */
  wanted: number | string | Rgb | { width: number; color: Rgb };
  /** That value is a layer's, and no measurement. */
  isExact?: boolean;
  /** The page's, where the error does not give it. */
  present?(readings: Readings): Term["wanted"];
  side?: number;
  /** For a distance: what lies at its ends, and the stretch of the design that it crosses. */
  ends?: [number, number];
  span?: Edges;
  /** The `order` terms that it depends on. No length is fitted to it while one of them is wrong. */
  waitsFor?: Term[];
  /** It is of an object that the design has no partner for, and only keeps that as it is. */
  isHeld?: boolean;
}

/** In pixels. What is this near to the top of the page has few gaps above it. */
const TOP = 100;

/** Whether a term is a place down the page, which adds up the errors of all the gaps above it. */
export function addsUp({ relation, quantity, wanted }: Term): boolean {
  return relation === "place" && quantity === "y" && Number(wanted) > TOP;
}

/** How far a value lies outside the range between two others. */
export function beyond(value: number, a: number, b: number): number {
  return value - Math.max(Math.min(a, b), Math.min(Math.max(a, b), value));
}

export function isWrong({ slack }: Term, error: number): boolean {
  return Math.abs(error) > slack;
}

/**
 * Being wrong at all costs most of what being far off does. So one right value is worth more than several that are
 * nearer, and an error that no edit can mend does not pull on the rest.
 */
export function costOf({ slack, unit, weight }: Term, error: number): number {
  const size = Math.abs(error);
  return weight * (size <= slack ? 0.08 * (size / slack) ** 2 : 1 + 0.35 * Math.log1p((size - slack) / unit));
}

const SLIGHT = 0.15;

export class Objective {
  readonly terms: Term[];

  constructor(terms: Term[]) {
    this.terms = terms;
  }

  /** With `known`, only the terms of the channels that `changed` has are worked out anew. */
  errors(readings: Readings, changed: Partial<Readings> = readings, known?: Float64Array): Float64Array {
    const merged = changed === readings ? readings : { ...readings, ...changed },
      errors = new Float64Array(this.terms.length);
    this.terms.forEach((term, i) => errors[i] = known && !changed[term.channel] ? known[i] : term.error(merged));
    return errors;
  }

  loss(errors: Float64Array): number {
    let wrong = 0, slight = 0;
    this.terms.forEach((term, i) =>
      isWrong(term, errors[i]) ? wrong += costOf(term, errors[i]) : slight += costOf(term, errors[i])
    );
    // Slight errors share the bias of one rasteriser, so that many of them say little more than a few.
    return wrong + SLIGHT * Math.log1p(slight / SLIGHT);
  }
}
