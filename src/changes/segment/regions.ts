// Stacks flat runs into regions of one colour or one gradient.
import { DisjointSets } from "../../collections.ts";
import { channelGap, rgb } from "../../image/color.ts";
import { type Image, packedPixels } from "../../image/image.ts";
import { labelRuns, type Labels, type Runs } from "../../pixels/runs.ts";
import { type Ringing, SMOOTH_STEP } from "../noise/ringing.ts";
import { type FlatRuns, UNEVEN } from "./flat_runs.ts";

/** A region of this many pixels has a colour of its own, and is no fleck of ringing. */
const SETTLED_AREA = 300;
/** Along this many pixels, ringing cancels. */
const LONG_OVERLAP = 24;
/** In 64ths of an overlap. Under a row of shadows, only its ends are smooth. */
const PLACES = [32, 1, 63, 16, 48];

function meanColors(image: Image, runs: Runs, { ofRun, areas, count }: Labels): Int32Array {
  const packed = packedPixels(image), sums = new Float64Array(3 * count);
  for (let y = 0; y < runs.height; y++) {
    for (let run = runs.rows[y]; run < runs.rows[y + 1]; run++) {
      const length = runs.end[run] - runs.start[run], rgba = packed[y * image.width + runs.start[run] + (length >> 1)];
      for (let channel = 0; channel < 3; channel++) {
        sums[3 * ofRun[run] + channel] += length * (rgba >> 8 * channel & 255);
      }
    }
  }
  return areas.map((area, i) =>
    rgb(sums[3 * i] / area + 0.5, sums[3 * i + 1] / area + 0.5, sums[3 * i + 2] / area + 0.5)
  );
}

export function findRegions(image: Image, runs: FlatRuns, ringing: Ringing): Labels {
  const { width } = image, packed = packedPixels(image), { start, end } = runs;

  /** Whether two runs are alike at `needed` of five places along what they share. */
  const continues = (above: number, below: number, y: number, needed: number, loose: boolean): boolean => {
    const from = Math.max(start[above], start[below]), span = Math.min(end[above], end[below]) - from;
    for (let place = 0; place < 5 && span > 0; place++) {
      const x = from + (PLACES[place] * span >> 6), rgba = packed[y * width + x], over = packed[(y - 1) * width + x];
      const step = loose ? Math.max(ringing.step(x, y), ringing.step(x, y - 1)) : SMOOTH_STEP;
      if ((rgba === over || ringing.gap(rgba, over) <= step) && --needed === 0) return true;
    }
    return false;
  };
  if (ringing.loss === 0) {
    return labelRuns(runs, (above, below, y) => {
      const from = Math.max(start[above], start[below]),
        span = Math.min(end[above], end[below]) - from,
        at = y * width + from + (span >> 1);
      const over = runs.colors[above], own = runs.colors[below];
      if (over !== UNEVEN && own !== UNEVEN) return span > 0 && (own === over || channelGap(own, over) <= SMOOTH_STEP);
      return span > 0 && (packed[at] === packed[at - width] || continues(above, below, y, 1, false));
    });
  }

  // Under JPEG, one weak link would merge a white card with a pale page. So the sure links come first, and the others
  // may then not join settled regions of different colours.
  const seeds = labelRuns(
    runs,
    (above, below, y) =>
      Math.min(end[above], end[below]) - Math.max(start[above], start[below]) >= LONG_OVERLAP &&
      continues(above, below, y, 3, false),
  );
  const sets = new DisjointSets(seeds.count), colors = meanColors(image, runs, seeds), { areas } = seeds;
  return labelRuns(runs, (above, below, y) => {
    const a = sets.find(seeds.ofRun[above]), b = sets.find(seeds.ofRun[below]);
    if (a === b) return true;
    if (!continues(above, below, y, 2, true)) return false;
    if (Math.min(areas[a], areas[b]) >= SETTLED_AREA && ringing.gap(colors[a], colors[b]) > 2 * SMOOTH_STEP) {
      // The colours of a gradient differ from place to place, but not across a long, calm seam.
      const span = Math.min(end[above], end[below]) - Math.max(start[above], start[below]);
      const x = Math.max(start[above], start[below]) + (span >> 1), reach = Math.min(3, y - 1, runs.height - 1 - y);
      const isCalm =
        ringing.gap(packed[(y - 1 - reach) * width + x], packed[(y + reach) * width + x]) <= 2 * SMOOTH_STEP;
      if (2 * span < LONG_OVERLAP || !isCalm) return false;
    }
    const larger = areas[a] >= areas[b] ? a : b, kept = Math.min(a, b);
    sets.join(a, b);
    colors[kept] = colors[larger], areas[kept] = Math.max(areas[a], areas[b]);
    return true;
  });
}
