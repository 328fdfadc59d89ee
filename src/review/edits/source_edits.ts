/** The edits of a page as a person made them: one for each line of the source, however many elements show it. */
import { append } from "../../collections.ts";
import { type FoundDomEdit, switchedClasses } from "./dom_edits.ts";
import { isGenerated } from "../../page/names.ts";
import type { PageNode } from "../../page/page_tree.ts";
import type { PairedPages } from "./paired_pages.ts";
import { type EditVisibility, isDrawnEdit } from "./visibility.ts";
import type { FoundStyleEdit } from "./style_edits.ts";

export interface SourceEdit {
  styles: FoundStyleEdit[];
  dom: FoundDomEdit[];
  /** Elements known only by their hashes to be restyled. */
  restyled: PageNode[];
  /** It may show in a way that is not recorded, so it counts only if nothing else explains its pixels. */
  isDoubtful?: boolean;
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
  for (let node: PageNode | undefined = style.node; node; node = node.parent) {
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
  // What comes and goes in one place is one edit.
  const holder = kind === "reordered" ? node : kind === "added" ? node.parent : pages.partner.get(node.parent!);
  if (!numbers.has(holder)) numbers.set(holder, numbers.size);
  // Among one element's children, what came in one place and what went from another are two.
  return [numbers.get(holder), kind === "reordered" || isReplacement(edit, pages) || kind];
}

function keyOfStyleEdit({ origin, property, pseudo, from, to }: FoundStyleEdit): unknown[] {
  // One colour token shows as `color` here and as `background-color` there.
  if (!origin) return /^#[\da-f]+$/.test(to) ? [from, to] : [pseudo, property, from, to];
  return [origin.property, origin.from, origin.to, !origin.property.startsWith("--") && origin.rule];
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

  const switches = new Set<FoundDomEdit>();
  for (const style of styles) {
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
    enter(keyOfDomEdit(edit, pages, numbers), mayShow, !edit.isSeen)?.dom.push(edit);
  }
  return { edits: [...edits.values()], total: keys.size };
}
