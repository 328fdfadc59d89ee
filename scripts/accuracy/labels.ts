// Short texts as an interface has them, and the edits that their type or their words may get.
import type { Random } from "../../tests/support/random.ts";
import type { Expectation } from "./judge.ts";
import { SCRIPTS } from "./text_cases.ts";

const SANS = ["Liberation Sans", "DejaVu Sans", "Lato", "Inter", "Noto Sans CJK JP"];
const LATIN_FACES = [...SANS, "Liberation Serif", "DejaVu Serif", "Caladea", "Noto Serif CJK JP", "Liberation Mono"];
/** These come in every weight. */
const FAMILIES = ["Lato", "Inter"];
const SIZES = [11, 12, 12, 13, 14, 14, 14, 15, 16, 16, 16, 18, 20, 24, 28, 32];
/** `#` is any digit. */
const FIGURES =
  "#.# kg|##.# ml|-#.#%|+##.#%|-$##.##|$#,###|#,###.##|#.##|##:##|##/##|v#.#.#|# of ##|-## °C|No. ####|€##".split("|");
const TONES = ["", "", "", "opacity: .7", "color: #3b82f6", "color: #e11d48"];

/** Words, and the typefaces that can set them. */
interface Vocabulary {
  words: string[];
  faces: string[];
}

const LATIN: Vocabulary = {
  faces: LATIN_FACES,
  words: `home about contact search login profile settings account billing orders reports help pricing blog team
    the and for with your our new all more from now per see add view save send next back edit close open read
    dashboard overview messages revenue customers projects products services gallery features support privacy
    monthly yearly total active pending quick simple great weekly average growth delivery payment invoice journey
    2024 1,250 $49.99 12% 307 86 4.5 10:45 +18.2% 61,344`.split(/\s+/),
};

const OTHER_SCRIPTS: Vocabulary[] = [
  { words: SCRIPTS.japanese.words.split(" "), faces: ["Noto Sans CJK JP", "Noto Serif CJK JP"] },
  { words: SCRIPTS.arabic.words.split(" "), faces: ["DejaVu Sans", "DejaVu Sans Mono"] },
];

export interface Label {
  text: string;
  face: string;
  size: number;
  weight: number;
  spacing: number;
  slant: "normal" | "italic";
  /** CSS for its colour. */
  tone: string;
  /** The words of its line that no edit touches, and their style. */
  before: string;
  after: string;
  around?: Label;
}

/** What an edit does to a label, and the causes that this calls for. */
export type Restyle = (label: Label, random: Random) => { change: Partial<Label>; causes: Partial<Expectation>[] };

function vocabularyOf({ text }: Label): Vocabulary {
  return OTHER_SCRIPTS.find(({ words }) => words.some((word) => text.includes(word))) ?? LATIN;
}

function casedLike(word: string, model: string): string {
  if (model === model.toUpperCase()) return word.toUpperCase();
  return model[0] === model[0].toUpperCase() ? word[0].toUpperCase() + word.slice(1) : word;
}

/** `isVaried` adds other scripts, and labels that are part of a longer line. Only a plain ground takes a hue. */
export function randomLabels(count: number, random: Random, isVaried: boolean, isOnPlain: boolean): Label[] {
  const { words, faces } = isVaried && random.next() < 0.12 ? random.pick(OTHER_SCRIPTS) : LATIN;
  const pair = [random.pick(faces.slice(0, SANS.length)), random.pick(faces)];
  return Array.from({ length: count }, () => {
    const size = random.pick(SIZES), isCapitals = random.next() < 0.2;
    const phrase = (counts: number[]): string =>
      Array.from({ length: random.pick(counts) }, () => random.pick(words)).join(" ");
    const figure = random.pick(FIGURES).replaceAll("#", () => String(random.int(0, 9)));
    const label: Label = {
      text: isVaried && faces === LATIN_FACES && random.next() < 0.35
        ? figure
        : casedLike(phrase(size > 20 ? [1, 2] : [1, 1, 2, 2, 3, 4]), isCapitals ? "AA" : "Aa"),
      face: random.pick(pair),
      size,
      weight: random.pick([400, 400, 700]),
      spacing: isCapitals && faces === LATIN_FACES ? random.pick([0, 1, 2]) : 0,
      slant: "normal",
      tone: isOnPlain ? random.pick(TONES) : "",
      before: "",
      after: "",
    };
    const isInline = isVaried && size <= 16 && faces === LATIN_FACES && random.next() < 0.2;
    return isInline ? { ...label, around: label, before: `${phrase([1, 2])} `, after: ` ${phrase([0, 1, 2])}` } : label;
  });
}

