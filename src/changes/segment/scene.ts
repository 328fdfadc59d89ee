// An image as objects: boxes, lines of text, pictures and rules, each nested in the box that it lies on.
import { minBy, quantile } from "../../collections.ts";
import {
  area,
  type Box,
  contains,
  fullBox,
  grow,
  intersect,
  joinOverlapping,
  overlaps,
  type Size,
  union,
} from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { channelGap, medianColor } from "../../image/color.ts";
import { type Image, packedPixels } from "../../image/image.ts";
import { Ringing, SMOOTH_STEP } from "../noise/ringing.ts";
import { gatherClutter, gatherIcons } from "./clutter.ts";
import { colorsAround } from "./ground.ts";
import { findFlatRuns } from "./flat_runs.ts";
import { isChip, sortMarks } from "./kinds.ts";
import { joinLines, splitLines, splitUnderline, trimLine } from "./lines.ts";
import { findMarks, type Mark } from "./marks.ts";
import type { Frame } from "./frames.ts";
import { findPainted, isDense, TALLEST } from "./paint_lines.ts";
import { findSurfaces, type Surface } from "./surfaces.ts";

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
  /** Its colour, if it was found by that on a photograph. */
  paint?: number;
  /** For a box that is only its border. */
  frame?: Frame;
  parent?: SceneObject;
  children: SceneObject[];
}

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

/** A smooth region whose colours spread this far is no fill. */
const PHOTOGRAPH_SPREAD = 8;
/** How far a line may run on past a photograph's detail. */
const OVERHANG = 320;

function createObject(
  kind: ObjectKind,
  { box, color, spread, regular }: Surface,
  parent?: SceneObject,
): SceneObject {
  return { kind, box, color, spread, regular, parent, children: [] };
}

