import { bottomEdge, type Box, overlaps, rightEdge, type Size } from "./box.ts";

/** The side of a bucket is 2⁶ pixels: a few lines of text. */
const SHIFT = 6;

/** A spatial index: finds the items whose boxes overlap a box, in time that follows that box's area. */
export class BoxGrid<Item> {
  readonly #columns: number;
  readonly #rows: number;
  readonly #buckets: ({ item: Item; box: Box; seen: number }[] | undefined)[];
  #search = 0;

  constructor({ width, height }: Size) {
    this.#columns = (width >> SHIFT) + 1;
    this.#rows = (height >> SHIFT) + 1;
    this.#buckets = new Array(this.#columns * this.#rows);
  }

  static of<Item extends { box: Box }>(size: Size, items: Iterable<Item>): BoxGrid<Item> {
    const grid = new BoxGrid<Item>(size);
    for (const item of items) grid.add(item, item.box);
    return grid;
  }

  add(item: Item, box: Box): void {
    const entry = { item, box, seen: 0 }, [left, top, right, bottom] = this.#span(box);
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        (this.#buckets[row * this.#columns + column] ??= []).push(entry);
      }
    }
  }

  overlapping(box: Box): Item[] {
    const found: Item[] = [], search = ++this.#search, [left, top, right, bottom] = this.#span(box);
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const bucket = this.#buckets[row * this.#columns + column];
        if (!bucket) continue;
        for (const entry of bucket) {
          if (entry.seen === search) continue;
          entry.seen = search;
          if (overlaps(entry.box, box)) found.push(entry.item);
        }
      }
    }
    return found;
  }

  #span(box: Box): [left: number, top: number, right: number, bottom: number] {
    return [
      Math.max(0, box.x >> SHIFT),
      Math.max(0, box.y >> SHIFT),
      Math.min(this.#columns - 1, rightEdge(box) >> SHIFT),
      Math.min(this.#rows - 1, bottomEdge(box) >> SHIFT),
    ];
  }
}
