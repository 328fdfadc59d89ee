/** One side of a box in a picture: the colours across it, where exactly it is, and its border. */

import { median, sum } from "../collections.ts";
import { channelGap, luma } from "../image/color.ts";
import { outward } from "../image/edges.ts";
import { type Canvas, colorGap, lumaOf, medianOf, mix, type Rgb } from "../image/canvas.ts";

/** A straight line that may be a side. `span` is where it runs, on the other axis. */
export interface Cut {
  side: number;
  at: number;
  span: [number, number];
}

/** The colours of the pixels across a cut, from outside in. `start` is how far outside it the first begins, in pixels. */
export interface EdgeProfile {
  colors: Rgb[];
  start: number;
}

/** Where there is none, its colour is that of the box's surroundings. */
export interface Border {
  width: number;
  color: Rgb;
}

export interface Rim extends Border {
  /** How far inside the cut the side really is, in CSS pixels. */
  inset: number;
  outside: Rgb;
  inside: Rgb;
}

const SAMPLES = 9;
/** How far outside a side its surroundings are read, in CSS pixels. */
const MARGIN = 3;

function along({ span: [from, to] }: Cut, i: number): number {
  return from + (to - from) * (i + 0.5) / SAMPLES;
}

/** Whether the colour steps by `least` at a cut, nearly all along it. */
export function hasStep(canvas: Canvas, cut: Cut, least: number): boolean {
  const axis = cut.side % 2, half = 0.5 / canvas.scale;
  for (let i = 0, misses = 0; i < SAMPLES; i++) {
    const across = along(cut, i);
    if (
      channelGap(canvas.on(axis, cut.at - half, across), canvas.on(axis, cut.at + half, across)) < least && ++misses > 2
    ) return false;
  }
  return true;
}

/** Whether one colour runs along the outside of a cut. */
export function isPlainBeyond(canvas: Canvas, cut: Cut, noise: number): boolean {
  const at = cut.at + 3 * outward(cut.side),
    levels = Array.from({ length: SAMPLES }, (_, i) => luma(canvas.on(cut.side % 2, at, along(cut, i))));
  const usual = median(levels);
  return levels.filter((level) => Math.abs(level - usual) > noise).length <= SAMPLES / 4;
}

/** Whether the colours on both sides of a cut stay the same all along it, as they do not along a line of text. */
export function isEven(canvas: Canvas, { side, at, span: [from, to] }: Cut, noise: number): boolean {
  const count = 3 * SAMPLES, half = 0.5 / canvas.scale;
  return [-1, 1, -5, 5].every((way) => {
    const packed = Array.from(
      { length: count },
      (_, i) => canvas.on(side % 2, at + way * half, from + (to - from) * (i + 0.5) / count),
    );
    const usual = lumaOf(medianOf(packed));
    return packed.filter((rgba) => Math.abs(luma(rgba) - usual) > noise).length <=
      (Math.abs(way) === 1 ? 0.15 : 0.3) * count;
  });
}

/** How far a colour is from any blend of one with at most `most` of another. */
export function offBlend(color: Rgb, from: Rgb, to: Rgb, most: number): number {
  const along = sum([0, 1, 2], (c) => (color[c] - from[c]) * (to[c] - from[c])),
    length = sum([0, 1, 2], (c) => (to[c] - from[c]) ** 2);
  return colorGap(color, mix(from, to, Math.max(0, Math.min(most, along / (length || 1)))));
}

/** Whether a border stands out from what is on both sides of it by more than ringing or smoothing would. */
export function standsOut({ color, outside, inside }: Rim, noise: number, isLossy: boolean): boolean {
  if (!isLossy) return Math.min(colorGap(color, outside), colorGap(color, inside)) > noise;
  const [own, a, b] = [color, outside, inside].map(lumaOf);
  return Math.max(Math.min(a, b) - own, own - Math.max(a, b)) > noise + 0.15 * colorGap(outside, inside);
}

