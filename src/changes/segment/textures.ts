// On a photograph or a gradient, what is found by its paint takes the place of the scraps that were cut from it.
import { type Box, contains, grow, joinOverlapping, overlaps, type Size } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { channelGap } from "../../image/color.ts";
import type { Image } from "../../image/image.ts";
import { SMOOTH_STEP } from "../noise/ringing.ts";
import { createObject, isOnFlat, isTextured, PHOTOGRAPH_SPREAD, type SceneObject } from "./object.ts";
import { findPainted, TALLEST } from "./paint_lines.ts";

/** How far a line may run on past a photograph's detail. */
const OVERHANG = 320;
/** A narrower texture has no text on it. */
const NARROWEST = 64;
/** A gradient has no details, and a photograph that is dimmed to a smooth one has at least so many. */
const MANY_DETAILS = 30;
/** What a frame encloses is no lower than this, and its border lies within so many pixels. */
const LOWEST_INSIDE = 18, BORDER = 12;

/** A smooth gradient flows around its text, but the inside of a frame on it is a box of its own. */
function textureOf(object: SceneObject): Box[] {
  const { kind, box, regular, spread, details = 0, parent } = object;
  const isPhotograph = isTextured(object) && (kind === "picture" || !regular) || details >= MANY_DETAILS;
  if (isPhotograph) return [box];
  const mayBeFrame = box.height >= LOWEST_INSIDE && box.height <= TALLEST && spread > 0 && parent !== undefined &&
    parent.spread > 2 && (kind === "box" || box.height >= 2 * LOWEST_INSIDE);
  return mayBeFrame ? [grow(box, BORDER)] : [];
}

/** Where paint is to be looked for. A photograph may have been cut into pieces, and a line runs across them. */
export function findTextures(objects: SceneObject[]): Box[] {
  return joinOverlapping(objects.flatMap(textureOf), 8).filter(({ width }) => width >= NARROWEST);
}

/** Whether an object that a painted line overlaps is that line as it is, or the label of a button, which is no letter. */
function isBetterCut(other: SceneObject, line: Box): boolean {
  const { kind, box, spread, parent } = other;
  if (isOnFlat(other) && contains(grow(line, 2), parent!.box) && box.width >= box.height) return true;
  return kind === "text" && (spread <= 2 || parent!.regular) &&
    (box.width >= line.width - 0.4 * line.height && box.height <= 1.2 * line.height + 3 ||
      (isOnFlat(other) && contains(parent!.box, line)));
}

/** The plain boxes that lie on a texture and hold none. Their text has been cut out well, and is often most of what there is. */
function findCards(objects: SceneObject[], size: Size, loss: number): SceneObject[] {
  const textures = BoxGrid.of(size, objects.flatMap(textureOf).map((box) => ({ box })));
  return objects.filter(({ kind, regular, spread, box }) => {
    const isPlain = kind === "box" && regular && spread <= Number(loss > 0);
    const around = isPlain && Math.min(box.width, box.height) >= NARROWEST ? textures.overlapping(box) : [];
    return around.length > 0 && around.every((texture) => contains(grow(texture.box, -1), box));
  });
}

/** `holderOf` gives the smallest box around a box. */
export function withPainted(
  objects: SceneObject[],
  { image, loss }: { image: Image; loss: number },
  textures: Box[],
  holderOf: (box: Box) => SceneObject,
): SceneObject[] {
  if (textures.length === 0) return objects;
  const grid = BoxGrid.of(image, objects.filter((object) => object.kind === "text" || object.box.height <= TALLEST));
  const replaced = new Set<SceneObject>(), found: SceneObject[] = [], cards = findCards(objects, image, loss);
  const add = (
    kind: "box" | "text",
    { box, color, ...own }: Pick<SceneObject, "box" | "color" | "paint" | "frame">,
    others: SceneObject[],
  ): void => {
    // Two textures can overlap.
    if (others.some(({ paint }) => paint !== undefined)) return;
    const holder = found.find((other) => other.frame && contains(other.box, box)) ??
      holderOf(grow(box, own.frame ? 4 : 0));
    const object = { ...createObject(kind, { box, color, spread: PHOTOGRAPH_SPREAD, regular: true }, holder), ...own };
    for (const other of others) replaced.add(other);
    found.push(object), grid.add(object, box);
  };
  for (const texture of textures) {
    // Where it is smooth, a photograph passes for a plain surface, and a line runs on over that.
    const isBlended = ({ kind, regular, spread, box }: SceneObject): boolean =>
      kind === "box" && (!regular || spread > 4) && overlaps(box, texture);
    const { lines, frames } = findPainted(image, grow(texture, objects.some(isBlended) ? OVERHANG : 0, 0), loss, cards);
    for (const frame of frames.filter(({ box }) => overlaps(box, texture))) {
      const { box, paint, ground: color } = frame;
      const others = grid.overlapping(box).filter((other) =>
        contains(grow(box, 6), other.box) && !(other.kind === "text" && contains(grow(box, -4), other.box))
      );
      const isFilled = ({ kind, regular, spread, color: fill }: SceneObject): boolean =>
        kind === "box" && regular && spread <= Number(loss > 0) && channelGap(fill, color) > 4 * SMOOTH_STEP;
      if (!others.some(isFilled)) add("box", { box, color, paint, frame }, others);
    }
    for (const { box, color: paint, background: color } of lines.filter(({ box }) => overlaps(box, texture))) {
      const others = grid.overlapping(box).filter((other) =>
        !replaced.has(other) && (other.kind === "text" || contains(grow(box, 2), other.box))
      );
      if (!others.some((other) => !replaced.has(other.parent!) && isBetterCut(other, box))) {
        add("text", { box, color, paint }, others);
      }
    }
  }
  return [...objects.filter((object) => !replaced.has(object)), ...found];
}
