import type { Allocator } from "../image/allocator.ts";
import { bottomEdge, type Box, rightEdge } from "../image/box.ts";
import { type Image, packedPixels } from "../image/image.ts";
import { isAntiAliased } from "./anti_aliasing.ts";
import { type Components, IntensityRuns } from "./components.ts";
import { distance, distanceLimit, MAX_DISTANCE } from "./distance.ts";
import { createHeat, FAINT, type Heat, heatLevel, heatRow, SMOOTHED } from "./heat.ts";
import type { RowSpans } from "./row_spans.ts";

export interface PixelSettings {
  threshold: number;
  includeAa: boolean;
  minClusterSize: number;
}

export interface PixelDiff {
  diffPixels: number;
  antiAliasedPixels: number;
  /** Whether any pixel that is not ignored is unequal, by however little. */
  unequal: boolean;
  heat: Heat;
  components: Components;
}

/** 1 for each pixel that is left out. */
export type PixelMask = Uint8Array;

/** Judges the pixels of two images of one size, a row at a time. */
class RowJudge {
  diffPixels = 0;
  antiAliasedPixels = 0;
  unequal = false;
  readonly heat: Heat;
  readonly runs: IntensityRuns;
  readonly #a: Int32Array;
  readonly #b: Int32Array;
  readonly #limit: number;
  /** Two colours that agree in these bits are under the limit, as dithering is. */
  readonly #tellingBits: number;
  readonly #includeAa: boolean;
  readonly #ignored?: PixelMask;

  constructor(source: Image, target: Image, settings: PixelSettings, ignored?: PixelMask, allocator?: Allocator) {
    this.heat = createHeat(source, allocator);
    this.runs = new IntensityRuns(source.height);
    this.#a = packedPixels(source);
    this.#b = packedPixels(target);
    this.#limit = distanceLimit(settings.threshold);
    const safeBits = Math.floor(Math.log2(Math.max(1, 255 * settings.threshold)));
    this.#tellingBits = ~((2 ** safeBits - 1) * 0x010101);
    this.#includeAa = settings.includeAa;
    this.#ignored = ignored;
  }

  judge(y: number, start: number, end: number): void {
    const a = this.#a, b = this.#b, { width, height, rows } = this.heat, ignored = this.#ignored;
    const row = y * width, levels = heatRow(this.heat, y), limit = this.#limit, telling = this.#tellingBits;
    // Flat areas repeat one pair of colours, so the last pair's figures are kept.
    let lastA = 0, lastB = 0, intensity = 0, level = 0;
    let runStart = 0, runEnd = -1, sum = 0, peak = 0, smoothed = 0, unequal = 0;
    for (let x = start; x < end; x++) {
      const p = a[row + x], q = b[row + x];
      if (p === q) {
        while (
          x + 4 < end && a[row + x + 1] === b[row + x + 1] && a[row + x + 2] === b[row + x + 2] &&
          a[row + x + 3] === b[row + x + 3] && a[row + x + 4] === b[row + x + 4]
        ) x += 4;
        continue;
      }
      if (ignored !== undefined && ignored[row + x] === 1) continue;
      unequal = 1;
      if (((p ^ q) & telling) === 0) continue;
      if (p !== lastA || q !== lastB) {
        const apart = distance(lastA = p, lastB = q);
        intensity = apart < MAX_DISTANCE ? apart / MAX_DISTANCE : 1;
        level = apart > limit ? heatLevel(intensity) : 0;
      }
      if (level === 0) continue;
      if (!this.#includeAa && isAntiAliased(a, b, x, y, width, height)) {
        rows[levels + x] = SMOOTHED;
        smoothed++;
        continue;
      }
      rows[levels + x] = level;
      if (x !== runEnd) {
        if (runEnd >= 0) this.#addRun(runStart, runEnd, sum, peak);
        runStart = x, sum = peak = 0;
      }
      runEnd = x + 1;
      sum += intensity;
      if (intensity > peak) peak = intensity;
    }
    if (runEnd >= 0) this.#addRun(runStart, runEnd, sum, peak);
    this.runs.endRow(y);
    if (runEnd >= 0 || smoothed > 0) this.heat.drawn[y] = 1;
    this.antiAliasedPixels += smoothed;
    this.unequal ||= unequal === 1;
  }

  #addRun(start: number, end: number, sum: number, peak: number): void {
    this.runs.addMeasured(start, end, sum, peak);
    this.diffPixels += end - start;
  }
}

/** Counts and labels the differing pixels of two images of one size, looking only within `spans`. */
export function diffPixels(
  source: Image,
  target: Image,
  spans: RowSpans,
  settings: PixelSettings,
  ignored?: PixelMask,
  allocator?: Allocator,
): PixelDiff {
  const judge = new RowJudge(source, target, settings, ignored, allocator);
  for (let y = 0; y < source.height; y++) judge.judge(y, spans.start[y], spans.end[y]);
  const { diffPixels, antiAliasedPixels, unequal, heat, runs } = judge;
  return { diffPixels, antiAliasedPixels, unequal, heat, components: runs.components(settings.minClusterSize) };
}

/** Shows the unequal pixels of a box in the heat, where they were too slight to be there already. */
export function markFaint(source: Image, target: Image, box: Box, heat: Heat, ignored?: PixelMask): void {
  const [a, b] = [packedPixels(source), packedPixels(target)];
  for (let y = box.y; y < bottomEdge(box); y++) {
    const levels = heatRow(heat, y);
    for (let x = box.x; x < rightEdge(box); x++) {
      const at = y * heat.width + x;
      if (a[at] === b[at] || heat.rows[levels + x] !== 0 || ignored?.[at] === 1) continue;
      heat.rows[levels + x] = FAINT;
      heat.drawn[y] = 1;
    }
  }
}
