// Finds text by its strokes, where it has no flat surface to interrupt: on a photograph or a gradient.
import {
  area,
  bottomEdge,
  type Box,
  boxBetween,
  contains,
  fullBox,
  grow,
  intersect,
  rightEdge,
  translate,
} from "../../image/box.ts";
import { luma, medianColor } from "../../image/color.ts";
import { type Image, pixelWords } from "../../image/image.ts";
import { labelRuns, Runs } from "../../pixels/runs.ts";
import { PARAMETERS } from "../parameters.ts";
import { joinLines } from "./lines.ts";
import type { Mark } from "./marks.ts";

export const TALLEST = 120;
const SHORTEST = 7;
/** Of a line's box, at least this share is steep. Of the rows around it, at most this share of that. */
const DENSEST = 0.2, CLEAREST = 0.3;

/** Large letters are steep only along their outlines. */
function isDense(steep: number, box: Box): boolean {
  return steep >= DENSEST * Math.min(1, 24 / box.height) * area(box);
}

/** Most text on a photograph is white, and little else there is. */
const WHITE = 240;

/** How far the luminance steps across each pixel of a box: at all edges, and at those of white things alone. */
function stepsOf(image: Image, { x: left, y: top, width, height }: Box): [Uint8Array, Uint8Array] {
  const words = pixelWords(image),
    gray = new Uint8Array(width * height),
    steps = new Uint8Array(width * height),
    ofWhite = new Uint8Array(width * height);
  for (let y = 0, at = 0; y < height; y++) {
    for (let from = (top + y) * image.width + left, end = from + width; from < end; from++) {
      gray[at++] = luma(words[from]);
    }
  }
  for (let y = 1; y < height - 1; y++) {
    for (let at = y * width + 1, end = at + width - 2; at < end; at++) {
      const own = gray[at], a = gray[at - 1], b = gray[at + 1], c = gray[at - width], d = gray[at + width];
      const lightest = Math.max(a, b, c, d, own);
      steps[at] = lightest - Math.min(a, b, c, d, own);
      if (lightest >= WHITE) ofWhite[at] = steps[at];
    }
  }
  return [steps, ofWhite];
}

function linesIn(image: Image, region: Box, steps: Uint8Array, least: number): Mark[] {
  const { width, height } = region, steep = new Uint8Array(steps.length), runs = new Runs(height);
  for (let y = 0; y < height; y++) {
    // The last column is never steep.
    for (let row = y * width, at = row, end = row + width; at < end; at++) {
      if (steps[at] < least) continue;
      const start = at;
      while (steps[at] >= least) steep[at++] = 1;
      runs.add(start - row, at - row);
    }
    runs.endRow(y);
  }
  const { count, edges, areas } = labelRuns(runs), letters: Mark[] = [];
  for (let label = 0; label < count; label++) {
    // The steep pixels lie on both sides of a stroke's edge.
    const box = grow(
      boxBetween(edges[4 * label], edges[4 * label + 1], edges[4 * label + 2], edges[4 * label + 3]),
      -1,
    );
    if (area(box) === 0 || box.height > TALLEST || !isDense(areas[label], box)) continue;
    // The outline of a button is no letter.
    const top = steep.subarray(box.y * width + box.x, box.y * width + rightEdge(box));
    if (box.width > 1.5 * box.height && box.height >= 20 && top.reduce((a, b) => a + b) > 0.7 * box.width) continue;
    letters.push({
      box,
      surface: -1,
      background: 0,
      color: 0,
      area: areas[label],
      inked: areas[label],
      steepest: 0,
      tallest: box.height,
    });
  }
  const words = pixelWords(image);
  return joinLines(letters, region).flatMap((line) => {
    const { box } = line,
      rows = [box.y - 3, bottomEdge(box) + 2].filter((y) => y >= 0 && y < height),
      around: number[] = [];
    if (box.height < SHORTEST || box.height > 1.6 * line.tallest || box.width < 1.2 * box.height) return [];
    let busy = 0;
    for (const y of rows) {
      for (let x = box.x; x < rightEdge(box); x++) {
        busy += steep[y * width + x], x % 4 === 0 && around.push(words[(region.y + y) * image.width + region.x + x]);
      }
    }
    const isClear = rows.length > 0 && busy / (rows.length * box.width) <= CLEAREST * line.area / area(box);
    return isClear && isDense(line.area, box)
      ? { ...line, box: translate(box, region.x, region.y), background: medianColor(around) }
      : [];
  });
}

/**
 * The lines in a box of an image. Their colour is not measured. Those that stand out most come first, since at a lesser
 * step they run into the details of the photograph.
 */
export function findStrokeLines(image: Image, within: Box): Mark[] {
  const region = intersect(within, fullBox(image)),
    [steps, ofWhite] = stepsOf(image, region),
    least = PARAMETERS.strokeStep;
  const [white, strong, all] = [
    linesIn(image, region, ofWhite, least),
    ...[1.7, 1].map((times) => linesIn(image, region, steps, times * least)),
  ];
  const isWhole = ({ box }: Mark): boolean =>
    all.some((line) => contains(grow(line.box, 1), box) && line.box.height <= box.height + 4);
  return [...[...white.filter(({ box }) => box.height >= 16), ...strong].filter((line) => !isWhole(line)), ...all];
}
