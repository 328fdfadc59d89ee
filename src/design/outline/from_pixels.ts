/** A design's outline from its pixels alone. */
import type { Picture } from "../../../codecs/decode.ts";
import type { SceneObject } from "../../changes/segment/object.ts";
import { segment } from "../../changes/segment/scene.ts";
import { DisjointSets, median, minBy } from "../../collections.ts";
import { flatten } from "../../image/alpha.ts";
import { BoxGrid } from "../../image/box_grid.ts";
import { contains, grow } from "../../image/box.ts";
import { Canvas, colorGap } from "../../image/canvas.ts";
import { toHex, WHITE } from "../../image/color.ts";
import { type Edges, extent, holds, hullOf, middle, overlap, scaled, toEdges } from "../../image/edges.ts";
import { resample } from "../../image/resample.ts";
import type { OutlineItem } from "../../results/inspection.ts";
import { hexOf, tidy } from "../layers.ts";
import { EXPORT_SCALES, FRAME_WIDTHS, previewScales } from "../scales.ts";
import { arrange, paddingOf } from "./arrange.ts";
import { createItem } from "./item.ts";
import { type BoxReading, type DesignPixels, hasOutline, readBox, separateBorders, toBorder } from "./read_box.ts";
import { readLine, type TextLine } from "./read_line.ts";

/** Segmentation is made for pictures of up to this scale. */
const FINEST = 2;
/** In CSS pixels: the height of capitals at 16px, the side of the largest icon, and of one that looks like a box. */
const USUAL_LETTERS = 11.5, LARGEST_ICON = 48, LARGEST_LOGO = 24;
/** In letter heights. Lines further apart than this are not one text or list. */
const LOOSEST = 3.2;

const LEAST_WORD = 5;

const halves = (length: number): number => Math.round(2 * length) / 2;
const longerSide = (edges: Edges): number => Math.max(extent(edges, 0), extent(edges, 1));

/** Only a line with two like rows of pixels shows its own colour, and no blend of it. */
function ruleColor({ canvas, isLossy }: DesignPixels, edges: Edges): string | undefined {
  const thin = Number(extent(edges, 1) < extent(edges, 0)), half = 0.5 / canvas.scale;
  const [a, b] = [-half, half].map((by) => canvas.on(thin, middle(edges, thin) + by, middle(edges, 1 - thin)));
  return a === b && !isLossy && extent(edges, thin) * canvas.scale >= 2 ? toHex(a) : undefined;
}

/** The scale that makes the design as wide as a usual frame, and its text of a usual size. */
function likeliestScale(picture: Picture, objects: SceneObject[], sample: DesignPixels): number {
  const heights = objects.filter(({ kind }) => kind === "text").flatMap(({ box, color }) =>
    readLine(sample, toEdges(box), color).letterHeight ?? []
  );
  const misfit = ([scale, usual]: number[]): number =>
    -Math.log(usual * (FRAME_WIDTHS.includes(Math.round(picture.width / scale)) ? 1 : 0.25)) +
    (heights.length > 0 ? (Math.log(median(heights) / scale / USUAL_LETTERS) / 0.25) ** 2 / 2 : 0);
  return minBy([...EXPORT_SCALES, ...previewScales(picture)], misfit)![0];
}

/** Letters that touch a box's side are cut from their line, and may pass for small pictures. This joins them again. */
function joinPieces(pieces: SceneObject[], sample: DesignPixels): SceneObject[][] {
  const sets = new DisjointSets(pieces.length), grid = new BoxGrid<number>(sample.canvas.image);
  pieces.forEach(({ box }, i) => grid.add(i, box));
  pieces.forEach(({ box, kind }, i) => {
    for (const j of kind === "text" ? grid.overlapping(grow(box, Math.ceil(0.6 * box.height), 0)) : []) {
      const [own, other] = [toEdges(box), toEdges(pieces[j].box)];
      const isInLine = extent(other, 1) <= 1.8 * box.height &&
        overlap(own, other, 1) >= 0.7 * Math.min(box.height, extent(other, 1));
      if (isInLine || (holds(other, own, 1) && extent(other, 0) > 2 * extent(other, 1))) sets.join(i, j);
    }
  });
  return sets.groups(pieces);
}

