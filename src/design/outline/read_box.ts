/** A box's outline, border and corners, from the flat region that its fill makes. */
import { fitRadius } from "../../align/corners.ts";
import { type Cut, fitRim, isCrisp, profileOf, standsOut, stepsNear } from "../../align/rims.ts";
import { append, median } from "../../collections.ts";
import type { Canvas } from "../../image/canvas.ts";
import { AXES, type Edges, extent, mapEdges, outward, overlap, SIDES } from "../../image/edges.ts";
import type { OutlineItem } from "../../results/inspection.ts";
import { hexOf } from "../layers.ts";
import { clockwise } from "./item.ts";

/** A design, and how far its flat colours stray, in levels. */
export interface DesignPixels {
  canvas: Canvas;
  isLossy: boolean;
  noise: number;
}

/** The middle of a side, clear of the roundest corners but a circle's. */
function cutAt(edges: Edges, side: number, at: number = edges[side]): Cut {
  const along = 1 - side % 2, length = extent(edges, along);
  const trim = Math.min(0.45 * length, Math.max(0.2 * length, extent(edges, side % 2) / 2));
  return { side, at, span: [edges[along] + trim, edges[along + 2] - trim] };
}

function isAtRim({ canvas }: DesignPixels, edges: Edges, side: number): boolean {
  return side < 2 ? edges[side] < 1 : edges[side] > canvas.size(side % 2) - 1;
}

/** Whether each side of a rectangle is drawn, or is the design's own. */
export function hasOutline(sample: DesignPixels, edges: Edges): boolean {
  return SIDES.every((side) =>
    isAtRim(sample, edges, side) || stepsNear(sample.canvas, cutAt(edges, side), 1.5, sample.noise + 1).length > 0
  );
}

/** Its colour is absent if that is not sure. */
interface SideBorder {
  width: number;
  color?: string;
}

/** A side's place, and its border if it has one. */
function readSide(sample: DesignPixels, inner: Edges, side: number): { at: number; border?: SideBorder } {
  const { canvas, noise, isLossy } = sample, way = outward(side);
  if (isAtRim(sample, inner, side)) return { at: side < 2 ? 0 : canvas.size(side % 2) };
  const cut = cutAt(inner, side, inner[side] + way),
    profile = profileOf(canvas, cut, 3.5),
    rim = fitRim(profile, canvas.scale, noise, 0);
  const isBorder = rim.width > 0 && standsOut(rim, noise, isLossy) && isCrisp(rim, profile, canvas.scale),
    at = cut.at - way * rim.inset;
  const endsAtFill = Math.abs(at - way * rim.width - inner[side]) <= 1;
  if (!endsAtFill || (rim.width > 0 && !isBorder)) return { at: inner[side] };
  // A border that falls between two pixels has a little of its neighbours' colours.
  const isPure = !isLossy && Math.abs(at * canvas.scale - Math.round(at * canvas.scale)) < 0.1;
  return { at, border: isBorder ? { width: rim.width, color: isPure ? hexOf(rim.color) : undefined } : undefined };
}

function readRadii({ canvas, noise }: DesignPixels, edges: Edges): number[] | undefined {
  const roundest = Math.min(extent(edges, 0), extent(edges, 1)) / 2;
  const fits = SIDES.map((corner) => fitRadius(canvas, edges, corner, noise));
  const known = fits.filter((each) => each !== undefined), typical = median(known), doubt = 1 + 0.1 * typical;
  const settle = (radius: number): number =>
    radius < 2 ? 0 : radius > 0.9 * roundest ? Math.round(2 * roundest) / 2 : Math.round(radius);
  const radii = known.filter((each) => Math.abs(each - typical) <= doubt).length >= 3
    ? SIDES.map(() => settle(typical))
    : known.length === 4 &&
        SIDES.every((corner) => [1, 3].some((by) => Math.abs(known[corner] - known[(corner + by) % 4]) <= doubt))
    ? known.map(settle)
    : [];
  return radii.some(Boolean) ? radii : undefined;
}

export interface BoxReading {
  /** With its border. */
  edges: Edges;
  borders: (SideBorder | undefined)[];
  radii?: number[];
}

export function readBox(sample: DesignPixels, inner: Edges): BoxReading {
  const sides = SIDES.map((side) => readSide(sample, inner, side)),
    edges = mapEdges((side) => Math.round(2 * sides[side].at) / 2);
  return { edges, borders: sides.map(({ border }) => border), radii: readRadii(sample, edges) };
}

/** JPEG's ringing passes for a border along one side or another, but not for an even one. */
export function toBorder({ isLossy }: DesignPixels, borders: BoxReading["borders"]): OutlineItem["border"] {
  const widths = borders.map((border) => border?.width ?? 0),
    colors = new Set(borders.flatMap((border) => border?.color ?? []));
  if (!widths.some(Boolean) || (isLossy && widths.some((width) => width !== widths[0]))) return undefined;
  return { widths: clockwise(widths), ...colors.size === 1 && { color: [...colors][0] } };
}

/**
 * A line between two boxes is read as the border of both, and one around a box as the border of what lies against it. The
 * first becomes a rule of its own, which is returned, and the second stays with the outer box.
 */
export function separateBorders(
  boxes: BoxReading[],
  outer: BoxReading | undefined,
): { edges: Edges; color?: string }[] {
  const stripOf = ({ edges, borders }: BoxReading, side: number): Edges =>
    mapEdges((each) => each === (side ^ 2) ? edges[side] - outward(side) * borders[side]!.width : edges[each]);
  const rules: { edges: Edges; color?: string }[] = [], shared: [BoxReading, number][] = [];
  for (const axis of AXES) {
    const starting = new Map<number, BoxReading[]>();
    for (const box of boxes) if (box.borders[axis]) append(starting, Math.round(box.edges[axis]), box);
    for (const box of boxes.filter(({ borders }) => borders[axis + 2])) {
      const strip = stripOf(box, axis + 2);
      const next = starting.get(Math.round(strip[axis]))?.filter(({ edges }) => overlap(edges, strip, 1 - axis) > 4) ??
        [];
      if (next.length === 0) continue;
      rules.push({ edges: strip, color: box.borders[axis + 2]!.color });
      shared.push([box, axis + 2], ...next.map((other): [BoxReading, number] => [other, axis]));
    }
  }
  for (const box of boxes) {
    for (const side of SIDES) {
      if (outer?.borders[side] && Math.abs(outer.edges[side] - box.edges[side]) <= 0.5) shared.push([box, side]);
    }
  }
  for (const [box, side] of shared) {
    box.edges[side] -= outward(side) * (box.borders[side]?.width ?? 0);
    box.borders[side] = undefined;
  }
  return rules;
}
