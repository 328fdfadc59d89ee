import type { Edges } from "../image/edges.ts";
import type { Edit } from "./edit.ts";
import type { ObjectKind, SceneObject } from "./segment/object.ts";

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
  /** To a fraction of a pixel. */
  source: Edges;
  target: Edges;
  /** Which edges are sharp in both images. The others say nothing about layout. */
  sharp: boolean[];
  /** How far off its edges may be measured. */
  slack: number;
  /** Its objects in the source. */
  objects: SceneObject[];
  /** What differs in the thing itself, apart from its place and the size of a box. */
  edits: Edit[];
  text?: TextMetrics;
  /** It is a paragraph whose lines break at other words. */
  wrapsAnew?: boolean;
  /** Why it does, unless an edit around it gave it other room. */
  wrapping?: Edit;
}

export const ALL_SHARP: Match["sharp"] = [true, true, true, true];

export const NONE_SHARP: Match["sharp"] = [false, false, false, false];
