// The smooth parts of a photograph can run into the surface around it, and leave its details strewn about as marks.
import { DisjointSets } from "../../collections.ts";
import { area, type Box, grow, intersect, type Size, union } from "../../image/box.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { lossyGap } from "../noise/ringing.ts";
import type { Mark } from "./marks.ts";
import type { Surface } from "./surfaces.ts";

/** Specks this near to each other or to a picture are of one picture, if there are this many. */
const NEAR = 20, CROWD = 6;
const PALE = 40;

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

export function gatherClutter(pictures: Mark[], lines: Mark[], surfaces: Surface[], size: Size): Clutter {
  const all = [...pictures, ...lines.filter((line) => isSpeck(line, surfaces[line.surface]))],
    isPicture = new Set(pictures);
  const grid = new BoxGrid<number>(size), sets = new DisjointSets(all.length);
  all.forEach(({ box }, i) => grid.add(i, box));
  const overlap = (a: Box, b: Box): boolean => area(intersect(a, b)) >= 0.1 * Math.min(area(a), area(b));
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
