// The rows that are kept of one image, and the way between the whole image and the cut one.
import type { Allocator } from "../../image/allocator.ts";
import { bottomEdge, type Box, boxBetween, rightEdge } from "../../image/box.ts";
import { copyBox, type Image, readOnlyCrop } from "../../image/image.ts";

export interface Band {
  top: number;
  bottom: number;
}

export class KeptRows {
  /** Each with its first row once the others are cut. */
  readonly #bands: (Band & { start: number })[] = [];
  readonly height: number = 0;

  constructor(bands: Band[]) {
    for (const { top, bottom } of bands) {
      this.#bands.push({ top, bottom, start: this.height });
      this.height += bottom - top;
    }
  }

  /** The rows of the cut image at which one band ends and the next begins. */
  get seams(): number[] {
    return this.#bands.slice(1).map(({ start }) => start);
  }

  has(y: number): boolean {
    return this.#bands.some(({ top, bottom }) => y >= top && y < bottom);
  }

  cutImage(image: Image, allocator: Allocator): Image {
    const { width } = image, rowsOf = ({ top, bottom }: Band): Box => boxBetween(0, top, width, bottom);
    if (this.#bands.length === 1) return readOnlyCrop(image, rowsOf(this.#bands[0]));
    const cut = { width, height: this.height, data: allocator.bytes(4 * width * this.height) };
    for (const band of this.#bands) copyBox(image, rowsOf(band), cut, 0, band.start);
    return cut;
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

  /** Where a row of the cut image lies in the whole one. A bottom edge goes with the row above it. */
  restore(y: number, isBottom = false): number {
    const band = this.#bands.findLast(({ start }) => isBottom ? start < y : start <= y) ?? this.#bands[0];
    return y - band.start + band.top;
  }

  restoreBox(box: Box): Box {
    return boxBetween(box.x, this.restore(box.y), rightEdge(box), this.restore(bottomEdge(box), true));
  }
}
