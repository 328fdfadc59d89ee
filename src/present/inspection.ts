/** A design's outline as a short text. */
import type { Box } from "../image/box.ts";
import type { InspectResult, OutlineItem, OutlineRun } from "../results/inspection.ts";
import { listFirst, oneLine, plural, quote } from "../text.ts";

type ItemFacts = Omit<InspectResult, "description">;

const LONGEST = 7800, MOST_COLORS = 16, MOST_STEPS = 20, LONGEST_WORDS = 600, MOST_RUNS = 12;

export const INSPECT_NOTES = {
  inferredScale:
    "The scale is inferred from the design's width and the size of its text. If the width above is not the frame's, give the scale.",
  lossy:
    "The design is a JPEG, so a colour may be a few levels off and a length two pixels. Pale borders and the colours of thin text are left out.",
  seeThrough: "What is see-through in the design is measured as if it lay on white.",
  contradicted: (names: string[]): string =>
    `The picture does not bear out ${plural(names.length, "layer")}, whose fill or words are left out: ${
      listFirst(names.slice(0, 5).map((name) => quote(name, 40)), 5, ", ", names.length)
    }. Was the design edited after its export?`,
};

const LEGENDS = {
  nodes:
    "Values are the node tree's. Padding includes any border. In a row or column, a size hugs its content unless it is fixed or fills its parent.",
  pixels:
    "Values are measured, and one that is not sure is left out or shown as ?. A text's or an icon's box is around its ink. " +
    "Letters are about 0.7 of the font size. Padding includes any border, and like gaps is given only between boxes.",
};

const short = (length: number | null): string => length === null ? "?" : String(Number(length.toFixed(1)));
const place = ({ x, y }: Box): string => `${short(x)},${short(y)}`;
const size = ({ width, height }: Box): string => `${short(width)}×${short(height)}`;

/** As CSS's shorthands leave values out. */
function sides(lengths: (number | null)[]): string {
  const kept = [...lengths];
  while (kept.length > 1 && kept.at(-1) === kept[Math.max(0, kept.length - 3)]) kept.pop();
  return kept.map(short).join(" ");
}

function describeType(
  { font: { family, size, lineHeight, weight, letterSpacing, styles = [] }, color }: OutlineRun,
): string {
  const spacing = letterSpacing && `letter-spacing ${letterSpacing}`;
  return [oneLine(family, 40), `${size}${lineHeight ? `/${lineHeight}` : ""}`, weight, spacing, ...styles, color]
    .filter(Boolean).join(" ");
}

function describeStyle(item: OutlineItem): string[] {
  const {
    fill,
    gradient,
    border,
    radii,
    shadow,
    opacity,
    direction,
    gaps,
    rowGap,
    padding,
    css = {},
    sizing = [],
    lines,
  } = item;
  const sized = item.kind === "icon"
    ? []
    : sizing.map((each, axis) => each && each !== "hug" && `${each} ${axis ? "height" : "width"}`);
  return [
    fill,
    gradient && oneLine(gradient, 200),
    item.color,
    border &&
    ["border", sides(border.widths), border.dashed && "dashed", border.color, border.align].filter(Boolean).join(" "),
    radii && `radius ${sides(radii)}`,
    shadow && `shadow ${oneLine(shadow, 200)}`,
    opacity && `opacity ${opacity}`,
    item.filtered && "rotated, blurred or blended",
    direction &&
    (rowGap === undefined ? direction : `${direction === "grid" ? "grid" : "wrapping row"}, row gap ${short(rowGap)}`),
    gaps && 2 * gaps.filter((gap) => gap !== null).length >= gaps.length &&
    `${gaps.length > 1 ? "gaps" : "gap"} ${listFirst(gaps.map(short), 12, " ")}`,
    padding && `padding ${sides(padding)}`,
    ...Object.entries(css).map(([name, value]) =>
      `${name.replace(/-(content|items)$/, "")} ${oneLine(value.replace("flex-", ""), 80)}`
    ),
    ...sized,
    item.letterHeight && `letters ${short(item.letterHeight)}`,
    lines && `${lines} lines ${short(item.linePitch!)} apart`,
  ].filter((each) => typeof each === "string");
}

/** The lines of an outline, for the items that are `shown`. */
class Listing {
  readonly lines: string[] = [];
  readonly listed: OutlineItem[] = [];
  readonly types = new Map<string, string>();
  isWhole: boolean = true;
  /** The first item of each shape. */
  readonly #models = new Map<number, OutlineItem>();

  constructor(private readonly shapes: Map<OutlineItem, number>, private readonly shown: Set<OutlineItem>) {}

