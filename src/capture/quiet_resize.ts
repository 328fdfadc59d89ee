/**
 * Chromium sends a `resize` event for each screenshot of a page taller than its viewport, though no size changes. Pages
 * close menus and redraw charts on that event, so it is kept from them.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { PageState } from "./in_page_state.ts";
import { type CapturablePage, inPage, STATE } from "./page.ts";

type GetEventListeners = (target: EventTarget) => {
  resize?: { listener: EventListener; useCapture: boolean; passive: boolean; once: boolean }[];
};

/** Runs in the page. Listeners on a window are called in the order they were added, so the page's move behind ours. */
function swallowResize(state: PageState, getListeners: GetEventListeners): void {
  const swallow = (event: Event): void => event.stopImmediatePropagation();
  for (const target of [window, visualViewport!] as (EventTarget & { onresize: unknown })[]) {
    const { resize = [] } = getListeners(target);
    target.addEventListener("resize", swallow, true);
    state.undo.push(() => target.removeEventListener("resize", swallow, true));
    for (const { listener, useCapture: capture, passive, once } of resize) {
      if (listener === target.onresize) {
        target.onresize = null;
        target.onresize = listener;
      } else {
        target.removeEventListener("resize", listener, { capture });
        target.addEventListener("resize", listener, { capture, passive, once });
      }
    }
  }
}

/** Runs in the page. */
function nextFrame(): Promise<number> {
  return new Promise((resolve) => requestAnimationFrame(resolve));
}

/** Longer than a frame takes. A test may have stopped the page's clock, and then no frame is announced. */
const FRAME_WAIT_MS = 150;

/** Runs `work` on a prepared page whose own listeners hear no `resize`, until it is restored. */
export async function withoutResize<T>(page: CapturablePage, work: () => Promise<T>): Promise<T> {
  // Only the developer tools can list listeners. Other browsers refuse the session, and send no such event.
  const session = await page.context().newCDPSession?.(page as never).catch(() => undefined);
  if (!session) return await work();
  const expression = `((__name) => (${swallowResize})(${STATE}, getEventListeners))((f) => f)`;
  await session.send("Runtime.evaluate", { expression, includeCommandLineAPI: true });
  try {
    const outcome = await work();
    // The last event comes with the frame after the last screenshot.
    await Promise.race([inPage(page, nextFrame), sleep(FRAME_WAIT_MS)]);
    return outcome;
  } finally {
    await session.detach().catch(() => {});
  }
}
