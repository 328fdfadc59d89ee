/** How round a box's corner is. */
import { median, minBy } from "../collections.ts";
import type { Canvas } from "../image/canvas.ts";
import { channelGap } from "../image/color.ts";
import { type Edges, extent, outward, sidesAt } from "../image/edges.ts";

/** Whether a side of a box lies on the rim of the picture, so that nothing shows beyond it. */
export function isOnRim(canvas: Canvas, edges: Edges, side: number): boolean {
  return side < 2 ? edges[side] <= 0 : edges[side] >= canvas.size(side % 2);
}

/** The radius that best accounts for where each row and column near a corner begins. Corners go clockwise from the top left. */
export function fitRadius(canvas: Canvas, edges: Edges, corner: number, noise: number): number | undefined {
  const sides = sidesAt(corner), unit = 1 / canvas.scale;
  const largest = Math.min(80, extent(edges, 0) / 2, extent(edges, 1) / 2),
    insets: [depth: number, inset: number][] = [];
  // An export that ends at its box has only the rim to measure from.
  const ways = [sides, sides.toReversed()], inner = ways.filter(([side]) => !isOnRim(canvas, edges, side));
  for (const [side, other] of inner.length > 0 ? inner : ways) {
    const snap = (at: number): number => (Math.floor(at / unit) + 0.5) * unit,
      start = snap(edges[side] + 2 * outward(side));
    const read = (depth: number, k: number): number =>
      canvas.on(side % 2, start - outward(side) * k * unit, edges[other] - outward(other) * depth);
    const contrast = Math.max(
      ...Array.from({ length: Math.ceil(4 / unit) }, (_, k) => channelGap(read(largest, k), read(largest, 0))),
    );
    if (contrast < 1.5 * noise) return undefined;
    const own: typeof insets = [];
    for (let wanted = 1.2; wanted < largest; wanted += Math.max(unit, wanted / 8)) {
      const depth = Math.abs(snap(edges[other] - outward(other) * wanted) - edges[other]);
      let k = 1, before = 0, now = 0;
      while (k * unit < largest + 2 && (now = channelGap(read(depth, k), read(depth, 0))) < 0.45 * contrast) {
        before = now, k++;
      }
      own.push([
        depth,
        -outward(side) * (start - edges[side]) + (k - (now - 0.45 * contrast) / Math.max(1, now - before)) * unit,
      ]);
    }
    // The straight part says where the side itself is.
    const level = Math.max(-1, Math.min(1, median(own.slice(-3).map(([, inset]) => inset))));
    insets.push(...own.map(([depth, inset]): [number, number] => [depth, inset - level]));
  }
  const misfit = (radius: number): number => {
    let total = 0;
    for (let i = 0; i < insets.length; i++) {
      const rise = radius - insets[i][0], curve = rise > 0 ? radius - Math.sqrt(radius * radius - rise * rise) : 0;
      total += Math.min(1.5, Math.abs(insets[i][1] - curve));
    }
    return total;
  };
  const best = minBy(Array.from({ length: Math.floor(2 * largest) + 1 }, (_, i) => i / 2), misfit)!;
  return insets.length > 0 && misfit(best) < 0.6 * insets.length ? best : undefined;
}
