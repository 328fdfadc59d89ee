/** Keeps a draft from harming the page at other widths, by putting the edits that would under a media query. */
import { newProblems, type Problems } from "../../page/problems.ts";
import type { Declarations } from "../css/declarations.ts";
import { Draft } from "../css/draft.ts";
import type { Declaration } from "../css/rules.ts";
import type { LivePage } from "../page/live_page.ts";

/** A phone, a tablet and a laptop. */
const WIDTHS = [375, 768, 1440];
/** For a page that has none between two widths. */
const USUAL_BREAKPOINTS = [768, 1024, 1280];

/** The first width of each range that the page's queries tell apart. */
function breakpointsOf(queries: string[]): number[] {
  return queries.flatMap((query) =>
    [...query.matchAll(/(min-width:|max-width:|width\s*[<>]=?)\s*([\d.]+)(px|r?em)/g)].map(([, test, number, unit]) => {
      const width = Number(number) * (unit === "px" ? 1 : 16);
      return /max|<=|>$/.test(test) ? Math.floor(width) + 1 : Math.ceil(width);
    })
  );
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

  constructor(live: LivePage, declarations: Declarations, queries: string[]) {
    [this.#live, this.#declarations, this.#queries] = [live, declarations, queries];
  }

  /** The declarations that must be left out for a draft to do no harm at the present width. */
  async #offenders(draft: Draft): Promise<Declaration[]> {
    const offenders: Declaration[] = [],
      all = draft.declarations(),
      without = (some: Declaration[]): Draft => draft.without(...some.flatMap((each) => draft.slotsOf(each)));
    const problemsWith = async (
      each: Draft,
    ): Promise<Problems> => (await this.#live.apply(each), this.#live.problems());
    // Read anew at each visit, since a page's scripts may leave it otherwise after every resizing.
    const before = await problemsWith(new Draft());
    const harms = async (each: Draft): Promise<boolean> => newProblems(before, await problemsWith(each)).length > 0;
    if (!await harms(draft)) return [];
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
      for (const width of [...WIDTHS.filter((width) => width !== viewport.width), viewport.width]) {
        await live.resize({ width, height: viewport.height });
        for (const offender of await this.#offenders(result)) {
          const own = originals.get(offender) ?? offender,
            widths = [...harmed.get(own) ?? [], width],
            slots = result.slotsOf(offender);
          const isHopeless = width === viewport.width || harmed.get(own)?.includes(width);
          const scoped = isHopeless
            ? undefined
            : this.#declarations.scoped(own, queryFor(viewport.width, widths, this.#queries));
          const { price } = new Draft(slots.map((slot) => [slot, result.edits.get(slot)!]));
          result = result.without(...slots);
          if (scoped) {
            originals.set(scoped, own),
              result = result.with({ declaration: scoped, places: [] }, draft.valueOf(own), price);
          }
          harmed.set(own, widths);
          isClean = false;
        }
      }
    }
    await live.apply(result);
    return result;
  }
}
