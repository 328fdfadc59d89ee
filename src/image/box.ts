/** A position in pixels, from the top left. */
export interface Point {
  /** Pixels from the left edge. */
  x: number;
  /** Pixels from the top edge. */
  y: number;
}

/** An extent in pixels. */
export interface Size {
  /** Columns. */
  width: number;
  /** Rows. */
  height: number;
}

/** A rectangle in pixels. */
export interface Box extends Point, Size {}

/**
 * Has V8 hold a whole number as an integer. Arithmetic can leave it as a float (-0 is one), and a single box with a
 * float in it makes all boxes keep floats, which slows every loop over them.
 */
function narrowed(value: number): number {
  return (value | 0) === value ? value | 0 : value;
}

function boxAt(x: number, y: number, width: number, height: number): Box {
  return { x: narrowed(x), y: narrowed(y), width: narrowed(width), height: narrowed(height) };
}

/** The box between two corners; `right` and `bottom` are exclusive. */
export function boxBetween(left: number, top: number, right: number, bottom: number): Box {
  return boxAt(left, top, Math.max(0, right - left), Math.max(0, bottom - top));
}

/** The box that covers the whole of something. */
export function fullBox({ width, height }: Size): Box {
  return { x: 0, y: 0, width, height };
}

export function area({ width, height }: Size): number {
  return width * height;
}

/** The first column past the box. */
export function rightEdge(box: Box): number {
  return box.x + box.width;
}

/** The first row past the box. */
export function bottomEdge(box: Box): number {
  return box.y + box.height;
}

/** What two boxes share; it has no area if they are apart. */
export function intersect(a: Box, b: Box): Box {
  const left = Math.max(a.x, b.x), top = Math.max(a.y, b.y);
  return boxBetween(left, top, Math.min(rightEdge(a), rightEdge(b)), Math.min(bottomEdge(a), bottomEdge(b)));
}

/** The area that two boxes share. */
export function overlapArea(a: Box, b: Box): number {
  const width = Math.min(rightEdge(a), rightEdge(b)) - Math.max(a.x, b.x);
  return Math.max(0, width) * Math.max(0, Math.min(bottomEdge(a), bottomEdge(b)) - Math.max(a.y, b.y));
}

/** Intersection over union: 1 for equal boxes, and 0 for two that are apart. */
export function overlapRatio(a: Box, b: Box): number {
  const shared = overlapArea(a, b);
  return shared && shared / (area(a) + area(b) - shared);
}

/** Whether more than half of `inner` lies in `outer`. */
export function holdsMost(outer: Box, inner: Box): boolean {
  return 2 * overlapArea(outer, inner) > area(inner);
}

/** The parts of some boxes that lie within a size, without those that lie wholly outside. */
export function clipAll(boxes: Box[], size: Size): Box[] {
  return boxes.map((box) => intersect(box, fullBox(size))).filter((box) => area(box) > 0);
}

/** The smallest box around both. */
export function union(a: Box, b: Box): Box {
  const left = Math.min(a.x, b.x), top = Math.min(a.y, b.y);
  return boxBetween(left, top, Math.max(rightEdge(a), rightEdge(b)), Math.max(bottomEdge(a), bottomEdge(b)));
}

/** The box with a margin added on each side. */
export function grow(box: Box, marginX: number, marginY: number = marginX): Box {
  return boxBetween(box.x - marginX, box.y - marginY, rightEdge(box) + marginX, bottomEdge(box) + marginY);
}

export function translate(box: Box, dx: number, dy: number): Box {
  return boxAt(box.x + dx, box.y + dy, box.width, box.height);
}

/** The whole pixels that the box touches once it is scaled. */
export function scaleBox(box: Box, factor: number): Box {
  // The slack keeps 3 * (1 / 3) from spilling into the next pixel.
  const down = (value: number): number => Math.floor(value * factor + 1e-6);
  const up = (value: number): number => Math.ceil(value * factor - 1e-6);
  return boxBetween(down(box.x), down(box.y), up(rightEdge(box)), up(bottomEdge(box)));
}

export function contains(outer: Box, inner: Box): boolean {
  return inner.x >= outer.x && inner.y >= outer.y && rightEdge(inner) <= rightEdge(outer) &&
    bottomEdge(inner) <= bottomEdge(outer);
}

export function overlaps(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** The larger of the empty columns and the empty rows between two boxes. */
export function gapBetween(a: Box, b: Box): number {
  return Math.max(0, a.x - rightEdge(b), b.x - rightEdge(a), a.y - bottomEdge(b), b.y - bottomEdge(a));
}

/** As in "120×40 at (8, 16)". */
export function formatBox({ x, y, width, height }: Box): string {
  return `${width}×${height} at (${x}, ${y})`;
}

/** What is left of a box without the others, as boxes that do not overlap. */
export function subtract(box: Box, others: Box[]): Box[] {
  return others.reduce((pieces: Box[], other) =>
    pieces.flatMap((piece) => {
      if (!overlaps(piece, other)) return [piece];
      const cut = intersect(piece, other);
      return [
        boxBetween(piece.x, piece.y, rightEdge(piece), cut.y),
        boxBetween(piece.x, cut.y, cut.x, bottomEdge(cut)),
        boxBetween(rightEdge(cut), cut.y, rightEdge(piece), bottomEdge(cut)),
        boxBetween(piece.x, bottomEdge(cut), rightEdge(piece), bottomEdge(piece)),
      ].filter((part) => area(part) > 0);
    }), area(box) > 0 ? [box] : []);
}

/** The boxes around those that are no further than `gap` from each other. */
export function joinOverlapping(boxes: Box[], gap: number): Box[] {
  const joined: Box[] = [];
  for (let box of boxes) {
    for (let at; (at = joined.findLastIndex((other) => overlaps(other, grow(box, gap)))) >= 0;) {
      box = union(box, joined.splice(at, 1)[0]);
    }
    joined.push(box);
  }
  return joined;
}

/** The share of the smaller box that lies in the other. */
export function overlapCoefficient(a: Box, b: Box): number {
  return overlapArea(a, b) / (Math.min(area(a), area(b)) || 1);
}
