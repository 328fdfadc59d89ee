import { bottomEdge, type Box, boxBetween, fullBox, grow, intersect, rightEdge } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { type Image, pixelWords } from "../image/image.ts";
import type { Ink } from "./edit.ts";

/** The commonest colour among some pixels, if at least `share` of them have it. */
export function mainColor(words: Int32Array, pixels: number[], share: number): number | undefined {
  const counts = new Map<number, number>();
  let best = 0, most = 0;
  // Neighbours mostly have one colour, so they are counted in runs.
  for (let start = 0, end = 0; start < pixels.length; start = end) {
    const color = words[pixels[start]];
    for (end++; end < pixels.length && words[pixels[end]] === color;) end++;
    const count = (counts.get(color) ?? 0) + end - start;
    counts.set(color, count);
    if (count > most) best = color, most = count;
  }
  return most > 0 && most >= share * pixels.length ? best : undefined;
}

/** The colour all around a box, if there is one. */
export function surroundings(image: Image, box: Box): number | undefined {
  const frame = intersect(grow(box, 2), fullBox(image)), { width } = image;
  const pixels: number[] = [];
  for (let x = frame.x; x < rightEdge(frame); x += 2) {
    pixels.push(frame.y * width + x, (bottomEdge(frame) - 1) * width + x);
  }
  for (let y = frame.y; y < bottomEdge(frame); y += 2) {
    pixels.push(y * width + frame.x, y * width + rightEdge(frame) - 1);
  }
  return mainColor(pixelWords(image), pixels, 0.6);
}

/** The colour in a box that is furthest from the background, and the sum of all pixels' gaps from it. */
function weighInk(image: Image, box: Box, background: number): [color: number, total: number] {
  const words = pixelWords(image);
  let color = background, strongest = 0, total = 0;
  for (let y = box.y; y < bottomEdge(box); y++) {
    for (let at = y * image.width + box.x, end = at + box.width; at < end; at++) {
      if (words[at] === background) continue;
      const gap = channelGap(words[at], background);
      total += gap;
      if (gap > strongest) color = words[at], strongest = gap;
    }
  }
  return [color, total];
}

/** The extent of the pixels in a box that are further than `limit` from the background. */
function inkBounds(image: Image, box: Box, background: number, limit: number): Box {
  const words = pixelWords(image);
  const isBlank = (at: number): boolean => words[at] === background || channelGap(words[at], background) <= limit;
  let left = rightEdge(box), top = bottomEdge(box), right = 0, bottom = 0;
  for (let y = box.y; y < bottomEdge(box); y++) {
    const row = y * image.width;
    let start = box.x, end = rightEdge(box);
    while (start < end && isBlank(row + start)) start++;
    if (start === end) continue;
    while (end > right && isBlank(row + end - 1)) end--;
    left = Math.min(left, start), right = Math.max(right, end);
    top = Math.min(top, y), bottom = y + 1;
  }
  return boxBetween(left, top, right, bottom);
}

/** Measures what stands out from a plain background in a box. */
export function measureInk(image: Image, box: Box, background: number): Ink | undefined {
  const [color, total] = weighInk(image, box, background), strongest = channelGap(color, background);
  if (strongest < 16) return undefined;
  const { width, height } = inkBounds(image, box, background, Math.ceil(strongest / 3) - 1);
  return { width, height, color, mass: total / strongest };
}
