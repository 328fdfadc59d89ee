// Surfaces are the smooth regions that other things are drawn on: the page, a card, a button, a row of a table.
import { commonest, median } from "../../collections.ts";
import { area, type Box, boxBetween, contains } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { channelGap, medianColor } from "../../image/color.ts";
import { type Image, packedPixels } from "../../image/image.ts";
import type { Labels } from "../../pixels/runs.ts";
import { type Ringing, SMOOTH_STEP } from "../noise/ringing.ts";
import { findLetters } from "./bold_letters.ts";
import { type FlatRuns, UNEVEN } from "./flat_runs.ts";
import { findRegions } from "./regions.ts";

export interface Surface {
  box: Box;
  color: number;
  /** How far its colours typically lie from `color`: 0 unless it is a gradient. */
  spread: number;
  /** How many marks on it are of its texture, once they have been sorted. */
  details?: number;
  /** Its outline is that of a box, with or without round corners. */
  regular: boolean;
}

export interface Surfaces {
  surfaces: Surface[];
  /** For each flat run, the index of its surface, or -1. */
  ofRun: Int32Array;
}

/** No letter has a region this large, so its shape does not matter. */
const ANY_SHAPE_AREA = 20_000;
const LARGE_AREA = 5000;
const SAMPLES = 48;

/** What is gathered of a region that is large enough to be a surface. */
interface SmoothRegion {
  box: Box;
  area: number;
  /** The first column in each row, and the first past the last. */
  left: Int32Array;
  right: Int32Array;
  /** The pixels in its last row. */
  footing: number;
  samples: number[];
  untilSample: number;
  /** Where each sample lies, and where a pixel beside it in its run does. */
  places: number[];
}

/** The share of a region's rows that reach as far as the sides of a box with the roundest corners would. */
function boxLikeness({ left, right }: SmoothRegion, box: Box, slack: number): number {
  const radius = Math.min(box.width, box.height) / 2;
  let reaching = 0;
  for (let row = 0; row < box.height; row++) {
    const before = left[row] - box.x, after = box.x + box.width - right[row];
    const depth = Math.max(0, radius - Math.min(row + 0.5, box.height - row - 0.5));
    const inset = before <= slack && after <= slack
      ? slack
      : radius - Math.sqrt(radius * radius - depth * depth) + slack;
    reaching += Number(before <= inset) + Number(after <= inset);
  }
  return reaching / (2 * box.height);
}

/** The box that a region has the outline of, if any. A hairline of its colour may lead off to one side. */
function regularBox(region: SmoothRegion, loss: number): Box | undefined {
  const slack = 2.5 + Math.min(3, loss / 2);
  const { box, left, right } = region;
  if (boxLikeness(region, box, slack) >= 0.8) return box;
  if (region.area < 600) return undefined;
  const trimmed = boxBetween(commonest(left)!, box.y, commonest(right)!, box.y + box.height);
  return 2 * trimmed.width > box.width && boxLikeness(region, trimmed, slack) >= 0.85 ? trimmed : undefined;
}

/** The colour that a third of the samples have, give or take noise, if there is one. */
function prevailingColor(samples: number[], ringing: Ringing): number | undefined {
  const mode = commonest(samples)!;
  const isPrevailing = (color: number): boolean =>
    3 * samples.filter((sample) => ringing.gap(sample, color) <= SMOOTH_STEP + ringing.loss / 3).length >=
      samples.length;
  return isPrevailing(mode) ? mode : samples.find(isPrevailing);
}

/** The share of a region's outline that it fills. The rest is what lies on it. */
function fullness({ area, left, right }: SmoothRegion): number {
  return area / right.reduce((outline, end, row) => outline + end - left[row], 0);
}

/** Whether a region stands on legs, as an "m" does. A box is closed below. */
function hasLegs({ footing, left, right }: SmoothRegion): boolean {
  return footing < 0.75 * (right.at(-1)! - left.at(-1)!);
}

/** The samples that are like the pixels around them. */
function countSmooth({ samples, places }: SmoothRegion, image: Image): number {
  const packed = packedPixels(image);
  return samples.filter((sample, i) => {
    const beside = packed[places[2 * i + 1]] ?? sample, above = packed[places[2 * i] - 2 * image.width] ?? sample;
    return Math.max(channelGap(sample, beside), channelGap(sample, above)) <= SMOOTH_STEP;
  }).length;
}

/** A region's colour, and how far its samples typically lie from that. */
function measureFill(
  { samples }: SmoothRegion,
  ringing: Ringing,
): { color: number; spread: number; isPrevailing: boolean } {
  if (samples.every((sample) => sample === samples[0])) return { color: samples[0], spread: 0, isPrevailing: true };
  const prevailing = prevailingColor(samples, ringing), isPrevailing = prevailing !== undefined;
  const alike = (): number[] =>
    samples.filter((sample) => !isPrevailing || ringing.gap(sample, prevailing) <= SMOOTH_STEP + ringing.loss);
  const color = isPrevailing && ringing.loss === 0 ? prevailing : medianColor(alike());
  return { color, spread: median(samples.map((sample) => ringing.gap(sample, color))), isPrevailing };
}

