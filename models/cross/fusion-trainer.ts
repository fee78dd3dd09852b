import { Adam } from "../typing/adam.ts";
import { jaxProducts } from "../typing/jax-products.ts";
import { Tape } from "../typing/tape.ts";
import { type Fusion, fuse, HIDDEN, layersOf } from "./fusion.ts";
import { sharesOf } from "./heads.ts";

const STEPS = 300;
/** Options a step. It is fixed, as each new shape is compiled. */
const BATCH_ROWS = 192;
const SMOOTHING = 0.02;
/** A mention whose gold is likelier than this has nothing more to teach. */
const P_MAX = 0.97;

export interface FusionExample {
  /** [options][inputs] */
  rows: number[][];
  gold: number;
}

function untrained(rows: number[][], isUsed: boolean[], random: () => number): Fusion {
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
  const means = isUsed.map((_, i) => mean(rows.map((row) => row[i])));
  const variances = means.map((middle, i) => mean(rows.map((row) => (row[i] - middle) ** 2)));
  const layer = (ins: number, outs: number, range: number): Fusion["layers"][number] => ({
    weights: Array.from({ length: ins * outs }, () => ((2 * random() - 1) * range) / Math.sqrt(ins)),
    bias: Array<number>(outs).fill(0),
  });
  return {
    means,
    scales: variances.map((variance, i) => (isUsed[i] && variance > 1e-9 ? 1 / Math.sqrt(variance) : 0)),
    layers: [layer(isUsed.length, HIDDEN, 1), layer(HIDDEN, HIDDEN, 2), layer(HIDDEN, 1, 0)],
  };
}

/** Fits the fusion by cross-entropy over each mention's options, with label smoothing. */
export function fitFusion(examples: FusionExample[], isUsed: boolean[], random: () => number): Fusion {
  const fusion = untrained(
    examples.flatMap(({ rows }) => rows),
    isUsed,
    random,
  );
  const layers = layersOf(fusion);
  const tensors = layers.flatMap(({ weights, bias }) => [weights, bias]);
  for (const tensor of tensors) tensor.gradient = new Float32Array(tensor.values.length);
  const adam = new Adam(Object.fromEntries(tensors.entries()));
  for (let step = 0; step < STEPS && examples.length > 0; step++) {
    const [batch, rows] = [[] as FusionExample[], [] as number[][]];
    for (;;) {
      const example = examples[Math.floor(random() * examples.length)];
      if (rows.length + example.rows.length > BATCH_ROWS) break;
      batch.push(example);
      rows.push(...example.rows);
    }
    while (rows.length < BATCH_ROWS) rows.push(fusion.means);
    const tape = new Tape({ products: jaxProducts, random });
    const { values, gradient } = fuse(tape, fusion, layers, rows);
    let at = 0;
    for (const { rows: own, gold } of batch) {
      const shares = sharesOf([...values.subarray(at, at + own.length)]);
      const target = (place: number): number => SMOOTHING / own.length + (place === gold ? 1 - SMOOTHING : 0);
      if (shares[gold] <= P_MAX)
        for (const [place, share] of shares.entries()) gradient![at + place] = share - target(place);
      at += own.length;
    }
    tape.backward();
    adam.step();
  }
  const saved = (index: number): number[] => Array.from(adam.averaged[index].values, (value) => +value.toPrecision(5));
  return { ...fusion, layers: layers.map((_, i) => ({ weights: saved(2 * i), bias: saved(2 * i + 1) })) };
}