/** A test of whether something lies within one of some pictures. */
function withinAny(pictures: { box: Box }[], size: Size): (item: { box: Box }) => boolean {
  const grid = BoxGrid.of(size, pictures);
  return ({ box }) =>
    grid.overlapping(box).some((picture) =>
      picture.box !== box && area(picture.box) >= area(box) && area(intersect(picture.box, box)) >= 0.9 * area(box)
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

/** Whether a surface varies too much for what interrupts it to be told by that. */
export function isTextured({ kind, spread, box }: SceneObject): boolean {
  return Math.min(box.width, box.height) >= 24 && (kind === "picture" || (kind === "box" && spread > 2));
}

/** How far the ground varies behind one mark. A wide gradient is all but flat there, and a faint shape on a fill is not quite. */
function spreadBehind(image: Image, box: Box, { spread, regular }: SceneObject): number {
  if (spread <= 2 || !regular) return Math.max(1, spread);
  const colors = colorsAround({ image, packed: packedPixels(image) }, intersect(grow(box, 1), fullBox(image))),
    middle = medianColor(colors);
  return quantile(colors.map((color) => channelGap(color, middle)), 0.9) <= 2 ? 2 : spread;
}

function isOnFlat({ parent, box }: SceneObject): boolean {
  return parent!.parent !== undefined && parent!.spread <= 2 && parent!.regular && contains(grow(parent!.box, 2), box);
}

/** What is no word, and lies on a smooth part of a photograph, is a detail of that. */
function isDetail({ kind, box, parent }: SceneObject): boolean {
  return kind !== "box" && isTextured(parent!) && !parent!.regular && box.width < 3 * box.height;
}

/** Where the photographs and gradients are. One may have been cut into pieces, and a line runs across them. */
export function findTextures(objects: SceneObject[], loss: number): Box[] {
  // A dark photograph is all but flat.
  const isDim = ({ kind, regular, spread }: SceneObject): boolean =>
    kind === "box" && !regular && spread > Number(loss > 0);
  return joinOverlapping(objects.filter((object) => isTextured(object) || isDim(object)).map(({ box }) => box), 8)
    .filter(({ width }) => width >= 64);
}

/** On some textures, the lines and frames that are found by their paint take the place of what else is there. */
function withPainted(
  objects: SceneObject[],
  { image, loss }: Pick<Raster, "image" | "loss">,
  textures: Box[],
  holderOf: (box: Box) => SceneObject,
): SceneObject[] {
  const grid = BoxGrid.of(image, objects.filter((object) => object.kind === "text" || object.box.height <= TALLEST));
  const replaced = new Set<SceneObject>(), found: SceneObject[] = [];
  const add = (kind: ObjectKind, box: Box, color: number, paint: number, others: SceneObject[]): SceneObject => {
    const holder = found.find((other) => other.frame && contains(other.box, box)) ??
      holderOf(grow(box, kind === "box" ? 4 : 0));
    const object = createObject(kind, { box, color, spread: PHOTOGRAPH_SPREAD, regular: true }, holder);
    object.paint = paint;
    for (const other of others) replaced.add(other);
    return found.push(object), grid.add(object, box), object;
  };
  for (const texture of textures) {
    // Where it is smooth, a photograph passes for a plain surface, and a line runs on over that.
    const isBlended = ({ kind, regular, spread, box }: SceneObject): boolean =>
      kind === "box" && (!regular || spread > 4) && overlaps(box, texture);
    const { lines, frames } = findPainted(image, grow(texture, objects.some(isBlended) ? OVERHANG : 0, 0), loss);
    for (const frame of frames.filter(({ box }) => overlaps(box, texture))) {
      const { box } = frame, color = medianColor(colorsAround({ image, packed: packedPixels(image) }, grow(box, 0, 2)));
      const others = grid.overlapping(box).filter((other) =>
        contains(grow(box, 6), other.box) && !(other.kind === "text" && contains(grow(box, -4), other.box))
      );
      const isFilled = ({ kind, regular, spread, color: fill }: SceneObject): boolean =>
        kind === "box" && regular && spread <= Number(loss > 0) && channelGap(fill, color) > 4 * SMOOTH_STEP;
      if (!others.some((other) => isFilled(other) || found.includes(other))) {
        add("box", box, color, frame.paint, others).frame = frame;
      }
    }
    for (const { box, color, background } of lines.filter(({ box }) => overlaps(box, texture))) {
      const others = grid.overlapping(box).filter((other) =>
        !replaced.has(other) && (other.kind === "text" || contains(grow(box, 2), other.box))
      );
      const isWholeAlready = (other: SceneObject): boolean =>
        other.kind === "text" && (other.spread <= 2 || other.parent!.regular) && !replaced.has(other.parent!) &&
        (other.box.width >= box.width - 0.4 * box.height && other.box.height <= 1.2 * box.height + 3 ||
          (isOnFlat(other) && contains(other.parent!.box, box)));
      // A button is no letter.
      const isLabel = (other: SceneObject): boolean =>
        isOnFlat(other) && contains(grow(box, 2), other.parent!.box) && other.box.width >= other.box.height;
      if (others.some((other) => isWholeAlready(other) || isLabel(other) || found.includes(other))) continue;
      add("text", box, background, color, others);
    }
  }
  return [...objects.filter((object) => !replaced.has(object) && !isDetail(object)), ...found];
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
  const near = grid.overlapping(line.box);
  const scraps = near.filter(({ kind, box, children }) =>
    children.length === 0 &&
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
  const isInMark = withinAny(marks.pictures, image), pictured = new Set(marks.pictures.map(({ surface }) => surface));
  // A card can overlap a photograph, and its letters are no part of that.
  const isOnCard = ({ surface }: Mark): boolean =>
    surfaces[surface].regular && surfaces[surface].spread === 0 && !pictured.has(surface);
  const letters = marks.letters.filter((letter) => isOnCard(letter) || !isInMark(letter));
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
  // Specks of a photograph can be joined into a line with little in it.
  const texts = lines.filter(({ box, inked, surface }) => !(surfaces[surface]?.spread > 2) || isDense(inked, box))
      .map((line) => fromMark("text", line)),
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
  const objects = withPainted(solid, { image, loss }, searched(findTextures(solid, loss)), smallestAround);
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
