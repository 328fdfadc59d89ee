// What the engine measures of each doubtful glyph in some cases, and whether it is the character that was changed.
import type { Side } from "../../src/changes/edit.ts";
import { Characters } from "../../src/changes/text/characters.ts";
import type { GlyphFit } from "../../src/changes/text/glyphs.ts";
import type { MeasuredWord } from "../../src/changes/text/style.ts";
import { minBy } from "../../src/collections.ts";
import { grow, overlaps, rightEdge } from "../../src/image/box.ts";
import type { CauseCase } from "../accuracy/judge.ts";
import { compareWith, type Sample } from "./samples.ts";

interface Seen {
  word: MeasuredWord;
  glyph: GlyphFit;
  features?: Record<string, number>;
}

/** Of an edited text, only the glyph that fits worst is known to be another, and only if it is where the edit is. */
export async function glyphSamplesOf(item: CauseCase, side: Side): Promise<Sample[]> {
  if (item.expect.length > 0 && item.group !== "text") return [];
  const seen = new Map<GlyphFit, Seen>(), { misfitting } = Characters.prototype;
  Characters.prototype.misfitting = function (word): GlyphFit[] {
    for (const glyph of word.glyphs ?? []) {
      seen.set(glyph, { word, glyph, features: glyph.evidence && this.featuresOf(word, glyph) });
    }
    return [];
  };
  await compareWith(item, side).finally(() => Characters.prototype.misfitting = misfitting);
  // Bands of the images and the labels of chips are compared too, whose boxes are not the page's.
  const imageOf = ({ word }: Seen): unknown => word.source[0].ink.scene.image, [first] = seen.values();
  const unedited = new Set([...seen.values()].filter((each) => imageOf(each) === imageOf(first)));
  const changed = item.expect.flatMap(({ boxes: [character, text] }) => {
    const own = [...unedited].filter(({ word }) =>
      overlaps(word[side === "source" ? "a" : "b"].box, grow(text, 12, -6))
    );
    for (const each of own) unedited.delete(each);
    const worst = minBy(own, ({ glyph }) => -glyph.misfit), by = side === "source" ? 0 : worst?.glyph.dx ?? 0;
    return worst && worst.glyph.from + by < rightEdge(character) + 2 && worst.glyph.to + by > character.x - 3
      ? worst
      : [];
  });
  return [[...unedited], changed].flatMap((some, label) =>
    some.flatMap(({ features }) => features ? { features, label } : [])
  );
}
