// A line under or through a word. Glyphs are fitted without it, since each program puts it on another row.
import { quantile } from "../../collections.ts";
import { bottomEdge, type Box, fullBox, intersect, translate, union } from "../../image/box.ts";
import { lossyGap } from "../../image/color.ts";
import { Scratch } from "../../image/scratch.ts";
import type { Edit, Side } from "../edit.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import { splitWhere, startsLine } from "./measure_words.ts";
import type { Strokes } from "./strokes.ts";
import type { MeasuredWord } from "./style.ts";

/** The share of a word's length that an underline may skip around descenders, and the share that says there is none. */
const SKIPPED = 0.2, LACKING = 0.35;
/** The share that a line through it may lack, at its two ends. */
const UNBROKEN = 0.04;
const GAPS = new Scratch();

/** The ink in one row of a word, as shares of a stroke: what most of its length has, and the mean. */
function inkAlong(
  { image, packed }: Raster,
  { box, background, peak }: Strokes,
  y: number,
  bare: number = SKIPPED,
): { most: number; mean: number } {
  const { x, width, height } = intersect({ ...box, y, height: 1 }, fullBox(image)), at = y * image.width + x;
  if (width * height === 0) return { most: 0, mean: 0 };
  const gaps = GAPS.floats(width);
  let total = 0;
  for (let i = 0; i < width; i++) {
    total += gaps[i] = packed[at + i] === background ? 0 : lossyGap(packed[at + i], background);
  }
  const mean = total / width / peak;
  return { most: mean > 0.1 ? quantile(gaps, bare) / peak : 0, mean };
}

/** The row of a line that `own` has under a word, and `other` has nowhere near. */
function loneLine([own, other]: Raster[], [word, plain]: Strokes[]): Box | undefined {
  const { box } = word, reach = 2 + (box.height >> 3), { underlineLevel, underlineRatio } = PARAMETERS;
  for (let y = box.y + Math.round(0.7 * box.height); y < bottomEdge(box) + 2 * reach; y++) {
    const { most } = inkAlong(own, word, y);
    // The feet of bold letters stand in a row too, but no row above them is bare.
    const isClear = (by: number): boolean => inkAlong(own, word, y + by).mean < underlineRatio * most;
    if (most < underlineLevel || !isClear(-1) || !isClear(reach)) continue;
    // Between pixels it is spread over two rows.
    const there = y + plain.box.y - box.y - reach,
      levels = Array.from({ length: 2 * reach + 2 }, (_, i) => inkAlong(other, plain, there + i, LACKING).most);
    if (levels.every((level, i) => level + (levels[i + 1] ?? 0) < underlineRatio * most)) {
      return { ...box, y, height: 1 };
    }
  }
}

/** The row of a line that `own` has right through a word, where `other` has gaps between the letters in every row. */
function strikeThrough([own, other]: Raster[], [word, plain]: Strokes[]): Box | undefined {
  const rowsOf = ({ box: { y, height } }: Strokes): number[] =>
    Array.from({ length: Math.ceil(height / 2) }, (_, i) => y + (height >> 2) + i);
  const y = rowsOf(word).find((row) => inkAlong(own, word, row, UNBROKEN).most >= PARAMETERS.underlineLevel);
  const isLone = y !== undefined &&
    rowsOf(plain).every((row) => inkAlong(other, plain, row, SKIPPED / 2).most < PARAMETERS.underlineRatio / 2);
  return isLone ? { ...word.box, y, height: 1 } : undefined;
}

function underlineEdit({ source, target }: Record<Side, Raster>, word: MeasuredWord): Edit | undefined {
  const { a, b, source: [{ ink }] } = word,
    { width, height } = a.box,
    [dx, dy] = [b.box.x - a.box.x, b.box.y - a.box.y];
  const isLikeWord = word.source.length + word.target.length === 2 && Math.abs(b.box.width - width) <= 0.5 * height;
  if (!isLikeWord || ink.object.spread > 2 || width < 2 * height || height < 7) return undefined;
  const lineOf = (images: Raster[], words: Strokes[]): Box | undefined =>
    loneLine(images, words) ?? strikeThrough(images, words);
  const added = lineOf([target, source], [b, a]), line = added ?? lineOf([source, target], [a, b]);
  if (!line) return undefined;
  const place = added
    ? { source: translate(line, -dx, -dy), target: line }
    : { source: line, target: translate(line, dx, dy) };
  return { what: added ? "added" : "removed", subject: "rule", isUnderline: true, places: [place], isSummed: true };
}

/** The edits of a text's words, with a line that came or went in place of what its ink was taken for. */
export function withUnderlines(
  images: Record<Side, Raster>,
  edits: Map<MeasuredWord, Edit[]>,
): Map<MeasuredWord, Edit[]> {
  const rules = new Map([...edits.keys()].map((word) => [word, underlineEdit(images, word)]));
  const ruled = [...rules.keys()].filter((word) => rules.get(word));
  const mistaken = new Set(ruled.flatMap((word) => edits.get(word)!).filter(({ what }) => what !== "color"));
  for (const [word, own] of edits) edits.set(word, own.filter((edit) => !mistaken.has(edit)));
  for (const run of splitWhere(ruled, (before, after) => startsLine(before, after, "target"))) {
    const places = run.map((word) => rules.get(word)!.places[0]);
    const [source, target] = (["source", "target"] as const).map((side) =>
      places.map((place) => place[side]).reduce(union)
    );
    const edit = { ...rules.get(run[0])!, places: [{ source, target }] };
    for (const word of run) edits.get(word)!.push(edit);
  }
  return edits;
}
