// Where the pieces of a text went.
import { median, sum } from "../../collections.ts";
import { bottomEdge, rightEdge } from "../../image/box.ts";
import { type Edges, extent, toEdges } from "../../image/edges.ts";
import type { Edit } from "../edit.ts";
import type { NoiseModel } from "../noise/model.ts";
import { ALL_SHARP, type Match } from "../match.ts";
import type { Pair } from "../motion/correspondence.ts";
import type { SceneObject } from "../segment/object.ts";
import { baselineOf, SIGMAS_PER_EM } from "./ink.ts";
import { placeOf, splitWhere, startsLine } from "./measure_words.ts";
import { isBeside } from "./pair_lines.ts";
import type { MeasuredWord } from "./style.ts";
import { wrappingEdit } from "./wrapping.ts";

/** Another icon or figure may be centred otherwise, so its edges say nothing. */
export function isOtherFigure({ source, edits }: Match): boolean {
  const shape = extent(source, 0) / extent(source, 1);
  return edits.some(({ what }) => (what === "text" && shape < 1.5) || (what === "picture" && shape < 2.5));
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
  // Another colour or ground can weigh the letters of a word unevenly, so glyphs that agree say it better.
  const shiftOf = ({ glyphs = [], a, b }: MeasuredWord): number => {
    const shifts = glyphs.map(({ dx }) => dx), [least, most] = [Math.min(...shifts), Math.max(...shifts)];
    const agree = glyphs.length >= 4 || (least === most && Number.isInteger(least));
    return agree ? Math.max(least, Math.min(most, b.x - a.x)) : b.x - a.x;
  };
  if (isIntact(first)) target[0] = source[0] + shiftOf(first);
  if (isIntact(last)) target[2] = source[2] + shiftOf(last);
  const same = words.filter((word) =>
    edits.get(word)!.every(({ what, isUnderline }) => !isUnderline && !/^(text|picture|font)$/.test(what))
  );
  if (same.length === 0) {
    const isUnderlined = edits.get(first)!.some(({ isUnderline }) => isUnderline);
    const shift = isUnderlined ? target[1] - source[1] : median([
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
    : noise.isInexact
    ? Math.max(2.5, 0.12 * emOf([before, after]))
    : 1.5;
  const sideways = own.length > 0 ? change : (change + 3 * ((after.b.x - after.a.x) - (before.b.x - before.a.x))) / 4;
  const lifted = (after.b.y - after.a.y) - (before.b.y - before.a.y);
  return Math.min(Math.abs(change) + 1, Math.abs(sideways)) > allowed ||
    (own.length === 0 && Math.abs(lifted) > 1.2 + 1.5 * noise.textSlack);
}

function isFlushLeft(lines: SceneObject[]): boolean {
  const left = Math.min(...lines.map(({ box }) => box.x));
  return lines.every(({ box }) =>
    lines.some((other) => isBeside(box, other.box) && other.box.x - left <= 0.25 * box.height)
  );
}

function paragraphMatch(pair: Pair, words: MeasuredWord[], edits: Map<MeasuredWord, Edit[]>, noise: NoiseModel): Match {
  const all = [...new Set([...edits.values()].flat())], ratio = sizeRatio(all), em = emOf(words);
  const [own, other] = (["source", "target"] as const).map((side) =>
    splitWhere(words.flatMap((word) => word[side]), (a, b) => !isBeside(a.ink.object.box, b.ink.object.box)).map((
      [{ ink }],
    ) => baselineOf(ink))
  );
  const [source, target] = [pair.source, pair.target];
  const [above, below] = [own[0] - source.y, bottomEdge(source) - own.at(-1)!];
  const edges: Edges = [target.x, other[0] - above * ratio, rightEdge(target), other.at(-1)! + below * ratio];
  // A heading that was taken for its first lines has a margin under it.
  const [from, to] = [own, other].map((lines) => {
    const pitches = lines.slice(1).map((baseline, i) => baseline - lines[i]).sort((a, b) => a - b);
    const even = pitches.filter((pitch) => Math.abs(pitch - pitches[pitches.length - 1 >> 1]) <= 1.5);
    return sum(even, (pitch) => pitch) / even.length;
  });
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
    // Its lines end where they happen to break, and if it is not set flush left they start anywhere too.
    sharp: [isFlushLeft(pair.objects) && isFlushLeft(pair.others!), true, false, true],
    slack: Math.max(0.7, noise.textSlack),
    objects: pair.objects,
    edits: all,
    wrapsAnew: true,
    wrapping: all.every(({ what }) => what === "color" || what === "line-height")
      ? wrappingEdit(words, noise)
      : undefined,
    text,
  };
}

export function piecesOf(
  pair: Pair,
  words: MeasuredWord[],
  edits: Map<MeasuredWord, Edit[]>,
  noise: NoiseModel,
): Match[] {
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
    return {
      kind: "text",
      ...edges,
      sharp: ALL_SHARP,
      slack: isReshaped ? Math.max(1, noise.textSlack) : noise.textSlack,
      objects: [...new Set(piece.flatMap(({ source }) => source.map(({ ink }) => ink.object)))],
      edits: own,
      text: {
        em: emOf(piece),
        tone: () => Math.max(...piece.map(({ a }) => a.peak)),
        ratio: sizeRatio(own),
        baselines: () => [baselineOf(ink), baselineOf(ink)],
      },
    };
  });
}
