// What the engine measures of each text in some cases, with the restyling that the browser says it had.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compare } from "../../mod.ts";
import type { Side } from "../../src/changes/edit.ts";
import { styleFeatures } from "../../src/changes/text/features.ts";
import { placeOf } from "../../src/changes/text/measure_words.ts";
import { RESTYLINGS, Restylings } from "../../src/changes/text/restyling.ts";
import { sum } from "../../src/collections.ts";
import { area, type Box, intersect } from "../../src/image/box.ts";
import type { CauseCase } from "../accuracy/judge.ts";

export interface Sample {
  features: Record<string, number>;
  /** An index into the perceptron's outputs. */
  label: number;
}

const SAME = 0, OTHER_WORDS = 1;

/** The cases of a folder that `deno task accuracy` made, with whole paths. */
export function casesIn(folder: string, suites: string[]): CauseCase[] {
  return suites.map((suite) => join(folder, `${suite}.json`)).filter((path) => existsSync(path))
    .flatMap((path): CauseCase[] => JSON.parse(readFileSync(path, "utf8")))
    .map((item) => ({ ...item, source: join(folder, item.source), target: join(folder, item.target) }));
}

/** Undefined if it is not known. A rule also restyles placeholders and icons, whose boxes the case does not list. */
function labelOf(box: Box, { expect }: CauseCase): number | undefined {
  const shares = expect.map(({ boxes }) => sum(boxes, (each) => area(intersect(each, box))) / area(box));
  const whole: string[] = expect.filter((_, i) => shares[i] >= 0.8).map(({ what }) => what);
  const isOfType = ({ what }: { what: string }): boolean => RESTYLINGS.flat().some((property) => property === what);
  const reworded = expect.find(({ what }, i) => what === "text" && shares[i] > 0.1);
  // Of a paragraph, it is not known which line has the other word.
  if (reworded) return reworded.boxes.length === 1 ? OTHER_WORDS : undefined;
  if (whole.includes("font")) return RESTYLINGS.findIndex(([property]) => property === "font");
  const label = RESTYLINGS.findLastIndex((all) => all.length > 0 && all.every((property) => whole.includes(property)));
  if (label >= 0) return label;
  // One word in another typeface does not put its line in one.
  if (expect.some(({ what }, i) => what === "font" && shares[i] > 0.1 && shares[i] < 0.6)) return OTHER_WORDS;
  return expect.some(isOfType) ? undefined : SAME;
}

/** `side` is where the page goes: a design is mostly the source, but need not be. */
export function compareWith({ source, target }: CauseCase, side: Side): Promise<unknown> {
  return side === "target" ? compare(source, target) : compare(target, source);
}

export async function samplesOf(item: CauseCase, side: Side): Promise<Sample[]> {
  // Another size scales the text in pictures, and a picture that is turned turns it.
  if (item.expect.some(({ what }) => what === "size" || what === "picture")) return [];
  const samples: Sample[] = [], { weigh } = Restylings.prototype;
  let height: number | undefined;
  Restylings.prototype.weigh = function (words, bias, misfitLimit): number[] {
    const label = labelOf(placeOf(words)[side], item), { image } = words[0].source[0].ink.scene;
    // Bands of the images are compared too, whose boxes are not the page's.
    height ??= image.height;
    if (label !== undefined && image.height === height) {
      samples.push({ features: styleFeatures(words, bias, misfitLimit, this.noise), label });
    }
    // With nothing restyled, every run of every text is asked about.
    return RESTYLINGS.map((_, i) => i === SAME ? 99 : 0);
  };
  await compareWith(item, side).finally(() => Restylings.prototype.weigh = weigh);
  return samples;
}
