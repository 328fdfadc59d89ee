// Subpixel smoothing gives a stroke a warm edge and a cool one. Another colour of text tints it all one way.
import { bottomEdge, type Box, rightEdge } from "../../image/box.ts";
import type { Raster } from "../segment/scene.ts";

/** The least mean difference in warmth, in levels. */
const FAINTEST = 4;

function warmth(rgba: number): number {
  return (rgba & 255) - (rgba >> 16 & 255);
}

/** Whether a line that is in the same place in both images has such fringes in one only. */
export function hasFringesInOne(source: Raster, target: Raster, box: Box): boolean {
  let net = 0, gross = 0;
  for (let y = box.y; y < bottomEdge(box); y++) {
    for (let x = box.x; x < rightEdge(box); x++) {
      const difference = warmth(target.packed[y * target.image.width + x]) -
        warmth(source.packed[y * source.image.width + x]);
      net += difference, gross += Math.abs(difference);
    }
  }
  return gross > FAINTEST * box.width * box.height && Math.abs(net) < 0.3 * gross;
}
