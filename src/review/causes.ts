/**
 * One list from two sources. The pixels say where something changed, and the records say what was edited. Each place of
 * each cause goes to the edit that fits it best, so one edit is one item however many causes show it, and what no edit
 * explains is an item that says so.
 */
import type { Cause, CauseKind } from "../changes/cause.ts";
import { append, minBy, sum } from "../collections.ts";
import { INHERITED } from "../page/css_properties.ts";
import { listDomEdits } from "./edits/dom_edits.ts";
import { identify } from "./edits/geometry.ts";
import type { PageNode } from "../page/page_tree.ts";
import type { PairedPages } from "./edits/paired_pages.ts";
import type { Sight } from "./edits/visibility.ts";
import { listStyleEdits } from "./edits/style_edits.ts";
import { area, type Box, gapBetween, grow, intersect, union } from "../image/box.ts";
import { describeExplained, describeUnexplained } from "../present/causes.ts";
import { keptBoxes } from "../present/spots.ts";
import type { Sides } from "../results/placing.ts";
import type { NamedElement, ReviewCause } from "../results/review.ts";
import type { Suspect } from "./suspects.ts";

const MAX_CAUSES = 12;
const MAX_PLACES = 8;
const MAX_EDITS = 5;
const MAX_ELEMENTS = 3;

/** What these show is in no record. */
const OPAQUE_TAG = /^(img|canvas|video|iframe|object|embed)$/;

/** Properties by which an element changes a picture inside it. */
const ALTERS_PICTURES = /opacity|filter|transform|rotate|scale|blend|clip|mask|radius|overflow|display|visibility/;

/** An edit of another kind than a place's explains it only if it is of that element, or their boxes overlap so much. */
const CLOSE_FIT = 0.1;

/** Edits of these kinds show in an element's ink, which may be a small part of its box. */
const OF_INK: CauseKind[] = ["color", "text", "font", "text-size", "text-weight", "letter-spacing"];

/** One place of a cause, with that cause's rank. */
interface Sighting {
  cause: ReviewCause;
  rank: number;
  /** In the capture. */
  place: Box;
  sides: Sides;
  /** The element that fits it best. */
  node?: PageNode;
}

/** Intersection over union. */
function fit(a: Box, b: Box): number {
  const shared = area(intersect(a, b));
  return shared && shared / (area(a) + area(b) - shared);
}

function holds(outer: PageNode, inner: PageNode | undefined): boolean {
  while (inner && inner !== outer) inner = inner.parent;
  return inner === outer;
}

function nodeAt(place: Box, shown: PageNode[]): PageNode | undefined {
  const picture = shown.find(({ tag, shown }) =>
    OPAQUE_TAG.test(tag) && area(intersect(shown!, place)) > 0.9 * area(place)
  );
  const best = minBy(shown, (node) => -fit(node.shown!, place));
  const isOverPicture = best && picture && !holds(best, picture) &&
    fit(best.shown!, place) > fit(picture.shown!, place);
  return picture && !isOverPicture ? picture : best && fit(best.shown!, place) > 0 ? best : undefined;
}

class Inquiry {
  readonly #suspects: Suspect[];
  readonly #pages: PairedPages;
  readonly #sight: Sight;

  constructor(suspects: Suspect[], pages: PairedPages, sight: Sight) {
    this.#suspects = suspects;
    this.#pages = pages;
    this.#sight = sight;
  }

  /** The edit that a place shows, or failing that the one that pushed what is there. */
  blame(sighting: Sighting): Suspect | undefined {
    const scores = this.#suspects.map((suspect) => ({ suspect, score: this.#score(suspect, sighting) }));
    const best = (isDoubtful: boolean): Suspect | undefined =>
      minBy(
        scores.filter(({ suspect, score }) => score > 0 && !!suspect.isDoubtful === isDoubtful),
        ({ score }) => -score,
      )
        ?.suspect;
    return best(false) ?? this.#pusherOf(sighting) ?? best(true);
  }

