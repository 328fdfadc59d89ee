// The one pipeline: two pictures and options in, findings out. It touches no file.
import type { Picture } from "../../codecs/decode.ts";
import type { Scanlines } from "../../codecs/format.ts";
import { type Overlay, toOriginal } from "../align/overlay.ts";
import type { Change } from "../changes/change.ts";
import type { Edit } from "../changes/edit.ts";
import { explain } from "../changes/explain.ts";
import { overBackdrop } from "../changes/see_through.ts";
import { leadingEdits, toChange } from "../changes/wording.ts";
import { area, intersect, translate } from "../image/box.ts";
import type { Image } from "../image/image.ts";
import { listClusters, threeDecimals } from "../pixels/cluster.ts";
import { distanceLimit } from "../pixels/distance.ts";
import type { Heat } from "../pixels/heat.ts";
import { markFaint } from "../pixels/pixel_diff.ts";
import { describe, notesOn } from "../present/comparison.ts";
import type { Mark } from "../render/marks.ts";
import type { Findings, Verdict } from "../results/comparison.ts";
import { type AlignedPair, alignPair, baseOf, type PipelineSettings } from "./aligned_pair.ts";
import { type Counted, countingOf, countPixels } from "./count.ts";
import { timed } from "./timing.ts";

const MAX_CHANGES = 30;

/** The findings, and what it takes to draw them. */
export interface Analysis {
  findings: Findings;
  overlay: Overlay;
  heat: Heat;
  /** What the composite shows under the heat. */
  base: Image;
  /** The filtered rows of the base's file, if they can be reused. */
  baseRows?: Scanlines;
  /** The listed changes, in the pixels of the overlay's views. */
  marks: Mark[];
}

function explainPair({ source, target, settings, overlay, ignored, spans }: AlignedPair): Edit[] {
  const noise = {
    loss: Math.max(source.loss, target.loss),
    resampled: overlay.source.step !== overlay.target.step,
    converted: source.converted || target.converted,
  };
  const a = source.opaque ? ignored.source : overBackdrop(ignored.source);
  const b = target.opaque ? ignored.target : overBackdrop(ignored.target);
  // Changes are always told from the top left, wherever the pixels were counted.
  return explain(a, b, spans, { noise, limit: distanceLimit(settings.threshold), ignore: ignored.boxes });
}

export function findEdits(pair: AlignedPair): Edit[] {
  return pair.overlay.found ? timed("changes", () => explainPair(pair)) : [];
}

function changeOf(edit: Edit, overlay: Overlay): Change {
  const view = edit.kind === "removed" ? overlay.source : overlay.target;
  return toChange(edit, toOriginal(edit.box, view), view.step);
}

function findingsOf(pair: AlignedPair, pixels: Counted, edits: Edit[], listed: Edit[], faintLeftOut: number): Findings {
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
  const told = edits.map((edit) => ({
    ...changeOf(edit, overlay),
    isFill: edit.kind === "recolored" && edit.form === "fill",
  }));
  const notes = notesOn(source, target, overlay, region, ignored);
  return {
    verdict,
    identical: overlay.found && edits.length === 0 && diffPixels === 0,
    summary: {
      description: describe(verdict, told, overlay, ignored, faintLeftOut),
      totalPixels,
      diffPixels,
      diffPercentage: threeDecimals(diffPixels / totalPixels * 100),
      antiAliasedPixels,
      matchingPixels: totalPixels - diffPixels - antiAliasedPixels - ignored.pixels,
      ...ignored.pixels > 0 && { ignoredPixels: ignored.pixels },
      clusterCount: components.count,
    },
    changes: listed.map((edit) => changeOf(edit, overlay)),
    ...edits.length > listed.length && { changesOmitted: edits.length - listed.length },
    clusters,
    ...components.count > clusters.length && { clustersOmitted: components.count - clusters.length },
    clustering,
    ...alignment && { alignment },
    dimensions: { width: region.width, height: region.height },
    ...notes.length > 0 && { notes },
  };
}

export function conclude(pair: AlignedPair, explained: Edit[], pixels: Counted): Analysis {
  const { source, settings, overlay, region, a, b, ignored, skipped } = pair;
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
  const findings = findingsOf(pair, pixels, edits, marks, found.length - edits.length);
  const { base, baseRows } = baseOf(pair);
  // Drawing overwrites them.
  if (baseRows) source.scanlines = undefined;
  return { findings, overlay, heat: pixels.heat, base, baseRows, marks };
}

export function analyze(source: Picture, target: Picture, settings: PipelineSettings): Analysis {
  const pair = alignPair(source, target, settings);
  return conclude(pair, findEdits(pair), countPixels(countingOf(pair)));
}
