/** Finds a page's objects in a design. What it learns of the design's text holds for every later state of the page. */
import { median } from "../collections.ts";
import { areaOf, type Edges, holds, scaled, sharedArea } from "../image/edges.ts";
import type { Image } from "../image/image.ts";
import { resample } from "../image/resample.ts";
import type { Typeface } from "../page/in_page_fonts.ts";
import type { Layout, PageText } from "../page/layout.ts";
import { isInside } from "../page/page_tree.ts";
import { Luminance } from "../align/band_pass.ts";
import { Canvas } from "../image/canvas.ts";
import { applyLayers } from "./exact_values.ts";
import { BoxFinder } from "./find_boxes.ts";
import { findIcon, isIcon } from "./find_icons.ts";
import { edgesOf, TextFinder } from "./find_texts.ts";
import { wordsIn } from "./fit_type.ts";
import { type TextMatch, WordReader } from "./follow_words.ts";
import { LayerTexts } from "./layer_texts.ts";
import type { LayerTree } from "./layers.ts";
import { findLeftovers } from "./leftovers.ts";
import type { Lettering } from "./lettering.ts";
import { measureBoxes } from "./measure_boxes.ts";
import { measureTexts, type Source } from "./measure_texts.ts";
import { carry, Placements } from "./placements.ts";
import { Scanner } from "../align/scan.ts";
import type { DesignBox, EdgesPair, Survey } from "./survey.ts";

/** A screenshot at the design's scale. */
export interface Shot {
  image: Image;
  /** The part of the page that it shows, and the part that the design does. */
  clip: Edges;
  frame: Edges;
}

export interface SurveyScope {
  /** The design's pixels for each CSS pixel. */
  scale: number;
  /** The element that the design shows. */
  root: number;
  /** What to leave out: rectangles of the page. */
  ignored: Edges[];
}

/** The texts that a design of this scope could show. */
export function textsIn(
  layout: Layout,
  { root, ignored }: Pick<SurveyScope, "root" | "ignored">,
): Map<number, PageText> {
  return new Map(
    [...layout.texts.entries()].filter(([, text]) =>
      text.words.length > 0 && isInside(layout.elements[text.element], layout.elements[root]) &&
      !ignored.some((edges) => sharedArea(edges, edgesOf(text)) > 0.3 * areaOf(edgesOf(text)))
    ),
  );
}

export class Surveyor {
  readonly finder: TextFinder;
  readonly matches = new Map<number, TextMatch>();
  readonly #design: Image;
  readonly #isLossy: boolean;
  readonly #reader: WordReader;
  readonly #hasTime: () => boolean;
  readonly #tree?: LayerTree;
  readonly #layerTexts: LayerTexts;
  /** The pictures that were found whole. An edit may stretch one so that it is not found again. */
  readonly #pictures = new Map<number, DesignBox>();
  #reduced?: Image;