  /** Whether a style edit seemed to show only because something else changed inside its element. */
  isBystander({ styles, nodes, load }: Suspect, sightings: Sighting[]): boolean {
    const others = sightings.filter(({ node }) =>
      node && !nodes.includes(node) && nodes.some((own) => holds(own, node))
    )
      .map(({ node, place }) => grow(this.#isRepainted(node) ? node.shown! : place, 2));
    return !load && styles.length > 0 && others.length > 0 &&
      !styles.some(({ node, property, pseudo }) => this.#sight.showsStyle(node, property, pseudo, others));
  }

  /** Whether a node is a picture that kept its size and shows something else. */
  #isRepainted(node: PageNode | undefined): node is PageNode {
    const old = node && OPAQUE_TAG.test(node.tag) ? this.#pages.partner.get(node)?.box : undefined;
    return !!old && old.width === node!.box!.width && old.height === node!.box!.height &&
      this.#sight.looksOtherwise(node!);
  }

  #score({ areas, kinds, pushes, styles, isDoubtful }: Suspect, { cause, place, node }: Sighting): number {
    const picture = this.#isRepainted(node) ? node : undefined;
    if (picture && isDoubtful) return 0;
    const reachesIn = !picture || styles.some(({ property, to }) => ALTERS_PICTURES.test(property) || to === cause.to);
    let best = 0, isOwn = false;
    const isInherited = !!node?.text && styles.some(({ property }) => INHERITED.has(property));
    for (const { node: own, box } of areas) {
      if (!reachesIn && own !== picture && holds(own, picture)) continue;
      const overlap = fit(box, place);
      best = Math.max(best, overlap);
      isOwn ||= overlap > 0 && (own === node || isInherited && holds(own, node));
    }
    const isAlike = kinds.includes(cause.what);
    if (styles.some(({ from, to }) => from === cause.from && to === cause.to)) return 100 * best;
    if (isAlike || isDoubtful) return 10 * best;
    return isOwn || best >= CLOSE_FIT || cause.what === "other" || pushes && cause.what !== "color" ? best : 0;
  }

  #pusherOf({ place, node }: Sighting): Suspect | undefined {
    const old = node && this.#pages.partner.get(node);
    const stayed = old?.box && Object.values(old.box).join() === Object.values(node!.box!).join();
    // Text has no box in the record, and a font moves it about inside boxes that stay.
    const candidates = this.#suspects.filter(({ pushes, isDoubtful, load }) =>
      pushes && !isDoubtful && (!stayed || load)
    );
    if (this.#isRepainted(node)) return undefined;
    // What pushes is most often above what it pushed.
    const distance = ({ box }: { box: Box }): number => gapBetween(box, place) + (box.y > place.y ? 1e6 : 0);
    return minBy(candidates, ({ areas }) => areas.reduce((least, one) => Math.min(least, distance(one)), 1e9));
  }

