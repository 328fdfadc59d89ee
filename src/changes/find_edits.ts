// Finds where the source's objects went, judges each there, names what is left, and accounts for the layout.
import { type Box, grow, subtract, translate } from "../image/box.ts";
import { BoxGrid } from "../image/box_grid.ts";
import { type Image, packedPixels } from "../image/image.ts";
import type { Edit } from "./edit.ts";
import { loosenBackdrops } from "./layout/backdrop.ts";
import { explainMovement, type MovedGroup, type Movement } from "./layout/movement.ts";
import { type Match, NONE_SHARP } from "./match.ts";
import { Correspondence, isCopy, STILL } from "./motion/correspondence.ts";
import { isMark, MarkFollower } from "./motion/follow.ts";
import type { CopiedRows } from "./motion/rows.ts";
import { followScaled } from "./motion/scaled.ts";
import { differsBlurred, keepBorneOut } from "./noise/blurred.ts";
import { estimateNoise, type NoiseModel, type Provenance } from "./noise/model.ts";
import { isRedrawn } from "./noise/rasterisers.ts";
import { withoutReblending } from "./noise/reblending.ts";
import { withOpacity } from "./opacity.ts";
import { Accountant } from "./rest/account.ts";
import { slightOf } from "./rest/cells.ts";
import { UnlikeCells } from "./rest/unlike_cells.ts";
import { joinPatches } from "./rest/patch.ts";
import { retoldFigure } from "./rest/figures.ts";
import { retold } from "./rest/retell.ts";
import { findResidue, type ResidueRequest, segmentAround } from "./rest/residue.ts";
import { withThickness } from "./rest/thickness.ts";
import type { SceneObject } from "./segment/object.ts";
import type { Scene } from "./segment/scene.ts";
import { withShadows } from "./shadows.ts";
import { matchShapes, type Shapes } from "./shapes/shapes.ts";
import { SOFT, withoutSideEffects } from "./side_effects.ts";
import { judgeMarks, pairsToCompare } from "./text/judge_marks.ts";
import { freeLines, LinePairer } from "./text/pair_lines.ts";
import { isOtherFigure } from "./text/pieces.ts";

export interface SearchOptions {
  provenance: Provenance;
  /** Boxes of the target to leave out. */
  ignore: Box[];
  /** Throws if the work is no longer wanted. */
  checkpoint: () => void;
}

export interface FoundEdits {
  found: Correspondence;
  noise: NoiseModel;
  matches: Match[];
  /** One for each thing that shows an edit. */
  edits: Edit[];
  moves: MovedGroup[];
  /** The source's objects that the target lacks or has otherwise. */
  changed: Set<SceneObject>;
}

/** What is cut from the target: all its objects where it differs, and the lines in which nothing was found. */
type Fresh = Record<"objects" | "lines", SceneObject[]>;

/** Cuts up the target around the marks that were not found, and pairs their lines. Undefined if all were. */
function pairLost(request: ResidueRequest, follower: MarkFollower, checkpoint: () => void): Fresh | undefined {
  const { found } = request;
  const expected = found.source.objects.filter((object) => isMark(object) && !found.of(object)).map((object) => {
    const [{ x, y }] = found.likelyShifts(object.box, "source", object.parent);
    return { ...object, box: translate(object.box, x, y) };
  });
  if (expected.length === 0) return undefined;
  const excused = { ...request.excused, target: [...request.excused.target, ...expected.map(({ box }) => box)] };
  const [cells] = findResidue({ ...request, excused }, ["target"]), around = [...expected, ...joinPatches(cells, 8, 8)];
  const objects = segmentAround(found, around);
  follower.followBack(freeLines(found, objects));
  const lines = freeLines(found, objects);
  new LinePairer(found, lines, checkpoint).run();
  follower.settleEdited();
  return { objects, lines: freeLines(found, lines) };
}

function accountForRest(request: ResidueRequest, marks: Match[], matched: Shapes, fresh?: Fresh): Accountant {
  const { found, noise, excused } = request, { shapes, rims, stretched } = matched;
  // Another gradient accounts for all the pixels of its box, but not for a line that is gone from it.
  const lost = found.source.objects.filter((object) =>
    object.kind === "text" && object.spread <= 2 && !found.of(object)
  );
  const lostIn = BoxGrid.of(found.source.image, lost);
  const [source, target] = findResidue({
    ...request,
    shapes,
    stretched: new Set(stretched),
    unjudged: pairsToCompare(found, marks, noise),
    excused: {
      source: [
        ...excused.source,
        ...rims.flatMap(({ source }) => subtract(source, lostIn.overlapping(source).map(({ box }) => box))),
      ],
      target: [...excused.target, ...rims.map(({ target }) => target)],
    },
  }, ["source", "target"]);
  const accountant = new Accountant(found, shapes, { source, target }, noise),
    placed = new Set(shapes.map(({ objects }) => objects[0]));
  const objects = fresh?.objects ?? segmentAround(found, joinPatches(target, 8, 8));
  accountant.tellPresence("source", found.source.objects.filter((object) => !found.of(object) && !placed.has(object)));
  accountant.tellPresence("target", [
    ...objects.filter(({ kind }) => kind !== "text"),
    ...fresh?.lines ?? freeLines(found, objects),
  ]);
  accountant.tellPatches();
  return accountant;
}

