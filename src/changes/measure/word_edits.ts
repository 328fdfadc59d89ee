// What differs between two settings of a text: its words, its style or its typeface.
import { median, sum } from "../../collections.ts";
import { area, bottomEdge, type Box, boxBetween, grow, intersect, translate, union } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import type { Edit, Place } from "../edit.ts";
import type { PatchJudge } from "../noise/patches.ts";
import { distinctShifts } from "../pair/pairing.ts";
import { isBeside } from "../pair/paragraphs.ts";
import type { Span } from "./strip.ts";
import { findRuns, type MeasuredWord, measureStyle, ratiosOf } from "./text_style.ts";
import { coarseness, isSame, OTHER_TYPEFACE, type PageText, sharesPixels } from "./page_text.ts";

const LEAST_WORD_LIMIT = 0.3;

function spanBox({ ink: { box, object }, from, to }: Span): Box {
  return boxBetween(box.x + from, object.box.y, box.x + to, bottomEdge(object.box));
}

export function placeOf(words: MeasuredWord[]): Place {
  const around = (side: "source" | "target", strokes: "a" | "b"): Box =>
    words.map((word) => word[side].length === 1 ? word[strokes].box : word[side].map(spanBox).reduce(union)).reduce(
      union,
    );
  return { source: around("source", "a"), target: around("target", "b") };
}

/** Cuts a list wherever `isBreak` says so of two neighbours. */
export function splitWhere<Item>(items: Item[], isBreak: (before: Item, after: Item) => boolean): Item[][] {
  const parts: Item[][] = [];
  items.forEach((item, i) => i > 0 && !isBreak(items[i - 1], item) ? parts.at(-1)!.push(item) : parts.push([item]));
  return parts;
}

export function startsLine(before: MeasuredWord, after: MeasuredWord, side: "source" | "target"): boolean {
  return !isBeside(before[side].at(-1)!.ink.object.box, after[side][0].ink.object.box);
}

/** Other letter shapes keep the lengths of the words in proportion, which other words do not. */
export function isOtherTypeface(words: MeasuredWord[]): boolean {
  const length = sum(words, ({ columns }) => columns), mismatch = median(words.map(({ mismatch }) => mismatch));
  if (length < 24 || sum(words, ({ mismatch, columns }) => mismatch > OTHER_TYPEFACE ? columns : 0) < 0.6 * length) {
    return false;
  }
  const stretches = words.map(({ a, b }) => Math.log(b.box.width / a.box.width)), usual = median(stretches);
  // Small, hinted text can mismatch as much, but it keeps its length.
  if (Math.abs(usual) < 0.035) return false;
  if (words.length >= 3) {
    return mismatch < 2.2 &&
      stretches.filter((stretch) => Math.abs(stretch - usual) < 0.15).length >= 0.7 * words.length;
  }
  // A word or two could also be others, unless the length changed too; or only bolder or spaced, which alters small shapes.
  const { cover, height } = ratiosOf(words), isSpaced = Math.abs(cover) < 0.12 && Math.abs(height) < 0.06;
  return !((mismatch < 0.85 && isSpaced) || (words.every(isSame) && Math.abs(cover - 2 * usual) > 0.25)) &&
    (words.every(isSame) ||
      (words.length > 1 && mismatch < 1.6 && Math.abs(usual) < 0.3 && words[0].letters >= 3));
}

/** A lone mark that is about square is an icon. */
function isIcon({ letters, a, b }: MeasuredWord): boolean {
  return letters === 1 &&
    [a, b].every(({ box }) => box.height >= 10 && box.width >= 0.88 * box.height && box.width <= 1.5 * box.height);
}

/** Whether a word's pixels are the same in both images, but for noise, where it went. */
function pixelsAgree({ a, b }: MeasuredWord, judge: PatchJudge): boolean {
  const shifts = distinctShifts(
    [Math.round, Math.trunc].map((whole) => ({ x: whole(b.x - a.x), y: whole(b.y - a.y) })),
  );
  // A speck that moved by a fraction of a pixel is drawn with other pixels altogether.
  const isSpeck = Math.min(a.box.height, b.box.height) <= 7 && (b.x !== a.x || b.y !== a.y) &&
    Math.abs(Math.log(b.mass / a.mass)) < 0.2 && Math.abs(Math.log(b.peak / a.peak)) < 0.16;
  const own = isSpeck ? judge.lenient() : judge;
  return shifts.some(({ x, y }) =>
    own.disagreeing(judge.shared(union(b.box, translate(a.box, x, y)), x, y), x, y, 1).length === 0
  );
}

