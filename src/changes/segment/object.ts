// The things that an image is cut into.
import { type Box, contains, grow } from "../../image/box.ts";
import type { Frame } from "./frames.ts";
import type { Surface } from "./surfaces.ts";

/** Small icons count as text, as they do in a line of it. */
export type ObjectKind = "box" | "text" | "picture" | "rule";

export interface SceneObject {
  kind: ObjectKind;
  box: Box;
  /** A box's fill, or else the colour behind the object. */
  color: number;
  /** How far that colour varies, as in a gradient. */
  spread: number;
  /** False if its box is not its true outline: what shows of a backdrop, or the pieces of a photograph. */
  regular: boolean;
  /** For a box, how many marks on it are of its texture. */
  details?: number;
  /** Its colour, if it was found by that on a photograph. */
  paint?: number;
  /** For a box that is only its border. */
  frame?: Frame;
  parent?: SceneObject;
  children: SceneObject[];
}

/** A smooth region whose colours spread this far is no fill. */
export const PHOTOGRAPH_SPREAD = 8;

export function createObject(
  kind: ObjectKind,
  { box, color, spread, regular, details }: Surface,
  parent?: SceneObject,
): SceneObject {
  return { kind, box, color, spread, regular, details, parent, children: [] };
}

/** Whether a surface varies too much for what interrupts it to be told by that. */
export function isTextured({ kind, spread, box }: SceneObject): boolean {
  return Math.min(box.width, box.height) >= 24 && (kind === "picture" || (kind === "box" && spread > 2));
}

export function isOnFlat({ parent, box }: SceneObject): boolean {
  return parent!.parent !== undefined && parent!.spread <= 2 && parent!.regular && contains(grow(parent!.box, 2), box);
}
