// Only what differs is segmented. The rows far from any difference are cut out of both images, and what is found in the
// rest is put back in its place afterwards.
import type { Allocator } from "../image/allocator.ts";
import { bottomEdge, type Box, boxBetween, rightEdge } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { copyBox, type Image, pixelWords, readOnlyCrop } from "../image/image.ts";
import type { RowSpans } from "../pixels/row_spans.ts";

/** Equal rows this near to a difference stay, for the objects around it, and since they may be equal by chance. */
export const CONTEXT_ROWS = 160;
/** Cutting is not worth a copy unless it saves this share of the rows. */
const LEAST_SAVING = 0.3;

interface Band {
  top: number;
  /** `Infinity` for the last band of images that end at different rows. */
  bottom: number;
  /** Its first row once the others are cut. */
  start: number;
}

function countEdges(words: Int32Array, row: number, width: number): number {
  let edges = 0;
  for (let at = row + 1; at < row + width; at++) {
    if (words[at] !== words[at - 1] && channelGap(words[at], words[at - 1]) > 48) edges++;
  }
  return edges;
}

export class Bands {
  readonly #bands: Band[] = [];

  private constructor(spans: RowSpans, readonly rows: number, endsDiffer: boolean) {
    const keep = (top: number, bottom: number): void => {
      const last = this.#bands.at(-1);
      if (last && top <= last.bottom + CONTEXT_ROWS) last.bottom = bottom;
      else this.#bands.push({ top, bottom, start: last ? last.start + last.bottom - last.top : 0 });
    };
    // In whole JPEG blocks, whose ringing is known by where they lie.
    const above = (y: number): number => Math.max(0, y - CONTEXT_ROWS) & ~15;
    for (let y = 0; y < rows; y++) {
      if (spans.end[y] > spans.start[y]) keep(above(y), Math.min(rows, y + CONTEXT_ROWS + 16 & ~15));
    }
    if (endsDiffer) keep(above(rows), Infinity);
  }

  /** The bands of two images, if cutting them is worth it. */
  static of(source: Image, target: Image, spans: RowSpans): Bands | undefined {
    if (source.width !== target.width) return undefined;
    const bands = new Bands(spans, spans.end.length, source.height !== target.height);
    return bands.#height(source) <= (1 - LEAST_SAVING) * source.height ? bands : undefined;
  }

  get isEmpty(): boolean {
    return this.#bands.length === 0;
  }

  #height({ height }: Image): number {
    const last = this.#bands.at(-1);
    return last ? last.start + Math.min(height, last.bottom) - last.top : 0;
  }

  cutImage(image: Image, allocator: Allocator): Image {
    const rowsOf = ({ top, bottom }: Band): Box => boxBetween(0, top, image.width, Math.min(image.height, bottom));
    if (this.#bands.length === 1) return readOnlyCrop(image, rowsOf(this.#bands[0]));
    const { width } = image,
      height = this.#height(image),
      cut = { width, height, data: allocator.bytes(4 * width * height) };
    for (const band of this.#bands) copyBox(image, rowsOf(band), cut, 0, band.start);
    return cut;
  }

  cutSpans({ start, end }: RowSpans): RowSpans {
    const cut = (values: Int32Array): Int32Array =>
      Int32Array.from(this.#bands.flatMap(({ top, bottom }) => [...values.subarray(top, bottom)]));
    return { start: cut(start), end: cut(end) };
  }

  /** The parts of a box that are kept, where they then lie. */
  cutBox(box: Box): Box[] {
    return this.#bands.map(({ top, bottom, start }) =>
      boxBetween(
        box.x,
        Math.max(box.y, top) - top + start,
        rightEdge(box),
        Math.min(bottomEdge(box), bottom) - top + start,
      )
    ).filter(({ height }) => height > 0);
  }

  /** Where a row of the cut images lies in the whole ones. A bottom edge goes with the row above it. */
  restore(y: number, isBottom = false): number {
    const band = this.#bands.findLast(({ start }) => isBottom ? start < y : start <= y) ?? this.#bands[0];
    return y - band.start + band.top;
  }

  restoreBox(box: Box): Box {
    return boxBetween(box.x, this.restore(box.y), rightEdge(box), this.restore(bottomEdge(box), true));
  }

  /** Whether the rows that are cut out hold fine detail, such as text. Being equal, they show that one rasteriser drew both. */
  leaveOutDetail(image: Image): boolean {
    const words = pixelWords(image), { width } = image;
    for (let y = 0; y < this.rows; y += 5) {
      if (this.#bands.some(({ top, bottom }) => y >= top && y < bottom)) continue;
      if (countEdges(words, y * width, width) >= 24) return true;
    }
    return false;
  }
}
