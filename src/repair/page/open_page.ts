/** Opens the page in a tab of its own, ready for edits to be tried. */
import type { Page } from "../../browser/page.ts";
import { takeSteps } from "../../browser/steps.ts";
import { withinTime } from "../../browser/time_limit.ts";
import { countRequests, drawDeferred, scrollThrough } from "../../capture/in_page_scroll.ts";
import { awaitAssets, preparePage } from "../../capture/in_page_state.ts";
import { inPage, inTurn, step } from "../../capture/page.ts";
import { unlessLate } from "../../capture/time_limit.ts";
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
    // Many pages show a section only once it has been scrolled to. A step's hover or dialog would not outlast that.
    await inTurn(page, step(drawDeferred), step(countRequests));
    if (steps.length === 0 && !await unlessLate(ASSET_WAIT_MS, inPage(page, scrollThrough))) {
      await inPage(page, (state) => state.stopScrolling());
    }
    await inSession(page, openSession);
    await unlessLate(ASSET_WAIT_MS, inPage(page, awaitAssets));
    await inSession(page, indexPage);
  };
  await withinTime(seconds, open(), () => `${lack} within ${Math.round(seconds)} s`);
}
