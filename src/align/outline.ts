import type { Point } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { type Image, packedPixels } from "../image/image.ts";

/** How far any better fit is followed, and how far one where the top and left borders are plainly there. */
const NEAR = 8, REACH = 40;
const SAME_COLOR = 3;
/** A larger step from the outermost pixel to the next one in is a border. */
const BORDER = 8;
const PROBES_PER_SIDE = 48;

/** A pixel of the outline, the way in from it, and how much it counts. */
interface Probe extends Point {
  inX: number;
  inY: number;
  weight: number;
}

/** Layout runs from the top left, so when a component has changed size those are the sides that are still in place. */
function borderProbes({ width, height }: Image): Probe[] {
  return Array.from({ length: PROBES_PER_SIDE }, (_, i): Probe[] => {
    const x = Math.floor((i + 0.5) * width / PROBES_PER_SIDE), y = Math.floor((i + 0.5) * height / PROBES_PER_SIDE);
    return [
      { x, y: 0, inX: 0, inY: 1, weight: 1.5 },
      { x: 0, y, inX: 1, inY: 0, weight: 1.5 },
      { x, y: height - 1, inX: 0, inY: -1, weight: 0.75 },
      { x: width - 1, y, inX: -1, inY: 0, weight: 0.75 },
    ];
  }).flat();
}

/** The nearest place to `start` where the template's outermost pixels fit the scene clearly better, or else `start`. */
export function alignOutline(scene: Image, template: Image, start: Point): Point {
  const [s, t] = [packedPixels(scene), packedPixels(template)], { width, height } = template;
  const probes = borderProbes(template).filter(({ x, y }) => t[y * width + x] >>> 24 === 255);
  const isBorder = ({ x, y, inX, inY }: Probe): boolean =>
    channelGap(t[y * width + x], t[(y + inY) * width + x + inX]) > BORDER;
  const borders = probes.map(isBorder);
  const misfit = (left: number, top: number, limit: number): number => {
    let cost = Math.min(NEAR, Math.hypot(left - start.x, top - start.y));
    for (let i = 0; i < probes.length && cost < limit; i++) {
      const { x, y, inX, inY, weight } = probes[i];
      const own = y * width + x, at = (top + y) * scene.width + left + x;
      const otherColor = +(channelGap(t[own], s[at]) > SAME_COLOR);
      const inner = s[at + inY * scene.width + inX];
      if (!borders[i]) cost += weight * otherColor;
      // A border is known by its step and by what lies inside it, whatever its own colour.
      else if (channelGap(s[at], inner) <= BORDER) cost += weight;
      else cost += weight * (otherColor / 5 + +(channelGap(t[own + inY * width + inX], inner) > BORDER) / 2);
    }
    return cost;
  };
  const hasStep = (x: number, y: number, inward: number): boolean =>
    channelGap(s[y * scene.width + x], s[y * scene.width + x + inward]) > BORDER;
  const total = probes.reduce((sum, { weight }) => sum + weight, 0);
  const bordered = borders.filter(Boolean).length > 0.6 * probes.length,
    reach = bordered ? REACH : NEAR;
  let best = { x: start.x, y: start.y }, least = misfit(start.x, start.y, Infinity) - PROBES_PER_SIDE / 3;
  for (let y = Math.max(0, start.y - reach); y <= Math.min(scene.height - height, start.y + reach) && least > 0; y++) {
    for (let x = Math.max(0, start.x - reach); x <= Math.min(scene.width - width, start.x + reach); x++) {
      const isFar = Math.max(Math.abs(x - start.x), Math.abs(y - start.y)) > NEAR;
      if (isFar && !(hasStep(x + (width >> 1), y, scene.width) && hasStep(x, y + (height >> 1), 1))) continue;
      const limit = isFar ? Math.min(least, total / 2) : least;
      const cost = misfit(x, y, limit);
      if (cost < limit) [best, least] = [{ x, y }, cost];
    }
  }
  return best;
}
