// Finds each box of the source in the target, around what it holds, and compares their borders and corners.
import { fitRadius, isOnRim } from "../../align/corners.ts";
import type { Cut, EdgeProfile } from "../../align/rims.ts";
import { type Shape, SideFinder } from "../../align/sides.ts";
import { median } from "../../collections.ts";
import { area, type Box, contains, fullBox, grow, intersect, type Point } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { Canvas, colorGap } from "../../image/canvas.ts";
import { channelGap } from "../../image/color.ts";
import {
  areaOf,
  type Edges,
  expand,
  extent,
  holds,
  hullOf,
  isInsideOut,
  mapEdges,
  outward,
  sharedArea,
  shift,
  SIDES,
  sidesAt,
  sizeChange,
  toBox,
  toEdges,
} from "../../image/edges.ts";
import type { BoxPair, Edit, Side } from "../edit.ts";
import type { Match } from "../match.ts";
import { disagreement } from "../motion/agreement.ts";
import { type Correspondence, distinctShifts, isCopy, STILL } from "../motion/correspondence.ts";

import type { NoiseModel } from "../noise/model.ts";
import type { SceneObject } from "../segment/scene.ts";
import { SOFT } from "../side_effects.ts";
import { toColor } from "../text/strokes.ts";
import {
  acrossSide,
  borderChange,
  borderWidth,
  differsAllRound,
  edgeShift,
  endOfFill,
  isCast,
  isPlainOutside,
  sameShift,
  WIDEST_BORDER,
} from "./borders.ts";

type Outlines = Record<Side, Edges>;
type Content = { known: Edges; other: Edges };

/** A soft photograph is cut from its surroundings up to this many pixels short. */
const RAGGED = 3;
/** A side this long, in a colour that nothing around it has, is a border. A shorter one may be part of a drawing. */
const LONG_SIDE = 96;

/** Whether a side of an object reaches the rim of its image. */
export function reachesRim({ kind }: SceneObject, edges: Edges, side: number, rim: Edges): boolean {
  return outward(side) * (edges[side] - rim[side]) >= -(kind === "picture" ? RAGGED : 1);
}

/** A band along one side of a rectangle. */
export function bandAlong(edges: Edges, side: number, outside: number, inside: number): Box {
  return toBox(
    mapEdges((each) =>
      each === (side ^ 2)
        ? edges[side] - outward(side) * inside
        : edges[each] + outward(each) * (each === side ? outside : 0)
    ),
  );
}

/** A square at one corner of a rectangle, clockwise from the top left. */
function cornerOf(edges: Edges, corner: number, size: number): Box {
  const [x, y] = sidesAt(corner),
    [u, v] = [edges[x] - outward(x) * size, edges[y] - outward(y) * size];
  return toBox(expand(hullOf([[edges[x], edges[y], edges[x], edges[y]], [u, v, u, v]]), 2));
}

export class BoxMatcher {
  /** Where the edits of borders and corners show, in each image. */
  readonly rims: BoxPair[] = [];
  readonly #sides: SideFinder;
  readonly #found = new Map<SceneObject, Match>();
  readonly #taken: BoxGrid<Match>;

  constructor(private readonly found: Correspondence, private readonly noise: NoiseModel) {
    this.#sides = new SideFinder(new Canvas(found.source.image, 1), new Canvas(found.target.image, 1), noise.loss > 0);
    this.#taken = new BoxGrid(found.target.image);
  }

  /** Around all that was found in a box. */
  contentOf({ children }: SceneObject): Content | undefined {
    const parts = children.flatMap((child) => {
      const pair = this.found.of(child), box = this.#found.get(child);
      return pair
        ? { known: toEdges(pair.source), other: toEdges(pair.target) }
        : box?.sharp.every(Boolean)
        ? { known: box.source, other: box.target }
        : this.contentOf(child) ?? [];
    });
    return parts.length > 0
      ? { known: hullOf(parts.map(({ known }) => known)), other: hullOf(parts.map(({ other }) => other)) }
      : undefined;
  }