/** Where only compression is between two images, how much of a word is in its place: its shape, or its colour too. */
function keptByCompression({ a, b }: MeasuredWord, page: PageText, judge: PatchJudge): "shape" | "all" | undefined {
  const { loss, colorFloor } = judge.noise, box = judge.shared(grow(union(a.box, b.box), 2), 0, 0);
  if (!page.isDrawnAlike || loss === 0 || area(box) === 0 || judge.widestGap(box, 0, 0) > colorFloor + 9 * loss) {
    return undefined;
  }
  return judge.meanGap(box, 0, 0) <= colorFloor + 0.5 * loss + 0.04 * a.peak ? "all" : "shape";
}

/** Within one rasteriser the pixels have the last word, and so they do for specks, which have no shape to speak of. */
function mayDiffer(word: MeasuredWord, page: PageText, judge: PatchJudge): boolean {
  const { a, b } = word, { foreign, loss } = judge.noise;
  const hasShape = Math.max(area(a.box), area(b.box)) > 48 && a.box.height > 5 && a.peak > 20 + 2 * loss;
  return keptByCompression(word, page, judge) !== "all" && ((foreign && hasShape) || !pixelsAgree(word, judge));
}

/** The words of a run that look much alike, and yet have another letter or stroke. */
function findOtherLetters(run: MeasuredWord[], page: PageText, judge: PatchJudge): MeasuredWord[] {
  const { noise } = judge, { cover, spread, width } = ratiosOf(run), isAligned = page.smoothing !== undefined;
  const isSetAlike = Math.abs(spread - page.bias.spread) < 0.15 && Math.abs(width) < 0.025;
  return run.filter((word) => {
    const { a, b, mismatch } = word;
    // Within one rasteriser, it kept most of its pixels and not its amount of ink.
    if (!noise.foreign && Math.abs(b.mass - a.mass) > 1.5 * a.peak && sharesPixels(word)) return true;
    if (!isSetAlike && !(isAligned && Math.abs(cover - page.bias.cover) < 0.15 && Math.abs(width) < 0.03)) {
      return false;
    }
    if (mismatch > Math.max(LEAST_WORD_LIMIT, noise.wordLimit * coarseness(word))) return true;
    // Where only compression or smoothing is between the two, a pixel is further off than that can take it.
    const stayed = Math.max(Math.abs(b.x - a.x), Math.abs(b.y - a.y)) < 1 && Math.abs(Math.log(b.peak / a.peak)) < 0.15;
    const share = page.isDrawnAlike && noise.loss > 0
      ? 0.4
      : isAligned && noise.foreign
      ? Math.max(0.55, 1.5 * page.smoothing!)
      : Infinity;
    return stayed && share < 1 &&
      judge.widestGap(judge.shared(b.box, 0, 0), 0, 0) > Math.max(8 * noise.loss, share * a.peak);
  });
}

/** An icon or a comma has too few pixels for its size and weight to be told from its blur, unless those pixels differ. */
function isOnlyRedrawn(run: MeasuredWord[], page: PageText, judge: PatchJudge): boolean {
  const [{ a, b, letters }] = run, { noise } = judge;
  if (run.every((word) => keptByCompression(word, page, judge))) return true;
  const isLarge = letters > 1 && a.box.height >= 18 && a.box.width > 1.6 * a.box.height;
  const isFew = sum(run, ({ a }) => a.box.width) < 2.5 * Math.max(8, a.box.height) ||
    run.every(({ a }) => a.box.height <= 6);
  if (isLarge || !isFew) return false;
  const isOnOtherColor = letters <= 2 && channelGap(a.background, b.background) > noise.colorFloor + 2;
  return isOnOtherColor || (noise.foreign && run.every((word) => pixelsAgree(word, judge)));
}

