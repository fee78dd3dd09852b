import { type Forest, LEAVES, MISSING } from "./forest.ts";

/**
 * Splits the score of a row among its columns, by Saabas's method: each split on the way to a leaf is credited with
 * what it changes in the tree's expected value. A forest keeps no counts, so both sides of a split count alike.
 * A missing value decides its split beforehand, and so is credited with nothing.
 *
 * Adds to `credits`, which has a cell for each column, and gives the rest of the score: the bias.
 */
export function addContributions(forest: Forest, row: Float32Array, credits: Float64Array): number {
  const { columns, thresholds, leaves } = forest;
  const expected = new Float64Array(2 * LEAVES);
  let bias = 0;
  for (let tree = 0; tree < leaves.length; tree += LEAVES) {
    const childOf = (node: number): number => 2 * node + +(row[columns[tree + node]] > thresholds[tree + node]);
    expected.set(leaves.subarray(tree, tree + LEAVES), LEAVES);
    for (let node = LEAVES - 1; node >= 1; node--) {
      const isOpen = thresholds[tree + node] !== Infinity && row[columns[tree + node]] !== MISSING;
      expected[node] = isOpen ? (expected[2 * node] + expected[2 * node + 1]) / 2 : expected[childOf(node)];
    }
    bias += expected[1];
    for (let node = 1; node < LEAVES; node = childOf(node))
      credits[columns[tree + node]] += expected[childOf(node)] - expected[node];
  }
  return bias;
}
