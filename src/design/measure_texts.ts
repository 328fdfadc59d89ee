/** From the places of a text's words to its lines, its type, its colour, and whether it says the same. */
import { append, median, sum } from "../collections.ts";
import { type Edges, hullOf, scaled } from "../image/edges.ts";
import type { PageText } from "../page/layout.ts";
import { type Canvas, colorGap } from "../image/canvas.ts";
import type { TextMatch, WordReader } from "./follow_words.ts";
import { lengthOf } from "./find_texts.ts";
import { isTransferable, measureInk } from "./ink.ts";
import { glyphMisfits } from "./judge_glyphs.ts";
import type { Stencil } from "./lettering.ts";
import type { Pose } from "../align/pattern.ts";
import type { DesignText } from "./survey.ts";

/** A picture, and the means to read words in it. */
export interface Source {
  canvas: Canvas;
  reader: WordReader;
  isLossy: boolean;
  /** Where its corner is, in the page or the design. */
  origin: [number, number];
}

/** The height of capitals, in ems. Any constant would do: it only has to be the same in the page and the design. */
export const CAP_HEIGHT = 0.72;
/** Another character leaves this much of its energy unexplained, and this many times what its neighbours do. */
const LEAST_MISFIT = 0.17, MISFIT_RATIO = 4;
/** In another typeface, most characters leave this much. */
const OTHER_FACE = 0.25;
const INK_WORDS = 5;
/** Under JPEG a character or two take on the hue of whatever is beside them, and are this many times less sure. */
const SMEARED = 2.2;

const judged = new WeakMap<TextMatch, number[][]>();

function poseInPage(text: PageText, word: number, { canvas: { scale }, origin }: Source): Pose {
  const [left, top] = text.words[word].edges;
  return {
    x: (left - origin[0]) * scale,
    y: (top + text.ascent - origin[1]) * scale,
    size: text.font.size * scale,
    tracking: 0,
  };
}

function misfitsOf(text: PageText, match: TextMatch, { reader }: Source): number[][] {
  if (!judged.has(match)) {
    judged.set(
      match,
      match.words.map((fit, i) =>
        fit ? glyphMisfits(reader, reader.lettering.get(text.words[i].text, match.font), fit) : []
      ),
    );
  }
  return judged.get(match)!;
}

