// The pixels of one image that the other does not have under any motion near them.
import { append, DisjointSets } from "../../collections.ts";
import { type Box, boxBetween, grow, overlaps, type Point, union } from "../../image/box.ts";
import { areEightSurelyWithin, channelGap, inEachChannel, isSurelyWithin, lossyGap } from "../../image/color.ts";
import { beyondRange, isBlend } from "../../pixels/neighbourhood.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import { type Mask, TAKEN } from "./mask.ts";

const CELL = 8;

export interface Patch {
  box: Box;
  /** How many pixels differ, and how many of those are at an edge. */
  pixels: number;
  edged: number;
  /** The largest difference. */
  strength: number;
}

/** Stands for any patch, where only whether there is one matters. */
const DIFFERS: Patch = { box: boxBetween(0, 0, 0, 0), pixels: 0, edged: 0, strength: 0 };

/** What the comparison of a cell needs to know of its surroundings. */
export interface Surroundings {
  shifts: Point[];
  /** The colours that the surfaces there have in this image. */
  fills: number[];
  /** How far a surface there changed its colour, which shows through the edges on it. */
  tint: number;
  isPhotograph: boolean;
}

export interface MaskedRaster extends Raster {
  mask: Mask;
}

/** Whether none of the eight pixels from a place on is another thing's. */
function isFree(taken: Uint8Array, j: number): boolean {
  return ((taken[j] | taken[j + 1] | taken[j + 2] | taken[j + 3] | taken[j + 4] | taken[j + 5] | taken[j + 6] |
    taken[j + 7]) & TAKEN) === 0;
}

/** Lists the places in a cell that are not masked, and returns how many there are. */
function gather(
  mask: Uint8Array,
  corner: number,
  columns: number,
  rows: number,
  width: number,
  into: Int32Array,
): number {
  let count = 0;
  for (let row = corner; rows > 0; rows--, row += width) {
    for (let at = row; at < row + columns; at++) if (mask[at] === 0) into[count++] = at;
  }
  return count;
}

/** Whether the colours at some places are all within `gap` of the first. */
function areWithin(packed: Int32Array, places: Int32Array, count: number, gap: number): boolean {
  const first = packed[places[0]], gaps = inEachChannel(gap | 0);
  for (let i = 1; i < count; i++) {
    const rgba = packed[places[i]];
    if (!isSurelyWithin(rgba, first, gaps) && channelGap(rgba, first) > gap) return false;
  }
  return true;
}

