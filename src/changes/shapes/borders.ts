// One side of a box in both images, as the colours across it: whether it is there, and whether its border differs.
import { type Cut, type EdgeProfile, profileOf, shiftBetween, smearings, totalOf } from "../../align/rims.ts";
import { minBy, sum } from "../../collections.ts";
import { type Canvas, colorGap, lumaOf, type Rgb } from "../../image/canvas.ts";
import { channelGap } from "../../image/color.ts";
import { outward } from "../../image/edges.ts";
import type { NoiseModel } from "../noise/model.ts";

/** The widest border that is told from a box around the box. */
export const WIDEST_BORDER = 4;
/** A profile starts this far outside a surface, and ends this far in. */
const OUTSIDE = WIDEST_BORDER + 3, INSIDE = 3;

/** The colours across a cut at the edge of a surface, from well outside its border. */
export function acrossSide(canvas: Canvas, cut: Cut): EdgeProfile {
  // A profile starts three pixels out by itself.
  return profileOf(
    canvas,
    { ...cut, at: Math.round(cut.at) + outward(cut.side) * (OUTSIDE - 3) },
    OUTSIDE - 3 + INSIDE,
  );
}

/** JPEG smears hue over an edge, so there only luminance says where one is. */
function stepsOf({ colors }: EdgeProfile, noise: NoiseModel): number[] {
  return colors.map((color, k) => {
    const before = colors[Math.max(0, k - 1)];
    return noise.loss > 0
      ? Math.max(Math.abs(lumaOf(color) - lumaOf(before)), colorGap(color, before) / 4)
      : colorGap(color, before);
  });
}

/** Whether one colour runs along the outside of a side, as it does not across a photograph or a line of text. */
export function isPlainOutside(canvas: Canvas, cut: Cut, noise: NoiseModel): boolean {
  const [from, to] = cut.span, at = cut.at + outward(cut.side) * (WIDEST_BORDER - 0.5);
  const packed = Array.from({ length: 16 }, (_, i) => canvas.on(cut.side % 2, at, from + (to - from) * (i + 0.5) / 16));
  return packed.filter((rgba, i) => i > 0 && channelGap(rgba, packed[i - 1]) > noise.levels + 4).length <= 4;
}

/** How wide the border outside a surface is: up to the last step that is no mere shade of a shadow. */
export function borderWidth(profile: EdgeProfile, noise: NoiseModel): number {
  const steps = stepsOf(profile, noise), least = Math.max(5 + noise.loss, 0.15 * Math.max(...steps));
  const first = steps.findIndex((step, k) => k >= OUTSIDE - WIDEST_BORDER && step >= least), { colors } = profile;
  // One blended pixel is no border.
  const isBlend = first === OUTSIDE - 1 &&
    colorGap(colors[first - 1], colors[OUTSIDE]) >= Math.max(steps[first], steps[OUTSIDE]);
  return first < 0 || (isBlend && noise.isInexact) ? 0 : Math.max(0, OUTSIDE - first);
}

/** How far inward the target's profile is of the source's, if it is the same but for that. */
export function sameShift(own: EdgeProfile, other: EdgeProfile, noise: NoiseModel): number | undefined {
  if (own.colors.every((color, k) => colorGap(color, other.colors[k]) <= noise.colorFloor)) return 0;
  const contrast = Math.max(...own.colors.map((color) => colorGap(color, own.colors[0])));
  const by = shiftBetween(
    other,
    own,
    1,
    noise.isInexact ? noise.colorFloor + 0.5 * noise.loss + 0.1 * contrast : noise.colorFloor + 1,
    noise.loss > 0,
  );
  return by === undefined ? undefined : by - own.start + other.start;
}

