/** The design beside the fixed page, and the two laid over each other, with what is left boxed and numbered. */
import { encodePng } from "../../codecs/png_writer.ts";
import { sum } from "../collections.ts";
import type { Shot } from "../design/surveyor.ts";
import { type Box, fullBox, intersect, translate } from "../image/box.ts";
import { scaled, shift, toBox } from "../image/edges.ts";
import { cloneImage, copyBox, createImage, crop, fillBox, type Image } from "../image/image.ts";
import { resample } from "../image/resample.ts";
import { fitBudget } from "../render/byte_budget.ts";
import type { ChangeMark } from "../render/marks.ts";
import { type InlinePicture, modelPictures } from "../render/model_pictures.ts";
import { BACKDROP, drawOverview, type Views } from "../render/overview.ts";
import type { PageFinding } from "../results/match.ts";

const MOST_MARKS = 8, GUTTER = 24;

function blended(design: Image, page: Image): Image {
  const both = cloneImage(page), { width, height } = intersect(fullBox(design), fullBox(page));
  for (let y = 0; y < height; y++) {
    for (let i = 0, from = 4 * y * design.width, to = 4 * y * page.width; i < 4 * width; i++) {
      both.data[to + i] = design.data[from + i] + page.data[to + i] >> 1;
    }
  }
  return both;
}

/** One design, the page with the fixes, and what is left, each with its number among the result's causes. */
export interface FixedFrame {
  design: Image;
  shot: Shot;
  scale: number;
  findings: [PageFinding, number][];
}

function marked({ design, shot: { image, clip, frame }, scale, findings }: FixedFrame): [Views, ChangeMark[]] {
  const framed = intersect(toBox(scaled(shift(frame, -clip[0], -clip[1]), scale)), fullBox(image)),
    step = Math.max(1, scale);
  const [source, target] = [design, crop(image, framed)].map((each) => resample(each, step)),
    views: Views = { source, target, diff: blended(source, target) };
  const zoom = scale / step,
    inView = ({ x, y, width, height }: Box): Box => toBox(scaled([x, y, x + width, y + height], zoom));
  const marks = findings.flatMap(([{ what, places }, number]) =>
    places.slice(0, MOST_MARKS).map((place): ChangeMark => ({
      kind: what === "removed" || what === "added" ? what : "changed",
      box: inView(
        what === "removed"
          ? place.source
          : translate(place.target, -Math.max(frame[0], clip[0]), -Math.max(frame[1], clip[1])),
      ),
      number,
    }))
  );
  return [views, marks];
}

function stacked(images: Image[]): Image {
  const height = sum(images, ({ height }) => height + GUTTER) - GUTTER;
  const sheet = createImage(Math.max(...images.map(({ width }) => width)), height);
  fillBox(sheet, fullBox(sheet), BACKDROP);
  images.reduce((y, image) => (copyBox(image, fullBox(image), sheet, 0, y), y + image.height + GUTTER), 0);
  return sheet;
}

/** Several frames share one reply's bytes, so each gets only its overview. */
function inlinePictures(frames: [Views, ChangeMark[]][]): InlinePicture[] {
  if (frames.length === 1) return modelPictures(...frames[0], { labels: ["design", "fixed page", "two overlaid"] });
  return fitBudget(frames.map((frame) => drawOverview(...frame).image)).map(({ png }, i) => ({
    caption: `Overview of design ${i + 1}, the fixed page and the two overlaid, with the causes boxed and numbered.`,
    png,
  }));
}

export function drawMatch(
  fixed: FixedFrame[],
  wantsPictures: boolean,
  wantsOverview: boolean = false,
): { pictures?: InlinePicture[]; overview?: Uint8Array } {
  const frames = fixed.map(marked);
  return {
    ...wantsPictures && { pictures: inlinePictures(frames) },
    ...wantsOverview && { overview: encodePng(stacked(frames.map((frame) => drawOverview(...frame).image)), 6) },
  };
}