/** Whether a border has an outer edge, where a shadow would fade. */
export function isCrisp({ inset, color, outside }: Rim, { colors, start }: EdgeProfile, scale: number): boolean {
  const edge = start + inset * scale, [before, after] = [Math.floor(edge) - 1, Math.ceil(edge)];
  return before >= 0 &&
    colorGap(colors[before], colors[Math.min(colors.length - 1, after)]) >= 0.5 * colorGap(color, outside);
}

/** The cuts within `reach` of one that have a step, the nearest first. */
export function stepsNear(canvas: Canvas, cut: Cut, reach: number, least: number): Cut[] {
  const { scale } = canvas, centre = Math.round(cut.at * scale);
  return Array.from(
    { length: 2 * Math.round(reach * scale) + 1 },
    (_, i) => ({ ...cut, at: (centre + (i % 2 ? (i + 1) / 2 : -i / 2)) / scale }),
  )
    .filter((each) => hasStep(canvas, each, least));
}

export function profileOf(canvas: Canvas, cut: Cut, depth: number): EdgeProfile {
  const { scale } = canvas,
    way = -outward(cut.side),
    first = Math.round(cut.at * scale) - way * Math.ceil(MARGIN * scale);
  const places = Array.from({ length: SAMPLES }, (_, i) => along(cut, i)), samples = places.map(() => 0);
  const colors: Rgb[] = [];
  for (let k = 0, count = Math.ceil(MARGIN * scale) + Math.ceil(depth * scale); k < count; k++) {
    for (let i = 0; i < SAMPLES; i++) {
      samples[i] = canvas.on(cut.side % 2, (first + way * (k + 0.5)) / scale, places[i]);
    }
    colors.push(medianOf(samples));
  }
  return { colors, start: way * (cut.at * scale - first) };
}

export function contrastOf({ colors }: EdgeProfile): number {
  return Math.max(...colors.map((color) => colorGap(color, colors[0])));
}

/** How far inside the cut the first steep step of a profile is, in pixels. */
export function outerStep({ colors, start }: EdgeProfile): number {
  const steps = colors.map((color, k) => colorGap(color, colors[Math.max(0, k - 1)]));
  const first = steps.findIndex((step) => step >= 0.4 * Math.max(...steps)),
    [before, own, after] = [-1, 0, 1].map((by) => steps[first + by] ?? 0);
  // The next step is the same one spread over two pixels, unless it turns back, as at the far side of a border.
  const onward = colorGap(colors[first + 1] ?? colors[first], colors[Math.max(0, first - 1)]) > own ? after : 0;
  return first + (onward - before) / (before + own + onward || 1) - start;
}

/** JPEG keeps luminance far better than colour. */
function squaredError(a: Rgb, b: Rgb, hueWeight: number = 0.1): number {
  return (lumaOf(a) - lumaOf(b)) ** 2 + hueWeight * colorGap(a, b) ** 2;
}

/** Which pixels share their hue with the `k`th: none, one or two each way, or its partner in a pair at either phase. */
const HUE_WINDOWS: ((k: number) => [from: number, to: number])[] = [
  ...[0, 1, 2].map((reach) => (k: number): [number, number] => [k - reach, k + reach + 1]),
  ...[0, 1].map((phase) => (k: number): [number, number] => [k - (k + phase) % 2, k - (k + phase) % 2 + 2]),
];

/** The ways in which a JPEG may give some colours back: with their hue spread, and then clipped. */
export function smearings(colors: Rgb[]): Rgb[][] {
  return HUE_WINDOWS.map((windowOf) =>
    colors.map((color, k) => {
      const [from, to] = windowOf(k), around = colors.slice(Math.max(0, from), to);
      const mean = totalOf(around).map((total) => total / around.length);
      return mean.map((value) => Math.max(0, Math.min(255, value + lumaOf(color) - lumaOf(mean))));
    })
  );
}

export function totalOf(colors: Rgb[]): Rgb {
  return [0, 1, 2].map((c) => sum(colors, (color) => color[c]));
}

