// The pixels of one image that the other does not have under any motion near them.
import { type Box, boxBetween, type Point } from "../../image/box.ts";
import { areEightSurelyWithin, channelGap, inEachChannel, isSurelyWithin, lossyGap } from "../../image/color.ts";
import { beyondRange, isBlend } from "../../pixels/neighbourhood.ts";
import { STILL } from "../motion/correspondence.ts";
import { distanceApart } from "../motion/search.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import { CELL, type Mask } from "./mask.ts";
import type { Patch } from "./patch.ts";
import type { UnlikeCells } from "./unlike_cells.ts";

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

export interface CellSearch {
  noise: NoiseModel;
  unlike: UnlikeCells;
  /** The columns of a band of rows that may differ. */
  spanOf: (top: number, bottom: number) => [number, number];
  around: (cell: Box) => Surroundings;
  /** A patch is only its cell, unmeasured. */
  isRough: boolean;
}

/** How far two pixels of a flat area may be apart. */
function flatLimitOf({ colorFloor, loss, isInexact }: NoiseModel): number {
  return colorFloor + (loss > 0 ? 2 + 0.5 * loss : Number(isInexact));
}

/** Pixels that are this near to each other agree wherever they are. */
export function slightOf(noise: NoiseModel): number {
  return Math.min(flatLimitOf(noise), noise.levels) | 0;
}

/** One cell after another of an image, compared with the other image. */
class CellComparer {
  /** The cell's first column and row, and how many rows it has. */
  #left = 0;
  #top = 0;
  #rows = 0;
  /** For each of its rows, a bit for each pixel that is not masked. */
  readonly #free = new Int32Array(CELL);
  #count = 0;
  /** The colour of the first of those, and whether they are all about that. */
  color = 0;
  isFlat = false;
  readonly #flatLimit: number;
  readonly #slight: number;

  constructor(
    private readonly own: MaskedRaster,
    private readonly other: MaskedRaster,
    private readonly noise: NoiseModel,
  ) {
    this.#flatLimit = flatLimitOf(noise), this.#slight = slightOf(noise);
  }

  /** Goes to a cell. Returns whether any of it is not masked. */
  moveTo(left: number, top: number, bottom: number): boolean {
    const { mask, image: { width } } = this.own, inside = 255 >> Math.max(0, left + CELL - width);
    let any = 0;
    this.#left = left, this.#top = top, this.#rows = bottom - top;
    for (let y = top; y < bottom; y++) any |= this.#free[y - top] = ~mask.row(y)[left / CELL] & inside;
    return any !== 0;
  }

