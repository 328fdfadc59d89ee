// Finds text and frames by their paint, where they have no flat surface to interrupt: on a photograph or a gradient.
import { quantile, sum } from "../../collections.ts";
import {
  area,
  type Box,
  boxBetween,
  contains,
  fullBox,
  grow,
  intersect,
  overlapCoefficient,
  overlapRatio,
  overlaps,
  rightEdge,
  type Size,
  translate,
} from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { channelGap, medianColor } from "../../image/color.ts";
import { crop, fillBox, type Image, packedPixels } from "../../image/image.ts";
import { labelRuns, type Runs } from "../../pixels/runs.ts";
import { PARAMETERS } from "../parameters.ts";
import { type Frame, frameAt } from "./frames.ts";
import { colorsAround } from "./ground.ts";
import { joinLines, joinTracked } from "./lines.ts";
import type { Mark } from "./marks.ts";
import { findPaints, findSteps, PaintDistances, paintedRuns, stretchesIn } from "./paints.ts";

export const TALLEST = 160;
const SHORTEST = 7;
/** Of a line's box, at least this share is painted. Of the rows around it, at most this share of that. */
const DENSEST = 0.12, CLEAREST = 0.3;
/** A row of a line crosses so many strokes on average. */
const STROKES = 2.2;
/** The boldest letters leave more than the rest of one of their rows bare. */
const FULLEST = 0.7;

/** Of two that overlap, the weightier is the line. */
interface Candidate extends Mark {
  weight: number;
}

export interface Painted<Line = Mark> {
  lines: Line[];
  frames: Frame[];
}

/** Large letters are picked out only along their outlines. */
function isDense(painted: number, box: Box): boolean {
  return painted >= DENSEST * Math.min(1, 24 / box.height) * area(box);
}

/** How many painted pixels some columns of a row have, and in how many stretches. */
function paintIn(runs: Runs, y: number, { x, width }: Box): { pixels: number; stretches: number } {
  const parts = stretchesIn(runs, y, x, x + width);
  return { pixels: sum(parts, ([from, to]) => to - from), stretches: parts.length };
}

/** Whether some marks are as a line of text is and the details of a photograph are not: many strokes between clear rows. */
function isLine({ box, tallest, area: painted }: Mark, runs: Runs): boolean {
  const { y, width, height } = box;
  if (height < SHORTEST || height > 1.6 * tallest || width < 1.6 * height || !isDense(painted, box)) return false;
  if (
    sum(Array(height).keys(), (row) => paintIn(runs, y + row, box).stretches) < Math.max(STROKES * height, 0.8 * width)
  ) return false;
  const around = [y - 3, y + height + 2].filter((row) => row >= 0 && row < runs.height).map((row) =>
    paintIn(runs, row, box).pixels
  );
  // An underline or a frame is no clutter.
  return sum(around, (pixels) => pixels < 0.8 * width ? pixels : 0) <= CLEAREST * around.length * painted / height;
}

/**
 * A line with the colour that it lies on, if it stands out from that. A few details fall into line by chance, so the
 * shorter it is, the calmer its ground must be.
 */
function onGround(line: Mark, image: Image, runs: Runs): Candidate[] {
  const { box, color: paint } = line, packed = packedPixels(image), { faintestPaint, unrestPerLength } = PARAMETERS;
  const around = colorsAround({ image, packed }, grow(box, 0, 1)), background = medianColor(around);
  const middle = box.y + (box.height >> 1), row = packed.subarray(middle * image.width, (middle + 1) * image.width);
  const cores = stretchesIn(runs, middle, box.x, rightEdge(box)).map(([from, to]) => row[from + to >> 1]);
  const contrast = quantile(cores.map((color) => channelGap(color, background)), 0.75);
  const unrest = quantile(around.slice(2).map((color, i) => channelGap(color, around[i])), 0.8);
  // The gaps between letters have the colour of the ground, and the keys of a keyboard have no strokes.
  const legible = sum(around, (color) => Number(2 * channelGap(color, paint) >= faintestPaint));
  const filled = Math.min(...[0.3, 0.5, 0.7].map((share) => {
    const at = (box.y + (share * box.height | 0)) * image.width + box.x;
    return sum(
      packed.subarray(at, at + box.width),
      (color) => Number(channelGap(color, paint) < channelGap(color, background)),
    );
  }));
  const isLettered = 4 * legible > 3 * around.length && filled <= FULLEST * box.width;
  const standsOut = contrast >= faintestPaint && unrest <= unrestPerLength * contrast * box.width / box.height;
  return isLettered && standsOut ? [{ ...line, background, weight: contrast * box.width }] : [];
}

