/** What a design tool knows of a picture: its layers. Lengths are in CSS pixels from the picture's corner. */
import { minBy } from "../collections.ts";
import type { Rgba } from "../css/colors.ts";
import type { Rgb } from "../image/canvas.ts";
import { rgb, toHex } from "../image/color.ts";
import { areaOf, type Edges, expand, mapEdges, sharedArea, shift, SIDES } from "../image/edges.ts";

/** A stretch of a text in one style. */
export interface TextRun {
  /** As it is drawn, so in capitals if it is set in them. */
  text: string;
  family: string;
  size: number;
  weight: number;
  isItalic: boolean;
  isUppercase: boolean;
  letterSpacing: number;
  lineHeight?: number;
  /** As `text-decoration` spells it. */
  decoration?: string;
  color?: Rgba;
}

/** How a layer arranges its children, in the words of CSS. */
export interface AutoLayout {
  direction: "row" | "column" | "grid";
  wraps: boolean;
  /** Across and down. Undefined where nothing sets it, as along a row that spreads its children out. */
  gaps: [number | undefined, number | undefined];
  /** From the layer's outline, and so with any border. */
  padding: Edges;
  justify: string;
  align: string;
  /** For a grid, as `grid-template-columns`. */
  columns?: string;
}

export interface Stroke {
  widths: Edges;
  color: Rgba;
  /** Where it lies on the outline, if the tree says. */
  align?: "inside" | "center" | "outside";
  isDashed: boolean;
}

export interface Layer {
  name: string;
  /** A `vector` is any shape that a box with round corners is not. */
  kind: "box" | "text" | "picture" | "vector";
  edges: Edges;
  /** What the frames and masks around it cut it to. */
  clip: Edges;
  /** Its own, and the same times that of all that hold it. */
  opacity: number;
  netOpacity: number;
  /** It is rotated, blurred or blended, or in a layer that is, so its box and colours do not say what is drawn. */
  isFiltered: boolean;
  /** All its solid fills as one. For a picture or a gradient, those behind it. */
  fill?: Rgba;
  /** As `background-image` spells it. */
  gradient?: string;
  stroke?: Stroke;
  /** From the top left corner, clockwise. */
  radii: Edges;
  /** As `box-shadow` spells it. */
  shadow?: string;
  /** How far outside its outline its stroke, shadow or blur may draw. */
  overhang: number;
  layout?: AutoLayout;
  /** Across and down: whether it has a size of its own, that of its content, or all that its parent has. */
  sizing: ("fixed" | "hug" | "fill" | undefined)[];
  maxWidth?: number;
  /** Its parent's auto-layout passes over it. */
  isAbsolute: boolean;
  /** Empty unless it is a text. */
  runs: TextRun[];
  textAlign?: string;
  /** From the back to the front. */
  children: Layer[];
}

export interface LayerTree {
  /** The frame that was exported. */
  root: Layer;
  /** The picture's pixels for each CSS pixel. */
  scale: number;
  /** Those that the picture bears out, each after its parent. */
  layers: Layer[];
  /** Those that it shows otherwise, as after an edit of the design. */
  contradicted: Layer[];
}

/** A side may lie this far from a layer's, besides a stroke that lies outside that. */
const OUTLINE_SLACK = 1.5;
/** A text's ink may lie this far outside its layer. */
export const INK_SLACK: number = 4;

/** A layer and all within it, each after its parent. */
export function flattened(layer: Layer): Layer[] {
  const all: Layer[] = [];
  const visit = (each: Layer): void => (all.push(each), each.children.forEach(visit));
  return visit(layer), all;
}

export function moveLayers(root: Layer, x: number, y: number): void {
  for (const layer of flattened(root)) [layer.edges, layer.clip] = [shift(layer.edges, x, y), shift(layer.clip, x, y)];
}

/** Its words, with one space between each two. */
export function textOf({ runs }: Layer): string {
  return runs.map(({ text }) => text).join("").replace(/\s+/g, " ").trim();
}

export function isPainted({ kind, fill, gradient, stroke, shadow }: Layer): boolean {
  return kind !== "box" || Boolean(fill || gradient || stroke || shadow);
}

/** The part of a rectangle within a clip. If there is none, an extent of it is negative. */
export function cutTo(clip: Edges, edges: Edges): Edges {
  return mapEdges((side) => (side < 2 ? Math.max : Math.min)(clip[side], edges[side]));
}

/** The painted layers whose outline is a rectangle's on the sides that were seen, and that hold most of it. */
export function outlinedBy(layers: Layer[], edges: Edges, isSeen: boolean[] = [true, true, true, true]): Layer[] {
  return layers.filter((layer) =>
    layer.kind !== "text" && isPainted(layer) &&
    sharedArea(layer.edges, edges) > 0.8 * Math.max(areaOf(edges), areaOf(layer.edges)) &&
    SIDES.every((side) =>
      !isSeen[side] || Math.abs(layer.edges[side] - edges[side]) <= OUTLINE_SLACK + (layer.stroke?.widths[side] ?? 0)
    )
  );
}

/** The smallest text layer that holds some ink. */
export function textAround(layers: Layer[], ink: Edges): Layer | undefined {
  const around = layers.filter(({ kind, edges }) =>
    kind === "text" && sharedArea(expand(edges, INK_SLACK), ink) > 0.6 * areaOf(ink)
  );
  return minBy(around, ({ edges }) => areaOf(edges));
}

/** A length to two places, which takes off the error of the design tool's 32-bit floats. */
export function tidy(length: number): number {
  return Number(length.toFixed(2)) + 0;
}

export function cssLength(length: number): string {
  return tidy(length) === 0 ? "0" : `${tidy(length)}px`;
}

export function hexOf(color: Rgb): string {
  return toHex(rgb(Math.round(color[0]), Math.round(color[1]), Math.round(color[2])));
}

export function cssColor([red, green, blue, alpha]: Rgba): string {
  return alpha === 1 ? toHex(rgb(red, green, blue)) : `rgba(${red}, ${green}, ${blue}, ${tidy(alpha)})`;
}
