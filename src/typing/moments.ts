import type { Moments } from "../../models/typing/batch.ts";
import { type Quantised, restore } from "../../models/typing/quantise.ts";
import { rounded } from "./saved.ts";

/** Keeps a dimension that hardly varies in a small training set from being blown up. */
const LEAST_VARIANCE = 1e-3;

/** Gathers the mean and the standard deviation of each dimension of some token vectors. */
export class MomentCounter {
  #count = 0;
  #sums: number[] = [];
  #squares: number[] = [];

  add(tokens: Quantised): void {
    const { rows, columns, values } = restore(tokens);
    if (this.#count === 0) [this.#sums, this.#squares] = [Array(columns).fill(0), Array(columns).fill(0)];
    this.#count += rows;
    for (let i = 0; i < values.length; i++) {
      this.#sums[i % columns] += values[i];
      this.#squares[i % columns] += values[i] ** 2;
    }
  }

  moments(): Moments {
    const means = this.#sums.map((sum) => sum / this.#count);
    const deviations = this.#squares.map((sum, i) => Math.sqrt(sum / this.#count - means[i] ** 2 + LEAST_VARIANCE));
    return { means: means.map(rounded), deviations: deviations.map(rounded) };
  }
}
