// The smooth parts of a photograph can run into the surface around it, and leave its details strewn about as marks.
import { lossyGap } from "../../image/color.ts";
import { DisjointSets, minBy } from "../../collections.ts";
import { area, type Box, contains, grow, overlapCoefficient, overlaps, type Size, union } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import type { Mark } from "./marks.ts";
import type { Surface } from "./surfaces.ts";

/** Specks this near to each other or to a picture are of one picture, if there are this many. */
const NEAR = 20, CROWD = 6;
const PALE = 40;
const ICON_SIDE = 96;

/** A mark that is no word, and is pale or lies on something that is not the colour of its surface. */
function isSpeck({ box, color, background }: Mark, surface: Surface | undefined): boolean {
  if (box.width >= 3 * box.height && box.height >= 7 && lossyGap(color, background) >= PALE) return false;
  return lossyGap(color, background) < PALE || !surface ||
    lossyGap(background, surface.color) > 10 + 4 * surface.spread;
}

export interface Clutter {
  /** The pictures, of which those put together from pieces have no sure outline. */
  pictures: { mark: Mark; isWhole: boolean }[];
  lines: Mark[];
}

/** An icon of several colours or parts is several marks that touch. */
export function gatherIcons(pictures: Mark[], lines: Mark[], size: Size): { pictures: Mark[]; lines: Mark[] } {
  const isPart = ({ box }: Mark): boolean =>
    Math.max(box.width, box.height) <= ICON_SIDE && (box.width < 2.5 * box.height || box.height <= 4);
  const parts = [...pictures, ...lines].filter(isPart),
    grid = new BoxGrid<number>(size),
    sets = new DisjointSets(parts.length);
  parts.forEach(({ box }, i) => grid.add(i, box));
  parts.forEach(({ box, surface }, i) => {
    for (const j of grid.overlapping(grow(box, 1, 4))) {
      // Figures above each other are not one icon, though the bars of a menu button are.
      const other = parts[j], isFlat = Math.min(box.height, other.box.height) <= 4;
      if (
        overlaps(box, other.box)
          ? surface === other.surface || Math.min(surface, other.surface) < 0 ||
            !contains(box, other.box) && !contains(other.box, box)
          : isFlat && surface === other.surface
      ) sets.join(i, j);
    }
  });
  const joined = new Set<Mark>(), icons: Mark[] = [];
  for (const group of sets.groups(parts)) {
    const box = group.map(({ box }) => box).reduce(union);
    if (group.length === 1 || Math.max(box.width, box.height) > ICON_SIDE) continue;
    for (const part of group) joined.add(part);
    icons.push({ ...minBy(group, ({ box, surface }) => -area(box) * (surface < 0 ? 0.1 : 1))!, box });
  }
  const isLarge = ({ box }: Mark): boolean => Math.min(box.width, box.height) >= 28,
    isLeft = (mark: Mark): boolean => !joined.has(mark);
  return {
    pictures: [...pictures.filter(isLeft), ...icons.filter(isLarge)],
    lines: [...lines.filter(isLeft), ...icons.filter((icon) => !isLarge(icon))],
  };
}

export function gatherClutter(pictures: Mark[], lines: Mark[], surfaces: Surface[], size: Size): Clutter {
  const all = [...pictures, ...lines.filter((line) => isSpeck(line, surfaces[line.surface]))],
    isPicture = new Set(pictures);
  const grid = new BoxGrid<number>(size), sets = new DisjointSets(all.length);
  all.forEach(({ box }, i) => grid.add(i, box));
  const overlap = (a: Box, b: Box): boolean => overlapCoefficient(a, b) >= 0.1;
  all.forEach((mark, i) => {
    for (const j of grid.overlapping(grow(mark.box, NEAR))) {
      const [own, other] = [mark, all[j]].map((member) => isPicture.has(member));
      // Pictures are one only if they overlap, and an avatar has no specks of its own.
      const isLarge = Math.max(area(mark.box), area(all[j].box)) >= 2500;
      if (own && other ? overlap(mark.box, all[j].box) : (!own && !other) || isLarge) sets.join(i, j);
    }
  });
  const gathered = new Set<Mark>(), found: Clutter["pictures"] = [];
  for (const group of sets.groups(all)) {
    const whole = group.filter((mark) => isPicture.has(mark)),
      members = group.length - whole.length >= CROWD ? group : whole;
    // Pale things of one height are a pattern of dots, or the figures of a calendar.
    const heights = new Set(members.map(({ box }) => box.height >> 1));
    if (members.length === 0 || (whole.length === 0 && heights.size < 4)) continue;
    const largest = members.reduce((best, mark) => area(mark.box) > area(best.box) ? mark : best),
      box = members.map(({ box }) => box).reduce(union);
    for (const mark of members) gathered.add(mark);
    found.push({ mark: { ...largest, box }, isWhole: isPicture.has(largest) && area(largest.box) >= 0.97 * area(box) });
  }
  return { pictures: found, lines: lines.filter((line) => !gathered.has(line)) };
}
