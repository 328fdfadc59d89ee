/** The edits of a page as a person made them: one for each line of the source, however many elements show it. */
import { append } from "../../collections.ts";
import { type FoundDomEdit, switchedClasses } from "./dom_edits.ts";
import { isGenerated } from "../../page/names.ts";
import { lineage, type PageNode } from "../../page/page_tree.ts";
import type { PairedPages } from "./paired_pages.ts";
import { type EditVisibility, isDrawnEdit } from "./visibility.ts";
import { columnOf, findIconSwaps, repeatOf } from "./wholes.ts";
import type { FoundStyleEdit } from "./style_edits.ts";

export interface SourceEdit {
  styles: FoundStyleEdit[];
  dom: FoundDomEdit[];
  /** Elements known only by their hashes to be restyled. */
  restyled: PageNode[];
  /** It may show in a way that is not recorded, so it counts only if nothing else explains its pixels. */
  isDoubtful?: boolean;
  /** What its edits to the DOM make up together. */
  whole?: "icon" | "column";
}

export interface PageEdits {
  dom: FoundDomEdit[];
  styles: FoundStyleEdit[];
  restyled: Set<PageNode>;
}

function isRehash(edit: FoundDomEdit): boolean {
  return edit.attribute === "class" && switchedClasses(edit).flat().every(isGenerated);
}

/** The attribute, on an element or above it, by which another rule came to style it. */
function findSwitch(style: FoundStyleEdit, attributeEdits: Map<PageNode, FoundDomEdit[]>): FoundDomEdit | undefined {
  const { origin } = style;
  const rules = `${origin?.rule ?? ""} ${origin?.formerRule ?? ""}`.replaceAll("\\", "");
  const isSameRule = origin?.rule && origin.from && origin.to && !origin.formerRule;
  const selects = (edit: FoundDomEdit): boolean => {
    const { attribute, node } = edit;
    if (attribute === "style") return origin ? !origin.rule : node === style.node;
    if (isSameRule) return false;
    if (!origin) return attribute === "class" ? !isRehash(edit) : node === style.node && attribute === "hidden";
    if (attribute !== "class") return rules.includes(`[${attribute}`) || rules.includes(`:${attribute}`);
    return !isRehash(edit) && switchedClasses(edit).flat().some((name) => rules.includes(`.${name}`));
  };
  for (const node of lineage(style.node)) {
    const found = attributeEdits.get(node)?.find(selects);
    if (found) return found;
  }
  return undefined;
}

/** Whether an element that came or went has the place of one that went or came. */
function isReplacement({ node }: FoundDomEdit, { partner }: PairedPages): boolean {
  let after = node.next;
  while (after && !partner.has(after)) after = after.next;
  const siblings = partner.get(node.parent!)?.children ?? [];
  const facing = siblings[(after ? siblings.indexOf(partner.get(after)!) : siblings.length) - 1];
  return !!facing && !partner.has(facing);
}

function keyOfDomEdit(edit: FoundDomEdit, pages: PairedPages, numbers: Map<PageNode | undefined, number>): unknown[] {
  const { kind, node, attribute, from, to } = edit;
  if (attribute === "class") return switchedClasses(edit);
  if (kind === "text" || kind === "attribute") return [kind, attribute, from, to];
  const numberOf = (one: PageNode | undefined): number => numbers.get(one) ?? numbers.set(one, numbers.size).size - 1;
  const column = kind === "reordered" ? undefined : columnOf(node);
  if (column) return [kind, "column", numberOf(column.table), column.place];
  // What comes and goes in one place is one edit.
  const holder = kind === "reordered" ? node : kind === "added" ? node.parent : pages.partner.get(node.parent!);
  // An addition and a removal under one parent stay two edits, unless one replaces the other.
  return [numberOf(holder), kind === "reordered" || isReplacement(edit, pages) || kind];
}

function keyOfStyleEdit({ origin, property, pseudo, from, to }: FoundStyleEdit): unknown[] {
  // One colour token shows as `color` here and as `background-color` there.
  if (!origin) return /^#[\da-f]+$/.test(to) ? [from, to] : [pseudo, property, from, to];
  return [origin.property, origin.from, origin.to, !origin.property.startsWith("--") && origin.rule];
}

