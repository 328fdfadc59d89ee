// What differs between two settings of a text, and where its pieces went.
import { median, quantile, sum } from "../../collections.ts";
import { area, bottomEdge, type Box, boxBetween, grow, rightEdge, translate, union } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import type { Edit, Place } from "../edit.ts";
import { type NoiseModel, RESTYLED_WORD_LIMIT, type TextEvidence } from "../noise/model.ts";
import type { PatchJudge } from "../noise/patches.ts";
import { boxAround, distinctShifts, type Pair } from "../pair/pairing.ts";
import { isBeside } from "../pair/paragraphs.ts";
import { baselineOf, SIGMAS_PER_EM } from "./ink.ts";
import { ALL_SHARP, type Edges, type Match, NONE_SHARP, toBox, toEdges } from "./match.ts";
import type { Span } from "./strip.ts";
import { measureStrokes } from "./strokes.ts";
import { type Bias, findRuns, type MeasuredWord, measureStyle, rasteriserBias, ratiosOf } from "./text_style.ts";

/** Text whose words typically mismatch by more than this has other letter shapes than a bolder or larger setting has. */
const OTHER_TYPEFACE = 0.6;

export function measureWords({ words }: Pair): MeasuredWord[] {
  return words!.map((word) => ({ ...word, a: measureStrokes(word.source[0]), b: measureStrokes(word.target[0]) }));
}

const LEAST_WORD_LIMIT = 0.3;

/** Hinting and blur are a matter of pixels, so they distort large letters less than those of body text. */
function coarseness({ a }: MeasuredWord): number {
  return Math.min(1, (3.6 / a.sigmaY) ** 1.5);
}

function isSame({ mismatch, source, target }: MeasuredWord): boolean {
  return mismatch <= RESTYLED_WORD_LIMIT && source.length === 1 && target.length === 1;
}

/** Whether most of a word's pixels are the very same in both images, as they never are from two rasterisers. */
function sharesPixels({ a, b, source: [{ ink: own }], target: [{ ink: other }] }: MeasuredWord): boolean {
  const [dx, dy] = [b.box.x - a.box.x, Math.round(b.y - a.y)], { words, image } = other.scene;
  let inked = 0, equal = 0;
  for (let y = a.box.y; y < bottomEdge(a.box); y++) {
    for (let x = a.box.x; x < rightEdge(a.box); x++) {
      if (own.values[(y - own.box.y) * own.box.width + x - own.box.x] === 0) continue;
      inked++,
        equal += Number(own.scene.words[y * own.scene.image.width + x] === words[(y + dy) * image.width + x + dx]);
    }
  }
  return equal >= 0.8 * inked;
}

/** What holds for the text of a page as a whole. */
export interface PageText {
  bias: Bias;
  /** Most of its words have other letter shapes. */
  isOtherTypeface: boolean;
  /** Most of its lines have the same pixels in both images, but for compression. */
  isDrawnAlike: boolean;
}

/** What the lines that are set alike in both images say about their rasterisers. `copies` more are equal outright. */
export function weighText(texts: MeasuredWord[][], copies: number): TextEvidence & PageText {
  const alike = texts.map((words) => words.filter(isSame))
    .filter((words) => sum(words, ({ letters }) => letters) >= 3)
    .map((words) => ({ words, ratios: ratiosOf(words) }))
    .filter(({ ratios }) => Math.abs(ratios.width) < 0.025 && Math.abs(ratios.spread) < 0.16);
  const redrawn = alike.filter(({ words, ratios }) =>
    (Math.abs(ratios.height) > 0.004 || median(words.map(({ mismatch }) => mismatch)) > 0.02) && !sharesPixels(words[0])
  );
  const mismatches = alike.flatMap(({ words }) => words.map((word) => word.mismatch / coarseness(word)));
  const all = texts.flat().filter(({ letters }) => letters >= 3).map(({ mismatch }) => mismatch);
  return {
    isOtherTypeface: all.length >= 12 && all.length > copies && median(all) > OTHER_TYPEFACE &&
      redrawn.length < 0.3 * texts.length &&
      median(all) < 2 * OTHER_TYPEFACE,
    isDrawnAlike: copies > redrawn.length || (copies >= 3 && 4 * copies > redrawn.length),
    exactLines: copies + alike.length - redrawn.length,
    redrawnLines: redrawn.length,
    // A few words say too little about the worst that another rasteriser can do.
    usualMismatch: copies > redrawn.length ? 0.1 : mismatches.length < 12 ? 0.25 : quantile(mismatches, 0.9),
    bias: rasteriserBias(copies > redrawn.length ? [] : alike),
  };
}

