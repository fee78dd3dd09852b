import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { importanceRank } from "../../src/graph/importance-rank.ts";

/** Solves (I − λM)·IR = (1 − λ)·CM by Gauss-Jordan elimination. The matrix is diagonally dominant by columns. */
function solve(weights, confidence) {
  const n = confidence.length;
  const sum = (values) => values.reduce((a, b) => a + b);
  const transition = (to, from) =>
    sum(weights[from]) > 0 ? weights[from][to] / sum(weights[from]) : confidence[to] / sum(confidence);
  const rows = confidence.map((own, to) => [
    ...confidence.map((_, from) => Number(to === from) - 0.85 * transition(to, from)),
    0.15 * own,
  ]);
  for (let pivot = 0; pivot < n; pivot++) {
    for (let row = 0; row < n; row++) {
      const factor = row === pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
      rows[row] = rows[row].map((value, column) => value - factor * rows[pivot][column]);
    }
  }
  return rows.map((row, i) => row[n] / row[i]);
}

test("Importance Rank equals a direct linear solve, with nodes that have no edges too", async () => {
  const hundredths = fc.integer({ min: 1, max: 100 }).map((value) => value / 100);
  const graphs = fc.integer({ min: 1, max: 12 }).chain((n) => {
    const ofLength = (element) => fc.array(element, { minLength: n, maxLength: n });
    const row = fc.oneof(ofLength(fc.constant(0)), ofLength(fc.oneof(fc.constant(0), hundredths)));
    return fc.tuple(ofLength(row), ofLength(hundredths));
  });
  await fc.assert(
    fc.property(graphs, ([weights, confidence]) => {
      const ranks = importanceRank(Float64Array.from(weights.flat()), Float64Array.from(confidence));
      for (const [node, expected] of solve(weights, confidence).entries())
        expect(Math.abs(ranks[node] - expected)).toBeLessThan(1e-5);
    }),
  );
});
