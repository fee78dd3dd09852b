import { lowestBit, MAX_BALLS, WORDS } from "./ball-set.ts";
import { Balls } from "./balls.ts";
import type { Adjacency, LinkGraph } from "./link-graph.ts";
import { OpenPairs } from "./open-pairs.ts";

export const MAX_BOUND = 6;
/** The distance of a pair with no path within the bound. */
export const UNREACHED = 255;

/** Cheap balls go first, in sweeps under a limit that rises by this factor. A strict order costs more than it saves. */
const COST_STEP = 1.5;
/** Marking a link takes about as long as comparing this many words of hubs. */
const HUB_WORDS_PER_MARK = 4;

export interface PathLimits {
  /** The longest path that counts, 1 to 6. */
  bound?: number;
  /** A node to leave out of the graph. */
  without?: number;
}

/** The balls of one direction, with the pairs that each has yet to settle. */
class Side {
  readonly balls: Balls;
  readonly open = new OpenPairs();
  count = 0;
  /** The words of a mask that these balls use. */
  words = 0;
  /** [radius × WORDS]: the balls with at least that radius. */
  readonly reaching = new Int32Array((MAX_BOUND + 1) * WORDS).fill(-1);
  /** A pair's index in the result is the sum of its two balls' cells. */
  readonly cells = new Int32Array(MAX_BALLS);

  constructor(adjacency: Adjacency, nodeCount: number) {
    this.balls = new Balls(adjacency, nodeCount);
  }

  reset(centres: readonly number[], opposites: number, without: number, cellOf: (ball: number) => number): void {
    this.count = centres.length;
    this.words = (this.count + 31) >>> 5;
    this.balls.reset(centres, without);
    this.open.reset(this.count, opposites);
    this.reaching.fill(0, WORDS);
    for (let ball = 0; ball < this.count; ball++) this.cells[ball] = cellOf(ball);
  }

  grow(ball: number): void {
    this.balls.grow(ball);
    this.reaching[this.balls.radius[ball] * WORDS + (ball >>> 5)] |= 1 << ball;
  }

  /** The links that a ball must follow to grow, for each of its open pairs. */
  cost(ball: number): number {
    return this.open.counts[ball] > 0 ? this.balls.frontierEdges[ball] / this.open.counts[ball] : Infinity;
  }
}

function overlap(a: Int32Array, b: Int32Array): boolean {
  for (let word = 0; word < a.length; word++) if (a[word] & b[word]) return true;
  return false;
}

/**
 * Exact bounded distances among many nodes at once. Each node has a forward and a backward ball, which all its pairs
 * share. The two balls of an open pair never overlap, so its distance is more than the sum of their radii, and a link
 * from one to the other settles it. A kernel keeps its working memory between calls; make one for each thread.
 */
export class PathKernel {
  readonly #forward: Side;
  readonly #backward: Side;
  readonly #centre = new Int32Array(1);
  #distances = new Uint8Array(0);
  #bound = MAX_BOUND;

  constructor({ nodeCount, forward, backward }: LinkGraph) {
    this.#forward = new Side(forward, nodeCount);
    this.#backward = new Side(backward, nodeCount);
  }

  /** [n × n]: the links on a shortest path from the node of each row to that of each column, or `UNREACHED`. */
  distances(nodes: readonly number[], { bound = MAX_BOUND, without = -1 }: PathLimits = {}): Uint8Array {
    const n = nodes.length;
    this.#distances = new Uint8Array(n * n).fill(UNREACHED);
    this.#bound = bound;
    // More nodes than a mask holds are done a tile at a time.
    for (let row = 0; row < n; row += MAX_BALLS) {
      for (let column = 0; column < n; column += MAX_BALLS) {
        const sources = nodes.slice(row, row + MAX_BALLS);
        const targets = nodes.slice(column, column + MAX_BALLS);
        this.#forward.reset(sources, targets.length, without, (ball) => (row + ball) * n);
        this.#backward.reset(targets, sources.length, without, (ball) => column + ball);
        this.#settlePairs(sources);
      }
    }
    return this.#distances;
  }

