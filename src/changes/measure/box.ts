// What differs between two boxes: where each side went, and its corners.
import { median } from "../../collections.ts";
import { area, bottomEdge, type Box, grow, rightEdge, translate } from "../../image/box.ts";
import type { Edit, Place } from "../edit.ts";
import type { NoiseModel } from "../noise/model.ts";
import type { PatchJudge } from "../noise/patches.ts";
import type { Pairing } from "../pair/pairing.ts";
import type { Scene, SceneObject } from "../segment/scene.ts";
import { type Edges, type Match, toBox, toEdges } from "./match.ts";
import { readRadius, readSide, type Side, standsOut } from "./outline.ts";
import { fillEdit } from "./fill.ts";
import { alignSides, borderEdit, rimEdit, type SidePair, SIDES, sideStrip } from "./border.ts";

function isAtRim({ image }: Scene, box: Box, side: number): boolean {
  return [box.x, box.y, image.width - rightEdge(box), image.height - bottomEdge(box)][side] <= 1;
}

function radiusEdit(
  pairing: Pairing,
  a: Box,
  b: Box,
  sides: (SidePair | undefined)[],
  place: Place,
  noise: NoiseModel,
): Edit | undefined {
  const changed = [[0, 1], [2, 1], [0, 3], [2, 3]].flatMap(([upright, level]) => {
    if (!sides[upright] || !sides[level]) return [];
    const from = readRadius(pairing.source, a, upright, level, sides.map((side) => side?.a!));
    const to = readRadius(pairing.target, b, upright, level, sides.map((side) => side?.b!));
    if (from === undefined || to === undefined) return [];
    const isPill = from > 0.42 * Math.min(a.width, a.height) && to > 0.42 * Math.min(b.width, b.height);
    const contrast = Math.min(
      ...[upright, level].flatMap((side) => [sides[side]!.a.contrast, sides[side]!.b.contrast]),
    );
    const limit = (noise.foreign ? 2.4 + 12 * noise.loss / contrast : 1.7) + 0.1 * Math.min(from, to);
    const isSpeck = noise.foreign && (Math.max(a.width, a.height) < 36 || Math.min(a.width, a.height) < 14);
    return isPill || isSpeck || Math.abs(to - from) <= limit ? [] : [{ from, to }];
  });
  const rounder = changed.filter(({ from, to }) => to > from),
    same = 2 * rounder.length >= changed.length ? rounder : changed.filter(({ from, to }) => to < from);
  if (same.length < (noise.loss > 0 ? Math.max(2, sides.filter(Boolean).length === 4 ? 3 : 2) : 2)) return undefined;
  return {
    what: "radius",
    subject: "box",
    from: median(same.map(({ from }) => from)),
    to: median(same.map(({ to }) => to)),
    weight: same.length,
    places: [place],
  };
}

/** A strip of a shadow can pass for a surface, but it has no sides or no one colour. */
function isShade({ source }: Pairing, a: SceneObject, b: SceneObject, sharp: boolean[]): boolean {
  const side = Math.min(a.box.width, a.box.height);
  return (side < 24 && !sharp.includes(true) && !SIDES.some((side) => isAtRim(source, a.box, side))) ||
    (side < 16 && a.spread + b.spread > 2 && a.children.length === 0);
}

/** Whether the rim of a box has the very same pixels in both images. */
function hasSameRim(judge: PatchJudge, a: Box, b: Box): boolean {
  if (a.width !== b.width || a.height !== b.height) return false;
  const { x, y, width, height } = judge.shared(grow(b, 4), b.x - a.x, b.y - a.y), depth = Math.min(8, width, height);
  return [[x, y, width, depth], [x, y + height - depth, width, depth], [x, y, depth, height], [
    x + width - depth,
    y,
    depth,
    height,
  ]]
    .every(([x, y, width, height]) =>
      judge.isCopy(x, y, width, height, b.x - a.x, b.y - a.y) ||
      judge.isCompressedCopy({ x, y, width, height }, b.x - a.x, b.y - a.y)
    );
}

