// Whether a place differs by having one colour for another. Paint that covers a share of a pixel changes it by that share
// of one step in colour, whatever is behind it (Porter and Duff, 1984). So all that differs does so in one direction.
import { append, minBy, sum } from "../../collections.ts";
import { bottomEdge, type Box, contains, grow, type Point, rightEdge } from "../../image/box.ts";
import { colorGap, contrast, dot, type Rgb } from "../../image/canvas.ts";
import { channelGap, medianColor } from "../../image/color.ts";
import { SIDES, toEdges } from "../../image/edges.ts";
import type { Edit } from "../edit.ts";
import type { NoiseModel } from "../noise/model.ts";
import { bandAlong } from "../shapes/box_sides.ts";
import type { Difference } from "./difference.ts";

export interface Recoloring {
  from: number;
  to: number;
  of: NonNullable<Edit["of"]>;
  /** The share of the differing pixels that have those very colours. */
  share: number;
  /** Whether it runs all round something that kept its colours. */
  isFrame: boolean;
  /** Whether it is a ring or a square outline with nothing of its own inside. */
  isHollow: boolean;
}

/** A surface of so many pixels is one, though it had the colour of its surroundings. */
const SURFACE = 4000;
/** A smaller step in colour recurs by chance in a shadow or a photograph. */
const PLAIN = 24;
/** No border or stroke is thicker. */
export const THICKEST = 5;
/** The share of what differs that must be blends of the two colours, and of what is covered that must have them. */
const MOST = 0.85;
/** Among fewer blends, none may have the very colours. */
const FEWEST_BLENDS = 40;
/** Text is smoothed by its colour, so its cover of a pixel changes by up to this much. */
const GAMMA = 0.25;

interface Pixel {
  at: Point;
  from: number;
  to: number;
  step: Rgb;
}

/** How far a step in colour is from the nearest multiple of another. */
function offLine(step: Rgb, line: Rgb): number {
  const share = dot(step, line) / dot(line, line);
  return colorGap(step, line.map((value) => share * value));
}

/** The pair of colours that makes up most of the difference. */
function mainPair(pixels: Pixel[], loss: number): [from: number, to: number] {
  const coarse = loss > 0 ? 0xf0f0f0 : 0xffffff, groups = new Map<number, Pixel[]>();
  for (const pixel of pixels) append(groups, (pixel.from & coarse) * 2 ** 24 + (pixel.to & coarse), pixel);
  const main = minBy([...groups.values()], (group) => -group.length * channelGap(group[0].from, group[0].to))!;
  return [medianColor(main.map(({ from }) => from)), medianColor(main.map(({ to }) => to))];
}

/** Whether some pixels fill a square that is wider than any border. */
function hasBody(pixels: Pixel[], stride: number): boolean {
  // The side of the largest square that ends at each pixel. They come row by row.
  const sides = new Map<number, number>(), sideAt = (x: number, y: number): number => sides.get(65_536 * y + x) ?? 0;
  return pixels.some(({ at: { x, y } }) => {
    const side = stride + Math.min(sideAt(x - stride, y), sideAt(x, y - stride), sideAt(x - stride, y - stride));
    sides.set(65_536 * y + x, side);
    return side > THICKEST;
  });
}

/** Whether some pixels stand as letters do: in several upright parts with gaps between them. */
function isLettered(pixels: Pixel[], { box: { width, height }, stride }: Difference): boolean {
  const columns = new Set(pixels.map(({ at }) => at.x)), parts = sum(columns, (x) => Number(!columns.has(x - stride)));
  return height >= 6 && height <= 96 && width >= 1.5 * height && parts >= Math.max(4, 0.5 * width / height);
}

/** Whether some pixels lie along all four sides of a large place, and nowhere else. */
function isAlongRim(pixels: Pixel[], { box }: Difference): boolean {
  const inner = grow(box, -THICKEST),
    middles = SIDES.map((side) => bandAlong(toEdges(grow(box, -2 * THICKEST)), side, 2 * THICKEST, 0));
  const isIn = (part: Box): boolean => pixels.some(({ at }) => contains(part, { ...at, width: 1, height: 1 }));
  return Math.min(box.width, box.height) > 5 * THICKEST && !isIn(inner) && middles.every(isIn);
}

/** For what differs all round something that does not: how far the colour just inside it is from that outside, on each side. */
function acrossRing(difference: Difference, step: number): number[] | undefined {
  const { box, box: { width, height } } = difference, [x, y] = [box.x + (width >> 1), box.y + (height >> 1)];
  const rays = [[box.x - 1, y, 1, 0], [rightEdge(box), y, -1, 0], [x, box.y - 1, 0, 1], [x, bottomEdge(box), 0, -1]];
  const gaps = rays.flatMap(([left, top, u, v]) => {
    const differs = Array.from(
      { length: THICKEST + 2 },
      (_, i) => difference.gapAt(left + i * u, top + i * v) > step / 2,
    );
    const inner = differs.includes(true) ? differs.indexOf(false, differs.indexOf(true)) : -1;
    return inner < 0 ? [] : channelGap(
      difference.pixel("source", left, top),
      difference.pixel("source", left + inner * u, top + inner * v),
    );
  });
  return gaps.length === rays.length ? gaps : undefined;
}

