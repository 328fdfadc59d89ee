import { type Overlay, type Skipped, toView } from "../align/overlay.ts";
import { area, bottomEdge, type Box, clipAll, rightEdge, type Size, translate } from "../image/box.ts";
import { cloneImage, type Image, packedPixels } from "../image/image.ts";
import type { PixelMask } from "../pixels/pixel_diff.ts";

/** What is left out of a comparison, in the pixels of the target's view. */
export interface Ignored {
  /** The caller's boxes. */
  boxes: Box[];
  /** Those boxes and the see-through pixels, within the compared region; absent if there are none. */
  mask?: PixelMask;
  pixels: number;
  seeThroughPixels: number;
  /** The two views, where the see-through parts of a mock show what is behind them. */
  source: Image;
  target: Image;
}

/** Fills a mock's see-through pixels from the image behind it, and marks them. */
function showBehind(mock: Image, behind: Image, region: Size, bits: Uint8Array): Image {
  const filled = cloneImage(mock);
  const [packed, back] = [packedPixels(filled), packedPixels(behind)];
  for (let y = 0; y < region.height; y++) {
    for (let x = 0; x < region.width; x++) {
      if (packed[y * mock.width + x] >>> 24 === 255) continue;
      packed[y * mock.width + x] = back[y * behind.width + x];
      bits[y * region.width + x] = 1;
    }
  }
  return filled;
}

function countSet(bits: Uint8Array): number {
  let count = 0;
  for (let i = 0; i < bits.length; i++) count += bits[i];
  return count;
}

/** Works out what to leave out. `seeThrough` names the image, if any, whose transparency means "whatever is there". */
export function findIgnored(
  overlay: Overlay,
  region: Size,
  skipped: Skipped,
  ignore: Box[],
  seeThrough?: "source" | "target",
): Ignored {
  const images = { source: overlay.source.image, target: overlay.target.image };
  const boxes = clipAll(ignore.map((box) => toView(box, overlay.target)), images.target);
  if (boxes.length === 0 && !seeThrough) return { ...images, boxes, pixels: 0, seeThroughPixels: 0 };
  const bits = new Uint8Array(area(region));
  let seeThroughPixels = 0;
  if (seeThrough) {
    images[seeThrough] = showBehind(
      images[seeThrough],
      images[seeThrough === "source" ? "target" : "source"],
      region,
      bits,
    );
    seeThroughPixels = countSet(bits);
  }
  for (const box of clipAll(boxes.map((box) => translate(box, 0, -skipped.target)), region)) {
    for (let y = box.y; y < bottomEdge(box); y++) {
      bits.fill(1, y * region.width + box.x, y * region.width + rightEdge(box));
    }
  }
  return { ...images, boxes, mask: bits, pixels: countSet(bits), seeThroughPixels };
}
