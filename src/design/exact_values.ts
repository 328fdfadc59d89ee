/**
 * Pairs what was found in a design with its layers. A measurement that bears a layer out gives way to the layer's exact
 * value, and one that does not stands.
 */
import { append, sum } from "../collections.ts";
import { colorGap, type Rgb } from "../image/canvas.ts";
import { type Edges, extent, holds, hullOf, SIDES } from "../image/edges.ts";
import type { Rgba } from "../css/colors.ts";
import { blockOf, type Measured, type PageText } from "../page/layout.ts";
import { lineage } from "../page/page_tree.ts";
import { SAME_FACE } from "./fit_type.ts";
import { isFamily, type LayerText, type LayerTexts } from "./layer_texts.ts";
import { cssColor, INK_SLACK, type Layer, type LayerTree, outlinedBy, textAround, type TextRun } from "./layers.ts";
import { CAP_HEIGHT } from "./measure_texts.ts";
import type { DesignBox, DesignText, Seen, Spec, Survey } from "./survey.ts";

/** A text in the page, in the picture and among the layers. */
type TextPair = LayerText & { own: PageText; text: DesignText };

type SurveyMatches = Pick<Survey, "layout" | "texts" | "boxes">;

/** A colour that is measured nearer to the page's than to the layer's was edited after the export. */
function sharpenColor(seen: Seen<Rgb> | undefined, color: Rgba | undefined, { netOpacity, isFiltered }: Layer): void {
  if (!seen || color?.[3] !== 1 || netOpacity < 1 || isFiltered) return;
  if (colorGap(seen.design, color) <= Math.min(seen.doubt, colorGap(seen.design, seen.page))) {
    [seen.design, seen.isExact] = [color.slice(0, 3), true];
  }
}

function hasSizeOf({ font }: DesignText, run: TextRun): boolean {
  return Math.abs(Math.log(font.size / run.size)) <= 0.02;
}

function hasTrackingOf({ font }: DesignText, run: TextRun): boolean {
  return Math.abs(font.tracking - run.letterSpacing / run.size) <= 0.015;
}

/**
 * The texts that the design sets in a typeface that the page lacks. A page may have one under another name, so most of
 * them must also fit badly, at a size or spacing that is not their layer's.
 */
function inOtherFaces(pairs: TextPair[]): Set<DesignText> {
  const groups = new Map<string, TextPair[]>();
  for (const pair of pairs.filter(({ text, run }) => run.family && !isFamily(text.font.family, run))) {
    append(groups, JSON.stringify([pair.text.font.family, pair.run.family]), pair);
  }
  const vote = ({ text, run }: TextPair): number =>
    text.inks.length *
    (text.hasType && (text.score >= SAME_FACE || (hasSizeOf(text, run) && hasTrackingOf(text, run))) ? -1 : 1);
  return new Set([...groups.values()].filter((group) => sum(group, vote) > 0).flat().map(({ text }) => text));
}

/** In another typeface the pixels measure no type, and the layer's stands. */
function sharpenText({ text, layer, run }: TextPair, isOtherFace: boolean): void {
  const { font, pitch } = text, tracking = run.letterSpacing / run.size;
  sharpenColor(text.ink, run.color, layer);
  if (isOtherFace) [text.isOtherFace, text.hasType] = [true, true];
  else if (!text.hasType || !hasSizeOf(text, run)) return;
  text.isExact = {
    size: true,
    weight: isOtherFace || font.weight === run.weight,
    tracking: isOtherFace || hasTrackingOf(text, run),
    leading: Math.abs((pitch ?? NaN) - (run.lineHeight ?? NaN)) <= 1 / (text.lines.length - 1),
  };
  for (const edges of [text.design, text.page]) edges[1] += CAP_HEIGHT * (font.size - run.size);
  text.font = {
    ...font,
    size: run.size,
    ...text.isExact.weight && { weight: run.weight },
    ...text.isExact.tracking && { tracking },
  };
  if (text.isExact.leading) text.pitch = run.lineHeight;
}

/** The corners of what was exported have no pixels around them to be measured by. */
function sharpenBox(box: DesignBox, layer: Layer, isExported: boolean): void {
  const { stroke, radii } = layer;
  sharpenColor(box.fill, layer.fill, layer);
  for (const side of SIDES) {
    const border = box.borders[side], corner = box.radii[side];
    if (corner && (isExported || Math.abs(corner.design - Math.min(80, radii[side])) <= corner.doubt)) {
      box.radii[side] = { ...corner, design: radii[side], isExact: true };
    }
    if (border && stroke?.color[3] === 1 && stroke.widths[side] === border.design.width && layer.netOpacity === 1) {
      const color = stroke.color.slice(0, 3);
      if (colorGap(border.design.color, color) <= border.doubt) {
        box.borders[side] = { ...border, design: { ...border.design, color } };
      }
    }
  }
}

