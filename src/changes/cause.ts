import type { Box } from "../image/box.ts";

/** The kind of edit that a person would make. */
export type CauseKind =
  | "color"
  | "text-size"
  | "text-weight"
  | "letter-spacing"
  | "line-height"
  | "font"
  | "text"
  | "space"
  | "size"
  | "alignment"
  | "radius"
  | "shadow"
  | "opacity"
  | "gradient"
  | "picture"
  | "added"
  | "removed"
  | "moved"
  | "other";

/** One edit, however many places show it and however much it pushes about. */
export interface Cause {
  /** What was edited. */
  what: CauseKind;
  /** The source's value: `#rrggbb` for a colour, a keyword for an alignment, or else a length in the target's pixels. Absent when unsure. */
  from?: string | number;
  /** The target's value. */
  to?: string | number;
  /** For `color`: what has the colour. For `size`: `border` if the values are a line's thickness. */
  of?: "text" | "fill" | "border";
  /** For `space` and `size`: `x` is across and `y` is down. */
  axis?: "x" | "y";
  /** How many places show it. */
  count: number;
  /** Up to 8 of them, in the target's pixels. For `removed`, where the object would be. */
  places: Box[];
  /** The same in plain words. */
  description: string;
  /** Present when every pixel of it stays under the threshold. */
  faint?: true;
}

/** The source's boxes, lines of text and pictures. */
export interface ObjectCount {
  /** How many the source has. */
  total: number;
  /** How many of them the target has unchanged. */
  matching: number;
}
