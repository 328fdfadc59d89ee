/** A word or a picture as points that can be laid on a patch at any size and letter spacing, and correlated with it. */
import { type Edges, holdsPoint } from "../image/edges.ts";
import type { FilteredPatch } from "./band_pass.ts";

/** Where a pattern lies in a picture. */
export interface Pose {
  /** Its origin, in the picture's pixels. */
  x: number;
  y: number;
  /** Pixels for each of its units, which for a word are ems. */
  size: number;
  /** Units added after each of its characters. */
  tracking: number;
}

export interface PatternFit extends Pose {
  /** Zero-mean normalised cross-correlation. It is negative for dark on light. */
  score: number;
}

export interface Pattern {
  xs: Float32Array;
  ys: Float32Array;
  /** The character that each point belongs to, from 0. */
  glyphs: Uint16Array;
  values: Float32Array;
  /** Around its points, with no tracking. */
  edges: Edges;
  lastGlyph: number;
  /** The distance between its points. */
  pitch: number;
}

/** The samples of a patch within some edges, as a pattern with this origin and size. */
export function patternOf(
  patch: FilteredPatch,
  within: Edges,
  origin: Pick<Pose, "x" | "y" | "size">,
  { glyphAt, skips }: { glyphAt?: (x: number) => number; skips?: Edges[] } = {},
): Pattern {
  const { step, width, height } = patch,
    xs: number[] = [],
    ys: number[] = [],
    glyphs: number[] = [],
    values: number[] = [];
  let lastGlyph = 0;
  for (let column = 0; column < width; column++) {
    const x = patch.x + (column + 0.5) * step, glyph = glyphAt?.(x) ?? 0;
    for (let row = 0; row < height; row++) {
      const y = patch.y + (row + 0.5) * step;
      if (!holdsPoint(within, x, y) || skips?.some((skip) => holdsPoint(skip, x, y))) continue;
      xs.push((x - origin.x) / origin.size);
      ys.push((y - origin.y) / origin.size);
      glyphs.push(lastGlyph = glyph);
      values.push(patch.values[row * width + column]);
    }
  }
  return {
    xs: new Float32Array(xs),
    ys: new Float32Array(ys),
    glyphs: new Uint16Array(glyphs),
    values: new Float32Array(values),
    edges: within.map((edge, side) => (edge - (side % 2 ? origin.y : origin.x)) / origin.size) as Edges,
    lastGlyph,
    pitch: step / origin.size,
  };
}

/** Where a rectangle in a pattern's units lies in the picture. `spaced` is how many characters come before its right. */
export function placed(edges: Edges, { x, y, size, tracking }: Pose, spaced: number = 0): Edges {
  return [x + edges[0] * size, y + edges[1] * size, x + (edges[2] + spaced * tracking) * size, y + edges[3] * size];
}

/** Writes what the patch has under the pattern's points, from `start` to just before `end`. */
export function sampleUnder(
  patch: FilteredPatch,
  { xs, ys, glyphs }: Pattern,
  pose: Pose,
  out: Float32Array,
  start: number = 0,
  end: number = xs.length,
): void {
  const { values, width, height, step } = patch, zoom = pose.size / step, spacing = pose.tracking * zoom;
  const left = (pose.x - patch.x) / step - 0.5, top = (pose.y - patch.y) / step - 0.5;
  for (let i = start; i < end; i++) {
    const u = left + xs[i] * zoom + glyphs[i] * spacing, v = top + ys[i] * zoom, column = u | 0, row = v | 0;
    if (u < 0 || v < 0 || column >= width - 1 || row >= height - 1) {
      out[i] = 0;
      continue;
    }
    const at = row * width + column, a = u - column, upper = values[at], lower = values[at + width];
    const first = upper + a * (values[at + 1] - upper);
    out[i] = first + (v - row) * (lower + a * (values[at + width + 1] - lower) - first);
  }
}

/** A patch whose samples vary less than this, in levels, has no detail there. */
const LEAST_DETAIL = 0.1;

let scratch = new Float32Array(4096);

export function correlation(patch: FilteredPatch, pattern: Pattern, pose: Pose): number {
  const { values } = pattern, count = values.length;
  if (scratch.length < count) scratch = new Float32Array(2 * count);
  const under = scratch;
  sampleUnder(patch, pattern, pose, under);
  let sumS = -0, sumT = -0, sumSS = -0, sumTT = -0, sumST = -0;
  for (let i = 0; i < count; i++) {
    const s = under[i], t = values[i];
    sumS += s, sumT += t, sumSS += s * s, sumTT += t * t, sumST += s * t;
  }
  const varianceS = sumSS - sumS * sumS / count, varianceT = sumTT - sumT * sumT / count;
  if (!(Math.min(varianceS, varianceT) > LEAST_DETAIL ** 2 * count)) return 0;
  return (sumST - sumS * sumT / count) / Math.sqrt(varianceS * varianceT);
}

/** What a climb may change besides the place. */
export interface Freedom {
  size?: boolean;
  tracking?: boolean;
}

/** Moves a pattern to where it fits best near its pose, in steps that shrink to `finest` of a sample. */
export function climb(
  patch: FilteredPatch,
  pattern: Pattern,
  start: Pose,
  free: Freedom = {},
  finest: number = 0.125,
): PatternFit {
  const { edges: [left, top, right, bottom], lastGlyph } = pattern, span = Math.max(right - left, bottom - top);
  // Size and tracking change about the middle, so that neither needs a move to go with it.
  const reshape = (pose: Pose, size: number, tracking: number): Pose => ({
    x: pose.x +
      (pose.size * (left + right + lastGlyph * pose.tracking) - size * (left + right + lastGlyph * tracking)) / 2,
    y: pose.y + (pose.size - size) * (top + bottom) / 2,
    size,
    tracking,
  });
  const moves: ((pose: Pose, by: number) => Pose)[] = [
    ({ x, y, size, tracking }, by) => ({ x: x + by, y, size, tracking }),
    ({ x, y, size, tracking }, by) => ({ x, y: y + by, size, tracking }),
  ];
  if (free.size) moves.push((pose, by) => reshape(pose, pose.size + 2 * by / span, pose.tracking));
  if (free.tracking && lastGlyph > 0) {
    moves.push((pose, by) => reshape(pose, pose.size, pose.tracking + 2 * by / pose.size / lastGlyph));
    if (free.size) {
      moves.push((pose, by) => {
        const size = pose.size + by, length = pose.size * (right - left + lastGlyph * pose.tracking);
        return reshape(pose, size, (length / size - right + left) / lastGlyph);
      });
    }
  }
  let pose = start, score = correlation(patch, pattern, pose);
  for (let step = 0.5, rounds = 0; step >= finest && rounds < 24; rounds++) {
    const before = pose;
    for (const move of moves) {
      for (const by of [step, -step]) {
        const next = move(pose, by * patch.step), own = correlation(patch, pattern, next);
        if (Math.abs(own) <= Math.abs(score) || !(Math.abs(Math.log(next.size / start.size)) < 0.2)) continue;
        [pose, score] = [next, own];
        break;
      }
    }
    if (pose === before) step /= 2;
  }
  return { x: pose.x, y: pose.y, size: pose.size, tracking: pose.tracking, score };
}