/** `spanOf` gives the columns of a band of rows that may differ. With `isRough`, a flat patch is only its cell, unmeasured. */
export function differingCells(
  own: MaskedRaster,
  other: MaskedRaster,
  noise: NoiseModel,
  spanOf: (top: number, bottom: number) => [number, number],
  around: (cell: Box) => Surroundings,
  isRough: boolean,
): Patch[] {
  const { packed, mask: { values: mask }, image: { width, height } } = own,
    taken = other.mask.values,
    theirs = other.packed,
    [wide, tall] = [other.image.width, other.image.height];
  const flatLimit = noise.colorFloor + (noise.loss > 0 ? 2 + 0.5 * noise.loss : Number(noise.isInexact)),
    pixels = new Int32Array(CELL * CELL),
    patches: Patch[] = [];
  const hasRoom = width > 2 && height > 2 && wide > 2 && tall > 2;
  // A frame that does not start on a whole pixel has a blended rim.
  const inward = (at: number, size: number): number => Math.max(1, Math.min(size - 2, at)),
    gapOf = noise.loss > 0 ? lossyGap : channelGap;
  let count = 0, isFlat = false;

  /** Undefined if the cell agrees. With `isQuick`, anything else if it does not. */
  const compare = (
    { x: dx, y: dy }: Point,
    tint: number,
    isPhotograph: boolean,
    isQuick: boolean,
  ): Patch | undefined => {
    const levels =
      (isFlat && !isPhotograph
        ? flatLimit
        : noise.levels + (isPhotograph && noise.isInexact && !isFlat ? PARAMETERS.photographLevels : 0)) + tint;
    const needed = Math.min(count, isFlat ? count >> 1 || 1 : noise.isInexact ? 3 : 6);
    other.mask.prepare((pixels[0] / width | 0) + dy, (pixels[count - 1] / width | 0) + dy + 1);
    const gaps = inEachChannel(Math.min(63, levels | 0));
    let wrong = 0, strength = 0, left = width, top = height, right = 0, bottom = 0;
    for (let i = 0, y = pixels[0] / width | 0, row = y * width; i < count; i++) {
      const at = pixels[i], rgba = packed[at];
      while (at >= row + width) y++, row += width;
      const x = at - row,
        u = Math.max(0, Math.min(wide - 1, x + dx)),
        v = Math.max(0, Math.min(tall - 1, y + dy)),
        there = v * wide + u;
      const isTaken = taken[there] === TAKEN;
      if (!isTaken && (isSurelyWithin(rgba, theirs[there], gaps) || channelGap(rgba, theirs[there]) <= levels)) {
        continue;
      }
      const isInner = hasRoom && x > 0 && y > 0 && x < width - 1 && y < height - 1,
        near = Math.max(1, Math.min(tall - 2, v)) * wide + Math.max(1, Math.min(wide - 2, u));
      // Under a thing that went elsewhere there is only its surface, and so no edge.
      let gap = !isTaken
        ? gapOf(rgba, theirs[there])
        : isInner && !isPhotograph
        ? Math.max(channelGap(rgba, packed[at + 1]), channelGap(rgba, packed[at + width])) - 2 * noise.levels
        : 0;
      if (gap <= levels) continue;
      if (noise.isInexact && hasRoom && (!isInner || near !== there)) {
        const inner = packed[inward(y, height) * width + inward(x, width)];
        if (Math.min(gapOf(inner, theirs[there]), gapOf(rgba, theirs[near])) <= noise.levels) continue;
      }
      const mayBeSmoothed = !isTaken && hasRoom &&
        (noise.isInexact ||
          (!isPhotograph &&
            ((isInner && isBlend(packed, at, width)) || isBlend(theirs, near, wide))));
      const isStrong = !noise.isInexact && gap - tint >= PARAMETERS.lonePixel;
      const beyond = mayBeSmoothed
        ? beyondRange(rgba, theirs, near, wide, noise.isInexact ? noise.share : 0.15, noise.loss > 0)
        : gap;
      // A border between light and dark looks like a blend of the two. So where nothing moved, enough of those count.
      if (beyond > levels) gap = beyond;
      else if (!isStrong || dx !== 0 || dy !== 0) continue;
      wrong += !noise.isInexact && beyond - tint >= PARAMETERS.lonePixel ? needed : 1;
      if (isQuick && wrong >= needed) return DIFFERS;
      strength = Math.max(strength, gap),
        left = Math.min(left, x),
        top = Math.min(top, y),
        right = Math.max(right, x + 1),
        bottom = Math.max(bottom, y + 1);
    }
    return wrong < needed ? undefined : {
      box: boxBetween(left, top, right, bottom),
      pixels: Math.min(count, wrong),
      edged: isFlat ? 0 : Math.min(count, wrong),
      strength,
    };
  };

  const slight = Math.min(flatLimit, noise.levels) | 0, slights = inEachChannel(slight);
  /** Whether a cell has all but the same pixels under a shift, and none of them is another thing's. Most cells have. */
  const isCopied = (left: number, top: number, right: number, bottom: number, { x: dx, y: dy }: Point): boolean => {
    if (left + dx < 0 || top + dy < 0 || right + dx > wide || bottom + dy > tall) return false;
    other.mask.prepare(top + dy, bottom + dy);
    for (let y = top; y < bottom; y++) {
      let at = y * width + left, there = (y + dy) * wide + left + dx;
      if (right - left === CELL && areEightSurelyWithin(packed, at, theirs, there, slights) && isFree(taken, there)) {
        continue;
      }
      for (const end = y * width + right; at < end; at++, there++) {
        if (mask[at] === 0 && (taken[there] === TAKEN || channelGap(packed[at], theirs[there]) > slight)) return false;
      }
    }
    return true;
  };

  let last: Point = { x: 0, y: 0 }, refilled: number[] = [], unlike: number[] = [];
  for (let top = 0; top < height; top += CELL) {
    const bottom = Math.min(height, top + CELL), [from, to] = spanOf(top, bottom);
    if (from < to) own.mask.prepare(top, bottom);
    for (let left = from - from % CELL; left < Math.min(width, to); left += CELL) {
      const right = Math.min(width, left + CELL);
      if (isCopied(left, top, right, bottom, last)) continue;
      count = gather(mask, top * width + left, right - left, bottom - top, width, pixels);
      if (count === 0) continue;
      const first = packed[pixels[0]];
      isFlat = areWithin(packed, pixels, count, flatLimit + 2 * Number(noise.isInexact));
      // A surface that has another fill would be looked up anew for each of its cells.
      const facing =
        theirs[Math.max(0, Math.min(tall - 1, top + last.y)) * wide + Math.max(0, Math.min(wide - 1, left + last.x))];
      if (isFlat && first === refilled[0] && facing === refilled[1]) continue;
      const cell = boxBetween(left, top, right, bottom);
      if (isFlat && first === unlike[0] && facing === unlike[1]) {
        patches.push({ ...DIFFERS, box: cell });
        continue;
      }
      if (!compare(last, 0, false, true)) continue;
      const { shifts, fills, tint, isPhotograph } = around(cell);
      if (isFlat && fills.some((fill) => channelGap(fill, first) <= flatLimit)) {
        refilled = [first, facing];
        continue;
      }
      const agreeing = shifts.find((shift) => !compare(shift, tint, isPhotograph, true));

      if (agreeing) last = agreeing;
      else patches.push(isRough && isFlat ? { ...DIFFERS, box: cell } : compare(shifts[0], tint, isPhotograph, false)!);
      if (isRough && isFlat && first !== facing) unlike = agreeing ? [] : [first, facing];
    }
  }
  return patches;
}

/** Joins patches that are no further apart than this, across and down. They come row by row. */
export function joinPatches(patches: Patch[], across: number, down: number): Patch[] {
  const sets = new DisjointSets(patches.length),
    buckets = new Map<number, number[]>(),
    side = Math.max(across, down) + CELL;
  patches.forEach(({ box }, i) => {
    const [column, row] = [box.x / side | 0, box.y / side | 0];
    for (let k = 0; k < 9; k++) {
      for (const j of buckets.get(65_536 * (row + (k / 3 | 0) - 1) + column + k % 3 - 1) ?? []) {
        if (overlaps(grow(box, across + 1, down + 1), patches[j].box)) sets.join(i, j);
      }
    }
    append(buckets, 65_536 * row + column, i);
  });
  return sets.groups(patches).map((group) =>
    group.reduce((a, b) => ({
      box: union(a.box, b.box),
      pixels: a.pixels + b.pixels,
      edged: a.edged + b.edged,
      strength: Math.max(a.strength, b.strength),
    }))
  );
}
