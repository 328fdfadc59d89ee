/** What is broken in the capture, and was not in its baseline. */
import { append } from "../collections.ts";
import { type Box, overlaps, union } from "../image/box.ts";
import { firstWords } from "../page/names.ts";
import { commonAncestor, type NodeFlaw, type PageNode } from "../page/page_tree.ts";
import { describeProblem } from "../present/problems.ts";
import { type Problem, PROBLEM_KINDS } from "../results/review.ts";
import { findOverflow, identify } from "./edits/geometry.ts";
import type { PairedPages, RecordedPage } from "./edits/paired_pages.ts";
import type { EditVisibility } from "./edits/visibility.ts";
import { hasLostRing } from "./focus_ring.ts";

const MAX_ELEMENTS = 3;
/** Below this ratio text is hard to read for anyone. Designs go down to 2 on purpose, for placeholders and badges. */
const LEAST_CONTRAST = 2;
/** Text that was faint already must have lost this share of its contrast. */
const LEAST_LOSS = 0.2;
/** Text grows by this many pixels with another rounding. */
const OVERFLOW_SLACK = 2;

/** One problem, with all the capture's elements that have it. */
export interface FoundProblem extends Omit<NodeFlaw, "what"> {
  what: Problem["what"];
  nodes: PageNode[];
  /** For a page that is wider than its viewport: by how much. */
  pixels?: number;
}

/** Equal for elements that one component or template draws. */
function kindOf(node: PageNode | undefined): string {
  return node ? `${node.parent?.tag} ${node.parent?.classes} ${node.tag} ${node.classes}` : "";
}

/** The boxes that have text wholly outside them, as a pane with a scripted scrollbar has. */
function findTextHiders({ nodes }: RecordedPage): Set<PageNode | undefined> {
  const hiders = new Set<PageNode | undefined>();
  for (const { text, box, shown, parent } of nodes) {
    for (let at = text && box && !shown ? parent : undefined; at; at = at.parent) {
      if (at.isPane && !overlaps(box!, at.box!)) hiders.add(at);
    }
  }
  return hiders;
}

function findNewFlaws(pages: PairedPages, visibility: EditVisibility): FoundProblem[] {
  const { baseline, capture, partner } = pages;
  const habitOf = (node: PageNode, { what, other, contrast }: NodeFlaw): string =>
    `${what} ${kindOf(node)} ${contrast ? contrast.text + contrast.backdrop : kindOf(other)}`;
  const olds = baseline.nodes.flatMap((node) => node.flaws?.map((flaw) => ({ node, flaw })) ?? []);
  const habits = new Set(olds.map(({ node, flaw }) => habitOf(node, flaw)));
  const othersIn = (kind: Problem["what"]): Set<PageNode | undefined> =>
    new Set(olds.flatMap(({ flaw: { what, other } }) => what === kind && other ? other : []));
  const [overflowing, overlapped] = [othersIn("overflow"), othersIn("overlap")], hiders = findTextHiders(baseline);

  const isNew = (node: PageNode, flaw: NodeFlaw): boolean => {
    const { what, other, contrast, isDoubtful } = flaw,
      [old, oldOther] = [node, other].map((one) => one && partner.get(one));
    if (pages.isMasked(node) || other && pages.isMasked(other)) return false;
    if (contrast && contrast.ratio >= LEAST_CONTRAST) return false;
    if (isDoubtful && !(old?.shown && oldOther?.shown)) return false;
    // A box that already overflowed or clipped its content is no new problem when it has more.
    if (what === "overflow" && overflowing.has(oldOther) || what === "clipped" && hiders.has(oldOther)) {
      return false;
    }
    // A flaw that like elements already had is not new: one more such row, or stripes that changed places.
    if ((!old || contrast) && habits.has(habitOf(node, flaw))) return false;
    if (!old) return true;
    const before = old.flaws?.find((one) => one.what === what);
    if (before) return !!contrast && contrast.ratio <= before.contrast!.ratio * (1 - LEAST_LOSS);
    // Two texts may have changed places in the stack.
    if (what === "overlap" && overlapped.has(old) && oldOther?.flaws?.some((one) => one.other === old)) return false;
    return what === "overflow" ||
      [node, other].some((one) => one && (!partner.has(one) || visibility.looksDifferent(one)));
  };

  const alike = new Map<string, { node: PageNode; flaw: NodeFlaw }[]>();
  for (const node of capture.nodes) {
    for (const flaw of node.flaws?.filter((flaw) => isNew(node, flaw)) ?? []) {
      const { what, other, contrast } = flaw;
      const key = contrast ? contrast.text : what === "overlap" ? habitOf(node, flaw) : kindOf(other);
      append(alike, `${what} ${key}`, { node, flaw });
    }
  }
  return [...alike.values()].map((all) => {
    const [{ flaw }] = all, together = all.filter((one) => one.flaw.other && one.flaw.other === flaw.other);
    const box = together.reduce((whole: Box, one) => union(whole, one.flaw.box), flaw.box);
    return { ...flaw, box, nodes: [...new Set(all.map(({ node }) => node))] };
  });
}

function findWiderPage({ baseline, capture }: PairedPages): FoundProblem[] {
  const [old, now] = [baseline, capture].map(findOverflow), box = now?.shown ?? now?.box;
  const isWider = box && now!.overflow! > (old?.overflow ?? 0) + OVERFLOW_SLACK;
  return isWider ? [{ what: "overflow", nodes: [now!], box, pixels: now!.overflow }] : [];
}

/** The gravest first. A baseline that was not checked may have had any of them, so then there are none. */
export function findNewProblems(pages: PairedPages, visibility: EditVisibility): FoundProblem[] {
  if (!pages.baseline.isChecked || !pages.capture.isChecked) return [];
  const unringed = pages.pairs.filter(([old, now]) => now.shown && hasLostRing(old, now) && !pages.isMasked(now));
  return [
    ...findWiderPage(pages),
    ...findNewFlaws(pages, visibility),
    ...unringed.map(([, now]): FoundProblem => ({ what: "focus", nodes: [now], box: now.shown! })),
  ].sort((a, b) => PROBLEM_KINDS.indexOf(a.what) - PROBLEM_KINDS.indexOf(b.what));
}

export function toProblem(
  { what, nodes, other, box, contrast, pixels }: FoundProblem,
  { capture }: PairedPages,
): Problem {
  const own = nodes.slice(0, MAX_ELEMENTS).map((node) => identify(node, capture));
  const culprit = other && !nodes.includes(other) ? identify(other, capture) : undefined;
  const holder = commonAncestor(nodes);
  const isDialog = holder && (holder.tag === "dialog" || /dialog/.test(holder.attributes.get("role") ?? ""));
  const description = describeProblem({
    ...{ what, contrast, pixels, other: culprit },
    ...isDialog ? { subject: identify(holder!, capture), count: 1 } : { subject: own[0], count: nodes.length },
    isOverlay: other?.style?.position === "fixed" && !firstWords(other),
    isOwnBox: !!other && !culprit,
  });
  return { what, elements: [...own, ...culprit ? [culprit] : []], box, description };
}
