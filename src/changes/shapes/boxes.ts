// Finds each box of the source in the target, around what it holds.
import { type Shape, SideFinder } from "../../align/sides.ts";
import { area, type Box, contains, fullBox, grow, intersect, type Point } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { Canvas } from "../../image/canvas.ts";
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
  middle,
  outward,
  sharedArea,
  shift,
  SIDES,
  sizeChange,
  toBox,
  toEdges,
} from "../../image/edges.ts";
import type { BoxPair, Edit, Side } from "../edit.ts";
import { ALL_SHARP, type Match, NONE_SHARP } from "../match.ts";
import type { Frame } from "../segment/frames.ts";
import { disagreement } from "../motion/agreement.ts";
import { type Correspondence, distinctShifts, isCopy, STILL } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import type { SceneObject } from "../segment/object.ts";
import { SOFT } from "../side_effects.ts";
import { acrossSide, borderWidth, WIDEST_BORDER } from "./borders.ts";
import { bandAlong, BoxSides, type Content, type FoundSides } from "./box_sides.ts";
import { compareFrames, frameNear } from "./frames.ts";
import { OutlineComparer, type Outlines } from "./outlines.ts";

/** A soft photograph is cut from its surroundings up to this many pixels short. */
const RAGGED = 3;

/** Whether a side of an object reaches the rim of its image. */
export function reachesRim({ kind }: SceneObject, edges: Edges, side: number, rim: Edges): boolean {
  return outward(side) * (edges[side] - rim[side]) >= -(kind === "picture" ? RAGGED : 1);
}

function outside(edges: Edges, widths: Edges): Edges {
  return mapEdges((side) => edges[side] + outward(side) * widths[side]);
}

function centredOn(edges: Edges, other: Edges): Edges {
  return shift(edges, middle(other, 0) - middle(edges, 0), middle(other, 1) - middle(edges, 1));
}

/** A box that is being looked for. */
interface SoughtBox {
  object: SceneObject;
  shape: Shape;
  /** Of its border. */
  widths: Edges;
  content?: Content;
  /** How far each side of that went. */
  moved?: Edges;
  /** Which of its sides the source shows. */
  shown: boolean[];
  isOnPhotograph: boolean;
}

function countShown(sides: FoundSides, shown: boolean[]): number {
  return sides.filter((at, side) => shown[side] && at !== undefined).length;
}

export class BoxMatcher {
  readonly #finder: SideFinder;
  readonly #sides: BoxSides;
  readonly #outlines: OutlineComparer;
  readonly #found = new Map<SceneObject, Match>();
  readonly #taken: BoxGrid<Match>;
  readonly #limits: Outlines;

  constructor(private readonly found: Correspondence, private readonly noise: NoiseModel) {
    const { source: { image: source }, target: { image: target } } = found;
    this.#finder = new SideFinder(new Canvas(source, 1), new Canvas(target, 1), noise.loss > 0);
    this.#sides = new BoxSides(found, this.#finder, noise);
    this.#outlines = new OutlineComparer(found, this.#finder, noise);
    this.#taken = new BoxGrid(target);
    this.#limits = { source: toEdges(fullBox(source)), target: toEdges(fullBox(target)) };
  }

  /** What needs no more comparing along the outlines of the boxes, in each image. */
  get rims(): BoxPair[] {
    return this.#outlines.rims;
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

  /** Whether a box has its own colour from a tenth of the way in from a corner, past where the rim of a disc would be. */
  #hasCorner({ box, color }: SceneObject): boolean {
    const { packed, image } = this.found.source;
    for (let inset = Math.floor(box.width / 10); inset <= box.width / 7; inset++) {
      if (channelGap(packed[(box.y + inset) * image.width + box.x + inset], color) > 2 * this.noise.levels) {
        return false;
      }
    }
    return true;
  }

  #startsAtRim(object: SceneObject, side: number): boolean {
    return reachesRim(object, toEdges(object.box), side, this.#limits.source);
  }

