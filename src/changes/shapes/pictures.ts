// Finds the pictures of the source in the target: as they are, at another size, or replaced by others.
import { minBy } from "../../collections.ts";
import { area, type Box, fullBox, gapBetween, grow, intersect, type Point, translate } from "../../image/box.ts";
import { extent, shift, SIDES, sizeChange, toEdges } from "../../image/edges.ts";
import type { Edit } from "../edit.ts";
import { ALL_SHARP, type Match, NONE_SHARP } from "../match.ts";
import { AGREEING, disagreement, isInPlace } from "../motion/agreement.ts";
import { type Correspondence, STILL } from "../motion/correspondence.ts";
import type { MotionSearch } from "../motion/search.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import type { SceneObject } from "../segment/object.ts";
import { lookDistance } from "../text/look.ts";
import { bandAlong } from "./box_sides.ts";
import { type BoxMatcher, reachesRim } from "./boxes.ts";

/** A picture is there if no more than this share of it differs, as what lies on it may. */
const MOST_COVERED = 0.12;
/** A picture that is scaled or cropped anew looks no more unlike than this. */
const SAME_PICTURE = 0.12;

export class PictureMatcher {
  /** Those that are scaled or cropped anew, and so have other pixels for a reason. */
  readonly stretched: Match[] = [];
  readonly #free: Set<SceneObject>;
  readonly #taken: Box[] = [];

  /** `fresh` are the target's objects where it differs. */
  constructor(
    private readonly found: Correspondence,
    private readonly boxes: BoxMatcher,
    private readonly search: MotionSearch,
    fresh: SceneObject[],
    private readonly noise: NoiseModel,
  ) {
    this.#free = new Set(fresh.filter(({ kind, regular }) => kind === "picture" || (kind === "box" && regular)));
  }

  /** The motion under which most of a picture agrees. */
  #motionOf({ box, parent }: SceneObject): Point | undefined {
    const { source, target } = this.found,
      tolerance = {
        levels: this.noise.levels + PARAMETERS.photographLevels * Number(this.noise.isInexact),
        share: this.noise.share,
      };
    const likely = this.found.likelyShifts(box, "source", parent),
      rate = (by: Point): { share: number; mean: number } => disagreement(source, target, box, by, tolerance);
    const isFree = ({ x, y }: Point): boolean =>
      this.#taken.every((other) =>
        area(intersect(other, translate(box, x, y))) < 0.8 * Math.max(area(box), area(other))
      );
    const core = grow(box, -Math.max(0, box.width - 128) >> 1, -Math.max(0, box.height - 128) >> 1);
    for (
      const shifts of [
        (): Point[] => likely.slice(0, 5),
        (): Point[] =>
          this.search.far(core, likely[0], 400, false).filter(({ x, y }) =>
            !isInPlace(this.found, "target", translate(box, x, y), this.noise)
          ),
      ]
    ) {
      const rated = shifts().filter(isFree).map((by) => ({ by, ...rate(by) })),
        best = minBy(rated, ({ mean }) => mean + rated.findIndex((each) => each.mean === mean) / 2);
      if (!best || best.share > MOST_COVERED) continue;
      let { by, mean } = best;
      // A soft picture agrees for some way around its true place.
      for (let isMoving = mean > 0; isMoving;) {
        const next = minBy(
          [[1, 0], [-1, 0], [0, 1], [0, -1]].map(([x, y]) => ({ x: by.x + x, y: by.y + y })).map((by) => ({
            by,
            ...rate(by),
          })),
          ({ mean }) => mean,
        )!;
        if ((isMoving = next.mean < 0.9 * mean)) ({ by, mean } = next);
      }
      if (mean <= (this.noise.isInexact ? 6 + this.noise.loss : 1) + 150 * rate(by).share) return by;
    }
  }

  /** Whether one end of a picture is in its place, though something has come to cover the rest. */
  #showsInPart(box: Box): boolean {
    const { found: { source, target }, noise } = this;
    return SIDES.map((side) => bandAlong(toEdges(box), side, 0, extent(toEdges(box), side % 2) / 4)).some((end) =>
      disagreement(source, target, end, STILL, noise).share <= AGREEING &&
      disagreement(source, source, end, { x: 8, y: 8 }, noise).share > MOST_COVERED
    );
  }

  match(object: SceneObject, copied?: Point): Match | undefined {
    const { found, noise } = this,
      { box, regular, parent } = object,
      source = toEdges(box),
      by = copied ?? this.#motionOf(object);
    const match = {
      kind: "picture" as const,
      source,
      sharp: regular ? ALL_SHARP : NONE_SHARP,
      slack: noise.textSlack,
      objects: [object],
      edits: [],
    };
    if (by) {
      this.#taken.push(translate(box, by.x, by.y));
      // Its frame may have grown or shrunk around it.
      const framed = regular && !copied ? this.boxes.match(object, undefined, by) : undefined;
      return framed?.sharp.includes(true)
        ? framed
        : { ...match, target: shift(source, by.x, by.y), sharp: copied ? match.sharp : NONE_SHARP };
    }
    const shifts = found.likelyShifts(box, "source", parent).slice(0, 3),
      places = shifts.map(({ x, y }) => translate(box, x, y));
    const unlike = (other: Box): number =>
      Math.abs(Math.log(other.width / box.width)) + Math.abs(Math.log(other.height / box.height));
    const near = [...this.#free].filter((other) =>
      unlike(other.box) < 1.2 &&
      places.some((place) => gapBetween(place, other.box) <= Math.min(box.width, box.height) / 2)
    );
    const other = minBy(
      near,
      (other) =>
        200 * unlike(other.box) + Math.min(...places.map(({ x, y }) => Math.hypot(x - other.box.x, y - other.box.y))) +
        (other.kind === "box" ? 40 : 0),
    );
    const framed = regular ? this.boxes.match(object) : undefined, rim = toEdges(fullBox(found.source.image));
    // A banner ends at the rim of the page on most of its sides.
    const isFramed = framed !== undefined && framed.sharp.includes(true) &&
      framed.sharp.filter((isSharp, side) => isSharp || reachesRim(object, source, side, rim)).length >= 3;
    if (other) this.#free.delete(other);
    const isWhole = other !== undefined && regular && other.regular;
    const paired: Match | undefined = isFramed
      ? framed
      : other || !regular
      ? { ...match, target: toEdges(isWhole ? other.box : places[0]), sharp: isWhole ? ALL_SHARP : NONE_SHARP }
      : undefined;
    if (!paired) return this.#showsInPart(box) ? { ...match, target: source, sharp: NONE_SHARP } : undefined;
    const resized = sizeChange(paired.source, paired.target);
    // What has no sure outline was stretched if the things on it or around it went different ways.
    const isPushed = found.overlapping("source", grow(box, 64)).some(({ source, target }) =>
      Math.abs(target.y - source.y) > 2 * noise.textSlack
    );
    const isStretched = isFramed || isWhole ? resized > Number(noise.isInexact) + 0.9 : isPushed ||
      found.source.image.width !== found.target.image.width;
    const isOther = isStretched && isWhole && Math.min(box.width, box.height) <= 48 &&
      lookDistance(found.source, object, found.target, other) > SAME_PICTURE;
    if (isStretched) this.stretched.push(paired);
    const edit: Edit = {
      what: "picture",
      subject: "picture",
      places: [{ source: box, target: other?.box ?? places[0] }],
    };
    return isOther ? { ...paired, edits: [edit] } : paired;
  }
}
