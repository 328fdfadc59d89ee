// The two cases that correlation is wrong for: a plain copy, which a scan finds much sooner, and a template of one
// colour, which has no pattern to correlate.
import { area, type Point, type Size } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { type Image, packedPixels } from "../image/image.ts";
import { equalRun } from "../pixels/row_spans.ts";

const MOST_COPIES = 64;
/** Colours this close are one, as JPEG or dithering leaves a flat fill. */
export const FLAT = 3;

/** The pixel whose colour is rarest in the template, among a sample of those that differ from the one before. */
function rarePixel(packed: Int32Array, width: number): number {
  const seen = new Map<number, { at: number; count: number }>();
  for (let at = 1, stride = 1 + (packed.length >> 14); at < packed.length; at += stride) {
    if (packed[at] === packed[at - 1]) continue;
    const entry = seen.get(packed[at]) ?? { at, count: 0 };
    // A step from one row to the next is the last resort, since it runs the whole way along an edge.
    entry.count += at % width === 0 ? packed.length : 1;
    seen.set(packed[at], entry);
  }
  return [...seen.values()].reduce((rarest, entry) => entry.count < rarest.count ? entry : rarest, {
    at: 0,
    count: Infinity,
  }).at;
}

/** The first places, in reading order, where the scene has exactly the template's pixels. */
export function findCopies(scene: Image, template: Image): Point[] {
  const [s, t] = [packedPixels(scene), packedPixels(template)], { width, height } = template;
  const anchor = rarePixel(t, width), anchorX = anchor % width, anchorY = anchor / width | 0;
  const copies: Point[] = [];
  // A repeating pattern can match at length almost everywhere. Correlation takes over if the scan gets that costly.
  let budget = 4 * area(scene);
  for (let at = s.indexOf(t[anchor]); at >= 0 && budget > 0; at = s.indexOf(t[anchor], at + 1)) {
    // Even the rarest colour of a template may fill the page, but the step into it does not.
    if (anchorX > 0 ? s[at - 1] !== t[anchor - 1] : anchorY > 0 && s[at - scene.width] !== t[anchor - width]) continue;
    const x = at % scene.width - anchorX, y = (at / scene.width | 0) - anchorY;
    budget -= 16;
    if (x < 0 || y < 0 || x + width > scene.width || y + height > scene.height) continue;
    let rows = 0;
    for (let run = width; rows < height && run === width; rows += +(run === width)) {
      const row = (anchorY + rows) % height;
      budget -= run = equalRun(s, (y + row) * scene.width + x, t, row * width, width);
    }
    if (rows === height && copies.push({ x, y }) === MOST_COPIES) break;
  }
  return copies;
}

/** Whether no pixel is more than `slack` from the first. */
export function isFlat(image: Image, slack: number): boolean {
  const packed = packedPixels(image);
  return packed.every((rgba) => channelGap(rgba, packed[0]) <= slack);
}

/** A place for a flat template, and on how many of its four sides the colour ends with it. */
export interface ProbePatch extends Point {
  sides: number;
}

/** Places where the scene is one colour over a whole box: those that the box fills most snugly. */
export function findPatches(scene: Image, size: Size, color: number, slack: number): ProbePatch[] {
  const packed = packedPixels(scene), { width, height } = scene;
  const fits = (x: number, y: number): boolean =>
    x >= 0 && y >= 0 && x < width && y < height && channelGap(packed[y * width + x], color) <= slack;
  /** For each column, how many rows on end have had a long enough run up to it. */
  const depth = new Int32Array(width);
  let patches: ProbePatch[] = [];
  for (let bottom = 0; bottom < height; bottom++) {
    for (let right = 0, run = 0; right < width; right++) {
      run = fits(right, bottom) ? run + 1 : 0;
      depth[right] = run >= size.width ? depth[right] + 1 : 0;
      if (depth[right] < size.height) continue;
      const x = right - size.width + 1, y = bottom - size.height + 1;
      const sides = +(run === size.width) + +(depth[right] === size.height) +
        +!fits(right + 1, y + (size.height >> 1)) +
        +!fits(x + (size.width >> 1), bottom + 1);
      if (sides > (patches[0]?.sides ?? -1)) patches = [];
      if (sides >= (patches[0]?.sides ?? 0) && patches.length < MOST_COPIES) patches.push({ x, y, sides });
    }
  }
  return patches;
}
