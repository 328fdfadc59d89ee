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
import { readEnvironment } from "./environment.ts";
import { recordDom, recordElements, recordMasks } from "./in_page_record.ts";
import { awaitAssets, type Ignored, preparePage, restorePage, stillAnimations } from "./in_page_state.ts";
import { type CapturablePage, dropState, inPage } from "./page.ts";
import { withoutResize } from "./quiet_resize.ts";

const MAX_ELEMENTS = 25_000;
const ASSET_WAIT_MS = 5000;

/** The waits before each further screenshot of a page that is still changing. */
const RETRY_WAITS_MS = [0, 0, 100, 250, 500, 1000];

export interface CaptureSettings {
  ignored: Ignored[];
  /** The selectors whose boxes are recorded. */
  masks: string[];
  stabilize: boolean;
  /** Finds the part of the page to keep, in CSS pixels. It is asked before each screenshot, while the page is held. */
  clip?: () => Promise<Box>;
}

interface Shot {
  screenshot: Uint8Array;
  clip?: Box;
}

export interface Capture {
  screenshot: Uint8Array;
  html: string;
  elements: string;
  metadata: Metadata;
}

/** The timer runs here, because a test may have stopped the page's clock. */
async function assetsLoadInTime(page: CapturablePage): Promise<boolean> {
  const timer = new AbortController();
  try {
    const late = sleep(ASSET_WAIT_MS, false, { signal: timer.signal });
    return await Promise.race([inPage(page, awaitAssets).then(() => true), late]);
  } finally {
    timer.abort();
  }
}

function wholePixels({ x, y, width, height }: Box): Box {
  return boxBetween(
    Math.floor(Math.max(x, 0)),
    Math.floor(Math.max(y, 0)),
    Math.ceil(x + width),
    Math.ceil(y + height),
  );
}

async function record(page: CapturablePage, { screenshot, clip }: Shot, settings: CaptureSettings): Promise<Capture> {
  const ignored = settings.ignored.map(({ selector }) => selector).join(", ");
  const html = await inPage(page, recordDom, { ignored, ignoredAttribute: IGNORED_ATTRIBUTE, voidTags: VOID_TAGS });
  const collected = await inPage(page, recordElements, {
    ignored,
    unseenTags: UNSEEN_TAGS,
    shadowTag: SHADOW_ROOT,
    properties: RECORDED,
    readAsWritten: [...READ_AS_WRITTEN],
    maxElements: MAX_ELEMENTS,
  });
  const maskRects = settings.masks.length > 0 ? await inPage(page, recordMasks, settings.masks) : undefined;
  if (clip) {
    // Boxes are stored in the screenshot's pixels.
    const scale = await inPage(page, () => devicePixelRatio);
    const [left, top] = [Math.round(clip.x * scale), Math.round(clip.y * scale)];
    for (const { box } of collected.elements) if (box) [box[0], box[1]] = [box[0] - left, box[1] - top];
    for (const rect of maskRects ?? []) [rect.x, rect.y] = [rect.x - left, rect.y - top];
  }
  return { screenshot, html, elements: formatElementMap(collected), metadata: { maskRects } };
}

async function captureStill(page: CapturablePage, settings: CaptureSettings): Promise<Capture> {
  const shoot = async (): Promise<Shot> => {
    if (settings.stabilize) await inPage(page, stillAnimations);
    const clip = settings.clip && wholePixels(await settings.clip());
    // Playwright's own way of hiding the caret leaves a style attribute on every field.
    return { screenshot: await page.screenshot({ fullPage: true, type: "png", caret: "initial", clip }), clip };
  };
  if (!settings.stabilize) return await record(page, await shoot(), settings);

  const warnings: string[] = [];
  if (!await assetsLoadInTime(page)) warnings.push(`Fonts or images were still loading after ${ASSET_WAIT_MS} ms.`);
  let capture = await record(page, await shoot(), settings);
  let isStill = false;
  for (const wait of RETRY_WAITS_MS) {
    await sleep(wait);
    // The record is taken between two screenshots, so if they agree it is of what they show.
    const again = await shoot();
    isStill = sameBytes(again.screenshot, capture.screenshot);
    if (isStill) break;
    capture = await record(page, again, settings);
  }
  if (!isStill) warnings.push("The page never held still: no two screenshots agreed. Mask or ignore what moves.");
  return warnings.length > 0 ? { ...capture, metadata: { ...capture.metadata, warnings } } : capture;
}

export async function takeCapture(page: CapturablePage, settings: CaptureSettings): Promise<Capture> {
  try {
    const invalid = await inPage(page, preparePage, settings);
    if (invalid !== undefined) {
      throw new OnionskinError(`${quote(invalid)} in mask or ignoreSelectors is not a valid CSS selector.`);
    }
    const capture = await withoutResize(page, () => captureStill(page, settings));
    return { ...capture, metadata: { environment: await readEnvironment(page), ...capture.metadata } };
  } finally {
    // If the page has closed there is nothing to put back, and the first error is the one to tell.
    await inPage(page, restorePage).then(() => dropState(page)).catch(() => {});
  }
}
