/** Opens the page in a tab of its own, ready for edits to be tried. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "../../browser/page.ts";
import { takeSteps } from "../../browser/steps.ts";
import { withinTime } from "../../browser/time_limit.ts";
import { awaitAssets, preparePage } from "../../capture/in_page_state.ts";
import { inPage } from "../../capture/page.ts";
import { OnionskinError } from "../../errors.ts";
import { indexPage } from "../../page/in_page_layout.ts";
import { quote } from "../../text.ts";
import type { MatchSettings } from "../options.ts";
import { openSession } from "./in_page_styles.ts";
import { inSession } from "./session.ts";

const ASSET_WAIT_MS = 5000;

export async function openPage(
  page: Page,
  url: URL,
  { waitFor, steps = [], selector, ignore }: Pick<MatchSettings, "waitFor" | "steps" | "selector" | "ignore">,
  seconds: number,
): Promise<void> {
  let lack = "it did not load";
  const open = async (): Promise<void> => {
    await page.goto(url);
    const drawn = (
      css: string,
    ): Promise<void> => (lack = `nothing that matches ${quote(css)} was drawn`, page.waitFor(css));
    if (waitFor) await drawn(waitFor);
    if (steps.length > 0) {
      lack = "its steps did not finish";
      await page.waitForIdle();
      await takeSteps(page, steps, seconds / 2);
    }
    if (selector) await drawn(selector);
    lack = "it did not respond";
    await page.waitForIdle();
    page.response();
    const masks = ignore.filter((each) => typeof each === "string");
    const invalid = await inPage(page, preparePage, { ignored: [], masks, stabilize: true });
    if (invalid !== undefined) throw new OnionskinError(`${quote(invalid)} is not a valid CSS selector`);
    await inSession(page, openSession);
    await Promise.race([inPage(page, awaitAssets), sleep(ASSET_WAIT_MS, undefined, { ref: false })]);
    await inSession(page, indexPage);
  };
  await withinTime(seconds, open(), () => `${lack} within ${Math.round(seconds)} s`);
}
