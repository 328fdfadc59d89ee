// An icon that differs may be the same icon: in another colour, or with a part such as a badge that came, went or moved.
import { minBy } from "../../collections.ts";
import {
  area,
  bottomEdge,
  type Box,
  boxBetween,
  contains,
  fullBox,
  grow,
  intersect,
  type Point,
  rightEdge,
  translate,
  union,
} from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import type { Edit } from "../edit.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import type { Raster } from "../segment/scene.ts";
import { boxAroundPoints, Difference, pointsIn } from "./difference.ts";
import { recoloring } from "./recoloring.ts";

/** How far a part may have moved, and the share of the differing pixels that a story must account for. */
const REACH = 6, MOST = 0.7;

function pixelOf({ image, packed }: Raster, { x, y }: Point): number {
  return packed[y * image.width + x];
}

/** Within one rasteriser: the edit of a part, where the rest of a figure has its very pixels. */
function partEdit({ source, target }: Correspondence, box: Box): Edit | undefined {
  if (![source, target].every(({ image }) => contains(fullBox(image), grow(box, REACH + 1)))) return undefined;
  const ground = pixelOf(source, { x: rightEdge(box), y: bottomEdge(box) }), all = pointsIn(box);
  const differing = all.filter((point) => pixelOf(source, point) !== pixelOf(target, point));
  const kept = all.filter((point) =>
    pixelOf(source, point) === pixelOf(target, point) && pixelOf(source, point) !== ground
  );
  if (differing.length < 24 || kept.length < 0.5 * differing.length) return undefined;
  const shareOf = (test: (point: Point) => boolean): number => differing.filter(test).length / differing.length;
  for (const [what, lacking] of [["removed", target], ["added", source]] as const) {
    const part = boxAroundPoints(differing), isGone = shareOf((point) => pixelOf(lacking, point) === ground) >= MOST;
    if (isGone && 2 * area(part) <= area(box)) {
      return { what, subject: "picture", places: [{ source: part, target: part }] };
    }
  }
  const cameFrom = (point: Point, by: Point): boolean =>
    pixelOf(target, point) === pixelOf(source, { x: point.x - by.x, y: point.y - by.y });
  const shifts = pointsIn(boxBetween(-REACH, -REACH, REACH + 1, REACH + 1));
  const shift = minBy(shifts, (by) => -shareOf((point) => cameFrom(point, by)))!;
  const arrived = differing.filter((point) => cameFrom(point, shift) && pixelOf(target, point) !== ground);
  if (arrived.length < 12 || shareOf((point) => cameFrom(point, shift)) < MOST) return undefined;
  const there = boxAroundPoints(arrived);
  return {
    what: "moved",
    subject: "content",
    shift,
    places: [{ source: translate(there, -shift.x, -shift.y), target: there }],
  };
}

/** Whether most pixels that are near a colour are the very same in the target. */
function keepsInk({ source, target }: Correspondence, box: Box, color: number): boolean {
  const ink = pointsIn(intersect(box, intersect(fullBox(source.image), fullBox(target.image))))
    .filter((point) => channelGap(pixelOf(source, point), color) <= 48);
  return ink.filter((point) => pixelOf(source, point) === pixelOf(target, point)).length > MOST * ink.length;
}

/** A plainer story for the edit of a figure, or else the edit. */
export function retoldFigure(found: Correspondence, edit: Edit, noise: NoiseModel): Edit {
  const [place] = edit.places, { source, target } = place, box = union(source, target);
  const isColor = edit.what === "color";
  if (!(isColor || /^(picture|text)$/.test(edit.what)) || box.width >= 2 * box.height || box.height > 96) return edit;
  const isInPlace = Math.max(box.width - source.width, box.height - source.height) <= 2;
  const recolored = isInPlace && recoloring(new Difference(found, { source: box, target: box }, noise, 1));
  // The sum of a figure's ink has no one colour if the figure has two.
  if (isColor && (!recolored || channelGap(recolored.from, edit.from!) <= 48)) {
    return keepsInk(found, box, edit.from!) ? { what: "picture", subject: "picture", places: [place] } : edit;
  }
  if (!recolored) return (noise.isInexact || box.height < 16 ? undefined : partEdit(found, box)) ?? edit;
  const { from, to, of } = recolored;
  return edit.what === "text" && of === "fill"
    ? { ...edit, what: "color", of: "text", from, to }
    : { what: "color", of, subject: "picture", from, to, places: [place] };
}
