// The last word on a pair that two programs drew. A pale surface or a busy photograph may be far off at each pixel, since
// JPEG and resampling do as much. But neither changes the mean of a larger square, and an edge that lies a little off only
// takes that towards the mean beside it.
import { type Box, fullBox, grow, intersect, type Point } from "../../image/box.ts";
import { beyondBlends, lumaOf, type Rgb } from "../../image/canvas.ts";
import { channelGap } from "../../image/color.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import { isIllustration } from "../motion/follow.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import type { SceneObject } from "../segment/object.ts";
import type { Raster } from "../segment/scene.ts";
import { joinPatches, type Patch } from "./patch.ts";

/** The side of a square, and how far from its place it may lie in the other image. */
const SIDE = 8, PLAY = 2;
const PLAYS: Point[] = [-PLAY, 0, PLAY].flatMap((y) => [-PLAY, 0, PLAY].map((x) => ({ x, y })));

function toneAt({ image, packed }: Raster, left: number, top: number): Rgb {
  let red = 0, green = 0, blue = 0;
  for (let y = top; y < top + SIDE; y++) {
    for (let at = y * image.width + left, end = at + SIDE; at < end; at++) {
      red += packed[at] & 255, green += packed[at] >> 8 & 255, blue += packed[at] >> 16 & 255;
    }
  }
  return [red / SIDE ** 2, green / SIDE ** 2, blue / SIDE ** 2];
}

/** Whether the diagonal of a square is all but the same in both images. */
function isPlainlySame(source: Raster, target: Raster, x: number, y: number, limit: number): boolean {
  for (let k = 0; k < SIDE; k++) {
    const own = source.packed[(y + k) * source.image.width + x + k];
    if (channelGap(own, target.packed[(y + k) * target.image.width + x + k]) > limit) return false;
  }
  return true;
}

/** JPEG keeps luminance and hue apart, and puts the edge of each in a place of its own. */
const LOSSY_PARTS: ((tone: Rgb) => number[])[] = [
  (tone) => [lumaOf(tone)],
  (tone) => tone.map((value) => PARAMETERS.toneHue * (value - lumaOf(tone))),
];

/** The areas whose tone differs, other than text, of which each program lays down another amount of ink. */
export function strayTones(found: Correspondence, noise: NoiseModel): Box[] {
  const { source, target } = found, limit = noise.colorFloor + PARAMETERS.toneLevels, patches: Patch[] = [];
  const { width, height } = intersect(fullBox(source.image), fullBox(target.image));
  const parts = noise.loss > 0 ? LOSSY_PARTS : [(tone: Rgb): Rgb => tone];
  const isText = (object: SceneObject): boolean =>
    object.kind === "text" && (object.box.height < 96 || !isIllustration(object.box, found.of(object)?.fit));
  const hasText = (box: Box): boolean => source.grid.overlapping(grow(box, SIDE, PLAY)).some(isText);
  const isInView = (x: number, y: number): boolean =>
    x >= PLAY && y >= PLAY && x + SIDE + PLAY <= width && y + SIDE + PLAY <= height;
  const isNear = (own: Rgb, x: number, y: number): boolean => {
    const middle = toneAt(target, x, y);
    return parts.every((part) =>
      PLAYS.some((by) => beyondBlends(part(own), part(middle), part(toneAt(target, x + by.x, y + by.y))) <= limit)
    );
  };
  for (let y = PLAY; isInView(PLAY, y); y += SIDE) {
    for (let x = PLAY; isInView(x, y); x += SIDE) {
      if (isPlainlySame(source, target, x, y, limit)) continue;
      const box = { x, y, width: SIDE, height: SIDE };
      if (hasText(box)) continue;
      const own = toneAt(source, x, y);
      if (isNear(own, x, y)) continue;
      // What hugs a line of text goes along as that drifts.
      const isDrift = found.neighbourShifts(box, "source").slice(0, 2).some((by) =>
        isInView(x + by.x, y + by.y) && isNear(own, x + by.x, y + by.y)
      );
      if (!isDrift) patches.push({ box, pixels: 1, edged: 0, strength: limit });
    }
  }
  return joinPatches(patches, 1, 1).flatMap(({ box, pixels }) => pixels >= PARAMETERS.toneSquares ? box : []);
}
