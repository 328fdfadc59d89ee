// A corner that has another radius differs in a crescent, whatever is on either side of it and however it was cut up.
import { minBy, sum } from "../../collections.ts";
import { contains, fullBox, grow } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import type { BoxPair } from "../edit.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";

/** The sides of a patch that is looked at, and how much of it and of the crescent must be the same pixels. */
const SMALLEST = 5, LARGEST = 48, LEAST_OVERLAP = 0.72;

interface Sample {
  /** The radius of the corner that runs through it. */
  radius: number;
  colors: [number, number];
  differs: boolean;
}

/** The run of samples in which those that differ most outnumber the others. */
function bestRun(samples: Sample[]): Sample[] {
  let best = { lead: 0, from: 0, to: 0 };
  for (let to = 1, from = 0, lead = 0; to <= samples.length; to++) {
    lead += samples[to - 1].differs ? 1 : -1;
    if (lead <= 0) [lead, from] = [0, to];
    else if (lead > best.lead) best = { lead, from, to };
  }
  return samples.slice(best.from, best.to);
}

/** The radius in the source and in the target, if a place is a crescent between two corners. */
export function radiusChange(
  found: Correspondence,
  place: BoxPair,
  noise: NoiseModel,
): { from: number; to: number } | undefined {
  const { width, height } = place.source, side = Math.max(width, height);
  const hasRoom = (margin: number): boolean =>
    (["source", "target"] as const).every((each) => contains(fullBox(found[each].image), grow(place[each], margin)));
  if (!hasRoom(0) || side > LARGEST || Math.min(width, height) < Math.max(SMALLEST, 0.6 * side)) return undefined;
  const fits = [0, 1, 2, 3].flatMap((corner) => {
    const colorsAt = (u: number, v: number): [number, number] => {
      const [a, b] = (["source", "target"] as const).map((each) => {
        const { x, y } = place[each], { packed, image } = found[each];
        return packed[(y + (corner & 2 ? height - 1 - v : v)) * image.width + x + (corner & 1 ? width - 1 - u : u)];
      });
      return [a, b];
    };
    return [0.5, 1.5].map((inset) => {
      const samples = Array.from({ length: width * height }, (_, i): Sample => {
        const colors = colorsAt(i % width, i / width | 0), u = i % width + inset, v = (i / width | 0) + inset;
        const differs = channelGap(...colors) > (noise.isInexact ? noise.levels : 2);
        return { radius: u + v + Math.sqrt(2 * u * v), colors, differs };
      }).sort((a, b) => a.radius - b.radius);
      const run = bestRun(samples), count = (some: Sample[]): number => sum(some, ({ differs }) => Number(differs));
      const beside = hasRoom(2) ? colorsAt(-2, -2) : colorsAt(width - 1, height - 1);
      return { run, beside, overlap: count(run) / (run.length + count(samples) - count(run) || 1) };
    });
  });
  const { run, beside, overlap } = minBy(fits, ({ overlap }) => -overlap)!;
  // A crescent leaves the far corner of its box alone.
  if (overlap < LEAST_OVERLAP || run.length < 10 || run.at(-1)!.radius > 1.9 * side) return undefined;
  // The smoothed pixels on both arcs differ too, which widens it by about this much of a radius.
  const blur = noise.isInexact ? 0 : 1.2, small = run[0].radius < 2.5 ? 0 : run[0].radius + blur;
  const large = run.at(-1)!.radius - blur;
  const [inSource, inTarget] = [0, 1].map((i) => sum(run, ({ colors }) => channelGap(colors[i], beside[i])));
  // The rounder corner shows what is outside it, and at the image's rim, the other what is inside. A new border does neither.
  if (large - small < 3 || Math.min(inSource, inTarget) > 0.5 * Math.max(inSource, inTarget)) return undefined;
  return inSource < inTarget === hasRoom(2) ? { from: large, to: small } : { from: small, to: large };
}