/** How far inward the target has the source's edges, in whatever colours, if it has them within a pixel. */
export function edgeShift(
  own: EdgeProfile,
  other: EdgeProfile,
  noise: NoiseModel,
  mayBeOff: boolean,
): number | undefined {
  const [a, b] = [own, other].map((profile) =>
    stepsOf(profile, noise).map((step) => Math.sqrt(Math.max(0, step - noise.colorFloor - 1)))
  );
  const likeness = (by: number): number =>
    sum(a.keys(), (k) => a[k] * (b[k + by] ?? 0)) / (Math.hypot(...a) * Math.hypot(...b) || 1);
  const by = minBy(mayBeOff ? [0, 1, -1] : [0], (by) => 0.15 * Math.abs(by) - likeness(by))!;
  return likeness(by) >= (by === 0 || noise.isInexact ? 0.45 : 0.85) ? by : undefined;
}

export interface BorderChange {
  from: Rgb;
  to: Rgb;
  width: number;
  /** The colour outside it, in the source and in the target. */
  outside: Rgb[];
}

/** What is left of a difference of colours, without up to `most` of a step either way. */
export function acrossStep(difference: Rgb, step: Rgb, most: number): Rgb {
  const along = sum(step.keys(), (c) => step[c] * difference[c]) / (sum(step, (value) => value ** 2) || 1);
  return difference.map((value, c) => value - Math.max(-most, Math.min(most, along)) * step[c]);
}

/** By how many levels a difference of colours is no multiple of a step, and so is one of hue. */
export function hueBeyond(difference: Rgb, step: Rgb): number {
  return colorGap(acrossStep(difference, step, Infinity), [0, 0, 0]);
}

/** For each pixel of two profiles, how much they differ beyond the changes at the two ends of `whole`. */
function excessesOf(own: Rgb[], other: Rgb[], whole: Rgb[][] = [own, other]): Rgb[] {
  const differences = own.map((color, k) => color.map((value, c) => other[k][c] - value));
  const ends = [0, -1].map((k) => whole[0].at(k)!.map((value, c) => whole[1].at(k)![c] - value));
  return differences.map((difference) =>
    difference.map((value, c) =>
      value - Math.max(Math.min(0, ends[0][c], ends[1][c]), Math.min(Math.max(0, ends[0][c], ends[1][c]), value))
    )
  );
}

/**
 * What differs in two aligned profiles that the changes of the fill and of the surroundings do not account for. A box that
 * `isResized` may end between pixels, whatever drew it.
 */
export function borderChange(
  { colors: own }: EdgeProfile,
  { colors: other }: EdgeProfile,
  noise: NoiseModel,
  isResized: boolean = false,
): BorderChange | undefined {
  const size = (excess: Rgb): number =>
    noise.loss > 0 ? Math.max(Math.abs(lumaOf(excess)), colorGap(excess, [0, 0, 0]) / 2) : colorGap(excess, [0, 0, 0]);
  const excesses = excessesOf(own, other),
    total = totalOf(excesses),
    sizes = excesses.map(size),
    peak = Math.max(...sizes),
    at = sizes.indexOf(peak),
    width = sizes.filter((each) => each > (noise.isInexact ? 0.7 : 0.5) * peak).length;
  // Two programs place an edge up to half a pixel apart, which adds as much of the step across it, and no other hue.
  const step = own[0].map((value, c) => (value + other[0][c] - own.at(-1)![c] - other.at(-1)![c]) / 2);
  const unexplained = acrossStep(total, step, 0.6);
  const afterJpeg = (): number[] =>
    smearings(noise.sharper === "source" ? own : other).map((smeared) => {
      // The smeared hue reaches the inner end, where it would pass for another fill.
      const left = noise.sharper === "source"
        ? excessesOf(smeared, other, [own, other])
        : excessesOf(own, smeared, [own, other]);
      return colorGap(acrossStep(totalOf(left), step, 0.6), [0, 0, 0]) / 2;
    });
  const exact = isResized ? Math.min(peak, size(acrossStep(total, step, 1))) : peak;
  const evidence = !noise.isInexact ? exact : Math.min(2 * peak, ...noise.loss > 0 ? afterJpeg() : [size(unexplained)]);
  const doubt = noise.isInexact ? 2 * noise.colorFloor + noise.loss + 0.06 * size(step) : noise.colorFloor + 1;
  // A shadow fades outward, and a border ends.
  const fades = sizes[Math.max(0, at - width - Number(noise.isInexact))] > 0.3 * peak;
  if (evidence <= doubt || width > WIDEST_BORDER || fades) return undefined;
  if (!noise.isInexact) return { from: own[at], to: other[at], width, outside: [own[0], other[0]] };
  // The blurred one has as much colour in sum as if it were sharp.
  const [sharp, blurred, way] = noise.sharper === "target" ? [other, own, -1] : [own, other, 1], fill = sharp.at(-1)!;
  const distinctness = (color: Rgb): number => Math.min(colorGap(color, sharp[0]), colorGap(color, fill));
  const rim = minBy(sharp.slice(Math.max(0, at - 1), at + 2), (color) => -distinctness(color))!;
  const known = distinctness(rim) > noise.colorFloor ? rim : fill,
    rough = known.map((value, c) => value + way * total[c] / width);
  // If all that parts it from the fill is where the edge lies, it has the colour of the fill.
  const apart = rough.map((value, c) => value - blurred.at(-1)![c]);
  const ends = [blurred[0], blurred.at(-1)!].map(lumaOf);
  const hasRidge = blurred.map(lumaOf).some((luma) =>
    luma < Math.min(...ends) - noise.levels || luma > Math.max(...ends) + noise.levels
  );
  const isFill = known !== fill && !hasRidge &&
    size(acrossStep(apart, step, 0.7)) <= doubt + (noise.loss > 0 ? 0.3 : 0.08) * size(unexplained);
  const inferred = isFill ? blurred.at(-1)! : rough.map((value) => Math.max(0, Math.min(255, value)));
  if (colorGap(inferred, known) <= doubt) return undefined;
  return { from: way < 0 ? inferred : known, to: way < 0 ? known : inferred, width, outside: [own[0], other[0]] };
}

