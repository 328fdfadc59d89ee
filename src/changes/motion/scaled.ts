// A drawing or a screenshot is cut into boxes, lines and text as the page is. When it is drawn at another size, all of
// those differ for one reason. So what stands apart on a plain ground is tried under a scale, as one picture.
import { sum } from "../../collections.ts";
import { area, bottomEdge, type Box, contains, fullBox, grow, intersect, translate } from "../../image/box.ts";
import { channelGap, luma } from "../../image/color.ts";
import { type Edges, outward, SIDES, toBox, toEdges } from "../../image/edges.ts";
import type { NoiseModel } from "../noise/model.ts";
import type { SceneObject } from "../segment/object.ts";
import type { Raster } from "../segment/scene.ts";
import { isInPlace } from "./agreement.ts";
import type { Correspondence } from "./correspondence.ts";
import type { CopiedRows } from "./rows.ts";

const SMALLEST = 96;
/** The parts of one picture are no further apart than this. */
const GAP = 10;
/** A picture is sampled at this many places each way, and those must correlate this well. */
const GRID = 32, LEAST_CORRELATION = 0.93;

function hasInk({ image, packed }: Raster, box: Box, ground: number, limit: number): boolean {
  for (let y = box.y; y < bottomEdge(box); y++) {
    for (let at = y * image.width + box.x, end = at + box.width; at < end; at++) {
      if (packed[at] !== ground && channelGap(packed[at], ground) > limit) return true;
    }
  }
  return false;
}

/** The box around all that hangs together with the ink in `seed`, unless that is more than `most` pixels. */
function islandAt(raster: Raster, seed: Box, ground: number, noise: NoiseModel, most: number): Box | undefined {
  const whole = fullBox(raster.image), edges = toEdges(intersect(seed, whole));
  const isInked = (side: number, by: number): boolean => {
    const line: Edges = [...edges];
    line[side] += outward(side) * by, line[side ^ 2] = line[side] - outward(side);
    return hasInk(raster, intersect(toBox(line), whole), ground, noise.levels + 4);
  };
  for (let isGrowing = true; isGrowing;) {
    isGrowing = false;
    for (const side of SIDES) {
      for (let by = 1; by <= GAP; by++) {
        if (isInked(side, by)) edges[side] += outward(side) * by, by = 0, isGrowing = true;
      }
      if (area(toBox(edges)) > most) return undefined;
    }
  }
  return toBox(edges);
}

/** The mean luminance of each cell of a grid over a box. */
function thumbnail({ image, packed }: Raster, { x, y, width, height }: Box): number[] {
  const sums = Array<number>(GRID * GRID).fill(0), counts = Array<number>(GRID * GRID).fill(0);
  for (let v = 0; v < height; v += 1 + (height >> 8)) {
    for (let u = 0; u < width; u += 1 + (width >> 8)) {
      const cell = (v * GRID / height | 0) * GRID + (u * GRID / width | 0);
      sums[cell] += luma(packed[(y + v) * image.width + x + u]), counts[cell]++;
    }
  }
  return sums.map((total, cell) => total / (counts[cell] || 1));
}

/** Of the steps from cell to cell, so that two large flat shapes are not enough. */
function correlation(a: number[], b: number[]): number {
  const stepsOf = (cells: number[]): number[] =>
    cells.flatMap((own, i) => i % GRID > 0 && i >= GRID ? [own - cells[i - 1], own - cells[i - GRID]] : []);
  const [p, q] = [stepsOf(a), stepsOf(b)],
    dot = (u: number[], v: number[]): number => sum(u.keys(), (i) => u[i] * v[i]);
  return dot(p, q) / (Math.sqrt(dot(p, p) * dot(q, q)) || Infinity);
}

function isScaled({ source, target }: Correspondence, from: Box, to: Box): boolean {
  const scale = to.width / from.width;
  if (Math.abs(to.width - from.width) <= 3 || Math.abs(Math.log(scale)) > 0.7) return false;
  // The foot of either may be hidden.
  const height = Math.min(from.height, to.height / scale);
  return height >= 0.8 * from.height &&
    correlation(
        thumbnail(source, { ...from, height: Math.round(height) }),
        thumbnail(target, { ...to, height: Math.round(height * scale) }),
      ) >= LEAST_CORRELATION;
}

/** Pairs each picture that the target has at another size, with all that was cut from it. */
export function followScaled(found: Correspondence, rows: CopiedRows, noise: NoiseModel): void {
  const { source, target } = found, tried: Box[] = [];
  const seeds = source.objects.filter(({ kind, box, parent }) =>
    kind !== "text" && Math.min(box.width, box.height) >= SMALLEST && parent!.parent && parent!.spread <= 2 &&
    !rows.hasCopy(box)
  );
  for (const seed of seeds) {
    const { box, parent } = seed, ground = parent!.color, most = 8 * area(box);
    const holdsWords = (around: Box): boolean =>
      found.overlapping("source", around).some(({ objects: [{ kind }], source, target }) =>
        kind === "text" && source.width >= 4 * source.height && contains(around, source) &&
        Math.abs(target.width - source.width) <= 1 + 0.015 * source.width
      );
    if (found.of(seed) || tried.some((each) => contains(each, box)) || holdsWords(box)) continue;
    if (isInPlace(found, "source", box, noise)) continue;
    const from = islandAt(source, box, ground, noise, most);
    if (!from || holdsWords(from)) continue;
    tried.push(from);
    const [{ x, y }] = found.likelyShifts(from, "source", parent);
    const core = translate(grow(from, -Math.floor(0.35 * from.width), -Math.floor(0.35 * from.height)), x, y);
    const to = contains(fullBox(target.image), core) && islandAt(target, core, ground, noise, 4 * area(from));
    if (!to || !isScaled(found, from, to)) continue;
    const parts = source.grid.overlapping(from).filter((part) => contains(grow(from, 2), part.box));
    const picture: SceneObject = { ...seed, kind: "picture", box: from, spread: 0, regular: true, children: [] };
    found.add({ objects: [picture, ...parts], source: from, target: to, isScaled: true });
  }
}
