/** Compressed sparse rows: node `n` has the neighbours `targets[offsets[n]]` up to `targets[offsets[n + 1]]`. */
export interface Adjacency {
  offsets: Uint32Array;
  targets: Uint32Array;
}

export type Direction = "forward" | "backward";

/** The directed links between entities, once by source and once by target. Plain data, so threads can share it. */
export interface LinkGraph {
  nodeCount: number;
  forward: Adjacency;
  backward: Adjacency;
}

export function degree({ offsets }: Adjacency, node: number): number {
  return offsets[node + 1] - offsets[node];
}

export function neighbours({ offsets, targets }: Adjacency, node: number): Uint32Array {
  return targets.subarray(offsets[node], offsets[node + 1]);
}
