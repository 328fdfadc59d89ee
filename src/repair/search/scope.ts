/** Keeps a draft from harming the page at other widths, by putting the edits that would under a media query. */
import { minBy } from "../../collections.ts";
import { allSides, splitValue } from "../../css/values.ts";
import { SIDE_NAMES } from "../../image/edges.ts";
import { harmsFrame, newProblems, type Problems } from "../../page/problems.ts";
import type { Declarations } from "../css/declarations.ts";
import { componentsOf, Draft, sideCount } from "../css/draft.ts";
import type { Declaration } from "../css/rules.ts";
import type { LivePage } from "../page/live_page.ts";
import { PROPERTIES } from "./properties.ts";

/** A phone, a tablet and a laptop. */
export const WIDTHS = [375, 768, 1440];
/** For a page that has none between two widths. */
const USUAL_BREAKPOINTS = [768, 1024, 1280];

/** A few new declarations may have been lost, and belong at every width. More than this are a layout for the frame alone. */
const MOST_RESTORED = 4;
/** A draft with more edits than this is no correction of a few slips either. */
const MOST_CORRECTED = 12;
/** A window that is this many times wider or narrower than the frame has a layout of its own. */
const FAR = 1.4;

/** Whether an edit lays things out in a way that the page did not, where others only correct a length. */
function isRearrangement({ rule, property, overrides }: Declaration, value: string): boolean {
  const isLayout = PROPERTIES.find(({ written }) => written.test(property))?.channels.join() === "layout";
  return isLayout && Boolean(rule.selector) && ((rule.added !== undefined && !overrides) || !/\d/.test(value));
}

/** Whether a declaration sets a size or a place, and can be scoped. */
function isSizing({ rule, property }: Declaration): boolean {
  const mends = PROPERTIES.find(({ written }) => written.test(property))?.mends ?? [];
  return Boolean(rule.selector) && mends.some((quantity) => ["x", "y", "size"].includes(quantity));
}

/**
 * An edit as the declarations to scope, with their values. A scoped rule comes last, so a whole shorthand there would
 * undo what later rules set for its other sides.
 */
function changedSides(own: Declaration, draft: Draft, edited: Declaration): [Declaration, string][] {
  const value = draft.valueOf(edited);
  const isSplit = own === edited && /^(margin|padding)$/.test(own.property) && sideCount(own) === 4 && !own.rule.swap;
  const sides = isSplit
    ? allSides(splitValue(value), 4).flatMap((text, side): [Declaration, string][] => {
      const part = componentsOf(own)[side], property = `${own.property}-${SIDE_NAMES[(side + 1) % 4]}`;
      return text === part.text ? [] : [[{ ...own, property, value: part.text, parts: [part] }, text]];
    })
    : [];
  return sides.length > 0 && sides.length < 4 ? sides : [[own, value]];
}

/** The first width of each range that the page's queries tell apart. */
function breakpointsOf(queries: string[]): number[] {
  return queries.flatMap((query) =>
    [...query.matchAll(/(min-width:|max-width:|width\s*[<>]=?)\s*([\d.]+)(px|r?em)/g)].map(([, test, number, unit]) => {
      const width = Number(number) * (unit === "px" ? 1 : 16);
      return /max|<=|>$/.test(test) ? Math.floor(width) + 1 : Math.ceil(width);
    })
  );
}

/** The breakpoint that best parts two widths: the page's own if it has one there, and the nearest to their middle. */
export function breakpointBetween(narrow: number, wide: number, queries: string[]): number {
  const nearest = (all: number[]): number | undefined =>
    minBy(
      all.filter((width) => width > narrow && width <= wide),
      (width) => Math.abs(Math.log(width ** 2 / narrow / wide)),
    );
  return nearest(breakpointsOf(queries)) ?? nearest(USUAL_BREAKPOINTS) ?? Math.ceil((narrow + wide) / 2);
}

/** A query that holds at the frame's width and at none of the harmed ones. */
export function queryFor(frame: number, harmed: number[], queries: string[]): string {
  const below = Math.max(...harmed.filter((width) => width < frame)),
    above = Math.min(...harmed.filter((width) => width > frame));
  const pick = (from: number, to: number, best: (...widths: number[]) => number, otherwise: number): number =>
    [breakpointsOf(queries), USUAL_BREAKPOINTS].map((all) =>
      best(...all.filter((width) => width > from && width <= to))
    ).find(Number.isFinite) ?? otherwise;
  return [
    ...below > 0 ? [`(min-width: ${pick(below, frame, Math.max, frame)}px)`] : [],
    ...above < Infinity ? [`(max-width: ${pick(frame, above, Math.min, above) - 1}px)`] : [],
  ].join(" and ");
}

