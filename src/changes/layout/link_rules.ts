// Which link is the likelier edit, and which only gives way to one.
import { sum } from "../../collections.ts";
import { isEnd, isStart, type LayoutGraph, type Link, matchOf } from "./links.ts";
import type { RigidGroups } from "./rigid.ts";

/** Margins that both change by more than this, or are this wide, are what is left beside content of a set width. */
export const WIDEST_PADDING_CHANGE = 16, WIDEST_PADDING = 100;

/** A gap this long is slack in a row, more likely than a margin. */
export const LOOSE = 48;

/** Across a stretch of rows, a span of this length has this much more room, or less, for what it holds. */
export interface Squeeze {
  rows: [number, number];
  span: number;
  room: number;
}

/** Whether a box that holds nothing has another top and its old foot, and nothing went along, as in a chart. */
function risesAlone({ from, to }: Link, graph: LayoutGraph, { sets, shift }: RigidGroups): boolean {
  const { kind, objects } = graph.matches[matchOf(from)];
  return kind === "box" && objects[0]?.children.length === 0 && Math.abs(shift(to)) < 1 &&
    graph.linksAt(from).every((link) => sets.find(link.from) !== sets.find(link.to));
}

/** Margins and paddings are short, and push what comes after them; the gaps that take up the difference are long. */
export function linkCost(link: Link, graph: LayoutGraph, rigid: RigidGroups): number {
  const absorbs = !link.isSize && Math.abs(rigid.shift(link.to)) < Math.abs(rigid.shift(link.from)) - 1;
  // Room that something was pushed down into is as loose as it was before that.
  const length = Math.max(0, link.length + (absorbs && graph.axis === 1 ? 0 : Math.min(0, link.change)));
  if (link.to === 1 && graph.shift(1) !== 0) return link.isSize ? 1e4 : 2e4;
  if (link.isSize && graph.axis === 1 && risesAlone(link, graph, rigid)) return 0;
  // A width is mostly set, and a height follows from what it holds.
  if (link.isSize && graph.axis === 1) return 40 + length / 2;
  // A box that is given another width keeps its start or its middle. One that keeps its end was pushed from before.
  const keepsEnd = Math.abs(rigid.shift(link.to)) < 1 && Math.abs(link.change) <= WIDEST_PADDING_CHANGE;
  if (link.isSize) return (40 + length / 8) * (keepsEnd ? 10 : 1);
  // Text that is further from its box's far side than from its near one is ragged there, and no padding holds it.
  const isRagged = graph.axis === 0 && isEnd(link.to) && graph.matches[matchOf(link.from)].text !== undefined &&
    link.to > 1 &&
    link.length > graph.position(link.from - 1, "source") - graph.position(link.to - 1, "source") + 6;
  // A box that has another width, though its padding is as it was, has only centred this anew.
  const rim = isStart(link.from) ? link.from : link.to;
  const isRecentred = graph.axis === 0 && (isStart(link.from) || isEnd(link.to)) && rim > 1 &&
    Math.abs(rigid.shift(rim ^ 1) - rigid.shift(rim)) > 2 &&
    graph.linksAt(rim).some((other) =>
      !other.isSize && (isStart(rim) ? other.from : other.to) === rim && other.length < length &&
      Math.abs(other.change) < 1
    );
  if (isRagged || isRecentred) return 2 * length + 4 * LOOSE;
  // Things that barely face each other, or letters that touch something, lie in different layers more often than in a flow.
  const [start, end] = graph.breadth(link, "source");
  const isChance = end - start < 6 ||
    (length <= 1 && [link.from, link.to].some((node) => graph.matches[matchOf(node)].text));
  if (isChance) return 6 * LOOSE + length;
  // Across, a large change is more often that of a width, which the gap beside it takes up.
  return (6 + length + Math.max(0, length - LOOSE + 8) +
    (graph.axis === 0 && isEnd(link.from) ? 5 * Math.max(0, Math.abs(link.change) - WIDEST_PADDING_CHANGE) : 0)) *
    (absorbs ? (graph.axis === 1 ? 2.5 : 1.5) : 1) * (link.to & 1 && isStart(link.from) ? 2 : 1);
}

/** A width gives room to what is in it, a padding takes it from all of its box, and a margin from its row. */
export function squeezeOf(link: Link, change: number, graph: LayoutGraph): Squeeze {
  const isInside = isStart(link.from) || isEnd(link.to);
  const { source } = graph.matches[(isStart(link.from) ? link.from : link.to) >> 1];
  if (!isInside) return { rows: graph.breadth(link, "source"), span: Infinity, room: -change };
  return { rows: [source[1], source[3]], span: source[2] - source[0], room: link.isSize ? change : -change };
}

/** Whether a width or a loose gap only takes up what the squeezes in its rows leave over. */
export function givesWay(link: Link, change: number, squeezes: Squeeze[], graph: LayoutGraph): boolean {
  if (link.length < LOOSE || (link.isSize && link.from === 0)) return false;
  const [top, bottom] = graph.breadth(link, "source");
  const near = squeezes.filter(({ rows }) => rows[0] < bottom && top < rows[1]);
  if (!link.isSize && isStart(link.from) && link.length <= WIDEST_PADDING) return false;
  // The columns of a table share out their room by what is in any of their rows.
  const pressing = link.length + change >= LOOSE ? squeezes : near;
  if (!link.isSize) {
    return Math.abs(change) <= sum(pressing, ({ room }) => Math.abs(room)) + (pressing.length > 0 ? 2 : 0);
  }
  // A box takes all of the difference, or its share of it, or is one of some cells that pass room between them.
  const isCell = [link.from, link.to].flatMap((node) => graph.linksAt(node)).some((gap) =>
    !gap.isSize && gap.length <= 2 && (gap.from === link.to ? isStart(gap.to) : gap.to === link.from && isEnd(gap.from))
  );
  const totals = near.length > 1
    ? [...near, { span: Math.min(...near.map(({ span }) => span)), room: sum(near, ({ room }) => room) }]
    : near;
  return totals.some(({ span, room }) => {
    const share = change / (room * link.length / span);
    return Math.abs(change - room) <= 2 || (share > 0.7 && share < 1.7) ||
      (span === Infinity && isCell && Math.abs(change) <= Math.abs(room));
  });
}
