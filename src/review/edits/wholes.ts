/** Edits to many elements that a person makes as one: to an icon, to a table's column, to each item of a list. */
import { append } from "../../collections.ts";
import { closest, descend, lineage, type PageNode } from "../../page/page_tree.ts";
import { roleOf } from "../../page/roles.ts";
import type { FoundDomEdit } from "./dom_edits.ts";
import type { PairedPages } from "./paired_pages.ts";

/** A drawing with more elements is a chart or an illustration, whose edits are told one by one. */
const MAX_ICON_NODES = 24;
const NAMES_ICON = /^(class|data-icon|data-testid|aria-label)$/;

export interface IconSwap {
  /** The edit that names the new icon, or else one that stands for all its paths. Its node is the `<svg>`. */
  swap: FoundDomEdit;
  shapes: FoundDomEdit[];
}

/** The icons that got other shapes, and the elements inside them. */
export function findIconSwaps(
  dom: FoundDomEdit[],
  { partner }: PairedPages,
): { swaps: IconSwap[]; parts: Set<PageNode> } {
  const byIcon = new Map<PageNode, FoundDomEdit[]>();
  for (const edit of dom) {
    const isOfNode = edit.kind !== "added" && edit.kind !== "removed";
    const svg = closest(isOfNode ? edit.node : edit.node.parent, ({ tag }) => tag === "svg");
    const icon = svg && edit.kind === "removed" ? partner.get(svg) : svg;
    if (icon && partner.has(icon)) append(byIcon, icon, edit);
  }
  const swaps = [...byIcon].flatMap(([icon, edits]): IconSwap[] => {
    const inside = descend(icon, MAX_ICON_NODES + 1);
    const isRedrawn = edits.some(({ kind, attribute, node }) =>
      kind === "attribute" ? /^(d|points)$/.test(attribute!) : node !== icon && kind !== "text"
    );
    if (!isRedrawn || inside.length > MAX_ICON_NODES || inside.some(({ tag }) => tag === "text")) return [];
    const naming = edits.find(({ node, attribute = "" }) => node === icon && NAMES_ICON.test(attribute));
    const [from, to] = [partner.get(icon)!, icon].map((svg) =>
      descend(svg).flatMap(({ attributes }) => attributes.get("d") ?? attributes.get("points") ?? []).join(" ")
    );
    const swap: FoundDomEdit = naming ?? { kind: "attribute", node: icon, attribute: "d", from, to };
    return [{ swap, shapes: edits.filter((edit) => edit !== naming) }];
  });
  return { swaps, parts: new Set(swaps.flatMap(({ swap }) => descend(swap.node).slice(1))) };
}

function hasRole(pattern: RegExp): (node: PageNode) => boolean {
  return (node) => pattern.test(roleOf(node)) || pattern.test(node.tag);
}

const [isCell, isTable] = [
  hasRole(/^(td|th|cell|gridcell|columnheader|rowheader)$/),
  hasRole(/^(table|grid|treegrid)$/),
];

/** For a cell: its table, and its place in its row. */
export function columnOf(node: PageNode): { table: PageNode; place: number } | undefined {
  const table = isCell(node) ? closest(node, isTable) : undefined;
  return table && { table, place: node.parent!.children.indexOf(node) };
}

/** Equal for an element that came to, or went from, the same place in like items. Undefined for other edits. */
export function repeatOf({ kind, node }: FoundDomEdit): string | undefined {
  if (kind !== "added" && kind !== "removed") return undefined;
  const path = lineage(node).map((at) => `${at.tag}#${at.attributes.get("id") ?? ""}.${at.classes}`);
  // With no class to go by, only the same words show that two elements come from one line.
  return JSON.stringify([
    kind,
    path,
    node.classes.length === 0 && descend(node, MAX_ICON_NODES).map(({ text }) => text),
  ]);
}
