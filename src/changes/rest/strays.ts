// The last word on a pair that one rasteriser drew, when nothing else was found. Each stage forgives a few pixels in one
// spot, as WebKit flickers by, but an edit that is as slight shows in more of them.
import type { Box } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import { beyondRange, contrastAround } from "../../pixels/neighbourhood.ts";
import type { RowSpans } from "../../pixels/row_spans.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import { PARAMETERS } from "../parameters.ts";
import { joinPatches, type Patch } from "./patch.ts";

/** A pixel is stray if it is this many levels from all that the other image has around it. */
const STRAY = 12;
/** And beyond this share of their range, by which a thin line fades as it moves between pixels. */
const SMOOTHING = 0.35;
/** So many say enough of where they are. */
const MOST_PLACED = 2000;

export function strayPixels({ source, target }: Correspondence, { start, end }: RowSpans): Box[] {
  const [a, b] = [source.image, target.image], strays: Patch[] = [], last = Math.min(a.width, b.width) - 1;
  for (let y = 1; y < start.length - 1 && strays.length < MOST_PLACED; y++) {
    for (let x = Math.max(1, start[y]); x < Math.min(last, end[y]); x++) {
      const here = y * a.width + x, there = y * b.width + x;
      const gap = channelGap(source.packed[here], target.packed[there]);
      if (gap <= STRAY) continue;
      const contrast = Math.max(
        contrastAround(source.packed, here, a.width),
        contrastAround(target.packed, there, b.width),
      );
      const strength = Math.max(
        gap > PARAMETERS.smoothedShare * contrast ? gap : 0,
        beyondRange(source.packed[here], target.packed, there, b.width, SMOOTHING),
        beyondRange(target.packed[there], source.packed, here, a.width, SMOOTHING),
      );
      if (strength > STRAY) strays.push({ box: { x, y, width: 1, height: 1 }, pixels: 1, edged: 1, strength });
    }
  }
  const isFlicker = strays.length <= PARAMETERS.flickeringPixels &&
    strays.every(({ strength }) => strength < PARAMETERS.flickerLevels);
  return isFlicker ? [] : joinPatches(strays, 8, 8).map(({ box }) => box);
}
