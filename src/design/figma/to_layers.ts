/** From Figma's nodes to layers. */
import type { Box, Point } from "../../image/box.ts";
import { type Edges, expand, extent, mapEdges, shift, SIDE_NAMES, toEdges } from "../../image/edges.ts";
import { type AutoLayout, cutTo, type Layer, type Stroke, type TextRun, tidy } from "../layers.ts";
import { cssGradient, cssShadow, solidColor, visible } from "./paints.ts";
import type { FigmaNode } from "./schema.ts";

/** What a layer has from those that hold it. */
type Inherited = Pick<Layer, "clip" | "netOpacity" | "isFiltered">;

const VECTORS = /^(VECTOR|BOOLEAN_OPERATION|STAR|REGULAR_POLYGON|TEXT_PATH)$/;
const ALIGNMENTS: Record<string, string> = {
  CENTER: "center",
  MAX: "flex-end",
  SPACE_BETWEEN: "space-between",
  BASELINE: "baseline",
};
const DECORATIONS: Record<string, string> = { UNDERLINE: "underline", STRIKETHROUGH: "line-through" };

function oneOf<Word extends string>(given: string | undefined, ...words: Word[]): Word | undefined {
  return words.find((word) => word === given?.toLowerCase());
}

function strokeOf(node: FigmaNode): Stroke | undefined {
  const color = solidColor(node.strokes);
  const widths = mapEdges((side) => tidy(node.individualStrokeWeights?.[SIDE_NAMES[side]] ?? node.strokeWeight));
  const align = oneOf(node.strokeAlign, "inside", "center", "outside");
  return color && widths.some(Boolean) ? { widths, color, align, isDashed: node.strokeDashes.length > 0 } : undefined;
}

function layoutOf(node: FigmaNode, stroke: Stroke | undefined): AutoLayout | undefined {
  const mode = oneOf(node.layoutMode, "horizontal", "vertical", "grid");
  if (!mode) return undefined;
  const wraps = node.layoutWrap === "WRAP", justify = ALIGNMENTS[node.primaryAxisAlignItems!] ?? "flex-start";
  const along = justify === "space-between" ? undefined : tidy(node.itemSpacing);
  const between = wraps ? tidy(node.counterAxisSpacing ?? node.itemSpacing) : undefined;
  const padding = [node.paddingLeft, node.paddingTop, node.paddingRight, node.paddingBottom];
  return {
    direction: mode === "grid" ? mode : mode === "horizontal" ? "row" : "column",
    wraps,
    gaps: mode === "grid"
      ? [tidy(node.gridColumnGap), tidy(node.gridRowGap)]
      : mode === "horizontal"
      ? [along, between]
      : [between, along],
    padding: mapEdges((side) => tidy(padding[side] + (node.strokesIncludedInLayout ? stroke?.widths[side] ?? 0 : 0))),
    justify,
    align: ALIGNMENTS[node.counterAxisAlignItems!] ?? "flex-start",
    columns: mode === "grid" ? node.gridColumnsSizing?.trim() : undefined,
  };
}

function cased(text: string, before: string, textCase: string | undefined): string {
  if (textCase === "UPPER") return text.toUpperCase();
  if (textCase === "LOWER") return text.toLowerCase();
  if (textCase !== "TITLE") return text;
  return (before + text).replace(/(?<!\S)\p{L}/gu, (letter) => letter.toUpperCase()).slice(before.length);
}

/** Each character has the number of its style, and those past the end of that list have the node's own. */
function runsOf(
  { characters, characterStyleOverrides: numbers, styleOverrideTable, style, fills }: FigmaNode,
): TextRun[] {
  const runs: TextRun[] = [];
  for (let start = 0, end = 1; start < characters.length; end++) {
    if (end < characters.length && (numbers[end] ?? 0) === (numbers[start] ?? 0)) continue;
    const own = { ...style, ...styleOverrideTable[numbers[start]] };
    runs.push({
      text: cased(characters.slice(start, end), characters[start - 1] ?? "", own.textCase),
      family: own.fontFamily ?? "",
      size: tidy(own.fontSize ?? 0),
      weight: own.fontWeight ?? 400,
      isItalic: own.italic ?? false,
      isUppercase: own.textCase === "UPPER",
      letterSpacing: tidy(own.letterSpacing ?? 0),
      lineHeight: own.lineHeightPx && tidy(own.lineHeightPx),
      decoration: DECORATIONS[own.textDecoration!],
      color: visible(own.fills ?? fills).every(({ type }) => type === "SOLID")
        ? solidColor(own.fills ?? fills)
        : undefined,
    });
    start = end;
  }
  return runs;
}

