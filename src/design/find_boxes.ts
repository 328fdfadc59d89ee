/** Looks for each of the page's pictures and boxes in the design, from the inside out. */
import { type Cut, hasStep, isEven, stepsNear } from "../align/rims.ts";
import { type FoundBox, type FoundSide, type Shape, SideFinder } from "../align/sides.ts";
import { append, minBy } from "../collections.ts";
import {
  areaOf,
  AXES,
  type Edges,
  expand,
  extent,
  holds,
  mapEdges,
  outward,
  overlap,
  sharedArea,
  shift,
  SIDES,
} from "../image/edges.ts";
import type { Layout } from "../page/layout.ts";
import { isInside } from "../page/page_tree.ts";
import { assign, type TextCandidate } from "./assign.ts";
import { findPicture, LARGEST_ICON } from "./find_pictures.ts";
import { type Layer, outlinedBy } from "./layers.ts";
import type { Source } from "./measure_texts.ts";
import type { Placements } from "./placements.ts";
import type { DesignBox } from "./survey.ts";

/** A side that the page does not show is looked for this near to where it would be. */
const NEW_SIDE_REACH = 3.5;
/** A line that the page lacks is an element's only if it is this long. */
const SHORTEST_RULE = 40;

export class BoxFinder {
  readonly boxes = new Map<number, DesignBox>();
  readonly #sides: SideFinder;
  /** Sides that the design has and the page lacks, each of which belongs to one element. */
  readonly #claimed: Cut[] = [];
  readonly #pictures = new Map<number, Edges>();

  /** `inks` are those of the words that were found in the design. */
  constructor(
    private readonly layout: Layout,
    private readonly root: number,
    private readonly inks: Edges[],
    private readonly placements: Placements,
    private readonly design: Source,
    private readonly page: Source,
  ) {
    this.#sides = new SideFinder(page.canvas, design.canvas, design.isLossy);
  }

