// From two images to the edits between them: find where the source's objects went, judge each there, and name what is left.
import type { Allocator } from "../image/allocator.ts";
import { type Box, clipAll, translate, union } from "../image/box.ts";
import { copyBox, type Image, packedPixels } from "../image/image.ts";
import type { RowSpans } from "../pixels/row_spans.ts";
import type { Edit, Side } from "./edit.ts";
import { isFaint, staysUnder } from "./faint.ts";
import { explainMovement, type MovedGroup } from "./layout/movement.ts";
import { type Match, NONE_SHARP } from "./match.ts";
import { mergeEdits, visibility } from "./merge.ts";
import { Correspondence, STILL } from "./motion/correspondence.ts";
import { CopiedRows } from "./motion/rows.ts";
import { isMark, MarkFollower } from "./motion/follow.ts";
import { SOFT, withoutSideEffects } from "./side_effects.ts";
import { differsBlurred, keepBorneOut } from "./noise/blurred.ts";
import { estimateNoise, type Provenance } from "./noise/model.ts";
import { withOpacity } from "./opacity.ts";
import { Accountant } from "./rest/account.ts";
import { joinPatches } from "./rest/cells.ts";
import { retoldFigure } from "./rest/figures.ts";
import { findResidue, segmentAround, withLinesOnPhotographs } from "./rest/residue.ts";
import { isOtherFigure } from "./text/pieces.ts";
import { strayPixels } from "./rest/strays.ts";
import { strayTones } from "./rest/tones.ts";
import { type SceneObject, segment } from "./segment/scene.ts";
import { withShadows } from "./shadows.ts";
import { matchShapes } from "./shapes/shapes.ts";
import { judgeMarks, pairsToCompare } from "./text/judge_marks.ts";
import { freeLines, LinePairer } from "./text/pair_lines.ts";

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

