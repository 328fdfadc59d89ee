/** What one record left out must not look like an edit against the other. */
import { isStructural } from "../../page/kept_attributes.ts";
import type { PageNode } from "../../page/page_tree.ts";
import { area, translate } from "../../image/box.ts";

export function isFrame({ tag }: PageNode): boolean {
  return tag === "iframe" || tag === "frame";
}

function borrowContent(undrawn: PageNode, other: PageNode): void {
  [undrawn.text, undrawn.runs, undrawn.flow] = [other.text, other.runs, other.flow];
  for (const [name, value] of other.attributes) {
    if (!isStructural(name) && !undrawn.attributes.has(name)) undrawn.attributes.set(name, value);
  }
}

/** One record may have the PIN that the other has bullets for. */
function isMaskOf(now: string = "", old: string = ""): boolean {
  return /^•+$/.test(now) && now.length === old.length;
}

/** What only one record says is clipped is taken to have been clipped in the other, unless a style says otherwise. */
function borrowClipping(old: PageNode, now: PageNode): void {
  if (!old.box || !now.box || now.shown && area(now.shown) === area(now.box)) return;
  if (["opacity", "overflow-x", "overflow-y"].some((name) => old.style?.[name] !== now.style?.[name])) return;
  old.shown = now.shown && translate(now.shown, old.box.x - now.box.x, old.box.y - now.box.y);
}

/** Gives a pair of nodes the same content wherever one of them has none on record. */
export function findCommonGround(old: PageNode, now: PageNode): void {
  if (old.isUndrawn) borrowContent(old, now);
  if (now.isUndrawn) borrowContent(now, old);
  if (now.isClipKnown && !old.isClipKnown) borrowClipping(old, now);
  if (isMaskOf(now.text, old.text)) old.text = now.text;
  const value = now.attributes.get("value");
  if (isMaskOf(value, old.attributes.get("value"))) old.attributes.set("value", value!);
}

/** Whether a node is drawn from something that the record does not hold: a frame, a plug-in or a closed shadow root. */
export function isUnread(node: PageNode): boolean {
  const { tag, children, text, shown } = node;
  const isClosed = tag.includes("-") && children.length === 0 && !text;
  return !!shown && (isFrame(node) ? children.length === 0 : isClosed || tag === "object" || tag === "embed");
}
