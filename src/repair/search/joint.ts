/**
 * Some distances can only be mended by several lengths at once, as a wider gap needs a wider container. Finds the few
 * that mend one term and keep the rest, by orthogonal least squares on their slopes (Chen, Billings and Luo, 1989).
 */
import { minBy } from "../../collections.ts";
import { isWrong, type Term } from "../objective/term.ts";

/** A length that could be edited: what each of its units adds to some terms' errors. */
export interface Column {
  terms: number[];
  changes: number[];
  /** What editing it costs. */
  price: number;
  /** Whether it may be changed by this much. */
  allows(step: number): boolean;
}

const MOST_COLUMNS = 3;
/** The term to mend counts this many times more than one that is right, and another wrong one this much at most. */
const SEED = 6, ALSO_WRONG = 0.3;
/** A length is not worth editing if it leaves more than this share of what is wrong. */
const LEAST_USE = 0.7;

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** The numbers of the columns to edit, each with its step. Empty if no few of them mend the term `seed`. */
export function jointSteps(terms: Term[], errors: Float64Array, columns: Column[], seed: number): [number, number][] {
  const weights = terms.map((term, i) =>
    Math.sqrt(term.weight) / Math.max(1, term.slack) *
    (i === seed ? SEED : isWrong(term, errors[i]) ? ALSO_WRONG * Math.min(1, Math.abs(errors[seed] / errors[i])) : 1)
  );
  const residual = Float64Array.from(terms, (term, i) => isWrong(term, errors[i]) ? -weights[i] * errors[i] : 0);
  // Each column less its parts along those that were chosen, and how much of each chosen one that took.
  const open = columns.map(({ terms: touched, changes }, column) => {
    const rest = new Float64Array(terms.length);
    touched.forEach((term, k) => rest[term] = weights[term] * changes[k]);
    return { column, rest, length: dot(rest, rest), taken: [] as number[] };
  });
  const chosen: typeof open = [], amounts: number[] = [];
  const stepsWith = (last: typeof open[number]): number[] => {
    const all = [...chosen, last], steps = [...amounts, dot(last.rest, residual) / dot(last.rest, last.rest)];
    for (let i = all.length - 1; i > 0; i--) all[i].taken.forEach((share, k) => steps[k] -= share * steps[i]);
    return steps;
  };
  let steps: number[] = [];
  while (chosen.length < MOST_COLUMNS) {
    const energy = dot(residual, residual),
      left = new Map(open.map((each) => {
        const length = dot(each.rest, each.rest);
        return [each, length > 1e-3 * each.length ? 1 - dot(each.rest, residual) ** 2 / length / energy : 1];
      }));
    // The first must bear on the seed, and may overshoot what those after it take back.
    const useful = open.filter((each) =>
      chosen.length === 0 ? each.rest[seed] !== 0 && left.get(each)! < 1 : left.get(each)! < LEAST_USE
    ).filter((each) => stepsWith(each).every((step, i) => columns[[...chosen, each][i].column].allows(step)));
    const best = minBy(useful, (each) => left.get(each)! + 0.15 * columns[each.column].price);
    if (!best) break;
    steps = stepsWith(best);
    const axis = best.rest.slice(), length = dot(axis, axis), amount = dot(axis, residual) / length;
    chosen.push({ ...best, taken: [...best.taken] }), amounts.push(amount);
    for (let i = 0; i < axis.length; i++) residual[i] -= amount * axis[i];
    for (const { rest, taken } of open) {
      const share = dot(rest, axis) / length;
      taken.push(share);
      if (share !== 0) { for (let i = 0; i < axis.length; i++) rest[i] -= share * axis[i]; }
    }
    if (
      residual.every((value, i) =>
        Math.abs(value) <= weights[i] * terms[i].slack || isWrong(terms[i], errors[i]) && i !== seed
      )
    ) break;
  }
  const isMended = Math.abs(residual[seed]) <= weights[seed] * terms[seed].slack;
  return isMended ? chosen.map(({ column }, i) => [column, steps[i]]) : [];
}
