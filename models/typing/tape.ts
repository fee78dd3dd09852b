import { type Matrix, type Products, timesTransposed } from "./product.ts";

/** A matrix in a forward pass. In training, all but the inputs have a gradient. */
export interface Tensor extends Matrix {
  gradient?: Float32Array;
}

export interface Training {
  products: Products;
  /** For dropout. */
  random: () => number;
}

/**
 * Records a forward pass, so that it can be run backwards. Without `training`, it records nothing and multiplies in
 * plain JavaScript: one forward pass serves both to learn and to link, and linking never loads jax-js.
 */
export class Tape {
  readonly training: Training | undefined;
  readonly abT: Products["abT"];
  readonly #steps: (() => void)[] = [];

  constructor(training?: Training, abT: Products["abT"] = training?.products.abT ?? timesTransposed) {
    this.training = training;
    this.abT = abT;
  }

  /** An operation's result, with the step that adds its gradient to those of the operands. */
  result({ rows, columns, values }: Matrix, backward: (gradient: Float32Array) => void): Tensor {
    if (!this.training) return { rows, columns, values, gradient: undefined };
    const gradient = new Float32Array(values.length);
    this.#steps.push(() => backward(gradient));
    return { rows, columns, values, gradient };
  }

  backward(): void {
    for (const step of this.#steps.toReversed()) step();
  }
}
