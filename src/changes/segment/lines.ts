// Joins letters, words and the small icons beside them into lines.
import { lossyGap } from "../../image/color.ts";
import { DisjointSets } from "../../collections.ts";
import { bottomEdge, type Box, boxBetween, grow, rightEdge, type Size, union } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { type Image, packedPixels } from "../../image/image.ts";
import type { Mark } from "./marks.ts";

/** No letter is more than this many times as tall as it is wide. */
const NARROWEST = 10;
/** The widest space of tracked text, in heights of its letters. */
const WIDEST_TRACKED = 1.5;

function sharedRows(a: Box, b: Box): number {
  return Math.min(bottomEdge(a), bottomEdge(b)) - Math.max(a.y, b.y);
}

function columnsBetween(a: Box, b: Box): number {
  return Math.max(a.x - rightEdge(b), b.x - rightEdge(a));
}

/** Words stand on one line, and a space is under the height of a letter. Punctuation is small, and comes close. */
function areInLine(tall: Box, other: Box): boolean {
  if (2 * sharedRows(tall, other) < other.height) return false;
  // A word of short letters is half as tall as its neighbours, but beside an icon so is a whole line.
  const isWord = tall.width > 1.4 * tall.height;
  if (other.height < (isWord ? 0.4 : 0.6) * tall.height) {
    // The bar beside a quotation is no letter, and the words next to it are not its punctuation.
    const isPunctuation = tall.height <= NARROWEST * tall.width &&
      other.width <= (8 * other.height <= tall.height + 8 ? 1.2 : 0.5) * tall.height;
    return isPunctuation && columnsBetween(tall, other) <= (isWord ? 0.6 : 0.2) * tall.height;
  }
  return columnsBetween(tall, other) <= 0.4 * tall.height + 0.5 * other.height;
}

/** Dots and accents hover over their letters. */
function isAccent(tall: Box, other: Box): boolean {
  const isWord = other.height >= 7 && other.width >= 2 * other.height;
  return !isWord && other.height <= 0.45 * tall.height && other.width <= tall.height &&
    columnsBetween(tall, other) <= 1 &&
    other.y < tall.y && -sharedRows(tall, other) <= Math.max(2, 0.3 * tall.height);
}

function joinWhere(marks: Mark[], size: Size, belong: (tall: Box, other: Box) => boolean, reach: number = 1): Mark[] {
  const grid = new BoxGrid<number>(size), sets = new DisjointSets(marks.length);
  marks.forEach(({ box }, i) => grid.add(i, box));
  marks.forEach(({ box, surface }, i) => {
    for (const j of grid.overlapping(grow(box, reach * box.height | 0, 3 + (box.height / 3 | 0)))) {
      const other = marks[j];
      if (other.surface === surface && other.box.height <= box.height && belong(box, other.box)) sets.join(i, j);
    }
  });
  return sets.groups(marks).map((group) =>
    group.reduce((line, { box, area, inked, color, background, tallest }) => ({
      ...line,
      color: lossyGap(color, background) > lossyGap(line.color, line.background) ? color : line.color,
      box: union(line.box, box),
      area: line.area + area,
      inked: line.inked + inked,
      tallest: Math.max(line.tallest, tallest),
    }))
  );
}

export function joinLines(marks: Mark[], size: Size): Mark[] {
  // A second round joins at the height of whole lines, which short letters and dashes do not have.
  const pieces = joinWhere(marks, size, areInLine);
  return joinWhere(pieces, size, (tall, other) => areInLine(tall, other) || isAccent(tall, other));
}

/** Joins the words of tracked capitals, which stand further apart than others but share their top and their bottom. */
export function joinTracked(lines: Mark[], size: Size): Mark[] {
  return joinWhere(lines, size, (tall, other) => sharedRows(tall, other) >= tall.height - 1, WIDEST_TRACKED);
}

/** Two lines are at least this tall together. */
const TWO_LINES = 20;
const MOST_TRIMMED = 6;

/** The strong ink in the row of a line that starts at `at`: how many pixels, the first of them, and just past the last. */
function inkAlong(packed: Int32Array, at: number, line: Mark): Record<"count" | "left" | "right", number> {
  const { box: { width }, color, background } = line, least = lossyGap(color, background) / 3;
  let count = 0, left = width, right = 0, last = background, isStrong = false;
  for (let x = 0; x < width; x++) {
    if (packed[at + x] !== last) {
      last = packed[at + x], isStrong = last !== background && lossyGap(last, background) > least;
    }
    if (!isStrong) continue;
    if (count++ === 0) left = x;
    right = x + 1;
  }
  return { count, left, right };
}

