// The last word on the colour of text in a JPEG. That smears the hue of a thin stroke into its ground, and keeps the sum.
// A rasteriser only adds ink or takes some away, so what the sums differ by across the direction of the ink is other paint.
import { area, type Box, contains, fullBox, grow, union } from "../../image/box.ts";
import { contrast, hueOf, type Rgb } from "../../image/canvas.ts";
import { channelGap, medianColor } from "../../image/color.ts";
import { type Correspondence, OTHER } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import { colorsAround } from "../segment/ground.ts";
import type { Raster } from "../segment/scene.ts";
import { hueBeyond } from "../shapes/borders.ts";

/** How far the hue is smeared. */
const SMEAR = 3;
/** A line lies no further from its place. */
const PLAY = 6;
/** A lower mark is no text. */
const SHORTEST = 7;

/** The sum of a box's colours, and the one that is furthest from its ground. */
function survey({ image, packed }: Raster, box: Box, ground: number): { total: Rgb; strongest: number } {
  let red = 0, green = 0, blue = 0, strongest = ground, most = 0;
  for (let y = box.y; y < box.y + box.height; y++) {
    for (let at = y * image.width + box.x, end = at + box.width; at < end; at++) {
      const rgba = packed[at], gap = channelGap(rgba, ground);
      red += rgba & 255, green += rgba >> 8 & 255, blue += rgba >> 16 & 255;
      if (gap > most) strongest = rgba, most = gap;
    }
  }
  return { total: [red, green, blue], strongest };
}

/** The lines whose mean colour differs by more than their amount of ink accounts for. */
export function strayHues(found: Correspondence, { loss, sharper }: NoiseModel): Box[] {
  if (loss === 0) return [];
  return found.pairs.flatMap(({ objects: [{ kind }], source, target }) => {
    const line = union(source, target), box = grow(line, SMEAR);
    const isInView = [found.source, found.target].every(({ image }) => contains(fullBox(image), box));
    if (kind !== "text" || source.height < SHORTEST || source.width < 2 * source.height) return [];
    if (!isInView || line.height > source.height + PLAY) return [];
    const ground = medianColor(colorsAround(found[sharper], box));
    const [sharp, smeared] = [sharper, OTHER[sharper]].map((side) => survey(found[side], box, ground));
    const total = sharp.total.map((value, c) => value - smeared.total[c]), ink = contrast(sharp.strongest, ground);
    const stray = hueBeyond(total, ink) / area(source);
    // Smeared hue can take a channel past its range, and what is cut off there is lost from the sum.
    return stray > PARAMETERS.strayHue + PARAMETERS.lostHue * hueOf(ink) ? line : [];
  });
}
