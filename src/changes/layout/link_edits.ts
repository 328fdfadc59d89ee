// Links as edits.
import { commonest, sum } from "../../collections.ts";
import { union } from "../../image/box.ts";
import type { BoxPair, Edit, Side } from "../edit.ts";
import { isEnd, type LayoutGraph, type Link, matchOf } from "./links.ts";
import type { RigidGroups } from "./rigid.ts";
import type { Squeeze } from "./link_rules.ts";

function placeOf(link: Link, graph: LayoutGraph): BoxPair {
  return { source: graph.box(link, "source"), target: graph.box(link, "target") };
}

/** The edit of some links that changed alike, told by one of the commonest length. */
export function classEdit(links: Link[], change: number, graph: LayoutGraph): Edit {
  const lengthOf = ({ length }: Link): number => Math.max(0, Math.round(length)), { axis } = graph;
  const length = commonest(links.map(lengthOf))!, typical = links.find((link) => lengthOf(link) === length)!;
  // Several lines that face one edge are one gap.
  const edgeOf = ({ from, to }: Link): number => isEnd(to) ? -to : isEnd(from) ? to : -from,
    distinct = new Map([[edgeOf(typical), typical]]);
  for (const link of links) if (!distinct.has(edgeOf(link))) distinct.set(edgeOf(link), link);
  const places = [...distinct.values()].map((link) => placeOf(link, graph));
  if (typical.isSize) {
    return {
      what: "size",
      subject: typical.from === 0 ? "page" : graph.matches[matchOf(typical.from)].kind,
      axis,
      from: length,
      to: length + change,
      places,
    };
  }
  const from = Math.max(length, -change);
  return { what: "space", subject: "area", axis, from, to: from + change, places, between: graph.bounds(typical) };
}

/** Where something of a set width starts and ends in each image. */
export interface Frame extends Record<Side, [start: number, end: number]> {
  subject: Edit["subject"];
}

export function frameBetween(
  [{ to: start }, { from: end }]: [Link, Link],
  graph: LayoutGraph,
  rigid: RigidGroups,
): Frame {
  const [from, to] = [start, end].map((node) => graph.position(node, "source"));
  return {
    source: [from, to],
    target: [from + rigid.shift(start), to + rigid.shift(end)],
    subject: matchOf(start) === matchOf(end) ? graph.matches[matchOf(start)].kind : "content",
  };
}

/** The edit of a frame's width. `links` are all its margins, and `open` may hold the sizes of what fills it. */
export function widthEdit(
  frame: Frame,
  links: Link[],
  open: Link[],
  graph: LayoutGraph,
): { edit: Edit; squeeze: Squeeze; sizes: Link[] } {
  const [before, after] = [frame.source, frame.target].map(([start, end]) => end - start),
    width = Math.round(before),
    room = Math.round(after - before);
  const squeeze: Squeeze = { rows: [0, Infinity], span: width, room };
  // If it is a row of like boxes, their width is the plainer thing to say.
  const inner = open.filter(({ isSize, from, change, length }) =>
    isSize && from > 1 && Math.abs(change) > 3 && length >= width / 6 && graph.matches[matchOf(from)].kind === "box"
  );
  const row = inner.filter(({ change, length }) =>
    Math.abs(change - inner[0].change) <= 2 && Math.abs(length - inner[0].length) <= 3
  );
  if (
    row.length > 0 && 2 * row.length >= inner.length && Math.abs(sum(row, ({ change }) => change) - room) <= row.length
  ) {
    return { edit: classEdit(row, Math.round(room / row.length), graph), squeeze, sizes: row };
  }
  const [source, target] = (["source", "target"] as const).map((side) => {
    const { y, height } = links.map((link) => graph.box(link, side)).reduce(union),
      [x, end] = frame[side].map(Math.round);
    return { x, y, width: Math.max(1, end - x), height };
  });
  return {
    edit: {
      what: "size",
      subject: frame.subject,
      axis: 0,
      from: width,
      to: width + room,
      places: [{ source, target }],
    },
    squeeze,
    sizes: [],
  };
}
