// From two images to the edits between them: segment, pair, measure, and account for every pixel that differs.
import type { Allocator } from "../image/allocator.ts";
import { type Box, clipAll, grow, overlaps, union } from "../image/box.ts";
import { copyBox, type Image } from "../image/image.ts";
import { differingSpans, type RowSpans } from "../pixels/row_spans.ts";
import { findBands, leavesOutDetail } from "./bands/bands.ts";
import { restoreEdit, restoreMatch, restoreMoves } from "./bands/restore.ts";
import type { Edit } from "./edit.ts";
import { isFaint, staysUnder } from "./explain/faint.ts";
import { mergeEdits, visibility } from "./explain/merge.ts";
import { explainMovement, type Move } from "./explain/movement.ts";
import { findPresence } from "./explain/presence.ts";
import { findUnexplained } from "./explain/unexplained.ts";
import type { Match } from "./measure/match.ts";
import { measurePairs } from "./measure/measure_pairs.ts";
import type { Provenance } from "./noise/model.ts";
import { pairScenes } from "./pair/pair_scenes.ts";
import { type PlainScene, toScene } from "./segment/plain_scene.ts";
import { type Scene, type SceneObject, segment } from "./segment/scene.ts";

/** Another thread, which segments one image while this one works on the other. */
export interface Segmenter {
  segment(image: Image, loss: number, pairLoss: number): Promise<PlainScene>;
  /** Starts the work, and returns the way to wait for it. */
  findObjects(image: Image, loss: number): () => Promise<Box[]>;
}

export interface ExplainOptions {
  provenance: Provenance;
  /** The colour distance under which an edit is faint. */
  limit: number;
  /** Boxes of the target to leave out. */
  ignore: Box[];
  /** Match the objects far from any difference too. */
  matchAll?: boolean;
  allocator: Allocator;
  /** Throws if the work is no longer wanted. */
  checkpoint: () => void;
  aside?: Segmenter;
}

export interface Explanation {
  /** The most visible first. */
  edits: Edit[];
  /** All that has another place, whatever the reason. */
  moves: (Move & { faint: boolean })[];
  matches: Match[];
  /** How many of the source's objects the target lacks or has otherwise. */
  changedObjects: number;
  totalObjects: number;
}

export const NO_EXPLANATION: Explanation = { edits: [], moves: [], matches: [], changedObjects: 0, totalObjects: 0 };

export function findObjects(image: Image, loss: number): Box[] {
  return segment(image, loss).objects.map(({ box }) => box);
}

/** The objects in the places of some edits. A box counts if a place reaches its rim. */
function objectsUnder({ grid }: Scene, edits: Edit[]): SceneObject[] {
  return edits.flatMap(({ places }) =>
    places.flatMap(({ source }) =>
      grid.overlapping(source).filter(({ kind, box }) => kind !== "box" || !overlaps(grow(box, -8), source))
    )
  );
}

async function explainWhole(
  source: Image,
  target: Image,
  spans: RowSpans,
  options: ExplainOptions,
  seams: number[] = [],
): Promise<Explanation> {
  const { provenance, limit, ignore, checkpoint } = options,
    loss = Math.max(provenance.loss.source, provenance.loss.target);
  const theirs = options.aside?.segment(target, provenance.loss.target, loss);
  const before = segment(source, provenance.loss.source, loss);
  checkpoint();
  const after = theirs ? toScene(await theirs, target) : segment(target, provenance.loss.target, loss);
  const pairing = pairScenes(before, after, spans, provenance, checkpoint);
  const { matches, judge } = measurePairs(pairing, provenance, seams, checkpoint), { noise } = judge;
  const removed = findPresence(pairing, "source", judge.reversed()),
    added = findPresence(pairing, "target", judge);
  const presence = [...removed.edits, ...added.edits], movement = explainMovement(pairing, matches, presence, noise);
  const edits = [...new Set(matches.flatMap(({ edits }) => edits)), ...presence, ...movement.edits];
  const excused = { source: [...ignore, ...removed.cropped], target: [...ignore, ...added.cropped] };
  const unexplained = findUnexplained({ pairing, noise, matches, movement, edits, excused }, spans, limit, checkpoint);

  const nudges = edits.flatMap(({ what, subject, places: [place], shift }) =>
    what === "moved" && subject === "picture" ? [{ place, shift: shift! }] : []
  );
  const moves = [...movement.moves, ...nudges].map((move) => ({
    ...move,
    faint: staysUnder(source, target, union(move.place.source, move.place.target), limit),
  }));
  const movesShow = moves.some(({ faint }) => !faint);
  const merged = mergeEdits([...edits, ...unexplained], noise).map((edit) => ({
    ...edit,
    faint: isFaint(edit, source, target, limit, movesShow),
  }));
  const changed = new Set([
    ...removed.objects,
    ...matches.flatMap((match) => match.edits.length > 0 || movement.edited.has(match) ? match.objects : []),
    ...objectsUnder(before, [...unexplained, ...movement.edits.filter(({ what }) => what === "line-height")]),
  ]);
  const totalObjects = before.objects.length;
  return {
    edits: merged.sort((a, b) => visibility(b) - visibility(a)),
    moves,
    matches,
    changedObjects: Math.min(totalObjects, changed.size),
    totalObjects,
  };
}

function withIgnored(source: Image, target: Image, ignore: Box[], allocator: Allocator): Image {
  if (ignore.length === 0) return source;
  const copy = { width: source.width, height: source.height, data: allocator.bytes(source.data.length) };
  copy.data.set(source.data);
  for (const box of clipAll(ignore, source)) copyBox(target, box, copy, box.x, box.y);
  return copy;
}

/** What changed between two opaque images at one scale, with their top left corners together. */
export async function explain(
  original: Image,
  target: Image,
  spans: RowSpans,
  options: ExplainOptions,
): Promise<Explanation> {
  const { ignore, allocator, provenance } = options, source = withIgnored(original, target, ignore, allocator);
  const bands = options.matchAll ? undefined : findBands(source, target, spans, ignore);
  if (!bands) return await explainWhole(source, target, spans, options);
  // The objects outside the bands count too, and that is the longer job.
  const { source: loss } = provenance.loss;
  const found = options.aside?.findObjects(original, loss) ?? ((): Box[] => findObjects(original, loss));
  if (bands.source.height + bands.target.height === 0) {
    return { ...NO_EXPLANATION, totalObjects: (await found()).length };
  }
  const a = bands.source.cutImage(source, allocator), b = bands.target.cutImage(target, allocator);
  const { edits, moves, matches, changedObjects } = await explainWhole(a, b, differingSpans(a, b), {
    ...options,
    provenance: { ...provenance, isDrawnAlike: leavesOutDetail(bands.source, source) },
    ignore: ignore.flatMap((box) => bands.target.cutBox(box)),
    aside: undefined,
  }, bands.source.seams);
  const objects = await found();
  return {
    edits: edits.map((edit) => restoreEdit(edit, bands)),
    moves: restoreMoves(moves, objects, bands),
    matches: matches.map((match) => restoreMatch(match, bands)),
    changedObjects,
    totalObjects: objects.length,
  };
}
