/**
 * Code that runs in the page, to find the part of it to capture, in CSS pixels. Each function is sent there as its own
 * source, so it may use nothing from outside its body.
 */
import type { Box } from "../image/box.ts";

/** The box of the first element that matches and is drawn. */
export function elementArea(selector: string): Box | undefined {
  const element = [...document.querySelectorAll(selector)].find((element) => element.checkVisibility());
  const rect = element?.getBoundingClientRect();
  return rect && { x: rect.x + scrollX, y: rect.y + scrollY, width: rect.width, height: rect.height };
}

/** The box around all that the body's content paints, with a margin for shadows. The viewport, if it paints nothing. */
export function contentArea(margin: number): Box {
  type ClientRect = Pick<DOMRect, "left" | "top" | "right" | "bottom">;
  const { scrollWidth, scrollHeight } = document.documentElement;
  const page = { left: -scrollX, top: -scrollY, right: scrollWidth - scrollX, bottom: scrollHeight - scrollY };
  const overlap = (a: ClientRect, b: ClientRect): ClientRect => ({
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  });
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  const include = (rect: ClientRect, clip: ClientRect): void => {
    const seen = overlap(rect, clip);
    if (seen.right <= seen.left || seen.bottom <= seen.top) return;
    [left, top] = [Math.min(left, seen.left), Math.min(top, seen.top)];
    [right, bottom] = [Math.max(right, seen.right), Math.max(bottom, seen.bottom)];
  };
  const paints = (element: Element, style: CSSStyleDeclaration): boolean =>
    element.matches(
      "img, svg, canvas, video, audio, iframe, object, embed, input, select, textarea, progress, meter",
    ) ||
    style.display === "list-item" || style.backgroundColor !== "rgba(0, 0, 0, 0)" || /[1-9]/.test(style.borderWidth) ||
    [style.backgroundImage, style.boxShadow, style.outlineStyle].some((value) => value !== "none") ||
    ["::before", "::after"].some((pseudo) => getComputedStyle(element, pseudo).content !== "none");

  const visit = (parent: Element, clip: ClientRect): void => {
    for (const node of [...parent.shadowRoot?.childNodes ?? [], ...parent.childNodes]) {
      if (node instanceof Text && getComputedStyle(parent).visibility === "visible") {
        const range = new Range();
        range.selectNode(node);
        include(range.getBoundingClientRect(), clip);
      }
      if (!(node instanceof Element)) continue;
      const style = getComputedStyle(node), rect = node.getBoundingClientRect();
      if (style.display === "none") continue;
      // What is positioned may escape the boxes that clip its parent. Too large an area loses nothing.
      const own = ["absolute", "fixed"].includes(style.position) ? page : clip;
      if (style.visibility === "visible" && paints(node, style)) include(rect, own);
      visit(node, style.overflow.includes("visible") ? own : overlap(rect, own));
    }
  };
  visit(document.body, page);
  if (left === Infinity) return { x: 0, y: 0, width: innerWidth, height: innerHeight };
  const area = overlap(page, {
    left: left - margin,
    top: top - margin,
    right: right + margin,
    bottom: bottom + margin,
  });
  return {
    x: area.left + scrollX,
    y: area.top + scrollY,
    width: area.right - area.left,
    height: area.bottom - area.top,
  };
}
