import { DEPTH, LEAVES } from "./forest.ts";

export const BINS = 48;

export interface TreeSettings {
  /** The least sum of second derivatives in a leaf, and what is added to that sum to shrink its value. */
  minWeight: number;
  l2: number;
  /** For each column: 1 if the score may only rise with it, -1 if only fall, else 0. */
  trends: number[];
}

/** A tree over binned rows. A node that does not split sends every row to its first child. */
export interface Tree {
  columns: Uint8Array;
  bins: Uint8Array;
  leaves: Float64Array;
}

/** The rows to fit, with the first and second derivative of the loss at each. */
export interface Sample {
  /** [rows × width] */
  binned: Uint8Array;
  width: number;
  rows: Int32Array;
  slopes: Float32Array;
  curves: Float32Array;
  /** The columns that this tree may use. */
  columns: Int32Array;
}

interface Split {
  column: number;
  bin: number;
  values: [number, number];
}

/** [columns × BINS × 2]: the sums of both derivatives. */
function histogramOf({ binned, width, slopes, curves, columns }: Sample, rows: Int32Array): Float64Array {
  const sums = new Float64Array(columns.length * BINS * 2);
  for (let r = 0; r < rows.length; r++) {
    const row = rows[r];
    const [slope, curve, at] = [slopes[row], curves[row], row * width];
    for (let c = 0; c < columns.length; c++) {
      const cell = (c * BINS + binned[at + columns[c]]) * 2;
      sums[cell] += slope;
      sums[cell + 1] += curve;
    }
  }
  return sums;
}

function bestSplit(
  sums: Float64Array,
  columns: Int32Array,
  [low, high]: number[],
  { minWeight, l2, trends }: TreeSettings,
): Split | undefined {
  let [slope, curve] = [0, 0];
  for (let bin = 0; bin < BINS; bin++) [slope, curve] = [slope + sums[2 * bin], curve + sums[2 * bin + 1]];
  const valueOf = (g: number, h: number): number => Math.min(high, Math.max(low, -g / (h + l2)));
  const gainOf = (g: number, h: number, value: number): number => -value * (2 * g + value * (h + l2));
  let best: Split | undefined;
  let most = gainOf(slope, curve, valueOf(slope, curve)) + 1;
  for (let c = 0; c < columns.length; c++) {
    for (let bin = 0, g = 0, h = 0; bin < BINS - 1; bin++) {
      g += sums[(c * BINS + bin) * 2];
      h += sums[(c * BINS + bin) * 2 + 1];
      if (h < minWeight || curve - h < minWeight) continue;
      const left = valueOf(g, h);
      const right = valueOf(slope - g, curve - h);
      const gain = gainOf(g, h, left) + gainOf(slope - g, curve - h, right);
      if (gain <= most || (right - left) * trends[columns[c]] < 0) continue;
      most = gain;
      best = { column: columns[c], bin, values: [left, right] };
    }
  }
  return best;
}

/** Grows one tree of Newton steps. */
export function growTree(sample: Sample, settings: TreeSettings): Tree {
  const { binned, width, columns } = sample;
  const tree = {
    columns: new Uint8Array(LEAVES),
    bins: new Uint8Array(LEAVES).fill(BINS),
    leaves: new Float64Array(LEAVES),
  };
  const grow = (node: number, rows: Int32Array, sums: Float64Array, value: number, bounds: number[]): void => {
    const split = bestSplit(sums, columns, bounds, settings);
    if (!split) {
      tree.leaves[(node << (DEPTH - Math.floor(Math.log2(node)))) - LEAVES] = value;
      return;
    }
    const { column, bin, values } = split;
    [tree.columns[node], tree.bins[node]] = [column, bin];
    if (2 * node >= LEAVES) return tree.leaves.set(values, 2 * node - LEAVES);
    let count = 0;
    for (let r = 0; r < rows.length; r++) {
      const row = rows[r];
      if (binned[row * width + column] > bin) continue;
      rows[r] = rows[count];
      rows[count++] = row;
    }
    const sides = [rows.subarray(0, count), rows.subarray(count)];
    // The larger side's sums are what the smaller leaves of its parent's.
    const smaller = Number(sides[1].length < count);
    const smallerSums = histogramOf(sample, sides[smaller]);
    for (let cell = 0; cell < sums.length; cell++) sums[cell] -= smallerSums[cell];
    const [middle, trend] = [(values[0] + values[1]) / 2, settings.trends[column]];
    for (const side of [0, 1]) {
      const within = trend === 0 ? bounds : trend > 0 === (side === 1) ? [middle, bounds[1]] : [bounds[0], middle];
      grow(2 * node + side, sides[side], side === smaller ? smallerSums : sums, values[side], within);
    }
  };
  grow(1, sample.rows, histogramOf(sample, sample.rows), 0, [-4, 4]);
  return tree;
}
