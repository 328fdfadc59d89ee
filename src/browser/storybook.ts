/** Listing a Storybook's stories, and showing one. */
import * as z from "zod";
import { OnionskinError } from "../errors.ts";
import type { Page } from "./page.ts";

const indexSchema = z.object({
  v: z.number(),
  entries: z.record(z.string(), z.object({ id: z.string(), type: z.string().optional() })),
});

/** The ids of the stories in an `index.json`, or undefined if it is some other file of that name. */
export function parseStoryIndex(text: string): string[] | undefined {
  try {
    const { entries } = indexSchema.parse(JSON.parse(text));
    return Object.values(entries).filter(({ type }) => type !== "docs").map(({ id }) => id);
  } catch {
    return undefined;
  }
}

export function storyUrl(storybook: URL, id: string): URL {
  return new URL(`iframe.html?${new URLSearchParams({ id, viewMode: "story" })}`, storybook);
}

interface StorybookChannel {
  on(event: string, listener: (detail?: { message?: string; title?: string }) => void): void;
}

interface StoryGlobals {
  __onionskinStory?: { error?: string };
}

/** Runs in the page, before Storybook makes its channel. The first outcome stands. */
function watchStory(): void {
  const globals = globalThis as StoryGlobals;
  const finish = (error?: string): unknown => globals.__onionskinStory ??= { error };
  const failures = {
    storyThrewException: "the story threw",
    storyErrored: "the story failed",
    playFunctionThrewException: "its play function threw",
    storyMissing: "the story could not be loaded",
    configError: "the preview could not be loaded",
  };
  let channel: StorybookChannel | undefined;
  Object.defineProperty(globalThis, "__STORYBOOK_ADDONS_CHANNEL__", {
    configurable: true,
    get: () => channel,
    set(value?: StorybookChannel): void {
      channel = value;
      for (const [event, failure] of Object.entries(failures)) {
        value?.on(event, (detail) => finish([failure, detail?.message ?? detail?.title].filter(Boolean).join(": ")));
      }
      value?.on("storyFinished", () => finish());
    },
  });
}

/** An older Storybook never says that a story has finished, so each would wait out its time. */
export async function checkVersion(page: Page, story: URL): Promise<void> {
  await page.goto(story);
  const isOld = await page.call(() => {
    const events = Reflect.get(globalThis, "__STORYBOOK_MODULE_CORE_EVENTS__");
    return !!events && !events.STORY_FINISHED;
  });
  if (isOld) throw new OnionskinError("its Storybook is older than 8.5, which is the oldest that works. Update it");
}

export async function openStory(page: Page, url: URL): Promise<void> {
  await page.callAlwaysFirst(watchStory);
  await page.goto(url);
}

/** Resolves when the story has rendered and played. */
export async function awaitStory(page: Page): Promise<void> {
  let outcome: StoryGlobals["__onionskinStory"];
  await page.until(async () => {
    outcome = await page.call(() => (globalThis as StoryGlobals).__onionskinStory);
    return outcome !== undefined;
  });
  if (outcome?.error) throw new OnionskinError(outcome.error);
}
