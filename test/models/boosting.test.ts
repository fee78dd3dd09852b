import { expect, test } from "@jest/globals";
import { boost } from "../../models/boosting.ts";
import { Forest, MISSING } from "../../models/forest.ts";
import { seededRandom } from "../../models/random.ts";

const random = seededRandom(3);

/** Of three options, the one with the highest first value is right, unless that is below a half. The second is noise. */
function choices(count) {
  return Array.from({ length: count }, () => {
    const values = [random(), random(), random()];
    const best = Math.max(...values);
    const rows = Float32Array.from(values.flatMap((value) => [value, random() < 0.3 ? MISSING : random()]));
    return { rows, logits: [0, 0, 0], gold: best < 0.5 ? -1 : values.indexOf(best), weight: 1 };
  });
}

const settings = { columns: [0, 1], trends: [1, 0], trees: 150, rate: 0.3, minWeight: 1, l2: 1 };
const [training, heldOut] = [choices(3000), choices(500)];
const forest = boost(training, heldOut, { ...settings, random: seededRandom(1) });
const score = (trees, ...row) => trees.score(Float32Array.from(row), 0);

test("trees learn to choose one option or none, the same from the same seed", () => {
  const right = choices(500).filter(({ rows, gold }) => {
    const logits = [0, ...[0, 2, 4].map((at) => forest.score(rows, at))];
    return logits.indexOf(Math.max(...logits)) - 1 === gold;
  });
  expect(right.length).toBeGreaterThan(450);
  expect(boost(training, heldOut, { ...settings, random: seededRandom(1) })).toEqual(forest);
});

test("a score never falls with a value that may only raise it", () => {
  for (const noise of [MISSING, 0.2, 0.9]) {
    const scores = Array.from({ length: 200 }, (_, i) => score(forest, i / 199, noise));
    expect(scores).toEqual(scores.toSorted((a, b) => a - b));
  }
});

test("saved trees find their inputs by name, and take one that is gone for missing", () => {
  const saved = JSON.parse(JSON.stringify(forest.save(["value", "noise"])));
  expect(score(Forest.load(saved, ["new", "noise", "value"]), 5, 0.3, 0.8)).toBe(score(forest, 0.8, 0.3));
  expect(score(Forest.load(saved, ["value"]), 0.8)).toBe(score(forest, 0.8, MISSING));
});
