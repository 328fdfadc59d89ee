/** Where a design's layers have a page's words, and in what type. */
import { append } from "../collections.ts";
import type { Typeface } from "../page/in_page_fonts.ts";
import type { Font, PageText } from "../page/layout.ts";
import type { Layer, TextRun } from "./layers.ts";

export interface LayerText {
  layer: Layer;
  /** The one that the words begin in. */
  run: TextRun;
}

/** Spaces, case and the curl of quotes differ between a page and a design that say the same. */
function keyOf(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/[\s\p{Cf}]/gu, "").replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** A family's name as design tools, font services and bundlers spell it alike. */
function familyKey(family: string): string {
  return family.split(",")[0].toLowerCase().replace(/variable|[^\p{L}\p{N}]/gu, "");
}

export function isFamily(family: string, { family: name }: TextRun): boolean {
  return familyKey(family) === familyKey(name);
}

/** A run's type, in the page's typeface of that name or else in the one that the text has. */
export function fontOf(run: TextRun, { font, words }: PageText, typefaces: Typeface[]): Font {
  const named = typefaces.find(({ family, missing }) => !missing && isFamily(family, run));
  return {
    ...font,
    family: isFamily(font.family, run) || !named ? font.family : named.family,
    size: run.size,
    weight: run.weight,
    tracking: run.letterSpacing / run.size,
    isUppercase: font.isUppercase || (!/\p{Ll}/u.test(run.text) && words.some(({ text }) => /\p{Ll}/u.test(text))),
  };
}

export class LayerTexts {
  readonly #whole = new Map<string, LayerText[]>();
  readonly #keys: [Layer, runs: string[], whole: string][] = [];

  constructor(layers: Layer[]) {
    for (const layer of layers.filter(({ runs }) => runs.length > 0 && runs.every(({ size }) => size > 0))) {
      const keys = layer.runs.map(({ text }) => keyOf(text)), whole = keys.join("");
      this.#keys.push([layer, keys, whole]);
      append(this.#whole, whole, { layer, run: layer.runs[Math.max(0, keys.findIndex(Boolean))] });
      keys.forEach((key, i) => key !== whole && append(this.#whole, key, { layer, run: layer.runs[i] }));
    }
  }

  /** The layers and runs that say just what a text does, or failing that those that say more. */
  saying({ words }: PageText): LayerText[] {
    const key = keyOf(words.map(({ text }) => text).join(""));
    return this.#whole.get(key) ?? this.#keys.flatMap(([layer, keys, whole]) => {
      let offset = whole.indexOf(key);
      return offset < 0 || key.length < 3
        ? []
        : { layer, run: layer.runs[keys.findIndex(({ length }) => (offset -= length) < 0)] };
    });
  }
}
