// Reads the look-up table of a CMYK profile (ICC.1:2010, sections 10.8 and 10.9), and prints inks through it.
import { linearToSrgb, rgb } from "../src/image/color.ts";
import { type Image, packedPixels } from "../src/image/image.ts";
import { dataView, tagAt } from "./format.ts";
import { findTag, XYZ_TO_SRGB } from "./icc_profile.ts";

/** From cyan, magenta, yellow and black to Lab. Every table holds values from 0 to 1. */
export interface CmykProfile {
  inputs: Float64Array[];
  /** `points`⁴ colours, with black changing fastest. */
  grid: Float64Array;
  points: number;
  outputs: Float64Array[];
  /** What an output of 1 is on Lab's 8-bit scale. */
  labScale: number;
}

const D50 = [0.9642, 1, 0.8249];

/** The profile's perceptual table, which is the one that browsers use; nothing if it is damaged or of another kind. */
export function readCmykProfile(icc: Uint8Array): CmykProfile | undefined {
  try {
    const tag = findTag(icc, "A2B0"), view = dataView(tag), type = tagAt(tag, 0, 4), wide = type === "mft2";
    const [inks, channels, points] = tag.subarray(8, 11);
    if (tagAt(icc, 16, 8) !== "CMYKLab " || (!wide && type !== "mft1")) return undefined;
    const [inputLength, outputLength] = wide ? [view.getUint16(48), view.getUint16(50)] : [256, 256];
    if (inks !== 4 || channels !== 3 || Math.min(points, inputLength, outputLength) < 2) return undefined;
    if (3 * points ** 4 > tag.length) return undefined;
    let at = wide ? 52 : 48;
    const next = (): number => wide ? view.getUint16((at += 2) - 2) / 65535 : view.getUint8(at++) / 255;
    const table = (length: number): Float64Array => Float64Array.from({ length }, next);
    return {
      inputs: Array.from({ length: 4 }, () => table(inputLength)),
      grid: table(3 * points ** 4),
      points,
      outputs: Array.from({ length: 3 }, () => table(outputLength)),
      labScale: wide ? 65535 / 256 : 255,
    };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function interpolate(table: Float64Array, value: number): number {
  const place = value * (table.length - 1), below = Math.min(Math.floor(place), table.length - 2);
  return table[below] + (table[below + 1] - table[below]) * (place - below);
}

function labToSrgb(lightness: number, a: number, b: number): number {
  const y = (lightness + 16) / 116;
  const xyz = [y + a / 500, y, y - b / 200].map((f, i) => D50[i] * (f > 6 / 29 ? f ** 3 : (f - 4 / 29) * 108 / 841));
  const [red, green, blue] = XYZ_TO_SRGB.map((row) => {
    const light = row[0] * xyz[0] + row[1] * xyz[1] + row[2] * xyz[2];
    return Math.round(255 * linearToSrgb(Math.min(1, Math.max(0, light))));
  });
  return rgb(red, green, blue);
}

/** The colour of four packed inks: the grid's sixteen nearest points, each weighted by how near it is. */
function print(inks: number, { inputs, grid, points, outputs, labScale }: CmykProfile): number {
  const places = inputs.map((table, i) => interpolate(table, ((inks >> 8 * i) & 255) / 255) * (points - 1));
  const sums = [0, 0, 0];
  for (let corner = 0; corner < 16; corner++) {
    let index = 0, weight = 1;
    for (let i = 0; i < 4; i++) {
      const point = Math.min(Math.floor(places[i]), points - 2) + ((corner >> i) & 1);
      index = index * points + point;
      weight *= 1 - Math.abs(places[i] - point);
    }
    for (let i = 0; i < 3; i++) sums[i] += weight * grid[3 * index + i];
  }
  const [lightness, a, b] = sums.map((sum, i) => interpolate(outputs[i], sum) * labScale);
  return labToSrgb(lightness * 100 / 255, a - 128, b - 128);
}

/** Turns an image whose four channels are amounts of ink into sRGB, in place. */
export function convertInks(image: Image, profile: CmykProfile): void {
  const packed = packedPixels(image);
  // A small cache by hash, as a page has few colours. Every slot starts out holding no ink.
  const keys = new Int32Array(1 << 16), colors = new Int32Array(1 << 16).fill(print(0, profile));
  for (let i = 0; i < packed.length; i++) {
    const slot = Math.imul(packed[i], 0x9e3779b1) >>> 16;
    if (keys[slot] !== packed[i]) colors[slot] = print(keys[slot] = packed[i], profile);
    packed[i] = colors[slot];
  }
}
