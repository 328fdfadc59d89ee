// The sides and corners of a box, read from the colours across them.
import { sum } from "../../collections.ts";
import { bottomEdge, type Box, rightEdge } from "../../image/box.ts";
import { channelGap, luma, medianColor } from "../../image/color.ts";
import { lossyGap } from "../noise/ringing.ts";
import type { Scene, SceneObject } from "../segment/scene.ts";
import { toVector, type Vector } from "./strokes.ts";

/** Pixels of a profile on each side of the box's edge. */
const REACH = 11;
const WIDEST_BORDER = 3;
const SAMPLES = 9;

/** One side. Distances run outward from the edge of the box's surface. */
export interface Side {
  /** The typical colour at each distance, from `-REACH`. */
  profile: number[];
  /** Where the fill ends, where the border does, and the centre of the change in colour. */
  inner: number;
  outer: number;
  centre: number;
  /** The largest step in colour. */
  contrast: number;
}

function pixelAt({ words, image }: Scene, x: number, y: number): number {
  return words[Math.max(0, Math.min(image.height - 1, y)) * image.width + Math.max(0, Math.min(image.width - 1, x))];
}

function profileOf(scene: Scene, box: Box, side: number): number[] {
  const isUpright = side % 2 === 0, outward = side < 2 ? -1 : 1;
  const first = [box.x - 1, box.y - 1, rightEdge(box), bottomEdge(box)][side];
  // Round corners take up to half of the shorter side.
  const length = isUpright ? box.height : box.width,
    margin = Math.min(box.width / 2, box.height / 2, 0.3 * length + 12) - 1;
  const along = Array.from(
    { length: SAMPLES },
    (_, i) => (isUpright ? box.y : box.x) + Math.floor(margin + (length - 2 * margin) * (i + 0.5) / SAMPLES),
  );
  return Array.from({ length: 2 * REACH }, (_, k) => {
    const across = first + outward * (k - REACH),
      colors = along.map((at) => isUpright ? pixelAt(scene, across, at) : pixelAt(scene, at, across));
    return colors.every((color) => color === colors[0]) ? colors[0] : medianColor(colors);
  });
}

/** The side of a box (left, top, right, bottom from 0), unless it is soft, as the edge of a shadow is. */
export function readSide(
  scene: Scene,
  { box, parent }: Pick<SceneObject, "box" | "parent">,
  side: number,
): Side | undefined {
  const profile = profileOf(scene, box, side), gap = scene.loss > 0 ? lossyGap : channelGap;
  const step = (at: number): number => gap(profile[REACH + at - 1], profile[REACH + at]);
  const near = scene.loss > 0 ? [-3, -2, -1, 0, 1, 2, 3, 4] : [0, 1, 2], contrast = Math.max(...near.map(step));
  if (contrast < 3) return undefined;
  const least = Math.max(2.5, (scene.loss > 0 ? 0.25 : 0.15) * contrast), inner = near.find((at) => step(at) >= least)!;
  let outer = inner;
  for (let at = inner + 1; at <= inner + WIDEST_BORDER; at++) {
    // A shadow's steps are small and go on, and what lies past the surface around is another thing.
    if (parent && gap(profile[REACH + at - 1], parent.color) <= 1 && step(at) < least) break;
    if (step(at) >= Math.max(least, 2 * Math.min(step(at + 1), step(at + 2)) + 1)) outer = at;
  }
  const steps = Array.from({ length: outer - inner + 1 }, (_, i) => inner + i);
  return { profile, inner, outer, contrast, centre: sum(steps, (at) => at * step(at)) / sum(steps, step) };
}

/** The typical colour just outside a side. */
export function readRim(scene: Scene, box: Box, side: number): number {
  return profileOf(scene, box, side)[REACH];
}

/** Whether a side's border is lighter or darker than both its fill and its surroundings, as no blur of the two is. */
export function standsOut({ profile, inner, outer }: Side, by: number): boolean {
  const ends = [profile[REACH + inner - 2], profile[REACH + outer + 1]].map(luma);
  return profile.slice(REACH + inner, REACH + outer).some((color) =>
    luma(color) < Math.min(...ends) - by || luma(color) > Math.max(...ends) + by
  );
}

/** The colours of a profile summed between two distances, which may be fractional. */
export function integrate({ profile }: Side, from: number, to: number): Vector {
  const total: Vector = [0, 0, 0];
  for (let at = Math.floor(from); at < to; at++) {
    const share = Math.min(to, at + 1) - Math.max(from, at),
      color = toVector(profile[Math.max(0, Math.min(2 * REACH - 1, REACH + at))]);
    for (const channel of [0, 1, 2]) total[channel] += share * color[channel];
  }
  return total;
}

/** Along its diagonal, a round corner lies this share of its radius in from each side. */
const DEPTH_PER_RADIUS = 1 - Math.SQRT1_2;

/** The radius of the corner between an upright side and a level one. */
export function readRadius(scene: Scene, box: Box, upright: number, level: number, sides: Side[]): number | undefined {
  const [across, down] = [sides[upright], sides[level]], gap = scene.loss > 0 ? lossyGap : channelGap;
  const [stepX, stepY] = [upright === 0 ? 1 : -1, level === 1 ? 1 : -1];
  const x = upright === 0 ? box.x - across.outer : rightEdge(box) + across.outer - 1;
  const y = level === 1 ? box.y - down.outer : bottomEdge(box) + down.outer - 1;
  const step = (at: number): number =>
    gap(pixelAt(scene, x + stepX * (at - 1), y + stepY * (at - 1)), pixelAt(scene, x + stepX * at, y + stepY * at));
  // Where another thing meets the corner, its edge would be taken for the box's.
  const [beside, over] = [across, down].map(({ profile, outer }) => profile[REACH + outer + 1]);
  if (gap(beside, over) > 4 + 0.5 * Math.min(across.contrast, down.contrast)) return undefined;
  const border = (across.outer - across.inner + down.outer - down.inner) / 2;
  const least = Math.max(2.5, 0.3 * Math.min(across.contrast, down.contrast)),
    deepest = DEPTH_PER_RADIUS * Math.min(box.width, box.height) / 2 + 3;
  let first = 0;
  while (first <= deepest && step(first) < least) first++;
  if (first > deepest) return undefined;
  const steps = Array.from({ length: Math.ceil(border) + 3 }, (_, i) => first - 1 + i).filter((at) =>
    step(at) >= least / 2
  );
  const depth = sum(steps, (at) => at * step(at)) / sum(steps, step) -
    (across.outer - across.centre + down.outer - down.centre) / 2;
  return depth < 0.1 ? 0 : depth / DEPTH_PER_RADIUS + border / 2;
}