  /** The target's colour in the middle of some edges, if that is in view. */
  #colorAmid([left, top, right, bottom]: Edges, { color }: SceneObject): number {
    const { packed, image } = this.found.target;
    return packed[(top + bottom >> 1) * image.width + (left + right >> 1)] ?? ~color;
  }

  #record(object: SceneObject, outlines: Outlines, seen: boolean[], edits: Edit[] = []): Match {
    const isAtRim = (image: Side, side: number): boolean =>
      reachesRim(object, outlines[image], side, this.#limits[image]);
    // The rim of the image says nothing of where a box ends, but it is where a sidebar starts.
    const isSidebar = (side: number): boolean =>
      side % 2 === 0 && isAtRim("source", side) && isAtRim("target", side) && seen[side ^ 2] === true &&
      !isAtRim("source", side ^ 2);
    const sharp = SIDES.map((side) =>
      (seen[side] === true && !isAtRim("target", side) && (side < 2 || !isAtRim("source", side))) || isSidebar(side)
    );
    const slack = this.noise.edgeSlack + Math.min(0.5, 0.1 * this.noise.loss);
    const match = { kind: object.kind, ...outlines, sharp, slack, objects: [object], edits };
    this.#found.set(object, match);
    if (sharp.includes(true)) this.#taken.add(match, toBox(outlines.target));
    return match;
  }

  /** Where a box may be in the target, the likeliest first. `moved` is how far each side of its content went. */
  #guesses(object: SceneObject, moved?: Edges, given?: Point): Edges[] {
    const { found } = this, { box, kind, color } = object, own = toEdges(box), limits = this.#limits;
    const drop = { x: 0, y: found.target.image.height - found.source.image.height };
    // A bare box may have gone down with the foot of the page, with no text near it to say so.
    const around = given ? [given] : [
      ...found.likelyShifts(box, "source", object.parent).slice(0, 3),
      ...object.children.length === 0 ? [drop] : [],
    ];
    const shifts = distinctShifts(
      moved ? [{ x: moved[0], y: moved[1] }, { x: moved[2], y: moved[3] }, ...around, STILL] : around,
    );
    const toRim = (edges: Edges): Edges =>
      mapEdges((side) =>
        this.#startsAtRim(object, side) && (side >= 2 || side === 0 && moved !== undefined && moved[0] <= 0)
          ? own[side] + limits.target[side] - limits.source[side]
          : edges[side]
      );
    const places = [
      ...moved ? [mapEdges((side) => own[side] + moved[side])] : [],
      ...shifts.map(({ x, y }) => shift(own, x, y)),
    ].map(toRim).filter((guess) => moved || !this.#isTaken(object, guess));
    // With nothing in it to go by, a box is where its own fill is, if that is anywhere.
    const hasFill = (edges: Edges): boolean =>
      channelGap(this.#colorAmid(edges, object), color) <= this.noise.colorFloor;
    return !moved && kind === "box" && places.some(hasFill) ? places.filter(hasFill) : places;
  }

  #hasSameRim(own: Edges, guess: Edges): boolean {
    const { source, target } = this.found, by = { x: guess[0] - own[0], y: guess[1] - own[1] };
    return SIDES.every((side) =>
      isCopy(source, target, bandAlong(expand(own, WIDEST_BORDER), side, 0, 2 * WIDEST_BORDER), by) &&
      extent(guess, side % 2) === extent(own, side % 2)
    );
  }

  /** The guess that its sides bear out best, and those sides. */
  #findSides(
    { object, shape, widths, content, shown }: SoughtBox,
    guesses: Edges[],
    isGiven: boolean,
  ): { guess: Edges; sides: FoundSides } {
    const { colorFloor } = this.noise, { parent } = object;
    // With nothing in it to go by, its sides must all bear out one guess.
    const tries = content
      ? [this.#sides.expected(shape, guesses, content)]
      : guesses.map((guess) => this.#sides.expected(shape, [guess]));
    const best = tries.reduce((a, b) => countShown(b, shown) > countShown(a, shown) ? b : a),
      count = countShown(best, shown);
    const guess = guesses[tries.indexOf(best)], sides = best.map((at, side) => shown[side] ? at : undefined);
    // A fill that has become the colour around it has no sides, and the edges of its letters are none.
    const hasMelted = count <= 1 && parent !== undefined && channelGap(object.color, parent.color) > colorFloor &&
      channelGap(this.#colorAmid([guess[0], guess[1], guess[2], guess[1] + 4], object), parent.color) <= colorFloor;
    if (count === shown.filter(Boolean).length) return { guess, sides };
    if (hasMelted) return { guess, sides: sides.map(() => undefined) };
    const outer = { ...shape, edges: outside(shape.edges, widths), border: widths };
    const start = outside(mapEdges((side) => sides[side] ?? guess[side]), widths);
    const far = this.#sides.far(outer, shape.edges, sides, start, content, isGiven || count >= 2);
    // One side alone of a box that has lost its outline is the edge of something else.
    return { guess, sides: countShown(far, shown) === 1 && shown.every(Boolean) ? sides : far };
  }

  /**
   * A side that came away from the rim leaves the page bare there. Adds such sides to those that were found, and puts the
   * guess of a sidebar that still fills that band back at the rim.
   */
  #addFreedSides({ object, shape, moved }: SoughtBox, guess: Edges, sides: FoundSides): void {
    const { found: { target }, noise } = this, own = shape.edges, { parent } = object;
    for (const side of [0, 1]) {
      if (!moved || !parent || !this.#startsAtRim(object, side) || moved[side] <= 2) continue;
      const edges = mapEdges((each) => each === side ? own[side] + moved[side] : sides[each] ?? guess[each]);
      const bare = bandAlong(edges, side, moved[side], 0);
      const color = this.#colorAmid(toEdges(bare), object);
      if (side === 0 && channelGap(color, object.color) <= noise.colorFloor) guess[side] = own[side];
      const isBare = channelGap(color, parent.color) <= noise.levels &&
        disagreement(target, target, grow(bare, -3), { x: 2, y: 2 }, noise).share === 0;
      if (!isBare || !this.#finder.shown({ ...shape, edges }, side, this.#finder.other)) continue;
      sides[side] = edges[side];
      this.rims.push({ source: bandAlong(own, side, 0, 0), target: bare });
    }
  }

  /** Whether a box in which nothing was found is the one that the target has at some edges. */
  #isBorneOut({ object, shape, shown }: SoughtBox, sides: FoundSides, there: Edges): boolean {
    const { kind, box, children } = object;
    if (2 * countShown(sides, shown) < shown.filter(Boolean).length + Number(shown.includes(true))) return false;
    // A box that lost all that it held, and its size, its outline or its fill too, is gone.
    const isPage = SIDES.every((side) => this.#startsAtRim(object, side));
    const isRefilled = kind === "box" && object.spread <= 2 &&
      channelGap(this.#colorAmid([there[0], there[1], there[2], there[1] + 8], object), object.color) > SOFT;
    const isReshaped = !isPage &&
      (sizeChange(shape.edges, there) > 3 || sides.every((at) => at === undefined) || isRefilled);
    if (this.#isTaken(object, there) || (isReshaped && children.some(({ kind }) => kind === "text"))) return false;
    return kind !== "box" ||
      !this.found.overlapping("target", toBox(there)).some(({ source, target, objects }) =>
        objects[0].kind === "text" && contains(toBox(there), target) && area(intersect(source, box)) === 0
      );
  }

  /** What a box covers of a photograph in one image only cannot be compared. */
  #excuseUncovered({ source, target }: Outlines): void {
    const both = toBox(expand(hullOf([source, target]), 1));
    const bandOf = (edges: Edges, side: number): Box =>
      intersect(both, bandAlong(edges, side, Math.max(both.width, both.height), 1));
    this.rims.push(...SIDES.map((side) => ({ source: bandOf(source, side), target: bandOf(target, side) })));
  }

  #compare(sought: SoughtBox, guesses: Edges[], isGiven: boolean, touchesPhotograph: boolean): Match | undefined {
    const { object, shape, widths, content, isOnPhotograph } = sought, { box, kind } = object, own = shape.edges;
    const { guess, sides: edged } = this.#findSides(sought, guesses, isGiven);
    // A fill that ends a little sooner on all sides has been given a border.
    const traced = isOnPhotograph ? this.#sides.traced(object, shape, guess) : [];
    const isBordered = isOnPhotograph && traced.map((at = NaN, side) => outward(side) * (guess[side] - at))
      .every((inset) => inset >= 0.5 && inset <= WIDEST_BORDER);
    const sides = isBordered ? [...guess] : edged.map((at, side) => traced[side] ?? at);
    this.#addFreedSides(sought, guess, sides);
    const seen = sides.map((at) => at !== undefined);
    const inner = { source: own, target: mapEdges((side) => sides[side] ?? guess[side]) };
    if (isInsideOut(inner.target) || (!content && !this.#isBorneOut(sought, sides, inner.target))) return undefined;
    const isDisc = Math.abs(box.width - box.height) <= 2 + 0.05 * box.width && !this.#hasCorner(object);
    // Its sides are only comparable if they lie on the same pixels.
    const hasRim = !isDisc || (!this.noise.isInexact && guess.every((edge, side) => edge === own[side]));
    const outer = { source: outside(own, widths), target: outside(inner.target, widths) };
    const isResized = sizeChange(own, inner.target) > 3;
    const borders = kind !== "box"
      ? []
      : !hasRim
      ? isResized ? [] : this.#outlines.ringEdit({ source: own, target: centredOn(own, inner.target) })
      : isBordered || !isOnPhotograph
      ? this.#outlines.borderEdit(shape, inner, seen, outer)
      : [];
    if (isOnPhotograph && isResized) this.#excuseUncovered(inner);
    const isBlurred = borders.length > 0 || touchesPhotograph || kind === "picture" && isResized;
    const radii = !hasRim && borders.length > 0 ? [] : this.#outlines.radiusEdit(outer, seen, kind, isBlurred);
    // A side that is round along its length seems to lie further in than one that is straight.
    const isRounded = !isResized &&
      radii.some(({ from, to }) => 3 * Math.max(from!, to!) > Math.max(box.width, box.height));
    const kept = isRounded ? { ...outer, target: centredOn(outer.source, outer.target) } : outer;
    const [corners = radii[0]] = isRounded ? this.#outlines.radiusEdit(kept, seen, kind, isBlurred) : [];
    return this.#record(object, kept, seen, corners ? [...isDisc ? [] : borders, corners] : borders);
  }

  #matchFrame(object: SceneObject, frame: Frame, guesses: Edges[], content?: Content): Match | undefined {
    const source = toEdges(object.box), [guess] = guesses;
    const holdsContent = (edges: Edges): boolean => !content || holds(edges, content.other, 0);
    const kept = guesses.find((each) => this.#hasSameRim(source, each) && holdsContent(each));
    if (kept) return this.#record(object, { source, target: kept }, ALL_SHARP);
    const other = frameNear(this.found.target, guess, (edges) => !this.#isTaken(object, edges) && holdsContent(edges));
    if (!other) return content && this.#record(object, { source, target: guess }, NONE_SHARP);
    const { there, edits } = compareFrames([frame, other], guess, this.#outlines, this.noise);
    return this.#record(object, { source, target: there }, ALL_SHARP, edits);
  }

  /**
   * Undefined if the target has no such box. Those that it holds come first. `given` is its motion, if that is known, and
   * `copied` if its rows are copies too.
   */
  match(object: SceneObject, copied?: Point, given?: Point): Match | undefined {
    const { box, regular, kind } = object, own = toEdges(box), finder = this.#finder;
    const inView = SIDES.map((side) => regular && !this.#startsAtRim(object, side));
    if (copied) return this.#record(object, { source: own, target: shift(own, copied.x, copied.y) }, inView);
    const content = kind === "box" ? this.contentOf(object) : undefined;
    const moved = content && mapEdges((side) => Math.round(content.other[side] - content.known[side]));
    const guesses = this.#guesses(object, moved, given);
    if (!regular) return this.#record(object, { source: own, target: guesses[0] ?? own }, []);
    if (guesses.length === 0) return undefined;

    const shape: Shape = { edges: own, border: mapEdges(() => 0), radius: Math.min(16, box.width / 4, box.height / 2) };
    if (object.frame) return this.#matchFrame(object, object.frame, guesses, content);
    const padded = grow(box, 2);
    const photographs = this.found.source.grid.overlapping(padded).filter((other) =>
      other.kind === "picture" && !contains(padded, other.box)
    );
    const isOnPhotograph = kind === "box" && object.spread <= 2 &&
      photographs.some((other) => contains(other.box, padded));
    const widths = mapEdges((side) =>
      kind === "box" && !isOnPhotograph
        ? borderWidth(acrossSide(finder.known, finder.cut(shape, own, side)), this.noise)
        : 0
    );
    // Text that is set anew has other edges, though its box stayed.
    const kept = [guesses[0], ...content && holds(own, content.other, 0) ? [own] : []]
      .find((guess) => this.#hasSameRim(own, guess));
    if (kept) return this.#record(object, { source: outside(own, widths), target: outside(kept, widths) }, inView);
    const shown = SIDES.map((side) =>
      inView[side] && [outside(own, widths), own].some((edges) => finder.shown({ ...shape, edges }, side))
    );
    const sought = { object, shape, widths, content, moved, shown, isOnPhotograph };
    return this.#compare(sought, guesses, given !== undefined, photographs.length > 0);
  }
}
