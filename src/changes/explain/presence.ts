// What only one image has. An object without a partner may only have been segmented otherwise, so its pixels decide.
import { DisjointSets, minBy } from "../../collections.ts";
import {
  area,
  bottomEdge,
  type Box,
  contains,
  fullBox,
  grow,
  intersect,
  type Point,
  rightEdge,
  translate,
  union,
} from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { channelGap, medianColor } from "../../image/color.ts";
import type { Edit, Place } from "../edit.ts";
import { differInColor } from "../measure/fill.ts";
import { inkOf } from "../measure/ink.ts";
import type { PatchJudge } from "../noise/patches.ts";
import { OTHER, type Pairing, type Side } from "../pair/pairing.ts";
import type { SceneObject } from "../segment/scene.ts";

/** Objects this near to each other came or went together. */
const NEAR = 16;
/** Between rasterisers, a mark fainter than this may be a piece of a pale border or of a shadow. */
const FAINT_MARK = 24;

export interface Presence {
  edits: Edit[];
  /** The objects that the other image lacks, or has in another colour. */
  objects: SceneObject[];
  /** What was only pushed over the edge of a viewport, or drawn in from there. */
  cropped: Box[];
}

function placeOn(side: Side, own: Box, { x, y }: Point): Place {
  const other = translate(own, x, y);
  return side === "source" ? { source: own, target: other } : { source: other, target: own };
}

function descendants(object: SceneObject): SceneObject[] {
  return object.children.flatMap((child) => [child, ...descendants(child)]);
}

/** The typical colour of the other image where a box would be. */
function colorThere(pairing: Pairing, side: Side, box: Box, { x, y }: Point): number | undefined {
  const { image, words } = pairing[OTHER[side]], there = intersect(translate(box, x, y), fullBox(image));
  if (2 * area(there) < area(box)) return undefined;
  const at = (i: number): number =>
    (there.y + Math.floor(there.height * (i + 0.5) / 25)) * image.width + there.x +
    Math.floor(there.width * (i * 7 % 25 + 0.5) / 25);
  return medianColor(Array.from({ length: 25 }, (_, i) => words[at(i)]));
}

/** Something inserted can cut a piece off a paired surface. */
function isBackgroundPiece(pairing: Pairing, { box, color, spread }: SceneObject, side: Side): boolean {
  return pairing[side].grid.overlapping(grow(box, 0, 200)).some((other) =>
    other.kind === "box" && pairing.of(other) && other.box.x === box.x && other.box.width === box.width &&
    other.box.height > 3 * box.height &&
    channelGap(other.color, color) <= 2 + 2 * spread
  );
}

/** The steep part of a shadow is a pale strip along the outside of a box. */
function isShade(pairing: Pairing, side: Side, object: SceneObject): boolean {
  const { box, kind, children, parent } = object, scene = pairing[side];
  if (Math.min(box.width, box.height) > 16 || children.length > 0 || (kind === "box" && object.spread === 0)) {
    return false;
  }
  const isAlong = scene.grid.overlapping(grow(box, 2)).some((other) =>
    other.kind === "box" && other !== parent && pairing.of(other) && !contains(other.box, box) &&
    (box.width >= 0.5 * other.box.width || box.height >= 0.5 * other.box.height)
  );
  return isAlong && (kind === "box" || inkOf(scene, object).peaks.every((peak) => peak < 4 * FAINT_MARK));
}

/** The objects that came or went together: those that are near each other, or have nothing that stayed between them. */
function gather(pairing: Pairing, side: Side, objects: SceneObject[]): SceneObject[][] {
  const { image, grid: all } = pairing[side],
    grid = new BoxGrid<number>(image),
    sets = new DisjointSets(objects.length);
  objects.forEach(({ box }, i) => grid.add(i, box));
  objects.forEach(({ box }, i) => grid.overlapping(grow(box, NEAR)).forEach((j) => sets.join(i, j)));
  const groups = sets.groups(objects).map((members) => ({ members, box: members.map(({ box }) => box).reduce(union) }))
      .sort((a, b) => a.box.y - b.box.y),
    joined: typeof groups = [];
  for (const group of groups) {
    const last = joined.at(-1), both = last && union(last.box, group.box);
    const isApart = !both || group.box.y - last.box.y - last.box.height > 12 * NEAR ||
      all.overlapping(
        union({ ...both, y: group.box.y - 1, height: 1 }, {
          ...last.box,
          y: last.box.y + last.box.height - 1,
          height: 1,
        }),
      )
        .concat(all.overlapping({ ...both, y: group.box.y, height: group.box.height }))
        .some((other) => other.kind !== "box" && pairing.of(other));
    // Things of one size are the places of one edit, and stay apart.
    const isInRow = last && group.box.y < last.box.y + last.box.height &&
      (group.box.width !== last.box.width || group.box.height !== last.box.height);
    if (isApart || (!isInRow && Math.max(area(last.box), area(group.box)) < 2500)) joined.push(group);
    else last.members.push(...group.members), last.box = both;
  }
  return joined.map(({ members }) => members);
}

