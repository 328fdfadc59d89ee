/** Evidence in words. Text from a page is always quoted and cut short, so that it reads as data. */
import {
  type AppliedMask,
  type DomEdit,
  type DomEvidence,
  type DomSummary,
  type FailedLoad,
  type NamedElement,
  type PageShift,
  type Results,
  type SharedEnvironment,
  styleCauses,
  type StyleEdit,
} from "../results/review.ts";
import { listFirst, oneLine, plural, quote } from "../text.ts";

export const APPROVAL_NOTICE = 'Approving rewrites what "correct" means, so it is a person\'s decision: ' +
  "approve only what a person has listed you to.";

export function missingAdvice(against: Results["against"]): string {
  return against === undefined
    ? "There is nothing to approve: restore the test, or remove the baseline with `onionskin prune`."
    : "Only the reference has such a page.";
}

export function adviseOnMissing(name: string, { snapshots, against }: Results): string {
  const renamed = snapshots.find(({ renamedFrom }) => renamedFrom === name);
  if (!renamed) return missingAdvice(against);
  return `It was renamed to ${quote(renamed.name, 120)}: approve that, and remove this with \`onionskin prune\`.`;
}

/** How many elements an edit has, and what it follows from. Empty for a cause on one element. */
export function noteOnStyleEdit({ count, effect, unseen }: StyleEdit): string {
  const notes = [
    count > 1 && plural(count, "element"),
    effect === "layout" ? "follows from the layout" : effect,
    unseen && "changes no pixel",
  ];
  return notes.filter(Boolean).join(", ");
}

/** As in `.btn-primary background-color: #4e73df → #3b82f6 (6 elements)`. */
export function describeStyleEdit(edit: StyleEdit): string {
  const note = noteOnStyleEdit(edit);
  return `${edit.name ?? edit.selector} ${edit.property}: ${edit.from} → ${edit.to}${note && ` (${note})`}`;
}

export function nameOrSelector({ name, selector }: NamedElement): string {
  return name ?? shortSelector(selector);
}

export function describeLoad({ kind, name, inBaseline }: FailedLoad): string {
  return `the ${kind} ${quote(name, 100)} ${
    inBaseline ? "loads now, and failed to in the baseline" : "failed to load"
  }`;
}

export function describeDomEdit(edit: DomEdit): string {
  const { kind, attribute, from, to, wraps } = edit, selector = edit.name ?? edit.selector;
  const value = (text?: string): string => text === undefined ? "none" : quote(text);
  if (kind === "reordered") return `children of ${selector} reordered`;
  if (wraps) return `${kind} the wrapper ${selector}${from || to ? ` around ${value(from ?? to)}` : ""}`;
  if (kind === "added" || kind === "removed") return `${kind} ${selector}${from || to ? ` ${value(from ?? to)}` : ""}`;
  return `${selector} ${attribute ?? "text"}: ${value(from)} → ${value(to)}`;
}

export function countDomEdits(summary: DomSummary): number {
  return summary.added + summary.removed + summary.attributeChanges + (summary.textChanges ?? 0) +
    (summary.reordered ?? 0);
}

export function describeDomSummary(summary: DomSummary): string {
  const { added, removed, reordered, attributeChanges, textChanges } = summary;
  return [
    added && `${plural(added, "element")} added`,
    removed && `${plural(removed, "element")} removed`,
    reordered && plural(reordered, "reordering"),
    attributeChanges && plural(attributeChanges, "attribute edit"),
    textChanges && plural(textChanges, "text edit"),
  ].filter(Boolean).join(", ");
}

export function describeMove(dy: number): string {
  return `moved ${dy > 0 ? "down" : "up"} ${Math.abs(dy)} px`;
}

export function describePageShift({ dy, belowY }: PageShift): string {
  return `content below y=${belowY} ${describeMove(dy)}`;
}

/** A few edits one by one; more of them as counts, with the first. */
export function describeDomEdits({ summary, edits = [] }: DomEvidence): string {
  if (!summary) return "the same DOM";
  if (edits.length === countDomEdits(summary) && edits.length <= 2) return edits.map(describeDomEdit).join("; ");
  return describeDomSummary(summary) + (edits.length > 0 ? `, first ${describeDomEdit(edits[0])}` : "");
}

/** The causes, or where only hashes were captured, the elements. */
export function describeStyleEdits(dom: DomEvidence): string {
  const { styleEdits = [], styleEditsOmitted = 0, styleChanges } = dom;
  const causes = styleCauses(dom);
  const listed = causes.length > 0 ? causes : styleEdits;
  // Causes come first, so what was left out holds none unless they fill the list.
  const total = listed.length + (listed.length === styleEdits.length ? styleEditsOmitted : 0);
  if (listed.length > 0) return listFirst(listed.map(describeStyleEdit), 3, "; ", total);
  const { count = 0, elements = [] } = styleChanges ?? {};
  return `${plural(count, "element")} restyled: ${listFirst(elements.map(shortSelector), 2, ", ", count)}`;
}

export function describeSharedEnvironment({ names, drift, differences }: SharedEnvironment): string {
  return `Environment changed for ${names.length} snapshots, ${drift} of them rendering drift: ${
    differences.join("; ")
  }.`;
}

/** A mask as it was written. */
export function describeMask({ source: { spec } }: AppliedMask): string {
  return typeof spec === "string" ? spec : JSON.stringify(spec);
}

/** Of a whole path from the body, the end is what tells it from others. */
export function shortSelector(selector: string): string {
  return oneLine(selector.startsWith("body > ") ? selector.split(" > ").slice(-4).join(" > ") : selector, 200);
}
