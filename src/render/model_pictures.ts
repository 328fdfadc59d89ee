import { flatten } from "../image/alpha.ts";
import { area, type Box, formatBox, fullBox, intersect, overlaps } from "../image/box.ts";
import { copyBox, createImage, type Image, packedPixels, readOnlyCrop } from "../image/image.ts";
import { resample } from "../image/resample.ts";
import { fitBudget } from "./byte_budget.ts";
import { type Crop, frameArea, planCrops } from "./crops.ts";
import type { ChangeMark } from "./marks.ts";
import { BACKDROP, drawOverview, OVERVIEW_SIDE, type Views } from "./overview.ts";

/** A picture sized for a model's context. */
export interface InlinePicture {
  /** What it shows, with its place and scale. */
  caption: string;
  /** The picture as a PNG file. */
  png: Uint8Array;
}

export interface PictureOptions {
  /** What to call the source, the target and the diff. */
  labels?: [string, string, string];
  /** Show only this area, and no overview. */
  only?: Box;
  /** Turns a box of one of the three views into the pixels that the reader knows. */
  place?: (box: Box, view: number) => Box;
}

interface UnencodedPicture {
  image: Image;
  subject: string;
  step: number;
}

function finish(drafts: UnencodedPicture[]): InlinePicture[] {
  return fitBudget(drafts.map((draft) => draft.image)).map(({ png, shrunk, quantized }, i) => {
    const step = drafts[i].step * shrunk;
    const scale = step === 1 ? "full size" : `${Number((100 / step).toPrecision(step < 1 ? 4 : 2))}% of full size`;
    return { caption: `${drafts[i].subject}, at ${scale}${quantized ? ", in 256 colours" : ""}.`, png };
  });
}

/** An overview of a comparison and, if that had to be scaled down, close views of its first changes. */
export function modelPictures(views: Views, marks: ChangeMark[], options: PictureOptions = {}): InlinePicture[] {
  const { labels = ["source", "target", "diff"], only, place = (box: Box): Box => box } = options;
  const images = [views.source, views.target, views.diff];
  const page = { width: Math.max(...images.map((i) => i.width)), height: Math.max(...images.map((i) => i.height)) };

  const closeViews = ({ box, step, topOnly }: Crop): UnencodedPicture[] => {
    const numbers = [...new Set(marks.flatMap((mark, i) => overlaps(mark.box, box) ? [mark.number ?? i + 1] : []))];
    const about = (topOnly ? ", the top of a taller area" : "") +
      (numbers.length > 0 ? `, with cause ${numbers.slice(0, 12).join(", ")}` : "");
    return images.flatMap((image, view) => {
      const own = intersect(box, fullBox(image));
      if (area(own) === 0) return [];
      const subject = `Crop of the ${labels[view]}: ${formatBox(place(own, view))}${about}`;
      return [{ image: flatten(resample(readOnlyCrop(image, own), step), BACKDROP), subject, step }];
    });
  };

  if (only) return finish(closeViews(frameArea(only, page)));
  const { image, step, stacked } = drawOverview(views, marks);
  const subject = `Overview of the ${labels.join(", ")} (${stacked ? "top to bottom" : "left to right"})` +
    (marks.length > 0 ? ", with the causes boxed and numbered" : "");
  return finish([{ image, subject, step }, ...(step > 1 ? planCrops(marks, page).flatMap(closeViews) : [])]);
}

/** A small part of an image is enlarged to about this side, by whole pixels. */
const ZOOM_SIDE = 768, MOST_ZOOM = 12;

function enlarge(image: Image, times: number): Image {
  const out = createImage(image.width * times, image.height * times),
    [from, to] = [packedPixels(image), packedPixels(out)];
  for (let i = 0; i < to.length; i++) {
    to[i] = from[(i / out.width / times | 0) * image.width + (i % out.width / times | 0)];
  }
  return out;
}

/** Parts of images at one scale, enlarged and unmarked. What lies outside its image shows as backdrop. */
export function zoomPictures(parts: { image: Image; box: Box; subject: string }[]): InlinePicture[] {
  const side = Math.max(parts[0].box.width, parts[0].box.height);
  const times = Math.max(1, Math.min(MOST_ZOOM, Math.floor(ZOOM_SIDE / side))),
    step = Math.max(1, side / OVERVIEW_SIDE);
  return finish(parts.map(({ image, box, subject }) => {
    const part = createImage(box.width, box.height), inside = intersect(box, fullBox(image));
    if (area(inside) > 0) copyBox(image, inside, part, inside.x - box.x, inside.y - box.y);
    return { image: enlarge(flatten(resample(part, step), BACKDROP), times), subject, step: step / times };
  }));
}

/** One image, scaled down to fit. */
export function singlePicture(image: Image, label: string): InlinePicture {
  const step = Math.max(1, image.width / OVERVIEW_SIDE, image.height / OVERVIEW_SIDE);
  const subject = `The ${label}, ${image.width}×${image.height}`;
  return finish([{ image: flatten(resample(image, step), BACKDROP), subject, step }])[0];
}
