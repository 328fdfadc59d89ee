// What changed between two aligned pictures, and the findings that follow from it.
import { type Overlay, toOriginal } from "../align/overlay.ts";
import type { Change } from "../changes/change.ts";
import type { Edit } from "../changes/edit.ts";
import { explain } from "../changes/explain.ts";
import { overBackdrop } from "../changes/see_through.ts";
import { leadingEdits, toChange } from "../changes/wording.ts";
import { area, intersect, translate } from "../image/box.ts";
import { listClusters, threeDecimals } from "../pixels/cluster.ts";
import { distanceLimit } from "../pixels/distance.ts";
import { markFaint } from "../pixels/pixel_diff.ts";
import { describe, notesOn } from "../present/comparison.ts";
import type { Analysis } from "../results/analysis.ts";
import type { Findings, Verdict } from "../results/comparison.ts";
import { type AlignedPair, compositeBase } from "./aligned_pair.ts";
import { type Context, runStage } from "./context.ts";
import type { PixelCount } from "./count.ts";

const MAX_CHANGES = 30;

function explainPair(
  { source, target, settings, overlay, ignored, spans }: AlignedPair,
  { allocator, checkpoint }: Context,
): Edit[] {
  const noise = {
    loss: Math.max(source.loss, target.loss),
    resampled: overlay.source.step !== overlay.target.step,
    converted: source.converted || target.converted,
  };
  const a = source.opaque ? ignored.source : overBackdrop(ignored.source);
  const b = target.opaque ? ignored.target : overBackdrop(ignored.target);
  // Changes are always measured from the top left, wherever the pixels were counted.
  return explain(a, b, spans, {
    noise,
    limit: distanceLimit(settings.threshold),
    ignore: ignored.boxes,
    allocator,
    checkpoint,
  });
}

export function findEdits(pair: AlignedPair, context: Context): Edit[] {
  return pair.overlay.found ? runStage(context, "changes", () => explainPair(pair, context)) : [];
}

function locateChange(edit: Edit, overlay: Overlay): Change {
  const view = edit.kind === "removed" ? overlay.source : overlay.target;
  return toChange(edit, toOriginal(edit.box, view), view.step);
}

function assembleFindings(
  pair: AlignedPair,
  pixels: PixelCount,
  edits: Edit[],
  listed: Edit[],
  faintLeftOut: number,
): Findings {
  const { source, target, settings, overlay, alignment, region, ignored } = pair;
  const { diffPixels, antiAliasedPixels, components, clustering } = pixels, totalPixels = area(region);
  // Resampling can make pixels equal that were not.
  const unequal = pixels.unequal || overlay.source.step !== overlay.target.step;
  const verdict: Verdict = !overlay.found
    ? "not-found"
    : edits.length > 0
    ? "changed"
    : unequal
    ? "noise"
    : "identical";
  const clusters = listClusters(components, totalPixels, settings.maxClusters);
  const described = edits.map((edit) => ({
    ...locateChange(edit, overlay),
    isFill: edit.kind === "recolored" && edit.form === "fill",
  }));
  const notes = notesOn(source, target, overlay, region, ignored);
  return {
    verdict,
    identical: overlay.found && edits.length === 0 && diffPixels === 0,
    summary: {
      description: describe(verdict, described, overlay, ignored, faintLeftOut),
      totalPixels,
      diffPixels,
      diffPercentage: threeDecimals(diffPixels / totalPixels * 100),
      antiAliasedPixels,
      matchingPixels: totalPixels - diffPixels - antiAliasedPixels - ignored.pixels,
      ...ignored.pixels > 0 && { ignoredPixels: ignored.pixels },
      clusterCount: components.count,
    },
    changes: listed.map((edit) => locateChange(edit, overlay)),
    ...edits.length > listed.length && { changesOmitted: edits.length - listed.length },
    clusters,
    ...components.count > clusters.length && { clustersOmitted: components.count - clusters.length },
    clustering,
    ...alignment && { alignment },
    dimensions: { width: region.width, height: region.height },
    ...notes.length > 0 && { notes },
  };
}

export function conclude(pair: AlignedPair, explained: Edit[], pixels: PixelCount): Analysis {
  const { settings, overlay, region, a, b, ignored, skipped } = pair;
  // Among edges dense enough, anything can pass for noise. When most pixels differ outright, it is not.
  const mostlyDiffers = overlay.found && explained.length === 0 &&
    2 * pixels.diffPixels > area(region) - ignored.pixels;
  const found: Edit[] = mostlyDiffers ? [{ kind: "changed", box: region }] : explained;
  const edits = leadingEdits(found.filter((edit) => settings.includeFaint || !edit.faint), Infinity);
  const marks = edits.length > MAX_CHANGES ? leadingEdits(edits, MAX_CHANGES) : edits;
  for (const { box, kind, faint } of edits) {
    if (faint || kind !== "moved") {
      markFaint(
        a,
        b,
        intersect(translate(box, 0, -skipped[kind === "removed" ? "source" : "target"]), region),
        pixels.heat,
        ignored.mask,
      );
    }
  }
  const findings = assembleFindings(pair, pixels, edits, marks, found.length - edits.length);
  return { findings, overlay, heat: pixels.heat, base: compositeBase(pair).base, marks };
}
