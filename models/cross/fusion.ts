import { add, dropout, linear, relu } from "../typing/layers.ts";
import { Tape, type Tensor } from "../typing/tape.ts";

const DROPOUT = 0.1;
export const HIDDEN = 100;

/** MFF's multi-layer perceptron, as JSON holds it. */
export interface Fusion {
  /** These bring each input to a mean of 0 and a deviation of 1. An input with the scale 0 is left out. */
  means: number[];
  scales: number[];
  /** [outs × ins] and [outs] */
  layers: { weights: number[]; bias: number[] }[];
}

export interface Layer {
  weights: Tensor;
  bias: Tensor;
}

export function layersOf({ layers }: Fusion): Layer[] {
  return layers.map(({ weights, bias }) => ({
    weights: { rows: bias.length, columns: weights.length / bias.length, values: Float32Array.from(weights) },
    bias: { rows: 1, columns: bias.length, values: Float32Array.from(bias) },
  }));
}

/** [options × inputs] → [options × 1]. It is added to the first input, so that few examples suffice to learn it. */
export function fuse(tape: Tape, { means, scales }: Fusion, layers: Layer[], rows: number[][]): Tensor {
  const values = Float32Array.from(rows.flatMap((row) => row.map((value, i) => (value - means[i]) * scales[i])));
  let hidden: Tensor = { rows: rows.length, columns: means.length, values };
  for (const [depth, { weights, bias }] of layers.entries()) {
    hidden = add(tape, linear(tape, hidden, weights), bias);
    if (depth < layers.length - 1) hidden = dropout(tape, relu(tape, hidden), DROPOUT);
  }
  for (const [i, [first]] of rows.entries()) hidden.values[i] += first;
  return hidden;
}

/** Gives each option's logit. */
export function fuserOf(fusion: Fusion): (rows: number[][]) => number[] {
  const layers = layersOf(fusion);
  return (rows) => [...fuse(new Tape(), fusion, layers, rows).values];
}
