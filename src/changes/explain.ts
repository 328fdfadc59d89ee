// From two images to the edits between them: segment, pair, measure, and account for every pixel that differs.
import type { Allocator } from "../image/allocator.ts";
import { bottomEdge, type Box, fullBox, grow, intersect, overlaps, rightEdge, subtract, union } from "../image/box.ts";
import { BoxGrid } from "../image/box_grid.ts";
import { copyBox, type Image, pixelWords } from "../image/image.ts";
import { distance } from "../pixels/distance.ts";
import type { RowSpans } from "../pixels/row_spans.ts";
import type { ObjectCount } from "./cause.ts";
import type { Edit } from "./edit.ts";
import { mergeEdits, visibility } from "./explain/merge.ts";
import { explainMovement, type Move, movedEdit } from "./explain/movement.ts";
import { findPresence } from "./explain/presence.ts";
import { nameRegions } from "./explain/regions.ts";
import { type Accounted, findLeftovers } from "./explain/residual.ts";
import { type Match, toBox } from "./measure/match.ts";
import { measurePairs } from "./measure/measure_pairs.ts";
import type { Provenance } from "./noise/model.ts";
import { PatchJudge } from "./noise/patches.ts";
import { pairScenes } from "./pair/pair_scenes.ts";
import { OTHER, type Pairing, type Side } from "./pair/pairing.ts";
import { segment } from "./segment/scene.ts";

export interface ExplainOptions {
  provenance: Provenance;
  /** The colour distance under which an edit is faint. */
  limit: number;
  /** Boxes of the target to leave out. */
  ignore: Box[];
  allocator: Allocator;
  /** Throws if the work is no longer wanted. */
  checkpoint: () => void;
}

export interface Explanation {
  /** The most visible first. */
  edits: Edit[];
  /** All that has another place, whatever the reason. */
  moves: (Move & { faint: boolean })[];
  matches: Match[];
  objects: ObjectCount;
}

function coversOf(
  pairing: Pairing,
  side: Side,
  matches: Match[],
  edits: Edit[],
  others: Box[],
  margin: number,
): BoxGrid<Box> {
  const grid = new BoxGrid<Box>(pairing[side].image), lacking = side === "source" ? "added" : "removed";
  const boxes = [
    ...matches.filter(({ isJudged }) => isJudged).map((match) => grow(toBox(match[side]), margin)),
    // A gap and a move say where things are, not what they look like.
    ...edits.filter(({ what }) => ![lacking, "space", "size", "moved", "line-height"].includes(what)).flatMap((
      { places, what, subject },
    ) =>
      places.map((place) =>
        grow(place[side], subject === "box" && (what === "added" || what === "removed") ? 2 * margin : margin)
      )
    ),
    // The rows or columns that only one image has are told by its size, or by what came into them.
    ...subtract(fullBox(pairing[side].image), [fullBox(pairing[OTHER[side]].image)]).filter(() =>
      edits.some(({ subject }) => subject === "page")
    ),
    ...others,
  ];
  for (const box of boxes) grid.add(box, box);
  return grid;
}

/** Whether no pixel of a box differs from the one in its place by more than `limit`. */
function staysUnder(source: Image, target: Image, box: Box, limit: number): boolean {
  const [a, b] = [pixelWords(source), pixelWords(target)],
    shared = intersect(intersect(box, fullBox(source)), fullBox(target));
  if (
    rightEdge(box) > Math.min(source.width, target.width) + 2 ||
    bottomEdge(box) > Math.min(source.height, target.height) + 2
  ) return false;
  for (let y = shared.y; y < bottomEdge(shared); y++) {
    for (let x = shared.x; x < rightEdge(shared); x++) {
      const p = a[y * source.width + x], q = b[y * target.width + x];
      if (p !== q && distance(p, q) > limit) return false;
    }
  }
  return true;
}

function withIgnored(source: Image, target: Image, ignore: Box[], allocator: Allocator): Image {
  if (ignore.length === 0) return source;
  const copy = { width: source.width, height: source.height, data: allocator.bytes(source.data.length) };
  copy.data.set(source.data);
  for (const box of ignore.map((box) => intersect(box, fullBox(source)))) {
    if (box.width > 0) copyBox(target, box, copy, box.x, box.y);
  }
  return copy;
}