/** What changed between two opaque images at one scale, with their top left corners together. */
export function explain(original: Image, target: Image, spans: RowSpans, options: ExplainOptions): Explanation {
  const { ignore, allocator, provenance, limit, checkpoint } = options,
    source = withIgnored(original, target, ignore, allocator);
  const pairLoss = Math.max(provenance.loss.source, provenance.loss.target),
    rows = new CopiedRows(source, target, spans);
  const scene = segment(
      source,
      provenance.loss.source,
      pairLoss,
      (box) => rows.hasCopy(box),
    ),
    totalObjects = scene.count;
  const isSameSize = source.width === target.width && source.height === target.height;
  if (isSameSize && spans.end.every((end) => end === 0)) return { ...NO_EXPLANATION, totalObjects };
  const found = new Correspondence(scene, {
    image: target,
    packed: packedPixels(target),
    loss: provenance.loss.target,
    pairLoss,
  });
  const follower = new MarkFollower(found, provenance, checkpoint);
  follower.run(rows);
  const noise = estimateNoise(provenance, follower.isRedrawn()),
    excused = { source: [...ignore], target: [...ignore] },
    request = { found, noise, rows, allocator, excused };

  // The target is cut up only where it has something else.
  const lost = scene.objects.filter((object) => isMark(object) && !found.of(object));
  const freshAround = (patches: { box: Box }[]): SceneObject[] =>
    segmentAround(found.target, patches.map(({ box }) => box));
  const expected = lost.map((object) => {
    const [{ x, y }] = found.likelyShifts(object.box, "source", object.parent);
    return { ...object, box: translate(object.box, x, y) };
  });
  let fresh: SceneObject[] | undefined;
  if (expected.length > 0) {
    const [cells] = findResidue({ ...request, shapes: [], stretched: new Set() }, ["target"]);
    fresh = withLinesOnPhotographs(found.target, freshAround([...expected, ...joinPatches(cells, 8, 8)]), expected);
  }
  follower.followBack(freeLines(found, fresh ?? []));
  const lines = freeLines(found, fresh ?? []);
  new LinePairer(found, lines, checkpoint).run();
  const marks = judgeMarks(found, noise, checkpoint);
  const { shapes, rims, stretched } = matchShapes(found, follower.search, fresh ?? [], noise, rows, checkpoint);
  for (const side of ["source", "target"] as Side[]) {
    excused[side].push(
      ...rims.map((rim) => rim[side]),
    );
  }

  const unjudged = pairsToCompare(found, marks, noise);
  const [inSource, inTarget] = findResidue({ ...request, shapes, stretched: new Set(stretched), unjudged }, [
      "source",
      "target",
    ]),
    accountant = new Accountant(found, shapes, { source: inSource, target: inTarget }, noise);
  const placed = new Set(shapes.map(({ objects }) => objects[0]));
  fresh ??= freshAround(joinPatches(inTarget, 8, 8));
  accountant.tellPresence("source", scene.objects.filter((object) => !found.of(object) && !placed.has(object)));
  accountant.tellPresence("target", [
    ...fresh.filter(({ kind }) => kind !== "text"),
    ...expected.length > 0 ? lines : freeLines(found, fresh),
  ]);
  accountant.tellPatches();

  const figures = marks.filter(isOtherFigure);
  for (const mark of marks) mark.edits = mark.edits.map((edit) => retoldFigure(found, edit, noise));

  // Only what the pixels bear out may account for a move.
  const isBorneOut = (edit: Edit): boolean => !noise.isInexact || keepBorneOut(edit, found, noise);
  const matches = [...marks, ...shapes],
    told = new Set([...new Set(matches.flatMap(({ edits }) => edits)), ...accountant.edits].filter(isBorneOut));
  for (const match of matches) match.edits = match.edits.filter((edit) => told.has(edit));
  for (const figure of figures) if (figure.edits.length > 0) figure.sharp = NONE_SHARP;
  const presence = accountant.edits.filter((edit) =>
    told.has(edit) && /added|removed/.test(edit.what) && (edit.leftover?.strength ?? 255) > SOFT
  );
  const movement = explainMovement({ source, target }, matches, presence, noise);
  // A figure can fit another program's picture a little way off, though its pixels have stayed.
  const hasMoved = ({ place: { source, target } }: MovedGroup): boolean =>
    !noise.isInexact || Math.max(Math.abs(target.x - source.x), Math.abs(target.y - source.y)) <= 3 ||
    differsBlurred(found, source, STILL, noise);
  const movedParts = marks.flatMap(({ edits }) => edits).flatMap(({ what, places: [place], shift }) =>
    what === "moved" ? { place, shift: shift! } : []
  );
  const moves = [...movement.moves.filter(hasMoved), ...movedParts].map((move) => ({
    ...move,
    faint: staysUnder(source, target, union(move.place.source, move.place.target), limit),
  }));
  // A gap can be bare in both pictures, and show only in what it pushed.
  const hasPushed = ({ from = 0, to = 0, axis }: Edit): boolean =>
    moves.map(({ shift }) => Math.abs(axis === 0 ? shift.x : shift.y))
      .some((by) => by > 3 && Math.abs(by - Math.abs(to - from)) <= 1);
  const layout = movement.edits.filter((edit) => hasPushed(edit) || isBorneOut(edit));
  const real = [...told, ...layout].filter((edit) => edit.weight !== -1);
  const movesShow = moves.some(({ faint }) => !faint);
  const shown = withShadows(withoutSideEffects(withOpacity(real, found, noise), matches, found), found);
  if (shown.length === 0) {
    shown.push(...noise.isInexact ? strayTones(found, noise) : strayPixels(scene, found.target, spans));
  }
  const merged = mergeEdits(shown, noise).map((edit) => ({
    ...edit,
    faint: isFaint(edit, source, target, limit, movesShow),
  }));
  const relined = movement.edits.flatMap(({ what, places }) =>
    what === "line-height" ? scene.grid.overlapping(places[0].source).filter(({ kind }) => kind === "text") : []
  );
  const changed = new Set([
    ...accountant.changed,
    ...relined,
    ...matches.flatMap((match) => match.edits.length > 0 || movement.edited.has(match) ? match.objects : []),
  ]);
  return {
    edits: merged.sort((a, b) => visibility(b) - visibility(a)),
    moves: merged.length > 0 ? moves : [],
    matches,
    changedObjects: merged.length > 0 ? Math.min(totalObjects, changed.size) : 0,
    totalObjects,
  };
}
