// An image as objects: boxes, lines of text, pictures and rules, each nested in the box that it lies on.
import {
  area,
  bottomEdge,
  type Box,
  contains,
  fullBox,
  grow,
  intersect,
  overlaps,
  rightEdge,
} from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { channelGap } from "../../image/color.ts";
import { type Image, pixelWords } from "../../image/image.ts";
import { Ringing } from "../noise/ringing.ts";
import { findFlatRuns } from "./flat_runs.ts";
import { joinLines } from "./lines.ts";
import { findMarks, type Mark } from "./marks.ts";
import { findSurfaces } from "./surfaces.ts";

/** Small icons count as text, as they do in a line of it. */
export type ObjectKind = "box" | "text" | "picture" | "rule";

export interface SceneObject {
  kind: ObjectKind;
  box: Box;
  /** A box's fill, or else the colour behind the object. */
  color: number;
  /** How far that colour varies, as in a gradient. */
  spread: number;
  /** False for a box whose outline is not a box's, such as what shows of a backdrop. */
  regular: boolean;
  parent?: SceneObject;
  children: SceneObject[];
}

export interface Scene {
  image: Image;
  words: Int32Array;
  /** The JPEG quantisation step of the image, or 0. */
  loss: number;
  /** The coarser step of the two images. Ink is measured alike in both, so that what JPEG hides in one counts in neither. */
  pairLoss: number;
  /** The whole image, which holds all objects and is not one of them. */
  page: SceneObject;
  /** Each after its parent. */
  objects: SceneObject[];
  grid: BoxGrid<SceneObject>;
}

/** No letter is taller. */
const TALLEST_TEXT = 160;

function createObject(kind: ObjectKind, box: Box, color: number, spread = 0, regular = true): SceneObject {
  return { kind, box, color, spread, regular, parent: undefined, children: [] };
}

/** Whether a mark is a piece of the border or shadow along a box. */
function isOutline({ box: mark }: Mark, { box }: SceneObject): boolean {
  const reach = 4 + Math.min(20, Math.min(box.width, box.height) >> 3);
  if (contains(grow(box, -2), mark)) return false;
  // A line of a table runs along many cells.
  const along = intersect(grow(box, 2), mark), isAlong = area(along) > 0 && Math.max(along.width, along.height) >= 16;
  if (isAlong && Math.min(mark.width, mark.height) <= 3) return true;
  if (!contains(grow(box, reach), mark)) return false;
  const apart = Math.max(
    mark.x - rightEdge(box),
    box.x - rightEdge(mark),
    mark.y - bottomEdge(box),
    box.y - bottomEdge(mark),
  );
  return apart <= 1 && (mark.height <= 5 || mark.width <= 5 || mark.width >= 0.5 * box.width);
}

function kindOfMark({ box: { width, height }, area: covered, inked, surface }: Mark): ObjectKind | undefined {
  const short = Math.min(width, height), long = Math.max(width, height);
  if (
    height <= 8
      ? width >= 24 && inked >= (height > 3 ? 0.95 : 0.8) * width * Math.max(1, height - 1)
      : width <= 3 && long >= 30
  ) return "rule";
  if (height <= 5 && width >= 24 * height) return undefined;
  if (short >= 16 && covered >= 0.74 * width * height && inked >= (short < 64 ? 0.92 : 0.6) * covered) return "picture";
  // A frame, a grid or a curve covers little of its box, and other things lie there.
  if (height > TALLEST_TEXT || surface < 0) {
    return short >= 12 && covered >= 0.3 * width * height ? "picture" : undefined;
  }
  return height > 24 && covered < 0.08 * width * height ? undefined : "text";
}

