/** The open page, with a draft applied to it. */
import type { Page } from "../../browser/page.ts";
import { Draft } from "../css/draft.ts";
import { onBench } from "./bench.ts";
import { restyle, runTrials } from "./in_page_styles.ts";

/** The readings that an edit changed, by their numbers. */
export type Changes = Map<number, number>;

/** The time is checked after this many trials. */
const BATCH = 24;

export class LivePage {
  readonly page: Page;
  draft: Draft = new Draft();
  /** When the search has to end, on the clock of `performance.now()`. */
  readonly #deadline: number;
  /** Whether the search was cut short. */
  ranOut: boolean = false;

  constructor(page: Page, deadline: number) {
    [this.page, this.#deadline] = [page, deadline];
  }

  /** Asked before more work is begun. */
  hasTime(): boolean {
    this.ranOut ||= performance.now() > this.#deadline;
    return !this.ranOut;
  }

  async apply(draft: Draft): Promise<void> {
    const restyling = draft.restyling(this.draft);
    if (restyling.length > 0) await onBench(this.page, restyle, restyling);
    this.draft = draft;
  }

  /** What each draft would change. Once the time is up, the rest change nothing. */
  async try(drafts: Draft[], { whateverTheTime = false } = {}): Promise<Changes[]> {
    const results: number[][] = [];
    for (let at = 0; at < drafts.length && (at === 0 || whateverTheTime || this.hasTime()); at += BATCH) {
      results.push(
        ...await onBench(
          this.page,
          runTrials,
          drafts.slice(at, at + BATCH).map((draft) => draft.restyling(this.draft)),
        ),
      );
    }
    return drafts.map((_, i) => {
      const changes: Changes = new Map(), flat = results[i] ?? [];
      for (let at = 0; at < flat.length; at += 2) changes.set(flat[at], flat[at + 1]);
      return changes;
    });
  }
}
