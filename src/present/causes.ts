/** A snapshot's numbered list in words. */
import { formatBox, union } from "../image/box.ts";
import type { DomEdit, Evidence, ReviewCause, StyleEdit } from "../results/review.ts";
import { listFirst, oneLine, plural, quote } from "../text.ts";
import { describeDomEdit, describeLoad, describeStyleEdit, nameOrSelector } from "./wording.ts";
import { boxOf, type Finding, toReviewCause } from "../results/finding.ts";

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

/** Two names without the words that both begin with, as `lucide-` is for a set of icons. */
function withoutPrefix(from: string, to: string): string {
  const prefix = /^([\w]+-)[^\n]*\n\1/.exec(`${from}\n${to}`)?.[1] ?? "";
  const bare = (names: string): string => names.split(" ")[0].slice(prefix.length);
  return `${bare(from)} → ${bare(to)}`;
}

function describeWhole(whole: "icon" | "column", domEdits: DomEdit[], total: number): string {
  const [first] = domEdits, { kind, attribute, classes, from, to } = first;
  if (whole === "column") {
    const heading = from ?? to;
    return `${kind} the column${heading ? ` ${quote(heading)}` : ""} (${plural(total, "cell")})`;
  }
  const names = classes?.removed && classes.added
    ? `: ${withoutPrefix(classes.removed, classes.added)}`
    : !classes && attribute !== "d" && from && to
    ? `: ${quote(from)} → ${quote(to)}`
    : "";
  return `${nameOrSelector(first)} is another icon${names}${total > 1 ? ` (${total} elements)` : ""}`;
}

/** What a cause's fields do not say of it. */
interface Particulars {
  /** How many elements are known only by their hashes to be restyled. */
  restyled?: number;
  whole?: "icon" | "column";
}

function describeEdits(finding: Omit<Finding, "description">, { restyled = 0, whole }: Particulars): string {
  const { styleEdits = [], domEdits = [], editsOmitted = 0, elements = [], failedLoad, count } = finding;
  const names = (total: number): string => listFirst(elements.map(nameOrSelector), 2, ", ", total);
  if (failedLoad) return `${describeLoad(failedLoad)}, which shows in ${count > 1 ? plural(count, "place") : names(1)}`;
  if (restyled > 0) return `${plural(restyled, "element")} restyled: ${names(restyled)}`;
  const total = domEdits.length + editsOmitted;
  if (whole === "icon" || whole && total > 1) return describeWhole(whole, domEdits, total);
  if (styleEdits.length === 0) {
    return listFirst(domEdits.map(describeDomEdit), 2, ", ", total);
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

export function describeExplained(finding: Omit<Finding, "description">, particulars: Particulars = {}): string {
  const { file, line, domEdits, styleEdits } = finding;
  if (file === undefined) return describeEdits(finding, particulars);
  const place = oneLine(file, 200) + (line ? `:${line}` : "");
  if (domEdits) return `${describeEdits(finding, particulars)}, ${line ? "at" : "in"} ${place}`;
  // The line takes the place of the stylesheet's address.
  const placed = styleEdits!.map((edit) => ({ ...edit, origin: edit.origin && { ...edit.origin, sheet: place } }));
  return describeEdits({ ...finding, styleEdits: placed }, particulars);
}

/** `tag` is that of an element whose content is in no record. */
export function describeUnexplained(
  { elements = [], unexplained, description, occurrences }: Finding,
  tag?: string,
): string {
  const said = description.replace(/\.$/, ""), where = formatBox(occurrences.map(boxOf).reduce(union));
  if (elements.length === 0) return said || `Pixels differ in ${where}`;
  const name = nameOrSelector(elements[0]), subject = tag && !name.startsWith(tag) ? `${name} (${tag})` : name;
  return [
    `${subject}${elements.length > 1 ? " and others" : ""} changed`,
    !said && ` in ${where}`,
    unexplained && ", and no edit explains it",
    said && `: ${said[0].toLowerCase()}${said.slice(1)}`,
  ].filter(Boolean).join("");
}

export type ListedCauses = Pick<Evidence, "causes" | "causesOmitted" | "regions" | "regionsOmitted">;

/** The one numbered list. Noise has no causes, so its regions are numbered instead. */
export function numberedList(result: ListedCauses): { causes: ReviewCause[]; omitted: number } {
  const { causes = [], causesOmitted = 0, regions = [], regionsOmitted = 0 } = result;
  if (causes.length > 0) return { causes, omitted: causesOmitted };
  const ofRegions = regions.map(({ x, y, width, height, elements = [] }) => {
    const box = { x, y, width, height }, under = elements[0] ? `, on ${nameOrSelector(elements[0])}` : "";
    const description = `Pixels differ in ${formatBox(box)}${under}.`;
    return toReviewCause({ what: "other", count: 1, occurrences: [{ source: box, target: box }], description });
  });
  return { causes: ofRegions, omitted: regionsOmitted };
}

/** A cause's line on the report's page. */
export function describeBoxed({ description, faint, count, boxes: { length } = [] }: ReviewCause): string {
  const partly = length > 0 && length < count && `(${length} of ${count} places are boxed)`;
  return [description, faint && "(faint)", partly].filter(Boolean).join(" ");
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
