// Measures a region once, for the classifiers to read.
import { bottomEdge, type Box, boxBetween, contains, rightEdge } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { type Cells, type Region, sampleOf } from "./cells.ts";
import type { Evidence } from "./evidence.ts";
import { edgeFloor } from "./texture.ts";

/** Two images of one size with nothing moved between them, and their marked cells. */
export interface Residue {
  evidence: Evidence;
  cells: Cells;
  /** There is no noise around the edits. */
  clean: boolean;
}

/** Steps between a changed pixel and its neighbours, in the source (A) and the target (B). */
export interface Edges {
  inA: number;
  inB: number;
  inBoth: number;
  energyA: number;
  energyB: number;
}

export interface Survey {
  /** Hugs the changed pixels, without soft shadow. */
  box: Box;
  /** A difference above this is a changed pixel. */
  cut: number;
  /** Indexes of changed pixels: all of them, or a sample in a large region. */
  pixels: number[];
  /** The share of the region that the sample stands for. */
  sampled: number;
  /** Edges within the box, and edges across its border. */
  inner: Edges;
  rim: Edges;
  /** It differs by smooth shading only. */
  smooth: boolean;
}

const SIDES_X = [-1, 1, 0, 0], SIDES_Y = [0, 0, -1, 1];

/** The box around the pixels of some cells that pass a test. */
export function hug(members: number[], cells: Cells, passes: (at: number) => boolean): Box | undefined {
  const { width, height } = cells.size;
  let found: Box | undefined;
  let left = width, top = height, right = 0, bottom = 0;
  for (const cell of members) {
    const box = cells.boxOf(cell);
    if (found && contains(found, box)) continue;
    for (let y = box.y; y < bottomEdge(box); y++) {
      for (let x = box.x; x < rightEdge(box); x++) {
        if ((x >= left && x < right && y >= top && y < bottom) || !passes(y * width + x)) continue;
        left = Math.min(left, x), right = Math.max(right, x + 1);
        top = Math.min(top, y), bottom = Math.max(bottom, y + 1);
      }
    }
    if (right > 0) found = boxBetween(left, top, right, bottom);
  }
  return found;
}

/** The pixels of some cells that differ by more than `cut`. */
export function changedPixels(members: number[], { evidence: { a, b }, cells }: Residue, cut: number): number[] {
  const pixels: number[] = [];
  for (const cell of members) {
    const box = cells.boxOf(cell);
    for (let y = box.y; y < bottomEdge(box); y++) {
      for (let at = y * cells.size.width + box.x, end = at + box.width; at < end; at++) {
        if (a[at] !== b[at] && channelGap(a[at], b[at]) > cut) pixels.push(at);
      }
    }
  }
  return pixels;
}

/** The difference below which half of all the difference lies. */
function typicalGap(pixels: number[], { a, b }: Evidence): number {
  const mass = new Float64Array(256);
  let total = 0;
  for (const at of pixels) {
    const gap = channelGap(a[at], b[at]);
    mass[gap] += gap;
    total += gap;
  }
  let gap = 0;
  for (let below = mass[0]; gap < 255 && 2 * below < total; below += mass[++gap]);
  return gap;
}

function countStep(edges: Edges, a: Int32Array, b: Int32Array, at: number, beside: number, floor: number): void {
  if (a[at] === a[beside] && b[at] === b[beside]) return;
  const stepA = channelGap(a[at], a[beside]), stepB = channelGap(b[at], b[beside]);
  if (stepA > floor) edges.inA++, edges.energyA += stepA;
  if (stepB > floor) edges.inB++, edges.energyB += stepB;
  if (stepA > floor && stepB > floor) edges.inBoth++;
}

function noEdges(): Edges {
  return { inA: 0, inB: 0, inBoth: 0, energyA: 0, energyB: 0 };
}

function countEdges(pixels: number[], box: Box, evidence: Evidence): [inner: Edges, rim: Edges] {
  const { a, b } = evidence, { width, height } = evidence.target, floor = edgeFloor(evidence);
  const inner = noEdges(), rim = noEdges(), right = rightEdge(box), bottom = bottomEdge(box);
  for (let i = 0; i < pixels.length; i++) {
    const at = pixels[i], y = at / width | 0, x = at - y * width;
    if (x < box.x || y < box.y || x >= right || y >= bottom) continue;
    for (let side = 0; side < 4; side++) {
      const nextX = x + SIDES_X[side], nextY = y + SIDES_Y[side];
      if (nextX < 0 || nextY < 0 || nextX >= width || nextY >= height) continue;
      const inside = nextX >= box.x && nextY >= box.y && nextX < right && nextY < bottom;
      countStep(inside ? inner : rim, a, b, at, nextY * width + nextX, floor);
    }
  }
  return [inner, rim];
}

/** Cells spread over a region, with some from its outline, where a fill shows its shape. */
function cellsToSample({ cells: members }: Region, { marks, columns }: Cells, count: number): number[] {
  if (members.length <= count) return members;
  const isOutline = (cell: number): boolean =>
    marks[cell - 1] !== marks[cell] || marks[cell + 1] !== marks[cell] ||
    marks[cell - columns] !== marks[cell] || marks[cell + columns] !== marks[cell];
  const outline = sampleOf(members.filter(isOutline), count >> 2);
  return [...new Set([...sampleOf(members, count - outline.length), ...outline])];
}

/** Reads at most `count` cells of the region in full. */
export function survey(region: Region, residue: Residue, count: number): Survey {
  const { evidence, cells, clean } = residue, { a, b, tolerance } = evidence, { width } = cells.size;
  const sample = cellsToSample(region, cells, count);
  const unequal = changedPixels(sample, residue, 0);
  const typical = typicalGap(unequal, evidence);
  const noise = Math.min(tolerance.pixelFloor, typical / 2);
  const cut = clean ? noise : Math.max(noise, typical / 4);
  const pixels = unequal.filter((at) => channelGap(a[at], b[at]) > cut);
  const gapAt = (at: number): number => channelGap(a[at], b[at]);
  const isSharp = (at: number, gap: number): boolean =>
    gap - Math.min(gapAt(at - 1), gapAt(at + 1), gapAt(at - width), gapAt(at + width)) > tolerance.pixelFloor + 2;
  const box = hug(region.cells, cells, (at) => {
    const gap = gapAt(at);
    return gap > cut && (gap > typical / 3 || isSharp(at, gap));
  }) ?? region.box;
  const [inner, rim] = countEdges(pixels, box, evidence);
  const smooth = typical <= 16 + tolerance.pixelFloor &&
    pixels.filter((at) => isSharp(at, gapAt(at))).length <= pixels.length / 50;
  return { box, cut, pixels, sampled: sample.length / region.cells.length, inner, rim, smooth };
}
