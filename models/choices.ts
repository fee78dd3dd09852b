/** One example: some rows, of which one or none is right. None has the logit 0. */
export interface Choice {
  /** [options × width] */
  rows: Float32Array;
  /** What earlier models make of each option. */
  logits: number[];
  /** -1 for none. */
  gold: number;
  weight: number;
}

/** Writes the probability of each option into `shares`, and gives that of none. */
export function softmax(logits: Float64Array, shares: Float64Array): number {
  let most = 0;
  for (let i = 0; i < logits.length; i++) most = Math.max(most, logits[i]);
  const none = Math.exp(-most);
  let total = none;
  for (let i = 0; i < logits.length; i++) total += shares[i] = Math.exp(logits[i] - most);
  for (let i = 0; i < logits.length; i++) shares[i] /= total;
  return none / total;
}
