// What of the source has been found in the target, and where that says its neighbours are.
import {
  bottomEdge,
  type Box,
  fullBox,
  grow,
  intersect,
  overlapCoefficient,
  type Point,
  rightEdge,
  translate,
  union,
} from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { equalRun, type RowSpans } from "../../pixels/row_spans.ts";
import type { Side } from "../edit.ts";
import type { SceneObject } from "../segment/object.ts";
import type { Raster, Scene } from "../segment/scene.ts";
import type { LineFit } from "../text/glyphs.ts";
import type { WordPair } from "../text/words.ts";

/** An object of the source, or for text the lines that hold the same words, and its place in the target. */
export interface Pair {
  objects: SceneObject[];
  source: Box;
  target: Box;
  /** The target's own lines or picture, where it was cut out and not only found. */
  others?: SceneObject[];
  /** The two have the very same pixels. */
  isCopy?: boolean;
  /** It is a picture at another size. */
  isScaled?: boolean;
  fit?: LineFit;
  words?: WordPair[];
}

export const OTHER: Record<Side, Side> = { source: "target", target: "source" };
export const STILL: Point = { x: 0, y: 0 };

export function boxAround(objects: { box: Box }[]): Box {
  return objects.length === 1 ? objects[0].box : objects.map(({ box }) => box).reduce(union);
}

export function distinctShifts(shifts: Point[]): Point[] {
  return shifts.filter((shift, i) => shifts.findIndex(({ x, y }) => x === shift.x && y === shift.y) === i);
}

/**
 * Whether the target has the very pixels of a box of the source, as far as both images have them. `spans` say where the
 * images differ under this shift, which spares reading the rest.
 */
export function isCopy(
  source: Pick<Raster, "image" | "packed">,
  target: Pick<Raster, "image" | "packed">,
  box: Box,
  { x: dx, y: dy }: Point,
  spans?: RowSpans,
): boolean {
  const { x, y, width, height } = intersect(
    intersect(box, fullBox(source.image)),
    translate(fullBox(target.image), -dx, -dy),
  );
  for (let row = 0; row < height; row++) {
    // From the middle on, where a difference is likeliest.
    const at = y + (row + (height >> 1)) % height, index = at + Math.min(0, dy);
    const from = spans ? Math.max(x, spans.start[index]) : x;
    const length = (spans ? Math.min(x + width, spans.end[index]) : x + width) - from;
    const here = at * source.image.width + from, there = (at + dy) * target.image.width + from + dx;
    if (length > 0 && equalRun(source.packed, here, target.packed, there, length) < length) return false;
  }
  return width * height > 0;
}

const REMOTE = 1000;

/** What stands in one row moves together more often than what stands in one column, and what is in one box more still. */
function distanceTo(pair: Pair, side: Side, box: Box, parent?: SceneObject): number {
  const own = pair[side];
  return 0.4 * Math.max(0, own.x - rightEdge(box), box.x - rightEdge(own)) +
    Math.max(0, own.y - bottomEdge(box), box.y - bottomEdge(own)) +
    (parent && pair.objects[0].parent !== parent ? 48 : 0);
}

export class Correspondence {
  readonly #ofObject = new Map<SceneObject, Pair>();
  readonly #grids: Record<Side, BoxGrid<Pair>>;

  constructor(readonly source: Scene, readonly target: Raster) {
    this.#grids = { source: new BoxGrid(source.image), target: new BoxGrid(target.image) };
  }

  get pairs(): Pair[] {
    return [...new Set(this.#ofObject.values())];
  }

  /** It takes the place of any pair that its objects were in. */
  add(pair: Pair): void {
    for (const object of pair.objects) this.#ofObject.set(object, pair);
    for (const { box } of pair.objects) this.#grids.source.add(pair, box);
    for (const box of pair.others?.map(({ box }) => box) ?? [pair.target]) this.#grids.target.add(pair, box);
  }

  remove({ objects }: Pair): void {
    for (const object of objects) this.#ofObject.delete(object);
  }

  of(object: SceneObject): Pair | undefined {
    return this.#ofObject.get(object);
  }

  overlapping(side: Side, box: Box): Pair[] {
    return this.#grids[side].overlapping(box).filter((pair) => this.#ofObject.get(pair.objects[0]) === pair);
  }

  /** The pair that has most of a box of the target, or most of which is in it, unless it lies so on `object` in the source too. */
  occupant(box: Box, object: SceneObject): Pair | undefined {
    const isOn = (a: Box, b: Box): boolean => overlapCoefficient(a, b) > 0.5;
    return this.overlapping("target", box).find(({ objects: [other], source, target }) =>
      other.kind === object.kind && isOn(target, box) && (other === object || !isOn(source, object.box))
    );
  }

  /** How far an object of the source is from the nearest that was found, with more for one in another box. */
  distanceToFound({ box, parent }: SceneObject): number {
    return Math.min(
      REMOTE,
      ...this.overlapping("source", grow(box, 256, 96)).map((pair) => distanceTo(pair, "source", box, parent)),
    );
  }

  /** How a box may have moved from `side` to the other image: as a neighbour did, or not at all. The likeliest first. */
  likelyShifts(box: Box, side: Side = "source", parent?: SceneObject): Point[] {
    return distinctShifts([...this.neighbourShifts(box, side, parent), STILL]);
  }

  /** How the few things that are nearest to a box moved, at their ends that face it. */
  neighbourShifts(box: Box, side: Side, parent?: SceneObject): Point[] {
    let near: Pair[] = [];
    for (let reach = 32; near.length < 4 && reach < 1100; reach *= 2) {
      near = this.overlapping(side, grow(box, 2 * reach, reach));
    }
    const nearest = near.map((pair) => ({ pair, apart: distanceTo(pair, side, box, parent) })).sort((a, b) =>
      a.apart - b.apart
    ).slice(0, 8);
    return nearest.map(({ pair }): Point => {
      const own = pair[side], other = pair[OTHER[side]];
      return {
        x: box.x >= rightEdge(own) ? rightEdge(other) - rightEdge(own) : other.x - own.x,
        y: box.y >= bottomEdge(own) ? bottomEdge(other) - bottomEdge(own) : other.y - own.y,
      };
    });
  }
}