/** How a run of the same words is set otherwise. */
function findStyles(run: MeasuredWord[], page: PageText, judge: PatchJudge): Omit<Edit, "places">[] {
  const styles = measureStyle(run, page.bias, judge.noise),
    [{ a, mismatch }] = run,
    isLone = run.length === 1 && isIcon(run[0]);
  const isRedrawn = styles.length > 0 && isOnlyRedrawn(run, page, judge);
  // A lone icon with another shape is another icon, whatever that does to its size and weight.
  if (isLone && !isRedrawn && mismatch > 0.4 && styles.some(({ what }) => what === "text-weight")) {
    return [{ what: "picture", subject: "picture" }];
  }
  const isSolid = isLone && a.mass > 0.7 * a.peak * area(a.box);
  return styles.filter(({ what, from, to }) => !isRedrawn || (what === "color" && channelGap(from!, to!) > 48))
    .map((style) =>
      isSolid && style.what === "color" ? { ...style, of: "fill", subject: "picture" } : { ...style, subject: "text" }
    );
}

/** The columns in which two words that start in one place differ, as in the one figure of a number. */
function coreOf({ source, target }: Place, peak: number, judge: PatchJudge): Box | undefined {
  const [dx, dy] = [target.x - source.x, bottomEdge(target) - bottomEdge(source)], box = judge.shared(target, dx, dy);
  if (Math.abs(source.width - target.width) > 2) return undefined;
  const differs = (x: number): boolean =>
    judge.widestGap({ ...box, x, width: 1 }, Math.abs(dx) <= 1 ? 0 : dx, Math.abs(dy) <= 1 ? 0 : dy) > 0.45 * peak;
  const columns = Array.from({ length: box.width }, (_, i) => box.x + i).filter(differs);
  const core = columns.length > 0
    ? intersect(boxBetween(columns[0] - 1, box.y, columns.at(-1)! + 2, bottomEdge(box)), target)
    : target;
  return 2 * core.width <= target.width ? core : undefined;
}

/** The edits of a text, and for each word those that touch it. */
export function findWordEdits(words: MeasuredWord[], page: PageText, judge: PatchJudge): Map<MeasuredWord, Edit[]> {
  const edits = new Map(words.map((word): [MeasuredWord, Edit[]] => [word, []]));
  const record = (run: MeasuredWord[], edit: Omit<Edit, "places">): void => {
    for (const line of splitWhere(run, (before, after) => startsLine(before, after, "target"))) {
      const place = placeOf(line),
        placed = {
          ...edit,
          places: [edit.what === "text" ? { ...place, core: coreOf(place, line[0].a.peak, judge) } : place],
        };
      for (const word of line) edits.get(word)!.push(placed);
    }
  };
  if (
    isOtherTypeface(words) ||
    (page.isOtherTypeface && median(words.map(({ mismatch }) => mismatch)) > OTHER_TYPEFACE / 2)
  ) {
    record(words, { what: "font", subject: "text" });
    return edits;
  }
  const open = words.filter((word) => mayDiffer(word, page, judge)),
    others = new Set(open.filter((word) => !isSame(word)));
  for (const run of findRuns(open.filter(isSame), judge.noise)) {
    for (const word of findOtherLetters(run, page, judge)) others.add(word);
    const kept = run.filter((word) => !others.has(word));
    // Among other words, a short one can pass for the same by chance, and its measurements mean nothing.
    if (sum(kept, ({ letters }) => letters) < (others.size > 0 ? 4 : 1)) continue;
    for (const style of findStyles(kept, page, judge)) record(kept, style);
  }
  const isShortMatch = (word: MeasuredWord, i: number): boolean =>
    word.letters <= 3 && others.has(words[i - 1]) && others.has(words[i + 1]);
  const differing = new Set(words.filter((word, i) => others.has(word) || isShortMatch(word, i)));
  for (const run of splitWhere(words, (before, after) => differing.has(before) !== differing.has(after))) {
    const what = run.length === 1 && isIcon(run[0]) ? "picture" : "text";
    if (differing.has(run[0])) record(run, { what, subject: what });
  }
  return edits;
}