/** Only a see-through colour needs spelling out. An opaque one is what is measured. */
function tintOf(color: Rgba | undefined): string | undefined {
  return color && color[3] < 1 ? cssColor(color) : undefined;
}

class Specs {
  readonly all = new Map<number, Spec>();

  /** The first value that an element is given for a property stands. */
  add(
    element: number,
    values: Record<string, string | undefined>,
    lengths: Record<string, (number | undefined)[]>,
  ): void {
    const spec = this.all.get(element) ??
      this.all.set(element, { values: new Map(), lengths: new Map() }).get(element)!;
    for (const [name, value] of Object.entries(values)) {
      if (value && !spec.values.has(name)) spec.values.set(name, value);
    }
    for (const [name, all] of Object.entries(lengths)) {
      for (const length of all) {
        if (length !== undefined && !spec.lengths.get(name)?.includes(length)) append(spec.lengths, name, length);
      }
    }
  }

  addPaint(element: number, { fill, stroke, shadow, radii, edges }: Layer): void {
    this.add(
      element,
      { "background-color": tintOf(fill), "border-color": tintOf(stroke?.color), "box-shadow": shadow },
      {
        radius: radii,
        width: [extent(edges, 0)],
        height: [extent(edges, 1)],
      },
    );
  }

  addLayout(element: number, { border }: Measured, { layout, stroke, maxWidth, edges }: Layer): void {
    const { direction, wraps, align, justify, columns, gaps, padding } = layout!;
    const flex = {
      "flex-direction": direction,
      "flex-wrap": wraps ? "wrap" : "nowrap",
      "align-items": align,
      "justify-content": justify,
    };
    this.add(element, direction === "grid" ? { "grid-template-columns": columns } : flex, {
      gap: gaps,
      // CSS's padding begins inside the border. An element that has none may be about to get the layer's.
      padding: SIDES.flatMap((side) =>
        [border[side], border[side] || (stroke?.widths[side] ?? 0)].map((width) => Math.max(0, padding[side] - width))
      ),
      width: [maxWidth, extent(edges, 0)],
    });
  }
}

/** Changes the texts and boxes, and returns what the layers say of each element's style. */
export function applyLayers(
  { layout, texts, boxes }: SurveyMatches,
  { root, layers }: LayerTree,
  layerTexts: LayerTexts,
): Map<number, Spec> {
  const specs = new Specs(), arranged = layers.filter((layer) => layer.layout).reverse();
  const pairs = [...texts].flatMap(([number, text]): TextPair[] => {
    const own = layout.texts[number], layer = textAround(layers, text.inks[0]);
    const run = layerTexts.saying(own).find((each) => each.layer === layer)?.run ??
      (layer?.runs.length === 1 && layer.runs[0]);
    return layer && run && run.size > 0 ? [{ own, text, layer, run }] : [];
  });
  const otherFaces = inOtherFaces(pairs);
  for (const pair of pairs) {
    const { own, text, layer, run } = pair;
    sharpenText(pair, otherFaces.has(text));
    specs.add(own.element, { color: tintOf(run.color) }, {});
    if (layer.sizing[0] !== "hug") specs.add(blockOf(layout, own.element), { "text-align": layer.textAlign }, {});
    // Type is inherited.
    for (const { number } of lineage(layout.elements[own.element])) {
      specs.add(number, {}, {
        "font-size": [run.size],
        "line-height": [run.lineHeight],
        "letter-spacing": [run.letterSpacing],
      });
    }
  }
  for (const [element, box] of boxes) {
    for (const layer of outlinedBy(layers, box.design, box.isSeen).reverse()) {
      sharpenBox(box, layer, layer === root);
      specs.addPaint(element, layer);
      if (layer.layout) specs.addLayout(element, layout.elements[element], layer);
    }
  }
  // An element with several children that were found is arranged as the innermost layer around them is.
  const contents = layout.elements.map((): Edges[] => []);
  for (const [number, { design }] of texts) contents[layout.texts[number].element].push(design);
  for (let element = layout.elements.length - 1; element > 0; element--) {
    const own = layout.elements[element], box = boxes.get(element), parts = contents[element];
    const content = parts.length > 0 ? hullOf(parts) : undefined,
      outline = box?.isSeen.every(Boolean) ? box.design : content;
    const layer = parts.length > 1 && arranged.find(({ edges }) => holds(edges, content!, INK_SLACK));
    if (layer) specs.addLayout(element, own, layer);
    if (outline) contents[own.parent!.number].push(outline);
  }
  return specs.all;
}
