/** A design's outline from its layers, without those that add nothing to it. */
import { extent } from "../../image/edges.ts";
import type { OutlineItem, OutlineRun } from "../../results/inspection.ts";
import { cssColor, flattened, isPainted, type Layer, type LayerTree, textOf, type TextRun } from "../layers.ts";
import { clockwise, createItem } from "./item.ts";

function toRun({ text, family, size, weight, lineHeight, letterSpacing, color, ...run }: TextRun): OutlineRun {
  const styles = [run.isItalic && "italic", run.isUppercase && "uppercase", run.decoration].flatMap((each) =>
    each || []
  );
  return {
    text,
    font: {
      family,
      size,
      weight,
      ...lineHeight && { lineHeight },
      ...letterSpacing && { letterSpacing },
      ...styles.length > 0 && { styles },
    },
    ...color && { color: cssColor(color) },
  };
}

function paintOf({ fill, gradient, stroke, radii, shadow }: Layer): Partial<OutlineItem> {
  return {
    fill: fill && cssColor(fill),
    gradient,
    border: stroke && {
      widths: clockwise(stroke.widths),
      color: cssColor(stroke.color),
      ...stroke.align && stroke.align !== "inside" && { align: stroke.align },
      ...stroke.isDashed && { dashed: true },
    },
    radii: radii.some(Boolean) ? radii : undefined,
    shadow,
  };
}

/** `count` is how many of its children are drawn. */
function arrangementOf(
  { layout, textAlign, maxWidth, isAbsolute, sizing }: Layer,
  count: number,
): Partial<OutlineItem> {
  const own = count > 0 ? layout : undefined, isColumn = own?.direction === "column", gap = own?.gaps[Number(isColumn)];
  const css = Object.entries({
    "justify-content": own?.justify,
    "align-items": own?.align,
    "grid-template-columns": own?.columns,
    "text-align": textAlign,
    "max-width": maxWidth && `${maxWidth}px`,
    position: isAbsolute && "absolute",
  }).filter((entry): entry is [string, string] =>
    typeof entry[1] === "string" && !/^(flex-start|left)$/.test(entry[1])
  );
  return {
    direction: own?.direction,
    gaps: count > 1 && gap ? [gap] : undefined,
    rowGap: count > 1 && !isColumn ? own?.gaps[1] : undefined,
    padding: own?.padding.some(Boolean) ? clockwise(own.padding) : undefined,
    css: css.length > 0 ? Object.fromEntries(css) : undefined,
    sizing: sizing.some(Boolean) ? sizing.map((each) => each ?? null) : undefined,
  };
}

/** Whether a layer is one drawing: a vector, or vectors that no auto-layout sets apart. */
function isDrawing(layer: Layer): boolean {
  const { kind, children, layout } = layer;
  return kind === "vector" ||
    (!isPainted(layer) && children.length > 0 && !(layout && (children.length > 1 || layout.padding.some(Boolean))) &&
      children.every(isDrawing));
}

export function outlineLayers({ root, layers, contradicted }: LayerTree): OutlineItem {
  const shown = new Set(layers), doubted = new Set(contradicted);
  const toItems = (layer: Layer): OutlineItem[] => {
    const { name, edges, kind, opacity } = layer;
    if (!shown.has(layer) && (!doubted.has(layer) || kind === "text")) return [];
    const common = { name, opacity: opacity < 1 ? opacity : undefined, filtered: layer.isFiltered || undefined };
    if (isDrawing(layer)) {
      const colors = new Set(
        flattened(layer).flatMap(({ fill, stroke }) =>
          [fill, stroke?.color].flatMap((color) => color ? cssColor(color) : [])
        ),
      );
      return [createItem("icon", edges, { ...common, color: colors.size === 1 ? [...colors][0] : undefined })];
    }
    if (kind === "text") {
      return textOf(layer)
        ? [
          createItem("text", edges, {
            ...common,
            ...arrangementOf(layer, 0),
            shadow: layer.shadow,
            runs: layer.runs.map(toRun),
          }),
        ]
        : [];
    }
    const children = layer.children.flatMap(toItems), arrangement = arrangementOf(layer, children.length);
    if (!isPainted(layer) && layer !== root) {
      const isBare = children.length === 1 && opacity === 1 && !layer.isAbsolute && !layer.maxWidth &&
        [children[0].box.width, children[0].box.height].every((length, axis) =>
          Math.abs(length - extent(edges, axis)) < 0.5
        );
      return isBare || children.length === 0
        ? children
        : [createItem("group", edges, { ...common, ...arrangement, children })];
    }
    const isLine = Math.min(extent(edges, 0), extent(edges, 1)) < 0.01;
    const paint = { ...paintOf(layer), ...doubted.has(layer) && { fill: undefined } };
    return [
      createItem(kind === "picture" ? kind : isLine ? "rule" : "box", edges, {
        ...common,
        ...paint,
        ...arrangement,
        children,
      }),
    ];
  };
  return toItems(root)[0] ?? createItem("box", root.edges, { name: root.name });
}