/** Whether a line goes on from some others, as the next of a paragraph or a list does. */
function continues(lines: TextLine[], next: TextLine): boolean {
  const [first] = lines, last = lines.at(-1)!, height = first.letterHeight!, pitch = next.baseline! - last.baseline!;
  const isAligned = [
    (edges: Edges): number => edges[0],
    (edges: Edges): number => middle(edges, 0),
    (edges: Edges): number => edges[2],
  ]
    .some((place) => Math.abs(place(first.edges) - place(next.edges)) <= 1 + 0.15 * height);
  return isAligned && Math.abs(next.letterHeight! - height) <= 0.5 + 0.06 * height && pitch >= height &&
    pitch <= LOOSEST * height &&
    (lines.length === 1 || Math.abs(pitch - (lines[1].baseline! - first.baseline!)) <= 1.1) &&
    (!first.color || !next.color || colorGap(first.color, next.color) <= 3);
}

function toTexts(lines: TextLine[]): OutlineItem[] {
  const blocks: TextLine[][] = [];
  let open: TextLine[][] = [];
  for (const line of lines.toSorted((a, b) => a.edges[1] - b.edges[1])) {
    open = open.filter((block) => line.edges[1] - block.at(-1)!.baseline! <= LOOSEST * block[0].letterHeight!);
    const block = open.find((block) => continues(block, line));
    if (block) block.push(line);
    else blocks.push([line]), open.push(blocks.at(-1)!);
  }
  return blocks.map((block) => {
    const [first] = block,
      edges = hullOf(block.map(({ edges }) => edges)),
      color = block.find(({ color }) => color)?.color;
    const isText = first.baseline !== undefined || extent(edges, 0) > (first.glyphs > 1 ? 1 : 2) * extent(edges, 1);
    return createItem(isText ? "text" : "icon", edges.map(halves) as Edges, {
      color: color && hexOf(color),
      letterHeight: first.letterHeight && halves(median(block.map(({ letterHeight }) => letterHeight!))),
      baseline: first.baseline && halves(first.baseline),
      ...block.length > 1 &&
        {
          lines: block.length,
          linePitch: tidy(halves((block.at(-1)!.baseline! - first.baseline!) / (block.length - 1))),
        },
    });
  });
}

class Outliner {
  constructor(private readonly sample: DesignPixels) {}

