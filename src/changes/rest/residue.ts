// What is left of each image once all that was found is taken away.
import {
  area,
  bottomEdge,
  type Box,
  contains,
  fullBox,
  grow,
  intersect,
  joinOverlapping,
  overlaps,
  type Point,
  rightEdge,
  translate,
} from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { channelGap } from "../../image/color.ts";
import { toBox } from "../../image/edges.ts";
import { crop } from "../../image/image.ts";
import type { CopiedRows } from "../motion/rows.ts";
import type { Side } from "../edit.ts";
import type { Match } from "../match.ts";
import { type Correspondence, distinctShifts, OTHER, type Pair } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { isTextured, type SceneObject } from "../segment/object.ts";
import { segment } from "../segment/scene.ts";
import { findTextures } from "../segment/textures.ts";
import { differingCells, type MaskedRaster, type Surroundings } from "./cells.ts";
import { Mask } from "./mask.ts";
import type { Patch } from "./patch.ts";
import type { UnlikeCells } from "./unlike_cells.ts";

export interface ResidueRequest {
  found: Correspondence;
  /** The boxes, rules and large pictures that were found. Before that, the residue only says roughly where to look. */
  shapes?: Match[];
  /** Those of them that are drawn anew at another size. */
  stretched?: Set<Match>;
  /** Marks that were found, but whose pixels are still to be compared. */
  unjudged?: Set<Pair>;
  /** Boxes of each image that need no comparing. */
  excused: Record<Side, Box[]>;
  noise: NoiseModel;
  rows: CopiedRows;
  unlike: UnlikeCells;
}

/** A shadow goes with its box up to this far out. */
export const SHADOW_REACH = 40;
/** How far a gradient that is stretched may be from what it was at the same place, in levels. */
const GRADIENT_DRIFT = 48;
/** A window has this much of its surroundings, and starts where a JPEG's blocks do. */
const CONTEXT = 32, BLOCK = 16;

/** A box's fill in each image. */
function fillsOf({ objects: [{ color }], edits }: Match): Record<Side, number> {
  return { source: color, target: edits.find(({ of }) => of === "fill")?.to ?? color };
}

/** A line may start with a control, which glyphs say little about: a pale switch has none, and a checkbox only corners. */
function judgedBoxes(pair: Pair, side: Side): Box[] {
  const { fit, source } = pair, glyphs = fit?.glyphs ?? [], own = pair[side];
  const second = glyphs.findIndex(({ from }, i) =>
    i > 0 && from - glyphs[i - 1].to >= 4 && from - source.x > source.height
  );
  const isSquare = second > 0 && Math.abs(glyphs[second - 1].to - source.x - source.height) <= 0.2 * source.height;
  const unread = (glyphs[isSquare ? second : 0]?.from ?? source.x) - source.x;
  if (unread >= source.height) return [{ ...own, x: own.x + unread, width: own.width - unread }];
  return (side === "source" ? pair.objects : pair.others)?.map(({ box }) => box) ?? [pair.target];
}

/** A shape as one image has it. */
interface PlacedShape {
  shape: Match;
  size: number;
  /** It and its rim, and it without that. */
  outer: Box;
  inner: Box;
  /** For each quarter of it, row by row: how the nearest corner moved, and how the two beside that did. */
  shifts: Point[][];
  fills: Record<Side, number>;
}

function placeShape(shape: Match, side: Side): PlacedShape {
  const box = toBox(shape[side]),
    by = (edge: number): number => Math.round(shape[OTHER[side]][edge] - shape[side][edge]);
  const cornerAt = (quarter: number): Point => ({ x: by(2 * (quarter & 1)), y: by(1 + (quarter & 2)) });
  const shifts = [0, 1, 2, 3].map((quarter) => distinctShifts([quarter, quarter ^ 1, quarter ^ 2].map(cornerAt)));
  return {
    shape,
    size: area(shape.objects[0].box),
    outer: grow(box, 2),
    inner: grow(box, -2),
    shifts,
    fills: fillsOf(shape),
  };
}

