/** A snapshot's numbered list in words. */
import type { CauseKind } from "../changes/cause.ts";
import type { Change, ChangeKind } from "../changes/change.ts";
import { formatBox, union } from "../image/box.ts";
import type { DomEdit, Evidence, ReviewCause, StyleEdit } from "../results/review.ts";
import { listFirst, plural } from "../text.ts";
import { describeDomEdit, describeLoad, describeStyleEdit, nameOrSelector } from "./wording.ts";

type Facts = Omit<ReviewCause, "description">;

/** A declaration whose values the computed ones do not give away. */
const INDIRECT = /var\(|calc\(|\d(r?em|%|[sdl]?v[wh]|ch)\b/;

function describeRule({ origin, selector }: StyleEdit): string {
  if (!origin) return "";
  const { property, from = "none", to = "none", rule, sheet } = origin;
  const line = INDIRECT.test(from + " " + to) && property !== "width" ? `${property}: ${from} → ${to} ` : "";
  const place = rule === selector && !line
    ? sheet
    : rule && sheet
    ? `${rule} of ${sheet}`
    : rule ?? "its style attribute";
  return place ? `, ${line ? `from ${line}` : ""}in ${place}` : "";
}

/** The attribute by which other rules came to apply. */
function describeSwitch(edit: DomEdit, styleEdits: StyleEdit[]): string {
  const { attribute, classes, box } = edit;
  if (attribute === "style") return ", in the style attribute";
  const isOwn = styleEdits.some((style) =>
    style.selector === edit.selector || box && style.box && formatBox(style.box) === formatBox(box)
  );
  const on = isOwn ? "" : ` on ${nameOrSelector(edit)}`;
  if (!classes) return `, by ${describeDomEdit(edit)}`;
  const { removed, added } = classes;
  const change = removed && added
    ? `class ${removed} → ${added}`
    : added
    ? `the new class ${added}`
    : `losing the class ${removed}`;
  return `, by ${change}${on}`;
}

/** `restyled` counts elements that are known only by their hashes to be restyled. */
export function describeExplained(cause: Facts, restyled: number): string {
  const { styleEdits = [], domEdits = [], editsOmitted = 0, elements = [], failedLoad, count } = cause;
  const names = (total: number): string => listFirst(elements.map(nameOrSelector), 2, ", ", total);
  if (failedLoad) return `${describeLoad(failedLoad)}, which shows in ${count > 1 ? plural(count, "place") : names(1)}`;
  if (restyled > 0) return `${plural(restyled, "element")} restyled: ${names(restyled)}`;
  if (styleEdits.length === 0) {
    return listFirst(domEdits.map(describeDomEdit), 2, ", ", domEdits.length + editsOmitted);
  }
  const [first] = styleEdits, { origin } = first;
  const effects = listFirst(
    styleEdits.map(describeStyleEdit),
    1,
    ", ",
    styleEdits.length + (domEdits.length > 0 ? 0 : editsOmitted),
  );
  if (domEdits.length > 0 && !(domEdits[0].attribute === "style" && origin?.property.startsWith("--"))) {
    return effects + describeSwitch(domEdits[0], styleEdits);
  }
  if (!origin?.property.startsWith("--")) return effects + describeRule(first);
  const { property, from = "unset", to = "unset", rule = "a style attribute", sheet } = origin;
  const values = from.toLowerCase() === first.from && to.toLowerCase() === first.to ? "" : `: ${from} → ${to}`;
  return `${property}${values} in ${rule}${sheet ? ` of ${sheet}` : ""} changed ${effects}`;
}

/** `tag` is that of an element whose content is in no record. */
export function describeUnexplained(
  { elements = [], unexplained, description, places }: ReviewCause,
  tag?: string,
): string {
  const said = description.replace(/\.$/, ""), where = formatBox(places.reduce(union));
  if (elements.length === 0) return said || `Pixels differ in ${where}`;
  const name = nameOrSelector(elements[0]), subject = tag && !name.startsWith(tag) ? `${name} (${tag})` : name;
  return [
    `${subject}${elements.length > 1 ? " and others" : ""} changed`,
    !said && ` in ${where}`,
    unexplained && ", and no edit explains it",
    said && `: ${said[0].toLowerCase()}${said.slice(1)}`,
  ].filter(Boolean).join("");
}

const CAUSES_OF_CHANGES: Record<ChangeKind, CauseKind> = {
  added: "added",
  removed: "removed",
  moved: "moved",
  recolored: "color",
  changed: "other",
};

function causeOfChange({ kind, box, description, from, to, faint }: Change): ReviewCause {
  return { what: CAUSES_OF_CHANGES[kind] ?? "other", from, to, count: 1, places: [box], description, faint };
}

/** The kind of change that a cause is drawn as. */
export function changeKindOf({ what }: ReviewCause): ChangeKind {
  return what === "color" ? "recolored" : what === "added" || what === "removed" || what === "moved" ? what : "changed";
}

export type Listed = Pick<
  Evidence,
  "causes" | "causesOmitted" | "changes" | "changesOmitted" | "regions" | "regionsOmitted"
>;

/** The one numbered list. A report of the first release has only changes, and noise or TestivAI's only regions. */
export function numberedList(result: Listed): { causes: ReviewCause[]; omitted: number } {
  const { causes = [], causesOmitted = 0, changes = [], changesOmitted = 0, regions = [], regionsOmitted = 0 } = result;
  if (causes.length > 0) return { causes, omitted: causesOmitted };
  if (changes.length > 0) return { causes: changes.map(causeOfChange), omitted: changesOmitted };
  const ofRegions = regions.map(({ x, y, width, height, elements = [] }): ReviewCause => {
    const box = { x, y, width, height }, under = elements[0] ? `, on ${nameOrSelector(elements[0])}` : "";
    return { what: "other", count: 1, places: [box], description: `Pixels differ in ${formatBox(box)}${under}.` };
  });
  return { causes: ofRegions, omitted: regionsOmitted };
}

/** The first of some causes on one line, each with its number in `all` unless it stands alone. */
export function describeCauses(some: ReviewCause[], omitted: number = 0, all: ReviewCause[] = some): string {
  const number = (cause: ReviewCause): string => all.length + omitted > 1 ? `${all.indexOf(cause) + 1}. ` : "";
  return listFirst(
    some.map((cause) => number(cause) + cause.description.replace(/\.$/, "")),
    3,
    "; ",
    some.length + omitted,
  );
}
