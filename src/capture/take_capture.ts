/** A screenshot of a page that holds still, and a record of that same state. */
import { setTimeout as sleep } from "node:timers/promises";
import { OnionskinError } from "../errors.ts";
import { type Box, boxBetween } from "../image/box.ts";
import type { Metadata } from "../store/metadata.ts";
import { sameBytes } from "../store/snapshot_files.ts";
import { plural, quote } from "../text.ts";
import { readEnvironment } from "./environment.ts";
import { findFailedLoads } from "./failed_loads.ts";
import { RecordedFrame } from "./frames.ts";
import { preventTransitions, stillMedia, stillScripts } from "./in_page_media.ts";
import { countRequests, drawDeferred, expandPanes, scrollThrough, scrollToTop } from "./in_page_scroll.ts";
import {
  awaitAssets,
  type IgnoredSelector,
  preparePage,
  releasePage,
  restorePage,
  stillAnimations,
} from "./in_page_state.ts";
import { sweepPanes } from "./in_page_sweep.ts";
import { type CapturableFrame, type CapturablePage, type DevToolsSession, inPage, inTurn, step } from "./page.ts";
import { pictureDigester } from "./picture_digests.ts";
import { endQuiet, holdHover, quietEvents } from "./quiet_events.ts";
import { type DocumentRecord, documentsOf, formatRecord, readDocument } from "./record.ts";
import { unlessLate } from "./time_limit.ts";

/** Of one pane. Each takes a frame or two, so this is some seconds. */
const MAX_SCREENS = 100;
const ASSET_WAIT_MS = 5000;
const SCROLL_WAIT_MS = 15_000;
/** A frame that has come into view draws within this, unless it may run no script to say so. */
const WAKE_WAIT_MS = 1000;

/** The waits before each further screenshot of a page that is still changing. */
const RETRY_WAITS_MS = [0, 0, 100, 250, 500, 1000];

export interface CaptureSettings {
  ignored: IgnoredSelector[];
  /** The selectors whose boxes are recorded. */
  masks: string[];
  stabilize: boolean;
  /** The selectors of scrolling panes to capture at their full length. */
  expand?: string[];
  /** False takes the viewport where it is, and does not scroll. */
  fullPage?: boolean;
  /** Finds the part of the page to keep, in CSS pixels. It is asked before each screenshot, while the page is held. */
  clip?: () => Promise<Box | undefined>;
  /** Waits for what scrolling through the page has set loading. */
  afterScroll?: () => Promise<void>;
  /** Runs before each record, to put what locators match in the page's state. */
  beforeRecord?: () => Promise<void>;
  /** The keys under which it puts those that are masks. */
  locatedMasks?: string[];
  /** The screenshot's pixels per CSS pixel, where that is not the device's scale. */
  scale?: number;
}

interface ClippedScreenshot {
  screenshot: Uint8Array;
  clip?: Box;
}

export interface PageRecording {
  html: string;
  elements: string;
  metadata: Metadata;
}

export interface Capture extends PageRecording {
  screenshot: Uint8Array;
}

async function findClip(settings: CaptureSettings): Promise<Box | undefined> {
  const clip = await settings.clip?.();
  if (!clip) return undefined;
  const { x, y, width, height } = clip;
  return boxBetween(
    Math.floor(Math.max(x, 0)),
    Math.floor(Math.max(y, 0)),
    Math.ceil(x + width),
    Math.ceil(y + height),
  );
}

function ignoredSelector({ ignored }: CaptureSettings): string {
  return ignored.map(({ selector }) => selector).join(", ");
}

async function record(
  page: CapturablePage,
  frames: RecordedFrame[],
  settings: CaptureSettings,
  clip?: Box,
): Promise<DocumentRecord> {
  const { scale, fullPage = true } = settings, masks = [...settings.masks, ...settings.locatedMasks ?? []];
  await settings.beforeRecord?.();
  return await readDocument(page, frames, { ignored: ignoredSelector(settings), masks, clip, fullPage, scale });
}

