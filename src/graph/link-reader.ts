import type { Adjacency } from "./link-graph.ts";

/** Most scans end within this many rows, so prefetching starts after them. */
const FIRST_ROWS = 4;
const ROWS_AHEAD = 32;

/** Reads the neighbours of many nodes, a batch at a time. */
export class LinkReader {
  readonly #adjacency: Adjacency;
  readonly #prefetched = new Int32Array(ROWS_AHEAD);
  #nodes: Int32Array = new Int32Array(0);
  #next = 0;
  #end = 0;
  #prefetchedEnd = 0;
  /** What is left of the current row. */
  #edge = 0;
  #rowEnd = 0;

  constructor(adjacency: Adjacency) {
    this.#adjacency = adjacency;
  }

  /** Starts on the neighbours of a range of `nodes`. */
  open(nodes: Int32Array, start: number, end: number): this {
    this.#nodes = nodes;
    this.#next = start;
    this.#prefetchedEnd = start + FIRST_ROWS;
    this.#end = end;
    this.#edge = this.#rowEnd = 0;
    return this;
  }

  get isDone(): boolean {
    return this.#edge === this.#rowEnd && this.#next === this.#end;
  }

  /** Fills a range of `into` with the next neighbours, and gives where they end: short of `end` if they run out. */
  read(into: Int32Array, start: number, end: number): number {
    const { offsets, targets } = this.#adjacency;
    let edge = this.#edge;
    let rowEnd = this.#rowEnd;
    let at = start;
    for (;;) {
      for (const stop = Math.min(at + rowEnd - edge, end); at < stop; ) into[at++] = targets[edge++];
      if (at === end || this.#next === this.#end) break;
      const node = this.#nextNode();
      edge = offsets[node];
      rowEnd = offsets[node + 1];
    }
    this.#edge = edge;
    this.#rowEnd = rowEnd;
    return at;
  }

  /** Sets the bit of every neighbour that has one in `bits`. Rows are sorted, so only their starts are read. */
  readLowest(bits: Int32Array): void {
    const { offsets, targets } = this.#adjacency;
    const limit = bits.length * 32;
    while (this.#next < this.#end) {
      const node = this.#nextNode();
      for (let edge = offsets[node], end = offsets[node + 1]; edge < end && targets[edge] < limit; edge++)
        bits[targets[edge] >>> 5] |= 1 << targets[edge];
    }
  }

  #nextNode(): number {
    if (this.#next === this.#prefetchedEnd) this.#prefetch();
    return this.#nodes[this.#next++];
  }

  /** On a large graph each row costs cache misses. They overlap in these loops, which never branch on what they load. */
  #prefetch(): void {
    const { offsets, targets } = this.#adjacency;
    const nodes = this.#nodes;
    const loaded = this.#prefetched;
    const start = this.#next;
    const count = Math.min(ROWS_AHEAD, this.#end - start);
    for (let i = 0; i < count; i++) loaded[i] = offsets[nodes[start + i]];
    for (let i = 0; i < count; i++) if (loaded[i] < targets.length) loaded[i] = targets[loaded[i]];
    this.#prefetchedEnd = start + count;
  }
}