/** What changed between two opaque images at one scale, with their top left corners together. */
export function explain(original: Image, target: Image, spans: RowSpans, options: ExplainOptions): Explanation {
  const { provenance, limit, ignore, allocator, checkpoint } = options,
    source = withIgnored(original, target, ignore, allocator);
  const loss = Math.max(provenance.loss.source, provenance.loss.target);
  const before = segment(source, provenance.loss.source, loss), total = before.objects.length;
  if (source.width === target.width && source.height === target.height && spans.end.every((end) => end === 0)) {
    return { edits: [], moves: [], matches: [], objects: { total, matching: total } };
  }
  checkpoint();
  const pairing = pairScenes(before, segment(target, provenance.loss.target, loss), spans, provenance, checkpoint);
  const { matches, judge } = measurePairs(pairing, provenance, checkpoint), { noise } = judge;
  const judges = { target: judge, source: new PatchJudge(source, target, noise) };
  // Only text is hinted by more than a pixel, and it has been judged.
  const finer = { target: new PatchJudge(target, source, noise, 1), source: new PatchJudge(source, target, noise, 1) };
  const [removed, added] = (["source", "target"] as const).map((side) => findPresence(pairing, side, judges[side]));
  const presence = [...removed.edits, ...added.edits], movement = explainMovement(pairing, matches, presence, noise);
  const edits = [...new Set(matches.flatMap(({ edits }) => edits)), ...presence, ...movement.edits];

  const hasMoved = movement.moves.length > 0 || movement.edits.length > 0 || source.width !== target.width ||
    source.height !== target.height;
  const isReflowed = hasMoved && edits.some(({ what }) => what !== "color" && what !== "radius");
  // A faint change has to be coherent, and a pixel or two is not.
  const isFleck = ({ places: [{ target: box }] }: Edit): boolean =>
    box.width <= 2 && box.height <= 2 && staysUnder(source, target, box, limit);
  const margin = noise.loss > 0 ? 4 : noise.foreign ? 3 : 2, unexplained: Edit[] = [];
  for (const side of hasMoved ? ["target", "source"] as const : ["target"] as const) {
    const [own, other] = (["source", "target"] as const).map((side) =>
      coversOf(pairing, side, matches, [...edits, ...unexplained], [
        ...ignore,
        ...{ source: removed, target: added }[side].cropped,
      ], margin)
    );
    const accounted: Accounted = {
      pairing,
      matches,
      covers: { source: own, target: other },
      hasMoved,
      isReflowed,
      spans,
      checkpoint,
    };
    const regions = nameRegions(pairing, side, judges[side], findLeftovers(side, finer[side], accounted));
    // Where things moved, a scrap that only one image has is more likely the edge of something else.
    const isScrap = ({ what }: Edit): boolean => hasMoved && noise.foreign && (what === "added" || what === "removed");
    for (const region of regions) {
      if (!isFleck(region)) unexplained.push(isScrap(region) ? { ...region, what: "other" } : region);
    }
  }

  // If nothing is the cause of a move, the move is its own.
  if (edits.length + unexplained.length === 0) {
    unexplained.push(
      ...movement.moves.filter(({ shift }) => Math.hypot(shift.x, shift.y) > (noise.foreign ? 4 : 0)).map(movedEdit),
    );
  }
  const nudges = edits.filter(({ what, subject }) => what === "moved" && subject === "picture").map((
    { places: [place], shift },
  ) => ({ place, shift: shift! }));
  const moves = [...movement.moves, ...nudges].map((move) => ({
    ...move,
    faint: staysUnder(source, target, union(move.place.source, move.place.target), limit),
  }));
  const isFaint = ({ what, subject, from, to, places, shift }: Edit): boolean => {
    if (what === "color") return distance(from!, to!) <= limit;
    if (subject === "page" || ((what === "space" || what === "size" || shift) && moves.some(({ faint }) => !faint))) {
      return false;
    }
    return places.every((place) =>
      [place.source, place.target].every((box) => staysUnder(source, target, grow(box, 1), limit))
    );
  };
  const merged = mergeEdits([...edits, ...unexplained], noise).map((edit) => ({ ...edit, faint: isFaint(edit) }));
  const changed = new Set([
    ...removed.objects,
    ...matches.flatMap((match) => match.edits.length > 0 || movement.edited.has(match) ? match.objects : []),
    ...[...unexplained, ...movement.edits.filter(({ what }) => what === "line-height")].flatMap(({ places }) =>
      places.flatMap((place) =>
        before.grid.overlapping(place.source).filter(({ kind, box }) =>
          kind !== "box" || !overlaps(grow(box, -8), place.source)
        )
      )
    ),
  ]);
  return {
    edits: merged.sort((a, b) => visibility(b) - visibility(a)),
    moves,
    matches,
    objects: { total, matching: total - changed.size },
  };
}
