// JPEG commonly keeps one hue for 2×2 pixels. That dulls a thin coloured line and tints what is beside it.
import { lumaOf, unpack } from "../../image/canvas.ts";
import { rgb } from "../../image/color.ts";
import { createImage, type Image, packedPixels } from "../../image/image.ts";

/** A copy of an image that has lost as much of its hue. */
export function smeared(image: Image): Image {
  const { width, height } = image, copy = createImage(width, height), [from, into] = [image, copy].map(packedPixels);
  const level = (value: number): number => Math.max(0, Math.min(255, Math.round(value)));
  into.set(from);
  for (let y = 0; y + 1 < height; y += 2) {
    for (let at = y * width, end = at + width - 1; at < end; at += 2) {
      if (from[at] === from[at + 1] && from[at] === from[at + width] && from[at] === from[at + width + 1]) continue;
      const places = [at, at + 1, at + width, at + width + 1], colors = places.map((place) => unpack(from[place]));
      const mean = [0, 1, 2].map((c) => (colors[0][c] + colors[1][c] + colors[2][c] + colors[3][c]) / 4);
      places.forEach((place, i) => {
        const lighter = lumaOf(colors[i]) - lumaOf(mean);
        into[place] = rgb(level(mean[0] + lighter), level(mean[1] + lighter), level(mean[2] + lighter));
      });
    }
  }
  return copy;
}