function spanBox({ ink: { box, object }, from, to }: Span): Box {
  return boxBetween(box.x + from, object.box.y, box.x + to, bottomEdge(object.box));
}

function placeOf(words: MeasuredWord[]): Place {
  const around = (side: "source" | "target", strokes: "a" | "b"): Box =>
    words.map((word) => word[side].length === 1 ? word[strokes].box : word[side].map(spanBox).reduce(union)).reduce(
      union,
    );
  return { source: around("source", "a"), target: around("target", "b") };
}

/** Cuts a list wherever `isBreak` says so of two neighbours. */
function splitWhere<Item>(items: Item[], isBreak: (before: Item, after: Item) => boolean): Item[][] {
  const parts: Item[][] = [];
  items.forEach((item, i) => i > 0 && !isBreak(items[i - 1], item) ? parts.at(-1)!.push(item) : parts.push([item]));
  return parts;
}

function startsLine(before: MeasuredWord, after: MeasuredWord, side: "source" | "target"): boolean {
  return !isBeside(before[side].at(-1)!.ink.object.box, after[side][0].ink.object.box);
}

/** Other letter shapes keep the lengths of the words in proportion, which other words do not. */
function isOtherTypeface(words: MeasuredWord[]): boolean {
  const length = sum(words, ({ columns }) => columns), mismatch = median(words.map(({ mismatch }) => mismatch));
  if (length < 24 || sum(words, ({ mismatch, columns }) => mismatch > OTHER_TYPEFACE ? columns : 0) < 0.6 * length) {
    return false;
  }
  const stretches = words.map(({ a, b }) => Math.log(b.box.width / a.box.width)), usual = median(stretches);
  // Small, hinted text can mismatch as much, but it keeps its length.
  if (Math.abs(usual) < 0.035) return false;
  if (words.length >= 3) {
    return mismatch < 2.2 &&
      stretches.filter((stretch) => Math.abs(stretch - usual) < 0.15).length >= 0.7 * words.length;
  }
  // A word or two could also be others, unless the length changed too; or only bolder or spaced, which alters small shapes.
  const { cover, height } = ratiosOf(words), isSpaced = Math.abs(cover) < 0.12 && Math.abs(height) < 0.06;
  return !((mismatch < 0.85 && isSpaced) || (words.every(isSame) && Math.abs(cover - 2 * usual) > 0.25)) &&
    (words.every(isSame) ||
      (mismatch < 1.6 && Math.abs(usual) < 0.3 && words[0].letters >= 3));
}

/** A lone mark that is about square is an icon. */
function isIcon({ letters, a, b }: MeasuredWord): boolean {
  return letters === 1 &&
    [a, b].every(({ box }) => box.height >= 10 && box.width >= 0.88 * box.height && box.width <= 1.5 * box.height);
}

