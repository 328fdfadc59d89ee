/** What differs in the content itself, which no stylesheet can mend: words, pictures, and what is missing or extra. */
import { DisjointSets, minBy, sum } from "../../collections.ts";
import { edgesOf, lengthOf } from "../../design/find_texts.ts";
import type { DesignBox, EdgesPair, Leftover, Survey } from "../../design/survey.ts";
import { overlapCoefficient } from "../../image/box.ts";
import {
  areaOf,
  distanceBetween,
  type Edges,
  expand,
  extent,
  holds,
  hullOf,
  outward,
  overlap,
  sharedArea,
  SIDES,
  toBox,
} from "../../image/edges.ts";
import type { Typeface } from "../../page/in_page_fonts.ts";
import { closest, isInside, lineage } from "../../page/page_tree.ts";

export interface ContentFault extends EdgesPair {
  what: "text" | "font" | "picture" | "added" | "removed" | "other";
  element: number;
  text?: number;
  /** For `text`: the page's words that the design lacks, if it has the others. */
  words?: string;
  /** For `font`: the one that did not load. */
  font?: string;
}

/** The parts of one missing element are no further apart than this. */
const PART_GAP = 20;
/** A text that fits better than this is in the design's typeface. */
const SAME_FACE = 0.9;

function smallestAround({ layout: { elements }, root }: Survey, edges: Edges): number {
  const around = [...elements.keys()].filter((at) =>
    at >= root && elements[at].isShown && holds(elements[at].edges, edges, 3)
  );
  return minBy(around.reverse(), (at) => areaOf(elements[at].edges)) ?? root;
}

/** The faults in texts that were found, or whose font is missing. */
function textFaults({ layout, texts, root }: Survey, typefaces: Typeface[]): ContentFault[] {
  const lost = typefaces.filter(({ family, missing }) => {
    const own = [...layout.texts.keys()].filter((i) =>
      layout.texts[i].font.family === family && layout.texts[i].words.length > 0 &&
      isInside(layout.elements[layout.texts[i].element], layout.elements[root])
    );
    // A stand-in can be spaced out until it fits, which the design's own typeface does not need.
    const fits = (i: number): boolean => {
      const found = texts.get(i);
      return found?.font.family === family && found.score >= SAME_FACE &&
        Math.abs(found.font.tracking - layout.texts[i].font.tracking) < 0.015;
    };
    return missing && sum(own, (i) => lengthOf(layout.texts[i]) * (fits(i) ? 1 : -1)) < 0;
  });
  return layout.texts.flatMap((own, text): ContentFault[] => {
    const found = texts.get(text),
      { element, words, font } = own,
      missing = lost.find(({ family }) => family === font.family)?.missing;
    if (words.length === 0 || !isInside(layout.elements[element], layout.elements[root])) return [];
    const pair = found ?? { page: edgesOf(own), design: edgesOf(own) },
      fault = { page: pair.page, design: pair.design, element, text };
    if (missing) return [{ ...fault, what: "font", font: missing }];
    if (!found) return [];
    if (found.isOtherFace) return [{ ...fault, what: "font" }];
    const others = found.otherWords.map((word) => words[word]);
    return others.length > 0
      ? [{
        ...fault,
        what: "text",
        page: hullOf(others.map(({ edges }) => edges)),
        words: others.map(({ text }) => text).join(" "),
      }]
      : [];
  });
}

/** The picture that a part of the design goes on from, past a side of it that was not seen there. */
function pictureRunningOn({ layout, boxes }: Survey, part: Edges): [number, DesignBox] | undefined {
  return [...boxes].find(([element, { design, isSeen, picture }]) =>
    element > 1 && picture && layout.elements[element].draws && SIDES.some((side) => {
      const across = 1 - side % 2, beyond = outward(side) * (part[side ^ 2] - design[side]);
      return !isSeen[side] && beyond >= -2 && beyond <= 0.15 * extent(design, side % 2) &&
        overlap(design, part, across) >= 0.8 * extent(part, across);
    })
  );
}

