/** How badly each character of a word fits the design, once it has been moved to where it fits best. */
import type { WordReader } from "./follow_words.ts";
import type { Stencil } from "./lettering.ts";
import { type PatternFit, sampleUnder } from "../align/pattern.ts";

/** In samples. Hinting and kerning move a letter by up to a pixel from where the one before it says. */
const SHIFTS = [0, -0.35, 0.35, -0.7, 0.7, -1.05, 1.05];

/** For each character, the energy of what is left over, as a share of a character's own. */
export function glyphMisfits(reader: WordReader, stencil: Stencil, fit: PatternFit): number[] {
  const [patch, pattern] = reader.closeUp(stencil, fit),
    { values, glyphs } = pattern,
    under = new Float32Array(values.length);
  sampleUnder(patch, pattern, fit, under);
  let energy = 0, seen = 0;
  for (let i = 0; i < values.length; i++) energy += values[i] ** 2, seen += under[i] ** 2;
  const gain = Math.sign(fit.score) * Math.sqrt(energy / seen), misfits: number[] = [];
  let { x } = fit;
  for (let start = 0, end = 0; start < values.length; start = end) {
    while (end < values.length && glyphs[end] === glyphs[start]) end++;
    let own = 0, least = Infinity, best = x;
    for (let i = start; i < end; i++) own += values[i] ** 2;
    for (const by of SHIFTS) {
      sampleUnder(patch, pattern, { ...fit, x: x + by * patch.step }, under, start, end);
      let left = 0;
      for (let i = start; i < end; i++) left += (gain * under[i] - values[i]) ** 2;
      if (left < least) [least, best] = [left, x + by * patch.step];
    }
    x = best;
    // A full stop has little energy of its own, and as much noise as any letter.
    misfits.push(least / (0.7 * own + 0.3 * energy / stencil.count));
  }
  return misfits;
}
