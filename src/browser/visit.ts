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
import { IDLE_SECONDS, type Page } from "./page.ts";
import type { PageResponse } from "./page_activity.ts";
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
}

/** The padding that Storybook puts around a story, in which shadows and focus rings lie. */
const STORY_MARGIN = 16;

/** Waits until the open page is ready, and returns warnings for its capture. `onWait` is told what it still lacks. */
async function awaitReady(page: Page, visit: Visit, onWait: (lack: string) => void): Promise<string[]> {
  const { url, isStory, settings: { waitFor, selector } } = visit;
  await page.parsed();
  if (isStory) {
    onWait("the story did not finish");
    await awaitStory(page);
  }
  for (const awaited of [waitFor, selector]) {
    if (!awaited) continue;
    onWait(`nothing that matches ${quote(awaited)} was drawn`);
    await page.waitFor(awaited);
  }
  onWait("it did not respond");
  const request = (await page.waitForIdle())?.replace(url.origin, "").replace(/\?.*/, "");
  return [
    ...page.refusedOrigins().map((origin) => `It lacks some of what it asked for: ${refusal(new URL(origin))}.`),
    ...request ? [`It was captured while still loading ${quote(request, 120)}, after ${IDLE_SECONDS} s.`] : [],
  ];
}

/** Opens the page, and captures it if it `isWanted` where it has ended up. */
export async function visitPage(
  page: Page,
  visit: Visit,
  isWanted: (response: PageResponse) => boolean,
): Promise<{ response: PageResponse; isCaptured: boolean }> {
  const { url, isStory, seconds } = visit;
  let lack = "it did not load";
  const inTime = <T>(step: Promise<T>): Promise<T> => withinTime(seconds, step, () => `${lack} within ${seconds} s`);
  await inTime<unknown>(isStory ? openStory(page, url) : page.goto(url));
  return await page.despiteReloads(async () => {
    lack = "it did not load";
    const warnings = await inTime(awaitReady(page, visit, (awaited) => lack = awaited));
    const response = page.response(), isCaptured = isWanted(response);
    lack = "its capture did not finish";
    if (isCaptured) await inTime(capturePage(page, visit, warnings));
    return { response, isCaptured };
  });
}

async function capturePage(page: Page, visit: Visit, warnings: string[]): Promise<void> {
  const { name, isStory, settings: { selector, mask, expand }, project, run } = visit;
  const element = async (): Promise<Box> => {
    const area = await page.call(elementArea, selector!);
    if (area && area.width > 0 && area.height > 0) return area;
    throw new OnionskinError(`the element that matches ${quote(selector!)} has no size`);
  };
  const clip = selector ? element : isStory ? () => page.call(contentArea, STORY_MARGIN) : undefined;
  await storeSnapshot(page, project, { name, run, mask, expand, clip, warnings });
}

/** Where the page's links lead. */
export function readLinks(page: Page): Promise<string[]> {
  return page.call(() => {
    const roots: ParentNode[] = [document];
    for (const root of roots) {
      for (const { shadowRoot } of root.querySelectorAll("*")) if (shadowRoot) roots.push(shadowRoot);
    }
    const links = roots.flatMap((root) => [...root.querySelectorAll<HTMLAnchorElement>("a[href], area[href]")]);
    return links.map(({ href }) => href).filter((href) => /^https?:/.test(href));
  });
}