/** `judge` takes patches of `side`. */
export function findPresence(pairing: Pairing, side: Side, judge: PatchJudge): Presence {
  const { noise } = judge, scene = pairing[side], edits: Edit[] = [], objects: SceneObject[] = [];
  const lacking = new Map<SceneObject, Point>(), settled = new Set<SceneObject>(), cropped: Box[] = [];
  for (const object of pairing.unpaired(side)) {
    const { box, kind } = object;
    if (settled.has(object)) continue;
    const inside = descendants(object), held = inside.find((child) => pairing.of(child));
    if (held) {
      // The other image has its content on another background, or on the same with no edge between.
      const pair = pairing.of(held)!, [own, partner] = [pair[side][0], pair[OTHER[side]][0]];
      const shift = { x: partner.box.x - own.box.x, y: partner.box.y - own.box.y },
        there = colorThere(pairing, side, box, shift);
      const behind = partner.kind === "box" ? partner.parent! : partner;
      const differs = (color: number): boolean =>
        differInColor(object.color, color, noise, 2 + Math.max(object.spread, behind.spread));
      if (held.parent !== object || there === undefined || !differs(there) || !differs(behind.color)) continue;
      if (differInColor(there, behind.color, noise, 8 + behind.spread)) continue;
      const [from, to] = side === "source" ? [object.color, there] : [there, object.color];
      edits.push({
        what: "color",
        of: "fill",
        subject: "box",
        from,
        to,
        weight: 1e3,
        places: [placeOn(side, box, shift)],
      });
      objects.push(object);
      continue;
    }
    if (!object.regular && kind === "box") continue;
    if (
      scene.grid.overlapping(box).some((other) =>
        other.kind === "picture" && pairing.of(other) && contains(grow(other.box, 2), box)
      )
    ) continue;
    const shifts = pairing.likelyShifts(object, side);
    if (
      shifts.some(({ x, y }) =>
        judge.disagreeing(intersect(grow(box, kind === "box" ? 0 : 1), fullBox(scene.image)), -x, -y, 1).length === 0
      )
    ) {
      for (const child of inside) settled.add(child);
      continue;
    }
    if (kind === "box" && inside.length === 0 && isBackgroundPiece(pairing, object, side)) continue;
    if (kind === "box" && inside.length === 0) {
      const there = colorThere(pairing, side, box, shifts[0]);
      if (there !== undefined && !differInColor(object.color, there, noise, object.spread)) continue;
    }
    if (isShade(pairing, side, object)) continue;
    if (kind !== "box" && noise.foreign && inkOf(scene, object).peaks.every((peak) => peak < FAINT_MARK)) continue;
    for (const child of inside) settled.add(child);
    const { width, height } = pairing[OTHER[side]].image, there = translate(box, shifts[0].x, shifts[0].y);
    if (
      height === scene.image.height && (shifts[0].x !== 0 || shifts[0].y !== 0) &&
      (rightEdge(there) > width || bottomEdge(there) > height)
    ) {
      cropped.push(grow(box, 2));
      continue;
    }
    lacking.set(object, shifts[0]);
    for (const own of [object, ...inside]) objects.push(own);
  }
  for (const members of gather(pairing, side, [...lacking.keys()])) {
    const box = members.map(({ box }) => box).reduce(union), largest = minBy(members, ({ box }) => -area(box))!;
    const isWhole = area(largest.box) >= 0.7 * area(box), isFilled = isWhole && largest.kind === "box";
    edits.push({
      what: side === "source" ? "removed" : "added",
      subject: isWhole || members.every(({ kind }) => kind === largest.kind && kind === "text")
        ? largest.kind
        : "content",
      places: [placeOn(side, box, lacking.get(largest)!)],
      ...isFilled && { color: largest.color },
    });
  }
  return { edits, objects, cropped };
}
