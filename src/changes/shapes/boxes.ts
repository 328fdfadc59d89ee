// Finds each box of the source in the target, around what it holds, and compares their borders and corners.
import { fitRadius } from "../../align/corners.ts";
import { fitRim, profileOf, standsOut, stepsNear } from "../../align/rims.ts";
import { type FoundBox, type Shape, SideFinder } from "../../align/sides.ts";
import { median, minBy } from "../../collections.ts";
import { area, type Box, contains, grow, intersect, type Point } from "../../image/box.ts";
import { Canvas, colorGap, type Rgb } from "../../image/canvas.ts";
import { rgb } from "../../image/color.ts";
import {
  areaOf,
  type Edges,
  expand,
  extent,
  hullOf,
  mapEdges,
  outward,
  sharedArea,
  shift,
  SIDES,
  toBox,
  toEdges,
} from "../../image/edges.ts";
import type { Edit, Place } from "../edit.ts";
import type { Match } from "../match.ts";
import { type Correspondence, isCopy } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import type { SceneObject } from "../segment/scene.ts";
import { followsBackground } from "../text/strokes.ts";

/** The widest border that is told from a box around the box. */
const WIDEST_BORDER = 4;

const toWord = (color: Rgb): number => rgb(Math.round(color[0]), Math.round(color[1]), Math.round(color[2]));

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

export class BoxMatcher {
  /** Where the edits of borders and corners show, in each image. */
  readonly rims: Place[] = [];
  readonly #sides: SideFinder;
  readonly #found = new Map<SceneObject, Match>();

