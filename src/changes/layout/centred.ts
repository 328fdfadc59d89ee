// Most pages hold their content in a centred container that draws nothing. When that has another width, what starts at its
// left side goes one way, and what is right of its middle goes the other: by as much at most, since text is ragged there.
import { type LayoutGraph, type Link, matchOf } from "./links.ts";
import { WIDEST_PADDING, WIDEST_PADDING_CHANGE } from "./link_rules.ts";
import type { Frame } from "./link_edits.ts";
import type { RigidGroups } from "./rigid.ts";

/** So many things as far from a side of the page are a column, which ends where the container does. */
const COLUMN = 3;
/** How far apart the starts and the moves of such things may be, as letters have bearings. */
const ALIKE = 2;

/** The container, and the gaps to the page's sides that changed with it. `open` are links across that changed. */
export function findCentred(
  open: Link[],
  graph: LayoutGraph,
  rigid: RigidGroups,
): { frame: Frame; margins: Link[] } | undefined {
  const width = graph.position(1, "source"),
    margins = open.filter(({ isSize, from, to }) => !isSize && (from === 0 || to === 1));
  const hasMovedAs = (link: Link, other: Link): boolean => Math.abs(other.change - link.change) <= ALIKE;
  // A line that is centred or flush right, and is set longer, has another margin too.
  const isOfLongerText = ({ from, to }: Link): boolean => {
    const own = from === 0 ? to : from;
    return graph.matches[matchOf(own)].kind === "text" && graph.isSharp(own ^ 1) &&
      Math.sign(graph.shift(own)) * graph.shift(own ^ 1) < 1;
  };
  const columnOf = (link: Link): Link[] =>
    margins.filter((other) =>
      !isOfLongerText(other) && hasMovedAs(link, other) && Math.abs(other.length - link.length) <= ALIKE
    );
  const side = margins.filter(({ from, length, change }) =>
    from === 0 && 4 * length < width && (Math.abs(change) > WIDEST_PADDING_CHANGE || length > WIDEST_PADDING)
  ).sort((a, b) => a.length - b.length).find((link) => columnOf(link).length >= COLUMN);
  if (!side || graph.shift(1) !== 0) return undefined;
  const by = Math.round(rigid.shift(side.to) - rigid.shift(0)),
    start = Math.round(Math.min(...columnOf(side).map(({ length }) => length))),
    end = width - start;
  const rights = margins.filter(({ to, from }) => to === 1 && graph.position(from, "source") > 0.75 * width);
  const isOpposite = ({ length, change }: Link): boolean =>
    length >= start - 2 * ALIKE && change / by > 0.5 && Math.abs(change) <= Math.abs(by) + ALIKE;
  // Columns that no longer fit side by side change sides, and go past the middle.
  if (Math.abs(by) <= ALIKE || 2 * (start + by) >= width || !rights.some(isOpposite)) return undefined;
  return {
    frame: { source: [start, end], target: [start + by, end - by], subject: "content" },
    margins: margins.filter((link) => hasMovedAs(side, link)),
  };
}
