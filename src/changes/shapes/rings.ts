// No side of a disc is straight, so each pixel of its border is a blend. But all round it, what an offset or JPEG does to
// one side cancels with the opposite one, and the sum of what is left is the border's change of colour.
import { type EdgeProfile, totalOf } from "../../align/rims.ts";
import { minBy, sum } from "../../collections.ts";
import { beyondBlends, type Canvas, colorGap, hueOf, medianOf, type Rgb, unpack } from "../../image/canvas.ts";
import { type Edges, extent, middle } from "../../image/edges.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import { acrossStep, type BorderChange, WIDEST_BORDER } from "./borders.ts";

const RAYS = 128;
/** A ray starts this far outside a disc's fill, and ends this far in. */
const OUTSIDE = WIDEST_BORDER + 4, INSIDE = 5;
/** Two programs give a disc radii that differ by less than this, and its border so much more or less of its ink. */
const PLAY = 0.35, INK_PLAY = 0.12;

/** The pixels along rays that cross the rim of the ellipse in some edges, from outside in. */
function raysAcross(canvas: Canvas, edges: Edges): number[][] {
  return Array.from({ length: RAYS }, (_, ray) => {
    const ways = [Math.cos, Math.sin].map((part) => part(2 * Math.PI * (ray + 0.5) / RAYS));
    return Array.from({ length: OUTSIDE + INSIDE }, (_, k) => {
      const [x, y] = ways.map((way, axis) => middle(edges, axis) + way * (extent(edges, axis) / 2 + OUTSIDE - k - 0.5));
      return canvas.at(x, y);
    });
  });
}

function meanOf(rays: number[][]): EdgeProfile["colors"] {
  return rays[0].map((_, k) => totalOf(rays.map((ray) => unpack(ray[k]))).map((total) => total / rays.length));
}

/** The colour of a border, where it covers pixels most fully, and how wide it is. The fill's, if there is none. */
function borderIn(rays: number[][], noise: NoiseModel): { color: Rgb; width: number } {
  const profile = meanOf(rays), apart = (color: Rgb): number => beyondBlends(color, profile[0], profile.at(-1)!);
  const cores = rays.map((ray) => minBy(ray, (rgba) => -apart(unpack(rgba)))!);
  const color = medianOf(cores.sort((a, b) => apart(unpack(b)) - apart(unpack(a))).slice(0, RAYS / 8));
  const width = sum(profile, apart) / apart(color);
  return apart(color) > noise.levels && width > 0.5
    ? { color, width: Math.round(width) }
    : { color: profile.at(-1)!, width: 1 };
}

/** What differs in the border around the fill of a disc, if that fill and what is around it are as they were. */
export function ringChange(canvases: Canvas[], discs: Edges[], noise: NoiseModel): BorderChange | undefined {
  const rays = canvases.map((canvas, i) => raysAcross(canvas, discs[i])), [own, other] = rays.map(meanOf);
  const differences = own.map((color, k) => color.map((value, c) => other[k][c] - value));
  const ends = [differences[0], differences.at(-1)!], size = (color: Rgb): number => colorGap(color, [0, 0, 0]);
  if (ends.some((end) => size(end) > noise.colorFloor + noise.loss)) return undefined;
  // A disc that has become a square has only other blends of its fill.
  const hasRidge = (profile: Rgb[]): boolean =>
    profile.some((color) => beyondBlends(color, profile[0], profile.at(-1)!) > noise.colorFloor + noise.loss);
  if (![own, other].some(hasRidge)) return undefined;
  const total = totalOf(differences).map((value, c) => value - differences.length * (ends[0][c] + ends[1][c]) / 2);
  const step = own[0].map((value, c) => value - own.at(-1)![c]), isSourceSharp = noise.sharper === "source";
  const { color: known, width } = borderIn(rays[isSourceSharp ? 0 : 1], noise);
  const ink = minBy([own[0], own.at(-1)!].map((end) => known.map((value, c) => value - end[c])), size)!;
  // JPEG takes a strong hue past the range of a channel, and what is cut off there is lost from the sum.
  const strength = Math.max(...[step, ink].map((color) => size(color) + (noise.loss > 0 ? hueOf(color) : 0)));
  const doubt = 2 * (noise.colorFloor + noise.loss) + PARAMETERS.ringShare * strength;
  const left = acrossStep(acrossStep(total, step, PLAY), ink, INK_PLAY * width);
  if (width > WIDEST_BORDER || size(left) <= doubt * width) return undefined;
  const rough = known.map((value, c) =>
    Math.max(0, Math.min(255, value + (isSourceSharp ? 1 : -1) * total[c] / width))
  );
  // If all that parts it from the fill is where the edge lies, it has the colour of the fill.
  const isFill = size(acrossStep(rough.map((value, c) => value - own.at(-1)![c]), step, PLAY)) <= doubt;
  const inferred = isFill ? own.at(-1)! : rough, [from, to] = isSourceSharp ? [known, inferred] : [inferred, known];
  return colorGap(from, to) > doubt ? { from, to, width, outside: [own[0], other[0]] } : undefined;
}
