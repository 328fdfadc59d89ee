// Which pixels of an image need no comparing. Only the rows that are asked for are painted, since most never are.
import { append } from "../../collections.ts";
import type { Allocator } from "../../image/allocator.ts";
import { bottomEdge, type Box, clipAll, grow, rightEdge, type Size } from "../../image/box.ts";

/** A pixel is near a thing that has been judged, or in it. One that is in it can account for no other. */
export const NEAR = 1, TAKEN = 2;
/** The rows that are painted together. */
const BAND = 32;

export class Mask {
  /** One for each pixel: 0, `NEAR` or `TAKEN`. Rows that have not been prepared hold anything. */
  readonly values: Uint8Array;
  readonly #isPainted: Uint8Array;
  readonly #inBand = new Map<number, { box: Box; value: number }[]>();

  constructor(private readonly size: Size, judged: Box[], excused: Box[], reach: number, allocator: Allocator) {
    this.values = allocator.bytes(size.width * size.height);
    this.#isPainted = new Uint8Array(Math.ceil(size.height / BAND));
    const layers: [Box[], number][] = [[[...judged.map((box) => grow(box, reach)), ...excused], NEAR], [judged, TAKEN]];
    for (const [boxes, value] of layers) {
      for (const box of clipAll(boxes, size)) {
        for (let band = box.y / BAND | 0; band * BAND < bottomEdge(box); band++) {
          append(this.#inBand, band, { box, value });
        }
      }
    }
  }

  /** Makes some rows valid. One beyond the image stands for the nearest in it. */
  prepare(top: number, bottom: number): void {
    const last = this.size.height - 1, end = Math.max(0, Math.min(last, bottom - 1)) / BAND | 0;
    for (let band = Math.max(0, Math.min(last, top)) / BAND | 0; band <= end; band++) {
      if (!this.#isPainted[band]) this.#paint(band);
    }
  }

  #paint(band: number): void {
    const { values, size: { width } } = this, [top, bottom] = [band * BAND, (band + 1) * BAND];
    values.fill(0, top * width, bottom * width);
    for (const { box, value } of this.#inBand.get(band) ?? []) {
      for (let y = Math.max(top, box.y); y < Math.min(bottom, bottomEdge(box)); y++) {
        values.fill(value, y * width + box.x, y * width + rightEdge(box));
      }
    }
    this.#isPainted[band] = 1;
  }
}
