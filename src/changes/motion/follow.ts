// Finds the motion under which each line and small picture of the source is in the target. Few motions are ever looked
// for: most things went where a neighbour did. Like things keep their order, since each place is given out once.
import { append, median, sum } from "../../collections.ts";
import {
  area,
  bottomEdge,
  type Box,
  boxBetween,
  contains,
  fullBox,
  grow,
  type Point,
  translate,
} from "../../image/box.ts";

import { estimateNoise, type NoiseModel, type Provenance } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import type { SceneObject } from "../segment/object.ts";
import { adoptLine } from "../segment/scene.ts";
import { countParts, fitLine, type LineFit } from "../text/glyphs.ts";
import { splitLine } from "../text/split_line.ts";
import { virtualObject } from "../text/ink.ts";
import { AGREEING, disagreement, isInPlace } from "./agreement.ts";
import { type Correspondence, distinctShifts, type Pair, STILL } from "./correspondence.ts";
import type { CopiedRows } from "./rows.ts";
import { distanceApart, MotionSearch } from "./search.ts";

/** Larger pictures can have things on them, and are looked for once those are known. */
const LARGEST_MARK = 96;
/** How many of the motions found elsewhere are tried for a thing that did not go with its neighbours. */
const REMEMBERED = 6;
/** A thing this large can be told from others by itself. */
const DISTINCTIVE = { width: 20, area: 240 };

/** A smaller thing fits too much to be looked for at all. */
const SMALLEST_SOUGHT = 48;

const ROW_REACH = 160;
/** Two programs may draw a plain icon or two alike, but not so many. */
const STEADY_MARKS = 4;

/** That a neighbour went somewhere counts as much as lying this near to the likeliest place. */
const VOUCHED = 12;

function isDistinctive(box: Box): boolean {
  return box.width >= DISTINCTIVE.width && area(box) >= DISTINCTIVE.area;
}

export function isMark({ kind, box, regular }: SceneObject): boolean {
  return kind === "text" || (kind === "picture" && regular && Math.max(box.width, box.height) <= LARGEST_MARK);
}

/** Whether a mark can be no character: a speck, or something as wide as it is tall that is in one piece. */
export function isFigure({ kind, box }: SceneObject, fit?: LineFit): boolean {
  return kind !== "text" || box.height <= 5 || box.height > 8 * box.width ||
    (box.width >= 0.9 * box.height && box.width < 2 * box.height &&
      countParts(fit?.glyphs ?? []) <= 1);
}

/** Whether a mark is too tall for a letter or two, and has no more parts than that. */
export function isIllustration({ height }: Box, fit?: LineFit): boolean {
  return height > LARGEST_MARK / 2 &&
    countParts(fit?.glyphs ?? []) <= 2;
}

function fittedPair(object: SceneObject, fit: LineFit): Pair {
  const { box } = object, [left, right] = [fit.glyphs[0], fit.glyphs.at(-1)!].map(({ dx }) => Math.round(dx));
  const [top, bottom] = fit.dy.map(Math.round);
  const target = boxBetween(box.x + left, box.y + top, box.x + box.width + right, bottomEdge(box) + bottom);
  return { objects: [object], source: box, target, fit };
}

export class MarkFollower {
  readonly #motions: Point[] = [];
  readonly #tried = new Map<SceneObject, Map<number, Pair | undefined>>();
  /** The shifts under which a line is not there at all. */
  readonly #misfits = new Map<SceneObject, Point[]>();
  readonly search: MotionSearch;
  readonly #mayBeCopy: boolean;
  /** The most noise that the files leave room for. */
  readonly #lenient: NoiseModel;
  /** How many lines were found with their very pixels, and how many drawn otherwise. */
  #copiedLines = 0;
  #fittedLines = 0;
  /** How many marks of any kind have their very pixels in place. */
  #steadyMarks = 0;
  #hasRedrawnLine = false;
  #hasFailed = false;
  /** How many searches in a row have found nothing. */
  #fruitless = 0;

