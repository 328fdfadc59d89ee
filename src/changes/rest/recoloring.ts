// Whether a place differs by having one colour for another.
import { commonest } from "../../collections.ts";
import { area, bottomEdge, type Box, fullBox, grow, intersect, rightEdge, translate } from "../../image/box.ts";
import { channelGap, medianColor } from "../../image/color.ts";
import type { BoxPair, Edit } from "../edit.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";

/** The colours before and after, if most of what differs in a place is one colour for another. */
export function recoloring(
  found: Correspondence,
  { source, target }: BoxPair,
  noise: NoiseModel,
): { from: number; to: number; of: NonNullable<Edit["of"]>; share: number } | undefined {
  const [dx, dy] = [source.x - target.x, source.y - target.y],
    pixels: [number, number][] = [];
  const window = intersect(
      intersect(grow(target, 1), fullBox(found.target.image)),
      translate(fullBox(found.source.image), -dx, -dy),
    ),
    stride = Math.ceil(area(window) / 10_000) | 1;
  for (let y = window.y; y < bottomEdge(window); y++) {
    for (let x = window.x + y % stride; x < rightEdge(window); x += stride) {
      pixels.push([
        found.source.packed[(y + dy) * found.source.image.width + x + dx],
        found.target.packed[y * found.target.image.width + x],
      ]);
    }
  }
  const differing = pixels.filter(([from, to]) => channelGap(from, to) > noise.colorFloor + 2 * noise.loss),
    coarse = noise.loss > 0 ? 0xf0f0f0 : 0xffffff;
  const key = ([from, to]: number[]): number => (from & coarse) * 2 ** 24 + (to & coarse),
    usual = commonest(differing.map(key)),
    alike = differing.filter((pixel) => key(pixel) === usual);
  if (alike.length === 0) return undefined;
  const [from, to] = [0, 1].map((side) =>
      noise.loss > 0 ? medianColor(alike.map((pixel) => pixel[side])) : alike[0][side]
    ),
    near = Math.min(channelGap(from, to) / 3, noise.colorFloor + 4 * noise.loss);
  const was = pixels.filter(([color]) => channelGap(color, from) <= near),
    is = pixels.filter(([, color]) => channelGap(color, to) <= near);
  // Something added or removed has the colour of its background on one side, which is also around it.
  const both = was.filter(([, color]) => channelGap(color, to) <= near).length;
  const share = both / differing.length, isSurface = share >= 0.8 && both * stride >= 4000;
  // A border is thin, or runs around something that stays.
  const isThin = Math.min(target.width, target.height) <= 3 ||
    differing.length * stride <= 4.5 * 2 * (target.width + target.height) && !hasBody(found, window, to, near) &&
      channelGap(...middleColors(found, { source, target })) <= noise.colorFloor + 2 * noise.loss;
  return isSurface || (share >= 0.25 && both >= (noise.isInexact ? 0.6 : 0.8) * Math.max(was.length, is.length))
    ? { from, to, share, of: isLettered(found, target, to, near) ? "text" : isThin ? "border" : "fill" }
    : undefined;
}

/** Whether a colour fills a square of the target that is wider than any border. */
function hasBody({ target: { image, packed } }: Correspondence, box: Box, color: number, near: number): boolean {
  // The side of the largest such square that ends at each pixel of a row.
  let above = new Uint8Array(box.width + 1);
  for (let y = box.y; y < bottomEdge(box); y++) {
    const row = new Uint8Array(box.width + 1);
    for (let x = 0; x < box.width; x++) {
      if (channelGap(packed[y * image.width + box.x + x], color) > near) continue;
      if ((row[x + 1] = 1 + Math.min(row[x], above[x], above[x + 1])) > 5) return true;
    }
    above = row;
  }
  return false;
}

/** Whether a colour stands in a box of the target as letters do: in several upright parts with gaps between them. */
function isLettered({ target: { image, packed } }: Correspondence, place: Box, color: number, near: number): boolean {
  const { x, y, width, height } = intersect(place, fullBox(image));
  if (height < 6 || height > 96 || width < 1.5 * height) return false;
  let parts = 0;
  for (let u = x, wasInked = false; u < x + width; u++) {
    let isInked = false;
    for (let v = y; v < y + height && !isInked; v++) isInked = channelGap(packed[v * image.width + u], color) <= near;
    parts += Number(isInked && !wasInked), wasInked = isInked;
  }
  return parts >= Math.max(4, 0.5 * width / height);
}

function middleColors(found: Correspondence, place: BoxPair): [number, number] {
  const [a, b] = (["source", "target"] as const).map((side) => {
    const { x, y, width, height } = place[side], { packed, image } = found[side];
    return packed[(y + (height >> 1)) * image.width + x + (width >> 1)];
  });
  return [a, b];
}
