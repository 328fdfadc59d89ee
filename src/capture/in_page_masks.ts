/**
 * Code that runs in the page, to find what masked elements paint. It is sent there as its own source, so it may use
 * nothing from outside its body.
 */
import type { Box } from "../image/box.ts";
import type { Metadata } from "../store/metadata.ts";
import type { ClientRect } from "../page/problems.ts";
import type { PageState } from "./in_page_state.ts";

/** Also leaves in the state which elements are masked, and which are drawn above one that is. */
export function recordMasks(state: PageState, selectors: string[]): Pick<Metadata, "maskRects" | "maskCovers"> {
  const { cover, toPixels, overlap, clipsOf, isVisible, isAbove } = state.view;
  const REPLACED = "img, svg, canvas, video, audio, iframe, object, embed, input, select, textarea, progress, meter";
  const roots = state.roots();
  const all = roots.flatMap((root) => [...root.querySelectorAll("*")]);
  const holds = (outer: Element, inner: Element | null): boolean => {
    while (inner && inner !== outer) inner = state.parentOf(inner);
    return inner === outer;
  };
  const cut = (rects: Iterable<ClientRect>, clip: ClientRect): ClientRect[] =>
    [...rects].flatMap((rect) => overlap(rect, clip) ?? []);
  const boxesOf = (element: Element): ClientRect[] =>
    isVisible(element) ? cut(element.getClientRects(), clipsOf(element).own) : [];
  const alphaOf = (color: string): number => Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(color)?.[1] ?? 1);

  const paintsOf = (element: Element): ClientRect[] => {
    if (!isVisible(element)) return [];
    const style = getComputedStyle(element);
    const paintsBox = element.matches(REPLACED) || alphaOf(style.backgroundColor) > 0 ||
      style.backgroundImage !== "none" || /[1-9]/.test(style.borderWidth) ||
      element.localName.includes("-") && !element.shadowRoot && !element.firstChild ||
      ["::before", "::after"].some((pseudo) => getComputedStyle(element, pseudo).content !== "none");
    const texts = [...element.childNodes, ...element.shadowRoot?.childNodes ?? []]
      .filter((node) => node instanceof Text && node.data.trim()).flatMap((text) => {
        const range = new Range();
        range.selectNode(text);
        return cut(range.getClientRects(), clipsOf(element).content);
      });
    return paintsBox ? [...boxesOf(element), ...texts] : texts;
  };
  const painters = all.map((element) => ({ element, rects: paintsOf(element) })).filter(({ rects }) =>
    rects.length > 0
  );

  /** The part of an element through which nothing shows: its box, less round corners. */
  const opaqueParts = (element: Element): ClientRect[] => {
    const style = getComputedStyle(element);
    if (alphaOf(style.backgroundColor) < 1 || style.clipPath !== "none") return [];
    for (let at: Element | null = element; at; at = state.parentOf(at)) {
      if (getComputedStyle(at).opacity !== "1") return [];
    }
    return [...element.getClientRects()].flatMap(({ left, top, right, bottom, width, height }) => {
      const radii = style.borderRadius.split(/[ /]+/).map((radius) =>
        parseFloat(radius) * (radius.endsWith("%") ? Math.max(width, height) / 100 : 1)
      );
      const corner = Math.min(Math.max(...radii), width / 2, height / 2);
      // An edge pixel is blended with what lies beneath.
      const inset = (dx: number, dy: number): ClientRect => ({
        left: left + dx + 1,
        top: top + dy + 1,
        right: right - dx - 1,
        bottom: bottom - dy - 1,
      });
      const diagonal = corner * (1 - Math.SQRT1_2);
      const parts = corner > 0 ? [inset(corner, 0), inset(0, corner), inset(diagonal, diagonal)] : [inset(0, 0)];
      return cut(parts, clipsOf(element).own);
    });
  };
  const inside = (edges: ClientRect): Box => {
    const { x, y, width, height } = toPixels(edges), [left, top] = [Math.ceil(x), Math.ceil(y)];
    return { x: left, y: top, width: Math.floor(x + width) - left, height: Math.floor(y + height) - top };
  };
  const meet = (some: ClientRect[], others: ClientRect[]): boolean =>
    some.some((a) => others.some((b) => overlap(a, b)));
  const encloses = (outer: ClientRect, inner: ClientRect): boolean =>
    outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom;

  const matches = selectors.map((selector) =>
    state.located?.get(selector)?.elements ?? roots.flatMap((root) => [...root.querySelectorAll(selector)])
  );
  [state.masked, state.aboveMasks] = [new Set(matches.flat()), new Set()];
  const ownPaints = new Map([...state.masked].map((element): [Element, ClientRect[]] => [element, []]));
  const unmasked = painters.filter(({ element, rects }) => {
    let isFree = true;
    for (let at: Element | null = element; at; at = state.parentOf(at)) {
      if (ownPaints.get(at)?.push(...rects)) isFree = false;
    }
    return isFree;
  });

  const maskRects: Metadata["maskRects"] = [], maskCovers: Metadata["maskCovers"] = [];
  selectors.forEach((selector, at) => {
    const covers = new Set<Element>();
    for (const { x, y, width, height } of state.located?.get(selector)?.boxes ?? []) {
      maskRects.push({ selector, ...cover(new DOMRect(x, y, width, height)) });
    }
    for (const element of matches[at]) {
      const [boxes, paints] = [boxesOf(element), ownPaints.get(element)!];
      const near = unmasked.filter((other) =>
        meet(other.rects, [...boxes, ...paints]) && !holds(other.element, element)
      );
      const above = near.filter((other) => isAbove(other.element, element));
      // Glyphs overhang their lines, so the whole box is masked unless something else shows through it.
      const kept = near.length > above.length ? [] : boxes;
      for (const paint of paints) if (!kept.some((box) => encloses(box, paint))) kept.push(paint);
      // An empty box tells an element that is not drawn from a selector that matches nothing.
      const pixels = kept.length > 0 ? kept.map(cover) : [{ x: 0, y: 0, width: 0, height: 0 }];
      for (const box of pixels) maskRects.push({ selector, ...box });
      for (const other of above) covers.add(other.element);
    }
    for (const element of covers) {
      state.aboveMasks!.add(element);
      for (const part of opaqueParts(element)) maskCovers.push({ selector, ...inside(part) });
    }
  });
  return { maskRects, maskCovers: maskCovers.length > 0 ? maskCovers : undefined };
}
