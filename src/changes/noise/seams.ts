// A frame that does not start on a whole pixel is exported with seams: where two fills meet, each covers half of a pixel,
// and what is behind both shows through. No line of the design is as thin there, since each covers two pixels.
import { allocateImage, type Allocator } from "../../image/allocator.ts";
import { luma } from "../../image/color.ts";
import { type Image, OPAQUE, packedPixels } from "../../image/image.ts";
import { PARAMETERS } from "../parameters.ts";

/** How many rows, and how many columns, are searched for edges. */
const PROBES = 24;
/** So few edges say little of a whole image. */
const FEW_EDGES = 8;
/** In levels: the least step of an edge, and of a seam. Two half-covering fills let a quarter through at most. */
const EDGE = 24, FAINTEST = 4, STRONGEST = 72;
/** JPEG breaks a seam for up to so many pixels, and for this share of its length. */
const LONGEST_GAP = 3, MOST_BROKEN = 0.1;
/** The shortest seam has two places that are this far apart. */
const STRIDE = 11;

/** An image's rows, or its columns, as `count` lines of `length` pixels. */
interface Lines {
  count: number;
  length: number;
  /** From a pixel to the next in its line, and to the one beside it in the next line. */
  along: number;
  across: number;
}

function linesOf({ width, height }: Image): Lines[] {
  return [
    { count: height, length: width, along: 1, across: width },
    { count: width, length: height, along: width, across: 1 },
  ];
}

/** The share of the straight edges between two fills that have a pixel of both in them. */
function blendedShare(image: Image): number {
  const packed = packedPixels(image);
  let blended = 0, crisp = 0;
  for (const { count, length, along, across } of linesOf(image)) {
    for (let place = 4; place < length - 4; place += Math.ceil(length / PROBES)) {
      for (let line = 2, at = 2 * across + place * along; line < count - 2; line++, at += across) {
        if (packed[at - across] === packed[at + across]) continue;
        const before = luma(packed[at - across]), step = luma(packed[at + across]) - before;
        const isLike = (a: number, b: number): boolean =>
          6 * Math.abs(luma(packed[a]) - luma(packed[b])) < Math.abs(step);
        const isEdge = Math.abs(step) >= EDGE && isLike(at - across, at - 2 * across) &&
          isLike(at + across, at + 2 * across) && isLike(at, at - 4 * along) && isLike(at, at + 4 * along);
        if (!isEdge) continue;
        if (isLike(at, at - across)) crisp++;
        else if (4 * Math.abs(luma(packed[at]) - before - step / 2) < Math.abs(step)) blended++;
      }
    }
  }
  return blended / (blended + crisp + FEW_EDGES);
}

/** How far a pixel is lighter than both of those `by` places from it, or if negative, darker. */
function ridgeAt(packed: Int32Array, at: number, by: number): number {
  const own = luma(packed[at]), before = own - luma(packed[at - by]), after = own - luma(packed[at + by]);
  return before * after <= 0 ? 0 : Math.abs(before) < Math.abs(after) ? before : after;
}

/** Whether an image has a thin line near a place in one of its lines. */
function hasRidge(image: Image, axis: number, line: number, place: number, sign: number): boolean {
  const { count, length, along, across } = linesOf(image)[axis];
  return place < length &&
    [-2, -1, 0, 1].some((by) =>
      line + by >= 2 && line + by < count - 2 &&
      sign * ridgeAt(packedPixels(image), (line + by) * across + place * along, 2 * across) >= FAINTEST
    );
}

function withoutSeams(image: Image, other: Image, allocator: Allocator): Image {
  const mended = allocateImage(allocator, image.width, image.height);
  const [packed, into] = [packedPixels(image), packedPixels(mended)];
  into.set(packed);
  linesOf(image).forEach(({ count, length, along, across }, axis) => {
    for (let line = 2; line < count - 2; line++) {
      const signAt = (place: number): number => {
        const at = line * across + place * along;
        if (packed[at] === packed[at - across]) return 0;
        const ridge = ridgeAt(packed, at, across), size = Math.abs(ridge);
        const isThin = size >= FAINTEST && size <= STRONGEST &&
          Math.abs(ridgeAt(packed, at, 2 * across)) < 1.5 * size + 2;
        return isThin ? Math.sign(ridge) : 0;
      };
      const endOf = (from: number, way: number, sign: number): number => {
        for (let next = from + way; next >= 0 && next < length && way * (next - from) <= LONGEST_GAP; next += way) {
          if (signAt(next) === sign) from = next;
        }
        return from;
      };
      for (let probe = 0; probe + STRIDE < length; probe += STRIDE) {
        const sign = signAt(probe);
        if (sign === 0 || signAt(probe + STRIDE) !== sign) continue;
        const start = endOf(probe, -1, sign), last = endOf(probe, 1, sign);
        let broken = 0, shared = 0;
        for (let place = start; place < last; place += STRIDE) {
          shared += Number(hasRidge(other, axis, line, place, sign));
        }
        for (let place = start; place < last; place++) broken += Number(signAt(place) !== sign);
        // The tops of small letters are a thin line too, but with many gaps.
        const isSeam = last - start >= PARAMETERS.shortestSeam && broken <= MOST_BROKEN * (last - start) &&
          2 * shared * STRIDE < last - start;
        for (let at = line * across + start * along; isSeam && at <= line * across + last * along; at += along) {
          into[at] = OPAQUE | ((into[at - across] & 0xfefefe) + (into[at + across] & 0xfefefe) >> 1);
        }
        probe = last;
      }
    }
    // The first line is half of the frame, and half of the paper.
    for (let at = 0; at < length * along; at += along) into[at] = into[at + across];
  });
  return mended;
}

/**
 * Two programs' pictures, with a copy that has no seams in the place of the one that is off the grid. Undefined if neither
 * is. One rasteriser's pictures must not be asked about: a new border between two fills looks like a blended edge.
 */
export function mendSeams(a: Image, b: Image, allocator: Allocator): [Image, Image] | undefined {
  const lead = blendedShare(a) - blendedShare(b);
  if (Math.abs(lead) < PARAMETERS.offGridShare) return undefined;
  return lead > 0 ? [withoutSeams(a, b, allocator), b] : [a, withoutSeams(b, a, allocator)];
}
