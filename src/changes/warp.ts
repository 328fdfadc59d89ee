// Sets movement aside: builds the picture that the target would be if nothing but the moves had happened.
import { bottomEdge, type Box, contains, fullBox, intersect, rightEdge, subtract } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { copyBox, type Image, pixelWords } from "../image/image.ts";
import { allocateImage, type Allocator } from "../image/allocator.ts";
import { mainColor } from "./ink.ts";
import type { Move } from "./moves.ts";
import { originOf } from "./seams.ts";

export interface Warp {
  /** The source with the moves applied, at the target's size. */
  expected: Image;
  /** Parts of the target that nothing of the source ends up in. */
  opened: Box[];
  /** Parts of the source that end up nowhere in the target. */
  closed: Box[];
}

/** The parts of `bounds` that have no counterpart: those in `unmatched` or outside `other`, and not in `matched`. */
function leftOver(bounds: Box, other: Box, unmatched: Box[], matched: Box[]): Box[] {
  const pieces: Box[] = [];
  for (const box of [...unmatched, ...subtract(bounds, [other])]) {
    pieces.push(...subtract(intersect(box, bounds), [...matched, ...pieces]));
  }
  return pieces;
}

function sampleBox({ x, y, width, height }: Box, stride: number): number[] {
  const count = Math.min(256, width * height);
  return Array.from(
    { length: count },
    (_, i) => (y + Math.floor(i * 0.618034 % 1 * height)) * stride + x + Math.floor(i * width / count),
  );
}

/** The gap's own main colour, if a line beside it has that too: then it is background, even where text crosses that line. */
function usualColor(words: Int32Array, stride: number, gap: Box, beside: Box[], bounds: Box): number | undefined {
  const own = mainColor(words, sampleBox(gap, stride), 0.5);
  const shares = (line: Box): boolean =>
    contains(bounds, line) && mainColor(words, sampleBox(line, stride), 0.3) === own;
  return beside.some(shares) ? own : undefined;
}

/**
 * Paints the bare background of a gap in `image` into `out`, whose top left lies at `at`. Each pixel takes whichever
 * is nearest to it: the colour on either side of the gap, or what `other` has at the same place.
 */
export function paintBackground(image: Image, gap: Box, other: Image, out: Image, at: Box): void {
  const [words, others, painted] = [pixelWords(image), pixelWords(other), pixelWords(out)];
  const { width, height } = image;
  const lying = gap.height < height && (gap.width >= gap.height || gap.width === width);
  const [start, end, extent] = lying ? [gap.y, bottomEdge(gap), height] : [gap.x, rightEdge(gap), width];
  const usual = usualColor(
    words,
    width,
    gap,
    lying
      ? [start - 1, end].map((y) => ({ ...gap, y, height: 1 }))
      : [start - 1, end].map((x) => ({ ...gap, x, width: 1 })),
    fullBox(image),
  );
  const before = start > 0 ? start - 1 : Math.min(end, extent - 1), after = end < extent ? end : before;
  for (let y = gap.y; y < bottomEdge(gap); y++) {
    for (let x = gap.x; x < rightEdge(gap); x++) {
      const own = words[y * width + x];
      let nearest = words[lying ? before * width + x : y * width + before];
      if (nearest !== own) {
        const beyond = words[lying ? after * width + x : y * width + after];
        if (channelGap(beyond, own) < channelGap(nearest, own)) nearest = beyond;
        if (usual !== undefined && channelGap(usual, own) < channelGap(nearest, own)) nearest = usual;
        if (x < other.width && y < other.height && others[y * other.width + x] === own) nearest = own;
      }
      painted[(y - at.y) * out.width + x - at.x] = nearest;
    }
  }
}

export function warp(source: Image, target: Image, moves: Move[], allocator: Allocator): Warp {
  const [from, to] = [fullBox(source), fullBox(target)];
  const [boxes, origins] = [moves.map((move) => move.box), moves.map(originOf)];
  const expected = allocateImage(allocator, target.width, target.height);
  for (const still of subtract(intersect(from, to), boxes)) copyBox(source, still, expected, still.x, still.y);
  moves.forEach(({ box }, i) => copyBox(source, origins[i], expected, box.x, box.y));
  const opened = leftOver(to, from, origins, boxes);
  for (const gap of opened) paintBackground(target, gap, source, expected, to);
  return { expected, opened, closed: leftOver(from, to, boxes, origins) };
}