/**
 * Whether a border differs all round, from the source's and the target's profile of each side. What an
 * offset or the grid of a JPEG does to one side, it does the other way to the opposite one.
 */
export function differsAllRound(sides: EdgeProfile[][], noise: NoiseModel): boolean {
  const totals = sides.map(([own, other]) => totalOf(excessesOf(own.colors, other.colors)));
  const [own, other] = [0, 1].map((i) => ({
    ...sides[0][i],
    colors: sides[0][i].colors.map((_, k) => totalOf(sides.map((pair) => pair[i].colors[k])).map((sum) => sum / 4)),
  }));
  return totals.every((total) => colorGap(total, [0, 0, 0]) > noise.levels) && !!borderChange(own, other, noise);
}

/**
 * Whether what came or went on some of a box's `sides` is a shadow. That only darkens what is outside the box, and unlike
 * a border it falls more on one side than on another.
 */
export function isCast(changes: BorderChange[], sides: number, noise: NoiseModel): boolean {
  const shades = changes.map(({ from, to, outside }) => {
    const [own, other] = [from, to].map((color, i) => lumaOf(outside[i]) - lumaOf(color));
    return Math.abs(Math.min(own, other)) <= noise.colorFloor + 1 ? Math.max(own, other) : 0;
  });
  return changes.length >= 3 && Math.min(...shades) > 0 &&
    (changes.length < sides || Math.max(...shades) > 1.5 * Math.min(...shades));
}

/** Where a fill ends, outward or inward of a cut. On a photograph a side has no profile to know it by, but it has this. */
export function endOfFill(
  canvas: Canvas,
  { side, at, span }: Cut,
  fill: number,
  noise: NoiseModel,
): number | undefined {
  const way = outward(side), size = canvas.size(side % 2);
  const ends = [0.3, 0.5, 0.7].map((share) => {
    const isFilled = (place: number): boolean =>
      place > 0 && place < size &&
      channelGap(canvas.on(side % 2, place, span[0] + share * (span[1] - span[0])), fill) <= noise.levels;
    let last = Math.round(at) - way * 1.5;
    while (!isFilled(last) && last > 0 && last < size) last -= way;
    while (isFilled(last + way)) last += way;
    return isFilled(last) ? last + way / 2 : NaN;
  });
  return Math.max(...ends) - Math.min(...ends) <= 1 ? ends[1] : undefined;
}
