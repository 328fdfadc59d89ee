import assert from "node:assert/strict";
import { labelOf, undone } from "../../scripts/fit/edit_samples.ts";
import { train } from "../../scripts/fit/train.ts";
import { WEIGHTS as CHARACTER_WEIGHTS } from "../../src/changes/text/character_weights.ts";
import { activations, softmax, standardized } from "../../src/changes/perceptron.ts";
import { RESTYLINGS } from "../../src/changes/text/restyling.ts";
import { WEIGHTS } from "../../src/changes/text/restyling_weights.ts";
import { Random } from "../support/random.ts";

Deno.test("a perceptron is fitted to classes that no line parts, whatever the units of its inputs", () => {
  const random = new Random("fit");
  const sample = () => {
    const [x, y] = [random.next() - 0.5, random.next() - 0.5];
    return { features: { x: 1000 + 50 * x, y: y / 100 }, label: Number(x * y > 0) };
  };
  const model = train(Array.from({ length: 1500 }, sample), {
    classes: 2,
    units: 16,
    epochs: 80,
    decay: 0.03,
    seed: "seed",
  });
  const right = Array.from({ length: 200 }, sample).filter(({ features, label }) =>
    softmax(activations(model, standardized(model, features)).logits)[label] > 0.5
  );
  assert.ok(right.length >= 190, `${right.length} of 200`);
});

Deno.test("the weights have an output for each restyling, and a weight for each input", () => {
  assert.equal(WEIGHTS.outputs.length, RESTYLINGS.length);
  for (const { hidden, inputs } of [WEIGHTS, CHARACTER_WEIGHTS]) {
    assert.ok(hidden.every(({ length }) => length === Object.keys(inputs).length + 1));
  }
});

Deno.test("an edit is labelled by the faults that were made, also when the images changed parts", () => {
  const [here, there] = [20, 400].map((y) => ({ x: 10, y, width: 200, height: 20 }));
  const edit = (what, box) => ({ what, subject: "text", places: [{ source: box, target: box }] });
  const expect = [{ what: "removed", boxes: [here] }];
  const edits = [edit("removed", here), undone(edit("added", here)), edit("removed", there), edit("other", there)];
  assert.deepEqual(edits.map((each) => labelOf(each, expect, false)), [1, 1, 0, undefined]);
});
