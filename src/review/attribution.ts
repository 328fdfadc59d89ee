/** Which edit to the page explains a place where pixels changed. */
import { append, minBy } from "../collections.ts";
import { area, type Box, gapBetween, grow, holdsMost, overlapArea, overlapRatio, type Size } from "../image/box.ts";
import { BoxGrid } from "../image/box_grid.ts";
import { INHERITED } from "../page/css_properties.ts";
import { closest, isInside, type PageNode } from "../page/page_tree.ts";
import { boxOf, type Finding, type Occurrence } from "../results/finding.ts";
import type { PairedPages, RecordedPage } from "./edits/paired_pages.ts";
import { type EditVisibility, SPILL } from "./edits/visibility.ts";
import type { EditCandidate } from "./candidates.ts";

/** What these show is in no record. */
export const OPAQUE_TAG = /^(img|canvas|video|iframe|object|embed)$/;

/** Properties by which an element changes a picture inside it. */
const ALTERS_PICTURES = /opacity|filter|transform|rotate|scale|blend|clip|mask|radius|overflow|display|visibility/;

/** An edit of another kind than the pixels suggest must be to the element there, or overlap the place by this ratio. */
const CLOSE_FIT = 0.1;

/** One occurrence of a finding in the pixels, with the element that is there. */
export interface Symptom {
  finding: Finding;
  /** The finding's place in the list. */
  rank: number;
  occurrence: Occurrence;
  /** The capture's element that fits it best. */
  node?: PageNode;
  /** Instead, for something that went: the baseline's element, which the capture does not show. */
  gone?: PageNode;
}

type Area = EditCandidate["areas"][number];
type NodeFinder = (box: Box) => PageNode | undefined;

function nodeFinder({ nodes }: RecordedPage, size: Size): NodeFinder {
  const grid = new BoxGrid<number>(size);
  nodes.forEach(({ shown }, at) => shown && grid.add(at, shown));
  return (box) => {
    // Later nodes go first, so that a child beats an equal parent.
    const under = grid.overlapping(box).sort((a, b) => b - a).map((at) => nodes[at]);
    const fit = ({ shown }: PageNode): number => overlapRatio(shown!, box);
    const picture = under.find(({ tag, shown }) => OPAQUE_TAG.test(tag) && overlapArea(shown!, box) > 0.9 * area(box));
    const best = minBy(under, (node) => -fit(node));
    const isOverPicture = best && picture && !isInside(picture, best) && fit(best) > fit(picture);
    return picture && !isOverPicture ? picture : best && fit(best) > 0 ? best : undefined;
  };
}

export class Attribution {
  readonly #candidates: EditCandidate[];
  readonly #pages: PairedPages;
  readonly #visibility: EditVisibility;
  readonly #nodeAt: Record<"source" | "target", NodeFinder>;
  /** Where each candidate, given by its index, can change pixels. */
  readonly #areas: BoxGrid<Area & { candidate: number }>;
  /** Each candidate's style edits, without those that only repeat one for another element. */
  readonly #styles: EditCandidate["styles"][];

