import { encodeComposite, encodeHeatmap } from "../render/heatmap.ts";
import type { Analysis } from "./analyze.ts";

/** The heatmap as a PNG file. */
export function heatmapPng({ heat }: Analysis): Uint8Array {
  return encodeHeatmap(heat);
}

/** The heatmap over the source, or over the matched part of the scene, as a PNG file. */
export function compositePng({ base, heat, baseRows }: Analysis): Uint8Array {
  return encodeComposite(base, heat, baseRows);
}

export type PictureFiles = Record<"heatmap" | "composite", Uint8Array>;

export function picturesOf(analysis: Analysis): PictureFiles {
  return { heatmap: heatmapPng(analysis), composite: compositePng(analysis) };
}
