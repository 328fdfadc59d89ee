/** From a design alone to its outline, palette and spacing scale. */
import type { ImageInput } from "../compare/inputs.ts";
import { OnionskinError } from "../errors.ts";
import { type Box, formatBox } from "../image/box.ts";
import { type Edges, overlap, toBox, toEdges } from "../image/edges.ts";
import { describeInspection, INSPECT_NOTES } from "../present/inspection.ts";
import type { InspectResult, OutlineItem } from "../results/inspection.ts";
import { type NodesInput, readNodeFile } from "./figma/file.ts";
import type { InspectSettings } from "./inspect_options.ts";
import { cutTo } from "./layers.ts";
import { loadDesign } from "./load_design.ts";
import { outlineLayers } from "./outline/from_layers.ts";
import { outlinePixels } from "./outline/from_pixels.ts";
import { itemsIn } from "./outline/item.ts";
import { drawOutline } from "./outline/picture.ts";

export interface InspectRequest {
  design: ImageInput;
  nodes?: NodesInput;
  settings: InspectSettings;
  /** Also draw the numbered design as one PNG file. */
  overview?: boolean;
}

/** A wider gap or padding is what is left over, and no step of a scale. */
const WIDEST_STEP = 200;

function narrowed(item: OutlineItem, view: Edges): OutlineItem {
  const touches = ({ box, children }: OutlineItem): boolean =>
    children.length > 0 ||
    [0, 1].every((axis) => overlap(toEdges(box), view, axis) >= Math.min(0.5, axis ? box.height : box.width));
  const children = item.children.map((child) => narrowed(child, view)),
    kept = children.flatMap((child, i) => touches(child) ? i : []);
  const { gaps, ...rest } = item;
  // Only the gaps between neighbouring children that are both kept still hold.
  const own = gaps &&
    (gaps.length === 1 ? gaps : kept.slice(1).map((at, i) => at === kept[i] + 1 ? gaps[kept[i]] : null));
  return { ...rest, ...own?.some((gap) => gap !== null) && { gaps: own }, children: kept.map((i) => children[i]) };
}

function tally<Value>(values: Value[]): [Value, number][] {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function paletteOf(items: OutlineItem[]): InspectResult["palette"] {
  const colors = items.flatMap((
    { fill, border, color, runs = [] },
  ) => [fill, border?.color, color, ...runs.map((run) => run.color)]);
  return tally(colors.filter((color) => color !== undefined)).map(([color, count]) => ({ color, count }));
}

function spacingOf(items: OutlineItem[], isExact: boolean): number[] {
  const lengths = items.flatMap(({ gaps = [], rowGap, padding = [], children }) => [
    ...gaps.length === 1 ? children.slice(1).map(() => gaps[0]) : gaps,
    rowGap,
    // A padding read from pixels may be just unused room, so it counts only if the opposite side has the same.
    ...padding.filter((length, side) => isExact || length === padding[side ^ 2]),
  ]);
  const steps = lengths.flatMap((length) =>
    length && length > 0 && length <= WIDEST_STEP ? isExact ? length : Math.round(length) : []
  );
  return tally(steps).flatMap(([length, count]) => isExact || count > 1 ? length : []).sort((a, b) => a - b);
}

export async function inspect(
  { design, nodes, settings, overview = false }: InspectRequest,
): Promise<InspectResult & { overview?: Uint8Array }> {
  const { picture, tree, name } = await loadDesign(
    design,
    nodes === undefined ? [] : [readNodeFile(nodes)],
    settings.scale,
    "the design",
  );
  const { outline: whole, scale } = tree
    ? { outline: outlineLayers(tree), scale: tree.scale }
    : outlinePixels(picture, settings.scale);
  itemsIn(whole).forEach((item, i) => item.number = i + 1);
  const frame: Edges = [0, 0, picture.width / scale, picture.height / scale],
    edges = settings.box ? cutTo(frame, toEdges(settings.box)) : frame;
  const view: Box = toBox(edges);
  if (
    settings.box && (view.width * scale < 1 || view.height * scale < 1 || edges[2] <= edges[0] || edges[3] <= edges[1])
  ) {
    throw new OnionskinError(
      `Bad box: ${formatBox(settings.box)} lies outside ${name}, which is ${Math.round(frame[2])}×${
        Math.round(frame[3])
      } CSS pixels.`,
    );
  }
  const outline = settings.box ? narrowed(whole, edges) : whole, items = itemsIn(outline);
  const notes = [
    ...tree || settings.scale ? [] : [INSPECT_NOTES.inferredScale],
    ...!tree && picture.loss > 0 ? [INSPECT_NOTES.lossy] : [],
    ...!tree && !picture.opaque ? [INSPECT_NOTES.seeThrough] : [],
    ...tree?.contradicted.length ? [INSPECT_NOTES.contradicted(tree.contradicted.map(({ name }) => name))] : [],
  ];
  const facts: Omit<InspectResult, "description"> = {
    source: tree ? "nodes" : "pixels",
    scale,
    outline,
    palette: paletteOf(items),
    spacing: spacingOf(items, tree !== undefined),
    ...notes.length > 0 && { notes },
  };
  const { description, listed } = describeInspection(facts), wants = { pictures: settings.images, overview };
  return { ...facts, description, ...(wants.pictures || overview) && drawOutline(picture, scale, view, listed, wants) };
}
