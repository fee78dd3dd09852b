// A base's flat files of little-endian 32-bit integers.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Adjacency, Direction } from "../graph/link-graph.ts";
import { growthOf, type Overlay } from "./overlay.ts";

/** Each holds the targets of every link, then each entity's offset into them and the total. */
export const GRAPH_FILES = { forward: "forward.bin", backward: "backward.bin" } as const;
/** The slots of a `PhraseTable` of all match keys. */
export const PHRASES_FILE = "phrases.bin";
/** The slots of a `CountTable` of how many entities have each term. */
export const TERMS_FILE = "terms.bin";
/** Pairs of a variant's hash and an entity, by hash and then by prominence; then where each range of hashes starts. */
export const VARIANTS_FILE = "variants.bin";

const READ_BYTES = 1 << 30;

/** Fills an array with a file's integers from the one at `start` on. */
type Fill = <Integers extends Uint32Array | Int32Array>(integers: Integers, start: number) => Integers;

function reading<T>(path: string, work: (fill: Fill) => T): T {
  const descriptor = openSync(path, "r");
  try {
    return work((integers, start) => {
      for (let done = 0; done < integers.byteLength; ) {
        const length = Math.min(READ_BYTES, integers.byteLength - done);
        const part = new Uint8Array(integers.buffer, integers.byteOffset + done, length);
        const count = readSync(descriptor, part, 0, length, start * 4 + done);
        if (count === 0) throw new Error(`${path} is cut short`);
        done += count;
      }
      return integers;
    });
  } finally {
    closeSync(descriptor);
  }
}

const sharedIntegers = (length: number): Uint32Array => new Uint32Array(new SharedArrayBuffer(length * 4));

function changed(neighbours: Uint32Array, changes: Map<number, boolean> | undefined): Uint32Array {
  if (!changes) return neighbours;
  const gained = [...changes.keys()].filter((node) => changes.get(node));
  return Uint32Array.from([...neighbours.filter((node) => !changes.has(node)), ...gained]).sort();
}

/** One node's neighbours, without loading the graph. */
export function readNeighbours(base: string, overlay: Overlay, direction: Direction, node: number): Uint32Array {
  return reading(join(base, GRAPH_FILES[direction]), (fill) => {
    const [start, end] = node < overlay.base.entities ? fill(new Uint32Array(2), overlay.base.links + node) : [0, 0];
    return changed(fill(new Uint32Array(end - start), start), overlay.links[direction].get(node));
  });
}

/** One direction of the graph, with the overlay's changes made as it is read. */
export function readAdjacency(base: string, overlay: Overlay, direction: Direction): Adjacency {
  const { entities, links } = overlay.base;
  const changes = [...overlay.links[direction]].sort(([a], [b]) => a - b);
  const targets = sharedIntegers(changes.reduce((sum, [, change]) => sum + growthOf(change), links));
  const offsets = sharedIntegers(overlay.nodeCount + 1).fill(links, entities);
  reading(join(base, GRAPH_FILES[direction]), (fill) => {
    fill(offsets.subarray(0, entities), links);
    let [next, shift] = [0, 0];
    const copyUpTo = (node: number): void => {
      fill(targets.subarray(offsets[next] + shift, offsets[node] + shift), offsets[next]);
      if (shift !== 0) for (let i = next; i < node; i++) offsets[i] += shift;
    };
    for (const [node, change] of changes) {
      copyUpTo(node);
      const before = fill(new Uint32Array(offsets[node + 1] - offsets[node]), offsets[node]);
      targets.set(changed(before, change), (offsets[node] += shift));
      [next, shift] = [node + 1, shift + growthOf(change)];
    }
    copyUpTo(overlay.nodeCount);
    offsets[overlay.nodeCount] += shift;
  });
  return { offsets, targets };
}

export function readIntegers(base: string, file: string): Int32Array {
  const path = join(base, file);
  return reading(path, (fill) => fill(new Int32Array(new SharedArrayBuffer(statSync(path).size)), 0));
}
