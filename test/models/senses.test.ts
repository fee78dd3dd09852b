import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { fitProbe, logitOf } from "../../models/probe.ts";
import { seededRandom } from "../../models/random.ts";
import { ridge } from "../../models/ridge.ts";
import { fitSenses, scoreSenses } from "../../models/sense-model.ts";
import { dot, normalised } from "../../models/vectors.ts";

const vectors = fc.array(fc.float32Array({ minLength: 6, maxLength: 6, min: -1, max: 1, noNaN: true }), {
  minLength: 2,
  maxLength: 12,
});

test("ridge solves its equations", async () => {
  await fc.assert(
    fc.property(vectors, (rows) => {
      const [gram, target] = [rows.map((a) => rows.map((b) => dot(a, b))), rows.map((_, i) => i % 2)];
      const [shares] = ridge(gram, [target], 0.1);
      for (const [i, row] of gram.entries())
        expect(row.reduce((sum, value, j) => sum + value * shares[j], 0.1 * shares[i])).toBeCloseTo(target[i], 6);
    }),
  );
});

test("a sparse context scores as the dense one that it stands for, also after saving", async () => {
  await fc.assert(
    fc.property(vectors, (rows) => {
      const sparse = (weights) => ({ terms: [-9, -2, 0, 4, 7, 1 << 30], weights });
      const [dense, saved] = [(row) => row, sparse].map((form) => {
        const uses = rows.map((row, i) => ({ context: form(row), label: i % 2 ? "a" : null }));
        return JSON.parse(JSON.stringify(fitSenses(uses, [[...uses.keys()]])[0]));
      });
      expect(scoreSenses(saved, sparse(rows[0]))).toEqual(scoreSenses(dense, rows[0]));
    }),
  );
});

test("a model knows only the uses of its subset", () => {
  const uses = ["a", "b", "c"].map((label, term) => ({
    label,
    context: { terms: [term], weights: Float32Array.of(1) },
  }));
  const [both, one, none] = fitSenses(uses, [[0, 1], [2], []]);
  expect([both!.labels, one!.labels, none]).toEqual([["a", "b"], ["c"], undefined]);
  expect(scoreSenses(both!, uses[1].context).map(Math.round).map(Math.abs)).toEqual([0, 1]);
});

test("a probe finds the direction that tells examples apart", () => {
  const random = seededRandom(1);
  const examples = Array.from({ length: 300 }, () =>
    normalised(Float32Array.from({ length: 8 }, () => random() - 0.5)),
  ).map((vector) => [vector, vector[2] > 0] as [Float32Array, boolean]);
  const probe = fitProbe(examples.slice(0, 200), random);
  expect(
    examples.slice(200).filter(([vector, isTrue]) => logitOf(probe, vector) > 0 === isTrue).length,
  ).toBeGreaterThan(90);
});