  #settlePairs(sources: readonly number[]): void {
    const forward = this.#forward;
    const backward = this.#backward;
    for (let ball = 0; ball < sources.length; ball++) {
      this.#centre[0] = sources[ball];
      this.#meet(forward, backward, ball, backward.balls.marks.holders(this.#centre, 0, 1), 0);
    }
    for (let limit = 0; limit < Infinity; ) {
      const lowest = Math.min(this.#sweep(forward, backward, limit), this.#sweep(backward, forward, limit));
      limit = Math.max(limit * COST_STEP, lowest);
    }
  }

  /** Advances a side's balls until each costs more than `limit`, and gives the lowest cost left. */
  #sweep(side: Side, other: Side, limit: number): number {
    let lowest = Infinity;
    for (let ball = 0; ball < side.count; ball++) {
      let cost = side.cost(ball);
      for (; cost <= limit; cost = side.cost(ball)) this.#advance(side, other, ball);
      if (cost < lowest) lowest = cost;
    }
    return lowest;
  }

  /** Takes a ball one level further. Marking is the dear part, so the level is marked only if pairs stay open. */
  #advance(side: Side, other: Side, ball: number): void {
    const { counts } = side.open;
    const depth = side.balls.radius[ball] + 1;
    side.balls.startScan(ball);
    while (counts[ball] > 0) {
      const holders = side.balls.scan(other.balls);
      if (!holders) break;
      this.#meet(side, other, ball, holders, depth);
    }
    const edges = side.balls.scanned;
    // An opposite ball of this radius puts its pair past the bound. If this ball has run dry, any does.
    const radius = edges > 0 ? this.#bound - depth : 0;
    for (let word = 0; word < other.words; word++)
      side.open.close(ball, word, other.reaching[radius * WORDS + word], other.open);
    if (counts[ball] === 0) return;
    const isWorthBridging = counts[ball] * side.balls.hubWords < edges * HUB_WORDS_PER_MARK;
    if (isWorthBridging) this.#bridge(side, other, ball, depth);
    if (counts[ball] > 0) side.grow(ball);
  }

  /** Settles a ball's open pairs with `holders`, the opposite balls that hold a node `depth` links from its centre. */
  #meet(side: Side, other: Side, ball: number, holders: Int32Array, depth: number): void {
    for (let word = 0; word < other.words; word++) {
      const met = side.open.masks[ball * WORDS + word] & holders[word];
      if (met !== 0) this.#settle(side, other, ball, word, met, depth);
    }
  }

  /**
   * Settles the pairs that have just failed to meet by one link, if two links through a hub join their balls.
   * It stops at the first that it cannot settle, as the level must then be marked anyway.
   */
  #bridge(side: Side, other: Side, ball: number, depth: number): void {
    const hubs = side.balls.hubsBeyond(ball);
    for (let word = 0; word < other.words; word++) {
      for (let bits = side.open.masks[ball * WORDS + word]; bits !== 0; bits &= bits - 1) {
        if (!overlap(hubs, other.balls.hubsBeyond(word * 32 + lowestBit(bits)))) return;
        this.#settle(side, other, ball, word, bits & -bits, depth + 1);
      }
    }
  }

  /** Gives a ball's pairs with one word of opposite balls, each `gap` links from its centre, their distances. */
  #settle(side: Side, other: Side, ball: number, word: number, opposites: number, gap: number): void {
    const distances = this.#distances;
    const { radius } = other.balls;
    const { cells } = other;
    const cell = side.cells[ball];
    for (let bits = opposites; bits !== 0; bits &= bits - 1) {
      const opposite = word * 32 + lowestBit(bits);
      distances[cell + cells[opposite]] = gap + radius[opposite];
    }
    side.open.close(ball, word, opposites, other.open);
  }
}
