/** What was added, removed, reordered or edited in the DOM. */
import type { DomEdit, DomSummary } from "../../results/review.ts";
import { cutPair, oneLine } from "../../text.ts";
import { firstWords, nameOf } from "../../page/names.ts";
import type { PageNode } from "../../page/page_tree.ts";
import type { PairedPages } from "./paired_pages.ts";
import { comparable } from "./pairing.ts";

const MAX_EDITS = 30;
const MAX_TEXT = 60;

export interface FoundDomEdit extends Pick<DomEdit, "kind" | "attribute" | "from" | "to"> {
  /** The baseline's for `removed`, and else the capture's. */
  node: PageNode;
  /** Whether it changes a pixel; unknown until the screenshots are asked. */
  isSeen?: boolean;
}

/** The classes that an edit took away, and those that it gave. */
export function switchedClasses({ from = "", to = "" }: { from?: string; to?: string }): [string[], string[]] {
  const [olds, nows] = [from.split(" "), to.split(" ")];
  const only = (own: string[], other: string[]): string[] => own.filter((name) => name && !other.includes(name));
  return [only(olds, nows), only(nows, olds)];
}

function editsOfPair(old: PageNode, now: PageNode): FoundDomEdit[] {
  const found: FoundDomEdit[] = [];
  if (old.text !== now.text) found.push({ kind: "text", node: now, from: old.text, to: now.text });
  else if (
    old.flow !== now.flow && old.flow.length === now.flow.length && old.children.length === now.children.length
  ) {
    found.push({ kind: "reordered", node: now });
  }
  for (const attribute of new Set([...old.attributes.keys(), ...now.attributes.keys()])) {
    const [from, to] = [old.attributes.get(attribute), now.attributes.get(attribute)];
    if (from !== to && comparable(attribute, from) !== comparable(attribute, to)) {
      found.push({ kind: "attribute", node: now, attribute, from, to });
    }
  }
  return found;
}

/** Where an element took the place of one that begins alike, each is quoted where they differ. */
function excerpt({ kind, node }: FoundDomEdit, listed: FoundDomEdit[]): string | undefined {
  const words = firstWords(node), start = oneLine(words, MAX_TEXT);
  const counterpart = listed.filter((other) => other.kind === (kind === "added" ? "removed" : "added"))
    .map((other) => firstWords(other.node)).find((other) => other !== words && oneLine(other, MAX_TEXT) === start);
  return (counterpart ? cutPair(words, counterpart, MAX_TEXT)[0] : start) || undefined;
}

function describe(found: FoundDomEdit, listed: FoundDomEdit[], pages: PairedPages): DomEdit {
  const { kind, node, attribute, from, to, isSeen } = found;
  const selector = (kind === "removed" ? pages.baseline : pages.capture).selectors.of(node);
  const name = nameOf(node, selector, { withWords: kind === "attribute" || kind === "reordered" });
  const edit: DomEdit = { kind, selector, name, box: node.box, unseen: isSeen === false || undefined };
  if (pages.wrappers.has(node)) edit.wraps = true;
  if (kind === "added") return { ...edit, to: excerpt(found, listed) };
  if (kind === "removed") return { ...edit, from: excerpt(found, listed) };
  if (kind === "reordered") return edit;
  const [shortFrom, shortTo] = cutPair(from ?? "", to ?? "", MAX_TEXT);
  if (attribute === "class") {
    const [removed, added] = switchedClasses(found).map((names) => oneLine(names.join(" "), 2 * MAX_TEXT) || undefined);
    edit.classes = { removed, added };
  }
  return { ...edit, attribute: attribute && oneLine(attribute, MAX_TEXT), from: from && shortFrom, to: to && shortTo };
}

export function findDomEdits(pages: PairedPages): FoundDomEdit[] {
  return [
    ...pages.added.map((node): FoundDomEdit => ({ kind: "added", node })),
    ...pages.removed.map((node): FoundDomEdit => ({ kind: "removed", node })),
    ...pages.reordered.map((node): FoundDomEdit => ({ kind: "reordered", node })),
    ...pages.pairs.flatMap(([old, now]) => editsOfPair(old, now)),
  ].filter(({ node }) => !node.unlisted && !pages.isMasked(node));
}

/** The first of some edits. One that can be seen is likelier to matter than a token in a hidden field. */
export function listDomEdits(found: FoundDomEdit[], pages: PairedPages, limit: number = MAX_EDITS): DomEdit[] {
  const rank = ({ node, kind, isSeen }: FoundDomEdit): number =>
    (isSeen === false ? 4 : 0) + (node.box ? 0 : 2) + Number(kind === "attribute");
  const listed = found.toSorted((a, b) => rank(a) - rank(b)).slice(0, limit);
  return listed.map((edit) => describe(edit, listed, pages));
}

/** Null when the DOM is the same. */
export function countByKind(found: FoundDomEdit[]): DomSummary | null {
  const count = (kind: DomEdit["kind"]): number => found.filter((edit) => edit.kind === kind).length;
  return found.length === 0 ? null : {
    added: count("added"),
    removed: count("removed"),
    attributeChanges: count("attribute"),
    textChanges: count("text"),
    reordered: count("reordered"),
  };
}
