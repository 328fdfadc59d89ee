/**
 * The design's layout as distances between neighbours in the page's own tree: gaps, alignments, insets and sizes. One
 * wrong margin breaks one of them, however much it pushes about.
 */
import { append, minBy, sum } from "../../collections.ts";
import { CAP_HEIGHT } from "../../design/measure_texts.ts";
import type { DesignText, Survey } from "../../design/survey.ts";
import { AXES, distanceBetween, type Edges, extent, mapEdges, outward, overlap, SIDES } from "../../image/edges.ts";
import { blockOf } from "../../page/layout.ts";
import { isInside } from "../../page/page_tree.ts";
import type { Readings } from "../page/session.ts";
import type { Gauges } from "./gauges.ts";
import type { Relation, Term } from "./term.ts";

/** One side of a text or a box. */
interface Anchor {
  element: number;
  text?: number;
  /** Its reading, and what to add to that. */
  at: number;
  offset: number;
  design: number;
  slack: number;
}

/** A text, a box, or all that an element holds. Each side is the outermost of its anchors. */
interface LayoutBlock {
  element: number;
  design: Edges;
  page: Edges;
  anchors: Anchor[][];
}

/** Design tools and browsers round a baseline their own ways. */
const TEXT_SLACK = 0.7;
/** A place counts for this much of a distance, and all of an axis for at most this many. Errors add up downward. */
const PLACE_WEIGHT = 0.5, PLACES_WEIGHTS = [40, 8], PLACE_SLACK = 1.5;
/** No button or field is taller. */
const CONTROL = 72;
/** Two versions of a font differ in width by up to this. */
const WIDTH_DOUBT = 0.03;

function outermost(anchors: Anchor[], side: number): Anchor {
  return minBy(anchors, ({ design }) => -outward(side) * design)!;
}

function edgeReader(anchors: Anchor[], side: number): (readings: Readings) => number {
  const way = outward(side);
  return ({ layout }) => {
    let edge = -Infinity;
    for (const { at, offset } of anchors) edge = Math.max(edge, way * ((layout[at] ?? 0) + offset));
    return way * edge;
  };
}

function merged(element: number, blocks: LayoutBlock[]): LayoutBlock {
  const hull = (view: "design" | "page"): Edges =>
    mapEdges((side) => outward(side) * Math.max(...blocks.map((block) => outward(side) * block[view][side])));
  return {
    element,
    design: hull("design"),
    page: hull("page"),
    anchors: SIDES.map((side) => blocks.flatMap(({ anchors }) => anchors[side])),
  };
}

