// The rows that both images have as they are: in place, or at the foot after all above it grew or shrank. What lies in
// them is finished, and is neither looked for nor measured.
import { Buffer } from "node:buffer";
import { bottomEdge, type Box, grow, type Point, rightEdge } from "../../image/box.ts";
import { type Image, packedPixels, readOnlyCrop } from "../../image/image.ts";
import { differingSpans, type RowSpans } from "../../pixels/row_spans.ts";
import type { Side } from "../edit.ts";
import { isCopy, type Pair, STILL } from "./correspondence.ts";

/** A thing is finished if this many rows and columns around it are too. */
const MARGIN = 4;

function rowsOf({ data, width }: Image, from: number, to: number): Uint8Array {
  return data.subarray(4 * width * from, 4 * width * to);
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
  #dropped?: RowSpans;

  constructor(private readonly source: Image, private readonly target: Image, readonly spans: RowSpans) {
    const { start, end } = spans, rows = start.length, above = this.#differingAbove = new Int32Array(rows + 1);
    for (let y = 0; y < rows; y++) above[y + 1] = above[y] + Number(end[y] > start[y]);
    const rowUp = (image: Image, up: number): Uint8Array => rowsOf(image, image.height - up - 1, image.height - up);
    const isSameWidth = source.width === target.width,
      most = isSameWidth && source.height !== target.height ? rows - above.lastIndexOf(0) : 0;
    let count = 0;
    while (count < most && Buffer.compare(rowUp(source, count), rowUp(target, count)) === 0) count++;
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
    const { source, target } = this, drop = this.#drop, around = grow(box, MARGIN);
    if (drop.y === 0 || source.width !== target.width || around.y + Math.min(0, drop.y) < 0) return undefined;
    const [top, bottom] = [around.y, bottomEdge(around)];
    const hasDropped =
      Buffer.compare(rowsOf(source, top, bottom), rowsOf(target, top + drop.y, bottom + drop.y)) === 0 ||
      (this.#isCopy(around, drop) && !this.#isCopy(around, STILL));
    return hasDropped ? drop : undefined;
  }

  /** Whether the target has the very pixels of a box, in place or as far down as its foot is. */
  hasCopy(box: Box): boolean {
    return this.shiftOf(box) !== undefined || [STILL, this.#drop].some((shift) => this.#isCopy(box, shift));
  }

  #isCopy(box: Box, shift: Point): boolean {
    const [source, target] = [this.source, this.target].map((image) => ({ image, packed: packedPixels(image) }));
    return isCopy(source, target, box, shift);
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
        return columnsOf(this.#spansAtDrop(), top - first, bottom - first);
      }
      const isStill = bottom <= this.spans.start.length && !hasMoved.subarray(top, bottom).includes(1);
      return isStill ? columnsOf(this.spans, top, bottom) : [0, width];
    };
  }

  /** Where the images differ with their last rows together, above the foot. */
  #spansAtDrop(): RowSpans {
    const { source, target } = this, drop = this.#drop.y, height = this.#foot.source - Math.max(0, -drop);
    return this.#dropped ??= differingSpans(
      readOnlyCrop(source, { x: 0, y: Math.max(0, -drop), width: source.width, height }),
      readOnlyCrop(target, { x: 0, y: Math.max(0, drop), width: target.width, height }),
    );
  }
}
