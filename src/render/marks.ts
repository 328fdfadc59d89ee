import type { CauseKind } from "../changes/cause.ts";
import type { ChangeKind } from "../changes/change.ts";
import { minBy, sum } from "../collections.ts";
import { area, bottomEdge, type Box, fullBox, grow, intersect, rightEdge } from "../image/box.ts";
import { rgb, WHITE } from "../image/color.ts";
import { fillBox, type Image } from "../image/image.ts";

/** Where a change is, for drawing. */
export interface ChangeMark {
  kind: ChangeKind;
  box: Box;
  /** Where several marks share a number; by default, its place in the list. */
  number?: number;
}

const KINDS: Partial<Record<CauseKind, ChangeKind>> = {
  added: "added",
  removed: "removed",
  color: "recolored",
  moved: "moved",
  space: "moved",
};

/** More frames than this for one cause hide more than they show. */
const MAX_MARKS = 24;

/** Chooses a cause's colour, in every picture and on the report's page. */
export function markKindOf(what: CauseKind): ChangeKind {
  return KINDS[what] ?? "changed";
}

/** The marks of one cause. What the target lacks is marked where the source has it. */
export function marksOf(what: CauseKind, places: { source?: Box; target?: Box }[], number: number): ChangeMark[] {
  return places.slice(0, MAX_MARKS).map(({ source, target }) =>
    target ? { kind: markKindOf(what), box: target, number } : { kind: "removed", box: source!, number }
  );
}

const COLORS: Record<ChangeKind, number> = {
  added: rgb(0, 140, 60),
  removed: rgb(220, 0, 40),
  recolored: rgb(190, 0, 190),
  changed: rgb(215, 90, 0),
  moved: rgb(0, 90, 230),
};

/** The digits on a grid three wide and five high: one octal figure for each row, from the top. */
const DIGITS = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
const DOT = 2;
const PADDING = 3;
const LINE = 2;

function paint(image: Image, box: Box, color: number): void {
  const inside = intersect(box, fullBox(image));
  if (inside.width > 0) fillBox(image, inside, color);
}

function drawFrame(image: Image, box: Box, thickness: number, color: number): void {
  paint(image, { ...box, height: thickness }, color);
  paint(image, { ...box, y: bottomEdge(box) - thickness, height: thickness }, color);
  paint(image, { ...box, width: thickness }, color);
  paint(image, { ...box, x: rightEdge(box) - thickness, width: thickness }, color);
}

/** Draws the number on a tag beside the frame, where it hides the least of what is marked and of other tags. */
function drawTag(image: Image, frame: Box, number: number, color: number, taken: Box[]): Box {
  const digits = [...String(number)];
  const width = (4 * digits.length - 1) * DOT + 2 * PADDING, height = 5 * DOT + 2 * PADDING;
  const [above, below, left, right] = [frame.y - height, bottomEdge(frame), frame.x - width, rightEdge(frame)];
  const corners = [[frame.x, above], [left, frame.y], [right, frame.y], [frame.x, below], [right - width, above], [
    right - width,
    below,
  ], [frame.x + width, above]];
  const places = corners.map(([x, y]) => ({
    x: Math.max(0, Math.min(x, image.width - width)),
    y: Math.max(0, Math.min(y, image.height - height)),
    width,
    height,
  }));
  // Covering a part of a small frame hides more than covering as much of a large one.
  const { x, y } = minBy(
    places,
    (place) => sum(taken, (other) => area(intersect(place, other)) / Math.sqrt(area(other))),
  )!;
  paint(image, { x, y, width, height }, color);
  digits.forEach((digit, place) => {
    for (let dot = 0; dot < 15; dot++) {
      if (((DIGITS[Number(digit)] >> (14 - dot)) & 1) === 0) continue;
      const corner = { x: x + PADDING + (4 * place + dot % 3) * DOT, y: y + PADDING + Math.floor(dot / 3) * DOT };
      paint(image, { ...corner, width: DOT, height: DOT }, WHITE);
    }
  });
  return { x, y, width, height };
}

/** Boxes the changes and numbers them, leaving out those that `shows` rejects. A white keyline sets off each frame. */
export function drawMarks(image: Image, marks: ChangeMark[], shows: (mark: ChangeMark) => boolean): void {
  // The first changes are drawn last, so that they lie on top; and all tags lie on top of all frames.
  const frames = marks.map((mark, i) => ({
    mark,
    number: mark.number ?? i + 1,
    frame: intersect(grow(mark.box, LINE + 2), fullBox(image)),
  }))
    .filter(({ mark, frame }) => shows(mark) && area(frame) > 0).reverse();
  for (const { mark, frame } of frames) {
    drawFrame(image, frame, LINE + 1, WHITE);
    drawFrame(image, frame, LINE, COLORS[mark.kind]);
  }
  const tags = frames.map(({ frame }) => frame);
  for (const { mark, frame, number } of frames) tags.push(drawTag(image, frame, number, COLORS[mark.kind], tags));
}
