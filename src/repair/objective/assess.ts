/** From a survey to the objective, without the distances that a fault in the content accounts for. */
import { minBy, sum } from "../../collections.ts";
import { isIcon } from "../../design/find_icons.ts";
import { LARGEST_ICON } from "../../design/find_pictures.ts";
import { lengthOf } from "../../design/find_texts.ts";
import type { Survey } from "../../design/survey.ts";
import {
  areaOf,
  AXES,
  distanceBetween,
  type Edges,
  expand,
  extent,
  holds,
  hullOf,
  middle,
  overlap,
  sharedArea,
  SIDES,
} from "../../image/edges.ts";
import type { Typeface } from "../../page/in_page_fonts.ts";
import { type Measured, numbersOf } from "../../page/layout.ts";
import { isInside, lineage } from "../../page/page_tree.ts";
import type { MarkupTrial } from "../page/in_page_readings.ts";
import { Draft } from "../css/draft.ts";
import type { LivePage } from "../page/live_page.ts";
import type { Readings } from "../page/session.ts";
import { type ContentFault, findContentFaults, poorSections, unsettledSections } from "./content.ts";
import { Gauges } from "./gauges.ts";
import { layoutTerms } from "./layout_terms.ts";
import { styleTerms } from "./style_terms.ts";
import { beyond, isWrong, Objective, type Term } from "./term.ts";

/** How one state of the page compares with the design. */
export interface Assessment {
  survey: Survey;
  gauges: Gauges;
  objective: Objective;
  readings: Readings;
  errors: Float64Array;
  faults: ContentFault[];
  /** The elements that get no fixes. */
  poor: number[];
  /** Those whose layout gets none. */
  unsettled: number[];
}

/** Stand-ins are tried for this many of the largest faults, beside the nearest texts and boxes and what holds those. */
const MOST_FAULTS = 8, NEIGHBOURS = 3, LEVELS = 5;
/** A stand-in is believed if it mends about one distance. */
const LEAST_GAIN = 0.8;
/** A copy of an element stands in for what is left over only if it has no more than this many times the area. */
const LARGEST_COPY = 16;
const MOST_TURNS = 40;
/** How far from its neighbour a missing thing may have been. */
const WIDEST_MARGIN = 128;

/** A backdrop, or a picture that is taken out of the flow, pushes nothing. */
function takesRoom({ draws, style }: Measured): boolean {
  return draws === "picture" && !/absolute|fixed/.test(style.position);
}

/**
 * What lies across the edge of a box, runs off one side of the page, or goes on from a picture that is out of the flow,
 * is out of the flow itself and pushes nothing.
 */
function isOrnament({ layout, boxes, frame, root }: Survey, part: Edges): boolean {
  const isAtRim = (side: number): boolean => Math.abs(part[side] - frame.design[side]) <= 3;
  return (root === 0 && isAtRim(0) !== isAtRim(2)) ||
    [...boxes].some(([element, { design, isSeen }]) =>
      (layout.elements[element].draws === "picture" && !takesRoom(layout.elements[element]) &&
        distanceBetween(design, part) <= 4) ||
      SIDES.some((side) =>
        isSeen[side] && part[side % 2] < design[side] - 8 && part[side % 2 + 2] > design[side] + 8 &&
        overlap(part, design, 1 - side % 2) > 0.9 * extent(part, 1 - side % 2) && !holds(part, design)
      )
    );
}

function standInsFor(
  { layout, texts, boxes, root }: Survey,
  { what, design, page, element }: ContentFault,
): MarkupTrial[] {
  const placed = [
    ...[...texts].map(([text, { design }]) => ({ element: layout.texts[text].element, design })),
    ...[...boxes].flatMap(([element, box]) =>
      box.isSeen.some(Boolean) && sharedArea(box.design, design) < areaOf(design) / 2
        ? { element, design: box.design }
        : []
    ),
  ];
  const within = (at: number): number[] =>
    numbersOf(lineage(layout.elements[at])).filter((each) => each > Math.max(1, root)).slice(0, LEVELS);
  if (what === "added") {
    return within(element).filter((at) =>
      !placed.some((each) => isInside(layout.elements[each.element], layout.elements[at]))
    ).map((hidden) => ({
      hidden,
    }));
  }
  const nearest = placed.sort((a, b) => distanceBetween(a.design, design) - distanceBetween(b.design, design)).slice(
    0,
    NEIGHBOURS,
  );
  const size: [number, number] = [extent(design, 0), extent(design, 1)];
  const isAround = (at: number): boolean =>
    holds(
      hullOf(
        placed.filter(({ element }) => isInside(layout.elements[element], layout.elements[at])).map((each) =>
          each.design
        ),
      ),
      design,
    );
  return [...new Set(nearest.flatMap(({ element }) => within(element)))].filter((at) => !isAround(at)).flatMap((
    beside,
  ) =>
    (["before", "after"] as const).flatMap((where) => {
      // One that is put anywhere else would mend some other distance, by chance. A copy may be any of a row's like items.
      const { edges, label, parent } = layout.elements[beside], way = where === "after" ? 1 : -1;
      const inLine = AXES.filter((axis) => overlap(edges, page, 1 - axis) > 0);
      const isNext = inLine.some((axis) =>
        way * (middle(page, axis) - middle(edges, axis)) > 0 &&
        Math.abs(middle(page, axis) - edges[axis + 1 + way]) <= size[axis] + WIDEST_MARGIN
      );
      const isInGrid = parent!.children.some((other) => other.number !== beside && other.label === label);
      const isLikeSized = areaOf(edges) <= LARGEST_COPY * areaOf(design);
      return [
        ...(inLine.length > 0 && isLikeSized) || isInGrid ? [{ beside, where }] : [],
        ...isNext ? [{ beside, where, size }] : [],
      ];
    })
  );
}

