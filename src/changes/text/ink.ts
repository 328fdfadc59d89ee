// How much each pixel of a line of text or a picture stands out from its background, and the moments of that.
import { commonest, median, quantile } from "../../collections.ts";
import { type Box, fullBox, grow, intersect } from "../../image/box.ts";
import { channelGap, lossyGap, medianColor, over } from "../../image/color.ts";
import { OPAQUE } from "../../image/image.ts";
import { colorsAround } from "../segment/ground.ts";
import type { SceneObject } from "../segment/object.ts";
import type { Raster } from "../segment/scene.ts";
import { matteOf } from "./matte.ts";

export interface Ink {
  scene: Raster;
  object: SceneObject;
  /** The object's box and a pixel around it. */
  box: Box;
  /** The colours from the first pixel of `box` on, in rows that are `stride` apart. */
  colors: Int32Array;
  stride: number;
  /** For each pixel of `box`, how far its colour stands out, from 0 to 255. */
  values: Uint8Array;
  /** The background of each column. */
  backgrounds: Int32Array;
  /** The largest value in each column. */
  peaks: Uint8Array;
  /** For each column, the sums of its values, of their squares, and of each times its row and that row's square. */
  sums: Float64Array;
  moments: Moments;
}

/** Positions are in the image, with a pixel's centre at its half. */
export interface Moments {
  mass: number;
  /** The sum of squared values. `energy / mass` is the typical value of a stroke. */
  energy: number;
  x: number;
  y: number;
  /** Standard deviations. Down a line of Latin text it is about a fifth of the font size. */
  sigmaX: number;
  sigmaY: number;
}

export const SIGMAS_PER_EM = 5;
const RIM_SAMPLES = 48;

/** The moments of the columns from `from` to just before `to`, counted within the ink's box. */
export function momentsOf({ box, sums }: Pick<Ink, "box" | "sums">, from: number, to: number): Moments {
  let mass = 0, energy = 0, sumX = 0, sumXX = 0, sumY = 0, sumYY = 0;
  for (let x = from; x < to; x++) {
    const column = sums[4 * x];
    mass += column, sumX += column * x, sumXX += column * x * x;
    energy += sums[4 * x + 1], sumY += sums[4 * x + 2], sumYY += sums[4 * x + 3];
  }
  if (mass === 0) {
    return { mass: 1, energy: 1, x: box.x + (from + to) / 2, y: box.y + box.height / 2, sigmaX: 0.5, sigmaY: 0.5 };
  }
  const x = sumX / mass, y = sumY / mass;
  // A pixel's own extent adds a twelfth.
  const sigmaX = Math.sqrt(sumXX / mass - x * x + 1 / 12), sigmaY = Math.sqrt(sumYY / mass - y * y + 1 / 12);
  return { mass, energy, x: box.x + x + 0.5, y: box.y + y + 0.5, sigmaX, sigmaY };
}

/** A plain surface has one colour. Under a shadow or under JPEG, the pixels around the object tell it. */
function backgroundOf(scene: Raster, { color, spread }: SceneObject, box: Box): number {
  if (spread === 0 && scene.loss === 0) return color;
  // An underline is half of what is around a line.
  const around = colorsAround(scene, box), nearest = Math.min(...around.map((each) => channelGap(each, color)));
  return medianColor(around.filter((each) => channelGap(each, color) <= nearest + 96));
}

/** The colours of a box and those behind it. Text on a photograph is drawn anew on a plain ground. */
function colorsOf(scene: Raster, object: SceneObject, box: Box): Pick<Ink, "colors" | "stride" | "backgrounds"> {
  if (object.kind !== "text" || object.spread <= 2) {
    const backgrounds = new Int32Array(box.width).fill(backgroundOf(scene, object, box));
    const stride = scene.image.width;
    return { colors: scene.packed.subarray(box.y * stride + box.x), stride, backgrounds };
  }
  const { cover, paints, grounds } = matteOf(scene, box, intersect(object.box, box));
  const colors = new Int32Array(cover.length);
  for (let at = 0; at < cover.length; at++) {
    const x = at % box.width;
    colors[at] = cover[at] === 0
      ? grounds[x]
      : over(Math.round(255 * cover[at]) << 24 | paints[x] & ~OPAQUE, grounds[x]);
  }
  return { colors, stride: box.width, backgrounds: grounds };
}

