// From two images to the edits between them: segment, pair, measure, and account for every pixel that differs.
import type { Allocator } from "../image/allocator.ts";
import { type Box, clipAll, grow, overlaps, union } from "../image/box.ts";
import { copyBox, type Image } from "../image/image.ts";
import type { RowSpans } from "../pixels/row_spans.ts";
import { Bands } from "./bands.ts";
import type { Edit, Place } from "./edit.ts";
import { isFaint, staysUnder } from "./explain/faint.ts";
import { mergeEdits, visibility } from "./explain/merge.ts";
import { explainMovement, type Move } from "./explain/movement.ts";
import { findPresence } from "./explain/presence.ts";
import { findUnexplained } from "./explain/unexplained.ts";
import type { Edges, Match } from "./measure/match.ts";
import { measurePairs } from "./measure/measure_pairs.ts";
import type { Provenance } from "./noise/model.ts";
import { PatchJudge } from "./noise/patches.ts";
import { pairScenes } from "./pair/pair_scenes.ts";
import { type PlainScene, toScene } from "./segment/plain_scene.ts";
import { type Scene, type SceneObject, segment } from "./segment/scene.ts";

/** Another thread, which segments one image while this one works on the other. */
export interface Segmenter {
  segment(image: Image, loss: number, pairLoss: number): Promise<PlainScene>;
  countObjects(image: Image, loss: number): Promise<number>;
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

export function countObjects(image: Image, loss: number): number {
  return segment(image, loss).objects.length;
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
): Promise<Explanation> {
  const { provenance, limit, ignore, checkpoint } = options,
    loss = Math.max(provenance.loss.source, provenance.loss.target);
  const theirs = options.aside?.segment(target, provenance.loss.target, loss);
  const before = segment(source, provenance.loss.source, loss);
  checkpoint();
  const after = theirs ? toScene(await theirs, target) : segment(target, provenance.loss.target, loss);
  const pairing = pairScenes(before, after, spans, provenance, checkpoint);
  const { matches, judge } = measurePairs(pairing, provenance, checkpoint), { noise } = judge;
  const removed = findPresence(pairing, "source", new PatchJudge(source, target, noise)),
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

/** What was found in the bands, in the rows of the whole images. */
function restored({ edits, moves, matches, changedObjects, totalObjects }: Explanation, bands: Bands): Explanation {
  const place = ({ source, target, core }: Place): Place => ({
    source: bands.restoreBox(source),
    target: bands.restoreBox(target),
    core: core && bands.restoreBox(core),
  });
  const edges = (
    [left, top, right, bottom]: Edges,
  ): Edges => [left, bands.restore(top), right, bands.restore(bottom, true)];
  const restoreEdit = (edit: Edit): Edit => {
    const places = edit.places.map(place), isTall = edit.axis === 1 && edit.from !== undefined;
    // A length that spans a cut has the rows that were cut too.
    const cut = edit.subject === "page"
      ? bands.restore(edit.from!, true) - edit.from!
      : places[0].source.height - edit.places[0].source.height;
    return isTall ? { ...edit, places, from: edit.from! + cut, to: edit.to! + cut } : { ...edit, places };
  };
  return {
    edits: edits.map(restoreEdit),
    moves: moves.map((move) => ({ ...move, place: place(move.place) })),
    matches: matches.map((match) => ({ ...match, source: edges(match.source), target: edges(match.target) })),
    changedObjects,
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
  const bands = options.matchAll ? undefined : Bands.of(source, target, spans);
  if (!bands) return await explainWhole(source, target, spans, options);
  // The objects outside the bands count too, and that is the longer job.
  const total = (options.aside ?? { countObjects }).countObjects(original, provenance.loss.source);
  if (bands.isEmpty) return { ...NO_EXPLANATION, totalObjects: await total };
  const [a, b] = [source, target].map((image) => bands.cutImage(image, allocator));
  const inBands = await explainWhole(a, b, bands.cutSpans(spans), {
    ...options,
    provenance: { ...provenance, isDrawnAlike: bands.leaveOutDetail(source) },
    ignore: ignore.flatMap((box) => bands.cutBox(box)),
    aside: undefined,
  });
  return { ...restored(inBands, bands), totalObjects: await total };
}
