/** Finds the sides of a box that one picture has in another picture, around its content. */
import { minBy, sum } from "../collections.ts";
import { type Canvas, colorGap, type Rgb } from "../image/canvas.ts";
import { type Edges, extent, holds, mapEdges, middle, outward, SIDES } from "../image/edges.ts";
import {
  type Border,
  contrastOf,
  type Cut,
  type EdgeProfile,
  fitRim,
  hasStep,
  hueGained,
  isCrisp,
  isEven,
  isPlainBeyond,
  offBlend,
  outerStep,
  profileOf,
  shiftBetween,
  standsOut,
  stepsNear,
} from "./rims.ts";

/** A box as the known picture has it. */
export interface Shape {
  /** Outside its border. */
  edges: Edges;
  border: Edges;
  radius: number;
  /** How far in from each side its content starts, if it has any. */
  clear?: Edges;
}

export interface FoundSide {
  at: number;
  /** Where the two differ in their colours across it, and the known one shows its own border as it is. */
  border?: { known: Border; other: Border; doubt: number };
  /** The colour around it, if its border could as well have that colour and lie outside `at`. */
  outside?: Rgb;
}

export interface SideHints {
  /** Where the box may be, the likeliest first. */
  guesses: Edges[];
  /** Around what it holds, in each picture. */
  content?: { known: Edges; other: Edges };
  /** For each side, where things that the known picture has right against it were found. */
  abutting?: number[][];
  /** The guess is of each side, and not only of the place. */
  isFitted?: boolean;
  /** Whether a side that is this far from its guess may be the picture's own edge. */
  mayEnd(side: number, off: number): boolean;
}

export interface FoundBox {
  /** A side that was not found is where it was guessed. */
  edges: Edges;
  sides: (FoundSide | undefined)[];
}

/** What a side costs for each way in which it is unlike the known one, and the most that it may. */
const OTHER_INSIDE = 2, OTHER_OUTSIDE = 1.2, OTHER_BORDER = 1, FARTHER = 0.45, PASSED_EDGE = 1.3, DEAREST = 3.7;

/** And for a step in a photograph, where the known side lies on a plain ground. */
const BUSY_OUTSIDE = 1.5;

/** A side that costs less than this, where it was expected, is looked for no further. */
const AS_EXPECTED = 0.6;
/** Another is looked for this far, and twice that once it is known to be further out. */
const REACH = 400;
/** A step of this many levels is an edge, however much stronger the one that is looked for. */
const MARKED = 24;

export class SideFinder {
  /** The least step that is an edge, and how far a colour may be off. */
  readonly step: number;
  readonly noise: number;

  constructor(readonly known: Canvas, readonly other: Canvas, readonly isLossy: boolean) {
    [this.step, this.noise] = isLossy ? [3, 7] : [2, 3];
  }

  /** The straight part of a side, or of that what runs beside `core`. */
  cut({ radius }: Shape, edges: Edges, side: number, core: Edges = edges): Cut {
    const other = 1 - side % 2, corner = Math.min(Math.max(3, radius), 0.4 * extent(edges, other));
    const from = Math.max(core[other], edges[other] + corner),
      to = Math.min(core[other + 2], edges[other + 2] - corner);
    return { side, at: edges[side], span: to > from ? [from, to] : [middle(core, other) - 1, middle(core, other) + 1] };
  }

