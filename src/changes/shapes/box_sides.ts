// Finds the sides of a box in the target: where they are expected, further off, or where its fill ends.
import type { Cut } from "../../align/rims.ts";
import type { Shape, SideFinder } from "../../align/sides.ts";
import { area, type Box, contains, grow, intersect } from "../../image/box.ts";
import { type Edges, mapEdges, outward, SIDES, sizeChange, toBox } from "../../image/edges.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import type { SceneObject } from "../segment/object.ts";
import { acrossSide, edgeShift, endOfFill, isPlainOutside, sameShift } from "./borders.ts";

/** Around all that was found in a box: in the source, and in the target. */
export type Content = { known: Edges; other: Edges };
/** Where each side is, if it was found. */
export type FoundSides = (number | undefined)[];

/** A band along one side of a rectangle. */
export function bandAlong(edges: Edges, side: number, outside: number, inside: number): Box {
  return toBox(
    mapEdges((each) =>
      each === (side ^ 2)
        ? edges[side] - outward(side) * inside
        : edges[each] + outward(each) * (each === side ? outside : 0)
    ),
  );
}

export class BoxSides {
  constructor(
    private readonly found: Correspondence,
    private readonly finder: SideFinder,
    private readonly noise: NoiseModel,
  ) {}

  /** Whether a side would have a box hold something that was beside it. */
  #isTrespass(own: Edges, edges: Edges, side: number, guess: number): boolean {
    const gained = outward(side) * (edges[side] - guess);
    return gained > 4 &&
      this.found.overlapping("target", bandAlong(edges, side, 0, gained)).some(({ source, target }) =>
        contains(grow(toBox(edges), 1), target) && area(intersect(source, toBox(own))) === 0
      );
  }

  /** Whether a side that was found away from its guess is where the source has something else, or its own as it was. */
  #isAnothers(own: Edges, edges: Edges, side: number, guess: Edges): boolean {
    const { found, noise } = this, { known, other } = this.finder, key = side % 2 ? "y" : "x";
    const shape = { edges, border: mapEdges(() => 0), radius: 8 }, cut = this.finder.cut(shape, edges, side);
    if (Math.abs(edges[side] - guess[side]) < 1.5) return false;
    const [back] = found.likelyShifts(bandAlong(edges, side, 2, 2), "target"), along = back[side % 2 ? "x" : "y"];
    const there: Cut = { side, at: cut.at + back[key], span: [cut.span[0] + along, cut.span[1] + along] };
    return Math.abs(there.at - own[side]) > 3 &&
      sameShift(acrossSide(known, there), acrossSide(other, cut), noise) !== undefined;
  }

  /** Each side that the target has where it is expected, in the same colours or else in any. */
  expected(shape: Shape, guesses: Edges[], content?: Content): FoundSides {
    const { known, other } = this.finder, { noise } = this;
    const mayBeOff = noise.isInexact || (content !== undefined && sizeChange(content.known, content.other) > 0);
    return SIDES.map((side) => {
      const ownCut = this.finder.cut(shape, shape.edges, side), own = acrossSide(known, ownCut);
      const cuts = guesses.filter((guess, i) =>
          guesses.findIndex((each) => Math.round(each[side]) === Math.round(guess[side])) === i &&
          !this.#isTrespass(shape.edges, guess, side, guesses[0][side]) &&
          (!content ||
            outward(side) * (guess[side] - content.other[side]) >=
              Math.min(0, outward(side) * (shape.edges[side] - content.known[side])) - 2)
        )
          .map((guess): Cut => ({ ...this.finder.cut(shape, guess, side), at: Math.round(guess[side]) })),
        profiles = cuts.map((cut) => acrossSide(other, cut));
      for (const isSame of [true, false]) {
        for (const [i, cut] of cuts.entries()) {
          // Any edge at all is believed only where the content says.
          if (!isSame && content && Math.abs(cut.at - guesses[0][side]) > 2) continue;
          const by = isSame ? sameShift(own, profiles[i], noise) : edgeShift(own, profiles[i], noise, mayBeOff);
          const isAlike = isSame || isPlainOutside(other, cut, noise) ||
            !isPlainOutside(known, ownCut, noise);
          if (by !== undefined && isAlike) return cut.at - outward(side) * by;
        }
      }
    });
  }

  /** The sides of a box on a photograph, by where its fill ends. */
  traced({ color }: SceneObject, shape: Shape, guess: Edges): FoundSides {
    const { edges: own } = shape, { known, other } = this.finder;
    const moved = SIDES.map((side) => {
      const [from = NaN, to = NaN] = ([[known, own], [other, guess]] as const).map(([canvas, edges]) =>
        endOfFill(canvas, this.finder.cut(shape, edges, side), color, this.noise)
      );
      // A part of a drawing is not filled right up to the sides of its box.
      // And if it has another fill, its old one is found only beyond it.
      return Math.abs(from - own[side]) <= 1 && outward(side) * (to - guess[side ^ 2]) > 0 ? to - from : NaN;
    });
    return moved.map((by, side) => {
      // The last pixel of a round side is a blend, and each program has its own.
      const isRigid = Math.abs(by - moved[side ^ 2]) <= 2 * Number(this.noise.isInexact);
      return Number.isNaN(by) ? undefined : own[side] + (isRigid ? Math.trunc((by + moved[side ^ 2]) / 2) : by);
    });
  }

  /** Fills in the sides that are not where `start` has them. `outer` is the box with its border, and `own` without. */
  far(
    outer: Shape,
    own: Edges,
    sides: FoundSides,
    start: Edges,
    content: Content | undefined,
    isFitted: boolean,
  ): FoundSides {
    const far = this.finder.find(outer, { guesses: [start], content, isFitted, mayEnd: () => false });
    return sides.map((at, side) => {
      if (at !== undefined || !far.sides[side] || this.#isTrespass(own, far.edges, side, start[side])) return at;
      return this.#isAnothers(outer.edges, far.edges, side, start)
        ? undefined
        : far.edges[side] - outward(side) * outer.border[side];
    });
  }
}
