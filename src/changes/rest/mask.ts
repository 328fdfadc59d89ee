// Which pixels of an image need no comparing. Only the rows that are asked for are painted, since most never are.
import { bottomEdge, type Box, boxBetween, clipAll, grow, intersect, rightEdge, type Size } from "../../image/box.ts";

/** The side of a cell. A row of one is a byte of a mask. */
export const CELL = 8;
/** The rows that are painted together. */
const BAND = 32;

export class Mask {
  readonly #rows: Uint16Array[];

  /** `judgedIn` gives the things that have been judged in a box. What is within `reach` of one is masked too. */
  constructor(
    private readonly size: Size,
    private readonly judgedIn: (box: Box) => Box[],
    private readonly excused: Box[],
    private readonly reach: number,
  ) {
    this.#rows = new Array(size.height);
  }

  /**
   * A word for each eight pixels of a row. Its low byte has a bit for each that is masked, and its high byte one for each
   * that is taken: in a judged thing, and so unable to account for any other.
   */
  row(y: number): Uint16Array {
    if (!this.#rows[y]) this.#paint(y - y % BAND);
    return this.#rows[y];
  }

  #paint(top: number): void {
    const { size, reach } = this, band = boxBetween(0, top, size.width, Math.min(size.height, top + BAND));
    // A spare word lets a reader take two at the end of a row.
    const stride = Math.ceil(size.width / CELL) + 1, words = new Uint16Array(stride * band.height);
    const fill = (boxes: Box[], layer: number): void => {
      for (const whole of clipAll(boxes, size)) {
        const box = intersect(whole, band), right = rightEdge(box), end = (bottomEdge(box) - top) * stride;
        for (let left = box.x - box.x % CELL; left < right; left += CELL) {
          const bits = 255 << Math.max(0, box.x - left) & 255 >> Math.max(0, left + CELL - right);
          for (let at = (box.y - top) * stride + left / CELL; at < end; at += stride) words[at] |= bits * layer;
        }
      }
    };
    const judged = this.judgedIn(grow(band, reach));
    fill([...judged.map((box) => grow(box, reach)), ...this.excused], 1);
    fill(judged, 256);
    for (let y = 0; y < band.height; y++) this.#rows[top + y] = words.subarray(y * stride, (y + 1) * stride);
  }
}
