// Names what is left: the objects that only one image has, and then each patch that still differs.
import { DisjointSets, minBy, sum } from "../../collections.ts";
import {
  area,
  bottomEdge,
  type Box,
  contains,
  fullBox,
  grow,
  intersect,
  overlapCoefficient,
  overlaps,
  type Point,
  rightEdge,
  translate,
  union,
} from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { Canvas } from "../../image/canvas.ts";
import { channelGap, lossyGap, luma } from "../../image/color.ts";
import { extent, toBox } from "../../image/edges.ts";
import type { BoxPair, Edit, Side } from "../edit.ts";
import type { Match } from "../match.ts";
import { movedEdit } from "../layout/movement.ts";
import { AGREEING, disagreement } from "../motion/agreement.ts";
import { BLENDED } from "../noise/reblending.ts";
import { type Correspondence, OTHER, STILL } from "../motion/correspondence.ts";
import { differsBlurred } from "../noise/blurred.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import { isTextured, type SceneObject } from "../segment/object.ts";
import { FAINT, SOFT } from "../side_effects.ts";
import { CELL } from "./mask.ts";
import { joinPatches, type Patch } from "./patch.ts";
import { radiusChange } from "./corners.ts";
import { Difference, pointsIn } from "./difference.ts";
import { recoloring } from "./recoloring.ts";
import { SHADOW_REACH } from "./residue.ts";

/** Objects this near to each other came or went together. */
const NEAR = 16;
/** No shadow is darker, and no edge of one is steeper. */
const DARKEST_SHADOW = 110, USUAL_SHADOW = 64, SOFTEST_SHADOW = 40;
/** What is no thicker than this may be only a piece of an edge. */
const SPECK = 8;
/** A picture of more pixels than this can have other things on it. */
const BACKDROP = 200_000;
/** Details fall into a line this tall more rarely than into a lower one. */
const HEADING = 20;

/** Whether an object is a line that stands out from a photograph as none of its details does. */
function isLettering({ kind, box, paint, color }: SceneObject): boolean {
  return kind === "text" && paint !== undefined && box.width >= (box.height >= HEADING ? 3 : 5) * box.height &&
    lossyGap(paint, color) >= 2 * PARAMETERS.faintestPaint;
}

function placeOn(side: Side, box: Box, { x, y }: Point): BoxPair {
  const there = translate(box, x, y);
  return side === "source" ? { source: box, target: there } : { source: there, target: box };
}

export class Accountant {
  readonly edits: Edit[] = [];

  /** The source's objects that are gone or differ. */
  readonly changed = new Set<SceneObject>();
  readonly #cells: Record<Side, Set<Patch>>;
  readonly #grids: Record<Side, BoxGrid<Patch>>;
  readonly #shapes: Record<Side, BoxGrid<Match>>;

  constructor(
    private readonly found: Correspondence,
    shapes: Match[],
    cells: Record<Side, Patch[]>,
    private readonly noise: NoiseModel,
  ) {
    this.#cells = { source: new Set(cells.source), target: new Set(cells.target) };
    this.#grids = {
      source: BoxGrid.of(found.source.image, cells.source),
      target: BoxGrid.of(found.target.image, cells.target),
    };

