import { lowestBit, MAX_BALLS, WORDS } from "./ball-set.ts";
import { withRoom } from "./with-room.ts";

/** The first masks have one ball each, and never change. */
const SINGLES = MAX_BALLS * WORDS;

/**
 * A mask, for each node, of the balls that hold it. Most visited nodes are in one ball, and share that ball's mask.
 * The others' masks are packed as they arise, so their memory and clearing cost follow the search, not the graph.
 */
export class Marks {
  /** One bit a node: whether any ball holds it. Small enough to stay in cache, it spares most reads of `slots`. */
  readonly #visited: Int32Array;
  /** Where a visited node's mask starts. */
  readonly #slots: Int32Array;
  #masks: Int32Array = new Int32Array(SINGLES);
  #masksUsed = SINGLES;
  readonly #holders = new Int32Array(WORDS);

  constructor(nodeCount: number) {
    this.#visited = new Int32Array((nodeCount + 31) >>> 5);
    this.#slots = new Int32Array(nodeCount);
    for (let ball = 0; ball < MAX_BALLS; ball++) this.#masks[ball * WORDS + (ball >>> 5)] = 1 << ball;
  }

  /** Forgets all marks, given that they are on the first `count` of `nodes`. */
  clear(nodes: Int32Array, count: number): void {
    const visited = this.#visited;
    if (count > visited.length >>> 4) visited.fill(0);
    else for (let i = 0; i < count; i++) visited[nodes[i] >>> 5] = 0;
    this.#masksUsed = SINGLES;
  }

  /** Puts a range of nodes in a ball, except `avoided`. Moves those new to it to the front, and gives their end. */
  add(ball: number, nodes: Int32Array, start: number, end: number, avoided: number): number {
    const visited = this.#visited;
    const slots = this.#slots;
    const word = ball >>> 5;
    const bit = 1 << ball;
    const single = ball * WORDS;
    let kept = start;
    for (let i = start; i < end; i++) {
      const node = nodes[i];
      if (node === avoided) continue;
      const bits = visited[node >>> 5];
      if (bits & (1 << node)) {
        let slot = slots[node];
        if (this.#masks[slot + word] & bit) continue;
        if (slot < SINGLES) slot = slots[node] = this.#copyMask(slot);
        this.#masks[slot + word] |= bit;
      } else {
        visited[node >>> 5] = bits | (1 << node);
        slots[node] = single;
      }
      nodes[kept++] = node;
    }
    return kept;
  }

  /** The balls that hold any of a range of nodes. The mask lasts until the next call. */
  holders(nodes: Int32Array, start: number, end: number): Int32Array {
    const visited = this.#visited;
    const slots = this.#slots;
    const masks = this.#masks;
    let first = 0;
    let second = 0;
    let third = 0;
    let fourth = 0;
    // Nodes are tested 32 at a time, and no branch waits for a mask, so that cache misses overlap.
    for (let group = start; group < end; group += 32) {
      let held = 0;
      for (let i = Math.min(group + 32, end) - 1; i >= group; i--) {
        const node = nodes[i];
        held = (held << 1) | ((visited[node >>> 5] >>> node) & 1);
      }
      for (; held !== 0; held &= held - 1) {
        const slot = slots[nodes[group + lowestBit(held)]];
        first |= masks[slot];
        second |= masks[slot + 1];
        third |= masks[slot + 2];
        fourth |= masks[slot + 3];
      }
    }
    const holders = this.#holders;
    holders[0] = first;
    holders[1] = second;
    holders[2] = third;
    holders[3] = fourth;
    return holders;
  }

  #copyMask(slot: number): number {
    const copy = this.#masksUsed;
    this.#masksUsed += WORDS;
    const masks = (this.#masks = withRoom(this.#masks, this.#masksUsed));
    for (let word = 0; word < WORDS; word++) masks[copy + word] = masks[slot + word];
    return copy;
  }
}