  #inShot(edges: Edges): Edges {
    return shift(edges, -this.page.origin[0], -this.page.origin[1]);
  }

  #shapeOf(element: number): Shape {
    const { edges, border, radii } = this.layout.elements[element];
    return { edges: this.#inShot(edges), border, radius: Math.max(...radii) };
  }

  #record(element: number, { edges, sides }: FoundBox, more: Partial<DesignBox> = {}): void {
    const { edges: page, draws } = this.layout.elements[element];
    const box: DesignBox = {
      page,
      design: mapEdges((side) => sides[side]?.at ?? edges[side]),
      isSeen: SIDES.map((side) => sides[side] !== undefined),
      slack: 0.7,
      // A picture's first pixels pass for a border.
      borders: SIDES.map((side) => draws === "picture" ? undefined : borderOf(sides[side])),
      radii: [],
      ...more,
    };
    if (extent(box.design, 0) <= 0 || extent(box.design, 1) <= 0) return;
    this.boxes.set(element, box);
    if (box.isSeen.some(Boolean)) this.placements.add(element, box);
  }

  /** For a picture and the others of its `row`, which show the same file. */
  #placesOf(row: number[]): TextCandidate[] {
    const [element] = row;
    const { elements, texts } = this.layout,
      { edges, style, draws, isBroken, unclipped = edges } = elements[element],
      view = this.#inShot(edges),
      { canvas } = this.page;
    const isDrawn = !isBroken && (draws === "picture" || style["background-image"].includes("url(")) &&
      Math.min(extent(edges, 0), extent(edges, 1)) >= 3;
    if (!isDrawn || sharedArea(view, [0, 0, canvas.width, canvas.height]) < 0.3 * areaOf(view)) return [];
    const covers = [
      ...texts.flatMap(({ words }) => words.map((word) => word.edges)),
      ...elements.flatMap((other, i) => i > element && other.draws && !holds(other.edges, edges) ? [other.edges] : []),
      ...SIDES.map((side) => mapEdges((each) => each === (side ^ 2) ? unclipped[side] : edges[each])),
    ].filter((other) => sharedArea(other, edges) > 0);
    const guesses = row.flatMap((each) => this.placements.guesses(each));
    return findPicture({ edges, covers, guesses, count: row.length }, this.design, this.page).filter((place) =>
      row.length === 1 || guesses.some((guess) => overlap(place.edges, guess, 1) > -extent(guess, 1))
    );
  }

  /** Finds what these elements show. Like pictures are told apart by their order among the texts. */
  findPictures(elements: number[], hasTime: () => boolean): void {
    const rows = new Map<string | number, number[]>(), places = new Map<number, TextCandidate[]>();
    for (const element of elements) {
      const { attributes, parent, edges } = this.layout.elements[element], file = attributes.get("src");
      append(
        rows,
        file ? `${parent?.number} ${Math.round(edges[1])} ${Math.round(areaOf(edges))} ${file}` : element,
        element,
      );
    }
    for (const row of rows.values()) {
      const shared = hasTime() ? this.#placesOf(row) : [];
      for (const element of row) places.set(element, shared);
    }
    const seekers = [
      ...elements.map((element) => ({
        element,
        edges: this.layout.elements[element].edges,
        candidates: places.get(element)!,
        isPicture: true,
      })),
      ...this.placements.all.map(({ element, page, design }) => ({
        element,
        edges: page,
        candidates: [{ edges: design, inks: [], evidence: 100 }],
        isPicture: false,
      })),
    ].sort((a, b) => a.element - b.element);
    assign(seekers, 8).forEach((place, i) =>
      place && seekers[i].isPicture && this.#pictures.set(seekers[i].element, place.edges)
    );
  }

  /** What runs to the side or the top of the window does so in the design too, if its other sides run there. */
  #reachWindow(element: number, { edges, sides }: FoundBox): void {
    const { canvas } = this.design, own = this.layout.elements[element].edges;
    for (const side of [0, 1, 2]) {
      const end = side < 2 ? 0 : canvas.width, beside = [1 - side % 2, 3 - side % 2].find((each) => sides[each]);
      if (sides[side] || Math.abs(own[side] - end) > 0.6 || beside === undefined) continue;
      const cut: Cut = { side: beside, at: edges[beside], span: side < 2 ? [1, 9] : [end - 9, end - 1] };
      if (stepsNear(canvas, cut, 1, this.#sides.step).length > 0) sides[side] = { at: edges[side] = end };
    }
  }

  /** For an element that draws something. */
  find(element: number): void {
    const { elements } = this.layout,
      { edges, draws, tag, drawnSize } = elements[element],
      shape = this.#shapeOf(element),
      picture = this.#pictures.get(element);
    const content = draws === "picture" ? undefined : this.placements.contentOf(element),
      smaller = Math.min(extent(edges, 0), extent(edges, 1));
    const isIcon = smaller <= LARGEST_ICON &&
      !(smaller >= 24 && tag !== "svg" && SIDES.every((side) => this.#sides.shown(shape, side)));
    const isFitted = picture !== undefined && !content;
    const found = isFitted && isIcon ? undefined : this.#sides.find(shape, {
      guesses: isFitted ? [picture] : this.placements.guesses(element),
      content: content && { known: this.#inShot(content.page), other: content.design },
      isFitted,
      abutting: SIDES.map((side) =>
        [...this.boxes.values()].flatMap(({ page, design, isSeen }) =>
          isSeen[side ^ 2] && Math.abs(page[side ^ 2] - edges[side]) < 1 && overlap(page, edges, 1 - side % 2) > 0
            ? design[side ^ 2]
            : []
        )
      ),
      // A design of a part may be cut anywhere. Only an export of the element itself ends where that does.
      mayEnd: (side, off) =>
        this.root === 0 || (off < 48 && Math.abs(edges[side] - elements[this.root].edges[side]) < 1),
    });
    // A side that takes in a neighbour is that neighbour's.
    for (const side of content && draws === "box" ? SIDES : []) {
      const takesIn = this.placements.all.some((other) =>
        !isInside(elements[other.element], elements[element]) && sharedArea(other.page, edges) === 0 &&
        sharedArea(found!.edges, other.design) > 0.2 * areaOf(other.design) &&
        outward(side) * (other.design[side ^ 2] - content!.design[side]) > 0
      );
      if (takesIn) [found!.sides[side], found!.edges[side]] = [undefined, this.placements.guesses(element)[0][side]];
    }
    // A control has room around its label. A side that touches the label is the outline of that.
    for (const side of content && smaller <= LARGEST_ICON ? SIDES : []) {
      const inset = (edge: number, inner: Edges): number => outward(side) * (edge - inner[side]);
      const own = found!.sides[side];
      if (!own || inset(edges[side], content!.page) < 4 || inset(own.at, content!.design) >= 1) continue;
      found!.sides[side] = undefined;
      found!.edges[side] = content!.design[side] + outward(side) * inset(edges[side], content!.page);
    }
    // An icon's box may cut off its strokes or leave room around them, which makes the design's seem another size.
    const slack = 0.9 + (smaller <= 48 ? 0.035 : 0.005) * smaller;
    if (isFitted && !found?.sides.some(Boolean)) {
      // The room that a box has to spare around its drawing does not grow with it.
      const excess = AXES.map((axis) => {
        const [own, scaled] = [extent(edges, axis), extent(picture, axis)], drawn = drawnSize?.[axis] ?? own;
        return drawn < own - 0.5 ? (scaled - Math.max(own, drawn * scaled / own)) / 2 : 0;
      });
      const box = expand(picture, -excess[0], -excess[1]);
      return this.#record(element, { edges: box, sides: box.map((at) => ({ at })) }, {
        picture,
        isCutOut: true,
        slack,
      });
    }
    if (this.root === 0) this.#reachWindow(element, found!);
    this.#record(element, found!, { picture, ...draws === "picture" && smaller <= 32 && { slack } });
  }

  /** For a picture. Returns where the design has all of it, by this state of the page or else by what was `known`. */
  findShown(element: number, known: DesignBox | undefined): DesignBox | undefined {
    const isWhole = (box?: DesignBox): boolean => box?.picture !== undefined && box.isSeen.every(Boolean);
    this.find(element);
    const own = this.boxes.get(element);
    if (isWhole(own) || !known) return isWhole(own) ? { ...own! } : undefined;
    const { design, picture, isCutOut, slack } = known;
    this.placements.remove(element);
    this.#record(element, { edges: design, sides: design.map((at) => ({ at })) }, { picture, isCutOut, slack });
    return known;
  }

  /**
   * A picture that the page crops otherwise is found as a part of the design's. Its layer says where the whole is, if no
   * other element is that layer and the design shows its four sides.
   */
  completePictures(layers: Layer[]): void {
    const claimed = new Set(
      [...this.boxes.values()].flatMap(({ design, isSeen }) => outlinedBy(layers, design, isSeen)),
    );
    const isDrawn = (edges: Edges): boolean =>
      SIDES.every((side) => {
        const middle = expand(edges, -0.25 * extent(edges, 0), -0.25 * extent(edges, 1)), other = 1 - side % 2;
        const cut: Cut = { side, at: edges[side], span: [middle[other], middle[other + 2]] };
        return stepsNear(this.design.canvas, cut, 1, this.#sides.step).length > 0;
      });
    for (const layer of layers.filter((each) => each.kind === "picture" && !claimed.has(each) && isDrawn(each.edges))) {
      const parts = [...this.boxes].filter(([element, { design }]) =>
        this.layout.elements[element].draws === "picture" && sharedArea(design, layer.edges) > 0.5 * areaOf(design)
      );
      if (parts.length !== 1 || outlinedBy(layers, parts[0][1].design).length > 0) continue;
      this.#record(parts[0][0], { edges: layer.edges, sides: layer.edges.map((at) => ({ at })) });
    }
  }

  /** Whether a line belongs to another element, to a word, or to something longer than this element. */
  #isAnothers(element: number, guess: Edges, cut: Cut): boolean {
    const { canvas } = this.design, axis = cut.side % 2, other = 1 - axis;
    const band = mapEdges((each) => each % 2 === axis ? cut.at + outward(each) : cut.span[each >> 1]);
    return [guess[other] - 8, guess[other + 2] + 5].some((from) =>
      from > 2 && from < canvas.size(other) - 2 && hasStep(canvas, { ...cut, span: [from, from + 3] }, this.#sides.step)
    ) ||
      this.inks.some((ink) => sharedArea(ink, band) > 0) ||
      this.#claimed.some((each) =>
        each.side % 2 === axis && Math.abs(each.at - cut.at) < 3 && each.span[0] < cut.span[1] &&
        cut.span[0] < each.span[1]
      ) ||
      [...this.boxes].some(([at, { design, isSeen }]) =>
        at !== element && overlap(design, guess, other) > extent(guess, other) / 2 &&
        [axis, axis + 2].some((each) => isSeen[each] && Math.abs(design[each] - cut.at) < 3)
      );
  }

  /** For any element: the sides that only the design draws, as it does for a fill or a border that the page lacks. */
  findNewSides(element: number): void {
    const { canvas } = this.design,
      { step, noise } = this.#sides,
      known = this.boxes.get(element),
      { edges, draws } = this.layout.elements[element];
    if (
      draws === "picture" || Math.min(extent(edges, 0), extent(edges, 1)) < 6 ||
      (!known && !this.placements.contentOf(element))
    ) return;
    const guess = known?.design ?? this.placements.guesses(element)[0],
      shape = this.#shapeOf(element),
      sides: (FoundSide | undefined)[] = [],
      fresh: Cut[] = [];
    const trimmed = expand(guess, -Math.min(10, 0.3 * extent(guess, 0)), -Math.min(10, 0.3 * extent(guess, 1)));
    let framed = 0;
    for (const side of SIDES) {
      const isSettled = known?.isSeen[side] || guess[side] < 2 || guess[side] > canvas.size(side % 2) - 2;
      const steps = isSettled ? [] : stepsNear(
        canvas,
        this.#sides.cut(shape, guess, side, trimmed),
        NEW_SIDE_REACH,
        this.design.isLossy ? noise + 2 : step + 1,
      ).filter((cut) => isEven(canvas, cut, 2 * noise));
      if (isSettled || steps.length > 0) framed++;
      const cut = minBy(steps.filter(({ at }) => Math.abs(at - steps[0].at) <= 2), ({ at }) => -outward(side) * at);
      if (!cut || this.#sides.shown(shape, side) || this.#isAnothers(element, guess, cut)) continue;
      sides[side] = this.#sides.measure(shape, cut, undefined);
      fresh.push(cut);
    }
    const isLong = fresh.every(({ span }) => span[1] - span[0] >= SHORTEST_RULE);
    const isRuled = isLong &&
      (sides.some((side) => side?.border?.other.width) || [0, 1].some((axis) => sides[axis] && sides[axis + 2]));
    const isEcho = !known && fresh.length === 0 &&
      [...this.boxes].some(([at, box]) =>
        isInside(this.layout.elements[element], this.layout.elements[at]) && holds(edges, box.page, 1)
      );
    if ((framed < 4 && !isRuled) || isEcho) return;
    this.#claimed.push(...fresh);
    if (!known) return this.#record(element, { edges: guess, sides });
    sides.forEach((found, side) =>
      found && ([known.design[side], known.isSeen[side], known.borders[side]] = [found.at, true, borderOf(found)])
    );
  }
}

function borderOf(side: FoundSide | undefined): DesignBox["borders"][number] {
  return side?.border && { design: side.border.other, page: side.border.known, doubt: side.border.doubt };
}
