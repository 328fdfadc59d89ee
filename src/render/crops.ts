import { area, bottomEdge, type Box, fullBox, grow, intersect, type Size, union } from "../image/box.ts";
import type { ChangeMark } from "./marks.ts";

/** A part of the page to show closely. */
export interface Crop {
  box: Box;
  /** Page pixels to one picture pixel: 1, or more for an area that is too wide. */
  step: number;
  /** The area goes on below the box. */
  topOnly: boolean;
}

const MARGIN = 32;
const MAX_WIDTH = 1280;
const MAX_HEIGHT = 1024;
const MAX_CROPS = 3;
/** Each crop is shown in three views, and all of those together get 2,000,000 pixels. */
const PIXELS_PER_VIEW = Math.floor(2_000_000 / 3);
/** Changes with no more rows than this between them share a crop. */
const NEARBY = 96;

/** Frames an area of the page: as wide as the page, up to a limit, and within `pixels` for one view. */
export function frameArea(wanted: Box, page: Size, pixels: number = PIXELS_PER_VIEW): Crop {
  const inside = intersect(wanted, fullBox(page));
  const step = Math.max(1, Math.ceil(inside.width / MAX_WIDTH));
  const width = Math.min(page.width, step * MAX_WIDTH);
  const x = Math.max(0, Math.min(page.width - width, inside.x - Math.floor((width - inside.width) / 2)));
  const rows = Math.min(MAX_HEIGHT, Math.floor(pixels / Math.ceil(width / step)));
  const height = Math.min(inside.height, step * rows);
  return { box: { x, y: inside.y, width, height }, step, topOnly: height < inside.height };
}

function canShare(a: Box, b: Box): boolean {
  const both = union(a, b);
  const apart = Math.max(a.y - bottomEdge(b), b.y - bottomEdge(a));
  return apart <= NEARBY && both.width <= Math.max(MAX_WIDTH, a.width) &&
    both.height <= Math.max(PIXELS_PER_VIEW / MAX_WIDTH, a.height);
}

/** Chooses what to show closely: changes before moves, with neighbours together. */
export function planCrops(marks: ChangeMark[], page: Size): Crop[] {
  const areas: Box[] = [];
  for (const { box } of marks.toSorted((a, b) => Number(a.kind === "moved") - Number(b.kind === "moved"))) {
    const wanted = intersect(grow(box, MARGIN), fullBox(page));
    const shared = areas.findIndex((other) => canShare(other, wanted));
    if (shared >= 0) areas[shared] = union(areas[shared], wanted);
    else if (areas.length < MAX_CROPS && area(wanted) > 0) areas.push(wanted);
  }
  // The shortest areas are served first, so that what they leave over goes to the tall ones.
  const crops = new Map<Box, Crop>();
  let left = PIXELS_PER_VIEW;
  for (const wanted of areas.toSorted((a, b) => a.height - b.height)) {
    const crop = frameArea(wanted, page, left / (areas.length - crops.size));
    left -= Math.ceil(crop.box.width / crop.step) * Math.ceil(crop.box.height / crop.step);
    crops.set(wanted, crop);
  }
  return areas.map((wanted) => crops.get(wanted)!);
}
