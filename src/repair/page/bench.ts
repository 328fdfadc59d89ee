/** What the steps of one repair share in the page. */
import type { Page } from "../../browser/page.ts";
import type { PageState } from "../../capture/in_page_state.ts";
import { inPage } from "../../capture/page.ts";

/** Left, top, right and bottom, in CSS pixels from the page's corner. Adding 2 to an axis gives its far edge. */
export type Edges = [number, number, number, number];

/** Red, green and blue up to 255, and alpha up to 1. */
export type Rgba = [number, number, number, number];

/** New declarations for some rules, each given by its number. */
export type Restyling = [rule: number, cssText: string][];

export interface Bench extends PageState {
  /** Every element that was drawn when the page was opened, each after its parent. The rest go by these numbers. */
  elements: Element[];
  texts: Text[];
  sheets: CSSStyleSheet[];
  /** The declarations of each rule that can be edited, and their text now. */
  blocks: { style: CSSStyleDeclaration; text: string }[];
  toRgba(color: string): Rgba | undefined;
  /** Takes the readings that trials are judged by. */
  read(): number[];
}

/** Runs a function in the page. It may use nothing from outside its body. */
export function onBench<Argument, Result>(
  page: Page,
  code: (bench: Bench, argument: Argument) => Result,
  argument?: Argument,
): Promise<Awaited<Result>> {
  return inPage(page, code as (state: PageState, argument: Argument) => Result, argument);
}