/**
 * Whether a side only seems to have moved, because a surface was cut in two in one image or ran into its neighbour. Then
 * both images look the same at both of its places.
 */
function isMisread(pairing: Pairing, a: SceneObject, b: SceneObject, side: number, judge: PatchJudge): boolean {
  const axis = side % 2, moved = toEdges(b.box)[side] - toEdges(a.box)[side];
  if (Math.abs(moved - toEdges(b.box)[side ^ 2] + toEdges(a.box)[side ^ 2]) <= 2) return false;
  return pairing.likelyShifts({ box: a.box, parent: a }, "source").slice(0, 3).some(({ x, y }) =>
    Math.abs(moved - (axis === 0 ? x : y)) > 2 && [translate(a.box, x, y), b.box].every((box) => {
      const strip = grow(
        sideStrip(box, side),
        axis === 0 ? 3 : -Math.min(8, box.width >> 2),
        axis === 0 ? -Math.min(8, box.height >> 2) : 3,
      );
      const shared = judge.shared(strip, x, y);
      return area(shared) > 0 && judge.disagreeing(shared, x, y, 1).length === 0;
    })
  );
}

export function measureBox(pairing: Pairing, a: SceneObject, b: SceneObject, judge: PatchJudge): Match {
  const { noise } = judge,
    source: Edges = toEdges(a.box),
    target: Edges = toEdges(b.box),
    regular = a.regular && b.regular;
  const edits: Edit[] = [],
    sharp = SIDES.map((side) =>
      regular && !isAtRim(pairing.source, a.box, side) && !isAtRim(pairing.target, b.box, side)
    );
  let slack = noise.edgeSlack;
  if (regular && !hasSameRim(judge, a.box, b.box)) {
    const read = SIDES.map((side): [Side, Side] | undefined => {
      const own = sharp[side] && !isMisread(pairing, a, b, side, judge) && readSide(pairing.source, a, side),
        other = own && readSide(pairing.target, b, side);
      return own && other ? [own, other] : undefined;
    });
    const [left, right] = alignSides([read[0], read[2]], b.box.width - a.box.width, noise);
    const [top, bottom] = alignSides([read[1], read[3]], b.box.height - a.box.height, noise);
    const sides = [left, top, right, bottom];
    sides.forEach((pair, side) => {
      const outward = side < 2 ? -1 : 1;
      // JPEG leaves too little of the round ends of a small, pale pill to tell where they are.
      const isLost = pair && noise.loss > 0 && side % 2 === 0 && a.box.height < 32 &&
        Math.min(pair.a.contrast, pair.b.contrast) < 32;
      sharp[side] = pair !== undefined && !isLost;
      if (!pair) return;
      // JPEG blurs a pale edge over more pixels.
      slack = Math.max(
        slack,
        noise.edgeSlack + Math.min(1.4, 4 * noise.loss / Math.min(pair.a.contrast, pair.b.contrast)),
      );
      // Both are told from the outside of the source's border.
      const outside = noise.foreign && !standsOut(pair.a, 3) ? pair.a.centre : pair.a.outer;
      source[side] += outward * outside;
      target[side] += outward * (outside + pair.at[1] - pair.at[0]);
    });
    const place = { source: toBox(source), target: toBox(target) };
    for (const edit of [borderEdit(sides, place, judge), radiusEdit(pairing, a.box, b.box, sides, place, noise)]) {
      if (edit) edits.push(edit);
    }
  }
  const rim = rimEdit(pairing, a, b, noise);
  if (rim) edits.push(rim);
  const fill = fillEdit(a, b, { source: toBox(source), target: toBox(target) }, judge);
  if (fill) {
    edits.unshift(isShade(pairing, a, b, sharp) ? { what: "shadow", subject: "box", places: fill.places } : fill);
  }
  return {
    kind: "box",
    source,
    target,
    sharp: sharp as Match["sharp"],
    slack,
    objects: [a],
    edits,
    isJudged: false,
  };
}