/** The edits of a text, and for each word those that touch it. */
function findEdits(words: MeasuredWord[], page: PageText, judge: PatchJudge): Map<MeasuredWord, Edit[]> {
  const { noise } = judge, { bias } = page;
  const edits = new Map(words.map((word): [MeasuredWord, Edit[]] => [word, []]));
  const record = (run: MeasuredWord[], edit: Omit<Edit, "places">): void => {
    for (const line of splitWhere(run, (before, after) => startsLine(before, after, "target"))) {
      const placed = { ...edit, places: [placeOf(line)] };
      for (const word of line) edits.get(word)!.push(placed);
    }
  };
  if (
    isOtherTypeface(words) ||
    (page.isOtherTypeface && median(words.map(({ mismatch }) => mismatch)) > OTHER_TYPEFACE / 2)
  ) return record(words, { what: "font", subject: "text" }), edits;
  const agrees = ({ a, b }: MeasuredWord): boolean => {
    const shifts = distinctShifts([{ x: Math.round(b.x - a.x), y: Math.round(b.y - a.y) }, {
      x: Math.trunc(b.x - a.x),
      y: Math.trunc(b.y - a.y),
    }]);
    // A speck that moved by a fraction of a pixel is drawn with other pixels altogether.
    const own = Math.min(a.box.height, b.box.height) <= 7 && Math.abs(Math.log(b.mass / a.mass)) < 0.2 &&
        (b.x !== a.x || b.y !== a.y) && a.peak * 0.85 < b.peak && b.peak * 0.85 < a.peak
      ? judge.lenient()
      : judge;
    return shifts.some(({ x, y }) =>
      own.disagreeing(judge.shared(union(b.box, translate(a.box, x, y)), x, y), x, y, 1).length === 0
    );
  };
  // Within one rasteriser the pixels have the last word, and so they do for specks, which have no shape to speak of.
  const isCompressed = ({ a, b }: MeasuredWord): boolean => {
    const box = judge.shared(grow(union(a.box, b.box), 2), 0, 0);
    return page.isDrawnAlike && noise.loss > 0 && area(box) > 0 &&
      judge.widestGap(box, 0, 0) <= noise.colorFloor + 9 * noise.loss &&
      judge.meanGap(box, 0, 0) <= noise.colorFloor + 0.5 * noise.loss + 0.04 * a.peak;
  };
  const open = words.filter((word) => !isCompressed(word)).filter((word) =>
    (noise.foreign && Math.max(area(word.a.box), area(word.b.box)) > 48 && word.a.box.height > 5 &&
      word.a.peak > 20 + 2 * noise.loss) ||
    !agrees(word)
  );
  const others = new Set(open.filter((word) => !isSame(word)));
  for (const run of findRuns(open.filter(isSame), noise)) {
    const isSetAlike = Math.abs(ratiosOf(run).spread - bias.spread) < 0.15 && Math.abs(ratiosOf(run).width) < 0.025;
    for (const word of isSetAlike ? run : []) {
      if (word.mismatch > Math.max(LEAST_WORD_LIMIT, noise.wordLimit * coarseness(word))) others.add(word);
    }
    // Where only compression is between the two, a pixel that is far off is another letter, however like it looks.
    const isStruck = ({ a, b }: MeasuredWord): boolean =>
      Math.max(Math.abs(b.x - a.x), Math.abs(b.y - a.y)) < 1 && Math.abs(Math.log(b.peak / a.peak)) < 0.15 &&
      judge.widestGap(judge.shared(b.box, 0, 0), 0, 0) > Math.max(8 * noise.loss, 0.4 * a.peak);
    if (isSetAlike && page.isDrawnAlike && noise.loss > 0) {
      for (const word of run.filter(isStruck)) others.add(word);
    }
    // Within one rasteriser, a word that kept most of its pixels and not its amount of ink has another stroke.
    for (const word of noise.foreign ? [] : run) {
      if (Math.abs(word.b.mass - word.a.mass) > 1.5 * word.a.peak && sharesPixels(word)) others.add(word);
    }
    const kept = run.filter((word) => !others.has(word));
    // Among other words, a short one can pass for the same by chance, and its measurements mean nothing.
    if (others.size > 0 && sum(kept, ({ letters }) => letters) < 4) continue;
    const styles = kept.length > 0 ? measureStyle(kept, bias, noise) : [];
    // An icon or a comma has too few pixels for its size and weight to be told from their blur, unless those pixels differ.
    const isFew = styles.length > 0 &&
      !(kept[0].letters > 1 && kept[0].a.box.height >= 18 && kept[0].a.box.width > 1.6 * kept[0].a.box.height) &&
      (sum(kept, ({ a }) => a.box.width) < 2.5 * Math.max(8, kept[0].a.box.height) ||
        kept.every(({ a }) => a.box.height <= 6));
    const isOnOtherColor = isFew && channelGap(kept[0].a.background, kept[0].b.background) > noise.colorFloor + 2 &&
      kept[0].letters <= 2;
    const isRedrawn = isFew && (isOnOtherColor || (noise.foreign && kept.every(agrees)));
    // A lone icon with another shape is another icon, whatever that does to its size and weight.
    if (
      !isRedrawn && kept.length === 1 && isIcon(kept[0]) && kept[0].mismatch > 0.4 &&
      styles.some(({ what }) => what === "text-weight")
    ) {
      others.add(kept[0]);
      continue;
    }
    for (const style of styles) {
      if (!isRedrawn || (style.what === "color" && channelGap(style.from!, style.to!) > 48)) {
        const isSolid = kept.length === 1 && isIcon(kept[0]) &&
          kept[0].a.mass > 0.7 * kept[0].a.peak * area(kept[0].a.box);
        record(
          kept,
          isSolid && style.what === "color"
            ? { ...style, of: "fill", subject: "picture" }
            : { ...style, subject: "text" },
        );
      }
    }
  }
  const isShortMatch = (word: MeasuredWord, i: number): boolean =>
    word.letters <= 3 && others.has(words[i - 1]) && others.has(words[i + 1]);
  const differing = new Set(words.filter((word, i) => others.has(word) || isShortMatch(word, i)));
  for (const run of splitWhere(words, (before, after) => differing.has(before) !== differing.has(after))) {
    if (differing.has(run[0])) {
      record(
        run,
        run.length === 1 && isIcon(run[0])
          ? { what: "picture", subject: "picture" }
          : { what: "text", subject: "text" },
      );
    }
  }
  return edits;
}

