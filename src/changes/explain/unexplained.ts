// Sets what has been explained against the pixels, and makes edits of the rest.
import { type Box, fullBox, grow, subtract } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import type { RowSpans } from "../../pixels/row_spans.ts";
import type { Edit } from "../edit.ts";
import { type Match, toBox } from "../measure/match.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PatchJudge } from "../noise/patches.ts";
import { OTHER, type Pairing, type Side } from "../pair/pairing.ts";
import { staysUnder } from "./faint.ts";
import { movedEdit, type Movement } from "./movement.ts";
import { nameRegions } from "./regions.ts";
import { findLeftovers } from "./residual.ts";

export interface Explained {
  pairing: Pairing;
  noise: NoiseModel;
  matches: Match[];
  movement: Movement;
  edits: Edit[];
  /** In each image, boxes that need no explanation. */
  excused: Record<Side, Box[]>;
}

/** These say where things are, not what they look like. */
const OF_LAYOUT = ["space", "size", "moved", "line-height"];
/** Between rasterisers, content can drift this far with no gap changing by much. */
const DRIFT = 4;

function coversOf({ pairing, noise, matches, excused }: Explained, edits: Edit[], side: Side): BoxGrid<Box> {
  const { image } = pairing[side], grid = new BoxGrid<Box>(image), lacking = side === "source" ? "added" : "removed";
  const margin = noise.loss > 0 ? 4 : noise.foreign ? 3 : 2, add = (box: Box): void => grid.add(box, box);
  for (const match of matches) if (match.isJudged) add(grow(toBox(match[side]), margin));
  for (const { what, subject, places } of edits) {
    // The rows or columns that only one image has are told by its size.
    if (subject === "page") subtract(fullBox(image), [fullBox(pairing[OTHER[side]].image)]).forEach(add);
    if (what === lacking || OF_LAYOUT.includes(what)) continue;
    const hasShadow = subject === "box" && (what === "added" || what === "removed");
    for (const place of places) add(grow(place[side], hasShadow ? 2 * margin : margin));
  }
  excused[side].forEach(add);
  return grid;
}

/** `limit` is the colour distance under which a difference is faint. */
export function findUnexplained(explained: Explained, spans: RowSpans, limit: number, checkpoint: () => void): Edit[] {
  const { pairing, noise, matches, movement, edits } = explained,
    { image: source } = pairing.source,
    { image: target } = pairing.target;
  const hasMoved = movement.moves.length + movement.edits.length > 0 || source.width !== target.width ||
    source.height !== target.height;
  const isReflowed = hasMoved && edits.some(({ what }) => what !== "color" && what !== "radius"), found: Edit[] = [];
  for (const side of hasMoved ? ["target", "source"] as const : ["target"] as const) {
    const all = [...edits, ...found],
      covers = { source: coversOf(explained, all, "source"), target: coversOf(explained, all, "target") };
    // Only text is hinted by more than a pixel, and it has been judged.
    const judge = new PatchJudge(pairing[side].image, pairing[OTHER[side]].image, noise, 1);
    const leftovers = findLeftovers(side, judge, { pairing, matches, covers, hasMoved, isReflowed, spans, checkpoint });
    for (const region of nameRegions(pairing, side, judge, leftovers)) {
      const [{ target: box }] = region.places;
      // A faint change has to be coherent, and a pixel or two is not.
      if (box.width <= 2 && box.height <= 2 && staysUnder(source, target, box, limit)) continue;
      // Where things moved, a scrap that only one image has is more likely the edge of something else.
      const isScrap = hasMoved && noise.foreign && (region.what === "added" || region.what === "removed");
      found.push(isScrap ? { ...region, what: "other" } : region);
    }
  }
  if (edits.length + found.length > 0) return found;
  // If nothing is the cause of a move, the move is its own.
  return movement.moves.filter(({ shift }) => Math.hypot(shift.x, shift.y) > (noise.foreign ? DRIFT : 0)).map(
    movedEdit,
  );
}