  constructor(private readonly found: Correspondence, private readonly noise: NoiseModel) {
    this.#sides = new SideFinder(
      new Canvas(found.source.image, 1),
      new Canvas(found.target.image, 1),
      noise.loss > 0,
      !noise.foreign,
    );
  }

  /** Around all that was found in a box. */
  #contentOf({ children }: SceneObject): { known: Edges; other: Edges } | undefined {
    const parts = children.flatMap((child) => {
      const pair = this.found.of(child), box = this.#found.get(child);
      return pair
        ? { known: toEdges(pair.source), other: toEdges(pair.target) }
        : box?.sharp.every(Boolean)
        ? { known: box.source, other: box.target }
        : this.#contentOf(child) ?? [];
    });
    return parts.length > 0
      ? { known: hullOf(parts.map(({ known }) => known)), other: hullOf(parts.map(({ other }) => other)) }
      : undefined;
  }

  /** A surface ends inside its border, and under JPEG not quite at its edge. */
  #shapeOf({ box }: SceneObject): Shape {
    const { known, step, noise, isLossy } = this.#sides,
      inner = toEdges(box),
      rough = { edges: inner, border: mapEdges(() => 0), radius: Math.min(16, box.width / 4, box.height / 2) };
    const rims = SIDES.map((side) => {
      const way = outward(side),
        cut = this.#sides.cut(rough, inner, side),
        steps = stepsNear(known, { ...cut, at: cut.at + way * 1.5 }, WIDEST_BORDER - 1, step);
      const sizeOf = (at: number): number =>
          colorGap(...profileOf(known, { ...cut, at }, 1).colors.slice(-2) as [Rgb, Rgb]),
        largest = Math.max(...steps.map(({ at }) => sizeOf(at)));
      const outer = minBy(
        steps.filter(({ at }) => sizeOf(at) >= Math.min(0.3 * largest, 4 * noise)),
        ({ at }) => -way * at,
      );
      if (!outer) return { at: inner[side], width: 0 };
      const profile = profileOf(
        known,
        outer,
        Math.min(WIDEST_BORDER + 3, Math.max(2, extent(inner, side % 2) / 2) + way * (outer.at - cut.at)),
      );
      const rim = fitRim(profile, 1, noise, 0),
        real = rim.width === 0 || standsOut(rim, noise, isLossy) ? rim : fitRim(profile, 1, Infinity, 0);
      return { at: outer.at - way * real.inset, width: real.width };
    });
    return { ...rough, edges: mapEdges((side) => rims[side].at), border: mapEdges((side) => rims[side].width) };
  }

  #hasSameRim(box: Box, by: Point): boolean {
    const { source, target } = this.found, edges = toEdges(grow(box, WIDEST_BORDER));
    return SIDES.every((side) =>
      isCopy(source, target, bandAlong(edges, side, 0, Math.min(2 * WIDEST_BORDER, extent(edges, side % 2))), by)
    );
  }

  /** A box cannot have come to hold what was beside it, nor be where another is. */
  #withoutTrespass(object: SceneObject, own: Edges, { edges, sides }: FoundBox, guess: Edges): FoundBox {
    const kept = sides.map((found, side) => {
      const gained = found && outward(side) * (edges[side] - guess[side]) > 4 &&
        bandAlong(edges, side, 0, Math.abs(edges[side] - guess[side]));
      const isTrespass = gained &&
        this.found.overlapping("target", gained).some(({ source, target }) =>
          contains(grow(toBox(edges), 1), target) && area(intersect(source, toBox(own))) === 0
        );
      return isTrespass ? undefined : found;
    });
    const result = mapEdges((side) => kept[side] ? edges[side] : guess[side]);
    const isTaken = !this.#contentOf(object) && object.parent!.children.some((other) => {
      const there = this.#found.get(other)?.target;
      return there && sharedArea(there, result) > 0.8 * Math.max(areaOf(there), areaOf(result));
    });
    return { edges: result, sides: isTaken ? [] : kept };
  }

  #borderEdit({ sides }: FoundBox, place: Place, edges: Record<"source" | "target", Edges>): Edit[] {
    const changed = SIDES.flatMap((side) => {
      const { known, other, doubt } = sides[side]?.border ?? {};
      if (!known || !other || known.width + other.width === 0) return [];
      const [from, to] = [toWord(known.color), toWord(other.color)], { outside, inside } = sides[side]!.border!;
      // A border that is see-through follows what is under it.
      const follows = [outside, inside].some(([a, b]) => followsBackground(from, to, toWord(a), toWord(b), doubt! + 1));
      const isWider = known.width > 0 && other.width > 0 && known.width !== other.width &&
        (!this.noise.foreign || Math.abs(known.width - other.width) > 1);
      const isRecolored = colorGap(known.color, other.color) > doubt! && !follows &&
        (known.width === other.width || !this.noise.foreign || Math.max(known.width, other.width) === 1);
      return isWider || isRecolored
        ? { side, from, to, isWider, widths: [known.width, other.width], backdrop: toWord(outside[1]) }
        : [];
    });
    if (changed.length === 0) return [];
    for (const { side, widths } of changed) {
      const [source, target] = [edges.source, edges.target].map((each) =>
        bandAlong(each, side, 2, Math.max(...widths) + 2)
      );
      this.rims.push({ source, target });
    }
    this.#excuseCorners(edges, 16);
    const { side, from, to, isWider, widths, backdrop } = changed.toSorted((a, b) => a.to - b.to)[changed.length >> 1];
    const places = changed.length > 1 ? [place] : [{
      source: bandAlong(edges.source, side, 0, Math.max(1, widths[0])),
      target: bandAlong(edges.target, side, 0, Math.max(1, widths[1])),
    }];
    return [
      isWider
        ? { what: "size", of: "border", subject: "box", from: widths[0], to: widths[1], places }
        : { what: "color", of: "border", subject: "box", from, to, backdrop, weight: 100 * changed.length, places },
    ];
  }

  #excuseCorners(edges: Record<"source" | "target", Edges>, radius: number): void {
    for (const [x, y] of [[0, 1], [2, 1], [2, 3], [0, 3]]) {
      const [source, target] = [edges.source, edges.target].map((each) => {
        const [u, v] = [each[x] - outward(x) * radius, each[y] - outward(y) * radius];
        return toBox(expand(hullOf([[each[x], each[y], each[x], each[y]], [u, v, u, v]]), 3));
      });
      this.rims.push({ source, target });
    }
  }

  radiusEdit(edges: Record<"source" | "target", Edges>, sharp: boolean[], subject: Edit["subject"]): Edit[] {
    const { known, other } = this.#sides,
      { noise } = this,
      sizes = [edges.source, edges.target].map((each) => Math.min(extent(each, 0), extent(each, 1)));
    const corners = Math.min(...sizes) < 12 ? [] : SIDES.filter((corner) => sharp[corner] && sharp[(corner + 1) % 4]);
    const changed = corners.flatMap((corner) => {
      const [from, to] = [
        fitRadius(known, edges.source, corner, 1 + noise.loss),
        fitRadius(other, edges.target, corner, 1 + noise.loss),
      ];
      const isPill = from! > 0.42 * sizes[0] && to! > 0.42 * sizes[1];
      return from === undefined || to === undefined || isPill ||
          Math.abs(to - from) <= (noise.foreign ? 2.4 : 1.2) + 0.1 * Math.min(from, to)
        ? []
        : { from, to };
    });
    if (changed.length < Math.max(2, Math.ceil(0.6 * corners.length) - Number(!noise.foreign))) return [];
    const [from, to] = [median(changed.map(({ from }) => from)), median(changed.map(({ to }) => to))];
    this.#excuseCorners(edges, Math.max(from, to));
    return [{
      what: "radius",
      subject,
      from,
      to,
      weight: changed.length,
      places: [{ source: toBox(edges.source), target: toBox(edges.target) }],
    }];
  }

  /** Undefined if the target has no such box. Those that it holds come first. */
  match(object: SceneObject, isUntouched: boolean, guessed?: Point): Match | undefined {
    const { noise, found } = this,
      { box, regular, kind } = object,
      own = toEdges(box),
      content = kind === "box" && !isUntouched ? this.#contentOf(object) : undefined;
    const shifts = isUntouched ? [{ x: 0, y: 0 }] : guessed ? [guessed] : content
      ? [0, 2].map((side) => ({
        x: Math.round(content.other[side] - content.known[side]),
        y: Math.round(content.other[side + 1] - content.known[side + 1]),
      }))
      : found.likelyShifts(box, "source", object.parent).slice(0, 3);
    const limits = [found.source.image, found.target.image].map(({ width, height }) => [0, 0, width, height]);
    const isAtRim = (edges: Edges, side: number, image: number): boolean =>
      outward(side) * (edges[side] - limits[image][side]) >= -1;
    const record = (source: Edges, target: Edges, seen: boolean[], edits: Edit[], slack: number): Match => {
      const sharp = SIDES.map((side) => seen[side] && !isAtRim(source, side, 0) && !isAtRim(target, side, 1));
      return this.#found.set(object, { kind, source, target, sharp, slack, objects: [object], edits }).get(object)!;
    };
    const guessOf = (edges: Edges): Edges =>
      mapEdges((side) =>
        isAtRim(edges, side, 0) && side >= 2
          ? limits[1][side]
          : edges[side] + (content ? content.other[side] - content.known[side] : side % 2 ? shifts[0].y : shifts[0].x)
      );
    if (!regular) return record(own, guessOf(own), [], [], noise.edgeSlack);
    const same = isUntouched ? shifts[0] : shifts.find((by) =>
      this.#hasSameRim(box, by) &&
      this.#withoutTrespass(
          object,
          own,
          { edges: shift(own, by.x, by.y), sides: [{ at: 0 }] },
          shift(own, by.x, by.y),
        ).sides.length > 0
    );
    if (
      same &&
      (!content ||
        SIDES.every((side) => outward(side) * (own[side] + (side % 2 ? same.y : same.x) - content.other[side]) >= -2))
    ) {
      return record(own, shift(own, same.x, same.y), [true, true, true, true], [], noise.edgeSlack);
    }
    const shape = this.#shapeOf(object),
      guesses = content ? [guessOf(shape.edges)] : shifts.map(({ x, y }) => shift(shape.edges, x, y));
    const placed = this.#withoutTrespass(
      object,
      shape.edges,
      this.#sides.find(shape, { guesses, content, isFitted: guessed !== undefined, mayEnd: () => false }),
      guesses[0],
    );
    const seen = SIDES.map((side) => placed.sides[side] !== undefined),
      isPlain = SIDES.every((side) => !this.#sides.shown(shape, side));
    if (!content && !seen.includes(true) && !isPlain) return undefined;
    const edges = {
      source: shape.edges,
      target: mapEdges((side) => !seen[side] && isAtRim(shape.edges, side, 0) ? limits[1][side] : placed.edges[side]),
    };
    const place = { source: toBox(edges.source), target: toBox(edges.target) };
    const edits = [
      ...kind === "box" ? this.#borderEdit(placed, place, edges) : [],
      ...this.radiusEdit(edges, seen, kind),
    ];
    return record(edges.source, edges.target, seen, edits, noise.edgeSlack + Math.min(0.6, 0.1 * noise.loss));
  }
}
