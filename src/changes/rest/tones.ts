// The last word on a pair that two programs drew, when nothing else was found. A pale surface or a busy photograph may
// be far off at each pixel, since JPEG and resampling do as much. But neither changes the mean of a larger square.
import { sum } from "../../collections.ts";
import { type Box, fullBox, grow, intersect, type Point } from "../../image/box.ts";
import { channelGap, HUE_KEPT } from "../../image/color.ts";
import type { Edit } from "../edit.ts";
import { type Correspondence, STILL } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import { joinPatches, type Patch } from "./cells.ts";

/** The side of a square, and how far from its place it may lie in the other image. */
const SIDE = 8, PLAY = 2;
const PLAYS: Point[] = [-PLAY, 0, PLAY].flatMap((y) => [-PLAY, 0, PLAY].map((x) => ({ x, y })));

/** The mean red, green, blue and luminance of a square, without `trim` of its lightest and of its darkest rows. */
function toneAt({ image, packed }: Raster, { x: left, y: top }: Point, trim: number): number[] {
  const rows: number[][] = [];
  for (let y = top; y < top + SIDE; y++) {
    let red = 0, green = 0, blue = 0;
    for (let at = y * image.width + left, end = at + SIDE; at < end; at++) {
      red += packed[at] & 255, green += packed[at] >> 8 & 255, blue += packed[at] >> 16 & 255;
    }
    rows.push([red, green, blue, 0.299 * red + 0.587 * green + 0.114 * blue]);
  }
  const kept = rows.sort((a, b) => a[3] - b[3]).slice(trim, SIDE - trim);
  return [0, 1, 2, 3].map((channel) => sum(kept, (row) => row[channel]) / (kept.length * SIDE));
}

/** Whether the diagonal of a square is all but the same in both images. */
function isPlainlySame(source: Raster, target: Raster, x: number, y: number, limit: number): boolean {
  for (let k = 0; k < SIDE; k++) {
    const own = source.packed[(y + k) * source.image.width + x + k];
    if (channelGap(own, target.packed[(y + k) * target.image.width + x + k]) > limit) return false;
  }
  return true;
}

/** The areas whose tone differs, other than text, of which each program lays down another amount of ink. */
export function strayTones(found: Correspondence, noise: NoiseModel): Edit[] {
  const { source, target } = found, limit = noise.colorFloor + PARAMETERS.toneLevels, patches: Patch[] = [];
  const { width, height } = intersect(fullBox(source.image), fullBox(target.image));
  const beyond = (own: number[], others: number[][]): number =>
    Math.max(...own.map((value, channel) => {
      const range = others.map((other) => other[channel]), weight = noise.loss > 0 && channel < 3 ? HUE_KEPT : 1;
      return weight * Math.max(Math.min(...range) - value, value - Math.max(...range));
    }));
  const hasText = (box: Box): boolean =>
    source.grid.overlapping(grow(box, SIDE, PLAY)).some(({ kind, box }) => kind === "text" && box.height < 96);
  for (let y = PLAY; y + SIDE + PLAY <= height; y += SIDE) {
    for (let x = PLAY; x + SIDE + PLAY <= width; x += SIDE) {
      if (isPlainlySame(source, target, x, y, limit)) continue;
      const box = { x, y, width: SIDE, height: SIDE };
      if (hasText(box) || beyond(toneAt(source, box, 0), [toneAt(target, box, 0)]) <= limit) continue;
      // What hugs a line of text goes along as that drifts.
      const shifts = [STILL, ...found.neighbourShifts(box, "source").slice(0, 2)];
      const around = shifts.flatMap((by) => PLAYS.map((play) => ({ x: x + by.x + play.x, y: y + by.y + play.y })))
        .filter(({ x, y }) => x >= 0 && y >= 0 && x + SIDE <= width && y + SIDE <= height);
      // A program may leave a seam between two boxes, which shows in one row only.
      const strength = Math.min(
        ...[0, 1].map((trim) => beyond(toneAt(source, box, trim), around.map((at) => toneAt(target, at, trim)))),
      );
      if (strength > limit) patches.push({ box, pixels: 1, edged: 0, strength });
    }
  }
  const boxes = joinPatches(patches, 1, 1).filter(({ pixels }) => pixels >= PARAMETERS.toneSquares);
  const places = boxes.map(({ box }) => ({ source: box, target: box }));
  return places.length > 0 ? [{ what: "other", subject: "area", places }] : [];
}
