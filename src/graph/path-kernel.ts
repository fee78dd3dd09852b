import { Balls, MAX_BALLS, WORDS } from "./balls.ts";
import type { LinkGraph } from "./link-graph.ts";

export const MAX_BOUND = 6;
/** The distance of a pair with no path within the bound. */
export const UNREACHED = 255;

export interface PathLimits {
  /** The longest path that counts, 1 to 6. */
  bound?: number;
  /** A node that no path may use. */
  without?: number;
}

/** The balls of one direction, with the pairs that each has yet to settle. */
class Side {
  readonly balls: Balls;
  readonly radius = new Uint8Array(MAX_BALLS);
  /** Whether the level beyond the radius has been searched for opposite balls, though not marked. */
  readonly probed = new Uint8Array(MAX_BALLS);
  /** [ball × WORDS]: the opposite balls whose pair with this one is open. */
  readonly open = new Int32Array(MAX_BALLS * WORDS);
  readonly openCount = new Int32Array(MAX_BALLS);
  /** Each ball's share of its pairs' indexes in the result. */
  readonly cells = new Int32Array(MAX_BALLS);

  constructor(balls: Balls) {
    this.balls = balls;
  }

  close(ball: number, opposite: number): void {
    this.open[ball * WORDS + (opposite >>> 5)] &= ~(1 << opposite);
    this.openCount[ball]--;
  }
}

export class PathKernel {
  readonly #forward: Side;
  readonly #backward: Side;
  #distances = new Uint8Array(0);
  #bound = MAX_BOUND;
  #without = -1;

  constructor({ nodeCount, forward, backward }: LinkGraph) {
    this.#forward = new Side(new Balls(forward, nodeCount));
    this.#backward = new Side(new Balls(backward, nodeCount));
  }

  distances(nodes: readonly number[], { bound = MAX_BOUND, without }: PathLimits = {}): Uint8Array {
    const n = nodes.length;
    this.#distances = new Uint8Array(n * n).fill(UNREACHED);
    this.#bound = bound;
    this.#without = without ?? -1;
    for (let row = 0; row < n; row += MAX_BALLS) {
      for (let column = 0; column < n; column += MAX_BALLS) {
        const sources = nodes.slice(row, row + MAX_BALLS);
        const targets = nodes.slice(column, column + MAX_BALLS);
        const f = this.#forward, b = this.#backward;
        f.balls.reset(sources, without);
        b.balls.reset(targets, without);
        for (const s of [f, b]) { s.radius.fill(0); s.probed.fill(0); s.open.fill(0); s.openCount.fill(0); }
        for (let i = 0; i < sources.length; i++) f.cells[i] = (row + i) * n;
        for (let j = 0; j < targets.length; j++) b.cells[j] = column + j;
        for (let i = 0; i < sources.length; i++) for (let j = 0; j < targets.length; j++) {
          if (sources[i] === without || targets[j] === without) continue;
          if (sources[i] === targets[j]) { this.#distances[f.cells[i] + b.cells[j]] = 0; continue; }
          f.open[i * WORDS + (j >>> 5)] |= 1 << j; f.openCount[i]++;
          b.open[j * WORDS + (i >>> 5)] |= 1 << i; b.openCount[j]++;
        }
        this.#search();
      }
    }
    return this.#distances;
  }

  #search(): void {
    for (;;) {
      let best = Infinity, bestBall = -1, side = this.#forward;
      for (const s of [this.#forward, this.#backward]) {
        for (let ball = 0; ball < MAX_BALLS; ball++) {
          if (s.openCount[ball] === 0) continue;
          const cost = s.balls.frontierEdges[ball] * (s.probed[ball] ? MARK : 1) / s.openCount[ball];
          if (cost < best) { best = cost; bestBall = ball; side = s; }
        }
      }
      if (bestBall < 0) return;
      const other = side === this.#forward ? this.#backward : this.#forward;
      const ball = bestBall;
      this.#probe(side, other, ball);
      const dry = side.balls.frontierEdges[ball] === 0;
      for (let w = 0; w < WORDS; w++) for (let bits = side.open[ball * WORDS + w]; bits !== 0; bits &= bits - 1) {
        const j = w * 32 + 31 - Math.clz32(bits & -bits);
        if (dry || side.radius[ball] + 1 + other.radius[j] >= this.#bound) { side.close(ball, j); other.close(j, ball); }
      }
      if (side.openCount[ball] === 0) continue;
      if (LAZY && !side.probed[ball]) { side.probed[ball] = 1; continue; }
      side.probed[ball] = 0;
      side.balls.grow(ball);
      side.radius[ball]++;
    }
  }

  #probe(side: Side, other: Side, ball: number): void {
    const { adjacency: { offsets, targets }, frontiers } = side.balls;
    const { visited, slots, masks } = other.balls;
    const open = side.open, at = ball * WORDS;
    let o0 = open[at], o1 = open[at + 1], o2 = open[at + 2], o3 = open[at + 3];
    for (let i = side.balls.frontierStart[ball], last = side.balls.frontierEnd[ball]; i < last; i++) {
      const node = frontiers[i];
      for (let edge = offsets[node], end = offsets[node + 1]; edge < end; edge++) {
        const next = targets[edge];
        if ((visited[next >>> 5] & (1 << next)) === 0) continue;
        const slot = slots[next];
        if (((masks[slot] & o0) | (masks[slot + 1] & o1) | (masks[slot + 2] & o2) | (masks[slot + 3] & o3)) === 0 || next === this.#without) continue;
        for (let w = 0; w < WORDS; w++) for (let bits = open[at + w] & masks[slot + w]; bits !== 0; bits &= bits - 1) {
          const j = w * 32 + 31 - Math.clz32(bits & -bits);
          this.#distances[side.cells[ball] + other.cells[j]] = side.radius[ball] + 1 + other.radius[j];
          side.close(ball, j); other.close(j, ball);
        }
        if (side.openCount[ball] === 0) return;
        o0 = open[at]; o1 = open[at + 1]; o2 = open[at + 2]; o3 = open[at + 3];
      }
    }
  }
}
const MARK = Number(process.env.MARK ?? 4), LAZY = Number(process.env.LAZY ?? 1);