/** No stroke or counter of a letter is this large or this wide. */
function isSurelySurface(region: SmoothRegion, { box, regular }: Surface): boolean {
  if (region.area >= ANY_SHAPE_AREA) return true;
  return regular && (region.area >= LARGE_AREA || (box.width >= 24 && box.width >= 1.6 * box.height)) &&
    fullness(region) >= 0.3;
}

/** A small, squarish region: a round button with an icon on it, or a swatch in another colour than what is behind it. */
function isSmallSurface(region: SmoothRegion, { box, regular, color }: Surface, behind: Surface[]): boolean {
  const full = fullness(region), side = Math.min(box.width, box.height);
  if (!regular || full < 0.7) return false;
  return full < 0.97 ? side >= 24 : side >= 16 && behind.every((other) => channelGap(other.color, color) > 3);
}

/** The outline and samples of each region that is large enough, by its label. */
function gatherRegions(image: Image, runs: FlatRuns, labels: Labels, largest: number): (SmoothRegion | undefined)[] {
  const { width, height } = image, packed = packedPixels(image), { start, end, rows } = runs;
  const { ofRun, count, edges, areas } = labels, regions: (SmoothRegion | undefined)[] = new Array(count);
  for (let label = 0; label < count; label++) {
    const at = 4 * label, tall = edges[at + 3] - edges[at + 1];
    if (label !== largest && (areas[label] < 120 || tall < 9 || edges[at + 2] - edges[at] < 9)) continue;
    regions[label] = {
      box: boxBetween(edges[at], edges[at + 1], edges[at + 2], edges[at + 3]),
      area: areas[label],
      left: new Int32Array(tall).fill(width),
      right: new Int32Array(tall),
      footing: 0,
      samples: [],
      untilSample: 0,
      places: [],
    };
  }
  for (let y = 0; y < height; y++) {
    for (let run = rows[y]; run < rows[y + 1]; run++) {
      const region = regions[ofRun[run]];
      if (!region) continue;
      const row = y - region.box.y, length = end[run] - start[run];
      if (start[run] < region.left[row]) region.left[row] = start[run];
      region.right[row] = end[run];
      if (row === region.box.height - 1) region.footing += length;
      for (; region.untilSample < length; region.untilSample += Math.ceil(region.area / SAMPLES) | 1) {
        const at = y * width + start[run] + region.untilSample, along = 2 * region.untilSample < length ? 2 : -2;
        region.samples.push(runs.colors[run] === UNEVEN ? packed[at] : runs.colors[run]);
        region.places.push(at, at + along);
      }
      region.untilSample -= length;
    }
  }
  return regions;
}

export function findSurfaces(image: Image, runs: FlatRuns, ringing: Ringing): Surfaces {
  const labels = findRegions(image, runs, ringing), { ofRun, count, areas } = labels;
  const largest = areas.reduce((best, own, label) => own > areas[best] ? label : best, 0);
  const regions = gatherRegions(image, runs, labels, largest);
  const candidates: (Surface & { label: number })[] = [], doubtful: typeof candidates = [];
  const sure = new BoxGrid<Surface>(image);
  regions.forEach((region, label) => {
    if (!region) return;
    const { samples } = region, outline = regularBox(region, ringing.loss), box = outline ?? region.box;
    const { color, spread, isPrevailing } = measureFill(region, ringing);
    const surface = { box, color, spread, regular: outline !== undefined, label };
    // A photograph can be smooth from pixel to pixel, but it is neither one colour nor an even gradient.
    if (!isPrevailing && spread > 4 * SMOOTH_STEP && countSmooth(region, image) < 0.75 * samples.length) return;
    const isBackdrop = label === largest && 8 * region.area >= area(image);
    if (isBackdrop || isSurelySurface(region, surface)) candidates.push(surface), sure.add(surface, box);
    else doubtful.push(surface);
  });
  for (const surface of doubtful) {
    const { box } = surface, around = sure.overlapping(box).filter((other) => contains(other.box, box));
    const behind = around.filter((other) => !around.some((inner) => area(inner.box) < area(other.box)));
    if (isSmallSurface(regions[surface.label]!, surface, behind)) candidates.push(surface);
  }
  const letters = findLetters(candidates, ({ label }) => hasLegs(regions[label]!), image, ringing);
  const surfaces: Surface[] = [], indices = new Int32Array(count).fill(-1);
  for (const surface of candidates) if (!letters.has(surface)) indices[surface.label] = surfaces.push(surface) - 1;
  for (let run = 0; run < runs.count; run++) ofRun[run] = indices[ofRun[run]];
  return { surfaces, ofRun };
}
