import type { Batch } from "./batch.ts";
import { sigmoid } from "./layers.ts";
import type { Network } from "./network.ts";
import { Tape, type Tensor, type Training } from "./tape.ts";

/** The weight of recursive regularisation. The paper learns it, but a learned one only shrinks. */
const LAMBDA = 1e-3;

/** Binary cross-entropy, summed over the types and averaged over the mentions. */
function crossEntropy({ rows, columns, values, gradient }: Tensor, golds: number[][]): number {
  const targets = new Uint8Array(values.length);
  for (const [row, types] of golds.entries()) for (const type of types) targets[row * columns + type] = 1;
  let loss = 0;
  for (let i = 0; i < values.length; i++) {
    loss += Math.max(values[i], 0) - values[i] * targets[i] + Math.log1p(Math.exp(-Math.abs(values[i])));
    gradient![i] += (sigmoid(values[i]) - targets[i]) / rows;
  }
  return loss / rows;
}

/** Draws each type's classifier towards its parent's, so that rare types borrow from common ones. */
function recursiveRegularisation({ columns, values, gradient }: Tensor, parents: number[]): number {
  let loss = 0;
  for (const [child, parent] of parents.entries()) {
    for (let i = 0; parent >= 0 && i < columns; i++) {
      const difference = values[child * columns + i] - values[parent * columns + i];
      loss += LAMBDA * difference ** 2;
      gradient![child * columns + i] += 2 * LAMBDA * difference;
      gradient![parent * columns + i] -= 2 * LAMBDA * difference;
    }
  }
  return loss;
}

/** Gives a batch's loss, and adds its gradient to each weight's. `golds` has each mention's types by number. */
export function backpropagate(network: Network, batch: Batch, golds: number[][], training: Training): number {
  const tape = new Tape(training);
  const loss = crossEntropy(network.logits(tape, batch), golds);
  tape.backward();
  const { head, parents } = network.design;
  return head === "flat" ? loss : loss + recursiveRegularisation(network.weights.classifier, parents);
}
