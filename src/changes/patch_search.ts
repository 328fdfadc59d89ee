import { bottomEdge, type Box, fullBox, grow, intersect, rightEdge } from "../image/box.ts";
import { channelGap, luma } from "../image/color.ts";
import type { Evidence } from "./evidence.ts";

/** A displacement from the source to the target. */
export interface Vector {
  dx: number;
  dy: number;
}

/** How far a move is sought in any direction. A `far` search goes on straight down and across. */
const RADIUS = 24;
const FURTHEST = 1600;
const PROBES = 40;
const KEPT = 5;

/** Every vector within a radius, shortest first. */
export function vectorsWithin(radius: number): Vector[] {
  const vectors: Vector[] = [];
  for (let dy = -radius; dy <= radius; dy++) {
    for (let dx = -radius; dx <= radius; dx++) if (dx !== 0 || dy !== 0) vectors.push({ dx, dy });
  }
  return vectors.sort((p, q) => p.dx * p.dx + p.dy * p.dy - q.dx * q.dx - q.dy * q.dy);
}

let nearby: Vector[] | undefined;

/** A patch's edges across and its edges down, strongest first. Each is the place of its first pixel in the low 16 bits. */
function edgesOf({ b, target: { width } }: Evidence, patch: Box): Int32Array[] {
  const sideways: number[] = [], upright: number[] = [];
  for (let y = 0; y < patch.height - 1; y++) {
    for (let x = 0, at = (patch.y + y) * width + patch.x; x < patch.width - 1; x++, at++) {
      if (b[at] === b[at + 1] && b[at] === b[at + width]) continue;
      const across = channelGap(b[at], b[at + 1]), down = channelGap(b[at], b[at + width]);
      (down > across ? upright : sideways).push((255 - Math.max(across, down)) << 16 | y << 8 | x);
    }
  }
  return [new Int32Array(sideways).sort(), new Int32Array(upright).sort()];
}

/** Pixels on both sides of the patch's strongest edges, as x and y in turn: they reject a wrong place soonest. */
function probesOf(evidence: Evidence, patch: Box): number[] {
  const lists = edgesOf(evidence, patch), probes: number[] = [];
  for (let i = 0; i < PROBES / 4; i++) {
    for (let down = 0; down < 2; down++) {
      if (lists[down].length === 0) continue;
      const edge = lists[down][Math.floor(i * lists[down].length / (PROBES / 2))];
      const x = patch.x + (edge & 255), y = patch.y + (edge >> 8 & 255);
      probes.push(x, y, x + 1 - down, y + down);
    }
  }
  return probes;
}

/** How far the probes are from their brightness, `shift` pixels earlier in the source; `limit` if that is reached. */
function costAt(source: Int32Array, shift: number, offsets: Int32Array, wanted: Int32Array, limit: number): number {
  let cost = 0;
  for (let i = 0; i < offsets.length; i += 2) {
    const one = source[offsets[i] - shift], other = source[offsets[i + 1] - shift];
    // The first probes straddle the strongest edge, and most of a page has no edge at all.
    if (i === 0 && one === other) return limit;
    cost += Math.abs(luma(one) - wanted[i]) + Math.abs(luma(other) - wanted[i + 1]);
    // A right place spreads its error over all probes, so one that is far ahead of that pace is given up.
    if (cost * offsets.length >= limit * (2 * i + 6)) return limit;
  }
  return cost;
}

/** Where the content around a cell of the target may have come from: the few best vectors, shorter ones first. */
export function searchPatch(evidence: Evidence, cell: Box, far: boolean): Vector[] {
  const { a, b, source, target, tolerance } = evidence;
  const patch = intersect(grow(cell, 6, 3), fullBox(target));
  const probes = probesOf(evidence, patch);
  const count = probes.length / 2;
  if (count === 0) return [];
  const offsets = Int32Array.from({ length: count }, (_, i) => probes[2 * i + 1] * source.width + probes[2 * i]);
  const wanted = Int32Array.from(
    { length: count },
    (_, i) => luma(b[probes[2 * i + 1] * target.width + probes[2 * i]]),
  );
  const contrast = Math.max(...wanted) - Math.min(...wanted);
  let limit = Math.ceil(count * contrast * (tolerance.resampled ? 0.25 : 0.12));
  const best: (Vector & { cost: number })[] = [];

  const [leftmost, rightmost] = [rightEdge(patch) - source.width, patch.x];
  const [highest, lowest] = [bottomEdge(patch) - source.height, patch.y];
  const attempt = (dx: number, dy: number): void => {
    if (dx < leftmost || dx > rightmost || dy < highest || dy > lowest) return;
    const cost = costAt(a, dy * source.width + dx, offsets, wanted, limit);
    if (cost >= limit) return;
    best.push({ dx, dy, cost });
    if (best.sort((p, q) => p.cost - q.cost).length > KEPT) best.pop();
    if (best.length === KEPT) limit = best[KEPT - 1].cost;
  };

  (nearby ??= vectorsWithin(RADIUS)).forEach(({ dx, dy }) => attempt(dx, dy));
  for (let dy = RADIUS + 1; far && dy < Math.min(FURTHEST, Math.max(source.height, target.height)) && limit > 0; dy++) {
    attempt(0, dy);
    attempt(0, -dy);
  }
  for (let dx = RADIUS + 1; far && dx < Math.max(source.width, target.width) && limit > 0; dx++) {
    attempt(dx, 0);
    attempt(-dx, 0);
  }
  return best.map(({ dx, dy }) => ({ dx, dy }));
}
