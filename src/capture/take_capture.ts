/** A screenshot of a page that holds still, and a record of that same state. */
import { setTimeout as sleep } from "node:timers/promises";
import { READ_AS_WRITTEN, RECORDED } from "../dom/css_properties.ts";
import { IGNORED_ATTRIBUTE, SHADOW_ROOT, UNSEEN_TAGS, VOID_TAGS } from "../dom/page_tree.ts";
import { OnionskinError } from "../errors.ts";
import { type Box, boxBetween } from "../image/box.ts";
import { formatElementMap } from "../store/element_map.ts";
import type { Metadata } from "../store/metadata.ts";
import { sameBytes } from "../store/snapshot_files.ts";
import { quote } from "../text.ts";
import { breakLines } from "./dom_lines.ts";
import { readEnvironment } from "./environment.ts";
import { findFailedLoads } from "./failed_loads.ts";
import { recordMasks } from "./in_page_masks.ts";
import { recordDom, recordElements, recordScrolling } from "./in_page_record.ts";
import { matchRules } from "./in_page_rules.ts";
import { drawDeferred, expandPanes, scrollThrough, scrollToTop } from "./in_page_scroll.ts";
import { awaitAssets, type Ignored, preparePage, releasePage, restorePage, stillAnimations } from "./in_page_state.ts";
import { measureView } from "./in_page_view.ts";
import { type CapturablePage, type DevToolsSession, inPage, inTurn, step } from "./page.ts";
import { endQuiet, holdHover, quietEvents } from "./quiet_events.ts";

const MAX_ELEMENTS = 25_000;
const ASSET_WAIT_MS = 5000;
const SCROLL_WAIT_MS = 15_000;

/** The waits before each further screenshot of a page that is still changing. */
const RETRY_WAITS_MS = [0, 0, 100, 250, 500, 1000];

export interface CaptureSettings {
  ignored: Ignored[];
  /** The selectors whose boxes are recorded. */
  masks: string[];
  stabilize: boolean;
  /** The selectors of scrolling panes to capture at their full length. */
  expand?: string[];
  /** False takes the viewport where it is, and does not scroll. */
  fullPage?: boolean;
  /** Finds the part of the page to keep, in CSS pixels. It is asked before each screenshot, while the page is held. */
  clip?: () => Promise<Box | undefined>;
  /** Runs before each record, to put what locators match in the page's state. */
  beforeRecord?: () => Promise<void>;
  /** The keys under which it puts those that are masks. */
  locatedMasks?: string[];
  /** The screenshot's pixels per CSS pixel, where that is not the device's scale. */
  scale?: number;
}

