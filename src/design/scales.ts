/** The scales at which designs are exported, and the widths that their frames have. */
import type { Size } from "../image/box.ts";

/** The widths of design tools' preset frames. */
// deno-fmt-ignore
export const FRAME_WIDTHS: number[] = [
  320, 360, 375, 390, 393, 402, 412, 414, 428, 430, 440, 744, 768, 810, 820, 834,
  1024, 1200, 1280, 1366, 1440, 1512, 1536, 1600, 1728, 1920,
];

/** Each with how usual it is. */
export const EXPORT_SCALES: number[][] = [[1, 1], [2, 1], [3, 0.6], [1.5, 0.3], [4, 0.2]];

/** Design tools' agent servers shrink a frame to this on its longer side. */
const SHRUNK_SIDE = 1024;

/** The same for a picture that may be such a preview. */
export function previewScales({ width, height }: Size): number[][] {
  return Math.max(width, height) === SHRUNK_SIDE
    ? [1440, 1280, 1920, 375, 390].map((frame) => [width / frame, 0.5]).filter(([scale]) => scale < 1)
    : [];
}