/** How much more of some hue a JPEG's profile has in sum than a sharp one that lies `by` pixels inward of it. */
export function hueGained(design: EdgeProfile, page: EdgeProfile, by: number): number {
  const shifted = design.colors.map((_, k) => {
    const at = Math.max(0, Math.min(page.colors.length - 1, k - by + page.start - design.start));
    return mix(page.colors[at | 0], page.colors[Math.ceil(at)], at % 1);
  });
  const own = totalOf(design.colors);
  return Math.min(
    ...smearings(shifted).map((smeared) => {
      const gained = totalOf(smeared).map((total, c) => own[c] - total);
      return Math.max(...gained) - Math.min(...gained);
    }),
  );
}

/** How far inward a design's profile is of the page's, in pixels, if it is the same but for that. */
export function shiftBetween(
  design: EdgeProfile,
  page: EdgeProfile,
  scale: number,
  noise: number,
  isLossy: boolean,
): number | undefined {
  // An edge that went inward out of a profile leaves only its surroundings, which agree.
  if (contrastOf(design) < 0.3 * contrastOf(page) - noise) return undefined;
  // A line that straddles two pixels is as dark in sum, so both are blurred.
  const softened = ({ colors }: EdgeProfile): Rgb[] =>
    colors.map((color, k) => mix(colors[Math.max(0, k - 1)], color, 0.5));
  const [own, theirs] = [softened(design), softened(page)], reach = Math.ceil(1.5 * scale);
  let best = 0, least = Infinity, worst = 0;
  for (let by = -reach; by <= reach; by += 0.25) {
    let total = 0, most = 0;
    for (let k = 0; k < own.length && total < least; k++) {
      const at = Math.max(0, Math.min(theirs.length - 1, k - by)),
        error = squaredError(own[k], mix(theirs[at | 0], theirs[Math.ceil(at)], at % 1), isLossy ? 0.025 : 0.5);
      total += error, most = Math.max(most, error);
    }
    if (total < least) [best, least, worst] = [by, total, most];
  }
  return Math.sqrt(worst) <= noise ? best + page.start - design.start : undefined;
}

/** Fits a profile as an outside, a border and an inside. A border has to explain much more than none. */
export function fitRim({ colors, start }: EdgeProfile, scale: number, noise: number, likelyWidth: number): Rim {
  const outside = colors[0],
    inside = colors.at(-1)!,
    deepest = (colors.length - start) / scale - 1,
    reach = Math.ceil(1.5 * scale);
  const unit = (noise + 0.06 * contrastOf({ colors, start })) ** 2,
    past = (k: number, at: number): number => Math.max(0, Math.min(1, k + 1 - at));
  let best: Rim | undefined, least = Infinity;
  for (
    const width of new Set([likelyWidth, 0, 1, 2, 3, 4].filter((width) => width <= Math.max(likelyWidth, deepest)))
  ) {
    const price = width === likelyWidth ? 0 : unit * (width > likelyWidth ? 2 : 0.3) + 0.1 * width * unit;
    for (let edge = Math.round(start) - reach; edge <= Math.round(start) + reach && price < least; edge += 0.25) {
      const color = [0, 0, 0];
      let weight = 0, cost = price + 0.01 * Math.abs(edge - start);
      for (let k = 0; k < colors.length; k++) {
        const outer = past(k, edge), inner = past(k, edge + width * scale);
        weight += (outer - inner) ** 2;
        for (let c = 0; c < 3; c++) {
          color[c] += (outer - inner) *
            (colors[k][c] - outside[c] * (1 - outer) - inside[c] * inner);
        }
      }
      for (let c = 0; c < 3; c++) color[c] = weight ? Math.max(0, Math.min(255, color[c] / weight)) : inside[c];
      for (let k = 0; k < colors.length && cost < least; k++) {
        const outer = past(k, edge), inner = past(k, edge + width * scale);
        cost += squaredError(
          colors[k],
          color.map((value, c) => outside[c] * (1 - outer) + value * (outer - inner) + inside[c] * inner),
        );
      }
      if (cost < least) [best, least] = [{ width, color, inset: (edge - start) / scale, outside, inside }, cost];
    }
  }
  return best!;
}
