// The pairs found so far, and what they predict of the objects near them.
import { append, minBy } from "../../collections.ts";
import { bottomEdge, type Box, gapBetween, grow, type Point, rightEdge, translate, union } from "../../image/box.ts";
import { inkOf } from "../measure/ink.ts";
import { pairWords, type WordPair } from "../measure/words.ts";
import type { Scene, SceneObject } from "../segment/scene.ts";

/** One object in each image, or for text the lines that hold the same words. */
export interface Pair {
  source: SceneObject[];
  target: SceneObject[];
  /** The two have the very same pixels. */
  isCopy: boolean;
  /** One of the two is no object of its image, but the area that shows the other. */
  isProjected?: boolean;
  /** For text that is no copy. */
  words?: WordPair[];
}

export type Side = "source" | "target";
export const OTHER: Record<Side, Side> = { source: "target", target: "source" };

export function boxAround(objects: { box: Box }[]): Box {
  return objects.length === 1 ? objects[0].box : objects.map(({ box }) => box).reduce(union);
}

/** How far the corner of a pair that is nearest to a box went, from `side` to the other image. */
function shiftNear(pair: Pair, box: Box, side: Side): Point {
  const own = boxAround(pair[side]), other = boxAround(pair[OTHER[side]]);
  return {
    x: box.x >= rightEdge(own) ? rightEdge(other) - rightEdge(own) : other.x - own.x,
    y: box.y >= bottomEdge(own) ? bottomEdge(other) - bottomEdge(own) : other.y - own.y,
  };
}

export function distinctShifts(shifts: Point[]): Point[] {
  return shifts.filter((shift, i) => shifts.findIndex(({ x, y }) => x === shift.x && y === shift.y) === i);
}

export class Pairing {
  readonly pairs: Pair[] = [];
  readonly #ofObject = new Map<SceneObject, Pair>();
  /** The texts that have been aligned, by the first of their source's lines. */
  readonly #aligned = new Map<SceneObject, { lines: SceneObject[]; words: WordPair[] }[]>();

  constructor(readonly source: Scene, readonly target: Scene) {}

  /** `parts` are objects that the pair's own were read in place of. */
  add(pair: Pair, parts: SceneObject[] = []): void {
    this.pairs.push(pair);
    for (const object of parts) this.#ofObject.set(object, pair);
    for (const object of pair.source) this.#ofObject.set(object, pair);
    for (const object of pair.target) this.#ofObject.set(object, pair);
  }

  of(object: SceneObject): Pair | undefined {
    return this.#ofObject.get(object);
  }

  unpaired(side: Side): SceneObject[] {
    return this[side].objects.filter((object) => !this.#ofObject.has(object));
  }

  /** The words of some lines of each image. Several steps try the same lines, and they are aligned only once. */
  words(source: SceneObject[], target: SceneObject[]): WordPair[] {
    const lines = [...source, ...target];
    const known = this.#aligned.get(source[0])?.find((other) =>
      other.lines.length === lines.length && other.lines.every((line, i) => line === lines[i])
    );
    if (known) return known.words;
    const words = pairWords(
      source.map((line) => inkOf(this.source, line)),
      target.map((line) => inkOf(this.target, line)),
    );
    append(this.#aligned, source[0], { lines, words });
    return words;
  }

  /** How an object may have moved from `side` to the other image, as its neighbours did. The likeliest comes first. */
  likelyShifts({ box, parent }: Pick<SceneObject, "box" | "parent">, side: Side): Point[] {
    let near: SceneObject[] = [];
    for (let reach = 48; near.length < 3 && reach < 1000; reach *= 2) {
      near = this[side].grid.overlapping(grow(box, reach)).filter((other) =>
        other.box !== box && this.#ofObject.has(other) &&
        (other.kind !== "box" || (other.regular && gapBetween(other.box, box) > 0))
      );
    }
    const distance = (other: SceneObject): number => gapBetween(other.box, box) + (other.parent === parent ? 0 : 64);
    const shifts = near.sort((a, b) => distance(a) - distance(b)).slice(0, 6)
      .map((other) => shiftNear(this.#ofObject.get(other)!, box, side));
    const around = parent?.regular ? this.#ofObject.get(parent) : undefined;
    return distinctShifts([...shifts, ...around ? [shiftNear(around, box, side)] : [], { x: 0, y: 0 }]);
  }

  /** The unpaired object of the target with the lowest cost, at any of the places where one of the source may be. */
  bestNear(
    object: SceneObject,
    reach: number,
    cost: (expected: Box, other: SceneObject) => number,
  ): SceneObject | undefined {
    const candidates = this.likelyShifts(object, "source").flatMap(({ x, y }, rank) => {
      const expected = translate(object.box, x, y);
      return this.target.grid.overlapping(grow(expected, reach)).filter((other) => !this.#ofObject.has(other))
        .map((other) => ({ other, cost: cost(expected, other) + rank }));
    });
    return minBy(candidates, ({ cost }) => cost)?.other;
  }
}
