// What changed between two aligned pictures, and the findings that follow from it.
import type { CauseKind } from "../changes/cause.ts";
import type { ChangeKind } from "../changes/change.ts";
import type { Edit } from "../changes/edit.ts";
import { explain, type Explanation, NO_EXPLANATION } from "../changes/explain.ts";
import { leadingChanges, listChanges, type PlacedChange } from "../changes/list_changes.ts";
import type { Provenance } from "../changes/noise/model.ts";
import { overBackdrop } from "../changes/see_through.ts";
import { area, intersect, translate } from "../image/box.ts";
import { listClusters, threeDecimals } from "../pixels/cluster.ts";
import { distanceLimit } from "../pixels/distance.ts";
import { markFaint } from "../pixels/pixel_diff.ts";
import { summarizeCauses, toCause, toChange } from "../present/edits.ts";
import { describe, notesOn } from "../present/comparison.ts";
import type { Mark } from "../render/marks.ts";
import type { Analysis } from "../results/analysis.ts";
import type { Findings, Verdict } from "../results/comparison.ts";
import { type AlignedPair, compositeBase } from "./aligned_pair.ts";
import { type Context, runStage } from "./context.ts";
import type { PixelCount } from "./count.ts";

const MAX_CAUSES = 12, MAX_CHANGES = 30;
/** More frames than this for one cause hide more than they show. */
const MAX_MARKS = 24;
const MARK_KINDS: Partial<Record<CauseKind, ChangeKind>> = {
  added: "added",
  removed: "removed",
  color: "recolored",
  moved: "moved",
  space: "moved",
};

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

export function findEdits(pair: AlignedPair, context: Context): Explanation {
  return pair.overlay.found ? runStage(context, "changes", () => explainPair(pair, context)) : NO_EXPLANATION;
}

function assembleFindings(
  pair: AlignedPair,
  pixels: PixelCount,
  explanation: Explanation,
  edits: Edit[],
  changes: PlacedChange[],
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
  const { totalObjects: total } = explanation;
  const clusters = listClusters(components, totalPixels, settings.maxClusters);
  const causes = edits.slice(0, MAX_CAUSES).map((edit) => toCause(edit, overlay));
  const notes = notesOn(source, target, overlay, region, ignored),
    faintLeftOut = explanation.edits.length - edits.length;
  return {
    verdict,
    summary: {
      description: describe(verdict, summarizeCauses(causes, edits.length), pair, faintLeftOut),
      totalPixels,
      diffPixels,
      diffPercentage: threeDecimals(diffPixels / totalPixels * 100),
      antiAliasedPixels,
      matchingPixels: totalPixels - diffPixels - antiAliasedPixels - ignored.pixels,
      ...ignored.pixels > 0 && { ignoredPixels: ignored.pixels },
      clusterCount: components.count,
    },
    causes,
    ...edits.length > causes.length && { causesOmitted: edits.length - causes.length },
    objects: { total, matching: Math.max(0, total - explanation.changedObjects) },
    identical: overlay.found && edits.length === 0 && diffPixels === 0,
    changes: leadingChanges(changes, MAX_CHANGES).map((change) => toChange(change, overlay)),
    ...changes.length > MAX_CHANGES && { changesOmitted: changes.length - MAX_CHANGES },
    clusters,
    ...components.count > clusters.length && { clustersOmitted: components.count - clusters.length },
    clustering,
    ...alignment && { alignment },
    dimensions: { width: region.width, height: region.height },
    ...notes.length > 0 && { notes },
  };
}

function marksOf({ what, places }: Edit, index: number): Mark[] {
  const kind = MARK_KINDS[what] ?? "changed";
  return places.slice(0, MAX_MARKS).map((place) => ({
    kind,
    box: kind === "removed" ? place.source : place.target,
    number: index + 1,
  }));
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
  return {
    findings: assembleFindings(pair, pixels, explanation, edits, changes),
    overlay,
    heat: pixels.heat,
    base: compositeBase(pair).base,
    marks: edits.slice(0, MAX_CAUSES).flatMap(marksOf),
    edits,
    matches: explanation.matches,
  };
}
