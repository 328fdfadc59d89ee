/** Ties each object that both pictures have to the element or the words that drew it. */
import type { Edit } from "../../changes/edit.ts";
import { type Match, toEdges } from "../../changes/measure/match.ts";
import { minBy } from "../../collections.ts";
import type { Box } from "../../image/box.ts";
import type { Edges } from "../page/bench.ts";
import type { Gauge, Layout, PageElement, Subject, Word } from "../page/in_page_layout.ts";
import { areaOf, blockOf, drawerOf, extent, holds, likeness, mainDrawerOf, overlap, wordsIn } from "../page/tree.ts";

/** Something that can be read from the layout, and what it would read if the page were as designed. */
export interface Anchor {
  element: number;
  gauge: Gauge;
  wanted: number;
  /** How far off `wanted` may be. */
  tolerance: number;
}

export interface Item {
  element: number;
  isText: boolean;
  /** In the page and in the design. */
  edges: Edges;
  design: Edges;
  /** For each edge that the layout can tell. */
  anchors: (Anchor | undefined)[];
  /** The size and weight of its letters, and the pitch of its lines and the room for them. */
  setting: (Anchor & { of: "size" | "weight" | "leading" | "room" })[];
  edits: Edit[];
}

/** A match, with its edges in the CSS pixels of the page. */
export type PlacedMatch = Pick<Match, "kind" | "source" | "target" | "sharp" | "edits" | "text">;

/** Each picture rounds an edge or a baseline its own way. */
const EDGE_TOLERANCE = 1.2;
/** A pale rim may count as a part of a picture in one of them only. */
const PICTURE_TOLERANCE = 1.8;
/** How far an edge in a picture may lie from the element's, across a border and a shadow's dark rim. */
const REACH = 2.5;
/** A picture with more pixels than this is no icon or logo. */
const LARGEST_DRAWING = 20_000;
/** How far a glyph's ink may lie from the edge that it is set against. */
const GLYPH_REACH = 8;
/** From weight 400 to 700, strokes grow by about 60%. */
const WEIGHT_PER_LOG_STROKE = 640;

const FONT_SIZE = 4, FONT_WEIGHT = 5, LINE_HEIGHT = 6, MEASURES = 7;