/** Clears the values that are no more than `floor`, and sums the rest by column. */
function sumColumns(values: Uint8Array, { width, height }: Box, floor: number): Float64Array {
  const sums = new Float64Array(4 * width), cut = floor | 0;
  for (let x = 0; x < width; x++) {
    let mass = 0, energy = 0, sumY = 0, sumYY = 0;
    for (let y = 0, at = x; y < height; y++, at += width) {
      const value = values[at] &= cut - values[at] >> 31;
      mass += value, energy += value * value, sumY += value * y, sumYY += value * y * y;
    }
    sums[4 * x] = mass, sums[4 * x + 1] = energy, sums[4 * x + 2] = sumY, sums[4 * x + 3] = sumYY;
  }
  return sums;
}

function measureInk(scene: Raster, object: SceneObject): Ink {
  const box = intersect(grow(object.box, 1), fullBox(scene.image)), { width, height } = box;
  const { colors, stride, backgrounds } = colorsOf(scene, object, box);
  const values = new Uint8Array(width * height), peaks = new Uint8Array(width);
  let peak = 0;
  for (let x = 0; x < width; x++) {
    // A stem repeats one colour all the way down.
    const background = backgrounds[x];
    let last = background, value = 0, strongest = 0;
    for (let at = x, i = x; i < values.length; at += stride, i += width) {
      if (colors[at] !== last) {
        last = colors[at], value = last === background ? 0 : lossyGap(last, background);
        if (value > strongest) strongest = value;
      }
      values[i] = value;
    }
    peaks[x] = strongest;
    if (strongest > peak) peak = strongest;
  }
  const sums = sumColumns(
    values,
    box,
    object.spread > 2 ? 0.15 * peak : Math.min(0.1 * peak, (object.spread > 0 ? 2 : 0) + 2.5 * scene.pairLoss),
  );
  const moments = momentsOf({ box, sums }, 0, width);
  return { scene, object, box, colors, stride, values, backgrounds, peaks, sums, moments };
}

const INKS = new WeakMap<SceneObject, Ink>();

/** An object's ink, measured when it is first asked for. */
export function inkOf(scene: Raster, object: SceneObject): Ink {
  if (!INKS.has(object)) INKS.set(object, measureInk(scene, object));
  return INKS.get(object)!;
}

/** Where the ink thins out most sharply on the way down, which for a line of text is its baseline. */
export function baselineOf({ box, values, moments }: Ink): number {
  const rows = new Float64Array(box.height + 2);
  for (let y = 0, at = 0; y < box.height; y++) {
    let row = 0;
    for (const end = at + box.width; at < end; at++) row += values[at];
    rows[y] = row;
  }
  let best = Math.max(0, Math.floor(moments.y - box.y));
  for (let y = best; y < box.height; y++) if (rows[y] - rows[y + 2] > rows[best] - rows[best + 2]) best = y;
  return box.y + best + 1 +
    Math.min(1, Math.max(0, (rows[best + 1] - rows[best + 2]) / (rows[best] - rows[best + 2] || 1)));
}

/** A box of an image that shows what an object of the other image does, as an object of its own. */
export function virtualObject(raster: Raster, box: Box, like: SceneObject, other: Raster): SceneObject {
  const inside = intersect(box, fullBox(raster.image));
  const read = ({ packed, image }: Raster, { x, y, width, height }: Box, i: number): number =>
    packed[
      Math.max(0, Math.min(image.height - 1, y + [-1, 0, height - 1, height][i % 4])) * image.width + x +
      Math.floor(width * i / RIM_SAMPLES)
    ];
  // Its background shows along its rim, wherever the other's does.
  const gaps = Array.from({ length: RIM_SAMPLES }, (_, i) => lossyGap(read(other, like.box, i), like.color));
  const barest = quantile(gaps, 1 / 3),
    samples = gaps.flatMap((gap, i) => gap <= barest ? read(raster, inside, i) : []);
  const color = raster.loss === 0 && like.spread === 0 ? commonest(samples)! : medianColor(samples);
  // A fill may have become a gradient.
  const spread = median(samples.map((sample) => lossyGap(sample, color)));
  return {
    ...like,
    box: inside,
    color,
    spread: like.spread === 0 && spread > 2 + raster.loss ? spread : like.spread,
    children: [],
  };
}
