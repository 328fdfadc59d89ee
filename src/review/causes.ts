/**
 * One list from two sources. The pixels say where something changed, and the records say what was edited. Each place of
 * each finding goes to the edit that fits it best, so one edit is one item however many findings show it, and what no
 * edit explains is an item that says so.
 */
import type { CauseKind } from "../changes/cause.ts";
import { append, sum } from "../collections.ts";
import { area, type Box, holdsMost, type Size, union } from "../image/box.ts";
import { BoxGrid } from "../image/box_grid.ts";
import { nameOf } from "../page/names.ts";
import { isInside, type PageNode } from "../page/page_tree.ts";
import { describeExplained, describeUnexplained } from "../present/causes.ts";
import { boxOf, type Finding, inReadingOrder, MAX_CAUSES, type Occurrence } from "../results/finding.ts";
import type { NamedElement } from "../results/review.ts";
import { Attribution, OPAQUE_TAG, type Symptom } from "./attribution.ts";
import type { EditCandidate } from "./candidates.ts";
import { listDomEdits } from "./edits/dom_edits.ts";
import { identify } from "./edits/geometry.ts";
import type { PairedPages } from "./edits/paired_pages.ts";
import type { SourceEdit } from "./edits/source_edits.ts";
import { listStyleEdits } from "./edits/style_edits.ts";
import type { EditVisibility } from "./edits/visibility.ts";
import type { SourcePlace } from "./source_lines.ts";

const MAX_EDITS = 5;
const MAX_ELEMENTS = 3;

/** Edits of these kinds show in an element's ink, which may be a small part of its box. */
const OF_INK: CauseKind[] = ["color", "text", "font", "text-size", "text-weight", "letter-spacing"];

/** Finds where an edit is written. */
export type Locator = (edit: SourceEdit) => Promise<SourcePlace | undefined>;

interface Records {
  pages: PairedPages;
  visibility: EditVisibility;
  /** False where the records are too few to say that nothing was edited. */
  isChecked: boolean;
  /** Covers both screenshots. */
  size: Size;
  locate?: Locator;
  /** The elements that have a new problem. */
  broken: PageNode[];
}

function nameElements(nodes: PageNode[], removed: Set<PageNode>, { baseline, capture }: PairedPages): NamedElement[] {
  return [...new Set(nodes)].slice(0, MAX_ELEMENTS)
    .map((node) => identify(node, removed.has(node) ? baseline : capture));
}

/** Where an element is on each side that shows it. */
function occurrenceOf(node: PageNode, isRemoved: boolean, { pages, visibility }: Records): Occurrence {
  const [old, now] = isRemoved ? [node] : [pages.partner.get(node), node];
  const [source, target] = [old, now].map((one) => one && (one.shown ?? visibility.placeOf(one) ?? undefined));
  return { source, target };
}

async function explainedFinding(candidate: EditCandidate, symptoms: Symptom[], records: Records): Promise<Finding> {
  const { styles, dom, restyled, nodes, kinds, load, areas } = candidate, { pages, size } = records;
  const removed = new Set(dom.filter(({ kind }) => kind === "removed").map(({ node }) => node));
  const reach = BoxGrid.of(size, areas);
  const alike = symptoms.filter(({ finding, occurrence }) =>
    kinds.includes(finding.what) &&
    reach.overlapping(boxOf(occurrence)).some(({ box }) => holdsMost(box, boxOf(occurrence)))
  );
  const inPixels = alike.map(({ occurrence }) => occurrence);
  const inkGrid = new BoxGrid<number>(size);
  inPixels.forEach((one, at) => inkGrid.add(at, boxOf(one)));
  const inkIn = (box: Box): Occurrence[] =>
    inkGrid.overlapping(box).sort((a, b) => a - b).map((at) => inPixels[at]).filter((one) =>
      holdsMost(box, boxOf(one))
    );
  const ofNodes = nodes.map((node) => occurrenceOf(node, removed.has(node), records)).filter(boxOf);
  const areaOf = (some: Occurrence[]): number => sum(some, (one) => area(boxOf(one)));
  // An inherited edit shows in what its element holds, and so does one to its words. The pixels find those.
  const isInside = OF_INK.includes(kinds[0]) || areaOf(ofNodes) > 20 * areaOf(inPixels);
  const found = ofNodes.flatMap((own) => {
    const whole = isInside && own.source && own.target && union(own.source, own.target);
    const ink = whole ? inkIn(whole) : [];
    return ink.length > 0 ? ink : [own];
  });
  const occurrences = found.length > 0 ? [...new Set(found)] : symptoms.map(({ occurrence }) => occurrence);
  const lacks = (side: keyof Occurrence): boolean => occurrences.length > 0 && occurrences.every((one) => !one[side]);
  const measured = alike.find(({ finding }) => finding.what === kinds[0])?.finding;
  const { edits: styleEdits, omitted } = listStyleEdits(styles, pages, MAX_EDITS);
  const domEdits = listDomEdits(dom, pages, MAX_EDITS);
  // An icon's own class is what changed, so it is known by what holds it.
  if (candidate.whole === "icon") domEdits[0].name = nameOf(dom[0].node, "") ?? domEdits[0].name;
  const place = load ? undefined : await records.locate?.(candidate);
  const facts = {
    // As with `display: none`.
    what: lacks("target") ? "removed" : lacks("source") ? "added" : kinds[0] ?? "other",
    ...measured && { from: measured.from, to: measured.to, of: measured.of, axis: measured.axis },
    count: Math.max(occurrences.length, nodes.length),
    occurrences,
    elements: nameElements(nodes, removed, pages),
    ...styleEdits.length > 0 && { styleEdits },
    ...domEdits.length > 0 && { domEdits },
    editsOmitted: omitted + dom.length - domEdits.length || undefined,
    ...place && { file: place.file.name, line: place.line },
    failedLoad: load,
    ...symptoms.length > 0 && symptoms.every(({ finding }) => finding.faint) && { faint: true as const },
  };
  return { ...facts, description: describeExplained(facts, { restyled: restyled.length, whole: candidate.whole }) };
}

