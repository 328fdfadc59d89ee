// Pairs the objects of two images, the surest kinds of pair first.
import { bottomEdge, type Box, contains } from "../../image/box.ts";
import type { RowSpans } from "../../pixels/row_spans.ts";
import { estimateNoise, type Provenance } from "../noise/model.ts";
import { PatchJudge } from "../noise/patches.ts";
import { pairShortenedLines } from "./shortened.ts";
import { takeSecondLook } from "./second_look.ts";
import type { Scene } from "../segment/scene.ts";
import { pairBoxesByContent, pairByPlace } from "./boxes.ts";
import { pairNearMarks, pairStrayMarks, pairSureMarks } from "./marks.ts";
import { Pairing } from "./pairing.ts";
import { pairParagraphs, pairReplacedText } from "./paragraphs.ts";

/** Equal rows this near to a difference may be equal by chance, as when a list of like cards moved up by one. */
const DOUBTFUL_ROWS = 200;

/** Pairs what lies in rows that are equal in both images, and far from any that are not. */
function pairUntouched(pairing: Pairing, spans: RowSpans): void {
  const { source, target } = pairing, rows = spans.start.length, differingAbove = new Int32Array(rows + 1);
  for (let y = 0; y < rows; y++) differingAbove[y + 1] = differingAbove[y] + Number(spans.end[y] > spans.start[y]);
  const isUntouched = (box: Box): boolean =>
    differingAbove[Math.min(rows, bottomEdge(box) + DOUBTFUL_ROWS)] ===
      differingAbove[Math.min(rows, Math.max(0, box.y - DOUBTFUL_ROWS))];
  for (const object of source.objects) {
    const { box, kind } = object;
    if (!isUntouched(box)) continue;
    const same = target.grid.overlapping({ ...box, width: 1, height: 1 }).find((other) =>
      other.kind === kind && contains(other.box, box) && contains(box, other.box) && !pairing.of(other)
    );
    if (same) pairing.add({ source: [object], target: [same], isCopy: true });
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
  pairSureMarks(pairing, checkpoint);
  // Until text has been paired, only copies can show that one rasteriser drew both.
  const copies = pairing.pairs.filter(({ isCopy, source }) => isCopy && source[0].kind === "text").length;
  const evidence = {
    exactLines: copies,
    redrawnLines: pairing.pairs.filter(({ words }) => words).length,
    usualMismatch: Infinity,
  };
  takeSecondLook(pairing, new PatchJudge(target.image, source.image, estimateNoise(provenance, evidence)));
  pairNearMarks(pairing, checkpoint);
  pairParagraphs(pairing, checkpoint);
  pairStrayMarks(pairing, checkpoint);
  pairShortenedLines(pairing);
  pairReplacedText(pairing, checkpoint);
  pairBoxesByContent(pairing);
  pairByPlace(pairing);
  pairReplacedText(pairing, checkpoint);
  return pairing;
}
