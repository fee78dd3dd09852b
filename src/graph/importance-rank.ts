/** λ */
export const DAMPING = 0.85;
const TOLERANCE = 1e-6;

/**
 * Importance Rank: the fixed point of IR = λ·M·IR + (1 − λ)·CM, by power iteration from IR = CM.
 * M spreads a node's mass in proportion to its edge weights; a node without edges returns its mass through CM.
 *
 * @param weights [n × n], row `from`, column `to`; none negative
 * @param confidence CM, [n]; the ranks have the same sum
 */
export function importanceRank(weights: Float64Array, confidence: Float64Array, tolerance = TOLERANCE): Float64Array {
  const n = confidence.length;
  const total = confidence.reduce((sum, value) => sum + value, 0);
  const outWeights = new Float64Array(n);
  // Paths alone leave most pairs without an edge.
  const targets = new Int32Array(n * n);
  const starts = new Int32Array(n + 1);
  for (let from = 0, edges = 0; from < n; starts[++from] = edges) {
    for (let to = 0; to < n; to++) {
      if (weights[from * n + to] === 0) continue;
      outWeights[from] += weights[from * n + to];
      targets[edges++] = to;
    }
  }
  let rank = confidence.slice();
  let next = new Float64Array(n);
  for (let change = Infinity; change > tolerance; [rank, next] = [next, rank]) {
    next.fill(0);
    let stranded = 0;
    for (let from = 0; from < n; from++) {
      if (outWeights[from] === 0) {
        stranded += rank[from];
        continue;
      }
      const share = (DAMPING * rank[from]) / outWeights[from];
      for (let edge = starts[from], row = from * n; edge < starts[from + 1]; edge++)
        next[targets[edge]] += share * weights[row + targets[edge]];
    }
    const restart = 1 - DAMPING + (DAMPING * stranded) / total;
    change = 0;
    for (let node = 0; node < n; node++) {
      next[node] += restart * confidence[node];
      change += Math.abs(next[node] - rank[node]);
    }
  }
  return rank;
}
