// A frame has other ground on both sides of its border wherever it goes, so the target's is found by its paint too.
import type { Shape } from "../../align/sides.ts";
import { minBy, sum } from "../../collections.ts";
import { grow } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import { type Edges, expand, mapEdges, SIDES, toBox, toEdges } from "../../image/edges.ts";
import type { Edit } from "../edit.ts";
import { ALL_SHARP } from "../match.ts";
import type { NoiseModel } from "../noise/model.ts";
import type { Frame } from "../segment/frames.ts";
import { findPainted } from "../segment/paint_lines.ts";
import type { Raster } from "../segment/scene.ts";
import { SOFT } from "../side_effects.ts";
import type { OutlineComparer } from "./outlines.ts";

/** How far from where its label says a side is looked for. */
const REACH = 64;
/** How far off a radius is measured from painted pixels: by one rasteriser, and by two. */
const RADIUS_SLACK = { exact: 3, inexact: 4.4 };

/** The target's frame that is nearest to a guess, of those that `mayBe` the one. */
export function frameNear({ image, loss }: Raster, guess: Edges, mayBe: (edges: Edges) => boolean): Frame | undefined {
  const { frames } = findPainted(image, grow(toBox(guess), REACH), loss);
  return minBy(
    frames.filter(({ box }) => mayBe(toEdges(box))),
    ({ box }) => sum(SIDES, (side) => Math.abs(toEdges(box)[side] - guess[side])),
  );
}

function isPill({ radius, box }: Frame): boolean {
  return radius > 0.42 * box.height;
}

/** Where the target has a frame, and what differs in it. Its outline is excused from comparing if it is not as it was. */
export function compareFrames(
  [frame, other]: [Frame, Frame],
  guess: Edges,
  outlines: OutlineComparer,
  noise: NoiseModel,
): { there: Edges; edits: Edit[] } {
  const own = toEdges(frame.box), edits: Edit[] = [];
  // Another program blends a border over one more pixel, which may be picked out or not. So may a detail that it moved to.
  const isRough = noise.isInexact || Math.abs(guess[1] - own[1]) > 2;
  const there = mapEdges((side) => {
    const at = toEdges(other.box)[side];
    return isRough ? [own[side], guess[side]].find((near) => Math.abs(near - at) <= 1) ?? at : at;
  });
  const hasMoved = there.some((at, side) => at !== own[side]), places = [{ source: frame.box, target: toBox(there) }];
  // A border that is see-through takes on the ground that it moved to.
  const isRepainted = channelGap(frame.paint, other.paint) > (hasMoved ? SOFT : noise.colorFloor);
  if (isRepainted && noise.isInexact) {
    const inset = -Math.min(frame.thickness, other.thickness),
      shape: Shape = { edges: own, border: mapEdges(() => 0), radius: frame.radius };
    const inner = { source: expand(own, inset), target: expand(there, inset) };
    edits.push(...outlines.borderEdit(shape, inner, ALL_SHARP, { source: own, target: there }));
  } else if (isRepainted) {
    edits.push({
      what: "color",
      of: "border",
      subject: "box",
      from: frame.paint,
      to: other.paint,
      backdrops: [frame.ground, other.ground],
      weight: 400,
      places,
    });
  }
  const slack = RADIUS_SLACK[noise.isInexact ? "inexact" : "exact"];
  if (!(isPill(frame) && isPill(other)) && Math.abs(other.radius - frame.radius) > slack) {
    edits.push({ what: "radius", subject: "box", from: frame.radius, to: other.radius, weight: 4, places });
  }
  for (const edges of edits.length > 0 || hasMoved ? [own, there] : []) {
    outlines.excuseOutline(edges, Math.max(frame.radius, other.radius));
  }
  return { there, edits };
}