/** The colours of the pixels that border on what differs. */
function colorsBordering(difference: Difference): number[] {
  const { points, stride } = difference;
  return points.flatMap(({ x, y }) =>
    [[stride, 0], [-stride, 0], [0, stride], [0, -stride]].flatMap(([u, v]) =>
      difference.differs(x + u, y + v) ? [] : difference.pixel("source", x + u, y + v)
    )
  );
}

/** Whether a step leads straight to the ground or from it, as where a stroke of one colour is thinner or longer. */
function isOtherCover(around: number[], from: number, to: number): boolean {
  const step = contrast(to, from), within = Math.max(PLAIN / 2, GAMMA * channelGap(from, to));
  return sum(around, (color) => Number(offLine(contrast(color, from), step) <= within)) > MOST * around.length;
}

/** Whether a colour is common among the pixels that border on what differs. */
function isAround(around: number[], color: number, near: number, noise: NoiseModel): boolean {
  const within = Math.min(near, 8 + noise.colorFloor + 4 * noise.loss);
  return sum(around, (other) => Number(channelGap(other, color) <= within)) > 0.3 * around.length;
}

/** The colours before and after, if most of what differs in a place is one colour for another. */
export function recoloring(difference: Difference): Recoloring | undefined {
  const { points, noise, stride, box: { width, height } } = difference;
  const pixels = points.map((at): Pixel => {
    const from = difference.pixel("source", at.x, at.y), to = difference.pixel("target", at.x, at.y);
    return { at, from, to, step: contrast(to, from) };
  });
  if (pixels.length === 0) return undefined;
  let [from, to] = mainPair(pixels, noise.loss);
  const main = contrast(to, from), coverOf = ({ step }: Pixel): number => dot(step, main) / dot(main, main);
  const isBlend = (pixel: Pixel): boolean =>
    coverOf(pixel) > 0 &&
    offLine(pixel.step, main) <= noise.levels + GAMMA * channelGap(from, to);
  const blends = pixels.filter(isBlend), fullest = minBy(blends, (pixel) => -coverOf(pixel));
  const withPair = (): Pixel[] => {
    const near = Math.min(channelGap(from, to) / 3, noise.colorFloor + 4 * noise.loss);
    return pixels.filter((pixel) => channelGap(pixel.from, from) <= near && channelGap(pixel.to, to) <= near);
  };
  const share = withPair().length / pixels.length, isPlain = channelGap(from, to) >= PLAIN;
  const isSolid = share >= (isPlain ? 0.25 : 0.5);
  if (!isSolid) {
    // A shadow is all blends too, but is wider than a stroke.
    if (!fullest || noise.loss > 0 || blends.length < MOST * pixels.length || hasBody(blends, stride)) return undefined;
    if (blends.length < FEWEST_BLENDS || channelGap(fullest.from, fullest.to) < PLAIN) return undefined;
    // A thin stroke covers few pixels wholly.
    ({ from, to } = fullest);
    const covered = blends.filter((pixel) => coverOf(pixel) >= 0.8 * coverOf(fullest));
    if (sum(covered, (pixel) => Number(channelGap(pixel.from, from) <= 64)) < MOST * covered.length) return undefined;
  }
  const painted = isSolid ? withPair() : blends, ring = acrossRing(difference, channelGap(from, to));
  // What was added or removed has the colour of its surroundings in one image. So has a border, but that hugs something.
  const isSurface = share >= 0.8 && painted.length * stride ** 2 >= SURFACE;
  const isOutline = share >= 0.8 && Math.min(width, height) > 4 * THICKEST;
  // The gaps of a line that has become dashed are no border of another colour, and no letters.
  const isText = isLettered(painted, difference);
  if ((ring === undefined || isText) && isAlongRim(painted, difference)) return undefined;
  const isFrame = ring !== undefined && (isOutline || sum(ring, (gap) => Number(gap > 2 * noise.levels)) >= 2);
  const mayBeAdded = !isSurface && !isFrame, mayBeCover = share < 0.5 && !(isSolid && isFrame);
  const around = mayBeAdded || mayBeCover ? colorsBordering(difference) : [];
  if (mayBeAdded && [from, to].some((color) => isAround(around, color, channelGap(from, to) / 3, noise))) {
    return undefined;
  }
  if (mayBeCover && isOtherCover(around, from, to)) return undefined;
  const isGlyph = height >= 6 && height <= 32 && width < (ring ? 0.85 : 2) * height && width > 3;
  const of = isText ? "text" : hasBody(painted, stride) ? "fill" : isGlyph ? "text" : "border";
  // Another program spreads a hairline over two rows, neither of which has its colour.
  if (noise.isInexact && Math.min(width, height) <= 2 && share < 0.75) return undefined;
  const { x, y } = difference.box,
    isInner = ({ at }: Pixel): boolean =>
      Math.hypot((at.x + 0.5 - x) / width - 0.5, (at.y + 0.5 - y) / height - 0.5) < 0.28;
  return { from, to, of, share, isFrame, isHollow: ring !== undefined && !painted.some(isInner) };
}
