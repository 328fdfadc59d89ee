// Where else a part of the source is in the target: by its very pixels if it can have kept them, and else by ZNCC.
import { Luminance } from "../../align/band_pass.ts";
import { findCopies } from "../../align/exact.ts";
import { patternOf } from "../../align/pattern.ts";
import { Scanner } from "../../align/scan.ts";
import { area, type Box, fullBox, grow, intersect, type Point, translate } from "../../image/box.ts";
import { type Edges, toEdges } from "../../image/edges.ts";
import { crop } from "../../image/image.ts";
import type { Raster } from "../segment/scene.ts";

/** A line is looked for by its start, which another rasteriser's longer words do not spoil. In heights of the line. */
const LONGEST_TILE = 4;
/** About how many points stand for a tile. */
const POINTS = 300;
const LEAST_SCORE = 0.7;
/** How far a thing may have been nudged from where its neighbours went. */
const NUDGE = { across: 48, down: 24 };

export function distanceApart(a: Point, b: Point): number {
  return Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
}

function tileOf(box: Box): Box {
  return { ...box, width: Math.min(box.width, LONGEST_TILE * box.height) };
}

/** The shifts that take a box to the few places that are nearest to where it is expected. */
function nearestShifts(box: Box, places: Point[], likely: Point): Point[] {
  return places.map(({ x, y }) => ({ x: Math.round(x - box.x), y: Math.round(y - box.y) }))
    .sort((a, b) => distanceApart(a, likely) - distanceApart(b, likely)).slice(0, 6);
}

export class MotionSearch {
  #scanner?: Scanner;

  constructor(private readonly source: Raster, private readonly target: Raster, private readonly mayBeCopy: boolean) {}

  /** Close to `likely`, which costs little. */
  near(box: Box, likely: Point, across: number = NUDGE.across): Point[] {
    const tile = tileOf(box), expected = translate(tile, likely.x, likely.y);
    const window = intersect(grow(expected, across + 8, NUDGE.down + 8), fullBox(this.target.image));
    if (area(window) < area(tile)) return [];
    const picture = Luminance.of(crop(this.target.image, window));
    const places = this.#correlate(tile, new Scanner(picture), picture.edges);
    return nearestShifts(box, places.map(({ x, y }) => ({ x: x + window.x, y: y + window.y })), likely);
  }

  /** Copies anywhere, or else what correlates no further than `reach` up and down from `likely`. */
  far(box: Box, likely: Point, reach: number, isCopyEnough: boolean): Point[] {
    const copies = this.mayBeCopy
      ? findCopies(this.target.image, crop(this.source.image, { ...box, height: Math.min(box.height, 32) }))
      : [];
    if (copies.length > 0) return nearestShifts(box, copies, likely);
    if (isCopyEnough) return this.near(box, likely);
    const scanner = this.#scanner ??= new Scanner(Luminance.of(this.target.image)), y = box.y + likely.y;
    const places = this.#correlate(tileOf(box), scanner, [0, y - reach, this.target.image.width, y + reach]);
    return nearestShifts(box, places, likely);
  }

  #correlate(tile: Box, scanner: Scanner, window: Edges): Point[] {
    const step = Scanner.stepNear(Math.max(1.4, Math.sqrt(area(tile) / POINTS))),
      around = intersect(grow(tile, Math.ceil(8 * step)), fullBox(this.source.image));
    const within = toEdges(grow(translate(tile, -around.x, -around.y), 1));
    const patch = Luminance.of(crop(this.source.image, around)).bandPass(within, step);
    const pattern = patternOf(patch, within, { x: within[0] + 1, y: within[1] + 1, size: 1 });
    return scanner.scan(pattern, { size: 1, tracking: 0 }, window, 24)
      .filter(({ score }) => Math.abs(score) >= LEAST_SCORE);
  }
}
