// Fits the perceptrons that tell how a text was restyled, whether a glyph is another and whether an edit is true, and
// writes their weights into the source.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { RESTYLINGS } from "../src/changes/text/restyling.ts";
import { editSamplesOf } from "./fit/edit_samples.ts";
import { glyphSamplesOf } from "./fit/glyph_samples.ts";
import { casesIn, type Sample, samplesOf } from "./fit/samples.ts";
import { train } from "./fit/train.ts";
import { ROOT } from "./run.ts";

const USAGE = `Usage: deno task fit restyling|character|credence FOLDER ...

Each FOLDER holds cases as \`deno task accuracy --out FOLDER\` keeps them: of the styles, rules or mocks suite for
restyling and credence, and of the glyphs or mocks suite for character. docs/contributing.md says which the weights were
fitted on.`;

const OF_TEXT = { folder: "text", decay: 0.03, classes: 2, units: 32 }, CAUSES = ["styles", "rules", "mocks"];
const MODELS = {
  restyling: { ...OF_TEXT, suites: CAUSES, samplesOf, classes: RESTYLINGS.length, units: 48, epochs: 80 },
  character: { ...OF_TEXT, suites: ["glyphs", "mocks"], samplesOf: glyphSamplesOf, epochs: 30 },
  credence: {
    folder: "credence",
    suites: CAUSES,
    samplesOf: editSamplesOf,
    classes: 2,
    units: 32,
    epochs: 20,
    decay: 1,
  },
};

const [name, ...folders] = process.argv.slice(2), model = Object.entries(MODELS).find(([own]) => own === name)?.[1];
const cases = folders.flatMap((folder) => casesIn(folder, model?.suites ?? []));
if (!model || cases.length === 0) {
  console.log(USAGE);
  process.exit(2);
}

// A text that no edit touches is measured the same in each case of its page, and counts once.
const samples = new Map<string, Sample>();
for (const [i, item] of cases.entries()) {
  for (const sample of await model.samplesOf(item, i % 3 === 2 ? "source" : "target")) {
    samples.set(JSON.stringify(sample.features), sample);
  }
}
const weights = train([...samples.values()], { ...model, seed: name });
writeFileSync(
  join(ROOT, `src/changes/${model.folder}/${name}_weights.ts`),
  `// Written by \`deno task fit\`, from ${samples.size} samples.
import type { Perceptron } from "../perceptron.ts";

// deno-fmt-ignore
export const WEIGHTS: Perceptron = ${JSON.stringify(weights).replace(/(\]|\}),(?=\[|"h|"o)/g, "$&\n  ")};
`,
);