export function layoutTerms(survey: Survey, gauges: Gauges): Term[] {
  const { layout, boxes, root, frame } = survey, terms: Term[] = [], textsOf = new Map<number, number[]>();
  for (const text of survey.texts.keys()) append(textsOf, layout.texts[text].element, text);

  const everyAnchor: Anchor[][] = [[], []];

  /** A sum of sides of blocks, each with its factor. */
  const add = (
    relation: Relation,
    container: number,
    parts: [LayoutBlock, side: number, factor: number][],
    more: Partial<Term> = {},
  ): void => {
    if (parts.some(([{ anchors }, side]) => anchors[side].length === 0)) return;
    const anchors = parts.map(([block, side]) => outermost(block.anchors[side], side)), side = parts[0][1];
    const readers = parts.map(([block, side]) => edgeReader(block.anchors[side], side)),
      wanted = sum(parts.keys(), (i) => parts[i][2] * anchors[i].design);
    terms.push({
      quantity: side % 2 ? "y" : "x",
      relation,
      channel: "layout",
      error: (readings) => readers.reduce((total, read, i) => total + parts[i][2] * read(readings), -wanted),
      slack: sum(parts.keys(), (i) => Math.abs(parts[i][2]) * anchors[i].slack),
      unit: 4,
      weight: 1,
      elements: [...new Set(anchors.map(({ element }) => element))],
      container,
      texts: anchors.flatMap(({ text }) => text ?? []),
      lineEnds: anchors.flatMap(({ text }, i) => parts[i][1] === 2 ? text ?? [] : []),
      wanted,
      side,
      ends: [parts.at(-1)![0].element, parts[0][0].element],
      ...more,
    });
  };
  const between = (a: Edges, b: Edges, axis: number, from: number, to: number): Edges =>
    mapEdges((side) =>
      side % 2 === axis
        ? (side < 2 ? Math.min : Math.max)(from, to)
        : (side < 2 ? Math.max : Math.min)(a[side], b[side])
    );

  const link = (container: number, before: LayoutBlock, after: LayoutBlock): void => {
    const axis = overlap(before.design, after.design, 1) <= 1
      ? 1
      : overlap(before.design, after.design, 0) <= 2
      ? 0
      : undefined;
    if (axis !== undefined) {
      const [first, second] = before.design[axis] <= after.design[axis] ? [before, after] : [after, before];
      add("gap", container, [[second, axis, 1], [first, axis + 2, -1]], {
        span: between(first.design, second.design, axis, first.design[axis + 2], second.design[axis]),
      });
      const gap = terms.at(-1),
        isTurned = overlap(first.page, second.page, axis) > 2 && overlap(first.page, second.page, 1 - axis) <= 2;
      // Where the page has two things apart on the other axis, any gap at all on this one is a gain.
      if (isTurned && gap?.relation === "gap" && gap.ends![1] === second.element) {
        terms.push({
          ...gap,
          relation: "order",
          span: undefined,
          weight: 3,
          slack: 0.5,
          error: (readings) => Number(gap.error(readings) + Number(gap.wanted) < -2),
        });
      }
    }
    for (const other of AXES.filter((each) => each !== axis)) {
      const ways = [[[other, 1]], [[other + 2, 1]], [[other, 0.5], [other + 2, 0.5]]].filter((way) =>
        way.every(([side]) => before.anchors[side].length * after.anchors[side].length > 0)
      );
      const offset = (way: number[][]): number =>
        Math.abs(sum(way, ([side, share]) => share * (after.design[side] - before.design[side])));
      const way = minBy(ways, (each) => offset(each) + ways.indexOf(each));
      if (way) {
        add(
          "alignment",
          container,
          [after, before].flatMap((block, i) =>
            way.map(([side, share]): [LayoutBlock, number, number] => [block, side, i ? -share : share])
          ),
        );
      }
    }
  };

  const textBlock = (number: number, text: DesignText): LayoutBlock => {
    const { element, font, isNode } = layout.texts[number],
      at = gauges.textAt(number),
      { design, page, lines, room } = text;
    const width = extent(design, 0), longer = Math.abs(width - extent(page, 0));
    // Design tools put no letter spacing after a line's last letter.
    const doubt = (longer <= WIDTH_DOUBT * width ? longer : 0.005 * width) +
      Math.abs(text.font.tracking * text.font.size);
    const anchors = SIDES.map((side): Anchor[] => [{
      element,
      text: number,
      at: at + side,
      offset: side === 1 ? -CAP_HEIGHT * text.font.size : 0,
      design: design[side],
      slack: TEXT_SLACK + (side === 2 ? doubt : side === 0 ? doubt / 2 : 0.01 * font.size + (isNode ? 0 : 0.5)),
    }]);
    for (const axis of AXES) everyAnchor[axis].push(...anchors[axis]);
    const own = {
      quantity: "x",
      channel: "layout",
      unit: 16,
      weight: 1,
      elements: [element],
      container: blockOf(layout, element),
      texts: [number],
      lineEnds: [number],
    } satisfies Partial<Term>;
    const isWhole = text.otherWords.length === 0 && isNode, slack = 0.5 * font.size + WIDTH_DOUBT * width;
    const misfit = ({ layout }: Readings): number =>
      Math.abs(layout[at + 5] - lines.length) * 2 * slack +
      Math.max(...lines.map((line, i) => Math.abs(layout[at + 7 + 2 * i] - line.width)));
    const isAlone = layout.texts.every((other, i) =>
      i === number || other.words.length === 0 ||
      !isInside(layout.elements[other.element], layout.elements[own.container])
    );
    // Where lines break is a step function of the room that they have. The room itself gives the search a slope.
    const lack = ({ layout }: Readings): number =>
      layout[at + 4] - (room[1] < Infinity ? (room[0] + room[1]) / 2 : room[0] + 2);
    const error = (readings: Readings): number =>
      misfit(readings) <= slack || (lines.length === 1 && readings.layout[at + 5] === 1)
        ? 0
        : !isAlone || room[1] < room[0]
        ? readings.layout[at + 4] < room[0] ? readings.layout[at + 4] - room[0] - 2 : 8
        : Math.abs(lack(readings)) > 2
        ? lack(readings)
        : 2;
    if (isWhole) {
      terms.push({
        ...own,
        relation: "wrap",
        weight: 2,
        slack: 0.5,
        wanted: lines.length,
        present: ({ layout }) => layout[at + 5],
        error,
      });
    }
    if (isWhole && lines.length > 1) {
      // Each line's share of the room that it leaves: 0 if it is set left, and a half if it is centred.
      const shares = (lefts: number[], widths: number[]): number =>
        sum(lefts, (left) => left) / Math.max(1, sum(widths, (each) => Math.max(...widths) - each));
      const wanted = shares(lines.map(({ left }) => left), lines.map(({ width }) => width));
      const present = ({ layout }: Readings): number | undefined => {
        const rows = lines.slice(0, layout[at + 5]);
        return rows.length > 1
          ? shares(rows.map((_, i) => layout[at + 6 + 2 * i]), rows.map((_, i) => layout[at + 7 + 2 * i]))
          : undefined;
      };
      if (isAlone && sum(lines, (line) => width - line.width) > 8) {
        terms.push({
          ...own,
          relation: "lines",
          weight: 2,
          slack: 0.24,
          wanted,
          error: (readings) => (present(readings) ?? wanted) - wanted,
        });
      }
    }
    return { element, design, page, anchors };
  };

  const enclose = (box: LayoutBlock, content: LayoutBlock): void => {
    for (const side of SIDES) {
      const span = between(content.design, content.design, side % 2, content.design[side], box.design[side]);
      add("inset", box.element, [[content, side, -outward(side)], [box, side, outward(side)]], { span });
    }
  };
  const blockFor = (element: number): LayoutBlock | undefined => {
    const own = (textsOf.get(element) ?? []).map((text) => textBlock(text, survey.texts.get(text)!));
    const all = [...own, ...layout.elements[element].children.flatMap(({ number }) => blockFor(number) ?? [])];
    const isLoose = (block: LayoutBlock): boolean =>
      block.element !== element && /absolute|fixed/.test(layout.elements[block.element].style.position);
    const parts = [...all.filter((block) => !isLoose(block)), ...all.filter(isLoose)],
      inFlow = parts.filter((block, i) => i === 0 || !isLoose(block));
    parts.forEach((block, i) =>
      i > 0 &&
      link(element, minBy(parts.slice(0, i).reverse(), ({ design }) => distanceBetween(design, block.design))!, block)
    );
    const content = inFlow.length > 0 ? merged(element, inFlow) : undefined, box = boxes.get(element);
    // A button whose top or bottom was not seen is no place to put a gap that belongs elsewhere.
    if (box && !(box.isSeen[1] && box.isSeen[3]) && layout.elements[element].draws && extent(box.page, 1) <= CONTROL) {
      const at = gauges.edgesAt(element), height = extent(box.page, 1);
      terms.push({
        ...{ quantity: "y", relation: "extent", channel: "layout", side: 3, isHeld: true, wanted: height },
        ...{
          slack: Math.max(24, 0.6 * height),
          unit: 4,
          weight: 4,
          elements: [element],
          container: element,
          texts: [],
        },
        error: ({ layout }) => Math.max(0, layout[at + 3] - layout[at + 1] - height),
      });
    }
    // A footer or a banner that ends with the page shows no side there, and would leave a bare strip if it were cut short.
    const isBanner = /picture|backdrop/.test(layout.elements[element].draws ?? "");
    const endsWithPage = (side: number): boolean =>
      box !== undefined && root === 0 && element > 1 && !box.isSeen[side] &&
      Math.abs(box.page[side] - frame.page[side]) <= 1;
    for (const side of (isBanner ? [0, 2, 3] : [3]).filter(endsWithPage)) {
      const at = gauges.edgesAt(element) + side;
      const end = ({ layout }: Readings): number =>
        side === 3 ? Math.min(layout[1], frame.design[3]) : frame.page[side];
      terms.push({
        ...{ quantity: side % 2 ? "y" : "x", relation: "inset", channel: "layout", side, isHeld: true, wanted: 0 },
        ...{ slack: 2, unit: 4, weight: 2, elements: [element], container: 0, texts: [] },
        error: (readings) => Math.max(0, outward(side) * (end(readings) - readings.layout[at])),
      });
    }
    if (!box?.isSeen.some(Boolean)) return content;
    const anchors = SIDES.map((side): Anchor[] =>
      box.isSeen[side]
        ? [{ element, at: gauges.edgesAt(element) + side, offset: 0, design: box.design[side], slack: box.slack }]
        : []
    );
    for (const side of SIDES) everyAnchor[side % 2].push(...anchors[side]);
    const block = { element, design: box.design, page: box.page, anchors };
    if (content) enclose(block, { ...content, element: inFlow.length === 1 ? inFlow[0].element : element });
    else for (const axis of AXES) add("extent", element, [[block, axis + 2, 1], [block, axis, -1]], { weight: 2 });
    const either = <Value>(side: number, of: (block: LayoutBlock) => Value): Value =>
      of(box.isSeen[side] || !content ? block : content);
    return {
      element,
      design: mapEdges((side) => either(side, ({ design }) => design[side])),
      page: mapEdges((side) => either(side, ({ page }) => page[side])),
      anchors: SIDES.map((side) => either(side, ({ anchors }) => anchors[side])),
    };
  };

  const whole = blockFor(root);
  if (!whole || root !== 0) return terms;
  // The second reading is the height of what scrolls. The page's other sides are constants.
  const anchors = SIDES.map((
    side,
  ): Anchor[] => [{
    element: 0,
    at: side === 3 ? 1 : -1,
    offset: side === 2 ? frame.design[2] : 0,
    design: frame.design[side],
    slack: 1,
  }]);
  const page = { element: 0, ...frame, anchors };
  enclose(page, whole);
  for (const axis of AXES) {
    for (const { element, text, at, offset, design, slack } of everyAnchor[axis]) {
      terms.push({
        quantity: axis ? "y" : "x",
        relation: "place",
        channel: "layout",
        error: ({ layout }) => layout[at] + offset - design,
        slack: PLACE_SLACK + slack,
        unit: 4,
        weight: Math.min(PLACE_WEIGHT, PLACES_WEIGHTS[axis] / everyAnchor[axis].length),
        elements: [element],
        container: 0,
        texts: text === undefined ? [] : [text],
        wanted: design,
      });
    }
  }
  return terms;
}
