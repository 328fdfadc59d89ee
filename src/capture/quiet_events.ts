/**
 * Keeps from a page what a capture would make it hear. Chromium sends a `resize` event for each screenshot of a page
 * taller than its viewport, though no size changes, and scrolling moves the page under the pointer. Pages close menus
 * and tooltips on those events, and redraw charts.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { PageState } from "./in_page_state.ts";
import { type CapturablePage, type DevToolsSession, inPage, STATE } from "./page.ts";

type GetEventListeners = (
  target: EventTarget,
) => Record<string, { listener: EventListener; useCapture: boolean; passive: boolean; once: boolean }[] | undefined>;

/** Runs in the page. Listeners on a window are called in the order they were added, so the page's move behind ours. */
function swallowEvents(state: PageState, getListeners: GetEventListeners): void {
  const popups = document.querySelectorAll("[role=menu], [role=listbox], [role=tooltip], [popover]");
  const floats = (element: Element | null): boolean =>
    !!element && (/absolute|fixed/.test(getComputedStyle(element).position) || floats(element.parentElement));
  // Scrolling closes many a popup. On a page that is not at its top, one has to hear it, to follow its anchor there.
  const keepsPopup = scrollY === 0 &&
    [...popups].some((popup) =>
      popup.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true }) && floats(popup)
    );
  const types = [
    "resize",
    ...["over", "out", "enter", "leave", "move"].flatMap((name) => [`mouse${name}`, `pointer${name}`]),
    ...keepsPopup ? ["scroll", "scrollend"] : [],
  ];
  state.hearsScroll = !keepsPopup && [window, document].some((target) => getListeners(target).scroll);

  const swallow = (event: Event): void => event.stopImmediatePropagation();
  for (const target of [window, visualViewport!] as EventTarget[]) {
    const listeners = getListeners(target);
    for (const type of types) {
      target.addEventListener(type, swallow, true);
      state.afterFrame.push(() => target.removeEventListener(type, swallow, true));
      for (const { listener, useCapture: capture, passive, once } of listeners[type] ?? []) {
        if (listener === Reflect.get(target, `on${type}`)) {
          Reflect.set(target, `on${type}`, null);
          Reflect.set(target, `on${type}`, listener);
        } else {
          target.removeEventListener(type, listener, { capture });
          target.addEventListener(type, listener, { capture, passive, once });
        }
      }
    }
  }
}

/** Only the developer tools can list listeners. */
export async function quietEvents(session: DevToolsSession): Promise<void> {
  const expression = `((__name) => (${swallowEvents})(${STATE}, getEventListeners))((f) => f)`;
  await session.send("Runtime.evaluate", { expression, includeCommandLineAPI: true });
}

/** Runs in the page. Returns how many elements are under the pointer, if scrolling could change that. */
function findHovered(state: PageState): number {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const scrolls = scrollWidth > innerWidth || scrollHeight > innerHeight;
  state.hovered = scrolls ? state.roots().flatMap((root) => [...root.querySelectorAll(":hover")]) : [];
  return state.hovered.length;
}

/** Runs in the page. */
function ignorePointer(state: PageState): void {
  state.sheet.insertRule("* { pointer-events: none !important }");
}

/** Keeps `:hover` on what has it now, and off all else, until the session's CSS domain is disabled. */
export async function holdHover(page: CapturablePage, session: DevToolsSession): Promise<void> {
  const count = await inPage(page, findHovered);
  if (count === 0) return;
  await Promise.all([session.send("DOM.getDocument", { depth: 0 }), session.send("DOM.enable")]);
  await session.send("CSS.enable");
  await Promise.all(Array.from({ length: count }, async (_, at) => {
    const found = await session.send("Runtime.evaluate", { expression: `${STATE}.hovered[${at}]` });
    const node = await session.send("DOM.requestNode", {
      objectId: (found as { result: { objectId: string } }).result.objectId,
    });
    // The page may have removed the element since.
    await session.send("CSS.forcePseudoState", { ...node as object, forcedPseudoClasses: ["hover"] }).catch(() => {});
  }));
  await inPage(page, ignorePointer);
}

/** Runs in the page. */
function nextFrame(): Promise<number> {
  return new Promise((resolve) => requestAnimationFrame(resolve));
}

/** Longer than a frame takes. A test may have stopped the page's clock, and then no frame is announced. */
const FRAME_WAIT_MS = 150;

/** The last events come with the frame after the page is put back. */
export async function endQuiet(page: CapturablePage, session: DevToolsSession): Promise<void> {
  await Promise.race([inPage(page, nextFrame), sleep(FRAME_WAIT_MS)]);
  await session.send("CSS.disable");
  await session.detach();
}
