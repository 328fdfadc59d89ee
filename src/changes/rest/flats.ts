// Two programs differ along edges and in fine detail. Where one image is flat, it has nothing to smooth or to put a little
// off, so a pale corner or a thin arc in the other counts, which the tone of a larger square would dilute.
import { type Box, fullBox, grow, intersect } from "../../image/box.ts";
import { channelGap, luma } from "../../image/color.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import { joinPatches, type Patch } from "./patch.ts";

/** So many pixels say enough of where they are. */
const MOST_PLACED = 2000;

function isAllAround({ image, packed }: Raster, x: number, y: number, test: (rgba: number) => boolean): boolean {
  const reach = PARAMETERS.flatReach;
  for (let v = y - reach; v <= y + reach; v++) {
    for (let u = x - reach; u <= x + reach; u++) if (!test(packed[v * image.width + u])) return false;
  }
  return true;
}

function standsOut(own: Raster, flat: Raster, x: number, y: number, { colorFloor, levels, loss }: NoiseModel): boolean {
  const color = own.packed[y * own.image.width + x], ground = flat.packed[y * flat.image.width + x];
  // A JPEG rings where the other image is flat, and its hues run further still.
  const step = luma(color) - luma(ground), gap = loss > 0 ? Math.abs(step) : channelGap(color, ground);
  return gap > Math.max(colorFloor + PARAMETERS.flatLevels, own.loss > 0 ? levels : 0) &&
    isAllAround(flat, x, y, (rgba) => channelGap(rgba, ground) <= colorFloor) &&
    // A pattern that is too fine for one program lies on both sides of the colour that it draws.
    isAllAround(own, x, y, (rgba) => Math.sign(step) * (luma(ground) - luma(rgba)) <= gap / 3);
}

/** The areas that differ and are flat in one image, other than in text, whose strokes drift. */
export function strayFlats(found: Correspondence, noise: NoiseModel): Box[] {
  const { source, target } = found, [a, b] = [source.image, target.image], patches: Patch[] = [];
  const { width, height } = intersect(fullBox(a), fullBox(b)), { flatReach: reach, flatLevels } = PARAMETERS;
  for (let y = reach; y < height - reach && patches.length < MOST_PLACED; y++) {
    for (let x = reach; x < width - reach; x++) {
      const own = source.packed[y * a.width + x], other = target.packed[y * b.width + x];
      if (own === other || channelGap(own, other) <= flatLevels) continue;
      if (!standsOut(source, target, x, y, noise) && !standsOut(target, source, x, y, noise)) continue;
      const box = { x, y, width: 1, height: 1 };
      if (source.grid.overlapping(grow(box, 8, 3)).some(({ kind }) => kind === "text")) continue;
      // What hugs a line of text goes along as that drifts.
      if (found.neighbourShifts(box, "source").slice(0, 2).some((by) => Math.hypot(by.x, by.y) >= reach)) continue;
      patches.push({ box, pixels: 1, edged: 0, strength: flatLevels });
    }
  }
  return joinPatches(patches, 1, 1).flatMap(({ box, pixels }) => pixels >= PARAMETERS.flatPixels ? grow(box, 1) : []);
}
