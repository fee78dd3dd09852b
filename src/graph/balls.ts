import type { Adjacency } from "./link-graph.ts";

/** The most balls on one side: four 32-bit words of mask. */
export const MAX_BALLS = 128;
export const WORDS = MAX_BALLS / 32;

function doubled(array: Int32Array): Int32Array {
  const larger = new Int32Array(array.length * 2);
  larger.set(array);
  return larger;
}

/**
 * All the balls that grow in one direction, with a bit mask on each visited node of the balls that hold it.
 * Masks are packed in order of first visit, so memory and clearing cost follow the search, not the graph.
 */
export class Balls {
  readonly adjacency: Adjacency;
  /** One bit a node: whether any ball holds it. Small enough to stay in cache, it spares most reads of `slots`. */
  readonly visited: Int32Array;
  /** Where a visited node's mask starts in `masks`. */
  readonly slots: Int32Array;
  masks: Int32Array = new Int32Array(WORDS << 10);
  /** Each ball's frontier is a range of this array. */
  frontiers: Int32Array = new Int32Array(1 << 10);
  readonly frontierStart = new Int32Array(MAX_BALLS);
  readonly frontierEnd = new Int32Array(MAX_BALLS);
  /** The links that leave each ball's frontier: what its next level costs. */
  readonly frontierEdges = new Float64Array(MAX_BALLS);
  #masksUsed = 0;
  #frontiersUsed = 0;

  constructor(adjacency: Adjacency, nodeCount: number) {
    this.adjacency = adjacency;
    this.visited = new Int32Array((nodeCount + 31) >>> 5);
    this.slots = new Int32Array(nodeCount);
  }

  /** Starts one ball of radius 0 on each centre. No ball ever enters `avoided`. */
  reset(centres: readonly number[], avoided: number | undefined): void {
    if (this.#frontiersUsed > this.visited.length >>> 4) this.visited.fill(0);
    else for (let i = 0; i < this.#frontiersUsed; i++) this.visited[this.frontiers[i] >>> 5] = 0;
    this.masks.fill(0, 0, this.#masksUsed);
    this.#masksUsed = 0;
    this.#frontiersUsed = 0;
    if (avoided !== undefined) {
      this.#enter(avoided, 0);
      this.masks.fill(-1, 0, WORDS);
    }
    for (let ball = 0; ball < centres.length; ball++) {
      this.frontierStart[ball] = this.#frontiersUsed;
      this.frontierEdges[ball] = this.#enter(centres[ball], ball);
      this.frontierEnd[ball] = this.#frontiersUsed;
    }
  }

  /** Marks a ball's next level, which becomes its frontier. */
  grow(ball: number): void {
    const { offsets, targets } = this.adjacency;
    const start = this.#frontiersUsed;
    let edges = 0;
    for (let i = this.frontierStart[ball]; i < this.frontierEnd[ball]; i++) {
      const node = this.frontiers[i];
      for (let edge = offsets[node], end = offsets[node + 1]; edge < end; edge++)
        edges += this.#enter(targets[edge], ball);
    }
    this.frontierStart[ball] = start;
    this.frontierEnd[ball] = this.#frontiersUsed;
    this.frontierEdges[ball] = edges;
  }

  /** Adds a node to a ball's frontier unless the ball holds it, and gives the links that this adds. */
  #enter(node: number, ball: number): number {
    let word: number;
    if (this.visited[node >>> 5] & (1 << node)) {
      word = this.slots[node] + (ball >>> 5);
      if (this.masks[word] & (1 << ball)) return 0;
    } else {
      if (this.#masksUsed === this.masks.length) this.masks = doubled(this.masks);
      this.visited[node >>> 5] |= 1 << node;
      this.slots[node] = this.#masksUsed;
      word = this.#masksUsed + (ball >>> 5);
      this.#masksUsed += WORDS;
    }
    this.masks[word] |= 1 << ball;
    if (this.#frontiersUsed === this.frontiers.length) this.frontiers = doubled(this.frontiers);
    this.frontiers[this.#frontiersUsed++] = node;
    return this.adjacency.offsets[node + 1] - this.adjacency.offsets[node];
  }
}
