// Two images of one thing are not always segmented alike: an icon joins a line in one, and a logo is a box in the other.
// So where objects are left over, the same area is read in both images.
import { DisjointSets, minBy, sum } from "../../collections.ts";
import { area, type Box, grow, intersect, type Point, translate, union } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { RESTYLED_WORD_LIMIT } from "../noise/model.ts";
import type { PatchJudge } from "../noise/patches.ts";
import type { ObjectKind, SceneObject } from "../segment/scene.ts";
import { boxAround, distinctShifts, type Pairing, type Side } from "./pairing.ts";

/** A leftover, with its box in the target and the shift that took it there from the source. */
interface Leftover {
  object: SceneObject;
  side: Side;
  box: Box;
  shift: Point;
}

/** A box no larger than this may be a part of an icon. */
const ICON_SIDE = 64;

function findLeftovers(pairing: Pairing, side: Side): Leftover[] {
  const isSmall = ({ box }: SceneObject): boolean => Math.max(box.width, box.height) <= ICON_SIDE;
  return pairing.unpaired(side).filter((object) => object.kind === "box" ? isSmall(object) : object.kind !== "rule")
    .map((object) => {
      const [{ x, y }] = pairing.likelyShifts(object, side);
      return side === "source"
        ? { object, side, box: translate(object.box, x, y), shift: { x, y } }
        : { object, side, box: object.box, shift: { x: -x, y: -y } };
    });
}

/** Whether one of two boxes takes in something that the other leaves out. */
function isLarger(a: Box, b: Box): boolean {
  return Math.abs(a.width - b.width) > 3 || Math.abs(a.height - b.height) > 3;
}

function isWordy({ kind, box }: SceneObject): boolean {
  return kind === "text" && box.width > 1.5 * box.height;
}

/** Pairs the area of some leftovers with itself, if it shows the same in both images after a shift. */
function pairArea(pairing: Pairing, judge: PatchJudge, group: Leftover[], { x, y }: Point): boolean {
  // What a move cut off at the edge of an image is read as far as both have it.
  const whole = group.map(({ object, side }) => side === "source" ? translate(object.box, x, y) : object.box).reduce(
    union,
  );
  const there = judge.shared(whole, x, y), members = group.map(({ object }) => object);
  if (
    there.height < 2 || there.width < 2 ||
    (area(there) < area(whole) && (x === 0 && y === 0 || pairing.source.image.height !== pairing.target.image.height))
  ) return false;
  if (judge.disagreeing(judge.shared(grow(there, 1), x, y), x, y, 1).length > 0) return false;
  const largest = minBy(members, ({ box }) => -area(box))!;
  const read = (kind: ObjectKind, side: Side, box: Box = there): SceneObject => {
    const own = group.filter((member) => member.side === side);
    const like =
      (box !== there && own.find(({ object }) => isWordy(object)) || minBy(own, ({ box }) => -area(box)))?.object ??
        largest;
    const { color, spread } = like.kind === "box" ? like.parent! : like;
    return { ...like, kind, box: side === "source" ? translate(box, -x, -y) : box, color, spread, children: [] };
  };
  const lines = group.filter(({ object }) => isWordy(object)).map(({ object, side }) =>
    side === "source" ? translate(object.box, x, y) : object.box
  );
  if (isWordy(largest) || lines.some(({ width, height }) => 2 * width >= there.width && 3 * height >= there.height)) {
    // Other words can pass for the same pixels, so they are read: in a line that fills most of the area, or in all of it.
    for (
      const box of [
        ...lines.filter(({ width }) => width >= 0.75 * Math.max(...lines.map(({ width }) => width))).sort((p, q) =>
          p.height - q.height
        ),
        there,
      ]
    ) {
      const shared = box === there ? there : judge.shared(box, x, y),
        [a, b] = [read("text", "source", shared), read("text", "target", shared)];
      const words = area(shared) > 0 && (box === there || shared.width >= there.width - 24)
        ? pairing.words([a], [b])
        : [];
      if (words.length > 0 && words.every(({ mismatch }) => mismatch <= RESTYLED_WORD_LIMIT)) {
        return pairing.add({ source: [a], target: [b], isCopy: false, words }, members), true;
      }
    }
    // A row of round buttons is not words.
    if (lines.length > 1 || 2 * sum(members, ({ kind, box }) => kind === "text" ? 0 : area(box)) < area(there)) {
      return false;
    }
  }
  pairing.add({ source: [read("picture", "source")], target: [read("picture", "target")], isCopy: false }, members);
  return true;
}

/** `judge` takes patches of the target. */
export function takeSecondLook(pairing: Pairing, judge: PatchJudge): void {
  const all = [...findLeftovers(pairing, "source"), ...findLeftovers(pairing, "target")];
  const grid = new BoxGrid<number>(pairing.target.image), sets = new DisjointSets(all.length);
  all.forEach(({ box }, i) => grid.add(i, box));
  all.forEach(({ box }, i) => {
    for (const j of grid.overlapping(box)) {
      if (3 * area(intersect(box, all[j].box)) >= Math.min(area(box), area(all[j].box))) sets.join(i, j);
    }
  });
  for (const group of sets.groups(all)) {
    const [own, others] = (["source", "target"] as const).map((side) =>
      group.filter((member) => member.side === side).map(({ object }) => object)
    );
    const isAlike = own.length === 1 && others.length === 1 && own[0].kind === others[0].kind &&
      !isLarger(own[0].box, others[0].box);
    if (isAlike && (own[0].kind === "box" || !isWordy(own[0]))) continue;
    const shifts = [minBy(group, ({ box }) => -area(box))!.shift];
    if (own.length > 0 && others.length > 0) {
      const [a, b] = [boxAround(own), boxAround(others)];
      shifts.push({ x: b.x - a.x + (b.width - a.width >> 1), y: b.y - a.y + (b.height - a.height >> 1) });
    }
    if (distinctShifts(shifts).some((shift) => pairArea(pairing, judge, group, shift)) || group.length <= 2) continue;
    for (const member of group) if (!isWordy(member.object)) pairArea(pairing, judge, [member], member.shift);
  }
}
