import { flatten } from "../image/alpha.ts";
import { fullBox, scaleBox, type Size } from "../image/box.ts";
import { rgb } from "../image/color.ts";
import { copyBox, createImage, fillBox, type Image } from "../image/image.ts";
import { resampleAll } from "../image/resample.ts";
import { type ChangeMark, drawMarks } from "./marks.ts";

/** The three views of a comparison. They share their top left corner and their scale. */
export interface Views {
  source: Image;
  target: Image;
  diff: Image;
}

export interface Overview {
  image: Image;
  /** Pixels of the views to one pixel of the overview; 1 is full size. */
  step: number;
  stacked: boolean;
}

/** Models scale larger pictures down themselves, less carefully. */
export const OVERVIEW_SIDE = 1568;
const GUTTER = 12;
/** Shows behind transparency and between the panels. */
export const BACKDROP: number = rgb(120, 124, 132);

function stepToFit(panel: Size, columns: number, rows: number): number {
  const room = (count: number): number => Math.floor((OVERVIEW_SIDE - (count - 1) * GUTTER) / count);
  return Math.max(1, panel.width / room(columns), panel.height / room(rows));
}

/** Source, target and diff on one sheet, side by side or stacked as shows them larger, with the changes numbered. */
export function drawOverview({ source, target, diff }: Views, marks: ChangeMark[]): Overview {
  const largest = { width: Math.max(source.width, target.width), height: Math.max(source.height, target.height) };
  const stacked = stepToFit(largest, 1, 3) < stepToFit(largest, 3, 1);
  const step = stacked ? stepToFit(largest, 1, 3) : stepToFit(largest, 3, 1);
  const panels = resampleAll([source, target, diff], step).map((view) => flatten(view, BACKDROP));
  const scaled = marks.map((mark) => ({ ...mark, box: scaleBox(mark.box, 1 / step) }));
  panels.forEach((panel, i) => drawMarks(panel, scaled, ({ kind }) => i === 2 || (kind === "removed") === (i === 0)));
  const width = Math.max(...panels.map((panel) => panel.width));
  const height = Math.max(...panels.map((panel) => panel.height));
  const image = stacked ? createImage(width, 3 * height + 2 * GUTTER) : createImage(3 * width + 2 * GUTTER, height);
  fillBox(image, fullBox(image), BACKDROP);
  panels.forEach((panel, i) => {
    copyBox(panel, fullBox(panel), image, stacked ? 0 : i * (width + GUTTER), stacked ? i * (height + GUTTER) : 0);
  });
  return { image, step, stacked };
}
