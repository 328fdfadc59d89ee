// Finds a shape that kept its place and took another colour, where no object tells its colour.
import { commonest } from "../../collections.ts";
import { area, bottomEdge, type Box, grow, rightEdge } from "../../image/box.ts";
import { channelGap, medianColor } from "../../image/color.ts";
import { pixelWords } from "../../image/image.ts";
import type { PatchJudge } from "../noise/patches.ts";

const MOST_SAMPLES = 20_000;

/** The colours before and after, if most of what differs in a box of the judge's own image is one colour for another. */
export function findRecoloring(
  judge: PatchJudge,
  box: Box,
  dx: number,
  dy: number,
): { from: number; to: number } | undefined {
  const { noise, own, other } = judge, [ownWords, otherWords] = [pixelWords(own), pixelWords(other)];
  const window = judge.shared(grow(box, 1), dx, dy),
    stride = Math.ceil(area(window) / MOST_SAMPLES) | 1,
    pixels: [number, number][] = [];
  for (let y = window.y; y < bottomEdge(window); y++) {
    for (let x = window.x + y % stride; x < rightEdge(window); x += stride) {
      pixels.push([otherWords[(y - dy) * other.width + x - dx], ownWords[y * own.width + x]]);
    }
  }
  const differing = pixels.filter(([from, to]) => channelGap(from, to) > noise.colorFloor + 2 * noise.loss);
  const coarse = noise.loss > 0 ? 0xf0f0f0 : 0xffffff,
    key = ([from, to]: number[]): number => (from & coarse) * 2 ** 24 + (to & coarse);
  const usual = commonest(differing.map(key)), alike = differing.filter((pixel) => key(pixel) === usual);
  if (alike.length === 0) return undefined;
  const [from, to] = [0, 1].map((side) =>
    noise.loss > 0 ? medianColor(alike.map((pixel) => pixel[side])) : alike[0][side]
  );
  const near = Math.min(channelGap(from, to) / 3, noise.colorFloor + 4 * noise.loss);
  const was = pixels.filter(([color]) => channelGap(color, from) <= near),
    is = pixels.filter(([, color]) => channelGap(color, to) <= near);
  const both = was.filter(([, color]) => channelGap(color, to) <= near).length;
  // Something added or removed has the colour of its background on one side, which is also around it.
  const share = noise.foreign ? 0.6 : 0.8;
  // Between rasterisers, the blended rows along an edge differ too.
  if (noise.foreign && both < 3 * Math.max(box.width, box.height) / stride && Math.min(box.width, box.height) > 4) {
    return undefined;
  }
  return both >= 0.25 * differing.length && both >= share * was.length && both >= share * is.length
    ? { from, to }
    : undefined;
}
