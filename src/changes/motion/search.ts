// Where else a part of the source is in the target: by its very pixels if it can have kept them, and else by ZNCC.
import { Luminance } from "../../align/band_pass.ts";
import { findCopies } from "../../align/exact.ts";
import { patternOf } from "../../align/pattern.ts";
import { Scanner } from "../../align/scan.ts";
import { type Box, fullBox, grow, intersect, type Point } from "../../image/box.ts";
import { toEdges } from "../../image/edges.ts";
import { crop } from "../../image/image.ts";
import type { Raster } from "../segment/scene.ts";

/** A line is looked for by its start, which another rasteriser's longer words do not spoil. In heights of the line. */
const LONGEST_TILE = 4;
/** About how many points stand for a tile. */
const POINTS = 300;
const LEAST_SCORE = 0.65;

export class MotionSearch {
  #scanner?: Scanner;

  constructor(private readonly source: Raster, private readonly target: Raster, private readonly mayBeCopy: boolean) {}

  /** The nearest to `likely` first. Correlation looks no further than `reach` up and down from there. */
  shiftsOf(box: Box, likely: Point, reach: number, isCopyEnough: boolean): Point[] {
    const tile = { ...box, width: Math.min(box.width, LONGEST_TILE * box.height) },
      distance = ({ x, y }: Point): number => Math.abs(x - likely.x) + Math.abs(y - likely.y);
    const copies = this.mayBeCopy
      ? findCopies(this.target.image, crop(this.source.image, { ...box, height: Math.min(box.height, 32) }))
      : [];
    const places = copies.length > 0 || isCopyEnough ? copies : this.#correlate(tile, likely, reach);
    return places.map(({ x, y }) => ({ x: Math.round(x - box.x), y: Math.round(y - box.y) })).sort((a, b) =>
      distance(a) - distance(b)
    ).slice(0, 6);
  }

  #correlate(tile: Box, likely: Point, reach: number): Point[] {
    const step = Scanner.stepNear(Math.max(1.4, Math.sqrt(tile.width * tile.height / POINTS))),
      around = intersect(grow(tile, Math.ceil(8 * step)), fullBox(this.source.image));
    const within = toEdges(grow({ ...tile, x: tile.x - around.x, y: tile.y - around.y }, 1));
    const pattern = patternOf(Luminance.of(crop(this.source.image, around)).bandPass(within, step), within, {
      x: within[0] + 1,
      y: within[1] + 1,
      size: 1,
    });
    const scanner = this.#scanner ??= new Scanner(Luminance.of(this.target.image)), y = tile.y + likely.y;
    return scanner.scan(pattern, { size: 1, tracking: 0 }, [0, y - reach, this.target.image.width, y + reach], 24)
      .filter(({ score }) => Math.abs(score) >= LEAST_SCORE);
  }
}
