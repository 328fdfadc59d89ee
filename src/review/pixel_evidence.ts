/** The pixel layer: the compare pipeline's findings, laid out from the top left of both screenshots. */
import type { Picture } from "../../codecs/decode.ts";
import type { Context } from "../compare/context.ts";
import { parseOptions } from "../compare/options.ts";
import { comparePictures, type PictureFiles } from "../compare/pipeline.ts";
import { area, type Box, boxBetween, fullBox, intersect } from "../image/box.ts";
import type { Evidence, Region } from "../results/review.ts";
import type { Config } from "../store/config.ts";
import { drawDiff } from "./diff_pictures.ts";
import { diffShape } from "./verdict.ts";

const MAX_REGIONS = 50;

export interface PixelFindings {
  evidence: Evidence;
  /** Whether every compared pixel is equal. */
  identical: boolean;
  /** PNG files; absent when there is neither a difference nor a mask to show. */
  pictures?: PictureFiles;
}

function toRegion(box: Box, diffPixels: number): Region {
  return { ...box, diffPixels, diffPercent: diffPixels / area(box) * 100 };
}

/** The parts of either screenshot that the other lacks. */
function findPadding(images: Picture[], overlap: Box): Box[] {
  return images.flatMap(({ width, height }) => [
    boxBetween(overlap.width, 0, width, height),
    boxBetween(0, overlap.height, overlap.width, height),
  ]).filter(area);
}

export async function comparePixels(
  baseline: Picture,
  current: Picture,
  masks: Box[],
  config: Config,
  context: Context,
): Promise<PixelFindings> {
  const settings = parseOptions({
    threshold: config.threshold,
    minClusterSize: config.diffRegions.minSize,
    clusterGap: config.diffRegions.mergeDistance,
    maxClusters: Number.MAX_SAFE_INTEGER,
    ignore: masks,
    // Laid corner on corner and unscaled, so that regions line up with the elements' boxes.
    mode: "page",
    scale: 1,
  });
  const comparison = await comparePictures(
    baseline,
    current,
    { ...settings, fromTop: true, literalAlpha: true },
    context,
  );
  const { changes, changesOmitted, clusters, summary, verdict } = comparison.findings;
  const overlap = intersect(fullBox(baseline), fullBox(current));
  const padding = findPadding([baseline, current], overlap);
  if (verdict === "identical" && padding.length === 0) {
    return {
      evidence: { diffPercent: 0, diffCount: 0, totalPixels: area(overlap), regions: [] },
      identical: true,
      // The hatching shows a reviewer what the pass does not cover.
      pictures: masks.length > 0 ? await drawDiff(comparison, { baseline, current, padding, masks }) : undefined,
    };
  }

  const all = [
    ...clusters.map(({ left, top, width, height, pixelCount }) =>
      toRegion({ x: left, y: top, width, height }, pixelCount)
    ),
    ...padding.map((box) => toRegion(box, area(box))),
  ];
  const padded = padding.reduce((sum, box) => sum + area(box), 0);
  const [diffCount, totalPixels] = [summary.diffPixels + padded, area(overlap) + padded];
  const diffPercent = diffCount / totalPixels * 100;
  const faint = changes.filter((change) => change.faint).map(({ box }) => box);
  const largest = all.toSorted((a, b) => b.diffPixels - a.diffPixels).slice(0, MAX_REGIONS);
  return {
    evidence: {
      diffPercent,
      diffCount,
      totalPixels,
      shape: diffShape(diffPercent, [...all, ...faint], totalPixels),
      changes,
      changesOmitted,
      regions: largest.sort((a, b) => a.y - b.y || a.x - b.x),
      regionsOmitted: all.length - largest.length || undefined,
    },
    identical: false,
    pictures: await drawDiff(comparison, { baseline, current, padding, masks }),
  };
}