function kindOf({ type, fills }: FigmaNode, { width, height }: Box): Layer["kind"] {
  if (type === "TEXT") return "text";
  if (visible(fills).some(({ type }) => /^(IMAGE|VIDEO|PATTERN)$/.test(type))) return "picture";
  return VECTORS.test(type) || (type === "ELLIPSE" && Math.abs(width - height) > 0.01) ? "vector" : "box";
}

function toLayer(node: FigmaNode, origin: Point, inherited: Inherited): Layer {
  const box = node.absoluteBoundingBox!, kind = kindOf(node, box), effects = visible(node.effects);
  const edgesOf = (own: Box): Edges => shift(toEdges(own), -origin.x, -origin.y).map(tidy) as Edges;
  const edges = edgesOf(box), stroke = strokeOf(node), fills = kind === "text" ? [] : visible(node.fills);
  const isFiltered = inherited.isFiltered || Math.abs(node.rotation) > 1e-3 ||
    effects.some(({ type }) => !type.endsWith("_SHADOW")) ||
    [node, ...fills].some(({ blendMode = "NORMAL" }) => !/^(NORMAL|PASS_THROUGH)$/.test(blendMode));
  const gradient = fills.findLast(({ type }) => type.startsWith("GRADIENT")),
    netOpacity = inherited.netOpacity * node.opacity;
  const roundest = Math.min(extent(edges, 0), extent(edges, 1)) / 2;
  let clip = node.clipsContent ? cutTo(inherited.clip, edges) : inherited.clip;
  // A boolean operation draws one shape, of which its children are only the operands.
  const children = (node.type === "BOOLEAN_OPERATION" ? [] : node.children).flatMap((child) => {
    if (!child.absoluteBoundingBox || child.type === "SLICE") return [];
    // A mask is not drawn, and cuts off the siblings in front of it.
    if (child.isMask) return clip = cutTo(clip, edgesOf(child.absoluteBoundingBox)), [];
    const layer = toLayer(child, origin, { clip, netOpacity, isFiltered });
    const shown = cutTo(clip, expand(layer.edges, layer.overhang));
    return (extent(shown, 0) > 0 && extent(shown, 1) > 0) || layer.children.length > 0 ? layer : [];
  });
  const overhangs = effects.flatMap(({ type, offset, radius, spread }) =>
    /^(DROP_SHADOW|LAYER_BLUR)$/.test(type) ? Math.max(Math.abs(offset.x), Math.abs(offset.y)) + radius + spread : []
  );
  return {
    ...{ name: node.name, kind, edges, clip: inherited.clip, opacity: tidy(node.opacity), netOpacity, isFiltered },
    fill: solidColor(fills),
    gradient: gradient && cssGradient(gradient, box),
    stroke,
    radii: mapEdges((corner) =>
      tidy(
        Math.min(
          roundest,
          node.type === "ELLIPSE" ? roundest : node.rectangleCornerRadii?.[corner] ?? node.cornerRadius,
        ),
      )
    ),
    shadow: cssShadow(node),
    overhang: Math.max(
      visible(node.strokes).length > 0 && stroke?.align !== "inside"
        ? Math.max(node.strokeWeight, ...stroke?.widths ?? [])
        : 0,
      ...overhangs,
    ),
    layout: layoutOf(node, stroke),
    sizing: [node.layoutSizingHorizontal, node.layoutSizingVertical].map((each) => oneOf(each, "fixed", "hug", "fill")),
    maxWidth: node.maxWidth ?? undefined,
    isAbsolute: node.layoutPositioning === "ABSOLUTE",
    runs: kind === "text" ? runsOf(node) : [],
    textAlign: kind === "text"
      ? (node.style.textAlignHorizontal ?? "LEFT").toLowerCase().replace("ied", "y")
      : undefined,
    children,
  };
}

/** `exported` is the part of Figma's canvas that the picture shows. */
export function toLayers(frame: FigmaNode, exported: Box): Layer {
  return toLayer(frame, exported, { clip: [0, 0, exported.width, exported.height], netOpacity: 1, isFiltered: false });
}
