/** Looks for each box's sides around its content, from the inside out. */
import { minBy } from "../collections.ts";
import {
  areaOf,
  type Edges,
  expand,
  extent,
  holds,
  mapEdges,
  middle,
  outward,
  overlap,
  sharedArea,
  shift,
  SIDES,
} from "../image/edges.ts";
import { isInside, type Layout } from "../page/layout.ts";
import { assign, type Candidate } from "./assign.ts";
import { colorGap } from "./colors.ts";
import { findPicture, LARGEST_ICON } from "./find_pictures.ts";
import type { Source } from "./measure_texts.ts";
import type { Placements } from "./placements.ts";
import {
  contrastOf,
  type Cut,
  fitRim,
  hasStep,
  isEven,
  type Profile,
  profileOf,
  shiftBetween,
  standsOut,
  stepsNear,
} from "./rims.ts";
import type { Border, DesignBox, Seen } from "./survey.ts";

interface Side {
  at: number;
  border?: Seen<Border>;
}

/** What a side costs for each way in which it is unlike the page's, and the most that it may. */
const OTHER_INSIDE = 2, OTHER_OUTSIDE = 1.2, OTHER_BORDER = 1.3, FARTHER = 0.45, PASSED_EDGE = 0.8, DEAREST = 3.7;
/** A side that costs less than this, where it was expected, is looked for no further. */
const AS_EXPECTED = 0.6;
/** A side that the page does not show is looked for this near to where it would be. */
const NEW_SIDE_REACH = 3.5;
/** Another is looked for this far, and twice that once it is known to be further out. */
const REACH = 200, FURTHEST = 2 * REACH;

export class BoxFinder {
  readonly boxes = new Map<number, DesignBox>();
  readonly #layout: Layout;
  readonly #root: number;
  /** Of the words that were found in the design. */
  readonly #inks: Edges[];
  readonly #placements: Placements;
  readonly #design: Source;
  readonly #page: Source;
  /** The least step that is an edge, and how far a colour may be off. */
  readonly #step: number;
  readonly #noise: number;
  /** Sides that the design has and the page lacks, each of which belongs to one element. */
  readonly #claimed: Cut[] = [];
  readonly #pictures = new Map<number, Edges>();