/** Has the page draw all that the screenshot should show. Returns warnings. */
async function drawAll(page: CapturablePage, settings: CaptureSettings, session?: DevToolsSession): Promise<string[]> {
  const { stabilize, expand = [], fullPage = true } = settings;
  if (fullPage) {
    if (session) await holdHover(page, session);
    await inTurn(page, step(scrollToTop), step(drawDeferred), step(countRequests));
  }
  if (expand.length > 0) await inPage(page, expandPanes, expand);
  const warnings: string[] = [];
  if (!stabilize) return warnings;
  if (fullPage && !await unlessLate(SCROLL_WAIT_MS, inPage(page, scrollThrough))) {
    await inPage(page, (state) => state.stopScrolling());
    warnings.push(`Scrolling through the page took over ${SCROLL_WAIT_MS} ms, so its end may not be drawn.`);
  }
  await settings.afterScroll?.();
  if (!await unlessLate(ASSET_WAIT_MS, inTurn(page, step(awaitAssets), step(stillMedia)))) {
    warnings.push(`Fonts, images or videos were still loading after ${ASSET_WAIT_MS} ms.`);
  }
  return warnings;
}

async function holdStill(page: CapturableFrame | undefined, frames: RecordedFrame[]): Promise<void> {
  const still = (realm: CapturableFrame): Promise<unknown> =>
    inTurn(realm, step(stillScripts), step(stillAnimations), step(preventTransitions));
  await Promise.all([page && still(page), ...frames.flatMap((frame) => frame.all()).map((frame) => frame.run(still))]);
}

/** Whether what a record holds out of view may have changed since, which no screenshot would tell. */
async function mayHaveMoved(page: CapturablePage, { collected }: DocumentRecord): Promise<boolean> {
  if (!collected.elements.some(({ pane }) => pane)) return false;
  return collected.pictures.some(([index]) => collected.elements[index].tag === "canvas") ||
    await inPage(page, (state) => !!state.hasMutated);
}

async function captureStill(
  page: CapturablePage,
  frames: RecordedFrame[],
  settings: CaptureSettings,
  warnings: string[],
): Promise<{ screenshot: Uint8Array; recorded: DocumentRecord }> {
  const { stabilize, fullPage = true } = settings;
  const shoot = async (): Promise<ClippedScreenshot> => {
    if (stabilize) await holdStill(page, frames);
    const clip = await findClip(settings);
    // Playwright's own way of hiding the caret leaves a style attribute on every field.
    return { screenshot: await page.screenshot({ fullPage, type: "png", caret: "initial", clip }), clip };
  };
  let { screenshot, clip } = await shoot(), recorded = await record(page, frames, settings, clip);
  if (!stabilize) return { screenshot, recorded };
  const contentOf = ({ html, collected }: DocumentRecord): string => html + JSON.stringify(collected.pictures);
  for (const wait of RETRY_WAITS_MS) {
    await sleep(wait);
    // The record is taken between two screenshots, so if they agree it is of what they show.
    const again = await shoot(), isSame = sameBytes(again.screenshot, screenshot), before = recorded;
    if (isSame && !await mayHaveMoved(page, recorded)) return { screenshot, recorded };
    [screenshot, recorded] = [again.screenshot, await record(page, frames, settings, again.clip)];
    if (isSame && contentOf(before) === contentOf(recorded)) return { screenshot, recorded };
  }
  warnings.push("The page never held still: no two screenshots agreed. Mask or ignore what moves.");
  return { screenshot, recorded };
}

/** Adds to a frame's record, and to those of the frames in it, what their panes draw as they are scrolled. */
async function sweepFrame({ frame, record }: DocumentRecord["frames"][number]): Promise<void> {
  if (!record || record.swept) return;
  await Promise.all(record.frames.map(sweepFrame));
  const sweep = { maxScreens: MAX_SCREENS, isFrame: true };
  record.swept = await frame.run((realm) => inPage(realm, sweepPanes, sweep), SCROLL_WAIT_MS);
}

/** The screenshot with the frames that it has blank. Their panes are swept while they are in view. */
async function withFarFrames(
  page: CapturablePage,
  screenshot: Uint8Array,
  { frames }: DocumentRecord,
): Promise<Uint8Array> {
  const far = frames.filter(({ place }) => place.isFar);
  if (far.length === 0) return screenshot;
  const { drawFarFrames } = await import("./far_frames.ts");
  const places = far.map(({ index, place }) => ({ ...place, index }));
  return await drawFarFrames(page, screenshot, places, async (index) => {
    const one = far.find((other) => other.index === index)!;
    await one.frame.run((realm) => unlessLate(WAKE_WAIT_MS, inPage(realm, (state) => state.nextFrame())));
    let view: Uint8Array | undefined;
    for (const wait of RETRY_WAITS_MS) {
      await sleep(wait);
      await holdStill(undefined, [one.frame]);
      const before = view;
      view = await page.screenshot({ fullPage: false, type: "png", caret: "initial" });
      if (sameBytes(before, view)) break;
    }
    await sweepFrame(one);
    return view!;
  });
}

