/** Adds what the records of the two pages say to what the pixels say. */
import { countByKind, findDomEdits, listDomEdits } from "./edits/dom_edits.ts";
import { attributeRegions, findOverflow, findPageShift, identify, pictureBoxes } from "./edits/geometry.ts";
import { descend } from "../page/page_tree.ts";
import { type PairedPages, pairRecords } from "./edits/paired_pages.ts";
import { EditVisibility, isDrawnEdit, type PixelTest } from "./edits/visibility.ts";
import { findSourceEdits, type PageEdits } from "./edits/source_edits.ts";
import { findStyleEdits, type StyleDiff, styleEvidence } from "./edits/style_edits.ts";
import { type Box, fullBox, union } from "../image/box.ts";
import { warnOfUnread } from "../present/warnings.ts";
import type { Evidence, FailedLoad, Overflow } from "../results/review.ts";
import type { PageRecord } from "../store/snapshot_files.ts";
import { listCauses, type Locator } from "./causes.ts";
import { findCandidates } from "./candidates.ts";
import { findNewProblems, toProblem } from "./problems.ts";
import type { Finding } from "../results/finding.ts";

const MAX_PROBLEMS = 12;

/** Two records paired, with all that differs between them. */
export interface RecordDiff extends PageEdits, StyleDiff {
  pages: PairedPages;
}

export function diffRecords(
  records: [baseline: PageRecord, capture: PageRecord],
  options: { volatileAttributes: string[]; masks?: Box[] },
): RecordDiff {
  const pages = pairRecords(records, options);
  return { pages, dom: pages.hasDom ? findDomEdits(pages) : [], ...findStyleEdits(pages) };
}

/** Where something that is drawn over a masked element was edited, though that element shows through it. */
export function editedAboveMasks({ pages, dom, styles }: RecordDiff): Box[] {
  const nodes = [...dom.filter(isDrawnEdit), ...styles.filter(({ effect }) => !effect)].map(({ node }) => node);
  if (!pages.capture.nodes.concat(pages.baseline.nodes).some(({ isAboveMask }) => isAboveMask)) return [];
  return [...new Set(nodes)].flatMap((node) => [node, pages.partner.get(node) ?? []].flat()).flatMap((node) =>
    descend(node)
  )
    .flatMap(({ isAboveMask, shown }) => isAboveMask && shown ? [shown] : []);
}

function overflowBehind({ pages }: RecordDiff, growth: number): Overflow | undefined {
  if (growth === 0) return undefined;
  const [old, now] = [pages.baseline, pages.capture].map((page) => {
    const node = findOverflow(page);
    return node && { ...identify(node, page), pixels: node.overflow! };
  });
  return now ?? (old && { ...old, inBaseline: true });
}

export interface PageEvidence {
  evidence: Pick<
    Evidence,
    "regions" | "pageShift" | "dom" | "causesOmitted" | "overflow" | "problems" | "problemsOmitted"
  >;
  findings: Finding[];
  warnings: string[];
  /** Where the capture has images, canvases and videos. */
  pictures: Box[];
}

export interface PageContext {
  inPixels: Finding[];
  differs: PixelTest;
  /** Those that one side lacks and the other may have. */
  loads: FailedLoad[];
  locate?: Locator;
  /** In another viewport a page has other problems, which no edit made. */
  isOtherViewport?: boolean;
}

export async function findPageEvidence(
  diff: RecordDiff,
  { regions = [], baselineSize: old, currentSize: now }: Evidence,
  { inPixels, differs, loads, locate, isOtherViewport }: PageContext,
): Promise<PageEvidence> {
  const { pages, dom, restyled } = diff, visibility = new EditVisibility(pages, differs);
  const kinds = [pages.baseline.styles, pages.capture.styles], isPlaced = !kinds.includes("none");
  const { edits, total } = findSourceEdits(diff, pages, visibility);
  const candidates = findCandidates(edits, loads, pages, visibility);
  const isChecked = pages.hasDom && isPlaced && (diff.isComplete || restyled.size > 0) && pages.unread.length === 0;
  // With no sure boxes to set them against, the pixels' findings would only repeat the edits.
  const repeatsEdits = (!isPlaced || kinds.includes("hashes")) && candidates.some(({ isDoubtful }) => !isDoubtful);
  const size = union(fullBox(old!), fullBox(now!));
  const problems = isOtherViewport ? [] : findNewProblems(pages, visibility);
  const { findings, omitted, shown } = await listCauses(repeatsEdits ? [] : inPixels, candidates, {
    pages,
    visibility,
    isChecked,
    size,
    locate,
    broken: problems.slice(0, MAX_PROBLEMS).map(({ nodes }) => nodes[0]),
  });
  const isShown = new Set(shown);
  for (const candidate of candidates) {
    for (const edit of [...candidate.dom, ...candidate.styles]) edit.isSeen = isShown.has(candidate);
  }

  const warnings: string[] = [];
  if (kinds.includes("some values")) {
    warnings.push("The page has more elements than a capture records, so the styles of the last were not compared.");
  }
  if (isPlaced && kinds.includes("hashes") && kinds[0] !== kinds[1]) {
    warnings.push("One side has style hashes and the other values, which cannot be compared. An approval ends this.");
  }
  const unread = pages.hasDom ? pages.unread.map((node) => pages.capture.selectors.of(node)) : [];
  if (unread.length > 0) warnings.push(warnOfUnread(unread));
  const evidence = {
    ...problems.length > 0 && { problems: problems.slice(0, MAX_PROBLEMS).map((one) => toProblem(one, pages)) },
    ...problems.length > MAX_PROBLEMS && { problemsOmitted: problems.length - MAX_PROBLEMS },
    causesOmitted: omitted || undefined,
    regions: isPlaced ? attributeRegions(regions, pages, restyled) : regions,
    pageShift: findPageShift(pages, now!.height - old!.height),
    overflow: overflowBehind(diff, now!.width - old!.width),
    dom: !pages.hasDom ? undefined : {
      changed: dom.length > 0,
      noiseHint: false,
      summary: countByKind(dom),
      edits: listDomEdits(dom, pages),
      ...styleEvidence(diff, pages),
      unread: unread.length || undefined,
      unseenEdits: total - edits.length + candidates.length - shown.length || undefined,
    },
  };
  return { evidence, findings, warnings, pictures: pictureBoxes(pages) };
}
