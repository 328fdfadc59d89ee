/** What was added, removed, reordered or edited in the DOM. */
import type { DomEdit, DomSummary } from "../results/review.ts";
import { cutPair, oneLine } from "../text.ts";
import { descend, type PageNode } from "./page_tree.ts";
import type { PairedPages } from "./paired_pages.ts";
import { comparable } from "./pairing.ts";

const MAX_EDITS = 30;
const MAX_TEXT = 60;

/** Enough of a subtree to quote its first words. */
const EXCERPT_NODES = 40;

interface Found extends Pick<DomEdit, "kind" | "attribute" | "from" | "to"> {
  node: PageNode;
}

export interface DomFindings {
  /** Null when the DOM is the same. */
  summary: DomSummary | null;
  edits: DomEdit[];
}

function editsOfPair(old: PageNode, now: PageNode): Found[] {
  const found: Found[] = [];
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

/** The first words of a subtree, in reading order. */
function firstWords(root: PageNode): string {
  const read = new Set(descend(root, EXCERPT_NODES));
  const textRuns = (node: PageNode): string[] => {
    const children = node.children.filter((child) => read.has(child));
    return [...children.flatMap((child, at) => [node.runs[at], ...textRuns(child)]), node.runs[children.length]];
  };
  return textRuns(root).join(" ").replace(/\s+/g, " ").trim();
}

/** Where an element took the place of one that begins alike, each is quoted where they differ. */
function excerpt({ kind, node }: Found, listed: Found[]): string | undefined {
  const words = firstWords(node), start = oneLine(words, MAX_TEXT);
  const counterpart = listed.filter((other) => other.kind === (kind === "added" ? "removed" : "added"))
    .map((other) => firstWords(other.node)).find((other) => other !== words && oneLine(other, MAX_TEXT) === start);
  return (counterpart ? cutPair(words, counterpart, MAX_TEXT)[0] : start) || undefined;
}

function describe(found: Found, listed: Found[], pages: PairedPages): DomEdit {
  const { kind, node, attribute, from, to } = found;
  const page = kind === "removed" ? pages.baseline : pages.capture;
  const edit: DomEdit = { kind, selector: page.selectors.of(node), box: node.box };
  if (kind === "added") return { ...edit, to: excerpt(found, listed) };
  if (kind === "removed") return { ...edit, from: excerpt(found, listed) };
  if (kind === "reordered") return edit;
  const [shortFrom, shortTo] = cutPair(from ?? "", to ?? "", MAX_TEXT);
  return { ...edit, attribute: attribute && oneLine(attribute, MAX_TEXT), from: from && shortFrom, to: to && shortTo };
}

export function findDomEdits(pages: PairedPages): DomFindings {
  const found = [
    ...pages.added.map((node): Found => ({ kind: "added", node })),
    ...pages.removed.map((node): Found => ({ kind: "removed", node })),
    ...pages.reordered.map((node): Found => ({ kind: "reordered", node })),
    ...pages.pairs.flatMap(([old, now]) => editsOfPair(old, now)),
  ].filter(({ node }) => !node.unlisted && !pages.isMasked(node));
  if (found.length === 0) return { summary: null, edits: [] };

  const count = (kind: DomEdit["kind"]): number => found.filter((edit) => edit.kind === kind).length;
  // An edit that can be seen is likelier to be the cause than a token in a hidden field.
  const rank = ({ node, kind }: Found): number => (node.box ? 0 : 2) + Number(kind === "attribute");
  const listed = found.sort((a, b) => rank(a) - rank(b)).slice(0, MAX_EDITS);
  return {
    summary: {
      added: count("added"),
      removed: count("removed"),
      attributeChanges: count("attribute"),
      textChanges: count("text"),
      reordered: count("reordered"),
    },
    edits: listed.map((edit) => describe(edit, listed, pages)),
  };
}
