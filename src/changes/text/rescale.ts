// Tells another size from another typeface: brought to one size, the glyphs of one typeface fit each other.
import { median } from "../../collections.ts";
import { type Box, grow } from "../../image/box.ts";
import { createImage, pixelWords } from "../../image/image.ts";
import type { Raster } from "../segment/scene.ts";
import { fitLine } from "./glyphs.ts";
import type { MeasuredWord } from "./style.ts";

const MARGIN = 10;

/** A box of a raster and its margin, where each pixel is read at `scale` times its distance from `centre`. */
function redrawn(raster: Raster, size: Box, centre: number[], from: number[], scale: number[]): Raster {
  const image = createImage(size.width, size.height), { width, height, data } = raster.image;
  for (let y = 0, at = 0; y < size.height; y++) {
    for (let x = 0; x < size.width; x++, at += 4) {
      const u = Math.max(0, Math.min(width - 1.001, from[0] + (size.x + x - centre[0]) * scale[0]));
      const v = Math.max(0, Math.min(height - 1.001, from[1] + (size.y + y - centre[1]) * scale[1]));
      for (let channel = 0, i = 4 * ((v | 0) * width + (u | 0)); channel < 4; channel++, i++) {
        const [upper, lower] = [i, i + 4 * width].map((k) => data[k] + u % 1 * (data[k + 4] - data[k]));
        image.data[at + channel] = Math.round(upper + v % 1 * (lower - upper));
      }
    }
  }
  return { ...raster, image, words: pixelWords(image) };
}

/** What a word's glyphs typically leave over, once the target's is as wide and as tall as the source's. */
export function misfitAtOneSize(source: Raster, target: Raster, { a, b, source: [{ ink }] }: MeasuredWord): number {
  const window = grow(a.box, MARGIN),
    middle = ({ x, width }: Box): number => x + (width - 1) / 2,
    centre = [middle(a.box), a.y];
  const own = redrawn(source, window, centre, centre, [1, 1]);
  const other = redrawn(target, window, centre, [middle(b.box), b.y], [b.box.width / a.box.width, b.sigmaY / a.sigmaY]);
  const fit = fitLine(own, { ...a.box, x: MARGIN, y: MARGIN }, other, { x: 0, y: 0 }, ink.object.spread > 2, true);
  return fit ? median(fit.glyphs.map(({ misfit }) => misfit)) : 1;
}
