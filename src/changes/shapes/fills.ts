// Whether a box has another fill or another gradient.
import { commonest, quantile } from "../../collections.ts";
import { area, contains, fullBox, grow, translate } from "../../image/box.ts";
import { channelGap, medianColor } from "../../image/color.ts";
import { expand, extent, toBox } from "../../image/edges.ts";
import type { Edit } from "../edit.ts";
import type { Match } from "../match.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { followsBackground } from "../text/strokes.ts";

const GRID = 9;
/** In a larger box, a place is carried as its neighbours were, and not stretched with the box. */
const LARGE = 40_000;
/** Of the places where a box shows its fill, this share must differ. */
const MOST = 0.6;

/** The colours of both images, wherever the source shows the box's own surface. */
function samplePairs(
  found: Correspondence,
  { source, target, objects: [object] }: Match,
  noise: NoiseModel,
): [number[], number[]] {
  const samples: [number[], number[]] = [[], []],
    { box, color, spread, regular } = object,
    holds = object.children.length > 0;
  const inside = grow(box, -Math.min(noise.loss > 0 ? 6 : 2, box.width >> 2, box.height >> 2)),
    stretches = regular && (spread > 2 || !holds);
  for (let i = 0; i < GRID * GRID; i++) {
    // Each row is staggered, so that no column of text takes many.
    const shares = [(i % GRID + (i / GRID | 0) * 0.618 % 1) / GRID, ((i / GRID | 0) + 0.5) / GRID];
    const spot = {
      x: Math.floor(inside.x + shares[0] * inside.width),
      y: Math.floor(inside.y + shares[1] * inside.height),
      width: 1,
      height: 1,
    };
    const own = found.source.packed[spot.y * found.source.image.width + spot.x];
    if (channelGap(own, color) > 3 * spread + noise.colorFloor + 1) continue;
    if (
      holds &&
      found.source.grid.overlapping(grow(spot, noise.loss > 0 ? 3 : 1)).some((other) =>
        other !== object && area(other.box) < area(box) && (other.regular || other.kind !== "box")
      )
    ) continue;
    const [x, y] = [spot.x, spot.y].map((at, axis) =>
      Math.floor(target[axis] + (at + 0.5 - source[axis]) * extent(target, axis) / extent(source, axis))
    );
    const [by] = stretches || area(box) < LARGE ? [undefined] : found.likelyShifts(spot),
      carried = by && translate(spot, by.x, by.y);
    const there = carried && contains(toBox(target), carried) ? carried : { ...spot, x, y };
    if (!contains(fullBox(found.target.image), there) || found.overlapping("target", there).length > 0) continue;
    samples[0].push(own), samples[1].push(found.target.packed[there.y * found.target.image.width + there.x]);
  }
  return samples;
}

/** The colour just outside a box in each image, if it is one all around. */
export function colorsBeside(found: Correspondence, match: Match, noise: NoiseModel): [number, number] | undefined {
  const [source, target] = (["source", "target"] as const).map((side) => {
    const { image, packed } = found[side], [left, top, right, bottom] = expand(match[side], 4).map(Math.round);
    const colors = [left, left + right >> 1, right].flatMap((x, i) =>
      [top, top + bottom >> 1, bottom].flatMap((y, j) =>
        (i !== 1 || j !== 1) && x >= 0 && y >= 0 && x < image.width && y < image.height
          ? packed[y * image.width + x]
          : []
      )
    );
    const middle = colors.length > 0 ? medianColor(colors) : 0;
    return 2 * colors.filter((color) => channelGap(color, middle) <= noise.colorFloor).length > colors.length
      ? middle
      : undefined;
  });
  return source === undefined || target === undefined ? undefined : [source, target];
}

/** `behind` is the colour behind the box in each image, if that is known. */
export function fillEdit(
  found: Correspondence,
  match: Match,
  noise: NoiseModel,
  behind?: [number, number],
): Edit | undefined {
  const [own, other] = samplePairs(found, match, noise), { objects: [{ box, regular }] } = match;
  const floor = noise.colorFloor + (noise.loss > 0 && Math.min(box.width, box.height) < 48 ? 4 + noise.loss : 0);
  if (own.length < 4 || own.filter((color, i) => channelGap(color, other[i]) > floor).length < MOST * own.length) {
    return undefined;
  }
  const [from, to] = [own, other].map((colors) => noise.loss > 0 ? medianColor(colors) : commonest(colors)!),
    places = [{ source: toBox(match.source), target: toBox(match.target) }];
  const [isFlat, staysFlat] = [[own, from] as const, [other, to] as const].map(([colors, color]) =>
    quantile(colors.map((each) => channelGap(each, color)), 0.55) <= floor + 1 + noise.loss
  );
  // Neighbouring samples of a gradient are alike. Those of something else that now lies there are not.
  const isSmooth = (colors: number[]): boolean =>
    quantile(colors.slice(1).map((color, i) => channelGap(color, colors[i])), 0.6) <= 24 && new Set(colors).size > 4;
  if (!isFlat || !staysFlat) {
    return regular && (isFlat || isSmooth(own)) && (staysFlat || isSmooth(other)) &&
        Math.min(box.width, box.height) >= 16
      ? { what: "gradient", subject: "box", places }
      : undefined;
  }
  if (channelGap(from, to) <= floor) return undefined;
  const isSeeThrough = behind !== undefined && channelGap(from, behind[0]) > floor &&
    followsBackground(from, to, ...behind, floor + 1);
  return {
    what: "color",
    of: "fill",
    subject: "box",
    from,
    to,
    backdrops: behind,
    weight: isSeeThrough ? -1 : 1e3 + Math.sqrt(area(box)),
    places,
  };
}
