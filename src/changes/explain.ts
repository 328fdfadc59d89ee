// From two images to the edits between them, as a person would be told of them.
import type { Allocator } from "../image/allocator.ts";
import { type Box, clipAll, grow, overlaps, union } from "../image/box.ts";
import { copyBox, type Image } from "../image/image.ts";
import { differingSpans, type PairSpans } from "../pixels/row_spans.ts";
import { Credence } from "./credence/credence.ts";
import type { Edit } from "./edit.ts";
import { isFaint, staysUnder } from "./faint.ts";
import { findEdits, type FoundEdits, type SearchOptions } from "./find_edits.ts";
import type { MovedGroup } from "./layout/movement.ts";
import { findReflowed, withoutGivenWay, wrappingEdits } from "./layout/reflow.ts";
import type { Match } from "./match.ts";
import { mergeEdits, visibility } from "./merge.ts";
import { CopiedRows } from "./motion/rows.ts";
import { findAccidents, type Finder } from "./noise/cross_check.ts";
import { estimateNoise } from "./noise/model.ts";
import { mendSeams } from "./noise/seams.ts";
import { lastWord } from "./rest/last_word.ts";
import { type Scene, segment } from "./segment/scene.ts";

export interface ExplainOptions extends SearchOptions {
  /** The colour distance under which an edit is faint. */
  limit: number;
  allocator: Allocator;
}

export interface Explanation {
  /** The most visible first. */
  edits: Edit[];
  /** All that has another place, whatever the reason. */
  moves: (MovedGroup & { faint: boolean })[];
  matches: Match[];
  /** How many of the source's objects the target lacks or has otherwise. */
  changedObjects: number;
  totalObjects: number;
}

export const NO_EXPLANATION: Explanation = { edits: [], moves: [], matches: [], changedObjects: 0, totalObjects: 0 };

function withIgnored(source: Image, target: Image, ignore: Box[], allocator: Allocator): Image {
  if (ignore.length === 0) return source;
  const copy = { width: source.width, height: source.height, data: allocator.bytes(source.data.length) };
  copy.data.set(source.data);
  for (const box of clipAll(clipAll(ignore, source), target)) copyBox(target, box, copy, box.x, box.y);
  return copy;
}

function sceneOf(source: Image, rows: CopiedRows, { provenance: { loss } }: SearchOptions): Scene {
  return segment(
    source,
    loss.source,
    Math.max(loss.source, loss.target),
    (textures) => textures.flatMap((box) => rows.openParts(box)),
  );
}

function findBetween(source: Image, target: Image, spans: PairSpans, options: SearchOptions): FoundEdits {
  const rows = new CopiedRows(source, target, spans);
  return findEdits(sceneOf(source, rows, options), target, rows, options);
}

function finderOf({ checkpoint }: SearchOptions): Finder {
  return (source, target, provenance) =>
    findBetween(source, target, { top: differingSpans(source, target) }, { provenance, checkpoint, ignore: [] }).edits;
}

/** Whether an export has seams is asked as soon as it is known to be one, which for a PNG at 1x only its text shows. */
function search(source: Image, target: Image, spans: PairSpans, options: ExplainOptions): FoundEdits {
  const between = (a: Image, b: Image): FoundEdits => findBetween(a, b, spans, options);
  const plain = estimateNoise(options.provenance, false).isInexact ? undefined : between(source, target);
  const mended = !plain || plain.noise.isInexact ? mendSeams(source, target, options.allocator) : undefined;
  return mended ? between(...mended) : plain ?? between(source, target);
}

/** Leaves out the accidents of comparing, adds why paragraphs wrap anew, and takes the kind from what is unlikely. */
function sift(
  merged: Edit[],
  { found, noise, matches }: Pick<FoundEdits, "found" | "noise" | "matches">,
  options: ExplainOptions,
): Record<"edits" | "accidents", Edit[]> {
  const images = { source: found.source.image, target: found.target.image };
  const credence = merged.length > Number(!noise.isInexact) ? new Credence(merged, found, matches, noise) : undefined;
  const doubtful = noise.isInexact ? merged.filter((edit) => !credence!.isLikely(edit)) : [];
  const accidents = findAccidents(doubtful, images, options.provenance, finderOf(options));
  const kept = merged.filter((edit) => !accidents.includes(edit));
  const edits = credence?.withoutUnlikely(kept, findReflowed(kept, matches, images.target.height)) ?? kept;
  return { edits: [...edits, ...mergeEdits(wrappingEdits(edits, matches, images.target.height), noise)], accidents };
}

/** What changed between two opaque images at one scale, with their top left corners together. */
export function explain(earlier: Image, later: Image, spans: PairSpans, options: ExplainOptions): Explanation {
  const { ignore, allocator, limit } = options, kept = withIgnored(earlier, later, ignore, allocator);
  if (kept.width === later.width && kept.height === later.height && spans.top.end.every((end) => end === 0)) {
    return { ...NO_EXPLANATION, totalObjects: sceneOf(kept, new CopiedRows(kept, later, spans), options).count };
  }
  const { found, noise, matches, changed, ...told } = search(kept, later, spans, options);
  const source = found.source.image, target = found.target.image, totalObjects = found.source.count;
  const merged = withoutGivenWay(mergeEdits(told.edits, noise));
  const { edits, accidents } = sift(merged, { found, noise, matches }, options);
  if (edits.length === 0) edits.push(...mergeEdits(lastWord(found, told.moves, noise, spans.top), noise));
  if (edits.length === 0) return { ...NO_EXPLANATION, matches, totalObjects };

  const moves = told.moves.map((move) => ({
    ...move,
    faint: staysUnder(source, target, union(move.place.source, move.place.target), limit),
  }));
  const movesShow = moves.some(({ faint }) => !faint);
  const isAtAny = (box: Box, some: Edit[]): boolean =>
    some.some(({ places }) => places.some(({ source }) => overlaps(grow(source, 1), box)));
  const changedObjects = [...changed].filter(({ box }) => !isAtAny(box, accidents) || isAtAny(box, edits)).length;
  return {
    edits: edits.map((edit) => ({ ...edit, faint: isFaint(edit, source, target, limit, movesShow) }))
      .sort((a, b) => visibility(b) - visibility(a)),
    moves,
    matches,
    changedObjects: Math.min(totalObjects, changedObjects),
    totalObjects,
  };
}
