// Tells whether a small patch of one image shows the same as a patch of the other.
import { area, bottomEdge, type Box, boxBetween, fullBox, grow, intersect, rightEdge } from "../../image/box.ts";
import { channelGap, inEachChannel, isSurelyWithin, luma, srgbToLinear } from "../../image/color.ts";
import { type Image, pixelWords } from "../../image/image.ts";
import { equalEight, equalRun } from "../../pixels/row_spans.ts";
import type { NoiseModel } from "./model.ts";
import { lossyGap, SMOOTH_STEP } from "./ringing.ts";

/** The side of a patch, in pixels: about a glyph, and a JPEG block. */
export const PATCH = 8;
/** An edge that slides half a pixel changes a pixel by 1/2 of its contrast, and a 3×3 mean by 1/6. */
const PIXEL_SHARE = 0.56, MEAN_SHARE = 0.19;
/** An edge that slides a whole pixel changes the mean of 16×16 pixels by 1/16 of its contrast, and there may be two. */
const AREA_SHARE = 0.11;
const LIGHT: Float64Array = Float64Array.from({ length: 256 }, (_, value) => srgbToLinear(value / 255));

/**
 * Whether two colours are one, give or take the rounding of a wide-gamut file. One level of its brightest channel
 * becomes many levels of a dark channel in sRGB, so the test is in light.
 */
export function withinGamutRounding(a: number, b: number): boolean {
  const top = Math.max(1, a & 255, (a >> 8) & 255, (a >> 16) & 255), slack = 1.5 * (LIGHT[top] - LIGHT[top - 1]);
  return [0, 8, 16].every((shift) => Math.abs(LIGHT[(a >> shift) & 255] - LIGHT[(b >> shift) & 255]) <= slack);
}

/** The largest difference in brightness in a box of `own` that `other` has too, (dx, dy) before. */
export function widestGap(own: Image, other: Image, box: Box, dx: number, dy: number): number {
  const a = pixelWords(own), b = pixelWords(other);
  let widest = 0;
  for (let y = box.y; y < bottomEdge(box); y++) {
    let p = y * own.width + box.x, q = (y - dy) * other.width + box.x - dx;
    for (const end = p + box.width; p < end; p++, q++) {
      if (a[p] !== b[q]) widest = Math.max(widest, Math.abs(luma(a[p]) - luma(b[q])));
    }
  }
  return widest;
}

/** Noise stays close to edges that both images have, keeps the local mean, and makes no new colours. */
export class PatchJudge {
  readonly #own: Int32Array;
  readonly #other: Int32Array;
  readonly #inside: Box;
  /** Of the window last measured: the contrast in each image, and the sums of signed and of absolute differences. */
  #ownContrast = 0;
  #otherContrast = 0;
  #largestSum = 0;
  #net = 0;
  #gross = 0;
  /** How far the window's own pixel lies outside the other image's range. */
  #excess = 0;

  /**
   * Patches are boxes of `own`, whose content came there from `other` by a shift of (dx, dy). Between
   * rasterisers, an edge may be `reach` pixels off.
   */
  constructor(readonly own: Image, readonly other: Image, readonly noise: NoiseModel, readonly reach = 2) {
    this.#own = pixelWords(own);
    this.#other = pixelWords(other);
    this.#inside = grow(fullBox(own), Math.min(own.width, own.height) > 2 * PATCH ? -1 : 0);
  }

  /** The same judge for what moved by a fraction of a pixel, and so was drawn anew. */
  lenient(): PatchJudge {
    return this.noise.foreign ? this : new PatchJudge(this.own, this.other, { ...this.noise, foreign: true });
  }

  /** The judge for patches of the other image. */
  reversed(): PatchJudge {
    return new PatchJudge(this.other, this.own, this.noise, this.reach);
  }

  /** The part of a box that both images have. */
  shared(box: Box, dx: number, dy: number): Box {
    const { own, other } = this;
    return boxBetween(
      Math.max(box.x, 0, dx),
      Math.max(box.y, 0, dy),
      Math.min(rightEdge(box), own.width, other.width + dx),
      Math.min(bottomEdge(box), own.height, other.height + dy),
    );
  }