/** Leaves the moves and the edits of the layout that show in the pixels of two programs' pictures. */
function borneOutMovement(movement: Movement, found: Correspondence, noise: NoiseModel): Movement {
  if (!noise.isInexact) return movement;
  const moves = movement.moves.filter(({ place: { source }, shift }) => {
    const by = Math.max(Math.abs(shift.x), Math.abs(shift.y));
    // A neighbour that went along must not pass for one that stayed.
    return by <= 3 || differsBlurred(found, source, STILL, noise, Math.min(3, by - 2));
  });
  // A gap can be bare in both pictures, and show only in what it pushed.
  const hasPushed = ({ from = 0, to = 0, axis }: Edit): boolean =>
    moves.map(({ shift }) => Math.abs(axis === 0 ? shift.x : shift.y))
      .some((by) => by > 3 && Math.abs(by - Math.abs(to - from)) <= 1);
  return {
    ...movement,
    moves,
    edits: movement.edits.filter((edit) => hasPushed(edit) || keepBorneOut(edit, found, noise)),
  };
}

/** Whether an edit of text lies on the very same pixels, and was measured against the ground of the words beside it. */
function isOfCopies({ subject, places }: Edit, found: Correspondence): boolean {
  return subject === "text" && places.every(({ source, target }) =>
    source.width === target.width &&
    isCopy(found.source, found.target, grow(source, 1), { x: target.x - source.x, y: target.y - source.y })
  );
}

/** Tells as one what has one cause, and gives each edit the plainest story that its pixels bear out. */
function plainlyTold(edits: Edit[], matches: Match[], found: Correspondence, noise: NoiseModel): Edit[] {
  const faded = withOpacity(noise.isInexact ? edits : withoutReblending(edits, found), found, noise);
  const causes = withShadows(withoutSideEffects(withThickness(faded, found, noise), matches, found), found);
  return causes.map((edit) => retold(found, edit, noise));
}

export function findEdits(scene: Scene, target: Image, rows: CopiedRows, options: SearchOptions): FoundEdits {
  const { ignore, provenance, checkpoint } = options, { pairLoss } = scene;
  const raster = { image: target, packed: packedPixels(target), loss: provenance.loss.target, pairLoss };
  const found = new Correspondence(scene, raster), follower = new MarkFollower(found, rows, provenance, checkpoint);
  follower.run();
  const isOpen = !provenance.isOneRasteriser && !estimateNoise(provenance, false).isInexact;
  const noise = estimateNoise(provenance, isOpen && isRedrawn(found)),
    excused = { source: ignore, target: ignore };
  const request = { found, noise, rows, excused, unlike: new UnlikeCells(scene, raster, rows.spans, slightOf(noise)) };
  followScaled(found, rows, noise);
  const fresh = pairLost(request, follower, checkpoint), { marks, relabelled } = judgeMarks(found, noise, checkpoint);
  const shapes = matchShapes(found, follower.search, fresh?.objects ?? [], noise, rows, checkpoint);
  const rest = accountForRest(request, marks, shapes, fresh), figures = marks.filter(isOtherFigure);
  for (const mark of marks) mark.edits = mark.edits.map((edit) => retoldFigure(found, edit, noise));

  // Only what the pixels bear out may account for a move.
  const matches = [...marks, ...shapes.shapes],
    all = new Set([...matches.flatMap(({ edits }) => edits), ...rest.edits]);
  const told = new Set(
    [...all].filter((edit) => noise.isInexact ? keepBorneOut(edit, found, noise) : !isOfCopies(edit, found)),
  );
  for (const match of matches) match.edits = match.edits.filter((edit) => told.has(edit));
  const toldAt = BoxGrid.of(
    scene.image,
    [...told].flatMap(({ places }) => places.map(({ source }) => ({ box: source }))),
  );
  for (const edit of relabelled) if (toldAt.overlapping(edit.places[0].source).length === 0) told.add(edit);
  for (const figure of figures) if (figure.edits.length > 0) figure.sharp = NONE_SHARP;
  loosenBackdrops(matches);
  const presence = rest.edits.filter((edit) =>
    told.has(edit) && /added|moved/.test(edit.what) && (edit.leftover?.strength ?? 255) > SOFT
  );
  const movement = borneOutMovement(
    explainMovement({ source: scene.image, target }, matches, presence, noise),
    found,
    noise,
  );

  const movedParts = marks.flatMap(({ edits }) => edits).flatMap(({ what, places: [place], shift }) =>
    what === "moved" ? { place, shift: shift! } : []
  );
  const relined = movement.edits.flatMap(({ what, places }) =>
    what === "line-height" ? scene.grid.overlapping(places[0].source).filter(({ kind }) => kind === "text") : []
  );
  const edited = matches.flatMap((match) => match.edits.length > 0 || movement.edited.has(match) ? match.objects : []);
  const real = [...told, ...movement.edits].filter((edit) => edit.weight !== -1);
  return {
    found,
    noise,
    matches,
    edits: plainlyTold(real, matches, found, noise),
    moves: [...movement.moves, ...movedParts],
    changed: new Set([...rest.changed, ...relined, ...edited]),
  };
}
