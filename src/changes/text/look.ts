// What a line or a picture looks like, whatever its place, size and colour: cheap ways to find candidates for a pair.
import { inkOf } from "./ink.ts";
import type { SceneObject } from "../segment/object.ts";
import type { Raster } from "../segment/scene.ts";

const COLUMNS = 20, ROWS = 5;
/** An even bar reaches √3 standard deviations to each side. */
const REACH = 1.9;

/** Adds a row of values to two rows of `into`, of which the lower gets `share`. */
function shareRow(
  values: Uint8Array,
  from: number,
  width: number,
  into: Float32Array,
  at: number,
  share: number,
): void {
  for (const end = from + width; from < end; from++, at++) {
    const value = values[from];
    into[at] += value * (1 - share), into[at + width] += value * share;
  }
}

/** The ink on a coarse grid about its centre, as a unit vector. */
function measureLook(scene: Raster, object: SceneObject): Float32Array {
  const { box, values, moments: { x: centreX, y: centreY, sigmaX, sigmaY } } = inkOf(scene, object);
  // With a rim, which takes what falls outside.
  const stride = COLUMNS + 2, grid = new Float32Array(stride * (ROWS + 2)), { width, height } = box;
  const place = (offset: number, sigma: number, cells: number): number =>
    Math.min(cells + 0.999, Math.max(0, (offset / (2 * REACH * sigma) + 0.5) * cells + 0.5));
  // Down first, into rows as wide as the object. A photograph is told well enough by some of its own.
  const rows = new Float32Array(width * (ROWS + 2));
  for (let y = 0; y < height; y += 1 + (height >> 6)) {
    const row = place(box.y + y + 0.5 - centreY, sigmaY, ROWS);
    shareRow(values, y * width, width, rows, (row | 0) * width, row % 1);
  }
  for (let x = 0; x < width; x++) {
    const column = place(box.x + x + 0.5 - centreX, sigmaX, COLUMNS), share = column % 1;
    for (let at = column | 0, from = x; at < grid.length; at += stride, from += width) {
      grid[at] += rows[from] * (1 - share), grid[at + 1] += rows[from] * share;
    }
  }
  // A narrow object has fewer pixels than the grid has columns, so neighbouring columns are blended.
  for (let blends = Math.min(6, Math.floor(2 * COLUMNS / box.width)); blends > 0; blends--) {
    for (let at = 0, before = 0; at < grid.length; at++) {
      const own = grid[at];
      grid[at] = before + 2 * own + (grid[at + 1] ?? 0), before = own;
    }
  }
  let squares = 0;
  for (let at = 0; at < grid.length; at++) squares += grid[at] * grid[at];
  for (let at = 0, length = Math.sqrt(squares) || 1; at < grid.length; at++) grid[at] /= length;
  return grid;
}

const LOOKS = new WeakMap<SceneObject, Float32Array>();

function lookOf(scene: Raster, object: SceneObject): Float32Array {
  let look = LOOKS.get(object);
  if (!look) LOOKS.set(object, look = measureLook(scene, object));
  return look;
}

/** From 0 for the same look to 2; infinite if their shapes are too unlike to be one object. */
export function lookDistance(source: Raster, a: SceneObject, target: Raster, b: SceneObject): number {
  const taller = (b.box.height + 2) / (a.box.height + 2), wider = (b.box.width + 2) / (a.box.width + 2);
  if (taller > 2.2 || taller < 1 / 2.2 || wider > 1.6 * taller || 1.6 * wider < taller) return Infinity;
  const own = lookOf(source, a), other = lookOf(target, b);
  let distance = 0;
  for (let i = 0; i < own.length; i++) distance += (own[i] - other[i]) * (own[i] - other[i]);
  return distance;
}
