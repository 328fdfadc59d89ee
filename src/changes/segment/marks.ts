// Marks are what interrupts a surface: letters, icons, rules and photographs.
import { append, median } from "../../collections.ts";
import { area, bottomEdge, type Box, boxBetween } from "../../image/box.ts";
import { channelGap, lossyGap } from "../../image/color.ts";
import { type Image, packedPixels } from "../../image/image.ts";
import { labelRuns, Runs } from "../../pixels/runs.ts";
import type { Ringing } from "../noise/ringing.ts";
import type { Surface, Surfaces } from "./surfaces.ts";

export interface Mark {
  box: Box;
  /** The index of the surface on both sides of it, or -1 if it lies between two. */
  surface: number;
  /** The surface's colour beside it. */
  background: number;
  /** The colour in it that stands out most. */
  color: number;
  /** Its pixels, and those of them that differ from the background. */
  area: number;
  inked: number;
  /** The largest step in colour from one pixel of a row to the next. */
  steepest: number;
  /** The height of the tallest of the marks that were joined into it. */
  tallest: number;
}

/** What lies between two surfaces and is narrower than this is the border of one. */
const WIDEST_BORDER = 12;

/** The inked part of each stretch of a row between two runs of surface. */
class Gaps extends Runs {
  readonly surfaces: number[] = [];
  readonly backgrounds: number[] = [];
  readonly inks: number[] = [];
  readonly colors: number[] = [];
  readonly steps: number[] = [];
  readonly #packed: Int32Array;

  constructor(private readonly image: Image, private readonly all: Surface[], private readonly ringing: Ringing) {
    super(image.height);
    this.#packed = packedPixels(image);
  }

  measure(y: number, from: number, to: number, surface: number): void {
    const { ringing, image: { width } } = this, packed = this.#packed, isLossy = ringing.loss > 0, row = y * width;
    const beside = packed[row + (from > 0 ? Math.max(0, from - 2) : Math.min(width - 1, to + 1))];
    // Under JPEG the pixel beside a mark rings, so the surface's own colour is truer, unless it is a gradient.
    const own = isLossy && surface >= 0 ? this.all[surface].color : beside;
    let reach = ringing.reach(from, y);
    const background = own === beside || ringing.gap(own, beside) <= reach ? own : beside;
    let first = -1, last = -1, inked = 0, color = background, strongest = 0, steepest = 0;
    for (let x = from, before = 0; x < to; x++) {
      const rgba = packed[row + x], gap = isLossy ? lossyGap(rgba, background) : channelGap(rgba, background);
      if (isLossy && (x & 7) === 0) reach = ringing.reach(x, y);
      steepest = Math.max(steepest, Math.abs(gap - before)), before = gap;
      if (gap <= reach) continue;
      if (gap > strongest) strongest = gap, color = rgba;
      if (first < 0) first = x;
      last = x, inked++;
    }
    if (first < 0) return;
    this.add(first, last + 1);
    this.surfaces.push(surface), this.backgrounds.push(background), this.inks.push(inked), this.colors.push(color);
    this.steps.push(steepest);
  }
}

export function findMarks(
  image: Image,
  flat: Runs,
  { surfaces: all, ofRun: surfaceOfRun }: Surfaces,
  ringing: Ringing,
): Mark[] {
  const { width, height } = image, gaps = new Gaps(image, all, ringing), { surfaces, backgrounds, inks, colors } = gaps;
  for (let y = 0; y < height; y++) {
    let from = 0, left = -1;
    for (let run = flat.rows[y]; run <= flat.rows[y + 1]; run++) {
      const isLast = run === flat.rows[y + 1], right = isLast ? -1 : surfaceOfRun[run];
      if (!isLast && right < 0) continue;
      const to = isLast ? width : flat.start[run];
      // The image's own edge counts as the surface that it cuts.
      const surface = left === right || right < 0 ? left : left < 0 ? right : -1;
      if (to > from && (surface >= 0 || to - from >= WIDEST_BORDER)) gaps.measure(y, from, to, surface);
      from = flat.end[run], left = right;
    }
    gaps.endRow(y);
  }

  const isWide = (gap: number): boolean => gaps.end[gap] - gaps.start[gap] >= WIDEST_BORDER;
  const { ofRun, count, edges, areas } = labelRuns(
    gaps,
    (above, below) =>
      surfaces[above] === surfaces[below] ||
      (isWide(above) && isWide(below) && Math.min(surfaces[above], surfaces[below]) < 0),
  );
  const marks: Mark[] = new Array(count);
  for (let gap = 0; gap < gaps.count; gap++) {
    const label = ofRun[gap], at = 4 * label;
    const mark = marks[label] ??= {
      box: boxBetween(edges[at], edges[at + 1], edges[at + 2], edges[at + 3]),
      surface: surfaces[gap],
      background: backgrounds[gap],
      color: colors[gap],
      area: areas[label],
      inked: 0,
      steepest: 0,
      tallest: edges[at + 3] - edges[at + 1],
    };
    mark.inked += inks[gap];
    mark.steepest = Math.max(mark.steepest, gaps.steps[gap]);
    if (ringing.gap(colors[gap], mark.background) > ringing.gap(mark.color, mark.background)) mark.color = colors[gap];
    if (surfaces[gap] !== mark.surface) mark.surface = -1;
  }
  trimHairlines(marks, gaps, ofRun);
  return marks;
}

/** A photograph that fills one end of a card is joined to the card's border. Most of its rows say where it ends. */
function trimHairlines(marks: Mark[], gaps: Runs, ofGap: Int32Array): void {
  const rows = new Map<Mark, number[]>();
  for (let gap = 0; gap < gaps.count; gap++) {
    const mark = marks[ofGap[gap]];
    if (mark.box.height >= 48 && mark.area < 0.9 * area(mark.box)) append(rows, mark, gap);
  }
  for (const [mark, own] of rows) {
    const left = median(own.map((gap) => gaps.start[gap])) | 0, right = median(own.map((gap) => gaps.end[gap])) | 0;
    const alike = own.filter((gap) => Math.abs(gaps.start[gap] - left) <= 2 && Math.abs(gaps.end[gap] - right) <= 2);
    if (right - left >= 24 && alike.length >= 0.8 * mark.box.height) {
      mark.box = boxBetween(left, mark.box.y, right, bottomEdge(mark.box));
    }
  }
}