  constructor(layout: Layout, root: number, inks: Edges[], placements: Placements, design: Source, page: Source) {
    [this.#root, this.#inks] = [root, inks];
    [this.#layout, this.#placements, this.#design, this.#page] = [layout, placements, design, page];
    [this.#step, this.#noise] = design.isLossy ? [3, 7] : [2, 3];
  }

  #inShot(edges: Edges): Edges {
    return shift(edges, -this.#page.origin[0], -this.#page.origin[1]);
  }

  /** The straight part of a side, or of that what runs beside `core`. */
  #cut(element: number, edges: Edges, side: number, core: Edges = edges): Cut {
    const other = 1 - side % 2,
      corner = Math.min(Math.max(3, ...this.#layout.elements[element].radii), 0.4 * extent(edges, other));
    const from = Math.max(core[other], edges[other] + corner),
      to = Math.min(core[other + 2], edges[other + 2] - corner);
    return { side, at: edges[side], span: to > from ? [from, to] : [middle(core, other) - 1, middle(core, other) + 1] };
  }

  #depth(element: number, side: number): number {
    const { edges, border } = this.#layout.elements[element], size = extent(edges, side % 2);
    return size <= 4 ? size + 3 : Math.min(Math.max(border[side], 1) + 4, Math.max(border[side] + 1, size / 2));
  }

  /** What the page shows at a side, if it shows an edge. */
  #shown(element: number, side: number): Profile | undefined {
    const { canvas } = this.#page, cut = this.#cut(element, this.#inShot(this.#layout.elements[element].edges), side);
    const isInView = cut.at > 0.6 && cut.at < canvas.size(side % 2) - 0.6;
    return isInView && stepsNear(canvas, cut, 1, this.#step).length > 0
      ? profileOf(canvas, cut, this.#depth(element, side))
      : undefined;
  }

  #measure(element: number, cut: Cut, shown: Profile | undefined): Side {
    const { canvas } = this.#design,
      { scale } = canvas,
      way = -outward(cut.side),
      width = this.#layout.elements[element].border[cut.side];
    const profile = profileOf(canvas, cut, this.#depth(element, cut.side)),
      by = shown && shiftBetween(profile, shown, scale, this.#noise);
    if (by !== undefined) return { at: cut.at + way * by / scale };
    const fitted = fitRim(profile, scale, this.#noise, width);
    const isReal = fitted.width === width ||
      (standsOut(fitted, this.#noise, this.#design.isLossy) && isEven(canvas, cut, 2 * this.#noise));
    const rim = isReal || fitted.width === 0 ? fitted : fitRim(profile, scale, Infinity, width),
      own = shown ? fitRim(shown, scale, this.#noise, width) : { ...rim, width, inset: 0, color: rim.inside };
    const at = cut.at + way * (rim.inset - own.inset),
      doubt = this.#noise + (this.#design.isLossy || scale < 2 ? 0.25 : 0.08) * contrastOf(profile);
    // A border in the colour of the design's surroundings is not seen there.
    if (rim.width === 0 && own.width > 0 && colorGap(own.color, rim.outside) <= 2 * doubt) {
      return { at: at - way * own.width };
    }
    // A neighbour's border, or a picture's first pixels, pass for a border in the page too.
    const isOwn = own.width === width && Math.abs(own.inset) < 0.6 &&
      this.#layout.elements[element].draws !== "picture";
    return isOwn
      ? { at, border: { design: { width: rim.width, color: rim.color }, page: { width, color: own.color }, doubt } }
      : { at };
  }

  /** The likeliest place for a side that the page shows. `content` is what it must lie outside of. */
  #search(
    element: number,
    side: number,
    shown: Profile,
    guess: Edges,
    reach: number,
    dearest: number,
    content?: Edges,
  ): Side | undefined {
    const { canvas } = this.#design,
      { scale } = canvas,
      way = outward(side),
      wanted = this.#cut(element, guess, side, content);
    const inner = content ? content[side] - 1.5 * way : guess[side] - way * reach, limit = canvas.size(side % 2);
    const contrast = contrastOf(shown) + 2 * this.#noise, hasBorder = this.#layout.elements[element].border[side] > 0;
    const unlike = (a: number[], b: number[]): number =>
      Math.min(1, Math.max(0, colorGap(a, b) - this.#noise) / Math.min(60, contrast));
    const extreme = ({ colors }: Profile): number[] =>
      minBy(colors, (color) => -Math.min(colorGap(color, colors[0]), colorGap(color, colors.at(-1)!)))!;
    let best: Cut | undefined, least = dearest, passed = 0, last = -Infinity, isImageEdge = false;
    for (let pixel = Math.round(inner * scale); way * (pixel / scale - guess[side]) <= reach; pixel += way) {
      const cut = { ...wanted, at: pixel / scale },
        off = Math.abs(cut.at - guess[side]),
        atEnd = way < 0 ? cut.at <= 0 : cut.at >= limit;
      if (!atEnd && (cut.at <= 0 || cut.at >= limit || !hasStep(canvas, cut, this.#step))) continue;
      if (content && way * (cut.at - content[side]) > 1.5 && way * cut.at - last > 2.5) passed++;
      last = way * cut.at;
      const base = FARTHER * Math.log1p(off / 3) + (off > 2 ? PASSED_EDGE * Math.min(2, Math.max(0, passed - 1)) : 0);
      // A design of a part may be cut anywhere. Only an export of the element itself ends where that does.
      const { elements } = this.#layout,
        mayEnd = this.#root === 0 ||
          (off < 48 && Math.abs(elements[element].edges[side] - elements[this.#root].edges[side]) < 1);
      if (base < least && (!atEnd || mayEnd)) {
        const profile = profileOf(canvas, cut, this.#depth(element, side)), { colors } = profile;
        const cost = base + OTHER_INSIDE * unlike(colors.at(-1)!, shown.colors.at(-1)!) +
          OTHER_OUTSIDE * (atEnd ? 0.5 : unlike(colors[0], shown.colors[0])) +
          (hasBorder && !atEnd ? OTHER_BORDER * unlike(extreme(profile), extreme(shown)) : 0) +
          (atEnd ? 0 : 1 - Math.min(1, 2 * contrastOf(profile) / contrastOf(shown)));
        if (cost < least) [best, least, isImageEdge] = [cut, cost, atEnd];
      }
      if (atEnd) break;
    }
    if (!best || isImageEdge) return best && { at: Math.max(0, Math.min(limit, best.at)) };
    return this.#measure(element, best, shown);
  }

  /** Whether both sides next to one go on beyond it. */
  #runsOn({ canvas }: Source, edges: Edges, side: number): boolean {
    const from = edges[side] + 4 * outward(side) - 1.5;
    return [1, 3].every((turn) =>
      stepsNear(
        canvas,
        { side: (side + turn) % 4, at: edges[(side + turn) % 4], span: [from, from + 3] },
        1,
        this.#step,
      ).length > 0
    );
  }

  #record(element: number, guess: Edges, sides: (Side | undefined)[], more: Partial<DesignBox> = {}): void {
    const { edges } = this.#layout.elements[element];
    const box: DesignBox = {
      page: edges,
      design: mapEdges((side) => sides[side]?.at ?? guess[side]),
      isSeen: SIDES.map((side) => sides[side] !== undefined),
      slack: 0.7,
      borders: SIDES.map((side) => sides[side]?.border),
      radii: [],
      ...more,
    };
    if (extent(box.design, 0) <= 0 || extent(box.design, 1) <= 0) return;
    this.boxes.set(element, box);
    if (box.isSeen.some(Boolean)) this.#placements.add(element, box);
  }

  #coversOf(element: number): Edges[] {
    const { elements, texts } = this.#layout, { edges } = elements[element];
    return [
      ...texts.flatMap(({ words }) => words.map((word) => word.edges)),
      ...elements.flatMap((other, i) => i > element && other.draws && !holds(other.edges, edges) ? [other.edges] : []),
    ].filter((other) => sharedArea(other, edges) > 0);
  }

  #placesOf(element: number): Candidate[] {
    const { edges, style, draws, isBroken } = this.#layout.elements[element],
      view = this.#inShot(edges),
      { canvas } = this.#page;
    const isDrawn = !isBroken && (draws === "picture" || style["background-image"].includes("url(")) &&
      Math.min(extent(edges, 0), extent(edges, 1)) >= 3;
    if (!isDrawn || sharedArea(view, [0, 0, canvas.width, canvas.height]) < 0.3 * areaOf(view)) return [];
    return findPicture(
      { edges, covers: this.#coversOf(element), guesses: this.#placements.guesses(element) },
      this.#design,
      this.#page,
    );
  }

  /** Finds what these elements show. Like pictures are told apart by their order among the texts. */
  findPictures(elements: number[], hasTime: () => boolean): void {
    const seekers = [
      ...elements.map((element) => ({
        element,
        edges: this.#layout.elements[element].edges,
        candidates: hasTime() ? this.#placesOf(element) : [],
        isPicture: true,
      })),
      ...this.#placements.all.map(({ element, page, design }) => ({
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

  /** For an element that draws something. */
  find(element: number): void {
    const { edges, draws } = this.#layout.elements[element],
      content = draws === "picture" ? undefined : this.#placements.contentOf(element);
    const picture = this.#pictures.get(element),
      smaller = Math.min(extent(edges, 0), extent(edges, 1));
    const shown = SIDES.map((side) => this.#shown(element, side));
    if (
      picture && !content && smaller <= LARGEST_ICON &&
      !(smaller >= 24 && shown.every(Boolean) && this.#layout.elements[element].tag !== "svg")
    ) {
      return this.#record(element, picture, picture.map((at) => ({ at })), { picture, isCutOut: true, slack: 0.9 });
    }
    const attempts = (picture && !content ? [picture] : this.#placements.guesses(element)).map((first) => {
      const guess: Edges = [...first], sides: (Side | undefined)[] = [];
      // The long sides say where to look for the short ones.
      for (const side of extent(edges, 0) >= extent(edges, 1) ? [1, 3, 0, 2] : [0, 2, 1, 3]) {
        const size = extent(edges, side % 2), inset = content ? Math.abs(edges[side] - content.page[side]) : 0;
        const reach = content
          ? Math.max(REACH, 2 * inset)
          : sides[side ^ 2] && size <= 8
          ? 4
          : Math.max(picture ? 12 : 40, 0.45 * size);
        const core = content &&
          mapEdges((each) =>
            holds(edges, content.page, 2)
              ? content.design[each]
              : (each < 2 ? Math.max : Math.min)(content.design[each], guess[each])
          );
        const found = sides[side] = shown[side] &&
          (this.#search(element, side, shown[side], guess, 2, AS_EXPECTED) ??
            this.#search(element, side, shown[side], guess, reach, DEAREST, core));
        if (found && !content && !sides[side ^ 2] && !picture) guess[side ^ 2] += found.at - guess[side];
        if (found) guess[side] = found.at;
      }
      // An edge of something inside the box is given away by the box's own sides, which run on past it.
      for (const side of content ? SIDES : []) {
        for (let tries = 0; tries < 3 && sides[side] && sides[(side + 1) % 4] && sides[(side + 3) % 4]; tries++) {
          if (!this.#runsOn(this.#design, guess, side) || this.#runsOn(this.#page, this.#inShot(edges), side)) break;
          const past = mapEdges((each) => guess[each] + (each === side ? 4 * outward(side) : 0));
          sides[side] = this.#search(element, side, shown[side]!, past, FURTHEST, DEAREST + 1, past);
          guess[side] = sides[side]?.at ?? guess[side];
        }
      }
      const count = sides.filter(Boolean).length;
      return {
        guess,
        sides,
        count,
        drift: SIDES.reduce((total: number, side) => total + Math.abs(guess[side] - first[side]), 0),
      };
    });
    const { guess, sides, count } = minBy(attempts, ({ count, drift }) => Math.log1p(drift) - 2 * count)!;
    // With nothing in it to go by, a box is known by most of its sides or not at all.
    if (
      !content && !picture &&
      (count < Math.min(2, shown.filter(Boolean).length) || 4 * count < 3 * shown.filter(Boolean).length)
    ) {
      return this.#record(element, this.#placements.guesses(element)[0], []);
    }
    // What runs to the side or the top of the window does so in the design too, unless an edge says otherwise.
    for (const side of this.#root === 0 && count > 0 ? [0, 1, 2] : []) {
      const end = side < 2 ? 0 : this.#design.canvas.width,
        isFlush = Math.abs(edges[side] - end) < 0.6 && !sides[side] && !shown[side];
      const beside = guess[side ^ 2] + outward(side) * extent(edges, side % 2), other = 1 - side % 2;
      if (
        !isFlush ||
        outward(side) * (end - Math.max(...[guess[side], beside].map((at) => outward(side) * at)) * outward(side)) >
          0.15 * this.#design.canvas.width
      ) continue;
      const across: Cut = {
        side: sides[other] ? other : other + 2,
        at: guess[sides[other] ? other : other + 2],
        span: side < 2 ? [1, 9] : [end - 9, end - 1],
      };
      if (stepsNear(this.#design.canvas, across, 1, this.#step).length > 0) sides[side] = { at: guess[side] = end };
    }
    const isCutOut = picture && !content && count === 0;
    this.#record(element, guess, SIDES.map((side) => sides[side] ?? (isCutOut ? { at: guess[side] } : undefined)), {
      picture,
      ...isCutOut && { isCutOut, slack: 1 + 0.005 * smaller },
    });
  }

  /** For any element: the sides that only the design draws, as it does for a fill or a border that the page lacks. */
  findNewSides(element: number): void {
    const { canvas } = this.#design, known = this.boxes.get(element), { edges, draws } = this.#layout.elements[element];
    if (
      draws === "picture" || Math.min(extent(edges, 0), extent(edges, 1)) < 6 ||
      (!known && !this.#placements.contentOf(element))
    ) return;
    const guess = known?.design ?? this.#placements.guesses(element)[0],
      sides: (Side | undefined)[] = [],
      fresh: Cut[] = [];
    let framed = 0;
    for (const side of SIDES) {
      const axis = side % 2,
        other = 1 - axis,
        trimmed = expand(guess, -Math.min(10, 0.3 * extent(guess, 0)), -Math.min(10, 0.3 * extent(guess, 1)));
      const wanted = this.#cut(element, guess, side, trimmed),
        isEnd = (at: number, axis: number): boolean => at < 2 || at > canvas.size(axis) - 2;
      const steps = known?.isSeen[side] || isEnd(guess[side], axis)
        ? undefined
        : stepsNear(canvas, wanted, NEW_SIDE_REACH, this.#step + 1).filter((cut) =>
          isEven(canvas, cut, 2 * this.#noise)
        );
      if (steps?.length !== 0) framed++;
      if (!steps?.length || this.#shown(element, side)) continue;
      const cut = minBy(steps.filter(({ at }) => Math.abs(at - steps[0].at) <= 2), ({ at }) => -outward(side) * at)!;
      const goesOn = [guess[other] - 8, guess[other + 2] + 5].some((from) =>
        !isEnd(from, other) && hasStep(canvas, { ...cut, span: [from, from + 3] }, this.#step)
      );
      const isTaken = this.#claimed.some((each) =>
        each.side % 2 === axis && Math.abs(each.at - cut.at) < 3 && each.span[0] < cut.span[1] &&
        cut.span[0] < each.span[1]
      ) ||
        [...this.boxes].some(([at, { design, isSeen }]) =>
          at !== element && overlap(design, guess, other) > extent(guess, other) / 2 && [axis, axis + 2].some((each) =>
            isSeen[each] && Math.abs(design[each] - cut.at) < 3
          )
        );
      const band = mapEdges((each) => each % 2 === axis ? cut.at + outward(each) : cut.span[each >> 1]);
      if (goesOn || isTaken || this.#inks.some((ink) => sharedArea(ink, band) > 0)) continue;
      sides[side] = this.#measure(element, cut, undefined);
      fresh.push(cut);
    }
    const isRuled = sides.some((side) => side?.border?.design.width) &&
      fresh.every(({ span }) => span[1] - span[0] >= 40);
    if (framed < 4 && !isRuled) return;
    const isEcho = [...this.boxes].some(([at, box]) =>
      isInside(this.#layout, element, at) && holds(edges, box.page, 1)
    );
    if (!known && fresh.length === 0 && isEcho) return;
    this.#claimed.push(...fresh);
    if (!known) return this.#record(element, guess, SIDES.map((side) => sides[side]));
    sides.forEach((found, side) =>
      found && ([known.design[side], known.isSeen[side], known.borders[side]] = [found.at, true, found.border])
    );
  }
}
