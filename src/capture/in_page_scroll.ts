/**
 * Code that runs in the page, to have it draw what it draws only in view. Each function is sent there as its own
 * source, so it may use nothing from outside its body.
 */
import type { PageState } from "./in_page_state.ts";

/** Gives scrolling panes their full length, and what holds them the room. */
export function expandPanes(state: PageState, selectors: string[]): void {
  const axes = [
    { size: "height", end: "bottom", full: "scrollHeight", client: "clientHeight", sides: ["top", "bottom"] },
    { size: "width", end: "right", full: "scrollWidth", client: "clientWidth", sides: ["left", "right"] },
  ] as const;
  type Axis = typeof axes[number];

  const lengthen = (element: Element, { size, sides }: Axis, growth: number): void => {
    if (growth < 1) return;
    const style = getComputedStyle(element);
    const frame = style.boxSizing === "border-box"
      ? []
      : sides.flatMap((at) => [`padding-${at}`, `border-${at}-width`]);
    const inner = frame.reduce((rest, name) => rest - parseFloat(style.getPropertyValue(name)), 0);
    state.force(element, { [`min-${size}`]: `${element.getBoundingClientRect()[size] + inner + growth}px` });
  };

  const expand = (pane: Element, axis: Axis): void => {
    const chain = [pane];
    for (let above = state.parentOf(pane); above; above = state.parentOf(above)) chain.push(above);
    const gapAt = (at: number): number =>
      chain[at].getBoundingClientRect()[axis.end] - chain[at - 1].getBoundingClientRect()[axis.end];
    const gaps = chain.map((_, at) => at && Math.max(0, gapAt(at)));
    const growth = pane[axis.full] - pane[axis.client];
    if (growth < 1) return;
    // Flex, grid and fixed layouts do not grow with their content, so each holder is given the gap that it had.
    chain.forEach((element, at) => lengthen(element, axis, at ? gaps[at] - gapAt(at) : growth));
  };

  // A pane inside another goes first, since it lengthens the outer one's content.
  const panes = state.roots().flatMap((root) => [...root.querySelectorAll(selectors.join())]).sort((a, b) =>
    a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? 1 : -1
  );
  for (const pane of panes) {
    const { scrollLeft: left, scrollTop: top } = pane;
    state.last.push(() => pane.scrollTo({ left, top, behavior: "instant" }));
    pane.scrollTo({ left: 0, top: 0, behavior: "instant" });
    for (const axis of axes) expand(pane, axis);
  }
}

export function scrollToTop(state: PageState): void {
  const [left, top] = [scrollX, scrollY];
  state.last.push(() => scrollTo({ left, top, behavior: "instant" }));
  scrollTo({ left: 0, top: 0, behavior: "instant" });
  state.wasScrolled = left !== scrollX || top !== scrollY;
}

/** Draws what CSS holds back while it is out of view: `content-visibility: auto`, and entries on a view timeline. */
export function drawDeferred(state: PageState): void {
  const isBelow = (element: Element): boolean => element.getBoundingClientRect().bottom > innerHeight;
  const deferred = state.roots().flatMap((root) => [...root.querySelectorAll("*")])
    .filter((element) => getComputedStyle(element).contentVisibility === "auto");
  // `auto` brings containment, on which the layout depends.
  const containment = deferred.map((element) => /(inline-)?size/.exec(getComputedStyle(element).contain)?.[0] ?? "");
  deferred.forEach((element, at) =>
    state.force(element, { "content-visibility": "visible", "contain": `${containment[at]} layout style paint` })
  );
  for (const element of deferred.filter(isBelow)) state.revealed.add(element);

  for (const { timeline, effect } of state.roots().flatMap((root) => root.getAnimations())) {
    if (!timeline || !("subject" in timeline) || !(effect instanceof KeyframeEffect) || !effect.target) continue;
    const keyframes = effect.getKeyframes(), { target, pseudoElement } = effect;
    if (pseudoElement || !isBelow(target) || keyframes[0]?.opacity !== "0" || keyframes.at(-1)?.opacity === "0") {
      continue;
    }
    // The compositor would go on running the page's own animation, above any other.
    state.force(target, { "animation-name": "none" });
    const ended = target.animate(keyframes, { fill: "forwards" });
    state.undo.push(() => ended.cancel());
    state.revealed.add(target);
  }
}

/** Counts the requests that the page makes from now on, such as those that scrolling sets going. */
export function countRequests(state: PageState): void {
  const requests = state.requests = { open: 0, ended: 0 };
  const { fetch } = globalThis, { send } = XMLHttpRequest.prototype;
  const begin = (): () => void => {
    requests.open++;
    return () => void (requests.open--, requests.ended++);
  };
  globalThis.fetch = (...args: Parameters<typeof fetch>) => fetch(...args).finally(begin());
  XMLHttpRequest.prototype.send = function (body): void {
    send.call(this, body);
    if (this.readyState !== this.DONE) this.addEventListener("loadend", begin(), { once: true });
  };
  state.undo.push(() => [globalThis.fetch, XMLHttpRequest.prototype.send] = [fetch, send]);
}

