/**
 * Looks for an icon of a font as the page's screenshot shows it. It may be turned or lie under a badge, which a drawing
 * of its character knows nothing of.
 */
import { climb, patternOf } from "../align/pattern.ts";
import { minBy } from "../collections.ts";
import { type Edges, expand, middle, scaled, shift } from "../image/edges.ts";
import { type PageText, wordsOf } from "../page/layout.ts";
import { edgesOf } from "./find_texts.ts";
import type { Source } from "./measure_texts.ts";
import type { DesignText } from "./survey.ts";

/** Two icons of one set, such as a ring with a tick and a ring with a cross, correlate less. */
const SAME_ICON = 0.92;
/** Points to the em. */
const FINEST = 20;

export function isIcon(text: PageText): boolean {
  return /^\p{Co}$/u.test(wordsOf(text));
}

/** `offsets` are how far it may be from its place in the page. `known` is what its character was found as, if anything. */
export function findIcon(
  text: PageText,
  offsets: number[][],
  known: DesignText | undefined,
  design: Source,
  page: Source,
): DesignText | undefined {
  const { scale } = design.canvas, [{ edges }] = text.words, step = Math.max(1, text.font.size * scale / FINEST);
  const own = scaled(shift(edges, -page.origin[0], -page.origin[1]), scale);
  const pattern = patternOf(page.reader.scanner.picture.bandPass(own, step), own, {
    x: middle(own, 0),
    y: middle(own, 1),
    size: 1,
  });
  const fits = offsets.map(([x, y]) => {
    const there: Edges = scaled(shift(edges, x, y), scale);
    const patch = design.reader.scanner.picture.bandPass(expand(there, 4 * scale), step);
    return climb(patch, pattern, { x: middle(there, 0), y: middle(there, 1), size: 1, tracking: 0 });
  });
  const best = minBy(fits, ({ score }) => -score);
  if (!best || best.score < SAME_ICON) return undefined;
  const [x, y] = [best.x / scale - middle(edges, 0), best.y / scale - middle(edges, 1)], placed = edgesOf(text);
  return {
    ...{ page: placed, design: shift(placed, x, y), inks: [shift(edges, x, y)] },
    ...{ font: text.font, hasType: true, score: best.score, isOtherFace: false, words: [0, 0], otherWords: [] },
    ...{ lines: [{ left: 0, width: placed[2] - placed[0] }], room: [0, Infinity] },
    ...known?.otherWords.length === 0 && { ink: known.ink, contrast: known.contrast },
  };
}
