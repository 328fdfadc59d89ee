// What changed between two aligned pictures, and the findings that follow from it.
import type { Edit } from "../changes/edit.ts";
import { explain, type Explanation, NO_EXPLANATION } from "../changes/explain.ts";
import { leadingChanges, listChanges, type PlacedChange } from "../changes/list_changes.ts";
import type { Provenance } from "../changes/noise/model.ts";
import { overBackdrop } from "../changes/see_through.ts";
import { area, intersect, translate } from "../image/box.ts";
import { listClusters, threeDecimals } from "../pixels/cluster.ts";
import { distanceLimit } from "../pixels/distance.ts";
import { markFaint } from "../pixels/pixel_diff.ts";
import { summarizeCauses } from "../present/edits.ts";
import { describe, notesOn } from "../present/comparison.ts";
import type { Analysis } from "../results/analysis.ts";
import type { Findings, Verdict } from "../results/comparison.ts";
import { type AlignedPair, compositeBase } from "./aligned_pair.ts";
import { type Context, runStage } from "./context.ts";
import type { PixelCount } from "./count.ts";
import { type Finding, MAX_CAUSES, MAX_CHANGES, toCause } from "../results/finding.ts";
import { toChange, toFinding } from "./to_findings.ts";

function explainPair(
  { source, target, settings, overlay, ignored, spans }: AlignedPair,
  { allocator, checkpoint }: Context,
): Explanation {
  const finer = overlay.source.step > overlay.target.step ? "source" : "target";
  const provenance: Provenance = {
    // Averaging pixels averages their ringing too.
    loss: { source: source.loss / overlay.source.step, target: target.loss / overlay.target.step },
    resampled: overlay.source.step === overlay.target.step ? undefined : finer,
    converted: source.converted || target.converted,
    isOneRasteriser: settings.isOneRasteriser,
  };
  const a = source.opaque ? ignored.source : overBackdrop(ignored.source);
  const b = target.opaque ? ignored.target : overBackdrop(ignored.target);
  // Changes are always measured from the top left, wherever the pixels were counted.
  return explain(a, b, spans, {
    provenance,
    limit: distanceLimit(settings.threshold),
    ignore: ignored.boxes,
    allocator,
    checkpoint,
  });
}

export function explainAligned(pair: AlignedPair, context: Context): Explanation {
  return pair.overlay.found ? runStage(context, "changes", () => explainPair(pair, context)) : NO_EXPLANATION;
}

function assembleResult(
  pair: AlignedPair,
  pixels: PixelCount,
  explanation: Explanation,
  findings: Finding[],
  changes: PlacedChange[],
): Pick<Analysis, "result" | "preamble"> {
  const { source, target, settings, overlay, alignment, region, ignored } = pair;
  const { diffPixels, antiAliasedPixels, components, clustering } = pixels, totalPixels = area(region);
  // Resampling can make pixels equal that were not.
  const unequal = pixels.unequal || overlay.source.step !== overlay.target.step;
  const verdict: Verdict = !overlay.found
    ? "not-found"
    : findings.length > 0
    ? "changed"
    : unequal
    ? "noise"
    : "identical";
  const { totalObjects: total } = explanation;
  const clusters = listClusters(components, totalPixels, settings.maxClusters);
  const causes = findings.slice(0, MAX_CAUSES).map(toCause);
  const notes = notesOn(source, target, overlay, region, ignored),
    faintLeftOut = explanation.edits.length - findings.length;
  const result: Findings = {
    verdict,
    summary: {
      description: describe(verdict, summarizeCauses(causes, findings.length), pair, faintLeftOut),
      totalPixels,
      diffPixels,
      diffPercentage: threeDecimals(diffPixels / totalPixels * 100),
      antiAliasedPixels,
      matchingPixels: totalPixels - diffPixels - antiAliasedPixels - ignored.pixels,
      ...ignored.pixels > 0 && { ignoredPixels: ignored.pixels },
      clusterCount: components.count,
    },
    causes,
    ...findings.length > causes.length && { causesOmitted: findings.length - causes.length },
    objects: { total, matching: Math.max(0, total - explanation.changedObjects) },
    identical: overlay.found && findings.length === 0 && diffPixels === 0,
    changes: leadingChanges(changes, MAX_CHANGES).map((change) => toChange(change, overlay)),
    ...changes.length > MAX_CHANGES && { changesOmitted: changes.length - MAX_CHANGES },
    clusters,
    ...components.count > clusters.length && { clustersOmitted: components.count - clusters.length },
    clustering,
    ...alignment && { alignment },
    dimensions: { width: region.width, height: region.height },
    ...notes.length > 0 && { notes },
  };
  return { result, preamble: describe(verdict, "", pair, faintLeftOut) };
}

export function conclude(pair: AlignedPair, explained: Explanation, pixels: PixelCount): Analysis {
  const { settings, overlay, region, a, b, ignored, skipped } = pair;
  // Among edges dense enough, anything can pass for noise. When most pixels differ outright, it is not.
  const mostlyDiffers = overlay.found && explained.edits.length === 0 &&
    2 * pixels.diffPixels > area(region) - ignored.pixels;
  const everything: Edit = { what: "other", subject: "area", places: [{ source: region, target: region }] };
  const explanation = mostlyDiffers ? { ...explained, edits: [everything], changedObjects: Infinity } : explained;
  const isListed = ({ faint }: { faint?: boolean }): boolean => settings.includeFaint || !faint;
  const edits = explanation.edits.filter(isListed),
    sizes = { source: overlay.source.image, target: overlay.target.image };
  const changes = edits.length > 0 ? listChanges(edits, explanation.moves.filter(isListed), sizes) : [];
  for (const { box, kind, faint } of changes) {
    if (!faint && kind === "moved") continue;
    markFaint(
      a,
      b,
      intersect(translate(box, 0, -skipped[kind === "removed" ? "source" : "target"]), region),
      pixels.heat,
      ignored.mask,
    );
  }
  const findings = edits.map((edit) => toFinding(edit, overlay));
  return {
    ...assembleResult(pair, pixels, explanation, findings, changes),
    findings,
    allChanges: () => leadingChanges(changes, Infinity).map((change) => toChange(change, overlay)),
    overlay,
    heat: pixels.heat,
    base: compositeBase(pair).base,
    matches: explanation.matches,
  };
}
