import type { Box, Point } from "../image/box.ts";
import type { CauseKind } from "./cause.ts";
import type { ObjectKind } from "./segment/object.ts";

/** 0 is across and 1 is down. */
export type Axis = 0 | 1;

/** The earlier picture, or the later. */
export type Side = "source" | "target";

/** Where something shows in each image. In an image that lacks it, where it would be. */
export interface BoxPair {
  source: Box;
  target: Box;
  /** For other words: the part of `target` in which pixels differ, if it is the lesser part. */
  core?: Box;
  /** For `other`: it is where things lie otherwise, and they are among the moves. */
  isOfLayout?: boolean;
}

/** The edits that give the same words other shapes. */
export const RESTYLING_KINDS: ReadonlySet<CauseKind> = new Set(["font", "text-size", "text-weight", "letter-spacing"]);

/** What bounds a gap: an object beside it, the edge of the box that it is in, or the edge of the image. */
export type Bound = ObjectKind | "edge" | "page";

/** A cause before it is put into words. Lengths are in the compared pixels, and colours are packed pixels. */
export interface Edit {
  what: CauseKind;
  /** What kind of thing shows it. `area` is a place with no object. */
  subject: ObjectKind | "page" | "content" | "area";
  of?: "text" | "fill" | "border";
  axis?: Axis;
  from?: number;
  to?: number;
  places: BoxPair[];
  /** How much its values count when like edits are merged; 1 if absent. */
  weight?: number;
  /** For `space`: what is before and after the gap. */
  between?: [Bound, Bound];
  /** For `added` and `removed` boxes and rules: their colour. */
  color?: number;
  /** For `color`, and for a bare thing that came or went: what is behind it, in the source and in the target. */
  backdrops?: [number, number];
  /** For one that tells little more than that pixels differ: where those are, and by how much at most. */
  leftover?: BoxPair & { strength: number };
  /** For `moved`, how far. For others, how far they push what follows. */
  shift?: Point;
  /** It was measured over all of a border or a figure, which tells more than any small square of pixels can. */
  isSummed?: boolean;
  /** For a line that came or went: it is under or through words. */
  isUnderline?: boolean;
  /** For text: its glyphs were laid on each other, and some did not fit. */
  isOfGlyphs?: boolean;
  /** And all the others of its text did, but for a neighbour. A photograph's details would spoil more. */
  isOfOneGlyph?: boolean;
  faint?: boolean;
}

/** Whether an edit shows only in where things are. */
export function isOfLayout({ what }: Edit): boolean {
  return what === "space" || what === "line-height" || what === "alignment" || what === "moved";
}

export function isLength({ what }: Edit): boolean {
  return what === "space" || what === "size";
}
