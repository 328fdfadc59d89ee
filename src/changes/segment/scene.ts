// An image as objects: boxes, lines of text, pictures and rules, each nested in the box that it lies on.
import { minBy, quantile } from "../../collections.ts";
import {
  area,
  type Box,
  contains,
  fullBox,
  grow,
  intersect,
  overlapCoefficient,
  overlaps,
  type Size,
  subtract,
  union,
} from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { channelGap, medianColor } from "../../image/color.ts";
import { type Image, packedPixels } from "../../image/image.ts";
import { Ringing } from "../noise/ringing.ts";
import { gatherClutter, gatherIcons } from "./clutter.ts";
import { colorsAround } from "./ground.ts";
import { findFlatRuns } from "./flat_runs.ts";
import { isChip, sortMarks } from "./kinds.ts";
import { joinLines, splitLines, splitUnderline, trimLine } from "./lines.ts";
import { findMarks, type Mark } from "./marks.ts";
import { createObject, isOnFlat, isTextured, type ObjectKind, PHOTOGRAPH_SPREAD, type SceneObject } from "./object.ts";
import { findTextures, withPainted } from "./textures.ts";
import { findSurfaces } from "./surfaces.ts";

export interface Raster {
  image: Image;
  packed: Int32Array;
  /** The JPEG quantisation step of the image, or 0. */
  loss: number;
  /** The coarser step of the two images. Ink is measured alike in both, so that what JPEG hides in one counts in neither. */
  pairLoss: number;
}

export interface Scene extends Raster {
  /** The whole image, which holds all objects and is not one of them. */
  page: SceneObject;
  /** Each after its parent. */
  objects: SceneObject[];
  grid: BoxGrid<SceneObject>;
  /** The marks that may have a label on them. Each is a picture, or a part of a line. */
  chips: Mark[];
  /** How many there are, with a photograph and the text on it as one. */
  count: number;
}

/** A test of whether something lies within one of some pictures, other than those that it `isOver`. */
function withinAny<Picture extends { box: Box }>(
  pictures: Picture[],
  size: Size,
): (item: { box: Box }, isOver?: (picture: Picture) => boolean) => boolean {
  const grid = BoxGrid.of(size, pictures);
  return ({ box }, isOver) =>
    grid.overlapping(box).some((picture) =>
      picture.box !== box && !isOver?.(picture) && area(picture.box) >= area(box) &&
      area(intersect(picture.box, box)) >= 0.9 * area(box)
    );
}

/** Less than this is a fleck of a gradient or a corner, and is left to be compared as pixels. */
function isLegible({ box, inked, color, background }: Mark): boolean {
  return Math.max(box.width, box.height) >= 4 && inked >= 6 && channelGap(color, background) >= 12;
}

/** Marks that run on at all heights are the details of a photograph, and no line. */
function isTangle({ box, tallest }: Mark): boolean {
  return box.height > Math.max(48, 2.5 * tallest);
}

/** How far the ground varies behind one mark. A wide gradient is all but flat there, and a faint shape on a fill is not quite. */
function spreadBehind(image: Image, box: Box, { spread, regular }: SceneObject): number {
  if (spread <= 2 || !regular) return Math.max(1, spread);
  const colors = colorsAround({ image, packed: packedPixels(image) }, intersect(grow(box, 1), fullBox(image))),
    middle = medianColor(colors);
  return quantile(colors.map((color) => channelGap(color, middle)), 0.9) <= 2 ? 2 : spread;
}

/** What is no word, and lies on a smooth part of a photograph, is a detail of that. */
function isDetail({ kind, box, parent, paint }: SceneObject): boolean {
  return kind !== "box" && paint === undefined && isTextured(parent!) && !parent!.regular && box.width < 3 * box.height;
}

/** Gives each object to its parent, or to the nearest one above that is kept. Parents come first. */
function nest(objects: SceneObject[], page: SceneObject): void {
  const kept = new Set([page]);
  for (const object of objects) {
    while (!kept.has(object.parent!)) object.parent = object.parent!.parent;
    object.parent!.children.push(object);
    // A surface that ran into its neighbour has things on it that lie outside its box.
    if (object.parent !== page && !overlaps(object.parent!.box, object.box)) object.parent!.regular = false;
    kept.add(object);
  }
}

/** Adds a line that the other image showed to be there, in place of the scraps that were cut from it. */
export function adoptLine({ objects, grid, page }: Scene, line: SceneObject): void {
  const near = grid.overlapping(line.box), rests = new Set<Box>();
  // What a longer line has beyond it is still to be found, and may be gone.
  for (const other of near.filter(({ kind, box }) => kind === "text" && overlapCoefficient(box, line.box) > 0.5)) {
    const parts = subtract(other.box, [{ ...grow(line.box, 2), y: other.box.y, height: other.box.height }]);
    const rest = minBy(parts, ({ width }) => -width);
    if (rest && rest.width >= 3 * rest.height && rest.height <= 1.3 * line.box.height) rests.add(other.box = rest);
  }
  const scraps = near.filter(({ kind, box, children }) =>
    children.length === 0 && !rests.has(box) &&
    2 * area(intersect(box, line.box)) > (kind === "text" ? Math.min(area(box), area(line.box)) : area(box))
  );
  for (const scrap of scraps) {
    for (const list of [objects, scrap.parent!.children].filter((list) => list.includes(scrap))) {
      list.splice(list.indexOf(scrap), 1);
    }
  }
  const holders = near.filter(({ kind, box }) => kind === "box" && contains(grow(box, 2), line.box));
  line.parent = minBy(holders.filter((holder) => !scraps.includes(holder)), ({ box }) => area(box)) ?? page;
  line.parent.children.push(line), objects.push(line), grid.add(line, line.box);
}

