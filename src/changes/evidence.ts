import { area, bottomEdge, type Box, boxBetween, grow, rightEdge, type Size } from "../image/box.ts";
import { areEightSurelyWithin, channelGap, inEachChannel, isSurelyWithin, luma, srgbToLinear } from "../image/color.ts";
import { type Image, pixelWords } from "../image/image.ts";
import type { Tolerance } from "./tolerance.ts";

/** How a patch of the target relates to the source: the same, unequal only as noise is, or showing an edit. */
export const SAME = 0, NOISE = 1, EDIT = 2;

/** A smaller box says too little about its mean. */
const LEAST_AREA = 16;
/** JPEG smears colour over 16 pixels, so a cell's mean is taken with this much around it. */
const SURROUNDINGS = 4;
/** Noise needs an edge in both images. So where one is flat, a difference this large needs no more tests. */
const PLAIN_GAP = 16, PLAIN_EDIT = -1;
const SLIPS = [[0, -1], [0, 1], [-1, 0], [1, 0], [-1, -1], [1, -1], [-1, 1], [1, 1]];
const LIGHT: Float64Array = Float64Array.from({ length: 256 }, (_, value) => srgbToLinear(value / 255));

/**
 * Whether two colours are one, give or take the rounding of a wide-gamut file. One level of its brightest channel
 * becomes many levels of a dark channel in sRGB, so the test is in light.
 */
function withinGamutRounding(a: number, b: number): boolean {
  const top = Math.max(1, a & 255, (a >> 8) & 255, (a >> 16) & 255);
  const slack = 1.5 * (LIGHT[top] - LIGHT[top - 1]);
  for (let shift = 0; shift < 24; shift += 8) {
    if (Math.abs(LIGHT[(a >> shift) & 255] - LIGHT[(b >> shift) & 255]) > slack) return false;
  }
  return true;
}

function isOneColor(words: Int32Array, stride: number, x: number, y: number, width: number, height: number): boolean {
  const color = words[y * stride + x];
  for (let row = y; row < y + height; row++) {
    for (let at = row * stride + x, end = at + width; at < end; at++) if (words[at] !== color) return false;
  }
  return true;
}

function isFlatAround(words: Int32Array, { width, height }: Size, x: number, y: number): boolean {
  return x >= 2 && y >= 1 && x < width - 2 && y < height - 1 && isOneColor(words, width, x - 2, y - 1, 5, 3);
}

/**
 * Tells edits from noise. Noise stays close to edges that both images have, keeps the local mean, and makes no new
 * colours; a difference that breaks any of these is an edit.
 */
export class Evidence {
  readonly a: Int32Array;
  readonly b: Int32Array;
  /** A difference in brightness that no contrast can excuse. */
  readonly #beyondAnyNoise: number;
  /** Of the window last measured: the contrast in each image, and the sums of signed and of absolute differences. */
  #contrastA = 0;
  #contrastB = 0;
  #largestSum = 0;
  #net = 0;
  #gross = 0;
  /** How far the window's own pixel lies outside the other image's range. */
  #excess = 0;
  /** Where the box last scanned differs most, which is where an edit is likeliest to show. */
  #widestX = 0;
  #widestY = 0;

  constructor(readonly source: Image, readonly target: Image, readonly tolerance: Tolerance) {
    this.a = pixelWords(source);
    this.b = pixelWords(target);
    this.#beyondAnyNoise = tolerance.pixelFloor + 255 * tolerance.pixelShare;
  }

  /** The part of a target box that has a source, if its content moved by (dx, dy). */
  sourced(box: Box, dx: number, dy: number): Box {
    const { source, target } = this;
    return boxBetween(
      Math.max(box.x, 0, dx),
      Math.max(box.y, 0, dy),
      Math.min(rightEdge(box), target.width, source.width + dx),
      Math.min(bottomEdge(box), target.height, source.height + dy),
    );
  }

  /**
   * Judges a small box of the target, supposing that its content moved by (dx, dy). All of it has a source.
   * Differences up to `floor` are passed over.
   */
  judge(box: Box, dx: number, dy: number, floor: number = this.tolerance.floor): number {
    const verdict = this.#judgeAt(box, dx, dy, floor);
    if (verdict !== EDIT || !this.tolerance.resampled) return verdict;
    // Each scale snaps text and edges to its own pixels, which can leave them a whole pixel apart.
    const slips = SLIPS.some(([x, y]) => {
      // With some surroundings, so that a rounder corner does not pass for a square one that slipped.
      const part = this.sourced(grow(box, 2), dx + x, dy + y);
      return 2 * area(part) >= area(box) && this.#judgeAt(part, dx + x, dy + y, floor) !== EDIT;
    });
    return slips ? NOISE : EDIT;
  }

