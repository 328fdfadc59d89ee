// A fill that hugs a word is too tight to be a surface, and is measured as its ink. But the letters are where they were.
import { commonest, quantile, sum } from "../../collections.ts";
import { type Box, fullBox, grow, intersect, translate, union } from "../../image/box.ts";
import { channelGap, lossyGap, medianColor } from "../../image/color.ts";
import type { Edit, Side } from "../edit.ts";
import { type Correspondence, STILL } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { colorsAround } from "../segment/ground.ts";
import { Difference, pointsIn } from "./difference.ts";

/** The share of a word's box that has the one ground in one image and the other in the other. */
const REFILLED = 0.35;
/** The cores of the strokes stand out by this share of the most, and may differ by the second share of that. */
const CORE = 0.85, DRIFT = 0.25;
/** A taller fill is a surface. */
const TALLEST = 48;

/** Which pixels are the cores of strokes. */
function coresOf(pixels: number[], ground: number): number[] {
  const gaps = pixels.map((rgba) => lossyGap(rgba, ground)), least = CORE * quantile(gaps, 0.99);
  return [...gaps.keys()].filter((i) => gaps[i] >= least);
}

function groundAround(scene: Correspondence[Side], box: Box): number {
  return medianColor(colorsAround(scene, intersect(grow(box, 2), fullBox(scene.image))));
}

/** The fill behind some words, if that is what differs in an edit of them. */
export function findHighlight(found: Correspondence, { places: [place] }: Edit, noise: NoiseModel): Edit | undefined {
  const [likely] = found.likelyShifts(place.source),
    by = Math.abs(likely.y) <= 2 && Math.abs(likely.x) <= 2 ? STILL : likely;
  const source = union(place.source, translate(place.target, -by.x, -by.y)), target = translate(source, by.x, by.y);
  if (source.height > TALLEST) return undefined;
  const difference = new Difference(found, { source, target }, noise, 0);
  if (difference.points.length * difference.stride ** 2 < REFILLED * source.width * source.height) return undefined;
  const [own, other] = (["source", "target"] as const).map((side) =>
    pointsIn(source).map(({ x, y }) => difference.pixel(side, x, y))
  );
  const [from, to] = [own, other].map((pixels) => commonest(pixels)!);
  const refilled = sum(
    own.keys(),
    (i) => Number(Math.max(channelGap(own[i], from), channelGap(other[i], to)) <= noise.levels),
  );
  // Bold letters on a photograph have the commonest colour of their box too.
  const [around, otherAround] = [groundAround(found.source, source), groundAround(found.target, target)];
  if (Math.min(channelGap(from, around), channelGap(to, around)) > noise.levels) return undefined;
  // A fill that goes on past the words is a surface's, and their ink is measured on it.
  if (channelGap(around, otherAround) > noise.levels) return undefined;
  if (channelGap(from, to) <= noise.levels || refilled < REFILLED * own.length) return undefined;
  const [a, b] = [coresOf(own, from), coresOf(other, to)],
    [ink, otherInk] = [a.map((i) => own[i]), b.map((i) => other[i])].map(medianColor);
  const contrast = channelGap(ink, from), isInk = (rgba: number): boolean => 2 * channelGap(rgba, ink) < contrast;
  const hasStayed = 2 * a.filter((i) => isInk(other[i])).length > a.length;
  if (!hasStayed || channelGap(ink, otherInk) > DRIFT * contrast) return undefined;
  return { what: "color", of: "fill", subject: "area", from, to, places: [difference.place] };
}