  #edgesOf({ box }: SceneObject): Edges {
    return scaled(toEdges(box), 1 / this.sample.canvas.scale);
  }

  #fillOf({ color, spread }: SceneObject): string | undefined {
    return spread <= this.sample.noise - 2 ? toHex(color) : undefined;
  }

  /** A small box with a mark cut out of it is as often a logo, or a bold letter. */
  #isLogo(object: SceneObject): boolean {
    return object.kind === "box" && object.children.length > 0 && longerSide(this.#edgesOf(object)) <= LARGEST_LOGO;
  }

  /** Undefined unless it is a box with an outline. */
  #readBox(object: SceneObject): BoxReading | undefined {
    const edges = this.#edgesOf(object), { kind, regular } = object;
    const isBox = kind === "box" &&
      (regular || (longerSide(edges) > LARGEST_ICON && hasOutline(this.sample, edges)));
    return isBox ? readBox(this.sample, edges) : undefined;
  }

  #box(object: SceneObject, reading: BoxReading): OutlineItem {
    const { edges, borders, radii } = reading, items = this.#itemsOn(object, reading);
    const fill = this.#fillOf(object), isPicture = !fill && items.length === 0 && object.children.length > 0;
    return createItem(isPicture ? "picture" : "box", edges, {
      ...{ fill, border: toBorder(this.sample, borders), radii },
      ...{ padding: paddingOf(edges, items), ...arrange(items) },
    });
  }

  #other(object: SceneObject): OutlineItem {
    const { sample } = this, exact = this.#edgesOf(object), edges = exact.map(halves) as Edges;
    if (longerSide(edges) <= LARGEST_ICON) return createItem("icon", edges);
    if (object.kind === "rule") return createItem("rule", edges, { color: ruleColor(sample, exact) });
    const content = arrange(this.#itemsOn(object));
    if (object.kind === "box") return createItem("area", edges, { fill: this.#fillOf(object), ...content });
    const isOutlined = Math.min(extent(edges, 0), extent(edges, 1)) > LARGEST_LOGO && hasOutline(sample, exact);
    return createItem(isOutlined ? "picture" : "drawing", edges, {
      radii: isOutlined ? readBox(sample, exact).radii : undefined,
      ...content,
    });
  }

  #itemsOn({ children }: SceneObject, outer?: BoxReading): OutlineItem[] {
    const { sample } = this, lines: TextLine[] = [];
    const isPiece = (object: SceneObject): boolean =>
      object.kind === "text" ||
      (object.kind === "picture" && object.children.length === 0 && extent(this.#edgesOf(object), 1) <= LARGEST_ICON) ||
      this.#isLogo(object);
    // A thick letter is as flat as a box, and lies in its line's.
    const texts = BoxGrid.of(sample.canvas.image, children.filter(({ kind }) => kind === "text"));
    const pictures = BoxGrid.of(
      sample.canvas.image,
      children.filter((each) => each.kind === "picture" && !isPiece(each)),
    );
    const isLetter = ({ kind, box }: SceneObject): boolean =>
      kind === "box" && texts.overlapping(box).some((text) => contains(grow(text.box, text.box.height >> 3), box));
    const wholes = children.filter((object) => !isPiece(object) && !isLetter(object)),
      readings = wholes.map((object) => this.#readBox(object));
    const items = [
      ...separateBorders(readings.filter((each) => each !== undefined), outer).map(({ edges, color }) =>
        createItem("rule", edges, { color })
      ),
      ...wholes.map((object, i) => readings[i] ? this.#box(object, readings[i]) : this.#other(object)),
    ];
    for (const pieces of joinPieces(children.filter(isPiece), sample)) {
      const text = pieces.find(({ kind }) => kind === "text"),
        edges = hullOf(pieces.map((each) => this.#edgesOf(each)));
      if (!text) items.push(this.#other(pieces[0]));
      else {
        const line = readLine(sample, edges, text.color),
          isOnPicture = text.spread > sample.noise ||
            pictures.overlapping(text.box).some(({ box }) => contains(grow(box, 2), text.box));
        // On a photograph, only a row of several letters is told from its details, and no value of it is sure.
        if (!isOnPicture) lines.push(line);
        else if (line.glyphs >= LEAST_WORD && line.baseline) lines.push({ edges, glyphs: line.glyphs });
      }
    }
    return [...items, ...toTexts(lines)];
  }

  /** A surface that reaches all four sides is the frame's own fill. */
  outline(page: SceneObject): OutlineItem {
    const { width, height } = this.sample.canvas, edges: Edges = [0, 0, width, height];
    const backdrop = page.children.find((object) => object.kind === "box" && holds(this.#edgesOf(object), edges, 1));
    const children = page.children.flatMap((object) => object === backdrop ? object.children : object);
    return this.#box({ ...backdrop ?? { ...page, spread: Infinity }, children }, { edges, borders: [] });
  }
}

/** Without a `scale`, it is inferred. What is see-through is taken to lie on white. */
export function outlinePixels(picture: Picture, given?: number): { outline: OutlineItem; scale: number } {
  const { loss } = picture, image = picture.opaque ? picture : flatten(picture, WHITE);
  const sampleOf = (canvas: Canvas): DesignPixels => ({ canvas, isLossy: loss > 0, noise: loss > 0 ? 5 : 2 });
  const native = given === undefined || given <= FINEST ? segment(image, loss) : undefined;
  const scale = given ?? likeliestScale(picture, native!.objects, sampleOf(new Canvas(image, 1)));
  const scene = scale <= FINEST ? native! : segment(resample(image, scale / FINEST), loss);
  return {
    outline: new Outliner(sampleOf(new Canvas(scene.image, Math.min(scale, FINEST)))).outline(scene.page),
    scale,
  };
}
