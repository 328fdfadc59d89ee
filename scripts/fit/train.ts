// Fits a perceptron to samples by Adam (Kingma and Ba, 2015), on the cross entropy.
import { activations, type Perceptron, softmax, standardized } from "../../src/changes/perceptron.ts";
import { sum } from "../../src/collections.ts";
import { Random } from "../../tests/support/random.ts";
import type { Sample } from "./samples.ts";

export interface Training {
  classes: number;
  /** How many units the hidden layer has. */
  units: number;
  epochs: number;
  /** The share of its size that each weight loses at a step, for each unit of the rate. */
  decay: number;
  seed: string;
}

const BATCH = 64, RATE = 0.004;

function statistics(samples: Sample[], name: string): number[] {
  const mean = sum(samples, ({ features }) => features[name]) / samples.length;
  const deviation = Math.sqrt(sum(samples, ({ features }) => (features[name] - mean) ** 2) / samples.length);
  return [mean, deviation || 1].map((value) => Number(value.toPrecision(3)));
}

function addTo(gradient: Float64Array, error: number, values: number[]): void {
  for (let i = 0; i < values.length; i++) gradient[i] += error * values[i];
  gradient[values.length] += error;
}

export function train(samples: Sample[], { classes, units: width, epochs, decay, seed }: Training): Perceptron {
  const random = new Random(seed), names = Object.keys(samples[0].features);
  const layer = (units: number, inputs: number): number[][] =>
    Array.from({ length: units }, () => Array.from({ length: inputs + 1 }, () => (random.next() - 0.5) / 2));
  const model: Perceptron = {
    inputs: Object.fromEntries(names.map((name) => [name, statistics(samples, name)])),
    hidden: layer(width, names.length),
    outputs: layer(classes, width),
  };
  const rows = [...model.hidden, ...model.outputs];
  const [gradients, means, squares] = [0, 1, 2].map(() => rows.map(({ length }) => new Float64Array(length)));
  const step = (rate: number): void =>
    rows.forEach((row, r) => {
      for (let i = 0; i < row.length; i++) {
        means[r][i] += 0.1 * (gradients[r][i] - means[r][i]);
        squares[r][i] += 0.005 * (gradients[r][i] ** 2 - squares[r][i]);
        row[i] -= rate * (means[r][i] / (Math.sqrt(squares[r][i]) + 1e-6) + decay * row[i]);
      }
      gradients[r].fill(0);
    });
  const prepared = samples.map(({ features, label }) => ({ inputs: standardized(model, features), label }));
  for (let epoch = 0; epoch < epochs; epoch++) {
    random.shuffled(prepared).forEach(({ inputs, label }, n) => {
      const { units, logits } = activations(model, inputs), errors = softmax(logits);
      errors[label] -= 1;
      errors.forEach((error, k) => addTo(gradients[width + k], error, units));
      units.forEach((unit, h) => {
        if (unit > 0) addTo(gradients[h], errors.reduce((total, e, k) => total + e * model.outputs[k][h], 0), inputs);
      });
      if (n % BATCH === BATCH - 1) step(RATE * (1 - epoch / epochs));
    });
  }
  for (const row of rows) row.forEach((weight, i) => row[i] = Number(weight.toFixed(2)) || 0);
  return model;
}
