// A pale card or a smooth photograph can run into its surroundings in one image, where it is then no object. Its four
// sides are still there, and are looked for near where they should be.
import { minBy, sum } from "../../collections.ts";
import { area, type Box, boxBetween, contains, grow, intersect, translate } from "../../image/box.ts";
import { medianColor } from "../../image/color.ts";
import { toEdges } from "../measure/match.ts";
import { lossyGap } from "../noise/ringing.ts";
import type { Scene, SceneObject } from "../segment/scene.ts";
import { OTHER, type Pairing, type Side } from "./pairing.ts";

const LEAST_SIDE = 20, REACH = 48, SAMPLES = 11;
/** Colours are read this far to each side of an edge, clear of its blur. */
const CLEAR = 3;
const MOST_TRACED = 64;

/** The colours just inside and just outside a side, at places along it, with the side `offset` further right or down. */
function colorsAcross({ words, image }: Scene, box: Box, side: number, offset: number): number[] | undefined {
  const edges = toEdges(box), axis = side % 2, at = edges[side] + offset, colors: number[] = [];
  const [from, to] = [edges[1 - axis], edges[3 - axis]],
    [limit, length] = axis === 0 ? [image.width, image.height] : [image.height, image.width];
  if (at - CLEAR < 0 || at + CLEAR > limit) return undefined;
  for (let i = 0; i < SAMPLES; i++) {
    const along = Math.max(0, Math.min(length - 1, Math.floor(from + (to - from) * (0.2 + 0.6 * i / (SAMPLES - 1)))));
    for (const across of [at - CLEAR, at - 1, at, at + CLEAR - 1]) {
      colors.push(words[axis === 0 ? along * image.width + across : across * image.width + along]);
    }
  }
  return colors;
}

/** How far a side lies from where it was expected, if the other image has it nearby. */
function findSide(own: Scene, box: Box, other: Scene, expected: Box, side: number): number | undefined {
  const wanted = colorsAcross(own, box, side, 0);
  if (!wanted) return 0;
  const reach = Math.min(REACH, (side % 2 === 0 ? box.width : box.height) >> 1);
  const cost = (offset: number): number => {
    const found = colorsAcross(other, expected, side, offset);
    return found ? sum(found.keys(), (i) => lossyGap(found[i], wanted[i])) : Infinity;
  };
  const offset = minBy(
    Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach),
    (offset) => cost(offset) * (1 + Math.abs(offset) / 200),
  );
  // What it would cost if there were only the outside colour.
  const unseen = sum(wanted.keys(), (i) => lossyGap(wanted[i], wanted[i - i % 4 + (side < 2 ? 0 : 3)]));
  return offset !== undefined && cost(offset) <= 0.55 * unseen ? offset : undefined;
}

/** The same for a box, whose shadow may differ: where its fill gives way to anything else. */
function findFilledSide(
  own: Scene,
  { box, color }: SceneObject,
  other: Scene,
  expected: Box,
  side: number,
): number | undefined {
  if (!colorsAcross(own, box, side, 0)) return 0;
  const [inner, rim, outer] = side < 2 ? [3, 2, 0] : [0, 1, 3], same = 1.5 + 0.2 * other.loss;
  const score = (offset: number): number => {
    const found = colorsAcross(other, expected, side, offset) ?? [];
    return sum(found.keys(), (i) => {
      if (
        i % 4 !== 0 || lossyGap(found[i + inner], color) > 2 * same ||
        lossyGap(found[i + inner], found[i + outer]) <= same
      ) return 0;
      return 1 + Math.min(0.2, lossyGap(found[i + rim], found[i + 3 - rim]) / 100);
    });
  };
  const reach = Math.min(2 * REACH, (side % 2 === 0 ? box.width : box.height) / 3 | 0),
    offsets = Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach);
  const offset = minBy(offsets, (offset) => Math.abs(offset) / 100 - score(offset))!;
  return score(offset) >= 0.8 * SAMPLES ? offset : undefined;
}

function trace(pairing: Pairing, side: Side, object: SceneObject): void {
  const own = pairing[side], other = pairing[OTHER[side]], { box } = object;
  const held = object.children.find((child) => pairing.of(child)),
    isPicture = !held || object.kind === "picture",
    pair = held && pairing.of(held)!;
  const { x, y } = pair
    ? { x: pair[OTHER[side]][0].box.x - pair[side][0].box.x, y: pair[OTHER[side]][0].box.y - pair[side][0].box.y }
    : pairing.likelyShifts(object, side)[0];
  const expected = translate(box, x, y),
    offsets = [0, 1, 2, 3].map((edge) =>
      isPicture ? findSide(own, box, other, expected, edge) : findFilledSide(own, object, other, expected, edge)
    );
  if (offsets.includes(undefined)) return;
  const [left, top, right, bottom] = toEdges(expected).map((edge, i) => edge + offsets[i]!),
    found = boxBetween(left, top, right, bottom);
  const there = other.grid.overlapping(grow(found, 6));
  if (!contains(other.page.box, found) || Math.min(found.width, found.height) < LEAST_SIDE / 2) return;
  // It is already some other object's partner.
  if (
    there.some((near) =>
      pairing.of(near) && near.kind !== "text" &&
      area(intersect(near.box, found)) >= 0.7 * Math.max(area(near.box), area(found))
    )
  ) return;
  const samples = Array.from(
    { length: 25 },
    (_, i) =>
      other
        .words[
          (found.y + Math.floor(found.height * (i + 0.5) / 25)) * other.image.width + found.x +
          Math.floor(found.width * (i * 7 % 25 + 0.5) / 25)
        ],
  );
  const parent =
    minBy(there.filter((near) => near.kind === "box" && contains(near.box, found)), ({ box }) => area(box)) ??
      other.page;
  const traced = {
    ...object,
    kind: isPicture ? "picture" as const : "box" as const,
    box: found,
    samples,
    parent,
    children: [],
    color: !isPicture ? medianColor(samples) : parent.color,
  };
  const parts = there.filter((near) =>
    !pairing.of(near) && contains(grow(found, 8), near.box) &&
    (isPicture || 2 * area(near.box) > area(found) || !contains(grow(found, -4), near.box))
  );
  const whole = isPicture
    ? { ...object, kind: traced.kind, color: object.kind === "box" ? object.parent!.color : object.color }
    : object;
  const inside = isPicture
    ? own.grid.overlapping(box).filter((near) => !pairing.of(near) && contains(grow(box, 2), near.box))
    : [];
  pairing.add({
    source: [side === "source" ? whole : traced],
    target: [side === "source" ? traced : whole],
    isCopy: false,
  }, [...parts, ...inside]);
}

export function traceBoxes(pairing: Pairing): void {
  for (const side of ["target", "source"] as const) {
    const left = pairing.unpaired(side).filter(({ kind, regular, box, children, spread }) =>
      Math.min(box.width, box.height) >= LEAST_SIDE && regular &&
      // An empty box is so like others that it would be found where it is not.
      (kind === "picture" || (kind === "box" && (spread > 2 || children.some((child) => pairing.of(child)))))
    );
    for (const object of left.slice(0, MOST_TRACED)) if (!pairing.of(object)) trace(pairing, side, object);
  }
}
