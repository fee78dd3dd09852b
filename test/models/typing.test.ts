import { expect, test } from "@jest/globals";
import { seededRandom } from "../../models/random.ts";
import { batchOf } from "../../models/typing/batch.ts";
import { initialWeights } from "../../models/typing/design.ts";
import { edgesOf, gatedGcn } from "../../models/typing/gcn.ts";
import { HEADS } from "../../models/typing/heads.ts";
import { jaxProducts } from "../../models/typing/jax-products.ts";
import { backpropagate } from "../../models/typing/loss.ts";
import { Network } from "../../models/typing/network.ts";
import { dotAt } from "../../models/typing/product.ts";
import { quantise } from "../../models/typing/quantise.ts";
import { Tape } from "../../models/typing/tape.ts";

const TREE = { parents: [-1, 0, 0, 2, -1], priors: [0.7, 0.25, 0.75, 1, 0.3] };
const MOMENTS = { means: Array(16).fill(0.1), deviations: Array(16).fill(0.5) };
const GOLDS = [[0, 1], [0, 2, 3], [4]];

function setUp(head, without?) {
  const random = seededRandom(3);
  const noise = (length) => Float32Array.from({ length }, () => 2 * random() - 1);
  const tokens = (rows, columns) => quantise({ rows, columns, values: noise(rows * columns) });
  const samples = [1, 2, 5].map((length) => ({
    mention: tokens(length, 16),
    left: tokens(6 - length, 8),
    right: tokens(length + 1, 8),
    features: [length, 7, 7, 9, 11],
  }));
  const design = { head, without, ...TREE, mentionWidth: 16, contextWidth: 8 };
  const weights = initialWeights(design, random);
  // Some weights start at zero, which would hide the gradients of those before them.
  for (const { values } of Object.values(weights))
    for (let i = 0; i < values.length; i++) values[i] += 0.5 * (random() - 0.5);
  return { network: new Network(design, weights), samples };
}

test.each(HEADS)("every gradient of %s matches its finite difference", (head) => {
  const { network, samples } = setUp(head);
  const batch = batchOf(samples, MOMENTS);
  // The same seed drops the same units each time.
  const loss = () => backpropagate(network, batch, GOLDS, { products: jaxProducts, random: seededRandom(1) });
  loss();
  const gradients = Object.entries(network.weights).map(([name, { gradient }]) => [name, gradient!.slice()] as const);
  const random = seededRandom(2);
  for (const [name, gradient] of gradients) {
    const { values } = network.weights[name];
    const start = values.slice();
    // A wrong gradient shows along itself, and a missing one along a direction of no relation to it.
    const directions = [gradient.slice(), gradient.map(() => random() - 0.5)];
    const size = Math.sqrt(dotAt(gradient, 0, gradient, 0, gradient.length));
    expect([name, size > 1e-3]).toEqual([name, true]);
    for (const direction of directions) {
      const length = Math.sqrt(dotAt(direction, 0, direction, 0, direction.length));
      const expected = dotAt(gradient, 0, direction, 0, gradient.length) / length;
      const lossAt = (step) => {
        values.set(start.map((value, i) => value + (step * direction[i]) / length));
        return loss();
      };
      const matches = (step) =>
        Math.abs((lossAt(step) - lossAt(-step)) / (2 * step) - expected) < 0.01 * Math.abs(expected) + 2e-4;
      // A long step may cross a ReLU's corner, and a short one is lost in rounding.
      expect([name, [2e-3, 5e-4, 1e-4].some(matches)]).toEqual([name, true]);
    }
    values.set(start);
  }
});

test.each(HEADS)("%s gives a mention alone in plain JavaScript what it gives it in a batch with jax-js", (head) => {
  const { network, samples } = setUp(head);
  const together = network.logits(new Tape(undefined, jaxProducts.abT), batchOf(samples, MOMENTS)).values;
  const alone = samples.flatMap((sample) => [...network.logits(new Tape(), batchOf([sample], MOMENTS)).values]);
  expect(alone).toEqual(Array.from(together, (logit) => expect.closeTo(logit, 4)));
});

test("a type hears its children in full, and its parent by its prior", () => {
  const column = (...values) => ({ rows: values.length, columns: 1, values: Float32Array.from(values) });
  // Gates of zero are half open.
  const mixed = gatedGcn(new Tape(), column(8, 2, 4, 6, 2), column(0, 0, 0), column(0, 0, 0, 1, 0), edgesOf(TREE));
  expect([...mixed.values]).toEqual([(8 + 2 + 4) / 2, (2 + 0.25 * 8) / 2, (4 + 0.75 * 8 + 6) / 2, (6 + 4) / 2 + 1, 1]);
});

test.each([
  ["gcn", [0, 1, 2, 3]],
  ["priors", [1, 2]],
  ["attention", [0, 1, 2, 3, 4]],
])("leaving out the %s changes only the types that it reaches", (without, changed) => {
  const [whole, ablated] = [setUp("mfp"), setUp("mfp", without)].map(
    ({ network, samples }) => network.logits(new Tape(), batchOf([samples[1]], MOMENTS)).values,
  );
  expect([...whole.keys()].filter((type) => whole[type] !== ablated[type])).toEqual(changed);
});
