// From two images to the edits between them: find where the source's objects went, judge each there, and name what is left.
import type { Allocator } from "../image/allocator.ts";
import { area, type Box, clipAll, translate, union } from "../image/box.ts";
import { toBox, toEdges } from "../image/edges.ts";
import { copyBox, type Image, pixelWords } from "../image/image.ts";
import type { RowSpans } from "../pixels/row_spans.ts";
import type { Edit, Side } from "./edit.ts";
import { isFaint, staysUnder } from "./faint.ts";
import { explainMovement, type Move } from "./layout/movement.ts";
import { ALL_SHARP, type Match, NONE_SHARP } from "./match.ts";
import { mergeEdits, visibility } from "./merge.ts";
import { Correspondence, type Pair } from "./motion/correspondence.ts";
import { CopiedRows } from "./motion/rows.ts";
import { isFigure, isIllustration, isMark, MarkFollower } from "./motion/follow.ts";
import { SOFT, withoutSideEffects } from "./side_effects.ts";
import { keepBorneOut } from "./noise/blurred.ts";
import { estimateNoise, type NoiseModel, type Provenance } from "./noise/model.ts";
import { withOpacity } from "./opacity.ts";
import { Accountant } from "./rest/account.ts";
import { joinPatches } from "./rest/cells.ts";
import { findResidue, segmentAround } from "./rest/residue.ts";
import { type SceneObject, segment } from "./segment/scene.ts";
import { matchShapes } from "./shapes/shapes.ts";
import { baselineOf, inkOf } from "./text/ink.ts";
import { measureWords, TextJudge } from "./text/judge.ts";
import { freeLines, LinePairer } from "./text/pair_lines.ts";
import { piecesOf } from "./text/pieces.ts";
import { brightness } from "./text/strokes.ts";
import type { MeasuredWord } from "./text/style.ts";
import { tellTypefaces } from "./text/typeface.ts";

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
  /** How many of the source's objects the target lacks or has otherwise. */
  changedObjects: number;
  totalObjects: number;
}

export const NO_EXPLANATION: Explanation = { edits: [], moves: [], matches: [], changedObjects: 0, totalObjects: 0 };

/** The font size of a line, over the height of its ink, when some letters rise or descend. */
const EM_PER_HEIGHT = 1.1;

/** For a mark that is in the target as it is, and needs no more judging. */
function plainMatch(
  { source: scene }: Correspondence,
  { objects, source, target, isCopy }: Pair,
  noise: NoiseModel,
): Match {
  const [object] = objects, baseline = (): number => baselineOf(inkOf(scene, object));
  const text = {
    em: EM_PER_HEIGHT * source.height,
    ratio: 1,
    baselines: (): [number, number] => [baseline(), baseline()],
    tone: () => Math.max(...inkOf(scene, object).peaks),
  };
  const slack = isCopy ? noise.edgeSlack : Math.max(1, noise.textSlack) + 0.5;
  return {
    kind: object.kind,
    source: toEdges(source),
    target: toEdges(target),
    sharp: ALL_SHARP,
    slack,
    objects,
    edits: [],
    ...object.kind === "text" && { text },
  };
}

