/** An edit that has to be scrolled to, in words. */
import type { ContentEdit } from "../results/judgement.ts";
import type { DomEdit, NamedElement, StyleEdit } from "../results/review.ts";
import { plural, quote } from "../text.ts";
import { describeDomEdit, describeStyleEdit, nameOrSelector } from "./wording.ts";

function describeContentEdit({ what, element, from, to }: ContentEdit): string {
  const words = (text?: string): string => text === undefined ? "none" : quote(text);
  if (what === "text") return `a row's text: ${words(from)} → ${words(to)}`;
  const subject = to === undefined ? nameOrSelector(element) : `the row ${words(to)}`;
  return `${subject} ${what === "picture" ? "shows another picture" : "looks different"}`;
}

export function describeOutOfView(
  holder: NamedElement,
  first: DomEdit | StyleEdit | ContentEdit,
  count: number,
): string {
  const edit = "what" in first
    ? describeContentEdit(first)
    : "property" in first
    ? describeStyleEdit(first)
    : describeDomEdit(first);
  return `out of view in ${holder.selector}: ${edit}${count > 1 ? ` (and ${plural(count - 1, "more edit")})` : ""}`;
}
