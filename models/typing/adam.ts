import type { Weights } from "./design.ts";

// Read once: in a `vm` context, such as a test runner's, each look-up of a global is slow.
const { sqrt } = Math;

const RATE = 3e-3;
/** Rows of a table are met seldom, or are few and decide much, so they take longer steps. */
const TABLE_RATE = 2e-2;
const KEY_RATE = 2e-4;
const DECAY = 0.05;
const [BETA1, BETA2, EPSILON] = [0.9, 0.99, 1e-8];
const AVERAGING = 8;

const rateOf = (name: string): number =>
  /features|Places|typeBias/.test(name) ? TABLE_RATE : /leftKeys|rightKeys/.test(name) ? KEY_RATE : RATE;

/** AdamW, with a running mean of the weights that favours the recent ones. That mean is the better model. */
export class Adam {
  readonly averaged: Weights;
  readonly #weights: Weights;
  readonly #moments: [first: Float32Array, second: Float32Array][];
  #steps = 0;

  constructor(weights: Weights) {
    this.#weights = weights;
    this.averaged = Object.fromEntries(
      Object.entries(weights).map(([name, { rows, columns, values }]) => [
        name,
        { rows, columns, values: values.slice() },
      ]),
    );
    this.#moments = Object.values(weights).map(({ values: { length } }) => [
      new Float32Array(length),
      new Float32Array(length),
    ]);
  }

  /** Moves each weight against its gradient, and clears that. */
  step(): void {
    const steps = ++this.#steps;
    const correction = sqrt(1 - BETA2 ** steps) / (1 - BETA1 ** steps);
    const recency = (AVERAGING + 1) / (AVERAGING + steps);
    for (const [index, [name, { values, gradient }]] of Object.entries(this.#weights).entries()) {
      const [first, second] = this.#moments[index];
      const means = this.averaged[name].values;
      const [rate, slopes] = [rateOf(name), gradient!];
      for (let i = 0; i < values.length; i++) {
        const slope = slopes[i];
        // Most features are in no mention of a batch.
        if (slope !== 0) {
          const momentum = (first[i] = BETA1 * first[i] + (1 - BETA1) * slope);
          const variance = (second[i] = BETA2 * second[i] + (1 - BETA2) * slope * slope);
          values[i] -= rate * ((correction * momentum) / (sqrt(variance) + EPSILON) + DECAY * values[i]);
        }
        means[i] += recency * (values[i] - means[i]);
      }
      slopes.fill(0);
    }
  }
}