const otherFace: Restyle = (label, random) => ({
  change: { face: random.pick(vocabularyOf(label).faces.filter((face) => face !== label.face)) },
  causes: [{ what: "font" }],
});

const italics: Restyle = () => ({ change: { slant: "italic" }, causes: [{ what: "font" }] });

/** The first words give way to others of about their length. */
function otherWords(most: number): Restyle {
  return (label, random) => {
    const like = (word: string): string =>
      random.shuffled(vocabularyOf(label).words).filter((other) => other !== word.toLowerCase())
        .sort((a, b) => (Math.abs(a.length - word.length) >> 1) - (Math.abs(b.length - word.length) >> 1))[0];
    const words = label.text.split(" ").map((word, i) => i < most ? casedLike(like(word), word) : word);
    return { change: { text: words.join(" ") }, causes: [{ what: "text" }] };
  };
}

export const otherCharacter: Restyle = (label, random) => {
  const { text } = label, at = random.pick([...text].flatMap((letter, i) => letter === " " ? [] : i));
  const kin = /[\d,.:+$%]/.test(text[at])
    ? "0123456789"
    : vocabularyOf(label).words.join("").replace(/[\d,.:+$%]/g, "");
  const other = casedLike(random.pick([...kin].filter((letter) => letter !== text[at].toLowerCase())), text[at]);
  return { change: { text: text.slice(0, at) + other + text.slice(at + 1) }, causes: [{ what: "text" }] };
};

/** A character is dropped, a sign or a point if there is one. Or it is added. */
export const otherLength: Restyle = ({ text }, random) => {
  const signs = [...text.matchAll(/[,.:+$%-]/g)].map(({ index }) => index), isAdded = random.next() < 0.4;
  const at = !isAdded && signs.length > 0 ? random.pick(signs) : random.int(0, text.trim().length - 1);
  const added = /\d/.test(text[at]) ? random.pick([...".,-10"]) : text[random.int(0, text.length - 1)];
  const isKept = isAdded || text[at] === " " || text.length < 3;
  return {
    change: { text: text.slice(0, at) + (isKept ? `${added.trim() || "i"}${text[at]}` : "") + text.slice(at + 1) },
    causes: [{ what: "text" }],
  };
};

function otherSize(factors: number[]): Restyle {
  return ({ size: from }, random) => {
    const to = Math.round(from * random.pick(factors));
    return { change: { size: to }, causes: [{ what: "text-size", from, to }] };
  };
}

/** A typeface that has only two weights gets the other. */
function otherWeight(weights: number[]): Restyle {
  return ({ weight: from, face }, random) => {
    const to = FAMILIES.includes(face) ? random.pick(weights.filter((weight) => weight !== from)) : 1100 - from;
    return { change: { weight: to }, causes: [{ what: "text-weight", from, to }] };
  };
}

/** Joined letters take no spacing, and get other words. */
function otherSpacing(steps: number[]): Restyle {
  return (label, random) => {
    if (vocabularyOf(label) === OTHER_SCRIPTS[1]) return otherWords(1)(label, random);
    const from = label.spacing, to = from + random.pick(steps);
    return { change: { spacing: to }, causes: [{ what: "letter-spacing", from, to }] };
  };
}

function both(first: Restyle, second: Restyle): Restyle {
  return (label, random) => {
    const [a, b] = [first(label, random), second(label, random)];
    return { change: { ...a.change, ...b.change }, causes: [...a.causes, ...b.causes] };
  };
}

const [SIZE, WEIGHT, SPACING] = [otherSize([0.8, 0.87, 1.13, 1.25]), otherWeight([400, 700]), otherSpacing([1, 1.5])];

export const RESTYLES: Restyle[] = [otherFace, otherWords(1), SIZE, WEIGHT, SPACING];

export const SLIGHT_RESTYLES: Restyle[] = [
  ...[otherFace, otherFace, italics, italics, otherWords(Infinity), otherCharacter, otherCharacter],
  ...[otherLength, otherLength, otherLength, otherLength],
  both(otherWords(Infinity), otherSize([0.5, 0.7, 0.85, 1.2, 1.4])),
  ...[otherSize([0.93, 1.07]), otherSize([0.65, 0.75, 1.33, 1.45]), otherWeight([300, 500, 600, 900])],
  ...[otherSpacing([-0.6, -0.35, 0.3, 0.5, 2.5]), both(SIZE, WEIGHT), both(SIZE, SPACING), both(WEIGHT, SPACING)],
];
