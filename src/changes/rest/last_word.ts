// Each stage forgives what its own measures cannot tell from noise. So when none has found anything, the two images are
// compared whole, by the strictest measure that their noise allows.
import type { Box } from "../../image/box.ts";
import type { RowSpans } from "../../pixels/row_spans.ts";
import type { Edit } from "../edit.ts";
import { movedEdit, type MovedGroup } from "../layout/movement.ts";
import { type Correspondence, type Pair, STILL } from "../motion/correspondence.ts";
import { differsBlurred } from "../noise/blurred.ts";
import type { NoiseModel } from "../noise/model.ts";
import { beyondJpeg } from "./beyond_jpeg.ts";
import { strayFlats } from "./flats.ts";
import { strayHairlines } from "./hairlines.ts";
import { strayHalos } from "./halos.ts";
import { strayHues } from "./hues.ts";
import { retold } from "./retell.ts";
import { strayPixels } from "./strays.ts";
import { strayTones } from "./tones.ts";

/** No line drifts this far as a whole, in pixels. */
const PLAIN_MOVE = 6;

/** Whether a small mark has left its place. On a photograph it has no say in the layout, and the tones pass over it. */
function hasStrayed(found: Correspondence, { objects: [{ kind }], source, target }: Pair, noise: NoiseModel): boolean {
  const by = Math.max(Math.abs(target.x - source.x), Math.abs(target.y - source.y));
  return kind === "text" && source.width < 3 * source.height && by >= PLAIN_MOVE &&
    differsBlurred(found, source, STILL, noise);
}

export function lastWord(found: Correspondence, moves: MovedGroup[], noise: NoiseModel, spans: RowSpans): Edit[] {
  // A move may have been put down to an edit that was then found to be none.
  const plain = moves.filter(({ shift }) => Math.max(Math.abs(shift.x), Math.abs(shift.y)) >= PLAIN_MOVE);
  if (plain.length > 0) return plain.map(movedEdit);
  const strayed = noise.isInexact ? found.pairs.filter((pair) => hasStrayed(found, pair, noise)) : [];
  if (strayed.length > 0) {
    return strayed.map(({ source, target }) => ({ what: "other", subject: "area", places: [{ source, target }] }));
  }
  const measures = noise.isInexact
    ? [beyondJpeg, strayTones, strayHairlines, strayHues, strayHalos, strayFlats]
    : [() => strayPixels(found, spans)];
  const boxes = measures.reduce((some: Box[], measure) => some.length > 0 ? some : measure(found, noise), []);
  return boxes.map((box) => ({ source: box, target: box })).map((place) =>
    retold(found, { what: "other", subject: "area", places: [place], leftover: { ...place, strength: 255 } }, noise)
  );
}
