// Only what differs is segmented. The rows far from any difference are cut out of both images, and what is found in the
// rest is put back in its place afterwards.
import type { Box } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import { type Image, pixelWords } from "../../image/image.ts";
import { isLikeNextRow, type RowSpans } from "../../pixels/row_spans.ts";
import { type Band, KeptRows } from "./kept_rows.ts";
import { findSplit, type Split } from "./split.ts";

/** Equal rows this near to a difference stay, for the objects around it, and since they may be equal by chance. */
export const CONTEXT_ROWS = 160;
/** Cutting is not worth a copy unless it saves this share of the rows. */
const LEAST_SAVING = 0.3;

/** Both images lose the same rows, so what lies in one band is as far apart as it was. */
export interface Bands {
  source: KeptRows;
  target: KeptRows;
  /** The row below which the two were compared with their bottoms together. */
  split: number;
}

/** Adds the blank rows beside those that differ, so that a gap is kept with what bounds it, however tall it is. */
function addBlankRows(differs: Uint8Array, image: Image): void {
  for (let y = 1; y < differs.length; y++) {
    if (differs[y - 1] > differs[y] && (y + 1 === differs.length || isLikeNextRow(image, y))) differs[y] = 1;
  }
  for (let y = differs.length - 2; y >= 0; y--) {
    if (differs[y + 1] > differs[y] && (y === 0 || isLikeNextRow(image, y - 1))) differs[y] = 1;
  }
}

/** The bands of the shorter image. */
function bandsAround({ row: split, differs }: Split, extra: number): Band[] {
  const bands: Band[] = [], rows = differs.length;
  for (let y = 0; y <= rows; y++) {
    if (differs[y] !== 1 && (extra === 0 || y !== rows)) continue;
    // In whole JPEG blocks, whose ringing is known by where they lie.
    const top = Math.max(0, y - CONTEXT_ROWS) & ~15, bottom = Math.min(rows, y + CONTEXT_ROWS + 16 & ~15);
    // Below the split, what stayed in its place differs twice, `extra` rows apart, and needs the rows between.
    const last = bands.at(-1), reach = CONTEXT_ROWS + (y > split ? extra : 0);
    if (last && top <= last.bottom + reach) last.bottom = bottom;
    else bands.push({ top, bottom });
  }
  return bands;
}

/** The bands of two images, if cutting them is worth it. */
export function findBands(source: Image, target: Image, spans: RowSpans, ignore: Box[]): Bands | undefined {
  if (source.width !== target.width) return undefined;
  const split = findSplit(source, target, spans, ignore);
  addBlankRows(split.differs, source.height < target.height ? source : target);
  const bands = bandsAround(split, Math.abs(target.height - source.height));
  const keep = ({ height }: Image): KeptRows => {
    const extra = height - split.differs.length;
    return new KeptRows(bands.map(({ top, bottom }) => ({
      top: top > split.row ? top + extra : top,
      bottom: bottom >= split.row ? bottom + extra : bottom,
    })));
  };
  const kept = { source: keep(source), target: keep(target), split: split.row };
  return kept.source.height <= (1 - LEAST_SAVING) * source.height ? kept : undefined;
}

function countEdges(words: Int32Array, row: number, width: number): number {
  let edges = 0;
  for (let at = row + 1; at < row + width; at++) {
    if (words[at] !== words[at - 1] && channelGap(words[at], words[at - 1]) > 48) edges++;
  }
  return edges;
}

/** Whether the rows that are cut out hold fine detail, such as text. Being equal, they show that one rasteriser drew both. */
export function leavesOutDetail(kept: KeptRows, image: Image): boolean {
  const words = pixelWords(image), { width, height } = image;
  for (let y = 0; y < height; y += 5) if (!kept.has(y) && countEdges(words, y * width, width) >= 24) return true;
  return false;
}
