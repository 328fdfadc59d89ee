/** Whether an edit brought the pixels that it changed nearer to the design's. */
import type { Match } from "../../changes/measure/match.ts";
import { sum } from "../../collections.ts";
import { type Image, pixelWords } from "../../image/image.ts";
import type { Analysis } from "../../results/analysis.ts";
import type { Edges } from "../page/bench.ts";
import { areaOf, holds } from "../page/tree.ts";

/** Tiles are compared by the mean colours of their cells, which hides how each rasteriser smooths an edge. */
const TILE = 16, CELL = 4;
/** A tile may lie where any corner of this many objects around it went. */
const NEIGHBOURS = 3;
const MOST_TILES = 600, MOST_SHIFTS = 10;

function cellMeans({ data, width, height }: Image, left: number, top: number): Float32Array {
  const means = new Float32Array(3 * (TILE / CELL) ** 2);
  for (let y = 0; y < TILE; y++) {
    for (let x = 0, row = Math.max(0, Math.min(height - 1, top + y)) * width; x < TILE; x++) {
      const at = 4 * (row + Math.max(0, Math.min(width - 1, left + x))),
        cell = 3 * ((y / CELL | 0) * TILE / CELL + (x / CELL | 0));
      for (let channel = 0; channel < 3; channel++) means[cell + channel] += data[at + channel] / CELL ** 2;
    }
  }
  return means;
}

/** The same for a tile that may start half-way along a pixel. */
function meansBetween(image: Image, left: number, top: number): Float32Array {
  const around = (at: number): number[] => [...new Set([Math.floor(at), Math.ceil(at)])];
  const all = around(left).flatMap((x) => around(top).map((y) => cellMeans(image, x, y)));
  return all[0].map((_, i) => sum(all, (means) => means[i]) / all.length);
}

function changedTiles(a: Image, b: Image): Edges[] {
  const [own, other] = [pixelWords(a), pixelWords(b)], tiles = new Map<number, Edges>();
  for (let y = 0; y < Math.min(a.height, b.height); y++) {
    for (let x = 0; x < Math.min(a.width, b.width); x++) {
      if (own[y * a.width + x] === other[y * b.width + x]) continue;
      const left = x - x % TILE, top = y - y % TILE;
      if (!tiles.has(top * a.width + left)) tiles.set(top * a.width + left, [left, top, left + TILE, top + TILE]);
      x = left + TILE - 1;
    }
  }
  const stride = Math.ceil(tiles.size / MOST_TILES);
  return [...tiles.values()].filter((_, i) => i % stride === 0);
}

/**
 * The share by which the difference from the design fell, in the tiles that changed. Negative if it rose. Paint is
 * judged wherever `matches` say that it lies in the design. With none, all is judged in its place.
 */
export function pixelGain(before: Analysis, after: Analysis, matches: Match[] = []): number {
  const design = before.overlay.source.image, images = [before, after].map(({ overlay }) => overlay.target.image);
  const smallestFirst = matches.toSorted((a, b) => areaOf(a.target) - areaOf(b.target)), errors = [0, 0];
  for (const tile of changedTiles(images[0], images[1])) {
    const around = smallestFirst.filter(({ target }) => holds(target, tile, TILE)).slice(0, 2 * NEIGHBOURS);
    const shifts = around.flatMap(({ source, target }) =>
      [0, 2].flatMap((x) => [1, 3].map((y) => [x, y].map((side) => Math.round(2 * (source[side] - target[side])) / 2)))
    );
    const wanted = [...new Map([[0, 0], ...shifts].map((shift) => [String(shift), shift])).values()].slice(
      0,
      MOST_SHIFTS,
    ).map(([x, y]) => meansBetween(design, tile[0] + x, tile[1] + y));
    images.forEach((image, k) => {
      const own = cellMeans(image, tile[0], tile[1]);
      errors[k] += Math.min(...wanted.map((means) => Math.sqrt(sum(own.keys(), (i) => (own[i] - means[i]) ** 2))));
    });
  }
  return (errors[0] - errors[1]) / (errors[0] || 1);
}
