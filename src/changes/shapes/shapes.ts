// Finds the source's rules, pictures and boxes in the target, once its text has been found, and compares each.
import { area, contains, fullBox, grow, type Point, translate } from "../../image/box.ts";
import { sizeChange, toBox } from "../../image/edges.ts";
import type { BoxPair } from "../edit.ts";
import type { Match } from "../match.ts";
import { disagreement, isInPlace } from "../motion/agreement.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { CopiedRows } from "../motion/rows.ts";
import type { MotionSearch } from "../motion/search.ts";
import type { NoiseModel } from "../noise/model.ts";
import { isTextured, type SceneObject } from "../segment/object.ts";
import { differsBlurred } from "../noise/blurred.ts";
import { WIDEST_BORDER } from "./borders.ts";
import { bandAlong } from "./box_sides.ts";
import { BoxMatcher } from "./boxes.ts";
import { colorsBeside, fillEdit } from "./fills.ts";
import { PictureMatcher } from "./pictures.ts";
import { matchRule } from "./rules.ts";

export interface Shapes {
  shapes: Match[];
  /** The places of the edits of borders, corners, rules and gradients. */
  rims: BoxPair[];
  /** The pictures and gradients that are drawn anew because their size changed. */
  stretched: Match[];
}

/** A soft or curved edge is measured otherwise in each program's picture. It has only moved if its pixels have. */
function sureSides(found: Correspondence, { source, target, sharp, objects }: Match, noise: NoiseModel): boolean[] {
  return sharp.map((isSharp, side) => {
    const band = bandAlong(source, side, 4, 4), [by] = found.likelyShifts(band, "source", objects[0].parent);
    const isAt = (shift: number): boolean => Math.abs(target[side] - source[side] - shift) < 1.5;
    return isSharp && (isAt(0) || isAt(side % 2 ? by.y : by.x) || differsBlurred(found, band, by, noise));
  });
}

/** The motion of a box's first line, if the target has the very pixels of the box and its surroundings under that. */
function copyWithContent(
  found: Correspondence,
  rows: CopiedRows,
  { kind, box, children }: SceneObject,
): Point | undefined {
  const pair = kind === "box" && children[0]?.kind === "text" ? found.of(children[0]) : undefined;
  if (!pair?.isCopy) return undefined;
  const by = { x: pair.target.x - pair.source.x, y: pair.target.y - pair.source.y },
    around = grow(box, WIDEST_BORDER + 2);
  const isInView = contains(fullBox(found.source.image), around) &&
    contains(fullBox(found.target.image), translate(around, by.x, by.y));
  return isInView && rows.isCopy(around, by) ? by : undefined;
}

export function matchShapes(
  found: Correspondence,
  search: MotionSearch,
  fresh: SceneObject[],
  noise: NoiseModel,
  rows: CopiedRows,
  checkpoint: () => void,
): Shapes {
  const boxes = new BoxMatcher(found, noise),
    pictures = new PictureMatcher(found, boxes, search, fresh, noise),
    matches = new Map<SceneObject, Match>(),
    copies = new Set<SceneObject>();
  /** A bare box may have been pushed by a gap that no text beside it shares. */
  const matchFar = (object: SceneObject): Match | undefined => {
    const { box, parent } = object, [likely] = found.likelyShifts(box, "source", parent);
    const by = search.near(box, likely).find(({ x, y }) =>
      Math.abs(x - likely.x) <= 1 &&
      disagreement(found.source, found.target, grow(box, 3), { x, y }, noise).share === 0 &&
      !isInPlace(found, "target", translate(box, x, y), noise)
    );
    return by && boxes.match(object, undefined, by);
  };
  const open = found.source.objects.filter((object) => !found.of(object)),
    holdsFound = (object: SceneObject): boolean =>
      object.children.some((child) => found.of(child) || holdsFound(child));
  const ofKind = (kind: SceneObject["kind"]): SceneObject[] => open.filter((object) => object.kind === kind),
    inward = ofKind("box").sort((a, b) => area(a.box) - area(b.box));
  for (
    const object of [
      ...ofKind("picture"),
      ...inward.filter(holdsFound),
      ...inward.filter((object) => !holdsFound(object)),
      ...ofKind("rule"),
    ]
  ) {
    checkpoint();
    // A bare box has nothing in it that could say where it went.
    const isBare = object.kind === "box" && object.children.length === 0;
    const copied = rows.shiftOf(object.box) ??
      (isBare ? rows.dropOf(object.box) : copyWithContent(found, rows, object));
    if (copied && !isBare) copies.add(object);
    const match = object.kind === "picture"
      ? pictures.match(object, copied)
      : object.kind === "box"
      ? boxes.match(object, copied) ?? (isBare ? matchFar(object) : undefined)
      : matchRule(found, object, noise, copied);
    if (match && noise.isInexact && !copied) match.sharp = sureSides(found, match, noise);
    if (match) matches.set(object, match);
    if (match?.kind === "rule") found.add({ objects: [object], source: object.box, target: toBox(match.target) });
  }
  const regrown: Match[] = [];
  const colorsOf = (object?: SceneObject): [number, number] | undefined =>
    object?.parent && [object.color, matches.get(object)?.edits.find(({ of }) => of === "fill")?.to ?? object.color];
  for (const object of inward.toReversed()) {
    const match = matches.get(object),
      edit = match && !object.frame && !copies.has(object) && !rows.shiftOf(object.box) &&
        fillEdit(found, match, noise, colorsOf(object.parent) ?? colorsBeside(found, match, noise));
    const content = match && isTextured(object) && boxes.contentOf(object),
      [from, to] = content ? [content.known, content.other] : [];
    // A gradient is drawn anew when its box grows, which the window may hide but its content shows.
    if (
      match && isTextured(object) && !object.frame &&
      (sizeChange(match.source, match.target) >= 2.5 ||
        (from && match.sharp.includes(false) &&
          from.some((edge, side) => side % 2 === 1 && Math.abs(to![side] - edge) > 2)))
    ) regrown.push(match);
    else if (edit) match.edits = [edit, ...match.edits];
  }
  const shapes = [...matches.values()];
  const redrawn = shapes.flatMap(({ kind, edits }) =>
    edits.flatMap(({ what, places }) => kind === "rule" || what === "gradient" || what === "picture" ? places : [])
  );
  return {
    shapes,
    rims: [
      ...boxes.rims,
      ...redrawn.map(({ source, target }) => ({ source: grow(source, 2), target: grow(target, 2) })),
    ],
    stretched: [...pictures.stretched, ...regrown],
  };
}
