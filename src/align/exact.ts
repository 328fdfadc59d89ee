// The two cases that correlation is wrong for: a plain copy, which a scan finds much sooner, and a template of one
// colour, which has no pattern to correlate.
import { append, minBy } from "../collections.ts";
import { area, type Point, type Size } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { type Image, packedPixels } from "../image/image.ts";
import { equalRun } from "../pixels/row_spans.ts";

const MOST_COPIES = 64;
/** Colours this close are one, as JPEG or dithering leaves a flat fill. */
export const FLAT = 3;

/** Only one row of the scene in so many is read, if the template has as many in a row to be known by. */
const MOST_ANCHORS = 32;
/** Knuth's multiplier. */
const HASH = 0x9e3779b1 | 0;

/** In each of some rows that follow each other, the pixel with the rarest colour of those that differ from the one before. */
function anchorsOf(packed: Int32Array, { width, height }: Size): Point[] {
  let rows: number[][] = [];
  for (let y = 0, run: number[][] = []; y < height && rows.length < MOST_ANCHORS; y++) {
    const steps: number[] = [];
    for (let at = y * width + 1; at < (y + 1) * width; at++) if (packed[at] !== packed[at - 1]) steps.push(at);
    if (steps.length === 0) run = [];
    else if (run.push(steps) > rows.length) rows = run;
  }
  // A step from one row to the next is the last resort, since it runs the whole way along an edge.
  if (rows.length === 0) return [{ x: 0, y: Math.max(0, packed.findIndex((rgba) => rgba !== packed[0])) / width }];
  const counts = new Map<number, number>();
  for (const steps of rows) for (const at of steps) counts.set(packed[at], (counts.get(packed[at]) ?? 0) + 1);
  return rows.map((steps) => minBy(steps, (at) => counts.get(packed[at])!)!)
    .map((at) => ({ x: at % width, y: at / width | 0 }));
}

/** The first places, in reading order, where the scene has exactly the template's pixels. */
export function findCopies(scene: Image, template: Image): Point[] {
  const [s, t] = [packedPixels(scene), packedPixels(template)], { width, height } = template;
  const anchors = anchorsOf(t, template), ofColor = new Map<number, Point[]>(), copies: Point[] = [];
  for (const anchor of anchors) append(ofColor, t[anchor.y * width + anchor.x], anchor);
  // A repeating pattern can match at length almost everywhere. Correlation takes over if the scan gets that costly.
  let budget = 4 * area(scene);
  const tryAt = (at: number, anchor: Point): void => {
    const own = anchor.y * width + anchor.x;
    // Even the rarest colour of a template may fill the page, but the step into it does not.
    if (anchor.x > 0 ? s[at - 1] !== t[own - 1] : anchor.y > 0 && s[at - scene.width] !== t[own - width]) return;
    const x = at % scene.width - anchor.x, y = (at / scene.width | 0) - anchor.y;
    budget -= 16;
    if (budget <= 0 || x < 0 || y < 0 || x + width > scene.width || y + height > scene.height) return;
    let rows = 0;
    for (let run = width; rows < height && run === width; rows += +(run === width)) {
      const row = (anchor.y + rows) % height;
      budget -= run = equalRun(s, (y + row) * scene.width + x, t, row * width, width);
    }
    if (rows === height) copies.push({ x, y });
  };
  // A dithered gradient would else ask the map at every pixel.
  const isHashed = new Uint8Array(1024), isUpright = anchors[0].x > 0;
  for (const color of ofColor.keys()) isHashed[Math.imul(color, HASH) >>> 22] = 1;
  for (let y = anchors.at(-1)!.y; y < scene.height && budget > 0 && copies.length < MOST_COPIES; y += anchors.length) {
    for (let at = y * scene.width, end = at + scene.width, last = ~s[at]; at < end; at++) {
      if (s[at] === last && isUpright) continue;
      last = s[at];
      if (isHashed[Math.imul(last, HASH) >>> 22]) { for (const anchor of ofColor.get(last) ?? []) tryAt(at, anchor); }
    }
  }
  return copies.sort((a, b) => a.y - b.y || a.x - b.x).slice(0, MOST_COPIES);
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