function classify(survey: Survey, leftover: Leftover, known: ContentFault[]): ContentFault | undefined {
  const { layout, texts, boxes } = survey, { page, design, picture } = leftover, pair = { page, design };
  const touches = (fault: ContentFault): boolean => {
    const { size } = layout.texts[fault.text!].font, own = texts.get(fault.text!);
    return own
      ? leftover.in === "page" || distanceBetween(expand(own.design, 2 * size, 0.3 * size), design) === 0
        ? distanceBetween(expand(own.page, 2 * size, size), page) === 0
        : false
      : sharedArea(expand(fault.page, size), page) > 0;
  };
  if (known.some(touches)) return undefined;
  // Ink that goes on from a word, as a minus sign or an ending does, is part of it.
  const continued = leftover.in !== "page" &&
    [...texts].find(([, { inks, font }]) =>
      extent(design, 1) < 1.3 * font.size + 2 &&
      inks.some((ink) => overlap(ink, design, 1) > 0 && overlap(ink, design, 0) > -0.15 * font.size - 1)
    );
  if (continued) {
    return {
      ...pair,
      page: continued[1].page,
      what: "text",
      element: layout.texts[continued[0]].element,
      text: continued[0],
    };
  }
  const lost = leftover.in === "design" ? -1 : layout.texts.findIndex((text, i) =>
    !texts.has(i) &&
    text.words.some(({ edges }) => overlapCoefficient(toBox(edges), toBox(page)) > 0.3)
  );
  if (survey.unsearched.includes(lost)) return { ...pair, what: "other", element: layout.texts[lost].element };
  if (lost >= 0 && (picture === undefined || layout.elements[picture].draws === "backdrop")) {
    const { element, font, pseudo } = layout.texts[lost],
      isTextThere = leftover.in === "both" && extent(design, 1) < extent(page, 1) + 2 * font.size;
    return {
      ...pair,
      what: leftover.in === "page" ? "added" : !isTextThere ? "other" : pseudo === "::before" ? "picture" : "text",
      element,
      text: lost,
    };
  }
  if (
    picture !== undefined &&
    (layout.elements[picture].draws === "picture" ||
      survey.leftovers.some((each) => each.picture === picture && (each.in === "both" || each.isSmooth)))
  ) {
    const box = boxes.get(picture)!;
    // One that was found whole at another size has other pixels for that reason.
    const isResized = box.picture && box.isSeen.every(Boolean) &&
      (box.isCutOut || holds(box.design, box.picture, 2) && holds(box.picture, box.design, 2)) &&
      Math.abs(Math.log(areaOf(box.design) / areaOf(box.page))) > 0.25;
    if (isResized) return undefined;
    const isThere = leftover.in !== "page" || box.picture || box.isSeen.some(Boolean);
    return { page: box.page, design: box.design, what: isThere ? "picture" : "added", element: picture };
  }
  const longer = leftover.in === "design" && pictureRunningOn(survey, design);
  if (longer) return { page: longer[1].page, design: longer[1].design, what: "picture", element: longer[0] };
  return {
    ...pair,
    what: leftover.in === "both" || leftover.isSmooth ? "other" : leftover.in === "page" ? "added" : "removed",
    element: smallestAround(survey, page),
  };
}

/** `withTones` adds areas that differ only in tone, which say little while anything else is wrong. */
export function findContentFaults(survey: Survey, typefaces: Typeface[], withTones: boolean): ContentFault[] {
  const { layout, root, boxes, frame } = survey, known = textFaults(survey, typefaces);
  const isInScope = (leftover: Leftover): boolean =>
    root === 0 ||
    (sharedArea(leftover.design, frame.design) > 0 &&
      holds(
        expand(layout.elements[root].edges, leftover.in === "design" ? 0.25 * extent(frame.design, 1) : 2),
        leftover.page,
      ));
  const found = survey.leftovers.filter((leftover) => isInScope(leftover) && (withTones || !leftover.isSmooth)).flatMap(
    (leftover) => classify(survey, leftover, known) ?? [],
  );
  const broken = [...boxes].flatMap(([element, { page, design }]): ContentFault[] =>
    layout.elements[element].isBroken ? [{ what: "picture", element, page, design }] : []
  );
  const faults = [...known, ...broken, ...found], sets = new DisjointSets(faults.length);
  faults.forEach((fault, i) =>
    faults.slice(0, i).forEach((other, j) => {
      const isSame = /removed|added|other/.test(fault.what)
        ? distanceBetween(fault.design, other.design) <= PART_GAP
        : fault.element === other.element && fault.text === other.text;
      if (fault.what === other.what && isSame) sets.join(i, j);
    })
  );
  return sets.groups(faults).map((group) => ({
    ...group[0],
    page: hullOf(group.map(({ page }) => page)),
    design: hullOf(group.map(({ design }) => design)),
  }));
}

/** The boxes that are laid out around a large picture which was not found, and so have no sure distances. */
export function unsettledSections({ layout, boxes, root }: Survey, faults: ContentFault[]): number[] {
  return faults.flatMap(({ what, element }) => {
    const box = boxes.get(element), { elements } = layout;
    if (what !== "picture" || !box || box.picture || box.isSeen.filter(Boolean).length >= 3) return [];
    const holder = closest(elements[element].parent, ({ number, draws }) => number > Math.max(1, root) && draws);
    return holder && areaOf(box.page) >= 0.2 * areaOf(holder.edges) ? holder.number : [];
  });
}

/** The parts of the page in which most of the text was not found, so that what was says little. */
export function poorSections({ layout, texts, root }: Survey): number[] {
  const { elements } = layout, counts = elements.map(() => ({ all: 0, found: 0 }));
  layout.texts.forEach((text, i) => {
    for (const { number: at } of text.words.length > 0 && text.isNode ? lineage(elements[text.element]) : []) {
      counts[at].all++, counts[at].found += Number(texts.get(i)?.hasType ?? false);
    }
  });
  const sizeable = [...counts.keys()].filter((at) => counts[at].all >= 3 && isInside(elements[at], elements[root])),
    isPoor = (at: number): boolean => 2 * counts[at].found < counts[at].all;
  const poor = sizeable.filter((at) =>
    sizeable.every((inner) => !isInside(elements[inner], elements[at]) || isPoor(inner))
  );
  return poor.filter((at) => !poor.includes(elements[at].parent?.number ?? -1));
}
