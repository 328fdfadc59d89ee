import { labelRuns, Runs } from "./runs.ts";

/** Groups of pixels, one entry of each array for a group. */
export interface Components {
  count: number;
  /** Left, top, right and bottom for each; right and bottom are exclusive. */
  edges: Int32Array;
  /** Pixel count, sum of intensities and largest intensity for each. */
  stats: Float64Array;
}

export function createComponents(capacity: number): Components {
  return { count: 0, edges: new Int32Array(4 * capacity), stats: new Float64Array(3 * capacity) };
}

/** Appends entry `i` of `from`. There is room for it. */
export function append(to: Components, from: Components, i: number): void {
  for (let k = 0; k < 4; k++) to.edges[4 * to.count + k] = from.edges[4 * i + k];
  for (let k = 0; k < 3; k++) to.stats[3 * to.count + k] = from.stats[3 * i + k];
  to.count++;
}

/** Adds entry `i` of `from` to entry `j` of `to`. */
export function absorb(to: Components, j: number, from: Components, i: number): void {
  const { edges, stats } = to;
  edges[4 * j] = Math.min(edges[4 * j], from.edges[4 * i]);
  edges[4 * j + 1] = Math.min(edges[4 * j + 1], from.edges[4 * i + 1]);
  edges[4 * j + 2] = Math.max(edges[4 * j + 2], from.edges[4 * i + 2]);
  edges[4 * j + 3] = Math.max(edges[4 * j + 3], from.edges[4 * i + 3]);
  stats[3 * j] += from.stats[3 * i];
  stats[3 * j + 1] += from.stats[3 * i + 1];
  stats[3 * j + 2] = Math.max(stats[3 * j + 2], from.stats[3 * i + 2]);
}

/** Runs of differing pixels, each with the sum and the largest of its intensities. */
export class IntensityRuns extends Runs {
  #intensities: Float64Array = new Float64Array(2 * this.start.length);

  addMeasured(start: number, end: number, sum: number, peak: number): void {
    const at = 2 * this.count;
    if (at === this.#intensities.length) {
      const larger = new Float64Array(2 * at);
      larger.set(this.#intensities);
      this.#intensities = larger;
    }
    this.#intensities[at] = sum;
    this.#intensities[at + 1] = peak;
    this.add(start, end);
  }

  /** The 8-connected components of at least `minSize` pixels, in the reading order of their first pixels. */
  components(minSize: number): Components {
    const { ofRun, count, edges, areas } = labelRuns(this), intensities = this.#intensities;
    const stats = new Float64Array(3 * count);
    for (let run = 0; run < this.count; run++) {
      const at = 3 * ofRun[run];
      stats[at + 1] += intensities[2 * run];
      stats[at + 2] = Math.max(stats[at + 2], intensities[2 * run + 1]);
    }
    // The kept ones move down within the same arrays.
    const kept: Components = { count: 0, edges, stats };
    for (let i = 0; i < count; i++) {
      stats[3 * i] = areas[i];
      if (areas[i] >= minSize) append(kept, kept, i);
    }
    return kept;
  }
}
