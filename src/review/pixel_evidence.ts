/** The pixel layer: the compare pipeline's findings, laid out from the top left of both screenshots. */
import type { Picture } from "../../codecs/decode.ts";
import type { Context } from "../compare/context.ts";
import { parseOptions } from "../compare/options.ts";
import { comparePictures, type PictureFiles } from "../compare/pipeline.ts";
import type { PixelTest } from "./edits/visibility.ts";
import {
  area,
  bottomEdge,
  type Box,
  boxBetween,
  clipAll,
  fullBox,
  intersect,
  rightEdge,
  subtract,
  translate,
} from "../image/box.ts";
import { type Image, packedPixels } from "../image/image.ts";
import { FAINT, type Heat, heatRow } from "../pixels/heat.ts";
import { findLineUp } from "../line_up/find.ts";
import type { Change } from "../changes/change.ts";
import type { Finding } from "../results/finding.ts";
import type { Evidence, Region } from "../results/review.ts";
import type { Config } from "../store/config.ts";
import { drawDiff } from "./diff_pictures.ts";
import { diffShape } from "./verdict.ts";

const MAX_REGIONS = 50;

export interface PixelEvidence {
  evidence: Evidence;
  /** All of both. The evidence lists only the first changes. */
  findings: Finding[];
  changes: Change[];
  /** Whether every compared pixel is equal. */
  identical: boolean;
  /** Pixels over the threshold, and all that differ within a change. Counted only for a tolerance. */
  changedPixels: number;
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

/** The threshold overlooks the pale parts of a change, so within a change's places every unequal pixel counts. */
function countChanged(
  old: Image,
  now: Image,
  heat: Heat,
  { places, masks }: Record<"places" | "masks", Box[]>,
): number {
  const { width, height } = now,
    [a, b] = [packedPixels(old), packedPixels(now)],
    isInPlace = new Uint8Array(width * height);
  for (const [boxes, value] of [[places, 1], [masks, 0]] as const) {
    for (const box of clipAll(boxes, now)) {
      for (let y = box.y; y < bottomEdge(box); y++) {
        isInPlace.fill(value, y * width + box.x, y * width + rightEdge(box));
      }
    }
  }
  let count = 0;
  for (let y = 0, at = 0; y < height; y++) {
    for (let level = heatRow(heat, y), end = at + width; at < end; at++, level++) {
      if (heat.rows[level] >= FAINT || isInPlace[at] === 1 && a[at] !== b[at]) count++;
    }
  }
  return count;
}

/** Compares boxes of two screenshots exactly. What is masked, or lies outside both, does not count. */
export function pixelTest(baseline: Image, current: Image, masks: Box[]): PixelTest {
  const [a, b] = [packedPixels(baseline), packedPixels(current)], known = new Map<string, boolean>();
  const differs = (old: Box, now: Box, except: Box[] = []): boolean => {
    const [dx, dy] = [now.x - old.x, now.y - old.y];
    const [inOld, inNow] = [translate(intersect(old, fullBox(baseline)), dx, dy), intersect(now, fullBox(current))];
    const shared = intersect(inOld, inNow);
    if (area(shared) === 0) return area(inOld) + area(inNow) > 0;
    if (old.width !== now.width || old.height !== now.height) return true;
    return subtract(shared, [...masks, ...except]).some(({ x, y, width, height }) => {
      for (let row = y; row < y + height; row++) {
        const from = (row - dy) * baseline.width + x - dx, to = row * current.width + x;
        for (let at = 0; at < width; at++) if (a[from + at] !== b[to + at]) return true;
      }
      return false;
    });
  };
  return (old, now, except) => {
    if (except) return differs(old, now, except);
    const key = `${Object.values(old)} ${Object.values(now)}`;
    if (!known.has(key)) known.set(key, differs(old, now));
    return known.get(key)!;
  };
}

export async function comparePixels(
  baseline: Picture,
  current: Picture,
  masks: Box[],
  config: Config,
  context: Context,
  { isKnownToDiffer, isOneRasteriser }: { isKnownToDiffer?: boolean; isOneRasteriser?: boolean } = {},
): Promise<PixelEvidence> {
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
    { ...settings, fromTop: true, literalAlpha: true, isOneRasteriser },
    context,
  );
  const { changes: listed, changesOmitted, clusters, summary, verdict } = comparison.result;
  const { findings } = comparison, changes = comparison.allChanges();
  const overlap = intersect(fullBox(baseline), fullBox(current));
  const padding = findPadding([baseline, current], overlap);
  if (verdict === "identical" && padding.length === 0) {
    return {
      evidence: { diffPercent: 0, diffCount: 0, totalPixels: area(overlap), regions: [] },
      findings,
      changes,
      identical: true,
      changedPixels: 0,
      // The hatching shows a reviewer what the pass does not cover.
      pictures: masks.length > 0 || isKnownToDiffer
        ? await drawDiff(comparison, { baseline, current, padding, masks })
        : undefined,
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
  const isTolerant = config.maxDiffPixels + config.maxDiffPercent > 0 && padding.length === 0;
  const places = changes.flatMap(({ box, dx = 0, dy = 0 }) => [box, translate(box, -dx, -dy)]);
  const changedPixels = isTolerant ? countChanged(baseline, current, comparison.heat, { places, masks }) : diffCount;
  const largest = all.toSorted((a, b) => b.diffPixels - a.diffPixels).slice(0, MAX_REGIONS);
  return {
    evidence: {
      diffPercent,
      diffCount,
      totalPixels,
      shape: diffShape(diffPercent, [...all, ...faint], totalPixels),
      changes: listed,
      changesOmitted,
      lineUp: findLineUp(baseline, current, listed),
      regions: largest.sort((a, b) => a.y - b.y || a.x - b.x),
      regionsOmitted: all.length - largest.length || undefined,
    },
    findings,
    changes,
    identical: false,
    changedPixels,
    pictures: await drawDiff(comparison, { baseline, current, padding, masks }),
  };
}