function judgeMarks(found: Correspondence, noise: NoiseModel, checkpoint: () => void): Match[] {
  const { pairs } = found,
    texts = new Map(
      pairs.filter(({ fit, words, source }) => words ?? (fit && !isIllustration(source, fit))).map((
        pair,
      ) => [pair, measureWords(found, pair, noise)]),
    );
  // A rasteriser thickens light text otherwise than dark, so each has its own judge if there is enough of it.
  const fitted = [...texts].flatMap(([{ fit }, words]) => fit ? [words] : []);
  const isLight = (words: MeasuredWord[]): boolean => words.length > 0 && brightness(words[0].a.total) > 0;
  const [dark, light] = [false, true].map((polarity) => {
    const own = fitted.filter((words) => isLight(words) === polarity);
    return new TextJudge(found, own.length >= 8 ? own : fitted, noise);
  });
  const verdicts = new Map(
    [...texts.values()].map((words) => (checkpoint(), [words, (isLight(words) ? light : dark).judge(words)])),
  );
  tellTypefaces([...dark.restylings, ...light.restylings]);
  return pairs.flatMap((pair) => {
    const words = texts.get(pair);
    const matches = words ? piecesOf(pair, words, verdicts.get(words)!, noise) : [plainMatch(found, pair, noise)];
    // A speck, or a detail of a photograph, has no place that another program would agree on.
    const [{ box, spread }] = pair.objects, isVague = box.height < 7 || (spread > 2 && box.width < 2 * box.height);
    const isDetail = spread > 2 && !words && !pair.isCopy;
    return isDetail || (noise.foreign && isVague) ? matches.map((match) => ({ ...match, sharp: NONE_SHARP })) : matches;
  });
}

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
    words: pixelWords(target),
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
  const freshAround = (patches: Box[]): SceneObject[] => segmentAround(found.target, patches);
  const expected = lost.map(({ box, parent }) => {
    const [{ x, y }] = found.likelyShifts(box, "source", parent);
    return translate(box, x, y);
  });
  let fresh = expected.length > 0
    ? freshAround([
      ...expected,
      ...joinPatches(findResidue({ ...request, shapes: [], stretched: new Set() }, ["target"])[0], 8, 8).map((
        { box },
      ) => box),
    ])
    : undefined;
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

  // What shows no edit is compared pixel by pixel too: a figure, and text that one rasteriser put on the same pixels.
  const edited = new Set(marks.flatMap(({ edits, objects }) => edits.length > 0 ? objects : []));
  const unjudged = new Set(
    found.pairs.filter(({ objects: [object], source, target, fit, words, isCopy }) =>
      !isCopy && (!words || (source.x === target.x && source.y === target.y && !noise.foreign)) &&
      !edited.has(object) &&
      (noise.foreign
        ? (isFigure(object, fit) || isIllustration(source, fit)) && object.spread <= 2
        : (object.spread <= 2 || (source.x === target.x && source.y === target.y)) &&
          (fit?.glyphs ?? []).every(({ dx }) => dx === 0))
    ),
  );
  const [inSource, inTarget] = findResidue({ ...request, shapes, stretched: new Set(stretched), unjudged }, [
      "source",
      "target",
    ]),
    accountant = new Accountant(found, shapes, { source: inSource, target: inTarget }, noise);
  const placed = new Set(shapes.map(({ objects }) => objects[0]));
  fresh ??= freshAround(joinPatches(inTarget, 8, 8).map(({ box }) => box));
  accountant.tellPresence("source", scene.objects.filter((object) => !found.of(object) && !placed.has(object)));
  accountant.tellPresence("target", [
    ...fresh.filter(({ kind }) => kind !== "text"),
    ...expected.length > 0 ? lines : freeLines(found, fresh),
  ]);
  accountant.tellPatches();

  for (const mark of marks) mark.edits = mark.edits.map((edit) => accountant.asRecoloring(edit));

  const matches = [...marks, ...shapes],
    presence = accountant.edits.filter(({ what, leftover }) =>
      /added|removed/.test(what) && (leftover?.strength ?? 255) > SOFT
    );
  const movement = explainMovement({ source, target }, matches, presence, noise);
  const moves = movement.moves.map((move) => ({
    ...move,
    faint: staysUnder(source, target, union(move.place.source, move.place.target), limit),
  }));
  const real = [...new Set(matches.flatMap(({ edits }) => edits)), ...accountant.edits, ...movement.edits]
    .filter((edit) => edit.weight !== -1 && (!noise.foreign || keepBorneOut(edit, found, noise)));
  const movesShow = moves.some(({ faint }) => !faint);
  const shown = withoutSideEffects(withOpacity(real, found, noise), matches, found);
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
