// Joins letters, words and the small icons beside them into lines.
import { DisjointSets } from "../../collections.ts";
import { bottomEdge, type Box, grow, rightEdge, type Size, union } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import type { Mark } from "./marks.ts";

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
    const isPunctuation = other.width <= (8 * other.height <= tall.height + 8 ? 1.2 : 0.5) * tall.height;
    return isPunctuation && columnsBetween(tall, other) <= (isWord ? 0.6 : 0.2) * tall.height;
  }
  return columnsBetween(tall, other) <= 0.4 * tall.height + 0.5 * other.height;
}

/** Dots and accents hover over their letters. */
function isAccent(tall: Box, other: Box): boolean {
  return other.height <= 0.45 * tall.height && other.width <= tall.height && columnsBetween(tall, other) <= 1 &&
    other.y < tall.y && -sharedRows(tall, other) <= Math.max(2, 0.3 * tall.height);
}

function joinWhere(marks: Mark[], size: Size, belong: (tall: Box, other: Box) => boolean): Mark[] {
  const grid = new BoxGrid<number>(size), sets = new DisjointSets(marks.length);
  marks.forEach(({ box }, i) => grid.add(i, box));
  marks.forEach(({ box, surface }, i) => {
    for (const j of grid.overlapping(grow(box, box.height, 3 + (box.height / 3 | 0)))) {
      const other = marks[j];
      if (other.surface === surface && other.box.height <= box.height && belong(box, other.box)) sets.join(i, j);
    }
  });
  return sets.groups(marks).map((group) =>
    group.reduce((line, { box, area, inked }) => ({
      ...line,
      box: union(line.box, box),
      area: line.area + area,
      inked: line.inked + inked,
    }))
  );
}

export function joinLines(marks: Mark[], size: Size): Mark[] {
  // A second round joins at the height of whole lines, which short letters and dashes do not have.
  const pieces = joinWhere(marks, size, areInLine);
  return joinWhere(pieces, size, (tall, other) => areInLine(tall, other) || isAccent(tall, other));
}
