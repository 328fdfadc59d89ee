// Whether two areas show the same photograph. Each program scales one with its own filter, so here and there a speck is
// sharper in one image than noise would have it.
import { area, type Box, gapBetween, overlaps } from "../../image/box.ts";
import { PATCH, type PatchJudge } from "./patches.ts";

/** The share of an area's patches that may be such specks. */
const SPECKS = 0.01;

/** `box` and `holes`, which are not judged, are in the judge's own image. */
export function showsSame(judge: PatchJudge, box: Box, dx: number, dy: number, holes: Box[] = []): boolean {
  const most = judge.noise.foreign ? Math.floor(SPECKS * area(box) / PATCH ** 2) : 0;
  const isJudged = (patch: Box): boolean => !holes.some((hole) => overlaps(hole, patch));
  const specks = judge.disagreeing(box, dx, dy, most + 1, isJudged);
  // What was edited takes up patches that touch.
  return specks.length <= most &&
    specks.every((speck, i) => specks.slice(0, i).every((other) => gapBetween(speck, other) > 0));
}
