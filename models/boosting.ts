import type { Choice } from "./choices.ts";
import { DEPTH, Forest, LEAVES, MISSING } from "./forest.ts";
import { BINS, growTree, type Tree, type TreeSettings } from "./tree-grower.ts";

const SAMPLED_ROWS = 20_000;
const COLUMN_SHARE = 0.6;
/** A row whose slope is smaller than this is used only now and then, and counts for more when it is. */
const TELLING_SLOPE = 0.08;
const PATIENCE = 25;

export interface BoostSettings extends TreeSettings {
  /** The columns to learn from. */
  columns: number[];
  trees: number;
  rate: number;
  random: () => number;
  onTree?: (fraction: number) => void;
}

/** For each column, the upper ends of its bins but the last. Each lies halfway between two values that occur. */
function binEdges(choices: Choice[], width: number, columns: number[], random: () => number): number[][] {
  const sample = Array.from({ length: Math.min(SAMPLED_ROWS, 20 * choices.length) }, () => {
    const { rows, logits } = choices[Math.floor(random() * choices.length)];
    // Half are among the first options, which decide the most.
    const row = Math.floor(random() * (random() < 0.5 ? logits.length : Math.min(2, logits.length)));
    return rows.subarray(row * width);
  });
  return Array.from({ length: width }, (_, column) => {
    if (!columns.includes(column)) return [];
    const values = new Float32Array(sample.map((row) => row[column])).sort();
    const distinct = [...new Set(values)];
    const least = distinct[Math.min(distinct.length - 1, distinct[0] === MISSING ? 1 : 0)];
    const above = values.subarray(values.lastIndexOf(least) + 1);
    const quantiles = Array.from(
      { length: BINS - 3 },
      (_, i) => above[Math.floor((above.length * (i + 1)) / (BINS - 2))],
    );
    const lasts = new Set(distinct.length <= BINS ? distinct : [distinct[0], distinct[1], ...quantiles]);
    return distinct.flatMap((value, i) =>
      lasts.has(value) && i + 1 < distinct.length ? Math.fround((value + distinct[i + 1]) / 2) : [],
    );
  });
}

/** Examples with their rows binned, and the logits that the trees so far give them. */
class Examples {
  readonly binned: Uint8Array;
  readonly slopes: Float32Array;
  readonly curves: Float32Array;
  readonly #choices: Choice[];
  readonly #logits: Float64Array;
  readonly #width: number;

  constructor(choices: Choice[], edges: number[][]) {
    const width = edges.length;
    this.#choices = choices;
    this.#width = width;
    this.#logits = Float64Array.from(choices.flatMap(({ logits }) => logits));
    this.binned = new Uint8Array(this.#logits.length * width);
    this.slopes = new Float32Array(this.#logits.length);
    this.curves = new Float32Array(this.#logits.length);
    let cell = 0;
    for (const { rows } of choices) {
      for (let at = 0; at < rows.length; at += width) {
        for (let column = 0; column < width; column++) {
          const ends = edges[column];
          let low = 0;
          for (let high = ends.length; low < high; ) {
            const middle = (low + high) >> 1;
            if (rows[at + column] > ends[middle]) low = middle + 1;
            else high = middle;
          }
          this.binned[cell++] = low;
        }
      }
    }
  }

  /** Works out the derivatives of the cross-entropy, and gives its sum. */
  differentiate(): number {
    const { slopes, curves } = this;
    let [loss, start] = [0, 0];
    for (const { logits, gold, weight } of this.#choices) {
      const end = start + logits.length;
      let total = 1;
      for (let row = start; row < end; row++) total += slopes[row] = Math.exp(Math.min(60, this.#logits[row]));
      loss += weight * (Math.log(total) - (gold < 0 ? 0 : this.#logits[start + gold]));
      for (let row = start; row < end; row++) {
        const share = slopes[row] / total;
        slopes[row] = weight * (share - Number(row === start + gold));
        curves[row] = weight * Math.max(1e-6, share * (1 - share));
      }
      start = end;
    }
    return loss;
  }

  /** The rows for the next tree, with their derivatives scaled to stand for those that are left out. */
  sample(random: () => number): Int32Array {
    const rows = new Int32Array(this.slopes.length);
    let count = 0;
    for (let row = 0; row < rows.length; row++) {
      const chance = 0.8 * Math.min(1, Math.abs(this.slopes[row]) / TELLING_SLOPE);
      if (random() >= chance) continue;
      this.slopes[row] /= chance;
      this.curves[row] /= chance;
      rows[count++] = row;
    }
    return rows.subarray(0, count);
  }

  add({ columns, bins, leaves }: Tree, rate: number): void {
    const { binned } = this;
    for (let row = 0, at = 0; row < this.#logits.length; row++, at += this.#width) {
      let node = 1;
      for (let level = 0; level < DEPTH; level++) node += node + +(binned[at + columns[node]] > bins[node]);
      this.#logits[row] += rate * leaves[node - LEAVES];
    }
  }
}

/** Fits trees to what the examples' logits get wrong. With held-out examples, it keeps as many as suit those best. */
export function boost(choices: Choice[], heldOut: Choice[], settings: BoostSettings): Forest {
  const { trees, rate, random, onTree } = settings;
  if (choices.length === 0) return new Forest(0);
  const width = settings.trends.length;
  const edges = binEdges(choices, width, settings.columns, random);
  const usable = settings.columns.filter((column) => edges[column].length > 0);
  const [training, checking] = [new Examples(choices, edges), new Examples(heldOut, edges)];
  const forest = new Forest(trees);
  let best = { size: 0, loss: checking.differentiate() };
  for (let size = 1; size <= trees && size <= best.size + PATIENCE && usable.length > 0; size++) {
    training.differentiate();
    const columns = Int32Array.from(usable.filter(() => random() < COLUMN_SHARE));
    const { binned, slopes, curves } = training;
    const tree = growTree({ binned, width, rows: training.sample(random), slopes, curves, columns }, settings);
    for (let node = 0, at = (size - 1) * LEAVES; node < LEAVES; node++, at++) {
      forest.columns[at] = tree.columns[node];
      forest.thresholds[at] = edges[tree.columns[node]][tree.bins[node]] ?? Infinity;
      forest.leaves[at] = rate * tree.leaves[node];
    }
    for (const examples of [training, checking]) examples.add(tree, rate);
    const loss = checking.differentiate();
    if (loss < best.loss || heldOut.length === 0) best = { size, loss };
    onTree?.(size / trees);
  }
  return new Forest(0).with(forest, best.size);
}
