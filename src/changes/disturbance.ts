// Where some edits may have made pixels differ besides their own: next to them, on a backdrop that they scaled, and among
// the things that they pushed.
import { sum } from "../collections.ts";
import { area, type Box, contains, grow, intersect, joinOverlapping, subtract } from "../image/box.ts";
import { BoxGrid } from "../image/box_grid.ts";
import { sizeChange, toBox } from "../image/edges.ts";
import { type BoxPair, type Edit, RESTYLING_KINDS, type Side } from "./edit.ts";
import type { Match } from "./match.ts";
import { type Correspondence, STILL } from "./motion/correspondence.ts";
import { distanceApart } from "./motion/search.ts";
import { isTextured } from "./segment/object.ts";

/** How far around an edit its side effects reach. */
export const REACH = 16;
/** A place is within reach, or on a backdrop, if this share of it is. */
const MOST = 0.75;
/** A backdrop is drawn anew if this share of it is left over. */
const REDRAWN = 0.1;
/** A place stands for a shape if it covers this share of it. */
const LEAST_OF_SHAPE = 1 / 8;

/** The four bands along a box's sides, clockwise from the left. */
function rimOf({ x, y, width, height }: Box): Box[] {
  return [
    { x, y, width: 0, height },
    { x, y, width, height: 0 },
    { x: x + width, y, width: 0, height },
    { x, y: y + height, width, height: 0 },
  ];
}

function touchedBy({ what, places }: Edit, side: Side): Box[] {
  const boxes = places.map((place) => place[side]);
  if (what === "radius" || what === "size") return boxes.flatMap(rimOf);
  // A busy ground can hide the last letter of a line.
  return RESTYLING_KINDS.has(what) ? boxes.map((box) => grow(box, box.height >> 1, 0)) : boxes;
}

/** The surroundings of something that an edit touched. */
interface Reach {
  box: Box;
  isGap: boolean;
}

function around(touched: Box[], isGap: boolean): Reach[] {
  return touched.map((box) => ({ box: grow(box, REACH), isGap }));
}

export class Disturbance {
  readonly hasPushed: boolean;
  readonly #backdrops: Box[];
  readonly #redrawn: Box[];
  readonly #reaches: { side: Side; grid: BoxGrid<Reach> }[];
  readonly #shapes: BoxGrid<{ box: Box }>;

  /** `reshaping` are the sure edits that change more than a surface's colour, and `all` has the leftovers too. */
  constructor(private readonly found: Correspondence, reshaping: Edit[], all: Edit[], matches: Match[]) {
    const pushing = reshaping.filter(({ what, shift }) =>
      shift || !["text", "color", "radius", "opacity", "gradient", "added", "removed"].includes(what)
    );
    this.hasPushed = pushing.length > 0;
    // A backdrop is scaled to its box, and so may be drawn anew when that grows with what it holds.
    this.#backdrops = joinOverlapping(found.source.objects.filter(isTextured).map(({ box }) => box), 8)
      .filter((box) => pushing.some(({ places }) => places.some(({ source }) => contains(grow(box, REACH), source))));
    this.#redrawn = this.#backdrops.filter((box) =>
      sum(all, ({ leftover }) => leftover ? area(intersect(box, leftover.source)) : 0) > REDRAWN * area(box)
    );
    const resized = matches.filter(({ kind, source, target }) =>
      this.hasPushed && kind === "box" && sizeChange(source, target) >= 2
    );
    this.#reaches = (["source", "target"] as const).map((side) => {
      const reaches = [
        ...reshaping.flatMap((edit) => around(touchedBy(edit, side), edit.what === "space")),
        ...resized.flatMap((match) => around(rimOf(toBox(match[side])).filter((_, i) => match.sharp[i]), false)),
      ];
      return { side, grid: BoxGrid.of(found[side].image, reaches) };
    });
    const whole = matches.filter(({ kind, sharp, source, target }) =>
      kind !== "text" && sharp.every(Boolean) && sizeChange(source, target) < 1
    );
    this.#shapes = BoxGrid.of(found.source.image, whole.map(({ source }) => ({ box: grow(toBox(source), 2) })));
  }

  #isWithin(place: BoxPair, withGaps: boolean): boolean {
    return this.#reaches.some(({ side, grid }) => {
      const near = grid.overlapping(place[side]).flatMap(({ box, isGap }) => isGap && !withGaps ? [] : box);
      return sum(subtract(place[side], near), area) <= (1 - MOST) * area(place[side]);
    });
  }

  #isOn(backdrops: Box[], { source }: BoxPair): boolean {
    return backdrops.some((backdrop) =>
      area(intersect(grow(backdrop, REACH), source)) >= MOST * area(source) &&
      !this.found.source.grid.overlapping(source).some(({ kind, regular, spread, box }) =>
        kind === "box" && regular && spread === 0 && area(box) < area(backdrop) && contains(grow(box, -2), source)
      )
    );
  }

  /** Whether a place is next to an edit, or on a backdrop that is drawn anew. */
  reaches(place: BoxPair): boolean {
    return this.#isOn(this.#redrawn, place) || this.#isWithin(place, true);
  }

  /** Whether a place is on a backdrop along which things were pushed. */
  isOnBackdrop(place: BoxPair): boolean {
    return this.#isOn(this.#backdrops, place);
  }

  /** Whether a place is a shape that was at most pushed, and so is compared with its own self. */
  isCarried(place: BoxPair): boolean {
    const { source } = place;
    return !this.#isWithin(place, false) &&
      this.#shapes.overlapping(source).some(({ box }) =>
        area(intersect(box, source)) >= MOST * area(source) && area(source) >= LEAST_OF_SHAPE * area(box)
      );
  }

  /** Whether the things around a place went different ways, so that nothing says what belongs there. */
  isOnSeam({ source }: BoxPair): boolean {
    const [first, ...others] = this.hasPushed ? this.found.neighbourShifts(source, "source") : [];
    return others.some((shift) => distanceApart(shift, first) > 2);
  }

  hasMoved({ source }: BoxPair): boolean {
    return this.hasPushed &&
      this.found.neighbourShifts(source, "source").some((shift) => distanceApart(shift, STILL) > 2);
  }
}