  #judgeAt(box: Box, dx: number, dy: number, floor: number): number {
    const most = this.#widestGap(box, dx, dy);
    if (most === 0) return SAME;
    if (most === PLAIN_EDIT) return EDIT;
    const { tolerance } = this, wholeCell = area(box) >= LEAST_AREA && floor === tolerance.floor;
    if (
      most > floor && tolerance.quiet && !tolerance.converted && this.#standsOut(this.#widestX, this.#widestY, dx, dy)
    ) return EDIT;
    if (most > floor) return this.#judgePixels(box, dx, dy, floor, wholeCell);
    if (most !== 2 || !wholeCell || !tolerance.quiet || tolerance.converted) return SAME;
    // Dithering never leaves a whole cell one colour in both images, so there even two levels are an edit.
    const flat = isOneColor(this.b, this.target.width, box.x, box.y, box.width, box.height) &&
      isOneColor(this.a, this.source.width, box.x - dx, box.y - dy, box.width, box.height);
    return flat ? EDIT : SAME;
  }

  /** The largest difference in a box, or `PLAIN_EDIT` as soon as a large one turns up where an image is flat. */
  #widestGap(box: Box, dx: number, dy: number): number {
    const { a, b } = this, widthA = this.source.width, widthB = this.target.width, { width } = box;
    let most = 0, mosts = 0, plain = this.tolerance.quiet && !this.tolerance.converted ? PLAIN_GAP : 256;
    for (let y = box.y, bottom = bottomEdge(box); y < bottom; y++) {
      const rowA = (y - dy) * widthA + box.x - dx, rowB = y * widthB + box.x;
      if (width === 8 && areEightSurelyWithin(a, rowA, b, rowB, mosts)) continue;
      for (let i = 0; i < width; i++) {
        const p = a[rowA + i], q = b[rowB + i];
        if (isSurelyWithin(p, q, mosts)) continue;
        const gap = channelGap(p, q);
        if (gap <= most) continue;
        most = gap, mosts = inEachChannel(gap), this.#widestX = box.x + i, this.#widestY = y;
        if (gap < plain) continue;
        if (Math.abs(luma(p) - luma(q)) > this.#beyondAnyNoise) return PLAIN_EDIT;
        if (isFlatAround(b, this.target, box.x + i, y) || isFlatAround(a, this.source, box.x + i - dx, y - dy)) {
          return PLAIN_EDIT;
        }
        plain = gap + PLAIN_GAP;
      }
    }
    return most;
  }

  #judgePixels(box: Box, dx: number, dy: number, floor: number, wholeCell: boolean): number {
    const { a, b, tolerance } = this, widthA = this.source.width, widthB = this.target.width;
    let verdict = SAME, contrast = 0;
    for (let y = box.y; y < bottomEdge(box); y++) {
      const rowA = (y - dy) * widthA - dx, rowB = y * widthB;
      for (let x = box.x; x < rightEdge(box); x++) {
        const p = a[rowA + x], q = b[rowB + x];
        if (p === q || channelGap(p, q) <= floor || (tolerance.converted && withinGamutRounding(p, q))) continue;
        if (!tolerance.quiet && verdict === SAME) {
          if (this.#shiftsMean(box, dx, dy) && wholeCell) return EDIT;
          contrast = tolerance.resampled
            ? this.#brightnessRange(box, dx, dy)
            : Math.max(this.#contrastA, this.#contrastB);
        }
        if (tolerance.quiet ? this.#standsOut(x, y, dx, dy) : this.#exceeds(x, y, dx, dy, contrast, contrast)) {
          return EDIT;
        }
        verdict = NOISE;
      }
    }
    return verdict;
  }

  /** Measures a window of the target, and the pixel at (x, y) against it. */
  #measure(window: Box, dx: number, dy: number, x: number, y: number): void {
    const { a, b } = this, widthA = this.source.width, widthB = this.target.width;
    const right = rightEdge(window), bottom = bottomEdge(window);
    let contrastA = 0, contrastB = 0, largestSum = 0, net = 0, gross = 0, excess = 0;
    for (let shift = 0; shift < 24; shift += 8) {
      let sum = 0, lowA = 255, highA = 0, lowB = 255, highB = 0;
      for (let row = window.y; row < bottom; row++) {
        const rowA = (row - dy) * widthA - dx, rowB = row * widthB;
        for (let column = window.x; column < right; column++) {
          const p = (a[rowA + column] >> shift) & 255, q = (b[rowB + column] >> shift) & 255;
          lowA = Math.min(lowA, p), highA = Math.max(highA, p);
          lowB = Math.min(lowB, q), highB = Math.max(highB, q);
          sum += q - p;
          gross += Math.abs(q - p);
        }
      }
      const p = (a[(y - dy) * widthA + x - dx] >> shift) & 255, q = (b[y * widthB + x] >> shift) & 255;
      excess = Math.max(excess, lowA - q, q - highA, lowB - p, p - highB);
      contrastA = Math.max(contrastA, highA - lowA);
      contrastB = Math.max(contrastB, highB - lowB);
      largestSum = Math.max(largestSum, Math.abs(sum));
      net += Math.abs(sum);
    }
    this.#contrastA = contrastA, this.#contrastB = contrastB, this.#largestSum = largestSum;
    this.#net = net, this.#gross = gross, this.#excess = excess;
  }

  /** Whether the mean colour around a box is further off than the edges there can account for. */
  #shiftsMean(box: Box, dx: number, dy: number): boolean {
    const window = this.sourced(grow(box, SURROUNDINGS), dx, dy), { areaFloor, areaShare } = this.tolerance;
    this.#measure(window, dx, dy, box.x, box.y);
    return this.#largestSum / area(window) > areaFloor + areaShare * Math.max(this.#contrastA, this.#contrastB);
  }

  /** Resampling errs in brightness by the contrast in brightness alone, where JPEG and subpixel text leak colour into it. */
  #brightnessRange(box: Box, dx: number, dy: number): number {
    const window = this.sourced(grow(box, 2), dx, dy);
    let low = 255, high = 0;
    for (let y = window.y; y < bottomEdge(window); y++) {
      for (let x = window.x; x < rightEdge(window); x++) {
        const p = luma(this.a[(y - dy) * this.source.width + x - dx]), q = luma(this.b[y * this.target.width + x]);
        low = Math.min(low, p, q), high = Math.max(high, p, q);
      }
    }
    return high - low;
  }

  /** Whether a pixel's brightness, or the mean around it, is further off than noise at these contrasts. */
  #exceeds(x: number, y: number, dx: number, dy: number, shared: number, either: number): boolean {
    const { a, b, source, target, tolerance } = this;
    const own = Math.abs(luma(b[y * target.width + x]) - luma(a[(y - dy) * source.width + x - dx]));
    if (own > tolerance.pixelFloor + tolerance.pixelShare * either) return true;
    const limit = tolerance.meanFloor + tolerance.meanShare * shared;
    // A mean is over its limit only where some pixel is, and that pixel has its own turn.
    if (own <= limit) return false;
    const right = Math.min(x + 2, target.width, source.width + dx),
      bottom = Math.min(y + 2, target.height, source.height + dy);
    let sum = 0;
    for (let row = Math.max(y - 1, 0, dy); row < bottom; row++) {
      for (let column = Math.max(x - 1, 0, dx); column < right; column++) {
        sum += luma(b[row * target.width + column]) - luma(a[(row - dy) * source.width + column - dx]);
      }
    }
    return Math.abs(sum) > 9 * limit;
  }

  /** The test of one pixel where no noise is known. The window is five wide, as far as subpixel smoothing reaches. */
  #standsOut(x: number, y: number, dx: number, dy: number): boolean {
    this.#measure(this.sourced({ x: x - 2, y: y - 1, width: 5, height: 3 }, dx, dy), dx, dy, x, y);
    const shared = Math.min(this.#contrastA, this.#contrastB), { floor } = this.tolerance;
    // A colour that the other image does not have nearby, with no neighbour making up for it, is no sub-pixel shift.
    const isNewColor = this.#excess > floor + 0.02 * shared && this.#net >= 0.97 * this.#gross && this.#net > 9 * floor;
    return isNewColor || this.#exceeds(x, y, dx, dy, shared, Math.max(this.#contrastA, this.#contrastB));
  }
}