/** A distance that the content accounts for is not to be mended, but other edits may not take it much further off. */
function held(term: Term, now: number): Term[] {
  if (term.relation !== "gap" && term.relation !== "inset") return [];
  const error: Term["error"] = (readings) => beyond(term.error(readings), 0, now);
  return [{ ...term, isHeld: true, weight: 1.5, slack: 24, error }];
}

/** The page is in the state that was surveyed. */
export async function assess(live: LivePage, survey: Survey, typefaces: Typeface[]): Promise<Assessment> {
  const { layout, texts } = survey, gauges = new Gauges(survey, typefaces.map(({ family }) => family));
  await live.watch(gauges.watch);
  const faults = findContentFaults(survey, typefaces, false);
  // Another small picture has no outline in common with the page's, so what holds it is measured as if it were empty.
  const otherIcons = new Set(
    faults.flatMap(({ what, element, page }) =>
      what === "picture" && layout.elements[element].tag === "svg" &&
        Math.min(extent(page, 0), extent(page, 1)) <= LARGEST_ICON
        ? element
        : []
    ),
  );
  const boxes = new Map([...survey.boxes].filter(([element]) => !otherIcons.has(element)));
  const readings = await live.read(),
    untouched = live.draft.edits.size > 0 ? await live.read(new Draft()) : readings,
    distances = new Objective(layoutTerms({ ...survey, boxes }, gauges)),
    now = distances.errors(readings);
  const errorsWith = async (standIns: MarkupTrial[]): Promise<Float64Array[]> =>
    (await live.tryMarkup(standIns)).map((layout) => distances.errors(readings, { layout }));

  // Design tools round each label's width up to a whole pixel. The page shows how far that could move each thing.
  const labels = [...texts].flatMap(([text, { lines }]) =>
    lines.length === 1 && layout.texts[text].isNode ? layout.texts[text].element : []
  );
  const [drifted] = await errorsWith([{ widened: [...new Set(labels)], by: 0.25 }]);
  distances.terms.forEach((term, i) =>
    term.quantity === "x" && !/wrap|lines|order/.test(term.relation!) &&
    (term.slack += Math.min(12, 4 * Math.abs(drifted[i] - now[i])))
  );

  const turns = distances.terms.filter(({ relation }, i) => relation === "order" && now[i] > 0).slice(0, MOST_TURNS);
  (await live.tryMarkup(turns.map(({ ends }) => ({ hidden: ends![1] })))).forEach((without, k) => {
    // What is hidden has no place, and must not seem to have gone to the corner.
    const isHidden = (element: number): boolean =>
      isInside(layout.elements[element], layout.elements[turns[k].ends![1]]);
    for (
      const at of [
        ...[...texts.keys()].filter((text) => isHidden(layout.texts[text].element)).map((text) => gauges.textAt(text)),
        ...[...survey.boxes.keys()].filter(isHidden).map((element) => gauges.edgesAt(element)),
      ]
    ) for (const side of SIDES) without[at + side] = readings.layout[at + side];
    const errors = distances.errors(readings, { layout: without });
    const isTurned = (element: number): boolean =>
      turns[k].ends!.some((end) => isInside(layout.elements[element], layout.elements[end]));
    distances.terms.forEach((term, i) => {
      const isBetween = term.container === turns[k].container && term.elements.some(isTurned);
      if (term.relation !== "order" && (isBetween || Math.abs(errors[i] - now[i]) > 0.3)) {
        (term.waitsFor ??= []).push(turns[k]);
      }
    });
  });

  const poor = poorSections(survey), excused = new Set<Term>();
  const excuse = (errors: Float64Array): void =>
    distances.terms.forEach((term, i) => Math.abs(errors[i] - now[i]) > 0.3 && excused.add(term));
  const reworded = faults.flatMap(({ what, text }) =>
    (what === "text" || what === "font") && text !== undefined ? text : []
  );
  if (reworded.length > 0) {
    excuse(
      (await errorsWith([{ widened: [...new Set(reworded.map((text) => layout.texts[text].element))], by: 3 }]))[0],
    );
  }
  const lacking = faults.filter(({ what, text, design }) =>
    (what === "removed" && !isOrnament(survey, design)) || what === "added" ||
    (text !== undefined && !texts.has(text))
  );
  for (
    const fault of lacking.filter(({ what }) => what === "removed" || what === "added").sort((a, b) =>
      areaOf(b.design) - areaOf(a.design)
    ).slice(0, MOST_FAULTS)
  ) {
    const standIns = standInsFor(survey, fault),
      tried = await errorsWith(standIns),
      best = minBy(tried, (errors) => distances.loss(errors));
    if (!best || distances.loss(best) >= distances.loss(now) - LEAST_GAIN) continue;
    excuse(best);
    // The stand-in says which element lacks it. Among like items, it could be any of them.
    const standIn = standIns[tried.indexOf(best)];
    if (!("beside" in standIn)) continue;
    const { parent, label, edges } = layout.elements[standIn.beside],
      like = parent!.children.filter((other) => other.label === label);
    fault.element = parent!.number;
    fault.page = like.length > 1 && !standIn.size
      ? hullOf(like.map(({ edges }) => edges))
      : holds(expand(edges, 64), fault.page)
      ? fault.page
      : edges;
  }
  // What the design has where a picture was only guessed to be is as good as missing.
  const unplaced = survey.leftovers.filter(({ in: where, picture, isSmooth }) =>
    where !== "page" && !isSmooth && picture !== undefined && takesRoom(layout.elements[picture]) &&
    !survey.boxes.get(picture)!.isSeen.some(Boolean)
  );
  // With its margins, a thing takes up no more than a few times its own size.
  const crosses = ({ span, quantity }: Term, error: number): boolean =>
    span !== undefined &&
    [...lacking, ...unplaced].some(({ design }) =>
      sharedArea(expand(span, 0.5), design) > 0.2 * Math.min(areaOf(span), areaOf(design)) &&
      Math.abs(error) <= 40 + 4 * extent(design, Number(quantity === "y"))
    );
  // What such a thing would push is no more to be mended than the gap that it belongs in.
  const holes = distances.terms.filter((term, i) =>
    term.relation === "gap" && now[i] < -term.slack && !excused.has(term) && crosses(term, now[i])
  ).slice(0, MOST_FAULTS);
  for (
    const errors of await errorsWith(holes.map(({ ends }) => ({ beside: ends![0], where: "after", size: [8, 8] })))
  ) {
    excuse(errors);
  }
  const isIn = (sections: number[], { elements }: Term): boolean =>
    elements.some((element) =>
      sections.some((section) => isInside(layout.elements[element], layout.elements[section]))
    );
  const isPoor = (term: Term): boolean => isIn(poor, term), unsettled = unsettledSections(survey, faults);
  // Another icon of a font, or one that is turned, has no baseline in common with the page's.
  const isWhollyOther = (text: number): boolean =>
    texts.get(text)?.otherWords.length === 1 &&
    isIcon(layout.texts[text]);
  const lost = new Set(faults.flatMap(({ font, text }) => font ? text! : []));
  // Other words further on, or another face, leave a text's start where it is.
  const startsAlike = (text: number): boolean => {
    const { words = [], otherWords = [], isOtherFace } = texts.get(text) ?? {};
    return words[0] === 0 && (isOtherFace || otherWords[0] > 0);
  };
  // A page that is set in a stand-in font is laid out by that font's measures.
  const isInStandIn = sum([...layout.texts.keys()], (i) => lengthOf(layout.texts[i]) * (lost.has(i) ? 1 : -1)) > 0;
  const isUnsure = (term: Term): boolean =>
    isInStandIn || isPoor(term) || isIn(unsettled, term) ||
    term.texts.some((text) =>
      reworded.includes(text) &&
      (isWhollyOther(text) || (term.quantity === "x" && (term.lineEnds?.includes(text) || !startsAlike(text))))
    );
  const terms = [
    ...distances.terms.flatMap((term, i) =>
      isUnsure(term)
        ? []
        : excused.has(term) || (isWrong(term, now[i]) && crosses(term, now[i]))
        ? held(term, now[i])
        : term
    ),
    ...styleTerms(survey, gauges, { now: readings, untouched }, typefaces, live.scale).filter((term) =>
      term.isHeld ||
      (!isPoor(term) && !(term.channel === "type" && term.quantity !== "family" && lost.has(term.texts[0])))
    ),
  ];
  const objective = new Objective(terms), errors = objective.errors(readings);
  const isOtherwiseRight = faults.every(({ what }) => what === "picture") &&
    terms.every((term, i) => !isWrong(term, errors[i]));
  return {
    survey,
    gauges,
    objective,
    readings,
    errors,
    poor,
    unsettled,
    faults: isOtherwiseRight ? findContentFaults(survey, typefaces, true) : faults,
  };
}
