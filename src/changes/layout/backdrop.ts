// A photograph is cut into pieces that can pass for boxes, rules and words. They stay when what is painted on them moves.
import { contains, overlaps, union } from "../../image/box.ts";
import { toBox } from "../../image/edges.ts";
import { type Match, NONE_SHARP } from "../match.ts";

/** A backdrop is found within this many pixels of its place, and what went further has moved along it. */
const STEADY = 2;

function hasMoved({ source, target }: Match): boolean {
  return source.every((edge, side) => side % 2 === 0 || Math.abs(target[side] - edge) > STEADY) ||
    source.every((edge, side) => side % 2 === 1 || Math.abs(target[side] - edge) > STEADY);
}

/** Takes their say in the layout from the textured things that stayed while text on a texture passed over them. */
export function loosenBackdrops(matches: Match[]): void {
  const paths = matches.filter((match) => match.kind === "text" && match.objects[0].spread > 2 && hasMoved(match))
    .map(({ source, target }) => union(toBox(source), toBox(target)));
  for (const match of paths.length > 0 ? matches : []) {
    const { objects: [{ kind, spread, box }], edits } = match;
    if ((kind !== "picture" && spread <= 2) || edits.length > 0 || hasMoved(match)) continue;
    if (paths.some((path) => overlaps(path, box) && !contains(box, path))) match.sharp = NONE_SHARP;
  }
}