interface Shot {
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

/** The timer runs here, because a test may have stopped the page's clock. */
async function endsWithin(ms: number, work: Promise<void>): Promise<boolean> {
  const timer = new AbortController();
  try {
    return await Promise.race([work.then(() => true), sleep(ms, false, { signal: timer.signal })]);
  } finally {
    timer.abort();
  }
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

async function record(page: CapturablePage, settings: CaptureSettings, clip?: Box): Promise<PageRecording> {
  const { scale, fullPage = true } = settings, ignored = ignoredSelector(settings);
  const masks = [...settings.masks, ...settings.locatedMasks ?? []];
  await settings.beforeRecord?.();
  const [html, , , masked, collected, scrolling] = await inTurn(
    page,
    step(recordDom, { ignored, ignoredAttribute: IGNORED_ATTRIBUTE, voidTags: VOID_TAGS }),
    step(measureView, { clip, fullPage, scale }),
    step(matchRules),
    masks.length > 0 ? step(recordMasks, masks) : step(() => ({})),
    step(recordElements, {
      ignored,
      unseenTags: UNSEEN_TAGS,
      shadowTag: SHADOW_ROOT,
      properties: RECORDED,
      readAsWritten: [...READ_AS_WRITTEN],
      maxElements: MAX_ELEMENTS,
    }),
    step(recordScrolling),
  );
  return { html: breakLines(html), elements: formatElementMap(collected), metadata: { ...masked, scrolling } };
}

/** Has the page draw all that the screenshot should show. Returns warnings. */
async function drawAll(page: CapturablePage, settings: CaptureSettings, session?: DevToolsSession): Promise<string[]> {
  const { stabilize, expand = [], fullPage = true } = settings;
  if (fullPage) {
    if (session) await holdHover(page, session);
    await inTurn(page, step(scrollToTop), step(drawDeferred));
  }
  if (expand.length > 0) await inPage(page, expandPanes, expand);
  const warnings: string[] = [];
  if (!stabilize) return warnings;
  if (fullPage && !await endsWithin(SCROLL_WAIT_MS, inPage(page, scrollThrough))) {
    await inPage(page, (state) => state.stopScrolling());
    warnings.push(`Scrolling through the page took over ${SCROLL_WAIT_MS} ms, so its end may not be drawn.`);
  }
  if (!await endsWithin(ASSET_WAIT_MS, inPage(page, awaitAssets))) {
    warnings.push(`Fonts or images were still loading after ${ASSET_WAIT_MS} ms.`);
  }
  return warnings;
}

async function captureStill(page: CapturablePage, settings: CaptureSettings, warnings: string[]): Promise<Capture> {
  const { stabilize, fullPage = true } = settings;
  const shoot = async (): Promise<Shot> => {
    if (stabilize) await inPage(page, stillAnimations);
    const clip = await findClip(settings);
    // Playwright's own way of hiding the caret leaves a style attribute on every field.
    return { screenshot: await page.screenshot({ fullPage, type: "png", caret: "initial", clip }), clip };
  };
  const recordShot = async ({ screenshot, clip }: Shot): Promise<Capture> => ({
    screenshot,
    ...await record(page, settings, clip),
  });
  let capture = await recordShot(await shoot());
  if (!stabilize) return capture;
  for (const wait of RETRY_WAITS_MS) {
    await sleep(wait);
    // The record is taken between two screenshots, so if they agree it is of what they show.
    const again = await shoot();
    if (sameBytes(again.screenshot, capture.screenshot)) return capture;
    capture = await recordShot(again);
  }
  warnings.push("The page never held still: no two screenshots agreed. Mask or ignore what moves.");
  return capture;
}

export async function takeCapture(page: CapturablePage, settings: CaptureSettings): Promise<Capture> {
  // Browsers other than Chromium refuse the session.
  const session = await page.context().newCDPSession?.(page as never).catch(() => undefined);
  try {
    const invalid = await inPage(page, preparePage, settings);
    if (invalid !== undefined) {
      throw new OnionskinError(`${quote(invalid)} in mask, expand or ignoreSelectors is not a valid CSS selector.`);
    }
    if (session) await quietEvents(session);
    const warnings = await drawAll(page, settings, session);
    const capture = await captureStill(page, settings, warnings);
    const [environment, failedLoads] = await Promise.all([
      readEnvironment(page),
      findFailedLoads(page, session, ignoredSelector(settings)),
    ]);
    const metadata = {
      environment,
      ...capture.metadata,
      failedLoads,
      ...warnings.length > 0 && { warnings },
    };
    return { ...capture, metadata };
  } finally {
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
  try {
    await inPage(page, preparePage, settings);
    // What is ignored was in their picture, so it is only kept out of the record, and not hidden.
    await inPage(page, (state, css) => state.sheet.replaceSync(css), settings.style ?? "");
    await inPage(page, stillAnimations);
    const { metadata: _scrolling, ...recording } = await record(page, settings, await findClip(settings));
    const failedLoads = await findFailedLoads(page, undefined, "");
    return { ...recording, metadata: { environment: await readEnvironment(page), failedLoads } };
  } finally {
    await inPage(page, restorePage).then(() => inPage(page, releasePage)).catch(() => {});
  }
}
