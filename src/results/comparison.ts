import type { Placement } from "../align/overlay.ts";
import type { Cause, ObjectCount } from "../changes/cause.ts";
import type { Change } from "../changes/change.ts";
import type { Size } from "../image/box.ts";
import type { Cluster, Clustering } from "../pixels/cluster.ts";
import type { InlinePicture } from "../render/model_pictures.ts";

/**
 * `identical`: every compared pixel is equal. `noise`: pixels differ, but nothing changed. `changed`: see the causes.
 * `not-found`: the smaller image is not in the larger.
 */
export type Verdict = "identical" | "noise" | "changed" | "not-found";

/** Pixel counts for the compared region. */
export interface Summary {
  /** All pixels of the compared region. */
  totalPixels: number;
  /** Pixels over the threshold, less those set aside as anti-aliasing. */
  diffPixels: number;
  /** `diffPixels` as a percentage of `totalPixels`. */
  diffPercentage: number;
  /** Pixels over the threshold that were set aside as anti-aliasing. */
  antiAliasedPixels: number;
  /** Pixels at or under the threshold. */
  matchingPixels: number;
  /** Pixels in an `ignore` box or under a see-through part of a mock; absent when there are none. */
  ignoredPixels?: number;
  /** All clusters, listed or not. */
  clusterCount: number;
  /** A sentence or two that a reader can act on alone. */
  description: string;
}

/** How two images of different sizes were laid over each other. */
export interface Alignment extends Placement {
  /** Time spent on alignment. */
  alignmentTimeMs: number;
  /** The sizes of the two images as given. */
  originalDimensions: { source: Size; target: Size };
}

/** What a comparison found, apart from its pictures. */
export interface Findings {
  /** The outcome in one word. */
  verdict: Verdict;
  /** True when no pixel is over the threshold, nothing changed, and the verdict is not `not-found`. */
  identical: boolean;
  /** Pixel counts and a description. */
  summary: Summary;
  /** What a person would edit, the most visible first; at most 12. */
  causes: Cause[];
  /** Causes left out of the list; absent when there are none. */
  causesOmitted?: number;
  /** How many of the source's objects the target has unchanged. */
  objects: ObjectCount;
  /** What happened in each place, edits before the moves that follow from them; at most 30. */
  changes: Change[];
  /** Changes left out of the list; absent when there are none. */
  changesOmitted?: number;
  /** Where pixels differ, largest first. */
  clusters: Cluster[];
  /** Clusters left out of the list; absent when there are none. */
  clustersOmitted?: number;
  /** The gap that merged the clusters, and others worth trying. */
  clustering: Clustering;
  /** Present when the sizes differ. */
  alignment?: Alignment;
  /** The size of the compared region. */
  dimensions: Size;
  /** What the reader should know; absent when there is nothing. */
  notes?: string[];
}

/** The result of a comparison. */
export interface CompareResult extends Findings {
  /** A PNG that is transparent where pixels match. Absent, with a note, if it could not be written. */
  heatmapPath?: string;
  /** A PNG of the heatmap over the source. Absent, with a note, if it could not be written. */
  compositePath?: string;
  /** With the `images` option: an overview and crops. */
  pictures?: InlinePicture[];
}

/** A result with the `brief` option. */
export type BriefResult = Omit<
  CompareResult,
  "changes" | "changesOmitted" | "clusters" | "clustersOmitted" | "clustering"
>;

export function toBrief(result: CompareResult): BriefResult {
  const { changes: _a, changesOmitted: _b, clusters: _c, clustersOmitted: _d, clustering: _e, ...brief } = result;
  return brief;
}
