/** One comparison as a page. It shows the two images as they were compared: aligned, and at one scale. */
import { encodePng } from "../../codecs/png_writer.ts";
import { toView } from "../align/overlay.ts";
import { type Box, formatBox, type Size } from "../image/box.ts";
import type { Image } from "../image/image.ts";
import { encodeHeatmap } from "../render/heatmap.ts";
import { type Analysis, findingsInView } from "../results/analysis.ts";
import { findLineUp } from "../line_up/find.ts";
import type { PagePicture, ReportEntry } from "../present/model.ts";
import { dataUrl, renderPage } from "../present/page.ts";
import { toReviewCause } from "../results/finding.ts";

function inline(png: Uint8Array, { width, height }: Size): PagePicture {
  return { url: dataUrl(png), size: { width, height } };
}

/** `images` are the two as they were read, which are shown whole if one was not found in the other. */
export function pairPage(
  analysis: Analysis,
  { name, images, ignore }: { name: string; images: [Image, Image]; ignore: Box[] },
): string {
  const { result, overlay, heat } = analysis;
  const { verdict, summary, causesOmitted, notes = [] } = result;
  const [before, after] = (overlay.found ? [overlay.source.image, overlay.target.image] : images)
    .map((image) => inline(encodePng(image, 6), image));
  const isCompared = overlay.found && verdict !== "identical";
  const changes = result.changes.map((change) => ({
    ...change,
    box: toView(change.box, change.kind === "removed" ? overlay.source : overlay.target),
    dx: change.dx && change.dx / overlay.target.step,
    dy: change.dy && change.dy / overlay.target.step,
  }));
  const entry: ReportEntry = {
    ...{ name, verdict, before, after, changes, causesOmitted },
    notes: overlay.found ? notes : [...notes, "This page shows both images whole."],
    status: verdict === "identical" || verdict === "noise" ? "passed" : "changed",
    reason: summary.description,
    heat: isCompared ? inline(encodeHeatmap(heat), heat) : undefined,
    diffPercent: isCompared ? summary.diffPixels / summary.totalPixels * 100 : undefined,
    causes: findingsInView(analysis).map(toReviewCause),
    lineUp: verdict === "changed" ? findLineUp(overlay.source.image, overlay.target.image, changes) : undefined,
    masks: ignore.map((box) => ({ ...overlay.found ? toView(box, overlay.target) : box, label: formatBox(box) })),
  };
  return renderPage({
    title: "Comparison",
    timestamp: new Date().toISOString(),
    labels: ["Source", "Target"],
    notes: [],
    sections: [{ title: verdict, entries: [entry] }],
  });
}
