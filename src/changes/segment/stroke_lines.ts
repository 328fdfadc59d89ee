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
import { sum } from "../../collections.ts";
import { luma, medianColor } from "../../image/color.ts";
import { type Image, packedPixels } from "../../image/image.ts";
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

/** What a pixel's step is: enough for the edge of a letter, well over that, and beside something white. */
const STEEP = 1, STRONG = 2, BESIDE_WHITE = 4;

/** Those flags for each pixel of a box, and the runs of steep ones. */
function findSteps(image: Image, { x: left, y: top, width, height }: Box): { flags: Uint8Array; runs: Runs } {
  const packed = packedPixels(image), flags = new Uint8Array(width * height), runs = new Runs(height);
  const least = PARAMETERS.strokeStep | 0, strong = 1.7 * least | 0, gray = new Uint8Array(width * height);
  for (let y = 0, at = 0; y < height; y++) {
    for (let from = (top + y) * image.width + left, end = from + width; from < end; from++) {
      gray[at++] = luma(packed[from]);
    }
  }
  for (let y = 0; y < height; y++) {
    for (let x = 1, at = y * width + 1, start = -1; x < width && y > 0 && y < height - 1; x++, at++) {
      const own = gray[at], a = gray[at - 1], b = gray[at + 1], c = gray[at - width], d = gray[at + width];
      // Most of a photograph is calm, which this upper bound on the step shows sooner.
      const isCalm = 2 *
              ((a - own ^ a - own >> 31) | (b - own ^ b - own >> 31) | (c - own ^ c - own >> 31) |
                (d - own ^ d - own >> 31)) + 2 < least;
      const lightest = isCalm || x === width - 1 ? 0 : Math.max(a, b, c, d, own),
        step = lightest && lightest - Math.min(a, b, c, d, own);
      if (step >= least) {
        flags[at] = STEEP | (step >= strong ? STRONG : 0) | (lightest >= WHITE ? BESIDE_WHITE : 0);
        if (start < 0) start = x;
      } else if (start >= 0) runs.add(start, x), start = -1;
    }
    runs.endRow(y);
  }
  return { flags, runs };
}

function linesIn(
  image: Image,
  region: Box,
  { flags, runs: steep }: ReturnType<typeof findSteps>,
  flag: number,
): Mark[] {
  const { width, height } = region, runs = new Runs(height), has = (at: number): number => flags[at] & flag ? 1 : 0;
  for (let y = 0; y < height; y++) {
    for (let run = steep.rows[y], row = y * width; run < steep.rows[y + 1]; run++) {
      for (let x = steep.start[run]; x < steep.end[run]; x++) {
        const start = x;
        while (has(row + x)) x++;
        if (x > start) runs.add(start, x);
      }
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
    const isRuled = (): boolean =>
      sum(Array(box.width).keys(), (x) => has(box.y * width + box.x + x)) > 0.7 * box.width;
    if (box.width > 1.5 * box.height && box.height >= 20 && isRuled()) continue;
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
  const packed = packedPixels(image);
  return joinLines(letters, region).flatMap((line) => {
    const { box } = line,
      rows = [box.y - 3, bottomEdge(box) + 2].filter((y) => y >= 0 && y < height),
      around: number[] = [];
    if (box.height < SHORTEST || box.height > 1.6 * line.tallest || box.width < 1.2 * box.height) return [];
    let busy = 0;
    for (const y of rows) {
      for (let x = box.x; x < rightEdge(box); x++) {
        busy += has(y * width + x), x % 4 === 0 && around.push(packed[(region.y + y) * image.width + region.x + x]);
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
    steps = findSteps(image, region);
  const [white, strong, all] = [BESIDE_WHITE, STRONG, STEEP].map((flag) => linesIn(image, region, steps, flag));
  const isWhole = ({ box }: Mark): boolean =>
    all.some((line) => contains(grow(line.box, 1), box) && line.box.height <= box.height + 4);
  return [...[...white.filter(({ box }) => box.height >= 16), ...strong].filter((line) => !isWhole(line)), ...all];
}
