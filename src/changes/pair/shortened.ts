// Pairs a line with one that has an icon or some words more at one end, and leaves those over as an object of their own.
import { bottomEdge, type Box, boxBetween, rightEdge, translate } from "../../image/box.ts";
import { inkOf } from "../measure/ink.ts";
import { createStrip, wholeSpan } from "../measure/strip.ts";
import { measureStrokes } from "../measure/strokes.ts";
import { RESTYLED_WORD_LIMIT } from "../noise/model.ts";
import type { Scene, SceneObject } from "../segment/scene.ts";
import { OTHER, type Pairing } from "./pairing.ts";

/** Cuts a line at a wide gap that leaves a part as long as `width` at its start or its end: that part, and the rest. */
function cutLine(scene: Scene, line: SceneObject, width: number): [SceneObject, SceneObject][] {
  const ink = inkOf(scene, line), { glyphs } = createStrip([wholeSpan(ink)]), { box } = line;
  const part = (from: number, to: number): SceneObject => {
    const tight: Box = measureStrokes({ ink, from, to }).box;
    return {
      ...line,
      box: boxBetween(
        tight.x,
        Math.max(box.y, tight.y - 1),
        rightEdge(tight),
        Math.min(bottomEdge(box), bottomEdge(tight) + 1),
      ),
    };
  };
  return glyphs.flatMap((glyph, i): [SceneObject, SceneObject][] => {
    // A plain space is inside one text, whose words then differ.
    if (i === 0 || glyph.from - glyphs[i - 1].to < 2 * ink.moments.sigmaY) return [];
    const [start, end] = [glyphs[0].from, glyphs.at(-1)!.to],
      fits = (length: number): boolean => Math.abs(length - width) <= 3 + 0.03 * width;
    if (fits(glyphs[i - 1].to - start)) return [[part(start, glyphs[i - 1].to), part(glyph.from, end)]];
    return fits(end - glyph.from) ? [[part(glyph.from, end), part(start, glyphs[i - 1].to)]] : [];
  });
}

export function pairShortenedLines(pairing: Pairing): void {
  for (const side of ["source", "target"] as const) {
    const other = pairing[OTHER[side]];
    for (const line of pairing.unpaired(side).filter(({ kind }) => kind === "text")) {
      const [{ x, y }] = pairing.likelyShifts(line, side);
      const longer = other.grid.overlapping(translate(line.box, x, y)).find((found) =>
        found.kind === "text" && !pairing.of(found) && found.box.width > line.box.width + 6
      );
      for (const [same, rest] of longer && !pairing.of(line) ? cutLine(other, longer, line.box.width) : []) {
        const [a, b] = side === "source" ? [line, same] : [same, line];
        const words = pairing.words([a], [b]);
        if (words.length === 0 || words.some(({ mismatch }) => mismatch > RESTYLED_WORD_LIMIT)) continue;
        pairing.add({ source: [a], target: [b], isCopy: false, words }, [longer!]);
        other.objects.push(rest), other.grid.add(rest, rest.box);
        break;
      }
    }
  }
}
