// What a mark lies on.
import type { Box } from "../../image/box.ts";
import type { Image } from "../../image/image.ts";

/** The colours along the top and bottom of some columns of a box. */
export function colorsAround(
  { packed, image }: { packed: Int32Array; image: Image },
  box: Box,
  from: number = 0,
  to: number = box.width,
): number[] {
  const samples: number[] = [], stride = 1 + (to - from >> 4);
  for (const y of [Math.max(0, box.y - 1), Math.min(image.height - 1, box.y + box.height)]) {
    for (let x = from; x < to; x += stride) samples.push(packed[y * image.width + box.x + x]);
  }
  return samples;
}