function sizeRatio(edits: Edit[]): number {
  const resized = edits.find(({ what }) => what === "text-size");
  return resized ? resized.to! / resized.from! : 1;
}

/** The edges of words that share a line in each image. Those of unchanged words are carried by their centres of mass. */
function edgesOf(words: MeasuredWord[], edits: Map<MeasuredWord, Edit[]>): Pick<Match, "source" | "target"> {
  const place = placeOf(words), source = toEdges(place.source), target = toEdges(place.target);
  const isIntact = (word: MeasuredWord): boolean => edits.get(word)!.every(({ what }) => what === "color");
  const [first, last] = [words[0], words.at(-1)!];
  if (isIntact(first)) target[0] = source[0] + first.b.x - first.a.x;
  if (isIntact(last)) target[2] = source[2] + last.b.x - last.a.x;
  const same = words.filter((word) =>
    edits.get(word)!.every(({ what }) => what !== "text" && what !== "picture" && what !== "font")
  );
  if (same.length === 0) {
    const shift = median([
      target[1] - source[1],
      target[3] - source[3],
      baselineOf(first.target[0].ink) - baselineOf(first.source[0].ink),
    ]);
    return { source, target: [target[0], source[1] + shift, target[2], source[3] + shift] };
  }
  const centre = (side: "a" | "b"): number =>
    sum(same, (word) => word[side].y * word.a.mass) / sum(same, ({ a }) => a.mass);
  const ratio = sizeRatio(same.flatMap((word) => edits.get(word)!)), [from, to] = [centre("a"), centre("b")];
  return { source, target: [target[0], to + (source[1] - from) * ratio, target[2], to + (source[3] - from) * ratio] };
}

function emOf(words: MeasuredWord[]): number {
  return SIGMAS_PER_EM * sum(words, ({ a }) => a.sigmaY * a.box.width) / sum(words, ({ a }) => a.box.width);
}

/** Whether the gap between two words changed by more than their own edits account for, so that it is a margin. */
function movedApart(
  before: MeasuredWord,
  after: MeasuredWord,
  edits: Map<MeasuredWord, Edit[]>,
  noise: NoiseModel,
): boolean {
  const own = [...edits.get(before)!, ...edits.get(after)!].filter(({ what }) => what !== "color");
  if (own.some(({ what }) => what === "text" || what === "font")) return false;
  const gap = after.a.box.x - rightEdge(before.a.box), change = after.b.box.x - rightEdge(before.b.box) - gap;
  const spaced = own.find(({ what }) => what === "letter-spacing");
  const allowed = own.length > 0
    ? 2.5 + Math.abs(sizeRatio(own) - 1) * gap + 2 * Math.abs((spaced?.to ?? 0) - (spaced?.from ?? 0))
    : noise.foreign
    ? 2.5
    : 1.5;
  const sideways = own.length > 0 ? change : (change + 3 * ((after.b.x - after.a.x) - (before.b.x - before.a.x))) / 4;
  const lifted = (after.b.y - after.a.y) - (before.b.y - before.a.y);
  return Math.min(Math.abs(change) + 1, Math.abs(sideways)) > allowed ||
    (own.length === 0 && Math.abs(lifted) > 1.2 + 1.5 * noise.textSlack);
}