  constructor(
    private readonly found: Correspondence,
    private readonly rows: CopiedRows,
    provenance: Provenance,
    private readonly checkpoint: () => void,
  ) {
    this.#mayBeCopy = !estimateNoise(provenance, false).isInexact;
    this.#lenient = estimateNoise(provenance, true);
    this.search = new MotionSearch(found.source, found.target, this.#mayBeCopy);
  }

  /** While lines keep failing, as they do in another typeface, the start of each is tried first. */
  #fit(object: SceneObject, shift: Point): LineFit | undefined {
    const { box, spread } = object, mustFit = box.width >= 2 * box.height && spread <= 2;
    // A fit looks about a letter's width around by itself.
    const isBeside = ({ x, y }: Point): boolean => y === shift.y && Math.abs(x - shift.x) <= 0.75 * box.height;
    if (mustFit && this.#misfits.get(object)?.some(isBeside)) return undefined;
    const isHinted = this.#copiedLines <= 2 * this.#fittedLines + 2;
    const fitOf = (part: Box): LineFit | undefined =>
      fitLine(this.found.source, part, this.found.target, shift, { isTextured: spread > 2, isHinted, mustFit });
    const isHopeless = this.#hasFailed && box.width > 6 * box.height && !fitOf({ ...box, width: 3 * box.height });
    const fit = isHopeless ? undefined : fitOf(box);
    this.#hasFailed = !fit;
    if (!fit) append(this.#misfits, object, shift);
    return fit;
  }

  #compare(object: SceneObject, shift: Point, isSecondTry: boolean = false): Pair | undefined {
    const { source, target } = this.found,
      { box, kind, spread } = object,
      there = translate(box, shift.x, shift.y),
      pair = { objects: [object], source: box, target: there };
    // What touches the rim may be cut, but a picture of one element has its lines start there.
    const isWhole = contains(fullBox(target.image), there) &&
      contains(grow(fullBox(source.image), -1), box.x === 0 && shift.x === 0 ? { ...box, x: 1 } : box);
    const surroundings = kind === "text" ? grow(box, Math.ceil(0.6 * box.height), 2) : box;
    if (
      (isWhole || this.#motions.length + Number(shift === STILL) > 0) && this.rows.isCopy(surroundings, shift)
    ) return { ...pair, isCopy: true };
    this.checkpoint();
    const fit = kind === "text" && isWhole ? this.#fit(object, shift) : undefined;
    // At the end of its reach, a fit bends the line to get nearer. And it weighs the rows of the columns that it started from.
    const down = fit ? Math.round((fit.dy[0] + fit.dy[1]) / 2) : shift.y;
    const across = fit ? Math.round(median(fit.glyphs.map(({ dx }) => dx))) : shift.x;
    const isAside = Math.abs(across - shift.x) >= Math.max(2, 0.1 * box.width);
    if ((isAside || Math.abs(down - shift.y) >= 2) && !isSecondTry) {
      return this.#compare(object, { x: isAside ? across : shift.x, y: down }, true);
    }
    const agrees = (): boolean => disagreement(source, target, grow(box, 1), shift, this.#lenient).share <= AGREEING;
    if (fit && Math.max(fit.sequel, ...fit.glyphs.map(({ misfit }) => misfit)) <= PARAMETERS.lineLimit) {
      // A busy ground excuses some glyphs, but not most: its grain alone would fit then.
      const isExcused = median(fit.glyphs.map(({ leftover }) => leftover)) > PARAMETERS.lineLimit;
      if (!isExcused || agrees()) return fittedPair(object, fit);
    }

    const isLenient = !isWhole || isFigure(object, fit) ||
      (spread > 2 && !this.#mayBeCopy && box.width < 2 * box.height);
    return isLenient && agrees() ? pair : undefined;
  }

  /** The object under a motion, if the target has it there. */
  #at(object: SceneObject, shift: Point): Pair | undefined {
    const tried = this.#tried.get(object) ?? this.#tried.set(object, new Map()).get(object)!,
      key = 65_536 * shift.y + shift.x;
    if (!tried.has(key)) tried.set(key, this.#compare(object, shift));
    return tried.get(key);
  }

  #take(pair: Pair): void {
    const shift = { x: pair.target.x - pair.source.x, y: pair.target.y - pair.source.y };
    const known = this.#motions.findIndex(({ x, y }) =>
      Math.abs(x - shift.x) <= Number(!pair.isCopy) && Math.abs(y - shift.y) <= Number(!pair.isCopy)
    );
    this.#motions.unshift(...known < 0 ? [shift] : this.#motions.splice(known, 1));
    this.#motions.length = Math.min(this.#motions.length, 4 * REMEMBERED);
    this.#copiedLines += Number(pair.isCopy === true && pair.source.width >= 3 * pair.source.height);
    this.#fittedLines += Number(pair.fit !== undefined);
    this.#hasRedrawnLine ||= pair.fit !== undefined && pair.source.width >= 3 * pair.source.height;
    this.found.add(pair);
  }

  /** Gives an object the first free place of these. Unless a neighbour went there, it must be what is left of the target. */
  #place(object: SceneObject, shifts: Point[], vouched: Point[] = shifts): boolean {
    const { found } = this, rough: Point[] = [];
    for (const shift of shifts) {
      // A fit looks a few pixels around by itself.
      if (
        rough.some(({ x, y }) => Math.abs(x - shift.x) <= 2 && Math.abs(y - shift.y) <= 1) &&
        !(this.#mayBeCopy && this.rows.isCopy(object.box, shift))
      ) continue;
      rough.push(shift);
      const pair = this.#at(object, shift);
      if (!pair || found.occupant(pair.target, object)) continue;
      if (shift === STILL || vouched.includes(shift) || !isInPlace(found, "target", pair.target, this.#lenient)) {
        return this.#take(pair), true;
      }
    }
    return false;
  }

  /** Makes room for an object by moving each like one in its way on by the same motion, if the last then has a free place. */
  #shove(object: SceneObject, shift: Point, isVouched: boolean): boolean {
    const chain: Pair[] = [];
    for (let next: SceneObject | undefined = object; next;) {
      const pair = this.#at(next, shift),
        occupant: Pair | undefined = pair && this.found.occupant(pair.target, next);
      if (!pair || occupant?.objects[0] === next || chain.some(({ objects }) => objects[0] === occupant?.objects[0])) {
        return false;
      }
      if (!contains(fullBox(this.found.target.image), pair.target)) return false;
      chain.push(pair);
      next = occupant?.objects[0];
    }
    if (!isVouched && isInPlace(this.found, "target", chain.at(-1)!.target, this.#lenient)) return false;
    for (const pair of chain) this.#take(pair);
    return true;
  }

  /** Gives a thing the place that its row went to, if a like one has it whose own row is gone. */
  #evict(object: SceneObject, shift: Point): boolean {
    const { found } = this, pair = this.#at(object, shift), occupant = pair && found.occupant(pair.target, object);
    const rowOf = (own: SceneObject): Pair[] =>
      found.overlapping("source", grow(own.box, ROW_REACH, 0)).filter(({ objects }) => objects[0] !== own);
    if (!occupant || rowOf(occupant.objects[0]).length > 0) return false;
    if (!rowOf(object).some(({ source, target }) => Math.abs(target.y - source.y - shift.y) <= 1)) return false;
    return found.remove(occupant), this.#take(pair), true;
  }

  #likely({ box, parent }: SceneObject): Point[] {
    return this.found.likelyShifts(box, "source", parent).slice(0, 4);
  }

  /** The motions found elsewhere. */
  #remembered({ box }: SceneObject): Point[] {
    return isDistinctive(box) && this.#fruitless <= PARAMETERS.fruitlessSearches
      ? this.#motions.slice(0, REMEMBERED)
      : [];
  }

  #placeKnown(object: SceneObject): boolean {
    const likely = this.#likely(object);
    return this.#place(object, distinctShifts([...likely, STILL, ...this.#remembered(object)]), likely);
  }

