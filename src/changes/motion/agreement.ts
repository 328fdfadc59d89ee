// Whether the target shows a part of the source, but for noise.
import {
  area,
  bottomEdge,
  type Box,
  fullBox,
  grow,
  intersect,
  type Point,
  rightEdge,
  translate,
} from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import { beyondRange } from "../../pixels/neighbourhood.ts";
import type { NoiseModel } from "../noise/model.ts";
import type { Raster } from "../segment/scene.ts";
import type { Side } from "../edit.ts";
import { type Correspondence, OTHER } from "./correspondence.ts";

const MOST_SAMPLES = 1500;
/** A thing agrees if noise accounts for all but this share of its pixels. */
export const AGREEING = 0.02;

/** Whether a box of one image is in the other where its nearest neighbour says, and so needs no other account. */
export function isInPlace(found: Correspondence, side: Side, box: Box, noise: NoiseModel): boolean {
  return disagreement(found[side], found[OTHER[side]], box, found.likelyShifts(box, side)[0], noise).share <= AGREEING;
}

/** Of pixels from all over a box: the share that noise does not account for, and how far off they are in the mean. */
export function disagreement(
  source: Raster,
  target: Raster,
  box: Box,
  { x: dx, y: dy }: Point,
  { levels, share, loss = 0 }: Pick<NoiseModel, "levels" | "share"> & { loss?: number },
): { share: number; mean: number } {
  const shared = intersect(
    intersect(box, grow(fullBox(source.image), -1)),
    translate(grow(fullBox(target.image), -1), -dx, -dy),
  );
  const stride = 1 + Math.floor(Math.sqrt(area(shared) / MOST_SAMPLES)),
    [own, other] = [source.image.width, target.image.width];
  let count = 0, wrong = 0, total = 0;
  for (let y = shared.y; y < bottomEdge(shared); y += stride) {
    for (let x = shared.x + y % stride; x < rightEdge(shared); x += stride, count++) {
      const here = y * own + x,
        there = (y + dy) * other + x + dx,
        gap = channelGap(source.packed[here], target.packed[there]);
      total += gap;
      if (
        gap > levels &&
        Math.max(
            beyondRange(source.packed[here], target.packed, there, other, share, loss > 0),
            beyondRange(target.packed[there], source.packed, here, own, share, loss > 0),
          ) > levels
      ) wrong++;
    }
  }
  return count > 0 && 3 * area(shared) >= area(box)
    ? { share: wrong / count, mean: total / count }
    : { share: 1, mean: 255 };
}
