// Accounts for where everything went, on both axes.
import { append, DisjointSets } from "../../collections.ts";
import { area, type Box, fullBox, gapBetween, type Point, type Size, union } from "../../image/box.ts";
import type { BoxPair, Edit, Side } from "../edit.ts";
import { hullOf, toBox, toEdges } from "../../image/edges.ts";
import { ALL_SHARP, type Match } from "../match.ts";
import type { NoiseModel } from "../noise/model.ts";
import { AxisSolver, findIntruders, type LayoutEdit } from "./solver.ts";
import { give } from "./leading.ts";
import { findRealigned } from "./alignment.ts";
import { LayoutGraph } from "./links.ts";
import { findRigidGroups, type RigidGroups } from "./rigid.ts";

/** Content that moved as one, whether by an edit of its own or pushed by another. */
export interface MovedGroup {
  place: BoxPair;
  shift: Point;
}

export interface Movement {
  edits: Edit[];
  moves: MovedGroup[];
  /** The matches whose place or size an edit sets. */
  edited: Set<Match>;
}

/** Things that moved alike and are this near to each other are one move. */
const NEAR = 96;
const SCREEN = 800;

/** How far a match went as a whole: as far as the edge that went least, and nowhere if it only grew. */
function wholeShift(match: number, graph: LayoutGraph, rigid: RigidGroups, noise: NoiseModel): number {
  const shifts = [2 * match, 2 * match + 1].filter((node) => graph.isSharp(node)).map((node) =>
    rigid.shift(node) - rigid.shift(0)
  );
  if (
    !graph.isSharp(2 * match) ||
    (!graph.isSharp(2 * match + 1) && graph.matches[match].objects[0]?.children.length > 0) ||
    shifts[0] * shifts.at(-1)! <= 0
  ) return 0;
  const least = Math.min(...shifts.map(Math.abs));
  const own = graph.matches[match];
  return least <= own.slack + noise.edgeSlack + give(own, graph.axis, 0) ? 0 : Math.round(least) * Math.sign(shifts[0]);
}

/** Groups the matches that have the same shift and are neighbours. */
function groupMoves(members: number[], shifts: Point[], graphs: LayoutGraph[]): MovedGroup[] {
  const { matches } = graphs[0], sets = new DisjointSets(matches.length), isMember = new Set(members);
  const isAlike = (a: number, b: number): boolean => shifts[a].x === shifts[b].x && shifts[a].y === shifts[b].y;
  for (const { from, to } of graphs.flatMap(({ links }) => links)) {
    if (isMember.has(from >> 1) && isMember.has(to >> 1) && isAlike(from >> 1, to >> 1)) sets.join(from >> 1, to >> 1);
  }
  const groups = new Map<number, number[]>(), byShift = new Map<string, MovedGroup[]>();
  for (const member of members) append(groups, sets.find(member), member);
  for (const group of groups.values()) {
    const [source, target] = (["source", "target"] as const).map((side) =>
      group.map((i) => toBox(matches[i][side])).reduce(union)
    );
    const shift = shifts[group[0]], key = `${shift.x} ${shift.y}`;
    const near = byShift.get(key)?.slice(-8).find(({ place }) => gapBetween(place.target, target) <= NEAR);
    if (near) near.place = { source: union(near.place.source, source), target: union(near.place.target, target) };
    else append(byShift, key, { place: { source, target }, shift });
  }
  return [...byShift.values()].flat();
}

export function movedEdit({ place, shift }: MovedGroup): Edit {
  return { what: "moved", subject: "content", places: [place], shift };
}

/** Of two neighbours that changed places, the one that went further, or both if they went as far. */
function findSwapped(graphs: LayoutGraph[], rigids: RigidGroups[], shifts: Point[]): number[] {
  const swapped = new Set<number>();
  graphs.forEach((graph, axis) => {
    const { sets, shift } = rigids[axis], groups = new Set<number>();
    for (const { from, to } of graph.swapped) {
      for (const [own, other] of [[from, to], [to, from]]) {
        if (Math.abs(shift(own)) >= Math.abs(shift(other)) - 2) groups.add(sets.find(own));
      }
    }
    groups.delete(0);
    graph.matches.forEach((_, i) =>
      groups.has(sets.find(2 * i)) && (shifts[i].x !== 0 || shifts[i].y !== 0) && swapped.add(i)
    );
  });
  return [...swapped];
}

function changeOf({ edit }: LayoutEdit): number {
  return edit.to! - edit.from!;
}

/** One shorthand sets gaps on both axes, and twice its length where two of them meet. */
function mergeShorthands(found: LayoutEdit[], tolerance: number): LayoutEdit[] {
  const kept: LayoutEdit[] = [];
  for (const own of found.toSorted((a, b) => Math.abs(changeOf(a)) - Math.abs(changeOf(b)))) {
    const mine = new Set(own.matches);
    const into = own.edit.what === "space" &&
      kept.find((other) =>
        other.edit.what === "space" && [1, 2].some((times) =>
          Math.abs(changeOf(own) - times * changeOf(other)) <= tolerance
        ) &&
        other.matches.some((match) => mine.has(match))
      );
    if (!into) kept.push(own);
    else {
      into.edit = {
        ...into.edit,
        axis: into.edit.axis === own.edit.axis ? own.edit.axis : undefined,
        places: [...into.edit.places, ...own.edit.places],
      };
      into.matches = [...into.matches, ...own.matches];
    }
  }
  return kept;
}

