import { Balls, MAX_BALLS, WORDS } from "./balls.ts";
import type { LinkGraph } from "./link-graph.ts";

export const MAX_BOUND = 6;
/** The distance of a pair with no path within the bound. */
export const UNREACHED = 255;

export interface PathLimits {
  /** The longest path that counts, 1 to 6. */
  bound?: number;
  /** A node to leave out of the graph. */
  without?: number;
}

const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/** The balls of one direction, with the pairs that each has yet to settle. */
class Side {
  readonly balls: Balls;
  count = 0;
  readonly radius = new Uint8Array(MAX_BALLS);
  /** [ball × WORDS]: a bit for each opposite ball whose pair with this one is open. */
  readonly open = new Int32Array(MAX_BALLS * WORDS);
  readonly openCount = new Int32Array(MAX_BALLS);
  /** A pair's index in the result is the sum of its two balls' cells. */
  readonly cells = new Int32Array(MAX_BALLS);

  constructor(balls: Balls) {
    this.balls = balls;
  }

  reset(centres: readonly number[], without: number | undefined, cellOf: (ball: number) => number): void {
    this.balls.reset(centres, without);
    this.count = centres.length;
    this.radius.fill(0);
    for (let ball = 0; ball < this.count; ball++) this.cells[ball] = cellOf(ball);
  }

  /** Opens a closed pair, or closes an open one. */
  toggle(ball: number, opposite: number, change: 1 | -1): void {
    this.open[ball * WORDS + (opposite >>> 5)] ^= 1 << opposite;
    this.openCount[ball] += change;
  }

  /** The links that a ball must follow to grow, for each of its open pairs. */
  cost(ball: number): number {
    return this.openCount[ball] > 0 ? this.balls.frontierEdges[ball] / this.openCount[ball] : Infinity;
  }

  /** The ball that is cheapest to grow, or -1 when no pair is open. */
  cheapest(): number {
    let cheapest = -1;
    let lowest = Infinity;
    for (let ball = 0; ball < this.count; ball++) {
      const cost = this.cost(ball);
      if (cost >= lowest) continue;
      lowest = cost;
      cheapest = ball;
    }
    return cheapest;
  }
}

/**
 * Exact bounded distances among many nodes at once. Each node has a forward and a backward ball, which all its pairs
 * share. The two balls of an open pair never overlap, so when one grows into the other, the distance is the sum of
 * their radii. A kernel keeps its working memory between calls; make one for each thread.
 */
export class PathKernel {
  readonly #forward: Side;
  readonly #backward: Side;
  #distances = new Uint8Array(0);
  #without = -1;

  constructor({ nodeCount, forward, backward }: LinkGraph) {
    this.#forward = new Side(new Balls(forward, nodeCount));
    this.#backward = new Side(new Balls(backward, nodeCount));
  }

  /** [n × n]: the links on a shortest path from the node of each row to that of each column, or `UNREACHED`. */
  distances(nodes: readonly number[], { bound = MAX_BOUND, without }: PathLimits = {}): Uint8Array {
    const n = nodes.length;
    this.#distances = new Uint8Array(n * n).fill(UNREACHED);
    this.#without = without ?? -1;
    // More nodes than a mask holds are done a tile at a time.
    for (let row = 0; row < n; row += MAX_BALLS) {
      for (let column = 0; column < n; column += MAX_BALLS) {
        const sources = nodes.slice(row, row + MAX_BALLS);
        const targets = nodes.slice(column, column + MAX_BALLS);
        this.#forward.reset(sources, without, (ball) => (row + ball) * n);
        this.#backward.reset(targets, without, (ball) => column + ball);
        this.#openPairs(sources, targets);
        this.#settlePairs(bound);
      }
    }
    return this.#distances;
  }

  #openPairs(sources: number[], targets: number[]): void {
    for (let i = 0; i < sources.length; i++) {
      for (let j = 0; j < targets.length; j++) {
        if (sources[i] === this.#without || targets[j] === this.#without) continue;
        if (sources[i] === targets[j]) {
          this.#distances[this.#forward.cells[i] + this.#backward.cells[j]] = 0;
          continue;
        }
        this.#forward.toggle(i, j, 1);
        this.#backward.toggle(j, i, 1);
      }
    }
  }

  #settlePairs(bound: number): void {
    const forward = this.#forward;
    const backward = this.#backward;
    for (let i = forward.cheapest(); i >= 0; i = forward.cheapest()) {
      const j = backward.cheapest();
      if (forward.cost(i) <= backward.cost(j)) this.#advance(forward, backward, i, bound);
      else this.#advance(backward, forward, j, bound);
    }
  }

  /** Takes a ball one level further. Marking is the dear part, so the level is marked only if pairs stay open. */
  #advance(side: Side, other: Side, ball: number, bound: number): void {
    side.radius[ball]++;
    this.#meet(side, other, ball);
    const isDry = side.balls.frontierEdges[ball] === 0;
    for (let word = 0; word < WORDS; word++) {
      for (let bits = side.open[ball * WORDS + word]; bits !== 0; bits &= bits - 1) {
        const opposite = word * 32 + lowestBit(bits);
        if (!isDry && side.radius[ball] + other.radius[opposite] < bound) continue;
        side.toggle(ball, opposite, -1);
        other.toggle(opposite, ball, -1);
      }
    }
    if (side.openCount[ball] > 0) side.balls.grow(ball);
  }

  /** Settles the open pairs whose other ball holds a neighbour of this one's frontier. It stops when none is left. */
  #meet(side: Side, other: Side, ball: number): void {
    const { frontiers, frontierStart, frontierEnd } = side.balls;
    const { offsets, targets } = side.balls.adjacency;
    const { visited, slots, masks } = other.balls;
    const open = side.open;
    const at = ball * WORDS;
    for (let i = frontierStart[ball]; i < frontierEnd[ball]; i++) {
      const node = frontiers[i];
      for (let edge = offsets[node], end = offsets[node + 1]; edge < end; edge++) {
        const next = targets[edge];
        if ((visited[next >>> 5] & (1 << next)) === 0) continue;
        const slot = slots[next];
        const met =
          (masks[slot] & open[at]) |
          (masks[slot + 1] & open[at + 1]) |
          (masks[slot + 2] & open[at + 2]) |
          (masks[slot + 3] & open[at + 3]);
        if (met === 0 || next === this.#without) continue;
        this.#record(side, other, ball, slot);
        if (side.openCount[ball] === 0) return;
      }
    }
  }

  #record(side: Side, other: Side, ball: number, slot: number): void {
    for (let word = 0; word < WORDS; word++) {
      for (let bits = side.open[ball * WORDS + word] & other.balls.masks[slot + word]; bits !== 0; bits &= bits - 1) {
        const opposite = word * 32 + lowestBit(bits);
        this.#distances[side.cells[ball] + other.cells[opposite]] = side.radius[ball] + other.radius[opposite];
        side.toggle(ball, opposite, -1);
        other.toggle(opposite, ball, -1);
      }
    }
  }
}