/** Looks up what is around a cell of one image. */
function surroundingsOn(side: Side, { found, shapes = [], stretched }: ResidueRequest): (cell: Box) => Surroundings {
  const grid = new BoxGrid<Match>(found[side].image),
    placed = new Map<Match, PlacedShape>(),
    known = new Map<number, Point[]>();
  for (const shape of shapes) grid.add(shape, grow(toBox(shape[side]), SHADOW_REACH));
  const placedOf = (shape: Match): PlacedShape =>
    placed.get(shape) ?? placed.set(shape, placeShape(shape, side)).get(shape)!;
  return (cell) => {
    const key = 4096 * (cell.y >> 4) + (cell.x >> 6),
      near = grid.overlapping(cell).map(placedOf).sort((a, b) => a.size - b.size);
    const likely = known.get(key) ?? known.set(key, found.likelyShifts(cell, side)).get(key)!, all = [likely[0]];
    for (const { shape: { [side]: edges }, shifts } of near.slice(0, 5)) {
      all.push(...shifts[Number(2 * cell.x > edges[0] + edges[2]) + 2 * Number(2 * cell.y > edges[1] + edges[3])]);
    }
    const shifts = distinctShifts(all.concat(likely)), fills: number[] = [];
    let tint = 0;
    for (const { shape, outer, inner, fills: own } of near) {
      const { kind, objects: [{ regular, spread }] } = shape;
      if (!overlaps(outer, cell)) continue;
      if (stretched?.has(shape)) tint = Math.max(tint, kind === "picture" ? 255 : GRADIENT_DRIFT);
      if (kind !== "box") continue;
      if (spread <= 2) fills.push(own[side]);
      tint = Math.max(tint, channelGap(own.source, own.target));
      // What is behind a card does not show through it.
      if (regular && contains(inner, cell)) break;
    }
    const isPhotograph = found.source.grid.overlapping(
      side === "source" ? cell : translate(cell, shifts[0].x, shifts[0].y),
    )
      .some((object) => object.kind === "picture" || (isTextured(object) && !object.regular));
    return { shifts, fills, tint, isPhotograph };
  };
}

/** The cells of each of `sides` that differ. */
export function findResidue(request: ResidueRequest, sides: Side[]): Patch[][] {
  const { found, shapes, unjudged, excused, noise, rows, unlike } = request, { pairs } = found;
  const [source, target] = (["source", "target"] as const).map((side): MaskedRaster => {
    const { image, packed, loss, pairLoss } = found[side], reach = noise.loss > 0 ? 4 : noise.isInexact ? 2 : 1;
    const judgedIn = (box: Box): Box[] =>
      found.overlapping(side, box).filter((pair) => pair.objects[0].kind !== "rule" && !unjudged?.has(pair))
        .flatMap((pair) => judgedBoxes(pair, side));
    return { image, packed, loss, pairLoss, mask: new Mask(image, judgedIn, excused[side], reach) };
  });
  const rasters = { source, target };
  return sides.map((side) =>
    differingCells(rasters[side], rasters[OTHER[side]], {
      noise,
      unlike,
      spanOf: rows.openColumns(side, pairs),
      around: surroundingsOn(side, request),
      isRough: !shapes,
    })
  );
}

/** Boxes that do not overlap, each around some of these with their surroundings. */
function windowsAround(boxes: Box[], whole: Box): Box[] {
  const windows = boxes.toSorted((a, b) => a.y - b.y).map((box) => intersect(grow(box, 2 * CONTEXT, CONTEXT), whole))
    .filter((window) => area(window) > 0)
    .map(({ x, y, width, height }) => ({
      x: x - x % BLOCK,
      y: y - y % BLOCK,
      width: width + x % BLOCK,
      height: height + y % BLOCK,
    }));
  return joinOverlapping(windows, 0);
}

/**
 * The target's objects around some boxes, each after its parent. What a window cuts is left out, but for the end of a line.
 * A window on a photograph can be too small to show that it is one, but the source has shown it.
 */
export function segmentAround({ source, target }: Correspondence, around: { box: Box }[]): SceneObject[] {
  const { image, loss, pairLoss } = target,
    whole = fullBox(image),
    textures = findTextures(source.objects);
  const objectsIn = (window: Box): SceneObject[] => {
    const known = textures.filter((box) => overlaps(box, window)).map((box) =>
      translate(intersect(box, window), -window.x, -window.y)
    );
    const { objects } = segment(
      window.width === whole.width && window.height === whole.height ? image : crop(image, window),
      loss,
      pairLoss,
      (own) => joinOverlapping([...own, ...known], 0),
    );
    for (const object of objects) {
      object.box = { ...object.box, x: object.box.x + window.x, y: object.box.y + window.y };
    }
    return objects;
  };
  const isCut = (box: Box, window: Box): boolean =>
    (window.x > 0 && box.x <= window.x + 2) || (window.y > 0 && box.y <= window.y) ||
    (rightEdge(window) < whole.width && rightEdge(box) >= rightEdge(window) - 2) ||
    (bottomEdge(window) < whole.height && bottomEdge(box) >= bottomEdge(window));
  return windowsAround(around.map(({ box }) => box), whole).flatMap((window) =>
    objectsIn(window).filter(({ kind, box }) =>
      !isCut(kind === "text" ? { ...box, x: window.x + 3, width: 1 } : box, window)
    )
  );
}
