// One edit often shows as several regions: the words of a line, the lines of a paragraph. This joins them.
import { area, bottomEdge, type Box, contains, gapBetween, grow, rightEdge, union } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import { joinCorners } from "./corners.ts";
import type { Changed, Edit, Moved, Recolored } from "./edit.ts";

/** Nothing taller is taken for a line of text. */
const TALLEST_LINE = 100;

function sharedRows(a: Box, b: Box): number {
  return Math.min(bottomEdge(a), bottomEdge(b)) - Math.max(a.y, b.y);
}

function onOneLine(a: Box, b: Box): boolean {
  const height = Math.max(a.height, b.height);
  return height <= TALLEST_LINE && 2 * sharedRows(a, b) >= Math.min(a.height, b.height) &&
    gapBetween(a, b) <= Math.max(24, 1.5 * height);
}

function inOneBlock(a: Box, b: Box): boolean {
  const stacked = Math.min(rightEdge(a), rightEdge(b)) > Math.max(a.x, b.x);
  return onOneLine(a, b) || gapBetween(a, b) <= (stacked ? Math.max(12, Math.min(24, a.height, b.height)) : 8);
}

function nested(a: Box, b: Box): boolean {
  return contains(grow(a, 2), b) || contains(grow(b, 2), a);
}

function joinRecolored(a: Recolored, b: Recolored, box: Box): Edit | undefined {
  const strength = (edit: Recolored): number => channelGap(edit.from, edit.to);
  const apart = Math.max(channelGap(a.from, b.from), channelGap(a.to, b.to));
  if (a.form === "fill" && b.form === "fill") {
    // Two buttons side by side are two edits, though one token made both.
    return apart <= 3 && gapBetween(a.box, b.box) <= 2 ? { ...a, box } : undefined;
  }
  // Thin strokes never reach their full colour, so the strongest reading is the truest.
  if (apart > Math.max(strength(a), strength(b)) / 2 || !inOneBlock(a.box, b.box)) return undefined;
  const [larger, stronger] = [area(a.box) >= area(b.box) ? a : b, strength(a) >= strength(b) ? a : b];
  const { from, to } = larger.form === "ink" ? stronger : larger;
  return { ...larger, from, to, box };
}

/** Neighbouring words that each moved a little further along their line are spaced differently. */
function joinDrift(a: Moved, b: Moved, box: Box): Edit | undefined {
  const alike = Math.max(a.box.height, b.box.height) <= 1.5 * Math.min(a.box.height, b.box.height);
  const along = Math.max(Math.abs(a.dy), Math.abs(b.dy)) <= 1 && Math.abs(a.dx - b.dx) <= 3;
  if (!alike || !along || a.edge || b.edge || !onOneLine(a.box, b.box)) return undefined;
  return { kind: "changed", box, looksLike: "spacing", drift: Math.max(Math.abs(a.dx), Math.abs(b.dx)) };
}

/** A glyph or two that another kind happens to fit, or words that a longer or shorter text adds, drops or pushes along. */
function isPartOfLine(part: Edit, line: Box): boolean {
  const tallest = part.kind === "moved" ? Math.max(1.5 * line.height + 4, 24) : 1.5 * line.height + 4;
  const isPresence = part.kind === "added" || part.kind === "removed";
  // Where text wraps anew, the gaps between moves cut through its lines.
  if (
    isPresence && part.displacing && part.box.height <= 24 && line.height <= TALLEST_LINE &&
    gapBetween(part.box, line) <= 2
  ) {
    return part.box.width <= 1.5 * line.width;
  }
  if (!onOneLine(part.box, line) || part.box.height > tallest) return false;
  if (isPresence) return part.box.width < 16 * line.height;
  return (part.kind === "moved" && Math.abs(part.dy) <= Math.min(1, Math.abs(part.dx) / 2)) ||
    part.box.width <= 1.5 * line.height;
}

function join(a: Edit, b: Edit): Edit | undefined {
  const box = union(a.box, b.box), faint = a.faint && b.faint;
  if (a.kind === "recolored" && b.kind === "recolored") return joinRecolored(a, b, box);
  if (a.kind === "moved" && b.kind === "moved") {
    if (a.dx !== b.dx || a.dy !== b.dy) return joinDrift(a, b, box);
    const near = gapBetween(a.box, b.box) <= Math.max(32, Math.min(a.box.height, b.box.height));
    const flows = a.dx === 0 && Math.max(a.box.height, b.box.height) > TALLEST_LINE;
    // The two ends of a wide, plain box.
    const ends = sharedRows(a.box, b.box) >= 0.8 * box.height &&
      (a.edge || b.edge || Math.min(a.box.width, b.box.width) <= 12);
    return near || flows || ends
      ? { ...a, box, faint, edge: a.edge && b.edge, cropped: a.cropped || b.cropped }
      : undefined;
  }
  if ((a.kind === "added" || a.kind === "removed") && a.kind === b.kind) {
    if (a.beyond || b.beyond) return undefined;
    const oneRow = a.displacing && b.displacing && sharedRows(a.box, b.box) > 0;
    const unlike = a.color !== undefined && b.color !== undefined && channelGap(a.color, b.color) > 32 &&
      gapBetween(a.box, b.box) > 8 && Math.min(a.box.height, b.box.height) > 16;
    if (!oneRow && (unlike || !inOneBlock(a.box, b.box))) return undefined;
    const larger = area(a.box) >= area(b.box) ? a : b;
    const color = area(larger.box) >= 0.6 * area(box) ? larger.color : undefined;
    return { kind: a.kind, box, faint, color, displacing: a.displacing || b.displacing };
  }
  if (a.kind === "changed" && b.kind === "changed") {
    const isText = (edit: Changed): boolean => !edit.looksLike || edit.looksLike === "spacing";
    if (a.looksLike !== b.looksLike && !(isText(a) && isText(b))) return undefined;
    const larger = area(a.box) >= area(b.box) ? a : b, drift = Math.max(a.drift ?? 0, b.drift ?? 0);
    return nested(a.box, b.box) || inOneBlock(a.box, b.box) ? { ...larger, box, faint, drift } : undefined;
  }
  const [whole, part] = a.kind === "changed" ? [a, b] : [b, a];
  if (whole.kind !== "changed") return undefined;
  if (
    whole.looksLike === "spacing" && part.kind === "moved" && Math.abs(part.dy) <= 1 && onOneLine(part.box, whole.box)
  ) {
    return { ...whole, box, drift: Math.max(whole.drift ?? 0, Math.abs(part.dx)) };
  }
  if ((whole.looksLike && whole.looksLike !== "spacing") || !isPartOfLine(part, whole.box)) return undefined;
  return { ...whole, box, faint };
}

/** Joins edits that belong together. There are at most a few hundred, so every pair is tried. */
export function mergeEdits(edits: Edit[]): Edit[] {
  const merged: Edit[] = [];
  for (let edit of joinCorners(edits)) {
    for (let i = 0; i < merged.length; i++) {
      const joined = join(merged[i], edit);
      if (!joined) continue;
      edit = joined;
      merged.splice(i, 1);
      i = -1;
    }
    merged.push(edit);
  }
  return merged;
}
