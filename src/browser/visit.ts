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
import { openStory } from "./storybook.ts";
import { withinTime } from "./time_limit.ts";

export interface Visit {
  url: URL;
  /** The snapshot's. */
  name: string;
  isStory: boolean;
  settings: PageSettings;
  /** The limit on getting the page ready, and again on capturing it. */
  seconds: number;
  project: Project;
  run: Run;
}

/** The padding that Storybook puts around a story, in which shadows and focus rings lie. */
const STORY_MARGIN = 16;

/** Loads the page and waits for it. `warnings` are for its capture. */
export async function openPage(page: Page, visit: Visit): Promise<{ response: PageResponse; warnings: string[] }> {
  const { url, isStory, seconds, settings: { waitFor, selector } } = visit;
  let lack = isStory ? "the story did not finish" : "it did not load";
  const open = async (): Promise<string | undefined> => {
    await (isStory ? openStory(page, url) : page.goto(url));
    for (const awaited of [waitFor, selector]) {
      if (!awaited) continue;
      lack = `nothing that matches ${quote(awaited)} was drawn`;
      await page.waitFor(awaited);
    }
    lack = "it did not respond";
    return await page.waitForIdle();
  };
  const busyWith = await withinTime(seconds, open(), () => `${lack} within ${seconds} s`);
  const response = page.response();
  const warnings = page.refusedOrigins().map((origin) =>
    `It lacks some of what it asked for: ${refusal(new URL(origin))}.`
  );
  if (busyWith) {
    const request = busyWith.replace(url.origin, "").replace(/\?.*/, "");
    warnings.push(`It was captured while still loading ${quote(request, 120)}, after ${IDLE_SECONDS} s.`);
  }
  return { response, warnings };
}

export async function capturePage(page: Page, visit: Visit, warnings: string[]): Promise<void> {
  const { name, isStory, settings: { selector, mask }, seconds, project, run } = visit;
  const element = async (): Promise<Box> => {
    const area = await page.call(elementArea, selector!);
    if (area && area.width > 0 && area.height > 0) return area;
    throw new OnionskinError(`the element that matches ${quote(selector!)} has no size`);
  };
  const clip = selector ? element : isStory ? () => page.call(contentArea, STORY_MARGIN) : undefined;
  const stored = storeSnapshot(page, project, { name, run, mask, clip, warnings });
  await withinTime(seconds, stored, `its capture did not finish within ${seconds} s`);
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
