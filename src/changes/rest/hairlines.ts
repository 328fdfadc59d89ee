// The last word on thin lines, between two programs. Each pixel of a pale line could be ringing, and each square of it
// too little to tell. But noise cancels along a line, and blur keeps the sum across it.
import { type Box, boxBetween, fullBox, grow, intersect } from "../../image/box.ts";
import { colorGap, lumaOf, type Rgb } from "../../image/canvas.ts";
import { channelGap } from "../../image/color.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import { acrossStep } from "../shapes/borders.ts";
import { joinPatches, type Patch } from "./patch.ts";

/** A line is read in pieces of this length, at so many places in each. */
const PIECE = 24, SAMPLES = 6;
/** The sum is taken over so many pixels to each side. */
const REACH = 3;

/** The pixels of an image along one axis, and across it. */
interface Strides {
  packed: Int32Array;
  along: number;
  across: number;
}

function stridesOf({ packed, image: { width } }: Raster, isLevel: boolean): Strides {
  return { packed, along: isLevel ? 1 : width, across: isLevel ? width : 1 };
}

/** The mean colour of a piece, unless it varies by more than `limit` along its length. */
function toneOf({ packed, along, across }: Strides, start: number, line: number, limit: number): Rgb | undefined {
  const first = start * along + line * across;
  let red = 0, green = 0, blue = 0;
  for (let i = 0; i < SAMPLES; i++) {
    // Even steps would take a dotted line for a solid one.
    const rgba = packed[first + (i * PIECE / SAMPLES + i % 2) * along];
    if (channelGap(rgba, packed[first]) > limit) return undefined;
    red += rgba & 255, green += rgba >> 8 & 255, blue += rgba >> 16 & 255;
  }
  return [red / SAMPLES, green / SAMPLES, blue / SAMPLES];
}

/** How much more of some colour one image has across a line than an edge that lies a little off accounts for. */
function excessAt(images: Strides[], start: number, line: number, noise: NoiseModel): number {
  const total = [0, 0, 0], step = [0, 0, 0];
  let contrast = 0;
  for (let k = -REACH, before: Rgb | undefined; k <= REACH; k++) {
    const [own, other] = images.map((image) => toneOf(image, start, line + k, noise.levels));
    // The line must end within reach, in both.
    if (!own || !other || (Math.abs(k) === REACH && colorGap(own, other) > noise.colorFloor + noise.loss)) return 0;
    contrast = Math.max(contrast, colorGap(own, before ?? own)), before = own;
    // A surface may be a little off as a whole.
    const differs = colorGap(own, other) > noise.colorFloor;
    for (let c = 0; c < 3; c++) {
      if (differs) total[c] += other[c] - own[c];
      if (Math.abs(k) === REACH) step[c] += Math.sign(k) * own[c];
    }
  }
  const left = acrossStep(total, step, PARAMETERS.hairlineOffset);
  // JPEG smears hue over an edge, and what that takes past the range of a channel is cut off.
  return noise.loss > 0
    ? Math.abs(lumaOf(left)) - PARAMETERS.lossyHairlineShare * contrast
    : colorGap(left, [0, 0, 0]) - PARAMETERS.hairlineShare * contrast;
}

/** The straight lines that differ, other than in text. */
export function strayHairlines({ source, target }: Correspondence, noise: NoiseModel): Box[] {
  const { width, height } = intersect(fullBox(source.image), fullBox(target.image));
  const limit = PARAMETERS.hairlineLevels + PARAMETERS.hairlineLevelsPerLoss * noise.loss;
  return [true, false].flatMap((isLevel) => {
    const images = [source, target].map((raster) => stridesOf(raster, isLevel)), [a, b] = images;
    const [length, count] = isLevel ? [width, height] : [height, width], patches: Patch[] = [];
    const compare = (start: number, line: number): void => {
      const own = a.packed[start * a.along + line * a.across], other = b.packed[start * b.along + line * b.across];
      if (own === other || 2 * channelGap(own, other) < limit || excessAt(images, start, line, noise) <= limit) return;
      const box = isLevel
        ? boxBetween(start, line, start + PIECE, line + 1)
        : boxBetween(line, start, line + 1, start + PIECE);
      if (!source.grid.overlapping(grow(box, REACH)).some(({ kind }) => kind === "text")) {
        patches.push({ box, pixels: 1, edged: 1, strength: limit });
      }
    };
    // In the order of memory, which is several times quicker.
    for (let y = 0; y < height; y += isLevel ? 1 : PIECE) {
      for (let x = 0; x < width; x += isLevel ? PIECE : 1) {
        const start = isLevel ? x : y, line = isLevel ? y : x;
        if (start + PIECE <= length && line > REACH && line + REACH + 1 < count) compare(start, line);
      }
    }
    return joinPatches(patches, PIECE, PIECE).map(({ box }) => box)
      .filter((box) => (isLevel ? box.width : box.height) >= PARAMETERS.shortestHairline);
  });
}
