// Names what it can of the pixels that no object accounts for.
import { append, commonest, DisjointSets } from "../../collections.ts";
import {
  area,
  bottomEdge,
  type Box,
  boxBetween,
  grow,
  intersect,
  rightEdge,
  translate,
  union,
} from "../../image/box.ts";
import { channelGap, luma } from "../../image/color.ts";
import { pixelWords } from "../../image/image.ts";
import type { Edit } from "../edit.ts";
import { findRecoloring } from "../measure/recoloring.ts";
import { PATCH, type PatchJudge } from "../noise/patches.ts";
import { lossyGap, SMOOTH_STEP } from "../noise/ringing.ts";
import type { Pairing, Side } from "../pair/pairing.ts";
import type { Leftover } from "./residual.ts";

/** What the differing pixels of a region are like. */
interface Texture {
  /** The box around them. */
  box?: Box;
  count: number;
  /** Those at which the difference itself changes sharply, which in a shadow it does only along the box. */
  sharp: number;
  /** Those at which each image has an edge. */
  ownEdges: number;
  otherEdges: number;
  /** Those at which the own image is the darker, and the largest difference of any. */
  darker: number;
  widest: number;
}

function surveyTexture(judge: PatchJudge, members: Leftover[]): Texture {
  const { own, other, noise } = judge, [ownWords, otherWords] = [pixelWords(own), pixelWords(other)];
  const texture: Texture = { count: 0, sharp: 0, ownEdges: 0, otherEdges: 0, darker: 0, widest: 0 },
    step = 2 * SMOOTH_STEP + noise.loss;
  let left = Infinity, top = Infinity, right = 0, bottom = 0;
  for (const { box, shift } of members) {
    const shared = judge.shared(box, shift.x, shift.y);
    for (let y = shared.y; y < bottomEdge(shared); y++) {
      for (let x = shared.x; x < rightEdge(shared); x++) {
        const at = y * own.width + x, there = (y - shift.y) * other.width + x - shift.x;
        if (channelGap(ownWords[at], otherWords[there]) <= Math.max(SMOOTH_STEP, noise.colorFloor + noise.loss)) {
          continue;
        }
        const hasEdge = (words: Int32Array, i: number, width: number): boolean =>
          [i - 1, i + 1, i - width, i + width].some((beside) => lossyGap(words[i], words[beside] ?? words[i]) > step);
        const [here, beyond] = [hasEdge(ownWords, at, own.width), hasEdge(otherWords, there, other.width)];
        texture.count++,
          texture.sharp += Number(here !== beyond),
          texture.ownEdges += Number(here),
          texture.otherEdges += Number(beyond);
        texture.darker += Number(luma(ownWords[at]) < luma(otherWords[there]));
        texture.widest = Math.max(texture.widest, lossyGap(ownWords[at], otherWords[there]));
        left = Math.min(left, x),
          top = Math.min(top, y),
          right = Math.max(right, x + 1),
          bottom = Math.max(bottom, y + 1);
      }
    }
  }
  return { ...texture, box: right > 0 ? boxBetween(left, top, right, bottom) : undefined };
}

function nameRegion(pairing: Pairing, side: Side, judge: PatchJudge, members: Leftover[]): Edit {
  const texture = surveyTexture(judge, members), box = texture.box ?? members.map(({ box }) => box).reduce(union);
  const usual = commonest(members.map(({ shift }) => `${shift.x} ${shift.y}`)),
    { shift } = members.find(({ shift }) => `${shift.x} ${shift.y}` === usual)!;
  const there = translate(box, -shift.x, -shift.y),
    places = [side === "target" ? { source: there, target: box } : { source: box, target: there }];
  const [come, gone] = side === "target" ? ["added", "removed"] as const : ["removed", "added"] as const;
  if (!texture.box) {
    return { what: area(judge.shared(box, shift.x, shift.y)) < area(box) ? come : "other", subject: "area", places };
  }
  const near = pairing[side].grid.overlapping(grow(box, 2)),
    isThin = texture.count <= 3 * 2 * (box.width + box.height) && area(box) > 64;
  // A shadow under JPEG is bands of flat colour, but unlike a fill it has no outline.
  const isSoft = judge.noise.foreign && Math.max(texture.ownEdges, texture.otherEdges) < 0.15 * texture.count &&
    Math.min(box.width, box.height) < 32;
  const colors = isSoft ? undefined : findRecoloring(judge, box, shift.x, shift.y);
  if (colors) {
    const [from, to] = side === "target" ? [colors.from, colors.to] : [colors.to, colors.from];
    return {
      what: "color",
      of: isThin && Math.max(box.width, box.height) >= 24 ? "border" : "fill",
      subject: "area",
      from,
      to,
      places,
    };
  }
  const under = near.find((object) => object.kind !== "box" && 2 * area(intersect(object.box, box)) >= area(box));
  if (under && texture.otherEdges > 0) {
    return {
      what: under.kind === "text" ? "text" : under.kind === "picture" ? "picture" : "other",
      subject: under.kind,
      places,
    };
  }
  const isAlongBox = near.some(({ kind, regular, box: other }) =>
    kind === "box" && regular && area(intersect(grow(other, -PATCH), box)) < area(box) && area(box) >= 4 * PATCH * PATCH
  );
  // A shadow is smooth, or else a broad, mild darkening.
  const isSmooth = texture.sharp < 0.3 * texture.count && texture.ownEdges < 0.4 * texture.count;
  const isDarkening = Math.min(texture.darker, texture.count - texture.darker) <= 0.05 * texture.count &&
    texture.widest <= 110 && texture.count > 4 * Math.max(box.width, box.height);
  if (isAlongBox && (isSmooth || isDarkening)) {
    // It fades out over some pixels more than could be told from noise.
    return {
      what: "shadow",
      subject: "box",
      places: places.map(({ source, target }) => ({ source: grow(source, PATCH), target: grow(target, PATCH) })),
    };
  }
  if (texture.otherEdges <= 0.05 * texture.ownEdges && texture.ownEdges > 0) {
    return { what: come, subject: "area", places };
  }
  if (texture.ownEdges <= 0.05 * texture.otherEdges && texture.otherEdges > 0) {
    return { what: gone, subject: "area", places };
  }
  return { what: "other", subject: "area", places };
}

/** Leftovers with at most a patch between them are one region. */
export function nameRegions(pairing: Pairing, side: Side, judge: PatchJudge, leftovers: Leftover[]): Edit[] {
  const sets = new DisjointSets(leftovers.length), cells = new Map<number, number[]>();
  const columns = (judge.own.width >> 4) + 3;
  leftovers.forEach(({ box }, i) => append(cells, (box.y >> 4) * columns + (box.x >> 4), i));
  for (const [cell, members] of cells) {
    for (const member of members) sets.join(members[0], member);
    for (const next of [1, columns - 1, columns, columns + 1]) {
      if (cells.has(cell + next)) sets.join(members[0], cells.get(cell + next)![0]);
    }
  }
  return sets.groups(leftovers).map((members) => nameRegion(pairing, side, judge, members));
}
