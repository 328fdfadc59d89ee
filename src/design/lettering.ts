/** The page's words, drawn in its own fonts, as patterns. */
import { Buffer } from "node:buffer";
import { type Edges, expand } from "../image/edges.ts";
import type { DrawnWord } from "../page/in_page_fonts.ts";
import type { Font } from "../page/layout.ts";
import { Luminance } from "../align/band_pass.ts";
import { type Pattern, patternOf } from "../align/pattern.ts";

export type DrawWords = (request: { em: number; words: [text: string, font: Font][] }) => Promise<DrawnWord[]>;

/** Pixels to the em, as words are drawn. */
const EM = 40;

/** One word in one font. Its lengths are in ems from the start of its baseline. */
export class Stencil {
  readonly ink: Edges;
  /** Where each character ends. */
  readonly advances: number[];
  readonly coverage: Luminance;
  readonly origin: { x: number; y: number; size: number };
  readonly #patterns = new Map<string, Pattern>();

  constructor({ width, height, x, y, advances, alpha }: DrawnWord) {
    this.coverage = new Luminance({ width, height, values: Buffer.from(alpha, "base64") }, true);
    this.origin = { x, y, size: EM };
    this.ink = [(1 - x) / EM, (1 - y) / EM, (width - 1 - x) / EM, (height - 1 - y) / EM];
    this.advances = advances.map((advance) => advance / EM);
  }

  get count(): number {
    return this.advances.length;
  }

  advance(tracking: number): number {
    return this.advances.at(-1)! + this.count * tracking;
  }

  /** Its first `count` characters, with about `samples` points to the em. */
  pattern(samples: number, count: number = this.count): Pattern {
    const key = `${Math.round(samples)} ${count}`;
    let pattern = this.#patterns.get(key);
    if (pattern) return pattern;
    const { origin, advances } = this,
      step = EM / Math.max(2, Math.round(samples)),
      [, , right, bottom] = this.coverage.edges;
    const isCut = count < this.count,
      within = expand([1, 1, right - 1, bottom - 1], Math.max(0.06 * EM, step / 2), Math.max(0.12 * EM, step));
    if (isCut) within[2] = origin.x + advances[count - 1] * EM;
    const glyphAt = (x: number): number => (advances.findIndex((end) => x < origin.x + end * EM) + 1 || this.count) - 1;
    this.#patterns.set(key, pattern = patternOf(this.coverage.bandPass(within, step), within, origin, { glyphAt }));
    return pattern;
  }
}

function spelled(text: string, { isUppercase }: Font): string {
  return isUppercase ? text.toUpperCase() : text;
}

export class Lettering {
  readonly #draw: DrawWords;
  readonly #stencils = new Map<string, Stencil>();

  constructor(draw: DrawWords) {
    this.#draw = draw;
  }

  static #key(text: string, font: Font): string {
    const { family, size, weight, style, tracking, features } = font;
    return [family, size, weight, style, tracking, features, spelled(text, font)].join("\n");
  }

  /** Has the page draw those that it has not drawn yet. */
  async prepare(wanted: [text: string, font: Font][]): Promise<void> {
    const lacking = new Map(
      wanted.map(([text, font]): [string, [string, Font]] => [Lettering.#key(text, font), [spelled(text, font), font]])
        .filter(([key]) => !this.#stencils.has(key)),
    );
    const drawn = lacking.size > 0 ? await this.#draw({ em: EM, words: [...lacking.values()] }) : [];
    [...lacking.keys()].forEach((key, i) => this.#stencils.set(key, new Stencil(drawn[i])));
  }

  /** One that was prepared. */
  get(text: string, font: Font): Stencil {
    return this.#stencils.get(Lettering.#key(text, font))!;
  }
}