    this.#shapes = { source: new BoxGrid(found.source.image), target: new BoxGrid(found.target.image) };
    for (const shape of shapes) {
      for (const side of ["source", "target"] as const) this.#shapes[side].add(shape, toBox(shape[side]));
    }
  }

  #cellsIn(side: Side, box: Box): Patch[] {
    return this.#grids[side].overlapping(box).filter((cell) => this.#cells[side].has(cell));
  }

  /** Takes away what differs in a place, since an edit tells of it. */
  settle(place: Partial<BoxPair>, margin: number = 0): void {
    for (const side of ["source", "target"] as const) {
      const box = place[side] && grow(place[side], margin);
      for (const cell of box ? this.#cellsIn(side, box) : []) {
        if (2 * area(intersect(cell.box, box!)) >= area(cell.box)) this.#cells[side].delete(cell);
      }
    }
  }

  /** Whether a shift took a box out of a window that kept its height, or brought it in. */
  #isOutOfView(side: Side, box: Box, { x, y }: Point): boolean {
    const { width, height } = this.found[OTHER[side]].image;
    return height === this.found[side].image.height && (x !== 0 || y !== 0) &&
      (rightEdge(box) + x > width || bottomEdge(box) + y > height + 1);
  }

  /** Whether what is above an object of the source took it past the end of a list that scrolls. */
  #isPushedOut({ box, parent }: SceneObject): boolean {
    const holder = parent && this.#shapes.source.overlapping(box).find(({ objects }) => objects[0] === parent);
    if (!holder || Math.abs(extent(holder.target, 1) - extent(holder.source, 1)) > 2) return false;
    const column = parent.children.filter((other) => other.box.x < rightEdge(box) && box.x < rightEdge(other.box));
    const before = minBy(
      column.flatMap((other) => bottomEdge(other.box) <= box.y && this.found.of(other) || []),
      ({ source }) => -source.y,
    );
    const push = before ? before.target.y - before.source.y - (holder.target[1] - holder.source[1]) : 0;
    const end = Math.max(...column.map((other) => bottomEdge(other.box))), pushed = translate(box, 0, push);
    if (push <= 2 || bottomEdge(pushed) <= end + 2) return false;
    // What is only cut by the end still shows in part.
    return end - pushed.y < SPECK || this.#grids.target.overlapping(pushed).some(({ edged }) => edged > 0);
  }

  /** A box that both images have, and along which this lies as a shadow would. */
  #casterOf(side: Side, box: Box): Match | undefined {
    return minBy(
      this.#shapes[side].overlapping(grow(box, 4)).filter((shape) => {
        const own = toBox(shape[side]);
        return shape.kind !== "rule" && shape.objects[0].regular && shape.objects[0].parent &&
          area(intersect(grow(own, -3), box)) < (contains(grow(box, NEAR), own) ? Infinity : 0.8 * area(box)) &&
          contains(grow(own, 2 * SHADOW_REACH), box) && (box.width >= own.width / 3 || box.height >= own.height / 3);
      }),
      (shape) => area(shape.objects[0].box),
    );
  }

  /** Whether the other image has most of an object's ink in its place. */
  #hasInkInBoth(side: Side, { box, color }: SceneObject): boolean {
    const [own, other] = [side, OTHER[side]].map((each) => new Canvas(this.found[each].image, 1));
    const ink = pointsIn(box).filter(({ x, y }) => channelGap(own.at(x, y), color) > SOFT);
    return sum(ink, ({ x, y }) => Number(own.at(x, y) === other.at(x, y))) > 0.6 * ink.length;
  }

  /** Whether an object is one fill on a photograph, with marks on it of which none was found. */
  #isLostBadge({ kind, box, regular, spread, children }: SceneObject): boolean {
    return kind === "box" && regular && spread === 0 && children.length > 0 &&
      children.every((child) => child.kind === "text" && !this.found.of(child)) &&
      this.#shapes.source.overlapping(box).some((shape) =>
        shape.kind === "picture" && contains(toBox(shape.source), grow(box, NEAR))
      );
  }

  /** The objects of one image that have no partner and whose pixels the other lacks. Parents come first. */
  #lacking(side: Side, objects: SceneObject[]): SceneObject[] {
    const lacking: SceneObject[] = [], grid = new BoxGrid<SceneObject>(this.found[side].image);
    for (const object of objects) {
      const { box, kind, regular } = object, cells = this.#cellsIn(side, grow(box, 1));
      // A photograph that is drawn anew hides what differs on it, but a plain line would have been found by its paint,
      // and a badge by its fill.
      if (
        side === "source" && (isLettering(object) || this.#isLostBadge(object)) &&
        !grid.overlapping(box).some((outer) => contains(outer.box, box))
      ) {
        lacking.push(object);
        continue;
      }
      if (
        cells.length === 0 ||
        (kind === "box" && (!regular || object.spread > 2 && Math.min(box.width, box.height) < 24))
      ) continue;
      // A dash is cut out by itself when a line becomes dashed, but it was there before.
      if (Math.min(box.width, box.height) <= SPECK && kind !== "box" && this.#hasInkInBoth(side, object)) continue;
      if (grid.overlapping(box).some((outer) => contains(grow(outer.box, 2), box))) {
        if (side === "source") this.changed.add(object);
        continue;
      }
      const near = this.#shapes[side].overlapping(box).map((shape) => ({ shape, own: toBox(shape[side]) }));
      if (
        near.some(({ shape, own }) =>
          (shape.kind === "picture" && contains(grow(own, 2), box) &&
            (kind !== "text" || box.width < 3 * box.height)) ||
          (shape.sharp.includes(true) && area(intersect(own, box)) > 0.7 * Math.max(area(own), area(box)))
        )
      ) continue;
      if (
        this.found.overlapping(side, box).some((pair) =>
          overlapCoefficient(pair[side], box) > 0.5 &&
          (kind !== "box" ||
            (pair.objects[0].kind !== "rule" && area(pair[side]) <= 2 * area(intersect(pair[side], box))))
        )
      ) {
        if (kind === "box" && side === "target") this.#tellNewFill(object);
        continue;
      }
      const isSoft = kind !== "text" && (kind !== "box" || object.spread > 0 || Math.min(box.width, box.height) < 12);
      if (isSoft && cells.every(({ strength }) => strength <= USUAL_SHADOW) && this.#casterOf(side, box)) {
        continue;
      }
      // An object is only what one image was cut into. It is gone if a good part of its outline or its ink is.
      const reach = cells.map(({ box }) => box).reduce(union);
      // A box that lost all that it held is gone too, though a like one has taken its place.
      const isEmptied = side === "source" && object.children.some(({ kind }) => kind === "text") &&
        !object.children.some((child) => this.found.of(child));
      if (
        (!isEmptied && area(intersect(reach, box)) < 0.4 * area(box)) ||
        (kind !== "box" && cells.every(({ edged }) => edged === 0))
      ) continue;
      lacking.push(object), grid.add(object, box);
    }
    return lacking;
  }

  /** A box that only the target has, around what both have, is a fill behind that. */
  #tellNewFill({ box, color, spread }: SceneObject): void {
    const [by] = this.found.likelyShifts(box, "target"), place = placeOn("target", box, by), { source } = this.found;
    const behind = minBy(
      source.grid.overlapping(place.source).filter((other) =>
        other.kind === "box" && contains(grow(other.box, 4), place.source)
      ),
      (other) => area(other.box),
    );
    if (
      !behind || spread > 2 || channelGap(behind.color, color) <= this.noise.colorFloor + 1 ||
      this.#cellsIn("target", box).length < area(box) / 640
    ) return;
    this.edits.push({
      what: "color",
      of: "fill",
      subject: "box",
      from: behind.color,
      to: color,
      weight: 1e3,
      places: [place],
    });
    this.settle(place, 4);
  }

  /** Groups the objects that are near each other, or have nothing that stayed between them. */
  #gather(side: Side, objects: SceneObject[]): SceneObject[][] {
    const grid = new BoxGrid<number>(this.found[side].image),
      sets = new DisjointSets(objects.length),
      joined: { members: SceneObject[]; box: Box }[] = [];
    objects.forEach(({ box }, i) => grid.add(i, box));
    objects.forEach(({ box }, i) => grid.overlapping(grow(box, NEAR)).forEach((j) => sets.join(i, j)));
    for (
      const group of sets.groups(objects).map((members) => ({
        members,
        box: members.map(({ box }) => box).reduce(union),
      })).sort((a, b) => a.box.y - b.box.y)
    ) {
      const last = joined.at(-1), both = last && union(last.box, group.box);
      // Things of one size are the places of one edit, and stay apart.
      const isInRow = last && group.box.y < bottomEdge(last.box) &&
        (group.box.width !== last.box.width || group.box.height !== last.box.height);
      const isApart = !both || group.box.y - bottomEdge(last.box) > 12 * NEAR ||
        this.found.overlapping(side, both).some(({ objects: [{ kind }] }) => kind !== "rule");
      if (isApart || (!isInRow && Math.max(area(last.box), area(group.box)) < 2500)) joined.push(group);
      else last.members.push(...group.members), last.box = both;
    }
    return joined.map(({ members }) => members);
  }

  /** The colour that the other image has amid a place. */
  #behind(side: Side, place: BoxPair): [number, number] {
    const { x, y, width, height } = place[OTHER[side]], { packed, image } = this.found[OTHER[side]];
    const color = packed[(y + (height >> 1)) * image.width + x + (width >> 1)] ?? 0;
    return [color, color];
  }

  /** Whether what an edit has removed is in a box of the target. A short label is not looked for far from its neighbours. */
  #hasComeTo({ what, leftover, places: [{ source }] }: Edit, box: Box): boolean {
    const shift = { x: box.x - source.x, y: box.y - source.y }, { found } = this;
    return what === "removed" && !leftover &&
      Math.max(Math.abs(box.width - source.width), Math.abs(box.height - source.height)) <= 1 &&
      disagreement(found.source, found.target, source, shift, BLENDED).share <= AGREEING;
  }

  /** `objects` are those of one image that were not paired. */
  tellPresence(side: Side, objects: SceneObject[]): void {
    for (const members of this.#gather(side, this.#lacking(side, objects))) {
      const box = members.map(({ box }) => box).reduce(union),
        largest = minBy(members, ({ box }) => -area(box))!,
        shifts = this.found.neighbourShifts(box, side);
      // A line that runs on over its place has an end far off, and took nothing along.
      const by = shifts.find(({ x }) => rightEdge(box) + x <= this.found[OTHER[side]].image.width) ?? shifts[0] ??
        STILL;
      const isWhole = area(largest.box) >= 0.7 * area(box), place = placeOn(side, box, by);
      const strength = members.some(isLettering)
        ? 255
        : this.#cellsIn(side, box).reduce((most, cell) => Math.max(most, cell.strength), 0);
      // What a corner uncovers is no thing.
      if (largest.children.length === 0 && this.#corner(place)) continue;
      this.settle({ [side]: box }, largest.kind === "box" ? NEAR : 4);
      this.settle(place, 2);
      if (members.every((member) => this.#isOutOfView(side, member.box, by) || this.#isPushedOut(member))) continue;
      for (const member of side === "source" ? members : []) this.changed.add(member);
      const gone = side === "target" ? this.edits.findIndex((edit) => this.#hasComeTo(edit, box)) : -1;
      if (gone >= 0) {
        const [{ source }] = this.edits[gone].places, shift = { x: box.x - source.x, y: box.y - source.y };
        this.edits[gone] = movedEdit({ place: { source, target: box }, shift });
        continue;
      }
      this.edits.push({
        what: side === "source" ? "removed" : "added",
        subject: isWhole || members.every(({ kind }) => kind === "text") ? largest.kind : "content",
        places: [place],
        ...isWhole && largest.kind === "box" && { color: largest.color },
        ...members.length === 1 && largest.children.length === 0 && { backdrops: this.#behind(side, place) },
      });
      if (Math.min(box.width, box.height) <= SPECK || (strength <= FAINT && !(isWhole && largest.kind === "box"))) {
        this.edits.at(-1)!.leftover = { ...place, strength };
      }
    }
  }

  /** Whether one image is softly darker than the other all along a place, as beside a box that is the colour of the page. */
  #isShading({ source, target }: BoxPair, strength: number): boolean {
    const { found } = this, gaps: number[] = [];
    if (strength > SOFTEST_SHADOW || Math.max(source.width, source.height) < 24) return false;
    for (let y = 0; y < source.height; y += 2) {
      for (let x = 0; x < source.width; x += 2) {
        const [a, b] = [
          found.source.packed[(source.y + y) * found.source.image.width + source.x + x],
          found.target.packed[(target.y + y) * found.target.image.width + target.x + x],
        ];
        if (channelGap(a, b) > this.noise.colorFloor) gaps.push(luma(a) - luma(b));
      }
    }
    const darker = gaps.filter((gap) => gap > 0).length;
    return Math.max(darker, gaps.length - darker) >= 0.9 * gaps.length && new Set(gaps).size >= 5 &&
      (gaps.length < 0.7 * area(source) / 4 || Math.min(source.width, source.height) <= SHADOW_REACH);
  }

  /** All that differs in a backdrop, if that is little. A backdrop can fill the window, and would point at nothing. */
  #smallPartOf(side: Side, picture: Box, patch: Box): BoxPair | undefined {
    if (area(picture) <= BACKDROP) return undefined;
    const differing = this.#grids[side].overlapping(picture).map(({ box }) => box).reduce(union, patch);
    if (area(picture) <= 10 * area(differing)) return undefined;
    return placeOn(side, differing, this.found.likelyShifts(differing, side)[0]);
  }

  /** No square is centred on a corner at the rim of the image, so there even a slight patch may be one. */
  #corner(place: BoxPair, isSlight: boolean = false): Edit | undefined {
    const isAtRim = !contains(grow(fullBox(this.found.source.image), -2), place.source);
    const radii = (isAtRim || !isSlight) && radiusChange(new Difference(this.found, place, this.noise));
    return radii ? { what: "radius", subject: "box", ...radii, places: [place], isSummed: isAtRim } : undefined;
  }

  #name(side: Side, { box, edged, strength }: Patch, place: BoxPair): Edit | undefined {
    const near = this.#shapes[side].overlapping(grow(box, 4)).map((shape) => ({ shape, own: toBox(shape[side]) })).sort(
      (a, b) => area(a.own) - area(b.own),
    );
    const whole = (
      shape: Match,
    ): BoxPair[] => (this.changed.add(shape.objects[0]),
      [{ source: toBox(shape.source), target: toBox(shape.target) }]);
    const isIn = (own: Box): boolean => area(intersect(grow(own, 2), box)) >= 0.8 * area(box),
      recolored = recoloring(new Difference(this.found, place, this.noise, 1));
    const caster = this.#casterOf(side, box), isThin = Math.min(box.width, box.height) <= 2;
    if (recolored && !(caster && !isThin && strength <= USUAL_SHADOW && edged > 0 && recolored.share < 0.6)) {
      const isText = box.width > 1.5 * box.height &&
        this.found.source.grid.overlapping(place.source).some((object) =>
          object.kind === "text" && object.box.width >= 2 * object.box.height &&
          area(intersect(object.box, place.source)) >= 0.8 * area(place.source)
        );
      return {
        what: "color",
        of: isText ? "text" : recolored.of,
        subject: "area",
        from: recolored.from,
        to: recolored.to,
        weight: 500,
        places: [place],
      };
    }
    const picture = near.find(({ shape, own }) => shape.kind === "picture" && isIn(own));
    // A bar casts its shadow on a photograph too.
    const isInShade = (): boolean =>
      caster !== undefined && caster.kind === "box" && Math.min(box.width, box.height) <= SHADOW_REACH &&
      this.#isShading(place, strength);
    if (picture && !isInShade()) {
      const places = whole(picture.shape), part = this.#smallPartOf(side, picture.own, box);
      return { what: "picture", subject: "picture", places: part ? [part] : places };
    }
    const figure = this.found.overlapping(side, box).find((pair) =>
      !pair.isCopy && pair.objects[0].kind !== "rule" && pair.source.width < 2 * pair.source.height && isIn(pair[side])
    );
    if (figure) {
      return { what: "picture", subject: "picture", places: [{ source: figure.source, target: figure.target }] };
    }
    // The shadows of boxes in a row run into each other.
    const inside = near.filter(({ shape, own }) => shape.kind === "box" && contains(grow(box, 4), own)).map(({ own }) =>
      own
    );
    const isAround = inside.length > 1 && contains(grow(inside.reduce(union), SHADOW_REACH), box);
    // Only what falls outside a box is as dark as that.
    const darkest = caster && contains(grow(toBox(caster[side]), 1), box) ? USUAL_SHADOW : DARKEST_SHADOW;
    if (strength <= darkest && (caster || isAround || this.#isShading(place, strength)) && !isThin) {
      return { what: "shadow", subject: "box", places: [place] };
    }
    const texture = near.find(({ shape, own }) => isTextured(shape.objects[0]) && isIn(own));

    const [own, other] = [this.#cellsIn(side, box), this.#cellsIn(OTHER[side], place[OTHER[side]])].map((cells) =>
      cells.some(({ edged }) => edged > 0)
    );
    const isAlone = own && !other && area(box) >= 12, isSmooth = texture?.shape.objects[0].regular;
    if (texture && !(isSmooth && isAlone && strength > FAINT)) {
      return { what: edged < area(box) / 50 && isSmooth ? "gradient" : "picture", subject: "picture", places: [place] };
    }
    return {
      what: isAlone ? side === "source" ? "removed" : "added" : "other",
      subject: Math.min(box.width, box.height) <= 3 && isAlone ? "rule" : "area",
      places: [place],
    };
  }

  /** A patch along an outline is not borne out by the text that it encloses. */
  #differsBlurred(side: Side, box: Box, by: Point): boolean {
    const cells = this.#cellsIn(side, box).map(({ box }) => box), isHollow = 4 * CELL ** 2 * cells.length < area(box);
    const differs = (part: Box): boolean => {
      const { source, target } = placeOn(side, part, by);
      return differsBlurred(this.found, source, { x: target.x - source.x, y: target.y - source.y }, this.noise);
    };
    return differs(box) && (!isHollow || cells.some(differs));
  }

  /** Patches with edges go first, since the flat ones in the other image are what they cover. */
  tellPatches(): void {
    for (const isEdged of [true, false]) {
      for (const side of ["target", "source"] as const) {
        for (const patch of joinPatches([...this.#cells[side]], 8, 8).filter(({ edged }) => edged > 0 === isEdged)) {
          const [likely] = this.found.likelyShifts(patch.box, side);
          // Hinting moves the text nearby, and nothing else.
          const by = this.noise.isInexact && Math.max(Math.abs(likely.x), Math.abs(likely.y)) <= 1 ? STILL : likely;
          const place = placeOn(side, patch.box, by);
          // What two programs or a JPEG do to a corner or a faint edge is small and slight. So is dithering.
          const isSlight = this.noise.isInexact
            ? patch.pixels * patch.strength < (isEdged ? 400 + 60 * this.noise.loss : 1500) ||
              !this.#differsBlurred(side, patch.box, by)
            : patch.pixels * patch.strength < 24;
          // Past the end of the other image, a bare fill has nothing to differ from.
          const isBeyond = !isEdged && !overlaps(fullBox(this.found[OTHER[side]].image), place[OTHER[side]]);
          const edit = isBeyond || this.#isOutOfView(side, patch.box, by)
            ? undefined
            : this.#corner(place, isSlight) ?? (isSlight ? undefined : this.#name(side, patch, place));
          if (edit) this.edits.push({ ...edit, leftover: { ...place, strength: patch.strength } });
          // A picture is told whole, but what else differs in it may be no side effect.
          if (edit && edit.what !== "picture") this.settle(edit.places[0], 2);
          if (edit) this.settle(place, 2);
          if (edit) {
            for (
              const object of this.found.source.grid.overlapping(place.source)
            ) if (object.kind !== "box" || !overlaps(grow(object.box, -8), place.source)) this.changed.add(object);
          }
          this.settle({ [side]: patch.box });
        }
      }
    }
  }
}
