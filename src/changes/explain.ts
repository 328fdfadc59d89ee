// From two images to a list of edits: tell edits from noise, set movement aside, then name what is left.
import type { Allocator } from "../image/allocator.ts";
import { area, type Box } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { cloneImage, type Image } from "../image/image.ts";
import type { RowSpans } from "../pixels/row_spans.ts";
import { markCells } from "./cells.ts";
import { classifyAll, residueOf } from "./classify.ts";
import type { Edit } from "./edit.ts";
import { Evidence } from "./evidence.ts";
import { measureInk, surroundings } from "./ink.ts";
import { mergeEdits } from "./merge.ts";
import { findMoves } from "./moves.ts";
import { coverWith, explainShifted } from "./shifted.ts";
import { type Noise, toleranceFor } from "./tolerance.ts";

/** Where this many larger edits come first, the details of one more are of no use. */
const MEASURED = 8;

export interface ExplainOptions {
  noise: Noise;
  /** The colour distance under which an edit is faint. */
  limit: number;
  /** Boxes of the target to leave out. */
  ignore: Box[];
  allocator: Allocator;
  /** Throws if the call has been cancelled. */
  checkpoint: () => void;
}

/** Adds what can be measured of the ink in an edit: its extent for a change of no other kind, and its truest colours. */
function withInk(edit: Edit, expected: Image, target: Image): Edit {
  const wanted = edit.kind === "changed" ? !edit.looksLike : edit.kind === "recolored" && edit.form === "ink";
  if (!wanted || area(edit.box) > 200_000) return edit;
  const [before, after] = [expected, target].map((image) => {
    const background = surroundings(image, edit.box);
    return background === undefined ? undefined : measureInk(image, edit.box, background);
  });
  if (edit.kind === "changed") return { ...edit, before, after };
  if (edit.kind !== "recolored" || !before || !after) return edit;
  // Under noise the two images reach their full colour at different pixels. Far colours are something else in the box.
  const agree = Math.max(channelGap(before.color, edit.from), channelGap(after.color, edit.to)) <= 40;
  return agree && before.color !== after.color ? { ...edit, from: before.color, to: after.color } : edit;
}

/** Layout is rounded to whole pixels differently at each scale, so a single pixel of movement means nothing. */
function withoutRounding(edit: Edit): Edit[] {
  if (edit.kind !== "moved") return [edit];
  const [dx, dy] = [edit.dx, edit.dy].map((distance) => Math.abs(distance) <= 1 ? 0 : distance);
  return dx === 0 && dy === 0 ? [] : [{ ...edit, dx, dy }];
}

/** What changed between two opaque images at one scale, with their top left corners together. */
export function explain(source: Image, target: Image, spans: RowSpans, options: ExplainOptions): Edit[] {
  const { noise, limit, ignore, allocator, checkpoint } = options;
  const covered = ignore.length > 0 ? coverWith(target, cloneImage(source), ignore) : source;
  const evidence = new Evidence(covered, target, toleranceFor(noise));
  const cells = markCells(evidence, spans);
  checkpoint();
  const moves = findMoves(evidence, cells);
  checkpoint();
  const { edits, expected } = moves.length > 0 || source.width !== target.width || source.height !== target.height
    ? explainShifted(source, evidence, cells, moves, limit, ignore, allocator)
    : { edits: classifyAll(residueOf(evidence, cells), limit), expected: covered };
  const merged = mergeEdits(edits).sort((a, b) => area(b.box) - area(a.box))
    .map((edit, rank) => edit.kind === "changed" && rank >= MEASURED ? edit : withInk(edit, expected, target));
  return noise.resampled ? merged.flatMap(withoutRounding) : merged;
}