export class Anchoring {
  readonly subjects: Subject[] = [];
  readonly #layout: Layout;
  /** The blocks whose room has been anchored. */
  readonly #wrapping = new Set<number>();

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  /** Returns the number of its first measure. */
  #watch(subject: Subject): number {
    return MEASURES * (this.subjects.push(subject) - 1);
  }

  /** An edge of some ink, which keeps its place in proportion to the box around it. */
  #within(element: number, first: number, box: Edges, { source, target }: PlacedMatch, side: number): Anchor {
    const axis = side % 2, share = (target[side] - box[axis]) / (extent(box, axis) || 1);
    return {
      element,
      gauge: [[first + axis, 1 - share], [first + axis + 2, share]],
      wanted: source[side],
      tolerance: EDGE_TOLERANCE,
    };
  }

  #watchWords(words: Word[]): { first: number; box: Edges } {
    const [{ element, node, start, edges }, last] = [words[0], words.at(-1)!];
    return {
      first: this.#watch({ element, run: { node, start, end: last.end } }),
      box: [edges[0], edges[1], last.edges[2], edges[3]],
    };
  }

  #setting(element: number, first: number, { text, edits }: PlacedMatch): Item["setting"] {
    const { fontSize, fontWeight } = this.#layout.elements[element], ratio = text?.ratio ?? 1;
    const { from, to } = edits.find(({ what }) => what === "text-weight") ?? {}, isWeighted = from && to;
    const weight = fontWeight + (isWeighted ? WEIGHT_PER_LOG_STROKE * Math.log(from * ratio / to) : 0);
    return [
      {
        of: "size",
        element,
        gauge: [[first + FONT_SIZE, 1]],
        wanted: fontSize / ratio,
        tolerance: 0.06 * fontSize / ratio,
      },
      {
        of: "weight",
        element,
        gauge: [[first + FONT_WEIGHT, 1]],
        wanted: Math.max(100, Math.min(900, weight)),
        tolerance: isWeighted ? 0.45 * Math.max(150, Math.abs(weight - fontWeight)) : 110,
      },
    ];
  }

  #line(match: PlacedMatch, words: Word[]): Pick<Item, "element" | "anchors" | "setting"> {
    const { target } = match,
      runOf = ({ node }: Word): Word[] =>
        words.filter((word) => word.node === node && overlap(word.edges, words[0].edges, 1) > 0);
    const runs = [...new Set(words.map(({ node }) => node))].map((node) =>
      runOf(words.find((word) => word.node === node)!)
    ).filter((run) => run.length > 0);
    const [left, right, longest] = [
      minBy(runs, (run) => run[0].edges[0])!,
      minBy(runs, (run) => -run.at(-1)!.edges[2])!,
      minBy(runs, (run) => run[0].start - run.at(-1)!.end)!,
    ];
    const watched = new Map([...new Set([left, right, longest])].map((run) => [run, this.#watchWords(run)]));
    const anchors = [left, longest, right, longest].map((run, side) => {
      const { first, box } = watched.get(run)!, { element } = run[0];
      // Ink beyond the words is an icon's or a bullet's, which keeps its distance from them.
      const beyond = side === 0 ? Math.min(0, target[0] - box[0]) : side === 2 ? Math.max(0, target[2] - box[2]) : 0;
      if (beyond === 0) return this.#within(element, first, box, match, side);
      const icon = Math.abs(beyond) > 3
        ? drawerOf(this.#layout, target.with(2 - side, target[side] + (side === 0 ? 4 : -4)) as Edges)
        : undefined;
      if (icon !== undefined) {
        return this.#within(icon, this.#watch({ element: icon }), this.#layout.elements[icon].edges, match, side);
      }
      return {
        element,
        gauge: [[first + side, 1]] as Gauge,
        wanted: match.source[side] - beyond,
        tolerance: EDGE_TOLERANCE,
      };
    });
    const { element } = longest[0];
    return {
      element,
      anchors,
      setting: [...this.#setting(element, watched.get(longest)!.first, match), ...this.#keptRoom(longest, match)],
    };
  }

  /** Text that wraps at the same words in both wants as much room for its size as it has. */
  #keptRoom(run: Word[], { source, target }: PlacedMatch): Item["setting"] {
    const { elements, words } = this.#layout,
      last = run.at(-1)!,
      next = words[words.indexOf(last) + 1],
      block = blockOf(this.#layout, last.element);
    if (
      next?.node !== last.node || overlap(next.edges, last.edges, 0) > 0 && run.length > 1 ||
      next.edges[0] > last.edges[0] || this.#wrapping.has(block)
    ) return [];
    this.#wrapping.add(block);
    const { edges, padding, fontSize } = elements[block], inside = this.#watch({ element: block, inside: true });
    const room = (extent(edges, 0) - padding[0] - padding[2]) * extent(source, 0) / extent(target, 0);
    return [{
      of: "room",
      element: block,
      gauge: [[inside, -1], [inside + 2, 1]],
      wanted: room,
      tolerance: 1.2 * fontSize,
    }];
  }

  /** Text that wraps anew has only its first and last line in common, and wants other room. */
  #paragraph(match: PlacedMatch, words: Word[]): Pick<Item, "element" | "anchors" | "setting"> {
    const { source, target, text } = match, [head, tail] = [words[0], words.at(-1)!], { element } = head;
    const [top, bottom] = [head, tail].map((word) => this.#watchWords([word]));
    const block = blockOf(this.#layout, element), inside = this.#watch({ element: block, inside: true });
    const { edges, padding } = this.#layout.elements[block], em = this.#layout.elements[element].fontSize / text!.ratio;
    const isFlush = Math.abs(target[0] - edges[0] - padding[0]) <= 3 && Math.abs(target[0] - head.edges[0]) <= 3;
    const middle: Anchor = {
      element: block,
      gauge: [[inside, 0.5], [inside + 2, 0.5]],
      wanted: (source[0] + source[2]) / 2,
      tolerance: 2,
    };
    const isCentred = Math.abs(target[0] + target[2] - edges[0] - edges[2] - padding[0] + padding[2]) <= 4 && !isFlush;
    const [first, last] = text!.baselines(), wraps = last - first > em / 2;
    const pitch = match.edits.find(({ what }) => what === "line-height")?.from;
    const leading: Item["setting"] = pitch
      ? [{ of: "leading", element, gauge: [[top.first + LINE_HEIGHT, 1]], wanted: pitch, tolerance: 0.8 }]
      : [];
    // A line ends when the next word does not fit, so the longest leaves little room.
    const room: Item["setting"] = wraps
      ? [{
        of: "room",
        element: block,
        gauge: [[inside, -1], [inside + 2, 1]],
        wanted: extent(source, 0) + 0.6 * em,
        tolerance: em,
      }]
      : [];
    return {
      element,
      anchors: [
        isFlush ? this.#within(element, top.first, top.box, match, 0) : isCentred ? middle : undefined,
        this.#within(element, top.first, top.box, match, 1),
        undefined,
        this.#within(tail.element, bottom.first, bottom.box, match, 3),
      ],
      setting: [...this.#setting(element, top.first, match), ...leading, ...room],
    };
  }

  /** Ink in a picture, an icon or a field. */
  #drawing(match: PlacedMatch): Pick<Item, "element" | "anchors"> | undefined {
    const { source, target } = match, element = drawerOf(this.#layout, target) ?? mainDrawerOf(this.#layout, target);
    if (element === undefined) return undefined;
    const { draws, edges, padding } = this.#layout.elements[element],
      isPicture = draws === "picture" && holds(edges, target, REACH);
    const first = this.#watch({ element, inside: !isPicture });
    if (isPicture) {
      // A speck of a photograph can be paired with any other, and would then say that the whole has another size.
      if (likeness(edges, target) < 0.25 && (match.edits.length > 0 || areaOf(edges) > LARGEST_DRAWING)) {
        return undefined;
      }
      const anchors = [0, 1, 2, 3].map((side) => this.#within(element, first, edges, match, side));
      return { element, anchors: anchors.map((anchor) => ({ ...anchor, tolerance: PICTURE_TOLERANCE })) };
    }
    // Where in its box the ink was put is not known. It is taken to keep to the middle, start or end that it is nearest.
    const box = edges.map((edge, side) => edge + (side < 2 ? padding[side] : -padding[side]));
    const anchors = [0, 1, 0, 1].map((axis): Anchor | undefined => {
      const along = (edges: number[], share: number): number => (1 - share) * edges[axis] + share * edges[axis + 2];
      const offset = (share: number): number => Math.abs(along(target, share) - along(box, share));
      const share = offset(0.5) <= 4 ? 0.5 : minBy([0, 0.5, 1], offset)!,
        gauge: Gauge = [[first + axis, 1 - share], [first + axis + 2, share]];
      const wanted = along(box, share) + along(source, share) - along(target, share);
      return offset(share) <= GLYPH_REACH ? { element, gauge, wanted, tolerance: EDGE_TOLERANCE } : undefined;
    });
    return { element, anchors };
  }

  /** A box, a picture or a rule, by the element that has most of its edges. */
  #box({ kind, source, target, sharp }: PlacedMatch): Pick<Item, "element" | "anchors"> | undefined {
    const isLevel = extent(target, 0) > extent(target, 1);
    const fits = this.#layout.elements.flatMap(({ draws, edges, border }, element) => {
      if (!draws || draws === "glyph" || overlap(edges, target, 0) < -REACH || overlap(edges, target, 1) < -REACH) {
        return [];
      }
      const sides = [0, 1, 2, 3].map((side) => {
        // A rule may be one side of a border.
        const choices = kind === "rule" && side % 2 === Number(isLevel) ? [side, (side + 2) % 4] : [side];
        return sharp[side]
          ? choices.find((own) => Math.abs(edges[own] - target[side]) <= REACH + border[own])
          : undefined;
      });
      const count = sides.filter((side) => side !== undefined).length;
      const isEnough = count >= Math.min(3, sharp.filter(Boolean).length) ||
        (count === 2 && holds(edges, target, REACH));
      return count > 0 && isEnough ? [{ element, sides, rank: count + likeness(edges, target) }] : [];
    });
    const best = minBy(fits, ({ rank }) => -rank);
    if (!best) return undefined;
    const { element, sides } = best, first = this.#watch({ element }), { edges } = this.#layout.elements[element];
    const tolerance = kind === "box" ? EDGE_TOLERANCE : PICTURE_TOLERANCE;
    const anchors = sides.map((own, side): Anchor | undefined => {
      if (own === undefined) return undefined;
      const shift = source[side] - target[side];
      // The browser draws a box on whole pixels.
      return {
        element,
        gauge: [[first + own, 1]],
        wanted: shift + (Math.abs(shift) < 0.75 ? edges[own] : Math.round(edges[own])),
        tolerance,
      };
    });
    return { element, anchors };
  }

  /** The element that a design is cut to. Its edges are the picture's own, so no match has them. */
  tieWhole(cut: Box, design: Edges): Item[] {
    const fits = ({ edges }: PageElement): boolean =>
      toEdges(cut).every((edge, side) => Math.abs(edges[side] - edge) <= 1);
    const element = this.#layout.elements.findIndex(fits);
    if (element < 0) return [];
    const first = this.#watch({ element }), { edges } = this.#layout.elements[element];
    const anchors = design.map((wanted, side): Anchor => ({
      element,
      gauge: [[first + side, 1]],
      wanted,
      tolerance: EDGE_TOLERANCE,
    }));
    return [{ element, isText: false, edges, design, anchors, setting: [], edits: [] }];
  }

  /** A page that is about as large as the design is meant to be just as large. */
  tiePage(clip: Box, design: Edges): Item[] {
    const first = this.#watch({ element: 0 }), edges = toEdges(clip);
    const anchors = design.map((wanted, side): Anchor => ({
      element: 0,
      gauge: [[first + side, 1]],
      wanted,
      tolerance: 2 * EDGE_TOLERANCE,
    }));
    return clip.height > 1.2 * design[3]
      ? []
      : [{ element: 0, isText: false, edges, design, anchors, setting: [], edits: [] }];
  }

  tie(match: PlacedMatch): Item | undefined {
    const { kind, source: design, target: edges, edits, text } = match;
    const words = text ? wordsIn(this.#layout, edges) : [],
      base = { edges, design, edits, setting: [], isText: words.length > 0 };
    const isOther = edits.some(({ what }) => what === "text" || what === "font");
    if (words.length === 0) {
      const tied = kind === "text"
        ? this.#drawing(match)
        : this.#box(match) ?? (kind === "picture" ? this.#drawing(match) : undefined);
      return tied && !isOther ? { ...base, ...tied } : undefined;
    }
    const [first, last] = text!.baselines(),
      isLine = last - first < text!.em / 2 &&
        overlap(words[0].edges, words.at(-1)!.edges, 1) > extent(words.at(-1)!.edges, 1) / 2;
    const tied = isLine ? this.#line(match, words) : this.#paragraph(match, words);
    if (!isOther) return { ...base, ...tied };
    // Other words say where their first line is, and nothing about their length or their number of lines.
    return {
      ...base,
      element: tied.element,
      anchors: [undefined, tied.anchors[1], undefined, isLine ? tied.anchors[3] : undefined],
    };
  }
}