  /** `size` covers both screenshots. */
  constructor(candidates: EditCandidate[], pages: PairedPages, visibility: EditVisibility, size: Size) {
    this.#candidates = candidates;
    this.#pages = pages;
    this.#visibility = visibility;
    this.#nodeAt = { source: nodeFinder(pages.baseline, size), target: nodeFinder(pages.capture, size) };
    this.#areas = BoxGrid.of(
      size,
      candidates.flatMap(({ areas }, candidate) => areas.map((one) => ({ ...one, candidate }))),
    );
    this.#styles = candidates.map((
      { styles },
    ) => [...new Map(styles.map((edit) => [`${edit.property} ${edit.from} ${edit.to}`, edit])).values()]);
  }

  /** What went is looked up in the baseline: in the capture, a neighbour may have its place. */
  elementAt({ source, target }: Occurrence): Pick<Symptom, "node" | "gone"> {
    if (target) return { node: this.#nodeAt.target(target) };
    const old = this.#nodeAt.source(source!), now = old && this.#pages.partner.get(old);
    return now?.shown ? { node: now } : { gone: old };
  }

  /** The edit that a place shows, or failing that the one that pushed what is there. */
  explain(symptom: Symptom): EditCandidate | undefined {
    const near = new Map<number, Area[]>();
    for (const one of this.#areas.overlapping(boxOf(symptom.occurrence))) append(near, one.candidate, one);
    const scores = [...near].sort(([a], [b]) => a - b)
      .map(([at, areas]) => ({ candidate: this.#candidates[at], score: this.#score(at, areas, symptom) }))
      .filter(({ score }) => score > 0);
    const best = (isDoubtful: boolean): EditCandidate | undefined =>
      minBy(scores.filter(({ candidate }) => !!candidate.isDoubtful === isDoubtful), ({ score }) => -score)?.candidate;
    return best(false) ?? this.#pusherOf(symptom) ?? this.#overlayOf(symptom) ?? best(true);
  }

  /** Whether a style edit seemed to show only because something else changed inside its element. */
  isBystander({ styles, nodes, load }: EditCandidate, symptoms: Symptom[]): boolean {
    if (load || styles.length === 0) return false;
    const own = new Set(nodes);
    const isNested = ({ parent }: PageNode): boolean => !!closest(parent, (node) => own.has(node));
    const others = symptoms.filter(({ node }) => node && !own.has(node) && isNested(node))
      .map(({ node, occurrence }) => grow(this.#isRepainted(node) ? node.shown! : boxOf(occurrence), 2));
    return others.length > 0 &&
      !styles.some(({ node, property, pseudo }) => this.#visibility.showsStyle(node, property, pseudo, others));
  }

  /** Whether a node is a picture that kept its size and shows something else. */
  #isRepainted(node: PageNode | undefined): node is PageNode {
    const old = node && OPAQUE_TAG.test(node.tag) ? this.#pages.partner.get(node)?.box : undefined;
    return !!old && old.width === node!.box!.width && old.height === node!.box!.height &&
      this.#visibility.looksDifferent(node!);
  }

  /** The overlap, weighted: most if the pixels show the edit's very values, and then if they show its kind. */
  #score(candidate: number, areas: Area[], { finding, occurrence, node }: Symptom): number {
    const { kinds, pushes, isDoubtful } = this.#candidates[candidate], styles = this.#styles[candidate];
    const picture = this.#isRepainted(node) ? node : undefined, place = boxOf(occurrence);
    if (picture && isDoubtful) return 0;
    const reachesIn = !picture ||
      styles.some(({ property, to }) => ALTERS_PICTURES.test(property) || to === finding.to);
    let best = 0, isOwn = false;
    const isInherited = !!node?.text && styles.some(({ property }) => INHERITED.has(property));
    for (const { node: own, box } of areas) {
      const overlap = overlapRatio(box, place);
      if (overlap === 0 || !reachesIn && own !== picture && isInside(picture, own)) continue;
      best = Math.max(best, overlap);
      isOwn ||= own === node || isInherited && isInside(node, own);
    }
    const { what } = finding;
    if (styles.some(({ from, to }) => from === finding.from && to === finding.to)) return 100 * best;
    if (kinds.includes(what) || isDoubtful) return 10 * best;
    return isOwn || best >= CLOSE_FIT || what === "other" || pushes && what !== "color" ? best : 0;
  }

  /** What lies over the page changes all beneath it, and the whole of a word that it or its shadow reaches. */
  #overlayOf({ node, occurrence }: Symptom): EditCandidate | undefined {
    const place = boxOf(occurrence),
      words = node && (node.text || node.children.length <= 1) && !OPAQUE_TAG.test(node.tag);
    const reach = grow(words && node.shown || place, SPILL);
    const over = this.#areas.overlapping(reach).find(({ node: upper, box, candidate }) => {
      const { pushes, isDoubtful } = this.#candidates[candidate], { style = {} } = upper;
      const isOverlay = /absolute|fixed/.test(style.position) && style["background-color"] !== "rgba(0, 0, 0, 0)";
      return pushes && !isDoubtful && isOverlay && !isInside(node, upper) &&
        (words || holdsMost(grow(box, SPILL), place));
    });
    return over && this.#candidates[over.candidate];
  }

  #pusherOf({ occurrence, node }: Symptom): EditCandidate | undefined {
    const old = node && this.#pages.partner.get(node), place = boxOf(occurrence);
    const stayed = old?.box && Object.values(old.box).join() === Object.values(node!.box!).join();
    // Text has no box in the record, and a font moves it about inside boxes that stay.
    const pushers = this.#candidates.filter(({ pushes, isDoubtful, load }) =>
      pushes && !isDoubtful && (!stayed || load)
    );
    if (this.#isRepainted(node)) return undefined;
    // What pushes is most often above what it pushed.
    const distance = ({ box }: { box: Box }): number => gapBetween(box, place) + (box.y > place.y ? 1e6 : 0);
    return minBy(pushers, ({ areas }) => areas.reduce((least, one) => Math.min(least, distance(one)), 1e9));
  }
}
