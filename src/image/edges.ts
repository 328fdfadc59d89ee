/** Rectangles by their edges, which lets one piece of code serve both axes. */
import { bottomEdge, type Box, boxBetween, rightEdge } from "./box.ts";

/** Left, top, right and bottom. Axis 0 is across and 1 is down, and adding 2 to an axis gives its far edge. */
export type Edges = [number, number, number, number];

export const AXES = [0, 1] as const;
export const SIDES = [0, 1, 2, 3] as const;
export const SIDE_NAMES = ["left", "top", "right", "bottom"] as const;

export function mapEdges(edge: (side: number) => number): Edges {
  return [edge(0), edge(1), edge(2), edge(3)];
}

/** The way out of a rectangle through a side: -1 or 1. */
export function outward(side: number): number {
  return side < 2 ? -1 : 1;
}

export function extent(edges: Edges, axis: number): number {
  return edges[axis + 2] - edges[axis];
}

export function middle(edges: Edges, axis: number): number {
  return (edges[axis + 2] + edges[axis]) / 2;
}

/** How far two rectangles run side by side along an axis; negative if there is a gap. */
export function overlap(a: Edges, b: Edges, axis: number): number {
  return Math.min(a[axis + 2], b[axis + 2]) - Math.max(a[axis], b[axis]);
}

export function areaOf(edges: Edges): number {
  return extent(edges, 0) * extent(edges, 1);
}

export function sharedArea(a: Edges, b: Edges): number {
  return Math.max(0, overlap(a, b, 0)) * Math.max(0, overlap(a, b, 1));
}

/** The length of the shortest way from one rectangle to another. */
export function distanceBetween(a: Edges, b: Edges): number {
  return Math.hypot(Math.min(0, overlap(a, b, 0)), Math.min(0, overlap(a, b, 1)));
}

export function holds(outer: Edges, inner: Edges, slack: number = 0): boolean {
  return AXES.every((axis) => inner[axis] >= outer[axis] - slack && inner[axis + 2] <= outer[axis + 2] + slack);
}

export function holdsPoint(edges: Edges, x: number, y: number): boolean {
  return x >= edges[0] && x < edges[2] && y >= edges[1] && y < edges[3];
}

/** Whether sides that were found one by one have passed each other, and so bound nothing. */
export function isInsideOut(edges: Edges): boolean {
  return extent(edges, 0) <= 0 || extent(edges, 1) <= 0;
}

export function hullOf(all: Edges[]): Edges {
  return all.reduce((a, b) => mapEdges((side) => (side < 2 ? Math.min : Math.max)(a[side], b[side])));
}

export function expand(edges: Edges, x: number, y: number = x): Edges {
  return mapEdges((side) => edges[side] + outward(side) * (side % 2 ? y : x));
}

export function shift(edges: Edges, x: number, y: number): Edges {
  return mapEdges((side) => edges[side] + (side % 2 ? y : x));
}

export function scaled(edges: Edges, factor: number): Edges {
  return mapEdges((side) => edges[side] * factor);
}

export function toEdges(box: Box): Edges {
  return [box.x, box.y, rightEdge(box), bottomEdge(box)];
}

export function toBox([left, top, right, bottom]: Edges): Box {
  return boxBetween(Math.round(left), Math.round(top), Math.round(right), Math.round(bottom));
}

/** The most by which two rectangles differ in width or in height. */
export function sizeChange(a: Edges, b: Edges): number {
  return Math.max(...AXES.map((axis) => Math.abs(extent(b, axis) - extent(a, axis))));
}

/** The two sides that meet at a corner, the upright one first. Corners go clockwise from the top left. */
export function sidesAt(corner: number): [number, number] {
  return [corner === 0 || corner === 3 ? 0 : 2, corner < 2 ? 1 : 3];
}
