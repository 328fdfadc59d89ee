// Two versions of one page: when sizes suggest that, and whether the pixels agree.
import { area, type Size } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { type Image, packedPixels } from "../image/image.ts";

/** Sizes are close when neither side is shorter than this share of the other's. */
const CLOSE = 0.9;
const SAMPLED_ROWS = 48;
const PROBES = 24;
/** How much further than the change in height content is looked for. */
const SHIFT = 200;
const EDGE = 24;

/** Whether two sizes at one scale are those of a page that grew or shrank. Sides `slack` apart are equal. */
export function isPageLike(a: Size, b: Size, slack: number): boolean {
  const ratio = (p: number, q: number): number => Math.min(p, q) / Math.max(p, q);
  const oneSideEqual = Math.abs(a.width - b.width) <= slack || Math.abs(a.height - b.height) <= slack;
  return (oneSideEqual && ratio(area(a), area(b)) >= 0.5) ||
    (ratio(a.width, b.width) >= CLOSE && ratio(a.height, b.height) >= CLOSE);
}

/** The columns of a row's strong edges: a few, spread along it. */
function edgesOfRow(packed: Int32Array, row: number, width: number): number[] {
  const columns: number[] = [];
  for (let x = 0; x + 1 < width; x++) {
    if (packed[row + x] !== packed[row + x + 1] && channelGap(packed[row + x], packed[row + x + 1]) >= EDGE) {
      columns.push(x);
    }
  }
  const stride = Math.ceil(columns.length / PROBES);
  return columns.filter((_, i) => i % stride === 0);
}

/** How many edges of a row the image `b`, whose pixels are `q`, has in like colours on its row `y`, `dx` further along. */
function countShared(
  p: Int32Array,
  row: number,
  columns: number[],
  q: Int32Array,
  b: Size,
  dx: number,
  y: number,
): number {
  if (y < 0 || y >= b.height) return 0;
  return columns.filter((x) => {
    if (x + dx < 0 || x + dx + 1 >= b.width) return false;
    const left = p[row + x], right = p[row + x + 1], at = y * b.width + x + dx;
    return channelGap(q[at], left) + channelGap(q[at + 1], right) < channelGap(left, right) * 0.75;
  }).length;
}

/** Whether clearly more of two images lines up from their bottoms than from their tops, as after an insertion high up. */
export function endsAlike(a: Image, b: Image): boolean {
  const [p, q] = [packedPixels(a), packedPixels(b)], taller = b.height - a.height;
  let fromTop = 0, fromBottom = 0;
  for (let y = 0; y < a.height && taller !== 0; y += Math.ceil(a.height / SAMPLED_ROWS)) {
    const columns = edgesOfRow(p, y * a.width, a.width);
    const [top, bottom] = [y, y + taller].map((other) => countShared(p, y * a.width, columns, q, b, 0, other));
    // Upright lines match either way, so only the lead of one over the other counts.
    fromTop += Math.max(0, top - bottom);
    fromBottom += Math.max(0, bottom - top);
  }
  return fromBottom > 1.5 * fromTop + PROBES;
}

/**
 * The share of one image's edges, on a sample of rows, that the other has in like colours: in place, higher or lower
 * as an insertion leaves them, or off by half the change in width as centring does. Undefined if it has none.
 */
export function sharedEdges(a: Image, b: Image): number | undefined {
  const [p, q] = [packedPixels(a), packedPixels(b)];
  const reach = SHIFT + Math.abs(b.height - a.height);
  let count = 0, shared = 0;
  for (let y = 0; y < a.height; y += Math.ceil(a.height / SAMPLED_ROWS)) {
    const row = y * a.width, columns = edgesOfRow(p, row, a.width);
    const matching = (dx: number, other: number): number => countShared(p, row, columns, q, b, dx, other);
    let best = Math.max(matching(0, y), matching((b.width - a.width) >> 1, y), matching(0, y + b.height - a.height));
    // Among so many rows a few edges match by chance, so only most of a busy row counts.
    for (let dy = -reach; dy <= reach && columns.length >= PROBES / 2 && 3 * best < 2 * columns.length; dy++) {
      const found = matching(0, y + dy);
      if (3 * found >= 2 * columns.length) best = found;
    }
    count += columns.length;
    shared += best;
  }
  return count === 0 ? undefined : shared / count;
}
