// A rasteriser moves ink by less than a pixel, and keeps its amount. So ink that the other image has nowhere near is a
// dot or a tail of another character, however faint it is once both are blurred.
import type { Size } from "../../image/box.ts";

/** The side of the squares whose ink is weighed, which is about that of a full stop. */
const SQUARE = 2;
/** One rasteriser gives a thin stroke up to this many times the ink that another does. */
const HEAVIEST = 1.3;

/** In small text only a little ink, about this many pixels' worth, goes further than this share of the way. */
const FARTHEST = { ink: 0.6, share: 0.75 };

/** The ink of a line, as a summed-area table that can be read between its pixels. */
export class InkTable {
  readonly #sums: Float32Array;
  readonly #size: Size;

  /** `gain` makes 1 of a pixel that is wholly inked. */
  constructor(values: Float32Array, size: Size, gain: number) {
    const { width, height } = this.#size = size, sums = this.#sums = new Float32Array((width + 1) * (height + 1));
    for (let y = 0; y < height; y++) {
      for (let x = 0, row = 0, at = (y + 1) * (width + 1) + 1; x < width; x++, at++) {
        sums[at] = sums[at - width - 1] + (row += gain * values[y * width + x]);
      }
    }
  }

  #upTo(x: number, y: number): number {
    const { width, height } = this.#size, sums = this.#sums;
    const u = Math.max(0, Math.min(width - 0.001, x)), v = Math.max(0, Math.min(height - 0.001, y));
    const at = (v | 0) * (width + 1) + (u | 0), below = at + width + 1, across = u - (u | 0);
    const upper = sums[at] + across * (sums[at + 1] - sums[at]);
    return upper + (v - (v | 0)) * (sums[below] + across * (sums[below + 1] - sums[below]) - upper);
  }

  #square(x: number, y: number): number {
    const stride = this.#size.width + 1, at = y * stride + x, below = at + SQUARE * stride, sums = this.#sums;
    return sums[below + SQUARE] - sums[below] - sums[at + SQUARE] + sums[at];
  }

  /** The ink in the square that starts at a pixel, less what `other` has within `reach` of the square at `u`, `v`. */
  excess(x: number, y: number, other: InkTable, u: number, v: number, reach: number): number {
    const own = this.#square(x, y);
    if (!(own > 0.1)) return 0;
    const left = u - reach, top = v - reach, right = u + SQUARE + reach, bottom = v + SQUARE + reach;
    return own - HEAVIEST *
        (other.#upTo(right, bottom) - other.#upTo(left, bottom) - other.#upTo(right, top) + other.#upTo(left, top));
  }
}

/** Where a glyph is in its own table, and how far on in the other: across, and down for each of its rows from `top`. */
export interface GlyphPlace {
  from: number;
  to: number;
  top: number;
  dx: number;
  dys: number[];
}

function mostExcess(own: InkTable, other: InkTable, { from, to, top, dx, dys }: GlyphPlace, reach: number): number {
  let most = 0;
  for (let row = 0; row + SQUARE <= dys.length; row++) {
    const y = top + row, dy = dys[row], v = Math.round(y + dy);
    for (let x = from - 1; x < to; x++) {
      const u = Math.round(x + dx);
      most = Math.max(
        most,
        own.excess(x, y, other, x + dx, y + dy, reach),
        other.excess(u, v, own, u - dx, v - dy, reach),
      );
    }
  }
  return most;
}

/** The most ink that a square of either glyph has and the other lacks within `reach`, in wholly inked pixels. */
export function strayInk(own: InkTable, other: InkTable, place: GlyphPlace, reach: number): number {
  const near = mostExcess(own, other, place, FARTHEST.share * reach);
  return near < 0.25 ? 0 : Math.max(reach > 1 ? 0 : near - FARTHEST.ink, mostExcess(own, other, place, reach));
}
