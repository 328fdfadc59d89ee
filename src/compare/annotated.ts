import { encodePng } from "../../codecs/png_writer.ts";
import { toOriginal, toView } from "../align/overlay.ts";
import { toBox } from "../image/edges.ts";
import { minBy } from "../collections.ts";
import type { Allocator } from "../image/allocator.ts";
import { area, type Box, formatBox, fullBox, intersect, overlapRatio, translate } from "../image/box.ts";
import { copyBox, createImage } from "../image/image.ts";
import { compositeImage } from "../render/heatmap.ts";
import { type InlinePicture, modelPictures, zoomPictures } from "../render/model_pictures.ts";
import { drawOverview, type Views } from "../render/overview.ts";
import { type ChangeMark, marksOf } from "../render/marks.ts";
import { type Analysis, findingsInView } from "../results/analysis.ts";

/** The diff is set at the height of the taller image, so that all three views line up with the marks. */
function overviewViews({ overlay, base, heat }: Analysis, allocator?: Allocator): Views {
  const composite = compositeImage(base, heat, allocator),
    top = Math.max(overlay.skipped?.source ?? 0, overlay.skipped?.target ?? 0);
  const diff = top === 0 ? composite : createImage(heat.width, heat.height + top);
  if (top > 0) copyBox(composite, fullBox(composite), diff, 0, top);
  return { source: overlay.source.image, target: overlay.target.image, diff };
}

function numberedMarks(analysis: Analysis): ChangeMark[] {
  return findingsInView(analysis).flatMap(({ what, occurrences }, at) => marksOf(what, occurrences, at + 1));
}

/** The overview and crops, sized for a model's context. */
export function inlinePictures(analysis: Analysis, allocator?: Allocator): InlinePicture[] {
  const { overlay } = analysis;
  return modelPictures(overviewViews(analysis, allocator), numberedMarks(analysis), {
    place: (box, view) => toOriginal(box, view === 0 ? overlay.source : overlay.target),
  });
}

/** A box of the target, and the place in the source that its content came from. None if it lies outside the target. */
export function zoomedPictures({ overlay: { source, target }, matches }: Analysis, wanted: Box): InlinePicture[] {
  const box = intersect(toView(wanted, target), fullBox(target.image));
  if (area(box) === 0) return [];
  // What fills most of the box, and reaches least beyond it, says where it came from.
  const fit = (own: Box): number => overlapRatio(own, box);
  const match = minBy(matches.filter((match) => fit(toBox(match.target)) > 0), (match) => -fit(toBox(match.target)));
  const [dx, dy] = [0, 1].map((axis) => match?.sharp[axis] ? Math.round(match.source[axis] - match.target[axis]) : 0);
  return zoomPictures(
    [{ view: source, box: translate(box, dx, dy), name: "source" }, { view: target, box, name: "target" }]
      .map(({ view, box, name }) => ({
        image: view.image,
        box,
        subject: `Zoom of the ${name}: ${formatBox(toOriginal(box, view))}`,
      })),
  );
}

/** Source, target and diff with the causes numbered, as a PNG file. */
export function overviewPng(analysis: Analysis): Uint8Array {
  return encodePng(drawOverview(overviewViews(analysis), numberedMarks(analysis)).image, 6);
}
