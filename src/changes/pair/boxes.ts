// Pairs boxes by what they hold, and then empty boxes, rules and changed pictures by where they are.
import { minBy } from "../../collections.ts";
import { area, type Box, intersect } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import type { SceneObject } from "../segment/scene.ts";
import type { Pairing } from "./pairing.ts";

/** A pair speaks for this many boxes around it. */
const DEPTH = 4;

function boxesAround(object: SceneObject): SceneObject[] {
  const boxes: SceneObject[] = [];
  for (let box = object.parent; box?.parent && boxes.length < DEPTH; box = box.parent) boxes.push(box);
  return boxes;
}

function likeness(a: number, b: number): number {
  return Math.min(a, b) / Math.max(a, b);
}

export function pairBoxesByContent(pairing: Pairing): void {
  const held = new Map<SceneObject, number>(), shared = new Map<SceneObject, Map<SceneObject, number>>();
  for (const { source: [a], target: [b], isProjected } of pairing.pairs) {
    if (a.kind === "box" || isProjected) continue;
    const [own, others] = [a, b].map((object) => boxesAround(object).filter((box) => !pairing.of(box)));
    for (const box of [...own, ...others]) held.set(box, (held.get(box) ?? 0) + 1);
    for (const box of own) {
      const counts = shared.get(box) ?? shared.set(box, new Map()).get(box)!;
      for (const other of others) counts.set(other, (counts.get(other) ?? 0) + 1);
    }
  }
  const candidates = [...shared].flatMap(([a, counts]) =>
    [...counts].map(([b, count]) => {
      const content = count / (held.get(a)! + held.get(b)! - count);
      const size = likeness(a.box.width, b.box.width) * likeness(a.box.height, b.box.height);
      return { a, b, score: content * Math.sqrt(size) * (channelGap(a.color, b.color) <= 6 ? 1 : 0.7) };
    })
  );
  for (const { a, b, score } of candidates.sort((p, q) => q.score - p.score)) {
    if (score >= 0.3 && !pairing.of(a) && !pairing.of(b)) pairing.add({ source: [a], target: [b], isCopy: false });
  }
}

function overlapShare(a: Box, b: Box): number {
  const shared = area(intersect(a, b));
  return shared / (area(a) + area(b) - shared);
}

/** How badly an object fits a place, in about pixels; infinite if it cannot be the one expected there. */
function misfit(object: SceneObject, expected: Box, other: SceneObject): number {
  const { box } = other, [wider, taller] = [box.width - expected.width, box.height - expected.height];
  const away = Math.hypot(box.x + wider / 2 - expected.x, box.y + taller / 2 - expected.y),
    resized = Math.hypot(wider, taller);
  if (object.kind === "rule" || other.kind === "rule") {
    const isAlike = Math.min(Math.abs(wider), Math.abs(taller)) <= 4 &&
      likeness(box.width + box.height, expected.width + expected.height) >= 0.4;
    return isAlike && object.kind === other.kind ? away + resized / 4 : Infinity;
  }
  if (
    object.kind !== other.kind &&
    (object.kind === "box" || other.kind === "box" ||
      (resized > 0.3 * box.height && [object, other].some(({ box }) => box.width > 1.5 * box.height)))
  ) {
    return Infinity;
  }
  const isAlike = object.kind === "box" && resized <= 2 && channelGap(object.color, other.color) <= 6;
  return isAlike || overlapShare(expected, box) >= 0.4 ? away + resized : Infinity;
}

export function pairByPlace(pairing: Pairing): void {
  const holdsPairs = (object: SceneObject): boolean => object.children.some((child) => pairing.of(child));
  // The nearest first, so that of two rules the one that is gone is left over.
  for (const most of [3, 16, Infinity]) {
    for (const object of pairing.unpaired("source")) {
      const other = pairing.bestNear(object, Math.min(most, 48), (expected, other) => {
        if (object.kind === "text" && other.kind === "text") return Infinity;
        const cost = misfit(object, expected, other);
        return cost <= most && (cost <= 3 || !(holdsPairs(object) || holdsPairs(other))) ? cost : Infinity;
      });
      if (other) pairing.add({ source: [object], target: [other], isCopy: false });
    }
    if (most === 3) pairBetween(pairing);
  }
}

/** Between two neighbours that went different distances down, a box or a rule can be anywhere between them. */
function pairBetween(pairing: Pairing): void {
  for (
    const object of pairing.unpaired("source").filter(({ kind, regular }) =>
      regular && (kind === "box" || kind === "rule")
    )
  ) {
    const shifts = pairing.likelyShifts(object, "source").slice(0, 4), [{ x }] = shifts, { box } = object;
    const [least, most] = [Math.min(...shifts.map(({ y }) => y || Infinity)), Math.max(...shifts.map(({ y }) => y))];
    if (!(most > least)) continue;
    const span = { ...box, x: box.x + x, y: box.y + least, height: box.height + most - least };
    const found = pairing.target.grid.overlapping(span).filter((other) =>
      !pairing.of(other) && other.kind === object.kind && Math.abs(other.box.x - span.x) <= 2 &&
      Math.abs(other.box.width - box.width) <= 2 &&
      Math.abs(other.box.height - box.height) <= 2 && channelGap(other.color, object.color) <= 6
    );
    const other = minBy(found, (other) => other.box.y);
    if (other) pairing.add({ source: [object], target: [other], isCopy: false });
  }
}
