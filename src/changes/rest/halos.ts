// The last word on what lies around text on a photograph or a gradient. A matte takes a shadow or a glow for ground, and
// so passes it over. But no rasteriser touches the ground a pixel away from its strokes.
import { minBy } from "../../collections.ts";
import { area, bottomEdge, type Box, contains, fullBox, grow, rightEdge, translate, union } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import { beyondRange } from "../../pixels/neighbourhood.ts";
import type { Correspondence, Pair } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import { inkOf } from "../text/ink.ts";
import { wholeSpan } from "../text/strip.ts";
import { inkColor, measureStrokes } from "../text/strokes.ts";

/** How far from its letters a shadow is looked for. */
const REACH = 3;
/** Lower letters leave no ground between them. */
const SHORTEST = 9;
/** A pixel that is this share of the way from the ground to the paint belongs to a stroke. */
const COVERED = 0.45;

/** Whether a pixel or one beside it comes within `near` of a paint. */
function touches({ packed, image: { width } }: Raster, at: number, paint: number, near: number): boolean {
  return [0, -1, 1, -width, width].some((by) => channelGap(packed[at + by], paint) < near);
}

/** How many pixels of a line's ground differ, in place and where its glyphs went. */
function countShaded({ source, target }: Correspondence, pair: Pair, box: Box, { levels }: NoiseModel): number {
  const strokes = measureStrokes(wholeSpan(inkOf(source, pair.objects[0]))), paint = inkColor(strokes, strokes.peak);
  const near = (1 - COVERED) * channelGap(paint, strokes.background), drop = pair.target.y - pair.source.y;
  const [own, other] = [source.image.width, target.image.width];
  const differs = (here: number, there: number): boolean =>
    Math.max(
      beyondRange(source.packed[here], target.packed, there, other, 0),
      beyondRange(target.packed[there], source.packed, here, own, 0),
    ) > levels;
  let count = 0;
  for (let x = box.x; x < rightEdge(box); x++) {
    const along = Math.round(minBy(pair.fit!.glyphs, ({ from }) => Math.abs(from - x))!.dx) + drop * other;
    for (let y = box.y; y < bottomEdge(box); y++) {
      const here = y * own + x, there = y * other + x;
      if (channelGap(source.packed[here], target.packed[there]) <= levels) continue;
      const isGround = !touches(source, here, paint, near) && !touches(target, there, paint, near);
      if (isGround && differs(here, there) && differs(here, there + along)) count++;
    }
  }
  return count;
}

/** The lines that have a shadow or a glow in one image only. JPEG rings as much around any. */
export function strayHalos(found: Correspondence, noise: NoiseModel): Box[] {
  return found.pairs.flatMap((pair) => {
    const { objects: [{ spread }], source, target, fit } = pair, line = union(source, target), box = grow(line, REACH);
    if (noise.loss > 0 || !fit || spread <= 2 || source.height < SHORTEST || source.width < 3 * source.height) {
      return [];
    }
    const isInView = (part: Box): boolean =>
      [found.source, found.target].every(({ image }) => contains(fullBox(image), grow(part, 2 * REACH)));
    const excess = isInView(box) ? countShaded(found, pair, box, noise) - PARAMETERS.haloShare * area(source) : 0;
    // A fine pattern comes out otherwise in each program, beside the line too.
    const beside = [-1, 1].map((way) => translate(box, 0, way * box.height)).filter(isInView);
    return excess > 0 && beside.every((part) => 2 * countShaded(found, pair, part, noise) < excess) ? line : [];
  });
}
