// A fill that hugs a word is too tight to be a surface, and is measured as its ink. But the letters are where they were.
import { commonest, sum } from "../../collections.ts";
import { bottomEdge, type Box, rightEdge, translate, union } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import type { Edit, Side } from "../edit.ts";
import { type Correspondence, STILL } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { Difference } from "./difference.ts";

/** The share of a word's box that has the one ground in one image and the other in the other. */
const REFILLED = 0.35;
/** Of the ink in either image, this share is in both. */
const KEPT = 0.6;
/** A taller fill is a surface. */
const TALLEST = 48;

function pixelsIn(difference: Difference, side: Side, box: Box): number[] {
  const pixels: number[] = [];
  for (let y = box.y; y < bottomEdge(box); y++) {
    for (let x = box.x; x < rightEdge(box); x++) pixels.push(difference.pixel(side, x, y));
  }
  return pixels;
}

/** The fill behind some words, if that is what differs in an edit of them. */
export function findHighlight(found: Correspondence, { places: [place] }: Edit, noise: NoiseModel): Edit | undefined {
  const [likely] = found.likelyShifts(place.source),
    by = Math.abs(likely.y) <= 2 && Math.abs(likely.x) <= 2 ? STILL : likely;
  const source = union(place.source, translate(place.target, -by.x, -by.y)), target = translate(source, by.x, by.y);
  if (source.height > TALLEST) return undefined;
  const difference = new Difference(found, { source, target }, noise, 0);
  if (difference.points.length * difference.stride ** 2 < REFILLED * source.width * source.height) return undefined;
  const [own, other] = (["source", "target"] as const).map((side) => pixelsIn(difference, side, source));
  const [from, to] = [own, other].map((pixels) => commonest(pixels)!);
  const refilled = sum(
    own.keys(),
    (i) => Number(Math.max(channelGap(own[i], from), channelGap(other[i], to)) <= noise.levels),
  );
  if (channelGap(from, to) <= noise.levels || refilled < REFILLED * own.length) return undefined;
  // What shows of the page around a fill's corners is no ink.
  const [a, b] = [own, other].map((pixels) =>
    pixels.map((rgba) => Math.min(channelGap(rgba, from), channelGap(rgba, to)))
  );
  const shared = sum(a.keys(), (i) => Math.min(a[i], b[i]));
  if (shared <= KEPT * Math.max(sum(a, Number), sum(b, Number))) return undefined;
  return { what: "color", of: "fill", subject: "area", from, to, places: [difference.place] };
}
