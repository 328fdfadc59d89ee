// What is pushed by a fraction of a pixel is blended anew, as if another program had drawn it.
import type { Edit } from "../edit.ts";
import { type Correspondence, STILL } from "../motion/correspondence.ts";
import { distanceApart } from "../motion/search.ts";
import { differsBlurred } from "./blurred.ts";
import { estimateNoise, type NoiseModel } from "./model.ts";

export const BLENDED: NoiseModel = estimateNoise({ loss: { source: 0, target: 0 }, converted: false }, true);

/** Takes the kind from each leftover that was pushed along and differs only in its blends. */
export function withoutReblending(edits: Edit[], found: Correspondence): Edit[] {
  return edits.flatMap((edit): Edit[] => {
    const { what, leftover, places } = edit;
    if (!leftover || edit.shift) return [edit];
    const { source, target } = leftover, shift = { x: target.x - source.x, y: target.y - source.y };
    if (distanceApart(shift, STILL) <= 2 || differsBlurred(found, source, shift, BLENDED)) return [edit];
    // A picture has a leftover for each part that differs, and any other will tell of it.
    return what === "picture" ? [] : [{ what: "other", subject: "area", places, leftover }];
  });
}
