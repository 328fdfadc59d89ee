// Two renderings of a photograph are cut into objects differently, and those would be paired by chance. So an object
// with no like partner, whose pixels the other image has where its neighbours went, is paired with that very area.
import {
  bottomEdge,
  type Box,
  contains,
  fullBox,
  grow,
  intersect,
  type Point,
  rightEdge,
  translate,
} from "../../image/box.ts";
import { RESTYLED_WORD_LIMIT } from "../noise/model.ts";
import type { PatchJudge } from "../noise/patches.ts";
import { showsSame } from "../noise/texture.ts";
import type { SceneObject } from "../segment/scene.ts";
import { isLine, isPlainBox, overlaysOnEither } from "./overlays.ts";
import { OTHER, type Pairing, type Side } from "./pairing.ts";

const SHIFTS = 3;
/** Edges this near are of one object. A plain box gets more, since its pale edge can move unseen by the judge. */
const NEAR = 3, NEAR_FOR_PLAIN = 24;

function isLike(object: SceneObject, there: Box, { kind, box }: SceneObject): boolean {
  const near = isPlainBox(object) ? NEAR_FOR_PLAIN : NEAR;
  return kind === object.kind &&
    [box.x - there.x, box.y - there.y, rightEdge(box) - rightEdge(there), bottomEdge(box) - bottomEdge(there)]
      .every((gap) => Math.abs(gap) <= near);
}

class Projector {
  /** Each judge takes patches of its side. */
  constructor(readonly pairing: Pairing, readonly judges: Record<Side, PatchJudge>) {}

  /** What lies on top of an object, in either image. */
  #holes({ box, kind }: SceneObject, side: Side, { x, y }: Point): Box[] {
    if (kind === "text" || kind === "rule") return [];
    return overlaysOnEither(this.pairing[side], box, this.pairing[OTHER[side]], translate(box, x, y), -x, -y);
  }

  #agrees(object: SceneObject, side: Side, shift: Point): boolean {
    const box = intersect(grow(object.box, 1), fullBox(this.pairing[side].image));
    return showsSame(this.judges[side], box, -shift.x, -shift.y, this.#holes(object, side, shift));
  }

  /** Pairs an object with its own area in the other image, unless it is a line that reads otherwise there. */
  #add(object: SceneObject, side: Side, { x, y }: Point): void {
    const { pairing } = this, there = translate(object.box, x, y);
    if (!contains(grow(fullBox(pairing[OTHER[side]].image), 1), there)) return;
    const other = { ...object, box: there, children: [] };
    const [source, target] = side === "source" ? [[object], [other]] : [[other], [object]];
    const words = isLine(object) ? pairing.words(source, target) : undefined;
    if (words?.some(({ mismatch }) => mismatch > RESTYLED_WORD_LIMIT)) return;
    pairing.add({ source, target, isCopy: false, isProjected: true, words: words?.length ? words : undefined });
  }

  /** The shift at which an object is to be paired with its own area, if any. */
  #findShift(object: SceneObject, side: Side): Point | undefined {
    const { pairing } = this, { grid } = pairing[OTHER[side]];
    const places = pairing.likelyShifts(object, side).map((shift) => {
      const there = translate(object.box, shift.x, shift.y);
      return { shift, there, others: grid.overlapping(there) };
    });
    if (places.some(({ there, others }) => others.some((other) => isLike(object, there, other)))) return undefined;
    return places.slice(0, SHIFTS).find(({ shift, there, others }) => {
      const lines = others.filter((other) => other.kind === "text" && !pairing.of(other));
      // A picture can take in the words on it, which are then read in place, however they are drawn.
      const isTakenIn = isLine(object) && !others.some(({ kind }) => kind === "text") &&
        others.some(({ kind, box }) => kind === "picture" && contains(box, there));
      // A line that goes on in the other image is no copy of it.
      return isTakenIn || (this.#agrees(object, side, shift) &&
        (object.kind !== "text" ||
          lines.every((line) => this.#agrees(line, OTHER[side], { x: -shift.x, y: -shift.y }))));
    })?.shift;
  }

  run(checkpoint: () => void): void {
    const found = (["source", "target"] as const).flatMap((side) =>
      this.pairing.unpaired(side).map((
        object,
      ) => (checkpoint(), { object, side, shift: this.#findShift(object, side) }))
    );
    for (const { object, side, shift } of found) if (shift) this.#add(object, side, shift);
  }
}

export function pairProjections(pairing: Pairing, judge: PatchJudge, checkpoint: () => void): void {
  new Projector(pairing, { target: judge, source: judge.reversed() }).run(checkpoint);
}
