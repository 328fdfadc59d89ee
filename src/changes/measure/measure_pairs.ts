// Estimates the noise from the pairs, and then measures each of them.
import { estimateNoise, type Provenance } from "../noise/model.ts";
import { PatchJudge } from "../noise/patches.ts";
import { showsSame } from "../noise/texture.ts";
import { boxAround, type Pair, type Pairing } from "../pair/pairing.ts";
import { measureBox } from "./box.ts";
import { baselineOf, inkOf } from "./ink.ts";
import { ALL_SHARP, type Match, NONE_SHARP, toEdges } from "./match.ts";
import { findChangedPart } from "./part.ts";
import { measurePicture, measureRule } from "./picture.ts";
import { measureWords, weighText } from "./page_text.ts";
import { measureText } from "./text.ts";

/** The font size of a line, over the height of its ink, when some letters rise or descend. */
const EM_PER_HEIGHT = 1.1;

function copyMatch({ source: scene }: Pairing, { source: [a], target: [b] }: Pair, slack: number): Match {
  const baselines = (): [number, number] => [baselineOf(inkOf(scene, a)), baselineOf(inkOf(scene, a))];
  const text = a.kind === "text"
    ? { em: EM_PER_HEIGHT * a.box.height, ratio: 1, baselines, tone: () => Math.max(...inkOf(scene, a).peaks) }
    : undefined;
  const sharp = a.regular ? ALL_SHARP : NONE_SHARP;
  return {
    kind: a.kind,
    source: toEdges(a.box),
    target: toEdges(b.box),
    sharp,
    slack,
    objects: [a],
    edits: [],
    isJudged: false,
    text,
  };
}

/** Whether what passed for text is a detail of a photograph, which each image cut out in its own way. */
function isStillDetail({ source, target }: Pair, judge: PatchJudge): boolean {
  const all = [...source, ...target], isOnTexture = all.every(({ parent, spread }) => spread > 0 || !parent!.regular);
  // Ordinary text can have an edit that is too slight to show in its pixels.
  const isOddSize = all.some(({ box }) => box.height < 9 || box.height >= 40);
  return judge.noise.foreign && isOnTexture && isOddSize && showsSame(judge, judge.shared(boxAround(all), 0, 0), 0, 0);
}

/** Where the edge of an image or a seam between bands cuts a thing, that is no edge of the thing's own. */
function withoutCutEdges(match: Match, { source, target }: Pairing, seams: number[]): Match {
  const isCut = (side: number): boolean =>
    [[match.source, source.image] as const, [match.target, target.image] as const].some(([edges, { width, height }]) =>
      side >= 2 && edges[side] >= (side === 2 ? width : height) - 0.5
    ) || (side % 2 === 1 && seams.some((seam) => Math.abs(match.source[side] - seam) <= 1));
  return isCut(1) || isCut(2) || isCut(3)
    ? { ...match, sharp: match.sharp.map((sharp, side) => sharp && !isCut(side)) as Match["sharp"] }
    : match;
}

/** The judge takes patches of the target. `seams` are the rows of the source at which others were cut out. */
export function measurePairs(
  pairing: Pairing,
  provenance: Provenance,
  seams: number[],
  checkpoint: () => void,
): { matches: Match[]; judge: PatchJudge } {
  const texts = new Map(pairing.pairs.filter(({ words }) => words).map((pair) => [pair, measureWords(pair)]));
  // An icon is often a bitmap, which any program draws alike.
  const copies = pairing.pairs.filter(({ isCopy, source: [{ kind, box }] }) =>
    isCopy && kind === "text" && box.width >= 2 * box.height
  );
  const evidence = weighText([...texts.values()], copies.map(({ source: [{ box }] }) => box.width)),
    noise = estimateNoise(provenance, evidence);
  const judge = new PatchJudge(pairing.target.image, pairing.source.image, noise);
  const matches = pairing.pairs.flatMap((pair) => {
    const { source: [a], target: [b] } = pair, words = texts.get(pair);
    checkpoint();
    if (pair.isCopy) {
      return [{
        ...copyMatch(pairing, pair, noise.edgeSlack),
        isJudged: a.kind !== "box" && (noise.loss > 0 || a.box.x !== b.box.x || a.box.y !== b.box.y),
      }];
    }
    if (words ? isStillDetail(pair, judge) : pair.isProjected) {
      const copy = copyMatch(pairing, pair, noise.edgeSlack), target = words ? copy.source : copy.target;
      return [{ ...copy, target, objects: pair.source, sharp: NONE_SHARP, isJudged: true, text: undefined }];
    }
    // Within one rasteriser, the same pixels are the same text, wherever each image's line was taken to end.
    const isStill = words && !noise.foreign &&
      judge.disagreeing(judge.shared(boxAround([...pair.source, ...pair.target]), 0, 0), 0, 0, 1).length === 0;
    if (isStill && a.box.y === b.box.y) {
      return [{ ...copyMatch(pairing, pair, noise.edgeSlack), target: toEdges(a.box), objects: pair.source }];
    }
    const found = words
      ? measureText(pair, words, evidence, judge)
      : [(a.kind === "box" ? measureBox : a.kind === "rule" ? measureRule : measurePicture)(pairing, a, b, judge)];
    return found.length === 1 && a.kind !== "box" && a.kind !== "rule"
      ? [findChangedPart(pairing, pair, found[0], judge) ?? found[0]]
      : found;
  });
  return { matches: matches.map((match) => withoutCutEdges(match, pairing, seams)), judge };
}