  /** Looks no more once searches keep failing, as they do when all the text is set anew. */
  #placeSought(place: () => boolean): boolean {
    if (this.#fruitless > PARAMETERS.fruitlessSearches) return false;
    const isFound = place();
    this.#fruitless = isFound ? 0 : this.#fruitless + 1;
    return isFound;
  }

  /** A line at a place, if most of its glyphs are there. It is then likelier to be edited there than to be a like one far off. */
  #nearlyAt(object: SceneObject, shift: Point): Pair | undefined {
    const { source, target } = this.found, { kind, box, spread } = object;
    if (kind !== "text" || !contains(fullBox(target.image), translate(box, shift.x, shift.y))) return undefined;
    const fit = fitLine(source, box, target, shift, { isTextured: spread > 2, isHinted: true });
    const fitting = fit?.glyphs.filter(({ misfit }) => misfit <= PARAMETERS.glyphFloor) ?? [];
    return fit && 2 * fitting.length > fit.glyphs.length ? fittedPair(object, fit) : undefined;
  }

  /** Takes each line that is still lost to be where all but a glyph or two are. The target may not show it as a line. */
  settleEdited(): void {
    const { found } = this;
    for (
      const object of found.source.objects.filter((each) =>
        each.spread <= 2 && isDistinctive(each.box) && !found.of(each)
      )
    ) {
      const pair = this.#nearlyAt(object, this.#likely(object)[0]);
      const { glyphs = [] } = pair?.fit ?? {}, others = glyphs.filter(({ misfit }) => misfit > PARAMETERS.lineLimit);
      if (pair && countParts(glyphs) > 1 && others.length <= 2 && !found.occupant(pair.target, object)) found.add(pair);
    }
  }

  #placeFar(object: SceneObject, reach: number): boolean {
    return this.#placeSought(() => {
      // What one program drew keeps its pixels wherever it goes. Its icons show that when all its text is set anew.
      const isCopyEnough = this.#copiedLines >= 2 || (this.#steadyMarks >= STEADY_MARKS && !this.#hasRedrawnLine);
      const [likely] = this.#likely(object), all = this.search.far(object.box, likely, reach, isCopyEnough);
      const near = all.filter((shift) => distanceApart(shift, likely) <= ROW_REACH);
      const shifts = near.length < all.length && this.#nearlyAt(object, likely) ? near : all;
      return this.#place(object, shifts, []) || shifts.slice(0, 2).some((shift) => this.#shove(object, shift, false));
    });
  }

  /** An icon at the end of a row goes along it when the row has another width. */
  #placeInRow(object: SceneObject): boolean {
    const [first] = this.#likely(object), isInRow = ({ y }: Point): boolean => Math.abs(y - first.y) <= 1;
    return area(object.box) >= SMALLEST_SOUGHT &&
      this.#placeSought(() => this.#place(object, this.search.near(object.box, first, ROW_REACH).filter(isInRow), []));
  }

  /** A thing that repeats takes the place that is nearest to where its neighbour went. */
  #placeNear(object: SceneObject): boolean {
    const likely = this.#likely(object), [first] = likely, known = [...likely, STILL, ...this.#remembered(object)];
    const cost = (shift: Point): number =>
      Math.min(distanceApart(shift, first), likely.includes(shift) ? VOUCHED : Infinity);
    const placeAmong = (shifts: Point[]): boolean =>
      this.#place(object, shifts.sort((a, b) => cost(a) - cost(b)), likely);
    return this.#place(object, [first]) ||
      (area(object.box) >= SMALLEST_SOUGHT &&
        this.#placeSought(() => placeAmong([...known, ...this.search.near(object.box, first)]))) ||
      placeAmong(known);
  }

  run(): void {
    const { found, rows } = this,
      marks = found.source.objects.filter(isMark),
      sizes = new Map<number, SceneObject[]>(),
      sizeOf = ({ box }: SceneObject): number => 4096 * (box.height >> 1) + (box.width >> 1);
    for (const object of marks) {
      append(sizes, sizeOf(object), object);
      const { box } = object, by = rows.shiftOf(box);
      if (by) this.#take({ objects: [object], source: box, target: translate(box, by.x, by.y), isCopy: true });
    }
    this.#steadyMarks = this.#mayBeCopy
      ? sum(marks, ({ box }) => Number(isDistinctive(box) && rows.isCopy(box, STILL)))
      : 0;
    const isUnique = (object: SceneObject): boolean =>
      isDistinctive(object.box) && sizes.get(sizeOf(object))!.length <= 2;
    const open = marks.filter((object) => !found.of(object)).sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x);

    const unplaced = open.filter((object) =>
      isUnique(object) && !this.#placeKnown(object) && !this.#placeFar(object, 1200)
    );
    // What repeats goes by its neighbours, so those that have the nearest go first.
    const apart = new Map(
      open.filter((object) => !isUnique(object)).map((object) => [object, found.distanceToFound(object)]),
    );
    this.#fruitless = 0;
    unplaced.push(
      ...[...apart.keys()].sort((a, b) => apart.get(a)! - apart.get(b)!).filter((object) => !this.#placeNear(object)),
    );
    this.#fruitless = 0;
    for (const object of unplaced) {
      const isPlaced = found.of(object) || this.#place(object, this.#likely(object)) ||
        this.#likely(object).some((shift) => this.#shove(object, shift, true) || this.#evict(object, shift)) ||
        (isDistinctive(object.box) ? !isUnique(object) && this.#placeFar(object, 400) : this.#placeInRow(object));
      // An icon and its label are cut as one line, but need not go together.
      const parts = isPlaced ? [] : splitLine(found.source, object);
      for (const part of parts.length > 1 ? parts : []) this.#placeNear(part);
    }
  }

  /**
   * Looks for lines of the target in the source, where that was not cut into plain lines. So a text is found if either image
   * shows it clearly.
   */
  followBack(lines: SceneObject[]): void {
    const { found } = this, { source, target } = found, search = new MotionSearch(target, source, false);
    for (const line of lines.filter(({ box }) => isDistinctive(box))) {
      const { width, height } = line.box;
      const isPlain = (object: SceneObject): boolean =>
        object.kind === "text" && (object.spread <= 2 || found.of(object) !== undefined ||
          (Math.abs(Math.log(object.box.height / height)) < 0.4 &&
            Math.abs(object.box.width - width) < 0.5 * width + height));
      const placeUnder = ({ x, y }: Point): boolean => {
        const box = translate(line.box, x, y), object = virtualObject(source, box, line, target);
        if (!contains(fullBox(source.image), box) || source.grid.overlapping(grow(box, -2)).some(isPlain)) return false;
        const pair = this.#compare(object, { x: -x, y: -y });
        if (!pair || !(pair.isCopy || pair.fit)) return false;
        adoptLine(source, object);
        return this.#take(pair), true;
      };
      const likely = found.likelyShifts(line.box, "target").slice(0, 3);
      if (!likely.some(placeUnder) && line.spread > 2) search.near(line.box, likely[0]).some(placeUnder);
    }
  }
}