  #isTaken({ box, kind }: SceneObject, there: Edges): boolean {
    return this.#taken.overlapping(toBox(there)).some(({ target, objects: [other] }) =>
      other.kind === kind && sharedArea(target, there) > 0.75 * Math.max(areaOf(target), areaOf(there)) &&
      2 * area(intersect(other.box, box)) < area(box)
    );
  }

  /** Whether a side would have a box hold something that was beside it. */
  #isTrespass(own: Edges, edges: Edges, side: number, guess: number): boolean {
    const gained = outward(side) * (edges[side] - guess);
    return gained > 4 &&
      this.found.overlapping("target", bandAlong(edges, side, 0, gained)).some(({ source, target }) =>
        contains(grow(toBox(edges), 1), target) && area(intersect(source, toBox(own))) === 0
      );
  }

  /** Whether a side that was found away from its guess is where the source has something else, or its own as it was. */
  #isAnothers(own: Edges, edges: Edges, side: number, guess: Edges): boolean {
    const { found, noise } = this, { known, other } = this.#sides, key = side % 2 ? "y" : "x";
    const shape = { edges, border: mapEdges(() => 0), radius: 8 }, cut = this.#sides.cut(shape, edges, side);
    if (Math.abs(edges[side] - guess[side]) < 1.5) return false;
    const [back] = found.likelyShifts(bandAlong(edges, side, 2, 2), "target"), along = back[side % 2 ? "x" : "y"];
    const there: Cut = { side, at: cut.at + back[key], span: [cut.span[0] + along, cut.span[1] + along] };
    return Math.abs(there.at - own[side]) > 3 &&
      sameShift(acrossSide(known, there), acrossSide(other, cut), noise) !== undefined;
  }

  /** Each side that the target has where it is expected, in the same colours or else in any. */
  #expectedSides(shape: Shape, guesses: Edges[], content?: Content): (number | undefined)[] {
    const { known, other } = this.#sides, { noise } = this;
    const mayBeOff = noise.isInexact || (content !== undefined && sizeChange(content.known, content.other) > 0);
    return SIDES.map((side) => {
      const ownCut = this.#sides.cut(shape, shape.edges, side), own = acrossSide(known, ownCut);
      const cuts = guesses.filter((guess, i) =>
          guesses.findIndex((each) => Math.round(each[side]) === Math.round(guess[side])) === i &&
          !this.#isTrespass(shape.edges, guess, side, guesses[0][side]) &&
          (!content ||
            outward(side) * (guess[side] - content.other[side]) >=
              Math.min(0, outward(side) * (shape.edges[side] - content.known[side])) - 2)
        )
          .map((guess): Cut => ({ ...this.#sides.cut(shape, guess, side), at: Math.round(guess[side]) })),
        profiles = cuts.map((cut) => acrossSide(other, cut));
      for (const isSame of [true, false]) {
        for (const [i, cut] of cuts.entries()) {
          // Any edge at all is believed only where the content says.
          if (!isSame && content && Math.abs(cut.at - guesses[0][side]) > 2) continue;
          const by = isSame ? sameShift(own, profiles[i], noise) : edgeShift(own, profiles[i], noise, mayBeOff);
          const isAlike = isSame || isPlainOutside(other, cut, noise) ||
            !isPlainOutside(known, ownCut, noise);
          if (by !== undefined && isAlike) return cut.at - outward(side) * by;
        }
      }
    });
  }

  /** The sides of a box on a photograph, by where its fill ends. */
  #tracedSides({ color }: SceneObject, shape: Shape, guess: Edges): (number | undefined)[] {
    const { edges: own } = shape, { known, other } = this.#sides;
    const moved = SIDES.map((side) => {
      const [from = NaN, to = NaN] = ([[known, own], [other, guess]] as const).map(([canvas, edges]) =>
        endOfFill(canvas, this.#sides.cut(shape, edges, side), color, this.noise)
      );
      // A part of a drawing is not filled right up to the sides of its box.
      return Math.abs(from - own[side]) <= 1 ? to - from : NaN;
    });
    return moved.map((by, side) => {
      // The last pixel of a round side is a blend, and each program has its own.
      const isRigid = Math.abs(by - moved[side ^ 2]) <= 2 * Number(this.noise.isInexact);
      return Number.isNaN(by) ? undefined : own[side] + (isRigid ? Math.trunc((by + moved[side ^ 2]) / 2) : by);
    });
  }

  #borderEdit(shape: Shape, inner: Outlines, seen: boolean[], outer: Outlines): Edit[] {
    const { known, other } = this.#sides, { noise } = this;
    const profilesAt = (side: number): [EdgeProfile, EdgeProfile] => [
      acrossSide(known, this.#sides.cut(shape, inner.source, side)),
      acrossSide(other, this.#sides.cut(shape, inner.target, side)),
    ];
    const ofSides = SIDES.filter((side) => seen[side]).flatMap((side) => {
      const change = borderChange(...profilesAt(side), noise, sizeChange(inner.source, inner.target) >= 1);
      // A side that is no longer level is blended otherwise along its length, and has no new colour.
      const isLevel = (canvas: Canvas, edges: Edges): boolean => {
        const cut = this.#sides.cut(shape, edges, side), [from, to] = cut.span, third = (to - from) / 3;
        const [first, last] = [from, to - third].map((at) => acrossSide(canvas, { ...cut, span: [at, at + third] }));
        return first.colors.every((color, k) => colorGap(color, last.colors[k]) <= 2 * noise.levels);
      };
      return change && (isLevel(other, inner.target) || !isLevel(known, inner.source)) ? { side, ...change } : [];
    });
    const isAllRound = noise.isInexact && ofSides.length === 2 && seen.every(Boolean) &&
      differsAllRound(SIDES.map(profilesAt), noise);
    const changed = isAllRound ? SIDES.map((side) => ({ ...ofSides[0], side })) : ofSides;
    // Between two programs, one side can be off by chance. A border on one side alone is much less like its old self.
    const gap = Math.max(0, ...changed.map(({ from, to }) => colorGap(from, to)));
    if (gap <= (!noise.isInexact ? 0 : changed.length >= 3 ? noise.loss > 0 ? 52 : 10 : 4 * noise.levels)) return [];
    const bands = (side: number, outside: number, inside: number): BoxPair => ({
      source: bandAlong(inner.source, side, outside, inside),
      target: bandAlong(inner.target, side, outside, inside),
    });
    this.rims.push(...changed.map(({ side }) => bands(side, WIDEST_BORDER + 1, 3)));
    this.#excuseCorners(
      outer,
      16,
      SIDES.filter((corner) => changed.some(({ side }) => side === corner || side === (corner + 1) % 4)),
    );
    // The round end of a pill shows only a blend of its border.
    const long = changed.filter(({ side }) => extent(inner.source, 1 - side % 2) >= extent(inner.source, side % 2));
    const telling = (long.length > 0 && !noise.isInexact ? long : changed)
      .toSorted((a, b) => toColor(a.to) - toColor(b.to) || toColor(a.from) - toColor(b.from));
    const { side, from, to, width, outside } = telling[telling.length >> 1];
    const places = [
      changed.length > 1 ? { source: toBox(outer.source), target: toBox(outer.target) } : bands(side, width, 0),
    ];
    // A border on one side pushes what follows, and is no side effect of that.
    const fills = profilesAt(side).map(({ colors }) => colors.at(-1)!);
    const isOwnColor =
      [from, to].some((color) => [...outside, ...fills].every((near) => colorGap(color, near) > SOFT)) &&
      colorGap(outside[0], outside[1]) <= noise.colorFloor && extent(inner.source, 1 - side % 2) >= LONG_SIDE;
    if (isCast(changed, seen.filter(Boolean).length, noise)) return [{ what: "shadow", subject: "box", places }];
    return [{
      what: "color",
      of: "border",
      subject: "box",
      from: toColor(from),
      to: toColor(to),
      backdrops: [toColor(outside[0]), toColor(outside[1])],
      // A side of a box that has moved or grown lies against other things, and is blended anew.
      ...((changed.length < 3 && !isOwnColor) || gap <= SOFT) && { leftover: { ...places[0], strength: gap } },
      weight: 100 * changed.length,
      isSummed: changed.length >= 3,
      places,
    }];
  }

  /** Whether a box has its own colour a tenth of the way in from a corner, where a disc has not. */
  #hasCorner({ box, color }: SceneObject): boolean {
    const { packed, image } = this.found.source, inset = Math.floor(box.width / 10);
    return channelGap(packed[(box.y + inset) * image.width + box.x + inset], color) <= 2 * this.noise.levels;
  }

  #excuseCorners({ source, target }: Outlines, radius: number, corners: readonly number[]): void {
    this.rims.push(
      ...corners.map((corner) => ({
        source: cornerOf(source, corner, radius),
        target: cornerOf(target, corner, radius),
      })),
    );
  }

  /** `isBlurred` says that a new border or a photograph makes the corners hard to measure. */
  #radiusEdit(edges: Outlines, seen: boolean[], subject: Edit["subject"], isBlurred: boolean): Edit[] {
    const { known, other } = this.#sides,
      { noise, found } = this,
      sizes = [edges.source, edges.target].map((each) => Math.min(extent(each, 0), extent(each, 1)));
    // A bar across the page has corners too.
    const ends = SIDES.map((side) =>
      seen[side] || (isOnRim(known, edges.source, side) && isOnRim(other, edges.target, side))
    );
    const corners = SIDES.filter((corner) =>
      Math.min(...sizes) >= 12 && sidesAt(corner).every((side) => ends[side]) &&
      sidesAt(corner).some((side) => seen[side])
    );
    const changed = corners.flatMap((corner) => {
      const [a, b] = [edges.source, edges.target].map((each) => cornerOf(each, corner, Math.min(12, sizes[0] / 2)));
      // Pale corners differ by less than an edge may, so they are measured whatever their pixels say.
      const tolerance = { levels: noise.colorFloor + 1.5 * noise.loss + 1, share: noise.share };
      if (disagreement(found.source, found.target, a, { x: b.x - a.x, y: b.y - a.y }, tolerance).share < 0.004) {
        return [];
      }
      const [from, to] = [
        fitRadius(known, edges.source, corner, 1 + noise.loss),
        fitRadius(other, edges.target, corner, 1 + noise.loss),
      ];
      const isPill = from! > 0.42 * sizes[0] && to! > 0.42 * sizes[1],
        // An export that is off the pixel grid has a blended line along its rim.
        isOnBlend = noise.isInexact && !sidesAt(corner).every((side) => seen[side]),
        limit = (noise.isInexact ? 2.4 : 1.2) + (isBlurred || isOnBlend ? 2 : 0);
      return from === undefined || to === undefined || isPill || Math.abs(to - from) <= limit + 0.1 * Math.min(from, to)
        ? []
        : { from, to };
    });
    // Two of four round corners can seem otherwise because something has come to lie against them.
    const roundIn = (canvas: Canvas, outline: Edges): number =>
      corners.filter((corner) => (fitRadius(canvas, outline, corner, 1 + noise.loss) ?? 0) > 3).length;
    if (changed.length < 2) return [];
    const isDoubtful = changed.length === 2 && corners.length === 4 &&
      (changed.some(({ from, to }) => Math.abs(to - from) < 4) ||
        Math.max(roundIn(known, edges.source), roundIn(other, edges.target)) > 3);
    if (isDoubtful) return [];
    const [from, to] = [median(changed.map(({ from }) => from)), median(changed.map(({ to }) => to))];
    // Corners that went opposite ways have no new radius.
    if (changed.some((corner) => (corner.to - corner.from) * (to - from) <= 0)) return [];
    this.#excuseCorners(edges, Math.max(from, to) + 1, SIDES);
    return [{
      what: "radius",
      subject,
      from,
      to,
      weight: changed.length,
      // No square is centred on a corner at the rim.
      isSummed: ends.some((isEnd, side) => isEnd && !seen[side]),
      places: [{ source: toBox(edges.source), target: toBox(edges.target) }],
    }];
  }

  /** Undefined if the target has no such box. Those that it holds come first. `given` is its motion, if that is known, and `copied` if its rows are copies too. */
  match(object: SceneObject, copied?: Point, given?: Point): Match | undefined {
    const { noise, found } = this,
      { box, regular, kind } = object,
      own = toEdges(box),
      content = kind === "box" && !copied ? this.contentOf(object) : undefined;
    const limits = [found.source.image, found.target.image].map((image) => toEdges(fullBox(image)));
    const isAtRim = (edges: Edges, side: number, image: number): boolean =>
      reachesRim(object, edges, side, limits[image]);
    const record = ({ source, target }: Outlines, seen: boolean[], edits: Edit[] = []): Match => {
      // The rim of the image says nothing of where a box ends, but it is where a sidebar starts.
      const isSidebar = (side: number): boolean =>
        side % 2 === 0 && isAtRim(source, side, 0) && isAtRim(target, side, 1) && seen[side ^ 2] &&
        !isAtRim(source, side ^ 2, 0);
      const sharp = SIDES.map((side) =>
        (seen[side] === true && !isAtRim(target, side, 1) && (side < 2 || !isAtRim(source, side, 0))) || isSidebar(side)
      );
      const match = {
        kind,
        source,
        target,
        sharp,
        slack: noise.edgeSlack + Math.min(0.5, 0.1 * noise.loss),
        objects: [object],
        edits,
      };
      this.#found.set(object, match);
      if (sharp.includes(true)) this.#taken.add(match, toBox(target));
      return match;
    };
    if (copied) {
      return record(
        { source: own, target: shift(own, copied.x, copied.y) },
        SIDES.map((side) => regular && !isAtRim(own, side, 0)),
      );
    }
    const drop = { x: 0, y: found.target.image.height - found.source.image.height };
    // A bare box may have gone down with the foot of the page, with no text near it to say so.
    const around = given ? [given] : [
      ...found.likelyShifts(box, "source", object.parent).slice(0, 3),
      ...object.children.length === 0 ? [drop] : [],
    ];
    const moved = content && mapEdges((side) => Math.round(content.other[side] - content.known[side]));
    const shifts = distinctShifts(
      moved ? [{ x: moved[0], y: moved[1] }, { x: moved[2], y: moved[3] }, ...around, STILL] : around,
    );
    const toRim = (edges: Edges): Edges =>
      mapEdges((side) =>
        isAtRim(own, side, 0) && (side >= 2 || side === 0 && moved !== undefined && moved[0] <= 0)
          ? own[side] + limits[1][side] - limits[0][side]
          : edges[side]
      );
    const places = [
      ...moved ? [mapEdges((side) => own[side] + moved[side])] : [],
      ...shifts.map(({ x, y }) => shift(own, x, y)),
    ].map(toRim).filter((guess) => content || !this.#isTaken(object, guess));
    // With nothing in it to go by, a box is where its own fill is, if that is anywhere.
    const { packed, image } = found.target,
      colorAmid = ([left, top, right, bottom]: Edges): number =>
        packed[(top + bottom >> 1) * image.width + (left + right >> 1)] ?? ~object.color,
      hasFill = (edges: Edges): boolean => channelGap(colorAmid(edges), object.color) <= noise.colorFloor;
    const guesses = !content && kind === "box" && places.some(hasFill) ? places.filter(hasFill) : places;
    if (!regular) return record({ source: own, target: guesses[0] ?? own }, []);

    if (guesses.length === 0) return undefined;

    const shape: Shape = { edges: own, border: mapEdges(() => 0), radius: Math.min(16, box.width / 4, box.height / 2) };
    const hasSameRim = (guess: Edges): boolean =>
      SIDES.every((side) =>
        isCopy(found.source, found.target, bandAlong(expand(own, WIDEST_BORDER), side, 0, 2 * WIDEST_BORDER), {
          x: guess[0] - own[0],
          y: guess[1] - own[1],
        }) && extent(guess, side % 2) === extent(own, side % 2)
      );
    const padded = grow(box, 2);
    const photographs = found.source.grid.overlapping(padded).filter((other) =>
      other.kind === "picture" && !contains(padded, other.box)
    );
    const isOnPhotograph = kind === "box" && object.spread <= 2 &&
      photographs.some((other) => contains(other.box, padded));
    const widths = SIDES.map((side) => {
      const { known } = this.#sides, cut = this.#sides.cut(shape, own, side);
      return kind === "box" && !isOnPhotograph ? borderWidth(acrossSide(known, cut), noise) : 0;
    });
    const outside = (edges: Edges): Edges => mapEdges((side) => edges[side] + outward(side) * widths[side]);
    // Text that is set anew has other edges, though its box stayed.
    const kept = [guesses[0], ...content && holds(own, content.other, 0) ? [own] : []].find(hasSameRim);
    if (kept) {
      return record(
        { source: outside(own), target: outside(kept) },
        SIDES.map((side) => !isAtRim(own, side, 0)),
      );
    }

    const shown = SIDES.map((side) =>
      !isAtRim(own, side, 0) && [outside(own), own].some((edges) => this.#sides.shown({ ...shape, edges }, side))
    );
    // With nothing in it to go by, its sides must all bear out one guess.
    const tries = content
      ? [this.#expectedSides(shape, guesses, content)]
      : guesses.map((guess) => this.#expectedSides(shape, [guess]));
    const countOf = (sides: (number | undefined)[]): number =>
      sides.filter((at, side) => shown[side] && at !== undefined).length;
    const best = tries.reduce((a, b) => countOf(b) > countOf(a) ? b : a), guess = guesses[tries.indexOf(best)];
    let sides = best.map((at, side) => shown[side] ? at : undefined);
    // A fill that has become the colour around it has no sides, and the edges of its letters are none.
    const hasMelted = countOf(best) === 0 && object.parent !== undefined &&
      channelGap(object.color, object.parent.color) > noise.colorFloor &&
      channelGap(colorAmid([guess[0], guess[1], guess[2], guess[1] + 4]), object.parent.color) <= noise.colorFloor;
    if (!hasMelted && countOf(best) < shown.filter(Boolean).length) {
      const start = outside(mapEdges((side) => sides[side] ?? guess[side])),
        hints = { guesses: [start], content, isFitted: given !== undefined || countOf(best) >= 2, mayEnd: () => false };
      const far = this.#sides.find({ ...shape, edges: outside(own), border: mapEdges((side) => widths[side]) }, hints);
      sides = sides.map((at, side) => {
        if (at !== undefined || !far.sides[side] || this.#isTrespass(own, far.edges, side, start[side])) return at;
        return this.#isAnothers(outside(own), far.edges, side, start)
          ? undefined
          : far.edges[side] - outward(side) * widths[side];
      });
    }
    // A fill that ends a little sooner on all sides has been given a border.
    const traced = isOnPhotograph ? this.#tracedSides(object, shape, guess) : [];
    const isBordered = isOnPhotograph && traced.map((at = NaN, side) => outward(side) * (guess[side] - at))
      .every((inset) => inset >= 0.5 && inset <= WIDEST_BORDER);
    sides = isBordered ? [...guess] : sides.map((at, side) => traced[side] ?? at);
    // A side that came away from the rim leaves the page bare there.
    for (const side of [0, 1].filter((side) => isAtRim(own, side, 0) && moved !== undefined && moved[side] > 2)) {
      const edges = mapEdges((each) => each === side ? own[side] + moved![side] : sides[each] ?? guess[each]);
      const bare = bandAlong(edges, side, moved![side], 0), across = { x: 2, y: 2 };
      const isBare = object.parent && channelGap(colorAmid(toEdges(bare)), object.parent.color) <= noise.levels &&
        disagreement(found.target, found.target, grow(bare, -3), across, noise).share === 0;
      if (!isBare || !this.#sides.shown({ ...shape, edges }, side, this.#sides.other)) continue;
      sides[side] = edges[side];
      this.rims.push({ source: bandAlong(own, side, 0, 0), target: bare });
    }
    const seen = sides.map((at) => at !== undefined),
      inner = { source: own, target: mapEdges((side) => sides[side] ?? guess[side]) };
    if (isInsideOut(inner.target)) return undefined;
    if (
      !content &&
      (2 * countOf(sides) < shown.filter(Boolean).length + Number(shown.includes(true)) ||
        this.#isTaken(object, inner.target))
    ) return undefined;
    // A box that lost all that it held, and its size or its outline too, is gone.
    const isResized = sizeChange(own, inner.target) > 3, hasOutline = seen.includes(true);
    if (!content && object.children.some(({ kind }) => kind === "text") && (isResized || !hasOutline)) return undefined;
    const holdsAnother = (): boolean =>
      found.overlapping("target", toBox(inner.target)).some(({ source, target, objects }) =>
        objects[0].kind === "text" && contains(toBox(inner.target), target) && area(intersect(source, box)) === 0
      );
    if (!content && kind === "box" && holdsAnother()) return undefined;
    // No side of a disc is straight, so its rim is only comparable if it lies on the same pixels.
    const isDisc = Math.abs(box.width - box.height) <= 2 && box.width <= 64 && !this.#hasCorner(object);
    const hasRim = !isDisc || (!noise.isInexact && guess.every((edge, side) => edge === own[side]));
    const outer = { source: outside(own), target: outside(inner.target) },
      borders = kind === "box" && hasRim && (isBordered || !isOnPhotograph)
        ? this.#borderEdit(shape, inner, seen, outer)
        : [];
    // What it covers of a photograph in one image only cannot be compared.
    if (isOnPhotograph && isResized) {
      const both = toBox(expand(hullOf([own, inner.target]), 1));
      const bandsAround = (edges: Edges): Box[] =>
        SIDES.map((side) => intersect(both, bandAlong(edges, side, Math.max(both.width, both.height), 1)));
      const [inSource, inTarget] = [own, inner.target].map(bandsAround);
      this.rims.push(...SIDES.map((side) => ({ source: inSource[side], target: inTarget[side] })));
    }
    const isBlurred = borders.length > 0 || photographs.length > 0 || kind === "picture" && isResized;
    const radii = this.#radiusEdit(outer, seen, kind, isBlurred);
    return record(outer, seen, isDisc && radii.length > 0 ? radii : [...borders, ...radii]);
  }
}
