// Sorts marks into letters, pictures and rules, and drops those that are only a box's border or shadow.
import { area, bottomEdge, type Box, contains, grow, intersect, rightEdge, type Size } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { channelGap, lossyGap } from "../../image/color.ts";
import type { Mark } from "./marks.ts";
import type { Surface } from "./surfaces.ts";

/** No letter is taller. */
const TALLEST_TEXT = 160;
const FAINTEST_ON_TEXTURE = 24, FAINTEST_LETTER_ON_TEXTURE = 56;
/** How far from an ordinary letter a solid one is still known for one, in letters. */
const SOLID_IN_A_ROW = 3;

export type SortedMarks = Record<"letters" | "pictures" | "rules", Mark[]>;

/** Whether a mark is a piece of the border or shadow along a box. */
function isOutline(mark: Box, box: Box): boolean {
  if (contains(grow(box, -2), mark)) return false;
  // A line of a table runs along many cells.
  const along = intersect(grow(box, 2), mark), isAlong = area(along) > 0 && Math.max(along.width, along.height) >= 16;
  if (isAlong && Math.min(mark.width, mark.height) <= 3) return true;
  if (!contains(grow(box, 4 + Math.min(20, Math.min(box.width, box.height) >> 3)), mark)) return false;
  const apart = Math.max(
    mark.x - rightEdge(box),
    box.x - rightEdge(mark),
    mark.y - bottomEdge(box),
    box.y - bottomEdge(mark),
  );
  return apart <= 1 &&
    (Math.min(mark.width, mark.height) <= 5 || mark.width >= 0.5 * box.width || mark.height >= 0.8 * box.height);
}

function kindOf({ box: { width, height }, area: covered, inked, surface }: Mark): keyof SortedMarks | undefined {
  const short = Math.min(width, height),
    isLevel = width >= 24 && inked >= (height > 3 ? 0.95 : 0.8) * width * Math.max(1, height - 1);
  if (height <= 8 ? isLevel : width <= 3 && height >= 30) return "rules";
  if (height <= 5 && width >= 24 * height) return undefined;
  // A disc covers 0.79 of its box.
  if (short >= 16 && covered >= 0.74 * width * height && inked >= (short < 64 ? 0.92 : 0.6) * covered) {
    return "pictures";
  }
  // A frame, a grid or a curve covers little of its box, and other things lie there.
  if (height > TALLEST_TEXT || surface < 0) {
    return short >= 12 && covered >= 0.3 * width * height ? "pictures" : undefined;
  }
  return height > 24 && covered < 0.08 * width * height ? undefined : "letters";
}

/** Whether a mark has the outline of a badge or a tag, which may have a label on it. */
export function isChip({ box: { width, height }, area: covered, inked }: Mark): boolean {
  return height >= 11 && height <= 48 && width >= 0.9 * height && covered >= 0.74 * width * height &&
    inked >= 0.7 * covered;
}

/**
 * Whether a mark is a detail of a photograph. It stands out no more than its surface varies, as a wave does from the sea.
 * Or it is too faint or too soft for a letter, which is legible on its surface and reaches its colour within two pixels.
 */
function isTexture({ color, background, steepest }: Mark, kind: keyof SortedMarks, spread: number): boolean {
  const contrast = channelGap(color, background);
  return kind === "letters"
    ? contrast < Math.min(FAINTEST_LETTER_ON_TEXTURE, 12 * spread) || steepest < 0.4 * lossyGap(color, background)
    : contrast < Math.min(FAINTEST_ON_TEXTURE, 4 * spread);
}

export function sortMarks(marks: Mark[], surfaces: Surface[], size: Size, loss: number): SortedMarks {
  const sorted: SortedMarks = { letters: [], pictures: [], rules: [] },
    boxes = BoxGrid.of(size, surfaces.filter(({ regular }) => regular));
  for (const mark of marks) {
    const own = surfaces[mark.surface], kind = kindOf(mark);
    if (!kind) continue;
    if (isTexture(mark, kind, own?.spread ?? 0)) {
      if (own) own.details = (own.details ?? 0) + 1;
      continue;
    }
    const outlines = (other: Surface): boolean =>
      (other !== own || !contains(own.box, mark.box)) && isOutline(mark.box, other.box);
    if (kind === "pictures" || !boxes.overlapping(grow(mark.box, 2)).some(outlines)) sorted[kind].push(mark);
  }
  // Bold, narrow letters are as solid as a picture, but they stand among others of their height and colour.
  const letters = BoxGrid.of(size, sorted.pictures.length > 0 ? sorted.letters : []);
  const isLetter = ({ box, color, surface }: Mark): boolean =>
    surface >= 0 && box.height <= TALLEST_TEXT &&
    letters.overlapping(grow(box, 0.75 * box.height | 0, 0)).some((other) =>
      Math.abs(Math.log(other.box.height / box.height)) < 0.5 && channelGap(other.color, color) <= 12 + 4 * loss
    );
  // One that is found vouches for the next.
  for (let round = 0; round < SOLID_IN_A_ROW; round++) {
    const found = new Set(sorted.pictures.filter(isLetter));
    for (const letter of found) sorted.letters.push(letter), letters.add(letter, letter.box);
    sorted.pictures = sorted.pictures.filter((mark) => !found.has(mark));
  }
  return sorted;
}
