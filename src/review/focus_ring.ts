/** Whether a control that has the keyboard's focus shows it. */
import { withHexColors } from "../css/colors.ts";
import { readDeclarations } from "../css/syntax.ts";
import type { PageNode } from "../page/page_tree.ts";
import type { ComputedStyle } from "../store/element_map.ts";

const CLEAR = /transparent|#[\da-f]{6}00\b/;
/** The ways to show focus without a ring. */
const MARKS_FOCUS = /^(background|border|color|text-decoration|filter)/;

/** An outline, or a shadow that goes all round: one with no offset, and a spread or a blur. */
function drawsRing(style: ComputedStyle | undefined): boolean {
  if (!style) return false;
  const hasOutline = style["outline-style"] !== "none" && parseFloat(style["outline-width"]) > 0 &&
    !CLEAR.test(withHexColors(style["outline-color"] ?? ""));
  return hasOutline || withHexColors(style["box-shadow"]).split(",").some((shadow) => {
    const [x, y, blur, spread] = (shadow.match(/-?[\d.]+px/g) ?? []).map(parseFloat);
    return x === 0 && y === 0 && blur + spread > 0 && !CLEAR.test(shadow);
  });
}

/** A field's ring is often its wrapper's, and that of a hidden checkbox its label's. */
function ringBearers(node: PageNode): PageNode[] {
  return [node, node.parent, node.parent?.parent, node.next, ...node.children].filter((one) => one !== undefined);
}

function countRings(node: PageNode): number {
  return ringBearers(node).flatMap(({ style, before, after }) => [style, before, after]).filter(drawsRing).length;
}

function focusMarks(node: PageNode): string[] {
  return ringBearers(node).flatMap(({ rules = [] }) => rules).filter(({ selector }) => selector.includes(":focus"))
    .flatMap(({ css }) => readDeclarations(css)).filter(({ property }) => MARKS_FOCUS.test(property))
    .map(({ property, value }) => `${property}: ${value}`);
}

/** Whether an element is focused on both sides, had a ring, and has got nothing in its place. */
export function hasLostRing(old: PageNode, now: PageNode): boolean {
  if (!old.isFocused || !now.isFocused || countRings(now) >= countRings(old)) return false;
  const marks = focusMarks(old);
  return !drawsRing(now.style) && focusMarks(now).every((mark) => marks.includes(mark));
}
