// Connected components of horizontal runs, by union-find (Rosenfeld and Pfaltz, 1966). No pixel needs a label.
import { DisjointSets } from "../collections.ts";

/** Stretches of pixels in reading order. */
export class Runs {
  count = 0;
  /** The first column of each run, and the first past it. */
  start: Int32Array = new Int32Array(1024);
  end: Int32Array = new Int32Array(1024);
  /** The runs of row `y` are those from `rows[y]` to just before `rows[y + 1]`. */
  readonly rows: Int32Array;

  constructor(readonly height: number) {
    this.rows = new Int32Array(height + 1);
  }

  add(start: number, end: number): void {
    if (this.count === this.start.length) this.#grow();
    this.start[this.count] = start;
    this.end[this.count++] = end;
  }

  /** Every row is ended, in order, whether it has runs or not. */
  endRow(y: number): void {
    this.rows[y + 1] = this.count;
  }

  #grow(): void {
    for (const name of ["start", "end"] as const) {
      const larger = new Int32Array(2 * this.count);
      larger.set(this[name]);
      this[name] = larger;
    }
  }
}

export interface Labels {
  /** The component of each run. They are numbered in the reading order of their first runs. */
  ofRun: Int32Array;
  count: number;
  /** Left, top, right and bottom of each component; right and bottom are exclusive. */
  edges: Int32Array;
  areas: Int32Array;
}

/** Labels the runs that touch, at a corner too, and that `joins` accepts: a run of row `y` and one above it. */
export function labelRuns(runs: Runs, joins?: (above: number, below: number, y: number) => boolean): Labels {
  const { start, end, rows, height } = runs, sets = new DisjointSets(runs.count);
  for (let y = 1; y < height; y++) {
    for (let above = rows[y - 1], below = rows[y]; above < rows[y] && below < rows[y + 1];) {
      if (start[above] <= end[below] && start[below] <= end[above] && (!joins || joins(above, below, y))) {
        sets.join(above, below);
      }
      // Where both end together, the next run above may touch this one's corner, and would be passed over.
      const next = above + 1;
      if (
        end[above] === end[below] && next < rows[y] && start[next] === end[below] && (!joins || joins(next, below, y))
      ) {
        sets.join(next, below);
      }
      if (end[above] < end[below]) above++;
      else below++;
    }
  }
  const ofRun = new Int32Array(runs.count);
  let count = 0;
  for (let run = 0; run < runs.count; run++) {
    const first = sets.find(run);
    ofRun[run] = first === run ? count++ : ofRun[first];
  }
  const edges = new Int32Array(4 * count), areas = new Int32Array(count);
  for (let y = 0; y < height; y++) {
    for (let run = rows[y]; run < rows[y + 1]; run++) {
      const label = ofRun[run], at = 4 * label;
      if (areas[label] === 0) edges[at] = start[run], edges[at + 1] = y;
      else if (start[run] < edges[at]) edges[at] = start[run];
      if (end[run] > edges[at + 2]) edges[at + 2] = end[run];
      edges[at + 3] = y + 1;
      areas[label] += end[run] - start[run];
    }
  }
  return { ofRun, count, edges, areas };
}
