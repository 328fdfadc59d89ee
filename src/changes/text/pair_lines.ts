// Pairs the text that is not in the target as it is: lines in another style, paragraphs that wrap anew, and other words.
import { DisjointSets, sum } from "../../collections.ts";
import {
  area,
  bottomEdge,
  type Box,
  boxBetween,
  gapBetween,
  grow,
  overlapCoefficient,
  overlaps,
  type Point,
  rightEdge,
  subtract,
  translate,
} from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { sizeChange, toEdges } from "../../image/edges.ts";
import { channelGap } from "../../image/color.ts";
import { boxAround, type Correspondence, isCopy, type Pair } from "../motion/correspondence.ts";
import { PARAMETERS } from "../parameters.ts";
import type { SceneObject } from "../segment/object.ts";
import type { Raster } from "../segment/scene.ts";
import { fitLine } from "./glyphs.ts";
import { inkOf } from "./ink.ts";
import { lookDistance } from "./look.ts";
import { cutLine } from "./split_line.ts";
import { pairWords } from "./words.ts";

interface TextBlock {
  lines: SceneObject[];
  box: Box;
  /** The length of its lines together, in standard deviations of their height. */
  length: number;
}

/** Longer text is paired a part at a time, which bounds the cost of aligning it. In the units of a block's length. */
const LONGEST_BLOCK = 1500;
/** How many lines or blocks are aligned with each, and how unlike they may look. */
const CANDIDATES = 3, LEAST_LIKE = 0.3;
/** The same words on another ground look no more unlike than this. */
const TWIN = 0.05;
/** How far from where its neighbours say a line is looked for, in heights of itself: at first, and at last. */
const NEAR = 4, FAR = 40;
const UNLIKE_AREAS = 50;
/** No shade or stripe of one surface is this many levels from another. */
const OTHER_GROUND = 48;

export function isBeside(a: Box, b: Box): boolean {
  return 2 * (Math.min(bottomEdge(a), bottomEdge(b)) - Math.max(a.y, b.y)) >= Math.min(a.height, b.height);
}

function inReadingOrder(lines: SceneObject[]): SceneObject[] {
  return lines.toSorted((a, b) => isBeside(a.box, b.box) ? a.box.x - b.box.x : a.box.y - b.box.y);
}

/** Whether two lines follow each other in one text. */
function areConsecutive(scene: Raster, a: SceneObject, b: SceneObject): boolean {
  const [own, other] = [a, b].map((line) => inkOf(scene, line).moments), sigma = Math.max(own.sigmaY, other.sigmaY);
  if (a.parent !== b.parent && a.spread + b.spread === 0) return false;
  if (isBeside(a.box, b.box)) return gapBetween(a.box, b.box) <= 5 * sigma;
  const isShort = Math.min(a.box.width, b.box.width) < 20 * sigma;
  return a.box.x < rightEdge(b.box) && b.box.x < rightEdge(a.box) &&
    Math.abs(own.y - other.y) <= PARAMETERS.widestPitch * sigma &&
    Math.min(own.sigmaY, other.sigmaY) >= (isShort ? 0.65 : 0.82) * sigma;
}

function findBlocks(raster: Raster, lines: SceneObject[]): TextBlock[] {
  const grid = new BoxGrid<number>(raster.image), sets = new DisjointSets(lines.length), blocks: TextBlock[] = [];
  lines.forEach(({ box }, i) => grid.add(i, box));
  lines.forEach((line, i) => {
    for (const j of grid.overlapping(grow(line.box, 2 * line.box.height))) {
      if (areConsecutive(raster, line, lines[j])) sets.join(i, j);
    }
  });
  for (const group of sets.groups(lines)) {
    inReadingOrder(group).forEach((line, i) => {
      const length = line.box.width / inkOf(raster, line).moments.sigmaY;
      if (i === 0 || blocks.at(-1)!.length + length > LONGEST_BLOCK) {
        blocks.push({ lines: [], box: line.box, length: 0 });
      }
      const block = blocks.at(-1)!;
      block.lines.push(line), block.length += length, block.box = boxAround([block, line]);
    });
  }
  return blocks;
}

/** Some lines of each image as a pair, and the share of their text that is the same. */
interface AlignedLines {
  pair: Pair;
  share: number;
}

export class LinePairer {
  readonly #free: Set<SceneObject>;
  /** By the boxes of the lines. A later pass asks again for most of what an earlier one refused. */
  readonly #alignments = new Map<string, AlignedLines>();

  /** `fresh` are the target's lines that no line of the source was found in. */
  constructor(private readonly found: Correspondence, fresh: SceneObject[], private readonly checkpoint: () => void) {
    this.#free = new Set(fresh);
  }

