/** Playwright's locators, as the part of a page to capture and as masks. */
import { OnionskinError } from "../errors.ts";
import type { Box } from "../image/box.ts";
import type { PageState } from "./in_page_state.ts";
import { type CapturableLocator, type CapturablePage, inPage } from "./page.ts";

/** For an element that was there a moment ago. By default Playwright would wait for it until the test times out. */
export const PROMPTLY = { timeout: 5000 };

export function isLocator(value: unknown): value is CapturableLocator {
  const { page, evaluateAll } = Object(value);
  return typeof page === "function" && typeof evaluateAll === "function";
}

/** Runs in the elements' frame. Says whether that is the page's own, in which alone a capture looks for them. */
function remember(elements: Element[], key: string): boolean {
  const state = (globalThis as Record<symbol, PageState | undefined>)[Symbol.for("onionskin")];
  if (!state || self !== top) return false;
  (state.located ??= new Map()).set(key, { elements, boxes: [] });
  return true;
}

/** Leaves in the page's state what a locator matches now, under a key. What is in a frame is known only by its box. */
export async function locate(page: CapturablePage, locator: CapturableLocator, key: string): Promise<void> {
  if (await locator.evaluateAll(remember, key)) return;
  const boxes = await Promise.all((await locator.all()).map((one) => one.boundingBox(PROMPTLY)));
  await inPage(page, (state, { key, boxes }) => {
    (state.located ??= new Map()).set(key, { elements: [], boxes });
  }, { key, boxes: boxes.filter((box) => box !== null) });
}

/** The key of the element that the screenshot is of. No locator describes itself so. */
export const SUBJECT = "";

/** Runs in the page. Scrolls the panes that hide the element, but not the page, whose headers could then cover it. */
function revealInPanes(state: PageState, key: string): void {
  const [element] = state.located!.get(key)!.elements, [left, top] = [scrollX, scrollY];
  if (!element) return;
  const panes: [Element, number, number][] = [];
  for (let at = state.parentOf(element); at && at !== document.scrollingElement; at = state.parentOf(at)) {
    panes.push([at, at.scrollLeft, at.scrollTop]);
  }
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  scrollTo({ left, top, behavior: "instant" });
  for (const [pane, left, top] of panes) {
    if (pane.scrollLeft === left && pane.scrollTop === top) continue;
    state.last.push(() => pane.scrollTo({ left, top, behavior: "instant" }));
  }
}

/** Runs in the page. Where the viewport's corner is in a screenshot of the whole page. */
function viewportCorner(): { x: number; y: number } {
  const page = document.scrollingElement ?? document.documentElement;
  const { direction, writingMode } = getComputedStyle(document.body ?? page);
  const isLeftward = writingMode.startsWith("horizontal") ? direction === "rtl" : writingMode.endsWith("-rl");
  return { x: scrollX + (isLeftward ? page.scrollWidth - page.clientWidth : 0), y: scrollY };
}

/** The element's box in a screenshot of the whole page, in CSS pixels. */
export async function areaOf(locator: CapturableLocator): Promise<Box> {
  const page = locator.page();
  await locate(page, locator, SUBJECT);
  await inPage(page, revealInPanes, SUBJECT);
  const box = await locator.boundingBox(PROMPTLY), corner = await inPage(page, viewportCorner);
  if (!box?.width || !box.height) throw new OnionskinError(`Cannot capture ${locator}: it is hidden, or has no size.`);
  return { ...box, x: box.x + corner.x, y: box.y + corner.y };
}

/**
 * Runs in the page. Keeps out of the record what has no part in a picture of one element: all that is neither in it,
 * nor around it, nor in its place. The elements under `others` are kept out too.
 */
export function leaveOut(state: PageState, { subject, others }: { subject: string; others: string[] }): void {
  const leftOut = state.leftOut = new Set(others.flatMap((key) => state.located!.get(key)!.elements));
  const element = state.located?.get(subject)?.elements[0], own = element?.getBoundingClientRect();
  for (let at: Element | null | undefined = element; own && at; at = state.parentOf(at)) {
    for (const sibling of at.parentNode?.children ?? []) {
      const { left, top, right, bottom } = sibling.getBoundingClientRect();
      const isApart = right <= own.left || left >= own.right || bottom <= own.top || top >= own.bottom;
      if (sibling !== at && isApart) leftOut.add(sibling);
    }
  }
}