  #words({ runs = [] }: OutlineItem): string[] {
    const told = runs.slice(0, MOST_RUNS).map((run) => {
      const type = describeType(run);
      if (!this.types.has(type)) this.types.set(type, `T${this.types.size + 1}`);
      return `${this.types.get(type)} ${quoteWords(run.text)}`;
    });
    return runs.length > 0 ? [listFirst(told, MOST_RUNS, " + ", runs.length)] : [];
  }

  /** Like items in a row of an auto-layout share a line, since the layout says where they are. */
  #addChildren(parent: OutlineItem, shown: OutlineItem[], depth: number): void {
    const isRepeat = (i: number): boolean =>
      i > 0 && i < shown.length && isArranged(parent) && !shown[i].css?.position &&
      (shown[i].runs?.length ?? 1) === 1 &&
      this.shapes.get(shown[i]) === this.shapes.get(shown[i - 1]);
    for (let i = 0; i < shown.length;) {
      const first = shown[i++], repeats: OutlineItem[] = [];
      this.add(first, depth);
      while (isRepeat(i)) repeats.push(shown[i++]);
      if (repeats.length === 0) continue;
      const words = repeats.map((item) => wordsIn(item).join(" ")),
        isSame = words.every((each) => each === wordsIn(first).join(" "));
      this.lines.push(
        `${" ".repeat(depth)}then ${repeats.length} more like it${isSame ? "" : `: ${words.join(", ")}`}`,
      );
    }
  }

  add(item: OutlineItem, depth: number): void {
    const { number, kind, name, box, baseline, children } = item,
      indent = " ".repeat(depth),
      shape = this.shapes.get(item)!;
    const model = this.#models.get(shape), head = `${size(box)} at ${place(box)}`;
    this.listed.push(item);
    if (model && children.length > 0) {
      const words = wordsIn(item).join(" "), isSame = words === wordsIn(model).join(" ");
      return void this.lines.push(`${indent}${number} like ${model.number}, ${head}${isSame ? "" : `: ${words}`}`);
    }
    this.#models.set(shape, item);
    const label = name && kind !== "text" ? ` ${quote(name, 32)}` : "";
    const facts = [...this.#words(item), ...describeStyle(item), ...baseline ? [`baseline ${short(baseline)}`] : []];
    const shown = children.filter((child) => this.shown.has(child)), rest = children.length - shown.length;
    const line = `${indent}${number} ${kind}${label} ${head}${facts.length > 0 ? `: ${facts.join(", ")}` : ""}`;
    this.lines.push(line + (rest > 0 && shown.length === 0 ? ` … ${rest} inside` : ""));
    this.#addChildren(item, shown, depth + 1);
    if (rest > 0 && shown.length > 0) this.lines.push(`${indent} … ${rest} more`);
    this.isWhole &&= rest === 0;
  }
}

/** Whether a design tool's auto-layout places an item's children. Measured rows and columns say less. */
function isArranged({ name, direction }: OutlineItem): boolean {
  return name !== undefined && direction !== undefined;
}

/** JSON's escapes keep a text's line breaks on one line. */
function quoteWords(text: string): string {
  return text.split(/\r\n|[\n\r\u2028\u2029]/).length > 1
    ? oneLine(JSON.stringify(text.replace(/\r\n|[\r\u2028\u2029]/g, "\n")), LONGEST_WORDS)
    : quote(text, LONGEST_WORDS);
}

function wordsIn({ runs, children }: OutlineItem): string[] {
  return runs ? [quoteWords(runs.map(({ text }) => text).join(""))] : children.flatMap(wordsIn);
}

/** Items have one number here if they differ only in their place, their words and the sizes that follow from those. */
function numberShapes(root: OutlineItem): Map<OutlineItem, number> {
  const shapes = new Map<OutlineItem, number>(), numbers = new Map<string, number>();
  const visit = (item: OutlineItem): number => {
    const { kind, name, box, sizing = [], runs = [], children } = item;
    const lengths = [box.width, box.height].map((length, axis) =>
      /hug|fill/.test(sizing[axis] ?? "") ? 0 : Math.round(length)
    );
    // Children that are in no row or column are compared by their positions too.
    const places = isArranged(item)
      ? []
      : children.map((child) => [child.box.x - box.x, child.box.y - box.y].map(Math.round));
    const key = JSON.stringify([
      kind,
      kind === "icon" || kind === "picture" ? name : "",
      lengths,
      places,
      describeStyle(item),
      runs.map(describeType),
      children.map(visit),
    ]);
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return shapes.set(item, numbers.get(key)!).get(item)!;
  };
  return visit(root), shapes;
}

/** `listed` are the items that have a line in the description. */
export function describeInspection(
  { source, scale, outline, palette, spacing, notes = [] }: ItemFacts,
): { description: string; listed: OutlineItem[] } {
  const shapes = numberShapes(outline), order = [outline];
  for (const { children } of order) for (const child of children) order.push(child);
  const describe = (count: number): { description: string; listed: OutlineItem[] } => {
    const listing = new Listing(shapes, new Set(order.slice(0, count)));
    listing.add(outline, 0);
    const description = [
      `${size(outline.box)} CSS pixels, with the design at ${Number(scale.toFixed(2))}x. ${LEGENDS[source]}`,
      "",
      ...listing.lines,
      "",
      ...[...listing.types].map(([type, name]) => `${name}: ${type}`),
      ...palette.length > 0 ? [`Palette: ${listFirst(palette.map(({ color }) => color), MOST_COLORS)}`] : [],
      ...spacing.length > 0 ? [`Spacing: ${listFirst(spacing.map(short), MOST_STEPS)}`] : [],
      ...listing.isWhole
        ? []
        : ["… marks what is left out. Give an item's place and size as the box to see all of it."],
      ...notes,
    ].join("\n");
    return { description, listed: listing.listed };
  };
  let [fits, tooMany] = [1, order.length + 1];
  for (let count = order.length; tooMany - fits > 1; count = fits + tooMany >> 1) {
    if (describe(count).description.length <= LONGEST) fits = count;
    else tooMany = count;
  }
  return describe(fits);
}
