// A perceptron with one hidden layer of rectified units.

export interface Perceptron {
  /** For each named input, the mean and the standard deviation that it was fitted with. */
  inputs: Record<string, number[]>;
  /** For each unit, a weight for each unit of the layer before, and then its bias. */
  hidden: number[][];
  outputs: number[][];
}

/** An input counts for no more than this many standard deviations. */
const FURTHEST = 8;

export function standardized({ inputs }: Pick<Perceptron, "inputs">, values: Record<string, number>): number[] {
  return Object.entries(inputs).map(([name, [mean, deviation]]) =>
    Math.max(-FURTHEST, Math.min(FURTHEST, (values[name] - mean) / deviation))
  );
}

function weighted(weights: number[], values: number[]): number {
  let total = weights[values.length];
  for (let i = 0; i < values.length; i++) total += weights[i] * values[i];
  return total;
}

/** The hidden units, and the logarithms of the outputs' probabilities but for a constant. */
export function activations({ hidden, outputs }: Perceptron, inputs: number[]): { units: number[]; logits: number[] } {
  const units = hidden.map((weights) => Math.max(0, weighted(weights, inputs)));
  return { units, logits: outputs.map((weights) => weighted(weights, units)) };
}

export function softmax(logits: number[]): number[] {
  const most = Math.max(...logits), odds = logits.map((logit) => Math.exp(logit - most));
  const total = odds.reduce((a, b) => a + b);
  return odds.map((each) => each / total);
}
