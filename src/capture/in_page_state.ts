/**
 * Code that runs in the page, to hold it still and to put it back. Each function is sent there as its own source, so it
 * may use nothing from outside its body.
 */
import type { Box } from "../image/box.ts";
import type { ClientRect } from "../page/problems.ts";
import type { StyleRule } from "../store/element_map.ts";

/** An element to keep out of a capture. `collapse` takes its room away too. */
export interface IgnoredSelector {
  selector: string;
  collapse: boolean;
}

/** The page as it was laid out for one screenshot. */
export interface PageView {
  /** How far the page reaches past the left of its first screen. */
  leftward: number;
  /** The screenshot's pixels for each CSS pixel. */
  scale: number;
  /** How far something reaches past the sides of the first screen, where that makes the page wider. */
  overflowOf(element: Element): number;
  /** The same in the screenshot's pixels, unrounded. */
  toPixels(edges: ClientRect): Box;
  /** The same in the whole pixels that it may touch. */
  cover(edges: ClientRect): Box;
  /** What two rectangles share, if anything. */
  overlap(a: ClientRect, b: ClientRect): ClientRect | undefined;
  /** What an element's own box is cut to, and what its content is. */
  clipsOf(element: Element): { own: ClientRect; content: ClientRect };
  /** Whether an element is neither hidden nor transparent. */
  isVisible(element: Element): boolean;
  /** Whether one node is painted after another. */
  isAbove(a: Element | Text, b: Element | Text): boolean;
  /** Whether the capture is of all of an element, so that what it can be scrolled to counts. */
  isTakenWhole(element: Element): boolean;
}

/** What the steps of one capture share. It is kept on the page's global object while the capture lasts. */
export interface PageState {
  /** The document and every open shadow root. */
  roots(): (Document | ShadowRoot)[];
  /** The parent in the tree that is laid out, through slots and shadow roots. */
  parentOf(element: Element): Element | null;
  /** The capture's own styles, which every root adopts. */
  sheet: CSSStyleSheet;
  /** Overrides an element's style for the length of the capture. */
  force(element: Element, declarations: Record<string, string>): void;
  /** The attribute by which `force` selects, and the values that it overrode. The record shows neither. */
  forced: { attribute: string; originals: Map<Element, Record<string, string>> };
  /** What puts the page back, in the order of the changes. */
  undo: (() => void)[];
  /** What puts scroll positions back, which needs the layout as it was. */
  last: (() => void)[];
  /** What must last until the page has drawn a frame as it was. */
  afterFrame: (() => void)[];
  hovered: Element[];
  /** Whether the page listens for scrolling. */
  hearsScroll?: boolean;
  wasScrolled?: boolean;
  stopScrolling(): void;
  /** What a screenshot without scrolling would not have shown so. */
  revealed: Set<Element>;
  view: PageView;
  /** What a test's locators match, or where that is in a frame, its boxes from the viewport's corner. */
  located?: Map<string, { elements: Element[]; boxes: Box[] }>;
  /** What the record leaves out, as if it were ignored, though it is drawn. */
  leftOut?: Set<Element>;
  masked?: Set<Element>;
  aboveMasks?: Set<Element>;
  /** `selected` are the attributes that some selector names, and `printed` those that an `attr()` draws. */
  rules: { all: StyleRule[]; ofElement: Map<Element, number[]>; selected: Set<string>; printed: Set<string> };
  /** Whether a mask or an ignored selector covers an element. */
  isExcluded(element: Element): boolean;
  /** The frames that are drawn. */
  frames?: Element[];
  /** Each element's place in the last record. */
  recorded: Map<Element, number>;
  /** Whether the DOM has changed since the last record. */
  hasMutated?: boolean;
  /** Whether scrolling the page takes things away again, as a virtual list does. */
  redraws?: boolean;
  /** How many of the page's own requests are under way, and how many have ended. */
  requests: { open: number; ended: number };
  /** Resolves when the page has drawn a frame, and its own observers have been called. */
  nextFrame(): Promise<void>;
}