function paragraphMatch(pair: Pair, words: MeasuredWord[], edits: Map<MeasuredWord, Edit[]>, noise: NoiseModel): Match {
  const all = [...new Set([...edits.values()].flat())], ratio = sizeRatio(all), em = emOf(words);
  const [own, other] = (["source", "target"] as const).map((side) =>
    splitWhere(words.flatMap((word) => word[side]), (a, b) => !isBeside(a.ink.object.box, b.ink.object.box)).map((
      [{ ink }],
    ) => baselineOf(ink))
  );
  const [source, target] = [boxAround(pair.source), boxAround(pair.target)];
  const [above, below] = [own[0] - source.y, bottomEdge(source) - own.at(-1)!];
  const edges: Edges = [target.x, other[0] - above * ratio, rightEdge(target), other.at(-1)! + below * ratio];
  const [from, to] = [own, other].map((lines) => (lines.at(-1)! - lines[0]) / (lines.length - 1));
  if (
    Math.min(Math.abs(to - from), Math.abs(to - from * ratio)) >
      2.2 * noise.textSlack / Math.min(2, own.length - 1, other.length - 1) + 0.6
  ) {
    all.push({ what: "line-height", subject: "text", from, to, places: [{ source, target }], weight: own.length });
  }
  const text = { em, ratio, tone: () => words[0].a.peak, baselines: (): [number, number] => [own[0], own.at(-1)!] };
  return {
    kind: "text",
    source: toEdges(source),
    target: edges,
    sharp: ALL_SHARP,
    slack: Math.max(0.7, noise.textSlack),
    objects: pair.source,
    edits: all,
    isJudged: true,
    text,
  };
}

export function measureText(pair: Pair, words: MeasuredWord[], page: PageText, judge: PatchJudge): Match[] {
  const { noise } = judge, edits = findEdits(words, page, judge);
  const wrapsAnew = words.some((word, i) =>
    [word.source, word.target].some((spans) => !isBeside(spans[0].ink.object.box, spans.at(-1)!.ink.object.box)) ||
    (i > 0 && startsLine(words[i - 1], word, "source") !== startsLine(words[i - 1], word, "target"))
  );
  if (wrapsAnew) return [paragraphMatch(pair, words, edits, noise)];
  return splitWhere(
    words,
    (before, after) => startsLine(before, after, "source") || movedApart(before, after, edits, noise),
  ).map((piece) => {
    const own = [...new Set(piece.flatMap((word) => edits.get(word)!))],
      edges = edgesOf(piece, edits),
      { ink } = piece[0].source[0];
    const isReshaped = own.some(({ what }) => what !== "color");
    // Another icon or figure may be centred otherwise, so its edges say nothing.
    const isOther = piece.length === 1 && piece[0].a.box.width < 2.5 * piece[0].a.box.height &&
      own.some(({ what }) => what === "text" || what === "picture");
    // Within one rasteriser, text that stayed where it was has no excuse for other pixels.
    const stayed = edges.source.every((edge, side) => Math.abs(edges.target[side] - edge) < 0.25) &&
      toBox(edges.source).width > 0;
    return {
      kind: "text",
      ...edges,
      sharp: isOther ? NONE_SHARP : ALL_SHARP,
      slack: isReshaped ? Math.max(1, noise.textSlack) : noise.textSlack,
      objects: [...new Set(piece.flatMap(({ source }) => source.map(({ ink }) => ink.object)))],
      edits: own,
      isJudged: noise.foreign || own.length > 0 || !stayed,
      text: {
        em: emOf(piece),
        tone: () => Math.max(...piece.map(({ a }) => a.peak)),
        ratio: sizeRatio(own),
        baselines: () => [baselineOf(ink), baselineOf(ink)],
      },
    };
  });
}
