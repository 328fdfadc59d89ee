import { type Allocator, HEAP } from "../image/allocator.ts";
import type { Size } from "../image/box.ts";

/** The level of a pixel set aside as anti-aliasing. 0 is a pixel that matches. */
export const SMOOTHED = 1;
/** The level of a pixel that belongs to a change, though it is under the threshold. */
export const FAINT = 2;
/** Levels from here to 255 are differing pixels, by rising intensity. */
export const DIFFERING = 3;

/** One level for each pixel, laid out as the rows of a palette PNG so that the heatmap needs no further pass. */
export interface Heat extends Size {
  rows: Uint8Array;
  /** 1 for each row that has any level above 0. */
  drawn: Uint8Array;
}

export function createHeat({ width, height }: Size, allocator: Allocator = HEAP): Heat {
  return { width, height, rows: allocator.zeros((width + 1) * height), drawn: new Uint8Array(height) };
}

/** Where a row's levels start. */
export function heatRow(heat: Heat, y: number): number {
  return y * (heat.width + 1) + 1;
}

/** The level for an intensity from 0 to 1. The root spreads out the low intensities, where most differences lie. */
export function heatLevel(intensity: number): number {
  return DIFFERING + ((Math.sqrt(intensity) * 15 + 0.5) | 0) * 16;
}
