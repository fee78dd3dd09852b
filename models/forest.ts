export const DEPTH = 6;
export const LEAVES = 1 << DEPTH;
const GROUP = 4;

/** Stands for a value that cannot be had. It is below every real one, so a tree can set it apart. */
export const MISSING = -1e9;

/** A forest as JSON. It names its inputs, so that it still fits when others are added. */
export interface SavedForest {
  inputs: string[];
  /** Each is an array in Base64. */
  columns: string;
  thresholds: string;
  leaves: string;
}

export const toBase64 = (array: ArrayBufferView): string =>
  Buffer.from(array.buffer, array.byteOffset, array.byteLength).toString("base64");
export const fromBase64 = (text: string): ArrayBuffer => new Uint8Array(Buffer.from(text, "base64")).buffer;

/**
 * A sum of full binary trees, in flat arrays of [trees × LEAVES]. A tree's root is its node 1, and node `n` leads to
 * `2n + 1` if its column is above its threshold, else to `2n`.
 */
export class Forest {
  readonly columns: Uint8Array;
  readonly thresholds: Float32Array;
  readonly leaves: Float32Array;

  /** It is filled up to a whole group with trees that add nothing. */
  constructor(count: number) {
    const trees = Math.ceil(count / GROUP) * GROUP;
    this.columns = new Uint8Array(trees * LEAVES);
    this.thresholds = new Float32Array(trees * LEAVES);
    this.leaves = new Float32Array(trees * LEAVES);
  }

  /** For rows with these inputs. One that they lack counts as missing. */
  static load(saved: SavedForest, inputs: readonly string[]): Forest {
    const columns = new Uint8Array(fromBase64(saved.columns));
    const places = saved.inputs.map((input) => inputs.indexOf(input));
    const forest = new Forest(columns.length / LEAVES);
    forest.thresholds.set(new Float32Array(fromBase64(saved.thresholds)));
    forest.leaves.set(new Float32Array(fromBase64(saved.leaves)));
    for (let node = 0; node < columns.length; node++) {
      if (places[columns[node]] >= 0) forest.columns[node] = places[columns[node]];
      else forest.thresholds[node] = Infinity;
    }
    return forest;
  }

  get size(): number {
    return this.leaves.length / LEAVES;
  }

  /** The score of the row that begins at an index. */
  score(rows: Float32Array, at: number): number {
    const { columns, thresholds, leaves } = this;
    let sum = 0;
    // Four trees at a time, so that the processor can work on one while it waits for another.
    for (let a = 0; a < leaves.length; a += GROUP * LEAVES) {
      const b = a + LEAVES;
      const c = b + LEAVES;
      const d = c + LEAVES;
      let i = 1;
      let j = 1;
      let k = 1;
      let l = 1;
      for (let level = 0; level < DEPTH; level++) {
        i += i + +(rows[at + columns[a + i]] > thresholds[a + i]);
        j += j + +(rows[at + columns[b + j]] > thresholds[b + j]);
        k += k + +(rows[at + columns[c + k]] > thresholds[c + k]);
        l += l + +(rows[at + columns[d + l]] > thresholds[d + l]);
      }
      sum += leaves[a + i - LEAVES] + leaves[b + j - LEAVES] + leaves[c + k - LEAVES] + leaves[d + l - LEAVES];
    }
    return sum;
  }

  /** These trees, and the first `count` of another forest. */
  with(other: Forest, count = other.size): Forest {
    const joined = new Forest(this.size + count);
    for (const part of ["columns", "thresholds", "leaves"] as const) {
      joined[part].set(this[part]);
      joined[part].set(other[part].subarray(0, count * LEAVES), this[part].length);
    }
    return joined;
  }

  save(inputs: readonly string[]): SavedForest {
    return {
      inputs: [...inputs],
      columns: toBase64(this.columns),
      thresholds: toBase64(this.thresholds),
      leaves: toBase64(this.leaves),
    };
  }
}
