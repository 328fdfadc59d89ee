/** An assessment as causes: what differs, on which elements, and by how much. */
import { append, median, sum } from "../collections.ts";
import type { Rgb } from "../image/canvas.ts";
import type { Border } from "../align/rims.ts";
import { hexOf } from "../design/layers.ts";
import { areaOf, type Edges, extent, mapEdges, toBox } from "../image/edges.ts";
import type { Layout } from "../page/layout.ts";
import { Selectors } from "../page/selectors.ts";
import type { ElementName, PageFinding } from "../results/match.ts";
import { oneLine } from "../text.ts";
import type { Assessment } from "./objective/assess.ts";
import type { ContentFault } from "./objective/content.ts";
import { isWrong, type Term } from "./objective/term.ts";
import { roleOf } from "../page/roles.ts";

/** A finding, and the terms that it stands for. */
export interface Explained {
  finding: PageFinding;
  terms: number[];
}

type FindingFacts = Omit<PageFinding, "places" | "elements">;

export function nameOf(layout: Layout, element: number, words?: string): ElementName {
  const own = layout.elements[element], { label, tag } = own, text = oneLine(words ?? label, words ? 200 : 40);
  return {
    selector: oneLine(Selectors.like(own), 160),
    role: roleOf(own),
    tag,
    ...text && { text },
  };
}

const rounded = (value: number, step: number = 1): number => Number((Math.round(value / step) * step).toFixed(2)) + 0;

function styleFacts(term: Term, error: number, { readings, survey }: Assessment): FindingFacts {
  const { quantity, wanted } = term, present = term.present?.(readings) ?? Number(wanted) + error;
  const lengths = (step: number): Pick<FindingFacts, "from" | "to"> => ({
    from: rounded(Number(wanted), term.isExact ? 0.01 : step),
    to: rounded(Number(present), 0.01),
  });
  switch (quantity) {
    case "size":
      return { what: "text-size", property: "font-size", ...lengths(1) };
    case "weight":
      return { what: "text-weight", property: "font-weight", ...lengths(1) };
    case "tracking":
      return { what: "letter-spacing", property: "letter-spacing", ...lengths(0.1) };
    case "leading":
      return { what: "line-height", property: "line-height", ...lengths(1) };
    case "family":
      return { what: "font", property: "font-family", from: String(wanted), to: String(present) };
    case "case":
      return { what: "font", property: "text-transform", from: "uppercase", to: "none" };
    case "radius":
      return { what: "radius", property: "border-radius", ...lengths(1) };
    case "shadow":
      return { what: "shadow", property: "box-shadow", to: survey.layout.elements[term.container].style["box-shadow"] };
    case "border": {
      const [design, page] = [wanted, present] as Border[];
      return design.width === page.width
        ? { what: "color", of: "border", property: "border-color", from: hexOf(design.color), to: hexOf(page.color) }
        : { what: "size", of: "border", property: "border-width", from: design.width, to: page.width };
    }
    default:
      return {
        what: "color",
        of: quantity === "ink" ? "text" : "fill",
        property: quantity === "ink" ? "color" : "background-color",
        from: hexOf(wanted as Rgb),
        to: hexOf(present as Rgb),
      };
  }
}

function distanceFacts(
  term: Term,
  error: number,
  { readings, survey: { layout, boxes, frame } }: Assessment,
): FindingFacts {
  const { relation, side, container, ends } = term,
    axis = term.quantity as "x" | "y",
    wanted = Number(term.wanted);
  const values = { axis, from: rounded(wanted), to: rounded(wanted + error) },
    box = boxes.get(container),
    across = Number(axis === "y");
  const other = ends && nameOf(layout, ends[0]);
  if (relation === "wrap") return { what: "size", relation, axis, from: wanted, to: Number(term.present!(readings)) };
  if (relation === "lines") {
    const keyword = (share: number): string => share < 0.25 ? "left" : share < 0.75 ? "center" : "right";
    return { what: "moved", property: "text-align", from: keyword(wanted), to: keyword(wanted + error) };
  }
  if (relation === "order") return { what: "moved", relation: "order", axis, other };
  const sizes = container === 0
    ? { design: frame.design, page: [0, 0, layout.width, layout.height] as Edges }
    : box?.isSeen[across] && box.isSeen[across + 2]
    ? box
    : undefined;
  const isSize = relation === "extent" ||
    (relation === "inset" && side! >= 2 && sizes &&
      Math.abs(extent(sizes.page, across) - extent(sizes.design, across)) >= 1 &&
      Math.abs(extent(sizes.page, across) - extent(sizes.design, across) - error) <= 1.5 &&
      Math.min(wanted, wanted + error) > layout.elements[container].padding[side!] + 12);
  if (isSize) {
    return {
      what: "size",
      relation: "extent",
      axis,
      from: rounded(extent(sizes!.design, across)),
      to: rounded(extent(sizes!.page, across)),
    };
  }
  return { what: relation === "gap" || relation === "inset" ? "space" : "moved", relation, side, ...values, other };
}

