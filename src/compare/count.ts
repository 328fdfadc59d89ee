import { fullBox } from "../image/box.ts";
import type { Image } from "../image/image.ts";
import type { Clustering } from "../pixels/cluster.ts";
import { chooseGap, mergeWithin } from "../pixels/gap.ts";
import { diffPixels, type PixelDiff, type PixelMask } from "../pixels/pixel_diff.ts";
import type { RowSpans } from "../pixels/row_spans.ts";
import type { AlignedPair } from "./aligned_pair.ts";
import { type Context, runStage } from "./context.ts";
import type { Settings } from "./settings.ts";

/** The part of a pair that counting needs, and that can be sent to another thread. */
export interface CountInput {
  a: Image;
  b: Image;
  /** Where they differ. */
  spans: RowSpans;
  settings: Pick<Settings, "threshold" | "includeAa" | "minClusterSize" | "clusterGap">;
  mask?: PixelMask;
}

/** The differing pixels, with their components merged into clusters. */
export type PixelCount = PixelDiff & { clustering: Clustering };

export function countInput({ a, b, spans, settings, ignored }: AlignedPair): CountInput {
  const { threshold, includeAa, minClusterSize, clusterGap } = settings;
  return {
    a,
    b,
    spans: spans.bottom ?? spans.top,
    settings: { threshold, includeAa, minClusterSize, clusterGap },
    mask: ignored.mask,
  };
}

export function countPixels({ a, b, spans, settings, mask }: CountInput, context: Context): PixelCount {
  const pixels = runStage(
    context,
    "pixels",
    () => diffPixels(a, b, spans, settings, mask, context.allocator),
  );
  return runStage(context, "clusters", () => {
    const clustering = chooseGap(pixels.components, fullBox(a), settings.clusterGap);
    return { ...pixels, clustering, components: mergeWithin(pixels.components, clustering.gapUsed) };
  });
}
