import type { Components } from "./components.ts";

/** How much a cluster stands out, by its area and intensity. */
export type Severity = "trivial" | "minor" | "moderate" | "major";

/** Differing pixels that lie close together. Its edges are inclusive, in the compared region. */
export interface Cluster {
  /** From 1, largest cluster first. */
  id: number;
  /** First column. */
  left: number;
  /** First row. */
  top: number;
  /** Last column. */
  right: number;
  /** Last row. */
  bottom: number;
  /** Columns spanned. */
  width: number;
  /** Rows spanned. */
  height: number;
  /** Differing pixels in it. */
  pixelCount: number;
  /** All pixels of the compared region. */
  totalImagePixels: number;
  /** `pixelCount` as a percentage of `totalImagePixels`. */
  areaPercentage: number;
  /** Mean colour distance of its pixels, from 0 to 1. */
  meanIntensity: number;
  /** Largest colour distance of its pixels, from 0 to 1. */
  maxIntensity: number;
  /** How much it stands out. */
  severity: Severity;
}

/** The gap that merged components into clusters, and the nearest gaps that would merge others. */
export interface Clustering {
  /** Boxes this close were merged. */
  gapUsed: number;
  /** Whether the gap was chosen automatically. */
  autoGap: boolean;
  /** The nearest distance between two components below the gap. */
  suggestedSmallerGap: number | null;
  /** The nearest distance between two components above the gap. */
  suggestedLargerGap: number | null;
}

/** Rounds a figure for display. No decision rests on the result. */
export function threeDecimals(value: number): number {
  return Math.round(value * 1000) / 1000;
}

function rateSeverity(areaPercentage: number, meanIntensity: number): Severity {
  const score = 10 * areaPercentage + 50 * meanIntensity;
  return score >= 30 ? "major" : score >= 10 ? "moderate" : score >= 3 ? "minor" : "trivial";
}

/** The largest components as clusters, at most `limit` of them. */
export function listClusters({ count, edges, stats }: Components, totalImagePixels: number, limit: number): Cluster[] {
  const order = Array.from({ length: count }, (_, i) => i);
  order.sort((a, b) =>
    stats[3 * b] - stats[3 * a] || edges[4 * a + 1] - edges[4 * b + 1] || edges[4 * a] - edges[4 * b]
  );
  return order.slice(0, limit).map((i, rank): Cluster => {
    const [left, top, right, bottom] = edges.subarray(4 * i, 4 * i + 4);
    const [pixelCount, sum, peak] = stats.subarray(3 * i, 3 * i + 3);
    const areaPercentage = pixelCount / totalImagePixels * 100;
    return {
      id: rank + 1,
      left,
      top,
      right: right - 1,
      bottom: bottom - 1,
      width: right - left,
      height: bottom - top,
      pixelCount,
      totalImagePixels,
      areaPercentage: threeDecimals(areaPercentage),
      meanIntensity: threeDecimals(sum / pixelCount),
      maxIntensity: threeDecimals(peak),
      severity: rateSeverity(areaPercentage, sum / pixelCount),
    };
  });
}