  /** Whether all of a box is in both images, with the very same pixels. */
  isCopy(x: number, y: number, width: number, height: number, dx: number, dy: number): boolean {
    const { own, other } = this;
    if (x < dx || y < dy || x + width > other.width + dx || y + height > other.height + dy) return false;
    if (width === PATCH) {
      const a = this.#own, b = this.#other, ownWidth = own.width, otherWidth = other.width;
      for (
        let row = 0, p = y * ownWidth + x, q = (y - dy) * otherWidth + x - dx;
        row < height;
        row++, p += ownWidth, q += otherWidth
      ) {
        if (!equalEight(a, p, b, q)) return false;
      }
      return true;
    }
    for (let row = y; row < y + height; row++) {
      if (equalRun(this.#own, row * own.width + x, this.#other, (row - dy) * other.width + x - dx, width) < width) {
        return false;
      }
    }
    return true;
  }

  /** The largest difference in any channel between the mean colours of a box that both images have. */
  meanGap(box: Box, dx: number, dy: number): number {
    this.#measure(box, dx, dy, box.x, box.y);
    return this.#largestSum / area(box);
  }

  widestGap(box: Box, dx: number, dy: number): number {
    return widestGap(this.own, this.other, box, dx, dy);
  }

  /**
   * Whether all of a box is in both images, and one's pixels are the other's but for compression. That keeps the
   * brightness of each pixel nearly, and the mean colour well.
   */
  isCompressedCopy(box: Box, dx: number, dy: number): boolean {
    const { loss, colorFloor } = this.noise;
    if (loss === 0 || area(this.shared(box, dx, dy)) < area(box)) return false;
    for (let top = box.y; top < bottomEdge(box); top += 2 * PATCH) {
      for (let left = box.x; left < rightEdge(box); left += 2 * PATCH) {
        const window = intersect({ x: left, y: top, width: 2 * PATCH, height: 2 * PATCH }, box);
        const widest = this.widestGap(window, dx, dy);
        if (widest > colorFloor + 5 * loss) return false;
        const around = this.shared(grow(window, 2), dx, dy);
        this.#measure(around, dx, dy, left, top);
        const contrast = Math.min(this.#ownContrast, this.#otherContrast);
        if (
          widest > colorFloor + 0.4 * contrast ||
          this.#largestSum / area(around) > colorFloor + (0.01 + 0.005 * loss) * contrast
        ) return false;
      }
    }
    return true;
  }

  /** Whether a patch that both images have differs by no more than noise, or than `floor`. */
  agrees(patch: Box, dx: number, dy: number, floor = 0): boolean {
    patch = this.#withoutRim(patch);
    const { noise } = this, own = this.#own, other = this.#other, bottom = bottomEdge(patch), right = rightEdge(patch);
    floor = Math.max(floor, noise.foreign ? noise.colorFloor + 1 : SMOOTH_STEP);
    const floors = inEachChannel(floor | 0);
    let isMeanChecked = false;
    for (let y = patch.y; y < bottom; y++) {
      const ownRow = y * this.own.width, otherRow = (y - dy) * this.other.width - dx;
      for (let x = patch.x; x < right; x++) {
        const p = own[ownRow + x], q = other[otherRow + x];
        if (
          isSurelyWithin(p, q, floors) || channelGap(p, q) <= floor || (noise.converted && withinGamutRounding(p, q))
        ) continue;
        if (!noise.foreign) {
          if (this.#standsOut(x, y, dx, dy, floor)) return false;
          continue;
        }
        if (!isMeanChecked && this.#shiftsMean(patch, dx, dy, floor)) return false;
        isMeanChecked = true;
        const ringing = Math.min(7 * noise.loss, 0.35 * Math.max(this.#ownContrast, this.#otherContrast));
        if (lossyGap(p, q) > floor + ringing && this.#isOutOfReach(x, y, dx, dy, floor + ringing)) return false;
      }
    }
    return true;
  }

  /** The patches of a box that do not agree. What only one image has does not. */
  disagreeing(box: Box, dx: number, dy: number, most = Infinity, isJudged?: (patch: Box) => boolean): Box[] {
    const found: Box[] = [];
    for (let y = box.y; y < bottomEdge(box) && found.length < most; y += PATCH) {
      for (let x = box.x; x < rightEdge(box) && found.length < most; x += PATCH) {
        const patch = boxBetween(x, y, Math.min(x + PATCH, rightEdge(box)), Math.min(y + PATCH, bottomEdge(box)));
        const shared = this.shared(patch, dx, dy);
        if ((2 * area(shared) < area(patch) || !this.agrees(shared, dx, dy)) && (isJudged?.(patch) ?? true)) {
          found.push(patch);
        }
      }
    }
    return found;
  }

  /** An exported frame can sit half a pixel off, and its outermost pixels are then blended with what lay around it. */
  #withoutRim(box: Box): Box {
    return this.noise.foreign ? intersect(box, this.#inside) : box;
  }

  /** Measures a window, and the pixel at (x, y) against it. */
  #measure(window: Box, dx: number, dy: number, x: number, y: number): void {
    const own = this.#own, other = this.#other, ownWidth = this.own.width, otherWidth = this.other.width;
    const right = rightEdge(window), bottom = bottomEdge(window);
    let ownContrast = 0, otherContrast = 0, largestSum = 0, net = 0, gross = 0, excess = 0;
    for (let shift = 0; shift < 24; shift += 8) {
      let sum = 0, ownLow = 255, ownHigh = 0, otherLow = 255, otherHigh = 0;
      for (let row = window.y; row < bottom; row++) {
        const ownRow = row * ownWidth, otherRow = (row - dy) * otherWidth - dx;
        for (let column = window.x; column < right; column++) {
          const p = (own[ownRow + column] >> shift) & 255, q = (other[otherRow + column] >> shift) & 255;
          ownLow = Math.min(ownLow, p), ownHigh = Math.max(ownHigh, p);
          otherLow = Math.min(otherLow, q), otherHigh = Math.max(otherHigh, q);
          sum += p - q;
          gross += Math.abs(p - q);
        }
      }
      const p = (own[y * ownWidth + x] >> shift) & 255, q = (other[(y - dy) * otherWidth + x - dx] >> shift) & 255;
      excess = Math.max(excess, ownLow - q, q - ownHigh, otherLow - p, p - otherHigh);
      ownContrast = Math.max(ownContrast, ownHigh - ownLow);
      otherContrast = Math.max(otherContrast, otherHigh - otherLow);
      largestSum = Math.max(largestSum, Math.abs(sum));
      net += Math.abs(sum);
    }
    this.#ownContrast = ownContrast, this.#otherContrast = otherContrast, this.#largestSum = largestSum;
    this.#net = net, this.#gross = gross, this.#excess = excess;
  }

  /** Whether the mean colour around a patch is further off than the edges there can account for. */
  #shiftsMean(patch: Box, dx: number, dy: number, floor: number): boolean {
    // JPEG smears colour over 16 pixels.
    const window = this.#withoutRim(
      this.shared(grow(patch, PATCH - (patch.width >> 1), PATCH - (patch.height >> 1)), dx, dy),
    );
    this.#measure(window, dx, dy, patch.x, patch.y);
    const share = AREA_SHARE * 2 * PATCH / Math.min(window.width, window.height);
    return this.#largestSum / area(window) > floor + share * Math.max(this.#ownContrast, this.#otherContrast);
  }

  /** Between two rasterisers: whether a pixel's brightness is one that the other image, a pixel around, cannot blur to. */
  #isOutOfReach(x: number, y: number, dx: number, dy: number, floor: number): boolean {
    const own = this.#own, other = this.#other, { own: { width: ownWidth }, other: { width: otherWidth } } = this;
    const { reach } = this, right = Math.min(x + reach + 1, ownWidth, otherWidth + dx);
    const bottom = Math.min(y + reach + 1, this.own.height, this.other.height + dy);
    let ownLow = 255, ownHigh = 0, otherLow = 255, otherHigh = 0;
    for (let row = Math.max(y - reach, 0, dy); row < bottom; row++) {
      for (let column = Math.max(x - reach, 0, dx); column < right; column++) {
        if (Math.abs(row - y) + Math.abs(column - x) > 2) continue;
        const p = luma(own[row * ownWidth + column]), q = luma(other[(row - dy) * otherWidth + column - dx]);
        ownLow = Math.min(ownLow, p), ownHigh = Math.max(ownHigh, p);
        otherLow = Math.min(otherLow, q), otherHigh = Math.max(otherHigh, q);
      }
    }
    const p = luma(own[y * ownWidth + x]), q = luma(other[(y - dy) * otherWidth + x - dx]);
    // A hairline that falls between two pixels has half its contrast.
    return Math.max(otherLow - p, p - otherHigh, ownLow - q, q - ownHigh) >
      floor + 1.2 * Math.min(ownHigh - ownLow, otherHigh - otherLow);
  }

  /** Within one rasteriser. The window is five wide, as far as subpixel smoothing reaches. */
  #standsOut(x: number, y: number, dx: number, dy: number, floor: number): boolean {
    const window = this.shared({ x: x - 2, y: y - 1, width: 5, height: 3 }, dx, dy);
    this.#measure(window, dx, dy, x, y);
    const shared = Math.min(this.#ownContrast, this.#otherContrast),
      either = Math.max(this.#ownContrast, this.#otherContrast);
    // A colour that the other image does not have nearby, with no neighbour making up for it, is no sub-pixel shift.
    const isNewColor = this.#excess > floor + 0.02 * shared && this.#net >= 0.97 * this.#gross;
    if (isNewColor && this.#net > 0.6 * floor * area(window)) return true;
    const own = this.#own, other = this.#other, ownWidth = this.own.width, otherWidth = this.other.width;
    const gap = Math.abs(luma(own[y * ownWidth + x]) - luma(other[(y - dy) * otherWidth + x - dx]));
    if (gap > floor + PIXEL_SHARE * either) return true;
    const limit = floor + MEAN_SHARE * shared;
    // A mean is over its limit only where some pixel is, and that pixel has its own turn.
    if (gap <= limit) return false;
    let sum = 0;
    for (let row = window.y; row < bottomEdge(window); row++) {
      for (let column = Math.max(x - 1, window.x); column < Math.min(x + 2, rightEdge(window)); column++) {
        sum += luma(own[row * ownWidth + column]) - luma(other[(row - dy) * otherWidth + column - dx]);
      }
    }
    return Math.abs(sum) > 9 * limit;
  }
}
