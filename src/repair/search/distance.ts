/** How far a look is from the design, by its causes. */
import { sum } from "../../collections.ts";
import { channelGap } from "../../image/color.ts";
import type { Look, PlacedEdit } from "../look.ts";
import { pixelGain } from "./pixel_gain.ts";

/** Two layouts that are both wrong differ by less than this by chance. */
const CLEAR_PIXEL_GAIN = 0.08;

function sizeOf({ what, from, to }: PlacedEdit): number {
  if (from === undefined || to === undefined) return 0;
  if (what === "color") return channelGap(from, to) / 16;
  return what === "text-size" || what === "text-weight" ? 8 * Math.abs(Math.log(to / from)) : Math.abs(to - from) / 4;
}

/** Half for being there and more for being large, in each place. */
export function prominence(edit: PlacedEdit): number {
  return edit.places.length * (0.5 + Math.log1p(sizeOf(edit)));
}

export function distance({ edits }: Look): number {
  return sum(edits, prominence);
}

/** Whether a look is nearer to the design than another, by the objects that match, its causes or its pixels. */
export function isNearer(look: Look, other: Look): boolean {
  const [own, rest] = [look, other].map(({ analysis }) => analysis.findings.objects.matching);
  return own > rest || distance(look) < distance(other) - 0.1 ||
    pixelGain(other.analysis, look.analysis) > CLEAR_PIXEL_GAIN;
}

/** The three measures may disagree about a page that is still far off, but many fewer matching objects settle it. */
export function isWorse(look: Look, other: Look): boolean {
  const [own, rest] = [look, other].map(({ analysis }) => analysis.findings.objects.matching);
  return own < 0.85 * rest - 1 || (isNearer(other, look) && !isNearer(look, other));
}
