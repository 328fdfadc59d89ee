import { over, rgb, toHex } from "../image/color.ts";
import { cloneImage, type Image, OPAQUE, packedPixels } from "../image/image.ts";

/** A mid tone that designs hardly use, so that nothing drawn on transparency vanishes against it. */
const BACKDROP = rgb(117, 131, 109);

/** A copy whose colours are as seen over a backdrop. Its alpha stays, so that they can still be named truly. */
export function overBackdrop(image: Image): Image {
  const copy = cloneImage(image), packed = packedPixels(copy);
  for (let i = 0; i < packed.length; i++) {
    if (packed[i] >>> 24 !== 255) packed[i] = (packed[i] & OPAQUE) | (over(packed[i], BACKDROP) & ~OPAQUE);
  }
  return copy;
}

/** The colour of such a pixel by itself, as `#rrggbb`. */
export function ownHex(rgba: number): string {
  const alpha = (rgba >>> 24) / 255;
  if (alpha === 0) return toHex(0);
  const [red, green, blue] = [0, 8, 16].map((shift) => {
    const own = (((rgba >> shift) & 255) - ((BACKDROP >> shift) & 255) * (1 - alpha)) / alpha;
    return Math.min(255, Math.max(0, Math.round(own)));
  });
  return toHex(rgb(red, green, blue));
}

/** The same for a reader, with the opacity where it is not full. */
export function colorName(rgba: number): string {
  const alpha = rgba >>> 24;
  if (alpha === 0) return "transparent";
  return alpha === 255 ? ownHex(rgba) : `${ownHex(rgba)} at ${Math.round(alpha / 2.55)}% opacity`;
}
