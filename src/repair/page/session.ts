/** What the steps of one repair share in the page. */
import type { Page } from "../../browser/page.ts";
import type { PageState } from "../../capture/in_page_state.ts";
import { inPage } from "../../capture/page.ts";
import type { PageIndex } from "../../page/in_page_layout.ts";

/** What an edit can change, and so what has to be read after it. */
export type Channel = "layout" | "type" | "paint";

export type Readings = Record<Channel, number[]>;

/** Where a new rule goes, by the position of another in its sheet: before all that holds it, after it, or nested in it. */
export interface RulePlacement {
  before?: number;
  after?: number;
  inside?: number;
}

/** New declarations for a rule. One that the page does not have yet comes with where to add it. */
export type RuleRewrites = {
  rule: number;
  text: string;
  added?: { sheet?: number; selector: string; media?: string; placement?: RulePlacement };
}[];

export interface RepairState extends PageState, PageIndex {
  /** Each with all its rules, at any depth, as they were when they were listed. */
  sheets: { sheet: CSSStyleSheet; rules: CSSRule[] }[];
  /** The declarations of each rule that can be edited, and their text now. */
  blocks: { style(): CSSStyleDeclaration; text: string }[];
  /** Sets some rules' declarations, and returns what undoes that. */
  restyle(restyling: RuleRewrites): RuleRewrites;
  read: Record<Channel, () => number[]>;
}

/** Runs a function in the page. It may use nothing from outside its body. */
export function inSession<Argument, Result>(
  page: Page,
  code: (session: RepairState, argument: Argument) => Result,
  argument?: Argument,
): Promise<Awaited<Result>> {
  return inPage(page, code as (state: PageState, argument: Argument) => Result, argument);
}