  /** Whether it has all but the same pixels under a shift, and none of them is another thing's. */
  isCopied({ x: dx, y: dy }: Point): boolean {
    const { own, other } = this, left = this.#left, top = this.#top, u = left + dx, slight = this.#slight;
    const columns = Math.min(CELL, own.image.width - left), { width, height } = other.image;
    if (u < 0 || top + dy < 0 || u + columns > width || top + this.#rows + dy > height) return false;
    for (let row = 0; row < this.#rows; row++) {
      const free = this.#free[row], words = other.mask.row(top + row + dy);
      if (((words[u >> 3] >> 8 | words[(u >> 3) + 1] & 0xff00) >> (u & 7) & free) !== 0) return false;
      const at = (top + row) * own.image.width + left, there = (top + row + dy) * width + u;
      if (free === 255 && areEightSurelyWithin(own.packed, at, other.packed, there, inEachChannel(slight))) continue;
      for (let x = 0; free >> x !== 0; x++) {
        if (free >> x & 1 && channelGap(own.packed[at + x], other.packed[there + x]) > slight) return false;
      }
    }
    return true;
  }

  /** Sets `color` and `isFlat`, which `compare` needs. */
  survey(): void {
    const { packed, image: { width } } = this.own, gap = this.#flatLimit + 2 * Number(this.noise.isInexact);
    let count = 0, first = 0, isFlat = true;
    for (let row = 0; row < this.#rows; row++) {
      for (let free = this.#free[row], at = (this.#top + row) * width + this.#left; free !== 0; free >>= 1, at++) {
        if ((free & 1) === 0) continue;
        if (count++ === 0) first = packed[at];
        if (isFlat && packed[at] !== first && channelGap(packed[at], first) > gap) isFlat = false;
      }
    }
    this.#count = count, this.color = first, this.isFlat = isFlat;
  }

  /** Undefined if it agrees under a shift. With `isQuick`, anything else if it does not. */
  compare({ x: dx, y: dy }: Point, tint: number, isPhotograph: boolean, isQuick: boolean): Patch | undefined {
    const { own: { packed, image: { width, height } }, other, noise, isFlat } = this, count = this.#count;
    const theirs = other.packed, wide = other.image.width, tall = other.image.height;
    const hasRoom = width > 2 && height > 2 && wide > 2 && tall > 2, gapOf = noise.loss > 0 ? lossyGap : channelGap;
    const levels =
      (isFlat && !isPhotograph
        ? this.#flatLimit
        : noise.levels + (isPhotograph && noise.isInexact && !isFlat ? PARAMETERS.photographLevels : 0)) + tint;
    const needed = Math.min(count, isFlat ? count >> 1 || 1 : noise.isInexact ? 3 : 6);
    const gaps = inEachChannel(Math.min(63, levels | 0));
    let wrong = 0, strength = 0, left = width, top = height, right = 0, bottom = 0;
    for (let y = this.#top; y < this.#top + this.#rows; y++) {
      const v = Math.max(0, Math.min(tall - 1, y + dy)), words = other.mask.row(v);
      for (let x = this.#left, free = this.#free[y - this.#top]; free !== 0; x++, free >>= 1) {
        if ((free & 1) === 0) continue;
        const at = y * width + x, rgba = packed[at], u = Math.max(0, Math.min(wide - 1, x + dx)), there = v * wide + u;
        const isTaken = (words[u >> 3] >> 8 + (u & 7) & 1) === 1;
        if (!isTaken && (isSurelyWithin(rgba, theirs[there], gaps) || channelGap(rgba, theirs[there]) <= levels)) {
          continue;
        }
        const isInner = hasRoom && x > 0 && y > 0 && x < width - 1 && y < height - 1,
          near = inward(v, tall) * wide + inward(u, wide);
        // Under a thing that went elsewhere there is only its surface, and so no edge.
        let gap = !isTaken
          ? gapOf(rgba, theirs[there])
          : isInner && !isPhotograph
          ? Math.max(channelGap(rgba, packed[at + 1]), channelGap(rgba, packed[at + width])) - 2 * noise.levels
          : 0;
        if (gap <= levels) continue;
        // A frame that does not start on a whole pixel has a blended rim.
        if (noise.isInexact && hasRoom && (!isInner || near !== there)) {
          const inner = packed[inward(y, height) * width + inward(x, width)];
          if (Math.min(gapOf(inner, theirs[there]), gapOf(rgba, theirs[near])) <= noise.levels) continue;
        }
        const mayBeSmoothed = !isTaken && hasRoom &&
          (noise.isInexact ||
            (!isPhotograph && ((isInner && isBlend(packed, at, width)) || isBlend(theirs, near, wide))));
        const isStrong = !noise.isInexact && gap - tint >= PARAMETERS.lonePixel;
        const beyond = mayBeSmoothed
          ? beyondRange(rgba, theirs, near, wide, noise.isInexact ? noise.share : 0.15, noise.loss > 0)
          : gap;
        // A border between light and dark looks like a blend of the two. So where nothing moved, enough of those count.
        if (beyond > levels) gap = beyond;
        else if (!isStrong || dx !== 0 || dy !== 0) continue;
        wrong += !noise.isInexact && beyond - tint >= PARAMETERS.lonePixel ? needed : 1;
        if (isQuick && wrong >= needed) return DIFFERS;
        strength = Math.max(strength, gap), left = Math.min(left, x), right = Math.max(right, x + 1);
        top = Math.min(top, y), bottom = y + 1;
      }
    }
    return wrong < needed ? undefined : {
      box: boxBetween(left, top, right, bottom),
      pixels: Math.min(count, wrong),
      edged: isFlat ? 0 : Math.min(count, wrong),
      strength,
    };
  }
}

function inward(at: number, size: number): number {
  return Math.max(1, Math.min(size - 2, at));
}

/** Flags the cells of a band that have a pixel which is not masked, and which the other image has in a judged thing. */
function flagCovered(own: MaskedRaster, other: MaskedRaster, top: number, from: number, flags: Uint8Array): void {
  for (let y = top; y < Math.min(top + CELL, own.image.height, other.image.height); y++) {
    const mine = own.mask.row(y), theirs = other.mask.row(y);
    for (let column = from, end = Math.min(flags.length, theirs.length); column < end; column++) {
      flags[column] |= theirs[column] >> 8 & ~mine[column];
    }
  }
}

export function differingCells(
  own: MaskedRaster,
  other: MaskedRaster,
  { noise, unlike, spanOf, around, isRough }: CellSearch,
): Patch[] {
  const { width, height } = own.image, { packed: theirs, image: { width: wide, height: tall } } = other;
  const cell = new CellComparer(own, other, noise), flatLimit = flatLimitOf(noise), patches: Patch[] = [];
  let last = STILL, refilled: number[] = [], replaced: number[] = [];
  const search = (left: number, top: number, bottom: number): void => {
    cell.survey();
    const { color, isFlat } = cell;
    // A surface that has another fill would be looked up anew for each of its cells.
    const facing =
      theirs[Math.max(0, Math.min(tall - 1, top + last.y)) * wide + Math.max(0, Math.min(wide - 1, left + last.x))];
    if (isFlat && color === refilled[0] && facing === refilled[1]) return;
    const box = boxBetween(left, top, Math.min(width, left + CELL), bottom);
    if (isFlat && color === replaced[0] && facing === replaced[1]) {
      patches.push({ ...DIFFERS, box });
      return;
    }
    if (!cell.compare(last, 0, false, true)) return;
    const { shifts, fills, tint, isPhotograph } = around(box);
    if (isFlat && fills.some((fill) => channelGap(fill, color) <= flatLimit)) {
      refilled = [color, facing];
      return;
    }
    const agreeing = shifts.find((shift) => !cell.compare(shift, tint, isPhotograph, true));
    if (agreeing) last = agreeing;
    else if (isRough) patches.push({ ...DIFFERS, box });
    else {
      // Between things that went different ways, a cell is no further off than under the best of their shifts.
      const tried = shifts.filter((shift, i) => i === 0 || distanceApart(shift, shifts[0]) > CELL)
        .map((shift) => cell.compare(shift, tint, isPhotograph, false)!);
      patches.push({ ...tried[0], strength: Math.min(...tried.map(({ strength }) => strength)) });
    }
    if (isRough && isFlat && color !== facing) replaced = agreeing ? [] : [color, facing];
  };
  const searchBand = (top: number, bottom: number, from: number, to: number): void => {
    const flags = unlike.inBand(top, from, Math.min(width, to)), first = from / CELL | 0;
    flagCovered(own, other, top, first, flags);
    for (let column = first; column < flags.length; column++) {
      if (flags[column] !== 0 && cell.moveTo(column * CELL, top, bottom) && !cell.isCopied(last)) {
        search(column * CELL, top, bottom);
      }
    }
  };
  for (let top = 0; top < height; top += CELL) {
    const bottom = Math.min(height, top + CELL), [from, to] = spanOf(top, bottom);
    if (from < to) searchBand(top, bottom, from, to);
  }
  return patches;
}
