import type { Point } from "../image/box.ts";
import type { Plane } from "./plane.ts";
import { znccAt } from "./zncc.ts";

export interface ScoredPlacement extends Point {
  score: number;
}

const PROBES = 1024;

/** A template at one level, ready to be walked over a scene. */
export class HillClimber {
  /** Of a large template: the column, row and deviation from the mean of a sample of its most telling values. */
  readonly #probes: number[] = [];

  constructor(readonly template: Plane) {
    const { values, width } = template;
    if (values.length <= 4 * PROBES) return;
    let sum = 0, spread = 0;
    let stride = Math.ceil(values.length / (8 * PROBES));
    // A stride in step with the width would sample the same few columns in every row.
    while (stride > 1 && [2, 3, 5, 7, stride].some((factor) => stride % factor === 0 && width % factor === 0)) stride++;
    for (let i = 0; i < values.length; i += stride) sum += values[i];
    const count = Math.ceil(values.length / stride), mean = sum / count;
    for (let i = 0; i < values.length; i += stride) spread += Math.abs(values[i] - mean) / count;
    for (let i = 0; i < values.length; i += stride) {
      if (Math.abs(values[i] - mean) > spread) {
        this.#probes.push(i % width, i / width | 0, Math.round(values[i] - mean));
      }
    }
  }

  /** Orders neighbouring places as the ZNCC does. So close together, the scene's own mean and spread hardly differ. */
  #height(scene: Plane, x: number, y: number): number {
    const probes = this.#probes;
    if (probes.length < PROBES / 4) return znccAt(scene, this.template, x, y);
    let sum = 0;
    for (let i = 0; i < probes.length; i += 3) {
      sum += probes[i + 2] * scene.values[(y + probes[i + 1]) * scene.width + x + probes[i]];
    }
    return sum;
  }

  /** Walks uphill from a place, for a few steps. `limit` is the last place on each axis. */
  climb(scene: Plane, start: Point, limit: Point): ScoredPlacement {
    let x = Math.min(start.x, limit.x), y = Math.min(start.y, limit.y), top = this.#height(scene, x, y);
    for (let step = 0, fromX = -1, fromY = -1; step < 3 && (fromX !== x || fromY !== y); step++) {
      [fromX, fromY] = [x, y];
      for (let j = Math.max(0, fromY - 1); j <= Math.min(limit.y, fromY + 1); j++) {
        for (let i = Math.max(0, fromX - 1); i <= Math.min(limit.x, fromX + 1); i++) {
          // Diagonal steps only matter at the start, where the coarser level leaves both axes open.
          if (i === fromX ? j === fromY : step > 0 && j !== fromY) continue;
          const height = this.#height(scene, i, j);
          if (height > top) [x, y, top] = [i, j, height];
        }
      }
    }
    return { x: x | 0, y: y | 0, score: znccAt(scene, this.template, x, y) };
  }
}
