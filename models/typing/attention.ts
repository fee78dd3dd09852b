import { addAt, dotAt, type Matrix, zeros } from "./product.ts";
import type { Tape, Tensor } from "./tape.ts";

/** Some tokens of each mention in a batch, one mention's after another's. Rows past the last are padding. */
export interface TokenRows extends Matrix {
  /** Where each mention's rows start, and where the last one's end. */
  starts: number[];
}

/** In place, over `count` values that lie `stride` apart. */
function softmax(values: Float32Array, from: number, count: number, stride: number): void {
  const end = from + count * stride;
  let most = -Infinity;
  let total = 0;
  for (let i = from; i < end; i += stride) most = Math.max(most, values[i]);
  for (let i = from; i < end; i += stride) total += values[i] = Math.exp(values[i] - most);
  for (let i = from; i < end; i += stride) values[i] /= total;
}

/** Each mention's tokens, weighted by the softmax of their scores. → [mentions × width] */
export function attendToTokens(tape: Tape, { values, columns, starts }: TokenRows, scores: Tensor): Tensor {
  const shares = scores.values.slice();
  const pooled = zeros(starts.length - 1, columns);
  for (let row = 0; row < pooled.rows; row++) {
    softmax(shares, starts[row], starts[row + 1] - starts[row], 1);
    for (let token = starts[row]; token < starts[row + 1]; token++)
      addAt(pooled.values, row * columns, values, token * columns, columns, shares[token]);
  }
  return tape.result(pooled, (gradient) => {
    for (let row = 0; row < pooled.rows; row++) {
      const mean = dotAt(gradient, row * columns, pooled.values, row * columns, columns);
      for (let token = starts[row]; token < starts[row + 1]; token++)
        scores.gradient![token] +=
          shares[token] * (dotAt(gradient, row * columns, values, token * columns, columns) - mean);
    }
  });
}

/** Each type's own weighted mean over a mention's slots. Both are [mentions·slots × types]. → [mentions × types] */
export function attendToSlots(tape: Tape, votes: Tensor, scores: Tensor, slots: number): Tensor {
  const { columns: types, values } = votes;
  const shares = scores.values.slice();
  const pooled = zeros(votes.rows / slots, types);
  const first = (cell: number): number => Math.floor(cell / types) * slots * types + (cell % types);
  for (let cell = 0; cell < pooled.values.length; cell++) {
    softmax(shares, first(cell), slots, types);
    for (let slot = 0, at = first(cell); slot < slots; slot++, at += types)
      pooled.values[cell] += shares[at] * values[at];
  }
  return tape.result(pooled, (gradient) => {
    for (let cell = 0; cell < gradient.length; cell++) {
      for (let slot = 0, at = first(cell); slot < slots; slot++, at += types) {
        votes.gradient![at] += gradient[cell] * shares[at];
        scores.gradient![at] += gradient[cell] * shares[at] * (values[at] - pooled.values[cell]);
      }
    }
  });
}
