// The first step of segmenting: the stretches of each row along which the colour hardly changes.
import { channelGap } from "../../image/color.ts";
import { type Image, pixelWords } from "../../image/image.ts";
import { Runs } from "../../pixels/runs.ts";
import { lossyGap, type Ringing, SMOOTH_STEP } from "../noise/ringing.ts";

/** Shorter stretches are the strokes of letters, and the gaps between them. */
const LEAST_RUN = 4;

/**
 * Whether a pixel has an edge above it (1), below it (2) or both. The outermost row of a pale, round box fades in too
 * slowly to end a run, but this changes there.
 */
function edgesAround(words: Int32Array, at: number, width: number, step: number): number {
  const word = words[at], above = at >= width ? words[at - width] : word;
  const below = at + width < words.length ? words[at + width] : word;
  return Number(above !== word && lossyGap(word, above) > step) |
    Number(below !== word && lossyGap(word, below) > step) << 1;
}

function addRow(runs: Runs, words: Int32Array, y: number, width: number): void {
  const row = y * width, end = row + width;
  let start = row, previous = words[row];
  for (let at = row + 1; at < end; at++) {
    while (
      at + 4 < end &&
      ((words[at] ^ previous) | (words[at + 1] ^ previous) | (words[at + 2] ^ previous) |
          (words[at + 3] ^ previous)) === 0
    ) at += 4;
    const word = words[at];
    if (word === previous) continue;
    if (
      channelGap(word, previous) > SMOOTH_STEP ||
      edgesAround(words, at, width, 2 * SMOOTH_STEP) !== edgesAround(words, at - 1, width, 2 * SMOOTH_STEP)
    ) {
      if (at - start >= LEAST_RUN) runs.add(start - row, at - row);
      start = at;
    }
    previous = word;
  }
  if (end - start >= Math.min(width, LEAST_RUN)) runs.add(start - row, width);
}

/**
 * The same under JPEG, whose ringing can be as strong as the edge between two pale surfaces. So a run is also cut where
 * the colour comes to rest at another level than it last did.
 */
function addLossyRow(runs: Runs, words: Int32Array, y: number, width: number, ringing: Ringing): void {
  const row = y * width;
  let start = 0, calmSince = 0, level = 0, levelEnd = -1;
  for (let x = 1; x < width; x++) {
    const at = row + x, word = words[at], previous = words[at - 1];
    if (word !== previous) {
      const gap = lossyGap(word, previous), step = ringing.step(x, y);
      if (gap > SMOOTH_STEP) calmSince = x;
      if (gap > step || edgesAround(words, at, width, step + 2) !== edgesAround(words, at - 1, width, step + 2)) {
        if (x - start >= LEAST_RUN) runs.add(start, x);
        start = calmSince = x, levelEnd = -1;
      }
    }
    if (x - calmSince < LEAST_RUN) continue;
    if (levelEnd >= 0 && word !== level && lossyGap(word, level) > 2 * SMOOTH_STEP + (x - levelEnd >> 3)) {
      const cut = Math.max(levelEnd, levelEnd + calmSince + 1 >> 1);
      if (cut - start >= LEAST_RUN) runs.add(start, cut);
      start = cut;
    }
    level = word, levelEnd = x;
  }
  if (width - start >= Math.min(width, LEAST_RUN)) runs.add(start, width);
}

export function findFlatRuns(image: Image, ringing: Ringing): Runs {
  const { width, height } = image, words = pixelWords(image), runs = new Runs(height);
  for (let y = 0; y < height; y++) {
    if (ringing.loss > 0) addLossyRow(runs, words, y, width, ringing);
    else addRow(runs, words, y, width);
    runs.endRow(y);
  }
  return runs;
}
