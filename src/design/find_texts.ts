/** Looks for each of the page's texts in the design: first as the page sets it, then at other sizes and in other fonts. */
import { append, minBy, sum } from "../collections.ts";
import { areaOf, type Edges, expand, extent, hullOf, overlap, scaled, sharedArea, shift } from "../image/edges.ts";
import type { Typeface } from "../page/in_page_fonts.ts";
import { type Font, type PageText, wordsOf } from "../page/layout.ts";
import { assign, type TextCandidate } from "./assign.ts";
import { fitType, otherFamilies, otherWeights, wordsIn } from "./fit_type.ts";
import type { TextMatch, WordReader } from "./follow_words.ts";
import { fontOf, type LayerTexts } from "./layer_texts.ts";
import type { PatternFit } from "../align/pattern.ts";

type FoundText = TextMatch & TextCandidate & { isFitted: boolean; isFromLayer?: boolean };

/** One way that the design may set a text. */
interface TypeSetting {
  font: Font;
  /** Its size over the page's. */
  ratio: number;
  tracking: number;
}

/** Correlations: at which a match says nothing, and at which no better one is looked for. */
const CHANCE = 0.58, CERTAIN = 0.87;
/** Another typeface at another size can fit a short word this well. */
const BEYOND_DOUBT = 0.92;
/** Sizes are tried this far apart, up to about 1.8 times larger and smaller. */
const SIZE_STEP = 1.05, SIZE_STEPS = 12;
/** In the design's pixels. Smaller letters fit any texture. */
const SMALLEST = 9;
/** In ems. */
const TRACKINGS = [0, 0.07, 0.14, 0.21, 0.3, -0.05];
/** A text with fewer characters fits in too many places, and is looked for only near its neighbours. */
const DISTINCTIVE = 3;

/** A text of more words than this is not looked for in capitals. */
const LONGEST_LABEL = 6;

const RATIOS = Array.from({ length: 2 * SIZE_STEPS + 1 }, (_, i) => SIZE_STEP ** (i % 2 ? (i + 1) / 2 : -i / 2));

export function lengthOf({ words }: PageText): number {
  return sum(words, ({ text }) => text.length);
}

/** Roughly around its letters, in the page. */
export function edgesOf({ words, ascent, font }: PageText): Edges {
  return hullOf(
    words.map(({ edges: [left, top, right] }) => [left, top + ascent - 0.72 * font.size, right, top + ascent]),
  );
}

function linesOf(words: Edges[]): number {
  return words.filter((word, i) =>
    i === 0 || overlap(word, words[i - 1], 1) < 0.3 * Math.min(extent(word, 1), extent(words[i - 1], 1))
  ).length;
}

/** The longest words, which are the least likely to fit by chance. */
function probesOf({ words }: PageText): number[] {
  return [...words.keys()].sort((a, b) => Math.min(8, words[b].text.length) - Math.min(8, words[a].text.length)).slice(
    0,
    2,
  );
}

function isSetAs({ font, words }: TextMatch, { family, weight, size, tracking }: Font, scale: number): boolean {
  const fit = words.find((fit) => fit)!;
  return font.family === family && font.weight === weight && Math.abs(Math.log(fit.size / scale / size)) < 0.02 &&
    Math.abs(font.tracking + fit.tracking - tracking) < 0.015;
}

/**
 * Whether a place is half a long design away from a text, whichever end of the page's `span` is lined up with it. A
 * footer repeats the header's words, and may be nearer to how the page sets them.
 */
function isAtOtherEnd(own: Edges, span: Edges, place: Edges, height: number, scale: number): boolean {
  return height > 1200 * scale && Math.abs(Math.log(extent(span, 1) / height)) < Math.LN2 &&
    [own[1] - span[1], height - span[3] + own[1]].every((expected) => Math.abs(place[1] - expected) > height / 2);
}

export class TextFinder {
  readonly #reader: WordReader;
  readonly #typefaces: Typeface[];
  readonly #hasTime: () => boolean;
  /** What was found for the texts of each of the page's fonts, which is the first thing to try for the others. */
  readonly #settings = new Map<string, TypeSetting[]>();
  /** Where a text was looked for in every way. */
  readonly #searched = new Map<number, Edges>();
  /** The font that each text had in the page when it was last looked at. */
  readonly #fonts = new Map<number, string>();
  readonly #layerTexts: LayerTexts;
  /** The texts that were found where a layer has them, whose type owes nothing to the page's. */
  readonly #fromLayers = new Set<number>();

