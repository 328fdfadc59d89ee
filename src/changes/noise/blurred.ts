// What two programs, a resampler or JPEG do to thin things moves ink by a pixel and keeps its amount. So an edit shows in
// the means of small squares, wherever within a pixel they lie, and noise does not.
import {
  bottomEdge,
  type Box,
  boxBetween,
  contains,
  fullBox,
  grow,
  intersect,
  overlaps,
  type Point,
  rightEdge,
  translate,
  union,
} from "../../image/box.ts";
import { hueOf, unpack } from "../../image/canvas.ts";
import { channelGap, HUE_KEPT, luma } from "../../image/color.ts";

import { type Edit, isLength } from "../edit.ts";
import { type Correspondence, distinctShifts, STILL } from "../motion/correspondence.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import type { NoiseModel } from "./model.ts";

/** The side of a square, and of the tiles that are compared one at a time. */
const SQUARE = 4, TILE = 48;
/** Under JPEG, the colour of a line this long is measured better along its length than in any square. */
const LONG_RULE = 100;
/** JPEG takes the colour of a thin line off by up to this share of its hue. */
const SMEARED_HUE = 0.28;
/** Text in this range of heights is judged glyph by glyph, which tells more than any mean. */
const SMALL_TEXT = { least: 7, most: 23 };

/**
 * Summed-area tables of a box: for red, green, blue and luminance, and for red and blue less that. Beside a strong edge,
 * each channel of another colour may lie between those around it, though its hue does not.
 */
function summed({ image, packed }: Raster, { x: left, y: top, width, height }: Box): Int32Array[] {
  const tables = [0, 8, 16, 24].map((bits) => {
    const table = new Int32Array((width + 1) * (height + 1));
    for (let y = 0; y < height; y++) {
      for (
        let x = 0, row = 0, from = (top + y) * image.width + left, at = (y + 1) * (width + 1) + 1;
        x < width;
        x++, at++
      ) {
        row += bits < 24 ? packed[from + x] >> bits & 255 : luma(packed[from + x]);
        table[at] = table[at - width - 1] + row;
      }
    }
    return table;
  });
  return [...tables, ...[tables[0], tables[2]].map((table) => table.map((total, at) => total - tables[3][at]))];
}

/** How many squares of a tile have a mean that the other image has nowhere within a pixel. */
function differingSquares(
  source: Raster,
  target: Raster,
  tile: Box,
  { x: dx, y: dy }: Point,
  noise: NoiseModel,
): number {
  const [a, b] = [summed(source, tile), summed(target, translate(tile, dx, dy))], stride = tile.width + 1;
  const sumAt = (table: Int32Array, at: number, side: number): number =>
    table[at + side * stride + side] - table[at + side * stride] - table[at + side] + table[at];
  const beyond = (own: Int32Array, other: Int32Array, at: number): number => {
    const value = sumAt(own, at, SQUARE);
    let low = Infinity, high = -Infinity;
    for (let k = 0; k < 9; k++) {
      const sum = sumAt(other, at + ((k / 3 | 0) - 1) * stride + k % 3 - 1, SQUARE);
      low = Math.min(low, sum), high = Math.max(high, sum);
    }
    return Math.max(low - value, value - high) / SQUARE ** 2;
  };
  let count = 0;
  for (let y = 1; y + SQUARE < tile.height; y += 2) {
    for (let x = 1; x + SQUARE < tile.width; x += 2) {
      const at = y * stride + x;
      let gap = 0, contrast = 0;
      for (let channel = 0; channel < a.length; channel++) {
        const weight = noise.loss > 0 && channel !== 3 ? HUE_KEPT : 1;
        gap = Math.max(gap, weight * beyond(a[channel], b[channel], at), weight * beyond(b[channel], a[channel], at));
      }
      if (gap <= noise.colorFloor) continue;
      // JPEG spreads hue further, and the more so the stronger it is.
      for (const channel of noise.loss > 0 ? [0, 2, 3] : [3]) {
        const reach = channel < 3 ? 3 : 1;
        let low = 255, high = 0;
        for (let v = Math.max(0, y - reach); v < Math.min(tile.height, y + SQUARE + reach); v++) {
          for (let u = Math.max(0, x - reach); u < Math.min(tile.width, x + SQUARE + reach); u++) {
            const own = sumAt(a[channel], v * stride + u, 1), other = sumAt(b[channel], v * stride + u, 1);
            low = Math.min(low, own, other), high = Math.max(high, own, other);
          }
        }
        contrast = Math.max(contrast, high - low);
      }
      if (gap > noise.colorFloor + PARAMETERS.blurredShare * contrast) count++;
    }
  }
  return count;
}

