// The cells in which two images differ where they lie. The others agree whatever moved, and are looked at only here.
import { areEightSurelyWithin, inEachChannel } from "../../image/color.ts";
import { equalEight, type RowSpans } from "../../pixels/row_spans.ts";
import type { Raster } from "../segment/scene.ts";
import { CELL } from "./mask.ts";

export class UnlikeCells {
  readonly #bands: { first: number; flags: Uint8Array }[] = [];

  /** Pixels that are within `slight` levels of each other are alike. */
  constructor(
    private readonly source: Raster,
    private readonly target: Raster,
    private readonly spans: RowSpans,
    private readonly slight: number,
  ) {}

  /**
   * For the cells whose first row is `top`, up to the column `to`: 1 for each that may differ, or that is not wholly in
   * both images. Those before the column `from` hold anything.
   */
  inBand(top: number, from: number, to: number): Uint8Array {
    const first = from / CELL | 0, last = Math.ceil(to / CELL), known = this.#bands[top / CELL];
    if (!known || first < known.first || last > known.flags.length) {
      this.#bands[top / CELL] = { first, flags: this.#scan(top, first, last) };
    }
    return this.#bands[top / CELL].flags.slice(0, last);
  }

  #scan(top: number, first: number, last: number): Uint8Array {
    const { source, target, spans: { start, end } } = this, a = source.packed, b = target.packed;
    const own = source.image.width, other = target.image.width, gaps = inEachChannel(this.slight);
    const flags = new Uint8Array(last), whole = top + CELL > start.length ? 0 : Math.min(own, other) / CELL | 0;
    for (let y = top; y < top + CELL && whole > 0; y++) {
      const stop = Math.min(last, whole, Math.ceil(end[y] / CELL));
      for (let column = Math.max(first, start[y] / CELL | 0); column < stop; column++) {
        const i = y * own + column * CELL, j = y * other + column * CELL;
        if (flags[column] === 0 && !equalEight(a, i, b, j) && !areEightSurelyWithin(a, i, b, j, gaps)) {
          flags[column] = 1;
        }
      }
    }
    return flags.fill(1, whole);
  }
}
