// What a line or a picture looks like, whatever its place, size and colour: cheap ways to find candidates for a pair.
import { bottomEdge, rightEdge } from "../../image/box.ts";
import { equalRun } from "../../pixels/row_spans.ts";
import { inkOf } from "../measure/ink.ts";
import type { Scene, SceneObject } from "../segment/scene.ts";

const COLUMNS = 20, ROWS = 5;
/** An even bar reaches √3 standard deviations to each side. */
const REACH = 1.9;

/** A hash of an object's size and of some of its rows. */
export function fingerprint({ words, image }: Scene, { box }: SceneObject): number {
  let hash = box.width * 4099 + box.height;
  for (let y = box.y + (box.height >> 2); y < bottomEdge(box); y += 1 + (box.height >> 2)) {
    for (let at = y * image.width + box.x, end = y * image.width + rightEdge(box); at < end; at++) {
      hash = Math.imul(hash, 31) + words[at] | 0;
    }
  }
  return hash;
}

export function isCopy(source: Scene, a: SceneObject, target: Scene, b: SceneObject): boolean {
  const { width, height } = a.box;
  if (width !== b.box.width || height !== b.box.height) return false;
  for (let y = 0; y < height; y++) {
    const own = (a.box.y + y) * source.image.width + a.box.x, other = (b.box.y + y) * target.image.width + b.box.x;
    if (equalRun(source.words, own, target.words, other, width) < width) return false;
  }
  return true;
}

/** The ink on a coarse grid about its centre, as a unit vector. */
function measureLook(scene: Scene, object: SceneObject): Float32Array {
  const { box, values, moments: { x: centreX, y: centreY, sigmaX, sigmaY } } = inkOf(scene, object);
  // With a rim, which takes what falls outside.
  const stride = COLUMNS + 2, grid = new Float32Array(stride * (ROWS + 2)), columns = new Float32Array(box.width);
  const place = (offset: number, sigma: number, cells: number): number =>
    Math.min(cells + 0.999, Math.max(0, (offset / (2 * REACH * sigma) + 0.5) * cells + 0.5));
  for (let x = 0; x < box.width; x++) columns[x] = place(box.x + x + 0.5 - centreX, sigmaX, COLUMNS);
  // A photograph is told well enough by some of its rows.
  for (let y = 0; y < box.height; y += 1 + (box.height >> 6)) {
    const row = place(box.y + y + 0.5 - centreY, sigmaY, ROWS), lower = row % 1, first = (row | 0) * stride;
    for (let x = 0; x < box.width; x++) {
      const value = values[y * box.width + x];
      if (value === 0) continue;
      const column = columns[x] | 0, at = first + column, right = value * (columns[x] - column), left = value - right;
      grid[at] += left * (1 - lower), grid[at + 1] += right * (1 - lower);
      grid[at + stride] += left * lower, grid[at + stride + 1] += right * lower;
    }
  }
  // A narrow object has fewer pixels than the grid has columns, so neighbouring columns are blended.
  for (let blends = Math.min(6, Math.floor(2 * COLUMNS / box.width)); blends > 0; blends--) {
    for (let at = 0, before = 0; at < grid.length; at++) {
      const own = grid[at];
      grid[at] = before + 2 * own + (grid[at + 1] ?? 0), before = own;
    }
  }
  const length = Math.sqrt(grid.reduce((total, value) => total + value * value, 0)) || 1;
  return grid.map((value) => value / length);
}

const LOOKS = new WeakMap<SceneObject, Float32Array>();

function lookOf(scene: Scene, object: SceneObject): Float32Array {
  let look = LOOKS.get(object);
  if (!look) LOOKS.set(object, look = measureLook(scene, object));
  return look;
}

/** From 0 for the same look to 2; infinite if their shapes are too unlike to be one object. */
export function lookDistance(source: Scene, a: SceneObject, target: Scene, b: SceneObject): number {
  const taller = (b.box.height + 2) / (a.box.height + 2), wider = (b.box.width + 2) / (a.box.width + 2);
  if (taller > 2.2 || taller < 1 / 2.2 || wider > 1.6 * taller || 1.6 * wider < taller) return Infinity;
  const own = lookOf(source, a), other = lookOf(target, b);
  let distance = 0;
  for (let i = 0; i < own.length; i++) distance += (own[i] - other[i]) ** 2;
  return distance;
}
