/**
 * Finds where a pattern may lie in a picture. Only places with detail are tried, and most are turned down by a few of
 * the pattern's strongest points, as in Barnea and Silverman's sequential similarity detection (1972).
 */
import type { Edges } from "../image/edges.ts";
import { FILTER_REACH, type FilteredPatch, type Luminance } from "./band_pass.ts";
import { climb, type Freedom, type Pattern, type PatternFit, type Pose } from "./pattern.ts";

/** A patch of the whole picture, and the samples that have detail, row by row. */
interface Level extends FilteredPatch {
  busy: Int32Array;
  /** Where each row starts in `busy`. */
  rows: Int32Array;
}

/** In levels of band-passed luminance: text at a contrast of about 20. */
const LEAST_PEAK = 0.6;
/** After this many points, the correlation so far must be this high. */
const FIRST_POINTS = 12, FIRST_SCORE = 0.55, ALL_POINTS = 48, ALL_SCORE = 0.58;

const strongest = new WeakMap<Pattern, number[]>();

/** The pattern's strongest points, of both signs and spread over all of it. */
function strongPoints(pattern: Pattern): number[] {
  let chosen = strongest.get(pattern);
  if (chosen) return chosen;
  const { xs, ys, values, pitch } = pattern, weights = Array.from(values, Math.abs);
  strongest.set(pattern, chosen = []);
  for (let count = 0; count < Math.min(ALL_POINTS, values.length); count++) {
    let best = -1;
    for (let i = 0; i < values.length; i++) {
      if (values[i] > 0 === (count % 2 === 0) && (best < 0 || weights[i] > weights[best])) best = i;
    }
    if (best < 0 || weights[best] === 0) continue;
    chosen.push(best);
    for (let i = 0; i < values.length; i++) {
      const apart = ((xs[i] - xs[best]) ** 2 + (ys[i] - ys[best]) ** 2) / pitch ** 2;
      if (values[i] > 0 === values[best] > 0) weights[i] *= apart / (apart + 3);
    }
  }
  return chosen;
}

export class Scanner {
  readonly picture: Luminance;
  readonly #levels = new Map<number, Level>();

  constructor(picture: Luminance) {
    this.picture = picture;
  }

  /** Levels are half an octave apart. */
  static stepNear(step: number): number {
    return 2 ** (Math.max(0, Math.round(2 * Math.log2(step))) / 2);
  }

  #level(step: number): Level {
    let level = this.#levels.get(step);
    if (level) return level;
    const patch = this.picture.bandPass(this.picture.edges, step), { values, width, height } = patch;
    const busy = new Int32Array(values.length), rows = new Int32Array(height + 1);
    let count = 0;
    for (let y = 0; y < height; rows[++y] = count) {
      for (let at = y * width + FILTER_REACH, end = (y + 1) * width - FILTER_REACH; at < end; at++) {
        if (Math.abs(values[at]) >= LEAST_PEAK) busy[count++] = at;
      }
    }
    this.#levels.set(step, level = { ...patch, busy: busy.slice(0, count), rows });
    return level;
  }

  /** The best `most` places for the pattern's origin in a window, the best first. */
  scan(
    pattern: Pattern,
    { size, tracking }: Pick<Pose, "size" | "tracking">,
    window: Edges,
    most: number,
    free: Freedom = {},
  ): PatternFit[] {
    const level = this.#level(Scanner.stepNear(pattern.pitch * size)),
      { values, width, height, step, busy, rows } = level;
    const points = strongPoints(pattern), [anchor] = points, zoom = size / step;
    if (points.length < 4) return [];
    const xOf = (i: number): number => (pattern.xs[i] + pattern.glyphs[i] * tracking) * zoom,
      yOf = (i: number): number => pattern.ys[i] * zoom;
    const offsets = Int32Array.from(
      points,
      (i) => Math.round(yOf(i) - yOf(anchor)) * width + Math.round(xOf(i) - xOf(anchor)),
    );
    const weights = Float32Array.from(points, (i) => pattern.values[i]), few = Math.min(FIRST_POINTS, points.length);
    const energy = (count: number): number => weights.subarray(0, count).reduce((sum, value) => sum + value * value, 0);
    const firstBar = FIRST_SCORE ** 2 * energy(few), whole = energy(points.length);
    const [left, top, right, bottom] = window.map((edge, side) =>
      side % 2 ? (edge - level.y) / step + yOf(anchor) - 0.5 : (edge - level.x) / step + xOf(anchor) - 0.5
    );
    const lowest = -Math.min(...offsets),
      highest = values.length - Math.max(...offsets),
      hits: [at: number, score: number][] = [];
    for (let y = Math.max(0, Math.floor(top)); y <= Math.min(height - 1, Math.ceil(bottom)); y++) {
      const from = Math.max(lowest, y * width + Math.floor(left)),
        to = Math.min(highest, y * width + Math.ceil(right) + 1);
      for (let k = rows[y]; k < rows[y + 1]; k++) {
        const at = busy[k];
        if (at < from) continue;
        if (at >= to) break;
        let dot = 0, squares = 0, i = 0;
        for (; i < few; i++) {
          const value = values[at + offsets[i]];
          dot += value * weights[i], squares += value * value;
        }
        if (dot * dot < firstBar * squares) continue;
        for (; i < offsets.length; i++) {
          const value = values[at + offsets[i]];
          dot += value * weights[i], squares += value * value;
        }
        if (dot * dot >= ALL_SCORE ** 2 * whole * squares) hits.push([at, dot * dot / squares]);
      }
    }
    const taken = new Set<number>(), fits: PatternFit[] = [];
    for (const [at] of hits.sort((a, b) => b[1] - a[1])) {
      if (taken.has(at)) continue;
      for (let dy = -1; dy <= 1; dy++) for (let dx = -1; dx <= 1; dx++) taken.add(at + dy * width + dx);
      const x = level.x + (at % width + 0.5 - xOf(anchor)) * step,
        y = level.y + (Math.floor(at / width) + 0.5 - yOf(anchor)) * step;
      if (fits.push(climb(level, pattern, { x, y, size, tracking }, free, 0.5)) >= most) break;
    }
    return fits.sort((a, b) => Math.abs(b.score) - Math.abs(a.score));
  }
}
