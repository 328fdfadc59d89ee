/** A snapshot's diff and heatmap, which cover both screenshots whole. */
import type { Comparison, PictureFiles } from "../compare/pipeline.ts";
import { bottomEdge, type Box, fullBox, rightEdge, type Size, union } from "../image/box.ts";
import { copyBox, createImage, type Image, packedPixels } from "../image/image.ts";
import { createHeat, type Heat, heatLevel, heatRow } from "../pixels/heat.ts";
import { encodeComposite, encodeHeatmap } from "../render/heatmap.ts";

const HATCH_PERIOD = 10;
const HATCH_WIDTH = 2;

/** Opaque mid grey, which shows on light pages and on dark ones. */
const HATCH_COLOR = 0xff808080 | 0;

function hatch(image: Image, box: Box): void {
  const packed = packedPixels(image);
  for (let y = box.y; y < bottomEdge(box); y++) {
    for (let x = box.x; x < rightEdge(box); x++) {
      if ((x + y) % HATCH_PERIOD < HATCH_WIDTH) packed[y * image.width + x] = HATCH_COLOR;
    }
  }
}

function withPadding(heat: Heat, padding: Box[], size: Size): Heat {
  const padded = createHeat(size);
  padded.drawn.fill(1);
  for (let y = 0; y < heat.height; y++) {
    padded.rows.set(heat.rows.subarray(heatRow(heat, y), heatRow(heat, y) + heat.width), heatRow(padded, y));
  }
  for (const box of padding) {
    for (let y = box.y; y < bottomEdge(box); y++) {
      // A middling level is see-through enough to show what only one screenshot has.
      padded.rows.fill(heatLevel(0.1), heatRow(padded, y) + box.x, heatRow(padded, y) + rightEdge(box));
    }
  }
  return padded;
}

/** `comparison` is of the part that both screenshots have, and `padding` is the rest. */
export async function drawDiff(
  comparison: Comparison,
  { baseline, current, padding, masks }: { baseline: Image; current: Image; padding: Box[]; masks: Box[] },
): Promise<PictureFiles> {
  if (padding.length === 0 && masks.length === 0) return await comparison.draw();
  const size = union(fullBox(baseline), fullBox(current));
  const base = createImage(size.width, size.height);
  for (const image of [current, baseline]) copyBox(image, fullBox(image), base, 0, 0);
  for (const mask of masks) hatch(base, mask);
  const heat = padding.length > 0 ? withPadding(comparison.heat, padding, size) : comparison.heat;
  return { composite: encodeComposite(base, heat), heatmap: encodeHeatmap(heat) };
}