  /** The design is opaque. */
  constructor(
    design: Image,
    isLossy: boolean,
    lettering: Lettering,
    typefaces: Typeface[],
    hasTime: () => boolean,
    tree?: LayerTree,
  ) {
    [this.#tree, this.#layerTexts] = [tree, new LayerTexts(tree?.layers ?? [])];
    [this.#design, this.#isLossy, this.#hasTime] = [design, isLossy, hasTime];
    this.#reader = new WordReader(new Scanner(Luminance.of(design)), lettering);
    this.finder = new TextFinder(this.#reader, typefaces, hasTime, this.#layerTexts);
  }

  /** Where the page's corner lies in the design, by the texts found so far. */
  offsetOf(layout: Layout, scale: number): [number, number] | undefined {
    const offsets = [...this.matches].filter(([text]) => layout.texts[text].words.length > 0).map((
      [text, { edges }],
    ) => [scaled(edges, 1 / scale), edgesOf(layout.texts[text])]);
    return offsets.length === 0
      ? undefined
      : [0, 1].map((axis) => Math.round(median(offsets.map(([design, page]) => design[axis] - page[axis])))) as [
        number,
        number,
      ];
  }

  /** `taking` may still be under way while the texts are looked for. */
  async survey(layout: Layout, scope: SurveyScope, taking: Promise<Shot>): Promise<Survey> {
    const { scale, root } = scope, { lettering } = this.#reader, texts = textsIn(layout, scope);
    const [unsearched, { image, clip, frame: framed }] = await Promise.all([
      this.finder.find(texts, this.matches, scale),
      taking,
    ]);
    // An edit may have changed how a text is spelled since it was found, as `text-transform` does.
    await lettering.prepare(
      [...texts].flatMap(([number, text]) =>
        [text.font, this.matches.get(number)?.font ?? text.font].flatMap((font) => wordsIn(text, font))
      ),
    );
    const design: Source = {
      canvas: new Canvas(this.#design, scale),
      reader: this.#reader,
      isLossy: this.#isLossy,
      origin: [0, 0],
    };
    const page: Source = {
      canvas: new Canvas(image, scale),
      reader: new WordReader(new Scanner(Luminance.of(image)), lettering),
      isLossy: false,
      origin: [clip[0], clip[1]],
    };
    const frame: EdgesPair = { design: [0, 0, design.canvas.width, design.canvas.height], page: framed };
    const found = measureTexts(texts, this.matches, design, page), placements = new Placements(layout, frame);
    const icons = [...texts].filter(([, text]) => isIcon(text));
    for (const [number, text] of found) {
      if (!isIcon(layout.texts[number])) placements.add(layout.texts[number].element, text);
    }
    const drawnIcons = icons.map(([number, text]) => {
      const known = found.get(number), { edges } = layout.elements[text.element];
      const offsets = placements.guesses(text.element).map(([x, y]) => [x - edges[0], y - edges[1]]);
      return findIcon(
        text,
        [...offsets, ...known ? [[known.design[0] - known.page[0], known.design[3] - known.page[3]]] : []],
        known,
        design,
        page,
      ) ?? known;
    });
    icons.forEach(([number, { element }], i) => {
      const icon = drawnIcons[i];
      if (icon) found.set(number, icon), placements.add(element, icon);
    });

    const finder = new BoxFinder(
        layout,
        root,
        [...found.values()].flatMap(({ inks }) => inks),
        placements,
        design,
        page,
      ),
      { boxes } = finder,
      { elements } = layout;
    const inScope = [...elements.keys()].filter((at) =>
      at > 0 && isInside(elements[at], elements[root]) && elements[at].isShown &&
      sharedArea(elements[at].edges, clip) > 0 &&
      !scope.ignored.some((edges) => holds(edges, elements[at].edges, 1))
    );
    const drawn = inScope.filter((at) => elements[at].draws);
    finder.findPictures(drawn.filter((at) => elements[at].draws !== "box"), this.#hasTime);
    for (const at of drawn.filter((at) => elements[at].draws === "picture")) {
      const known = finder.findShown(at, this.#pictures.get(at));
      if (known) this.#pictures.set(at, known);
    }
    for (const at of drawn.toReversed()) {
      if (!boxes.has(at) && placements.contentOf(at)) finder.find(at);
    }
    for (const at of drawn) if (!boxes.has(at)) finder.find(at);
    finder.completePictures(this.#tree?.layers ?? []);
    if (root === 0) boxes.set(0, { ...frame, isSeen: [false, false, false, false], slack: 0, borders: [], radii: [] });
    // Of elements with one outline, the likeliest to have lost a fill or a border is one that is painted or rounded.
    const plainness = (at: number): number => elements[at].draws ? 0 : elements[at].radii.some(Boolean) ? 1 : 2;
    for (const at of inScope.toSorted((a, b) => plainness(a) - plainness(b))) finder.findNewSides(at);

    const measured = { layout, root, frame, texts: found, boxes, unsearched };
    measureBoxes(measured, design, page);
    const survey = { ...measured, specs: this.#tree ? applyLayers(measured, this.#tree, this.#layerTexts) : new Map() };
    const ignored = scope.ignored.map((edges): EdgesPair => {
      const holder = elements.findIndex((element) => holds(element.edges, edges, 1) && holds(edges, element.edges, 1));
      // The ignored element may be larger in the design, so its box there is estimated from what was found around it.
      return { page: edges, design: holder > 0 ? placements.guesses(holder)[0] : carry(frame, edges) };
    });
    const flats = {
      design: {
        image: this.#reduced ??= scale === 1 ? this.#design : resample(this.#design, scale),
        origin: design.origin,
      },
      page: { image: scale === 1 ? image : resample(image, scale), origin: page.origin },
    };
    return { ...survey, leftovers: findLeftovers(survey, flats, this.#isLossy, ignored) };
  }
}
