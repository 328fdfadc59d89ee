// Compares the borders and the corners of a box whose sides are known in both images.
import { fitRadius, isOnRim } from "../../align/corners.ts";
import type { Cut, EdgeProfile } from "../../align/rims.ts";
import type { Shape, SideFinder } from "../../align/sides.ts";
import { median } from "../../collections.ts";
import type { Box } from "../../image/box.ts";
import { type Canvas, colorGap, type Rgb, unpack } from "../../image/canvas.ts";
import { type Edges, expand, extent, hullOf, outward, SIDES, sidesAt, sizeChange, toBox } from "../../image/edges.ts";
import type { BoxPair, Edit, Side } from "../edit.ts";
import { disagreement } from "../motion/agreement.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { FAINT, SOFT } from "../side_effects.ts";
import { toColor } from "../text/strokes.ts";
import { acrossSide, type BorderChange, borderChange, differsAllRound, isCast, WIDEST_BORDER } from "./borders.ts";
import { bandAlong } from "./box_sides.ts";
import { ringChange } from "./rings.ts";

export type Outlines = Record<Side, Edges>;

/** A side this long, in a colour that nothing around it has, is a border. A shorter one may be part of a drawing. */
const LONG_SIDE = 96;

/** A square at one corner of a rectangle, clockwise from the top left. */
function cornerOf(edges: Edges, corner: number, size: number): Box {
  const [x, y] = sidesAt(corner),
    [u, v] = [edges[x] - outward(x) * size, edges[y] - outward(y) * size];
  return toBox(expand(hullOf([[edges[x], edges[y], edges[x], edges[y]], [u, v, u, v]]), 2));
}

/** Whether a colour is common along a side. The middle colour of a line that has become dashed may be that of its dashes' ends. */
function runsAlong(canvas: Canvas, { side, at, span: [from, to] }: Cut, color: Rgb): boolean {
  const places = Array.from({ length: Math.min(40, to - from) }, (_, i) => (from + to >> 1) + (i % 2 ? i + 1 : -i) / 2);
  const depths = Array.from(
    { length: 2 * WIDEST_BORDER },
    (_, k) => at + outward(side) * (k - WIDEST_BORDER / 2 + 0.5),
  );
  const hasColor = (place: number): boolean =>
    depths.some((depth) => colorGap(unpack(canvas.on(side % 2, depth, place)), color) <= FAINT);
  return 3 * places.filter(hasColor).length >= places.length;
}

/** A border in another colour. */
function recolored({ from, to, outside }: BorderChange, places: BoxPair[]): Edit {
  const backdrops: Edit["backdrops"] = [toColor(outside[0]), toColor(outside[1])];
  return { what: "color", of: "border", subject: "box", from: toColor(from), to: toColor(to), backdrops, places };
}

export class OutlineComparer {
  /** Where the edits of borders and corners show, in each image. */
  readonly rims: BoxPair[] = [];

  constructor(
    private readonly found: Correspondence,
    private readonly sides: SideFinder,
    private readonly noise: NoiseModel,
  ) {}

  /** For a disc or an oval. */
  ringEdit({ source, target }: Outlines): Edit[] {
    const change = ringChange([this.sides.known, this.sides.other], [source, target], this.noise);
    if (!change) return [];
    const outer = { source: expand(source, change.width), target: expand(target, change.width) };
    this.#excuseCorners(outer, Math.max(extent(outer.source, 0), extent(outer.source, 1)) / 2, SIDES);
    const place = { source: toBox(outer.source), target: toBox(outer.target) };
    return [{ ...recolored(change, [place]), weight: 300, isSummed: true }];
  }

  borderEdit(shape: Shape, inner: Outlines, seen: boolean[], outer: Outlines): Edit[] {
    const { known, other } = this.sides, { noise } = this;
    const profilesAt = (side: number): [EdgeProfile, EdgeProfile] => [
      acrossSide(known, this.sides.cut(shape, inner.source, side)),
      acrossSide(other, this.sides.cut(shape, inner.target, side)),
    ];
    const ofSides = SIDES.filter((side) => seen[side]).flatMap((side) => {
      const change = borderChange(...profilesAt(side), noise, sizeChange(inner.source, inner.target) >= 1);
      // A side that is no longer level is blended otherwise along its length, and has no new colour.
      const isLevel = (canvas: Canvas, edges: Edges): boolean => {
        const cut = this.sides.cut(shape, edges, side), [from, to] = cut.span, third = (to - from) / 3;
        const [first, last] = [from, to - third].map((at) => acrossSide(canvas, { ...cut, span: [at, at + third] }));
        return first.colors.every((color, k) => colorGap(color, last.colors[k]) <= 2 * noise.levels);
      };
      return change && (isLevel(other, inner.target) || !isLevel(known, inner.source)) ? { side, ...change } : [];
    });
    // The round end of a pill shows only a blend of its border.
    const isLong = ({ side }: { side: number }): boolean =>
      extent(inner.source, 1 - side % 2) >= extent(inner.source, side % 2);
    const isBroken = !noise.isInexact &&
      ofSides.filter(isLong).some(({ side, to }) => !runsAlong(other, this.sides.cut(shape, inner.target, side), to));
    if (isBroken) return [];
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
    const whole = { source: toBox(outer.source), target: toBox(outer.target) };
    const long = changed.filter(isLong);
    const telling = (long.length > 0 && !noise.isInexact ? long : changed)
      .toSorted((a, b) => toColor(a.to) - toColor(b.to) || toColor(a.from) - toColor(b.from));
    const change = telling[telling.length >> 1], { side, from, to, width, outside } = change;
    const places = [changed.length > 1 ? whole : bands(side, width, 0)];
    // A border on one side pushes what follows, and is no side effect of that.
    const fills = profilesAt(side).map(({ colors }) => colors.at(-1)!);
    const isOwnColor =
      [from, to].some((color) => [...outside, ...fills].every((near) => colorGap(color, near) > SOFT)) &&
      colorGap(outside[0], outside[1]) <= noise.colorFloor && extent(inner.source, 1 - side % 2) >= LONG_SIDE;
    if (isCast(changed, seen.filter(Boolean).length, noise)) return [{ what: "shadow", subject: "box", places }];
    return [{
      ...recolored(change, places),
      // A side of a box that has moved or grown lies against other things, and is blended anew.
      ...((changed.length < 3 && !isOwnColor) || gap <= SOFT) && { leftover: { ...places[0], strength: gap } },
      weight: 100 * changed.length,
      isSummed: changed.length >= 3,
    }];
  }

  /** Leaves out an outline in both images. What it covers of a photograph in one of them cannot be compared. */
  excuseOutline(edges: Edges, radius: number): void {
    const parts = SIDES.flatMap((
      side,
    ) => [bandAlong(edges, side, 2, WIDEST_BORDER + 2), cornerOf(edges, side, radius)]);
    this.rims.push(...parts.map((box) => ({ source: box, target: box })));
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
  radiusEdit(edges: Outlines, seen: boolean[], subject: Edit["subject"], isBlurred: boolean): Edit[] {
    const { known, other } = this.sides,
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
}
