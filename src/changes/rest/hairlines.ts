// The last word on thin lines, between two programs. Each pixel of a pale line could be ringing, and each square of it
// too little to tell. But noise cancels along a line, and blur keeps the sum across it.
import { totalOf } from "../../align/rims.ts";
import { type Box, boxBetween, fullBox, grow, intersect } from "../../image/box.ts";
import { beyondBlends, colorGap, lumaOf, type Rgb } from "../../image/canvas.ts";
import { channelGap, luma } from "../../image/color.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import { acrossStep } from "../shapes/borders.ts";
import { SOFT } from "../side_effects.ts";
import { joinPatches, type Patch } from "./patch.ts";

/** A line is read in pieces of this length, at so many places in each. */
const PIECE = 24, SAMPLES = 6;
/** The sum is taken over so many pixels to each side. */
const REACH = 3, ACROSS = Array.from({ length: 2 * REACH + 1 }, (_, i) => i - REACH);
const NONE: Rgb = [0, 0, 0];

/** The pixels of an image along one axis, and across it. */
interface Strides {
  packed: Int32Array;
  along: number;
  across: number;
}

function stridesOf({ packed, image: { width } }: Raster, isLevel: boolean): Strides {
  return { packed, along: isLevel ? 1 : width, across: isLevel ? width : 1 };
}

/** The mean colour of a piece, and how far it varies along its length. */
interface Tone {
  mean: Rgb;
  spread: number;
}

function toneOf({ packed, along, across }: Strides, start: number, line: number): Tone {
  const first = start * along + line * across;
  let red = 0, green = 0, blue = 0, spread = 0;
  for (let i = 0; i < SAMPLES; i++) {
    // Even steps would take a dotted line for a solid one.
    const rgba = packed[first + (i * PIECE / SAMPLES + i % 2) * along];
    spread = Math.max(spread, channelGap(rgba, packed[first]));
    red += rgba & 255, green += rgba >> 8 & 255, blue += rgba >> 16 & 255;
  }
  return { mean: [red / SAMPLES, green / SAMPLES, blue / SAMPLES], spread };
}

/** How far the most distinct of some rows is from any blend of the first and the last. */
function ridgeOf(tones: Tone[]): number {
  return Math.max(...tones.map(({ mean }) => beyondBlends(mean, tones[0].mean, tones.at(-1)!.mean)));
}

/** How much more of some colour one image has across a line than an edge that lies a little off accounts for. */
function excessAt(images: Strides[], start: number, line: number, noise: NoiseModel): number {
  const isEven = ({ spread }: Tone): boolean => spread <= noise.levels;
  const ends = [-REACH, REACH].map((k) => images.map((image) => toneOf(image, start, line + k)));
  // The line must end within reach, in both, and may have a photograph on one side.
  if (ends.some(([own, other]) => colorGap(own.mean, other.mean) > noise.colorFloor + noise.loss)) return 0;
  if (!ends.some((both) => both.every(isEven))) return 0;
  const [own, other] = images.map((image) => ACROSS.map((k) => toneOf(image, start, line + k)));
  // A surface may be a little off as a whole.
  const differences = own.map(({ mean }, i) => other[i].mean.map((value, c) => value - mean[c]))
    .filter((difference) => colorGap(difference, NONE) > noise.colorFloor);
  const step = own.at(-1)!.mean.map((value, c) => value - own[0].mean[c]);
  const left = acrossStep(totalOf(differences), step, PARAMETERS.hairlineOffset);
  const contrast = Math.max(...own.slice(1).map(({ mean }, i) => colorGap(mean, own[i].mean)));
  // JPEG smears hue over an edge, and what that takes past the range of a channel is cut off.
  const beyondEdge = noise.loss > 0
    ? Math.abs(lumaOf(left)) - PARAMETERS.lossyHairlineShare * contrast
    : colorGap(left, NONE) - PARAMETERS.hairlineShare * contrast;
  // No blur makes a clean edge of a line, however strong the edge is. But JPEG and its seams make a line of an edge.
  const [a, b] = [own, other].map(ridgeOf);
  const sharp = noise.sharper === "source" ? a : b, rest = colorGap(left, NONE);
  // There, a line that both have is known by leaving over only a part of itself.
  const lacking = noise.loss > 0
    ? Math.min(sharp, 3 * rest - 2 * sharp)
    : Math.min(rest, Math.max(a, b) - 2 * Math.min(a, b));
  return Math.max([...own, ...other].every(isEven) ? beyondEdge : 0, PARAMETERS.loneLineShare * lacking);
}

/**
 * How far every sample of a piece is darker in one image than all that the other has within a line of it. The sum across
 * a shadow passes for an edge that lies a little off, but no edge darkens the second line from it.
 */
function shadeAt(images: Strides[], start: number, line: number): number {
  const lumaAt = ({ packed, along, across }: Strides, sample: number, by: number): number =>
    luma(packed[(start + sample * PIECE / SAMPLES + sample % 2) * along + (line + by) * across]);
  return Math.max(...[images, images.toReversed()].map(([own, other]) => {
    let least = Infinity;
    for (let i = 0; i < SAMPLES && least > 0; i++) {
      least = Math.min(
        least,
        Math.min(lumaAt(other, i, -1), lumaAt(other, i, 0), lumaAt(other, i, 1)) - lumaAt(own, i, 0),
      );
    }
    // A fine pattern comes out darker here and there too, but not beside an edge. Resampling darkens an edge's dark side.
    const darkest = Math.min(lumaAt(other, 0, -REACH), lumaAt(other, 0, REACH));
    return lumaAt(other, 0, 0) - darkest > Math.max(SOFT, least) ? least : 0;
  }));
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
      if (own === other || 2 * channelGap(own, other) < limit) return;
      // JPEG rings there as much.
      const isShaded = noise.loss === 0 && shadeAt(images, start, line) > limit;
      if (!isShaded && excessAt(images, start, line, noise) <= limit) return;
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
