/** The design beside the fixed page, and the two laid over each other, with what is left boxed and numbered. */
import { encodePng } from "../../codecs/png_writer.ts";
import type { Shot } from "../design/surveyor.ts";
import { type Box, fullBox, intersect, translate } from "../image/box.ts";
import { scaled, shift, toBox } from "../image/edges.ts";
import { cloneImage, crop, type Image } from "../image/image.ts";
import { resample } from "../image/resample.ts";
import type { Mark } from "../render/marks.ts";
import { type InlinePicture, modelPictures } from "../render/model_pictures.ts";
import { drawOverview, type Views } from "../render/overview.ts";
import type { PageFinding } from "../results/match.ts";

const MOST_CAUSES = 12, MOST_MARKS = 8;

function blended(design: Image, page: Image): Image {
  const both = cloneImage(page), { width, height } = intersect(fullBox(design), fullBox(page));
  for (let y = 0; y < height; y++) {
    for (let i = 0, from = 4 * y * design.width, to = 4 * y * page.width; i < 4 * width; i++) {
      both.data[to + i] = design.data[from + i] + page.data[to + i] >> 1;
    }
  }
  return both;
}

export function drawMatch(
  design: Image,
  { image, clip, frame }: Shot,
  scale: number,
  findings: PageFinding[],
  wantsPictures: boolean,
  wantsOverview: boolean = false,
): { pictures?: InlinePicture[]; overview?: Uint8Array } {
  const framed = intersect(toBox(scaled(shift(frame, -clip[0], -clip[1]), scale)), fullBox(image)),
    step = Math.max(1, scale);
  const [source, target] = [design, crop(image, framed)].map((each) => resample(each, step)),
    views: Views = { source, target, diff: blended(source, target) };
  const zoom = scale / step,
    inView = ({ x, y, width, height }: Box): Box => toBox(scaled([x, y, x + width, y + height], zoom));
  const marks = findings.slice(0, MOST_CAUSES).flatMap(({ what, places }, i) =>
    places.slice(0, MOST_MARKS).map((place): Mark => ({
      kind: what === "removed" || what === "added" ? what : "changed",
      box: inView(
        what === "removed"
          ? place.source
          : translate(place.target, -Math.max(frame[0], clip[0]), -Math.max(frame[1], clip[1])),
      ),
      number: i + 1,
    }))
  );
  return {
    ...wantsPictures && { pictures: modelPictures(views, marks, { labels: ["design", "fixed page", "two overlaid"] }) },
    ...wantsOverview && { overview: encodePng(drawOverview(views, marks).image, 6) },
  };
}