/** Hides the caret and what is ignored. Returns the first selector that is not valid. */
export function preparePage(
  state: PageState,
  settings: { ignored: IgnoredSelector[]; masks: string[]; expand?: string[]; stabilize: boolean },
): string | undefined {
  const { ignored, masks, expand = [], stabilize } = settings;
  [state.undo, state.last, state.afterFrame, state.revealed] = [[], [], [], new Set()];
  state.parentOf = (element) =>
    element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host ?? null;
  state.roots = () => {
    const roots: (Document | ShadowRoot)[] = [document];
    for (const root of roots) {
      for (const { shadowRoot } of root.querySelectorAll("*")) if (shadowRoot) roots.push(shadowRoot);
    }
    return roots;
  };
  // A test may have stopped the page's clock, which does not stop this.
  state.nextFrame = () =>
    new Promise((resolve) =>
      new IntersectionObserver((_, observer) => resolve(observer.disconnect())).observe(document.documentElement)
    );
  state.isExcluded = (element) => {
    for (let at: Element | null = element; at; at = state.parentOf(at)) {
      const one = at;
      if (state.masked?.has(one) || state.leftOut?.has(one) || ignored.some(({ selector }) => one.matches(selector))) {
        return true;
      }
    }
    return false;
  };
  for (const selector of [...masks, ...expand, ...ignored.map(({ selector }) => selector)]) {
    try {
      document.createDocumentFragment().querySelector(selector);
    } catch {
      return selector;
    }
  }

  // An adopted sheet changes no element and passes any content security policy.
  const sheet = state.sheet = new CSSStyleSheet();
  if (stabilize) sheet.insertRule(":focus { caret-color: transparent !important }");
  for (const { selector, collapse } of ignored) {
    const rule = collapse ? "display: none" : "visibility: hidden";
    sheet.insertRule(`:is(${selector}), :is(${selector}) * { ${rule} !important; transition: none !important }`);
  }
  for (const root of state.roots()) {
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    state.undo.push(() => root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet));
  }

  const { attribute, originals } = state.forced = { attribute: "data-onionskin-forced", originals: new Map() };
  const tokens = new Map<string, number>();
  state.force = (element, declarations) => {
    const computed = getComputedStyle(element);
    const before = Object.fromEntries(Object.keys(declarations).map((name) => [name, computed.getPropertyValue(name)]));
    originals.set(element, { ...before, ...originals.get(element) });
    const css = Object.entries(declarations).map(([name, value]) => `${name}: ${value} !important;`).join("");
    if (!tokens.has(css)) {
      tokens.set(css, tokens.size);
      sheet.insertRule(`[${attribute}~="${tokens.get(css)}"] { ${css} }`, sheet.cssRules.length);
    }
    element.setAttribute(attribute, `${element.getAttribute(attribute) ?? ""} ${tokens.get(css)}`);
  };
  state.undo.push(() => originals.forEach((_, element) => element.removeAttribute(attribute)));
  return undefined;
}

/** Resolves when the fonts and images have loaded or failed. */
export async function awaitAssets(state: PageState): Promise<void> {
  const images = state.roots().flatMap((root) => [...root.querySelectorAll("img")]);
  const loads = images.map((image) => {
    // A lazy image below the fold would never load. A load that has begun goes on when the attribute is put back.
    const loading = image.getAttribute("loading");
    if (loading !== null && !image.complete) {
      image.loading = "eager";
      image.setAttribute("loading", loading);
    }
    return image.decode();
  });
  await Promise.allSettled(loads);
  await document.fonts.ready;
}

/** Holds each running animation at its end, or an endless one at its start. One that is nearly over is ended. */
export function stillAnimations(state: PageState): void {
  const NEARLY_OVER_MS = 1000;
  for (const root of state.roots()) {
    for (const animation of root.getAnimations()) {
      const { playState, playbackRate, currentTime, timeline, effect } = animation;
      if (playState !== "running" || playbackRate === 0 || timeline !== document.timeline || !effect) continue;
      const end = Number(effect.getComputedTiming().endTime);
      // One that is only held stays on a layer of its own, where text is drawn otherwise than once it has ended. With so
      // little left, it would be a matter of chance which of the two a capture gets.
      if (playbackRate > 0 && (end - Number(currentTime)) / playbackRate <= NEARLY_OVER_MS) {
        animation.finish();
        continue;
      }
      // A rate of 0, unlike pause(), leaves a CSS animation under the control of its stylesheet.
      animation.playbackRate = 0;
      animation.currentTime = Number.isFinite(end) && playbackRate > 0 ? end : 0;
      state.undo.push(() => {
        // The page may have cancelled it since, and setting a time would bring it back.
        if (animation.playState !== "idle") animation.currentTime = currentTime;
        animation.playbackRate = playbackRate;
      });
    }
    for (const svg of root.querySelectorAll("svg")) {
      if (svg.animationsPaused() || !svg.querySelector("animate, animateMotion, animateTransform")) continue;
      const time = svg.getCurrentTime();
      svg.pauseAnimations();
      svg.setCurrentTime(0);
      state.undo.push(() => {
        svg.setCurrentTime(time);
        svg.unpauseAnimations();
      });
    }
  }
}

export function restorePage(state: PageState): void {
  for (const step of [...state.undo.reverse(), ...state.last.reverse()]) step();
}

/** Takes away the last of the capture, and the state itself. */
export function releasePage(state: PageState): void {
  Reflect.deleteProperty(globalThis, Symbol.for("onionskin"));
  for (const step of state.afterFrame) step();
}
