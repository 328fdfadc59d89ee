// The pixels around the place where a glyph fits worst. A rasteriser moves ink, which leaves too much beside too little.
// Another character adds some or takes it away.

/** How far around the worst pixel is read. */
const REACH = 2;
/** No pixel counts for more strokes than this. */
const STRONGEST = 2;

/** A line in two images, laid on each other. Each gives a pixel's ink, as a share of a stroke. */
export type LaidLines = Record<"own" | "other", (x: number, row: number) => number>;

/** The differences at that spot of some columns, and then the sums at every other pixel, seen from the side with more ink. */
export function worstSpot({ own, other }: LaidLines, from: number, to: number, rows: number): number[] {
  let [worst, atX, atRow] = [0, from, 0];
  for (let x = from; x < to; x++) {
    for (let row = 0; row < rows; row++) {
      const gap = own(x, row) - other(x, row);
      if (Math.abs(gap) > Math.abs(worst)) worst = gap, atX = x, atRow = row;
    }
  }
  const gaps: number[] = [], sums: number[] = [];
  for (let u = -REACH; u <= REACH; u++) {
    for (let v = -REACH, row = atRow + v; v <= REACH; v++, row++) {
      const isInside = row >= 0 && row < rows;
      const p = isInside ? Math.min(STRONGEST, own(atX + u, row)) : 0;
      const q = isInside ? Math.min(STRONGEST, other(atX + u, row)) : 0;
      gaps.push(worst < 0 ? q - p : p - q);
      if (u % 2 === 0 && v % 2 === 0) sums.push(p + q);
    }
  }
  return [...gaps, ...sums];
}