export class Scoper {
  readonly #live: LivePage;
  readonly #declarations: Declarations;
  readonly #queries: string[];
  /** Where it looks for harm, besides the frame's own width. */
  readonly #widths: number[];
  /** Whether the page with no edit is too wide for the frame. */
  readonly #overflows: boolean;

  constructor(live: LivePage, declarations: Declarations, queries: string[], widths: number[], overflows: boolean) {
    [this.#live, this.#declarations, this.#queries, this.#widths] = [live, declarations, queries, widths];
    this.#overflows = overflows;
  }

  /**
   * The edits of a distant draft that lay the page out for the frame alone, and move something at the present width:
   * its rearrangements, and its lengths too if the page's plain rules were written for the present width.
   */
  async #rearrangements(draft: Draft, frame: number): Promise<Declaration[]> {
    const edited = draft.declarations(),
      rearranging = edited.filter((each) => isRearrangement(each, draft.valueOf(each)));
    if (rearranging.length <= MOST_RESTORED && edited.length <= MOST_CORRECTED) return [];
    const { width } = this.#live.viewport;
    const parting = this.#queries.filter((query) =>
      breakpointsOf([query]).some((each) => each <= width !== each <= frame)
    );
    const forFrame = parting.filter((query) => /min-width|width\s*>/.test(query) === frame > width);
    const isForPresent = parting.length > 0
      ? 2 * forFrame.length > parting.length
      : (this.#overflows && width > frame) ||
        rearranging.filter(({ property }) => property === "flex-direction").length >= 2;
    const all = isForPresent ? edited.filter(isSizing) : rearranging;
    const [whole, ...others] = await this.#live.try(
      [draft, ...all.map((each) => draft.without(...draft.slotsOf(each)))].map((draft) => ({
        draft,
        channels: ["layout"],
      })),
    );
    return all.filter((_, i) => others[i].layout!.some((edge, k) => Math.abs(edge - whole.layout![k]) > 0.5));
  }

  /** The declarations that must be left out for a draft to do no harm at the present width. */
  async #offenders(draft: Draft, frame: number): Promise<Declaration[]> {
    const { width } = this.#live.viewport, isFar = Math.max(width / frame, frame / width) > FAR;
    const offenders = isFar ? await this.#rearrangements(draft, frame) : [],
      all = draft.declarations().filter((each) => !offenders.includes(each)),
      without = (some: Declaration[]): Draft => draft.without(...some.flatMap((each) => draft.slotsOf(each)));
    const problemsWith = async (
      each: Draft,
    ): Promise<Problems> => (await this.#live.apply(each), this.#live.problems());
    // Read anew at each visit, since a page's scripts may leave it otherwise after every resizing.
    const before = await problemsWith(new Draft());
    const harms = async (each: Draft): Promise<boolean> => {
      const now = await problemsWith(each);
      return width === frame ? harmsFrame(before, now) : newProblems(before, now).length > 0;
    };
    if (!await harms(without(offenders))) return offenders;
    for (const [i, declaration] of all.entries()) {
      if (await harms(without([...offenders, ...all.slice(i + 1)]))) offenders.push(declaration);
    }
    return offenders;
  }

  /** Leaves the page at its own width, with the draft that this returns. It is harmless at every width. */
  async scoped(draft: Draft): Promise<Draft> {
    const live = this.#live,
      { viewport } = live,
      harmed = new Map<Declaration, number[]>(),
      originals = new Map<Declaration, Declaration>();
    let result = draft;
    // Scoping an edit changes the draft at the widths that were tried before, so they are tried again.
    for (let isClean = false; !isClean;) {
      isClean = true;
      for (const width of [...this.#widths.filter((width) => width !== viewport.width), viewport.width]) {
        await live.resize({ width, height: viewport.height });
        for (const offender of await this.#offenders(result, viewport.width)) {
          const own = originals.get(offender) ?? offender,
            widths = [...harmed.get(own) ?? [], width],
            slots = result.slotsOf(offender);
          const isHopeless = width === viewport.width || harmed.get(own)?.includes(width);
          const { price } = new Draft(slots.map((slot) => [slot, result.edits.get(slot)!]));
          const parts = isHopeless ? [] : changedSides(own, result, offender);
          result = result.without(...slots);
          for (const [part, value] of parts) {
            const scoped = this.#declarations.scoped(part, queryFor(viewport.width, widths, this.#queries));
            harmed.set(part, widths);
            if (!scoped) continue;
            originals.set(scoped, part);
            result = result.with({ declaration: scoped, places: [] }, value, price / parts.length);
          }
          isClean = false;
        }
      }
    }
    await live.apply(result);
    return result;
  }
}
