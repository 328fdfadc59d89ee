import { encodePng } from "../../codecs/png_writer.ts";
import { toOriginal } from "../align/overlay.ts";
import { fullBox } from "../image/box.ts";
import { copyBox, createImage } from "../image/image.ts";
import { compositeImage } from "../render/heatmap.ts";
import { type InlinePicture, modelPictures } from "../render/model_pictures.ts";
import { drawOverview, type Views } from "../render/overview.ts";
import type { Analysis } from "../results/analysis.ts";

/** The diff is set at the height of the taller image, so that all three views line up with the marks. */
function overviewViews({ overlay, base, heat }: Analysis): Views {
  const composite = compositeImage(base, heat),
    top = Math.max(overlay.skipped?.source ?? 0, overlay.skipped?.target ?? 0);
  const diff = top === 0 ? composite : createImage(heat.width, heat.height + top);
  if (top > 0) copyBox(composite, fullBox(composite), diff, 0, top);
  return { source: overlay.source.image, target: overlay.target.image, diff };
}

/** The overview and crops, sized for a model's context. */
export function inlinePictures(analysis: Analysis): InlinePicture[] {
  const { overlay, marks } = analysis;
  return modelPictures(overviewViews(analysis), marks, {
    place: (box, view) => toOriginal(box, view === 0 ? overlay.source : overlay.target),
  });
}

/** Source, target and diff with the changes numbered, as a PNG file. */
export function overviewPng(analysis: Analysis): Uint8Array {
  return encodePng(drawOverview(overviewViews(analysis), analysis.marks).image, 6);
}
