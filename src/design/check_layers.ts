/** Whether a picture shows some layers. Their flat fills are painted on a coarse grid, which is compared with it. */
import type { Picture } from "../../codecs/decode.ts";
import { sum } from "../collections.ts";
import { Canvas } from "../image/canvas.ts";
import { channelGap, over, rgb } from "../image/color.ts";
import { type Edges, expand, mapEdges, outward, scaled, SIDES, sidesAt } from "../image/edges.ts";
import { cutTo, flattened, isPainted, type Layer, textOf } from "./layers.ts";

export interface LayerCheck {
  /** Those that are not hidden behind others, and that the picture does not contradict. */
  layers: Layer[];
  contradicted: Layer[];
  /** How many layers the picture could bear out or contradict. */
  checked: number;
  /** The share of those layers that it contradicts, or of the flat area if that is more. */
  misfit: number;
  /** The two shares together, which tells apart frames that are nearly alike. */
  distance: number;
}

const MOST_CELLS = 250_000;
/** A cell whose colour the layers do not give. No opaque pixel has this value. */
const UNKNOWN = 0;
/** In levels, for a PNG and for a JPEG. */
const TOLERANCE = [4, 14];
/** In CSS pixels: how far from an edge smoothing reaches. */
const SMOOTHING = 1.5;

class ColorGrid {
  readonly step: number;
  readonly columns: number;
  readonly rows: number;
  readonly colors: Int32Array;
  /** The number of the opaque fill in front. */
  readonly owners: Int32Array;

  constructor({ width, height }: Canvas) {
    this.step = Math.max(2, Math.sqrt(width * height / MOST_CELLS));
    [this.columns, this.rows] = [Math.floor(width / this.step), Math.floor(height / this.step)];
    this.colors = new Int32Array(this.columns * this.rows);
    this.owners = new Int32Array(this.columns * this.rows).fill(-1);
  }

  /** Calls `visit` with each row's stretch of the cells whose centres lie in both rectangles. */
  spans(edges: Edges, clip: Edges, visit: (start: number, end: number) => void): void {
    const cells = scaled(cutTo(clip, edges), 1 / this.step).map(Math.round) as Edges;
    const [left, top, right, bottom] = cutTo([0, 0, this.columns, this.rows], cells);
    for (let row = top; row < bottom && left < right; row++) {
      visit(row * this.columns + left, row * this.columns + right);
    }
  }

  pixelAt(canvas: Canvas, cell: number): number {
    return canvas.at((cell % this.columns + 0.5) * this.step, (Math.floor(cell / this.columns) + 0.5) * this.step);
  }
}

/** Whether a layer draws only a flat fill and what lies along its outline. */
function isFlat({ kind, fill, gradient, shadow, isFiltered, netOpacity }: Layer): boolean {
  const hasShadowWithin = shadow !== undefined && (fill?.[3] !== 1 || shadow.includes("inset"));
  return kind === "box" && !gradient && !isFiltered && netOpacity === 1 && !hasShadowWithin;
}

function paint(grid: ColorGrid, layer: Layer, number: number): void {
  const { colors, owners } = grid, { edges, clip, fill, stroke, radii } = layer;
  const forget = (area: Edges): void =>
    grid.spans(area, expand(clip, SMOOTHING), (start, end) => colors.fill(UNKNOWN, start, end));
  const outer = expand(edges, layer.overhang + SMOOTHING);
  // Letters overhang a text's box where its lines are tight.
  if (!isFlat(layer)) return forget(expand(outer, 0.25 * (layer.runs[0]?.size ?? 0)));
  if (fill) {
    const color = rgb(fill[0], fill[1], fill[2]), tint = color & 0xffffff | Math.round(255 * fill[3]) << 24;
    grid.spans(edges, clip, (start, end) => {
      if (fill[3] === 1) colors.fill(color, start, end), owners.fill(number, start, end);
      else for (let at = start; at < end; at++) colors[at] &&= over(tint, colors[at]);
    });
  }
  const inner = expand(edges, -Math.max(...stroke?.widths ?? [0]) - SMOOTHING);
  for (const side of SIDES) {
    forget(mapEdges((each) => each === (side ^ 2) ? inner[side] : outer[each]));
    const corner = sidesAt(side), reach = radii[side] + SMOOTHING;
    forget(mapEdges((each) => corner.includes(each) ? outer[each] : edges[each ^ 2] + outward(each) * reach));
  }
}

/** Whether anything is drawn in a text's box. */
function hasInk(canvas: Canvas, { edges, clip, runs }: Layer, tolerance: number): boolean {
  const [left, top, right, bottom] = cutTo(clip, edges);
  const unit = 1 / canvas.scale, stride = Math.max(unit, runs[0].size / 8);
  for (let y = top + stride / 2; y < bottom; y += stride) {
    for (let x = left + unit, first = canvas.at(x, y); x < right - unit; x += unit) {
      if (channelGap(canvas.at(x, y), first) > tolerance) return true;
    }
  }
  return false;
}

export function checkLayers(root: Layer, picture: Picture, scale: number): LayerCheck {
  const canvas = new Canvas(picture, scale), grid = new ColorGrid(canvas), all = flattened(root);
  const tolerance = TOLERANCE[Number(picture.loss > 0)], [right, wrong] = [0, 1].map(() => new Int32Array(all.length));
  all.forEach((layer, number) => isPainted(layer) && paint(grid, layer, number));
  grid.colors.forEach((color, cell) => {
    if (color !== UNKNOWN) {
      (channelGap(color, grid.pixelAt(canvas, cell)) > tolerance ? wrong : right)[grid.owners[cell]]++;
    }
  });
  const layers: Layer[] = [], contradicted: Layer[] = [];
  let checked = 0;
  all.forEach((layer, number) => {
    const end = number + flattened(layer).length;
    let cells = 0, isCovered = true;
    grid.spans(layer.edges, layer.clip, (from, to) => {
      for (cells += to - from; isCovered && from < to; from++) isCovered = grid.owners[from] >= end;
    });
    if (isCovered && cells > 0) return;
    const isText = /[\p{L}\p{N}]/u.test(textOf(layer));
    checked += Number(isText || right[number] + wrong[number] > 0);
    const isBorneOut = isText ? hasInk(canvas, layer, tolerance) : wrong[number] <= right[number];
    (isBorneOut ? layers : contradicted).push(layer);
  });
  const [rightCells, wrongCells] = [right, wrong].map((counts) => sum(counts, (count) => count));
  const shares = [contradicted.length / Math.max(1, checked), wrongCells / Math.max(1, rightCells + wrongCells)];
  return { layers, contradicted, checked, misfit: Math.max(...shares), distance: shares[0] + shares[1] };
}
