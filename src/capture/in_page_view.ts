/**
 * Code that runs in the page, to measure what the screenshot shows of it. Each function is sent there as its own
 * source, so it may use nothing from outside its body.
 */
import type { Box, Point } from "../image/box.ts";
import type { ClientRect } from "../page/problems.ts";
import type { PageState } from "./in_page_state.ts";

/** Where a frame is in the screenshot, in CSS pixels. */
export interface FramePlace {
  /** The corner of its viewport. */
  corner: Point;
  /** What can be seen of it. */
  shown?: Box;
  isTakenWhole: boolean;
  /** The screenshot's pixels for each of those. */
  scale: number;
}

export interface CaptureArea {
  /** The part that the screenshot has, in CSS pixels: of the page, or without `fullPage` of the viewport. */
  clip?: Box;
  fullPage: boolean;
  scale?: number;
  /** For a frame, which is never `fullPage`. */
  place?: FramePlace;
}

export function measureView(
  state: PageState,
  { clip, fullPage, place, scale = place?.scale ?? devicePixelRatio }: CaptureArea,
): void {
  const root = document.documentElement, page = document.scrollingElement ?? root;
  const { direction, writingMode } = getComputedStyle(document.body ?? root);
  // Such a page overflows to the left, where scroll positions are negative and the screenshot begins.
  const isLeftward = writingMode.startsWith("horizontal") ? direction === "rtl" : writingMode.endsWith("-rl");
  const pageLeft = (isLeftward ? page.clientWidth - page.scrollWidth : 0) - scrollX;
  const [x, y] = place
    ? [-place.corner.x, -place.corner.y]
    : [(clip?.x ?? 0) + (fullPage ? pageLeft : 0), (clip?.y ?? 0) - (fullPage ? scrollY : 0)];

  const toPixels = ({ left, top, right, bottom }: ClientRect): Box => ({
    x: (left - x) * scale,
    y: (top - y) * scale,
    width: (right - left) * scale,
    height: (bottom - top) * scale,
  });
  const cover = ({ left, top, right, bottom }: ClientRect): Box => {
    // Under an emulated scale, Chromium snaps a box to CSS pixels before it scales it.
    const down = (at: number): number => Math.floor(Math.floor(at) * scale);
    const up = (at: number): number => Math.ceil(Math.ceil(at) * scale);
    const corner = { x: down(left - x), y: down(top - y) };
    return { ...corner, width: up(right - x) - corner.x, height: up(bottom - y) - corner.y };
  };
  const cut = (a: ClientRect, b: ClientRect): ClientRect => ({
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const overlap = (a: ClientRect, b: ClientRect): ClientRect | undefined => {
    const shared = cut(a, b);
    return shared.right > shared.left && shared.bottom > shared.top ? shared : undefined;
  };

  /** `absolute` and `fixed` are for descendants so positioned, which escape the boxes below their containing block. */
  type Clips = Record<"own" | "content" | "absolute" | "fixed", ClientRect>;
  // What lies outside a screenshot of part of the page is not shown, like what a pane hides.
  const { width, height } = place
    ? place.shown ?? { width: 0, height: 0 }
    : clip ?? (fullPage ? { width: Infinity, height: Infinity } : visualViewport!);
  const [left, top] = [x + (place?.shown?.x ?? 0), y + (place?.shown?.y ?? 0)];
  const whole = { left, top, right: left + width, bottom: top + height };
  const unclipped: Clips = { own: whole, content: whole, absolute: whole, fixed: whole };
  const known = new Map<Element, Clips>([[root, unclipped]]);
  // The body's overflow is the viewport's, unless the root has its own.
  const viewportOwner = getComputedStyle(root).overflow === "visible" ? document.body : root;

  const clipsOf = (element: Element): Clips => {
    if (known.has(element)) return known.get(element)!;
    const style = getComputedStyle(element), { position, overflowX, overflowY, contain } = style;
    const isOutOfFlow = position === "absolute" || position === "fixed";
    const parent = state.parentOf(element);
    const outer = !parent || isOutOfFlow && element.matches(":modal, :popover-open") ? unclipped : clipsOf(parent);
    let own = isOutOfFlow ? outer[position] : outer.content;
    // The two usual ways to keep text for screen readers alone.
    if (isOutOfFlow && (/^rect\((\d)px(, \1px){3}\)$/.test(style.clip) || style.clipPath === "inset(50%)")) {
      own = { ...own, right: -Infinity };
    }
    const isContained = /paint|content|strict/.test(contain);
    const [cutsX, cutsY] = [overflowX, overflowY].map((overflow) => isContained || overflow !== "visible");
    let content = own;
    if ((cutsX || cutsY) && element !== viewportOwner && !/^(inline|contents)$/.test(style.display)) {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      content = cut(own, { ...own, ...cutsX && { left, right }, ...cutsY && { top, bottom } });
    }
    const holdsFixed = isContained || style.transform !== "none";
    const clips = {
      own,
      content,
      absolute: holdsFixed || position !== "static" ? content : outer.absolute,
      fixed: holdsFixed ? content : outer.fixed,
    };
    known.set(element, clips);
    return clips;
  };

  const isVisible = (element: Element): boolean =>
    element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
  const leftward = -(pageLeft + scrollX), overflows = fullPage && !clip && page.scrollWidth > page.clientWidth;
  const screenLeft = pageLeft + leftward;
  const overflowOf = (element: Element): number => {
    if (!overflows || element === root) return 0;
    const rects = [cut(element.getBoundingClientRect(), clipsOf(element).own)];
    for (const text of element.childNodes) {
      if (!(text instanceof Text) || !text.data.trim()) continue;
      const range = new Range();
      range.selectNode(text);
      rects.push(cut(range.getBoundingClientRect(), clipsOf(element).content));
    }
    const reaches = rects.filter(({ left, right }) => right > left)
      .map(({ left, right }) => isLeftward ? screenLeft - left : right - screenLeft - page.clientWidth);
    // What is fixed follows the viewport, which a phone widens to fit the page.
    return getComputedStyle(element).position === "fixed" ? 0 : Math.round(Math.max(0, ...reaches));
  };
  const isTakenWhole = (element: Element | null): boolean => {
    if (!element) return false;
    if (!fullPage || !clip) return place?.isTakenWhole ?? fullPage;
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return Math.min(left - whole.left, top - whole.top, whole.right - right, whole.bottom - bottom) > -1 ||
      isTakenWhole(state.parentOf(element));
  };
  let order: Map<Element, number> | undefined;
  const orders = new Map<Element | Text, number[]>();
  /** The layers between a stacking context's negative and zero `z-index`. */
  const [BLOCKS, FLOATS, INLINES] = [-0.6, -0.5, -0.4];
  /** CSS's painting order, as a layer and a place for each box around a node that is painted as one, and then its own. */
  const paintOrder = (node: Element | Text): number[] => {
    if (orders.has(node)) return orders.get(node)!;
    order ??= new Map(state.roots().flatMap((root) => [...root.querySelectorAll("*")]).map((one, at) => [one, at]));
    const element = node instanceof Element ? node : state.parentOf(node as Node as Element)!, chain: Element[] = [];
    for (let at: Element | null = element; at; at = state.parentOf(at)) chain.unshift(at);
    let contexts: number[] = [], groups: number[] = [], layer = BLOCKS;
    for (const at of chain.slice(1)) {
      const style = getComputedStyle(at), isPositioned = style.position !== "static", place = order.get(at)!;
      const isItem = /flex|grid/.test(getComputedStyle(state.parentOf(at)!).display);
      const z = style.zIndex !== "auto" && (isPositioned || isItem) ? Number(style.zIndex) : undefined;
      const isContext = z !== undefined || /fixed|sticky/.test(style.position) || style.opacity !== "1" ||
        style.isolation === "isolate" || /paint|layout|content|strict/.test(style.contain) ||
        [
          style.transform,
          style.translate,
          style.scale,
          style.rotate,
          style.filter,
          style.backdropFilter,
          style.clipPath,
        ]
          .some((value) => value && value !== "none");
      layer = BLOCKS;
      if (at.matches(":modal, :popover-open")) [contexts, groups] = [[Infinity, place], []];
      else if (isContext) [contexts, groups] = [[...contexts, z ?? 0, place], []];
      else if (isPositioned) groups = [0, place];
      else if (isItem || style.display.startsWith("inline-")) groups = [...groups, INLINES, place];
      else if (style.float !== "none") groups = [...groups, FLOATS, place];
      else if (style.display === "inline") layer = INLINES;
    }
    const isContent = node !== element || element.matches("img, svg, canvas, video");
    return orders.set(node, [...contexts, ...groups, isContent ? INLINES : layer, order.get(element)!]).get(node)!;
  };
  const isAbove = (a: Element | Text, b: Element | Text): boolean => {
    const [first, second] = [paintOrder(a), paintOrder(b)];
    const at = first.findIndex((step, at) => step !== second[at]);
    return first[at] > second[at];
  };

  state.view = { leftward, overflowOf, toPixels, cover, overlap, clipsOf, isVisible, isAbove, isTakenWhole, scale };
}