/** Brings each part of the page into view once, returns to the top, and waits for what that set going. */
export async function scrollThrough(state: PageState): Promise<void> {
  /** An infinite list grows as it is scrolled. */
  const MAX_GROWTH = 3;
  /** Observers often wait until an element is some way past the bottom of the screen. */
  const LONGEST_STEP = 0.85;
  /** Longer than scroll listeners are commonly throttled. */
  const QUIET_MS = 120;
  const MAX_QUIET_WAITS = 16;

  const page = document.scrollingElement ?? document.documentElement;
  const [across, limit] = [page.scrollWidth - innerWidth, page.scrollHeight * MAX_GROWTH];
  if (page.scrollHeight <= innerHeight && across <= 0) return;
  const elements = state.roots().flatMap((root) => [...root.querySelectorAll("*")]);
  const isWaiting = (element: Element): boolean => {
    const { opacity, visibility } = getComputedStyle(element);
    return opacity === "0" || visibility === "hidden";
  };
  // With no script, and nothing that one run by the test could be about to draw, scrolling changes nothing.
  const mayReact = (element: Element): boolean => element.matches("script, iframe, canvas") || isWaiting(element);
  if (!state.hearsScroll && !elements.some(mayReact)) return;

  const { nextFrame, requests } = state;
  // A test may have stopped the page's clock, which does not stop this.
  const pause = (): Promise<unknown> => {
    const timer = new Animation(new KeyframeEffect(null, null, QUIET_MS));
    timer.play();
    return timer.finished;
  };

  const changed = new Set<Element>(), earlier = new Set(state.roots().flatMap((root) => root.getAnimations()));
  let activity = 0, { ended } = requests;
  const observer = new MutationObserver((records) => {
    for (const { target, type, addedNodes, removedNodes } of records) {
      state.redraws ||= type === "characterData" || removedNodes.length > 0;
      const added = [...addedNodes].filter((node) => node instanceof Element);
      for (const element of added.length > 0 ? added : [target instanceof Element ? target : target.parentElement]) {
        if (element) changed.add(element);
      }
    }
  });
  for (const root of state.roots()) {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  let isOver = false;
  const stop = (): void => {
    if (isOver) return;
    isOver = true;
    observer.disconnect();
  };
  state.undo.push(stop);
  state.stopScrolling = () => {
    stop();
    scrollTo({ left: 0, top: 0, behavior: "instant" });
  };

  const visit = async (left: number, top: number): Promise<void> => {
    if (isOver) return;
    scrollTo({ left, top, behavior: "instant" });
    await nextFrame();
  };
  // A step ends at the first box that the last screen cut off, so all that is up to half a screen tall is once whole.
  const boxes = elements.map((element) => element.getBoundingClientRect()).filter(({ height }) =>
    height <= innerHeight / 2
  );
  const nextTop = (top: number): number => {
    const edge = top + innerHeight * LONGEST_STEP;
    return boxes.reduce((least, box) => box.bottom > edge ? Math.min(least, box.top) : least, edge);
  };
  const direction = getComputedStyle(document.body ?? page).direction === "rtl" ? -1 : 1;
  for (let top = 0, isLast = false; !isLast && !isOver; top = nextTop(top)) {
    isLast = top + innerHeight >= Math.min(page.scrollHeight, limit);
    if (top > 0) await visit(0, top);
    for (let left = 0; left < across;) await visit(direction * (left += innerWidth * LONGEST_STEP), top);
  }
  if (state.hearsScroll && elements.some(isWaiting)) await pause();
  await visit(0, 0);

  // What changes in the first screen, or around it, is a header that follows the scrolling.
  const noteRevealed = (): void => {
    // One that is only held at its end is drawn on a layer of its own, and its page has yet to clean up after it.
    for (const animation of state.roots().flatMap((root) => root.getAnimations())) {
      const { effect, playState, playbackRate, timeline } = animation;
      if (earlier.has(animation) || playState !== "running" || playbackRate === 0 || timeline !== document.timeline) {
        continue;
      }
      if (!Number.isFinite(effect?.getComputedTiming().endTime)) continue;
      animation.finish();
      const { target } = effect as KeyframeEffect;
      if (target) changed.add(target);
    }
    for (const element of changed) {
      state.redraws ||= !element.checkVisibility({ checkVisibilityCSS: true });
      const { top, bottom, left, right } = element.getBoundingClientRect();
      if (!(top > 0 && bottom > innerHeight) && left < innerWidth && right >= 0) continue;
      state.revealed.add(element);
      activity++;
    }
    changed.clear();
  };
  noteRevealed();
  for (
    let waits = 0;
    waits < MAX_QUIET_WAITS && activity + requests.open + requests.ended - ended > 0 && !isOver;
    waits++
  ) {
    [activity, ended] = [0, requests.ended];
    await pause();
    await nextFrame();
    noteRevealed();
  }
  stop();
}