  /** Pictures that show something else, though nothing behind or around them was restyled to that effect. */
  repaintedAmong(nodes: PageNode[]): PageNode[] {
    const around = this.#suspects.flatMap(({ styles }) => styles)
      .filter(({ property }) => property.startsWith("background") || ALTERS_PICTURES.test(property));
    return nodes.filter((node) => this.#isRepainted(node) && !around.some((edit) => holds(edit.node, node)));
  }

  elementsOf(nodes: PageNode[], removed: Set<PageNode> = new Set()): NamedElement[] {
    const { baseline, capture } = this.#pages;
    return [...new Set(nodes)].slice(0, MAX_ELEMENTS).map((node) =>
      identify(node, removed.has(node) ? baseline : capture)
    );
  }

  /** Where an element is on each side that shows it. */
  #sidesOf(node: PageNode, isRemoved: boolean): Sides {
    const [old, now] = isRemoved ? [node] : [this.#pages.partner.get(node), node];
    const [source, target] = [old, now].map((one) => one && (one.shown ?? this.#sight.placeOf(one) ?? undefined));
    return { source, target };
  }

  explained(suspect: Suspect, sightings: Sighting[]): ReviewCause {
    const { styles, dom, restyled, nodes, kinds, load } = suspect, pages = this.#pages;
    const removed = new Set(dom.filter(({ kind }) => kind === "removed").map(({ node }) => node));
    const holdsMost = (box: Box, place: Box): boolean => 2 * area(intersect(box, place)) >= area(place);
    const own = sightings.filter(({ cause, place }) =>
      kinds.includes(cause.what) && suspect.areas.some(({ box }) => holdsMost(box, place))
    );
    const ofNodes = nodes.map((node) => this.#sidesOf(node, removed.has(node))).filter(({ source, target }) =>
      source ?? target
    );
    // An inherited edit shows in what its element holds, and so does one to its words. The pixels find those.
    const isInside = OF_INK.includes(kinds[0]) ||
      sum(ofNodes, ({ source, target }) => area(target ?? source!)) > 20 * sum(own, ({ place }) => area(place));
    const found = ofNodes.flatMap((sides) => {
      const { source, target } = sides;
      const ink = isInside && source && target
        ? own.filter(({ place }) => holdsMost(union(source, target), place))
        : [];
      return ink.length > 0 ? ink.map((sighting) => sighting.sides) : [sides];
    });
    const boxes = found.length > 0 ? [...new Set(found)] : sightings.map(({ sides }) => sides);
    const lacks = (side: keyof Sides): boolean => boxes.length > 0 && boxes.every((sides) => !sides[side]);
    const seen = own.find(({ cause }) => cause.what === kinds[0])?.cause;
    const { edits: styleEdits, omitted } = listStyleEdits(styles, pages, MAX_EDITS);
    const domEdits = listDomEdits(dom, pages, MAX_EDITS);
    const cause = {
      // As with `display: none`.
      what: lacks("target") ? "removed" : lacks("source") ? "added" : kinds[0] ?? "other",
      ...seen && { from: seen.from, to: seen.to, of: seen.of, axis: seen.axis },
      count: Math.max(boxes.length, nodes.length),
      places: boxes.slice(0, MAX_PLACES).map(({ source, target }) => target ?? source!),
      boxes: keptBoxes(boxes),
      elements: this.elementsOf(nodes, removed),
      ...styleEdits.length > 0 && { styleEdits },
      ...domEdits.length > 0 && { domEdits },
      editsOmitted: omitted + dom.length - domEdits.length || undefined,
      failedLoad: load,
      ...sightings.length > 0 && sightings.every(({ cause }) => cause.faint) && { faint: true as const },
    };
    return { ...cause, description: describeExplained(cause, restyled.length) };
  }

  /** `isChecked` is false where the records are too few to say that nothing was edited. */
  unexplained(sightings: Sighting[], isChecked: boolean): ReviewCause {
    const [{ cause, node }] = sightings, places = sightings.map(({ place }) => place).slice(0, MAX_PLACES);
    const isWhole = sightings.length === cause.boxes!.length && sightings.every((one) => one.cause === cause);
    const elements = this.elementsOf(
      sightings.flatMap(({ node }) => node && !/^(html|body)$/.test(node.tag) ? node : []),
    );
    const tag = node && OPAQUE_TAG.test(node.tag) ? node.tag : undefined;
    const item: ReviewCause = {
      // What the pixels make of a photograph or a chart, in terms of boxes and text, would only mislead.
      ...isWhole && !tag ? cause : {
        what: tag ? "picture" : cause.what,
        count: sightings.length,
        places,
        boxes: keptBoxes(sightings.map(({ sides }) => sides)),
        description: "",
      },
      ...elements.length > 0 && { elements },
      ...isChecked && { unexplained: true },
    };
    return { ...item, description: describeUnexplained(item, tag) };
  }
}

export interface CauseList {
  causes: ReviewCause[];
  causesOmitted?: number;
  /** The edits that are in it, listed or not. */
  blamed: Suspect[];
}

export function listCauses(
  seen: ReviewCause[],
  suspects: Suspect[],
  { pages, sight, isChecked, isCut }: { pages: PairedPages; sight: Sight; isChecked: boolean; isCut: boolean },
): CauseList {
  const inquiry = new Inquiry(suspects, pages, sight);
  // Later nodes go first, so that a child beats an equal parent.
  const shown = pages.capture.nodes.filter(({ shown }) => shown).reverse();
  const explained = new Map<Suspect, Sighting[]>(
    suspects.filter(({ isDoubtful }) => !isDoubtful).map((one) => [one, []]),
  );
  const unexplained = new Map<Cause | PageNode, Sighting[]>();
  const sightings: Sighting[] = [];
  // The pixels list only their first causes and places, and a chart must not be lost among the rest.
  const isListed = ({ shown }: PageNode): boolean =>
    seen.flatMap(({ boxes }) => boxes!).some(({ target }) => 2 * area(intersect(shown!, target!)) > area(target!));
  const unlisted = isCut ? inquiry.repaintedAmong(shown).filter((node) => !isListed(node)) : [];
  const ofPictures = unlisted.map((node): ReviewCause => ({
    what: "picture",
    count: 1,
    places: [node.shown!],
    boxes: [{ source: pages.partner.get(node)!.box, target: node.shown }],
    description: "",
  }));
  [...seen, ...ofPictures].forEach((cause, rank) => {
    for (const sides of cause.boxes!) {
      const place = sides.target!,
        node = nodeAt(place, shown),
        sighting = { cause, rank, place, sides, node },
        suspect = inquiry.blame(sighting);
      sightings.push(sighting);
      if (suspect) append(explained, suspect, sighting);
      else {append(
          unexplained,
          node && (OPAQUE_TAG.test(node.tag) || cause.places.length === 1) ? node : cause,
          sighting,
        );}
    }
  });
  for (const [suspect, own] of explained) {
    if (own.length === 0 && inquiry.isBystander(suspect, sightings)) explained.delete(suspect);
  }
  // Edits to one element are told together, and its content before its style.
  const ranks = new Map<PageNode, number>();
  for (const [{ nodes }, [first]] of explained) {
    if (first && nodes.length === 1) ranks.set(nodes[0], Math.min(first.rank, ranks.get(nodes[0]) ?? Infinity));
  }
  const rankOf = (suspect: Suspect): number =>
    (suspect.nodes.length === 1 ? ranks.get(suspect.nodes[0]) : explained.get(suspect)![0]?.rank) ?? Infinity;
  const items = [
    ...[...explained].sort(([a], [b]) => Math.sign(a.styles.length) - Math.sign(b.styles.length)).map((
      [suspect, sightings],
    ) => ({
      rank: suspect.load ? -1 : rankOf(suspect),
      make: () => inquiry.explained(suspect, sightings),
    })),
    ...[...unexplained.values()].map((sightings) => ({
      rank: sightings[0].rank,
      make: () => inquiry.unexplained(sightings, isChecked),
    })),
  ].sort((a, b) => a.rank - b.rank || 0);
  return {
    causes: items.slice(0, MAX_CAUSES).map(({ make }) => make()),
    causesOmitted: Math.max(0, items.length - MAX_CAUSES) || undefined,
    blamed: [...explained.keys()],
  };
}