  #depth({ edges, border, clear }: Shape, side: number): number {
    const size = extent(edges, side % 2), room = Math.min(size / 2, (clear?.[side] ?? Infinity) - 1);
    return size <= 4 ? size + 3 : Math.min(Math.max(border[side], 1) + 4, Math.max(border[side] + 2, room));
  }

  /** What the known picture shows at a side, if it shows an edge. */
  shown(shape: Shape, side: number, canvas: Canvas = this.known): EdgeProfile | undefined {
    const cut = this.cut(shape, shape.edges, side), isInView = cut.at > 0.6 && cut.at < canvas.size(side % 2) - 0.6;
    return isInView && stepsNear(canvas, cut, 1, this.step).length > 0
      ? profileOf(canvas, cut, this.#depth(shape, side))
      : undefined;
  }

  /** Where a side is, if the other picture has it close to a cut just as the known one does. */
  #sameSide(shape: Shape, cut: Cut, profile: EdgeProfile, shown: EdgeProfile): FoundSide | undefined {
    const { other: { scale }, noise, isLossy } = this, contrast = contrastOf(shown);
    const by = shiftBetween(profile, shown, scale, Math.min(noise + 0.08 * contrast, 2 + 0.3 * contrast), isLossy);
    // JPEG and smoothing move hue from pixel to pixel, and so a border in another shows best in their sum.
    const isTinted = by !== undefined && shape.border[cut.side] > 0 &&
      hueGained(profile, shown, by) > scale * (30 + (isLossy ? 0.25 : 0.1) * contrast);
    return by === undefined || isTinted ? undefined : { at: cut.at - outward(cut.side) * by / scale };
  }

  /** Places a side that lies about at a cut of the other picture, and reads its border. */
  measure(shape: Shape, cut: Cut, shown: EdgeProfile | undefined): FoundSide {
    const { other, noise, isLossy } = this, { scale } = other, way = -outward(cut.side), width = shape.border[cut.side];
    const profile = profileOf(other, cut, this.#depth(shape, cut.side)),
      same = shown && this.#sameSide(shape, cut, profile, shown);
    if (same) return same;
    const fitted = fitRim(profile, scale, noise, width),
      isReal = fitted.width === width || fitted.width === 0 ||
        // A strip in the colour of the box's surroundings is a gap to its neighbour.
        (standsOut(fitted, noise, isLossy) &&
          !shown?.colors.slice(0, shown.start).some((color) => colorGap(fitted.color, color) <= noise) &&
          isCrisp(fitted, profile, scale) && isEven(other, cut, 2 * noise));
    const rim = isReal ? fitted : fitRim(profile, scale, Infinity, width),
      own = shown ? fitRim(shown, scale, noise, width) : { ...rim, width, inset: 0, color: rim.inside };
    // A thin line takes on some of the colours beside it, and of no others unless JPEG spreads them.
    const least = noise + 0.08 * contrastOf(profile),
      isBlend = isLossy || [rim.outside, rim.inside].some((side) => offBlend(rim.color, own.color, side, 0.5) <= least);
    const doubt = isBlend && (isLossy || scale < 2) ? noise + 0.25 * contrastOf(profile) : least;
    const isPlain = !shown || (own.width === width && Math.abs(own.inset) < 0.6);
    const at = cut.at +
      way *
        (shown && (rim.width === own.width || !isPlain)
          ? (outerStep(profile) - outerStep(shown)) / scale
          : rim.inset - own.inset);
    // Where no border stands out, one may have the colour of the fill. Only the box's size can say that it has not.
    const isSmoothing = isLossy ||
      (scale < 2 ? offBlend(rim.color, rim.outside, rim.inside, 1) <= 2 * noise : !standsOut(rim, least, false));
    const isPlainEdge = shown && own.width > 0 && isPlain && !standsOut(rim, noise, true) && isSmoothing &&
      colorGap(rim.outside, rim.inside) > 2 * doubt &&
      colorGap(own.color, rim.outside) > 2 * doubt;
    if (isPlainEdge) {
      const border = { other: { width, color: rim.inside }, known: { width, color: own.color }, doubt };
      return { at: cut.at + way * fitRim(profile, scale, Infinity, 0).inset, border, outside: rim.outside };
    }
    // A border in the colour of the other picture's surroundings is not seen there.
    if (rim.width === 0 && own.width > 0 && colorGap(own.color, rim.outside) <= 2 * doubt) {
      return { at: at - way * own.width };
    }
    // A neighbour's border passes for one in the known picture too.
    return isPlain
      ? {
        at,
        border: {
          other: { width: rim.width, color: rim.width > 0 ? rim.color : rim.outside },
          known: { width, color: own.color },
          doubt,
        },
      }
      : { at };
  }

  /** The least step that could be an edge like this one. A photograph has slighter ones all over. */
  #markedStep(shown: EdgeProfile): number {
    return Math.max(this.step, Math.min(MARKED, 0.25 * contrastOf(shown)));
  }

  /** Each cut with a step from one place outward to another, and how many edges came before it. */
  *#steps(canvas: Canvas, along: Cut, from: number, to: number, shown: EdgeProfile): Generator<[Cut, passed: number]> {
    const marked = this.#markedStep(shown);
    const { scale } = canvas, way = outward(along.side), limit = canvas.size(along.side % 2);
    for (
      let pixel = Math.round(from * scale), edges = 0, last = -Infinity;
      way * (to - pixel / scale) >= 0;
      pixel += way
    ) {
      const cut = { ...along, at: pixel / scale };
      if (way < 0 ? cut.at <= 0 : cut.at >= limit) return yield [{ ...cut, at: way < 0 ? 0 : limit }, edges];
      if (cut.at <= 0 || cut.at >= limit || !hasStep(canvas, cut, this.step)) continue;
      const isMarked = hasStep(canvas, cut, marked);
      if (isMarked && way * (cut.at - from) > 3 && way * cut.at - last > 2.5) edges++;
      if (isMarked) last = way * cut.at;
      yield [cut, Math.max(0, edges - Number(way * cut.at - last <= 2.5))];
    }
  }

  /** The likeliest place for a side, from `inner` outward. */
  #search(
    shape: Shape,
    wanted: Cut,
    shown: EdgeProfile,
    range: { inner: number; reach: number; passing: number },
    dearest: number,
    { mayEnd }: SideHints,
  ): FoundSide | undefined {
    const { side } = wanted,
      limit = this.other.size(side % 2),
      contrast = Math.min(6 + 4 * this.noise, contrastOf(shown) + 2 * this.noise),
      [outside] = shown.colors,
      inside = shown.colors.at(-1)!;
    const unlike = (a: Rgb, b: Rgb): number => Math.min(1, Math.max(0, colorGap(a, b) - this.noise) / contrast);
    const border = shape.border[side] > 0
      ? minBy(shown.colors, (color) => -Math.min(colorGap(color, outside), colorGap(color, inside)))
      : undefined;
    const isOnPlain = isPlainBeyond(this.known, this.cut(shape, shape.edges, side), 2 * this.noise);
    let best: Cut | undefined, least = dearest;
    for (
      const [cut, passed] of this.#steps(
        this.other,
        wanted,
        range.inner,
        wanted.at + outward(side) * range.reach,
        shown,
      )
    ) {
      const off = Math.abs(cut.at - wanted.at), isEnd = cut.at === 0 || cut.at === limit;
      const base = FARTHER * Math.log1p(off / 3) +
        PASSED_EDGE * Math.min(off > 2 ? 2 : 1, Math.max(0, passed - range.passing));
      // A box of about its ground's colour would seem to reach the rim wherever its faint outline is missed.
      if (base >= least || (isEnd && (!mayEnd(side, off) || (off > 48 && unlike(inside, outside) < 1)))) continue;
      const profile = profileOf(this.other, cut, this.#depth(shape, side)), { colors } = profile;
      const rim = isEnd
        ? OTHER_OUTSIDE / 2
        : OTHER_OUTSIDE * unlike(colors[0], outside) + 1 - Math.min(1, 2 * contrastOf(profile) / contrastOf(shown)) +
          (border ? OTHER_BORDER * Math.min(...colors.map((color) => unlike(color, border))) : 0);
      const cost = base + OTHER_INSIDE * unlike(colors.at(-1)!, inside) + rim +
        (isOnPlain && !isEnd && !isPlainBeyond(this.other, cut, 2 * this.noise) ? BUSY_OUTSIDE : 0);
      if (cost < least) [best, least] = [cut, cost];
    }
    return best && (best.at === 0 || best.at === limit ? { at: best.at } : this.measure(shape, best, shown));
  }

  /** Whether both sides next to one go on beyond it. */
  #runsOn(canvas: Canvas, edges: Edges, side: number, shown: (EdgeProfile | undefined)[]): boolean {
    const from = edges[side] + 4 * outward(side) - 1.5;
    return [(side + 1) % 4, (side + 3) % 4].every((next) => {
      const least = this.#markedStep(shown[next]!);
      return stepsNear(canvas, { side: next, at: edges[next], span: [from, from + 3] }, 1, least).length > 0;
    });
  }

  #from(shape: Shape, first: Edges, shown: (EdgeProfile | undefined)[], hints: SideHints): FoundBox {
    const { content, isFitted } = hints,
      { edges: own } = shape,
      edges: Edges = [...first],
      sides: FoundBox["sides"] = SIDES.map(() => undefined);
    const isAsExpected: boolean[] = [];
    // The long sides say where to look for the short ones.
    for (const side of extent(own, 0) >= extent(own, 1) ? [1, 3, 0, 2] : [0, 2, 1, 3]) {
      const profile = shown[side], size = extent(own, side % 2), way = outward(side);
      if (!profile) continue;
      const around = (reach: number): { inner: number; reach: number; passing: number } => ({
        inner: edges[side] - way * reach,
        reach,
        passing: Infinity,
      });
      const far = (): FoundSide | undefined => {
        if (!content) {
          return this.#search(
            shape,
            this.cut(shape, edges, side),
            profile,
            around(
              sides[side ^ 2] && size <= 8
                ? 4
                : Math.max(isFitted ? 12 : 40, 0.45 * size, isFitted ? 0.45 * extent(own, 1 - side % 2) : 0),
            ),
            DEAREST,
            hints,
          );
        }
        const core = holds(own, content.known, 2)
          ? content.other
          : mapEdges((each) => (each < 2 ? Math.max : Math.min)(content.other[each], edges[each]));
        const passed = [
          ...this.#steps(
            this.known,
            this.cut(shape, own, side, content.known),
            content.known[side] - 1.5 * way,
            own[side],
            profile,
          ),
        ];
        const range = {
          inner: core[side] - 1.5 * way,
          reach: Math.max(REACH, 2 * Math.abs(own[side] - content.known[side])),
          passing: passed.at(-1)?.[1] ?? 0,
        };
        return this.#search(shape, this.cut(shape, edges, side, core), profile, range, DEAREST, hints);
      };
      const expected = this.cut(shape, edges, side);
      const abutting = (): FoundSide | undefined =>
        (hints.abutting?.[side] ?? []).filter((at) => way * (at - (content?.other[side] ?? edges[side ^ 2])) > 0)
          .map((at) =>
            this.#search(
              shape,
              { ...expected, at },
              profile,
              { inner: at - 2 * way, reach: 2, passing: Infinity },
              DEAREST,
              hints,
            )
          )
          .find(Boolean);
      const same = this.#sameSide(shape, expected, profileOf(this.other, expected, this.#depth(shape, side)), profile);
      isAsExpected[side] = same !== undefined;
      const found = sides[side] = same ??
        this.#search(shape, expected, profile, around(2), AS_EXPECTED, hints) ?? far() ?? abutting();
      if (found && !content && !isFitted && !sides[side ^ 2]) edges[side ^ 2] += found.at - edges[side];
      if (found) edges[side] = found.at;
    }
    // An edge of something inside the box is given away by the box's own sides, which run on past it.
    for (const side of content ? SIDES : []) {
      for (let tries = 0; tries < 3 && sides[side] && sides[(side + 1) % 4] && sides[(side + 3) % 4]; tries++) {
        if (
          isAsExpected[side] || !this.#runsOn(this.other, edges, side, shown) ||
          this.#runsOn(this.known, own, side, shown)
        ) break;
        const past = { ...this.cut(shape, edges, side), at: edges[side] + 4 * outward(side) };
        sides[side] = this.#search(
          shape,
          past,
          shown[side]!,
          { inner: past.at, reach: 2 * REACH, passing: 0 },
          DEAREST + 1,
          hints,
        );
        edges[side] = sides[side]?.at ?? edges[side];
      }
    }
    const [, top, , bottom] = sides, rim = shape.border[1] + shape.border[3];
    if (top?.outside && bottom?.outside && Math.abs(bottom.at - top.at + rim - extent(own, 1)) < rim / 2) {
      sides.forEach((found, side) => {
        if (found?.outside) {
          edges[side] = found.at += outward(side) * shape.border[side], found.border!.other.color = found.outside;
        }
      });
    }
    return { edges, sides };
  }

  /** With no content to go by, a box is known by most of its sides or not at all. */
  find(outline: Shape, hints: SideHints): FoundBox {
    const { content, isFitted } = hints;
    const shape = {
      ...outline,
      // A picture's own detail starts right at its side.
      clear: mapEdges((side) =>
        content ? outward(side) * (outline.edges[side] - content.known[side]) : isFitted ? 3 : Infinity
      ),
    };
    const shown = SIDES.map((side) => this.shown(shape, side)),
      wanted = shown.filter(Boolean).length,
      count = ({ sides }: FoundBox): number => sides.filter(Boolean).length;
    const attempts = hints.guesses.map((guess) => this.#from(shape, guess, shown, hints));
    const best = minBy(
      attempts,
      (box) =>
        Math.log1p(sum(SIDES, (side) => Math.abs(box.edges[side] - hints.guesses[attempts.indexOf(box)][side]))) -
        2 * count(box),
    )!;
    const isFound = hints.content || hints.isFitted ||
      (count(best) >= Math.min(2, wanted) && 4 * count(best) >= 3 * wanted);
    return isFound ? best : { edges: hints.guesses[0], sides: SIDES.map(() => undefined) };
  }
}
