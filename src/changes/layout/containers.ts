// In CSS a width is handed down: a box gets it from outside, and what it holds is laid out in that. Only a box that hugs
// its content gets it from within. So the layout across is explained from the outside in.
import { BoxGrid } from "../../image/box_grid.ts";
import { extent, holds, toBox } from "../../image/edges.ts";
import type { Match } from "../match.ts";
import { type LayoutGraph, type Link, matchOf } from "./links.ts";

/** A length that changed by no more than this may only have been rounded otherwise. */
export const ROUNDING = 3;
/** A box that is no taller has one row of content, whose gaps say as much as its width does. */
const ONE_ROW = 80;

/** Whether text and lengths that stayed lead from one side of a box to the other, and so push its sides apart. */
function hugs({ from: start, to: end }: Link, graph: LayoutGraph): boolean {
  const { matches } = graph, outline = matches[matchOf(start)].source, reached = new Set([start]);
  const isTight = ({ from, isSize, change }: Link): boolean =>
    Math.abs(change) <= ROUNDING || (isSize && matches[matchOf(from)].kind === "text");
  for (const node of reached) {
    for (const link of graph.linksAt(node)) {
      if (link.from === node && isTight(link) && holds(outline, matches[matchOf(link.to)].source, 2)) {
        reached.add(link.to);
      }
    }
  }
  return reached.has(end);
}

export interface Level {
  /** The widths of the boxes that hold these links, and that the levels before have accounted for. */
  containers: Link[];
  links: Link[];
  matches: Match[];
}

/** Groups links and matches by how many boxes around them were given another width, the outermost first. */
export function outsideIn(links: Link[], graph: LayoutGraph): Level[] {
  const { matches } = graph;
  const containers = links.filter((link) => {
    const { kind, source } = matches[matchOf(link.from)];
    return graph.axis === 0 && link.isSize && link.from > 1 && kind === "box" && Math.abs(link.change) > ROUNDING &&
      extent(source, 1) > ONE_ROW && !hugs(link, graph);
  });
  const grid = new BoxGrid<number>(toBox(matches[0].source));
  for (const { from } of containers) grid.add(matchOf(from), toBox(matches[matchOf(from)].source));
  const around = matches.map(({ source }, i) =>
    grid.overlapping(toBox(source)).filter((each) => each !== i && holds(matches[each].source, source, 2))
  );
  const levels = Array.from(
    { length: Math.max(...new Set(around.map(({ length }) => length))) + 1 + Number(containers.length > 0) },
    (): Level => ({ containers: [], links: [], matches: [] }),
  );
  matches.forEach((match, i) => levels[around[i].length].matches.push(match));
  for (const link of containers) levels[around[matchOf(link.from)].length + 1].containers.push(link);
  for (const link of links) {
    // A gap to a container's own side lies in it, and one between two containers in neither.
    const [a, b] = [link.from, link.to].map(matchOf);
    const shared = [a, ...around[a]].filter((each) => around[b].includes(each) || (each === b && a !== b));
    levels[shared.length].links.push(link);
  }
  return levels;
}