function differsUnder(source: Raster, target: Raster, box: Box, shift: Point, noise: NoiseModel): boolean {
  const shared = intersect(
    grow(fullBox(source.image), -1),
    translate(grow(fullBox(target.image), -1), -shift.x, -shift.y),
  );
  // No square is centred on a border at the very rim.
  const inner = grow(fullBox(source.image), -2), isRim = !overlaps(box, inner) || contains(box, inner);
  if (isRim || !contains(grow(shared, 3), box)) return true;
  const whole = intersect(grow(box, SQUARE), shared);
  let wanted = 2 + Math.min(whole.width, whole.height) / 40;
  for (let y = whole.y; y < bottomEdge(whole); y += TILE) {
    for (let x = whole.x; x < rightEdge(whole); x += TILE) {
      const tile = intersect(boxBetween(x, y, x + TILE + SQUARE + 1, y + TILE + SQUARE + 1), whole);
      if ((wanted -= differingSquares(source, target, tile, shift, noise)) <= 0) return true;
    }
  }
  return false;
}

/** Whether a box of the source is otherwise in the target: under a shift, and under each likely one within `reach` of it. */
export function differsBlurred(
  found: Correspondence,
  box: Box,
  shift: Point,
  noise: NoiseModel,
  reach: number = 3,
): boolean {
  const isNear = ({ x, y }: Point): boolean => Math.abs(x - shift.x) <= reach && Math.abs(y - shift.y) <= reach;
  return distinctShifts([shift, ...found.likelyShifts(box).filter(isNear), STILL].filter(isNear)).every((each) =>
    differsUnder(found.source, found.target, box, each, noise)
  );
}

/** There, a detail can pass for a line. */
function isOnPhotograph(found: Correspondence, line: Box): boolean {
  return found.source.grid.overlapping(line).some(({ kind, spread }) => kind === "text" && spread > 2);
}

/** Leaves an edit between two programs' pictures the places at which the pixels bear it out. Returns whether it has any. */
export function keepBorneOut(edit: Edit, found: Correspondence, noise: NoiseModel): boolean {
  const { what, subject, from = 0, to = 0 } = edit;
  if (edit.of === "border" && noise.loss > 0 && channelGap(from, to) < SMEARED_HUE * hueOf(unpack(to))) return false;
  // Squares are compared under the shifts next to their own, so they cannot bear out a move that is as slight.
  if (what === "line-height" || edit.isSummed || (isLength(edit) && Math.abs(to - from) < SQUARE)) return true;
  edit.places = edit.places.filter(({ source, target }) => {
    const { x, y, width, height } = source, shift = { x: target.x - x, y: target.y - y };
    if (subject === "rule" && what === "color" && noise.loss > 0 && Math.max(width, height) >= LONG_RULE) return true;
    const isSmallText = subject === "text" && height >= SMALL_TEXT.least &&
      (height <= SMALL_TEXT.most || (what === "text" && width >= 4 * height)) &&
      3 * width > height;
    if (what === "moved" || what === "alignment") return differsBlurred(found, source, STILL, noise);
    if (
      isSmallText && what !== "added" && what !== "removed" &&
      (what === "text"
        ? !edit.leftover && edit.isOfGlyphs
        : edit.isOfGlyphs || (!edit.leftover && width >= 3 * height && !isOnPhotograph(found, source)))
    ) return true;
    // What is as it was in its old place has not changed, wherever else it was thought to be.
    return differsBlurred(found, union(source, translate(target, -shift.x, -shift.y)), shift, noise) &&
      differsBlurred(found, union(source, target), STILL, noise);
  });
  return edit.places.length > 0;
}
