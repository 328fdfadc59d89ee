/** A design with the items of its outline boxed and numbered. */
import { encodePng } from "../../../codecs/png_writer.ts";
import { flatten } from "../../image/alpha.ts";
import { type Box, formatBox, fullBox, intersect } from "../../image/box.ts";
import { scaled, shift, toBox, toEdges } from "../../image/edges.ts";
import { cloneImage, crop, type Image } from "../../image/image.ts";
import { resample } from "../../image/resample.ts";
import { fitBudget } from "../../render/byte_budget.ts";
import { type ChangeMark, drawMarks } from "../../render/marks.ts";
import type { InlinePicture } from "../../render/model_pictures.ts";
import { BACKDROP, OVERVIEW_SIDE } from "../../render/overview.ts";
import type { OutlineItem } from "../../results/inspection.ts";

/** A long design is cut into up to this many pictures, and shrunk if that is not enough. */
const MOST_PARTS = 4;
const CORNER = 20;
/** Marks have the colours of changes: blue for what holds things, orange for text and green for the rest. */
const MARK_KINDS: Partial<Record<OutlineItem["kind"], ChangeMark["kind"]>> = {
  box: "moved",
  area: "moved",
  text: "changed",
};

/** A box as wide as the picture has no room for a tag beside it, so only a point in its corner is marked. */
function markOf(box: Box, image: Image): Box {
  return box.width < image.width - CORNER
    ? box
    : { x: Math.max(0, box.x) + CORNER, y: Math.max(0, box.y) + CORNER, width: 0, height: 0 };
}

/** `view` is the part to show, in CSS pixels. */
export function drawOutline(
  design: Image,
  scale: number,
  view: Box,
  items: OutlineItem[],
  wants: { pictures: boolean; overview: boolean },
): { pictures?: InlinePicture[]; overview?: Uint8Array } {
  const part = crop(design, intersect(toBox(scaled(toEdges(view), scale)), fullBox(design)));
  const step = Math.max(1, scale / 2, part.width / OVERVIEW_SIDE, part.height / OVERVIEW_SIDE / MOST_PARTS),
    zoom = scale / step;
  const image = cloneImage(flatten(resample(part, step), BACKDROP));
  const marks = items.filter(({ kind, number }) => kind !== "group" && number > 1).map((
    { kind, box, number },
  ): ChangeMark => ({
    kind: MARK_KINDS[kind] ?? "added",
    box: markOf(toBox(scaled(shift(toEdges(box), -view.x, -view.y), zoom)), image),
    number,
  }));
  drawMarks(image, marks, () => true);
  const count = Math.ceil(image.height / OVERVIEW_SIDE), height = Math.ceil(image.height / count);
  const strips = Array.from(
    { length: count },
    (_, i) => intersect({ ...fullBox(image), y: i * height, height }, fullBox(image)),
  );
  const toPictures = (): InlinePicture[] =>
    fitBudget(strips.map((strip) => crop(image, strip))).map(({ png }, i) => ({
      caption: `The design's ${
        formatBox(toBox(shift(scaled(toEdges(strips[i]), 1 / zoom), view.x, view.y)))
      }, with its items numbered.`,
      png,
    }));
  return { ...wants.pictures && { pictures: toPictures() }, ...wants.overview && { overview: encodePng(image, 6) } };
}
