/** Opens the page in a tab of its own, ready for edits to be tried. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "../../browser/page.ts";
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
  { waitFor, selector, ignore }: Pick<MatchSettings, "waitFor" | "selector" | "ignore">,
  seconds: number,
): Promise<void> {
  let lack = "it did not load";
  const open = async (): Promise<void> => {
    await page.goto(url);
    for (const awaited of [waitFor, selector].filter((each) => each !== undefined)) {
      lack = `nothing that matches ${quote(awaited)} was drawn`;
      await page.waitFor(awaited);
    }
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
