/** Opening one page at one viewport, and capturing it. */
import { storeSnapshot } from "../capture/store_snapshot.ts";
import { OnionskinError } from "../errors.ts";
import type { Box } from "../image/box.ts";
import type { Run } from "../store/metadata.ts";
import type { PageSettings } from "../store/page_schema.ts";
import type { Project } from "../store/project.ts";
import { quote } from "../text.ts";
import { refusal } from "./access.ts";
import { contentArea, elementArea } from "./in_page_areas.ts";
import { freezeWorld } from "./in_page_clock.ts";
import { ignoreCollapsedViewport } from "./in_page_viewport.ts";
import type { Page } from "./page.ts";
import type { PageResponse } from "./page_activity.ts";
import { awaitContent, checkSignedIn } from "./readiness.ts";
import { takeSteps } from "./steps.ts";
import { awaitStory, openStory } from "./storybook.ts";
import { withinTime } from "./time_limit.ts";

export interface Visit {
  url: URL;
  /** The snapshot's. */
  name: string;
  isStory: boolean;
  settings: PageSettings;
  /** The limit on each step: loading the page, waiting until it is ready, and capturing it. */
  seconds: number;
  project: Project;
  run: Run;
  sources: string[];
}

/** The padding that Storybook puts around a story, in which shadows and focus rings lie. */
const STORY_MARGIN = 16;

/** The date that every page is shown. */
const FROZEN_DATE = Date.UTC(2025, 0, 15, 12);

/** A wait that ends by itself gets this much longer to do so, before the page is taken to hang. */
const GRACE_SECONDS = 5;

type InTime = <T>(step: Promise<T>, lack: string, grace?: number) => Promise<T>;

function saysWhenReady({ waitFor, steps = [] }: PageSettings): boolean {
  return !!waitFor || steps.some((step) => "waitFor" in step);
}

/** Waits until the open page is ready, takes its steps, and returns warnings for its capture. */
async function awaitReady(page: Page, visit: Visit, inTime: InTime): Promise<string[]> {
  const { url, isStory, seconds, settings: { waitFor, selector, steps = [] } } = visit;
  const checkSignIn = (): Promise<void> => inTime(checkSignedIn(page, url), "it did not respond");
  const unlessSignedOut = (work: Promise<void>): Promise<void> =>
    work.catch(async (error) => {
      if (error instanceof OnionskinError) await checkSignIn();
      throw error;
    });
  const drawn = (css: string): Promise<void> =>
    unlessSignedOut(inTime(page.waitFor(css), `nothing that matches ${quote(css)} was drawn`));
  const content = (isSaidReady: boolean): Promise<string[]> =>
    inTime(awaitContent(page, { seconds, isStory, isSaidReady }), "it did not respond", GRACE_SECONDS);
  if (isStory) await inTime(awaitStory(page), "the story did not finish");
  if (waitFor) await drawn(waitFor);
  if (steps.length > 0) {
    await content(!!waitFor);
    await takeSteps(page, steps, seconds);
  }
  if (selector) await drawn(selector);
  const warnings = await content(saysWhenReady(visit.settings));
  // Steps may sign in, or lead to the page for that.
  if (steps.length === 0) await checkSignIn();
  const refused = page.refusedOrigins().map((origin) =>
    `It lacks some of what it asked for: ${refusal(new URL(origin))}.`
  );
  return [...refused, ...warnings];
}

/** Opens the page, and captures it if it `isWanted` where it has ended up. */
export async function visitPage(
  page: Page,
  visit: Visit,
  isWanted: (response: PageResponse) => boolean,
): Promise<{ response: PageResponse; isCaptured: boolean }> {
  const { url, isStory, seconds, settings: { freeze = true, steps = [] } } = visit;
  const inTime: InTime = (step, lack, grace = 0) => withinTime(seconds + grace, step, `${lack} within ${seconds} s`);
  await page.callAlwaysFirst(ignoreCollapsedViewport);
  if (freeze) await page.callFirstEverywhere(freezeWorld, FROZEN_DATE, isStory || saysWhenReady(visit.settings));
  await inTime<unknown>(isStory ? openStory(page, url) : page.goto(url), "it did not load");
  return await page.despiteReloads(async () => {
    await inTime(page.parsed(), "it did not load");
    // A file that is no page may well be blank.
    const opened = page.response();
    if ((steps.length > 0 || !opened.mimeType?.includes("html")) && !isWanted(opened)) {
      return { response: opened, isCaptured: false };
    }
    const warnings = await awaitReady(page, visit, inTime);
    // Where steps lead is no redirect, and its address may hold a filled value.
    const response = steps.length > 0 ? opened : page.response(), isCaptured = isWanted(response);
    if (isCaptured) await inTime(capturePage(page, visit, warnings), "its capture did not finish");
    return { response, isCaptured };
  });
}

async function capturePage(page: Page, visit: Visit, warnings: string[]): Promise<void> {
  const { name, isStory, settings: { selector, mask, expand }, project, run, sources, seconds } = visit;
  const element = async (): Promise<Box> => {
    const area = await page.call(elementArea, selector!);
    if (area && area.width > 0 && area.height > 0) return area;
    throw new OnionskinError(`the element that matches ${quote(selector!)} has no size`);
  };
  const clip = selector ? element : isStory ? () => page.call(contentArea, STORY_MARGIN) : undefined;
  // A page that never went idle has had its wait.
  const { loads } = page, mayIdle = warnings.length === 0;
  const afterScroll = async (): Promise<void> => {
    if (!mayIdle || page.loads === loads) return;
    warnings.push(...await awaitContent(page, { seconds: seconds / 2, isStory, isSaidReady: false }));
  };
  await storeSnapshot(page, project, { name, run, sources, mask, expand, clip, warnings, afterScroll });
}
