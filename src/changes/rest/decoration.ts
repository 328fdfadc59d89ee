// An underline or a shadow leaves the letters as they are and adds ink to them, which measures of type take for a weight
// or a typeface. Within one rasteriser the pixels show it: all of them step the same way, and not evenly around the letters.
import { median, quantile, sum } from "../../collections.ts";
import { type Box, grow, translate, union } from "../../image/box.ts";
import { luma } from "../../image/color.ts";
import type { BoxPair, Edit } from "../edit.ts";
import { type Correspondence, distinctShifts, STILL } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import { Difference } from "./difference.ts";
import { recoloring } from "./recoloring.ts";

/** How far below or beside its letters a decoration may lie. */
const REACH = 4;
/** Where a pixel of a shadow may have its letter, and by how many levels that stands out. */
const CAST_FROM = [-3, -1, 0, 1, 3].flatMap((y) => [-3, -1, 0, 1, 3].map((x) => [x, y])), PLAIN_INK = 12;

/** The mean row of a box's pixels, by some weight. */
function meanRow({ x, y, width, height }: Box, weightAt: (x: number, y: number) => number): number {
  let total = 0, moment = 0;
  for (let v = y; v < y + height; v++) {
    for (let u = x; u < x + width; u++) total += weightAt(u, v), moment += v * weightAt(u, v);
  }
  return moment / total;
}

/** Whether a line's pixels step both ways in its middle row, as they do where its letters have other shapes. */
function isReshaped(found: Correspondence, { source, target }: BoxPair, noise: NoiseModel): boolean {
  const middle = (box: Box): Box => ({ ...box, y: box.y + (box.height >> 1), height: 1 });
  const row = new Difference(found, { source: middle(source), target: middle(target) }, noise, 0);
  const steps = row.points.map(({ x, y }) => luma(row.pixel("target", x, y)) - luma(row.pixel("source", x, y)));
  return 2 * Math.abs(sum(steps, Number)) < PARAMETERS.oneWayShare * sum(steps, Math.abs);
}

function decorationIn(difference: Difference, line: Box): Edit | undefined {
  const { points, box, place } = difference, ground = luma(difference.pixel("source", line.x - REACH, line.y));
  const inkAt = (side: "source" | "target", x: number, y: number): number =>
    Math.abs(luma(difference.pixel(side, x, y)) - ground);
  const steps = points.map(({ x, y }) => inkAt("target", x, y) - inkAt("source", x, y)), net = sum(steps, Number);
  // Another letter adds ink too, but not all along its word.
  const columns = new Set(points.map(({ x }) => x)).size * difference.stride;
  if (columns < 0.4 * line.width || Math.abs(net) < PARAMETERS.oneWayShare * sum(steps, Math.abs)) return undefined;
  if (box.height <= Math.max(2, line.height / 5)) {
    const recolored = recoloring(difference);
    if (recolored && [recolored.from, recolored.to].every((color) => Math.abs(luma(color) - ground) > PLAIN_INK)) {
      return { what: "color", of: "border", subject: "rule", from: recolored.from, to: recolored.to, places: [place] };
    }
    return { what: net > 0 ? "added" : "removed", subject: "rule", isUnderline: true, places: [place] };
  }
  const around = grow(line, REACH), plain = net > 0 ? "source" : "target";
  // Words that came or went leave no letters to cast it.
  const casters = points.filter(({ x, y }) => CAST_FROM.some(([u, v]) => inkAt(plain, x + u, y + v) > PLAIN_INK));
  if (2 * casters.length < points.length) return undefined;
  // It falls on the ground, and another colour on the letters.
  const inks = points.map(({ x, y }) => inkAt(plain, x, y));
  if (2 * median(inks) > Math.max(2 * PLAIN_INK, quantile(inks, 0.98))) return undefined;
  const drop = meanRow(around, (x, y) => difference.gapAt(x, y)) - meanRow(around, (x, y) => inkAt(plain, x, y));
  return Math.abs(drop) >= PARAMETERS.shadowDrop ? { what: "shadow", subject: "text", places: [place] } : undefined;
}

/** The underline or shadow that accounts for an edit of text, if one does. */
export function findDecoration(found: Correspondence, { places: [place] }: Edit, noise: NoiseModel): Edit | undefined {
  for (const { x, y } of distinctShifts([STILL, ...found.likelyShifts(place.source).slice(0, 3)])) {
    const line = union(place.source, translate(place.target, -x, -y));
    if (line.width > place.source.width + 2 * REACH || line.height > place.source.height + 2 * REACH) continue;
    const both = { source: line, target: translate(line, x, y) };
    const edit = !isReshaped(found, both, noise) && decorationIn(new Difference(found, both, noise, REACH), line);
    if (edit) return edit;
  }
}
