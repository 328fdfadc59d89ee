// Another rasteriser may put an underline a pixel higher or blur it, but it keeps its ink.
import { quantile } from "../../collections.ts";
import { bottomEdge, type Box, contains, fullBox, grow, rightEdge } from "../../image/box.ts";
import { lossyGap } from "../../image/color.ts";
import type { Edit } from "../edit.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import { baselineOf } from "./ink.ts";
import { placeOf } from "./judge.ts";
import type { Strokes } from "./strokes.ts";
import type { MeasuredWord } from "./style.ts";

/** How far under a baseline an underline may lie, and how far past its words a border would go on. */
const DEPTH = 4, BEYOND = 4;

/** The ink of the rows of a band that run all along it and end with it. It may leave gaps for descenders. */
function ruledInk({ image, packed }: Raster, band: Box, { background, peak }: Strokes): number {
  let total = 0;
  for (let y = band.y, row = y * image.width; y < bottomEdge(band); y++, row += image.width) {
    const gapAt = (x: number): number => lossyGap(packed[row + x], background);
    if (4 * Math.max(gapAt(band.x - BEYOND), gapAt(rightEdge(band) + BEYOND - 1)) > peak) break;
    const gaps: number[] = [];
    for (let x = band.x, stride = 1 + (band.width >> 5); x < rightEdge(band); x += stride) gaps.push(gapAt(x));
    if (4 * gaps.filter((gap) => gap > 0).length > 3 * gaps.length) total += quantile(gaps, 0.25);
  }
  return total;
}

/** The underline that a line of text has in one image only. */
export function underlineEdit(found: Correspondence, words: MeasuredWord[]): Edit | undefined {
  const place = placeOf(words), [{ a, b, source: [{ ink: own }] }] = words;
  if (own.object.spread > 2 || place.source.width < 2 * place.source.height) return undefined;
  const [source, target] = [place.source, place.target].map((box) => ({
    ...box,
    y: Math.round(baselineOf(own)) + box.y - place.source.y,
    height: DEPTH,
  }));
  const isInView = contains(fullBox(found.source.image), grow(source, BEYOND, 2)) &&
    contains(fullBox(found.target.image), grow(target, BEYOND, 0));
  // A badge is cut out as a line too, and is as solid above its lowest row.
  if (!isInView || 2 * ruledInk(found.source, { ...source, y: source.y - 2, height: 1 }, a) > a.peak) return undefined;
  const [from, to] = [ruledInk(found.source, source, a), ruledInk(found.target, target, b)];
  if (Math.abs(to - from) < PARAMETERS.underline * Math.max(a.peak, b.peak) + 2 * Math.min(from, to)) return undefined;
  return { what: to > from ? "added" : "removed", subject: "rule", isSummed: true, places: [{ source, target }] };
}