/** What each item of a list gained or lost alike is one edit, to the component that draws them. */
function joinRepeats(edits: SourceEdit[]): SourceEdit[] {
  const alike = new Map<string | SourceEdit, SourceEdit[]>();
  for (const edit of edits) {
    const repeats = edit.whole || edit.isDoubtful || edit.styles.length > 0 ? [] : edit.dom.map(repeatOf);
    append(alike, repeats.length > 0 && repeats.every(Boolean) ? repeats.join() : edit, edit);
  }
  return [...alike.values()].map((all) => ({ ...all[0], dom: all.flatMap(({ dom }) => dom) }));
}

/** The edits that may show, and a count of the rest. It marks each that is sure to show as seen. */
export function findSourceEdits(
  { dom, styles, restyled }: PageEdits,
  pages: PairedPages,
  visibility: EditVisibility,
): { edits: SourceEdit[]; total: number } {
  const edits = new Map<string, SourceEdit>(), keys = new Set<string>(), numbers = new Map<PageNode, number>();
  const enter = (parts: unknown[], mayShow: boolean, isDoubtful: boolean = false): SourceEdit | undefined => {
    const key = JSON.stringify(parts);
    keys.add(key);
    if (!mayShow) return undefined;
    if (!edits.has(key)) edits.set(key, { styles: [], dom: [], restyled: [], isDoubtful });
    edits.get(key)!.isDoubtful &&= isDoubtful;
    return edits.get(key);
  };
  const attributeEdits = new Map<PageNode, FoundDomEdit[]>();
  for (const edit of dom) if (edit.kind === "attribute") append(attributeEdits, edit.node, edit);

  const switches = new Set<FoundDomEdit>(), icons = findIconSwaps(dom, pages);
  for (const { swap, shapes } of icons.swaps) {
    const edit = enter(["icon", ...keyOfDomEdit(swap, pages, numbers)], visibility.looksDifferent(swap.node));
    for (const part of [swap, ...shapes]) {
      switches.add(part);
      part.isSeen = !!edit;
    }
    if (edit) edit.whole = "icon";
    edit?.dom.push(swap);
  }
  for (const style of styles) {
    if (icons.parts.has(style.node)) continue;
    const mayShow = visibility.showsStyle(style.node, style.property, style.pseudo);
    style.isSeen = mayShow;
    if (style.effect === "inherited" || style.effect && !mayShow) continue;
    const by = style.effect ? undefined : findSwitch(style, attributeEdits);
    const edit = enter(by ? keyOfDomEdit(by, pages, numbers) : keyOfStyleEdit(style), mayShow, !!style.effect);
    edit?.styles.push(style);
    if (edit && by && !switches.has(by)) {
      switches.add(by);
      by.isSeen = true;
      edit.dom.push(by);
    }
  }
  for (const node of restyled) {
    const old = pages.partner.get(node)!;
    if (!node.styleHash) continue;
    // A hash takes in the size, so it differs for all that grew with an edit to the DOM.
    const mayFollow = dom.length > 0 && (old.box?.width !== node.box?.width || old.box?.height !== node.box?.height);
    if (!mayFollow) enter(["restyled"], true)!.restyled.push(node);
  }
  for (const edit of dom.filter((edit) => !switches.has(edit))) {
    const isDrawn = isDrawnEdit(edit), hasValues = edit.node.style !== undefined;
    const mayRestyle = !hasValues && (restyled.has(edit.node) || !edit.node.styleHash);
    const mayCount = isDrawn || mayRestyle || /^(class|style)$/.test(edit.attribute!) && !isRehash(edit);
    const mayShow = mayCount && visibility.showsDomEdit(edit);
    // If the content of a wrapper was restyled, that style may be what moved it, and not the wrapper.
    const mayBeIdle = visibility.heldByPlainWrapper(edit.node)?.some((held) => restyled.has(held));
    edit.isSeen = mayShow && (isDrawn || mayRestyle) && !mayBeIdle;
    const key = keyOfDomEdit(edit, pages, numbers), entered = enter(key, mayShow, !edit.isSeen);
    entered?.dom.push(edit);
    if (entered && key[1] === "column") entered.whole = "column";
  }
  const joined = joinRepeats([...edits.values()]);
  return { edits: joined, total: keys.size - edits.size + joined.length };
}