/** Closely set lines touch where a descender meets an ascender. Cuts them apart at the rows that are nearly blank. */
export function splitLines(line: Mark, image: Image): Mark[] {
  const { box } = line, packed = packedPixels(image);
  if (box.height < TWO_LINES || box.width < 2 * box.height || box.width < 64) return [line];
  const rows = Array.from({ length: box.height }, (_, y) => inkAlong(packed, (box.y + y) * image.width + box.x, line));
  const fullest = (from: number, to: number): number => Math.max(0, ...rows.slice(from, to).map(({ count }) => count));
  const cuts = [0], nearlyBlank = 0.04 * fullest(0, box.height);
  for (let y = 8; y < box.height - 8; y++) {
    const { count } = rows[y], last = cuts.at(-1)!;
    if (count > nearlyBlank || y - last < 8 || rows.slice(y - 3, y + 4).some((row) => row.count < count)) continue;
    if (Math.min(fullest(last, y), fullest(y, box.height)) >= Math.max(12, 5 * count)) cuts.push(y);
  }
  return cuts.length === 1 ? [line] : cuts.map((top, i) => {
    const bottom = cuts[i + 1] ?? box.height, own = rows.slice(top, bottom);
    // Its first and last rows may hold the tips of its neighbours' letters.
    const inner = own.slice(2, -2),
      [left, right] = [Math.min(...inner.map(({ left }) => left)), Math.max(...inner.map(({ right }) => right))];
    return { ...line, box: boxBetween(box.x + left, box.y + top, box.x + right, box.y + bottom) };
  });
}

/** The thickest underline, with its blur. */
const UNDERLINE = 5;

/** An underline touches its letters in one rendering and not in another, so it is always taken off, as a rule. */
export function splitUnderline(line: Mark, image: Image): { line: Mark; rule?: Mark } {
  const { box } = line, packed = packedPixels(image), bottom = bottomEdge(box);
  if (box.width < Math.max(24, 1.5 * box.height) || box.height < 9) return { line };
  const share = (y: number): number => inkAlong(packed, y * image.width + box.x, line).count / box.width;
  let top = bottom - Number(share(bottom - 1) < 0.1);
  const end = top;
  while (top > bottom - UNDERLINE && share(top - 1) >= 0.8) top--;
  if (top === end || share(top - 1) > 0.15) return { line };
  const rows = (from: number, to: number): Mark => ({ ...line, box: boxBetween(box.x, from, rightEdge(box), to) });
  return { line: rows(box.y, top - 1), rule: rows(top, end) };
}

/** Under JPEG, scraps of a pale box around a line are joined to it. Trims the rows and columns that hold no strong ink. */
export function trimLine(line: Mark, image: Image): Mark {
  const { box, color, background } = line,
    packed = packedPixels(image),
    least = Math.min(0.35 * lossyGap(color, background), 48);
  const isBlank = (part: Box): boolean => {
    for (let y = part.y; y < bottomEdge(part); y++) {
      for (let x = part.x; x < rightEdge(part); x++) {
        if (lossyGap(packed[y * image.width + x], background) > least) return false;
      }
    }
    return true;
  };
  if (box.width < 2 * box.height) return line;
  let [left, top, right, bottom] = [box.x, box.y, rightEdge(box), bottomEdge(box)];
  while (top < box.y + MOST_TRIMMED && bottom - top > 4 && isBlank(boxBetween(left, top, right, top + 2))) top++;
  while (
    bottom > bottomEdge(box) - MOST_TRIMMED && bottom - top > 4 && isBlank(boxBetween(left, bottom - 2, right, bottom))
  ) bottom--;
  while (left < box.x + MOST_TRIMMED && isBlank(boxBetween(left, top, left + 2, bottom))) left++;
  while (
    right > rightEdge(box) - MOST_TRIMMED && right - left > 4 && isBlank(boxBetween(right - 2, top, right, bottom))
  ) right--;
  return { ...line, box: boxBetween(left, top, right, bottom) };
}
