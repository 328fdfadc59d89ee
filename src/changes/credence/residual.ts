// How much differs in a place and around it, at three scales. Noise fades as the scale grows, and is as strong around a
// place as in it. An edit is neither.
import { sum } from "../../collections.ts";
import { area, type Box, contains, fullBox, grow, intersect, type Point, translate } from "../../image/box.ts";
import { luma } from "../../image/color.ts";
import type { Side } from "../edit.ts";
import type { Raster } from "../segment/scene.ts";

/** The sides of the squares whose means are compared. */
const SIDES = [2, 4, 10];
/** About how many squares of each size stand for a place, and how far its surroundings reach. */
const SQUARES = 300, AROUND = 28;
/** Means that are no more than this many levels apart are alike. */
const ALIKE = 3;

type Tone = [luminance: number, red: number, blue: number];

function toneAt({ image, packed }: Raster, left: number, top: number, side: number): Tone {
  let light = 0, red = 0, blue = 0;
  for (let y = top; y < top + side; y++) {
    for (let at = y * image.width + left, end = at + side; at < end; at++) {
      light += luma(packed[at]), red += packed[at] & 255, blue += packed[at] >> 16 & 255;
    }
  }
  return [light / side ** 2, (red - light) / side ** 2, (blue - light) / side ** 2];
}

/** How far a tone is from all that an image has within a pixel of a place: in luminance, and in hue. */
function excessOf(own: Tone, raster: Raster, x: number, y: number, side: number): [number, number] {
  const low = toneAt(raster, x, y, side), high = [...low];
  const beyond = (c: number): number => Math.max(0, low[c] - own[c], own[c] - high[c]);
  for (let k = 0; k < 9 && Math.max(beyond(0), beyond(1), beyond(2)) > ALIKE; k++) {
    const tone = toneAt(raster, x + k % 3 - 1, y + (k / 3 | 0) - 1, side);
    for (let c = 0; c < 3; c++) low[c] = Math.min(low[c], tone[c]), high[c] = Math.max(high[c], tone[c]);
  }
  return [beyond(0), Math.max(beyond(1), beyond(2))];
}

/** Means over the squares of a region, but for the first two, which are the most at any. */
type Tally = Record<"light" | "hue" | "mean" | "share" | "net" | "netHue" | "grain" | "otherGrain", number>;

function tallyOf({ source, target }: Record<Side, Raster>, box: Box, shift: Point, side: number, hole?: Box): Tally {
  const tally = { light: 0, hue: 0, mean: 0, share: 0, net: 0, netHue: 0, grain: 0, otherGrain: 0 };
  const shared = intersect(fullBox(source.image), translate(fullBox(target.image), -shift.x, -shift.y));
  const { x: left, y: top, width, height } = intersect(grow(box, side >> 1), grow(shared, -1));
  const stride = Math.max(side >> 1, Math.ceil(Math.sqrt(area({ width, height }) / SQUARES)));
  let count = 0;
  for (let y = top; y + side <= top + height; y += Math.min(stride, 1 + (height >> 2))) {
    for (let x = left; x + side <= left + width; x += Math.min(stride, 1 + (width >> 2))) {
      if (hole && contains(grow(hole, side), { x, y, width: side, height: side })) continue;
      const u = x + shift.x, v = y + shift.y, own = toneAt(source, x, y, side), other = toneAt(target, u, v, side);
      const [light, hue] = excessOf(own, target, u, v, side);
      tally.light = Math.max(tally.light, light), tally.hue = Math.max(tally.hue, hue);
      tally.mean += light, tally.share += Number(Math.max(light, hue) > 2 * ALIKE);
      tally.net += own[0] - other[0], tally.netHue += own[1] - other[1] - own[2] + other[2];
      tally.grain += Math.abs(own[0] - toneAt(source, x + 1, y + 1, side)[0]);
      tally.otherGrain += Math.abs(other[0] - toneAt(target, u + 1, v + 1, side)[0]);
      count++;
    }
  }
  for (const name of ["mean", "share", "net", "netHue", "grain", "otherGrain"] as const) {
    tally[name] = Math.abs(tally[name]) / (count || 1);
  }
  return tally;
}

/** The measures of a box of the source, under whichever of some shifts leaves least. */
export function residualOf(images: Record<Side, Raster>, box: Box, shifts: Point[]): Record<string, number> {
  const tried = shifts.map((shift) => ({ shift, tally: tallyOf(images, box, shift, SIDES[1]) }));
  const { shift, tally: middle } = tried.reduce((a, b) => b.tally.mean < a.tally.mean ? b : a);
  const measures: Record<string, number> = { worstShift: Math.log1p(sum(tried, ({ tally }) => tally.mean)) };
  const around = tallyOf(images, grow(box, AROUND), shift, SIDES[1], grow(box, 2));
  for (const side of SIDES) {
    const { light, hue, mean, share } = side === SIDES[1] ? middle : tallyOf(images, box, shift, side);
    measures[`light${side}`] = Math.log1p(light), measures[`hue${side}`] = Math.log1p(hue);
    measures[`mean${side}`] = Math.log1p(mean), measures[`share${side}`] = Math.sqrt(share);
  }
  return {
    ...measures,
    net: Math.log1p(middle.net),
    netHue: Math.log1p(middle.netHue),
    grain: Math.log1p(Math.max(middle.grain, middle.otherGrain)),
    grainGap: Math.abs(Math.log((1 + middle.grain) / (1 + middle.otherGrain))),
    lightAround: Math.log1p(around.light),
    hueAround: Math.log1p(around.hue),
    meanAround: Math.log1p(around.mean),
    grainAround: Math.log1p(around.grain),
  };
}
