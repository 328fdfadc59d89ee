// A large, bold "o" or "m" has the outline of a button, but it stands among other letters of its colour.
import { area, type Box, type Point, rightEdge } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { type Image, packedPixels } from "../../image/image.ts";
import { type Ringing, SMOOTH_STEP } from "../noise/ringing.ts";

interface SolidShape {
  box: Box;
  color: number;
}

const LARGEST_LETTER = 5000;
/** The rows that are searched and how far, both as shares of the height. A label stands further off than a letter. */
const PROBES = [[1 / 2, 1 / 3], [1 / 5, 1 / 5], [4 / 5, 1 / 5]];

/** The nearest pixels of a shape's colour on each side of it, that are not its own background. */
function inkBeside({ box, color }: SolidShape, image: Image, ringing: Ringing): Point[] {
  const packed = packedPixels(image), { width } = image;
  return PROBES.flatMap(([down, along]) => {
    const y = box.y + Math.floor(down * box.height),
      reach = Array.from({ length: along * box.height | 0 }, (_, i) => i + 3);
    const isLike = (x: number): boolean =>
      x >= 0 && x < width && ringing.gap(packed[y * width + x], color) <= 4 * SMOOTH_STEP;
    return [reach.map((by) => box.x - by), reach.map((by) => rightEdge(box) + by - 1)].flatMap((columns) => {
      // One pixel alone can be the blended edge of something darker.
      const x = columns.find((x) => isLike(x) && (isLike(x - 1) || isLike(x + 1)));
      return x === undefined || columns.every(isLike) ? [] : [{ x, y }];
    });
  });
}

/** Those of some smooth shapes that are letters: beside ink that is no such shape, or beside one that is a letter. */
export function findLetters<Own extends SolidShape>(
  shapes: Own[],
  hasLegs: (shape: Own) => boolean,
  image: Image,
  ringing: Ringing,
): Set<Own> {
  const small = BoxGrid.of(image, shapes.filter(({ box }) => area(box) < 4 * LARGEST_LETTER)), letters = new Set<Own>();
  const doubtful = shapes.filter((shape) =>
    area(shape.box) < LARGEST_LETTER && shape.box.width < (hasLegs(shape) ? 3 : 1.6) * shape.box.height
  ).map((shape) => ({ shape, beside: inkBeside(shape, image, ringing) }));
  doubtful.sort((a, b) => a.shape.box.x - b.shape.box.x);
  for (const { shape, beside } of [...doubtful, ...doubtful.toReversed()]) {
    const isInk = (point: Point): boolean =>
      small.overlapping({ ...point, width: 1, height: 1 }).every((other) =>
        other === shape || letters.has(other) || area(other.box) > 4 * area(shape.box)
      );
    if (beside.some((point) => hasLegs(shape) || isInk(point))) letters.add(shape);
  }
  return letters;
}