function shapesOf(runs: Runs, paint: number): Mark[] {
  const { count, edges, areas } = labelRuns(runs), shapes: Mark[] = [];
  for (let label = 0; label < count; label++) {
    const inked = areas[label];
    if (inked === 1) continue;
    const box = boxBetween(edges[4 * label], edges[4 * label + 1], edges[4 * label + 2], edges[4 * label + 3]);
    shapes.push({
      box,
      surface: -1,
      background: 0,
      color: paint,
      area: inked,
      inked,
      steepest: 0,
      tallest: box.height,
    });
  }
  return shapes;
}

/** Taking in more pixels makes thin letters whole, but lets others run into the details of the photograph. */
function betterOf(strict: Candidate[], loose: Candidate[]): Candidate[] {
  const isTighter = (box: Box, other: Box): boolean =>
    box.width >= 0.7 * other.width && other.height > box.height + (box.height < 24 ? 3 : 1);
  const kept = strict.filter(({ box }) =>
    loose.every((line) => !overlaps(line.box, box) || isTighter(box, line.box) || line.box.width < box.width - 2)
  );
  return [...kept, ...loose.filter((line) => kept.every(({ box }) => !overlaps(line.box, box)))];
}

/** Whether a box touches the border of no frame. */
function isClearOf(frames: Frame[], box: Box): boolean {
  return frames.every((frame) => !overlaps(frame.box, box) || contains(grow(frame.box, -4), box));
}

function paintedWith(distances: PaintDistances, paint: number): Painted<Candidate> {
  const frames: Frame[] = [], { image } = distances;
  const lines = paintedRuns(distances, paint).map((runs, level) => {
    const shapes = shapesOf(runs, paint);
    frames.push(...shapes.flatMap(({ box }) => frameAt(image, runs, paint, box) ?? []));
    const letters = shapes.filter(({ box, inked }) =>
      box.height <= TALLEST && isDense(inked, box) &&
      isClearOf(frames, box)
    );
    return joinTracked(joinLines(letters, image), image).filter((line) => isLine(line, runs)).flatMap((line) =>
      onGround(line, image, runs)
    ).map((line) => ({ ...line, weight: line.weight / (1 + level) }));
  });
  const [sure, likely, sheer = []] = lines, opaque = betterOf(sure, likely);
  // A thin sign at one end may be all that is missing.
  const isMissed = ({ box }: Mark): boolean => {
    const parts = opaque.filter((line) => overlaps(line.box, box)),
      missing = box.width - sum(parts, (line) => line.box.width);
    return missing > 0.3 * box.width || (missing > 2 && missing < box.height && box.height <= parts[0].box.height + 1);
  };
  return { lines: betterOf(opaque, sheer.filter(isMissed)), frames };
}

/** Those of some things that are no rival of one before them. */
function firstOfRivals<Thing extends { box: Box }>(
  things: Thing[],
  size: Size,
  areRivals: (a: Box, b: Box) => boolean,
): Thing[] {
  const kept = new BoxGrid<Thing>(size);
  return things.filter((thing) => {
    const isFirst = kept.overlapping(thing.box).every(({ box }) => !areRivals(box, thing.box));
    if (isFirst) kept.add(thing, thing.box);
    return isFirst;
  });
}

/** What is painted in a box of an image, other than on some `cards`. */
export function findPainted(
  whole: Image,
  within: Box,
  loss: number,
  cards: { box: Box; color: number }[] = [],
): Painted {
  const region = intersect(within, fullBox(whole)), image = crop(whole, region);
  for (const { box, color } of cards.filter(({ box }) => overlaps(box, region))) {
    fillBox(image, translate(intersect(box, region), -region.x, -region.y), color);
  }
  const steps = findSteps(image), distances = new PaintDistances(image, steps, loss);
  const all = findPaints(image, steps, loss).map((paint) => paintedWith(distances, paint));
  // The fringe of a paint, and the gaps between its letters, pass for other paints with less to show.
  const frames = firstOfRivals(all.flatMap(({ frames }) => frames), image, (a, b) => overlapRatio(a, b) > 0.7);
  const candidates = all.flatMap(({ lines }) => lines).filter(({ box }) => isClearOf(frames, box));
  const lines = firstOfRivals(
    candidates.sort((a, b) => b.weight - a.weight),
    image,
    (a, b) => overlapCoefficient(a, b) >= 0.25,
  );
  const placed = <Thing extends { box: Box }>(thing: Thing): Thing => ({
    ...thing,
    box: translate(thing.box, region.x, region.y),
  });
  return { lines: joinLines(lines, image).map(placed), frames: frames.map(placed) };
}
