// The rows that both images have as they are: in place, or at the foot after all above it grew or shrank. What lies in
// them is finished, and is neither looked for nor measured.
import { bottomEdge, type Box, grow, intersect, joinOverlapping, type Point, rightEdge } from "../../image/box.ts";
import { type Image, packedPixels, readOnlyCrop } from "../../image/image.ts";
import { differingSpans, type PairSpans, type RowSpans } from "../../pixels/row_spans.ts";
import type { Side } from "../edit.ts";
import type { Raster } from "../segment/scene.ts";
import { isCopy, type Pair, STILL } from "./correspondence.ts";

/** A thing is finished if this many rows and columns around it are too. */
const MARGIN = 4;
/** A texture is compared so many rows at a time, and so many around those that differ hold their lines and neighbours. */
const BAND = 32, CONTEXT = 192;

function lastRows(image: Image, height: number): Image {
  return readOnlyCrop(image, { x: 0, y: image.height - height, width: image.width, height });
}

function columnsOf({ start, end }: RowSpans, top: number, bottom: number): [number, number] {
  let [from, to] = [Infinity, 0];
  for (let y = top; y < bottom; y++) if (end[y] > start[y]) from = Math.min(from, start[y]), to = Math.max(to, end[y]);
  return [Math.min(from, to), to];
}

export class CopiedRows {
  /** For each row, how many above it differ in place. */
  readonly #differingAbove: Int32Array;
  /** The first row of the foot, in each image. */
  readonly #foot: Record<Side, number>;
  readonly #drop: Point;
  readonly #right: number;
  /** Where the images differ in place. */
  readonly spans: RowSpans;
  /** And with their last rows together, if only their heights differ. */
  readonly #dropped?: RowSpans;
  readonly #pixels: Pick<Raster, "image" | "packed">[];

  constructor(private readonly source: Image, private readonly target: Image, { top, bottom }: PairSpans) {
    const { start, end } = this.spans = top,
      rows = start.length,
      above = this.#differingAbove = new Int32Array(rows + 1);
    for (let y = 0; y < rows; y++) above[y + 1] = above[y] + Number(end[y] > start[y]);
    const isSameWidth = source.width === target.width;
    let count = 0;
    if (isSameWidth && source.height !== target.height) {
      this.#dropped = bottom ?? differingSpans(lastRows(source, rows), lastRows(target, rows));
      count = rows - Math.max(above.lastIndexOf(0), this.#dropped.end.findLastIndex((column) => column > 0) + 1);
    }
    this.#pixels = [source, target].map((image) => ({ image, packed: packedPixels(image) }));
    this.#foot = { source: source.height - count, target: target.height - count };
    this.#drop = { x: 0, y: target.height - source.height };
    this.#right = isSameWidth ? Infinity : Math.min(source.width, target.width) - MARGIN;
  }

  /** Where a box of the source went, if its rows are copied. */
  shiftOf(box: Box): Point | undefined {
    const above = this.#differingAbove, rows = above.length - 1;
    if (box.y - MARGIN >= this.#foot.source) return this.#drop;
    const isStill = bottomEdge(box) <= Math.min(rows, this.#foot.source) && rightEdge(box) < this.#right &&
      above[Math.min(rows, bottomEdge(box) + MARGIN)] === above[Math.max(0, box.y - MARGIN)];
    return isStill ? STILL : undefined;
  }

  /** The foot's motion, if a box above the foot went that way too: with its whole rows, or from a place that it left. */
  dropOf(box: Box): Point | undefined {
    const drop = this.#drop, around = grow(box, MARGIN), top = around.y + Math.min(0, drop.y);
    if (!this.#dropped || top < 0) return undefined;
    const hasDropped = this.#dropped.end.subarray(top, top + around.height).every((column) => column === 0) ||
      (this.isCopy(around, drop) && !this.isCopy(around, STILL));
    return hasDropped ? drop : undefined;
  }

  /** Whether the target has the very pixels of a box, in place or as far down as its foot is. */
  hasCopy(box: Box): boolean {
    return this.shiftOf(box) !== undefined || [STILL, this.#drop].some((shift) => this.isCopy(box, shift));
  }

  /** The bands of a box that have no such copy, with their surroundings. */
  openParts(box: Box): Box[] {
    if (this.hasCopy(box)) return [];
    const bands = Array.from(
      { length: Math.ceil(box.height / BAND) },
      (_, i) => intersect(box, { ...box, y: box.y + i * BAND, height: BAND }),
    );
    return joinOverlapping(
      bands.filter((band) => !this.hasCopy(band)).map((band) => intersect(box, grow(band, 0, CONTEXT))),
      0,
    );
  }

  /** Whether the target has the very pixels of a box under a shift. */
  isCopy(box: Box, shift: Point): boolean {
    const spans = shift.y === 0 ? this.spans : shift.y === this.#drop.y ? this.#dropped : undefined;
    return isCopy(this.#pixels[0], this.#pixels[1], box, shift, shift.x === 0 ? spans : undefined);
  }

  /**
   * For a band of one image's rows, the columns that may differ: in place if nothing there moved, and as far down as the
   * foot went if all there did. `pairs` is what has been found.
   */
  openColumns(side: Side, pairs: Pair[]): (top: number, bottom: number) => [number, number] {
    const { source, target } = this, { width, height } = side === "source" ? source : target, drop = this.#drop.y;
    const hasMoved = new Uint8Array(height), isOffDrop = new Uint8Array(height), lower = side === "source" ? 0 : drop;
    let firstDropped = Infinity;
    for (const { source: from, target: to } of pairs) {
      const mark = (rows: Uint8Array, y: number, count: number): unknown =>
        rows.fill(1, Math.max(0, y), Math.max(0, y + count));
      if (from.x !== to.x || from.y !== to.y) mark(hasMoved, from.y, from.height), mark(hasMoved, to.y, to.height);
      if (from.x === to.x && from.y + drop === to.y) firstDropped = Math.min(firstDropped, from.y);
      else mark(isOffDrop, from.y + lower, from.height), mark(isOffDrop, to.y - drop + lower, to.height);
    }
    return (top, bottom) => {
      if (top >= this.#foot[side]) return [0, 0];
      if (source.width !== target.width) return [0, width];
      if (drop !== 0 && top - lower >= Math.max(firstDropped, -drop) && !isOffDrop.subarray(top, bottom).includes(1)) {
        const first = Math.max(0, -drop) + lower;
        return columnsOf(this.#dropped!, top - first, bottom - first);
      }
      const isStill = bottom <= this.spans.start.length && !hasMoved.subarray(top, bottom).includes(1);
      return isStill ? columnsOf(this.spans, top, bottom) : [0, width];
    };
  }
}