/** A gap that changed on each axis, by unlike amounts, for the same few things, is those things nudged. */
function findNudges(
  found: LayoutEdit[],
  moves: MovedGroup[],
  matches: Match[],
  least: number,
): Map<LayoutEdit, MovedGroup> {
  const nudges = new Map<LayoutEdit, MovedGroup>(),
    gaps = found.filter(({ edit }) => edit.what === "space" && edit.axis !== undefined);
  for (const move of moves.filter(({ shift }) => Math.min(Math.abs(shift.x), Math.abs(shift.y)) >= least)) {
    const holds = (box: Box): boolean => area(union(box, move.place.target)) <= area(move.place.target);
    const own = gaps.filter((gap) =>
      gap.matches.every((i) => holds(toBox(matches[i].target))) &&
      Math.abs(changeOf(gap)) === Math.abs(gap.edit.axis === 0 ? move.shift.x : move.shift.y)
    );
    if (own.length === 2 && own[0].edit.axis !== own[1].edit.axis) { for (const gap of own) nudges.set(gap, move); }
  }
  return nudges;
}

function isInPlace({ source, target, sharp }: Match, { edgeSlack }: NoiseModel): boolean {
  return source.every((edge, side) => !sharp[side] || Math.abs(target[side] - edge) <= edgeSlack);
}

/** What stayed is in the graph only to be a neighbour, and so not if it is a screen away from all that moved. */
function inRowsAround(moved: Match[], all: Match[]): Match[] {
  const [, top, , bottom] = hullOf(moved.flatMap(({ source, target }) => [source, target]));
  return all.filter(({ source }) => source[3] > top - SCREEN && source[1] < bottom + SCREEN);
}

/** `presence` holds what was added and removed. Those that pushed something are given their `shift`. */
export function explainMovement(
  sizes: Record<Side, Size>,
  found: Match[],
  presence: Edit[],
  noise: NoiseModel,
): Movement {
  const [source, target] = [toEdges(fullBox(sizes.source)), toEdges(fullBox(sizes.target))];
  const page: Match = {
    kind: "box",
    source,
    target,
    sharp: ALL_SHARP,
    slack: noise.edgeSlack,
    objects: [],
    edits: [],
  };
  const moved = found.filter((match) => !isInPlace(match, noise));
  if (moved.length === 0 && isInPlace(page, noise)) return { edits: [], moves: [], edited: new Set() };
  const matches = [page, ...isInPlace(page, noise) ? inRowsAround(moved, found) : found];

  const graphs = [new LayoutGraph(matches, 0), new LayoutGraph(matches, 1)];
  const rigids = graphs.map((graph, axis) => findRigidGroups(graph, graphs[1 - axis]));
  const solvers = graphs.map((graph, axis) => new AxisSolver(graph, graphs[1 - axis], rigids[axis], noise));
  const shifts = matches.map((_, i) => ({
    x: wholeShift(i, graphs[0], rigids[0], noise),
    y: wholeShift(i, graphs[1], rigids[1], noise),
  }));
  const moving = matches.flatMap((_, i) => i > 0 && (shifts[i].x !== 0 || shifts[i].y !== 0) ? [i] : []);

  const swapped = findSwapped(graphs, rigids, shifts), swaps = groupMoves(swapped, shifts, graphs).map(movedEdit);
  const intruders = findIntruders([...presence, ...swaps], sizes);
  const realigned = findRealigned(matches);
  const isRealigned = new Set(realigned.flatMap(({ members }) => members));
  const lined = [...matches.keys()].filter((i) => isRealigned.has(matches[i]));
  for (const match of lined) solvers[0].pin(match);
  for (const solver of solvers) {
    for (const match of swapped) solver.pin(match);
    solver.solve(intruders, solvers.some(({ edits }) => edits.length > 0));
  }
  const stray = moving.filter((i) =>
    solvers.some((solver, axis) => !solver.isPlaced(i) && Math.abs(axis === 0 ? shifts[i].x : shifts[i].y) > 2)
  );
  const moves = groupMoves(moving, shifts, graphs),
    layout = mergeShorthands(solvers.flatMap(({ edits }) => edits), noise.isInexact ? 1 : 0);
  const nudges = findNudges(layout, moves, matches, noise.isInexact ? 3 : 1);
  return {
    edits: [
      ...layout.filter((own) => !nudges.has(own)).map(({ edit }) => edit),
      ...[...new Set(nudges.values()), ...groupMoves(stray, shifts, graphs)].map(movedEdit),
      ...swaps,
      ...realigned.map(({ edit }) => edit),
    ],
    moves,
    edited: new Set(
      [
        ...layout.flatMap(({ matches }) => matches),
        ...lined,
        ...swapped,
        ...stray,
      ].map((i) => matches[i]),
    ),
  };
}
