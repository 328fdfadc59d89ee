/** What may explain changed pixels: an edit or a failed load, with where it shows and what it can do. */
import type { CauseKind } from "../changes/cause.ts";
import { ONLY_PAINTS } from "../page/css_properties.ts";
import type { PageNode } from "../page/page_tree.ts";
import type { PairedPages } from "./edits/paired_pages.ts";
import { type EditVisibility, SPILL, SPILLS } from "./edits/visibility.ts";
import type { SourceEdit } from "./edits/source_edits.ts";
import { type Box, grow } from "../image/box.ts";
import type { FailedLoad } from "../results/review.ts";

export interface EditCandidate extends SourceEdit {
  load?: FailedLoad;
  /** The elements that show it: the baseline's where they were removed, and else the capture's. */
  nodes: PageNode[];
  /** Where it can change pixels, on either side. */
  areas: { node: PageNode; box: Box }[];
  /** What it can look like in pixels, the likeliest first. */
  kinds: CauseKind[];
  /** Whether it can move or resize other things. */
  pushes: boolean;
}

const TEXT_KINDS: CauseKind[] = ["text", "font", "text-size", "text-weight", "letter-spacing", "line-height"];

/** The first pattern that fits a property holds. */
const KINDS_OF_PROPERTIES: [RegExp, CauseKind[]][] = [
  [/image|^object|^mask/, ["picture", "gradient", "color"]],
  [/color|^(fill|stroke|opacity|mix-blend)/, ["color", "opacity", "added", "removed", "picture"]],
  [/^(z-index|isolation)/, ["other", "color", "opacity", "added", "removed", "picture", "shadow", ...TEXT_KINDS]],
  [/^font-size/, ["text-size", ...TEXT_KINDS]],
  [/^font-weight/, ["text-weight", ...TEXT_KINDS]],
  [/^font/, ["font", ...TEXT_KINDS]],
  [/spacing$/, ["letter-spacing", "space", ...TEXT_KINDS]],
  [/^line-height/, ["line-height", "space", "moved"]],
  [/^text-(align|indent)/, ["alignment", "moved", "space"]],
  [/^(text|content|white-space|word|list-style)/, [...TEXT_KINDS, "added", "removed"]],
  [/radius/, ["radius"]],
  [/shadow|filter/, ["shadow", "color", "picture"]],
  [/^(margin|padding|(row-|column-)?gap)/, ["space", "size", "moved"]],
  [/^(border|outline)/, ["size", "color", "added", "removed"]],
  [/width|height|^(flex|grid|aspect|scale|zoom)/, ["size", "space", "moved"]],
  [/^(display|visibility)/, ["other", "added", "removed", "moved"]],
  [/^(inset|top|right|bottom|left|trans|align|justify|order|position|float)/, ["moved", "space", "alignment"]],
];

function kindsOf({ styles, dom, whole }: SourceEdit): CauseKind[] {
  if (whole === "icon") return ["picture", "added", "removed", "color"];
  const ofStyles = styles.flatMap(({ property }) => KINDS_OF_PROPERTIES.find(([is]) => is.test(property))?.[1] ?? []);
  const ofDom = dom.flatMap(({ kind, attribute }): CauseKind[] => {
    if (kind === "reordered") return ["moved", "text"];
    if (kind === "added" || kind === "removed") return [kind, "text", "picture"];
    if (kind === "text" || /^(value|placeholder)$/.test(attribute!)) return [...TEXT_KINDS, "added", "removed"];
    return /^(src|srcset|poster|d|points)$/.test(attribute!) ? ["picture", "color"] : [];
  });
  return [...new Set([...ofStyles, ...ofDom])];
}

function toCandidate(
  edit: SourceEdit,
  nodes: PageNode[],
  pages: PairedPages,
  visibility: EditVisibility,
): EditCandidate {
  const { styles, dom, restyled } = edit;
  // A gap lies beside the box that it belongs to.
  const spill = styles.some(({ property, pseudo }) => pseudo || SPILLS.test(property)) ? SPILL : 2;
  const areas = nodes.flatMap((node) =>
    [node, pages.partner.get(node)].flatMap((side) => {
      const box = side && visibility.placeOf(side);
      return box ? [{ node, box: grow(box, spill) }] : [];
    })
  );
  const pushes = restyled.length > 0 || styles.some(({ property }) => !ONLY_PAINTS.test(property)) ||
    styles.length === 0 && dom.length > 0;
  return { ...edit, nodes, areas, kinds: kindsOf(edit), pushes };
}

/** A failed stylesheet takes with it the style edits that no other line accounts for. */
export function findCandidates(
  edits: SourceEdit[],
  loads: FailedLoad[],
  pages: PairedPages,
  visibility: EditVisibility,
): EditCandidate[] {
  const nodesOf = (
    { styles, dom, restyled }: SourceEdit,
  ): PageNode[] => [...new Set([...(styles.length > 0 ? styles : dom).map(({ node }) => node), ...restyled])];
  const shown = pages.capture.nodes.filter(({ shown }) => shown);
  const left = new Set(edits);
  const ofLoads = loads.flatMap((load): EditCandidate[] => {
    const { kind, name } = load, file = name.slice(name.lastIndexOf("/") + 1);
    const uses = ({ tag, text, style = {}, attributes, before, after }: PageNode): boolean =>
      kind === "font"
        ? [text && style, before, after].some((one) => one && one["font-family"]?.includes(name))
        : [style["background-image"], before?.["background-image"], after?.["background-image"], style["mask-image"]]
          .concat(tag === "img" ? [attributes.get("src"), attributes.get("srcset")] : [])
          .some((address) => address?.includes(file));
    const isLost = ({ styles, dom }: SourceEdit): boolean =>
      dom.length === 0 && styles.length > 0 &&
      styles.every(({ origin }) => !origin?.from || !origin.to || origin.formerRule);
    const taken = kind === "stylesheet" ? [...left].filter(isLost) : [];
    for (const edit of taken) left.delete(edit);
    const nodes = kind === "stylesheet" ? [...new Set(taken.flatMap(nodesOf))] : shown.filter(uses);
    const looksDifferent = (node: PageNode): boolean => !pages.partner.has(node) || visibility.looksDifferent(node);
    const showing = nodes.filter((node) => !pages.isMasked(node) && looksDifferent(node));
    const candidate = toCandidate(
      { styles: taken.flatMap(({ styles }) => styles), dom: [], restyled: [] },
      showing,
      pages,
      visibility,
    );
    const kinds: CauseKind[] = kind === "font"
      ? ["font", ...TEXT_KINDS]
      : kind === "image"
      ? ["picture", "removed"]
      : ["other"];
    return showing.length > 0 ? [{ ...candidate, load, kinds: [...kinds, ...candidate.kinds], pushes: true }] : [];
  });
  return [...ofLoads, ...[...left].map((edit) => toCandidate(edit, nodesOf(edit), pages, visibility))];
}