/** What to call a term's subject, and where it is in the page and in the design. */
function subjectOf(
  term: Term,
  facts: FindingFacts,
  { survey: { layout, texts, boxes } }: Assessment,
): { element: number; page: Edges; design: Edges } {
  const element = facts.relation === "extent"
    ? term.container
    : term.ends && term.ends[1] !== term.container
    ? term.ends[1]
    : term.elements[0];
  const pair = (element === term.elements[0] && texts.get(term.texts[0])) || boxes.get(element),
    { edges } = layout.elements[element];
  return { element, page: pair?.page ?? edges, design: pair?.design ?? edges };
}

function faultFacts({ what, font, words, element }: ContentFault, layout: Layout): FindingFacts {
  return {
    what,
    ...font && { property: "font-family", unloaded: font },
    ...what === "picture" && layout.elements[element].isBroken && { unloaded: "" },
    ...words && { words },
  };
}

function gather(
  layout: Layout,
  facts: FindingFacts,
  subjects: { element: number; page: Edges; design: Edges; words?: string }[],
): PageFinding {
  const names = new Map(subjects.map(({ element, words }) => [element, nameOf(layout, element, words)]));
  const places = new Map(
    subjects.map(({ page, design }) => [page.join(), { source: toBox(design), target: toBox(page) }]),
  );
  return { ...facts, elements: [...names.values()], places: [...places.values()] };
}

