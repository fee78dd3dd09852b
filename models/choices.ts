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

/** The probability of each option. What they leave is that of none. */
export function softmax(logits: number[]): number[] {
  let most = 0;
  for (const logit of logits) most = Math.max(most, logit);
  const shares = logits.map((logit) => Math.exp(logit - most));
  let total = Math.exp(-most);
  for (const share of shares) total += share;
  for (let i = 0; i < shares.length; i++) shares[i] /= total;
  return shares;
}

export const noneOf = (shares: number[]): number =>
  Math.max(
    1e-9,
    shares.reduce((rest, share) => rest - share, 1),
  );