function unexplainedFinding(symptoms: Symptom[], { pages, isChecked }: Records): Finding {
  const [{ finding, node }] = symptoms, occurrences = symptoms.map(({ occurrence }) => occurrence);
  const isWhole = symptoms.length === finding.occurrences.length && symptoms.every((one) => one.finding === finding);
  const nodes = symptoms.flatMap(({ node, gone }) => node ?? gone ?? []).filter(({ tag }) =>
    !/^(html|body)$/.test(tag)
  );
  const elements = nameElements(nodes, new Set(symptoms.flatMap(({ gone }) => gone ?? [])), pages);
  const tag = node && OPAQUE_TAG.test(node.tag) ? node.tag : undefined;
  const item: Finding = {
    // What the pixels make of a photograph or a chart, in terms of boxes and text, would only mislead.
    ...isWhole && !tag
      ? finding
      : { what: tag ? "picture" : finding.what, count: symptoms.length, occurrences, description: "" },
    ...elements.length > 0 && { elements },
    ...isChecked && { unexplained: true },
  };
  return { ...item, description: describeUnexplained(item, tag) };
}

/** An edit elsewhere can make the same pixels read otherwise. Only a gap or a size shows in pixels that are equal. */
function isPhantom({ finding, occurrence: { source, target } }: Symptom, { visibility }: Records): boolean {
  return !/^(space|size)$/.test(finding.what) && !!source && !!target && holdsMost(source, target) &&
    visibility.isUntouched(union(source, target));
}

export interface CauseList {
  /** The first, in words. Naming elements is slow, so the rest are only counted. */
  findings: Finding[];
  omitted: number;
  /** The edits that show, listed or not. */
  shown: EditCandidate[];
}

/** `inPixels` is all that the comparison found, the most visible first. */
export async function listCauses(
  inPixels: Finding[],
  candidates: EditCandidate[],
  records: Records,
): Promise<CauseList> {
  const attribution = new Attribution(candidates, records.pages, records.visibility, records.size);
  const symptoms = inPixels.flatMap((finding, rank) =>
    inReadingOrder(finding.occurrences)
      .map((occurrence): Symptom => ({ finding, rank, occurrence, ...attribution.elementAt(occurrence) }))
  );
  const explained = new Map<EditCandidate, Symptom[]>(
    candidates.filter(({ isDoubtful }) => !isDoubtful).map((one) => [one, []]),
  );
  const unexplained = new Map<Finding | PageNode, Symptom[]>();
  for (const symptom of symptoms) {
    const { finding, node } = symptom, candidate = attribution.explain(symptom);
    const isOfNode = node && (OPAQUE_TAG.test(node.tag) || finding.occurrences.length === 1);
    if (candidate) append(explained, candidate, symptom);
    else if (!isPhantom(symptom, records)) append(unexplained, isOfNode ? node : finding, symptom);
  }
  for (const [candidate, own] of explained) {
    if (own.length === 0 && attribution.isBystander(candidate, symptoms)) explained.delete(candidate);
  }
  // Edits to one element are told together, and its content before its style.
  const ranks = new Map<PageNode, number>();
  for (const [{ nodes }, [first]] of explained) {
    if (first && nodes.length === 1) ranks.set(nodes[0], Math.min(first.rank, ranks.get(nodes[0]) ?? Infinity));
  }
  // An edit to what is broken, or to what holds it, is the likeliest to have broken it.
  const breaks = (nodes: PageNode[]): boolean =>
    nodes.some((node) => records.broken.some((one) => isInside(one, node)));
  const rankOf = ({ nodes, load }: EditCandidate, [first]: Symptom[]): number => {
    const rank = (nodes.length === 1 ? ranks.get(nodes[0]) : first?.rank) ?? inPixels.length;
    return load ? -Infinity : breaks(nodes) ? rank - inPixels.length - 1 : rank;
  };
  const contentFirst = [...explained].sort(([a], [b]) => Math.sign(a.styles.length) - Math.sign(b.styles.length));
  const items = [
    ...contentFirst.map(([candidate, own]) => ({
      rank: rankOf(candidate, own),
      make: () => explainedFinding(candidate, own, records),
    })),
    ...[...unexplained.values()].map((own) => ({ rank: own[0].rank, make: () => unexplainedFinding(own, records) })),
  ].sort((a, b) => a.rank - b.rank || 0);
  const findings: Finding[] = [];
  for (const { make } of items.slice(0, MAX_CAUSES)) findings.push(await make());
  return { findings, omitted: items.length - findings.length, shown: [...explained.keys()] };
}
