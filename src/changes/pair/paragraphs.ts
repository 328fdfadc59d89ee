// Pairs the text that no single line matches: paragraphs that wrap anew, and lines with other words.
import { DisjointSets, sum } from "../../collections.ts";
import { area, bottomEdge, type Box, gapBetween, grow, intersect, rightEdge, translate } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { inkOf } from "../measure/ink.ts";
import { RESTYLED_WORD_LIMIT } from "../noise/model.ts";
import type { Scene, SceneObject } from "../segment/scene.ts";
import { boxAround, type Pair, type Pairing, type Side } from "./pairing.ts";

interface Block {
  lines: SceneObject[];
  box: Box;
  /** The length of its lines together, in standard deviations of their height. */
  length: number;
}

/** Longer text is paired a part at a time, which bounds the cost of aligning it. */
const MOST_LINES = 40;
const CANDIDATES = 4;

export function isBeside(a: Box, b: Box): boolean {
  return 2 * (Math.min(bottomEdge(a), bottomEdge(b)) - Math.max(a.y, b.y)) >= Math.min(a.height, b.height);
}

function inReadingOrder(lines: SceneObject[]): SceneObject[] {
  return lines.toSorted((a, b) => isBeside(a.box, b.box) ? a.box.x - b.box.x : a.box.y - b.box.y);
}

/** Whether two lines follow each other in one text. */
function areConsecutive(scene: Scene, a: SceneObject, b: SceneObject): boolean {
  const [own, other] = [a, b].map((line) => inkOf(scene, line).moments), sigma = Math.max(own.sigmaY, other.sigmaY);
  if (a.parent !== b.parent) return false;
  if (isBeside(a.box, b.box)) return gapBetween(a.box, b.box) <= 5 * sigma;
  const isShort = Math.min(a.box.width, b.box.width) < 20 * sigma;
  return a.box.x < rightEdge(b.box) && b.box.x < rightEdge(a.box) && Math.abs(own.y - other.y) <= 11 * sigma &&
    Math.min(own.sigmaY, other.sigmaY) >= (isShort ? 0.65 : 0.82) * sigma;
}

function findBlocks(pairing: Pairing, side: Side): Block[] {
  const scene = pairing[side], lines = pairing.unpaired(side).filter(({ kind }) => kind === "text");
  const grid = new BoxGrid<number>(scene.image), sets = new DisjointSets(lines.length);
  lines.forEach(({ box }, i) => grid.add(i, box));
  lines.forEach((line, i) => {
    for (const j of grid.overlapping(grow(line.box, 2 * line.box.height))) {
      if (areConsecutive(scene, line, lines[j])) sets.join(i, j);
    }
  });
  return sets.groups(lines).map(inReadingOrder).flatMap((all) =>
    Array.from(
      { length: Math.ceil(all.length / MOST_LINES) },
      (_, i) => all.slice(i * MOST_LINES, (i + 1) * MOST_LINES),
    )
  ).map((lines) => ({
    lines,
    box: boxAround(lines),
    length: sum(lines, (line) => line.box.width / inkOf(scene, line).moments.sigmaY),
  }));
}

/** The two as a pair, and the share of their text that is the same. */
function align(pairing: Pairing, own: Block[], others: Block[]): { pair: Pair; share: number } {
  const [source, target] = [own, others].map((blocks) => inReadingOrder(blocks.flatMap(({ lines }) => lines)));
  const words = pairing.words(source, target);
  const same = sum(words, ({ mismatch, columns }) => mismatch <= RESTYLED_WORD_LIMIT ? columns : 0);
  const [a, b] = [own, others].map((blocks) => sum(blocks, ({ length }) => length));
  return {
    pair: { source, target, isCopy: false, words },
    share: Math.min(1, a / b + 0.15) * same / (sum(words, ({ columns }) => columns) || 1),
  };
}

/** The blocks of both images that lie on each other, if the source's went where their neighbours did. */
function overlappingGroups(pairing: Pairing, own: Block[], others: Block[]): [Block[], Block[]][] {
  const grid = new BoxGrid<number>(pairing.target.image), sets = new DisjointSets(own.length + others.length);
  others.forEach(({ box }, j) => grid.add(j, box));
  own.forEach(({ box, lines }, i) => {
    for (const { x, y } of pairing.likelyShifts({ box, parent: lines[0].parent }, "source").slice(0, 3)) {
      const expected = translate(box, x, y);
      const found = grid.overlapping(expected).filter((j) =>
        3 * area(intersect(expected, others[j].box)) >= Math.min(area(expected), area(others[j].box))
      );
      for (const j of found) sets.join(i, own.length + j);
      if (found.length > 0) break;
    }
  });
  const isOwn = new Set(own);
  return sets.groups([...own, ...others]).filter((group) =>
    group.length > 1 && sum(group, ({ lines }) => lines.length) <= 3 * MOST_LINES
  )
    .map((group) => [group.filter((block) => isOwn.has(block)), group.filter((block) => !isOwn.has(block))]);
}

function pairInPlace(pairing: Pairing, leastShare: number, checkpoint: () => void): void {
  for (
    const [own, others] of overlappingGroups(pairing, findBlocks(pairing, "source"), findBlocks(pairing, "target"))
  ) {
    checkpoint();
    const { pair, share } = align(pairing, own, others);
    if (share >= leastShare && pair.words!.length > 0) pairing.add(pair);
  }
}

/** Pairs text that has most of its words in common, in place or else at any distance. */
export function pairParagraphs(pairing: Pairing, checkpoint: () => void): void {
  pairInPlace(pairing, 0.85, checkpoint);
  const others = findBlocks(pairing, "target");
  const found = findBlocks(pairing, "source").filter(({ length }) => length >= 30).flatMap((block) => {
    checkpoint();
    const [{ x, y }] = pairing.likelyShifts({ box: block.box, parent: block.lines[0].parent }, "source");
    const unlike = (other: Block): number => Math.abs(Math.log(other.length / block.length));
    const cost = (other: Block): number =>
      600 * unlike(other) + Math.hypot(other.box.x - block.box.x - x, other.box.y - block.box.y - y);
    return others.filter((other) => unlike(other) < 0.5).sort((a, b) => cost(a) - cost(b)).slice(0, CANDIDATES)
      .map((other) => ({ ...align(pairing, [block], [other]), cost: cost(other) }));
  });
  for (const { pair, share } of found.sort((a, b) => b.share - a.share + (a.cost - b.cost) / 4000)) {
    if (share >= 0.55 && !pairing.of(pair.source[0]) && !pairing.of(pair.target[0])) pairing.add(pair);
  }
}

/** Pairs text with whatever text stands in its place. */
export function pairReplacedText(pairing: Pairing, checkpoint: () => void): void {
  pairInPlace(pairing, 0, checkpoint);
}
