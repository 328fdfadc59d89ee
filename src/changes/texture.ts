import { bottomEdge, type Box, boxBetween, rightEdge } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { type Image, pixelWords } from "../image/image.ts";
import { equalEight } from "../pixels/row_spans.ts";
import type { Evidence } from "./evidence.ts";

/** A step between neighbours above this is an edge, and not a gradient, a shadow or noise. */
export function edgeFloor({ tolerance }: Evidence): number {
  return tolerance.pixelFloor + 2;
}

/** Edges between columns show a move across, and edges between rows a move down. */
export const ACROSS = 1, DOWN = 2;

/** Which kinds of edge a box of the target has, counting those with the pixels just before it. */
export function edgesIn(evidence: Evidence, box: Box): number {
  const { b } = evidence, { width } = evidence.target, floor = edgeFloor(evidence);
  let found = 0;
  for (let y = box.y; y < bottomEdge(box) && found !== (ACROSS | DOWN); y++) {
    const row = y * width + box.x;
    // A row that equals the one above has no edge that one has not.
    if (y > box.y && box.width === 8 && equalEight(b, row, b, row - width)) continue;
    for (let x = box.x, at = row; x < rightEdge(box); x++, at++) {
      if (x > 0 && b[at] !== b[at - 1] && channelGap(b[at], b[at - 1]) > floor) found |= ACROSS;
      if (y > 0 && b[at] !== b[at - width] && channelGap(b[at], b[at - width]) > floor) found |= DOWN;
    }
  }
  return found;
}

/** How well a box of the target pins down a position: the weaker of its detail across and its detail down. */
export function cornerStrength({ b, target: { width } }: Evidence, box: Box): number {
  let across = 0, down = 0;
  for (let y = box.y; y < bottomEdge(box) - 1; y++) {
    for (let x = box.x, at = y * width + x; x < rightEdge(box) - 1; x++, at++) {
      across += channelGap(b[at], b[at + 1]);
      down += channelGap(b[at], b[at + width]);
    }
  }
  return Math.min(across, down) + (across + down) / 64;
}

/** Whether a box of the target has its edges where the source, moved by (dx, dy), has them, in whatever colours. */
export function sameShape(evidence: Evidence, box: Box, dx: number, dy: number): boolean {
  const { a, b } = evidence, widthA = evidence.source.width, widthB = evidence.target.width;
  const floor = edgeFloor(evidence);
  let both = 0, either = 0;
  for (let y = box.y; y < bottomEdge(box) - 1; y++) {
    for (let x = box.x; x < rightEdge(box) - 1; x++) {
      const i = (y - dy) * widthA + x - dx, j = y * widthB + x;
      if (a[i] === a[i + 1] && a[i] === a[i + widthA] && b[j] === b[j + 1] && b[j] === b[j + widthB]) continue;
      const inA = +(channelGap(a[i], a[i + 1]) > floor) | +(channelGap(a[i], a[i + widthA]) > floor) << 1;
      const inB = +(channelGap(b[j], b[j + 1]) > floor) | +(channelGap(b[j], b[j + widthB]) > floor) << 1;
      either += +((inA | inB) !== 0);
      both += +(inA !== 0 && inA === inB);
    }
  }
  return both >= 5 && both >= 0.85 * either;
}

/** The part of a box that has edges in it, or the whole box if it has none. */
export function edgeBounds(image: Image, box: Box, floor: number): Box {
  const words = pixelWords(image);
  const isPlain = (start: number, step: number, count: number, beside: number): boolean => {
    for (let i = 0, at = start; i < count; i++, at += step) {
      if (words[at] !== words[at + beside] && channelGap(words[at], words[at + beside]) > floor) return false;
    }
    return true;
  };
  const { width } = image;
  let left = box.x, top = box.y, right = rightEdge(box) - 1, bottom = bottomEdge(box) - 1;
  while (top < bottom && isPlain(top * width + left, 1, box.width, width)) top++;
  while (top < bottom && isPlain(bottom * width + left, 1, box.width, -width)) bottom--;
  [top, bottom] = top < bottom ? [top + 1, bottom] : [box.y, bottomEdge(box)];
  while (left < right && isPlain(top * width + left, width, bottom - top, 1)) left++;
  while (left < right && isPlain(top * width + right, width, bottom - top, -1)) right--;
  [left, right] = left < right ? [left + 1, right] : [box.x, rightEdge(box)];
  return boxBetween(left, top, Math.max(right, left + 1), Math.max(bottom, top + 1));
}