  constructor(reader: WordReader, typefaces: Typeface[], hasTime: () => boolean, layerTexts: LayerTexts) {
    [this.#reader, this.#typefaces, this.#hasTime, this.#layerTexts] = [reader, typefaces, hasTime, layerTexts];
  }

  #weigh(text: PageText, match: TextMatch, scale: number, isFitted: boolean): FoundText {
    const { size } = match.words.find((fit) => fit)!, length = lengthOf(text);
    const present = sum(text.words.keys(), (i) => match.words[i] ? text.words[i].text.length : 0);
    const fit = (match.score * length / present - CHANCE) / (0.95 - CHANCE),
      strangeness = Math.abs(Math.log(size / scale / text.font.size));
    return {
      ...match,
      isFitted,
      evidence: fit * (present / length) ** 2 * (1 + 1.8 * Math.sqrt(present)) - 2 * strangeness -
        Math.min(1.5, Math.abs(linesOf(match.inks) - linesOf(text.words.map(({ edges }) => edges)))),
    };
  }

  /** Rough fits of one word of a text, for each setting. */
  async #probe(
    text: PageText,
    word: number,
    settings: TypeSetting[],
    window: Edges,
    scale: number,
    most: number,
  ): Promise<[Font, PatternFit][]> {
    const reader = this.#reader, spelled = text.words[word].text;
    await reader.lettering.prepare(settings.map(({ font }) => [spelled, font]));
    return settings.flatMap(({ font, ratio, tracking }) =>
      reader.scan(reader.lettering.get(spelled, font), { size: ratio * font.size * scale, tracking }, window, most, {
        size: true,
      })
        .map((fit): [Font, PatternFit] => [font, fit])
    ).filter(([, { score }]) => Math.abs(score) >= CHANCE);
  }

  async #follow(
    text: PageText,
    word: number,
    [font, rough]: [Font, PatternFit],
    tracking: boolean,
  ): Promise<TextMatch | undefined> {
    const reader = this.#reader,
      fit = reader.refine(reader.lettering.get(text.words[word].text, font), rough, { size: true, tracking });
    if (Math.abs(fit.score) < CHANCE - 0.08) return undefined;
    await reader.lettering.prepare(wordsIn(text, font));
    return reader.follow(text, font, word, fit);
  }

  /** Every place where the design has a text as the page sets it. */
  async asItIs(text: PageText, scale: number, most: number): Promise<TextMatch[]> {
    const [word] = probesOf(text), matches: TextMatch[] = [];
    const own = [{ font: text.font, ratio: 1, tracking: 0 }], everywhere = this.#reader.scanner.picture.edges;
    for (const rough of await this.#probe(text, word, own, everywhere, scale, most)) {
      const match = Math.abs(rough[1].score) >= 0.75 && await this.#follow(text, word, rough, false);
      if (match && match.score >= CHANCE) matches.push(match);
    }
    return matches;
  }

  /** The places where a layer says that the design has a text, and where the design does have it in that layer's type. */
  async #inLayers(text: PageText, scale: number): Promise<TextMatch[]> {
    const [word] = probesOf(text), matches: TextMatch[] = [];
    for (const { layer, run } of this.#layerTexts.saying(text)) {
      const setting = { font: fontOf(run, text, this.#typefaces), ratio: 1, tracking: 0 };
      const window = scaled(expand(layer.edges, run.size / 2), scale), own: TextMatch[] = [];
      for (const rough of await this.#probe(text, word, [setting], window, scale, text.words.length > 1 ? 4 : 2)) {
        const match = await this.#follow(text, word, rough, false);
        if (match && match.score >= CERTAIN && sharedArea(match.edges, scaled(layer.edges, scale)) > 0) own.push(match);
      }
      matches.push(...own.sort((a, b) => b.score - a.score).slice(0, 1));
    }
    return matches;
  }

  /** The best places in a window for a text that is set otherwise, but for those that are `taken`. */
  async setOtherwise(text: PageText, scale: number, window: Edges, taken: Edges[] = []): Promise<TextMatch[]> {
    const { font } = text,
      key = JSON.stringify(font),
      matches: TextMatch[] = [],
      reader = this.#reader,
      [first, second] = probesOf(text);
    const isLegible = (size: number): boolean =>
      size >= Math.min(0.95 * font.size * scale, Math.max(SMALLEST, 0.5 * font.size * scale));
    const sizes = (font: Font, tracking: number = 0): TypeSetting[] =>
      RATIOS.filter((ratio) => isLegible(ratio * font.size * scale)).map((ratio) => ({ font, ratio, tracking }));
    const contrasting = minBy(
      otherWeights(font, this.#typefaces),
      ({ weight }) => Math.abs(weight - (font.weight < 600 ? 700 : 400)),
    );
    const isShort = lengthOf(text) < DISTINCTIVE;
    const isLabel = !isShort && text.words.length <= LONGEST_LABEL && /\p{Ll}/u.test(text.words[first].text);
    const stages: [word: number | undefined, TypeSetting[]][] = [
      [first, [{ font, ratio: 1, tracking: 0 }, ...this.#settings.get(key) ?? []]],
      [first, sizes(font)],
      [first, contrasting ? sizes(contrasting) : []],
      [second, sizes(font)],
      [first, isLabel ? [0, 0.1].flatMap((tracking) => sizes({ ...font, isUppercase: true }, tracking)) : []],
      [first, isShort ? [] : otherFamilies(font, this.#typefaces).slice(0, 3).flatMap((other) => sizes(other))],
      [
        first,
        isShort
          ? []
          : TRACKINGS.filter((each) => Math.abs(each - font.tracking) > 0.03).flatMap((each) =>
            sizes(font, each - font.tracking)
          ),
      ],
    ];
    const isFree = (ink: Edges, others: Edges[]): boolean =>
      others.every((other) => sharedArea(ink, other) < 0.4 * areaOf(ink));
    for (const [word, settings] of stages) {
      if (word === undefined) continue;
      const tried: Edges[] = [],
        roughs = await this.#probe(text, word, settings, window, scale, 4 + Math.min(12, taken.length));
      for (const rough of roughs.sort((a, b) => Math.abs(b[1].score) - Math.abs(a[1].score))) {
        const [own, { x, y, size }] = rough,
          { ink } = reader.lettering.get(text.words[word].text, own),
          at = shift(scaled(ink, size), x, y);
        if (!isFree(at, taken) || !isFree(at, tried)) continue;
        const isBest = tried.push(at) <= 2;
        if (!isBest && (Math.abs(rough[1].score) < 0.8 || tried.length > 12)) break;
        const match = await this.#follow(text, word, rough, !isShort);
        const fitted = match && match.score >= 0.4 && await fitType(reader, text, match, this.#typefaces, scale);
        const isBelieved = fitted && (own.isUppercase === font.isUppercase || fitted.score >= CERTAIN);
        if (isBelieved && isLegible(fitted.words.find((fit) => fit)!.size)) matches.push(fitted);
      }
      const best = minBy(matches, ({ score }) => -score), fit = best?.words.find((fit) => fit);
      if (!best || best.score < (isShort ? CERTAIN : BEYOND_DOUBT)) continue;
      const setting = { font: best.font, ratio: fit!.size / scale / font.size, tracking: fit!.tracking };
      if (!this.#settings.get(key)?.some(({ ratio }) => Math.abs(ratio - setting.ratio) < 0.02)) {
        append(this.#settings, key, setting);
      }
      break;
    }
    return matches;
  }

  /**
   * Adds to `known` the place of each text that the design has. Returns the texts that there was no time to look for.
   */
  async find(texts: Map<number, PageText>, known: Map<number, TextMatch>, scale: number): Promise<number[]> {
    const numbers = [...texts.keys()], own = [...texts.values()], whole = this.#reader.scanner.picture.edges;
    const seekers = own.map((text, i) => ({
      edges: scaled(edgesOf(text), scale),
      candidates: known.has(numbers[i])
        ? [{ ...known.get(numbers[i])!, evidence: 100, isFitted: true }]
        : [] as FoundText[],
      // Light text may have to become dark. But of two places with the same words, the one in a like colour is likelier.
      doubt: ({ words, evidence }: FoundText): number =>
        words.find((fit) => fit)!.score * text.lightness < 0
          ? Math.abs(text.lightness) * Math.min(2, 0.3 * evidence)
          : 0,
    }));
    const span = hullOf(seekers.map(({ edges }) => edges));
    const isInReach = (i: number) => ({ edges }: TextMatch): boolean =>
      !isAtOtherEnd(seekers[i].edges, span, edges, whole[3], scale);
    const alike = new Map<string, number[]>(),
      unsearched: number[] = [],
      open = [...own.keys()].filter((i) => !known.has(numbers[i]));
    for (const i of open.filter((i) => !this.#searched.has(numbers[i]))) {
      append(alike, JSON.stringify([own[i].font, wordsOf(own[i])]), i);
    }
    await this.#reader.lettering.prepare(open.flatMap((i) => wordsIn(own[i], own[i].font)));
    for (const group of alike.values()) {
      const text = own[group[0]], layered = this.#hasTime() ? await this.#inLayers(text, scale) : [];
      const isSought = layered.length < group.length && lengthOf(text) >= DISTINCTIVE && this.#hasTime();
      const others = (isSought ? await this.asItIs(text, scale, 24 + 3 * group.length) : []).filter(({ edges }) =>
        layered.every((match) => sharedArea(match.edges, edges) === 0)
      );
      const candidates = [
        ...layered.map((match) => ({ ...this.#weigh(text, match, scale, false), isFromLayer: true })),
        ...others.map((match) => this.#weigh(text, match, scale, false)),
      ];
      for (const i of group) seekers[i].candidates = candidates.filter(isInReach(i));
    }

    let chosen = assign(seekers, 8 * scale);
    const isSure = (i: number): boolean => known.has(numbers[i]) || (chosen[i]?.score ?? 0) >= CERTAIN;
    for (const i of open.sort((a, b) => lengthOf(own[b]) - lengthOf(own[a]))) {
      if (isSure(i)) continue;
      const sure = [...own.keys()].filter(isSure), { edges } = seekers[i], isShort = lengthOf(own[i]) < DISTINCTIVE;
      const neighbours = [sure.findLast((other) => other < i), sure.find((other) => other > i)].filter((other) =>
        other !== undefined
      );
      const guesses = neighbours.map((other) =>
        shift(
          edges,
          chosen[other]!.edges[0] - seekers[other].edges[0],
          chosen[other]!.edges[1] - seekers[other].edges[1],
        )
      );
      const around = hullOf([
        ...guesses.length > 0 ? guesses : [edges],
        ...neighbours.map((other) => chosen[other]!.edges),
      ]);
      // A text between two found neighbours is near them. With one neighbour or none, the search must reach further.
      const reach = neighbours.length === 2
        ? 100 * scale
        : Math.max(300 * scale, 0.4 * (around[3] - around[1]), sure.length === 0 ? 0.25 * whole[3] : 0);
      const window: Edges = isShort && guesses.length > 0
        ? expand(hullOf(guesses), 80 * scale, 40 * scale)
        : [0, around[1] - reach, whole[2], around[3] + reach];
      const before = this.#searched.get(numbers[i]);
      if (before && sharedArea(before, window) > 0.7 * areaOf(window)) continue;
      if (!this.#hasTime()) {
        unsearched.push(numbers[i]);
        continue;
      }
      this.#searched.set(numbers[i], window);
      const taken = sure.flatMap((other) => chosen[other]!.inks).filter((ink) => sharedArea(ink, window) > 0);
      const matches = await this.setOtherwise(own[i], scale, window, taken);
      if (matches.length === 0) continue;
      const found = matches.map((match) => this.#weigh(own[i], match, scale, true)),
        key = JSON.stringify([own[i].font, wordsOf(own[i])]);
      for (const twin of !isShort && alike.get(key) || [i]) {
        seekers[twin].candidates = [...seekers[twin].candidates, ...found.filter(isInReach(twin))];
      }
      chosen = assign(seekers, 8 * scale);
    }
    for (const [i, match] of chosen.entries()) {
      if (match && !unsearched.includes(numbers[i])) {
        // The layer's font is the starting guess in place of the page's. A font that fits better still wins.
        const believed = match.isFromLayer ? { ...own[i], font: match.font } : own[i];
        if (match.isFromLayer) this.#fromLayers.add(numbers[i]);
        known.set(
          numbers[i],
          match.isFitted ? match : await fitType(this.#reader, believed, match, this.#typefaces, scale),
        );
      }
    }
    // A tie between fonts goes to the page's own, so a text is fitted again when the page's font has been edited.
    for (const [number, text] of texts) {
      const key = JSON.stringify(text.font), match = known.get(number), before = this.#fonts.get(number);
      this.#fonts.set(number, key);
      if (
        match && before && before !== key && match.words.length === text.words.length &&
        !this.#fromLayers.has(number) && !isSetAs(match, text.font, scale) && this.#hasTime()
      ) {
        known.set(number, await fitType(this.#reader, text, match, this.#typefaces, scale));
      }
    }
    return unsearched;
  }
}
