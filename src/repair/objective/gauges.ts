/** Where each measure of an element or a text is among the readings. */
import { lumaOf, mix, type Rgb } from "../../image/canvas.ts";
import { SHADOW_REACHES } from "../../design/measure_boxes.ts";
import type { Survey } from "../../design/survey.ts";
import { outward, SIDES } from "../../image/edges.ts";
import { blockOf, type Layout } from "../../page/layout.ts";
import type { WatchList } from "../page/in_page_readings.ts";

const PER_TEXT = { layout: 6, type: 6, paint: 4 }, PER_ELEMENT = { fill: 5, rim: 36 };
const WHITE: Rgb = [255, 255, 255];

/** The normal distribution's integral, to within 0.01. */
function normal(x: number): number {
  return 1 / (1 + Math.exp(-1.702 * x));
}

/** How much a shadow's layers darken a backdrop at each reach of each side. A layer is x, y, blur, spread, luma and alpha. */
export function darknessOf(layers: number[][], backdrop: number): number[] {
  return SIDES.flatMap((side) =>
    SHADOW_REACHES.map((reach) =>
      1 -
      layers.reduce((light, [x, y, blur, spread, luma, alpha]) =>
        light *
        (1 -
          alpha * (1 - luma / Math.max(1, backdrop)) *
            normal((outward(side) * (side % 2 ? y : x) + spread - reach) / Math.max(0.2, blur / 2))), 1)
    )
  );
}

export class Gauges {
  readonly watch: WatchList;
  readonly #layout: Layout;
  readonly #elements: Map<number, number>;
  readonly #texts = new Map<number, { index: number; at: number }>();
  readonly #backdrops = new WeakMap<number[], Rgb[]>();

  constructor({ layout, texts: found, boxes }: Survey, families: string[]) {
    const texts = layout.texts.flatMap(({ words, element }, text) => {
      const [first, last] = found.get(text)?.words ?? [0, words.length - 1];
      return words.length === 0 ? [] : {
        text,
        start: words[first].start,
        end: words[last].end,
        lines: found.get(text)?.lines.length ?? 0,
        block: blockOf(layout, element),
      };
    });
    this.watch = { elements: [...boxes.keys()], texts, families };
    [this.#layout, this.#elements] = [layout, new Map(this.watch.elements.map((element, i) => [element, i]))];
    let at = 2 + 4 * boxes.size;
    texts.forEach((
      { text, lines },
      index,
    ) => (this.#texts.set(text, { index, at }), at += PER_TEXT.layout + 2 * lines));
  }

  /** In `layout`: an element's four edges. */
  edgesAt(element: number): number {
    return 2 + 4 * this.#elements.get(element)!;
  }

  /** In `layout`: a text's left, first baseline, right, last baseline, room and count of lines, then each line's left and width. */
  textAt(text: number): number {
    return this.#texts.get(text)!.at;
  }

  /** In `type`: a text's size, weight, letter spacing, line height and family, and whether it is set in capitals. */
  typeAt(text: number): number {
    return PER_TEXT.type * this.#texts.get(text)!.index;
  }

  #rimAt(element: number): number {
    return PER_ELEMENT.fill * this.#layout.elements.length + PER_TEXT.paint * this.watch.texts.length +
      PER_ELEMENT.rim * this.#elements.get(element)!;
  }

  /** A colour that is painted on an element, as it looks through the opacity of all that hold it. */
  #painted(paint: number[], element: number, at?: number): Rgb {
    const { elements } = this.#layout;
    if (!this.#backdrops.has(paint)) {
      const own: Rgb[] = [];
      elements.forEach(({ parent }, i) => {
        // The body's background is the canvas's, unless the root has one.
        const from = PER_ELEMENT.fill * (i === 0 && paint[3] === 0 && elements.length > 1 ? 1 : i);
        own.push(
          i === 1 && paint[3] === 0
            ? own[0]
            : mix(parent ? own[parent.number] : WHITE, paint.slice(from, from + 3), paint[from + 3]),
        );
      });
      this.#backdrops.set(paint, own);
    }
    const fills = this.#backdrops.get(paint)!;
    let color = at === undefined ? fills[element] : mix(fills[element], paint.slice(at, at + 3), paint[at + 3]);
    for (let each = elements[element]; each.parent; each = each.parent) {
      const opacity = paint[PER_ELEMENT.fill * each.number + 4];
      if (opacity < 1) color = mix(fills[each.parent.number], color, opacity);
    }
    return color;
  }

  fill(paint: number[], element: number): Rgb {
    return this.#painted(paint, element);
  }

  ink(paint: number[], text: number): Rgb {
    return this.#painted(
      paint,
      this.#layout.texts[text].element,
      PER_ELEMENT.fill * this.#layout.elements.length + PER_TEXT.paint * this.#texts.get(text)!.index,
    );
  }

  border(paint: number[], element: number, side: number): { width: number; color: Rgb } {
    const at = this.#rimAt(element) + 5 * side;
    return { width: paint[at], color: this.#painted(paint, element, at + 1) };
  }

  radius(paint: number[], element: number, corner: number): number {
    return paint[this.#rimAt(element) + 20 + corner];
  }

  darkness(paint: number[], element: number): number[] {
    const at = this.#rimAt(element) + 24;
    return darknessOf(
      [paint.slice(at, at + 6), paint.slice(at + 6, at + 12)],
      lumaOf(this.fill(paint, this.#layout.elements[element].parent!.number)),
    );
  }
}
