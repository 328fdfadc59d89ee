import type { Browser, JSHandle, Page } from "playwright-core";
import { PROPERTIES } from "./faults.ts";
import { openPage, type Shot, toShot } from "./studio.ts";
import { applyFaults, type Fault, findRules, listRules, type Rule, survey, type Surveyed } from "./stylesheet.ts";

/** A page in a browser, to measure and to photograph with faults in its stylesheets. */
export class FaultyPage {
  private constructor(readonly tab: Page, private styleRules: JSHandle<CSSRule[]>) {}

  static async open(browser: Browser, path: string, height: number): Promise<FaultyPage> {
    const tab = await openPage(browser, path, height);
    return new FaultyPage(tab, await tab.evaluateHandle(findRules));
  }

  rules(): Promise<Rule[]> {
    return this.styleRules.evaluate(listRules);
  }

  measure(faults: Fault[]): Promise<Surveyed[]> {
    // As one string, which Playwright passes many times faster than so many objects.
    const script = `JSON.stringify((${survey})(${JSON.stringify(PROPERTIES)}))`;
    return this.#with(faults, async () => JSON.parse(await this.tab.evaluate<string>(script)));
  }

  shoot(faults: Fault[]): Promise<Shot> {
    return this.#with(faults, async () => toShot(await this.tab.screenshot({ fullPage: true })));
  }

  async #with<T>(faults: Fault[], body: () => Promise<T>): Promise<T> {
    const undo = await this.styleRules.evaluateHandle(applyFaults, faults);
    return body().finally(() => undo.evaluate((restore) => restore()));
  }
}