  #open(): SceneObject[] {
    return this.found.source.objects.filter((object) => object.kind === "text" && !this.found.of(object));
  }

  #shiftsOf(box: Box, { parent }: SceneObject): Point[] {
    return this.found.likelyShifts(box, "source", parent).slice(0, 3);
  }

  #align(objects: SceneObject[], others: SceneObject[], mustBeSame: boolean = false): AlignedLines {
    const key = JSON.stringify([mustBeSame, ...[objects, others].map((lines) => lines.map(({ box }) => box))]);
    if (!this.#alignments.has(key)) this.#alignments.set(key, this.#measure(objects, others, mustBeSame));
    return this.#alignments.get(key)!;
  }

  #measure(objects: SceneObject[], others: SceneObject[], mustBeSame: boolean): AlignedLines {
    const { source, target } = this.found,
      [own, other] = [objects.map((line) => inkOf(source, line)), others.map((line) => inkOf(target, line))];
    this.checkpoint();
    const words = pairWords(own, other, mustBeSame),
      [a, b] = [own, other].map((inks) => sum(inks, ({ box, moments }) => box.width / moments.sigmaY));
    const same = sum(words, ({ mismatch, columns }) => mismatch <= PARAMETERS.restyledWordLimit ? columns : 0);
    return {
      pair: { objects, others, words, source: boxAround(objects), target: boxAround(others) },
      share: words.length === 0 ? -1 : Math.min(1, a / b + 0.15) * same / sum(words, ({ columns }) => columns),
    };
  }

  /** For lines whose words say little. Those that have another place and lie on another colour too are two things. */
  #mayBeOne(own: SceneObject[], others: SceneObject[]): boolean {
    const [a, b] = [own, others].map(boxAround);
    return channelGap(own[0].color, others[0].color) <= OTHER_GROUND || own[0].spread > 2 ||
      this.#shiftsOf(a, own[0]).some(({ y }) => Math.abs(a.y + y - b.y) <= 0.2 * a.height + 1);
  }

  #take(pair: Pair): void {
    for (const line of pair.others!) this.#free.delete(line);
    this.found.add(pair);
  }

  /** Pairs lines that have the same words. Each pair says where to look for the next. */
  #pairSameLines(reach: number): void {
    const { source, target } = this.found, grid = BoxGrid.of(target.image, this.#free);
    for (const line of inReadingOrder(this.#open())) {
      const { box } = line, isShort = box.width < 3 * box.height, unit = Math.max(12, box.height);
      const mayHaveTwin = line.spread > 2 && box.width >= 2 * box.height;
      const room = Math.min(isShort && !mayHaveTwin ? NEAR : FAR, reach) * unit;
      const places = this.#shiftsOf(box, line).map(({ x, y }) => translate(box, x, y));
      const apart = (other: Box): number =>
        Math.min(...places.map((place, rank) => rank + gapBetween(place, other) / 2 + Math.abs(place.y - other.y)));
      const near = [...new Set(places.flatMap((place) => grid.overlapping(grow(place, 2 * room, room))))].filter((
        other,
      ) => this.#free.has(other));
      // A short line is like many others. On a texture it cannot be known by its pixels, but can by its size and look.
      const isNear = (other: SceneObject): boolean =>
        places.some((place) => overlaps(grow(place, 2 * NEAR * unit, NEAR * unit), other.box));
      const isTwin = (other: SceneObject): boolean =>
        mayHaveTwin && sizeChange(toEdges(box), toEdges(other.box)) <= 2 &&
        lookDistance(source, line, target, other) <= TWIN;
      const candidates = near.filter((other) =>
        !isShort || isTwin(other) || (isNear(other) && this.#mayBeOne([line], [other]))
      ).map((
        other,
      ) => ({ other, look: lookDistance(source, line, target, other) })).filter((
        { look },
      ) => look <= LEAST_LIKE)
        .map(({ other, look }) => ({ other, cost: 150 * look + apart(other.box) })).sort((a, b) => a.cost - b.cost);
      for (const { other } of candidates.slice(0, CANDIDATES)) {
        const { pair, share } = this.#align([line], [other], true);
        if (share < 1) continue;
        this.#take(pair);
        break;
      }
    }
  }

  /** Pairs the blocks that lie on each other, if the source's went where their neighbours did. */
  #pairInPlace(leastShare: number, blocksOf: (raster: Raster, lines: SceneObject[]) => TextBlock[]): void {
    const { source, target } = this.found,
      own = blocksOf(source, this.#open()),
      others = blocksOf(target, [...this.#free]);
    const grid = new BoxGrid<number>(target.image),
      sets = new DisjointSets(own.length + others.length),
      isOwn = new Set(own);
    others.forEach(({ box }, j) => grid.add(j, box));
    own.forEach(({ box, lines }, i) => {
      for (const { x, y } of this.#shiftsOf(box, lines[0])) {
        const expected = translate(box, x, y),
          under = grid.overlapping(expected).filter((j) => 3 * overlapCoefficient(expected, others[j].box) >= 1);
        for (const j of under) sets.join(i, own.length + j);
        if (under.length > 0) break;
      }
    });
    for (
      const group of sets.groups([...own, ...others]).filter((group) =>
        group.length > 1 && sum(group, ({ length }) => length) <= 3 * LONGEST_BLOCK
      )
    ) {
      const [a, b] = [true, false].map((side) =>
        inReadingOrder(group.flatMap((block) => isOwn.has(block) === side ? block.lines : []))
      );
      // A speck where a heading was is no other setting of it.
      const areas = [a, b].map((lines) => area(boxAround(lines)));
      if (Math.max(...areas) > UNLIKE_AREAS * Math.min(...areas)) continue;
      const { pair, share } = this.#align(a, b);
      if (share >= leastShare && (share >= 0.5 || this.#mayBeOne(a, b))) this.#take(pair);
    }
  }

  /** Pairs blocks that have most of their words in common, though their neighbours say otherwise. */
  #pairStrayBlocks(): void {
    const { source, target } = this.found, grid = BoxGrid.of(target.image, findBlocks(target, [...this.#free]));
    const aligned = findBlocks(source, this.#open()).filter(({ length }) => length >= 30).flatMap((block) => {
      const [{ x, y }] = this.#shiftsOf(block.box, block.lines[0]), expected = translate(block.box, x, y);
      const unlike = (other: TextBlock): number => Math.abs(Math.log(other.length / block.length));
      const cost = (other: TextBlock): number =>
        600 * unlike(other) + Math.hypot(other.box.x - expected.x, other.box.y - expected.y);
      return grid.overlapping(grow(expected, 600)).filter((other) => unlike(other) < 0.4).sort((a, b) =>
        cost(a) - cost(b)
      ).slice(0, block.length > LONGEST_BLOCK / 2 ? 1 : CANDIDATES)
        .map((other) => ({ ...this.#align(block.lines, other.lines), cost: cost(other) }));
    });
    for (const { pair, share } of aligned.sort((a, b) => b.share - a.share + (a.cost - b.cost) / 4000)) {
      if (share >= 0.55 && !this.found.of(pair.objects[0]) && this.#free.has(pair.others![0])) this.#take(pair);
    }
  }

  /** Pairs the start of a line whose last words are gone, which leaves those with no partner. */
  #pairShortenedLines(): void {
    const { source, target } = this.found, grid = BoxGrid.of(target.image, this.#free);
    for (const line of this.#open()) {
      const [by] = this.#shiftsOf(line.box, line), expected = translate(line.box, by.x, by.y);
      const [other, ...more] = grid.overlapping(expected).filter((each) =>
        this.#free.has(each) && isBeside(each.box, expected)
      );
      if (!other || more.length > 0 || other.box.width > expected.width - 2 * expected.height) continue;
      const start = { ...translate(other.box, -by.x, -by.y), x: line.box.x },
        shift = { ...by, x: other.box.x - start.x };
      if (Math.abs(shift.x - by.x) > 2) continue;
      // The blank after it must be the source's too.
      const isSame = isCopy(source, target, grow(start, 3, 0), shift);
      const fit = isSame ? undefined : fitLine(source, grow(start, 3, 0), target, shift, {
        isTextured: line.spread > 2,
        isHinted: true,
        mustFit: true,
      });
      if (!isSame && !fit?.glyphs.every(({ misfit }) => misfit <= PARAMETERS.lineLimit)) continue;
      const [kept] = cutLine(source, line, [
        start,
        boxBetween(rightEdge(start) + 3, line.box.y, rightEdge(line.box), bottomEdge(line.box)),
      ]);
      this.#take({ objects: [kept], others: [other], source: start, target: other.box, isCopy: isSame, fit });
    }
  }

  run(): void {
    this.#pairSameLines(NEAR);
    this.#pairInPlace(0.85, findBlocks);
    this.#pairStrayBlocks();
    this.#pairSameLines(FAR);
    this.#pairShortenedLines();
    this.#pairInPlace(0, findBlocks);
    this.#pairInPlace(0, (_, lines) => lines.map((line) => ({ lines: [line], box: line.box, length: 0 })));
  }
}

/** The parts of the target's lines in which nothing of the source was found. */
export function freeLines(found: Correspondence, objects: SceneObject[]): SceneObject[] {
  return objects.filter(({ kind }) => kind === "text").flatMap((line) => {
    const taken = found.overlapping("target", line.box).filter(({ target }) => isBeside(target, line.box)).map((
      { target },
    ) => ({ ...grow(target, 1), y: line.box.y, height: line.box.height }));
    if (taken.length === 0) return line;
    const { peaks, box } = inkOf(found.target, line),
      isInked = (peak: number): boolean => peak > 0.25 * Math.max(...peaks);
    return subtract(line.box, taken).flatMap((part) => {
      const own = peaks.subarray(part.x - box.x, rightEdge(part) - box.x),
        [first, last] = [own.findIndex(isInked), own.findLastIndex(isInked)];
      return last - first >= 2 ? { ...line, box: { ...part, x: part.x + first, width: last - first + 1 } } : [];
    });
  });
}
