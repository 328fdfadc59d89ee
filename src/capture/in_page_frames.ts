/**
 * Code that runs in the page, to find its frames. Each function is sent there as its own source, so it may use nothing
 * from outside its body.
 */
import type { Point } from "../image/box.ts";
import type { PageState } from "./in_page_state.ts";
import type { FramePlace } from "./in_page_view.ts";

/** Leaves in the state the frames that are drawn, and returns their number. */
export function findFrames(state: PageState, masks: string[]): number {
  state.frames = state.roots().flatMap((root) => [...root.querySelectorAll("iframe, frame")]).filter((frame) =>
    frame.clientWidth > 1 && frame.clientHeight > 1 && frame.checkVisibility({ checkVisibilityCSS: true }) &&
    !masks.some((mask) => frame.closest(mask))
  );
  return state.frames.length;
}

/** `isFar` is set where Chromium leaves a frame blank: it draws another origin's only while that is in view. */
export type PlacedFrame = FramePlace & { isFar: boolean };

/** Null for a frame that has no part in the capture. */
export function placeFrames(state: PageState): (PlacedFrame | null)[] {
  const { view, frames = [] } = state, { scale } = view;
  const isForeign = ({ contentDocument: inner }: HTMLIFrameElement): boolean =>
    !inner || [...inner.querySelectorAll("iframe")].some(isForeign);
  return frames.map((frame) => {
    const { left, top } = frame.getBoundingClientRect(), style = getComputedStyle(frame);
    const [before, above, after, below] = ["left", "top", "right", "bottom"].map((side) =>
      parseFloat(style.getPropertyValue(`padding-${side}`))
    );
    const inner = new DOMRect(
      left + frame.clientLeft + before,
      top + frame.clientTop + above,
      frame.clientWidth - before - after,
      frame.clientHeight - above - below,
    );
    const seen = view.isVisible(frame) ? view.overlap(inner, view.clipsOf(frame).own) : undefined;
    const isTakenWhole = view.isTakenWhole(frame);
    if (!frame.isConnected || state.isExcluded(frame) || !seen && !isTakenWhole) return null;
    const [corner, shown] = [inner, seen].map((edges) => {
      const box = edges && view.toPixels(edges);
      return box && { x: box.x / scale, y: box.y / scale, width: box.width / scale, height: box.height / scale };
    });
    const isFar = !!seen && (seen.bottom > innerHeight || seen.right > innerWidth) &&
      isForeign(frame as HTMLIFrameElement);
    return { corner: corner!, shown, isTakenWhole, scale, isFar };
  });
}

/**
 * Scrolls the page until a point of a frame's viewport is as near to the screen's corner as it gets, with nothing
 * floating over it. Returns where that viewport's corner is then.
 */
export async function scrollToFrame(state: PageState, { index, x, y }: Point & { index: number }): Promise<Point> {
  const frame = state.frames![index], style = getComputedStyle(frame), around = new Set<Element>();
  for (let at: Element | null = frame; at; at = state.parentOf(at)) around.add(at);
  const corner = (): Point => {
    const { left, top } = frame.getBoundingClientRect();
    return {
      x: left + frame.clientLeft + parseFloat(style.paddingLeft),
      y: top + frame.clientTop + parseFloat(style.paddingTop),
    };
  };
  scrollBy({ left: Math.floor(corner().x + x), top: Math.floor(corner().y + y), behavior: "instant" });
  await state.nextFrame();
  for (const element of state.roots().flatMap((root) => [...root.querySelectorAll("*")])) {
    const floats = /fixed|sticky/.test(getComputedStyle(element).position) && !around.has(element);
    if (floats) state.force(element, { opacity: "0", transition: "none" });
  }
  return corner();
}