/** `fixOf` gives the fix that mends a term, if any. All that one fix mends is one cause. */
export function explain(
  assessment: Assessment,
  width: number,
  fixOf: (term: number) => { key: unknown; property: string } | undefined = () => undefined,
): Explained[] {
  const { objective: { terms }, errors, faults, survey } = assessment, { layout } = survey;
  const wrong = [...terms.keys()].filter((i) => !terms[i].isHeld && isWrong(terms[i], errors[i]));
  // Wrong type explains the distances around it, and wrong distances explain a wrong position.
  const retyped = new Set(wrong.flatMap((i) => terms[i].channel === "type" ? terms[i].texts : []));
  const isDerived = (i: number): boolean =>
    terms[i].relation === "place"
      ? wrong.some((other) => terms[other].relation !== "place") || faults.length > 0
      : terms[i].channel === "layout" &&
        (terms[i].texts.some((text) => retyped.has(text)) ||
          (terms[i].waitsFor ?? []).some((turn) => wrong.includes(terms.indexOf(turn))));
  const factsOf = (i: number): FindingFacts =>
    (terms[i].channel === "layout" ? distanceFacts : styleFacts)(terms[i], errors[i], assessment);
  const groups = new Map<unknown, number[]>();
  for (const i of wrong.filter((i) => fixOf(i) || !isDerived(i))) {
    const { what, property, relation, axis, from, to } = factsOf(i),
      coarse = (value: unknown): unknown => what === "color" ? String(value).replace(/(\w)\w/g, "$1") : value;
    append(
      groups,
      fixOf(i)?.key ??
        JSON.stringify([
          what,
          property,
          relation,
          axis,
          property || relation === "order" || relation === "wrap"
            ? [coarse(from), to]
            : relation === "place" || Math.round((Number(to) - Number(from)) / 2),
        ]),
      i,
    );
  }
  const styled = [...groups.values()].map((all): Explained => {
    const rank = (i: number): number =>
      Number(terms[i].channel === "layout") + Number(isDerived(i)) + Number(terms[i].relation === "alignment") / 2 -
      Number(terms[i].relation === "order") / 2;
    const [first] = all.toSorted((a, b) =>
        rank(a) - rank(b) || Math.abs(Number(terms[a].wanted) || 0) - Math.abs(Number(terms[b].wanted) || 0)
      ),
      facts = factsOf(first);
    const like = all.filter((i) => factsOf(i).what === facts.what && factsOf(i).to === facts.to),
      own = [first, ...all.filter((i) => i !== first && rank(i) === rank(first))];
    if (typeof facts.from === "number" && facts.property) facts.from = median(like.map((i) => Number(factsOf(i).from)));
    const property = fixOf(first)?.property, isOpacity = property === "opacity";
    const subjects = own.map((i) => subjectOf(terms[i], factsOf(i), assessment));
    return {
      terms: all,
      finding: gather(layout, { ...facts, ...property && (isOpacity || !facts.property) && { property } }, subjects),
    };
  });

  const kinds = new Map<string, ContentFault[]>();
  faults.forEach((fault, i) =>
    append(
      kinds,
      `${fault.what} ${fault.what === "text" ? i : fault.font ?? layout.elements[fault.element].isBroken}`,
      fault,
    )
  );
  const content = [...kinds.values()].map((group): Explained => {
    const subjects = group.toSorted((a, b) => areaOf(b.design) - areaOf(a.design)).map((fault) => ({
      ...fault,
      words: fault.what === "text" ? layout.texts[fault.text!].words.map(({ text }) => text).join(" ") : undefined,
    }));
    return { terms: [], finding: gather(layout, faultFacts(group[0], layout), subjects) };
  });
  const widest = layout.elements.findLastIndex(({ isShown, edges }) =>
      isShown && Math.abs(edges[2] - layout.width) <= 1
    ),
    edges = layout.elements[Math.max(0, widest)].edges;
  const overflow = survey.root === 0 && layout.width > width + 1
    ? [{
      terms: [],
      finding: gather(layout, { what: "size", relation: "overflow", axis: "x", from: width, to: layout.width }, [{
        element: Math.max(0, widest),
        page: edges,
        design: mapEdges((side) => Math.min(edges[side], side === 2 ? width : Infinity)),
      }]),
    }]
    : [];
  const weight = ({ finding: { places, unloaded, relation } }: Explained): number =>
    unloaded !== undefined || relation === "overflow" || relation === "order"
      ? 1e12
      : sum(places, ({ target }) => Math.sqrt(target.width * target.height));
  const byWeight = (list: Explained[]): Explained[] => list.sort((a, b) => weight(b) - weight(a));
  return [
    ...overflow,
    ...byWeight(content),
    ...byWeight(styled.filter(({ finding }) => !finding.axis || finding.relation === "order")),
    ...byWeight(styled.filter(({ finding }) => finding.axis && finding.relation !== "order")),
  ];
}

/** How many objects the design has, and how many of them the page has unchanged. One that was only pushed along is. */
export function countObjects(
  { survey: { texts, boxes }, objective: { terms }, errors, faults }: Assessment,
): { total: number; matching: number } {
  const found = [
    ...[...texts.keys()].map((text) => `text ${text}`),
    ...[...boxes].flatMap(([element, box]) => box.isSeen.some(Boolean) ? `box ${element}` : []),
  ];
  const changed = new Set([
    ...terms.flatMap((term, i) =>
      term.isHeld || term.relation === "place" || !isWrong(term, errors[i])
        ? []
        : term.texts.length > 0 && term.relation !== "inset"
        ? `text ${term.texts[0]}`
        : `box ${term.relation === "inset" ? term.container : term.elements[0]}`
    ),
    ...faults.map(({ text, element, what }) =>
      what === "removed" ? "" : text === undefined ? `box ${element}` : `text ${text}`
    ),
  ]);
  const lacking = faults.filter(({ what, text, element }) =>
    what === "removed" || (what !== "added" && !found.includes(text === undefined ? `box ${element}` : `text ${text}`))
  );
  return { total: found.length + lacking.length, matching: found.filter((key) => !changed.has(key)).length };
}
