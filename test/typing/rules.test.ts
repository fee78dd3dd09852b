import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { seededRandom } from "../../models/random.ts";
import { withAncestors } from "../../src/kb/types.ts";
import { TypingEvaluation } from "../../src/typing/scores.ts";
import { Spill } from "../../src/typing/spill.ts";
import { chooseTypes, commonestTypes, hierarchyOf } from "../../src/typing/tree.ts";

const path = fc
  .array(fc.constantFrom("a", "a b", "a-", "b", "人"), { minLength: 1, maxLength: 3 })
  .map((steps) => `/${steps.join("/")}`);

const tree = fc.tuple(fc.array(path, { minLength: 1 }), fc.integer({ min: 1, max: 30 })).map(([labels, limit]) => {
  const counts = new Map();
  for (const type of labels.flatMap((label) => withAncestors([label]))) counts.set(type, (counts.get(type) ?? 0) + 1);
  return commonestTypes(counts, limit);
});

test("the tree comes from the paths, and its priors sum to 1 over siblings", async () => {
  await fc.assert(
    fc.property(tree, (counts) => {
      const { parents, priors } = hierarchyOf(counts);
      expect(parents.map((parent) => counts[parent]?.[0] ?? "")).toEqual(
        counts.map(([type]) => type.slice(0, type.lastIndexOf("/"))),
      );
      for (const parent of parents)
        expect(priors.filter((_, type) => parents[type] === parent).reduce((a, b) => a + b)).toBeCloseTo(1);
    }),
  );
  const counts = Object.entries({ "/a": 6, "/a/x": 1, "/a/y": 3, "/b": 2 });
  expect(hierarchyOf(counts).priors).toEqual([0.75, 0.25, 0.75, 0.25]);
});

test("no choice is empty, or holds a type without its ancestors", async () => {
  const chance = fc.oneof(fc.float({ min: 0, max: 1, noNaN: true }), fc.constantFrom(0.2, 0.5));
  await fc.assert(
    fc.property(tree, fc.array(chance, { minLength: 30, maxLength: 30 }), (counts, chances) => {
      const types = counts.map(([type]) => type);
      const probabilities = Float32Array.from(chances.slice(0, types.length));
      const chosen = chooseTypes(types, probabilities);
      const likely = types.filter((_, type) => probabilities[type] >= 0.5);
      const reasons = likely.length > 0 ? likely : [types[probabilities.indexOf(Math.max(...probabilities))]];
      expect(chosen.toSorted()).toEqual(
        types.filter((type) => reasons.some((reason) => `${reason}/`.startsWith(`${type}/`))),
      );
    }),
  );
});

test("the three measures, worked by hand", () => {
  const evaluation = new TypingEvaluation();
  evaluation.add(["/a", "/a/x"], ["/a", "/a/x"]);
  evaluation.add(["/a", "/a/x", "/b"], ["/a"]);
  evaluation.add(["/b"], ["/a", "/c"]);
  // Macro: precision 2/3 and recall 4/9. Micro: precision 3/5 and recall 3/6.
  expect(evaluation.scores()).toEqual({
    mentions: 3,
    strictAccuracy: 1 / 3,
    macroF1: expect.closeTo(8 / 15, 9),
    microF1: expect.closeTo(6 / 11, 9),
  });
});

test.each([0, 64, 10_001])("a spill of %d gives each item once, and mixes a sorted input", (length) => {
  const spill = new Spill<number>();
  const items = Array.from({ length }, (_, i) => i);
  for (const item of items) spill.push(item);
  const shuffled = [...spill.shuffled(seededRandom(1))];
  expect([...spill]).toEqual(items);
  expect(shuffled.toSorted((a, b) => a - b)).toEqual(items);
  const tenths = new Set(shuffled.slice(0, 100).map((item) => Math.floor((10 * item) / length)));
  expect(tenths.size).toBe(Math.min(length, 10));
  spill.close();
});