/** Adds to the record what panes draw only as they are scrolled. Returns warnings. */
async function sweepAll(page: CapturablePage, recorded: DocumentRecord): Promise<string[]> {
  await Promise.all(recorded.frames.map(sweepFrame));
  const sweep = inPage(page, sweepPanes, { maxScreens: MAX_SCREENS, isFrame: false });
  recorded.swept = (await unlessLate(SCROLL_WAIT_MS, sweep))?.value;
  const all = documentsOf(recorded);
  if (all.some(({ swept }) => !swept)) {
    return ["A pane could not be scrolled through, so what it draws then was not checked."];
  }
  const isCut = all.some(({ swept }) => swept!.some(({ isCut }) => isCut));
  return isCut ? [`A list was checked only for its first ${MAX_SCREENS} screens.`] : [];
}

export async function takeCapture(page: CapturablePage, settings: CaptureSettings): Promise<Capture> {
  const { stabilize, fullPage = true } = settings;
  // Browsers other than Chromium refuse the session.
  const session = await page.context().newCDPSession?.(page as never).catch(() => undefined);
  let frames: RecordedFrame[] = [];
  try {
    const invalid = await inPage(page, preparePage, settings);
    if (invalid !== undefined) {
      throw new OnionskinError(`${quote(invalid)} in mask, expand or ignoreSelectors is not a valid CSS selector.`);
    }
    if (session) await quietEvents(session);
    const warnings = await drawAll(page, settings, session);
    frames = await RecordedFrame.allIn(page, settings.masks);
    const stillIn = (realm: CapturableFrame): Promise<unknown> => unlessLate(ASSET_WAIT_MS, inPage(realm, stillMedia));
    if (stabilize) await Promise.all(frames.flatMap((frame) => frame.all()).map((frame) => frame.run(stillIn)));
    let { screenshot, recorded } = await captureStill(page, frames, settings, warnings);
    const [environment, failedLoads] = await Promise.all([
      readEnvironment(page),
      findFailedLoads(page, session, ignoredSelector(settings)),
    ]);
    const unread = documentsOf(recorded).flatMap(({ frames }) => frames).filter(({ record }) => !record).length;
    if (unread > 0) warnings.push(`${plural(unread, "frame")} could not be read, and will be compared only by pixels.`);
    if (!recorded.collected.checked && !recorded.collected.truncated) {
      warnings.push("Its text could not be checked for problems, such as overlap.");
    }
    // These scroll, which may leave its traces in the page, so they come last.
    if (fullPage && stabilize) {
      screenshot = await withFarFrames(page, screenshot, recorded);
      warnings.push(...await sweepAll(page, recorded));
    }
    const metadata = { environment, ...recorded.metadata, failedLoads, ...warnings.length > 0 && { warnings } };
    return { screenshot, ...await formatRecord(recorded, pictureDigester(session)), metadata };
  } finally {
    await Promise.all(frames.flatMap((frame) => frame.all()).map((frame) => frame.release()));
    // If the page has closed there is nothing to put back, and the first error is the one to tell.
    await inPage(page, restorePage).catch(() => {});
    if (session) await endQuiet(page, session).catch(() => {});
    await inPage(page, releasePage).catch(() => {});
  }
}

/** The record for a screenshot that someone else has just taken, with `style` added to the page while they did. */
export async function takeRecord(
  page: CapturablePage,
  settings: CaptureSettings & { style?: string },
): Promise<PageRecording> {
  let frames: RecordedFrame[] = [];
  try {
    await inPage(page, preparePage, settings);
    // What is ignored was in their picture, so it is only kept out of the record, and not hidden.
    await inPage(page, (state, css) => state.sheet.replaceSync(css), settings.style ?? "");
    frames = await RecordedFrame.allIn(page, []);
    await holdStill(page, frames);
    const recorded = await record(page, frames, settings, await findClip(settings));
    const metadata = {
      environment: await readEnvironment(page),
      failedLoads: await findFailedLoads(page, undefined, ""),
    };
    return { ...await formatRecord(recorded, pictureDigester(undefined)), metadata };
  } finally {
    await Promise.all(frames.flatMap((frame) => frame.all()).map((frame) => frame.release()));
    await inPage(page, restorePage).then(() => inPage(page, releasePage)).catch(() => {});
  }
}
