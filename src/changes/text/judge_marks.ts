/** From paired lines and icons to matches that carry their edits. */
import type { Box } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import { toEdges } from "../../image/edges.ts";
import type { Edit } from "../edit.ts";
import { ALL_SHARP, type Match, NONE_SHARP } from "../match.ts";
import type { Correspondence, Pair } from "../motion/correspondence.ts";
import { isFigure, isIllustration } from "../motion/follow.ts";
import type { NoiseModel } from "../noise/model.ts";
import { isTextured, type SceneObject } from "../segment/object.ts";
import type { Raster } from "../segment/scene.ts";
import type { GlyphFit } from "./glyphs.ts";
import { baselineOf, inkOf } from "./ink.ts";
import { TextJudge } from "./judge.ts";
import { findLabels } from "./labels.ts";
import { measureWords } from "./measure_words.ts";
import { piecesOf } from "./pieces.ts";
import { brightness } from "./strokes.ts";
import type { MeasuredWord } from "./style.ts";
import { Restylings } from "./restyling.ts";
import { withUnderlines } from "./underlines.ts";

/** The font size of a line, over the height of its ink, when some letters rise or descend. */
const EM_PER_HEIGHT = 1.1;

/** For a mark that is in the target as it is, and needs no more judging. */
function plainMatch(
  { source: scene }: Correspondence,
  { objects, source, target, isCopy }: Pair,
  noise: NoiseModel,
): Match {
  const [object] = objects, baseline = (): number => baselineOf(inkOf(scene, object));
  const text = {
    em: EM_PER_HEIGHT * source.height,
    ratio: 1,
    baselines: (): [number, number] => [baseline(), baseline()],
    tone: () => Math.max(...inkOf(scene, object).peaks),
  };
  const slack = isCopy ? noise.edgeSlack : Math.max(1, noise.textSlack) + 0.5;
  return {
    kind: object.kind,
    source: toEdges(source),
    target: toEdges(target),
    sharp: ALL_SHARP,
    slack,
    objects,
    edits: [],
    ...object.kind === "text" && { text },
  };
}

export interface JudgedMarks {
  marks: Match[];
  /** The other words on chips. */
  relabelled: Edit[];
}

export function judgeMarks(found: Correspondence, noise: NoiseModel, checkpoint: () => void): JudgedMarks {
  const { pairs } = found,
    texts = new Map(
      pairs.filter(({ fit, words, source }) => words ?? (fit && !isIllustration(source, fit))).map((
        pair,
      ) => [pair, measureWords(found, pair, noise)]),
    );
  // A rasteriser thickens light text otherwise than dark, so each has its own judge if there is enough of it.
  const fitted = [...texts].flatMap(([{ fit }, words]) => fit ? [words] : []);
  const isLight = (words: MeasuredWord[]): boolean => words.length > 0 && brightness(words[0].a.total) > 0;
  const restylings = new Restylings(noise);
  const [dark, light] = [false, true].map((polarity) => {
    const own = fitted.filter((words) => isLight(words) === polarity);
    return new TextJudge(found, own.length >= 8 ? own : fitted, restylings, noise);
  });
  const weighed = [...texts.values()].map((words) => {
    checkpoint();
    const judge = isLight(words) ? light : dark, logits = judge.weigh(words);
    if (logits) restylings.vote(logits);
    return { words, judge, logits };
  });
  const verdicts = new Map(
    weighed.map(({ words, judge, logits }) => [words, withUnderlines(found, judge.judge(words, logits))]),
  );
  const marks = pairs.flatMap((pair) => {
    const words = texts.get(pair);
    const matches = words ? piecesOf(pair, words, verdicts.get(words)!, noise) : [plainMatch(found, pair, noise)];
    // A speck, or a detail of a photograph, has no place that another program would agree on.
    const [{ box, spread }] = pair.objects, isVague = box.height < 7 || (spread > 2 && box.width < 2 * box.height);
    const isDetail = spread > 2 && !words && !pair.isCopy;
    return isDetail || (noise.isInexact && isVague)
      ? matches.map((match) => ({ ...match, sharp: NONE_SHARP }))
      : matches;
  });
  const relabelled = findLabels(found, noise.isInexact ? found.source.chips : [], noise)
    .filter(({ words }) => (isLight(words) ? light : dark).hasMisfit(words))
    .map(({ place }): Edit => ({ what: "text", subject: "text", places: [place], isOfGlyphs: true }));
  return { marks, relabelled };
}

/** Whether several glyphs in a row went the same way across. One that is redrawn may fit best a little off by itself. */
function isNudged(glyphs: GlyphFit[]): boolean {
  const length = Math.min(3, glyphs.length);
  return glyphs.some(({ dx }, i) =>
    i + length <= glyphs.length && glyphs.slice(i, i + length).every((next) => next.dx * dx > 0)
  );
}

/** As a checkbox is, whose fill passes for the ground of its corners. */
function isSquare({ width, height }: Box): boolean {
  return height >= 10 && Math.abs(width - height) <= 1;
}

/** As an icon with a badge is. Letters this large lie within a pixel of themselves in any program. */
function isCluster({ width, height }: Box): boolean {
  return height >= 16 && width < 2 * height;
}

/** A mark that went along a gradient has other colours behind it, however flat they are in each place. */
function hasSameGround(found: Correspondence, { parent, spread }: SceneObject, source: Box, target: Box): boolean {
  if (source.x === target.x && source.y === target.y) return true;
  const colorAt = ({ image, packed }: Raster, { x, y }: Box): number => packed[Math.max(0, y - 1) * image.width + x];
  return spread <= 2 &&
    (!parent || !isTextured(parent) || channelGap(colorAt(found.source, source), colorAt(found.target, target)) <= 2);
}

/** What shows no edit is compared pixel by pixel too: a figure, and text that one rasteriser put on the same pixels. */
export function pairsToCompare(found: Correspondence, marks: Match[], noise: NoiseModel): Set<Pair> {
  const edited = new Set(
    marks.flatMap(({ edits, objects, wrapsAnew }) =>
      wrapsAnew || edits.some(({ what }) => what !== "other") ? objects : []
    ),
  );
  return new Set(
    found.pairs.filter(({ objects: [object], source, target, fit, words, isCopy, isScaled }) =>
      !isCopy && !isScaled && (!words || (source.x === target.x && source.y === target.y)) &&
      !edited.has(object) &&
      (noise.isInexact
        ? (isFigure(object, fit) || isCluster(source) || isIllustration(source, fit) || isSquare(source)) &&
          object.spread <= 2
        : hasSameGround(found, object, source, target) && !isNudged(fit?.glyphs ?? []))
    ),
  );
}
