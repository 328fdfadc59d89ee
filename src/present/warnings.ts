/** What a reader should know of a snapshot whatever its verdict. */
import type { DomEdit, FailedLoad, NamedElement, StyleEdit } from "../results/review.ts";
import { plural, quote } from "../text.ts";
import { describeDomEdit, describeLoad, describeStyleEdit } from "./wording.ts";

export function describeWithheld(
  { holder, isPane, first, count }: {
    holder: NamedElement;
    isPane: boolean;
    first: DomEdit | StyleEdit;
    count: number;
  },
): string {
  const edit = "property" in first ? describeStyleEdit({ ...first, unseen: undefined }) : describeDomEdit(first);
  const edits = count === 1 ? `an edit: ${edit}` : `${plural(count, "edit")}, first ${edit}`;
  return isPane
    ? `The pane ${holder.selector} hides ${edits}. To capture all of it, pass expand: [${quote(holder.selector, 200)}].`
    : `${holder.name ?? holder.selector} is transparent while it is out of view, and hides ${edits}. ` +
      "Scroll to it, and capture it alone.";
}

export function warnOfLoad(load: FailedLoad): string {
  return describeLoad(load).replace(/^the/, "The") + ".";
}
