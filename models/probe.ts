import { dot } from "./vectors.ts";

const EPOCHS = 5;
/** For vectors of length 1. */
const RATE = 4;
const DECAY = 2e-5;

/** A logistic regression: a weight for each feature, and last the bias. It is plain JSON. */
export type Probe = number[];

export function logitOf(probe: Probe, vector: Float32Array): number {
  let sum = probe[vector.length];
  for (let i = 0; i < vector.length; i++) sum += probe[i] * vector[i];
  return sum;
}

/** Fits by stochastic gradient descent, in steps that shrink to nothing. */
export function fitProbe(examples: [vector: Float32Array, isTrue: boolean][], random: () => number): Probe {
  const weights = new Float32Array(examples[0][0].length);
  let bias = 0;
  for (let step = 0, steps = EPOCHS * examples.length; step < steps; step++) {
    const [vector, isTrue] = examples[Math.floor(random() * examples.length)];
    const rate = RATE * (1 - step / steps);
    const slope = 1 / (1 + Math.exp(-bias - dot(weights, vector))) - Number(isTrue);
    for (let i = 0; i < weights.length; i++) weights[i] -= rate * (slope * vector[i] + DECAY * weights[i]);
    bias -= 0.01 * rate * slope;
  }
  return [...weights, bias].map((weight) => Math.round(weight * 1000) / 1000);
}
