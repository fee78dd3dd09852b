import { MAX_BALLS } from "./ball-set.ts";
import { type Adjacency, degree } from "./link-graph.ts";
import { LinkReader } from "./link-reader.ts";
import { Marks } from "./marks.ts";
import { withRoom } from "./with-room.ts";

// A scan's batches start small and double, as most scans end early.
const FIRST_BATCH = 64;
const MAX_BATCH = 2048;
/** Up to this size, a frontier's links are counted, not estimated. */
const SMALL_FRONTIER = 32;

/** All the balls that grow in one direction. */
export class Balls {
  readonly marks: Marks;
  readonly radius = new Uint8Array(MAX_BALLS);
  /** About how many links leave each ball's frontier: what its next level costs. */
  readonly frontierEdges = new Float64Array(MAX_BALLS);
  /** The length of a bit set of hubs: the lowest 8√n nodes, as a KB numbers by degree. Only speed depends on that. */
  readonly hubWords: number;
  readonly #adjacency: Adjacency;
  readonly #meanDegree: number;
  readonly #reader: LinkReader;
  /** Every level of every ball, in the order marked. A ball's frontier is a range of it. */
  #levels: Int32Array = new Int32Array(0);
  #levelsUsed = 0;
  /** The links read beyond one ball's frontier follow the marked levels, up to here. */
  #readEnd = 0;
  readonly #frontierStart = new Int32Array(MAX_BALLS);
  readonly #frontierEnd = new Int32Array(MAX_BALLS);
  readonly #hubs: Int32Array[] = [];
  readonly #hasHubs = new Uint8Array(MAX_BALLS);
  #avoided = -1;

  constructor(adjacency: Adjacency, nodeCount: number) {
    this.marks = new Marks(nodeCount);
    this.hubWords = Math.ceil(Math.sqrt(nodeCount) / 4);
    this.#adjacency = adjacency;
    this.#meanDegree = adjacency.targets.length / nodeCount;
    this.#reader = new LinkReader(adjacency);
  }

  /** Starts one ball of radius 0 on each centre. No ball ever enters `avoided`, which may be -1. */
  reset(centres: readonly number[], avoided: number): void {
    this.marks.clear(this.#levels, this.#levelsUsed);
    this.#levelsUsed = 0;
    this.#avoided = avoided;
    this.#levels = withRoom(this.#levels, centres.length);
    for (let ball = 0; ball < centres.length; ball++) {
      this.#levels[this.#levelsUsed] = centres[ball];
      this.#readEnd = this.#levelsUsed + 1;
      this.#mark(ball);
      this.radius[ball] = 0;
    }
  }

  /** How many links the current scan has read. */
  get scanned(): number {
    return this.#readEnd - this.#levelsUsed;
  }

  /** Starts to scan the links that leave a ball's frontier. */
  startScan(ball: number): void {
    this.#reader.open(this.#levels, this.#frontierStart[ball], this.#frontierEnd[ball]);
    this.#readEnd = this.#levelsUsed;
  }

  /** Scans a batch of links, and gives the `opposite` balls that they enter, or undefined if no link is left. */
  scan(opposite: Balls): Int32Array | undefined {
    if (this.#reader.isDone) return undefined;
    const start = this.#readEnd;
    const end = start + Math.min(FIRST_BATCH + this.scanned, MAX_BATCH);
    this.#levels = withRoom(this.#levels, end);
    this.#readEnd = this.#reader.read(this.#levels, start, end);
    return opposite.marks.holders(this.#levels, start, this.#readEnd);
  }

  /** A bit for some of the hubs that a ball's frontier links to. Ask only once a scan has finished. */
  hubsBeyond(ball: number): Int32Array {
    const hubs = (this.#hubs[ball] ??= new Int32Array(this.hubWords));
    if (this.#hasHubs[ball]) return hubs;
    this.#hasHubs[ball] = 1;
    const start = this.#frontierStart[ball];
    // A frontier's first nodes link to the most hubs. Reading this many costs about as much as a few comparisons.
    const end = Math.min(start + 4 + (hubs.length >>> 3), this.#frontierEnd[ball]);
    this.#reader.open(this.#levels, start, end).readLowest(hubs.fill(0));
    if (this.#avoided >>> 5 < hubs.length) hubs[this.#avoided >>> 5] &= ~(1 << this.#avoided);
    return hubs;
  }

  /** Marks the level that a finished scan has read, which becomes the ball's frontier. */
  grow(ball: number): void {
    this.#mark(ball);
    this.radius[ball]++;
  }

  #mark(ball: number): void {
    const start = this.#levelsUsed;
    const end = this.marks.add(ball, this.#levels, start, this.#readEnd, this.#avoided);
    this.#levelsUsed = end;
    this.#frontierStart[ball] = start;
    this.#frontierEnd[ball] = end;
    this.frontierEdges[ball] = this.#estimateEdges(start, end);
    this.#hasHubs[ball] = 0;
  }

  #estimateEdges(start: number, end: number): number {
    const adjacency = this.#adjacency;
    const levels = this.#levels;
    // A degree costs a cache miss, and most large frontiers are never followed. There, only hubs' degrees are read.
    const exactBelow = end - start <= SMALL_FRONTIER ? adjacency.offsets.length : this.hubWords * 32;
    let edges = 0;
    let guessed = 0;
    for (let i = start; i < end; i++) {
      if (levels[i] < exactBelow) edges += degree(adjacency, levels[i]);
      else guessed++;
    }
    return edges + guessed * this.#meanDegree;
  }
}
