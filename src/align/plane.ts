import type { Box, Size } from "../image/box.ts";
import { channelGap, isSurelyWithin, luma } from "../image/color.ts";
import { type Image, packedPixels } from "../image/image.ts";

/** One number for each pixel, or for each square of pixels. */
export interface Plane extends Size {
  values: Uint16Array;
}

/** Reads a box of an image into a plane, with one value for each square of 2^`level` pixels a side. */
export type Feature = (image: Image, box: Box, level: 0 | 1) => Plane;

function createPlane(width: number, height: number): Plane {
  return { width, height, values: new Uint16Array(width * height) };
}

/** Rises steeply and then flattens, so that a pale border counts nearly as much as black text, and dithering not at all. */
const EDGE_STRENGTH: Uint16Array = Uint16Array.from(
  { length: 256 },
  (_, gap) => 45 * Math.sqrt(Math.max(0, Math.min(gap, 128) - 3)),
);

/** A step of up to three levels has no strength. */
const DITHER = 0x030303;

/** Adds the edges of the pixels from `start` to just before `end` to the values from `out` on. */
function addEdges(
  packed: Int32Array,
  start: number,
  end: number,
  stride: number,
  values: Uint16Array,
  out: number,
  level: number,
): void {
  for (let at = start, own = packed[at]; at < end; at++) {
    const right = packed[at + 1], down = packed[at + stride];
    if (!isSurelyWithin(own, right, DITHER) || !isSurelyWithin(own, down, DITHER)) {
      values[out + (at - start >> level)] += EDGE_STRENGTH[channelGap(own, right)] +
        EDGE_STRENGTH[channelGap(own, down)];
    }
    own = right;
  }
}

/** Where colours change. Unlike brightness, this stays the same when a fill or a text is given another colour. */
export function edges(image: Image, box: Box, level: 0 | 1): Plane {
  // The last row and column have no neighbour inside the box.
  const plane = createPlane((box.width - 1) >> level, (box.height - 1) >> level), packed = packedPixels(image);
  for (let y = 0; y < plane.height << level; y++) {
    const row = (box.y + y) * image.width + box.x;
    addEdges(packed, row, row + (plane.width << level), image.width, plane.values, (y >> level) * plane.width, level);
  }
  return plane;
}

/** Brightness, for pictures too soft to have edges. */
export function brightness(image: Image, box: Box, level: 0 | 1): Plane {
  const plane = createPlane(box.width >> level, box.height >> level);
  const packed = packedPixels(image);
  for (let y = 0; y < plane.height << level; y++) {
    const row = (box.y + y) * image.width + box.x, out = (y >> level) * plane.width;
    for (let x = 0; x < plane.width << level; x++) plane.values[out + (x >> level)] += 4 * luma(packed[row + x]);
  }
  return plane;
}

function halve({ width, height, values }: Plane): Plane {
  const half = createPlane(width >> 1, height >> 1);
  for (let y = 0; y < half.height; y++) {
    for (let x = 0, at = 2 * y * width; x < half.width; x++, at += 2) {
      half.values[y * half.width + x] =
        (values[at] + values[at + 1] + values[at + width] + values[at + width + 1] + 2) >> 2;
    }
  }
  return half;
}

/** A feature of an image at ever coarser levels, each worked out when it is first wanted. */
export class Pyramid {
  readonly #levels: Plane[] = [];

  constructor(readonly image: Image, readonly feature: Feature) {}

  level(level: number): Plane {
    const { width, height } = this.image;
    return this.#levels[level] ??= level === 0 || (level === 1 && !this.#levels[0])
      ? this.feature(this.image, { x: 0, y: 0, width, height }, level)
      : halve(this.level(level - 1));
  }
}
