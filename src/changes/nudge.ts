// Small moves, found pixel by pixel: things too small for cells to vouch for, or partly under something that stayed.
import { bottomEdge, type Box, boxBetween, contains, rightEdge, union } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { sampleOf } from "./cells.ts";
import type { Edit } from "./edit.ts";
import { EDIT, type Evidence } from "./evidence.ts";
import { type Vector, vectorsWithin } from "./patch_search.ts";
import type { Survey } from "./survey.ts";

const RADIUS = 12;
const PROBES = 64;
/** A prime above that, to step through the probes by. */
const SCATTER = 89;
/** The share of the changed pixels that a move may leave unexplained. */
const ALLOWED = 0.17;
/** How much a pixel counts against a move when its other end cannot be seen. */
const HIDDEN = 0.35;
const LEAST_STRAY = 4;

let nearby: Vector[] | undefined;

/** How far a pixel's colour is from being found at `at` in the other image. `replaced` is what that image has in its place. */
function miss(color: number, replaced: number, own: Int32Array, other: Int32Array, at: number, slack: number): number {
  if (at < 0 || at >= other.length) return 1;
  const there = other[at];
  if (there === replaced) return +(channelGap(color, there) > slack);
  if (channelGap(color, there) <= slack) return 0;
  // Something that stayed, in neither of this pixel's colours, may hide where it came from or went to.
  return own[at] === there && channelGap(replaced, there) > slack ? HIDDEN : 1;
}

/** Where the content is now: the changed pixels cover both its places. */
function landing(box: Box, { dx, dy }: Vector): Box {
  const left = box.x + (box.width > dx ? Math.max(0, dx) : 0), top = box.y + (box.height > dy ? Math.max(0, dy) : 0);
  const right = rightEdge(box) + (box.width > -dx ? Math.min(0, dx) : 0);
  return boxBetween(left, top, right, bottomEdge(box) + (box.height > -dy ? Math.min(0, dy) : 0));
}

/** How many of the probes a shift leaves unexplained, counting both ways; `limit` or more if it is no better than that. */
function missesOf(
  a: Int32Array,
  b: Int32Array,
  probes: Int32Array,
  slacks: Int32Array,
  shift: number,
  limit: number,
): number {
  let wrong = 0;
  for (let i = 0; i < probes.length && wrong < limit; i++) {
    // Probes are taken out of order, so a vector that misses most of the first few is wrong all over.
    if (wrong > 1.5 + 0.7 * i) return limit;
    const at = probes[i];
    wrong += miss(b[at], a[at], b, a, at - shift, slacks[i]) + miss(a[at], b[at], a, b, at + shift, slacks[i]);
  }
  return wrong;
}

function bestVector(
  { a, b, target: { width } }: Evidence,
  box: Box,
  probes: Int32Array,
  slacks: Int32Array,
): Vector | undefined {
  const vectors = nearby ??= vectorsWithin(RADIUS);
  let best: Vector | undefined, limit = ALLOWED * 2 * probes.length;
  for (let i = 0; i < vectors.length; i++) {
    const { dx, dy } = vectors[i];
    // The old and the new place together are no smaller than the step between them.
    if (Math.abs(dx) > box.width || Math.abs(dy) > box.height) continue;
    const wrong = missesOf(a, b, probes, slacks, dy * width + dx, limit);
    if (wrong < limit) best = vectors[i], limit = wrong - 1;
  }
  return best;
}

/** The move that explains a region both ways: what is there now came from nearby, and what was there went as far. */
export function findNudge({ pixels, box }: Survey, evidence: Evidence, clean: boolean): Edit[] | undefined {
  const { a, b, tolerance, target: { width } } = evidence;
  if (pixels.length < 8 || Math.max(box.width, box.height) < 8) return undefined;
  const sample = sampleOf(pixels, PROBES), share = clean ? 0.15 : 0.4;
  const probes = Int32Array.from(sample, (_, i) => sample[i * SCATTER % sample.length]);
  const slacks = probes.map((at) => Math.min(tolerance.pixelFloor, 8) + share * channelGap(a[at], b[at]));
  const best = bestVector(evidence, box, probes, slacks);
  if (!best) return undefined;
  const { dx, dy } = best, shift = dy * width + dx;
  const edge = dy === 0 ? box.width <= Math.abs(dx) + 1 : dx === 0 && box.height <= Math.abs(dy) + 1;
  const moved: Edit = { kind: "moved", dx, dy, box: edge ? box : landing(box, best), edge };
  // What moved may have been edited too, and the allowance for misses must not swallow that.
  const stray = pixels.filter((at) => {
    const slack = Math.max(tolerance.pixelFloor, 0.6 * channelGap(a[at], b[at]), 48);
    return miss(b[at], a[at], b, a, at - shift, slack) === 1;
  }).map((at): Box => ({ x: at % width, y: at / width | 0, width: 1, height: 1 }))
    .filter((pixel) => contains(moved.box, pixel) && evidence.judge(evidence.sourced(pixel, dx, dy), dx, dy) === EDIT);
  return stray.length >= LEAST_STRAY ? [{ kind: "changed", box: stray.reduce(union) }, moved] : [moved];
}
