import { bottomEdge, type Box, boxBetween, rightEdge } from "../../image/box.ts";
import type { Edit } from "../edit.ts";
import type { ObjectKind, SceneObject } from "../segment/scene.ts";

/** Left, top, right and bottom, to a fraction of a pixel. So axis `a` has its edges at `a` and `a + 2`. */
export type Edges = [number, number, number, number];

export interface TextMetrics {
  /** The source's font size, roughly. */
  em: number;
  /** The target's font size over the source's. */
  ratio: number;
  /** The baselines of the first and last line, in the source. */
  baselines: () => [number, number];
  /** How far its strokes stand out, in the source. */
  tone: () => number;
}

/** A thing that both images have: a box, a picture, a rule, a paragraph or a piece of a line that moved as one. */
export interface Match {
  kind: ObjectKind;
  source: Edges;
  target: Edges;
  /** Which edges are sharp in both images. The others say nothing about layout. */
  sharp: [boolean, boolean, boolean, boolean];
  /** How far off its edges may be measured. */
  slack: number;
  /** Its objects in the source. */
  objects: SceneObject[];
  /** What differs in the thing itself, apart from its place and the size of a box. */
  edits: Edit[];
  /** Its pixels have been judged, so they need no other explanation. */
  isJudged: boolean;
  text?: TextMetrics;
}

export const ALL_SHARP: Match["sharp"] = [true, true, true, true];

export const NONE_SHARP: Match["sharp"] = [false, false, false, false];

export function toEdges(box: Box): Edges {
  return [box.x, box.y, rightEdge(box), bottomEdge(box)];
}

export function toBox([left, top, right, bottom]: Edges): Box {
  return boxBetween(Math.round(left), Math.round(top), Math.round(right), Math.round(bottom));
}

export function shiftEdges([left, top, right, bottom]: Edges, x: number, y: number): Edges {
  return [left + x, top + y, right + x, bottom + y];
}
