// Fits the perceptron that tells how a text was restyled, and writes its weights into the source.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { RESTYLINGS } from "../src/changes/text/restyling.ts";
import { casesIn, type Sample, samplesOf } from "./fit/samples.ts";
import { train } from "./fit/train.ts";
import { ROOT } from "./run.ts";

const USAGE = `Usage: deno task fit FOLDER ...

Each FOLDER holds cases of the styles, rules or mocks suite, as \`deno task accuracy --out FOLDER\` keeps them.
docs/contributing.md says which the weights were fitted on.`;

const cases = process.argv.slice(2).flatMap(casesIn);
if (cases.length === 0) {
  console.log(USAGE);
  process.exit(2);
}

// A text that no edit touches is measured the same in each case of its page, and counts once.
const samples = new Map<string, Sample>();
for (const [i, item] of cases.entries()) {
  for (const sample of await samplesOf(item, i % 3 === 2 ? "source" : "target")) {
    samples.set(JSON.stringify(sample.features), sample);
  }
}
const weights = train([...samples.values()], RESTYLINGS.length, "restyling");
writeFileSync(
  join(ROOT, "src/changes/text/restyling_weights.ts"),
  `// Written by \`deno task fit\`, from ${samples.size} texts.
import type { Perceptron } from "./perceptron.ts";

// deno-fmt-ignore
export const WEIGHTS: Perceptron = ${JSON.stringify(weights).replace(/(\]|\}),(?=\[|"h|"o)/g, "$&\n  ")};
`,
);
