// The last word on a JPEG of what the same rasteriser drew. JPEG rounds the coarse luminance of each block by little, so
// where most lines of text keep theirs, a square that does not has changed, whatever it shows.
import { type Box, fullBox, intersect } from "../../image/box.ts";
import { channelGap, luma } from "../../image/color.ts";
import type { Correspondence, Pair } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import { inkOf } from "../text/ink.ts";
import { joinPatches, type Patch } from "./patch.ts";

const SIDE = 4;
/** Text with less contrast than this stays within JPEG's bounds whoever draws it. */
const TELLING = 100;

/** The squares of a box whose mean luminance differs by more than JPEG makes it. */
function straySquares({ source, target }: Correspondence, box: Box, loss: number): Patch[] {
  const shared = intersect(box, intersect(fullBox(source.image), fullBox(target.image))), patches: Patch[] = [];
  const [a, b] = [source.packed, target.packed], limit = PARAMETERS.jpegLevels + PARAMETERS.jpegLevelsPerLoss * loss;
  for (let y = shared.y; y + SIDE <= shared.y + shared.height; y += SIDE) {
    for (let x = shared.x; x + SIDE <= shared.x + shared.width; x += SIDE) {
      let total = 0, hue = 0;
      for (let v = y; v < y + SIDE; v++) {
        for (let i = v * source.image.width + x, j = v * target.image.width + x, end = i + SIDE; i < end; i++, j++) {
          if (a[i] === b[j]) continue;
          const lighter = luma(a[i]) - luma(b[j]);
          total += lighter, hue = Math.max(hue, channelGap(a[i], b[j]) - Math.abs(lighter));
        }
      }
      // Smeared hue can take a channel past its range, and what is cut off there changes the luminance.
      const strength = Math.abs(total) / SIDE ** 2 - PARAMETERS.clippedHue * hue;
      if (strength > limit) patches.push({ box: { x, y, width: SIDE, height: SIDE }, pixels: 1, edged: 1, strength });
    }
  }
  return patches;
}

export function beyondJpeg(found: Correspondence, { loss }: NoiseModel): Box[] {
  const isTelling = ({ fit, source, objects: [line] }: Pair): boolean =>
    fit !== undefined && source.width >= 3 * source.height &&
    inkOf(found.source, line).peaks.some((peak) => peak >= TELLING);
  const lines = loss > 0 ? found.pairs.filter(isTelling) : [];
  const steady = lines.filter(({ source }) => straySquares(found, source, loss).length === 0);
  if (steady.length < 2 || 2 * steady.length < lines.length) return [];
  return joinPatches(straySquares(found, fullBox(found.source.image), loss), SIDE, SIDE)
    .flatMap(({ box, pixels }) => pixels > 1 ? box : []);
}