export function segment(image: Image, loss: number, pairLoss: number = loss): Scene {
  const ringing = new Ringing(image, loss), runs = findFlatRuns(image, ringing);
  const found = findSurfaces(image, runs, ringing);
  const boxes = found.surfaces.map(({ box, color, spread, regular }) =>
    createObject("box", box, color, spread, regular)
  );
  const boxGrid = BoxGrid.of(image, boxes), page = createObject("box", fullBox(image), 0);
  const smallestAround = (inner: Box): SceneObject =>
    boxGrid.overlapping({ x: inner.x + (inner.width >> 1), y: inner.y + (inner.height >> 1), width: 1, height: 1 })
      .reduce(
        (best, other) =>
          area(other.box) > area(inner) && area(other.box) <= area(best.box) && contains(grow(other.box, 2), inner)
            ? other
            : best,
        page,
      );
  for (const object of boxes) object.parent = smallestAround(object.box);

  const fromMark = (kind: ObjectKind, { box, surface, background }: Mark): SceneObject => {
    const parent = surface < 0 ? smallestAround(box) : boxes[surface];
    const isPlain = parent !== page && parent.spread === 0 && channelGap(parent.color, background) <= 2 + 4 * loss;
    return { ...createObject(kind, box, isPlain ? parent.color : background, parent.spread), parent };
  };
  const letters: Mark[] = [], solid: Mark[] = [], others: SceneObject[] = [];
  for (const mark of findMarks(image, runs, found, ringing)) {
    const own = boxes[mark.surface], kind = kindOfMark(mark);
    if (!kind) continue;
    const outlines = (other: SceneObject): boolean =>
      (other !== own || !contains(own.box, mark.box)) && other.regular && isOutline(mark, other);
    if (kind !== "picture" && boxGrid.overlapping(grow(mark.box, 2)).some(outlines)) continue;
    if (kind === "text") letters.push(mark);
    else if (kind === "picture" && mark.surface >= 0 && mark.box.height <= TALLEST_TEXT) solid.push(mark);
    else others.push(fromMark(kind, mark));
  }
  // Bold, narrow letters are as solid as a picture, but they stand among others of their height and colour.
  const letterGrid = solid.length > 0 ? BoxGrid.of(image, letters) : undefined;
  for (const mark of solid) {
    const { box } = mark;
    const isLetter = letterGrid!.overlapping(grow(box, box.height >> 1, 0)).some((other) =>
      Math.abs(Math.log(other.box.height / box.height)) < 0.35 && channelGap(other.color, mark.color) <= 12 + 4 * loss
    );
    if (isLetter) letters.push(mark);
    else others.push(fromMark("picture", mark));
  }
  const pictures = BoxGrid.of(image, others.filter(({ kind }) => kind === "picture"));
  const isInPicture = ({ box }: { box: Box }): boolean =>
    pictures.overlapping(box).some((picture) =>
      area(picture.box) > area(box) && area(intersect(picture.box, box)) >= 0.9 * area(box)
    );
  const lines = joinLines(letters.filter((letter) => !isInPicture(letter)), image)
    .filter(({ box, inked }) => Math.max(box.width, box.height) >= 4 && inked >= 6).map((line) =>
      fromMark("text", line)
    );

  const objects: SceneObject[] = [];
  const kept = new Set([page]),
    labelled = new Set(lines.filter(({ box }) => box.width >= 3 * box.height).map(({ parent }) => parent));
  for (const object of [...boxes.sort((a, b) => area(b.box) - area(a.box)), ...others, ...lines]) {
    if (object.kind !== "text" && object.kind !== "box" && isInPicture(object)) continue;
    if (object.kind === "box" && !labelled.has(object) && isInPicture(object)) continue;
    while (!kept.has(object.parent!)) object.parent = object.parent!.parent;
    object.parent!.children.push(object);
    // A surface that ran into its neighbour has things on it that lie outside its box.
    if (object.parent !== page && !overlaps(object.parent!.box, object.box)) object.parent!.regular = false;
    objects.push(object);
    kept.add(object);
  }
  return { image, words: pixelWords(image), loss, pairLoss, page, objects, grid: BoxGrid.of(image, objects) };
}