function findOtherWords(text: PageText, match: TextMatch, usual: number, design: Source, page: Source): number[] {
  const misfits = misfitsOf(text, match, design), all = misfits.flat();
  const limit = Math.max(LEAST_MISFIT, MISFIT_RATIO * (all.length >= 5 ? Math.max(usual / 2, median(all)) : usual));
  return [...text.words.keys()].filter((word) => {
    if (!match.words[word]) return true;
    if (misfits[word].every((misfit) => misfit <= limit)) return false;
    // What cuts into a letter or lies behind it does so in the page too.
    const stencil = page.reader.lettering.get(text.words[word].text, text.font),
      fit = page.reader.refine(stencil, poseInPage(text, word, page));
    const own = Math.abs(fit.score) > 0.5 ? glyphMisfits(page.reader, stencil, fit) : [];
    // A design tool curls the quotes that a page leaves straight, and two versions of a font kern them otherwise.
    const characters = [...text.words[word].text], quotes = characters.map((character) => /['"‘’“”]/.test(character));
    // One program sets two letters as a ligature where another does not.
    const isLigated = (glyph: number): boolean =>
      /f[fijlt]|t[ti]/.test(characters.slice(Math.max(0, glyph - 1), glyph + 2).join(""));
    // What follows a hyphen is another word, and is not drawn with it.
    const runsOn = (glyph: number): boolean =>
      glyph === characters.length - 1 && text.words[word + 1]?.start === text.words[word].end;
    return misfits[word].some((misfit, glyph) =>
      !quotes.slice(Math.max(0, glyph - 1), glyph + 2).includes(true) &&
      misfit - 1.5 * (own[glyph] ?? 0) > limit * (isLigated(glyph) || runsOn(glyph) ? 2 : 1)
    );
  });
}

function measureText(text: PageText, match: TextMatch, usual: number, design: Source, page: Source): DesignText {
  const { scale } = design.canvas,
    { lettering } = design.reader,
    present = [...match.words.keys()].filter((word) => match.words[word]);
  const stencil = (word: number): Stencil => lettering.get(text.words[word].text, match.font);
  const [size, tracking] = (["size", "tracking"] as const).map((key) =>
    median(present.map((word) => match.words[word]![key]))
  );
  const rows: Edges[][] = [];
  for (const word of present) {
    const fit = match.words[word]!,
      edges = scaled(
        [fit.x, fit.y - CAP_HEIGHT * size, fit.x + stencil(word).advance(fit.tracking) * fit.size, fit.y],
        1 / scale,
      );
    if (rows.length === 0 || edges[3] - rows.at(-1)![0][3] > size / scale / 2) rows.push([]);
    rows.at(-1)!.push(edges);
  }
  const lines = rows.map(hullOf),
    baselines = rows.map((row) => median(row.map((edges) => edges[3]))),
    [left, , right] = hullOf(lines);
  const space = lettering.get(" ", match.font).advance(tracking) * size / scale,
    widths = lines.map((line) => line[2] - line[0]);
  const otherWords = findOtherWords(text, match, usual, design, page),
    intact = present.filter((word) => !otherWords.includes(word));
  const sample = intact.toSorted((a, b) => stencil(b).count - stencil(a).count).slice(0, INK_WORDS);
  const inks = sample.length > 0 && [
    measureInk(design.canvas, sample.map((word) => [stencil(word), match.words[word]!]), design.isLossy),
    measureInk(
      page.canvas,
      sample.map((word) => [lettering.get(text.words[word].text, text.font), poseInPage(text, word, page)]),
      false,
    ),
  ];
  const words = text.words.slice(present[0], present.at(-1)! + 1);
  const score = sum(intact, (word) => Math.abs(match.words[word]!.score)) / Math.max(1, intact.length),
    misfits = misfitsOf(text, match, design).flat();
  const isOtherFace = misfits.length >= 5 && median(misfits) > Math.max(OTHER_FACE, MISFIT_RATIO * usual / 2) &&
    design.canvas.scale * text.font.size >= 12;
  const hasType = !isOtherFace && score >= 0.8 &&
    intact.some((word) => /[\p{L}\p{N}\p{Co}]/u.test(text.words[word].text));
  return {
    page: hullOf(
      words.map((
        { edges },
      ) => [edges[0], edges[1] + text.ascent - CAP_HEIGHT * size / scale, edges[2], edges[1] + text.ascent]),
    ),
    design: [left, baselines[0] - CAP_HEIGHT * size / scale, right, baselines.at(-1)!],
    font: hasType
      ? { ...match.font, size: size / scale, tracking: match.font.tracking + tracking }
      : { ...text.font, isUppercase: match.font.isUppercase },
    hasType,
    score,
    isOtherFace,
    words: [present[0], present.at(-1)!],
    lines: lines.map((line, i) => ({ left: line[0] - left, width: widths[i] })),
    ...lines.length > 1 && { pitch: (baselines.at(-1)! - baselines[0]) / (lines.length - 1) },
    room: [Math.max(...widths), Math.min(...rows.slice(1).map(([next], i) => widths[i] + space + next[2] - next[0]))],
    ...inks && isTransferable(inks[0], inks[1]) &&
      {
        ink: {
          design: inks[0].color,
          page: inks[1].color,
          doubt: inks[0].doubt * (design.isLossy && lengthOf(text) < 3 ? SMEARED : 1),
        },
      },
    ...inks && { contrast: colorGap(inks[1].color, inks[1].backdrop) },
    otherWords,
    inks: match.inks.map((ink) => scaled(ink, 1 / scale)),
  };
}

/** The families of which the design has another version: some letter fits badly nearly wherever it stands. */
function redrawnFamilies(found: [PageText, TextMatch][], usual: number, design: Source): Set<string> {
  const letters = new Map<string, { family: string; isUnfit: boolean }[]>(),
    limit = Math.max(LEAST_MISFIT, MISFIT_RATIO * usual / 2);
  for (const [text, match] of found) {
    const { family } = match.font;
    misfitsOf(text, match, design).forEach((misfits, word) =>
      [...text.words[word].text].slice(0, misfits.length).forEach((letter, glyph) =>
        /\p{L}/u.test(letter) && append(letters, `${letter} ${family}`, { family, isUnfit: misfits[glyph] > limit })
      )
    );
  }
  const isRedrawn = (all: { isUnfit: boolean }[]): boolean =>
    sum(all, ({ isUnfit }) => Number(isUnfit)) >= Math.max(4, 0.6 * all.length);
  return new Set([...letters.values()].filter(isRedrawn).map(([{ family }]) => family));
}

/** Each text's words must have been prepared in its own font and in its match's. */
export function measureTexts(
  texts: Map<number, PageText>,
  matches: Map<number, TextMatch>,
  design: Source,
  page: Source,
): Map<number, DesignText> {
  const found = [...matches].filter(([number, { words }]) => texts.get(number)?.words.length === words.length);
  const usual = median(found.flatMap(([number, match]) => misfitsOf(texts.get(number)!, match, design).flat()));
  const redrawn = redrawnFamilies(found.map(([number, match]) => [texts.get(number)!, match]), usual, design);
  return new Map(found.map(([number, match]) => {
    const text = texts.get(number)!, measured = measureText(text, match, usual, design, page);
    const otherWords = measured.otherWords.filter((word) => /[\p{N}\p{S}]/u.test(text.words[word].text));
    const isRedrawn = redrawn.has(match.font.family) && otherWords.length === 0 && measured.otherWords.length > 0;
    return [number, isRedrawn ? { ...measured, otherWords, isOtherFace: true } : measured];
  }));
}
