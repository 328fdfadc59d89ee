// Pairs the objects of two images, the surest kinds of pair first.
import { area, bottomEdge, type Box, contains, fullBox, grow, intersect } from "../../image/box.ts";
import type { RowSpans } from "../../pixels/row_spans.ts";
import { estimateNoise, type Provenance } from "../noise/model.ts";
import { PatchJudge } from "../noise/patches.ts";
import { pairProjections } from "./projection.ts";
import { pairShortenedLines } from "./shortened.ts";
import { traceBoxes } from "./trace.ts";
import { takeSecondLook } from "./second_look.ts";
import type { Scene } from "../segment/scene.ts";
import { CONTEXT_ROWS } from "../bands/bands.ts";
import { pairBoxesByContent, pairByPlace } from "./boxes.ts";
import { pairNearMarks, pairStrayMarks, pairSureMarks } from "./marks.ts";
import { Pairing } from "./pairing.ts";
import { pairParagraphs, pairReplacedText } from "./paragraphs.ts";

/** Larger boxes are segmented reliably, and cost too much to compare whole. */
const LARGEST_COPY = 30_000;

/** Pairs what lies in rows that are equal in both images, and far from any that are not. */
function pairUntouched(pairing: Pairing, spans: RowSpans): void {
  const { source, target } = pairing, rows = spans.start.length, differingAbove = new Int32Array(rows + 1);
  for (let y = 0; y < rows; y++) differingAbove[y + 1] = differingAbove[y] + Number(spans.end[y] > spans.start[y]);
  const isUntouched = (box: Box): boolean =>
    differingAbove[Math.min(rows, bottomEdge(box) + CONTEXT_ROWS)] ===
      differingAbove[Math.min(rows, Math.max(0, box.y - CONTEXT_ROWS))];
  for (const object of source.objects) {
    const { box, kind } = object;
    if (!isUntouched(box)) continue;
    const same = target.grid.overlapping({ ...box, width: 1, height: 1 }).find((other) =>
      other.kind === kind && contains(other.box, box) && contains(box, other.box) && !pairing.of(other)
    );
    if (same) pairing.add({ source: [object], target: [same], isCopy: true });
  }
}

/** Under JPEG, pairs with its own place whatever is there but for compression, however either image was segmented. */
function pairCompressedCopies(pairing: Pairing, judge: PatchJudge): void {
  for (const side of ["source", "target"] as const) {
    for (const object of pairing.unpaired(side)) {
      if (
        area(object.box) > LARGEST_COPY ||
        !judge.isCompressedCopy(intersect(grow(object.box, 1), fullBox(pairing[side].image)), 0, 0)
      ) continue;
      const other = { ...object, children: [] };
      pairing.add({
        source: [side === "source" ? object : other],
        target: [side === "source" ? other : object],
        isCopy: true,
      });
    }
  }
}

export function pairScenes(
  source: Scene,
  target: Scene,
  spans: RowSpans,
  provenance: Provenance,
  checkpoint: () => void,
): Pairing {
  const pairing = new Pairing(source, target);
  pairUntouched(pairing, spans);
  const noise = estimateNoise(provenance);
  if (noise.loss > 0 && !provenance.resampled) {
    pairCompressedCopies(pairing, new PatchJudge(target.image, source.image, noise));
  }
  pairSureMarks(pairing, checkpoint);
  // Until text has been paired, only copies can show that one rasteriser drew both.
  const copies = pairing.pairs.filter(({ isCopy, source }) => isCopy && source[0].kind === "text").length;
  const evidence = {
    exactLines: copies,
    redrawnLines: pairing.pairs.filter(({ words }) => words).length,
    usualMismatch: Infinity,
  };
  const judge = new PatchJudge(target.image, source.image, estimateNoise(provenance, evidence));
  takeSecondLook(pairing, judge);
  pairProjections(pairing, judge, checkpoint);
  pairNearMarks(pairing, checkpoint);
  pairParagraphs(pairing, checkpoint);
  pairStrayMarks(pairing, checkpoint);
  pairShortenedLines(pairing);
  pairReplacedText(pairing, checkpoint);
  pairBoxesByContent(pairing);
  pairByPlace(pairing);
  traceBoxes(pairing);
  pairReplacedText(pairing, checkpoint);
  return pairing;
}