/** `searched` says where paint is looked for, given where the image has textures. */
export function segment(
  image: Image,
  loss: number,
  pairLoss: number = loss,
  searched: (textures: Box[]) => Box[] = (textures) => textures,
): Scene {
  const ringing = new Ringing(image, loss),
    runs = findFlatRuns(image, ringing),
    found = findSurfaces(image, runs, ringing);
  const { surfaces } = found, marks = sortMarks(findMarks(image, runs, found, ringing), surfaces, image, loss);
  const isInMark = withinAny(marks.pictures, image);
  // A card can overlap a photograph, and its letters are no part of that.
  const isOnCard = ({ surface }: Mark, picture: Mark): boolean =>
    surfaces[surface].regular && surfaces[surface].spread === 0 && picture.surface !== surface;
  const letters = marks.letters.filter((letter) => !isInMark(letter, (picture) => isOnCard(letter, picture)));
  const joined = joinLines(letters, image).filter(isLegible).flatMap((
    line,
  ) => splitLines(loss > 0 ? trimLine(line, image) : line, image));
  const parts = joined.filter((line) => !isTangle(line)).map((line) => splitUnderline(line, image));
  const icons = gatherIcons(marks.pictures, parts.map(({ line }) => line), image),
    { pictures, lines } = gatherClutter(icons.pictures, icons.lines, surfaces, image);
  pictures.push(...joined.filter(isTangle).map((mark) => ({ mark, isWhole: false })));
  const rules = [...marks.rules, ...parts.flatMap(({ rule }) => rule ?? [])];

  const page = createObject("box", { box: fullBox(image), color: 0, spread: 0, regular: true });
  const boxes = surfaces.map((surface) => createObject("box", surface)), boxGrid = BoxGrid.of(image, boxes);
  const smallestAround = (inner: Box): SceneObject => {
    const around = boxGrid.overlapping({
      x: inner.x + (inner.width >> 1),
      y: inner.y + (inner.height >> 1),
      width: 1,
      height: 1,
    });
    return minBy(
      around.filter(({ box }) => area(box) > area(inner) && contains(grow(box, 2), inner)),
      ({ box }) => area(box),
    ) ?? page;
  };
  for (const object of boxes) object.parent = smallestAround(object.box);
  const fromMark = (kind: ObjectKind, { box, surface, background }: Mark, regular = true): SceneObject => {
    const parent = surface < 0 || !regular ? smallestAround(box) : boxes[surface];
    const isPlain = parent !== page && parent.spread === 0 && channelGap(parent.color, background) <= 2 + 4 * loss;
    const spread = isPlain || parent === page ? 0 : spreadBehind(image, box, parent);
    return createObject(kind, { box, color: isPlain ? parent.color : background, spread, regular }, parent);
  };
  const texts = lines.map((line) => fromMark("text", line)),
    worded = new Set<SceneObject | undefined>();
  for (const { box, parent } of texts) if (box.width >= 3 * box.height) worded.add(parent).add(parent!.parent);
  for (const object of boxes) {
    const { regular, spread, box } = object,
      isModest = Math.min(box.width, box.height) >= 48 && 3 * area(box) < area(image);
    if (regular && isModest && spread > PHOTOGRAPH_SPREAD && !worded.has(object)) {
      Object.assign(object, { kind: "picture", color: object.parent!.color, spread: 0 });
    }
  }
  // A smooth part of a small picture, such as the backdrop of a portrait, can pass for a box.
  for (const { mark } of pictures) {
    for (
      const { box } of boxGrid.overlapping(mark.box).filter((other) =>
        !worded.has(other) && area(other.box) <= 2 * area(mark.box)
      )
    ) {
      if (area(box) < 10_000 && 2 * area(intersect(box, mark.box)) >= area(box)) mark.box = union(mark.box, box);
    }
  }
  const all = [
    ...boxes.toSorted((a, b) => area(b.box) - area(a.box)),
    ...pictures.map(({ mark, isWhole }) => fromMark("picture", mark, isWhole)),
    ...rules.map((rule) => fromMark("rule", rule)),
    ...texts,
  ];
  // Words stay objects on top of a picture, and so do the box that they are set in and any of one fill amid it.
  const isInPicture = withinAny(all.filter(({ kind }) => kind === "picture"), image);
  const isFilled = ({ kind, regular, spread, box }: SceneObject): boolean =>
    kind === "box" && regular && spread <= Number(loss > 0) && Math.min(box.width, box.height) >= 20 &&
    pictures.some(({ mark }) => contains(mark.box, grow(box, 4)));
  const solid = all.filter((object) =>
    !isInPicture(object) ||
    (object.kind === "box"
      ? worded.has(object) || isFilled(object)
      : isOnFlat(object) && (object.kind === "text" || worded.has(object.parent)))
  );
  const objects = withPainted(solid, { image, loss }, searched(findTextures(solid)), smallestAround).filter((
    object,
  ) => !isDetail(object));
  nest(objects, page);
  return {
    image,
    packed: packedPixels(image),
    loss,
    pairLoss,
    page,
    count: solid.filter((object) => !isDetail(object)).length,
    objects,
    chips: [...marks.pictures, ...letters].filter((mark) => isChip(mark) && surfaces[mark.surface]?.spread <= 2),
    grid: BoxGrid.of(image, objects),
  };
}
